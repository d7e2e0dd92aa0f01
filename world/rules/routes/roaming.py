"""Drawing a route within a habitat, and running from whoever comes close. A fright is predicted, and is one event."""

import math
import random

from protocol.components import Transform
from protocol.limits import SEA_LEVEL_M, WORLD_REACH_M
from protocol.routes import Lap, Roam, Route, RoutePoint
from protocol.values import WorldPosition
from world._crowd import range_crossing
from world._journeys import stretches_of
from world.core.area import Area
from world.core.changes import Disturbance
from world.core.entity import Entity, Parked, Startled
from world.core.laps import Lapper, flee_range_m, unrolled
from world.core.records import Event
from world.core.tracks import Mover, apart_m, areas_ahead, motion_end_ticks, mover_kind, track_of
from world.core.world import EventRule, World
from world.designs.routes import Mode
from world.rules.crossing import FRIGHT_EVENT, SOONEST_TICKS, abandon_motion
from world.rules.routes.solving import after_approach, circuit_of, go_round
from world.rules.routes.trails import Mark, Trail, timed, walked
from world.rules.standing import stance_at

_POINTS = 5
_MOST_TRIES = 16
_LEAST_LEG_M = 0.5
_GRAZING_S = (2.0, 9.0)
_SHORT_OF_A_FACE_M = 0.3
_BEARINGS = 12
_RUN_TIMES_RANGE = 2.5
# A vehicle's track is chords, which may come into range a little before it does.
_SLACK_M = 0.25
_CORNERED_TICKS = 1000 * SOONEST_TICKS


def wander(world: World, entity: Entity) -> None:
    """From where it is."""
    here = _on_the_surface(world, entity)
    _settle_into(world, entity, [here], entity[Roam].speed_meters_per_second)


def predict_frights(world: World, disturbance: Disturbance) -> None:
    """A prediction that is overtaken stands, and is checked when it falls due."""
    for identity in disturbance.moved:
        if not world.entities.is_among_the_shy(identity):
            continue
        mover = world.entities.existing(identity)
        if flee_range_m(mover):
            _expect(world, mover, _walkers_about(world, mover))
        elif _is_frightening(mover):
            for animal in world.entities.lapping_near(list(areas_ahead(mover, world.now)), Lapper.SHY):
                _expect(world, animal, [mover])


def _is_frightening(mover: Entity) -> bool:
    return mover_kind(mover) in (Mover.WALKING, Mover.DRIVING) and not mover.has(Parked)


def _walkers_about(world: World, animal: Entity) -> list[Entity]:
    lap = animal[Lap]
    haunt = Area.around((point.x, point.z) for point in (*lap.waypoints, *lap.approach))
    return list(filter(_is_frightening, world.entities.movers_near(haunt.grown(flee_range_m(animal)))))


def _expect(world: World, animal: Entity, walkers: list[Entity]) -> None:
    if not walkers:
        return
    startled, range_m, ahead = animal.get(Startled), flee_range_m(animal), unrolled(animal[Lap], world.now)
    after, track = max(world.now, startled.until_ticks if startled else 0), stretches_of(ahead)
    for walker in walkers:
        end_ticks = motion_end_ticks(walker)
        if end_ticks <= after:
            continue
        due: int | None = after
        if apart_m(animal, walker, after) > range_m:
            due = range_crossing((ahead.start_time_ticks, track), track_of(walker), range_m, after)
        if due is None and end_ticks > ahead.end_time_ticks:
            due = ahead.end_time_ticks
        if due is not None:
            world.schedule.set_if_sooner(FRIGHT_EVENT, animal.id, max(due, world.now + SOONEST_TICKS))


def _look_up(world: World, animal: Entity, _: Event) -> None:
    walkers = _walkers_about(world, animal)
    nearest = min(walkers, key=lambda walker: apart_m(animal, walker, world.now), default=None)
    if nearest and apart_m(animal, nearest, world.now) <= flee_range_m(animal) + _SLACK_M:
        _flee(world, animal, nearest.transform_at(world.now))
    else:
        _expect(world, animal, walkers)


def _flee(world: World, animal: Entity, walker: Transform) -> None:
    roam, here, threat = animal[Roam], _on_the_surface(world, animal), walker.position
    away = math.atan2(here.x - threat.x, here.z - threat.z)
    best_m, run = math.hypot(here.x - threat.x, here.z - threat.z), [here]
    for turn in (math.tau * each / _BEARINGS for each in range(_BEARINGS)):
        trail = _dry_run(world, animal, here, _edge_toward(roam, here, away + turn))
        if trail is None:
            continue
        # Only a cornered animal runs past what it is running from.
        safety_m = math.hypot(trail.marks[-1].x - threat.x, trail.marks[-1].z - threat.z)
        safety_m *= 1 + min(math.cos(turn), 0) * 0.6
        if safety_m > best_m:
            best_m, run = safety_m, trail.marks
    speed = roam.flee_speed_meters_per_second
    until_ticks = max(timed(run, speed, world.now)[-1].ticks, world.now + _CORNERED_TICKS)
    run[-1] = run[-1]._replace(wait_s=roam.settle_after_seconds)
    world.entities.put(_settle_into(world, animal, run, speed).having(Startled(until_ticks)))


def _settle_into(world: World, animal: Entity, approach: list[Mark], speed: float) -> Entity:
    animal = animal.having(_draw_route(world, animal, approach[-1]))
    return go_round(world, animal, after_approach(world, animal, circuit_of(animal), 0.0, approach, speed))


def _draw_route(world: World, animal: Entity, start: Mark) -> Route:
    """Seeded by who and when, so that a restored world draws the same."""
    roam, chance = animal[Roam], random.Random(f"{animal.id} {world.now}")
    centre, marks = _centre_of(roam), [start]
    for _ in range(_MOST_TRIES):
        bearing, out_m = chance.uniform(0, math.tau), roam.radius_meters * math.sqrt(chance.random())
        aim = _within_the_world(centre.x + out_m * math.sin(bearing), centre.z + out_m * math.cos(bearing))
        if trail := _dry_run(world, animal, marks[-1], aim):
            marks.append(trail.marks[-1])
        if len(marks) == _POINTS:
            break
    home = RoutePoint(start.x, start.z)
    points = [home, *(RoutePoint(mark.x, mark.z, chance.uniform(*_GRAZING_S)) for mark in marks[1:])]
    if len(points) == 1:
        # It is hemmed in. This leg is blocked, and is solved again if that changes.
        points.append(_within_the_world(start.x - math.copysign(_LEAST_LEG_M, start.x - centre.x), start.z))
    way_home = walked(world, animal, marks[-1].y, [points[-1], home])
    is_loop = way_home.blocked is None and _is_dry(way_home)
    return Route(
        tuple(points), roam.speed_meters_per_second, None, (Mode.LOOP if is_loop else Mode.SHUTTLE).value
    )


def _dry_run(world: World, animal: Entity, start: Mark, aim: RoutePoint) -> Trail | None:
    """As far toward a place as is clear, if that is far enough to be worth going."""
    here = RoutePoint(start.x, start.z)
    trail = walked(world, animal, start.y, [here, aim])
    if trail.blocked and (metres := trail.metres) > _LEAST_LEG_M:
        end, share = trail.marks[-1], 1 - _SHORT_OF_A_FACE_M / metres
        short = RoutePoint(start.x + (end.x - start.x) * share, start.z + (end.z - start.z) * share)
        trail = walked(world, animal, start.y, [here, short])
    return trail if trail.blocked is None and trail.metres > _LEAST_LEG_M and _is_dry(trail) else None


def _is_dry(trail: Trail) -> bool:
    return all(mark.y > SEA_LEVEL_M for mark in trail.marks)


def _edge_toward(roam: Roam, here: Mark, bearing: float) -> RoutePoint:
    """The edge of its habitat, or as far as it ever runs."""
    centre, east, north = _centre_of(roam), math.sin(bearing), math.cos(bearing)
    x, z = here.x - centre.x, here.z - centre.z
    outward_m = x * east + z * north
    to_edge_m = math.sqrt(max(outward_m**2 + roam.radius_meters**2 - x * x - z * z, 0.0)) - outward_m
    run_m = min(max(to_edge_m, 0.0), roam.flee_range_meters * _RUN_TIMES_RANGE + _LEAST_LEG_M)
    return _within_the_world(here.x + east * run_m, here.z + north * run_m)


def _within_the_world(x: float, z: float) -> RoutePoint:
    return RoutePoint(min(max(x, -WORLD_REACH_M), WORLD_REACH_M), min(max(z, -WORLD_REACH_M), WORLD_REACH_M))


def _centre_of(roam: Roam) -> WorldPosition:
    assert roam.centre is not None
    return roam.centre


def _on_the_surface(world: World, animal: Entity) -> Mark:
    at = animal.transform_at(world.now).position
    return Mark(at.x, stance_at(world, world.entities.design(animal), at.x, at.y, at.z, animal.id).y, at.z)


FRIGHT_RULE = EventRule(_look_up, abandon_motion)
