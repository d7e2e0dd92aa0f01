"""A route as one closed line, measured in metres from its first point, and its timetable."""

import bisect
import math
from itertools import accumulate, pairwise

from protocol.limits import TICKS_PER_SECOND
from protocol.routes import Route, RoutePoint
from world.designs.routes import Mode

SAME_PLACE_M = 1e-6


class Circuit:
    def __init__(self, route: Route, speed: float) -> None:
        self.speed = speed
        self.is_aloft = route.altitude_meters is not None
        self.altitude_m = route.altitude_meters or 0.0
        self.stops = _merged(route.points)
        if route.mode == Mode.SHUTTLE:
            self.stops += self.stops[-2:0:-1]
        elif _apart_m(self.stops[0], self.stops[-1]) < SAME_PLACE_M:
            self.stops[:1] = _merged((self.stops[0], self.stops.pop()))
        self._legs = list(pairwise([*self.stops, self.stops[0]]))
        *self._starts_m, self.length_m = accumulate((_apart_m(*leg) for leg in self._legs), initial=0.0)

    def place(self, metres: float) -> RoutePoint:
        """With its wait, if it is one of the route's own points."""
        metres %= self.length_m
        leg = bisect.bisect_right(self._starts_m, metres) - 1
        (a, b), along_m = self._legs[leg], metres - self._starts_m[leg]
        share = along_m / _apart_m(a, b)
        return RoutePoint(a.x + (b.x - a.x) * share, a.z + (b.z - a.z) * share) if along_m else a

    def once_round(self, metres: float, *, backward: bool = False) -> list[RoutePoint]:
        """From a place, back to it."""
        start, stops = self.place(metres), list(zip(self._starts_m, self.stops, strict=True))
        between = [stop for at_m, stop in stops if at_m > metres] + [
            stop for at_m, stop in stops if at_m < metres
        ]
        return [start, *(reversed(between) if backward else between), RoutePoint(start.x, start.z)]

    def nearest_m(self, x: float, z: float) -> float:
        found = []
        for start_m, (a, b) in zip(self._starts_m, self._legs, strict=True):
            length_m = _apart_m(a, b)
            ahead_m = ((x - a.x) * (b.x - a.x) + (z - a.z) * (b.z - a.z)) / length_m
            metres = (start_m + min(max(ahead_m, 0.0), length_m)) % self.length_m
            found.append((round(_apart_m(self.place(metres), RoutePoint(x, z)), 6), metres))
        return min(found)[1]

    def ticks_to(self, metres: float) -> int:
        """From the start of a lap until it comes to a place."""
        waits = (
            stop.wait_seconds for at_m, stop in zip(self._starts_m, self.stops, strict=True) if at_m < metres
        )
        return round((metres / self.speed + sum(waits)) * TICKS_PER_SECOND)

    def metres_after(self, ticks: int) -> float:
        left_s = ticks / TICKS_PER_SECOND
        for start_m, (a, b) in zip(self._starts_m, self._legs, strict=True):
            along_m = max(left_s - a.wait_seconds, 0.0) * self.speed
            if along_m < _apart_m(a, b):
                return (start_m + along_m) % self.length_m
            left_s -= a.wait_seconds + _apart_m(a, b) / self.speed
        return 0.0


def _merged(points: tuple[RoutePoint, ...]) -> list[RoutePoint]:
    """Neighbours in one place become one, with both waits."""
    merged = [points[0]]
    for point in points[1:]:
        if _apart_m(last := merged[-1], point) < SAME_PLACE_M:
            merged[-1] = RoutePoint(last.x, last.z, last.wait_seconds + point.wait_seconds)
        else:
            merged.append(point)
    return merged


def _apart_m(a: RoutePoint, b: RoutePoint) -> float:
    return math.hypot(b.x - a.x, b.z - a.z)
