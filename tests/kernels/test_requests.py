"""The short cut for common actions gives what the codec gives, or nothing."""

import json
import random

import pytest

from protocol.codec import decode_client_message
from world._requests import plain_request

ID = "abcdef01-2345-6789-abcd-ef0123456789"
PLACE = {"X": 1, "Y": -0.0, "Z": 2.5e3}
USUAL = [
    {"action": "move_entity", "Entity": ID, "Destination": PLACE},
    {"action": "navigate_entity", "Entity": ID, "Destination": PLACE, "Run": True},
    {"action": "steer_entity", "Entity": ID, "Throttle": 1, "Climb": -0.25},
    {"action": "stop_entity", "Entity": ID},
    {"action": "teleport_entity", "Entity": ID, "Destination": PLACE},
    {"action": "throw_entity", "Entity": ID, "Velocity": PLACE},
    {"action": "use_entity", "Entity": ID},
]
NUMBERS = [0, True, 2**64, -(2**63), 10**309, float("nan"), float("inf")]
WORDS = ["", "1", "\ud800", ID.upper(), ID[:-1], ID + "0", ID.replace("-", "0"), "é" + ID[1:], "use_entity"]


def request(action):
    return {"type": "action_request", "RequestId": ID, "Action": action}


def spoilt(value, chance):
    key = chance.choice(list(value))
    if isinstance(value[key], dict) and chance.random() < 0.8:
        return value | {key: spoilt(value[key], chance)}
    rest = {name: item for name, item in value.items() if name != key}
    odd = chance.choice([None, [], {}, PLACE, *NUMBERS, *WORDS])
    return chance.choice(
        [rest, rest | {key.swapcase(): value[key]}, value | {"Extra": odd}, *[rest | {key: odd}] * 3]
    )


@pytest.mark.parametrize("action", USUAL, ids=lambda action: action["action"])
def test_what_it_accepts_is_what_the_codec_reads(action):
    chance, text = random.Random(1), json.dumps(request(action))
    assert repr(plain_request(text)) == repr(decode_client_message(text))
    for _ in range(1_000):
        text = json.dumps(spoilt(request(action), chance))
        if found := plain_request(text):
            assert repr(found) == repr(decode_client_message(text)), text


def test_a_value_that_is_dropped_may_not_hide_deep_nesting():
    assert (
        plain_request('{"Action": ' + "[" * 70 + "]" * 70 + "," + json.dumps(request(USUAL[0]))[1:]) is None
    )
