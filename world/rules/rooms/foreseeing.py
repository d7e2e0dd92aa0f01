"""When a motion will next take somebody into a room or out of one."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import frozen

from protocol.components import Journey
from protocol.limits import TICKS_PER_SECOND
from protocol.rides import Riding
from protocol.routes import Lap
from protocol.values import WorldPosition
from world.core.area import Area
from world.core.entity import Entity
from world.core.laps import unrolled
from world.core.rooms import Place, to_local
from world.core.tracks import motion_end_ticks
from world.designs.layout import Layout

# An arc or a vehicle's leg is followed by chords this long, which stray a few millimetres.
_CHORD_TICKS = TICKS_PER_SECOND // 20
_MOST_STRETCHES = 128
_LEAST_AHEAD_TICKS = TICKS_PER_SECOND // 100_000


@frozen
class Crossing:
    ticks: int
    """Just after it."""
    into: Place | None = None
    """None for leaving a room, and for when no more of a long motion was looked at."""


def crossings_ahead(
    walker: Entity, buildings: Sequence[tuple[Entity, Layout]], now: int, also_ticks: int
) -> list[Crossing]:
    """The first, and all within `also_ticks` of it, in order. The buildings are at rest."""
    near = [(bounds_of(*each), *each) for each in buildings]
    found: list[Crossing] = []
    stops = ((ticks, walker.transform_at(ticks).position) for ticks in _moments(walker, now))
    for count, ((start, a), (end, b)) in enumerate(pairwise(stops)):
        if found and start > found[0].ticks + also_ticks:
            break
        if count >= _MOST_STRETCHES and not (found or walker.has(Lap)):
            return [Crossing(start)]
        stretch = Area(min(a.x, b.x), min(a.z, b.z), max(a.x, b.x), max(a.z, b.z))
        for bounds, building, layout in near:
            if bounds.overlaps(stretch):
                for share, into in _edges(building, layout, a, b, now):
                    ticks = start + math.ceil(share * (end - start)) + _LEAST_AHEAD_TICKS
                    found.append(Crossing(ticks, into))
        found.sort(key=lambda crossing: crossing.ticks)
    return [crossing for crossing in found if crossing.ticks <= found[0].ticks + also_ticks]


def bounds_of(building: Entity, layout: Layout) -> Area:
    at, reach_m = building.position, layout.reach_m
    return Area(at.x - reach_m, at.z - reach_m, at.x + reach_m, at.z + reach_m)


def _edges(
    building: Entity, layout: Layout, a: WorldPosition, b: WorldPosition, now: int
) -> Iterator[tuple[float, Place | None]]:
    """A stretch may also start or end exactly on an outline."""
    a, b = to_local(building, a, now), to_local(building, b, now)
    spans, first, last = layout.spans(a, b), layout.room_at(a), layout.room_at(b)
    for start, end, room in spans:
        if start > 0 or room is not first:
            yield start, Place(building, room)
        if end < 1 or room is not last:
            yield end, None
    if first and not (spans and spans[0][0] == 0):
        yield 0.0, None
    if last and not (spans and spans[-1][1] == 1):
        yield 1.0, Place(building, last)


def _moments(walker: Entity, now: int) -> Iterator[int]:
    """Between two of them it goes straight, or nearly."""
    yield now
    if lap := walker.get(Lap):
        # A seat swings round within a tick at each corner.
        around = (-1, 1) if walker.has(Riding) else (0,)
        corners = {point.ticks + by for point in unrolled(lap, now).waypoints for by in around}
        yield from sorted(ticks for ticks in corners if ticks > now)
    elif journey := walker.get(Journey):
        yield from (point.ticks for point in journey.waypoints if point.ticks > now)
    elif (end := motion_end_ticks(walker)) > now:
        yield from range(now + _CHORD_TICKS, end, _CHORD_TICKS)
        yield end
