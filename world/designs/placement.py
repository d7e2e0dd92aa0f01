"""Where each part of a design ends up once its parents are applied."""

import math
from collections.abc import Sequence

from attrs import frozen

from protocol.blueprints import AssetPart
from protocol.geometry import add, compose, rotate
from protocol.values import UNTURNED, PrimitiveShape, WorldPosition, WorldRotation
from world.designs.ribbons import Point, ribbon_edges

_ROUND_SHAPES = (PrimitiveShape.SPHERE, PrimitiveShape.CYLINDER, PrimitiveShape.CONE)


@frozen
class PlacedPart:
    """A part in the design's frame. `low` and `high` are the corners of the box around it."""

    part: AssetPart
    pivot: WorldPosition
    rotation: WorldRotation
    low: WorldPosition
    high: WorldPosition
    reach_m: float
    rides_at: Point | None
    """For what hangs from a draped part: where it reads the ground that its heights are measured from."""


@frozen
class Placement:
    """A design's parts, parents before children, and the room that they take."""

    parts: tuple[PlacedPart, ...]
    low: WorldPosition
    high: WorldPosition
    reach_m: float
    """The furthest that the design extends sideways from its origin."""


def place(parts: Sequence[AssetPart]) -> Placement:
    """Places the parts that hang, however indirectly, from a root. There must be at least one root."""
    children: dict[str, list[AssetPart]] = {}
    for part in parts:
        children.setdefault(part.parent, []).append(part)
    placed = [_place_part(root, None) for root in children.pop("")]
    for parent in placed:
        placed.extend(_place_part(child, parent) for child in children.pop(parent.part.id, ()))
    low, high = _box_around([corner for part in placed for corner in (part.low, part.high)])
    return Placement(tuple(placed), low, high, max(part.reach_m for part in placed))


def prism_outline(part: AssetPart) -> list[Point]:
    """A prism's corners in its own frame, in metres."""
    return [(point.x * part.scale.x, point.z * part.scale.z) for point in part.path or ()]


def vertical_extent(part: AssetPart) -> tuple[float, float]:
    """A part's bottom and top about its pivot, which is a prism's base and any other shape's centre."""
    if part.primitive == PrimitiveShape.PRISM:
        return 0.0, part.scale.y
    return -part.scale.y / 2, part.scale.y / 2


def _place_part(part: AssetPart, parent: PlacedPart | None) -> PlacedPart:
    pivot, rotation, rides_at = part.position, part.rotation, None
    if parent is not None:
        pivot = add(parent.pivot, rotate(parent.rotation, part.position))
        rotation = compose(parent.rotation, part.rotation)
        rides_at = (pivot.x, pivot.z) if parent.part.draped else parent.rides_at
        if part.draped and not parent.part.draped:
            pivot, rides_at = WorldPosition(pivot.x, part.position.y, pivot.z), None
    corners = [WorldPosition(x, y, z) for x, z in _plan_corners(part) for y in vertical_extent(part)]
    if rotation != UNTURNED:
        corners = [rotate(rotation, corner) for corner in corners]
    low, high = _box_around(corners)
    reach_m = max(math.hypot(pivot.x + corner.x, pivot.z + corner.z) for corner in corners)
    if part.primitive in _ROUND_SHAPES:
        reach_m = min(reach_m, math.hypot(pivot.x, pivot.z) + _round_reach_m(part, rotation))
    return PlacedPart(part, pivot, rotation, add(pivot, low), add(pivot, high), reach_m, rides_at)


def _plan_corners(part: AssetPart) -> list[Point]:
    if part.primitive == PrimitiveShape.PRISM and part.path:
        return prism_outline(part)
    if part.primitive == PrimitiveShape.RIBBON:
        left, right = ribbon_edges(part)
        return left + right
    half_x, half_z = part.scale.x / 2, part.scale.z / 2
    return [(-half_x, -half_z), (half_x, -half_z), (half_x, half_z), (-half_x, half_z)]


def _round_reach_m(part: AssetPart, rotation: WorldRotation) -> float:
    """How far a round shape extends from its own pivot: a ball reaches its radius, not its box's corner."""
    axis = rotate(rotation, WorldPosition(0.0, part.scale.y / 2, 0.0))
    radius_m = max(part.scale.x, part.scale.z) / 2
    lean_m = math.hypot(axis.x, axis.z)
    if part.primitive == PrimitiveShape.SPHERE:
        return max(radius_m, part.scale.y / 2) if lean_m else radius_m
    return math.hypot(radius_m, part.scale.y / 2) if lean_m else radius_m


def _box_around(points: Sequence[WorldPosition]) -> tuple[WorldPosition, WorldPosition]:
    xs, ys, zs = [p.x for p in points], [p.y for p in points], [p.z for p in points]
    return WorldPosition(min(xs), min(ys), min(zs)), WorldPosition(max(xs), max(ys), max(zs))
