"""Replies that an author who cannot see the world has to be able to trust."""

import json

import pytest

from protocol.actions import DemolishEntity, TeleportEntity
from tests.support.buildings import block, prism
from tests.support.sharing import at, fresh_world
from tests.support.tools import Caller
from world.rules.accounts import body_of
from world.tools.kit import MOST_REPLY_CHARS, Visit
from world.tools.toolbox import begin

POST = [block("post", (0, 1), (0, 2), (0, 1), solid=False)]


@pytest.fixture
def caller():
    caller = Caller(fresh_world())
    caller.body((0, 10, 0))
    return caller


@pytest.mark.parametrize(
    ("source", "capability", "expected"),
    [
        ("\nprint('a'", {"runScript": "/main.lua"}, [("script_syntax", "fault")]),
        ("print('a')", {}, [("script_not_run", "note")]),
        ("\ufeff#!lua\r\nwhile true do end", {"runScript": "/main.lua"}, []),
    ],
)
def test_a_script_is_compiled_and_not_run_by_the_review(caller, source, capability, expected):
    scripts = [{"path": "/main.lua", "source": source}, {"path": "/notes.txt", "source": "not ( Lua"}]
    found = caller.call(
        "world_create_design", name="Mill", parts=POST, scripts=scripts, capability=capability
    )["findings"]
    assert [(each["check"], each["severity"]) for each in found] == expected
    assert all("/main.lua:2: " in each["words"] for each in found if each["severity"] == "fault")


def test_a_second_design_of_one_name_is_warned_of(caller):
    assert "warning" not in caller.call("world_create_design", name="Door", parts=POST)
    assert "`revises`" in caller.call("world_create_design", name="door", parts=POST)["warning"]


def test_a_design_too_large_for_one_reply_can_be_read_whole(caller):
    outline = [(x / 8, (x / 8) ** 2) for x in range(-30, 31)]
    parts = [prism(f"leaf{n}", outline, (n, n + 1), solid=False) for n in range(40)]
    scripts = [{"path": "/long.txt", "source": "x" * 32_000}, {"path": "/short.txt", "source": "y"}]
    saved = caller.call("world_create_design", name="Stack", parts=parts, scripts=scripts)["id"]
    pages = [caller.call("world_read_design", design=saved)]
    while "nextOffset" in pages[-1]:
        pages.append(caller.call("world_read_design", design=saved, offset=pages[-1]["nextOffset"]))
    assert len(pages) > 1
    assert all(len(json.dumps(page, separators=(",", ":"))) <= MOST_REPLY_CHARS for page in pages)
    whole = pages[0]["design"] | {"parts": [part for page in pages for part in page["design"]["parts"]]}
    assert "source is required" in caller.refusal("world_create_design", **whole)
    assert pages[0]["filesLeftOut"] == ["/long.txt"]
    whole["scripts"][0]["source"] = caller.call("world_read_design", design=saved, file="/long.txt")
    assert caller.call("world_create_design", **whole, revises=saved)["outcome"] == "unchanged"
    assert "did you mean /long.txt?" in caller.refusal("world_read_design", design=saved, file="long.txt")


@pytest.mark.parametrize(
    ("place", "does_overlap"),
    [
        ({"x": 29, "z": 0}, True),
        ({"x": 30, "z": 0}, False),
        ({"x": 20, "z": 0, "y": 12}, False),
        ({"x": 20, "z": 0, "yaw": 90}, True),
        ({"x": 26, "z": -2, "yaw": 45}, True),
        ({"x": 28, "z": 2, "yaw": 45}, False),
    ],
)
def test_a_build_says_what_it_cuts_into(caller, place, does_overlap):
    caller.call("world_create_design", name="Wall", parts=[block("wall", (-5, 5), (0, 2), (-0.5, 0.5))])
    first = caller.call("world_build", design="Wall", x=20, z=0)["entity"]
    overlaps = caller.call("world_build", design="Wall", **place).get("overlaps", [])
    assert [each["entity"] for each in overlaps] == [first] * does_overlap


def test_a_reading_keeps_all_its_digits(caller):
    shows = [{"key": "takings", "value": 1234567.5}]
    caller.call("world_create_design", name="Till", parts=POST, capability={"shows": shows})
    assert caller.call("world_build", design="Till", x=5, z=5)["shows"] == ["1234567.5"]


def test_a_rider_is_told_what_carries_it(caller):
    lift = caller.call("world_build", design="Lift", x=9, z=0)["entity"]
    caller.do(TeleportEntity(body_of(caller.world, caller.actor.owner).id, at(9, 0, y=10.3)))
    [prompt] = caller.call("world_use", entity=lift)["prompts"]
    on = caller.call("world_answer", prompt=prompt["prompt"], option="second")["standingOn"]
    assert (on["what"], on["entity"]) == ("carrier", lift)


def test_half_a_place_is_not_looked_at(caller):
    assert "both x and z" in caller.refusal("world_look", x=3)


def test_a_look_follows_a_body_that_is_replaced_and_forgets_what_has_gone(caller):
    body = body_of(caller.world, caller.actor.owner).id
    caller.do(TeleportEntity(body, at(1000, 0)))
    spawn = caller.world.terrain.spawn
    stays, goes = (
        caller.call("world_build", design="Crate", x=spawn.x + x, z=spawn.z)["entity"] for x in (4, 6)
    )
    run = begin(Visit(caller.world, caller.actor, caller), "world_look", {"map": False})
    next(run)
    for entity in (body, goes):
        caller.do(DemolishEntity(entity, with_contents=True))
    with pytest.raises(StopIteration) as finished:
        while True:
            next(run)
    assert [each["entity"] for each in finished.value.value.data["things"]] == [stays]
