"""Machines that trade with each other, use goods up, renew their stock and narrow their attention."""

from protocol.actions import SetPublicAccess, StartScript
from protocol.components import Inventory, Item, Sensor
from protocol.values import Permission
from tests.support.machines import machine, refusal_of, result_of, store_of
from tests.support.sharing import fresh_world, goods_in, players
from tests.support.worlds import run_for

SELLER = """
events.on("offer", function(from, terms)
  store.from, store.issuer = from.id, terms.giveIssuer
  if terms.giveQuantity < 2 then return end
  terms.giveQuantity, terms.takeQuantity = 9, 0
  store.first = world.accept()
  store.second = select(2, world.accept())
end)
"""


def holding(name, quantity):
    return Inventory(items=(Item(name, quantity),))


def test_an_offer_between_machines_is_made_once_and_exactly_as_put():
    world = fresh_world()
    ada, bob = players(world, "ada", "bob")
    seller = machine(ada, SELLER, holding("pear", 5), at=(3, 10, 0))
    buyer = machine(bob, "", holding("shell", 9))
    ada.do(StartScript(seller, "/main.lua"))
    run_for(world, 1)
    to = f"{{ id = '{seller}', owner = '{ada.actor.owner}' }}"

    for shells, pears in ((1, 5), (2, 4)):
        offering = f"world.offer({to}, {{ give = 'shell', giveQuantity = {shells}, take = 'pear' }})"
        assert result_of(bob, buyer, offering) == [True]
        run_for(world, 1)
        assert goods_in(world, seller)["pear"] == pears
    assert goods_in(world, buyer) == {"shell": 7, "pear": 1}
    told = store_of(ada, seller)
    assert (told["from"], told["issuer"], told["first"]) == (buyer, bob.actor.owner, True)
    assert "no offer to accept" in told["second"]

    assert "no offer to accept" in refusal_of(bob, buyer, "world.accept()")
    assert "stack's id" in refusal_of(bob, buyer, f"world.offer({to}, {{ give = world.inventory()[1].id }})")
    ada.do(SetPublicAccess(entity=seller, permissions=Permission.INSPECT))
    assert "needs Use" in refusal_of(bob, buyer, f"world.offer({to}, {{ give = 'shell' }})")


def test_goods_are_used_up_and_only_ones_own_design_renews_its_stock():
    world = fresh_world()
    ada, bob = players(world, "ada", "bob")
    oven = machine(ada, "", holding("loaf", 5))
    assert result_of(ada, oven, "world.consume('loaf', 3)") == [True]
    assert "holds 2 of 'loaf', not 3" in refusal_of(ada, oven, "world.consume('loaf', 3)")
    assert "at least 1" in refusal_of(ada, oven, "world.consume('loaf', -1)")
    assert [result_of(ada, oven, "world.restock('loaf')") for _ in range(2)] == [[3], [0]]
    assert "no stock of 'coin'" in refusal_of(ada, oven, "world.restock('coin')")
    assert goods_in(world, oven) == {"loaf": 5}

    copy = bob.spawn(world.entities.design(world.entities.require(oven)).id, (4, 10, 0))
    assert result_of(bob, copy, "world.consume('loaf')") == [True]
    assert "somebody else's design" in refusal_of(bob, copy, "world.restock('loaf')")


def test_a_narrowed_sensor_wakes_only_for_what_is_close_and_still_scans_far():
    world = fresh_world()
    ada, bob = players(world, "ada", "bob")
    source = """
    world.senseWithin(5)
    events.on("enter", function(thing) store.at = thing.x end)
    """
    post, body = machine(ada, source, Sensor(30)), bob.body((20, 10, 0))
    run_for(world, 1)
    assert "at" not in store_of(ada, post)
    bob.walk(body, 2, 0)
    assert 4.9 < store_of(ada, post)["at"] <= 5
    bob.walk(body, 20, 0)
    assert result_of(ada, post, "#world.scan('character')") == [1]
