import json
import math

import jsonschema
import pytest

from protocol._readers import kinds_of
from protocol.actions import Action, WriteFile
from protocol.components import Computer
from tests.support.guide import guide_designs
from tests.support.sharing import fresh_world
from tests.support.tools import Caller
from tests.support.worlds import box, generated
from world.tools.kit import MOST_REPLY_CHARS
from world.tools.toolbox import TOOLS


@pytest.fixture
def caller():
    caller = Caller(fresh_world())
    caller.body((0, 10, 0))
    return caller


@pytest.mark.parametrize("tool", TOOLS.values(), ids=lambda tool: tool.name)
def test_every_tool_and_every_argument_is_described(tool):
    jsonschema.Draft202012Validator.check_schema(tool.schema)
    assert len(tool.description) > 40
    assert all(each["description"] for each in tool.schema["properties"].values())


@pytest.mark.parametrize("design", guide_designs().values(), ids=lambda design: design["name"])
def test_each_design_in_the_guide_saves_with_no_fault_and_builds(caller, design):
    saved = caller.call("world_create_design", **design)
    assert (saved["outcome"], saved["faults"]) == ("created", 0), saved["findings"]
    assert caller.call("world_build", design=design["name"], x=20, z=0)["position"] == {
        "x": 20,
        "y": 10,
        "z": 0,
    }


def test_the_guides_ball_runs_its_script(caller):
    caller.call("world_create_design", **guide_designs()["Counting ball"])
    ball = caller.call("world_build", design="counting ball", x=2, z=0)["entity"]
    used = caller.call("world_use", entity=ball)["used"]
    assert (used["shows"], used["moving"]) == (["1"], True)


def test_a_design_that_is_read_can_be_changed_and_saved_as_a_revision(caller):
    gate = caller.call("world_create_design", **guide_designs()["Gate"])["id"]
    described = caller.call("world_read_design", design=gate)["design"]
    assert caller.call("world_create_design", **described, revises=gate)["outcome"] == "unchanged"
    caller.call("world_build", design=gate, x=9, z=0)
    revised = caller.call("world_create_design", **described | {"type": "fence"}, revises="Gate")
    assert (revised["outcome"], revised["supersedes"], revised["builtFromPrevious"]) == (
        "superseded",
        gate,
        1,
    )


def test_a_name_means_ones_own_design_then_the_worlds_and_never_one_of_two_strangers(caller):
    others = [Caller(caller.world, name) for name in ("first", "second")]
    for other in others:
        for name in ("Door", "Shed"):
            other.design(box("a", (0, 1, 0), (1, 2, 1)), name=name)
    assert caller.call("world_read_design", design="Door")["by"] == "world"
    assert others[0].call("world_read_design", design="Door")["by"] == "first"
    assert "2 designs are called 'Shed'" in caller.refusal("world_build", design="Shed", x=5, z=5)
    assert "did you mean House?" in caller.refusal("world_build", design="Hoose", x=5, z=5)


def test_a_preview_reports_its_includes_and_its_words_together_and_stores_nothing(caller):
    before = caller.world.store.count_designs()
    faulty = guide_designs()["Gate"] | {"includes": [{"design": "Nothing at all"}], "kind": "gate"}
    assert len(caller.refusal("world_preview_design", **faulty).splitlines()) == 2
    caller.call("world_preview_design", **guide_designs()["Gate"])
    assert (len(caller.pictures), caller.world.store.count_designs()) == (5, before)


def test_a_route_says_what_is_underfoot_and_what_stops_it_and_moves_nobody(caller):
    caller.build(
        box("deck", (0, 0.2, 0), (4, 0.4, 4)), box("wall", (0, 1.4, 1.9), (4, 2, 0.2)), at=(0, 10, 6)
    )
    tried = caller.call("world_route", x=0, z=20, straight=True)
    assert not tried["reaches"]
    assert "south face of part 'wall'" in tried["stoppedBy"]
    assert tried["endsAt"] == pytest.approx({"x": 0, "y": 10.4, "z": 7.8 - 0.1524}, abs=0.001)
    assert [(each["what"], each.get("part"), each["y"]) for each in tried["underfoot"]] == [
        ("ground", None, 10),
        ("part", "deck", 10.4),
    ]
    assert caller.call("world_route", x=0, z=20, via=[{"x": 5, "z": 0}, {"x": 5, "z": 15}])["reaches"]
    assert caller.call("world_look", map=False)["position"] == {"x": 0, "y": 10, "z": 0}
    moved = caller.call("world_move", x=0, z=20, straight=True)
    assert (moved["arrived"], moved["stoppedBy"], moved["position"]) == (
        False,
        tried["stoppedBy"],
        tried["endsAt"],
    )
    assert moved["standingOn"]["part"] == "deck"


def test_a_route_from_a_high_floor_ends_at_its_edge(caller):
    caller.build(box("top", (0, 1.5, 0), (4, 3, 4)), at=(20, 10, 0))
    tried = caller.call("world_route", x=30, z=0, straight=True, **{"from": {"x": 20, "y": 13, "z": 0}})
    assert "fall of about 3.0 m" in tried["stoppedBy"]


def test_a_long_walk_answers_while_still_under_way_and_can_be_waited_for(caller):
    assert caller.call("world_move", x=70, z=0)["moving"]
    waited = caller.call("world_wait", **{"for": "arrival"})
    assert (waited["timedOut"], waited["position"]["x"]) == (False, 70)
    assert caller.waited_s == pytest.approx(70 / 1.4, abs=0.01)


def test_a_throw_says_where_it_came_to_rest(caller):
    crate = caller.call("world_build", design="Crate", x=5, z=0)["entity"]
    rested = caller.call("world_throw", entity=crate, x=3, y=9.81)
    assert rested["position"] == pytest.approx({"x": 5 + 3 * 2, "y": 10, "z": 0}, abs=0.001)


def test_a_look_lists_what_is_near_by_distance_and_direction(caller):
    for name, x, z in (("Crate", 6, 0), ("Street Lamp", 0, -3), ("Crate", 60, 0)):
        caller.call("world_build", design=name, x=x, z=z)
    seen = caller.call("world_look")
    assert [(each["name"], each["direction"]) for each in seen["things"]] == [
        ("Street Lamp", "south"),
        ("Crate", "east"),
    ]
    assert (seen["standingOn"], seen["holding"]) == ({"what": "ground"}, ["20 coin"])
    assert "'Street Lamp'" in seen["words"]
    assert next(iter(caller.pictures.values())).startswith(b"\x89PNG")


@pytest.mark.parametrize("x", [300, 99_999])
def test_a_look_at_another_place_finds_trees_and_takes_no_body(x):
    caller = Caller(fresh_world(generated(1)))
    seen = caller.call("world_look", x=x, z=300, range=128, type="tree")
    assert all(
        math.hypot(each["position"]["x"] - x, each["position"]["z"] - 300) < 135 for each in seen["things"]
    )
    assert len(seen["things"]) == min(30, seen["counts"].get("tree", 0))
    assert caller.call("world_list", what="myThings")["total"] == 0


def test_buying_an_apple_takes_a_use_and_an_answer(caller):
    stall = Caller(caller.world, "grocer").spawn("Market Stall", (0, 10, 3))
    [prompt] = caller.call("world_use", entity=stall)["prompts"]
    assert sorted(caller.call("world_answer", prompt=prompt["prompt"], option="yes")["holding"]) == [
        "1 apple",
        "19 coin",
    ]


def test_any_action_can_be_done_and_each_has_help(caller):
    caller.call("world_act", action="claim_land", fields={"chunks": [{"x": 0, "z": 0}]})
    assert caller.call("world_look", map=False)["ground"]["heldBy"] == "caller"
    assert "did you mean claim_land?" in caller.refusal("world_act", action="claim_lands")
    assert "Chunks is required" in caller.refusal("world_act", action="claim_land")
    assert all(f"{tag}: " in caller.call("world_help", topic="actions") for tag in kinds_of(Action))
    page = caller.call("world_help", topic="set_access")
    assert all(
        words in page for words in ("- To (str)", "- At (WorldPosition, optional)", "Teleport", "- X (float)")
    )


def test_a_reply_is_cut_to_its_limit_and_says_so(caller):
    machine = caller.build(box("a", (0, 1, 0), (1, 1, 1)), at=(5, 10, 0), components=[Computer(1 << 20)])
    caller.do(WriteFile(machine, "/long.txt", "x" * 500_000))
    reply = caller.call("world_act", action="read_file", fields={"entity": machine, "path": "/long.txt"})
    assert len(json.dumps(reply)) < MOST_REPLY_CHARS
    assert reply["Text"].endswith("more characters)")


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("world_mvoe", {}, "did you mean world_move?"),
        ("world_move", {"x": 1}, "z is required"),
        ("world_move", {"x": 1, "z": 1, "speed": 2}, "unknown word 'speed'"),
        ("world_move", {"x": math.inf, "z": 1}, "finite"),
        ("world_route", {"x": 9_000, "z": 0}, "at most 2 km"),
        ("world_use", {"entity": "the door"}, "not an entity's id"),
        ("world_act", {"action": "set_readout", "fields": {"key": "\ud800"}}, "the call"),
        ("world_wait", {"seconds": 1000}, "0 to 45"),
    ],
)
def test_a_bad_call_is_refused_by_its_cause(caller, tool, arguments, words):
    assert words in caller.refusal(tool, **arguments)
