"""Holds the page about agents, and the editors' definitions, to a brain's API."""

import re
from pathlib import Path

from lupa.lua55 import LuaRuntime

from world.agents.brain_api import BRAINS, EVENTS, of_agent
from world.machines import api as machines

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/agents.md").read_text("utf-8")
DEFINITIONS = (ROOT / "lua/definitions/agent.lua").read_text("utf-8")
ROWS = re.findall(r"^\| `(agent\.\w+)\((.*?)\)` \| ([\d,]+) \|", PAGE, re.M)


def test_the_page_has_each_function_with_its_arguments_and_cost():
    assert [name for name, _, _ in ROWS] == list(of_agent.functions)
    for name, arguments, cost in ROWS:
        function = of_agent.functions[name]
        written = [
            each.name.rstrip("_") + "?" * (each.default is not each.empty) for each in function.parameters
        ]
        assert (arguments, cost) == (", ".join(written), f"{function.cost:,}")


def test_the_page_has_each_event_and_each_function_that_a_brain_lacks():
    events = PAGE.partition("### A brain's events")[2].partition("\n#")[0]
    assert re.findall(r"^\| `(\w+)` \|", events, re.M) == list(EVENTS)
    lacking = re.findall(r"`(.+?)`", re.search(r"^- There is no (.*)", PAGE, re.M)[1])
    assert set(lacking) == machines.FUNCTIONS.keys() - BRAINS.functions.keys()


def test_the_definitions_have_each_function_and_each_event_of_a_brains_own():
    LuaRuntime().execute((ROOT / "lua/definitions/stillworld.lua").read_text("utf-8") + DEFINITIONS)
    defined = re.findall(r"^function (agent\.\w+)\((.*?)\) end$", DEFINITIONS, re.M)
    assert defined == [(name, arguments.replace("?", "")) for name, arguments, _ in ROWS]
    events = re.findall(r'^---@(?:param name|overload fun\(name:) "(\w+)"', DEFINITIONS, re.M)
    assert set(events) >= set(EVENTS) - set(machines.EVENTS)
