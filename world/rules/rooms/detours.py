"""Finding a way round the rooms that would refuse, by standing solids in them while the search looks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

from attrs import evolve

from protocol.geometry import is_upright
from protocol.rooms import FLOOR_MARGIN_M
from protocol.values import EntityId, WorldPosition
from world._spatial import SolidKind, SolidSet
from world.core.area import Area, line_areas
from world.core.outcome import Refusal
from world.core.rooms import Place, buildings_near, to_local
from world.core.world import World
from world.rules.rooms.conditions import outline_of, why_refused
from world.rules.rooms.foreseeing import bounds_of
from world.rules.slicing import Slices, next_slice
from world.rules.ways import Walker, Way, sweep_way

_FENCES = "refusing rooms"
_MOST_DETOURS = 4


def going_round(
    world: World, identity: EntityId, to: WorldPosition, find: Callable[[], Slices[Way]]
) -> Slices[Way]:
    """With no other way, it takes the plain one, and hears the room's words at the threshold."""
    plain = way = yield from find()
    fenced: dict[tuple[EntityId, str], Place] = {}
    for _ in range(_MOST_DETOURS if world.entities.has_rooms_in_memory else 0):
        met = {place.key: place for place in _refusing(world, identity, way, to) if place.key not in fenced}
        if not met:
            break
        fenced |= met
        try:
            way = yield from _with_fences(world, _fences(world, list(fenced.values())), find())
        except Refusal:
            return (yield from find())
    # A way to a ledge is one straight line, which no fence has bent.
    if way is plain or way.ends_at_a_ledge:
        return way
    walker, start = Walker.of(world, world.entities.existing(identity)), WorldPosition(*way.points[0][:3])
    swept = sweep_way(world, walker, start, [way.points[corner][:3] for corner in way.corners])
    if not swept.is_whole:
        return (yield from find())
    return evolve(way, points=swept.points, corners=swept.corners, in_water=swept.in_water)


def _refusing(world: World, identity: EntityId, way: Way, to: WorldPosition) -> Iterator[Place]:
    """All such rooms of each building where the way meets one, or stops at a door. Not the destination's."""
    corners = [way.points[corner] for corner in (0, *way.corners)]
    areas = list(line_areas([(x, z) for x, _, z, _ in corners]))
    for building, layout in buildings_near(world, areas):
        bounds = bounds_of(building, layout)
        if building.is_travelling or not (layout.guarded and any(map(bounds.overlaps, areas))):
            continue
        walker, goal = world.entities.existing(identity), layout.room_at(to_local(building, to, world.now))
        places = (Place(building, room) for room in layout.rooms.values() if room is not goal)
        refusing = [place for place in places if why_refused(world, walker, place)]
        stretches = (
            [to_local(building, WorldPosition(*end[:3]), world.now) for end in (a, b)]
            for a, b in pairwise(way.points)
            if bounds.overlaps(Area.around([(a[0], a[2]), (b[0], b[2])]))
        )
        volumes = [layout.volumes[place.room.name] for place in refusing]
        if not (volumes and is_upright(building.transform_at(world.now).rotation)):
            continue
        if way.onward or any(volume.spans(a, b) for a, b in stretches for volume in volumes):
            yield from refusing


def _fences(world: World, places: list[Place]) -> SolidSet:
    solids = SolidSet()
    for place in places:
        base_m, room = place.building.position.y, place.room
        bottom_m, top_m = base_m + room.floor, base_m + room.ceiling - FLOOR_MARGIN_M
        solids.append_outline(SolidKind.PRISM, room.name, outline_of(world, place), bottom_m, top_m)
    return solids


def _with_fences(world: World, fences: SolidSet, slices: Slices[Way]) -> Slices[Way]:
    while True:
        with _standing(world, fences):
            way = next_slice(slices)
        if way is not None:
            return way
        yield


@contextmanager
def _standing(world: World, fences: SolidSet) -> Iterator[None]:
    """Nothing else runs within a slice, so nobody else meets them."""
    world.space.add(_FENCES, fences, protects_ground=False)
    try:
        yield
    finally:
        world.space.remove(_FENCES)
