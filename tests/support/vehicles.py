"""Plain vehicles of each profile, and short ways to drive and watch them."""

import math

from protocol.actions import SteerEntity
from protocol.driving import drive_seconds, drive_speed
from protocol.rides import Drive, Rideable
from protocol.values import WorldPosition
from tests.support.worlds import box, draft, position_of, run_for
from world.designs.solids import yaw_rad

SIZES = {
    "car": (1.8, 1.4, 4.2),
    "bicycle": (0.5, 1.0, 1.8),
    "skateboard": (0.3, 0.12, 0.8),
    "scooter": (0.4, 1.0, 1.0),
    "boat": (2.0, 1.0, 5.0),
    "plane": (9.0, 2.0, 7.0),
}


def vehicle_draft(profile, *components):
    width, height, length = SIZES[profile]
    ride = Rideable(profile, WorldPosition(0.0, 0.1 if profile in ("skateboard", "scooter") else 0.5, 0.0))
    body = box("body", (0, height / 2, 0), (width, height, length))
    return draft(body, name=profile, components=[ride, *components])


class Vehicle:
    """One that its owner steers from outside."""

    def __init__(self, player, profile, at=(0, 10, 0), yaw=0, components=()):
        self.player, self.world = player, player.world
        self.id = player.spawn(player.do(vehicle_draft(profile, *components)).design.id, at, yaw)

    def steer(self, throttle=0, steer=0, climb=0, *, seconds=0):
        self.player.do(SteerEntity(self.id, float(throttle), float(steer), float(climb)))
        run_for(self.world, seconds)
        return self

    def watch(self, seconds, every=0.05):
        """Where it is, again and again."""
        seen = []
        for _ in range(round(seconds / every)):
            run_for(self.world, every)
            seen.append(self.at)
        return seen

    @property
    def entity(self):
        return self.world.entities.require(self.id)

    @property
    def drive(self):
        return self.entity.get(Drive)

    @property
    def at(self):
        return position_of(self.world, self.id)

    @property
    def yaw(self):
        """In degrees, from -180 to 180."""
        return math.remainder(math.degrees(yaw_rad(self.entity.transform_at(self.world.now).rotation)), 360)

    @property
    def speed(self):
        return drive_speed(self.drive, drive_seconds(self.drive, self.world.now)) if self.drive else 0
