"""Where to stand in a room, or just past an exit."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice

from protocol.components import Journey
from protocol.geometry import level_distance
from protocol.rooms import RoomExit
from protocol.values import WorldPosition
from world._sweep import STEP_M
from world.core.area import Area
from world.core.entity import Entity
from world.core.rooms import to_local, to_world
from world.core.world import World
from world.rules.rooms.buildings import Wing
from world.rules.standing import stance_at
from world.rules.ways import Walker

# The first is clear of a door's swing.
_PAST_AN_EXIT_M = 1.8, 2.6, 1.1, 3.6, 0.6, 5.0
_TURNS_DEG = 0, 25, -25, 50, -50, 80, -80, 115, -115, 150, -150, 180
_CLEAR_OF_THE_OUTLINE_M = 0.3
_ELBOW_ROOM_M = 0.2
_MOST_SPOTS_SWEPT = 8
_MOST_EXITS_SWEPT = 3


def spot_in(world: World, walker: Entity, wing: Wing, room: str) -> WorldPosition | None:
    """Near its middle, and if possible in plain sight of an exit, so that it is not in a cupboard."""
    layout, feet = wing[1], Walker.of(world, walker)
    spots = list(islice(_free(world, walker, wing, room, layout.volumes[room].spots), _MOST_SPOTS_SWEPT))
    for way in layout.exits_of(room)[:_MOST_EXITS_SWEPT]:
        if start := spot_past(world, walker, wing, way, room):
            for spot in spots:
                if not feet.walk(world, start.x, start.y, start.z, spot.x, spot.z, False).obstacle:
                    return spot
    return spots[0] if spots else None


def spot_past(
    world: World, walker: Entity, wing: Wing, way: RoomExit, room: str | None
) -> WorldPosition | None:
    """On the side of an exit that `room` is on. None is the outside."""
    volume, at = wing[1].volumes[room or way.from_], way.position
    east, north = volume.outward_at(at.x, at.z)
    ahead = math.atan2(east, north) + (math.pi if room else 0.0)
    around = (
        (at.x + metres * math.sin(bearing), at.z + metres * math.cos(bearing))
        for metres in _PAST_AN_EXIT_M
        for bearing in (ahead + math.radians(turn) for turn in _TURNS_DEG)
    )
    side = 1 if room else -1
    points = (
        WorldPosition(x, volume.room.floor if room else at.y, z)
        for x, z in around
        if side * volume.depth_m(x, z) >= _CLEAR_OF_THE_OUTLINE_M
    )
    return next(_free(world, walker, wing, room, points), None)


def _free(
    world: World, walker: Entity, wing: Wing, room: str | None, points: Iterable[WorldPosition]
) -> Iterator[WorldPosition]:
    """Where it could stand at each of the points that it can. Any that are off the room's floor come last."""
    (building, layout), design, off_the_floor = wing, world.entities.design(walker), []
    for point in points:
        wanted = to_world(building, point, world.now)
        stance = stance_at(world, design, wanted.x, wanted.y, wanted.z, walker.id)
        spot = WorldPosition(wanted.x, stance.y, wanted.z)
        if stance.obstacle or _is_taken(world, walker, spot):
            continue
        found = layout.room_at(to_local(building, spot, world.now))
        if (found and found.name) != room:
            continue
        if room and abs(spot.y - wanted.y) > STEP_M / 2:
            off_the_floor.append(spot)
        else:
            yield spot
    yield from off_the_floor


def _is_taken(world: World, walker: Entity, spot: WorldPosition) -> bool:
    """By something that has come to rest there, or is on its way to."""
    design = world.entities.design(walker)
    room_m = design.placement.reach_m + _ELBOW_ROOM_M
    for other in world.entities.movers_near(Area(spot.x, spot.z, spot.x, spot.z).grown(room_m)):
        its = world.entities.design(other)
        if other.id == walker.id or its.layout:
            continue
        end = other[Journey].waypoints[-1] if other.has(Journey) else other.position
        there = WorldPosition(end.x, end.y, end.z)
        if (
            abs(there.y - spot.y) < design.height_m
            and level_distance(there, spot) < room_m + its.placement.reach_m
        ):
            return True
    return False
