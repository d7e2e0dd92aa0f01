"""Buttons are pressed as a client that knows no action would press them."""

import json
from types import SimpleNamespace

import pytest

from protocol.actions import InspectEntity, InspectLand, SetAccess, SetPublicAccess
from protocol.blueprints import BlueprintPart
from protocol.codec import decode_client_message, encode
from protocol.components import Compartment, Interactable, Inventory, Item, Movement, PartChange, Visual
from protocol.values import EMPTY_ID, ChunkId, Permission
from tests.support.machines import machine, processes_of
from tests.support.sharing import answer, at, claim, fresh_world, goods_in, held_on, players, stacks_in
from tests.support.worlds import Player, box, generated
from world.core.outcome import SPECTATOR

P = Permission
TYPED = {"To": "guest", "Note": "please"}
CUBE = box("lid", (0, 0.5, 0), (1, 1, 1))
LAND, FREE = at(60, 60), at(300, 60)


def buttons(player, subject):
    outcome = player.do(InspectEntity(subject) if isinstance(subject, str) else InspectLand(subject))
    drawn = json.loads(encode(outcome.affordances))
    assert len({button["Id"] for button in drawn}) == len(drawn)
    return {button["Id"]: button for button in drawn}


def press(player, button):
    action = {"action": button["Action"], **button["Settled"]}
    for field in button["Needs"]:
        text = field.get("Value") or TYPED[field["Name"]]
        action[field["Name"]] = int(text) if field["Kind"] == "Integer" else text
    message = {"type": "action_request", "RequestId": EMPTY_ID, "Action": action}
    player.do(decode_client_message(json.dumps(message)).action)


def scene():
    """The owner's cart is under way on the holder's claim, with everybody standing by."""
    world = fresh_world()
    s = SimpleNamespace(world=world, land=LAND, free=FREE)
    s.owner, s.guest, s.holder = players(world, "owner", "guest", "holder")
    stock = Inventory(8, (Item("ore", 5), Item("ore", 3)), {"till": Compartment(2, (Item("gem", 2),))})
    use = Interactable("Paint", 5, (PartChange("lid", colour="#f00"),))
    s.cart = s.owner.build(CUBE, at=(130, 10, 60), components=[Movement(), use, stock])
    claim(s.holder, (0, 0))
    s.owner.walk(s.cart, 60, 60)
    s.owner.set_off(s.cart, 60, 100)
    s.body, s.guest_body = s.owner.body((62, 10, 60)), s.guest.body((58, 10, 60))
    return s


def cart(s):
    return s.world.entities.get(s.cart)


def after_a_yes(player, check):
    return lambda s: answer(getattr(s, player)) and check(s)


def undone_by_revoke(player, subject, permission):
    def check(s):
        was_shared = permission in held_on(s.guest, getattr(s, subject))
        press(getattr(s, player), buttons(getattr(s, player), getattr(s, subject))["revoke"])
        return was_shared and permission not in held_on(s.guest, getattr(s, subject))

    return check


EFFECTS = {
    ("owner", "cart"): {
        "use": lambda s: cart(s)[Visual].parts["lid"].colour == "#f00",
        "stop": lambda s: not cart(s).is_travelling,
        "take": lambda s: goods_in(s.world, s.body) == {"coin": 20, "ore": 1},
        "put": lambda s: goods_in(s.world, s.cart) == {"ore": 8, "coin": 1},
        "take_till": lambda s: goods_in(s.world, s.body) == {"coin": 20, "gem": 1},
        "put_till": lambda s: goods_in(s.world, s.cart, "till") == {"gem": 2, "coin": 1},
        "split": lambda s: [stack.quantity for stack in stacks_in(s.world, s.cart)] == [4, 3, 1],
        "merge": lambda s: [stack.quantity for stack in stacks_in(s.world, s.cart)] == [8],
        "demolish": lambda s: cart(s) is None,
        "share": undone_by_revoke("owner", "cart", P.HANDLE),
        "revoke": lambda s: P.HANDLE not in held_on(s.guest, s.cart),
        "public": lambda s: held_on(s.guest, s.cart) == P.INSPECT | P.USE,
    },
    ("guest", "cart"): {
        "use": lambda s: cart(s)[Visual].parts["lid"].colour == "#f00",
        "give": after_a_yes("owner", lambda s: goods_in(s.world, s.guest_body) == {"coin": 19}),
        "trade": after_a_yes("owner", lambda s: goods_in(s.world, s.guest_body) == {"coin": 19, "ore": 1}),
        "ask": after_a_yes("owner", lambda s: P.HANDLE in held_on(s.guest, s.cart)),
    },
    ("holder", "guest_body"): {
        "evict": lambda s: s.world.entities.require(s.guest_body).chunk != ChunkId(0, 0),
        "ask": after_a_yes("guest", lambda s: P.HANDLE in held_on(s.holder, s.guest_body)),
    },
    ("holder", "land"): {
        "release": lambda s: P.BUILD in held_on(s.guest, LAND),
        "share": undone_by_revoke("holder", "land", P.BUILD),
        "revoke": lambda s: P.BUILD not in held_on(s.guest, LAND),
        "public": lambda s: held_on(s.guest, LAND) == P.INSPECT | P.USE | P.TELEPORT,
    },
    ("guest", "land"): {"ask": after_a_yes("holder", lambda s: P.BUILD in held_on(s.guest, LAND))},
    ("guest", "free"): {"claim": lambda s: P.BUILD not in held_on(s.owner, FREE)},
}


@pytest.mark.parametrize(
    ("who", "what", "name"), [(*case, name) for case, effects in EFFECTS.items() for name in effects]
)
def test_each_button_does_what_its_label_says(who, what, name):
    s = scene()
    drawn = buttons(getattr(s, who), getattr(s, what))
    assert set(drawn) == set(EFFECTS[who, what])
    press(getattr(s, who), drawn[name])
    assert EFFECTS[who, what][name](s)


def test_the_use_button_is_in_the_designers_words_and_goes_with_the_permission():
    s = scene()
    assert buttons(s.guest, s.cart)["use"]["Label"] == "Paint"
    s.owner.do(SetPublicAccess(P.NONE, entity=s.cart))
    assert "use" not in buttons(s.guest, s.cart)
    assert s.world.perform(SPECTATOR, InspectEntity(s.cart)).affordances == ()


def test_the_demolish_button_answers_for_every_piece_of_a_composite(world):
    owner, guest = players(world, "owner", "guest")
    safe = owner.design(CUBE, components=[Inventory(1, (Item("gem", 1),))], name="Safe")
    root = owner.build(CUBE, includes=(BlueprintPart(safe, at(3, 0, 0)),))
    [piece] = set(world.store.pieces_of(root)) - {root}
    owner.do(SetPublicAccess(P.NONE, entity=piece))
    owner.do(SetAccess("guest", P.DESTROY, entity=root))
    assert "demolish" not in buttons(guest, root)
    button = buttons(owner, root)["demolish"]
    assert "lose the goods" in button["Hint"]
    press(owner, button)
    assert world.store.count_entities() == 0


@pytest.mark.parametrize(
    ("name", "states"),
    [("program", ["Stopped", "Running"]), ("start", ["Running", "Running"]), ("stop_1", ["Stopped"])],
)
def test_a_computers_buttons_run_its_program_for_whoever_has_program(name, states):
    owner, guest = players(fresh_world(), "owner", "guest")
    computer = machine(owner, "", files={"/aside.lua": ""})
    assert name not in buttons(guest, computer)
    owner.do(SetAccess("guest", P.PROGRAM, entity=computer))
    press(guest, buttons(guest, computer)[name])
    listed = processes_of(owner.world, computer)
    assert [(each.script_path, each.state) for each in listed] == [("/main.lua", state) for state in states]


def test_a_tree_offers_to_be_cleared():
    world = fresh_world(generated(1))
    player, spawn = Player(world), world.terrain.spawn
    natural = world.entities.touching([ChunkId.containing(spawn.x, spawn.z)])[0].id
    [button] = buttons(player, natural).values()
    press(player, button)
    assert world.entities.get(natural) is None
