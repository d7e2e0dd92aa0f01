import pytest

from protocol.actions import (
    AnswerPrompt,
    DemolishEntity,
    ExchangeItems,
    MergeItems,
    OfferItems,
    SetAccess,
    SetPublicAccess,
    SplitItems,
    TakeBody,
    TeleportEntity,
    TransferItems,
)
from protocol.components import Compartment, Inventory, Item, Movement
from protocol.values import WORLD_OWNER, Permission
from tests.support.sharing import (
    answer,
    at,
    chest,
    fresh_world,
    goods_in,
    players,
    questions,
    refused_unchanged,
    restarted,
    stacks_in,
)
from tests.support.worlds import Player, box, make_world, run_for


@pytest.fixture
def world():
    return fresh_world()


@pytest.fixture
def ann(world):
    return Player(world, "ann")


@pytest.fixture
def bob(world):
    return Player(world, "bob")


def open_to_all(player, entity):
    player.do(SetPublicAccess(Permission.HANDLE, entity=entity))
    return entity


@pytest.mark.parametrize("quantity", [0, -1, -(2**63), 6, 2**63 - 1, 10**30])
def test_zero_negative_and_huge_quantities_change_nothing(world, ann, bob, quantity):
    a, b = chest(ann, 10, 10, ("ore", 5)), open_to_all(bob, chest(bob, 12, 10, ("gem", 5)))
    for action in (
        TransferItems(a, b, "ore", quantity),
        ExchangeItems(a, b, "ore", quantity, "gem", 1),
        ExchangeItems(a, b, "ore", 1, "gem", quantity),
        OfferItems(a, b, "ore", quantity),
        OfferItems(a, b, "ore", 1, "gem", quantity),
        SplitItems(a, stacks_in(world, a)[0].id, quantity),
    ):
        refused_unchanged(ann, action)


def test_nothing_passes_from_an_inventory_to_itself(world, ann):
    a = chest(ann, 10, 10, ("ore", 5), ("gem", 5), named={"till": Compartment(2, (Item("ore", 2),))})
    for action in (
        TransferItems(a, a, "ore", 1),
        TransferItems(a, a, "ore", 1, from_inventory=""),
        TransferItems(a, a, "ore", 1, from_inventory="till", to_inventory="till"),
        ExchangeItems(a, a, "ore", 1, "gem", 1),
        OfferItems(a, a, "ore", 1),
    ):
        assert "same inventory" in refused_unchanged(ann, action)
    ore = stacks_in(world, a)[0].id
    refused_unchanged(ann, MergeItems(a, ore, ore))


def test_goods_pass_within_eight_metres_unless_both_ends_are_the_askers(world, ann, bob):
    mine, far = chest(ann, 10, 10, ("ore", 5)), chest(ann, 900, 10)
    near, beyond = (open_to_all(bob, chest(bob, x, 10)) for x in (18.2, 18.8))
    ann.do(TransferItems(mine, far, "ore", 1))
    ann.do(TransferItems(mine, near, "ore", 1))
    assert "out of reach" in refused_unchanged(ann, TransferItems(mine, beyond, "ore", 1))
    assert "out of reach" in refused_unchanged(ann, OfferItems(mine, beyond, "ore", 1))


def test_giving_needs_handle_as_much_as_taking(ann, bob):
    mine, theirs = chest(ann, 10, 10, ("ore", 5)), chest(bob, 12, 10, ("ore", 5))
    assert "needs Handle" in refused_unchanged(ann, TransferItems(mine, theirs, "ore", 1))
    assert "needs Handle" in refused_unchanged(ann, TransferItems(theirs, mine, "ore", 1))


def test_a_whole_stack_keeps_its_identity_and_a_part_gets_a_new_one(world, ann):
    a, b = chest(ann, 10, 10, ("ore", 5)), chest(ann, 12, 10)
    [ore] = stacks_in(world, a)
    ann.do(TransferItems(a, b, ore.id, 2))
    ann.do(TransferItems(a, b, ore.id, 3))
    assert [(s.quantity, s.id == ore.id) for s in stacks_in(world, b)] == [(2, False), (3, True)]
    assert stacks_in(world, a) == ()


def test_a_transfer_by_name_tops_up_to_the_stack_limit_or_moves_nothing(world, ann):
    ore = Item("ore", 8, stack_limit=10)
    a, b = chest(ann, 10, 10, ore, ore), chest(ann, 12, 10, ore, slots=2)
    assert "is full" in refused_unchanged(ann, TransferItems(a, b, "ore", 13))
    ann.do(TransferItems(a, b, "ore", 12))
    assert ([s.quantity for s in stacks_in(world, b)], goods_in(world, a)) == ([10, 10], {"ore": 4})


def test_a_kind_that_does_not_stack_takes_a_slot_each(world, ann):
    sword = Item("sword", 1, stack_limit=1)
    a, b = chest(ann, 10, 10, sword, sword), chest(ann, 12, 10)
    swords = stacks_in(world, a)
    ann.do(TransferItems(a, b, "sword", 2))
    assert stacks_in(world, b) == swords
    assert "holds 1, not 2" in refused_unchanged(ann, MergeItems(b, swords[0].id, swords[1].id))


def test_splitting_makes_an_identity_and_merging_keeps_the_one_named(world, ann):
    a = chest(ann, 10, 10, ("ore", 5), slots=2)
    old = stacks_in(world, a)[0].id
    new = ann.do(SplitItems(a, old, 2)).item
    assert [(s.id, s.quantity) for s in stacks_in(world, a)] == [(old, 3), (new, 2)]
    assert "is full" in refused_unchanged(ann, SplitItems(a, old, 1))
    assert ann.do(MergeItems(a, old, new)).item == new
    assert [(s.id, s.quantity) for s in stacks_in(world, a)] == [(new, 5)]


def test_two_full_inventories_can_swap(world, ann):
    a, b = chest(ann, 10, 10, ("ore", 5), slots=1), chest(ann, 12, 10, ("gem", 2), slots=1)
    assert "is full" in refused_unchanged(ann, ExchangeItems(a, b, "ore", 5, "gem", 1))
    ann.do(ExchangeItems(a, b, "ore", 5, "gem", 2))
    assert (goods_in(world, a), goods_in(world, b)) == ({"gem": 2}, {"ore": 5})


def test_named_inventories_are_apart_from_the_main_one(world, ann):
    a = chest(ann, 10, 10, named={"till": Compartment(1, (Item("ore", 5),))})
    assert stacks_in(world, a, "till")[0].issuer == ann.actor.owner
    assert "WithContents" in refused_unchanged(ann, DemolishEntity(a))
    assert "holds 0" in refused_unchanged(ann, TransferItems(a, a, "ore", 1, to_inventory="till"))
    assert "did you mean till" in refused_unchanged(ann, TransferItems(a, a, "ore", 1, from_inventory="til"))
    ann.do(TransferItems(a, a, "ore", 2, from_inventory="till"))
    assert (goods_in(world, a), goods_in(world, a, "till")) == ({"ore": 2}, {"ore": 3})


def test_forged_coins_never_mix_with_the_worlds(world, ann):
    body, mint = ann.body((10, 10, 10)), chest(ann, 12, 10, ("coin", 500))
    ann.do(TransferItems(mint, body, "coin", 500))
    true, forged = stacks_in(world, body)
    assert (true.issuer, true.quantity, forged.issuer) == (WORLD_OWNER, 20, ann.actor.owner)
    refused_unchanged(ann, MergeItems(body, forged.id, true.id))
    refused_unchanged(ann, TransferItems(body, mint, "coin", 21, issuer=WORLD_OWNER))


def test_the_purse_is_given_once_even_across_a_restart(tmp_path):
    world = make_world(path=tmp_path / "w")
    ann = Player(world)
    body = ann.do(TakeBody()).entity.id
    assert goods_in(world, ann.do(TakeBody()).entity.id) == {"coin": 20}
    ann.do(DemolishEntity(body, with_contents=True))
    world = restarted(world, tmp_path / "w", ann)
    assert goods_in(world, ann.do(TakeBody()).entity.id) == {}


def test_the_purse_waits_for_a_body_that_can_hold_it(world, ann):
    ghost = ann.design(box("a", (0, 0.5, 0), (0.5, 1, 0.5)), components=[Movement()])
    first = ann.do(TakeBody(ghost)).entity
    assert not first.has(Inventory)
    ann.do(DemolishEntity(first.id))
    assert goods_in(world, ann.do(TakeBody()).entity.id) == {"coin": 20}


def test_strangers_trade_by_offer_without_giving_each_other_handle(world, ann, bob):
    body, stall = ann.body((10, 10, 10)), chest(bob, 12, 10, ("gem", 5))
    ann.do(OfferItems(body, stall, "coin", 3, "gem", 1))
    assert goods_in(world, body) == {"coin": 20}
    assert "3 × 'coin' (issued by the world) for 1 × 'gem' (issued by 'bob')" in questions(bob)[0].question
    answer(bob)
    assert goods_in(world, body) == {"coin": 17, "gem": 1}
    assert goods_in(world, stall) == {"gem": 4, "coin": 3}
    assert "needs Handle" in ann.refused(TransferItems(stall, body, "gem", 1))


def test_a_gift_moves_only_on_a_yes_within_two_minutes(world, ann, bob):
    a, b = chest(ann, 10, 10, ("ore", 5)), chest(bob, 12, 10)
    ann.do(OfferItems(a, b, "ore", 1))
    answer(bob, "no")
    ann.do(OfferItems(a, b, "ore", 2))
    run_for(world, 120)
    assert (questions(bob), goods_in(world, b)) == ((), {})
    ann.do(OfferItems(a, b, "ore", 3))
    answer(bob)
    assert goods_in(world, b) == {"ore": 3}


def test_an_offer_may_insist_on_an_issuer(world, ann, bob):
    body, forger = ann.body((10, 10, 10)), chest(bob, 12, 10, ("coin", 500))
    offer = OfferItems(body, forger, "coin", 1, "coin", 2, take_issuer=WORLD_OWNER)
    assert "issued by world" in refused_unchanged(ann, offer)


def test_forgeries_cannot_be_slipped_in_after_the_offer(world, ann, bob):
    body, mint, stall = ann.body((10, 10, 10)), chest(ann, 8, 10, ("coin", 50)), chest(bob, 12, 10)
    ann.do(OfferItems(body, stall, "coin", 20))
    ann.do(ExchangeItems(body, mint, "coin", 20, "coin", 50))
    assert "cannot be carried out" in refused_unchanged(bob, AnswerPrompt(questions(bob)[0].id, "yes"))


def test_goods_named_after_an_offered_stack_do_not_stand_in_for_it(world, ann, bob):
    a, stall = chest(ann, 10, 10, ("gold", 1)), chest(bob, 12, 10)
    gold = stacks_in(world, a)[0].id
    ann.do(OfferItems(a, stall, gold, 1))
    ann.do(ExchangeItems(a, chest(ann, 8, 10, (gold, 1)), "gold", 1, gold, 1))
    assert "no longer those" in refused_unchanged(bob, AnswerPrompt(questions(bob)[0].id, "yes"))


@pytest.mark.parametrize("change", ["walks away", "loses Handle", "is demolished"])
def test_an_offer_is_judged_again_at_the_yes(world, change):
    ann, bob, cy = players(world, "ann", "bob", "cy")
    body, stall = cy.body((10, 10, 10)), chest(bob, 12, 10)
    cy.do(SetAccess("ann", Permission.HANDLE, entity=body))
    ann.do(OfferItems(body, stall, "coin", 20))
    changes = {
        "walks away": TeleportEntity(body, at(50, 50)),
        "loses Handle": SetAccess("ann", Permission.HANDLE, granting=False, entity=body),
        "is demolished": DemolishEntity(body, with_contents=True),
    }
    cy.do(changes[change])
    assert "cannot be carried out" in refused_unchanged(bob, AnswerPrompt(questions(bob)[0].id, "yes"))
    answer(bob, "no")
