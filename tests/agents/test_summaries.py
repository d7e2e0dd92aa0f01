"""`AgentSummary` tells the truth, whatever befalls an agent."""

import pytest

from protocol import actions as a
from protocol.limits import TICKS_PER_SECOND
from protocol.values import EMPTY_ID
from tests.support.agents import Hired, employ, lines_said, say, summary
from tests.support.halls import Venue
from tests.support.machines import store_of
from tests.support.sharing import at, claim, fresh_world, restarted
from tests.support.worlds import Player, make_world, run_for, run_until_still
from world.machines.runner import HELD
from world.rules import navigating

WALK_14_M = "if not store.walked then store.walked = world.move(34, 0, 20) end"


def thinking(employer, source, also=""):
    """An agent that has had its first thought."""
    wren = Hired(employer, f'events.on("think", function() {source} end) {also}')
    run_for(employer.world, 0.01)
    return wren


def test_one_with_nothing_ahead_is_idle(ada):
    it = thinking(ada, "").summary
    assert (it.state, it.thought_count, it.next_think_time_ticks, it.last_actions) == ("Idle", 1, None, ())


def test_a_walker_waits_and_thinks_on_arrival(world, ada):
    wren = thinking(ada, WALK_14_M)
    it = wren.summary
    assert (it.state, it.destination, it.last_actions) == ("Waiting", at(34, 20), ("move(34, 0, 20): ok",))
    assert it.next_think_time_ticks / TICKS_PER_SECOND == pytest.approx(14 / 1.4, abs=0.1)
    run_for(world, 11)
    it = wren.summary
    assert (it.state, it.thought_count, it.position, it.destination) == ("Idle", 2, at(34, 20), None)


def test_one_that_is_still_looking_for_a_way_is_waiting(world, ada):
    wren = thinking(ada, "")
    with world.step():
        order = a.NavigateEntity(wren.summary.body, at(40, 40))
        navigating.navigate_entity(world, wren.actor, order, at_once=False)
    assert (wren.summary.state, wren.summary.destination) == ("Waiting", at(40, 40))
    run_until_still(world)
    assert (wren.summary.position, wren.summary.thought_count) == (at(40, 40), 2)


def test_a_finished_agent_has_no_events_and_still_answers(world, ada):
    answering = 'events.on("chat", function(who) world.say("done", who) end)'
    wren = thinking(ada, "agent.next(5) agent.finish()", answering)
    assert (wren.summary.state, wren.summary.next_think_time_ticks, len(world.schedule)) == (
        "Finished",
        None,
        0,
    )
    ada.walk(wren.summary.body, 30, 30)
    assert wren.summary.thought_count == 1
    say(ada, "well?", "Wren")
    run_for(world, 1)
    assert (lines_said(world)[-1].text, wren.summary.state, len(world.schedule)) == ("done", "Finished", 0)


def test_a_refusal_is_listed_however_much_succeeded(ada, bob):
    claim(bob, (1, 0))
    listed = thinking(
        ada, 'for _ = 1, 20 do world.stop() end agent.build("Crate", 150, 5)'
    ).summary.last_actions
    assert (len(listed), listed[-1]) == (16, "and 6 more")
    assert listed[-2].startswith("build('Crate', 150, 5): refused: ")
    assert "needs Build" in listed[-2]


def test_a_failed_thought_is_shown_as_undone_and_its_employer_is_told(world, ada):
    source = 'agent.complete(1) agent.remember("a", "b") agent.build("Crate", 30, 30) error("stuck")'
    wren = thinking(ada, source, 'events.on("chat", function() end)')
    assert lines_said(world)[-1].to == ada.actor.owner
    run_until_still(world)
    ada.body((25, 10, 25))
    say(ada, "overheard")
    run_until_still(world)
    it = wren.summary
    assert (it.state, it.reasoning, it.memory, it.goals[0].completed) == (
        "Failed",
        "/brain.lua:1: stuck",
        {},
        False,
    )
    assert it.last_actions == ("build('Crate', 30, 30): ok, then undone",)
    assert world.store.count_entities(wren.actor.owner) == 2


def test_a_good_thought_clears_a_failure(world, ada):
    wren = thinking(ada, 'assert(world.time() > 0.5, "too soon")')
    assert wren.summary.state == "Failed"
    run_for(world, 2)
    assert (wren.summary.state, wren.summary.reasoning) == ("Idle", None)


def test_a_script_that_does_not_compile_has_failed_and_can_be_mended(world, ada):
    wren = Hired(ada, "this is not Lua")
    run_until_still(world)
    assert (wren.summary.state, wren.summary.reasoning[:13]) == ("Failed", "/brain.lua:1:")
    ada.do(a.WriteFile(wren.summary.home, "/brain.lua", 'events.on("think", agent.finish)'))
    ada.do(a.ProgramEntity(wren.summary.home, "/brain.lua"))
    run_for(world, 1)
    assert wren.summary.state == "Finished"


def test_a_stopped_brain_is_not_due_to_think_though_its_body_walks_on(ada):
    wren = thinking(ada, f"{WALK_14_M} agent.next(3)")
    ada.do(a.StopScript(wren.summary.home, 1))
    it = wren.summary
    assert (it.state, it.next_think_time_ticks, it.destination) == ("Idle", None, at(34, 20))


def test_a_held_brain_never_thinks():
    ada = Player(fresh_world(scripting=HELD))
    wren = thinking(ada, "agent.finish()")
    ada.set_off(wren.summary.body, 30, 30)
    it = wren.summary
    assert (it.state, it.thought_count, it.next_think_time_ticks) == ("Idle", 0, None)


def test_work_goes_on_after_a_restart_with_nothing_done_twice(tmp_path):
    ada = Player(make_world(path=(path := tmp_path / "world.sqlite")))
    source = """store.built = (store.built or 0) + 1
        agent.build("Crate", 30 + 2 * store.built, 30)
        if store.built == 3 then agent.finish() else agent.next(10) end"""
    wren = thinking(ada, source)
    run_for(ada.world, 15)
    before = wren.summary
    world = restarted(ada.world, path, ada, wren)
    run_for(world, 1)
    assert wren.summary == before
    run_until_still(world)
    assert (wren.summary.state, store_of(ada, before.home)) == ("Finished", {"built": 3})
    assert world.store.count_entities(wren.actor.owner) == 2 + 3


@pytest.mark.parametrize("mishap", ["demolished", "evicted", "thrown"])
def test_a_walker_thinks_again_whatever_ends_its_walk(world, ada, bob, mishap):
    wren = thinking(ada, WALK_14_M)
    body, home = wren.summary.body, world.entities.require(wren.summary.home)
    claim(bob, (0, 0))
    run_for(world, 1)
    if mishap == "evicted":
        bob.do(a.EvictEntity(body))
    else:
        ada.do(a.DemolishEntity(body) if mishap == "demolished" else a.ThrowEntity(body, at(1, 1, 5)))
    run_until_still(world)
    it = wren.summary
    assert it.thought_count > 1
    assert (it.state, it.destination) == ("Idle", None)
    if mishap == "demolished":
        assert (it.body, it.position) == (EMPTY_ID, home.position)
        assert "no body" in wren.result_of("world.move(1, 1, 1)")[1]


def test_the_dummy_takes_a_new_body_and_wanders_on(world, ada):
    agent = employ(ada)
    run_for(world, 0.1)
    ada.do(a.DemolishEntity(summary(world, agent).body))
    run_for(world, 0.1)
    reborn = summary(world, agent)
    run_for(world, 15)
    assert reborn.body != EMPTY_ID
    assert summary(world, agent).position != reborn.position
    assert world.counters.lua_errors == 0


def test_the_metrics_count_agents_and_their_thoughts(world, ada):
    thinking(ada, "if world.time() < 1.5 then agent.next(1) end")
    ada.do(a.DismissAgent(employ(ada, script="", name="Tern")))
    run_until_still(world)
    metrics = Venue(world).join().ask("metrics", "Metrics")
    assert (metrics["AgentCount"], metrics["AgentThinkCount"]) == (1, 3)
