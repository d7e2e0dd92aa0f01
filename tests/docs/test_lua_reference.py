"""Holds the reference and the editors' definitions to the API."""

import re
from pathlib import Path

import attrs
import pytest
from lupa.lua55 import LuaRuntime

from protocol import actions, components, features
from protocol.snapshots import InputField, PromptChoice
from tests.support.machines import log_of, machine
from tests.support.sharing import fresh_world
from tests.support.worlds import Player
from world.core.computing import State
from world.machines.api import EVENTS, FUNCTIONS

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/lua.md").read_text("utf-8")
REFERENCE = (ROOT / "docs/lua-api.md").read_text("utf-8")
DEFINITIONS = (ROOT / "lua/definitions/stillworld.lua").read_text("utf-8")
# The sandbox itself provides `world.sleep`.
NAMES = sorted([*FUNCTIONS, "world.sleep"])
ROWS = re.findall(r"^\| `(\w+\.\w+)\((.*?)\)` \| ([\d,]+) \|", REFERENCE, re.M)


def first_column(page, heading):
    return re.findall(r"^\| `(\w+)` \|", page.partition(heading)[2].partition("\n#")[0], re.M)


def test_those_are_all_the_functions_that_a_script_finds():
    player = Player(fresh_world())
    lister = (
        "for _, name in ipairs{'world', 'fs'} do for key in pairs(_G[name]) do print(name..'.'..key) end end"
    )
    assert sorted(log_of(player, machine(player, lister))) == NAMES


def test_the_reference_has_each_function_with_its_arguments_and_cost():
    assert sorted(name for name, _, _ in ROWS) == NAMES
    for name, arguments, cost in ROWS:
        if function := FUNCTIONS.get(name):
            are_optional = [each.default is not each.empty for each in function.parameters]
            assert [each.endswith("?") for each in re.findall(r"[\w?]+", arguments)] == are_optional, name
            assert cost == f"{function.cost:,}", name


def test_the_manual_has_each_event_and_each_state():
    assert first_column(REFERENCE, "\n## Events") == list(EVENTS)
    assert first_column(MANUAL, "| `State` |") == list(State)


def test_the_definitions_have_each_function_with_the_references_arguments():
    LuaRuntime().execute(DEFINITIONS)
    defined = re.findall(r"^function ([\w.]+)\((.*?)\) end$", DEFINITIONS, re.M)
    listed = [(name, arguments.replace("?", "")) for name, arguments, _ in ROWS]
    assert sorted(defined) == sorted([*listed, ("events.on", "name, handler")])


def test_the_definitions_have_each_event():
    assert re.findall(r'^---@(?:param name|overload fun\(name:) "(\w+)"', DEFINITIONS, re.M) == list(EVENTS)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("PartChange", components.PartChange),
        ("ReadoutChange", components.ReadoutChange),
        ("FeatureChange", features.FeatureChange),
        ("TransferTerms", actions.TransferItems),
        ("OfferTerms", actions.OfferItems),
        ("Option", PromptChoice),
        ("Field", InputField),
    ],
)
def test_a_table_that_a_script_passes_is_described_with_every_field(name, kind):
    fields = re.findall(r"@field (\w+)", DEFINITIONS.partition(f"@class {name}\n")[2].partition("\n\n")[0])
    expected = {field.replace("_", "") for field in attrs.fields_dict(kind)} - {"part"}
    assert {field.lower() for field in fields} == expected
    assert [field for field in fields if f"`{field}`" not in REFERENCE] == []
