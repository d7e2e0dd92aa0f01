import enum
import json
import random
import types
import typing
import uuid
from collections.abc import Mapping
from datetime import UTC, datetime

import attrs
import orjson
import pytest

from protocol import actions, blueprints, components, messages, snapshots, values
from protocol.actions import Action, SaveBlueprint
from protocol.codec import component, decode, decode_client_message, decode_server_message, encode, to_plain
from protocol.messages import ChatSend, ClientMessage, EntityDelta, Error, Hello
from protocol.problems import WireError
from protocol.values import UUID_TYPES, ChatScope, ChunkId, JsonText, OwnerId, Permission, WorldPosition

SOME_ID = "abcdef01-2222-3333-4444-555555555555"
WIRE_TYPES = [
    kind
    for module in (actions, blueprints, components, messages, snapshots, values)
    for kind in vars(module).values()
    if isinstance(kind, type) and attrs.has(kind) and kind.__module__ == module.__name__
]
SCALARS = {
    bool: [True, False],
    int: [0, -1, 2**63 - 1],
    float: [0.1, -2.0, 1e300],
    str: ["", 'é "[{\\\n', "🌍"],
    type(None): [None],
    typing.Any: [None, 1, {"Nested": [1.5, "x"]}],
    datetime: [datetime(2030, 1, 2, 3, 4, 5, 6, UTC)],
    OwnerId: ["world", f"player:{SOME_ID}", f"agent:{SOME_ID}"],
    JsonText: ['{"Slots": 2}'],
    Permission: [Permission.NONE, Permission.USE | Permission.TELEPORT],
}


def sample(kind, chance):
    origin, arguments = typing.get_origin(kind), typing.get_args(kind)
    if kind in SCALARS:
        return chance.choice(SCALARS[kind])
    if kind in UUID_TYPES:
        return str(uuid.UUID(int=chance.getrandbits(128)))
    if origin in (typing.Union, types.UnionType):
        return sample(chance.choice(arguments), chance)
    if origin is tuple:
        return tuple(sample(arguments[0], chance) for _ in range(chance.randrange(3)))
    if origin is Mapping:
        return {f"key_{n}": sample(arguments[1], chance) for n in range(chance.randrange(3))}
    if issubclass(kind, enum.Enum):
        return chance.choice(list(kind))
    if kind is Action:
        return sample(chance.choice([each for each in WIRE_TYPES if issubclass(each, Action)]), chance)
    return kind(**{field.name: sample(field.type, chance) for field in attrs.fields(kind)})


@pytest.mark.parametrize("kind", WIRE_TYPES, ids=lambda kind: kind.__name__)
def test_every_type_survives_a_round_trip(kind):
    chance = random.Random(kind.__name__)
    for _ in range(20):
        value = sample(kind, chance)
        assert decode(encode(value), kind) == value
        if isinstance(value, ClientMessage):
            assert decode_client_message(encode(value)) == value
        elif isinstance(value, messages.ServerMessage):
            assert decode_server_message(encode(value)) == value


def request(name, **fields):
    return {"type": "action_request", "RequestId": SOME_ID, "Action": {"action": name, **fields}}


def read(message):
    return decode_client_message(message if isinstance(message, str) else json.dumps(message))


def refusal(message):
    with pytest.raises(WireError) as raised:
        read(message)
    return raised.value


def spawn(x):
    return request("spawn_blueprint", Blueprint=SOME_ID, Position={"X": x, "Y": 0, "Z": 0})


def save(**fields):
    return request("save_blueprint", Name="A", EntityType="a", Visual={"Name": "A", "Parts": []}, **fields)


@pytest.mark.parametrize(
    ("message", "beginning"),
    [
        ({"type": "simulation_control", "Speed": 3.9}, "Speed must be a whole number"),
        ({"type": "simulation_control", "Speed": True}, "Speed must be a whole number"),
        ({"type": "simulation_control", "Speed": 2**63}, "Speed must be a whole number"),
        ({"type": "simulation_control", "Speed": None}, "Speed must be a whole number"),
        ({"type": "simulation_control"}, "Speed is required"),
        ({"type": "simulation_control", "Speed": 1, "speed": 2}, "Speed is given twice"),
        ({"type": "simulation_control", "Speed": 1, "Sped": 1}, "the message has an unknown field 'Sped'"),
        ({"type": "chat_send", "Text": None}, "Text must be a string"),
        ({"type": "chat_send", "Text": 5}, "Text must be a string"),
        ({"type": "chat_send", "Text": "", "Scope": 0}, "Scope must be a string"),
        ({"type": "chat_send", "Text": "", "Scope": "Shout"}, "Scope cannot be 'Shout'"),
        ({"type": "chunk_subscribe", "Chunks": {}}, "Chunks must be an array"),
        ({"type": "chunk_subscribe", "Chunks": [[0, 0]]}, "Chunks[0] must be an object"),
        ({"type": "chunk_subscribe", "Chunks": [{}] * 257}, "Chunks has 257 entries, and the limit is 256"),
        ({"type": "blueprint_request", "Blueprint": SOME_ID + "\n"}, "Blueprint must be a UUID"),
        ({"type": "clock_request", "Nonce": []}, "Nonce must be a number"),
        ({"type": "world_bootstrap"}, "type cannot be"),
        ({"type": 1}, "type must be a string"),
        (spawn("nan"), "Action.Position.X must be a finite number"),
        (spawn(True), "Action.Position.X must be a finite number"),
        (spawn(float("inf")), "Action.Position.X must be a finite number"),
        (spawn(10**400), "Action.Position.X must be a finite number"),
        (json.dumps(spawn(7)).replace("7", "1e999"), "Action.Position.X must be a finite number"),
        (request("demolish_entity", Entity=SOME_ID, WithContents=1), "Action.WithContents must be true or"),
        (request("set_public_access", Permissions="Use, Fly"), "Action.Permissions names an unknown"),
        (request("set_public_access", Permissions=3), "Action.Permissions must be permission names"),
        (save(Components={"sensor": {"RangeMeters": float("nan")}}), "Action.Components['sensor'] must hold"),
        (save(Scripts={"/a": 1}), "Action.Scripts['/a'] must be a string"),
    ],
)
def test_a_refusal_names_the_field_and_the_rule(message, beginning):
    assert str(refusal(message)).startswith(beginning)


def test_every_problem_is_reported():
    error = refusal(request("move_entity", Destination={"X": "a", "Y": 0}))
    paths = [path for path, _ in error.problems]
    assert paths == ["Action.Destination.X", "Action.Destination.Z", "Action.Entity"]


def test_a_bad_action_keeps_its_request_id_if_that_can_be_read():
    assert refusal(spawn(float("nan"))).request_id == SOME_ID
    assert refusal({**spawn("a"), "RequestId": "7"}).request_id is None
    assert refusal({"type": "hello", "RequestId": SOME_ID}).request_id is None


def test_names_are_read_in_any_letter_case():
    assert read({"TYPE": "Chat_Send", "text": "Hi", "SCOPE": "local"}) == ChatSend("Hi", ChatScope.LOCAL)
    assert read({"type": "blueprint_request", "Blueprint": SOME_ID.upper()}).blueprint == SOME_ID


def test_null_leaves_an_optional_field_at_its_default():
    assert read({"type": "hello", "ProtocolVersion": 1.0, "ClientName": None}) == Hello(1, None, "unknown")


@pytest.mark.parametrize("spelling", ["Inspect, Use", "use,inspect", ["Use", "Inspect"]])
def test_permissions_are_read_as_names_and_written_one_way(spelling):
    message = read(request("set_public_access", Permissions=spelling))
    assert to_plain(message)["Action"]["Permissions"] == "Inspect, Use"


def test_derived_fields_are_sent_and_ignored_on_the_way_back():
    point = blueprints.PathPoint(1, 2)
    assert json.loads(encode(point)) == {"X": 1, "Z": 2, "IsFinite": True}
    assert decode('{"X": 1, "Z": 2, "IsFinite": "anything"}', blueprints.PathPoint) == point


def test_a_component_is_read_as_an_object_or_as_a_string():
    action = read(save(Components={"a": {"Slots": 2}, "b": '{"Slots": 2}'})).action
    assert isinstance(action, SaveBlueprint)
    assert json.loads(action.components["a"]) == json.loads(action.components["b"]) == {"Slots": 2}


def test_nesting_is_limited_to_64_and_brackets_in_strings_do_not_count():
    def nested(depth):
        return '{"X": 1, "IsFinite": ' + "[" * (depth - 2) + '[], ["\\"[[["]' + "]" * (depth - 2) + "}"

    assert decode(nested(64), blueprints.PathPoint).x == 1
    with pytest.raises(WireError, match="64 deep"):
        decode(nested(65), blueprints.PathPoint)


def test_text_is_limited_to_4_mib():
    text = '{"type": "metrics_request"}'.ljust(4 * 1024 * 1024)
    assert read(text) == messages.MetricsRequest()
    assert "4 MiB" in str(refusal(text + " "))


def test_a_client_outlives_new_fields_and_new_messages():
    assert decode_server_message('{"type": "error", "Message": "No", "Novelty": 1}') == Error("No")
    assert decode_server_message('{"type": "novelty"}') is None


def test_a_fragment_stands_in_for_an_entity():
    transform = components.Transform(WorldPosition(1, 2, 3))
    entity = snapshots.EntitySnapshot(
        SOME_ID, "a", "world", values.PersistenceClass.BUILT, 1, {"transform": transform}
    )
    text = encode(EntityDelta(ChunkId(0, 0), (orjson.Fragment(encode(entity)),), ()))
    assert text == encode(EntityDelta(ChunkId(0, 0), (entity,), ()))
    [received] = decode_server_message(text).updated
    assert component(received, components.Transform) == transform
    assert component(received, components.Journey) is None


def test_a_message_of_over_100000_objects_is_refused_unparsed_and_keeps_its_request_id(monkeypatch):
    monkeypatch.setattr(orjson, "loads", lambda _: pytest.fail("it was parsed"))
    error = refusal(save(Includes=[{}] * 99_996))
    assert str(error) == "the message holds 100,001 objects and arrays, and the limit is 100,000"
    assert error.request_id == SOME_ID
    assert refusal({"type": "hello", "RequestId": SOME_ID, "Token": [[]] * 100_000}).request_id is None


@pytest.mark.parametrize("before", ["", '"', "\\", '\\"', '""'])
def test_brackets_in_strings_are_not_objects(before):
    scripts = {before: before + "{" * 100_001 + before, "b": "[" * 99}
    assert read(save(Scripts=scripts)).action.scripts == scripts


def fetched(parts):
    visual = blueprints.ProceduralAssetDefinition("A", parts)
    design = blueprints.BlueprintDefinition(SOME_ID, "A", "world", 1, SCALARS[datetime][0], visual, "a")
    return json.loads(encode(design))


def test_the_largest_design_can_be_sent_back_less_what_the_server_assigns():
    path = tuple(blueprints.PathPoint(n, 0.5) for n in range(64))
    parts = (blueprints.AssetPart("a", "Prism", colour=blueprints.PartColour(), path=path),) * 512
    design = fetched(parts)
    for key in ("Id", "Creator", "Version", "CreatedAt", "Supersedes", "Metadata"):
        del design[key]
    text = orjson.dumps(request("save_blueprint", **design)).decode()
    assert "IsComposite" in text
    assert read(text).action.visual.parts == parts


def test_what_the_server_assigns_is_refused_in_those_words():
    assert sorted(refusal(request("save_blueprint", **fetched(()))).lines()) == [
        f"Action.{key} is assigned by the server; leave it out"
        for key in ("CreatedAt", "Creator", "Id", "Metadata", "Supersedes", "Version")
    ]


def test_the_empty_identity_is_none_only_where_an_id_is_optional():
    empty = values.EMPTY_ID
    assert read(save(Revises=empty)).action.revises is None
    assert read(request("take_body", Blueprint=empty)).action.blueprint is None
    assert read(request("set_access", To="ada", Permissions="Use", Entity=empty)).action.entity is None
    assert read(request("stop_entity", Entity=empty)).action.entity == empty
    part = decode(json.dumps({"Id": "a", "Primitive": "Cube", "Surface": empty}), blueprints.AssetPart)
    assert part.surface == empty


@pytest.mark.parametrize(
    ("text", "expected"), [('{"Z": 2}', (0, 2)), ('{"x": 1, "Z": 2.5}', (1, 2.5)), ('{"X": null}', (0, 0))]
)
def test_a_point_is_read_by_the_same_rules_as_any_object(text, expected):
    assert decode(text, blueprints.PathPoint) == blueprints.PathPoint(*expected)
