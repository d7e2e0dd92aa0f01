"""A vehicle at one instant, and what a contact or a change of ground does to it."""

import math

from attrs import define

from protocol.components import Transform
from protocol.limits import SEA_LEVEL_M, TICKS_PER_SECOND
from protocol.rides import Drive, Rideable
from world._drive import Stop
from world._legs import end_ticks, figures_at
from world.core.entity import Braking, Entity, Hopping, LegEnd, Straining
from world.designs.solids import yaw_rad
from world.rules.driving.profiles import Profile

HOP_AFTER_LEDGE_TICKS = TICKS_PER_SECOND // 10
HOP_BEFORE_LANDING_TICKS = TICKS_PER_SECOND * 12 // 100
WALLS = frozenset({Stop.FACE, Stop.STEEP, Stop.WORLD_EDGE, Stop.DEEP_WATER, Stop.BANK})
STOPPED = 3
"""As a count of walls met."""

_HEAD_ON = math.sin(math.radians(55))
_OFF_THE_WALL = math.radians(1)
_STEERED_OFF_THE_WALL = math.radians(10)
_OFF_THE_EDGE = math.radians(25)
_KEPT_ON_LANDING = 0.97


@define
class Motion:
    now: int
    x: float
    y: float
    z: float
    heading: float
    speed: float = 0.0
    slip: float = 0.0
    slope: float = 0.0
    climb_speed: float | None = None
    """None on the ground or afloat."""
    throttle: float = 0.0
    steer: float = 0.0
    climb: float = 0.0
    is_afloat: bool = False
    is_braking: bool = False
    boost_end_ticks: int = 0
    may_hop_until_ticks: int = -1
    hops_until_ticks: int = -1
    walls_met: int = 0
    """At this instant. After one it slides and comes into line, after two it only slides, and then it stops."""
    has_landed: bool = False

    @property
    def sense(self) -> float:
        """1 if it goes or is about to go forward, and -1 in reverse."""
        return -1.0 if (self.speed or self.throttle) < 0 else 1.0

    def hop(self, profile: Profile) -> None:
        self.climb_speed = profile.hop_speed + max(0.0, self.climb_speed or self.slope * abs(self.speed))
        self.may_hop_until_ticks = self.hops_until_ticks = -1
        self.is_afloat = False

    def undergo(self, profile: Profile, end: LegEnd) -> None:
        if end.stop in WALLS:
            self._meet_wall(profile, end)
        elif end.stop in (Stop.LEDGE, Stop.CREST):
            self.climb_speed = end.slope * abs(self.speed)
            self.may_hop_until_ticks = self.now + HOP_AFTER_LEDGE_TICKS if profile.hop_speed else -1
        elif end.stop == Stop.CEILING:
            self.climb_speed, self.climb = 0.0, min(self.climb, 0.0)
        elif end.stop in (Stop.LANDED, Stop.SPLASHED):
            self.y, self.climb_speed, self.is_afloat = end.y, None, end.stop == Stop.SPLASHED
            self.speed *= _KEPT_ON_LANDING
            self.may_hop_until_ticks, self.has_landed = -1, True
            if self.now <= self.hops_until_ticks:
                self.hop(profile)

    def halt(self) -> None:
        """One that was braking with its throttle goes on to back away."""
        backs_away = self.speed * self.throttle < 0 and self.climb_speed is None
        self.heading += self.slip
        self.speed = self.slip = 0.0
        self.walls_met = 0 if backs_away else STOPPED

    def _meet_wall(self, profile: Profile, end: LegEnd) -> None:
        travel = self.heading if self.sense > 0 else self.heading + math.pi
        outward = math.atan2(end.east, end.north)
        off = math.remainder(travel - outward, math.tau)
        into, side = -math.cos(off), math.copysign(1.0, off)
        self.walls_met += 1
        if end.stop == Stop.WORLD_EDGE and profile.flies and self.climb_speed is not None:
            # It is turned back with all its airspeed, and out of a corner toward the middle of the world.
            along = outward + side * (math.pi / 2 - _OFF_THE_EDGE)
            self._swerve((along if self.walls_met == 1 else math.atan2(-self.x, -self.z)) - travel)
            return
        if into > _HEAD_ON or self.walls_met >= STOPPED:
            self.halt()
            return
        leaving = _STEERED_OFF_THE_WALL if self.steer * self.sense * side < 0 else _OFF_THE_WALL
        if abs(off) > math.pi / 2 - leaving:
            self.speed *= math.sin(abs(off)) if into > 0 else 1.0
            self._swerve(side * (math.pi / 2 - leaving) - off)

    def _swerve(self, turn: float) -> None:
        """Its path turns, and it faces as it did."""
        self.heading += turn
        self.slip = math.remainder(self.slip - turn, math.tau)


def motion_of(vehicle: Entity, profile: Profile, now: int) -> Motion:
    """For a parked one, whether it is afloat or held is left for the caller to find."""
    drive = vehicle.get(Drive)
    if drive is None:
        at = vehicle.position
        motion = Motion(now, at.x, at.y, at.z, yaw_rad(vehicle[Transform].rotation))
        if held := vehicle.get(Straining):
            motion.throttle, motion.steer, motion.climb = held.throttle, held.steer, held.climb
    else:
        motion = Motion(now, *figures_at(drive, now), drive.throttle, drive.steer, drive.climb)
        motion.is_braking = vehicle.has(Braking)
        if is_afloat(drive):
            motion.is_afloat, motion.climb_speed = True, None
        if hopping := vehicle.get(Hopping):
            motion.may_hop_until_ticks, motion.hops_until_ticks = hopping.may_until_ticks, hopping.until_ticks
        if (end := vehicle.get(LegEnd)) and now >= end_ticks(drive):
            motion.undergo(profile, end)
    motion.boost_end_ticks = vehicle[Rideable].boost_end_ticks or 0
    return motion


def is_afloat(drive: Drive) -> bool:
    return (
        drive.heights is None
        and drive.origin.y == SEA_LEVEL_M
        and not (drive.climb_speed or drive.climb_acceleration)
    )
