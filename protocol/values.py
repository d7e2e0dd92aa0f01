"""Identities, closed sets and points in space."""

import enum
import math
from typing import NewType

from attrs import frozen

from protocol.limits import CHUNK_SIZE_M

# Each of these is a lower-case UUID.
EntityId = NewType("EntityId", str)
"""Names a thing in the world."""
BlueprintId = NewType("BlueprintId", str)
"""Names one version of a design."""
PlayerId = NewType("PlayerId", str)
"""Names an account."""
AgentId = NewType("AgentId", str)
"""Names an agent."""
PromptId = NewType("PromptId", str)
"""Names a question."""
PlanetId = NewType("PlanetId", str)
"""Names a world."""
MaterialId = NewType("MaterialId", str)
"""Names a drawing."""
ItemId = NewType("ItemId", str)
"""Names a stack of goods."""
RequestId = NewType("RequestId", str)
"""Pairs an `action_request` with its `action_result`."""
UUID_TYPES = (EntityId, BlueprintId, PlayerId, AgentId, PromptId, PlanetId, MaterialId, ItemId, RequestId)
EMPTY_ID = "00000000-0000-0000-0000-000000000000"

OwnerId = NewType("OwnerId", str)
"""`world`, `player:<uuid>` or `agent:<uuid>`."""
WORLD_OWNER = OwnerId("world")

JsonText = NewType("JsonText", str)
"""A JSON object written as a string. A plain object is read too."""


def player_owner(player: PlayerId) -> OwnerId:
    return OwnerId(f"player:{player}")


def agent_owner(agent: AgentId) -> OwnerId:
    return OwnerId(f"agent:{agent}")


class PrimitiveShape(enum.StrEnum):
    """The form of a part. Most fill the box that the part's `Scale` gives."""

    CUBE = "Cube"
    BEVELED_CUBE = "BeveledCube"
    """A cube drawn with its edges taken off."""
    SPHERE = "Sphere"
    CYLINDER = "Cylinder"
    """Round about its own Y."""
    CONE = "Cone"
    """With its apex up."""
    WEDGE = "Wedge"
    """A ramp that rises toward its own +Z."""
    RIBBON = "Ribbon"
    """A strip along the part's `Path`."""
    PRISM = "Prism"
    """The outline in the part's `Path`, raised from its base."""


class AssetMaterial(enum.StrEnum):
    """The stock looks that a part can have."""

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
    """What covers the ground."""

    OCEAN = "Ocean"
    BEACH = "Beach"
    GRASSLAND = "Grassland"
    FOREST = "Forest"
    ROCK = "Rock"
    SNOW = "Snow"


class ChatScope(enum.StrEnum):
    """Who hears a line."""

    PUBLIC = "Public"
    """Everybody."""
    LOCAL = "Local"
    """Those near the speaker's body."""
    DIRECT = "Direct"
    """One named hearer."""


class PersistenceClass(enum.StrEnum):
    """How an entity is kept."""

    NATURAL = "Natural"
    """Generated with the terrain. Only its removal is stored."""
    BUILT = "Built"
    """Stored until it is demolished."""
    TRANSIENT = "Transient"
    """Not meant to last."""


class InputFieldKind(enum.StrEnum):
    """The control that an `InputField` calls for."""

    TEXT = "Text"
    INTEGER = "Integer"
    PERMISSIONS = "Permissions"


class AffordanceAudience(enum.StrEnum):
    """Whom a button is meant for."""

    VISITING = "Visiting"
    """Anybody who is playing."""
    BUILDING = "Building"
    """Somebody who is making or managing things."""


class DesignOutcome(enum.StrEnum):
    """What happened to a design."""

    CREATED = "created"
    """A new line of designs was begun."""
    UNCHANGED = "unchanged"
    """The revision was the same as the design."""
    UPDATED = "updated"
    """It was changed in place, since nothing depended on it."""
    SUPERSEDED = "superseded"
    """A new version was made, and the earlier one stays for what uses it."""
    DELETED = "deleted"


class Permission(enum.Flag):
    """What may be done with a thing or on a claim: names joined by commas, as in `"Inspect, Use"`.

    An array of names is read too.
    """

    NONE = 0
    """The empty set."""
    INSPECT = enum.auto()
    """Read its description."""
    USE = enum.auto()
    """Do what its design offers."""
    HANDLE = enum.auto()
    """Put goods in, and take them out."""
    CONTROL = enum.auto()
    """Walk, stop, teleport or throw it."""
    PROGRAM = enum.auto()
    """Change its files, and start and stop its scripts."""
    MODIFY = enum.auto()
    """Change its readouts and its features."""
    BUILD = enum.auto()
    """Build on the ground."""
    DESTROY = enum.auto()
    """Demolish it, or fell it."""
    TELEPORT = enum.auto()
    """Appear on the ground without walking there."""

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
    """A square of the world, the unit of watching and claiming: metres over the chunk's size, rounded down."""

    x: int
    z: int

    @classmethod
    def containing(cls, x_m: float, z_m: float) -> "ChunkId":
        return cls(math.floor(x_m / CHUNK_SIZE_M), math.floor(z_m / CHUNK_SIZE_M))


ORIGIN = WorldPosition(0.0, 0.0, 0.0)
UNIT_SCALE = WorldPosition(1.0, 1.0, 1.0)
UNTURNED = WorldRotation(0.0, 0.0, 0.0, 1.0)
