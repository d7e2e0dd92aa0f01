"""The messages, one to a WebSocket text frame."""

from datetime import datetime

from attrs import field, frozen

from protocol.actions import Action
from protocol.blueprints import BlueprintDefinition, BlueprintSummary, DesignResult
from protocol.features import FeatureSnapshot, HotspotSnapshot
from protocol.limits import MAX_WATCHED_CHUNKS
from protocol.places import PlaceSnapshot
from protocol.snapshots import (
    AgentSummary,
    ConnectedPlayer,
    EntityAffordance,
    EntitySnapshot,
    Grant,
    HeightmapSnapshot,
    LandSnapshot,
    MachineSnapshot,
    PlayerSnapshot,
    PromptSnapshot,
    PropSnapshot,
    ServerMetricsSnapshot,
    SimulationStateSnapshot,
    SolarSnapshot,
)
from protocol.values import (
    AgentId,
    BiomeType,
    BlueprintId,
    ChatScope,
    ChunkId,
    EntityId,
    ItemId,
    OwnerId,
    Permission,
    PlanetId,
    RequestId,
    WorldPosition,
)
from protocol.wire import OMIT_NULL, Tagged, at_most, omitted_when_null

Nonce = int | float | str | None
"""A number or a short string of the client's choosing, or null."""


class ClientMessage(Tagged):
    """What a client may send. Answers come back in the order in which the messages were sent."""

    __slots__ = ()
    tag_key = "type"


class ServerMessage(Tagged):
    """What the server sends. A client should ignore kinds and fields that it does not know."""

    __slots__ = ()
    tag_key = "type"


@frozen
class Hello(ClientMessage):
    """Opens a session. A new `login_name` registers; none at all makes a spectator."""

    tag = "hello"
    protocol_version: int
    """Must be the server's own version."""
    token: str | None = field(default=None, repr=False)
    """The account's secret, from the `PlayerSnapshot` that registered it."""
    client_name: str = "unknown"
    """The program's name, as `player_list` shows it."""
    login_name: str | None = None
    """Names that differ only in letter case are one account."""
    display_name: str | None = None
    """What others see. A new account without one shows its `login_name`."""
    resume_key: str | None = None
    """A label of the client's choosing, kept across a reload, that marks a connection as the same one."""
    invite: str | None = field(default=None, repr=False, metadata={OMIT_NULL: True})
    """The code in an operator's invitation, which a new account needs where registration is by invitation."""


@frozen
class ChunkSubscribe(ClientMessage):
    """Starts watching chunks: a snapshot of each new one, then deltas."""

    tag = "chunk_subscribe"
    chunks: tuple[ChunkId, ...] = at_most(MAX_WATCHED_CHUNKS)


@frozen
class ChunkUnsubscribe(ClientMessage):
    """Stops watching chunks. It has no answer."""

    tag = "chunk_unsubscribe"
    chunks: tuple[ChunkId, ...]


@frozen
class ActionRequest(ClientMessage):
    """Always answered by an `action_result` with the same `request_id`."""

    tag = "action_request"
    request_id: RequestId
    """Chosen by the client."""
    action: Action


@frozen
class SimulationControl(ClientMessage):
    """Sets the clock's speed. For operators."""

    tag = "simulation_control"
    speed: int
    """Simulated seconds to a real one: one of the allowed speeds. 0 pauses."""


@frozen
class ClockRequest(ClientMessage):
    """Asks the time. The answer repeats `nonce`, so that the round trip can be timed."""

    tag = "clock_request"
    nonce: Nonce = None


@frozen
class MetricsRequest(ClientMessage):
    """Answered by `server_metrics`."""

    tag = "metrics_request"


@frozen
class BlueprintRequest(ClientMessage):
    """Fetches one design whole."""

    tag = "blueprint_request"
    blueprint: BlueprintId


@frozen
class BlueprintListRequest(ClientMessage):
    """Answered by `blueprint_list`."""

    tag = "blueprint_list_request"


@frozen
class PlayerListRequest(ClientMessage):
    """Answered by `player_list`."""

    tag = "player_list_request"


@frozen
class AgentListRequest(ClientMessage):
    """Answered by `agent_list`."""

    tag = "agent_list_request"


@frozen
class PromptListRequest(ClientMessage):
    """Answered by `prompt_list`."""

    tag = "prompt_list_request"


@frozen
class ChatSend(ClientMessage):
    """Speaks a line, which its hearers get as `chat`."""

    tag = "chat_send"
    text: str
    scope: ChatScope = ChatScope.PUBLIC
    to: str | None = None
    """The hearer's login name, or an agent's name, when `scope` is `Direct`."""


@frozen
class WorldBootstrap(ServerMessage):
    """The answer to `hello`."""

    tag = "world_bootstrap"
    protocol_version: int
    planet_id: PlanetId
    """Fixed when the world is made, so it tells one world from another."""
    planet_name: str
    seed: int
    """The terrain's seed. It has 64 bits, which can be more than a JavaScript number keeps."""
    generator_version: int
    """The edition of the terrain generator that this world uses."""
    region_size_meters: float
    chunk_size_meters: float
    sea_level_meters: float
    simulation: SimulationStateSnapshot
    spawn_position: WorldPosition
    """Where newcomers arrive."""
    may_control_simulation: bool
    """True for an operator, who may send `simulation_control`."""
    brains: tuple[str, ...]
    """What `create_agent` can choose from."""
    player: PlayerSnapshot | None = None
    """Null for a spectator."""
    solar: SolarSnapshot | None = None
    """The sky. Only an older server leaves it out."""


@frozen
class ChunkSnapshot(ServerMessage):
    """Replaces all that a client knows of a chunk."""

    tag = "chunk_snapshot"
    chunk: ChunkId
    dominant_biome: BiomeType
    """The commonest of the heightmap's biomes."""
    heightmap: HeightmapSnapshot
    entities: tuple[EntitySnapshot, ...]
    """Those whose base is in the chunk. They can reach beyond it."""


@frozen
class EntityDelta(ServerMessage):
    """News of a watched chunk. `removed` means gone from this chunk, which may be into another."""

    tag = "entity_delta"
    chunk: ChunkId
    updated: tuple[EntitySnapshot, ...]
    """New and changed entities, each one whole."""
    removed: tuple[EntityId, ...]
    """Drop each only if this is the chunk that it was last heard of in."""


@frozen
class PropDelta(ServerMessage):
    """The datadisks' buildings that have come into sight of the watched chunks, and those that have left it."""

    tag = "prop_delta"
    added: tuple[PropSnapshot, ...]
    """Each replaces any that has its id."""
    removed: tuple[str, ...]
    """Ids, none of which is in `added`."""


@frozen
class ActionResult(ServerMessage):
    """Arrives before the deltas that its action caused."""

    tag = "action_result"
    request_id: RequestId
    """As in the `action_request`."""
    success: bool
    error: str | None = None
    """The reason for a refusal, one problem to a line."""
    entity: EntitySnapshot | None = None
    """What was inspected or built, or the body taken. For a new composite, its root."""
    affordances: tuple[EntityAffordance, ...] | None = None
    """The buttons to show for `entity`."""
    permissions: Permission | None = None
    """The asker's own, on the thing or the ground described."""
    removed: bool = False
    """True when the action took its entity out of the world."""
    prompt: PromptSnapshot | None = None
    """A question for the asker that the action raised."""
    design: DesignResult | None = omitted_when_null()
    """After `save_blueprint` and `delete_blueprint`."""
    land: LandSnapshot | None = omitted_when_null()
    """The ground that the action was about."""
    grants: tuple[Grant, ...] | None = omitted_when_null()
    """Only for the owner or the holder."""
    public_permissions: Permission | None = omitted_when_null()
    """What anybody may do. Only for the owner or the holder."""
    item: ItemId | None = omitted_when_null()
    """The stack that a split made, or that a merge left."""
    text: str | None = omitted_when_null()
    """After `read_file`."""
    machine: MachineSnapshot | None = omitted_when_null()
    """After `inspect_machine`."""
    agent: AgentId | None = omitted_when_null()
    """After `create_agent`, whose `entity` is its body."""
    feature: FeatureSnapshot | None = omitted_when_null()
    """The one that was named, as it now is."""
    features: tuple[FeatureSnapshot, ...] | None = omitted_when_null()
    """Those of `entity` that are visible, or all of them for somebody with Modify."""
    hotspots: tuple[HotspotSnapshot, ...] | None = omitted_when_null()
    """What pointing at each of its parts comes to. A part that is in none is only scenery."""
    place: PlaceSnapshot | None = omitted_when_null()
    """After `describe_place`."""


@frozen
class SimulationState(ServerMessage):
    """Sent to everybody when the clock changes speed."""

    tag = "simulation_state"
    simulation: SimulationStateSnapshot


@frozen
class SolarState(ServerMessage):
    """Sent to everybody when a datadisk changes the sky."""

    tag = "solar_state"
    solar: SolarSnapshot


@frozen
class Clock(ServerMessage):
    """The answer to `clock_request`."""

    tag = "clock"
    nonce: Nonce
    """As it was sent."""
    simulation: SimulationStateSnapshot


@frozen
class ServerMetrics(ServerMessage):
    """The answer to `metrics_request`."""

    tag = "server_metrics"
    metrics: ServerMetricsSnapshot


@frozen
class Blueprint(ServerMessage):
    """The answer to `blueprint_request`."""

    tag = "blueprint"
    blueprint: BlueprintDefinition


@frozen
class BlueprintList(ServerMessage):
    """The catalogue, with the newest version of each design."""

    tag = "blueprint_list"
    blueprints: tuple[BlueprintSummary, ...]


@frozen
class PlayerList(ServerMessage):
    """Every connection that has said `hello`."""

    tag = "player_list"
    players: tuple[ConnectedPlayer, ...]


@frozen
class AgentList(ServerMessage):
    """The answer to `agent_list_request`."""

    tag = "agent_list"
    agents: tuple[AgentSummary, ...]


@frozen
class Chat(ServerMessage):
    """A line that somebody spoke within this connection's hearing."""

    tag = "chat"
    scope: ChatScope
    from_: OwnerId
    """The speaker."""
    from_name: str
    """The speaker's name, looked up by the server."""
    text: str
    at: datetime
    """Wall-clock time."""
    to: OwnerId | None = None
    """The hearer, when `scope` is `Direct`."""
    to_name: str | None = None
    entity: EntityId | None = omitted_when_null()
    """The machine that spoke, if a script did. `from_` is then its owner, and `from_name` its design's name."""


@frozen
class Threshold(ServerMessage):
    """This account's body has entered a room, left one, or been turned away from one."""

    tag = "threshold"
    kind: str
    """`entered`, `left` or `refused`. Going from room to room is a `left` and then an `entered`."""
    entity: EntityId
    """The body."""
    building: EntityId
    room: str
    """Its name in the building's design."""
    title: str
    """What people call the room."""
    text: str | None = None
    """The room's words, which are its author's. A refusal always has some."""
    relocated: bool = False
    """True if the building's script moved the body."""


@frozen
class Prompt(ServerMessage):
    """A new question for this account. Reply with `answer_prompt`."""

    tag = "prompt"
    prompt: PromptSnapshot


@frozen
class PromptList(ServerMessage):
    """The questions that this account has yet to answer."""

    tag = "prompt_list"
    prompts: tuple[PromptSnapshot, ...]


@frozen
class Error(ServerMessage):
    """A message that the server would not act on. The connection stays open."""

    tag = "error"
    message: str
    """The cause, in words for a person."""
    detail: str | None = None
    """Anything further."""
