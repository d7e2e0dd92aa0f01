"""Messages made from the wire's own types, so that a new action is fuzzed as soon as it exists."""

import enum
import json
import types
import uuid
from collections import defaultdict
from collections.abc import Mapping
from typing import Union, get_args, get_origin

import attrs
import pytest

from protocol import values
from protocol._readers import kinds_of
from protocol.actions import Action, SaveBlueprint
from protocol.codec import decode_server_message, from_plain, to_plain
from protocol.messages import ClientMessage
from protocol.wire import Tagged, wire_name
from tests.fuzz.mutations import NUMBERS, WORDS, damaged, places, reshaped
from tests.fuzz.test_drafts import SOUND
from tests.fuzz.using import assert_all_is_readable, some_terrain
from tests.support.halls import Peer, Venue
from tests.support.scenes_random import seeds
from tests.support.servers import action
from tests.support.worlds import make_world
from world.core.entity import COMPONENT_KINDS
from world.designs.shipped import shipped_designs

NAMES = ("ada", "bob")
PATHS = ("/main.lua", "/main.lua", "/a", "/a/b.lua")
SOURCES = ("print(1)", "world.say('hi')", "error({})", "events.on('use', print)")
TEXTS = {
    **dict.fromkeys(("path", "script_path"), PATHS),
    **dict.fromkeys(("text", "script"), SOURCES),
    **dict.fromkeys(("to", "login_name"), NAMES),
    "kind": ("bar", "text"),
    "source": ("given", "energy"),
    "colour": ("#f80",),
}
LEARNT = {
    **dict.fromkeys(("item", "give", "take"), "Goods"),
    **dict.fromkeys(("path", "script_path"), "Paths"),
    "option": "Options",
    "brain": "Brains",
}
NEEDS = {
    "items": "inventory",
    **dict.fromkeys(("file", "script", "program", "machine"), "computer"),
    **dict.fromkeys(("move", "navigate", "teleport"), "movement"),
    "throw": "physics",
}
"""The component that an action wants, by a word in its name."""
FURNITURE = ("Ball", "Crate", "Door", "ScoutBot", "Market Stall", "Lift")


class Author:
    """Writes mostly plausible JSON for a wire type, out of what the server has told it."""

    def __init__(self, rng, spawn):
        self.rng, self.spawn, self.known = rng, spawn, defaultdict(list)
        self.known[values.BlueprintId] = [each.id for each in shipped_designs()]
        self.things, self.owner, self.tag, self.subject = {}, None, "", {}

    def learn(self, told):
        for holder, key in places(told):
            value = holder[key]
            if key == "Brains":
                self.known[key] = value
            elif key == "Owner":
                self._note(values.OwnerId, value)
                if "Components" in holder:
                    self.things[holder["Id"]] = holder
            elif key == "Options" and value:
                self.known[key] = [each["Name"] for each in value]
                self._note(values.PromptId, holder["Id"])
            elif key == "ScriptPath":
                self._note("Paths", value)
            elif key == "Issuer":
                self._note(values.ItemId, holder["Id"])
                self._note("Goods", holder["Name"])
            elif key in ("Entity", "Design") and isinstance(value, dict):
                self._note(values.EntityId if key == "Entity" else values.BlueprintId, value["Id"])
            elif key == "Agent" and isinstance(value, str):
                self._note(values.AgentId, value)

    def _note(self, kind, value):
        if value not in self.known[kind]:
            self.known[kind].append(value)

    def _fitting_thing(self):
        """The sender's own, with what the action needs; or else few actions would get past their first check."""
        needs = {NEEDS[word] for word in self.tag.split("_") if word in NEEDS}
        fitting = [each for each in self.things.values() if needs <= each["Components"].keys()]
        own = [each for each in fitting if each["Owner"] == self.owner]
        thing = self.rng.choice(own * 9 + fitting)
        self.subject = self.subject or thing
        return thing["Id"]

    def message(self, owner):
        self.owner, self.subject = owner, {}
        if self.rng.random() < 0.15:
            return self.write(ClientMessage)
        return {
            "type": "action_request",
            "RequestId": self.write(values.RequestId),
            "Action": self.write(Action),
        }

    def write(self, kind, name=""):
        rng = self.rng
        if get_origin(kind) in (Union, types.UnionType):
            return self.write(rng.choice(get_args(kind)), name)
        if get_origin(kind) is tuple:
            return [self.write(get_args(kind)[0]) for _ in range(rng.choice([0, 1, 1, 2, 4]))]
        if get_origin(kind) is Mapping:
            return {rng.choice(["Permissions", "code"]): self.write(get_args(kind)[1]) for _ in range(2)}
        if kind in (ClientMessage, Action):
            self.tag, kind = rng.choice(list(kinds_of(kind).items()))
        if kind is SaveBlueprint:
            return to_plain(attrs.evolve(SOUND, includes=(), revises=self.write(values.BlueprintId | None)))
        if kind is values.WorldPosition:
            reach = rng.choice([2, 4, 12])
            centre = (0, 2, 0) if name == "velocity" else attrs.astuple(self.spawn)
            return {
                axis: self._number(at, 2 if axis == "Y" else reach)
                for axis, at in zip("XYZ", centre, strict=True)
            }
        if attrs.has(kind):
            fields = [
                each for each in attrs.fields(kind) if each.default is attrs.NOTHING or rng.random() < 0.6
            ]
            tag = {kind.tag_key: kind.tag} if issubclass(kind, Tagged) else {}
            return tag | {wire_name(each.name): self.write(each.type, each.name) for each in fields}
        return self._scalar(kind, name)

    def _scalar(self, kind, name):
        rng = self.rng
        stacks = self.subject.get("Components", {}).get("inventory", {}).get("Items")
        if stacks and name in ("item", "into", "give") and rng.random() < 0.9:
            return rng.choice(stacks)["Id" if kind is values.ItemId else "Name"]
        if kind is values.EntityId and rng.random() < 0.9:
            return self._fitting_thing()
        if kind in (*values.UUID_TYPES, values.OwnerId):
            known = self.known[kind] * 9
            return rng.choice([*known, str(uuid.UUID(int=rng.getrandbits(rng.choice([8, 128]))))])
        if kind is values.Permission:
            return ", ".join(each.name for each in rng.sample(list(kind), 3))
        if isinstance(kind, enum.EnumType):
            return rng.choice(list(kind)).value
        if kind is str:
            likely = [*self.known[LEARNT.get(name)], *TEXTS.get(name, ["word"])]
            return rng.choice(WORDS if rng.random() < 0.15 else likely)
        if kind is int:
            return rng.choice(NUMBERS if rng.random() < 0.15 else [-1, 0, 1, 1, 1, 1, 2, 5])
        return {bool: rng.random() < 0.5, float: self._number(0, 2)}.get(kind)

    def _number(self, centre, reach):
        return (
            self.rng.choice(NUMBERS) if self.rng.random() < 0.08 else centre + self.rng.uniform(-reach, reach)
        )


def spoilt(message, rng):
    roll = rng.random()
    text = json.dumps(reshaped(message, rng, rng.randint(1, 3)) if roll < 0.2 else message)
    # A text frame that is not UTF-8 ends the connection before any reader sees it.
    return damaged(text.encode(), rng, rng.randint(1, 2)).decode(errors="replace") if roll > 0.85 else text


def readable(told):
    """A number that was NaN arrives as null, which a client refuses."""
    for message in told:
        assert decode_server_message(json.dumps(message))
    for holder, key in places(told):
        if key == "Components" and "Persistence" in holder:
            for name, plain in holder[key].items():
                from_plain(plain, COMPONENT_KINDS[name], strict=False)
    return told


@pytest.mark.parametrize("seed", seeds(1))
def test_any_message_is_performed_or_refused(rng, trying):
    venue = Venue(make_world(some_terrain(rng)), limits_rates=False)
    spawn = venue.world.terrain.spawn
    author, peers = Author(rng, spawn), [venue.join(name) for name in NAMES]
    for peer in peers:
        author.learn([peer.bootstrap, peer.attempt("take_body")])
        for design in (each for each in shipped_designs() if each.draft.name in FURNITURE):
            where = author.write(values.WorldPosition)
            author.learn(peer.heard(action("spawn_blueprint", Blueprint=design.id, Position=where)))
    peers[0].watch((int(spawn.x // 128), int(spawn.z // 128)))
    outcomes = []
    for _ in range(600):
        peer = rng.choice(peers)
        owner = peer.owner
        if rng.random() < 0.04:
            peer = Peer(venue.turns, hello=None, is_operator=True)
        text = spoilt(author.message(owner), rng)
        with trying(text):
            venue.turns.receive(peer.session, text)
            venue.wait(rng.choice([0, 0, 0.05, 1]))
            told = readable(peer.heard())
        author.learn(told)
        outcomes += [each["Success"] for each in told if each["type"] == "action_result"]
    assert_all_is_readable(venue.world)
    assert outcomes.count(True) > 20 < outcomes.count(False)
