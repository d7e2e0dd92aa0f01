"""Reads into memory, in slices, what an action is about to need, so that its one step is short. It changes nothing."""

import contextlib

from attrs import evolve

from protocol.actions import Action, DemolishEntity, EvictEntity, SaveBlueprint, SpawnBlueprint
from protocol.components import Group, Transform
from protocol.geometry import add, compose, normalised, rotate
from protocol.limits import CHUNKS_PER_REGION, HEIGHTMAP_SPACING_M
from protocol.values import BlueprintId, EntityId, OwnerId, Permission
from world.core.area import design_area
from world.core.catalogue import Design
from world.core.entities import is_in_world
from world.core.outcome import Actor, Refusal
from world.core.regions import MOST_UNWATCHED_REGIONS
from world.core.world import World
from world.designs.limits import MAX_INCLUDES
from world.rules.authority import require_permission
from world.rules.bounds import require_in_world
from world.rules.composites import Piece, each_piece
from world.rules.eviction import trespassers, way_off
from world.rules.routes.joining import chunks_of_routes
from world.rules.slicing import Slicer, Slices
from world.terrain.pads import RAMP_M

PREPARED_FOR = SpawnBlueprint, SaveBlueprint, DemolishEntity, EvictEntity

Place = tuple[Design, Transform]

# Any more would only push the first out of memory again.
_MOST_CHUNKS = MOST_UNWATCHED_REGIONS * CHUNKS_PER_REGION**2
_PAD_M = RAMP_M + 2 * HEIGHTMAP_SPACING_M
"""How far beyond a design cutting its pad looks."""


def prepare(world: World, actor: Actor, action: Action) -> Slices[list[Design]]:
    """Returns the designs, which stay in memory while they are held. Refusing is left to the action."""
    held: list[Design] = []
    if actor.owner is not None and isinstance(action, PREPARED_FOR):
        slicer = Slicer(world, _MOST_CHUNKS)
        with contextlib.suppress(Refusal):
            if isinstance(action, SpawnBlueprint):
                yield from _for_building(world, slicer, action, held)
            elif isinstance(action, DemolishEntity):
                yield from _for_demolishing(world, slicer, actor, action, held)
            elif isinstance(action, EvictEntity):
                yield from _for_evicting(world, slicer, actor.owner, action, held)
            else:
                for include in action.includes[:MAX_INCLUDES]:
                    yield from _read_pieces(world, slicer, include.blueprint, held)
    return held


def _read_pieces(
    world: World, slicer: Slicer, blueprint: BlueprintId, held: list[Design]
) -> Slices[list[Piece]]:
    pieces = []
    for piece in each_piece(world, world.catalogue.require(blueprint)):
        pieces.append(piece)
        if piece.design not in held:
            held.append(piece.design)
            if not piece.design.is_worked_out:
                yield from slicer.count_design(piece.design)
    return pieces


def _for_building(world: World, slicer: Slicer, action: SpawnBlueprint, held: list[Design]) -> Slices[None]:
    require_in_world("Position", action.position)
    pieces = yield from _read_pieces(world, slicer, action.blueprint, held)
    for design in held:
        yield from _work_out(slicer, design)
    if (rotation := normalised(action.rotation)) is None:
        return
    places = [
        (
            it.design,
            Transform(add(action.position, rotate(rotation, it.offset)), compose(rotation, it.rotation)),
        )
        for it in pieces
    ]
    if len(pieces) > 1:
        yield from _load_under(slicer, places)
    yield from slicer.load(filter(is_in_world, chunks_of_routes(places)))


def _for_demolishing(
    world: World, slicer: Slicer, actor: Actor, action: DemolishEntity, held: list[Design]
) -> Slices[None]:
    entity = world.entities.require(action.entity)
    if entity.has(Group):
        require_permission(world, actor, entity, Permission.DESTROY)
        places = yield from _fetch_pieces(world, slicer, entity.id, held)
        yield from _load_under(slicer, places)


def _for_evicting(
    world: World, slicer: Slicer, holder: OwnerId, action: EvictEntity, held: list[Design]
) -> Slices[None]:
    """The step makes the same search, and finds all that it looks at in memory."""
    if group := world.entities.require(action.entity).get(Group):
        yield from _fetch_pieces(world, slicer, group.root, held)
    pieces = trespassers(world, world.entities.require(action.entity), holder)
    places = [(world.entities.design(piece), piece[Transform]) for piece in pieces]
    shift = yield from way_off(world, slicer, pieces, holder)
    shifted = [(design, evolve(place, position=add(place.position, shift))) for design, place in places]
    yield from _load_under(slicer, [*places, *shifted])


def _fetch_pieces(world: World, slicer: Slicer, root: EntityId, held: list[Design]) -> Slices[list[Place]]:
    """Of a composite that stands, less any that go in the meantime."""
    places = []
    for identity in world.store.pieces_of(root):
        is_stored = world.entities.in_memory(identity) is None
        if piece := world.entities.get(identity):
            held.append(design := world.entities.design(piece))
            places.append((design, piece[Transform]))
            if is_stored:
                yield from slicer.count_design(design)
            yield from _work_out(slicer, design)
    return places


def _work_out(slicer: Slicer, design: Design) -> Slices[None]:
    for _ in design.work_out():
        yield from slicer.count_design(design)


def _load_under(slicer: Slicer, places: list[Place]) -> Slices[None]:
    for design, place in places:
        yield from slicer.load(
            filter(is_in_world, design_area(design.placement, place).grown(_PAD_M).chunks())
        )
