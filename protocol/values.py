"""Identities, closed sets and points in space."""

import enum
import math
from typing import NewType

from attrs import frozen

from protocol.limits import CHUNK_SIZE_M

# Each of these is a lower-case UUID.
EntityId = NewType("EntityId", str)
BlueprintId = NewType("BlueprintId", str)
PlayerId = NewType("PlayerId", str)
AgentId = NewType("AgentId", str)
PromptId = NewType("PromptId", str)
PlanetId = NewType("PlanetId", str)
MaterialId = NewType("MaterialId", str)
ItemId = NewType("ItemId", str)
RequestId = NewType("RequestId", str)
UUID_TYPES = (EntityId, BlueprintId, PlayerId, AgentId, PromptId, PlanetId, MaterialId, ItemId, RequestId)
EMPTY_ID = "00000000-0000-0000-0000-000000000000"

OwnerId = NewType("OwnerId", str)
"""`world`, `player:<uuid>` or `agent:<uuid>`."""
WORLD_OWNER = OwnerId("world")

JsonText = NewType("JsonText", str)
"""A JSON object written as a string. A plain object is read too."""


def player_owner(player: PlayerId) -> OwnerId:
    return OwnerId(f"player:{player}")


class PrimitiveShape(enum.StrEnum):
    CUBE = "Cube"
    BEVELED_CUBE = "BeveledCube"
    SPHERE = "Sphere"
    CYLINDER = "Cylinder"
    CONE = "Cone"
    WEDGE = "Wedge"
    RIBBON = "Ribbon"
    PRISM = "Prism"


class AssetMaterial(enum.StrEnum):
    GRASS = "Grass"
    FOREST_GRASS = "ForestGrass"
    WOOD = "Wood"
    LEAVES = "Leaves"
    STONE = "Stone"
    WATER = "Water"
    METAL = "Metal"
    WHITE = "White"
    BLACK = "Black"
    RED = "Red"
    BLUE = "Blue"
    YELLOW = "Yellow"
    ORANGE = "Orange"


class BiomeType(enum.StrEnum):
    OCEAN = "Ocean"
    BEACH = "Beach"
    GRASSLAND = "Grassland"
    FOREST = "Forest"
    ROCK = "Rock"
    SNOW = "Snow"


class ChatScope(enum.StrEnum):
    PUBLIC = "Public"
    LOCAL = "Local"
    DIRECT = "Direct"


class PersistenceClass(enum.StrEnum):
    NATURAL = "Natural"
    BUILT = "Built"
    TRANSIENT = "Transient"


class InputFieldKind(enum.StrEnum):
    TEXT = "Text"
    INTEGER = "Integer"
    PERMISSIONS = "Permissions"


class AffordanceAudience(enum.StrEnum):
    VISITING = "Visiting"
    BUILDING = "Building"


class DesignOutcome(enum.StrEnum):
    CREATED = "created"
    UNCHANGED = "unchanged"
    UPDATED = "updated"
    SUPERSEDED = "superseded"
    DELETED = "deleted"


class Permission(enum.Flag):
    NONE = 0
    INSPECT = enum.auto()
    USE = enum.auto()
    HANDLE = enum.auto()
    CONTROL = enum.auto()
    PROGRAM = enum.auto()
    MODIFY = enum.auto()
    BUILD = enum.auto()
    DESTROY = enum.auto()
    TELEPORT = enum.auto()

    def __str__(self) -> str:
        return ", ".join(str(member.name).capitalize() for member in self) or "None"


@frozen
class WorldPosition:
    """Metres: X east, Y up, Z north. Also an offset, a size or a velocity."""

    x: float
    y: float
    z: float


@frozen
class WorldRotation:
    """A quaternion. Yaw is a compass bearing: +90° turns +Z to +X."""

    x: float
    y: float
    z: float
    w: float


@frozen(order=True, cache_hash=True)
class ChunkId:
    x: int
    z: int

    @classmethod
    def containing(cls, x_m: float, z_m: float) -> "ChunkId":
        return cls(math.floor(x_m / CHUNK_SIZE_M), math.floor(z_m / CHUNK_SIZE_M))


ORIGIN = WorldPosition(0.0, 0.0, 0.0)
UNIT_SCALE = WorldPosition(1.0, 1.0, 1.0)
UNTURNED = WorldRotation(0.0, 0.0, 0.0, 1.0)
