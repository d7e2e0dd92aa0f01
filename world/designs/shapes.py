"""One part's own geometry: its shape, place, turn, size and path."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import evolve

from protocol.blueprints import AssetPart
from protocol.geometry import normalised
from protocol.problems import choices, quoted
from protocol.values import PrimitiveShape, WorldPosition
from world.designs import limits
from world.designs.fields import about, check_number
from world.designs.outlines import outline_faults, signed_area
from world.designs.placement import prism_outline
from world.designs.ribbons import Point, centre_line

NOT_A_ROTATION = "has a Rotation that is not a finite quaternion of some length; no turn is (0, 0, 0, 1)"
_SHAPES = frozenset(PrimitiveShape)
_ROOM = f"{limits.MAX_SIDEWAYS_M} m sideways, {limits.MAX_UP_M:,} m up and {limits.MAX_DOWN_M} m down"


def check_shape(part: AssetPart) -> Iterator[str]:
    """Complaints to follow the part's name. A part with none can be placed."""
    if part.primitive not in _SHAPES:
        yield f"has the unknown shape {quoted(part.primitive)}; {choices(part.primitive, PrimitiveShape)}"
    yield from about("has a Position that", check_offset(part.position))
    if normalised(part.rotation) is None:
        yield NOT_A_ROTATION
    yield from _check_scale(part)
    if part.draped and part.primitive != PrimitiveShape.RIBBON:
        yield "is Draped, and only a ribbon can be draped"
    if part.primitive == PrimitiveShape.PRISM:
        yield from _check_prism(part)
    elif part.path and part.primitive == PrimitiveShape.RIBBON:
        yield from _check_ribbon(centre_line(part))
    elif part.path:
        yield "has a Path, and only a ribbon or a prism can have one"


def settle_shape(part: AssetPart) -> AssetPart:
    """A part that passed `check_shape`, with a unit rotation and, if a prism, an anticlockwise outline."""
    path = part.path or None
    if path and part.primitive == PrimitiveShape.PRISM and signed_area(prism_outline(part)) < 0:
        path = (path[0], *path[:0:-1])
    rotation = normalised(part.rotation) or part.rotation
    if path is part.path and rotation is part.rotation:
        return part
    return evolve(part, path=path, rotation=rotation)


def check_offset(offset: WorldPosition) -> Iterator[str]:
    return _check_coordinates((offset.x, offset.y, offset.z))


def _check_coordinates(values: Sequence[float]) -> Iterator[str]:
    if not all(map(math.isfinite, values)):
        yield "is not a finite number"
    elif max(map(abs, values)) not in limits.COORDINATE_M:
        yield f"is far outside the room that a design may take: {_ROOM}"


def _check_scale(part: AssetPart) -> Iterator[str]:
    for axis, value in (("X", part.scale.x), ("Y", part.scale.y), ("Z", part.scale.z)):
        if part.primitive == PrimitiveShape.PRISM and axis != "Y":
            if not 0 < value < math.inf:
                yield f"has a Scale.{axis} of {value:g}, which multiplies its path and must be above 0"
        elif value not in limits.SIZE_M:
            is_unused = axis == "Z" and part.primitive == PrimitiveShape.RIBBON and bool(part.path)
            if not (is_unused and value == 0):
                yield from about(f"has a Scale.{axis} in metres that", check_number(value, limits.SIZE_M))


def _check_prism(part: AssetPart) -> Iterator[str]:
    if not part.path:
        yield f"is a prism without a Path; give it an outline of {limits.PRISM_POINTS} points"
    elif len(part.path) not in limits.PRISM_POINTS:
        yield f"has {len(part.path):,} outline points, and a prism has {limits.PRISM_POINTS}"
    elif 0 < part.scale.x < math.inf and 0 < part.scale.z < math.inf:
        outline = prism_outline(part)
        yield from list(_check_span(outline)) or about("is not a simple polygon:", outline_faults(outline))


def _check_ribbon(line: Sequence[Point]) -> Iterator[str]:
    if len(line) not in limits.RIBBON_POINTS:
        yield f"is a ribbon, whose Path must have {limits.RIBBON_POINTS} points, not {len(line):,}"
        return
    yield from _check_span(line)
    for index, (a, b) in enumerate(pairwise(line)):
        if math.dist(a, b) < limits.MIN_POINT_SPACING_M - limits.ROUNDING_M:
            yield (
                f"has path points {index} and {index + 1} that coincide; "
                f"points must be at least {limits.MIN_POINT_SPACING_M} m apart"
            )


def _check_span(points: Sequence[Point]) -> Iterator[str]:
    xs, zs = zip(*points, strict=True)
    if complaints := about("has a Path point that", _check_coordinates(xs + zs)):
        yield from complaints
        return
    for axis, values in (("X", xs), ("Z", zs)):
        span_m = max(values) - min(values)
        if span_m > limits.SIZE_M.most + limits.ROUNDING_M:
            yield f"has a Path {span_m:,.10g} m long in {axis}, and the limit is {limits.SIZE_M.most} m"
