"""The shapes in which the server describes the world and who is in it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from attrs import Factory, frozen

from protocol.values import (
    AffordanceAudience,
    AgentId,
    BiomeType,
    ChunkId,
    EntityId,
    InputFieldKind,
    JsonText,
    OwnerId,
    Permission,
    PersistenceClass,
    PlayerId,
    PromptId,
    WorldPosition,
    WorldRotation,
)
from protocol.wire import omitted_when_null


@frozen
class EntitySnapshot:
    """One entity in full. `protocol.codec.component` reads a component into its type."""

    id: EntityId
    type: str
    """Its design's `EntityType`."""
    owner: OwnerId
    persistence_class: PersistenceClass
    version: int
    """Rises whenever the entity changes."""
    components: Mapping[str, Any]


@frozen
class HeightmapSnapshot:
    """One chunk's ground: `heights[row * resolution + column]`, with rows going north."""

    resolution: int
    """How many points make one side."""
    heights: tuple[float, ...]
    """Metres, to the millimetre, with pads included."""
    biomes: tuple[BiomeType, ...]
    """One for each of `heights`, in the same order."""


@frozen
class PropCollider:
    """An upright cylinder that blocks walking, from its prop's `position` up to `height_m` above that."""

    x: float
    z: float
    radius_m: float


@frozen
class PropSnapshot:
    """A datadisk's building. It is no entity, and no action can name it."""

    id: str
    """Not a UUID."""
    name: str
    model: str
    """`disk:<disk>:<media path>`: a glTF binary, at `/story/media/<disk>/<media path>`."""
    model_digest: str
    """The SHA-256 of that file, in hexadecimal."""
    position: WorldPosition
    """Of the model's origin."""
    rotation: WorldRotation
    scale_m: float
    """The largest of `scale_xyz`."""
    scale_xyz: WorldPosition
    """Along the model's own axes."""
    visible_m: float
    """It is announced while a watched chunk is this near to `position`, or within `radius_m`."""
    radius_m: float
    """Nothing of it, drawn or solid, is further from `position` on the map."""
    height_m: float
    """Its top, above `position`."""
    has_mesh: bool
    """Whether bodies meet its triangles. A client cannot foresee a walk that comes near such a prop."""
    colliders: tuple[PropCollider, ...]
    """What blocks walking, if it has no mesh."""


@frozen
class SimulationStateSnapshot:
    """The world's clock, at the moment of sending."""

    simulation_time_ticks: int
    """Ten million ticks make a simulated second."""
    speed: int
    """Simulated seconds to a real one. 0 while paused."""
    scheduled_events: int
    """How many events are waiting for their time."""


@frozen
class SolarSnapshot:
    """All that places the sun, the moon and the stars at any tick."""

    obliquity_degrees: float
    """The tilt of the planet's axis."""
    precession_degrees: float
    """How far east of the year 2000's the equinox lies, along the ecliptic. It is positive in the past."""
    sidereal_day_seconds: float
    """One turn of the planet, by the world's clock."""
    solar_day_seconds: float
    """From noon to noon, by the world's clock."""
    latitude_degrees: float
    """North of the equator. It is the same all over the world."""
    first_hour_angle_degrees: float
    """How far past noon the sun is at tick 0."""
    date: datetime
    """The wall clock at the moment of sending, which gives the season and the moon's phase."""


@frozen
class PlayerSnapshot:
    """The account behind a connection. `token` is sent once, at registration."""

    id: PlayerId
    login_name: str
    display_name: str
    was_registered: bool
    """True if this `hello` made the account."""
    owned_entities: tuple[EntityId, ...]
    token: str | None = omitted_when_null()
    """Save it, since it is the only way back in and cannot be fetched again."""


@frozen
class ConnectedPlayer:
    """One connection. An account with two windows open appears twice."""

    client_id: str
    """Names the connection, and ends with it."""
    client_name: str
    """From its `hello`."""
    subscribed_chunks: int
    """The number that it watches."""
    is_you: bool
    """True for the connection that asked."""
    login_name: str | None = None
    """Null for a spectator."""
    position: WorldPosition | None = None
    """Its body's, or else the centre of its watched chunks."""
    body: EntityId | None = None


@frozen
class InputField:
    """A value that a client must collect from its user."""

    name: str
    """The key to send the value under."""
    label: str
    """The caption to show."""
    kind: InputFieldKind
    placeholder: str | None = None
    """A hint for an empty box."""
    value: str | None = None
    """A suggestion to start the box with."""


@frozen
class EntityAffordance:
    """A button: send `action` with the fields in `settled`, and with those in `needs` filled in."""

    id: str
    """Stays the same between inspections, and tells apart two buttons for one action."""
    action: str
    """An action's name, such as `use_entity`."""
    label: str
    """The button's caption."""
    hint: str
    """Its tooltip."""
    audience: AffordanceAudience = AffordanceAudience.VISITING
    needs: tuple[InputField, ...] = ()
    settled: Mapping[str, Any] = Factory(dict)


@frozen
class Grant:
    """What one party has been allowed. `to` is an owner, or `entity:<uuid>` for a machine."""

    to: str
    permissions: Permission
    to_name: str | None = None
    """The party's name, for showing."""


@frozen
class LandSnapshot:
    """The ground of one chunk. `chunks` are all those of its claim, and there are none if it is free."""

    chunk: ChunkId
    holder: OwnerId | None = None
    """Null on free ground."""
    holder_name: str | None = None
    chunks: tuple[ChunkId, ...] = ()


@frozen
class FileSummary:
    """One of a machine's files."""

    path: str
    bytes: int
    """Its length in UTF-8."""


@frozen
class LogLine:
    """Something that a process printed, or a failure of it."""

    ticks: int
    pid: int
    text: str


@frozen
class MachineSnapshot:
    """What only somebody with Program may know of a machine."""

    files: tuple[FileSummary, ...]
    log: tuple[LogLine, ...]
    """The latest lines, oldest first."""
    store: JsonText
    """Its scripts' `store`. Whole numbers that are keys are written as strings."""


@frozen
class PromptChoice:
    """One of the answers to a prompt."""

    name: str
    """What to send as the `Option` of `answer_prompt`."""
    label: str
    """The caption to show."""


@frozen
class PromptSnapshot:
    """A question that waits for an answer."""

    id: PromptId
    from_: EntityId
    """The entity that the question comes from."""
    from_name: str
    question: str
    options: tuple[PromptChoice, ...]
    seconds_left: float
    """Simulated seconds until it expires."""
    needs: tuple[InputField, ...] = ()
    """Values to send with the answer."""


@frozen
class AgentGoalSummary:
    """One of an agent's goals."""

    name: str
    completed: bool
    """By the agent's own account."""


@frozen
class AgentSummary:
    """An agent, and what it is doing."""

    id: AgentId
    name: str
    brain: str
    state: str
    """`Idle`, `Waiting`, `Thinking`, `Finished` or `Failed`."""
    thought_count: int
    """Turns that its brain has taken."""
    body: EntityId
    """The empty identity, until it has one."""
    home: EntityId
    """The computer that its brain runs on."""
    goals: tuple[AgentGoalSummary, ...]
    memory: Mapping[str, str]
    """Its notes to itself."""
    last_actions: tuple[str, ...]
    """What it tried on its latest turn, with the results."""
    employer: str = ""
    """An `OwnerId`, or empty."""
    next_think_time_ticks: int | None = None
    """Its next turn, if it has one coming."""
    position: WorldPosition | None = None
    destination: WorldPosition | None = None
    """The end of its journey, while it travels."""
    reasoning: str | None = None
    """Its own explanation of its latest turn."""


@frozen
class ServerMetricsSnapshot:
    """The server's counts. Those of things that have happened begin at 0 each time it starts."""

    entities_total: int
    """Built things, and the trees and rocks in memory or in summaries."""
    entities_active: int
    """Things in regions that are not dormant."""
    loaded_chunks: int
    """Chunks whose ground is in memory."""
    scheduled_events: int
    """Events whose time has not come."""
    events_processed: int
    events_failed: int
    """Events that met a fault, and were undone."""
    connected_clients: int
    """Open WebSockets."""
    subscribed_chunks: int
    """The sum of what each connection watches."""
    database_writes: int
    """Actions, events and other changes written. Several can share a commit."""
    lua_processes: int
    lua_executions: int
    lua_errors: int
    blueprints: int
    """Designs, with all the versions of one counted once."""
    regions_active: int
    """Regions with a watched chunk, or a connected player's body."""
    regions_dormant: int
    """Regions, in memory or summarised, with nobody there and no event waiting."""
    chunks_aggregated: int
    """Unwatched chunks whose trees are held only as a summary."""
    agent_count: int
    agent_think_count: int
    """Turns taken by all brains."""
    claims: int
    claimed_chunks: int
    batteries_emptied: int
    grown_to_maturity: int
    """Trees that have grown back."""
    simulation_time_ticks: int
    planet_name: str | None = omitted_when_null()
