"""Putting a thing on its route: when it is built, when it is given one, and when it comes back."""

from collections.abc import Iterable
from contextlib import suppress

from attrs import evolve

from protocol.actions import NavigateEntity, ResumeRoute, SetRoute
from protocol.components import Movement, Transform
from protocol.geometry import AXES, add, facing, level_distance, rotate
from protocol.rides import Riding
from protocol.routes import Lap, Roam, Route, RoutePoint
from protocol.values import ChunkId, Permission, WorldPosition
from world._chunks import chunks_along
from world._sweep import STEP_M
from world.core.catalogue import Design
from world.core.changes import Disturbance
from world.core.entity import Entity, Goal, Leap, Rejoining, Seeking
from world.core.laps import corners_of
from world.core.outcome import Actor, Outcome, Refusal
from world.core.world import World
from world.designs.routes import Mode, check_route, goes_round
from world.rules.authority import name_of, permissions
from world.rules.boarding.leaving import get_up
from world.rules.bounds import require_within_reach
from world.rules.navigating import is_busy, navigate_entity
from world.rules.routes.circuit import SAME_PLACE_M, Circuit
from world.rules.routes.roaming import wander
from world.rules.routes.solving import after_approach, circuit_of, clear_place, go_round, solve
from world.rules.routes.trails import Mark, Trail, flown, walked
from world.rules.standing import stance_at
from world.rules.walking import (
    controlled,
    footing_now,
    is_on_its_own_lap,
    require_charge,
    require_on_its_feet,
    require_within_a_journey,
    stop_walking,
)

_THERE_M = 0.01
_MOST_CHUNKS_CROSSED = 128
_MOST_POINTS_BUILT = 4_096


def set_route(world: World, actor: Actor, action: SetRoute, *, at_once: bool = True) -> Outcome:
    """Without `at_once`, any search for a way to the route is left to an event."""
    entity = controlled(world, actor, action.entity)
    if action.route is None:
        if entity.has(Lap) or entity.has(Rejoining):
            stop_walking(world, entity)
        if (entity := world.entities.existing(entity.id)).has(Route):
            world.entities.put(entity.having(without=(Route, Roam, Rejoining)))
        return Outcome(entity=world.entities.existing(entity.id))
    route = evolve(action.route, mode=action.route.mode.lower())
    if faults := [f"Route {fault}" for fault in check_route(route, entity.components)]:
        raise Refusal("\n".join(faults))
    entity = _ready(world, entity).having(route, without=(Roam,))
    circuit = circuit_of(entity)
    _join(world, entity, circuit, route.offset_meters % circuit.length_m, actor, at_once)
    return Outcome(entity=world.entities.existing(entity.id))


def resume_route(world: World, actor: Actor, action: ResumeRoute, *, at_once: bool = True) -> Outcome:
    entity = controlled(world, actor, action.entity)
    roam = world.entities.design(entity).components.get(Roam.key)
    if not entity.has(Route):
        if not isinstance(roam, Roam):
            raise Refusal(f"{name_of(world, entity)} has no route to go back to; set_route gives it one")
        entity = _ready(world, entity)
        wander(world, entity.having(evolve(roam, centre=entity.transform_at(world.now).position)))
    elif not is_on_its_own_lap(entity):
        _join_nearest(world, _ready(world, entity), actor, at_once)
    return Outcome(entity=world.entities.existing(entity.id))


def start_going_round(world: World, entity: Entity) -> None:
    """For a thing that has just been built. It is at its offset at once."""
    built = entity[Transform]
    if roam := entity.get(Roam):
        wander(world, entity.having(evolve(roam, centre=built.position)))
        return
    entity = entity.having(_in_the_world(entity[Route], built))
    circuit = circuit_of(entity)
    metres = circuit.nearest_m(built.position.x, built.position.z)
    metres, way = _way_to(world, entity, circuit, metres)
    if way.blocked:
        raise Refusal(_why_cut_off(world, entity, way))
    lap = solve(world, entity, circuit, metres, way.marks[-1].y, world.now)
    if not lap.blocked:
        offset_m = entity[Route].offset_meters % circuit.length_m
        lap = evolve(lap, start_time_ticks=world.now - circuit.ticks_to(offset_m))
    _set_off(world, entity, lap)


def chunks_of_routes(places: Iterable[tuple[Design, Transform]]) -> list[ChunkId]:
    """What the routes of designs would cross. All of them are solved in the step that builds them."""
    crossed, points = set[ChunkId](), 0
    for design, place in places:
        if isinstance(route := design.components.get(Route.key), Route):
            corners = [(point.x, point.z) for point in _in_the_world(route, place).points]
            crossed |= chunks_along([*corners, corners[0]] if route.mode == Mode.LOOP else corners, 0.0)
            points += len(corners)
            if len(crossed) > _MOST_CHUNKS_CROSSED or points > _MOST_POINTS_BUILT:
                raise Refusal(
                    f"the routes of what is built at once may cross {_MOST_CHUNKS_CROSSED} chunks, "
                    f"and have {_MOST_POINTS_BUILT:,} points; build some of them separately"
                )
    return sorted(crossed)


def rejoin(world: World, entity: Entity) -> None:
    """For one that was put off its lap by no wish of its own. With no straight way back, it stands."""
    with suppress(Refusal):
        if entity.has(Roam):
            wander(world, entity)
        else:
            _join_nearest(world, entity, None, False)
        return
    stop_walking(world, entity)


def finish_rejoining(world: World, disturbance: Disturbance) -> None:
    """A walker that was sent anywhere else meanwhile has given up its way back."""
    for identity in disturbance.moved:
        walker = world.entities.in_memory(identity)
        if walker is None or (rejoining := walker.get(Rejoining)) is None:
            continue
        bound_for = _bound_for(walker)
        is_bound_there = bound_for and level_distance(bound_for, rejoining.place) <= _THERE_M
        if is_bound_there and is_busy(walker):
            continue
        walker = world.entities.put(walker.having(without=(Rejoining,)))
        if is_bound_there:
            circuit = circuit_of(walker)
            go_round(
                world, walker, solve(world, walker, circuit, rejoining.metres, walker.position.y, world.now)
            )


def may_appear(world: World, entity: Entity, chunk: ChunkId) -> bool:
    """Without walking there."""
    return bool(permissions(world, Actor(entity.owner), chunk) & (Permission.BUILD | Permission.TELEPORT))


def _bound_for(walker: Entity) -> WorldPosition | None:
    if seeking := walker.get(Seeking):
        return seeking.destination
    if goal := walker.get(Goal):
        return WorldPosition(goal.x, 0.0, goal.z)
    if leap := walker.get(Leap):
        return leap.onward
    return None if walker.is_travelling or walker.has(Riding) else walker.position


def _ready(world: World, entity: Entity) -> Entity:
    if not (entity.has(Movement) or goes_round(world.entities.design(entity).components)):
        raise Refusal(
            f"{name_of(world, entity)} has no movement component, and its design has no route or roam"
        )
    require_charge(world, entity)
    entity = get_up(world, entity)
    require_on_its_feet(world, entity)
    return entity.having(without=(Rejoining,))


def _join_nearest(world: World, entity: Entity, actor: Actor | None, at_once: bool) -> None:
    circuit, at = circuit_of(entity), entity.transform_at(world.now).position
    _join(world, entity, circuit, circuit.nearest_m(at.x, at.z), actor, at_once)


def _join(
    world: World, entity: Entity, circuit: Circuit, metres: float, actor: Actor | None, at_once: bool
) -> None:
    """Only with an actor is a way looked for."""
    metres, way = _way_to(world, entity, circuit, metres)
    if way.blocked is None:
        _set_off(world, entity, after_approach(world, entity, circuit, metres, way.marks, circuit.speed))
        return
    there = clear_place(world, entity, circuit, metres, way.marks[0].y)
    if actor is None or there is None or not entity.has(Movement):
        raise Refusal(_why_cut_off(world, entity, way))
    stop_walking(world, world.entities.existing(entity.id))
    kept = entity[Route], Rejoining(there[1], there[0])
    standing = world.entities.existing(entity.id)
    world.entities.put(standing.having(*kept, without=() if entity.has(Roam) else (Roam,)))
    navigate_entity(world, actor, NavigateEntity(entity.id, there[1]), at_once=at_once)


def _way_to(world: World, entity: Entity, circuit: Circuit, metres: float) -> tuple[float, Trail]:
    """Straight to a place on the circuit, or to the next that is clear."""
    here = footing_now(world, entity).position
    for stop in circuit.stops:
        require_within_reach("a point of the route", WorldPosition(stop.x, 0.0, stop.z))
    place = circuit.place(metres)
    require_within_a_journey(here, WorldPosition(place.x, 0.0, place.z))
    start = RoutePoint(here.x, here.z)
    if circuit.is_aloft:
        way = flown(world, circuit.altitude_m, [start, RoutePoint(place.x, place.z)])
    else:
        y = stance_at(world, world.entities.design(entity), here.x, here.y, here.z, entity.id).y
        if clear := clear_place(world, entity, circuit, metres, y):
            metres, place = clear[0], circuit.place(clear[0])
        way = walked(world, entity, y, [start, RoutePoint(place.x, place.z)])
    first, *rest = way.marks
    rest = [mark for mark in rest if mark.step_m > 0 or not circuit.is_aloft]
    if (climb_m := abs(first.y - here.y)) > (SAME_PLACE_M if circuit.is_aloft else STEP_M):
        return metres, Trail(
            [Mark(here.x, here.y, here.z), first._replace(step_m=climb_m), *rest], way.blocked
        )
    return metres, Trail([first, *rest], way.blocked)


def _set_off(world: World, entity: Entity, lap: Lap) -> None:
    if entity[Route].altitude_meters is not None:
        # Nothing stops it, so otherwise it could be set down in a locked house.
        for chunk in sorted(chunks_along(corners_of(lap), 0.0)):
            if not may_appear(world, entity, chunk):
                raise Refusal(
                    f"a route at an altitude needs its owner to have Teleport on {name_of(world, chunk)}"
                )
    go_round(world, entity, lap)


def _why_cut_off(world: World, entity: Entity, way: Trail) -> str:
    return f"{name_of(world, entity)} cannot walk straight to its route: {way.blocked}"


def _in_the_world(route: Route, built: Transform) -> Route:
    ahead = rotate(built.rotation, AXES["z"])
    turn = facing(ahead.x, ahead.z)
    places = (add(built.position, rotate(turn, WorldPosition(it.x, 0.0, it.z))) for it in route.points)
    points = (RoutePoint(at.x, at.z, it.wait_seconds) for at, it in zip(places, route.points, strict=True))
    return evolve(route, points=tuple(points))
