"""Shares of the processor and of memory. In these worlds only `world.self()` takes any processor time."""

import pytest
from attrs import evolve
from pytest import approx

from protocol import actions as a
from protocol.components import Movement
from tests.support.machines import machine, noted, noting, processes_of, states_of, store_of
from tests.support.sharing import fresh_world, players
from tests.support.worlds import run_for
from world.core.world import Quotas
from world.machines.api import FUNCTIONS
from world.machines.runner import Scripting

WORK_S = 0.04
TOILING = "while true do world.self() store.n = (store.n or 0) + 1 world.sleep(0) end"
HOARDING = "hoard = {} for n = 1, 12 do hoard[n] = ('x'):rep(100000) .. n end"


@pytest.fixture
def world(monkeypatch):
    used = [0.0]

    def work(_call):
        used[0] += WORK_S

    monkeypatch.setitem(FUNCTIONS, "world.self", evolve(FUNCTIONS["world.self"], run=work))
    return fresh_world(quotas=Quotas(), scripting=Scripting(lambda: used[0]))


def share_of(player, entities, seconds):
    return sum(store_of(player, each).get("n", 0) for each in entities) * WORK_S / seconds


def test_an_owners_machines_take_turns_within_a_fifth_of_the_processor(player, world):
    toilers = [machine(player, TOILING) for _ in range(5)]
    run_for(world, 40)
    assert [share_of(player, [each], 40) for each in toilers] == approx([0.2 / 5] * 5, rel=0.06)
    assert world.counters.lua_errors == 0
    assert world.counters.events_processed < 3 * world.counters.lua_executions


def test_all_owners_together_take_half(world):
    owners = players(world, *(f"owner{n}" for n in range(8)))
    toilers = [machine(owner, TOILING) for owner in owners]
    run_for(world, 40)
    shares = [share_of(owner, [each], 40) for owner, each in zip(owners, toilers, strict=True)]
    assert shares == approx([0.5 / 8] * 8, rel=0.08)


def test_an_owner_who_is_over_their_share_delays_nobody_else(player, guest, world):
    for _ in range(9):
        machine(player, TOILING)
    kiosk = machine(guest, "events.on('use', function(who) world.ask(who, 'Well?') end)")
    run_for(world, 1)
    assert guest.do(a.UseEntity(kiosk)).prompt.question == "Well?"


def test_strangers_who_keep_waking_a_waiting_machine_do_not_cost_it_its_place(player, world):
    visitors = players(world, "one", "two", "three")
    for number, visitor in enumerate(visitors):
        visitor.body((2, 10, number))
    kiosk = machine(player, noting("use"))
    for _ in range(5):
        machine(player, TOILING)
    for visitor in visitors * 30:
        visitor.do(a.UseEntity(kiosk))
    run_for(world, 5 * WORK_S / 0.2 + 0.1)
    assert noted(player, kiosk)


def test_the_queue_goes_on_when_those_in_it_are_demolished_or_stopped(player, world):
    *others, last = (machine(player, TOILING) for _ in range(7))
    for each in others:
        player.do(a.DemolishEntity(each) if each < last else a.StopScript(each, 1))
    run_for(world, 20)
    assert share_of(player, [last], 20) == approx(0.2, rel=0.05)
    player.do(a.StopScript(last, 1))
    run_for(world, 1)
    assert len(world.schedule) == 0


def test_a_debt_from_a_fast_world_is_not_waited_out_in_a_slow_one(player, world):
    world.speed = 1000
    kiosk = machine(player, "events.on('use', world.self) " + noting("use"))
    for _ in range(4):
        player.do(a.UseEntity(kiosk))
    assert len(noted(player, kiosk)) == 3
    world.speed = 1
    player.do(a.UseEntity(kiosk))
    run_for(world, 1)
    assert len(noted(player, kiosk)) == 5


@pytest.mark.parametrize("replies", [1, 8])
def test_scripts_that_message_each_other_for_ever_hold_nothing_up(player, guest, world, replies):
    echoing = f"events.on('message', function(from) for _ = 1, {replies} do world.send(from) end end) "
    first = machine(player, echoing)
    pair = first, machine(player, echoing + f"world.send('{first}')")
    rover = machine(
        guest, noting("arrived", "timer") + "world.move(2, 10, 0) world.after(0.5, 't')", Movement(2)
    )
    run_for(world, 1)
    assert [each[:2] for each in noted(guest, rover)] == [[0.5, "timer"], [1, "arrived"]]
    # Each event is charged a quarter of a millisecond, out of a fifth of 1 s and of the 0.5 s allowed ahead.
    assert 900 < world.counters.lua_executions <= 0.2 * 1.5 / 0.00025 + 5
    assert sum(world.store.machines.count_errands(each, 1) for each in pair) <= 2 * 32
    assert [states_of(world, each) for each in pair] == [["Running"]] * 2


@pytest.mark.parametrize(
    ("limits", "whose", "others_fit"),
    [
        ({"quotas": Quotas(lua_bytes=3 << 20)}, "3 MiB of memory for one owner's", True),
        ({"scripting": Scripting(lambda: 0.0, memory_bytes=3 << 20)}, "3 MiB of memory for all", False),
    ],
)
def test_memory_is_capped_and_comes_back_when_a_process_goes(limits, whose, others_fit):
    world = fresh_world(**limits)
    player, guest = players(world, "builder", "guest")
    hoarders = [machine(player, HOARDING) for _ in range(3)]
    assert [states_of(world, each) for each in hoarders] == [["Running"], ["Running"], ["Failed"]]
    assert whose in processes_of(world, hoarders[2])[0].last_error
    assert states_of(world, machine(guest, "")) == ["Running"]
    assert states_of(world, machine(guest, HOARDING)) == ["Running" if others_fit else "Failed"]
    player.do(a.DemolishEntity(hoarders[0]))
    run_for(world, 1)
    assert states_of(world, hoarders[2]) == ["Running"]
