"""Other moving vehicles and people on foot, which a vehicle stops at. They are no solids, so no sweep finds them."""

import math

from protocol.limits import TICKS_PER_SECOND
from protocol.rides import Drive
from world._drive import Swept
from world._traffic import first_touch
from world.core.entity import Entity
from world.core.tracks import Mover, track_of
from world.core.world import World
from world.rules.crossing import DRIVE_EVENT, SOONEST_TICKS
from world.rules.driving.profiles import Chassis, chassis_of

_IN_THE_WAY = int(Mover.DRIVING | Mover.WALKING | Mover.STANDING)


def first_in_the_way(
    world: World, vehicle: Entity, chassis: Chassis, drive: Drive, swept: Swept
) -> tuple[float, float, float] | None:
    """After how many seconds, and the way (east, north) back. A vehicle that will run into this one is told."""
    first, at = None, drive.origin
    length_m = max(abs(drive.speed), abs(swept.speed)) * swept.seconds
    margin_m = chassis.hull.reach + length_m * min(0.5, math.fabs(drive.curvature) * length_m / 8)
    west, east = (at.x, swept.x) if at.x < swept.x else (swept.x, at.x)
    south, north = (at.z, swept.z) if at.z < swept.z else (swept.z, at.z)
    for other in world.entities.movers_of_kinds(
        west - margin_m, south - margin_m, east + margin_m, north + margin_m, _IN_THE_WAY
    ):
        if other.id == vehicle.id:
            continue
        design = world.entities.design(other)
        if theirs := other.get(Drive):
            touch = first_touch(drive, chassis.bulk, theirs, chassis_of(design).bulk)
        else:
            reach_m = design.placement.reach_m
            bulk = -reach_m, reach_m, -reach_m, reach_m, design.height_m
            touch = first_touch(drive, chassis.bulk, track_of(other), bulk)
        if touch is None:
            continue
        seconds, runs_into, *back = touch
        if theirs and seconds:
            ticks = world.now + max(SOONEST_TICKS, int(seconds * TICKS_PER_SECOND))
            world.schedule.set_if_sooner(DRIVE_EVENT, other.id, ticks)
        if runs_into and (first is None or seconds < first[0]):
            first = seconds, back[0], back[1]
    return first
