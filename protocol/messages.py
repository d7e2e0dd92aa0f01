"""The messages, one to a WebSocket text frame."""

from datetime import datetime

from attrs import field, frozen

from protocol.actions import Action
from protocol.blueprints import BlueprintDefinition, BlueprintSummary, DesignResult
from protocol.limits import MAX_WATCHED_CHUNKS
from protocol.snapshots import (
    AgentSummary,
    ConnectedPlayer,
    EntityAffordance,
    EntitySnapshot,
    Grant,
    HeightmapSnapshot,
    LandSnapshot,
    PlayerSnapshot,
    PromptSnapshot,
    ServerMetricsSnapshot,
    SimulationStateSnapshot,
)
from protocol.values import (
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
from protocol.wire import Tagged, at_most, omitted_when_null

Nonce = int | float | str | None


class ClientMessage(Tagged):
    __slots__ = ()
    tag_key = "type"


class ServerMessage(Tagged):
    __slots__ = ()
    tag_key = "type"


@frozen
class Hello(ClientMessage):
    """Opens a session. A new `login_name` registers; none at all makes a spectator."""

    tag = "hello"
    protocol_version: int
    token: str | None = field(default=None, repr=False)
    client_name: str = "unknown"
    login_name: str | None = None
    display_name: str | None = None
    resume_key: str | None = None


@frozen
class ChunkSubscribe(ClientMessage):
    """Starts watching chunks: a snapshot of each new one, then deltas."""

    tag = "chunk_subscribe"
    chunks: tuple[ChunkId, ...] = at_most(MAX_WATCHED_CHUNKS)


@frozen
class ChunkUnsubscribe(ClientMessage):
    tag = "chunk_unsubscribe"
    chunks: tuple[ChunkId, ...]


@frozen
class ActionRequest(ClientMessage):
    """Always answered by an `action_result` with the same `request_id`."""

    tag = "action_request"
    request_id: RequestId
    action: Action


@frozen
class SimulationControl(ClientMessage):
    """Sets the clock's speed. For operators."""

    tag = "simulation_control"
    speed: int


@frozen
class ClockRequest(ClientMessage):
    """Asks the time. The answer repeats `nonce`, so that the round trip can be timed."""

    tag = "clock_request"
    nonce: Nonce = None


@frozen
class MetricsRequest(ClientMessage):
    tag = "metrics_request"


@frozen
class BlueprintRequest(ClientMessage):
    tag = "blueprint_request"
    blueprint: BlueprintId


@frozen
class BlueprintListRequest(ClientMessage):
    tag = "blueprint_list_request"


@frozen
class PlayerListRequest(ClientMessage):
    tag = "player_list_request"


@frozen
class AgentListRequest(ClientMessage):
    tag = "agent_list_request"


@frozen
class PromptListRequest(ClientMessage):
    tag = "prompt_list_request"


@frozen
class ChatSend(ClientMessage):
    tag = "chat_send"
    text: str
    scope: ChatScope = ChatScope.PUBLIC
    to: str | None = None


@frozen
class WorldBootstrap(ServerMessage):
    """The answer to `hello`."""

    tag = "world_bootstrap"
    protocol_version: int
    planet_id: PlanetId
    planet_name: str
    seed: int
    generator_version: int
    region_size_meters: float
    chunk_size_meters: float
    sea_level_meters: float
    simulation: SimulationStateSnapshot
    spawn_position: WorldPosition
    may_control_simulation: bool
    brains: tuple[str, ...]
    player: PlayerSnapshot | None = None


@frozen
class ChunkSnapshot(ServerMessage):
    """Replaces all that a client knows of a chunk."""

    tag = "chunk_snapshot"
    chunk: ChunkId
    dominant_biome: BiomeType
    heightmap: HeightmapSnapshot
    entities: tuple[EntitySnapshot, ...]


@frozen
class EntityDelta(ServerMessage):
    """`removed` means gone from this chunk, which may be into another."""

    tag = "entity_delta"
    chunk: ChunkId
    updated: tuple[EntitySnapshot, ...]
    removed: tuple[EntityId, ...]


@frozen
class ActionResult(ServerMessage):
    """Arrives before the deltas that its action caused."""

    tag = "action_result"
    request_id: RequestId
    success: bool
    error: str | None = None
    entity: EntitySnapshot | None = None
    affordances: tuple[EntityAffordance, ...] | None = None
    permissions: Permission | None = None
    removed: bool = False
    prompt: PromptSnapshot | None = None
    design: DesignResult | None = omitted_when_null()
    land: LandSnapshot | None = omitted_when_null()
    grants: tuple[Grant, ...] | None = omitted_when_null()
    """Only for the owner or the holder."""
    public_permissions: Permission | None = omitted_when_null()
    """What anybody may do. Only for the owner or the holder."""
    item: ItemId | None = omitted_when_null()
    """The stack that a split made, or that a merge left."""


@frozen
class SimulationState(ServerMessage):
    """Sent to everybody when the clock changes speed."""

    tag = "simulation_state"
    simulation: SimulationStateSnapshot


@frozen
class Clock(ServerMessage):
    tag = "clock"
    nonce: Nonce
    simulation: SimulationStateSnapshot


@frozen
class ServerMetrics(ServerMessage):
    tag = "server_metrics"
    metrics: ServerMetricsSnapshot


@frozen
class Blueprint(ServerMessage):
    tag = "blueprint"
    blueprint: BlueprintDefinition


@frozen
class BlueprintList(ServerMessage):
    tag = "blueprint_list"
    blueprints: tuple[BlueprintSummary, ...]


@frozen
class PlayerList(ServerMessage):
    tag = "player_list"
    players: tuple[ConnectedPlayer, ...]


@frozen
class AgentList(ServerMessage):
    tag = "agent_list"
    agents: tuple[AgentSummary, ...]


@frozen
class Chat(ServerMessage):
    tag = "chat"
    scope: ChatScope
    from_: OwnerId
    from_name: str
    text: str
    at: datetime
    to: OwnerId | None = None
    to_name: str | None = None


@frozen
class Prompt(ServerMessage):
    tag = "prompt"
    prompt: PromptSnapshot


@frozen
class PromptList(ServerMessage):
    tag = "prompt_list"
    prompts: tuple[PromptSnapshot, ...]


@frozen
class Error(ServerMessage):
    """A message that the server would not act on. The connection stays open."""

    tag = "error"
    message: str
    detail: str | None = None
