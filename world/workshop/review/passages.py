"""Walks from the floor of one declared room to the floor of the next, by one exit and no other."""

import math
from collections import defaultdict

from protocol.rooms import RoomExit
from protocol.values import WorldPosition
from world.designs.layout import Layout, between, far_side
from world.workshop.review.allowance import Allowance
from world.workshop.review.course import Course
from world.workshop.review.flood import Flood, Spot, Trail
from world.workshop.review.patches import Patch

FLOOR_WITHIN_M = 1.0
"""What is further above a room's `floor` is not its floor."""
_LEAST_SHARE = 0.25
_LEAST_OUTSIDE_M2 = 1.0
_DOORWAY_WITHIN_M = 1.0
_STAIRS_WITHIN_M = 8.0
_ON_STAIRS_M = 0.6


def floor_cells(course: Course, layout: Layout) -> dict[str | None, list[int]]:
    """By room, with None for outside. Scraps, such as a doorstep or the niche behind a cupboard, are left out."""
    stretches: dict[str | None, dict[Patch, list[int]]] = defaultdict(lambda: defaultdict(list))
    for cell, ((x, z), patch) in enumerate(zip(course.centres, course.patch_of, strict=True)):
        room = layout.room_at(WorldPosition(x, patch.y, z))
        if room is None or patch.y <= room.floor + FLOOR_WITHIN_M:
            stretches[room.name if room else None][patch].append(cell)
    found = {}
    for name, by_patch in stretches.items():
        sized = [
            (float(course.areas_m2[group].sum()), group)
            for cells in by_patch.values()
            for group in _joined(course, cells)
        ]
        least_m2 = _LEAST_SHARE * max(area_m2 for area_m2, _ in sized) if name else _LEAST_OUTSIDE_M2
        found[name] = [cell for area_m2, group in sized if area_m2 >= least_m2 for cell in group]
    return found


def _joined(course: Course, cells: list[int]) -> list[list[int]]:
    left, groups = set(cells), []
    for first in cells:
        if first in left:
            left.remove(first)
            groups.append(group := [first])
            for cell in group:
                fresh = [other for other, _ in course.neighbours[cell] if other in left]
                left.difference_update(fresh)
                group += fresh
    return groups


def is_on_stairs(layout: Layout, way: RoomExit) -> bool:
    floors = (layout.rooms[name].floor for name in (way.from_, way.to) if name)
    return any(abs(way.position.y - floor) > _ON_STAIRS_M for floor in floors)


class Passage(Flood):
    """A flood that may change rooms only at one exit."""

    def __init__(self, course: Course, walks: Allowance, layout: Layout, way: RoomExit) -> None:
        super().__init__(course, walks)
        self._layout, self._way = layout, way
        self._twins = [it for it in layout.exits_of(way.from_) if far_side(it, way.from_) == way.to]
        self._within_m = _STAIRS_WITHIN_M if is_on_stairs(layout, way) else _DOORWAY_WITHIN_M
        volumes = (layout.volumes[name] for name in (way.from_, way.to) if name)
        gap_m = max(0.0, *(-volume.depth_m(way.position.x, way.position.z) for volume in volumes))
        self._outside_within_m = gap_m + self._within_m if way.to else math.inf
        self._goals: set[int] = set()

    def leads(self, starts: list[int], goals: list[int]) -> bool:
        self._goals, at = set(goals), (self._way.position.x, self._way.position.z)
        self._walks.spend(len(starts))
        for cell in sorted(starts, key=lambda cell: math.dist(self.course.centres[cell], at)):
            self.enter(cell, Trail())
        self.spread()
        while self.drops and not (self.is_finished or self._walks.is_spent):
            self.drops = [drop for drop in self.drops if self._is_joined(self._room_at(drop[0]))]
            self.take_drops()
            self.spread()
        return self.is_finished

    def enter(self, cell: int, trail: Trail) -> None:
        super().enter(cell, trail)
        self.is_finished |= cell in self._goals

    def _allows(self, start: Spot, end: Spot) -> bool:
        there, at = self._room_at(end), self._way.position
        if there is None and math.dist(end[::2], (at.x, at.z)) > self._outside_within_m:
            return False
        rooms = {self._room_at(start), there}
        return len(rooms) == 1 or all(
            self._is_joined(name) and self._crosses_at_the_exit(name, start, end) for name in rooms if name
        )

    def _is_joined(self, name: str | None) -> bool:
        """Two rooms may have a wall's thickness of outside between them."""
        return name in (None, self._way.from_, self._way.to)

    def _room_at(self, spot: Spot) -> str | None:
        room = self._layout.room_at(WorldPosition(*spot))
        return room.name if room else None

    def _crosses_at_the_exit(self, name: str, start: Spot, end: Spot) -> bool:
        volume, a, b = self._layout.volumes[name], WorldPosition(*start), WorldPosition(*end)
        inside, outside = (a, b) if volume.holds(a) else (b, a)
        spans = volume.spans(inside, outside)
        at = between(inside, outside, spans[0][1] if spans else 0.0)

        def distance_m(way: RoomExit) -> float:
            return math.dist((at.x, at.y, at.z), (way.position.x, way.position.y, way.position.z))

        doorway = volume.nearest_on_outline(self._way.position.x, self._way.position.z)
        is_nearest = distance_m(self._way) <= min(map(distance_m, self._twins))
        return is_nearest and math.dist((at.x, at.z), doorway) <= self._within_m
