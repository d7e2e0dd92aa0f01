"""Jumps. Each is an ordinary arc, whose `Leap` remembers where the walker was going."""

import math

from attrs import evolve

from protocol.actions import JumpEntity
from protocol.components import Journey, Movement, Physics, Transform
from protocol.geometry import from_degrees, level_distance, scaled
from protocol.limits import SEA_LEVEL_M, TICKS_PER_SECOND
from protocol.values import ORIGIN, WorldPosition
from world.core.entity import Course, Entity, Goal, Leap
from world.core.outcome import DONE, Actor, Outcome, Refusal
from world.core.records import Event
from world.core.tracks import triple
from world.core.world import EventRule, World
from world.rules import flight
from world.rules.authority import name_of
from world.rules.boarding import driven_by, require_driver
from world.rules.boarding.leaving import get_up
from world.rules.bounds import require_within_reach
from world.rules.contacts import Flight, Vector
from world.rules.crossing import halted
from world.rules.driving import hop
from world.rules.navigating import navigate_on
from world.rules.shoulders import Bump, wide_arc
from world.rules.standing import stance_at
from world.rules.walking import (
    controlled,
    footing_now,
    leap_of,
    require_able_to_travel,
    require_own_feet,
    require_within_a_journey,
    walk_on,
)
from world.rules.ways import speed_of

HEIGHT_M = 0.9
"""Under a metre, so that a wall of that height still keeps people out."""
BEFORE_LANDING_TICKS = round(0.12 * TICKS_PER_SECOND)
AFTER_A_LEDGE_TICKS = round(0.1 * TICKS_PER_SECOND)
_FURTHER_M = 0.01


def jump_entity(world: World, actor: Actor, action: JumpEntity) -> Outcome:
    named = world.entities.require(action.entity)
    if vehicle := named if named.is_vehicle else driven_by(world, named):
        require_driver(world, actor, vehicle)
        hop(world, vehicle)
        return DONE
    entity = get_up(world, controlled(world, actor, action.entity))
    require_able_to_travel(world, entity)
    require_own_feet(world, entity)
    if not entity.has(Physics):
        raise Refusal(f"{name_of(world, entity)} has no weight; only a design with physics can jump")
    here = footing_now(world, entity)
    if action.toward:
        require_within_reach("Toward", action.toward)
        require_within_a_journey(here.position, action.toward)
    if entity.is_flying:
        _forgive(world, entity)
        return DONE
    if _is_in_water(world, entity, here.position):
        raise Refusal(f"{name_of(world, entity)} is in the water, and has nothing to jump from")
    leap = leap_of(entity, world.now)
    if action.toward and not entity.has(Journey):
        here, leap = _setting_off(entity, here, action.toward)
    _take_off(world, halted(world, entity, here), leap)
    return DONE


def _is_in_water(world: World, entity: Entity, at: WorldPosition) -> bool:
    design = world.entities.design(entity)
    return at.y < SEA_LEVEL_M or stance_at(world, design, at.x, at.y, at.z, entity.id).in_water


def _setting_off(entity: Entity, here: Transform, to: WorldPosition) -> tuple[Transform, Leap]:
    at = here.position
    if (distance_m := level_distance(at, to)) < _FURTHER_M:
        return here, Leap(ORIGIN)
    way = WorldPosition((to.x - at.x) / distance_m, 0.0, (to.z - at.z) / distance_m)
    facing = from_degrees(math.degrees(math.atan2(way.x, way.z)))
    return Transform(at, facing), Leap(scaled(way, speed_of(entity[Movement], False)), to)


def _forgive(world: World, entity: Entity) -> None:
    """A press that comes a little late for a ledge, or a little early for the ground."""
    leap = entity.get(Leap) or Leap(_within_a_run(entity, entity[Course].velocity))
    if leap.ledge_ticks is not None and world.now - leap.ledge_ticks <= AFTER_A_LEDGE_TICKS:
        _take_off(world, halted(world, entity), leap)
        return
    if entity[Physics].acceleration is not None:
        raise Refusal(f"{name_of(world, entity)} is rolling, and cannot jump until it rests")
    # A fall from a ledge goes straight down, so it has no momentum left to jump with.
    pressed = entity.having(evolve(leap if leap.ledge_ticks is None else Leap(ORIGIN), jumps_again=True))
    if not flight.lands_by(world, pressed, world.now + BEFORE_LANDING_TICKS):
        raise Refusal(f"{name_of(world, entity)} is in the air, and cannot jump until it has landed")
    world.entities.put(pressed)


def _within_a_run(entity: Entity, velocity: WorldPosition) -> WorldPosition:
    most, speed = speed_of(entity[Movement], False, runs=True), math.hypot(velocity.x, velocity.z)
    return scaled(evolve(velocity, y=0.0), most / max(speed, most))


def _take_off(world: World, standing: Entity, leap: Leap) -> None:
    leap, at = evolve(leap, jumps_again=False, ledge_ticks=None), standing.position
    start = at.x, at.y, at.z
    flight.launch(world, standing.having(leap), Flight(start, _velocity(world, standing, start, leap)))
    # With a ceiling on its head, it has got nowhere.
    if not (jumper := world.entities.existing(standing.id)).is_flying:
        _go_on(world, jumper, leap)


def _velocity(world: World, entity: Entity, start: Vector, leap: Leap) -> Vector:
    """It keeps its momentum, unless it would then meet on the way up a face that a slower jump gets over."""
    gravity, (east, _, north) = entity[Physics].gravity_meters_per_second_squared, triple(leap.momentum)
    upward = math.sqrt(2 * gravity * HEIGHT_M)
    whole, rising_m = (east, upward, north), math.hypot(east, north) * upward / gravity
    met = wide_arc(world, entity, start, whole)
    if not isinstance(met, Bump) or met.to_the_face_m >= rising_m:
        return whole
    share = met.to_the_face_m / rising_m
    slower = east * share, upward, north * share
    end = wide_arc(world, entity, start, slower).end
    is_over = math.hypot(end[0] - start[0], end[2] - start[2]) > met.to_the_face_m + _FURTHER_M
    return slower if is_over else whole


def _fly_or_land(world: World, entity: Entity, event: Event) -> None:
    flight.FLIGHT_RULE.happen(world, entity, event)
    leap = entity.get(Leap)
    if leap is None or (leap.ledge_ticks is not None and not leap.visiting):
        return
    landed = world.entities.existing(entity.id)
    if landed.is_flying:
        return
    try:
        require_able_to_travel(world, landed)
    except Refusal:
        return
    if leap.jumps_again and not _is_in_water(world, landed, landed.position):
        _take_off(world, landed, leap)
    else:
        _go_on(world, landed, leap)


def _go_on(world: World, entity: Entity, leap: Leap) -> None:
    at, to = entity.position, leap.onward
    if to is None:
        return
    if leap.finds_a_way:
        navigate_on(world, entity.having(leap.visiting) if leap.visiting else entity, to, leap.runs)
    elif (to.x - at.x) * leap.momentum.x + (to.z - at.z) * leap.momentum.z > 0:
        walk_on(world, entity, Goal(to.x, to.z, (), leap.runs))


FLIGHT_RULE = EventRule(_fly_or_land, flight.FLIGHT_RULE.abandon)
"""That of every arc and roll, and then what a jumper does on landing."""
