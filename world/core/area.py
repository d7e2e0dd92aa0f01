"""Level rectangles: the room that things and their motions take up."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

from attrs import frozen

from protocol.components import Transform
from protocol.values import ChunkId, WorldPosition
from world._chunks import LONGEST_PIECE_M, box_bounds, chunks_listed
from world._chunks import chunks_near as chunks_near
from world._entity import maker
from world.designs.placement import Placement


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

    @staticmethod
    def about(x: float, z: float, margin_m: float) -> "Area":
        return _area(x - margin_m, z - margin_m, x + margin_m, z + margin_m)

    def grown(self, margin_m: float) -> "Area":
        return _area(self.west - margin_m, self.south - margin_m, self.east + margin_m, self.north + margin_m)

    def shifted(self, east_m: float, north_m: float) -> "Area":
        return _area(self.west + east_m, self.south + north_m, self.east + east_m, self.north + north_m)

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
        return chunks_listed(self.west, self.south, self.east, self.north)


_area = maker(Area)


def design_area(placement: Placement, transform: Transform, scale: float = 1.0) -> Area:
    """What a design covers where it stands, its origin included."""
    box, at = box_area(placement.low, placement.high, transform, scale), transform.position
    return _area(min(box.west, at.x), min(box.south, at.z), max(box.east, at.x), max(box.north, at.z))


def box_area(low: WorldPosition, high: WorldPosition, transform: Transform, scale: float = 1.0) -> Area:
    """What a box in a design's frame covers in the world."""
    return _area(*box_bounds(low, high, transform, scale))


def line_areas(corners: list[tuple[float, float]]) -> Iterator[Area]:
    """Small areas that together cover the straight lines between corners, or one corner alone."""
    for (ax, az), (bx, bz) in pairwise(corners * 2 if len(corners) == 1 else corners):
        pieces = max(1, math.ceil(math.hypot(bx - ax, bz - az) / LONGEST_PIECE_M))
        stops = [(ax + (bx - ax) * i / pieces, az + (bz - az) * i / pieces) for i in range(pieces + 1)]
        yield from map(Area.around, pairwise(stops))
