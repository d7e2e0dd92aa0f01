"""A placed design's solid parts, in the form that the kernels take."""

import math
from collections.abc import Callable

from protocol.geometry import compose, is_upright, rotate
from protocol.values import UNTURNED, PrimitiveShape, WorldPosition, WorldRotation
from world._spatial import SolidKind, SolidSet
from world.designs.placement import PlacedPart, Placement, prism_outline, vertical_extent
from world.designs.ribbons import Point, ribbon_edges

_KINDS: dict[str, SolidKind] = {
    PrimitiveShape.CUBE: SolidKind.BOX,
    PrimitiveShape.BEVELED_CUBE: SolidKind.BOX,
    PrimitiveShape.WEDGE: SolidKind.WEDGE,
    PrimitiveShape.SPHERE: SolidKind.SPHERE,
    PrimitiveShape.CYLINDER: SolidKind.CYLINDER,
    PrimitiveShape.CONE: SolidKind.CONE,
    PrimitiveShape.PRISM: SolidKind.PRISM,
    PrimitiveShape.RIBBON: SolidKind.RIBBON,
}


def yaw_rad(upright: WorldRotation) -> float:
    return 2 * math.atan2(upright.y, upright.w)


def solids_of(
    placement: Placement,
    turn: WorldRotation = UNTURNED,
    ground_at: Callable[[float, float], float] | None = None,
) -> SolidSet:
    """The solids of a design turned by `turn`. Draped and tipped parts hold and stop nobody, so are left out.

    `ground_at` gives the ground's height about the design's origin, for parts that hang from a draped one.
    """
    solids = SolidSet()
    for placed in placement.parts:
        if not placed.part.solid or placed.part.draped:
            continue
        rotation = compose(turn, placed.rotation)
        if not is_upright(rotation):
            continue
        pivot = rotate(turn, placed.pivot)
        if placed.rides_at is not None and ground_at is not None:
            spot = rotate(turn, WorldPosition(placed.rides_at[0], 0.0, placed.rides_at[1]))
            pivot = WorldPosition(pivot.x, pivot.y + ground_at(spot.x, spot.z), pivot.z)
        _append(solids, placed, pivot, yaw_rad(rotation))
    return solids


def _append(solids: SolidSet, placed: PlacedPart, pivot: WorldPosition, yaw: float) -> None:
    part = placed.part
    kind = _KINDS[part.primitive]
    bottom, top = (pivot.y + offset for offset in vertical_extent(part))
    if kind == SolidKind.PRISM:
        solids.append_outline(kind, part.id, _turned(prism_outline(part), pivot, yaw), bottom, top)
    elif kind == SolidKind.RIBBON:
        left, right = (_turned(edge, pivot, yaw) for edge in ribbon_edges(part))
        for i in range(len(left) - 1):
            solids.append_outline(kind, part.id, [left[i], left[i + 1], right[i + 1], right[i]], bottom, top)
    else:
        solids.append(kind, part.id, pivot.x, pivot.z, yaw, part.scale.x, part.scale.z, bottom, top)


def _turned(points: list[Point], pivot: WorldPosition, yaw: float) -> list[Point]:
    sine, cosine = math.sin(yaw), math.cos(yaw)
    return [(pivot.x + x * cosine + z * sine, pivot.z - x * sine + z * cosine) for x, z in points]
