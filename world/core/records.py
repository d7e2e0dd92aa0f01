"""What a world stores besides its entities."""

from datetime import datetime

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from protocol.blueprints import BlueprintDefinition
from protocol.values import BlueprintId, EntityId, OwnerId, PlanetId, PlayerId, player_owner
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
    """Something due to happen to an entity, which has at most one pending event of each kind."""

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

    @property
    def owner(self) -> OwnerId:
        return player_owner(self.id)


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
