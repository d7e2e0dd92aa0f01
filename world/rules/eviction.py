"""Moving somebody else's thing off a claim. A holder may not demolish it, so this is the remedy."""

import math
from collections.abc import Callable, Iterator
from functools import cache

from protocol.actions import EvictEntity
from protocol.components import Group, Physics, Transform
from protocol.geometry import add, is_upright
from protocol.limits import HEIGHTMAP_SPACING_M, SEA_LEVEL_M, WORLD_REACH_M
from protocol.values import ChunkId, OwnerId, PersistenceClass, WorldPosition
from world.core.area import Area, box_area, design_area
from world.core.entity import Entity, Goal, Parked
from world.core.outcome import Actor, Outcome, Refusal
from world.core.tracks import can_move
from world.core.world import World
from world.rules.authority import is_in_charge, name_of, owner_of, require_account
from world.rules.building import vacate
from world.rules.crossing import halted
from world.rules.flight import settle
from world.rules.land import came_after, claims_under, may_build_on
from world.rules.rooms.conditions import first_refusal, walks
from world.rules.siting import clear_the_way, meet_the_hill
from world.rules.slicing import Slicer, Slices, all_at_once
from world.terrain.pads import RAMP_M

FURTHEST_M = 2_000
_STRIDE_M = 4
_ELBOW_ROOM_M = 1
_PAD_SPREADS_M = RAMP_M + HEIGHTMAP_SPACING_M
_BEARINGS = [(math.sin(math.tau * n / 16), math.cos(math.tau * n / 16)) for n in range(16)]
# Looking at solids means loading chunks, so only this many lawful places are tried for room.
_MOST_PLACES_TRIED = 64
_WORK_FOR_A_LOOK = 40


def evict_entity(world: World, actor: Actor, action: EvictEntity) -> Outcome:
    holder, entity = require_account(actor), world.entities.require(action.entity)
    pieces = [halted(world, piece) for piece in trespassers(world, entity, holder)]
    shift = all_at_once(way_off(world, Slicer(world, most_chunks=math.inf), pieces, holder))
    # Parked, the pieces protect no ground while their old pads are lifted and their new ones cut.
    for piece in pieces:
        world.entities.put(piece.having(Parked()))
    vacate(world, actor, pieces)
    for piece in pieces:
        _set_down(world, piece, Transform(add(piece.position, shift), piece[Transform].rotation))
    for piece in pieces:
        if piece.has(Physics):
            settle(world, world.entities.require(piece.id))
    return Outcome(entity=world.entities.require(entity.id))


def trespassers(world: World, entity: Entity, holder: OwnerId) -> list[Entity]:
    """All that goes when a thing is evicted. Refuses if it may stay."""
    name = name_of(world, entity)
    if entity.persistence is PersistenceClass.NATURAL:
        raise Refusal(f"{name} was not built; remove_natural takes it away")
    pieces = _fixed_together(world, entity)
    trespasses = [(piece, claim) for piece in pieces for claim in claims_under(world, piece, holder)]
    if not trespasses:
        raise Refusal(f"{name} is not on land that you hold")
    if not any(came_after(world, piece, claim) for piece, claim in trespasses):
        raise Refusal(f"{name} was there before your claim was made, so it may stay")
    return [*pieces, *_loose_among(world, pieces)]


def _fixed_together(world: World, entity: Entity) -> list[Entity]:
    """A composite's fixed pieces move as one. A piece that can travel may be anywhere, and answers for itself."""
    if can_move(entity):
        return [entity]
    return [piece for piece in _fellows(world, entity) if not can_move(piece)]


def _loose_among(world: World, pieces: list[Entity]) -> list[Entity]:
    """The pieces that could have left a composite and have not, such as its furniture, or one going up or down."""
    if can_move(pieces[0]):
        return []
    areas = [_room_for(world, piece) for piece in pieces]
    return [
        piece
        for piece in _fellows(world, pieces[0])
        if can_move(piece)
        and not (piece.has(Goal) or piece.is_flying)
        and any(area.contains(piece.position.x, piece.position.z) for area in areas)
    ]


def _fellows(world: World, entity: Entity) -> list[Entity]:
    """The root first."""
    group = entity.get(Group)
    if group is None:
        return [entity]
    pieces = map(world.entities.require, world.store.pieces_of(group.root))
    return sorted(pieces, key=lambda piece: piece.id != group.root)


def _room_for(world: World, piece: Entity) -> Area:
    at, box = piece.position, box_area(*world.entities.design(piece).envelope_box, piece[Transform])
    return Area.around([(at.x, at.z), (box.west, box.south), (box.east, box.north)])


def way_off(world: World, slicer: Slicer, pieces: list[Entity], holder: OwnerId) -> Slices[WorldPosition]:
    """The shortest shift to dry ground where the owner may build, with room if any is near. It changes nothing."""
    root, owner = pieces[0].position, Actor(pieces[0].owner)
    # Piece by piece, since a composite's pieces can stand far apart, with the whole claim between them.
    rooms = [_room_for(world, piece).grown(_ELBOW_ROOM_M) for piece in pieces]
    grounds = rooms[:] if can_move(pieces[0]) else [room.grown(_PAD_SPREADS_M) for room in rooms]

    @cache
    def is_open(chunk: ChunkId) -> bool:
        is_holders = is_in_charge(world, Actor(holder), owner_of(world, chunk))
        return not is_holders and may_build_on(world, owner, chunk)

    def is_lawful(area: Area) -> bool:
        is_in_world = max(-area.west, -area.south, area.east, area.north) <= WORLD_REACH_M
        return is_in_world and all(map(is_open, area.chunks()))

    def is_let_in(east: float, north: float) -> bool:
        """Or the room would turn it back on to the claim."""
        x, z = root.x + east, root.z + north
        there = WorldPosition(x, world.space.ground(x, z), z)
        return not (walks(pieces[0]) and first_refusal(world, pieces[0], there))

    built_areas: dict[ChunkId, list[Area]] = {}

    def have_room(east: float, north: float) -> Slices[bool]:
        for place, area in enumerate(rooms):
            room = area.shifted(east, north)
            for chunk in room.chunks():
                if chunk not in built_areas:
                    yield from slicer.load([chunk])
                    built_areas[chunk] = _built_areas(world, chunk)
                yield from slicer.make_room(_WORK_FOR_A_LOOK)
                if any(map(room.overlaps, built_areas[chunk])):
                    rooms.insert(0, rooms.pop(place))
                    return False
        return True

    lawful: list[tuple[float, float]] = []
    seen: set[ChunkId] = set()
    for east, north in _outward():
        x, z = root.x + east, root.z + north
        if max(abs(x), abs(z)) > WORLD_REACH_M:
            continue
        if (chunk := ChunkId.containing(x, z)) not in seen:
            seen.add(chunk)
            yield from slicer.load_ground(chunk)
        if world.space.ground(x, z) < SEA_LEVEL_M:
            continue
        yield from slicer.make_room(_WORK_FOR_A_LOOK)
        if _all_pass(is_lawful, grounds, east, north) and is_let_in(east, north):
            lawful.append((east, north))
            yield from slicer.make_room(_WORK_FOR_A_LOOK * len(grounds))
            if (yield from have_room(east, north)):
                break
            if len(lawful) == _MOST_PLACES_TRIED:
                lawful.append(lawful[0])
                break
    if not lawful:
        raise Refusal(f"there is no free dry ground within {FURTHEST_M / 1000:g} km to move it to")
    east, north = lawful[-1]
    return WorldPosition(east, world.space.ground(root.x + east, root.z + north) - root.y, north)


def _outward() -> Iterator[tuple[float, float]]:
    """The shifts that are tried, the shortest first."""
    for distance_m in range(_STRIDE_M, FURTHEST_M + 1, _STRIDE_M):
        for east, north in _BEARINGS:
            yield round(east * distance_m), round(north * distance_m)


def _all_pass(test: Callable[[Area], bool], areas: list[Area], east: float, north: float) -> bool:
    """Once shifted. One that fails goes to the front, since it is likely to fail the next shift too."""
    for place, area in enumerate(areas):
        if not test(area.shifted(east, north)):
            areas.insert(0, areas.pop(place))
            return False
    return True


def _built_areas(world: World, chunk: ChunkId) -> list[Area]:
    return [
        design_area(world.entities.design(other).placement, other[Transform])
        for other in world.entities.touching([chunk])
        if other.persistence is PersistenceClass.BUILT
    ]


def _set_down(world: World, entity: Entity, transform: Transform) -> None:
    design, owner = world.entities.design(entity), Actor(entity.owner)
    if not can_move(entity):
        clear_the_way(world, owner, design, transform)
    if is_upright(transform.rotation):
        transform = meet_the_hill(world, owner, entity.id, design, transform)
    world.entities.put(entity.having(transform))
