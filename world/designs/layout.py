"""The geometry of a design's rooms, in the design's own frame."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from protocol.rooms import FLOOR_MARGIN_M, Room, RoomExit, Rooms
from protocol.values import WorldPosition
from world.designs.outlines import signed_area

_NO_LENGTH = 1e-9
_SPOTS_ACROSS = 7
_WELL_INSIDE_M = 0.6


class Volume:
    """The space that a room holds bases in. `low` and `high` are the corners of the box around it."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.outline = [(corner.x, corner.z) for corner in room.outline]
        self.edges = [(*a, *b) for a, b in pairwise([*self.outline, self.outline[0]])]
        xs, zs = zip(*self.outline, strict=True)
        self.low = WorldPosition(min(xs), room.floor - FLOOR_MARGIN_M, min(zs))
        self.high = WorldPosition(max(xs), room.ceiling - FLOOR_MARGIN_M, max(zs))
        self.size_m3 = abs(signed_area(self.outline)) * (room.ceiling - room.floor)

    def holds(self, point: WorldPosition) -> bool:
        return self.low.y <= point.y < self.high.y and self.covers(point.x, point.z)

    def covers(self, x: float, z: float) -> bool:
        """A point on an edge that two rooms share is in just one of them."""
        if not (self.low.x <= x <= self.high.x and self.low.z <= z <= self.high.z):
            return False
        is_inside = False
        for ax, az, bx, bz in self.edges:
            if az > bz:
                ax, az, bx, bz = bx, bz, ax, az
            if az <= z < bz and x < ax + (bx - ax) * (z - az) / (bz - az):
                is_inside = not is_inside
        return is_inside

    def nearest_on_outline(self, x: float, z: float) -> tuple[float, float]:
        return min(
            (_nearest_on(edge, x, z) for edge in self.edges), key=lambda point: math.dist(point, (x, z))
        )

    def depth_m(self, x: float, z: float) -> float:
        """How far a point is inside the outline. Negative outside."""
        distance_m = math.dist((x, z), self.nearest_on_outline(x, z))
        return distance_m if self.covers(x, z) else -distance_m

    def outward_at(self, x: float, z: float) -> tuple[float, float]:
        """The direction, east and north, that the nearest edge faces."""
        ax, az, bx, bz = min(self.edges, key=lambda edge: math.dist(_nearest_on(edge, x, z), (x, z)))
        length_m = math.copysign(math.hypot(bx - ax, bz - az), signed_area(self.outline))
        return (bz - az) / length_m, (ax - bx) / length_m

    @cached_property
    def middle(self) -> WorldPosition:
        """Of the box around it, on its floor. It may be outside an outline that is not convex."""
        return WorldPosition((self.low.x + self.high.x) / 2, self.room.floor, (self.low.z + self.high.z) / 2)

    @cached_property
    def spots(self) -> list[WorldPosition]:
        """Points spread over its floor. Those clear of the walls come first, from the middle outward."""
        low, high, middle = self.low, self.high, self.middle
        shares = [(step + 0.5) / _SPOTS_ACROSS for step in range(_SPOTS_ACROSS)]
        points = [
            (low.x + (high.x - low.x) * a, low.z + (high.z - low.z) * b) for a in shares for b in shares
        ]
        # A narrow passage can slip between those.
        for ax, az, bx, bz in self.edges:
            x, z = (ax + bx) / 2, (az + bz) / 2
            east, north = self.outward_at(x, z)
            points.append((x - east * _WELL_INSIDE_M, z - north * _WELL_INSIDE_M))
        ranked = sorted(
            (depth_m < _WELL_INSIDE_M / 2, math.hypot(x - middle.x, z - middle.z), x, z)
            for x, z in points
            if (depth_m := self.depth_m(x, z)) > 0
        )
        return [WorldPosition(x, middle.y, z) for _, _, x, z in ranked]

    def spans(self, a: WorldPosition, b: WorldPosition) -> list[tuple[float, float]]:
        """The parts of a straight stretch that it holds, in order, as shares of the way from `a` to `b`."""
        low, high = self.low, self.high
        if (
            max(a.x, b.x) < low.x
            or min(a.x, b.x) > high.x
            or max(a.z, b.z) < low.z
            or min(a.z, b.z) > high.z
            or max(a.y, b.y) < low.y
            or min(a.y, b.y) >= high.y
        ):
            return []
        spans: list[tuple[float, float]] = []
        start = 0.0
        for end in sorted({*(cut for cut in self._cuts(a, b) if _NO_LENGTH < cut < 1 - _NO_LENGTH), 1.0}):
            if end - start <= _NO_LENGTH:
                continue
            if self.holds(between(a, b, (start + end) / 2)):
                spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, end))
            start = end
        return spans

    def _cuts(self, a: WorldPosition, b: WorldPosition) -> Iterator[float]:
        """Where the stretch meets the plane of a face."""
        east, up, north = b.x - a.x, b.y - a.y, b.z - a.z
        if up:
            yield from ((self.low.y - a.y) / up, (self.high.y - a.y) / up)
        for px, pz, qx, qz in self.edges:
            if across := east * (qz - pz) - north * (qx - px):
                yield ((px - a.x) * (qz - pz) - (pz - a.z) * (qx - px)) / across


class Layout:
    """For rooms that have passed the check. `low`, `high` and `reach_m` bound them all, however they are turned."""

    def __init__(self, declared: Rooms) -> None:
        self.rooms = {room.name: room for room in declared.rooms}
        self.exits = {way.name: way for way in declared.exits}
        self.volumes = {room.name: Volume(room) for room in declared.rooms}
        lows, highs = [it.low for it in self.volumes.values()], [it.high for it in self.volumes.values()]
        self.low = WorldPosition(*(min(getattr(it, axis) for it in lows) for axis in "xyz"))
        self.high = WorldPosition(*(max(getattr(it, axis) for it in highs) for axis in "xyz"))
        self.reach_m = max(
            math.hypot(x, max(-it.low.y, it.high.y), z) for it in self.volumes.values() for x, z in it.outline
        )

    @cached_property
    def guarded(self) -> "Layout | None":
        """Only the rooms that have conditions, if any has."""
        rooms = tuple(room for room in self.rooms.values() if room.condition)
        return Layout(Rooms(rooms)) if rooms else None

    def room_at(self, point: WorldPosition) -> Room | None:
        return next((volume.room for volume in self.volumes.values() if volume.holds(point)), None)

    def spans(self, a: WorldPosition, b: WorldPosition) -> list[tuple[float, float, Room]]:
        """Each room that a straight stretch passes through, in order, with the shares of the way at its ends."""
        found = [(*span, volume.room) for volume in self.volumes.values() for span in volume.spans(a, b)]
        return sorted(found, key=lambda span: span[0])

    def exits_of(self, room: str | None) -> list[RoomExit]:
        """None is the outside."""
        return [way for way in self.exits.values() if room in (way.from_, way.to)]


def far_side(way: RoomExit, room: str | None) -> str | None:
    return way.to if way.from_ == room else way.from_


def between(a: WorldPosition, b: WorldPosition, share: float) -> WorldPosition:
    return WorldPosition(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share)


def _nearest_on(edge: tuple[float, float, float, float], x: float, z: float) -> tuple[float, float]:
    ax, az, bx, bz = edge
    east, north = bx - ax, bz - az
    share = min(1.0, max(0.0, ((x - ax) * east + (z - az) * north) / (east * east + north * north)))
    return ax + east * share, az + north * share
