"""`world_route`: a walk that is tried and not taken."""

import math
from itertools import groupby, pairwise
from typing import Any

from attrs import frozen

from protocol.components import Movement, Physics
from protocol.geometry import level_distance
from protocol.values import EntityId, WorldPosition
from world._sweep import Obstacle, Walk
from world.core.catalogue import Design
from world.core.outcome import Refusal
from world.core.world import World
from world.designs.limits import COORDINATE_M
from world.designs.shipped import shipped_id
from world.designs.words import word
from world.rules.accounts import body_of
from world.rules.standing import stance_at, swims, why_blocked
from world.rules.walking import require_within_a_journey
from world.tools.describing import point, underfoot
from world.tools.kit import Pause, Reply, Run, Visit
from world.tools.looking import HEIGHT_M

MOST_STOPS = 32
REACHED_M = 0.01
_MOST_SURFACES = 60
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
        "Points to pass through first, such as a doorway or a stair's foot.", (), most=MOST_STOPS
    )
    entity: str | None = word("What walks. Your body, if left out.", None)

    @property
    def stops(self) -> list[Spot]:
        return [*self.via, self]


@frozen
class Route(Destination):
    from_: Start | None = word("Where to try from. Where the walker is, if left out.", None)


def route(visit: Visit, asked: Route) -> Run:
    """Tries a walk without taking it, in straight lines as world_move would go. Says whether it gets there, where it
    ends, each surface underfoot with its height, and what stops it. Use it to test doorways and stairs."""
    world = visit.world
    walker = (
        visit.entity(asked.entity)
        if asked.entity
        else visit.actor.owner and body_of(world, visit.actor.owner)
    )
    design = world.entities.design(walker) if walker else world.catalogue.require(shipped_id("Settler"))
    own, movement = walker.id if walker else None, design.components.get(Movement.key)
    if not isinstance(movement, Movement):
        raise Refusal("that has no movement component, so it cannot travel")
    at = walker.transform_at(world.now).position if walker else world.terrain.spawn
    if start := asked.from_:
        at = _standing(world, design, own, start)
    surfaces: list[dict[str, Any]] = []
    metres, stopped_by = 0.0, None
    for stop in asked.stops:
        require_within_a_journey(at, WorldPosition(stop.x, 0.0, stop.z))
        walk = sweep_for(world, design, own, at, stop)
        surfaces += _surfaces(world, walk, metres)
        at, metres = WorldPosition(*walk.points[-1][:3]), metres + walk.points[-1][3]
        if stopped_by := shortfall(world, design, walk, stop):
            break
        yield Pause(0)
    distinct = [
        next(same)
        for _, same in groupby(surfaces, lambda each: (each["what"], each.get("entity"), each.get("part")))
    ]
    left_out = max(0, len(distinct) - _MOST_SURFACES)
    return Reply(
        {
            "reaches": stopped_by is None,
            "endsAt": point(at),
            "standingOn": underfoot(world, at),
            "metres": round(metres, 2),
            "stoppedBy": stopped_by,
            "underfoot": distinct[: _MOST_SURFACES // 2] + distinct[_MOST_SURFACES // 2 + left_out :],
        }
        | ({"surfacesLeftOut": left_out} if left_out else {})
    )


def sweep_for(world: World, design: Design, own: EntityId | None, at: WorldPosition, stop: Spot) -> Walk:
    falls = Physics.key in design.components
    return world.sweeper.walk(at.x, at.y, at.z, stop.x, stop.z, design.height_m, swims(design), own, falls)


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


def _surfaces(world: World, walk: Walk, before_m: float) -> list[dict[str, Any]]:
    looks = [walk.points[0]]
    for a, b in pairwise(walk.points):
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
