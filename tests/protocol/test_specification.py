"""Holds the types to the specification's tables, and the manual to the types."""

import json
import re
from pathlib import Path

import attrs
import pytest

from protocol import actions, blueprints, components, messages, snapshots, values
from protocol.codec import decode_client_message, to_plain
from protocol.wire import OMIT_NULL, Tagged, wire_name
from tests.support.shared_data import shared_file
from world.assembly import RULEBOOK

MANUAL = (Path(__file__).parents[2] / "docs/protocol.md").read_text()
TYPES = {
    kind.tag if issubclass(kind, Tagged) else kind.__name__: kind
    for module in (actions, blueprints, components, messages, snapshots, values)
    for kind in vars(module).values()
    if isinstance(kind, type) and attrs.has(kind)
}
ADDED_FIELDS = {
    "hello": {"Invite"},
    "world_bootstrap": {"Solar"},
    "move_entity": {"Run"},
    "use_entity": {"Feature"},
    "inspect_entity": {"Feature"},
    "spawn_blueprint": {"Rotation"},
    "transfer_items": {"Issuer", "FromInventory", "ToInventory"},
    "exchange_items": {"GiveIssuer", "TakeIssuer"},
    "action_result": {
        "Land",
        "Grants",
        "PublicPermissions",
        "Item",
        "Text",
        "Machine",
        "Agent",
        "Feature",
        "Features",
        "Hotspots",
        "Place",
    },
    "chat": {"Entity"},
    "AssetPart": {"Repeat"},
}


@pytest.fixture(scope="module")
def tables():
    """For each message, action and shape: what the Required column says of each field."""
    found = {}
    for line in shared_file("reference/messages.txt").read_text().splitlines():
        if heading := re.fullmatch(r"`(\w+)`#", line):
            table = found[heading[1]] = {}
        elif line.startswith("`") and "\t" in line:
            name, _, required, *_ = line.split("\t")
            table[name.strip("`")] = required
    assert len(found) > 60
    return found


def fields_of(kind):
    return {wire_name(field.name): field for field in attrs.fields(kind)}


def test_the_types_have_every_field_and_require_the_same_ones(tables):
    for name, table in tables.items():
        kind = TYPES[name]
        ours = {
            key: "yes" if field.default is attrs.NOTHING else "no" for key, field in fields_of(kind).items()
        }
        ours |= {wire_name(derived): "derived" for derived in getattr(kind, "derived", ())}
        specified = {key: re.match(r"\w+", required)[0] for key, required in table.items()}
        assert ours == specified | dict.fromkeys(ADDED_FIELDS.get(name, ()), "no"), name


def test_defaults_and_omissions_are_as_specified(tables):
    for name, table in tables.items():
        for key, field in fields_of(TYPES[name]).items():
            required = table.get(key, "")
            if "omitted when null" in required:
                assert OMIT_NULL in field.metadata, (name, key)
            if stated := re.search(r"default `(.*?)`", required):
                default = field.default
                default = to_plain(default.factory() if isinstance(default, attrs.Factory) else default)
                if stated[1].startswith("("):
                    default = list(default.values())
                text = f'"{stated[1]}"' if stated[1][0].isupper() else stated[1]
                expected = json.loads(text.replace("(", "[").replace(")", "]"))
                assert json.loads(json.dumps(default)) == expected, (name, key)


@pytest.mark.parametrize("name", TYPES)
def test_the_manual_gives_every_field_beside_its_type(name):
    kind = TYPES[name]
    heading = f"| `{kind.key if issubclass(kind, components.Component) else name}` |"
    rows = " ".join(line for line in MANUAL.splitlines() if line.startswith(heading))
    assert rows
    spelled = set() if kind is components.Readouts else set(fields_of(kind))
    assert spelled - set(re.findall(r"\w+", rows)) == set()


def test_the_manual_lists_the_actions_that_are_served():
    section = MANUAL.partition("\n## Actions")[2].partition("\n#")[0]
    assert set(re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE)) == {
        kind.tag for kind in RULEBOOK.actions
    }


def test_the_manuals_example_requests_are_valid():
    examples = re.findall(r"^→ (.*(?:\n   .*)*)", MANUAL, re.MULTILINE)
    assert [decode_client_message(text).tag for text in examples] == [
        "hello",
        "chunk_subscribe",
        "action_request",
    ]
