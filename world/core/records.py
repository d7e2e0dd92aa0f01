"""What a world stores besides its entities."""

from collections.abc import Callable, Mapping, Set
from datetime import datetime

import numpy as np
from attrs import Factory, frozen
from numpy.typing import NDArray

from protocol.actions import Action
from protocol.blueprints import BlueprintDefinition
from protocol.limits import TICKS_PER_SECOND
from protocol.messages import Chat, Threshold
from protocol.snapshots import AgentGoalSummary, InputField, PromptChoice, PromptSnapshot
from protocol.values import (
    AgentId,
    BlueprintId,
    ChunkId,
    EntityId,
    OwnerId,
    PlanetId,
    PlayerId,
    PromptId,
    agent_owner,
    player_owner,
)
from world.core.entity import Access
from world.core.outcome import Actor
from world.terrain.source import TerrainSpec


@frozen
class WorldInfo:
    """Settled when the world is made."""

    planet_id: PlanetId
    name: str
    terrain: TerrainSpec
    id_key: bytes
    """A secret from which identities are derived, so that a restored world hands out the same ones."""
    created_at: datetime


@frozen
class Progress:
    ticks: int = 0
    speed: int = 1
    serial: int = 0
    """How many identities and sequence numbers have been handed out."""


@frozen(order=True)
class Event:
    """Something due to happen to an entity or a prompt, which has at most one pending event of each kind."""

    ticks: int
    sequence: int
    kind: str
    entity: EntityId
    other: EntityId | None = None
    """A second entity that it concerns, which may be gone by then."""


@frozen
class Account:
    id: PlayerId
    login_name: str
    display_name: str
    token_hash: bytes
    body: EntityId | None = None
    has_had_purse: bool = False
    is_present: bool = False
    is_operator: bool = False
    is_banned: bool = False
    is_muted: bool = False

    @property
    def owner(self) -> OwnerId:
        return player_owner(self.id)

    @property
    def name(self) -> str:
        return self.login_name


@frozen
class Invite:
    """With no uses left, it is gone."""

    code_hash: bytes
    uses_left: int
    expires_s: float
    """By `Store.real_s`."""


@frozen
class Agent:
    id: AgentId
    name: str
    brain: str
    employer: OwnerId
    home: EntityId
    body: EntityId | None
    goals: tuple[AgentGoalSummary, ...]
    memory: Mapping[str, str] = Factory(dict)
    thought_count: int = 0
    reasoning: str | None = None
    last_actions: tuple[str, ...] = ()
    heard: tuple[str, ...] = ()
    """For a brain outside the world: what has been said to it since its last thought."""
    turns_unspoken_to: int = 0
    """For the same: how many it has had since a player last addressed it."""
    is_thinking: bool = False
    is_finished: bool = False
    failure: str | None = None
    """Why its last thought failed, if it did."""
    is_dismissed: bool = False
    """It is then kept only to say whose its things are."""

    @property
    def owner(self) -> OwnerId:
        return agent_owner(self.id)


@frozen
class StoredDesign:
    definition: BlueprintDefinition
    line: BlueprintId
    """The identity of the first version, which all its revisions share."""


@frozen(eq=False)
class Pad:
    """One thing's edits to one chunk's heights. A pad with a higher serial lies over one with a lower."""

    serial: int
    holder: EntityId
    points: NDArray[np.uint16]
    """row × 65 + column."""
    heights_mm: NDArray[np.int32]


@frozen
class Claim:
    """Chunks that were claimed together, and share their access. With none left, it is gone."""

    serial: int
    holder: OwnerId
    chunks: tuple[ChunkId, ...]
    access: Access


@frozen
class Prompt:
    """A question that waits for `to`. The answer goes to the rule that `cause` came from."""

    id: PromptId
    asker: OwnerId
    to: OwnerId
    topic: str
    cause: Action
    from_: EntityId
    from_name: str
    question: str
    options: tuple[PromptChoice, ...]
    needs: tuple[InputField, ...]
    expires_ticks: int
    machine: EntityId | None = None
    """Set when it is a machine of the asker's that asks."""

    @property
    def asking(self) -> Actor:
        return Actor(self.asker, self.machine)

    def snapshot(self, now: int) -> PromptSnapshot:
        seconds_left = max(0, self.expires_ticks - now) / TICKS_PER_SECOND
        return PromptSnapshot(
            self.id, self.from_, self.from_name, self.question, self.options, seconds_left, self.needs
        )


@frozen
class Speech:
    """A line of chat or a room's notice, and who hears it. It is never stored."""

    line: Chat | Threshold
    reaches: Callable[[Actor], bool]
    audience: Callable[[], Set[OwnerId]] | None = None
    """All whom it might reach, so that nobody else need be asked. None for a line to everybody."""
