"""Legs as plain data, and slow answers about where a hull is on one."""

import math

import attrs
import numpy as np
import shapely

from protocol.rides import Drive
from protocol.values import WorldPosition
from world._drive import Stop
from world._hull import Hull
from world._spatial import SolidKind

WALLS = (Stop.FACE, Stop.STEEP, Stop.WORLD_EDGE, Stop.DEEP_WATER, Stop.BANK)
GRAVITY = 9.81


@attrs.frozen
class Vehicle:
    low_x: float = -0.9
    high_x: float = 0.9
    low_z: float = -2.0
    high_z: float = 2.4
    height: float = 1.5
    step: float = 0.35
    draught: float = 0.5
    steepest: float = 1.0
    floats: bool = False

    @property
    def hull(self):
        return Hull(*attrs.astuple(self))

    def distances(self, leg, times, shapes):
        """From its outline at each time to each shape. Where they overlap, less than 0."""
        rounding = min(self.high_x - self.low_x, self.high_z - self.low_z) / 4
        across = np.array([self.low_x + rounding, self.high_x - rounding])[[0, 1, 1, 0]]
        along = np.array([self.low_z + rounding, self.high_z - rounding])[[0, 0, 1, 1]]
        x, z, yaw = (each[:, None] for each in leg.poses(times))
        sine, cosine = np.sin(yaw), np.cos(yaw)
        corners = np.stack([x + across * cosine + along * sine, z + along * cosine - across * sine], -1)
        return shapely.distance(shapely.polygons(corners), shapes) - rounding


CAR = Vehicle()
BICYCLE = Vehicle(-0.25, 0.25, -0.6, 1.2, 1.8, 0.25)
BOAT = Vehicle(-1, 1, -2, 3, 1.6, floats=True)


@attrs.frozen
class Leg:
    x: float
    y: float
    z: float
    heading: float = 0.0
    curvature: float = 0.0
    speed: float = 10.0
    acceleration: float = 0.0
    acceleration_seconds: float = 0.0
    slip: float = 0.0
    slip_rate: float = 0.0
    seconds: float = 2.0

    def drive(self, hulls, vehicle=CAR, own=None, **options):
        return hulls.drive(vehicle.hull, own, *attrs.astuple(self), **options)

    def sail(self, hulls, vehicle=BOAT):
        return hulls.sail(vehicle.hull, None, self.x, *attrs.astuple(self)[2:])

    def fly(self, hulls, climb_speed, gravity=GRAVITY, vehicle=CAR, **options):
        return hulls.fly(vehicle.hull, None, *attrs.astuple(self), climb_speed, -gravity, **options)

    def after(self, swept, **changes):
        end = {name: getattr(swept, name) for name in ("x", "y", "z", "heading", "slip", "speed")}
        return attrs.evolve(self, **(end | changes))

    def as_drive(self, swept):
        return Drive(
            0, swept.seconds, WorldPosition(self.x, self.y, self.z), *attrs.astuple(self)[3:8], swept.heights,
            slip=self.slip, slip_rate=self.slip_rate,
        )  # fmt: skip

    def forward(self, times):
        gaining = np.minimum(times, self.acceleration_seconds)
        return self.speed * times + self.acceleration * (gaining**2 / 2 + gaining * (times - gaining))

    def poses(self, times):
        forward = self.forward(times)
        bearing = self.heading + self.curvature * forward
        if self.curvature:
            east = (math.cos(self.heading) - np.cos(bearing)) / self.curvature
            north = (np.sin(bearing) - math.sin(self.heading)) / self.curvature
        else:
            east, north = forward * math.sin(self.heading), forward * math.cos(self.heading)
        return self.x + east, self.z + north, bearing + self.slip + self.slip_rate * times


def random_vehicle(rng, floats=False):
    width, length = rng.uniform(0.3, 2.5), rng.uniform(0.8, 5)
    left, back = width * rng.uniform(0.3, 0.7), length * rng.uniform(0.15, 0.85)
    height, step = rng.uniform(1, 2.5), rng.uniform(0.15, 0.5)
    return Vehicle(
        -left, width - left, -back, length - back, height, step, rng.uniform(0.1, 0.6), 1.0, floats
    )


def random_leg(rng, x, y, z, yaw, metres=12.0):
    """It starts facing along `yaw`."""
    speed, sense = rng.choice([52, 52, 20, 3]), rng.choice([1, 1, -1])
    seconds, slip = metres / speed * rng.uniform(0.1, 1), rng.choice([0, 0, rng.uniform(-1, 1)])
    gaining = seconds * rng.choice([1, rng.random()])
    return Leg(
        x, y, z, yaw - slip, rng.choice([0, rng.uniform(-0.1, 0.1), rng.uniform(-0.6, 0.6)]), sense * speed,
        sense * speed * rng.choice([0, -1, rng.uniform(-1, 0.3)]) / gaining, gaining,
        slip, rng.choice([0, 0, rng.uniform(-1.5, 1.5) / seconds]), seconds,
    )  # fmt: skip


def section(solid, low, high):
    """All that a solid has between two heights, seen from above."""
    if solid.top <= low or solid.bottom >= high:
        return shapely.Polygon()
    lowest, highest = np.clip((np.array([low, high]) - solid.bottom) / (solid.top - solid.bottom), 0, 1)
    half_x, half_z = solid.width / 2, solid.depth / 2
    if solid.kind == SolidKind.WEDGE:
        back = (2 * lowest - 1) * half_z
        across, along = np.array([(-half_x, back), (half_x, back), (half_x, half_z), (-half_x, half_z)]).T
    elif solid.kind >= SolidKind.SPHERE:
        widest = np.clip(0.5, lowest, highest)
        shares = {SolidKind.SPHERE: 2 * math.sqrt(widest * (1 - widest)), SolidKind.CONE: 1 - lowest}
        angles, share = np.linspace(0, math.tau, 96), shares.get(solid.kind, 1)
        across, along = share * half_x * np.cos(angles), share * half_z * np.sin(angles)
    else:
        return solid.polygon
    return shapely.Polygon(np.column_stack(solid.to_world(across, along)))


def slices(triangles, low, high):
    """The same for triangles, as a list."""
    found = []
    for corners in triangles:
        points = [corner for corner in corners if low <= corner[1] <= high]
        for a, b in zip(corners, np.roll(corners, 1, 0), strict=True):
            points += [
                a + (b - a) * (y - a[1]) / (b[1] - a[1]) for y in (low, high) if (a[1] < y) != (b[1] < y)
            ]
        if points:
            found.append(shapely.multipoints(np.array(points)[:, ::2]).convex_hull)
    return found
