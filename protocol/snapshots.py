"""The shapes in which the server describes the world and who is in it."""

from collections.abc import Mapping
from typing import Any

from attrs import Factory, frozen

from protocol.values import (
    AffordanceAudience,
    AgentId,
    BiomeType,
    ChunkId,
    EntityId,
    InputFieldKind,
    OwnerId,
    Permission,
    PersistenceClass,
    PlayerId,
    PromptId,
    WorldPosition,
)
from protocol.wire import omitted_when_null


@frozen
class EntitySnapshot:
    """One entity in full. `protocol.codec.component` reads a component into its type."""

    id: EntityId
    type: str
    owner: OwnerId
    persistence_class: PersistenceClass
    version: int
    components: Mapping[str, Any]


@frozen
class HeightmapSnapshot:
    """One chunk's ground: `heights[row * resolution + column]`, with rows going north."""

    resolution: int
    heights: tuple[float, ...]
    biomes: tuple[BiomeType, ...]


@frozen
class SimulationStateSnapshot:
    simulation_time_ticks: int
    speed: int
    scheduled_events: int


@frozen
class PlayerSnapshot:
    """The account behind a connection. `token` is sent once, at registration."""

    id: PlayerId
    login_name: str
    display_name: str
    was_registered: bool
    owned_entities: tuple[EntityId, ...]
    token: str | None = omitted_when_null()


@frozen
class ConnectedPlayer:
    """One connection. An account with two windows open appears twice."""

    client_id: str
    client_name: str
    subscribed_chunks: int
    is_you: bool
    login_name: str | None = None
    position: WorldPosition | None = None
    body: EntityId | None = None


@frozen
class InputField:
    """A value that a client must collect from its user."""

    name: str
    label: str
    kind: InputFieldKind
    placeholder: str | None = None
    value: str | None = None


@frozen
class EntityAffordance:
    """A button: send `action` with the fields in `settled`, and with those in `needs` filled in."""

    id: str
    action: str
    label: str
    hint: str
    audience: AffordanceAudience = AffordanceAudience.VISITING
    needs: tuple[InputField, ...] = ()
    settled: Mapping[str, Any] = Factory(dict)


@frozen
class Grant:
    """What one party has been allowed. `to` is an owner, or `entity:<uuid>` for a machine."""

    to: str
    permissions: Permission
    to_name: str | None = None


@frozen
class LandSnapshot:
    """The ground of one chunk. `chunks` are all those of its claim, and there are none if it is free."""

    chunk: ChunkId
    holder: OwnerId | None = None
    holder_name: str | None = None
    chunks: tuple[ChunkId, ...] = ()


@frozen
class PromptChoice:
    name: str
    label: str


@frozen
class PromptSnapshot:
    """A question that waits for an answer."""

    id: PromptId
    from_: EntityId
    from_name: str
    question: str
    options: tuple[PromptChoice, ...]
    seconds_left: float
    needs: tuple[InputField, ...] = ()


@frozen
class AgentGoalSummary:
    name: str
    completed: bool


@frozen
class AgentSummary:
    id: AgentId
    name: str
    brain: str
    state: str
    thought_count: int
    body: EntityId
    home: EntityId
    goals: tuple[AgentGoalSummary, ...]
    memory: Mapping[str, str]
    last_actions: tuple[str, ...]
    employer: str = ""
    next_think_time_ticks: int | None = None
    position: WorldPosition | None = None
    destination: WorldPosition | None = None
    reasoning: str | None = None


@frozen
class ServerMetricsSnapshot:
    entities_total: int
    entities_active: int
    loaded_chunks: int
    scheduled_events: int
    events_processed: int
    events_failed: int
    connected_clients: int
    subscribed_chunks: int
    database_writes: int
    lua_processes: int
    lua_executions: int
    lua_errors: int
    blueprints: int
    regions_active: int
    regions_dormant: int
    chunks_aggregated: int
    agent_count: int
    agent_think_count: int
    claims: int
    claimed_chunks: int
    batteries_emptied: int
    grown_to_maturity: int
    simulation_time_ticks: int
    planet_name: str | None = omitted_when_null()
