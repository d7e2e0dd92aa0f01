"""Runs every Lua example in the manual, and checks what the page says that it does."""

import json
import re
from pathlib import Path

import pytest

from protocol.actions import Action, InspectEntity, OfferItems, PickUpItem, TransferItems, UseEntity
from protocol.codec import from_plain
from protocol.components import Inventory, Item, Movement, Readouts, Sensor, Visual
from protocol.rooms import Room, RoomCondition, RoomCorner, Rooms
from tests.support.agents import Hired, say
from tests.support.lying import a_lodge, lying_by_name
from tests.support.machines import log_of, machine, processes_of, store_of
from tests.support.sharing import answer, chest, fresh_world, goods_in, players, questions, restarted
from tests.support.studies import build_study
from tests.support.worlds import Player, box, make_world, position_of, run_for

DOCS = Path(__file__).parents[2] / "docs"


def blocks(language):
    """Each fenced block, with the heading above it."""
    for page in [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]:
        heading = None
        for found in re.finditer(r"^#+ (.*?)$|^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
            heading = found[1] or heading
            if found[2] == language:
                yield heading, found[3]


EXAMPLES = dict(blocks("lua"))
PRINTING = [heading for heading, source in EXAMPLES.items() if "-->" in source]


@pytest.fixture
def world():
    return fresh_world()


@pytest.fixture
def ada(world):
    return Player(world, "ada")


@pytest.fixture
def bob(world):
    bob = Player(world, "bob")
    bob.id = bob.body((2, 10, 0))
    return bob


def said(world):
    return [speech.line.text for speech in world.take_news().speech]


def test_no_example_goes_untested():
    tested = re.findall(r'EXAMPLES\["(.+?)"\]', Path(__file__).read_text())
    assert sorted(heading for heading, _ in blocks("lua")) == sorted({*tested, *PRINTING})


@pytest.mark.parametrize("heading", PRINTING)
def test_an_example_prints_what_its_arrows_show(ada, heading):
    source = EXAMPLES[heading]
    printed = [line.replace("\t", " ") for line in log_of(ada, machine(ada, source))]
    assert printed == re.findall(r"--> (.*)", source)


def test_the_bell_counts_its_callers_through_a_restart(tmp_path):
    world = make_world(path=tmp_path / "world.sqlite")
    [ada] = players(world, "ada")
    design = json.loads(dict(blocks("json"))["A first machine"])
    design["Scripts"]["/main.lua"] = EXAMPLES["A first machine"]
    bell = ada.spawn(ada.do(from_plain(design, Action)).design.id, (0, 10, 0))
    ada.do(UseEntity(bell))
    assert said(world) == ["Ding! ada is caller number 1"]
    world = restarted(world, tmp_path / "world.sqlite", ada)
    ada.do(UseEntity(bell))
    assert said(world) == ["Ding! ada is caller number 2"]


def test_the_lock_takes_its_code_from_its_owner_and_opens_only_to_that(world, ada, bob):
    lock = machine(ada, EXAMPLES["The store"])

    def opens(player, code):
        player.do(UseEntity(lock))
        answer(player, "Enter", code=code)
        return "case" in world.entities.require(lock)[Visual].parts

    assert [opens(bob, "1"), opens(bob, "1"), opens(ada, "42"), opens(bob, "1")] == [False] * 4
    assert store_of(ada, lock) == {"code": "42"}
    assert opens(bob, "42")


def test_the_hour_timer_keeps_its_time_through_a_restart(tmp_path):
    world = make_world(path=tmp_path / "world.sqlite")
    [ada] = players(world, "ada")
    clock = machine(ada, EXAMPLES["Restarts"])
    run_for(world, 5400)
    world = restarted(world, tmp_path / "world.sqlite", ada)
    run_for(world, 1799)
    assert store_of(ada, clock) == {"hours": 1}
    run_for(world, 2)
    assert store_of(ada, clock) == {"hours": 2}


def test_a_failed_event_is_undone_but_for_its_log_and_is_tried_three_times(world, ada):
    jammed = machine(ada, EXAMPLES["Failures"])
    ada.do(UseEntity(jammed))
    [process] = processes_of(world, jammed)
    assert (process.state, process.last_error) == ("Failed", "/main.lua:4: jammed")
    run_for(world, 60)
    assert log_of(ada, jammed) == ["trying", "/main.lua:4: jammed"] * 3
    assert (store_of(ada, jammed), processes_of(world, jammed)[0].state) == ({}, "Running")


def test_the_greeter_welcomes_somebody_in_range_and_sees_them_go(world, ada, bob):
    greeter = machine(ada, EXAMPLES["Events"], Sensor(5.0), at=(20, 10, 0))
    bob.walk(bob.id, 14, 0)
    assert said(world) == []
    bob.walk(bob.id, 16, 0)
    assert (said(world), log_of(ada, greeter)) == (["Welcome, bob"], [])
    bob.walk(bob.id, 14, 0)
    assert log_of(ada, greeter) == ["bob has gone"]


def test_the_platform_lifts_its_rider_by_3_m(world, ada, bob):
    deck = [box("deck", (0, 0.1, 0), (2, 0.2, 2))]
    platform = machine(ada, EXAMPLES["Moving and changing"], Movement(), at=(5, 10, 0), parts=deck)
    bob.walk(bob.id, 5, 0)
    bob.do(UseEntity(platform))
    run_for(world, 10)
    assert position_of(world, bob.id) == pytest.approx((5, 13.2, 0))
    assert world.entities.require(platform)[Readouts].by_key["height"].text == "13.0 m"


def test_the_doubler_asks_then_tells_itself_then_says(world, ada, bob):
    [option] = bob.do(UseEntity(machine(ada, EXAMPLES["Talking"]))).prompt.options
    assert option.label == "Double it"
    answer(bob, "go", n="21")
    run_for(world, 1)
    assert said(world) == ["Thing makes it 42"]


def test_the_stall_sells_an_apple_for_two_coins_and_says_when_it_has_none(world, ada, bob):
    stall = machine(ada, EXAMPLES["Goods"], Inventory(items=(Item("apple", 1),)))
    bob.do(UseEntity(stall))
    answer(bob)
    assert (goods_in(world, bob.id), goods_in(world, stall)) == ({"coin": 18, "apple": 1}, {"coin": 2})
    assert world.entities.require(stall)[Readouts].by_key["coin"].text == "2"
    bob.do(UseEntity(stall))
    [apology] = said(world)
    assert "apple" in apology
    assert not questions(bob)


def test_the_drawer_gives_up_the_one_key_that_opens_the_door(world, ada, bob):
    study = build_study(ada, EXAMPLES["A lock and its key"])
    bob.body((20, 10, 18))
    bob.do(TransferItems(chest(bob, 18, 18, ("key", 1)), bob.id, "key", 1))
    bob.do(UseEntity(study, "door"))
    assert [prompt.question for prompt in questions(bob)] == ["The door is locked."]
    answer(bob, "OK")
    assert bob.walk(bob.id, 20, 23)[2] < 20

    bob.body((10, 10, 19))
    bob.do(UseEntity(study, "drawer"))
    answer(bob)
    assert bob.do(InspectEntity(study, "drawer")).feature.description == "It is empty."
    bob.do(UseEntity(study, "drawer"))
    assert not questions(bob)
    bob.body((20, 10, 18))
    bob.do(UseEntity(study, "door"))
    run_for(world, 1)
    assert bob.walk(bob.id, 20, 23) == pytest.approx((20, 10, 23))
    assert not bob.do(InspectEntity(study, "door")).feature.in_use, "it has shut again"


def test_the_key_comes_home_ten_minutes_after_it_is_taken(world, ada, bob):
    house = a_lodge(ada, EXAMPLES["Placing and recalling"])
    bob.body((77, 10, 80))
    key = bob.do(PickUpItem("key")).item
    run_for(world, 599)
    assert "key" not in lying_by_name(world, house)
    run_for(world, 2)
    assert lying_by_name(world, house)["key"].item.id == key


def test_a_timer_runs_while_the_top_level_sleeps(world, ada):
    counter = machine(ada, EXAMPLES["Waiting"])
    run_for(world, 0.5)
    for expected in (["zero"], ["zero", "one"], ["zero", "one", "two"]):
        assert log_of(ada, counter) == expected
        run_for(world, 1)


def test_the_cairn_builder_puts_up_three_10_m_apart_and_finishes(world, ada):
    wren = Hired(ada, EXAMPLES["Writing a brain"], at=(20, 10, 20))
    run_for(world, 30)
    it = wren.summary
    assert (it.state, it.reasoning, it.goals[0].completed) == ("Finished", "Cairns so far: 3", True)
    cairns = set(world.store.owned_by(wren.actor.owner)) - {it.body, it.home}
    assert sorted(position_of(world, each) for each in cairns) == [(x, 10, 22) for x in (20, 30, 40)]


def test_the_refuser_turns_an_offer_down_and_says_whose_it_was(world, ada, bob):
    wren = Hired(ada, EXAMPLES["A brain's events"], at=(5, 10, 0))
    bob.do(OfferItems(bob.id, wren.summary.body, "coin", 1))
    say(ada, "Well?", "Wren")
    run_for(world, 1)
    assert (said(world)[-1], questions(wren), goods_in(world, bob.id)) == (
        "I last said no to bob",
        (),
        {"coin": 20},
    )


def test_the_shop_that_is_not_open_says_so_at_its_threshold(world, ada, bob):
    shop = Room(
        "shop", (RoomCorner(4, -2), RoomCorner(8, -2), RoomCorner(8, 2)), condition=RoomCondition(script=True)
    )
    floor = box("floor", (6, 0, 0), (4, 0.01, 4), solid=False)
    machine(ada, EXAMPLES["A script's answer"], Rooms((shop,)), parts=[floor])
    assert bob.walk(bob.id, 10, 0)[0] < 6
    assert said(world) == ["Come back when we are open."]
