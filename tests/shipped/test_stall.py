import pytest

from protocol.actions import ProgramEntity, ReadFile, TransferItems, WriteFile
from tests.shipped.handling import choose, options_of, reading, reply, use
from tests.support.sharing import chest, goods_in
from tests.support.worlds import run_until_still

SCRIPT = "/market_stall.lua"


@pytest.fixture
def stall(player):
    return player.spawn("Market Stall", (20, 10, 20))


@pytest.fixture
def body(visitor):
    return visitor.body((20, 10, 23))


def test_use_and_yes_buy_an_apple_for_a_coin(world, visitor, stall, body):
    choose(visitor, stall, "no")
    assert goods_in(world, body) == {"coin": 20}
    choose(visitor, stall, "yes")
    assert (goods_in(world, body), goods_in(world, stall)) == (
        {"coin": 19, "apple": 1},
        {"apple": 499, "coin": 1},
    )
    assert reading(world, stall, "stock").text == "apple × 499"


def test_home_made_coins_are_refused_with_the_reason(world, visitor, stall, body, said):
    mint = chest(visitor, 22, 23, ("coin", 5))
    visitor.do(TransferItems(body, mint, "coin", 20))
    visitor.do(TransferItems(mint, body, "coin", 5, visitor.actor.owner))
    assert use(visitor, stall) == ()
    assert said[0].startswith("Sorry, visitor:") and "'coin' issued by world" in said[0]


def test_it_shows_and_says_that_it_is_sold_out(world, player, visitor, stall, body, said):
    player.do(TransferItems(stall, chest(player, 30, 30), "apple", 500))
    assert use(visitor, stall) == ()
    assert (reading(world, stall, "stock").text, said) == (
        "Sold out",
        ["Sorry, visitor: everything is sold out."],
    )


def test_with_other_priced_goods_it_asks_which(world, player, visitor, stall, body):
    store_room = chest(player, 30, 30, ("pear", 4), ("ladder", 1))
    source = player.do(ReadFile(stall, SCRIPT)).text
    player.do(WriteFile(stall, SCRIPT, source.replace("apple = 1,", "apple = 1, pear = 3, plum = 2,")))
    player.do(ProgramEntity(stall, SCRIPT))
    player.do(TransferItems(store_room, stall, "pear", 4))
    player.do(TransferItems(store_room, stall, "ladder", 1))
    assert options_of(use(visitor, stall)) == ["apple", "pear", "cancel"]
    reply(visitor, "pear")
    reply(visitor, "yes")
    run_until_still(world)
    assert goods_in(world, body) == {"coin": 17, "pear": 1}
    assert reading(world, stall, "stock").text == "apple × 500, pear × 3"
