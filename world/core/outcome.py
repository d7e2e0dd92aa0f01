"""Who asks for an action, and what comes of it."""

from attrs import frozen

from protocol.blueprints import DesignResult
from protocol.features import FeatureSnapshot, HotspotSnapshot
from protocol.places import PlaceSnapshot
from protocol.snapshots import EntityAffordance, Grant, LandSnapshot, MachineSnapshot, PromptSnapshot
from protocol.values import WORLD_OWNER, AgentId, EntityId, ItemId, OwnerId, Permission
from world.core.entity import Entity


@frozen
class Actor:
    owner: OwnerId | None
    """None for a spectator."""
    machine: EntityId | None = None
    """Set when a script acts. It has none of its owner's rights."""

    @property
    def party(self) -> str:
        """As grants spell it."""
        return f"entity:{self.machine}" if self.machine else self.owner or ""


SPECTATOR = Actor(None)
THE_WORLD = Actor(WORLD_OWNER)


class Refusal(Exception):
    """A rule's no. Its text goes to whoever asked, so it says why and what to do about it."""


@frozen
class Outcome:
    """The fields of an `action_result`."""

    error: str | None = None
    entity: Entity | None = None
    affordances: tuple[EntityAffordance, ...] | None = None
    permissions: Permission | None = None
    removed: bool = False
    design: DesignResult | None = None
    prompt: PromptSnapshot | None = None
    land: LandSnapshot | None = None
    grants: tuple[Grant, ...] | None = None
    public_permissions: Permission | None = None
    item: ItemId | None = None
    text: str | None = None
    agent: AgentId | None = None
    machine: MachineSnapshot | None = None
    feature: FeatureSnapshot | None = None
    features: tuple[FeatureSnapshot, ...] | None = None
    hotspots: tuple[HotspotSnapshot, ...] | None = None
    place: PlaceSnapshot | None = None

    def or_raise(self) -> "Outcome":
        """For a caller whose own work ends at a refusal."""
        if self.error is not None:
            raise Refusal(self.error)
        return self


DONE = Outcome()
"""Success, with nothing more to say."""
