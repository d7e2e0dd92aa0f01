"""What a Lua brain can call."""

import pytest

from protocol.limits import TICKS_PER_SECOND
from tests.support.agents import Hired, lines_said
from tests.support.machines import attempt
from tests.support.sharing import claim, fresh_world
from tests.support.worlds import Player, position_of, run_for
from world.core.world import Quotas
from world.designs.from_friendly import read_design

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><circle r="1" fill="#123456"/></svg>'
POST = f"""{{ name = "Post", type = "post", materials = {{ {{ name = "dot", svg = [[{SVG}]] }} }},
  parts = {{ {{ id = "pole", shape = "cube", y = 1, width = 1, height = 2, depth = 1, surface = "dot" }} }} }}"""


@pytest.fixture
def wren(ada):
    return Hired(ada, goals=("dig", "plant", "water"))


def refusal(wren, expression):
    nothing, reason = wren.result_of(expression)
    assert nothing is None
    return reason


def test_it_knows_who_it_is_and_world_functions_mean_its_body(ada, wren):
    it = wren.summary
    named = {"id": it.id, "name": "Wren", "owner": f"agent:{it.id}", "employer": ada.actor.owner}
    assert wren.result_of("agent.info()") == [named | {"home": it.home, "body": it.body}]
    assert wren.result_of("world.self().id, world.self().agent") == [it.body, True]
    wren.result_of("world.move(20, 0, 30)")
    run_for(wren.world, 10)
    assert position_of(wren.world, it.body) == (20, 10, 30)


def test_a_goal_is_completed_by_its_number_or_its_name(wren):
    wren.result_of('agent.complete(1), agent.complete("water")')
    assert [goal.completed for goal in wren.summary.goals] == [True, False, True]
    assert wren.result_of("agent.goals()[3]") == [{"name": "water", "completed": True}]
    assert "no goal '4'" in refusal(wren, "agent.complete(4)")


def test_memory_is_kept_forgotten_and_bounded(ada, wren):
    assert wren.result_of('agent.remember("step", 7), agent.recall("step")') == [True, "7"]
    assert wren.summary.memory == {"step": "7"}
    assert wren.result_of('agent.remember("step"), agent.recall("step") == nil') == [True, True]
    assert "500" in refusal(wren, 'agent.remember("k", ("x"):rep(501))')
    assert "64" in refusal(wren, 'agent.remember(("k"):rep(65), "x")')
    assert attempt(ada, wren.summary.home, 'for n = 1, 32 do assert(agent.remember(n, "x")) end') is None
    assert "32 memories" in refusal(wren, 'agent.remember("more", "x")')


def test_its_reasoning_is_one_clean_line(wren):
    wren.result_of(r'agent.reason("one\ntwo\27")')
    assert wren.summary.reasoning == "one two"


def test_the_last_appointment_stands(world, ada):
    wren = Hired(ada, 'events.on("think", function() agent.next(5) agent.next(60) end)')
    run_for(world, 59)
    assert wren.summary.thought_count == 1
    assert wren.summary.next_think_time_ticks / TICKS_PER_SECOND == pytest.approx(60, abs=0.1)
    run_for(world, 2)
    assert wren.summary.thought_count == 2


def test_land_says_who_holds_it_and_building_obeys_that(bob, wren):
    claim(bob, (1, 0))
    assert wren.result_of("agent.land(127, 5)") == [{"chunk": {"x": 0, "z": 0}, "mayBuild": True}]
    held = {"chunk": {"x": 1, "z": 0}, "mayBuild": False, "holder": bob.actor.owner}
    assert wren.result_of("agent.land(128, 5)") == [held]
    assert "needs Build" in refusal(wren, 'agent.build("Crate", 150, 5)')
    for call in ("land(1e9, 0)", "look(1e9, 0, 9)", 'build("Crate", 1e9, 0)'):
        assert "100 km" in refusal(wren, f"agent.{call}")


def test_it_looks_anywhere_and_scans_round_its_body(bob, wren):
    far, near, ball = (
        bob.spawn(name, (x, 10, 0)) for name, x in (("Crate", 909), ("Crate", 903), ("Ball", 905))
    )
    [seen] = wren.result_of("agent.look(900, 0, 10)")
    assert [(each["id"], each["distance"]) for each in seen] == [(near, 3), (ball, 5), (far, 9)]
    assert seen[0]["reach"] >= 0.4 * 2**0.5 - 0.001
    assert wren.result_of('#agent.look(900, 0, 8, "crate"), #world.scan("crate")') == [1, 0]
    assert wren.result_of("world.scan()[1].id") == [wren.summary.home]


def test_it_designs_with_surfaces_and_builds_by_name(world, wren):
    design, outcome = wren.result_of(f"agent.create_blueprint({POST})")
    definition = world.catalogue.require(design).definition
    assert (outcome, definition.creator) == ("created", wren.actor.owner)
    [material], [part] = definition.visual.materials, definition.visual.parts
    assert "#123456" in material.svg
    assert part.surface == material.id
    [built] = wren.result_of('agent.build("Post", 30, 40, 90)')
    assert (built["type"], built["owner"]) == ("post", wren.actor.owner)
    assert position_of(world, built["id"]) == (30, 10, 40)
    assert wren.result_of("world.position(agent.build('Post', 35, 40, 90, 12)).yaw") == [pytest.approx(90)]


def test_a_bad_design_is_refused_in_the_validators_words(wren):
    part = {"id": "a", "shape": "cube", "width": -1, "height": 1, "depth": 1, "surface": "missing"}
    problems = read_design({"name": "Bad", "type": "post", "parts": [part]}).problems
    fields = ", ".join(f"{key} = {value!r}" for key, value in part.items())
    design = f'{{ name = "Bad", type = "post", parts = {{ {{ {fields} }} }} }}'
    assert refusal(wren, f"agent.create_blueprint({design})") == "\n".join(problems) != ""
    assert "the design" in refusal(wren, "agent.create_blueprint(7)")


def test_act_does_any_action_as_the_agent(world, ada, wren):
    assert wren.result_of('agent.act("claim_land", { chunks = { { x = 2, z = 3 } } })') == [{}]
    assert world.store.count_claimed(wren.actor.owner) == (1, 1)
    assert wren.result_of('agent.act("inspect_entity", { entity = world.self() }).entity.name') == ["Wren"]
    crate = ada.spawn("Crate", (30, 10, 30))
    assert "needs Destroy" in refusal(wren, f'agent.act("demolish_entity", {{ entity = "{crate}" }})')
    assert "itself" in refusal(wren, 'agent.act("stop_script", { entity = agent.info().home, pid = 1 })')
    assert "claim_land" in attempt(ada, wren.summary.home, 'agent.act("claim_lnad")')
    assert "table" in attempt(ada, wren.summary.home, 'agent.act("claim_land", 7)')


def test_its_talk_is_rationed():
    ada = Player(fresh_world(quotas=Quotas()))
    wren = Hired(ada, 'events.on("think", function() for n = 1, 12 do world.say(n) end end)')
    run_for(ada.world, 1)
    assert len(lines_said(ada.world)) == 10
    assert "too much talk" in wren.summary.last_actions[-1]


def test_a_machine_that_an_agent_builds_has_no_agent_table(ada, wren):
    assert "agent" in attempt(ada, wren.spawn("ScoutBot", (40, 10, 40)), "agent.finish()")
