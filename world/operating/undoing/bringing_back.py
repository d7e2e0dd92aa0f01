"""Undoing a demolition."""

import uuid
from collections.abc import Iterator

from attrs import evolve

from protocol.components import Physics, Transform, Visual
from protocol.geometry import is_upright
from protocol.lying import Lying
from protocol.values import BlueprintId, OwnerId, Permission
from world.core.area import Area, design_area
from world.core.catalogue import Design
from world.core.entity import Carrying, Embodies, Entity, Newcomer
from world.core.journal import Demolition, Entry, Remains
from world.core.outcome import Actor
from world.core.records import Claim, StoredDesign
from world.core.tracks import can_move
from world.core.world import World
from world.operating.undoing.programming import resume
from world.operating.undoing.scene import Scene
from world.rules.accounts import account_of, is_body
from world.rules.authority import is_in_charge, owner_name
from world.rules.breaking import MENDING_EVENT
from world.rules.crossing import halted
from world.rules.earthworks import lay_pad_again, lift_pads
from world.rules.energy import BATTERY_EVENT
from world.rules.flight import settle
from world.rules.land import chunks_reached
from world.rules.lying.parcels import trace_loans, unpack_parcels
from world.rules.parts import PARTS_EVENT
from world.rules.presence import PARKED_AFTER_TICKS, PARKING_EVENT
from world.rules.routes.joining import rejoin
from world.rules.siting import clear_the_way
from world.rules.walking import is_on_its_own_lap

# Walls that are flush, or a thing set on another, are not in each other's way.
_TOUCHING_M = 0.05


def bring_back(scene: Scene, entry: Entry, demolition: Demolition) -> bool:
    """Returns whether it came back."""
    if scene.began_it(entry.subject):
        if not scene.is_dry:
            with scene.undoing(entry):
                _lift_scars(scene.world, demolition)
        return False
    all_remains = [_at_rest(each, demolition.ticks) for each in demolition.remains]
    things = [each.entity for each in all_remains]
    designs = {
        blueprint: _design_then(scene.world, blueprint, entry) for blueprint in {t.blueprint for t in things}
    }
    found = {blueprint: design for blueprint, design in designs.items() if design}
    main = next((thing for thing in things if thing.id == entry.subject), things[0])
    can_force = False
    if len(found) < len(designs):
        reason = "its design is no longer kept"
    elif main.id != entry.subject and scene.entity(entry.subject) is None:
        reason = f"the composite that it was a piece of ({entry.subject}) has gone"
    elif (reason := next(_obstacles(scene, entry, things, found), "")) and scene.is_forced:
        scene.undone["forced"] += 1
        reason = ""
    else:
        can_force = True
    if reason:
        name = found[main.blueprint].name if main.blueprint in found else main.entity_type
        scene.leave("demolished", main.id, name, main.position, reason, can_force=can_force)
        return False
    scene.undone["brought_back"] += len(things)
    if scene.is_dry:
        for remains in all_remains:
            design = found[remains.entity.blueprint]
            scene.pretend_back(remains, design, design_area(design.placement, remains.entity[Transform]))
        return True
    with scene.undoing(entry):
        _lift_scars(scene.world, demolition)
        for chunk, pad in demolition.pads:
            lay_pad_again(scene.world, chunk, pad)
        _rebuild(scene, entry, all_remains, found)
    return True


def _lift_scars(world: World, demolition: Demolition) -> None:
    """What a claim kept of the things' pads when they went."""
    for remains in demolition.remains:
        lift_pads(world, None, remains.entity)


def _at_rest(remains: Remains, ticks: int) -> Remains:
    """Where it had got to, with its motion left for `halted` to clear."""
    return evolve(remains, entity=remains.entity.having(remains.entity.transform_at(ticks)))


def _design_then(world: World, blueprint: BlueprintId, entry: Entry) -> Design | None:
    journal = world.store.journal
    if not (later := [each for each in journal.about(blueprint) if each.number > entry.number]):
        return world.catalogue.get(blueprint)
    stored = journal.deed(later[-1])
    assert isinstance(stored, StoredDesign)
    return Design(stored)


def _obstacles(
    scene: Scene, entry: Entry, things: list[Entity], designs: dict[BlueprintId, Design]
) -> Iterator[str]:
    for thing in things:
        design, owner = designs[thing.blueprint], scene.heir(thing.owner, entry)
        for chunk in sorted(chunks_reached(design, thing[Transform])):
            claim = scene.claim_over(chunk)
            if claim and claim.serial > entry.serial and not _may_build(scene.world, owner, claim):
                yield f"{owner_name(scene.world, claim.holder)} has since claimed the land"
        area, low, high = _room(thing, design)
        for other in scene.fixed_in(area.chunks(), entry.serial):
            other_area, other_low, other_high = _room(other, scene.design(other))
            if area.overlaps(other_area) and low < other_high and other_low < high:
                yield f"{scene.called(other)} has since been built there"


def _may_build(world: World, owner: OwnerId, claim: Claim) -> bool:
    held = claim.access.public | claim.access.grants.get(owner, Permission.NONE)
    return Permission.BUILD in held or is_in_charge(world, Actor(owner), claim.holder)


def _room(thing: Entity, design: Design) -> tuple[Area, float, float]:
    """What it covers, and between what heights."""
    placement, y = design.placement, thing.position.y
    area = design_area(placement, thing[Transform]).grown(-_TOUCHING_M)
    if is_upright(thing[Transform].rotation):
        return area, y + placement.low.y + _TOUCHING_M, y + placement.high.y - _TOUCHING_M
    reach_m = max(placement.reach_m, -placement.low.y, placement.high.y)
    return area, y - reach_m, y + reach_m


def _rebuild(
    scene: Scene, entry: Entry, all_remains: list[Remains], designs: dict[BlueprintId, Design]
) -> None:
    world = scene.world
    stocked = {old: _stock(scene, entry, design.stored, designs) for old, design in sorted(designs.items())}
    for remains in all_remains:
        was = remains.entity
        design, owner = world.catalogue.require(stocked[was.blueprint]), scene.heir(was.owner, entry)
        again = Entity(was.id, was.entity_type, owner, was.persistence, dict(was.components), was.version + 1)
        thing = halted(world, again)
        thing = thing.having(
            was[Transform], evolve(was[Visual], blueprint=design.id), without=(Carrying, Newcomer)
        )
        if not is_body(world, thing):
            thing = thing.having(without=(Embodies,))
        elif (account := account_of(world, owner)) and not account.is_present:
            world.schedule.set(PARKING_EVENT, thing.id, world.now + PARKED_AFTER_TICKS)
        if not can_move(thing):
            clear_the_way(world, Actor(owner), design, thing[Transform])
        # The first counts as arriving. The second gives it back its standing against claims that were made later.
        world.entities.put(thing)
        world.entities.put(thing)
        _restore_workings(world, thing, remains)
    for remains in all_remains:
        if remains.entity.has(Lying):
            unpack_parcels(world, world.entities.existing(remains.entity.id))
    # Only now, since what lay in a building is not its own again until it has been unpacked.
    for remains in all_remains:
        trace_loans(world, remains.entity)
        if remains.entity.has(Physics):
            settle(world, world.entities.existing(remains.entity.id))
        thing = world.entities.existing(remains.entity.id)
        if is_on_its_own_lap(remains.entity) and not thing.is_travelling:
            rejoin(world, thing)


def _restore_workings(world: World, thing: Entity, remains: Remains) -> None:
    for event in remains.events:
        if event.kind in (BATTERY_EVENT, PARTS_EVENT, MENDING_EVENT):
            world.schedule.set(event.kind, thing.id, max(event.ticks, world.now))
    for shelf, key, text in remains.notes:
        world.machines.notes[thing.id, shelf, key] = text
    if remains.log:
        world.machines.logs[thing.id] = list(remains.log)
    for program in remains.programs:
        resume(world, evolve(program, owner=thing.owner), remains.errands)


def _stock(
    scene: Scene, entry: Entry, stored: StoredDesign, fellows: dict[BlueprintId, Design]
) -> BlueprintId:
    """Has the catalogue hold a design as it was. One that has since been overwritten comes back beside itself."""
    world, was = scene.world, stored.definition
    includes = tuple(
        each for each in was.includes if each.blueprint in fellows or world.catalogue.get(each.blueprint)
    )
    wanted = evolve(was, includes=includes, creator=scene.heir(was.creator, entry))
    if current := world.catalogue.get(was.id):
        if current.definition in (was, wanted):
            return was.id
        copy = BlueprintId(str(uuid.uuid5(uuid.UUID(was.id), repr(wanted))))
        if world.catalogue.get(copy) is None:
            world.catalogue.put(StoredDesign(evolve(wanted, id=copy, version=1, supersedes=None), copy))
        return copy
    is_taken = any(version == was.version for _, version, _ in world.store.versions_in_line(stored.line))
    world.catalogue.put(StoredDesign(wanted, was.id if is_taken else stored.line))
    return was.id
