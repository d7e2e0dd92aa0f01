"""Holds the JSON Schema to the codec, with an independent validator."""

import enum
import json
import re
import types
import typing
from collections.abc import Mapping
from datetime import UTC, datetime

import attrs
import pytest
from jsonschema import Draft202012Validator, validators

from protocol import actions, components, messages
from protocol._reference.catalogue import read_catalogue
from protocol._reference.json_schema import json_schema
from protocol.actions import Action
from protocol.codec import encode, from_plain
from protocol.components import Component
from protocol.messages import ActionRequest, ClientMessage, ServerMessage
from protocol.problems import WireError
from protocol.snapshots import EntitySnapshot
from protocol.values import UUID_TYPES, JsonText, OwnerId, Permission

SCHEMA = json_schema(read_catalogue())
DEFINITIONS = SCHEMA["$defs"]
SOME_ID = "abcdef01-2222-3333-4444-555555555555"
EXAMPLES = dict.fromkeys(UUID_TYPES, SOME_ID) | {
    bool: True,
    int: 3,
    float: 0.5,
    str: "words",
    typing.Any: {"Any": [1]},
    datetime: datetime(2030, 1, 2, tzinfo=UTC),
    OwnerId: f"agent:{SOME_ID}",
    JsonText: "{}",
    Permission: Permission.USE | Permission.BUILD,
    Action: actions.TakeBody(),
}
ONE_OF_EACH_JSON_TYPE = [None, True, 7, 2**63, 1.5, "?", [], [1], {}, {"Unheard": 1}]


def kinds(module, base):
    return [kind for kind in vars(module).values() if getattr(kind, "__base__", None) is base]


def example(kind, is_full=True):
    """A value with every field given, or with only those that are required."""
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if kind in EXAMPLES:
        return EXAMPLES[kind]
    if origin in (typing.Union, types.UnionType):
        return example(arguments[0], is_full)
    if origin is tuple:
        return (example(arguments[0], is_full),)
    if origin is Mapping:
        return {"key": example(arguments[1], is_full)}
    if issubclass(kind, enum.Enum):
        return list(kind)[-1]
    fields = [field for field in attrs.fields(kind) if is_full or field.default is attrs.NOTHING]
    given = {field.name: example(field.type, is_full) for field in fields}
    if kind is EntitySnapshot:
        given["components"] = {each.key: example(each, is_full) for each in kinds(components, Component)}
    return kind(**given)


def written(kind, is_full=True):
    value = example(kind, is_full)
    return json.loads(encode(ActionRequest(SOME_ID, value) if isinstance(value, Action) else value))


def linked(definitions):
    """With each reference replaced by its target, since looking them up is most of a validator's time."""
    copies = json.loads(json.dumps(definitions))
    nodes = [copies]
    for node in nodes:
        members = node.values() if isinstance(node, dict) else node
        nodes += [each for each in members if isinstance(each, dict | list)]
    for node in nodes:
        if isinstance(node, dict) and "$ref" in node:
            node.setdefault("allOf", []).append(copies[node.pop("$ref").removeprefix("#/$defs/")])
    return copies


LINKED = linked(DEFINITIONS)
_FOUND_VALID = {}
"""By the identities of a schema and a value. Holding the value keeps its identity from being used again."""


def _properties_once(validator, properties, instance, _):
    """A spoiled message shares all but one of its fields with the whole one."""
    for name, value in instance.items() if isinstance(instance, dict) else ():
        if name in properties and (key := (id(properties[name]), id(value))) not in _FOUND_VALID:
            if error := next(validator.descend(value, properties[name], path=name), None):
                yield error
            else:
                _FOUND_VALID[key] = value


Validator = validators.extend(Draft202012Validator, {"properties": _properties_once})


def validator(name):
    return Validator(LINKED[name])


def is_read(plain, kind):
    try:
        from_plain(plain, kind)
    except WireError:
        return False
    return True


def spoiled(plain, path=""):
    """Each way to drop, replace or add one field, at any depth, with the path to it."""
    if isinstance(plain, list) and plain:
        yield from ((where, [item]) for where, item in spoiled(plain[0], path))
    if not isinstance(plain, dict):
        return
    yield f"{path}.Unheard", plain | {"Unheard": 1}
    for key, value in plain.items():
        yield f"{path}.{key}", {other: item for other, item in plain.items() if other != key}
        yield from ((f"{path}.{key}", plain | {key: other}) for other in ONE_OF_EACH_JSON_TYPE)
        yield from ((where, plain | {key: item}) for where, item in spoiled(value, f"{path}.{key}"))


REQUESTS = kinds(messages, ClientMessage) + kinds(actions, Action)
REPLIES = kinds(messages, ServerMessage)


def test_the_schema_is_valid_and_every_reference_leads_somewhere():
    Draft202012Validator.check_schema(SCHEMA)
    referred_to = set(re.findall(r'"#/\$defs/(\w+)"', json.dumps(SCHEMA)))
    assert {"ClientMessage", "Components", "WorldPosition"} <= referred_to <= set(DEFINITIONS)


@pytest.mark.parametrize("is_full", [True, False], ids=["full", "bare"])
@pytest.mark.parametrize("kind", REQUESTS + REPLIES, ids=lambda kind: kind.tag)
def test_what_the_codec_writes_is_valid_in_its_own_direction_only(kind, is_full):
    plain = written(kind, is_full)
    Draft202012Validator(SCHEMA).validate(plain)
    assert validator("ClientMessage").is_valid(plain) == (kind in REQUESTS)
    assert validator("ServerMessage").is_valid(plain) == (kind in REPLIES)


@pytest.mark.parametrize("kind", REQUESTS, ids=lambda kind: kind.tag)
def test_the_schema_and_the_codec_agree_on_missing_mistyped_and_unknown_fields(kind):
    family, suffix = (Action, "Action") if issubclass(kind, Action) else (ClientMessage, "Message")
    schema = validator(kind.__name__ + suffix)
    # The codec does not look at derived fields, and leaves these two closed sets to the design's validator.
    unchecked = re.compile(
        r"\.(Is[A-Z]\w+|PartCount|Roots|FollowsGround|ByteSize|SaysNothing|Primitive|Material)\b"
    )
    whole = json.loads(encode(example(kind)))
    if kind is actions.SaveBlueprint:
        del whole["Visual"]["Roots"]
        assert schema.is_valid(whole | {"IsComposite": True}) == is_read(
            whole | {"IsComposite": True}, family
        )
    for path, plain in spoiled(whole):
        if not is_read(plain, family):
            assert not schema.is_valid(plain), (path, plain)
        elif not unchecked.search(path):
            assert schema.is_valid(plain), (path, plain)


@pytest.mark.parametrize("kind", REPLIES + kinds(components, Component), ids=lambda kind: kind.__name__)
def test_what_the_codec_refuses_in_a_reply_or_a_component_the_schema_refuses(kind):
    is_reply = kind in REPLIES
    schema = validator(kind.__name__ + ("Message" if is_reply else "Component"))
    whole = json.loads(encode(example(kind)))
    schema.validate(whole)
    # The codec does not look inside an entity's components, which have cases of their own here.
    for entity in [whole.get("Entity"), *whole.get("Entities", ()), *whole.get("Updated", ())]:
        if isinstance(entity, dict):
            entity["Components"] = {}
    refused = [each for each in spoiled(whole) if not is_read(each[1], ServerMessage if is_reply else kind)]
    assert refused
    assert [path for path, plain in refused if schema.is_valid(plain)] == []


@pytest.mark.parametrize(
    ("message", "is_valid"),
    [
        ({"type": "chunk_subscribe", "Chunks": [{"X": 0, "Z": 0}] * 256}, True),
        ({"type": "chunk_subscribe", "Chunks": [{"X": 0, "Z": 0}] * 257}, False),
        ({"type": "chunk_unsubscribe", "Chunks": [{"X": 0, "Z": 0}] * 1025}, False),
        ({"type": "clock_request", "Nonce": "n" * 256}, True),
        ({"type": "clock_request", "Nonce": "n" * 257}, False),
        ({"action": "set_public_access", "Permissions": "None"}, True),
        ({"action": "set_public_access", "Permissions": "Use,Inspect"}, True),
        ({"action": "set_public_access", "Permissions": ["Use", "Teleport"]}, True),
        ({"action": "set_public_access", "Permissions": "Use, Fly"}, False),
    ],
)
def test_lengths_and_spellings_are_judged_as_the_codec_judges_them(message, is_valid):
    family = Action if "action" in message else ClientMessage
    assert validator(family.__name__).is_valid(message) == is_read(message, family) == is_valid


def test_an_entitys_components_are_checked():
    assert validator("Components").is_valid({"sensor": {"RangeMeters": 1, "MaxResults": 1}})
    assert not validator("Components").is_valid({"sensor": {"RangeMeters": "far", "MaxResults": 1}})


def test_a_field_that_a_client_may_leave_out_is_still_promised_by_the_server():
    assert DEFINITIONS["AssetPartInput"]["required"] == ["Id", "Primitive"]
    assert DEFINITIONS["AssetPartInput"]["properties"]["Material"]["default"] == "White"
    assert set(DEFINITIONS["AssetPart"]["properties"]) - set(DEFINITIONS["AssetPart"]["required"]) == {
        "Repeat"
    }
    assert "WorldPositionInput" not in DEFINITIONS


def test_meanings_name_fields_as_the_wire_does():
    assert "`RequestId`" in DEFINITIONS["ActionRequestMessage"]["description"]
    assert "`entity:<uuid>`" in DEFINITIONS["SetAccessAction"]["description"]
    assert "`Heights[row * Resolution + column]`" in DEFINITIONS["HeightmapSnapshot"]["description"]
