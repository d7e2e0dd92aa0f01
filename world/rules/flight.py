"""Arcs and rolls. Each leg is solved when it starts, and its end is one event."""

import math

from attrs import evolve

from protocol.actions import ThrowEntity
from protocol.components import Journey, Movement, Physics, Transform
from protocol.geometry import scaled
from protocol.limits import MAX_THROW_M_PER_S, TICKS_PER_SECOND
from protocol.motion import flight_end_ticks, flight_velocity
from protocol.rides import Riding
from protocol.values import ORIGIN, Permission, WorldPosition
from world._flight import Ending, Leg
from world.core.changes import Disturbance
from world.core.entity import Course, Entity, Leap, Thrower
from world.core.outcome import DONE, Actor, Outcome, Refusal
from world.core.records import Event
from world.core.tracks import triple
from world.core.world import EventRule, World
from world.rules.authority import name_of, require_party, require_permission
from world.rules.breaking import Hit, answering_for, is_fragile, strike
from world.rules.contacts import (
    MOST_LEGS,
    Flight,
    Vector,
    after_leg,
    along_crease,
    is_gentle,
    rolling_resistance,
    rolling_spin,
    slipping,
)
from world.rules.crossing import abandon_motion, felt_areas, halted, has_yet_to_cross, travel_on
from world.rules.shoulders import Bump, wide_arc
from world.rules.standing import stance_at
from world.rules.unburying import is_walled_in, lifted_clear, steps_up

_INSTANT_S = 1e-6
# A thing that meets this many faces without getting anywhere is wedged.
_MOST_CONTACTS_AT_ONCE = 12
_TOUCHING_M = 0.001
_SAME_PLACE_M = 1e-6
# A slip that would lose less height than this is in the crook of two faces.
_LEAST_SLIP_M = 0.005
# The straight lines of a walk or a roll may stray this far from the surface.
_STRAY_M = 0.03


def throw_entity(world: World, actor: Actor, action: ThrowEntity) -> Outcome:
    entity = world.entities.require(action.entity)
    require_permission(world, actor, entity, Permission.CONTROL)
    if not entity.has(Physics):
        raise Refusal(f"{name_of(world, entity)} has no weight; only a design with physics can be thrown")
    if not (speed := math.hypot(*triple(action.velocity))) <= MAX_THROW_M_PER_S * (1 + 1e-12):
        raise Refusal(f"Velocity is {speed:.6g} m/s, and a throw is at most {MAX_THROW_M_PER_S:g} m/s")
    under_way = flight_now(world, entity)
    thrown = Flight(under_way.position, triple(action.velocity), under_way.spin)
    thrower = Thrower(require_party(actor), actor.machine)
    launch(world, entity.having(thrower, without=(Leap,)), thrown)
    return DONE


def launch(world: World, entity: Entity, flight: Flight) -> None:
    """Replaces whatever a thing with weight was doing with its next leg, or rests it if it has none."""
    cause = entity.get(Leap) or entity.get(Thrower)
    entity = halted(world, entity).having(cause) if cause else halted(world, entity)
    faces: list[Vector] = []
    for tried in range(_MOST_CONTACTS_AT_ONCE + 2):
        if tried == _MOST_CONTACTS_AT_ONCE // 2 and len(faces) >= 2:
            flight = along_crease(flight, faces[-2], faces[-1])
        elif tried == _MOST_CONTACTS_AT_ONCE:
            flight = Flight(flight.position, legs=MOST_LEGS)
        leg = _solve(world, entity, flight)
        course = _course_of(flight, leg)
        if leg.seconds >= _INSTANT_S:
            _begin(world, entity, flight, leg, course)
            return
        if leg.ending == Ending.CONTACT:
            faces.append(leg.normal)
        following = _after(world, entity, course, flight.spin)
        if following is None:
            break
        flight = following
    _rest(world, entity.having(without=(Leap, Thrower)), course)


def _course_of(flight: Flight, leg: Leg | Bump) -> Course:
    end, velocity, normal = (WorldPosition(*vector) for vector in (leg.end, leg.end_velocity, leg.normal))
    counts = flight.contacts, flight.legs
    return Course(leg.ending.name, end, velocity, normal, leg.is_curved, *counts, leg.thing, leg.part)


def _after(world: World, entity: Entity, course: Course, spin: Vector) -> Flight | None:
    if course.thing and (onward := _through(world, entity, course, spin)):
        return onward
    physics = entity[Physics]
    if _has_jumped(entity):
        physics = evolve(physics, restitution=0.0, friction=0.0, rolling_resistance=None)
    return after_leg(physics, _reach_m(world, entity), course, spin)


def _through(world: World, entity: Entity, course: Course, spin: Vector) -> Flight | None:
    """Breaks or knocks over what it has hit, if it can. One that lands on its feet does neither."""
    if entity.has(Leap) or not is_fragile(world, course.thing):
        return None
    thrower = entity.get(Thrower)
    actor = Actor(thrower.owner, thrower.machine) if thrower else answering_for(world, entity)
    at, velocity = triple(course.end), triple(course.velocity)
    box = world.entities.design(entity).placement
    size_m = max(box.high.x - box.low.x, box.high.y - box.low.y, box.high.z - box.low.z)
    kept = strike(world, actor, Hit(course.thing, course.part, at, velocity, triple(course.normal), size_m))
    if kept is None:
        return None
    return Flight(
        at, triple(scaled(course.velocity, kept)), spin, False, course.contacts + 1, course.legs + 1
    )


def _has_jumped(entity: Entity) -> bool:
    leap = entity.get(Leap)
    return leap is not None and (leap.ledge_ticks is None or leap.jumps_again)


def lands_by(world: World, entity: Entity, ticks: int) -> bool:
    """Whether a jumper in an arc will by then have come down on something, whatever it meets first."""
    course, spare_s = entity[Course], (ticks - flight_end_ticks(entity[Physics])) / TICKS_PER_SECOND
    for _ in range(_MOST_CONTACTS_AT_ONCE):
        if spare_s < 0:
            break
        following = _after(world, entity, course, triple(ORIGIN))
        if following is None:
            return course.ending == Ending.CONTACT.name
        leg = _solve(world, entity, following)
        course, spare_s = _course_of(following, leg), spare_s - leg.seconds
    return False


def settle(world: World, entity: Entity) -> None:
    """Lets a resting thing with weight fall if nothing holds it, and lifts it clear if it is buried."""
    design, at = world.entities.design(entity), entity.position
    if entity.has(Movement):
        # A walker's footprint holds it where a mere point would drop.
        stance = stance_at(world, design, at.x, at.y, at.z, entity.id)
        is_held = abs(stance.y - at.y) <= _TOUCHING_M or (stance.y > at.y and steps_up(world, entity, at))
        if is_held and not is_walled_in(world, entity, at, stance):
            _stand_or_slip(world, entity, WorldPosition(at.x, max(stance.y, at.y), at.z), stance.is_by_a_mesh)
            return
    flight = Flight(triple(lifted_clear(world, entity, at)))
    drop = _solve(world, entity, flight)
    if falling := _way_down(world, entity, flight, drop):
        launch(world, entity, falling)
    else:
        _put_at(world, entity, WorldPosition(*flight.position))


def _stand_or_slip(world: World, entity: Entity, at: WorldPosition, is_by_a_mesh: bool) -> None:
    if is_by_a_mesh:
        still = Flight(triple(at))
        drop = _solve(world, entity, still)
        if at.y - drop.end[1] <= _TOUCHING_M and (slip := _way_down(world, entity, still, drop)):
            launch(world, entity, slip)
            return
    _put_at(world, entity, at)


def _way_down(world: World, entity: Entity, still: Flight, drop: Leg | Bump) -> Flight | None:
    """How a thing with no speed falls, or slips off a mesh's steep face, if it does either."""
    if still.position[1] - drop.end[1] > _TOUCHING_M:
        return still
    slip = slipping(still.position, drop.normal, still.legs) if drop.is_by_a_mesh else None
    if slip and still.position[1] - _solve(world, entity, slip).end[1] > _LEAST_SLIP_M:
        return slip
    return None


def flight_now(world: World, entity: Entity) -> Flight:
    """A thing's place and speed at this moment, as the start of an arc."""
    at, physics, course = entity.transform_at(world.now).position, entity[Physics], entity.get(Course)
    y = at.y
    if entity.has(Journey) or physics.acceleration is not None:
        y = _out_of_its_stray(world, entity, at)
    if course is None:
        return Flight((at.x, y, at.z))
    vx, vy, vz = triple(flight_velocity(physics, world.now))
    # Being set on the surface is paid for out of its speed.
    squared = vx * vx + vy * vy + vz * vz
    cost = 2 * physics.gravity_meters_per_second_squared * max(0.0, y - at.y)
    left = math.sqrt(max(0.0, 1 - cost / squared)) if squared else 0
    spin = triple(physics.spin or ORIGIN)
    return Flight(
        (at.x, y, at.z), (vx * left, vy * left, vz * left), spin, False, course.contacts, course.legs + 1
    )


def _out_of_its_stray(world: World, entity: Entity, at: WorldPosition) -> float:
    """Its line may have put its feet in a floor or its head in a ceiling, which an arc would pass through."""
    floor_m = world.flights.floor(at.x, at.y + _STRAY_M, at.z, entity.id)
    if floor_m >= at.y:
        return floor_m
    return floor_m if at.y - floor_m <= _STRAY_M and _is_buried(world, entity, *triple(at)) else at.y


def _is_buried(world: World, entity: Entity, x: float, y: float, z: float) -> bool:
    return world.flights.buried_to(x, y, z, world.entities.design(entity).height_m, entity.id) is not None


def follow_changes(world: World, disturbance: Disturbance) -> None:
    """Solves each arc and roll again that comes near a change, and lets fall what has lost its support."""
    if not disturbance.areas:
        return
    felt = felt_areas(disturbance)
    for near in world.entities.movers_near(*felt):
        if near.is_flying:
            if has_yet_to_cross(world, near, felt):
                _plan_again(world, near)
        elif near.has(Physics) and not (near.is_travelling or near.has(Riding)):
            settle(world, near)


def _plan_again(world: World, entity: Entity) -> None:
    physics, course = entity[Physics], entity[Course]
    is_rolling, now = physics.acceleration is not None, flight_now(world, entity)
    first = Flight(
        triple(physics.origin or ORIGIN),
        triple(physics.velocity or ORIGIN),
        rolling=is_rolling,
        legs=course.legs,
    )
    # From its start, an untouched leg comes out exactly the same. From here, so does one touched only behind.
    # But a leg passes through what it starts inside, so a start that has been built over tells nothing.
    here = evolve(now, rolling=is_rolling)
    for start in (here,) if _is_buried(world, entity, *first.position) else (first, here):
        leg = _solve(world, entity, start)
        if leg.ending.name == course.ending and math.dist(leg.end, triple(course.end)) < _SAME_PLACE_M:
            return
    launch(world, entity, now)


def _solve(world: World, entity: Entity, flight: Flight) -> Leg | Bump:
    physics, height_m = entity[Physics], world.entities.design(entity).height_m
    gravity, floats = physics.gravity_meters_per_second_squared, physics.floats
    if flight.rolling:
        drag = rolling_resistance(physics, flight.legs)
        return world.flights.roll(
            flight.position, flight.velocity, gravity, drag, height_m, floats, entity.id
        )
    if _has_jumped(entity):
        return wide_arc(world, entity, flight.position, flight.velocity)
    return world.flights.arc(flight.position, flight.velocity, gravity, height_m, floats, entity.id)


def _begin(world: World, entity: Entity, flight: Flight, leg: Leg | Bump, course: Course) -> None:
    spin = rolling_spin(leg.velocity, _reach_m(world, entity)) if flight.rolling else flight.spin
    physics = evolve(
        entity[Physics],
        origin=WorldPosition(*flight.position),
        start_time_ticks=world.now,
        velocity=WorldPosition(*leg.velocity),
        duration_seconds=leg.seconds,
        spin=WorldPosition(*spin),
        acceleration=WorldPosition(*leg.acceleration) if flight.rolling else None,
    )
    travel_on(world, entity.having(physics, course))


def _cross_or_end(world: World, entity: Entity, _: Event) -> None:
    physics, course = entity[Physics], entity[Course]
    if world.now < flight_end_ticks(physics):
        travel_on(world, entity)
        return
    spin = triple(physics.spin or ORIGIN)
    if physics.acceleration is not None:
        spin = rolling_spin(triple(course.velocity), _reach_m(world, entity))
    following = _after(world, entity, course, spin)
    if following is None:
        _rest(world, halted(world, entity), course)
    else:
        launch(world, entity, following)


def _rest(world: World, entity: Entity, course: Course) -> None:
    at = course.end
    if course.legs < MOST_LEGS and not is_gentle(triple(course.normal)):
        still = Flight(triple(at), legs=course.legs + 1)
        drop = _solve(world, entity, still)
        if drop.is_by_a_mesh and (falling := _way_down(world, entity, still, drop)):
            launch(world, entity, falling)
            return
    floor_m = world.flights.floor(at.x, at.y + _TOUCHING_M, at.z, entity.id)
    if abs(floor_m - at.y) <= _TOUCHING_M:
        at = WorldPosition(at.x, floor_m, at.z)
    clear = lifted_clear(world, entity, at)
    resting = world.entities.put(entity.having(Transform(clear, entity[Transform].rotation)))
    if clear != at:
        settle(world, resting)


def _put_at(world: World, entity: Entity, at: WorldPosition) -> None:
    if math.dist(triple(at), triple(entity.position)) > _SAME_PLACE_M:
        world.entities.put(entity.having(Transform(at, entity[Transform].rotation)))


def _reach_m(world: World, entity: Entity) -> float:
    return world.entities.design(entity).placement.reach_m


FLIGHT_RULE = EventRule(_cross_or_end, abandon_motion)
