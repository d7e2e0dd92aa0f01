"""Parts gathered into as many designs as their number and their spread require."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from protocol.blueprints import AssetPart, PathPoint
from protocol.limits import MAX_PARTS
from protocol.values import WorldPosition
from world.designs.ribbons import Point

# Drops what subtraction leaves in the last places, which would double a town's size on the wire.
_DIGITS = 6


@frozen
class Section:
    """One design's parts, and where in the world it is built."""

    origin: WorldPosition
    parts: tuple[AssetPart, ...]


def sections_at(origin: WorldPosition, parts: Sequence[AssetPart]) -> Iterator[Section]:
    for first in range(0, len(parts), MAX_PARTS):
        yield Section(origin, tuple(parts[first : first + MAX_PARTS]))


def path_from(origin: WorldPosition, points: Sequence[Point]) -> tuple[PathPoint, ...]:
    return tuple(PathPoint(round(x - origin.x, _DIGITS), round(z - origin.z, _DIGITS)) for x, z in points)
