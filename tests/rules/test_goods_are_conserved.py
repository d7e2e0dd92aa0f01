"""Random trading, against a ledger that only building and demolishing may change."""

import random
from collections import Counter

import pytest

from protocol import actions as a
from protocol.components import Compartment, Inventory, Item
from protocol.values import Permission
from tests.support.scenes_random import seeds
from tests.support.sharing import chest, players, questions, restarted
from tests.support.worlds import make_world, run_for

STACK_LIMITS = {"ore": 10, "gem": 1_000, "sword": 1}
STEPS = 600


class Market:
    def __init__(self, seed, path):
        self.random, self.path, self.world = random.Random(seed), path, make_world(path=path)
        self.players = players(self.world, "ann", "bob")
        self.owners, self.ledger, self.done = {}, Counter(), Counter()
        self.living, self.ended = {}, set()
        for _ in range(4):
            self.build()

    def places(self, thing):
        inventory = self.world.entities.require(thing)[Inventory]
        return {None: inventory, **inventory.named}

    def stacks(self, thing):
        return [stack for place in self.places(thing).values() for stack in place.items]

    def everything(self):
        return {thing: self.places(thing) for thing in self.owners}

    def stock(self, count):
        names = self.random.choices(list(STACK_LIMITS), k=count)
        return tuple(
            Item(name, self.random.randint(1, min(9, STACK_LIMITS[name])), stack_limit=STACK_LIMITS[name])
            for name in names
        )

    def build(self):
        owner, main, till = self.random.choice(self.players), self.stock(3), self.stock(1)
        x, z = self.random.uniform(10, 18), self.random.uniform(10, 18)
        thing = chest(owner, x, z, *main, slots=6, named={"till": Compartment(2, till)})
        if self.random.random() < 0.7:
            owner.do(a.SetPublicAccess(Permission.HANDLE, entity=thing))
        self.owners[thing] = owner
        for item in main + till:
            self.ledger[item.name, owner.actor.owner] += item.quantity

    def demolish(self):
        thing = self.random.choice(list(self.owners))
        held, owner, with_contents = self.stacks(thing), self.owners[thing], self.random.random() < 0.5
        if self.attempt(owner, a.DemolishEntity(thing, with_contents)):
            assert with_contents or not held
            del self.owners[thing]
            for stack in held:
                self.ledger[stack.name, stack.issuer] -= stack.quantity
            self.build()

    def restart(self):
        before = self.everything()
        self.world = restarted(self.world, self.path, *self.players)
        assert self.everything() == before
        self.done["restart"] += 1

    def any_stack(self, thing):
        return self.random.choice(self.stacks(thing) or [Item("ore", 1, thing)])

    def goods(self, thing):
        stack = self.any_stack(thing)
        quantity = self.random.choice([1, 1, 1, 2, 2, stack.quantity, stack.quantity, 11, 0, -1, 2**63])
        return self.random.choice([stack.name, stack.id]), quantity

    def trade(self):
        one, other = self.random.choices(list(self.owners), k=2)
        inventories = self.random.choices([None, None, None, "till"], k=2)
        choices = [
            a.TransferItems(one, other, *self.goods(one), None, *inventories),
            a.ExchangeItems(one, other, *self.goods(one), *self.goods(other)),
            a.OfferItems(one, other, *self.goods(one), *self.random.choice([(), self.goods(other)])),
            a.SplitItems(one, self.any_stack(one).id, self.goods(one)[1]),
            a.MergeItems(one, self.any_stack(one).id, self.any_stack(one).id),
        ]
        self.attempt(self.random.choice([self.owners[one], *self.players]), self.random.choice(choices))

    def answer(self):
        player = self.random.choice(self.players)
        if waiting := questions(player):
            self.attempt(player, a.AnswerPrompt(self.random.choice(waiting).id, "yes"))

    def wait(self):
        run_for(self.world, 50)

    def attempt(self, player, action):
        before = self.everything()
        if self.world.perform(player.actor, action).error:
            assert self.everything() == before
            return False
        self.done[action.tag] += 1
        return True

    def audit(self):
        stacks, counted = [stack for thing in self.owners for stack in self.stacks(thing)], Counter()
        for stack in stacks:
            assert 1 <= stack.quantity <= STACK_LIMITS[stack.name]
            counted[stack.name, stack.issuer] += stack.quantity
        assert counted == self.ledger
        living = {stack.id: (stack.name, stack.issuer) for stack in stacks}
        assert len(living) == len(stacks)
        assert self.ended.isdisjoint(living)
        assert all(self.living.get(identity, kind) == kind for identity, kind in living.items())
        self.ended |= self.living.keys() - living.keys()
        self.living = living
        assert all(len(p.items) <= p.slots for places in self.everything().values() for p in places.values())
        assert self.world.counters.actions_failed == 0


@pytest.mark.parametrize("seed", seeds(1))
def test_random_trading_never_makes_or_loses_an_item_or_repeats_an_identity(seed, tmp_path):
    market = Market(seed, tmp_path / "world.sqlite")
    moves = [market.trade, market.answer, market.demolish, market.wait, market.restart]
    for move in market.random.choices(moves, weights=(80, 12, 4, 2, 2), k=STEPS):
        move()
        market.audit()
    kinds = (a.TransferItems, a.ExchangeItems, a.OfferItems, a.AnswerPrompt, a.SplitItems, a.MergeItems)
    assert set(market.done) == {"restart", a.DemolishEntity.tag, *(kind.tag for kind in kinds)}
