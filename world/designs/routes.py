"""What a design may say of its `route` and its `roam`, and the friendly words for them."""

import enum
import math
from collections.abc import Iterator, Mapping
from itertools import pairwise

from attrs import frozen

from protocol import routes as wire
from protocol.components import Component, Movement, Physics
from protocol.limits import MAX_JOURNEY_M
from protocol.problems import choices, quoted
from world.designs.fields import about, check_number
from world.designs.limits import COORDINATE_M, SPEED_M_PER_S, Bounds
from world.designs.rides import profile_of
from world.designs.words import word

POINT_COUNT = Bounds(2, wire.MAX_ROUTE_POINTS)
WAIT_S = Bounds(0, 3_600)
ALTITUDE_M = Bounds(0, 1_000)
LENGTH_M = Bounds(0.5, MAX_JOURNEY_M)
OFFSET_M = Bounds(0, 2 * MAX_JOURNEY_M)
LEAST_LAP_S = 1.0
HABITAT_M = Bounds(1, 64)
FLEE_RANGE_M = Bounds(0, 32)
SETTLE_S = Bounds(0, 600)
_ROAM = wire.Roam()
EXAMPLES = {
    wire.Route.key: '{"Points": [{"X": 0, "Z": 0, "WaitSeconds": 5}, {"X": 0, "Z": 20}], "Mode": "shuttle"}',
    wire.Roam.key: '{"RadiusMeters": 12, "FleeRangeMeters": 6}',
}


class Mode(enum.StrEnum):
    LOOP = "loop"
    SHUTTLE = "shuttle"


@frozen
class Stop:
    x: float = word("Metres east.", 0.0, COORDINATE_M)
    z: float = word("Metres north.", 0.0, COORDINATE_M)
    wait: float = word("Seconds.", 0.0, WAIT_S)


@frozen
class Route:
    points: tuple[Stop, ...] = word("Joined by straight lines.", most=wire.MAX_ROUTE_POINTS)
    speed: float | None = word("Metres a second.", None, SPEED_M_PER_S)
    altitude: float | None = word("Metres above the ground. With none, it walks.", None, ALTITUDE_M)
    mode: Mode = word("A shuttle goes back the way it came.", Mode.LOOP)
    offset: float = word("Metres along it to start.", 0.0, OFFSET_M)

    def on_the_wire(self) -> wire.Route:
        points = tuple(wire.RoutePoint(each.x, each.z, each.wait) for each in self.points)
        return wire.Route(points, self.speed, self.altitude, self.mode.value, self.offset)

    @classmethod
    def of(cls, route: wire.Route) -> "Route":
        return cls(
            points=tuple(Stop(x=each.x, z=each.z, wait=each.wait_seconds) for each in route.points),
            speed=route.speed_meters_per_second,
            altitude=route.altitude_meters,
            mode=Mode(route.mode),
            offset=route.offset_meters,
        )


@frozen
class Roam:
    radius: float = word("Metres from where it is built.", _ROAM.radius_meters, HABITAT_M)
    speed: float = word("Metres a second.", _ROAM.speed_meters_per_second, SPEED_M_PER_S)
    flee_range: float = word("It runs from a walker this near.", _ROAM.flee_range_meters, FLEE_RANGE_M)
    flee_speed: float = word("Metres a second.", _ROAM.flee_speed_meters_per_second, SPEED_M_PER_S)
    settle_after: float = word("Seconds that it then stands.", _ROAM.settle_after_seconds, SETTLE_S)

    def on_the_wire(self) -> wire.Roam:
        return wire.Roam(self.radius, self.speed, self.flee_range, self.flee_speed, self.settle_after)

    @classmethod
    def of(cls, roam: wire.Roam) -> "Roam":
        return cls(
            radius=roam.radius_meters,
            speed=roam.speed_meters_per_second,
            flee_range=roam.flee_range_meters,
            flee_speed=roam.flee_speed_meters_per_second,
            settle_after=roam.settle_after_seconds,
        )


def goes_round(components: Mapping[str, Component]) -> bool:
    return wire.Route.key in components or wire.Roam.key in components


def check_route(route: wire.Route, others: Mapping[str, Component | None]) -> Iterator[str]:
    """`others` are the components of the design, or of the thing."""
    if len(route.points) not in POINT_COUNT:
        yield f"must have {POINT_COUNT} Points, and has {len(route.points):,}"
        return
    faults = [
        *about("SpeedMetersPerSecond", check_number(route.speed_meters_per_second, SPEED_M_PER_S)),
        *about("AltitudeMeters", check_number(route.altitude_meters, ALTITUDE_M)),
        *about("OffsetMeters", check_number(route.offset_meters, OFFSET_M)),
    ]
    for index, point in enumerate(route.points):
        faults += about(f"Points[{index}].X", check_number(point.x, COORDINATE_M))
        faults += about(f"Points[{index}].Z", check_number(point.z, COORDINATE_M))
        faults += about(f"Points[{index}].WaitSeconds", check_number(point.wait_seconds, WAIT_S))
    if route.mode not in frozenset(Mode):
        faults.append(f"Mode {quoted(route.mode)} is unknown; {choices(route.mode, Mode)}")
    yield from faults or _check_length(route, others)
    yield from _check_not_driven(others)
    if route.altitude_meters is not None and Physics.key in others:
        yield "has an altitude, and a thing with weight cannot keep one"
    movement, speed = others.get(Movement.key), route.speed_meters_per_second
    if isinstance(movement, Movement) and speed and speed > movement.max_speed_meters_per_second:
        yield f"goes at {speed:g} m/s, and the thing travels at only {movement.max_speed_meters_per_second:g}"


def check_roam(roam: wire.Roam, others: Mapping[str, Component | None]) -> Iterator[str]:
    yield from about("RadiusMeters", check_number(roam.radius_meters, HABITAT_M))
    yield from about("SpeedMetersPerSecond", check_number(roam.speed_meters_per_second, SPEED_M_PER_S))
    yield from about("FleeRangeMeters", check_number(roam.flee_range_meters, FLEE_RANGE_M))
    flee_speed = roam.flee_speed_meters_per_second
    yield from about("FleeSpeedMetersPerSecond", check_number(flee_speed, SPEED_M_PER_S))
    yield from about("SettleAfterSeconds", check_number(roam.settle_after_seconds, SETTLE_S))
    yield from _check_not_driven(others)
    if wire.Route.key in others:
        yield "draws its own route, so the design cannot have one too"


def _check_length(route: wire.Route, others: Mapping[str, Component | None]) -> Iterator[str]:
    corners = [(point.x, point.z) for point in route.points]
    if route.mode == Mode.LOOP:
        corners.append(corners[0])
    if (metres := sum(math.dist(a, b) for a, b in pairwise(corners))) not in LENGTH_M:
        yield f"is {metres:,.6g} m long, and must be {LENGTH_M}"
        return
    movement = others.get(Movement.key)
    walk_speed = (movement if isinstance(movement, Movement) else Movement()).max_speed_meters_per_second
    speed = route.speed_meters_per_second or walk_speed
    metres *= 2 if route.mode == Mode.SHUTTLE else 1
    waits_s = sum(point.wait_seconds for point in route.points)
    if speed > 0 and (seconds := metres / speed + waits_s) < LEAST_LAP_S:
        yield f"takes {seconds:.3g} s to go round, and must take at least {LEAST_LAP_S:g} s"


def _check_not_driven(others: Mapping[str, Component | None]) -> Iterator[str]:
    if profile_of(others):
        yield "cannot move a vehicle that is driven; a rideable with no profile carries a passenger"
