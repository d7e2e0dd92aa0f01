"""The holder's claim is chunk (1, 0): X from 128 to 256, and Z from 0 to 128."""

import math

import pytest
from pytest import approx

from protocol.actions import (
    DemolishEntity,
    EvictEntity,
    InspectEntity,
    SetAccess,
    SetPublicAccess,
    TeleportEntity,
)
from protocol.blueprints import BlueprintPart
from protocol.components import Movement
from protocol.values import ChunkId, Permission
from tests.support.flying import pebble, throw
from tests.support.sharing import (
    at,
    chest,
    claim,
    fresh_world,
    held_on,
    players,
    refused_unchanged,
    restarted,
    stacks_in,
)
from tests.support.worlds import Player, box, grid, make_world, position_of, run_for, run_until_still
from world.designs.shipped import shipped_id

CLAIM = ChunkId(1, 0)
HUT = box("hut", (0, 1.5, 0), (6, 3, 6))
CART = box("cart", (0, 0.5, 0), (1, 1, 1))


@pytest.fixture
def world():
    return fresh_world()


def open_claim(holder):
    claim(holder, (1, 0))
    holder.do(SetPublicAccess(Permission.BUILD | Permission.TELEPORT, at=at(130, 5)))
    return holder


@pytest.fixture
def holder(world):
    return open_claim(Player(world, "holder"))


def is_off(world, entity, reach_m=0):
    x, _, z = position_of(world, entity)
    return not (128 - reach_m < x < 256 + reach_m and -reach_m < z < 128 + reach_m)


def test_a_holder_cannot_demolish_but_can_evict_with_goods_and_grants_kept(world, player, holder):
    thing = chest(player, 140, 60, ("ore", 5))
    player.do(SetAccess("holder", Permission.MODIFY, entity=thing))
    goods = stacks_in(world, thing)
    assert "needs Destroy" in holder.refused(DemolishEntity(thing, with_contents=True))
    evicted = holder.do(EvictEntity(thing)).entity
    assert is_off(world, thing, 0.25)
    assert math.dist(position_of(world, thing), (140, 10, 60)) <= 24
    assert (evicted.owner, stacks_in(world, thing)) == (player.actor.owner, goods)
    assert Permission.MODIFY in held_on(holder, thing)
    assert "not on land" in refused_unchanged(holder, EvictEntity(thing))


def test_a_walking_body_is_stopped_and_put_off(world, player, holder):
    body = player.body((120, 10, 60))
    player.set_off(body, 200, 60)
    assert "not on land" in holder.refused(EvictEntity(body))
    run_for(world, 20)
    holder.do(EvictEntity(body))
    run_until_still(world)
    assert is_off(world, body)


def test_what_was_there_first_stays_until_it_moves_sideways(tmp_path):
    world = make_world(path=tmp_path / "w")
    guest, holder = players(world, "guest", "holder")
    hut, body, ball = (
        guest.build(HUT, at=(140, 10, 60)),
        guest.body((150, 10, 60)),
        pebble(guest, (160, 10, 60)),
    )
    claim(holder, (1, 0))
    guest.do(SetPublicAccess(Permission.NONE, entity=hut))
    throw(guest, ball, 0, 10, 0)
    run_for(world, 1)
    world = restarted(world, tmp_path / "w", guest, holder)
    for thing in (hut, body, ball):
        assert "there before" in refused_unchanged(holder, EvictEntity(thing))
    guest.set_off(body, 170, 70)
    run_for(world, 1)
    holder.do(EvictEntity(body))


def test_a_thing_stored_before_there_were_claims_was_there_first(tmp_path):
    world = make_world(path=tmp_path / "w")
    guest, holder = players(world, "guest", "holder")
    hut = guest.build(HUT, at=(140, 10, 60))
    world.store._db.change("UPDATE entities SET components = json_remove(components, '$.arrival')")
    restarted(world, tmp_path / "w", guest, holder)
    claim(holder, (1, 0))
    assert "evict" not in [button.id for button in holder.do(InspectEntity(hut)).affordances]
    assert "there before" in holder.refused(EvictEntity(hut))


def test_an_overhang_is_enough(world, player, holder):
    hut = player.build(HUT, at=(126, 10, 60))
    holder.do(EvictEntity(hut))
    assert is_off(world, hut, 3)


def test_a_composite_moves_whole_with_its_furniture_whichever_piece_is_named(world, player, holder):
    includes = BlueprintPart(shipped_id("House")), BlueprintPart(shipped_id("Crate"), at(1, 0, 0.2))
    root = player.build(box("mat", (0, 0.05, 0), (1, 0.1, 1)), at=(150, 10, 60), includes=includes)
    run_until_still(world)
    before = {piece: position_of(world, piece) for piece in world.store.pieces_of(root)}
    holder.do(EvictEntity(next(p for p in before if world.entities.require(p).entity_type == "door")))
    run_until_still(world)
    shifts = [[b - a for a, b in zip(was, position_of(world, p), strict=True)] for p, was in before.items()]
    assert len(shifts) == 4
    assert all(shift == approx(shifts[0]) for shift in shifts)
    assert all(is_off(world, piece) for piece in before)


@pytest.mark.parametrize("root_travels", [False, True])
def test_a_piece_that_strays_onto_a_claim_gives_no_power_over_the_rest(world, player, holder, root_travels):
    moving, fixed = {"components": [Movement()], "name": "Cart"}, {"name": "Hut"}
    outer, inner = (moving, fixed) if root_travels else (fixed, moving)
    include = BlueprintPart(player.design(CART, **inner), at(5, 0, 0))
    root = player.build(CART, at=(20, 10, 20), includes=(include,), **outer)
    [piece] = set(world.store.pieces_of(root)) - {root}
    cart, hut = (root, piece) if root_travels else (piece, root)
    home = position_of(world, hut)
    player.do(TeleportEntity(cart, at(140, 60)))
    assert "not on land" in refused_unchanged(holder, EvictEntity(hut))
    holder.do(EvictEntity(cart))
    assert (is_off(world, cart), position_of(world, hut)) == (True, home)


def test_sending_a_piece_far_away_does_not_shield_the_rest(world, player, holder):
    include = BlueprintPart(player.design(CART, components=[Movement()], name="Cart"), at(5, 0, 0))
    hut = player.build(HUT, at=(140, 10, 60), includes=(include,))
    [cart] = set(world.store.pieces_of(hut)) - {hut}
    player.do(TeleportEntity(cart, at(90_000, 90_000)))
    holder.do(EvictEntity(hut))
    assert (is_off(world, hut, 3), position_of(world, cart)) == (True, (90_000, 10, 90_000))


def test_spreading_a_composite_far_and_wide_does_not_shield_it(world, player, holder):
    design = player.design(CART)
    for ring in range(2):
        includes = tuple(BlueprintPart(design, at(way, way, 0)) for way in (-170, 170))
        design = player.design(CART, includes=includes, name=f"Ring {ring}")
    root = player.spawn(design, (140, 10, 60))
    holder.do(EvictEntity(root))
    assert all(is_off(world, piece) for piece in world.store.pieces_of(root))
    assert math.dist(position_of(world, root), (140, 10, 60)) <= 24


def test_the_old_pad_is_lifted_and_a_new_one_cut():
    world = make_world(grid(lambda x, z: 10 + x / 4))
    guest, holder = Player(world), open_claim(Player(world, "holder"))
    natural = {chunk: world.ground.of(chunk).heights_mm.tobytes() for chunk in (ChunkId(0, 0), CLAIM)}
    hut = guest.build(HUT, at=(140, 45, 60))
    assert world.space.ground(142, 60) == 45
    holder.do(EvictEntity(hut))
    x, y, z = position_of(world, hut)
    assert world.ground.of(CLAIM).heights_mm.tobytes() == natural[CLAIM]
    assert world.space.ground(x - 2, z) == y == 10 + x / 4
    guest.do(DemolishEntity(hut))
    assert {chunk: world.ground.of(chunk).heights_mm.tobytes() for chunk in natural} == natural


def test_nothing_is_put_on_another_claim_in_the_sea_or_on_another_thing():
    world = make_world(grid(lambda x, z: -5 if x < 128 else 10, size_m=384, cell_m=4))
    guest, holder, third = players(world, "guest", "holder", "third")
    open_claim(holder)
    claim(third, (1, -1), (2, -1))
    huts = [guest.build(HUT, at=(140, 10, z)) for z in (10, 18)]
    for hut in huts:
        holder.do(EvictEntity(hut))
    first, second = (position_of(world, hut) for hut in huts)
    assert all(x >= 128 and y == 10 and z >= 3 for x, y, z in (first, second))
    assert all(is_off(world, hut, 3) for hut in huts)
    assert max(abs(first[0] - second[0]), abs(first[2] - second[2])) >= 6


def test_whoever_stood_on_an_evicted_thing_comes_down(world, player, holder):
    hut, body = player.build(HUT, at=(140, 10, 60)), holder.body((140, 13, 60))
    holder.do(EvictEntity(hut))
    run_until_still(world)
    assert position_of(world, body) == approx((140, 10, 60))
