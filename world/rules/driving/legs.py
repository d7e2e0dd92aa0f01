"""Starting a vehicle's next leg, with everybody aboard, or else parking it."""

import math

from attrs import evolve

from protocol.components import Component, Transform
from protocol.driving import rider_transform
from protocol.geometry import AXES, about_axis
from protocol.limits import SEA_LEVEL_M, TICKS_PER_SECOND
from protocol.rides import Drive, Rideable, Riding
from protocol.values import WorldPosition
from world._drive import Stop, Swept
from world._entity import maker
from world._legs import end_ticks, leaving_ticks, transform_on
from world.core.entity import Braking, Entity, Hopping, LegEnd, Straining
from world.core.records import Event
from world.core.world import EventRule, World
from world.rules.boarding import riders_of
from world.rules.crossing import DRIVE_EVENT, DRIVING, SOONEST_TICKS
from world.rules.driving.handling import GRAVITY, Intent, intend
from world.rules.driving.motion import WALLS, Motion, motion_of
from world.rules.driving.profiles import Chassis, chassis_of
from world.rules.driving.smashing import may_give_way, smash
from world.rules.driving.traffic import first_in_the_way

# One that meets this many things without getting anywhere is wedged.
_MOST_TRIES = 8
_LEAST_PROGRESS_M = 0.02
_INSTANT_S = 1e-4
# How often one that waits for somebody to get out of its way looks again.
_WAIT_TICKS = TICKS_PER_SECOND // 2
_BRAKING = Braking()
_leg, _position = maker(Drive), maker(WorldPosition)


def motion_now(world: World, vehicle: Entity, chassis: Chassis) -> Motion:
    motion = motion_of(vehicle, chassis.profile, world.now)
    if not vehicle.has(Drive):
        berth = world.hulls.rest(chassis.hull, vehicle.id, motion.x, motion.y, motion.z, motion.heading)
        if chassis.profile.floats:
            motion.is_afloat = berth.in_water and abs(motion.y - SEA_LEVEL_M) <= chassis.profile.step
        else:
            motion.is_afloat = chassis.profile.flies and motion.y == SEA_LEVEL_M and not berth.is_held
        if motion.is_afloat:
            motion.y = SEA_LEVEL_M
        elif berth.is_held and not (chassis.profile.floats and berth.in_water):
            # Two low things that overlap would otherwise climb on to each other for ever.
            motion.y = min(berth.y, max(motion.y, world.space.ground(motion.x, motion.z)))
        else:
            motion.climb_speed = 0.0
    return motion


def go_on(world: World, vehicle: Entity, chassis: Chassis, motion: Motion) -> None:
    profile, is_waiting = chassis.profile, False
    floor_m = max(SEA_LEVEL_M, world.space.ground(motion.x, motion.z)) if profile.flies else 0.0
    for _ in range(_MOST_TRIES):
        intent = intend(profile, motion, floor_m)
        if intent is None or (profile.floats and not motion.is_afloat and motion.climb_speed is None):
            break
        swept = _sweep(world, vehicle, chassis, motion, intent)
        end = (
            None
            if swept.stop is Stop.NONE
            else LegEnd(int(swept.stop), swept.y, swept.end_slope, *swept.normal)
        )
        if end is None or _gets_anywhere(motion, swept):
            drive = _drive(motion, intent, swept)
            touch = first_in_the_way(world, vehicle, chassis, drive, swept)
            if touch is None:
                # Whether a face gives way is decided when it is there.
                end = None if end and may_give_way(world, swept) else end
                _begin(world, vehicle, motion, drive, end, intent.review_s)
                return
            if touch[0] > 0:
                # The other may have turned aside by then, so what comes of it is decided when it is there.
                _begin(
                    world, vehicle, motion, evolve(drive, duration_seconds=touch[0]), None, intent.review_s
                )
                return
            end, is_waiting = LegEnd(int(Stop.FACE), motion.y, 0.0, *touch[1:]), True
        elif may_give_way(world, swept) and smash(world, vehicle, motion, swept):
            continue
        elif swept.stop not in WALLS:
            motion.x, motion.z = swept.x, swept.z
        motion.undergo(profile, end)
    _park(world, vehicle, motion)
    if is_waiting and motion.throttle:
        world.schedule.set(DRIVE_EVENT, vehicle.id, world.now + _WAIT_TICKS)


def go_on_as_set(world: World, vehicle: Entity) -> None:
    chassis = chassis_of(world.entities.design(vehicle))
    go_on(world, vehicle, chassis, motion_now(world, vehicle, chassis))


def _gets_anywhere(motion: Motion, swept: Swept) -> bool:
    rise_m = 0.0 if motion.climb_speed is None else swept.y - motion.y
    moved_m = math.hypot(swept.x - motion.x, rise_m, swept.z - motion.z)
    # A hop on the spot, or a whole circle, ends where it began.
    is_long = swept.seconds > 0.2
    return swept.seconds > _INSTANT_S and (is_long or moved_m >= _LEAST_PROGRESS_M)


def _sweep(world: World, vehicle: Entity, chassis: Chassis, motion: Motion, intent: Intent) -> Swept:
    profile, hulls = chassis.profile, world.hulls
    figures = (
        motion.heading,
        intent.curvature,
        motion.speed,
        intent.acceleration,
        intent.acceleration_seconds,
        motion.slip,
        intent.slip_rate,
        intent.seconds,
    )
    if motion.is_afloat and profile.floats:
        return hulls.sail(chassis.hull, vehicle.id, motion.x, motion.z, *figures)
    hull = (
        chassis.hull
        if profile.floats and _is_over_water(world, vehicle, chassis, motion)
        else chassis.dry_hull
    )
    start = hull, vehicle.id, motion.x, motion.y, motion.z
    if motion.climb_speed is None and not motion.is_afloat:
        return hulls.drive(*start, *figures, GRAVITY if profile.leaves_crests else 0.0)
    sinks = not (profile.floats or profile.flies)
    return hulls.fly(*start, *figures, motion.climb_speed or 0.0, intent.climb_acceleration, sinks)


def _is_over_water(world: World, vehicle: Entity, chassis: Chassis, motion: Motion) -> bool:
    """Within a hop of where it could float. Banks then stop it, so that it cannot strand itself."""
    if motion.y > SEA_LEVEL_M + chassis.profile.hop_speed**2 / GRAVITY:
        return False
    below = world.hulls.rest(
        chassis.hull, vehicle.id, motion.x, SEA_LEVEL_M, motion.z, motion.heading + motion.slip
    )
    return below.in_water and below.stop != Stop.BANK


def _drive(motion: Motion, intent: Intent, swept: Swept) -> Drive:
    heights = swept.heights
    return _leg(
        motion.now,
        max(swept.seconds, _INSTANT_S),
        _position(motion.x, heights[1] if heights else motion.y, motion.z),
        math.remainder(motion.heading, math.tau),
        intent.curvature,
        motion.speed,
        intent.acceleration,
        intent.acceleration_seconds,
        heights,
        motion.climb_speed or 0.0,
        intent.climb_acceleration,
        motion.slip,
        intent.slip_rate,
        motion.throttle,
        motion.steer,
        motion.climb,
    )


def _begin(
    world: World, vehicle: Entity, motion: Motion, drive: Drive, end: LegEnd | None, review_s: float
) -> None:
    now = world.now
    parts: list[Component] = [drive, transform_on(drive, None, now)]
    if end:
        parts.append(end)
    if motion.is_braking:
        parts.append(_BRAKING)
    if motion.may_hop_until_ticks >= now or motion.hops_until_ticks >= now:
        parts.append(Hopping(motion.may_hop_until_ticks, motion.hops_until_ticks))
    world.entities.put_on_leg(_boosted(vehicle, motion).having(*parts, without=DRIVING))
    for identity in riders_of(vehicle):
        if (rider := world.entities.get(identity)) and (riding := rider.get(Riding)):
            world.entities.put_on_leg(rider.having(drive, transform_on(drive, riding, now)))
    due = leaving_ticks(drive, min(end_ticks(drive), now + int(review_s * TICKS_PER_SECOND)))
    world.schedule.set(DRIVE_EVENT, vehicle.id, max(due, now + SOONEST_TICKS))


def _park(world: World, vehicle: Entity, motion: Motion) -> None:
    world.schedule.cancel(DRIVE_EVENT, vehicle.id)
    at, has_moved = WorldPosition(motion.x, motion.y, motion.z), vehicle.has(Drive)
    parked = _boosted(vehicle, motion).having(without=DRIVING)
    if has_moved or math.dist((at.x, at.y), (vehicle.position.x, vehicle.position.y)) > 1e-6:
        yaw = math.remainder(motion.heading + motion.slip, math.tau)
        parked, has_moved = parked.having(Transform(at, about_axis(AXES["y"], yaw))), True
    if motion.throttle:
        parked = parked.having(Straining(motion.throttle, motion.steer, motion.climb))
    if parked != world.entities.get(vehicle.id):
        world.entities.put(parked)
    for identity in riders_of(vehicle) if has_moved else ():
        if (rider := world.entities.get(identity)) and (riding := rider.get(Riding)):
            world.entities.put(rider.having(rider_transform(parked[Transform], riding), without=(Drive,)))


def _boosted(vehicle: Entity, motion: Motion) -> Entity:
    """With its boost cut short, if that has been cancelled."""
    ride = vehicle[Rideable]
    if motion.boost_end_ticks < (ride.boost_end_ticks or 0):
        return vehicle.having(evolve(ride, boost_end_ticks=motion.boost_end_ticks))
    return vehicle


def _review(world: World, vehicle: Entity, _: Event) -> None:
    go_on_as_set(world, vehicle)


def _abandon(world: World, vehicle: Entity, _: Event) -> None:
    motion = motion_of(vehicle, chassis_of(world.entities.design(vehicle)).profile, world.now)
    motion.throttle = 0.0
    _park(world, vehicle, motion)


DRIVE_RULE = EventRule(_review, _abandon)
