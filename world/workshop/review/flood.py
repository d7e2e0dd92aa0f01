"""Spreads over a course by the server's own walks. A place is reached only at the end of a chain of them."""

import math
from collections import deque

import numpy as np
from attrs import evolve, frozen

from world._faces import Obstacle
from world._sweep import STEP_M, Walk
from world.designs.ribbons import Point
from world.workshop.review.allowance import Allowance
from world.workshop.review.course import STRIDE_M, Course
from world.workshop.review.patches import SETTLER_M, Patch

Spot = tuple[float, float, float]
_ARRIVED_M = 0.003
_LOOSE_CELL_M = 0.2
# Finding the cell under a spot costs about as much as this many walks.
_LOOK_UP = 8


@frozen
class Trail:
    """How a place was come to."""

    over: tuple[str, ...] = ()
    """What was underfoot, in order."""
    opened: tuple[str, ...] = ()
    """Parts that had to be moved by using their thing."""
    drop_m: float = 0.0
    unless: str | None = None
    """What was supposed, where this is not a way that a Settler is known to have."""
    beyond: Patch | None = None
    """The floor, itself out of reach, that it was started from."""

    def on(self, name: str | None) -> "Trail":
        return self if name is None or name in self.over[-2:] else evolve(self, over=(*self.over, name))


class Flood:
    def __init__(self, course: Course, walks: Allowance) -> None:
        self.course, self._walks = course, walks
        self.cells: dict[int, Trail] = {}
        self.patches: dict[Patch, Trail] = {}
        self.drops: list[tuple[Spot, Trail, float]] = []
        """Where walking off a ledge lands. They are left to the caller, who prefers any other way."""
        self.is_finished = False
        """Set to stop it spreading."""
        self._waiting: deque[int] = deque()
        self._leaving: deque[int] = deque()
        self._loose: list[tuple[Spot, Point, Trail]] = []
        self._seen: set[tuple[int, int, int]] = set()

    def enter(self, cell: int, trail: Trail) -> None:
        if cell not in self.cells:
            patch = self.course.patch_of[cell]
            if patch not in self.patches:
                self.patches[patch] = trail.on(patch.bodies[0].name if patch.bodies else None)
            self.cells[cell] = self.patches[patch]
            self._waiting.append(cell)

    def land(self, spot: Spot, trail: Trail, way: Point = (0.0, 1.0)) -> None:
        """Carries on from where a walk has ended."""
        x, y, z = spot
        west, south, east, north = self.course.yard
        if not (west < x < east and south < z < north and self._walks.spend(_LOOK_UP)):
            return
        for _, cell in self.course.cells_at(np.array([spot])):
            if cell in self.cells or self._arrives(spot, self.course.centres[cell], y):
                self.enter(cell, trail)
                return
        key = (round(x / _LOOSE_CELL_M), round(y / _LOOSE_CELL_M), round(z / _LOOSE_CELL_M))
        if key not in self._seen:
            self._seen.add(key)
            support = self.course.space.support(x, y, z)
            body = self.course.named[support] if support else None
            self._loose.append((spot, way, trail.on(body.name if body and body.top >= y else None)))

    def spread(self) -> None:
        """Over each patch, then off its edges, and last over ramps and flights too steep to have patches."""
        while not (self._walks.is_spent or self.is_finished):
            if self._waiting:
                self._cross(self._waiting.popleft())
            elif self._leaving:
                self._leave(self._leaving.popleft())
            elif self._loose and len(self.patches) < len(self.course.patches):
                (x, y, z), (east, north), trail = self._loose.pop()
                for way_x, way_z in ((north, -east), (-north, east), (east, north)):
                    self._stride((x, y, z), (x + way_x * STRIDE_M, z + way_z * STRIDE_M), trail)
            else:
                return

    def take_drops(self) -> None:
        drops, self.drops = self.drops, []
        spots = np.array([spot for spot, _, _ in drops]).reshape(-1, 3)
        known = {which for which, cell in self.course.cells_at(spots, STRIDE_M / 2) if cell in self.cells}
        for which, (spot, trail, drop_m) in enumerate(drops):
            if which not in known:
                self.land(spot, evolve(trail, drop_m=max(trail.drop_m, drop_m)))

    def _cross(self, cell: int) -> None:
        (x, z), y = self.course.centres[cell], self.course.patch_of[cell].y
        for other, between in self.course.neighbours[cell]:
            if (
                other not in self.cells
                and self._arrives((x, y, z), between, y)
                and self._arrives((between[0], y, between[1]), self.course.centres[other], y)
            ):
                self.enter(other, self.cells[cell])
        self._leaving.append(cell)

    def _leave(self, cell: int) -> None:
        course, trail = self.course, self.cells[cell]
        (x, z), y = course.centres[cell], course.patch_of[cell].y
        for start, end, target in course.approaches[cell]:
            there = course.patch_of[target].y
            if (
                course.patch_of[target] not in self.patches
                and self._arrives((x, y, z), start, y)
                and self._arrives((start[0], y, start[1]), end, there)
                and self._arrives((end[0], there, end[1]), course.centres[target], there)
            ):
                self.enter(target, trail)
        for start, end in course.exits[cell]:
            if self._arrives((x, y, z), start, y):
                self._stride((start[0], y, start[1]), end, trail)

    def _stride(self, start: Spot, end: Point, trail: Trail) -> None:
        walk = self._walk(start, end)
        x, y, z, _ = walk.points[-1]
        if not self._allows(start, (x, y, z)):
            return
        if walk.obstacle == Obstacle.LEDGE:
            below = self.course.space.surface(x, y - STEP_M - _ARRIVED_M, z)
            self.drops.append(((x, below, z), trail, y - below))
        elif walk.obstacle == Obstacle.NONE or abs(y - start[1]) > _ARRIVED_M:
            self.land((x, y, z), trail, ((end[0] - start[0]) / STRIDE_M, (end[1] - start[2]) / STRIDE_M))

    def _arrives(self, start: Spot, end: Point, end_y: float) -> bool:
        x, y, z, _ = self._walk(start, end).points[-1]
        return math.dist((x, y, z), (end[0], end_y, end[1])) <= _ARRIVED_M and self._allows(start, (x, y, z))

    def _allows(self, start: Spot, end: Spot) -> bool:
        """Whether a walk counts."""
        return True

    def _walk(self, start: Spot, end: Point) -> Walk:
        self._walks.spend(self.course.cost_of_a_walk(start[0], start[2]))
        return self.course.sweeper.walk(*start, *end, SETTLER_M, falls=True)
