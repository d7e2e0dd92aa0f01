"""Publishes a town that was built in a copy of the world.

Whatever is slow is done first, in pieces that change nothing. The last piece changes everything.
"""

from collections import defaultdict
from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache
from itertools import islice

from attrs import Factory, define

from protocol.components import Transform
from protocol.values import ChunkId, EntityId
from world.core.area import Area, chunks_near, design_area
from world.core.catalogue import Design
from world.core.deliveries import Delivery, Lot
from world.core.entity import Arrival, Entity
from world.core.naturals import natural_address
from world.core.outcome import THE_WORLD, Refusal
from world.core.residents import FEELING_M, Resident
from world.core.world import World
from world.operating.orders import Report, Work
from world.rules.land import may_build_on, require_build
from world.rules.woods import GROWN_EVENT

OVERTAKEN = "the ground or what stands there changed during the import; import the file again to build it"

# A doorway is chosen for the ground and the solids this far from its wall.
_DOORSTEP_M = 4.0
_LOTS_IN_A_PIECE = 16


def publish(world: World, prepared: str, skip_overtaken: bool) -> Work:
    """`prepared` names a `Delivery`. A lot is overtaken if it would now be built otherwise than it was.

    Unless those are to be skipped, one is enough for nothing to be published.
    """
    with closing(world.store.delivery(prepared)) as delivery:
        town = yield from _read(delivery)
        yield from _look_at_newcomers(world, delivery, town)
        yield from _warm(world, delivery, town)
        if delivery.is_withdrawn:
            raise Refusal("the import was called off")
        return _publish_at_once(world, delivery, town, skip_overtaken)


@define
class _Town:
    lots: list[Lot] = Factory(list)
    things: dict[EntityId, Entity] = Factory(dict)
    touched: dict[EntityId, frozenset[ChunkId]] = Factory(dict)
    grounds: defaultdict[ChunkId, list[tuple[Lot, Area]]] = Factory(lambda: defaultdict(list))
    """By chunk, the areas in which a change matters to a lot."""
    naturals: dict[EntityId, ChunkId] = Factory(dict)
    newcomers: dict[EntityId, Area | None] = Factory(dict)
    """What the solids cover of each thing built since the copy was made."""
    designs: dict[EntityId, Design] = Factory(dict)
    """Placed already, for the things that will be needed in memory."""

    def lots_near(self, changed: Iterable[Area]) -> Iterator[Lot]:
        for area in changed:
            for chunk in area.chunks():
                yield from (lot for lot, ground in self.grounds.get(chunk, ()) if ground.overlaps(area))


def _read(delivery: Delivery) -> Generator[None, None, _Town]:
    town, lots = _Town(), delivery.lots()
    while piece := list(islice(lots, _LOTS_IN_A_PIECE)):
        town.lots += piece
        for lot in piece:
            for identity, area in zip(lot.things, lot.areas, strict=True):
                town.things[identity], town.touched[identity] = delivery.thing(identity)
                ground = area.grown(_DOORSTEP_M)
                for chunk in ground.chunks():
                    town.grounds[chunk].append((lot, ground))
            town.naturals |= {each: address[0] for each in lot.clears if (address := natural_address(each))}
        yield
    return town


def _look_at_newcomers(world: World, delivery: Delivery, town: _Town) -> Iterator[None]:
    for identity in delivery.built_since(town.grounds) - town.newcomers.keys():
        if newcomer := world.entities.get(identity):
            design = world.entities.design(newcomer)
            area = design_area(design.placement, newcomer[Transform])
            town.newcomers[identity] = area if design.has_solid_parts else None
        yield


def _warm(world: World, delivery: Delivery, town: _Town) -> Iterator[None]:
    """Only saves time later, so nothing goes wrong if what is in memory changes meanwhile."""
    busy = delivery.with_movers(town.grounds)
    yield
    felt = [area for area in _solid_areas(town.lots) if _is_felt(area, busy)]
    for chunk in chunks_near(felt, FEELING_M):
        yield from world.entities.warm(chunk)
        world.entities.recall(chunk)
    for identity, thing in town.things.items():
        if any(map(world.entities.is_recalled, town.touched[identity])):
            design = town.designs[identity] = Design(delivery.design(thing.blueprint))
            _ = design.solids, design.has_solid_parts, thing.json
            yield


def _publish_at_once(world: World, delivery: Delivery, town: _Town, skip_overtaken: bool) -> Report:
    here = delivery.already_here(town.things)
    overtaken = _overtaken(world, delivery, town) | {
        lot.number for lot in town.lots if not here.isdisjoint(lot.things)
    }
    if overtaken and not skip_overtaken:
        return {"is_published": False}
    may_build = cache(lambda chunk: may_build_on(world, THE_WORLD, chunk))
    lots, already_there, skipped = [], [], []
    for lot in town.lots:
        if here.issuperset(lot.things):
            already_there.append(lot.number)
        elif not all(map(may_build, lot.reaches)):
            skipped.append((lot.number, _why_refused(world, lot)))
        elif lot.number in overtaken:
            skipped.append((lot.number, OVERTAKEN))
        else:
            lots.append(lot)
    if lots:
        cleared = {each for lot in lots for each in lot.clears if may_build(town.naturals[each])}
        _build(world, delivery, town, lots, sorted(cleared))
    return {"is_published": True, "already_there": already_there, "skipped": skipped}


def _overtaken(world: World, delivery: Delivery, town: _Town) -> set[int]:
    for _ in _look_at_newcomers(world, delivery, town):
        pass
    beside_newcomers = town.lots_near(filter(None, town.newcomers.values()))
    on_new_ground = town.lots_near(delivery.regraded_since(town.grounds))
    return {lot.number for lot in beside_newcomers if lot.is_solid} | {lot.number for lot in on_new_ground}


def _why_refused(world: World, lot: Lot) -> str:
    try:
        for chunk in lot.reaches:
            require_build(world, THE_WORLD, [chunk])
    except Refusal as refusal:
        return str(refusal)
    raise AssertionError("nothing refuses it")


def _build(
    world: World, delivery: Delivery, town: _Town, lots: Sequence[Lot], cleared: Sequence[EntityId]
) -> None:
    things = [town.things[identity] for lot in lots for identity in lot.things]
    unseen = {each for each in cleared if not world.entities.is_populated(town.naturals[each])}
    busy = delivery.with_movers(town.grounds)
    try:
        with world.script_event(), world.step():
            arrival = Arrival(world.next_serial())
            delivery.unload(things, unseen, arrival.serial)
            for natural in cleared:
                if natural in unseen:
                    world.schedule.cancel(GROWN_EVENT, natural)
                elif world.entities.in_memory(natural):
                    world.remove(natural)
            world.announce(things, _solid_areas(lots), lambda area: _is_felt(area, busy))
            for thing in things:
                if design := town.designs.get(thing.id):
                    world.catalogue.remember(design)
                if any(map(world.entities.is_recalled, town.touched[thing.id])):
                    design = design or world.entities.design(thing)
                    touched = town.touched[thing.id]
                    world.entities.admit(Resident.of(thing.having(arrival), design, touched))
    except Exception:
        # A chunk that was populated within the step lacks trees that the store now has again.
        for chunk in {town.naturals[each] for each in unseen}:
            world.entities.depopulate(chunk)
            world.space.forget(chunk.x, chunk.z)
        raise


def _solid_areas(lots: Iterable[Lot]) -> list[Area]:
    return [area for lot in lots if lot.is_solid for area in lot.areas]


def _is_felt(area: Area, busy: Collection[ChunkId]) -> bool:
    return bool(busy) and any(chunk in busy for chunk in area.grown(FEELING_M).chunks())
