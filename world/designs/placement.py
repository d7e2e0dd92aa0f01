"""Where each part of a design ends up once its parents are applied."""

import math
from collections.abc import Sequence

from attrs import frozen

from protocol.blueprints import AssetPart
from protocol.geometry import AXES, add, compose, rotate
from protocol.values import PrimitiveShape, WorldPosition, WorldRotation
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
    corners = [corner for part in placed for corner in (part.low, part.high)]
    low, high = _box_around([c.x for c in corners], [c.y for c in corners], [c.z for c in corners])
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
    x, y, z = (rotate(rotation, axis) for axis in AXES.values())
    corners = [(a, b, c) for a, c in _plan_corners(part) for b in vertical_extent(part)]
    xs = [pivot.x + a * x.x + b * y.x + c * z.x for a, b, c in corners]
    ys = [pivot.y + a * x.y + b * y.y + c * z.y for a, b, c in corners]
    zs = [pivot.z + a * x.z + b * y.z + c * z.z for a, b, c in corners]
    reach_m = max(map(math.hypot, xs, zs))
    if part.primitive in _ROUND_SHAPES:
        reach_m = min(reach_m, math.hypot(pivot.x, pivot.z) + _round_reach_m(part, rotation))
    return PlacedPart(part, pivot, rotation, *_box_around(xs, ys, zs), reach_m, rides_at)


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


def _box_around(xs: list[float], ys: list[float], zs: list[float]) -> tuple[WorldPosition, WorldPosition]:
    return WorldPosition(min(xs), min(ys), min(zs)), WorldPosition(max(xs), max(ys), max(zs))
