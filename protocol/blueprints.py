"""The shapes that describe a design.

Names and ranges within a design are left to the server's validator, which reports every problem at once.
That is why a part can hold a shape or a material that is only a string.
"""

import hashlib
import math
import uuid
from collections.abc import Mapping
from datetime import datetime

from attrs import Factory, frozen

from protocol.limits import MAX_PARTS, MAX_PATH_POINTS
from protocol.values import (
    ORIGIN,
    UNIT_SCALE,
    UNTURNED,
    AssetMaterial,
    BlueprintId,
    DesignOutcome,
    JsonText,
    MaterialId,
    OwnerId,
    PrimitiveShape,
    WorldPosition,
    WorldRotation,
)
from protocol.wire import Derived, at_most, omitted_when_null


def material_id(svg: str) -> MaterialId:
    """A drawing's identity: the first 16 bytes of the SHA-256 of its UTF-8."""
    return MaterialId(str(uuid.UUID(bytes=hashlib.sha256(svg.encode()).digest()[:16])))


@frozen
class PartColour(Derived):
    """Channels from 0 to 1. An alpha under 1 can be seen through."""

    derived = ("is_valid",)
    red: float = 0.0
    green: float = 0.0
    blue: float = 0.0
    alpha: float = 1.0

    @property
    def is_valid(self) -> bool:
        return all(0 <= channel <= 1 for channel in (self.red, self.green, self.blue, self.alpha))


@frozen
class PathPoint(Derived):
    """A corner of a ribbon or a prism, in metres in the part's frame."""

    derived = ("is_finite",)
    x: float = 0.0
    z: float = 0.0

    @property
    def is_finite(self) -> bool:
        return math.isfinite(self.x) and math.isfinite(self.z)


@frozen
class PartRepeat:
    """`count` copies in all, each one `step` on from the last, in the parent's frame."""

    count: int
    step: WorldPosition


@frozen
class AssetPart(Derived):
    """One primitive of a design. `repeat` is only ever read: stored designs hold the copies."""

    derived = ("is_root",)
    id: str
    primitive: PrimitiveShape | str
    parent: str = ""
    position: WorldPosition = ORIGIN
    rotation: WorldRotation = UNTURNED
    scale: WorldPosition = UNIT_SCALE
    material: AssetMaterial | str = AssetMaterial.WHITE
    colour: PartColour | None = None
    surface: MaterialId | None = None
    surface_tiling: float = 1.0
    semantic_tag: str | None = None
    solid: bool = False
    path: tuple[PathPoint, ...] | None = at_most(MAX_PATH_POINTS, default=None)
    draped: bool = False
    repeat: PartRepeat | None = omitted_when_null()

    @property
    def is_root(self) -> bool:
        return not self.parent


@frozen
class SvgMaterial(Derived):
    """A drawing that parts wear as a pattern. An author may give any `id`; the server settles it."""

    derived = ("byte_size", "is_self_consistent")
    id: MaterialId
    name: str
    svg: str

    @property
    def byte_size(self) -> int:
        return len(self.svg.encode())

    @property
    def is_self_consistent(self) -> bool:
        return self.id == material_id(self.svg)


@frozen
class ProceduralAssetDefinition(Derived):
    """What a design looks like."""

    derived = ("part_count", "roots", "follows_ground")
    name: str
    parts: tuple[AssetPart, ...] = at_most(MAX_PARTS)
    materials: tuple[SvgMaterial, ...] = ()

    @property
    def part_count(self) -> int:
        return len(self.parts)

    @property
    def roots(self) -> tuple[AssetPart, ...]:
        return tuple(part for part in self.parts if part.is_root)

    @property
    def follows_ground(self) -> bool:
        return any(part.draped for part in self.parts)


@frozen
class BlueprintPart:
    """A design included in another, which is built as an entity of its own."""

    blueprint: BlueprintId
    offset: WorldPosition = ORIGIN
    rotation: WorldRotation = UNTURNED
    tag: str | None = None


@frozen
class BlueprintDefinition(Derived):
    """A design as the catalogue holds it."""

    derived = ("is_composite",)
    id: BlueprintId
    name: str
    creator: OwnerId
    version: int
    created_at: datetime
    visual: ProceduralAssetDefinition
    entity_type: str
    supersedes: BlueprintId | None = None
    components: Mapping[str, JsonText] = Factory(dict)
    scripts: Mapping[str, str] = Factory(dict)
    includes: tuple[BlueprintPart, ...] = ()
    metadata: Mapping[str, str] = Factory(dict)

    @property
    def is_composite(self) -> bool:
        return bool(self.includes)


@frozen
class BlueprintSummary:
    """The newest version of one line of designs."""

    id: BlueprintId
    name: str
    version: int
    creator: str
    part_count: int
    entity_type: str | None = None
    versions: int = 1


@frozen
class DesignResult:
    """What saving or deleting did, and which design now stands."""

    id: BlueprintId
    name: str
    version: int
    outcome: DesignOutcome
    supersedes: BlueprintId | None = None
    built_from_previous: int | None = None
