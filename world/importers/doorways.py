"""Where a building's doorway goes, and the steps that lead up to it."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
import shapely
from attrs import frozen
from shapely import Polygon

from protocol.limits import SEA_LEVEL_M
from world._spatial import Space
from world.importers.levels import ground_range
from world.importers.outlines import polygons_in
from world.importers.shells import FOOTING_M, LOWEST_DOORWAY_M, Shell
from world.importers.spots import BOW_M, JAMB_M, Spots, spots_around, spots_off_jagged_walls
from world.importers.surroundings import Surroundings

_WIDTHS_M = (1.2, 0.6)
_DOORWAY_HEIGHT_M = 2.2
_MOST_ROOMS_TRIED = 8
# Clear ground: inside a doorway, outside it, outside it for choice, and past the foot of its steps.
_LOBBY_M = 0.5
_APRON_M = 0.8
_FORECOURT_M = 3.0
_PASSAGE_M = 1.2
# A doorway without a forecourt is as bad as one with this much more to climb.
_CRAMPED_AS_CLIMB_M = 0.4
# Any rise up to this is taken without a step.
_THRESHOLD_M = 0.3
_LONGEST_OUTSIDE_FLIGHT_M = 2.4
# Ground that is steeper than 45° cannot be walked up; this leaves a margin.
_STEEPEST_APPROACH = 0.85


@frozen
class _Pitch:
    riser_m: float
    tread_m: float


_EASY = _Pitch(0.2, 0.3)
_STEEP = _Pitch(0.4, 0.3)


@frozen
class Tread:
    outline: Polygon
    bottom: float
    top: float


@frozen
class Doorway:
    opening: Polygon
    """What is cut out of the wall, up to the level `head`."""
    head: float
    approach: Polygon
    """The ground outside that must stay clear."""
    treads: tuple[Tread, ...] = ()
    stairwell: Polygon | None = None
    """For steps that climb inside the building: what they take out of its floor."""


def choose_doorway(space: Space, surroundings: Surroundings, shell: Shell) -> Doorway | None:
    """The best way in that there is room for, whose approach is then kept clear of other doorways' steps."""
    if shell.ceiling - shell.floor < LOWEST_DOORWAY_M or shell.base < SEA_LEVEL_M:
        return None
    doorway = next(_Chooser(space, surroundings, shell).doorways(), None)
    if doorway is not None:
        surroundings.promise(doorway.approach)
    return doorway


@frozen
class _Chooser:
    space: Space
    surroundings: Surroundings
    shell: Shell

    def doorways(self) -> Iterator[Doorway]:
        """Best first: from the street, into the largest room, wide, with steps outside, and little to climb."""
        rooms = sorted(polygons_in(self.shell.rooms), key=lambda room: -room.area)[:_MOST_ROOMS_TRIED]
        shapely.prepare(rooms)
        for find_spots in (spots_around, spots_off_jagged_walls):
            for outdoors, room, width_m in product((True, False), rooms, _WIDTHS_M):
                spots = find_spots(self.shell.footprint, width_m)
                yield from self._doorways_at(self._free_among(spots, room, outdoors), room)

    def _doorways_at(self, spots: Spots, room: Polygon) -> Iterator[Doorway]:
        order = self._best_first(spots)
        for pitch in (_EASY, _STEEP):
            for index in order:
                if doorway := self._with_steps_outside(spots.only([index]), pitch):
                    yield doorway
            for index in order:
                if doorway := self._with_steps_inside(spots.only([index]), pitch, room):
                    yield doorway

    def _free_among(self, spots: Spots, room: Polygon, outdoors: bool) -> Spots:
        around, inner_m = self.surroundings, spots.depth_m
        spots = spots.only(around.are_outdoors(spots.points(_APRON_M / 2)) == outdoors)
        spots = spots.only(around.are_clear(spots.strips(BOW_M, _APRON_M)))
        spots = spots.only(shapely.contains(room, spots.strips(-inner_m - _LOBBY_M, -inner_m, JAMB_M)))
        return spots.only(around.are_clear(spots.strips(-inner_m - _LOBBY_M, BOW_M), self.shell.footprint))

    def _best_first(self, spots: Spots) -> list[int]:
        climb_m = np.maximum(self.shell.floor - spots.ground(self.space, BOW_M), _THRESHOLD_M)
        is_cramped = ~self.surroundings.are_clear(spots.strips(BOW_M, _FORECOURT_M))
        order: list[int] = np.argsort(climb_m + is_cramped * _CRAMPED_AS_CLIMB_M, kind="stable").tolist()
        return order

    def _with_steps_outside(self, spot: Spots, pitch: _Pitch) -> Doorway | None:
        """With as many as it takes, which may be none."""
        tops: list[float] = []
        level, run_m = self.shell.floor, 0.0
        while level - spot.ground(self.space, run_m + BOW_M)[0] > max(_THRESHOLD_M, pitch.riser_m):
            level, run_m = level - pitch.riser_m, run_m + pitch.tread_m
            tops.append(level)
            if run_m > _LONGEST_OUTSIDE_FLIGHT_M + BOW_M:
                return None
        approach = spot.strip(BOW_M, run_m + _PASSAGE_M, _PASSAGE_M / 2) if tops else self._apron(spot)
        if not self._is_approachable(spot, run_m, approach):
            return None
        treads = [
            self._tread(spot.strip(index * pitch.tread_m or -BOW_M, (index + 1) * pitch.tread_m), top)
            for index, top in enumerate(tops)
        ]
        if spot.recess_m:
            landing = spot.strip(-spot.recess_m, 0.0).difference(self.shell.footprint)
            treads += [self._tread(outline, self.shell.floor) for outline in polygons_in(landing)]
        return self._doorway(spot, self.shell.floor, approach, tuple(treads))

    def _tread(self, outline: Polygon, top: float) -> Tread:
        return Tread(outline, min(ground_range(self.space, outline)[0], top) - FOOTING_M, top)

    def _with_steps_inside(self, spot: Spots, pitch: _Pitch, room: Polygon) -> Doorway | None:
        """For an alley too narrow for steps, or a climb that would take them across the street."""
        street = float(spot.ground(self.space, BOW_M)[0])
        count = math.ceil((self.shell.floor - street) / pitch.riser_m) - 1
        depth_m = count * pitch.tread_m
        if count < 1 or spot.recess_m:
            return None
        if not room.contains(spot.strip(-depth_m - _LOBBY_M, -spot.depth_m, JAMB_M)):
            return None
        hall = spot.strips(-depth_m - _LOBBY_M, 0.0)
        if not self.surroundings.are_clear(hall, self.shell.footprint)[0]:
            return None
        if not self._is_approachable(spot, 0.0, self._apron(spot)):
            return None
        riser_m = (self.shell.floor - street) / (count + 1)
        treads = []
        for index in range(count):
            strip = spot.strip(-(index + 1) * pitch.tread_m, -index * pitch.tread_m or BOW_M)
            top = street + (index + 1) * riser_m
            for outline in polygons_in(strip.intersection(self.shell.footprint)):
                if ground_range(self.space, outline)[1] > top - 0.01:
                    return None
                treads.append(Tread(outline, self.shell.lowest_ground - FOOTING_M, top))
        # A walker is on the second tread before being clear of the lintel.
        sill = street + min(2, count + 1) * riser_m
        return self._doorway(spot, sill, self._apron(spot), tuple(treads), spot.strip(-depth_m, BOW_M))

    def _apron(self, spot: Spots) -> Polygon:
        return spot.strip(BOW_M, _APRON_M)

    def _is_approachable(self, spot: Spots, foot_m: float, approach: Polygon) -> bool:
        """Whether the way to the foot of the steps is clear, dry and gentle enough to walk."""
        stride_m = 0.05
        way = np.vstack([spot.points(foot_m + out_m) for out_m in (0.0, _APRON_M / 2, _APRON_M)])
        here, east, north = (
            self.space.drape(way + by) for by in np.array([(0, 0), (1, 0), (0, 1)]) * stride_m
        )
        return bool(
            here.min() >= SEA_LEVEL_M
            and np.hypot(east - here, north - here).max() <= _STEEPEST_APPROACH * stride_m
            and self.surroundings.are_clear(np.array([approach]))[0]
            and not self.surroundings.is_promised(approach)
        )

    def _doorway(
        self,
        spot: Spots,
        sill: float,
        approach: Polygon,
        treads: tuple[Tread, ...],
        stairwell: Polygon | None = None,
    ) -> Doorway | None:
        head = min(sill + _DOORWAY_HEIGHT_M, self.shell.ceiling)
        # The ground outside can be higher than the floor.
        if head - ground_range(self.space, spot.strip(0.0, _APRON_M / 4))[1] < LOWEST_DOORWAY_M:
            return None
        return Doorway(spot.strip(-spot.depth_m, BOW_M), head, approach, treads, stairwell)
