"""Reads into memory, in slices, what an action is about to need, so that its one step is short. It changes nothing."""

import contextlib

from protocol.actions import Action, EvictEntity, SaveBlueprint, SpawnBlueprint
from protocol.components import Transform
from protocol.geometry import add, compose, normalised, rotate
from protocol.limits import SEA_LEVEL_M
from protocol.values import BlueprintId, ChunkId, OwnerId
from world.core.area import design_area
from world.core.catalogue import Design
from world.core.entities import is_in_world
from world.core.outcome import Actor, Refusal
from world.core.world import World
from world.designs.limits import MAX_INCLUDES
from world.rules.bounds import require_in_world
from world.rules.composites import Piece, each_piece
from world.rules.eviction import outward
from world.rules.land import claims_under
from world.rules.routes.joining import chunks_of_routes
from world.rules.slicing import Slicer, Slices
from world.terrain.pads import RAMP_M

PREPARED_FOR = SpawnBlueprint, SaveBlueprint, EvictEntity


def prepare(world: World, actor: Actor, action: Action) -> Slices[list[Design]]:
    """Returns the designs, which stay in memory while they are held. Refusing is left to the action."""
    held: list[Design] = []
    if actor.owner is not None and isinstance(action, PREPARED_FOR):
        slicer = Slicer(world)
        with contextlib.suppress(Refusal):
            if isinstance(action, SpawnBlueprint):
                yield from _for_building(world, slicer, action, held)
            elif isinstance(action, EvictEntity):
                yield from _for_evicting(world, slicer, actor.owner, action)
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
        for _ in design.work_out():
            yield from slicer.count_design(design)
    if (rotation := normalised(action.rotation)) is None:
        return
    places = [
        (
            it.design,
            Transform(add(action.position, rotate(rotation, it.offset)), compose(rotation, it.rotation)),
        )
        for it in pieces
    ]
    for design, place in places if len(pieces) > 1 else ():
        yield from slicer.load(
            filter(is_in_world, design_area(design.placement, place).grown(RAMP_M).chunks())
        )
    yield from slicer.load(filter(is_in_world, chunks_of_routes(places)))


def _for_evicting(world: World, slicer: Slicer, holder: OwnerId, action: EvictEntity) -> Slices[None]:
    """The ground as far as the nearest that is dry and unclaimed."""
    entity = world.entities.require(action.entity)
    is_unclaimed: dict[ChunkId, bool] = {}
    for east, north in outward() if claims_under(world, entity, holder) else ():
        x, z = entity.position.x + east, entity.position.z + north
        chunk = ChunkId.containing(x, z)
        if chunk not in is_unclaimed:
            is_unclaimed[chunk] = is_in_world(chunk) and world.store.claim_over(chunk) is None
            if is_in_world(chunk):
                yield from slicer.load_ground(chunk)
        if is_unclaimed[chunk] and world.space.ground(x, z) >= SEA_LEVEL_M:
            return
