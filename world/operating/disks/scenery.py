"""Builds a disk's towns and graveyards as things of the world's, and takes them down."""

import uuid
from collections import Counter
from collections.abc import Collection, Generator, Iterator, Sequence

from attrs import Factory, define, frozen

from protocol.actions import SaveBlueprint
from protocol.codec import encode
from protocol.components import Transform
from protocol.geometry import from_degrees
from protocol.limits import SEA_LEVEL_M, WORLD_REACH_M
from protocol.values import WORLD_OWNER, BlueprintId, EntityId, PersistenceClass, WorldPosition
from world.core.area import Area, design_area
from world.core.catalogue import Design
from world.core.disks import DiskLabel, Traces
from world.core.entities import is_in_world
from world.core.entity import Entity
from world.core.outcome import THE_WORLD, Refusal
from world.core.tracks import can_move
from world.core.world import World
from world.designs.validation import CheckedDesign, check_design
from world.disks.scenery import lay_out
from world.operating.disks.neighbours import outline_of
from world.rules.authoring import create_design
from world.rules.building import build
from world.rules.earthworks import lift_pads
from world.rules.removal import whole_of
from world.rules.woods import let_woods_return
from world.terrain.pads import RAMP_M

# Disks share a design by having the same draft.
_NAMESPACE = uuid.UUID("b7c9a4d1-52e0-4f6b-8c37-0d1e9f6a3b25")
_LONGEST_LOT_M = 13.0


@frozen
class _Lot:
    blueprint: BlueprintId
    x: float
    z: float
    yaw_deg: float


@define
class Layout:
    places: list[list[_Lot]] = Factory(list)
    drafts: dict[BlueprintId, CheckedDesign] = Factory(dict)


@define
class Built:
    things: list[EntityId] = Factory(list)
    designs: list[BlueprintId] = Factory(list)
    left_out: Counter[str] = Factory(Counter)
    """By the reason."""


def lay_out_all(world: World, label: DiskLabel) -> Generator[None, None, Layout]:
    """Changes nothing, and reads into memory the ground that will be built on."""
    layout = Layout()
    for place in label.scenery:
        lots: list[_Lot] = []
        named: dict[str, BlueprintId] = {}
        for lot in lay_out(place.kind, f"{label.id}/{place.id}"):
            blueprint = lot.design
            if isinstance(draft := blueprint, SaveBlueprint):
                if draft.name not in named:
                    named[draft.name] = BlueprintId(str(uuid.uuid5(_NAMESPACE, encode(draft).decode())))
                    if named[draft.name] not in layout.drafts:
                        layout.drafts[named[draft.name]] = check_design(draft)
                    yield
                blueprint = named[draft.name]
            assert not isinstance(blueprint, SaveBlueprint)
            lots.append(_Lot(blueprint, place.x + lot.x, place.z + lot.z, lot.yaw_deg))
        layout.places.append(lots)
        area = Area.around((lot.x, lot.z) for lot in lots).grown(_LONGEST_LOT_M + RAMP_M)
        for chunk in filter(is_in_world, area.chunks()):
            yield from world.entities.warm(chunk)
            world.entities.populate(chunk)
            yield
    return layout


def build_scenery(world: World, layout: Layout) -> Built:
    """In steps of its own."""
    built = Built(designs=list(layout.drafts))
    with world.step():
        for blueprint, checked in layout.drafts.items():
            if world.catalogue.get(blueprint) is None:
                with world.catalogue.trusting(checked):
                    create_design(world, WORLD_OWNER, checked.draft, blueprint)
    for lots in layout.places:
        # A place's own lots may overlap, as a wall and its gate do.
        taken = list(_taken(world, Area.around((lot.x, lot.z) for lot in lots).grown(_LONGEST_LOT_M)))
        for lot in lots:
            try:
                with world.step():
                    built.things.append(_build_lot(world, lot, taken))
            except Refusal as reason:
                built.left_out[str(reason)] += 1
    return built


def take_down_scenery(world: World, things: Sequence[EntityId]) -> None:
    """Within a step."""
    standing = list(filter(None, map(world.entities.get, things)))
    doomed = [piece for thing in standing for piece in whole_of(world, thing)]
    for piece in doomed:
        world.remove(piece.id)
    for piece in doomed:
        lift_pads(world, None, piece)
    # All together, since each chunk's woods must be generated to be looked at.
    let_woods_return(world, *(_area_of(world, piece) for piece in doomed))


def drop_designs(world: World, designs: Collection[BlueprintId]) -> None:
    """In a step of its own. One stays if anything is built from it, or includes it."""
    with world.step():
        for design in designs:
            is_needed = world.store.count_built_from(design) or world.store.includers(design)
            if not is_needed and world.catalogue.get(design):
                world.catalogue.delete(design)


def pieces_of_scenery(world: World, traces: Traces) -> set[EntityId]:
    return {piece for thing in traces.things for piece in (thing, *world.store.pieces_of(thing))}


def _taken(world: World, area: Area) -> Iterator[Area]:
    for thing in world.entities.touching(filter(is_in_world, area.chunks())):
        if thing.persistence is PersistenceClass.BUILT and not can_move(thing):
            yield _area_of(world, thing)


def _area_of(world: World, thing: Entity) -> Area:
    return design_area(world.entities.design(thing).placement, thing[Transform])


def _build_lot(world: World, lot: _Lot, taken: Sequence[Area]) -> EntityId:
    if max(abs(lot.x), abs(lot.z)) > WORLD_REACH_M - _LONGEST_LOT_M:
        raise Refusal("at the edge of the world")
    design = world.catalogue.newest(world.catalogue.require(lot.blueprint))
    at = WorldPosition(lot.x, round(world.space.ground(lot.x, lot.z), 3), lot.z)
    stands = Transform(at, from_degrees(lot.yaw_deg))
    _require_free(world, design, stands, taken)
    return build(world, THE_WORLD, design, stands).id


def _require_free(world: World, design: Design, stands: Transform, taken: Sequence[Area]) -> None:
    area, outline = design_area(design.placement, stands), outline_of(design.placement, stands)
    if any(prop.overlaps(outline) for prop in world.props.within(area)):
        raise Refusal("inside a building")
    if min(stands.position.y, *(world.space.ground(*corner) for corner in outline)) < SEA_LEVEL_M:
        raise Refusal("in water")
    if any(map(world.store.claim_over, area.chunks())):
        raise Refusal("on claimed land")
    if any(map(area.overlaps, taken)):
        raise Refusal("where something is built")
