"""The quotas on the size of an account's things and designs."""

import weakref

from attrs import evolve

from protocol.actions import (
    DeleteBlueprint,
    DemolishEntity,
    SetPublicAccess,
    SpawnBlueprint,
    TeleportEntity,
    TransferItems,
)
from protocol.blueprints import BlueprintPart, SvgMaterial
from protocol.components import Inventory, Item, Movement
from protocol.routes import Lap, Route, RoutePoint
from protocol.values import EMPTY_ID, Permission, WorldPosition
from tests.support.agents import Hired
from tests.support.machines import machine, refusal_of, result_of
from tests.support.sharing import at, chest, fresh_world, players
from tests.support.worlds import box, draft, part, run_for
from world.core import catalogue
from world.core.bulk import FREE_BYTES_A_THING, Bulk
from world.core.entity import Thwarted
from world.core.world import Quotas
from world.designs.heft import heft_bytes
from world.designs.shipped import shipped_id

BOOKS = tuple(Item(f"Book {number}", 1, description="é" * 200) for number in range(8))


def laden_design(player):
    return player.design(box("chest", (0, 0.25, 0), (0.5, 0.5, 0.5)), components=[Inventory(16, BOOKS)])


def bulk_of(world, identity):
    return len(world.entities.existing(identity).components_json().encode()) - FREE_BYTES_A_THING


def test_it_is_met_to_the_byte_and_small_things_are_free():
    ada, bo = players(world := fresh_world(quotas=Quotas()), "ada", "bo")
    design = laden_design(ada)
    first = ada.spawn(design, (10, 10, 10))
    each = bulk_of(world, first)
    assert each > 1_000

    world.quotas = Quotas(thing_bytes=2 * each - 1)
    assert f"{2 * each - 1:,} bytes" in ada.refused(SpawnBlueprint(design, at(20, 10)))
    assert world.store.count_entities(ada.actor.owner) == 1
    world.quotas = Quotas(thing_bytes=2 * each)
    ada.spawn(design, (20, 10, 10))
    assert "bytes" in ada.refused(SpawnBlueprint(design, at(30, 10)))
    ada.spawn("Crate", (40, 10, 10))
    bo.spawn(design, (50, 10, 10))

    ada.do(DemolishEntity(first, with_contents=True))
    ada.spawn(design, (30, 10, 10))
    # As after a restart.
    world._bulk = Bulk(world.store)
    assert "bytes" in ada.refused(SpawnBlueprint(design, at(10, 10)))


def test_neither_an_agent_nor_a_friend_gets_round_it_and_a_thing_can_be_lightened():
    ada, bo = players(world := fresh_world(quotas=Quotas()), "ada", "bo")
    design, wren = laden_design(ada), Hired(ada)
    full, gift = ada.spawn(design, (10, 10, 10)), chest(bo, 11, 10, Item("Atlas", 1))
    for thing, owner in ((full, ada), (gift, bo)):
        owner.do(SetPublicAccess(Permission.HANDLE, entity=thing))
    world.quotas = Quotas(thing_bytes=100)

    assert "bytes" in wren.refused(SpawnBlueprint(design, at(20, 10)))
    assert "bytes" in bo.refused(TransferItems(gift, full, "Atlas", 1))
    ada.do(TransferItems(full, gift, "Book 0", 1))
    assert bulk_of(world, full) > 100
    ada.do(TeleportEntity(ada.body((5, 10, 5)), at(6, 6)))


def test_an_account_has_room_for_as_many_of_the_largest_shipped_thing_as_it_may_own():
    [ada] = players(world := fresh_world(), "ada")
    bird = ada.spawn(shipped_id("Bird"), (0, 10, 0))
    assert 0 < bulk_of(world, bird) * Quotas().things < Quotas().thing_bytes


def decks(count, **others):
    return [box(f"deck{number}", (0, number, 0), (100, 0.1, 100), **others) for number in range(count)]


def test_wide_parts_are_counted_to_the_byte_whoever_designed_them():
    ada, bo = players(world := fresh_world(quotas=Quotas()), "ada", "bo")
    each = heft_bytes(decks(4))
    assert each == heft_bytes(decks(4, solid=False)) > 0
    tower = bo.design(*decks(4))
    pair = bo.design(*decks(4), includes=[BlueprintPart(tower, WorldPosition(200.0, 0.0, 0.0))])

    world.quotas = Quotas(part_bytes=2 * each - 1)
    assert f"would add {2 * each:,}" in ada.refused(SpawnBlueprint(pair, at(0, 0)))
    world.quotas = Quotas(part_bytes=2 * each)
    built = ada.spawn(pair, (0, 10, 0))
    for builder in (ada, Hired(ada)):
        assert f"{2 * each:,} bytes of memory" in builder.refused(SpawnBlueprint(tower, at(500, 500)))
    ada.spawn("House", (900, 10, 900))
    bo.spawn(tower, (500, 10, 500))
    ada.do(DemolishEntity(built))
    ada.spawn(tower, (0, 10, 0))


def test_each_stretch_of_a_ribbon_counts_for_more_than_a_box_unless_it_is_draped():
    def ribbon(**others):
        return part("path", "Ribbon", (0, 0, 0), (1, 1, 1), path=[(0, z) for z in range(201)], **others)

    boxes = [box(f"slab{z}", (0, 0, z), (1, 1, 1)) for z in range(200)]
    assert heft_bytes([ribbon()]) > heft_bytes(boxes) + 200 * 100
    assert heft_bytes([ribbon(draped=True)]) == 0


def test_once_designs_fill_their_quota_no_more_is_saved_but_one_can_be_revised():
    ada, bo = players(world := fresh_world(quotas=Quotas()), "ada", "bo")
    large = ada.design(*decks(20))
    size = world.store._db.value("SELECT octet_length(definition) FROM designs WHERE id = ?", large)

    world.quotas = Quotas(design_bytes=size)
    for author in (ada, Hired(ada)):
        assert f"{size:,} bytes of designs" in author.refused(draft(*decks(1)))
    bo.design(*decks(1))
    world.quotas = Quotas(design_bytes=size + 1)
    small = ada.design(*decks(1))
    assert "bytes of designs" in ada.refused(draft(*decks(2)))

    world.quotas = Quotas(design_bytes=size)
    assert "bytes of designs" in ada.refused(evolve(draft(*decks(3)), revises=small))
    ada.do(evolve(draft(*decks(19)), revises=large))
    ada.do(DeleteBlueprint(large))
    ada.design(*decks(2))


def test_drawings_count_towards_the_size_of_designs():
    ada, bo = players(world := fresh_world(quotas=Quotas(design_bytes=5_000)), "ada", "bo")
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">%s</svg>' % (
        '<rect width="1" height="1" fill="#123456"/>' * 120
    )
    plain = draft(*decks(1))
    ada.do(plain)
    drawn = ada.do(evolve(plain, visual=evolve(plain.visual, materials=(SvgMaterial(EMPTY_ID, "a", svg),))))
    assert "bytes of designs" in ada.refused(plain)
    bo.do(plain)
    ada.do(evolve(plain, revises=drawn.design.id))
    ada.do(plain)
    assert world.store.count_designs(ada.actor.owner) == 3


def test_a_script_does_not_get_round_it():
    [ada] = players(world := fresh_world(quotas=Quotas()), "ada")
    thing = machine(ada, "", Inventory(16, BOOKS), Movement())
    world.quotas = Quotas(thing_bytes=bulk_of(world, thing) + 600)
    points = "{" + ", ".join(f"{{ x = {x}, z = {x % 2} }}" for x in range(12)) + "}"
    assert "bytes" in refusal_of(ada, thing, f"world.follow({{ points = {points} }})")
    assert not world.entities.existing(thing).has(Lap)

    world.quotas = Quotas()
    laden = ada.spawn(laden_design(ada), (5, 10, 5))
    poser = machine(ada, "", at=(6, 10, 5))
    ada.do(SetPublicAccess(Permission.MODIFY, entity=laden))
    world.quotas = Quotas(thing_bytes=1)
    assert "bytes" in refusal_of(ada, poser, f'world.setPart("chest", {{ turn = 10 }}, "{laden}")')


def test_a_lap_that_grows_past_it_once_the_way_is_open_is_stopped():
    ada, bo = players(world := fresh_world(quotas=Quotas(thing_bytes=2_000)), "ada", "bo")
    route = Route(tuple(RoutePoint(float(x), float(x % 2)) for x in range(0, 150, 3)), mode="shuttle")
    for quota, goes_on in ((2_000, False), (20_000, True)):
        world.quotas = Quotas(thing_bytes=quota)
        wall = bo.build(box("wall", (0, 2, 0), (1, 4, 20)), at=(5, 10, 0))
        walker = ada.build(box("body", (0, 0.5, 0), (0.3, 1, 0.3)), components=[route])
        assert world.entities.existing(walker)[Lap].blocked
        bo.do(DemolishEntity(wall))
        run_for(world, 1)
        now = world.entities.existing(walker)
        assert (now.has(Lap), now.has(Thwarted)) == (goes_on, not goes_on)
        assert bulk_of(world, walker) <= quota
        ada.do(DemolishEntity(walker))


def test_a_posed_thing_keeps_no_parts_of_its_own_and_stands_as_posed():
    [ada] = players(world := fresh_world(), "ada")
    corner = part("corner", "Prism", (0, 0, 5), (2, 0.2, 2), path=[(0, 0), (1, 0), (0, 1)], parent="deck")
    thing = machine(ada, "", parts=[box("deck", (0, 0.1, 0), (2, 0.2, 2)), corner])
    result_of(ada, thing, 'world.setPart("deck", { axis = "x", slide = 10 })')
    resident = world.entities._residents[thing]
    assert not resident.placement.parts
    for _ in range(2):
        assert world.space.support(10, 10, 0) == (thing, "deck")
        assert world.space.support(10.5, 10, 5.5) == (thing, "corner")
        assert world.space.support(0, 10, 0) is world.space.support(11.5, 10, 6.5) is None
        resident.stand_solids(world.space)


def test_fewer_large_designs_than_small_ones_stay_in_memory_unused(monkeypatch):
    monkeypatch.setattr(catalogue, "_RECENT_PARTS_KEPT", 50)
    [ada] = players(world := fresh_world(), "ada")
    for parts, kept in ((20, [False, False, True, True]), (2, [True] * 4)):
        held = [weakref.ref(world.catalogue.require(ada.design(*decks(parts)))) for _ in range(4)]
        assert [design() is not None for design in held] == kept
