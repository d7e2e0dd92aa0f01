"""Finding room for somebody near the spawn."""

import math
from collections.abc import Iterator

from protocol.components import Movement
from protocol.limits import HIGHEST_Y_M
from protocol.values import EntityId, WorldPosition
from world.core.area import Area
from world.core.catalogue import Design
from world.core.outcome import Refusal
from world.core.rooms import places_at
from world.core.world import World
from world.rules.standing import stance_at

_ELBOW_ROOM_M = 1.5
_RINGS = 40
# If the spawn has been built over or dug out, the same rings are tried again this much wider apart.
_WIDER = 16
# Anybody can name a place, far out at sea too, so little is searched round one.
_RINGS_ROUND_A_PLACE = 12


def free_ground(
    world: World, design: Design, own: EntityId | None = None, around: WorldPosition | None = None
) -> WorldPosition:
    """The nearest place to the spawn, or to `around`: under open sky; else under a roof or on one; else further."""
    spawn, rings = (around, _RINGS_ROUND_A_PLACE) if around else (world.terrain.spawn, _RINGS)
    searched = Area(spawn.x, spawn.z, spawn.x, spawn.z).grown(rings * _ELBOW_ROOM_M)
    taken = {
        (round((at.x - spawn.x) / _ELBOW_ROOM_M), round((at.z - spawn.z) / _ELBOW_ROOM_M))
        for other in world.entities.movers_near(searched)
        if other.has(Movement) and not other.is_travelling and other.id != own and (at := other.position)
    }
    for spread, from_above, needs_sky, shuns_rooms in (
        (1, False, True, True),
        (1, False, False, True),
        (1, True, False, True),
        *(() if around else ((_WIDER, True, False, True), (_WIDER, True, False, False))),
    ):
        for east, north in _rings(rings, spread):
            if (east, north) in taken:
                continue
            x, z = spawn.x + east * _ELBOW_ROOM_M, spawn.z + north * _ELBOW_ROOM_M
            stance = stance_at(
                world, design, x, HIGHEST_Y_M if from_above else world.space.ground(x, z), z, own
            )
            if stance.obstacle or stance.in_water:
                continue
            if needs_sky and not math.isclose(world.space.surface(x, HIGHEST_Y_M, z), stance.y):
                continue
            at = WorldPosition(x, stance.y, z)
            if not (shuns_rooms and any(place.room.condition for place in places_at(world, at))):
                return at
    where = "there, clear of water and solids" if around else "the spawn"
    raise Refusal(f"there is no free ground near {where}; name another place")


def _rings(count: int, spread: int) -> Iterator[tuple[int, int]]:
    yield 0, 0
    for ring in range(spread, count * spread + 1, spread):
        for along in range(-ring, ring, spread):
            yield from ((along, ring), (ring, -along), (-along, -ring), (-ring, along))
