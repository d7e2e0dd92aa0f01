"""Heights for straight legs, swept over the ground or held above it, and then times for them."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from protocol.components import Waypoint
from protocol.limits import HEIGHTMAP_SPACING_M, SEA_LEVEL_M, TICKS_PER_SECOND
from protocol.routes import RoutePoint
from world._sweep import Obstacle
from world.core.entity import Entity
from world.core.world import World
from world.rules.routes.circuit import SAME_PLACE_M
from world.rules.standing import why_blocked

_LEAST_STRAY_M = 0.05
_STRAY_SHARE_OF_ALTITUDE = 0.1


class Mark(NamedTuple):
    x: float
    y: float
    z: float
    step_m: float = 0.0
    """From the mark before."""
    wait_s: float = 0.0


class Trail(NamedTuple):
    marks: list[Mark]
    blocked: str | None = None
    """Why it ends early."""
    thing: str | None = None
    """The solid that it ends at."""

    @property
    def metres(self) -> float:
        return sum(mark.step_m for mark in self.marks)


def walked(world: World, entity: Entity, y: float, stops: Sequence[RoutePoint]) -> Trail:
    """It stops at a ledge, so that whatever is walked can be walked back."""
    design, marks = (
        world.entities.design(entity),
        [Mark(stops[0].x, y, stops[0].z, 0.0, stops[0].wait_seconds)],
    )
    for stop in stops[1:]:
        x, y, z = marks[-1][:3]
        if math.hypot(stop.x - x, stop.z - z) >= SAME_PLACE_M:
            walk = world.sweeper.walk(
                x, y, z, stop.x, stop.z, design.height_m, design.swims, entity.id, falls=True, slides=False
            )
            marks += [Mark(b[0], b[1], b[2], b[3] - a[3]) for a, b in pairwise(walk.points)]
            if walk.obstacle == Obstacle.LEDGE:
                return Trail(marks, "there is a drop ahead")
            if walk.obstacle:
                return Trail(marks, why_blocked(world, design, walk), walk.thing)
        last = marks[-1]
        marks[-1] = Mark(stop.x, last.y, stop.z, last.step_m, last.wait_s + stop.wait_seconds)
    return Trail(marks)


def flown(world: World, altitude_m: float, stops: Sequence[RoutePoint]) -> Trail:
    first, stray_m = stops[0], max(_LEAST_STRAY_M, altitude_m * _STRAY_SHARE_OF_ALTITUDE)
    y = max(world.space.ground(first.x, first.z), SEA_LEVEL_M) + altitude_m
    marks = [Mark(first.x, y, first.z, 0.0, first.wait_seconds)]
    for a, b in pairwise(stops):
        length_m = math.hypot(b.x - a.x, b.z - a.z)
        pieces = max(1, math.ceil(length_m / HEIGHTMAP_SPACING_M))
        places = np.ascontiguousarray(np.linspace((a.x, a.z), (b.x, b.z), pieces + 1))
        heights = np.maximum(world.space.drape(places), SEA_LEVEL_M) + altitude_m
        for before, at in pairwise([0, *_bends(heights, stray_m)]):
            x, z = places[at].tolist()
            marks.append(Mark(x, float(heights[at]), z, length_m * (at - before) / pieces))
        marks[-1] = marks[-1]._replace(wait_s=b.wait_seconds)
    return Trail(marks)


def there_and_back(marks: list[Mark], pause_s: float) -> list[Mark]:
    """Without the first mark, and with no wait on coming back to it."""
    if len(marks) < 2:
        return []
    out = [*marks[1:-1], marks[-1]._replace(wait_s=max(marks[-1].wait_s, pause_s))]
    back = [to._replace(step_m=left.step_m) for left, to in pairwise(reversed(marks))]
    return [*out, *back[:-1], back[-1]._replace(wait_s=0.0)]


def timed(marks: Sequence[Mark], speed: float, start_ticks: int = 0) -> tuple[Waypoint, ...]:
    points: list[Waypoint] = []
    seconds, ticks = 0.0, start_ticks - 1
    for x, y, z, step_m, wait_s in marks:
        for taken_s in (step_m / speed, wait_s) if wait_s else (step_m / speed,):
            seconds += taken_s
            ticks = max(ticks + 1, start_ticks + round(seconds * TICKS_PER_SECOND))
            points.append(Waypoint(x, y, z, ticks))
    return tuple(points)


def _bends(heights: NDArray[np.float64], stray_m: float) -> Iterator[int]:
    """Which heights after the first to keep, so that lines between them stray no further from the rest."""
    start, ends = 0, [len(heights) - 1]
    while ends:
        span = heights[start : ends[-1] + 1]
        strays = np.abs(span - np.linspace(span[0], span[-1], len(span)))
        if strays.max() > stray_m:
            ends.append(start + int(strays.argmax()))
        else:
            yield (start := ends.pop())
