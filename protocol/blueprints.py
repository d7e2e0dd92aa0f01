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
        """True if all four channels are from 0 to 1."""
        return all(0 <= channel <= 1 for channel in (self.red, self.green, self.blue, self.alpha))


@frozen
class PathPoint(Derived):
    """A corner of a ribbon or a prism, in metres in the part's frame."""

    derived = ("is_finite",)
    x: float = 0.0
    z: float = 0.0

    @property
    def is_finite(self) -> bool:
        """True if neither number is NaN or infinite."""
        return math.isfinite(self.x) and math.isfinite(self.z)


@frozen
class PartRepeat:
    """`count` copies in all, each one `step` on from the last, in the parent's frame."""

    count: int
    step: WorldPosition
    """Metres."""


@frozen
class AssetPart(Derived):
    """One primitive of a design. `repeat` is only ever read: stored designs hold the copies."""

    derived = ("is_root",)
    id: str
    """An identifier, unique in the design."""
    primitive: PrimitiveShape | str
    parent: str = ""
    """The `id` of the part that carries it. Empty for a root."""
    position: WorldPosition = ORIGIN
    """Metres from the parent's pivot, along the parent's axes."""
    rotation: WorldRotation = UNTURNED
    """Added to the parent's turn."""
    scale: WorldPosition = UNIT_SCALE
    """Its full width, height and depth in metres. Its children do not inherit it."""
    material: AssetMaterial | str = AssetMaterial.WHITE
    colour: PartColour | None = None
    """Used in place of the colour of `material`."""
    surface: MaterialId | None = None
    """The `Id` of the `SvgMaterial` that it wears."""
    surface_tiling: float = 1.0
    """Repeats of the drawing to a metre."""
    semantic_tag: str | None = None
    """A word for its role, by which clients and scripts find it."""
    solid: bool = False
    """Bodies stand on a solid part and stop against it. Any other is scenery."""
    path: tuple[PathPoint, ...] | None = at_most(MAX_PATH_POINTS, default=None)
    """A ribbon's centre line, or a prism's outline."""
    draped: bool = False
    """Makes a ribbon follow the ground."""
    repeat: PartRepeat | None = omitted_when_null()

    @property
    def is_root(self) -> bool:
        """True if `parent` is empty."""
        return not self.parent


@frozen
class SvgMaterial(Derived):
    """A drawing that parts wear as a pattern. An author may give any `id`; the server settles it."""

    derived = ("byte_size", "is_self_consistent")
    id: MaterialId
    """Once saved, the first 16 bytes of the SHA-256 of `svg`."""
    name: str
    svg: str
    """Source text, which may use only the allowed elements and attributes."""

    @property
    def byte_size(self) -> int:
        """The length of `svg` in UTF-8."""
        return len(self.svg.encode())

    @property
    def is_self_consistent(self) -> bool:
        """True if `id` is the one that `svg` hashes to."""
        return self.id == material_id(self.svg)


@frozen
class ProceduralAssetDefinition(Derived):
    """What a design looks like."""

    derived = ("part_count", "roots", "follows_ground")
    name: str
    parts: tuple[AssetPart, ...] = at_most(MAX_PARTS)
    materials: tuple[SvgMaterial, ...] = ()
    """The drawings that its parts can wear."""

    @property
    def part_count(self) -> int:
        return len(self.parts)

    @property
    def roots(self) -> tuple[AssetPart, ...]:
        """Those of `parts` that have no parent."""
        return tuple(part for part in self.parts if part.is_root)

    @property
    def follows_ground(self) -> bool:
        """True if a part is draped."""
        return any(part.draped for part in self.parts)


@frozen
class BlueprintPart:
    """A design included in another, which is built as an entity of its own."""

    blueprint: BlueprintId
    offset: WorldPosition = ORIGIN
    """Metres from the including design's origin, along its axes."""
    rotation: WorldRotation = UNTURNED
    tag: str | None = None
    """A word for its role, which becomes the `Tag` of its `group`."""


@frozen
class BlueprintDefinition(Derived):
    """A design as the catalogue holds it."""

    derived = ("is_composite",)
    id: BlueprintId
    name: str
    creator: OwnerId
    version: int
    """Counts from 1 along a line of revisions."""
    created_at: datetime
    """Wall-clock time."""
    visual: ProceduralAssetDefinition
    entity_type: str
    """The `Type` of whatever is built from it."""
    supersedes: BlueprintId | None = None
    """The version before this one."""
    components: Mapping[str, JsonText] = Factory(dict)
    """Each component's fields, under the component's name."""
    scripts: Mapping[str, str] = Factory(dict)
    """Lua source by path."""
    includes: tuple[BlueprintPart, ...] = ()
    """Designs that are built along with it."""
    metadata: Mapping[str, str] = Factory(dict)
    """Notes that have no effect in the world."""

    @property
    def is_composite(self) -> bool:
        """True if it has `includes`."""
        return bool(self.includes)


@frozen
class BlueprintSummary:
    """The newest version of one line of designs."""

    id: BlueprintId
    name: str
    version: int
    creator: str
    """Its author."""
    part_count: int
    entity_type: str | None = None
    versions: int = 1
    """The number of versions in the line."""


@frozen
class DesignResult:
    """What saving or deleting did, and which design now stands."""

    id: BlueprintId
    name: str
    version: int
    outcome: DesignOutcome
    supersedes: BlueprintId | None = None
    """The earlier version, when it was kept."""
    built_from_previous: int | None = None
    """The number of things that go on using the earlier version."""
