"""Level rectangles: the room that things and their motions take up."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise, product, starmap

from attrs import frozen

from protocol.components import Transform
from protocol.geometry import rotate
from protocol.limits import CHUNK_SIZE_M
from protocol.values import ChunkId, WorldPosition
from world.designs.placement import Placement

# A long diagonal's own rectangle would take in far more than the line.
_LONGEST_PIECE_M = 32.0


@frozen
class Area:
    west: float
    south: float
    east: float
    north: float

    @classmethod
    def around(cls, points: Iterable[tuple[float, float]]) -> "Area":
        xs, zs = zip(*points, strict=True)
        return cls(min(xs), min(zs), max(xs), max(zs))

    def grown(self, margin_m: float) -> "Area":
        return Area(self.west - margin_m, self.south - margin_m, self.east + margin_m, self.north + margin_m)

    def joined(self, other: "Area") -> "Area":
        return Area(
            min(self.west, other.west),
            min(self.south, other.south),
            max(self.east, other.east),
            max(self.north, other.north),
        )

    def overlaps(self, other: "Area") -> bool:
        return (
            self.west <= other.east
            and other.west <= self.east
            and self.south <= other.north
            and other.south <= self.north
        )

    def contains(self, x: float, z: float) -> bool:
        return self.west <= x <= self.east and self.south <= z <= self.north

    def chunks(self) -> list[ChunkId]:
        low, high = ChunkId.containing(self.west, self.south), ChunkId.containing(self.east, self.north)
        return [ChunkId(x, z) for x in range(low.x, high.x + 1) for z in range(low.z, high.z + 1)]


def chunks_near(areas: Iterable[Area], margin_m: float = 0.0) -> frozenset[ChunkId]:
    """The pieces of a long line mostly share their chunks, so each is made only once."""
    spans = {
        (
            range(_chunk_of(area.west - margin_m), _chunk_of(area.east + margin_m) + 1),
            range(_chunk_of(area.south - margin_m), _chunk_of(area.north + margin_m) + 1),
        )
        for area in areas
    }
    return frozenset(starmap(ChunkId, {pair for span in spans for pair in product(*span)}))


def _chunk_of(metres: float) -> int:
    return math.floor(metres / CHUNK_SIZE_M)


def design_area(placement: Placement, transform: Transform, scale: float = 1.0) -> Area:
    """What a design covers where it stands, its origin included."""
    box, at = box_area(placement.low, placement.high, transform, scale), transform.position
    return Area(min(box.west, at.x), min(box.south, at.z), max(box.east, at.x), max(box.north, at.z))


def box_area(low: WorldPosition, high: WorldPosition, transform: Transform, scale: float = 1.0) -> Area:
    """What a box in a design's frame covers in the world."""
    origin = transform.position
    corners = [
        rotate(transform.rotation, WorldPosition(*corner))
        for corner in product((low.x, high.x), (low.y, high.y), (low.z, high.z))
    ]
    return Area.around((origin.x + c.x * scale, origin.z + c.z * scale) for c in corners)


def line_areas(corners: list[tuple[float, float]]) -> Iterator[Area]:
    """Small areas that together cover the straight lines between corners, or one corner alone."""
    for (ax, az), (bx, bz) in pairwise(corners * 2 if len(corners) == 1 else corners):
        pieces = max(1, math.ceil(math.hypot(bx - ax, bz - az) / _LONGEST_PIECE_M))
        stops = [(ax + (bx - ax) * i / pieces, az + (bz - az) * i / pieces) for i in range(pieces + 1)]
        yield from map(Area.around, pairwise(stops))
