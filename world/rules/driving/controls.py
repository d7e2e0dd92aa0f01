"""Steering, boosting, hopping and letting go."""

from attrs import evolve

from protocol.actions import BoostEntity, SteerEntity
from protocol.components import Energy
from protocol.limits import SEA_LEVEL_M, TICKS_PER_SECOND
from protocol.rides import Drive, Rideable
from world._drive import Stop
from world._legs import end_ticks
from world.core.entity import Braking, Entity, LegEnd, Straining
from world.core.outcome import DONE, Actor, Outcome, Refusal
from world.core.world import World
from world.rules.authority import name_of
from world.rules.boarding import require_driver
from world.rules.driving.legs import go_on, motion_now
from world.rules.driving.motion import HOP_BEFORE_LANDING_TICKS, Motion, is_afloat
from world.rules.driving.profiles import Chassis, chassis_of

BOOST_TICKS = TICKS_PER_SECOND
RECHARGE_TICKS = 5 * TICKS_PER_SECOND


def steer_entity(world: World, actor: Actor, action: SteerEntity) -> Outcome:
    vehicle = world.entities.require(action.entity)
    require_driver(world, actor, vehicle)
    controls = throttle, steer, climb = action.throttle, action.steer, action.climb
    if not (-1 <= throttle <= 1 and -1 <= steer <= 1 and -1 <= climb <= 1):
        named = zip(("Throttle", "Steer", "Climb"), controls, strict=True)
        name, value = next(each for each in named if not -1 <= each[1] <= 1)
        raise Refusal(f"{name} is {value:g}, and must be from -1 to 1")
    drive = vehicle.get(Drive)
    if drive and controls == (drive.throttle, drive.steer, drive.climb) and not vehicle.has(Braking):
        return DONE
    chassis = chassis_of(world.entities.design(vehicle))
    motion = motion_now(world, vehicle, chassis)
    if throttle:
        _require_charge(world, vehicle)
        _require_not_aground(world, vehicle, chassis, motion)
    motion.throttle, motion.steer, motion.climb = float(throttle), float(steer), float(climb)
    motion.is_braking = False
    go_on(world, vehicle, chassis, motion)
    return DONE


def boost_entity(world: World, actor: Actor, action: BoostEntity) -> Outcome:
    vehicle = world.entities.require(action.entity)
    require_driver(world, actor, vehicle)
    ride, name = vehicle[Rideable], name_of(world, vehicle)
    chassis = chassis_of(world.entities.design(vehicle))
    if not chassis.profile.boosts:
        raise Refusal(f"{name} is a {ride.profile}, and only a car can boost")
    _require_charge(world, vehicle)
    if (wait_ticks := (ride.boost_ready_ticks or 0) - world.now) > 0:
        raise Refusal(f"the boost of {name} is recharging, for another {wait_ticks / TICKS_PER_SECOND:.1f} s")
    motion = motion_now(world, vehicle, chassis)
    if motion.climb_speed is not None or motion.y < SEA_LEVEL_M:
        raise Refusal(f"{name} can boost only on dry ground")
    if motion.speed < 0 or motion.throttle < 0:
        raise Refusal(f"{name} cannot boost while it brakes or reverses")
    motion.boost_end_ticks, motion.is_braking = world.now + BOOST_TICKS, False
    ready_ticks = motion.boost_end_ticks + RECHARGE_TICKS
    ride = evolve(ride, boost_end_ticks=motion.boost_end_ticks, boost_ready_ticks=ready_ticks)
    go_on(world, vehicle.having(ride), chassis, motion)
    return DONE


def hop(world: World, vehicle: Entity) -> None:
    """The caller has checked who asks. One that is about to land hops when it does."""
    chassis = chassis_of(world.entities.design(vehicle))
    if not chassis.profile.hop_speed:
        raise Refusal(
            f"{name_of(world, vehicle)} is a {vehicle[Rideable].profile}; "
            "only a bicycle, a skateboard, a scooter or a boat can jump"
        )
    _require_charge(world, vehicle)
    motion = motion_now(world, vehicle, chassis)
    _require_not_aground(world, vehicle, chassis, motion)
    if motion.climb_speed is None or world.now <= motion.may_hop_until_ticks:
        motion.hop(chassis.profile)
    elif _lands_by(vehicle, world.now + HOP_BEFORE_LANDING_TICKS):
        motion.hops_until_ticks = world.now + 2 * HOP_BEFORE_LANDING_TICKS
    else:
        raise Refusal(f"{name_of(world, vehicle)} is in the air, and cannot jump until it has landed")
    go_on(world, vehicle, chassis, motion)


def release_controls(world: World, vehicle: Entity) -> None:
    """It brakes to rest, or glides down and then does, and any boost is cancelled."""
    is_boosting = vehicle.is_vehicle and (vehicle[Rideable].boost_end_ticks or 0) > world.now
    if not vehicle.is_vehicle or not (vehicle.has(Drive) or vehicle.has(Straining) or is_boosting):
        return
    chassis = chassis_of(world.entities.design(vehicle))
    motion = motion_now(world, vehicle, chassis)
    motion.throttle = motion.steer = motion.climb = 0.0
    motion.is_braking, motion.hops_until_ticks = True, -1
    go_on(world, vehicle, chassis, motion)


def is_in_flight(vehicle: Entity) -> bool:
    """Flying, hopping or falling."""
    drive = vehicle.get(Drive)
    return drive is not None and drive.heights is None and not is_afloat(drive)


def _lands_by(vehicle: Entity, ticks: int) -> bool:
    end = vehicle.get(LegEnd)
    return end is not None and end.stop in (Stop.LANDED, Stop.SPLASHED) and end_ticks(vehicle[Drive]) <= ticks


def _require_not_aground(world: World, vehicle: Entity, chassis: Chassis, motion: Motion) -> None:
    if chassis.profile.floats and not (vehicle.has(Drive) or motion.is_afloat):
        raise Refusal(f"{name_of(world, vehicle)} is aground, and a boat goes only on water")


def _require_charge(world: World, vehicle: Entity) -> None:
    if (energy := vehicle.get(Energy)) and energy.charge_wh == 0:
        raise Refusal(f"the battery of {name_of(world, vehicle)} is flat, so it cannot travel")
