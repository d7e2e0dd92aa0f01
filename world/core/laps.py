"""Things that go round by the clock: their tracks, who is shown them, and an index of where they pass."""

import enum
import math
from collections.abc import Iterable
from itertools import pairwise

from protocol.components import Journey, Waypoint
from protocol.limits import TICKS_PER_SECOND
from protocol.rides import Riding
from protocol.routes import Lap, Roam, Route
from protocol.values import ChunkId, EntityId
from world._chunks import chunks_along
from world._crowd import Crowd
from world._journeys import stretches_of
from world.core.area import Area
from world.core.entity import Entity

_STREAMED_FROM_HOME_M = 64
_LEAST_UNROLLED_TICKS = 30 * TICKS_PER_SECOND
_MOST_LAPS_UNROLLED = 8


class Lapper(enum.IntFlag):
    AFOOT = enum.auto()
    ALOFT = enum.auto()
    SHY = enum.auto()


def corners_of(lap: Lap) -> list[tuple[float, float]]:
    """Everywhere that it goes, seen from above. An approach ends on the lap, but perhaps not at its start."""
    corners = [(point.x, point.z) for point in lap.waypoints]
    if not lap.approach:
        return corners
    joined = (lap.approach[-1].ticks - lap.start_time_ticks) % lap.period_ticks
    passed = sum(point.ticks <= joined for point in lap.waypoints)
    return [(point.x, point.z) for point in lap.approach] + corners[passed:] + corners[: passed + 1]


def unrolled(lap: Lap, now: int) -> Journey:
    """What it will do from now on, for a whole lap at least."""
    points = list(lap.approach) if lap.approach and now < lap.approach[-1].ticks else []
    since = points[-1].ticks if points else now
    until = since + min(max(lap.period_ticks, _LEAST_UNROLLED_TICKS), _MOST_LAPS_UNROLLED * lap.period_ticks)
    for began in range(since - (since - lap.start_time_ticks) % lap.period_ticks, until, lap.period_ticks):
        latest = points[-1].ticks - began if points else -1
        points += [Waypoint(it.x, it.y, it.z, began + it.ticks) for it in lap.waypoints if it.ticks > latest]
    return Journey(points[0].ticks, points[-1].ticks, 0.0, False, tuple(points))


def next_stop_ticks(lap: Lap, now: int) -> int | None:
    """Now, if it is waiting. None if it never does."""
    legs = pairwise(unrolled(lap, now).waypoints)
    return next(
        (max(a.ticks, now) for a, b in legs if b.ticks > now and (a.x, a.y, a.z) == (b.x, b.y, b.z)), None
    )


def chunks_streaming(entity: Entity | None) -> frozenset[ChunkId]:
    """Those whose watchers see it. One that goes far is seen from all its lap, so that borders cost nothing."""
    home = entity.streamed_with if entity else None
    if entity is None or home is None:
        return frozenset()
    corners, at = corners_of(entity[Lap]) if entity.has(Lap) else [], entity.position
    if all(math.hypot(x - at.x, z - at.z) <= _STREAMED_FROM_HOME_M for x, z in corners):
        return frozenset({home})
    return chunks_along(corners, 0.0) | {home}


def flee_range_m(entity: Entity) -> float:
    """0 for whatever would not run now."""
    roam = entity.get(Roam)
    return roam.flee_range_meters if roam and entity.has(Lap) and not entity.has(Riding) else 0.0


class Laps:
    """They are kept out of the crowd, so that nothing which looks for movers is woken on every lap."""

    def __init__(self) -> None:
        self._paths = Crowd()

    def enter(self, entity: Entity) -> None:
        route, range_m = entity.get(Route), flee_range_m(entity)
        if route is None or entity.has(Riding):
            return
        kind = Lapper.AFOOT if route.altitude_meters is None else Lapper.ALOFT
        # Only where it goes matters here, so each leg takes a second.
        points = tuple(
            Waypoint(x, 0.0, z, leg * TICKS_PER_SECOND) for leg, (x, z) in enumerate(corners_of(entity[Lap]))
        )
        path = stretches_of(Journey(0, points[-1].ticks, 0.0, False, points))
        self._paths.add(entity.id, 0, path, range_m, 0.0, kind | Lapper.SHY if range_m else kind)

    def strike(self, entity: EntityId) -> None:
        self._paths.remove(entity)

    def near(self, areas: Iterable[Area], kinds: Lapper) -> list[EntityId]:
        found: set[str] = set()
        for area in areas:
            found.update(self._paths.near(area.west, area.south, area.east, area.north, kinds))
        return [EntityId(entity) for entity in sorted(found)]
