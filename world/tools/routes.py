"""`world_route`: a walk that is tried and not taken."""

import math
from itertools import groupby, pairwise
from typing import Any

from attrs import evolve, frozen

from protocol.components import Movement, Physics
from protocol.geometry import level_distance
from protocol.limits import SEA_LEVEL_M
from protocol.values import EntityId, WorldPosition
from world._sweep import Obstacle, Walk
from world.core.catalogue import Design
from world.core.outcome import Refusal
from world.core.tracks import triple
from world.core.world import World
from world.designs.limits import COORDINATE_M
from world.designs.shipped import shipped_id
from world.designs.words import word
from world.rules.accounts import body_of
from world.rules.slicing import next_slice
from world.rules.standing import stance_at, why_blocked
from world.rules.walking import require_within_a_journey
from world.rules.wayfinding import find_way
from world.rules.ways import Walker
from world.tools.describing import point, underfoot
from world.tools.kit import Pause, Reply, Run, Visit
from world.tools.looking import HEIGHT_M

MOST_STOPS = 32
REACHED_M = 0.01
_MOST_SURFACES = 60
_MOST_TURNS = 200
_SHORT_WALK_M = 64
_LOOKED_AT_EVERY_M = 0.5
_MOST_LOOKS_ON_A_STRETCH = 64


@frozen
class Spot:
    x: float = word("Metres east.", bounds=COORDINATE_M)
    z: float = word("Metres north.", bounds=COORDINATE_M)


@frozen
class Start(Spot):
    y: float | None = word("Picks the storey. The ground, if left out.", None, HEIGHT_M)


@frozen
class Destination(Spot):
    via: tuple[Spot, ...] = word(
        "Points to go to first, each in a straight line. No way is then searched for.", (), most=MOST_STOPS
    )
    entity: str | None = word("What walks. Your body, if left out.", None)
    y: float | None = word(
        "Picks the storey. As high above the ground as the walker is, if left out.", None, HEIGHT_M
    )
    straight: bool = word("Goes in a straight line, as far as it can, instead of finding a way.", False)

    @property
    def finds_its_way(self) -> bool:
        return not (self.straight or self.via)

    @property
    def stops(self) -> list[Spot]:
        return [*self.via, self]


@frozen
class Route(Destination):
    from_: Start | None = word("Where to try from. Where the walker is, if left out.", None)


def route(visit: Visit, asked: Route) -> Run:
    """Tries a walk without taking it, as world_move would go. Says whether it gets there, where it turns and
    ends, each surface underfoot with its height, and what stops it. Use it to test doorways and stairs."""
    world = visit.world
    entity = (
        visit.entity(asked.entity)
        if asked.entity
        else visit.actor.owner and body_of(world, visit.actor.owner)
    )
    design = world.entities.design(entity) if entity else world.catalogue.require(shipped_id("Settler"))
    own, movement = entity.id if entity else None, design.components.get(Movement.key)
    if not isinstance(movement, Movement):
        raise Refusal("that has no movement component, so it cannot travel")
    walker = Walker(design, own, movement, design.swims, Physics.key in design.components)
    at = entity.transform_at(world.now).position if entity else world.terrain.spawn
    if start := asked.from_:
        at = _standing(world, design, own, start)
    if asked.finds_its_way:
        return (yield from _way(world, walker, at, destination_of(world, walker, at, asked)))
    surfaces: list[dict[str, Any]] = []
    metres, stopped_by = 0.0, None
    for stop in asked.stops:
        require_within_a_journey(at, WorldPosition(stop.x, 0.0, stop.z))
        walk = walker.walk(world, at.x, at.y, at.z, stop.x, stop.z)
        surfaces += _surfaces(world, walk.points, metres)
        at, metres = WorldPosition(*walk.points[-1][:3]), metres + walk.points[-1][3]
        if stopped_by := shortfall(world, design, walk, stop):
            break
        yield Pause(0)
    return Reply(_report(world, at, metres, stopped_by, surfaces))


def destination_of(world: World, walker: Walker, at: WorldPosition, asked: Destination) -> WorldPosition:
    """With no height given, a short straight walk that gets there decides the storey, as on a stair."""
    to = WorldPosition(asked.x, asked.y or 0.0, asked.z)
    require_within_a_journey(at, to)
    if asked.y is not None:
        return to
    if level_distance(at, to) <= _SHORT_WALK_M:
        walk = walker.walk(world, at.x, at.y, at.z, to.x, to.z)
        if not walk.obstacle:
            return evolve(to, y=walk.points[-1][1])
    ground_here, ground_there = (max(world.space.ground(each.x, each.z), SEA_LEVEL_M) for each in (at, to))
    return evolve(to, y=ground_there + at.y - ground_here)


def _way(world: World, walker: Walker, at: WorldPosition, to: WorldPosition) -> Run:
    slices = find_way(world, walker, lambda: at, to)
    try:
        while (way := next_slice(slices)) is None:
            yield Pause(0)
    except Refusal as refusal:
        return Reply(_report(world, at, 0.0, str(refusal), _surfaces(world, [(*triple(at), 0.0)], 0.0)))
    surfaces: list[dict[str, Any]] = []
    for first, last in pairwise((0, *way.corners)):
        surfaces += _surfaces(world, way.points[first : last + 1], 0.0)
        yield Pause(0)
    *turns, end = (WorldPosition(*way.points[corner][:3]) for corner in way.corners or (0,))
    report = _report(world, end, way.metres, None, surfaces)
    return Reply(report | {"turnsAt": [point(turn) for turn in turns[:_MOST_TURNS]]})


def _report(
    world: World, end: WorldPosition, metres: float, stopped_by: str | None, surfaces: list[dict[str, Any]]
) -> dict[str, Any]:
    distinct = [
        next(same)
        for _, same in groupby(surfaces, lambda each: (each["what"], each.get("entity"), each.get("part")))
    ]
    left_out = max(0, len(distinct) - _MOST_SURFACES)
    return {
        "reaches": stopped_by is None,
        "endsAt": point(end),
        "standingOn": underfoot(world, end),
        "metres": round(metres, 2),
        "stoppedBy": stopped_by,
        "underfoot": distinct[: _MOST_SURFACES // 2] + distinct[_MOST_SURFACES // 2 + left_out :],
    } | ({"surfacesLeftOut": left_out} if left_out else {})


def shortfall(world: World, design: Design, walk: Walk, stop: Spot) -> str | None:
    """Why a walk does not end at its stop, if it does not."""
    end = WorldPosition(*walk.points[-1][:3])
    if walk.obstacle == Obstacle.LEDGE:
        drop_m = end.y - world.space.surface(end.x, end.y - 1, end.z)
        return f"a ledge, where the walk ends in a fall of about {max(drop_m, 0):.1f} m"
    if level_distance(end, WorldPosition(stop.x, 0.0, stop.z)) <= REACHED_M:
        return None
    return "a face that it slid along" if walk.obstacle == Obstacle.NONE else why_blocked(world, design, walk)


def _standing(world: World, design: Design, own: EntityId | None, start: Start) -> WorldPosition:
    y = world.space.ground(start.x, start.z) if start.y is None else start.y
    stance = stance_at(world, design, start.x, y, start.z, own)
    if stance.obstacle:
        raise Refusal(f"from: {why_blocked(world, design, stance)}")
    return WorldPosition(start.x, stance.y, start.z)


def _surfaces(
    world: World, points: list[tuple[float, float, float, float]], before_m: float
) -> list[dict[str, Any]]:
    looks = [points[0]]
    for a, b in pairwise(points):
        count = min(math.ceil((b[3] - a[3]) / _LOOKED_AT_EVERY_M), _MOST_LOOKS_ON_A_STRETCH) or 1
        looks += [_between(a, b, step / count) for step in range(1, count + 1)]
    found = (
        {"afterMetres": round(before_m + m, 2), "y": round(y, 2), **underfoot(world, WorldPosition(x, y, z))}
        for x, y, z, m in looks
    )
    return [each for each in found if each["what"] != "nothing"]


def _between(a: tuple[float, ...], b: tuple[float, ...], share: float) -> tuple[float, float, float, float]:
    x, y, z, metres = (start + (end - start) * share for start, end in zip(a, b, strict=True))
    return x, y, z, metres
