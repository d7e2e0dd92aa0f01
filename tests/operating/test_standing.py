"""Bans, mutes, tokens, operators and invitations, with no sockets."""

import pytest

from protocol.actions import (
    BoardEntity,
    DemolishEntity,
    RequestAccess,
    SetAccess,
    StartScript,
    SteerEntity,
    TeleportEntity,
    UseEntity,
)
from protocol.components import Interactable
from protocol.values import Permission
from tests.support.agents import Hired, lines_said, say
from tests.support.halls import Venue
from tests.support.lodges import saved, slab, square
from tests.support.machines import machine, noted, noting, states_of, store_of
from tests.support.seating import put, vehicle
from tests.support.servers import action
from tests.support.sharing import at, fresh_world, players, restarted
from tests.support.worlds import Player, box, make_world, position_of, run_for, run_until_still
from world.core.outcome import Refusal
from world.operating.orders import carry_out
from world.rules.invites import use_invite

COUNTING = """
events.on("timer", function() store.ticks = (store.ticks or 0) + 1 world.after(1, "tick") end)
if not world.timer("tick") then world.after(1, "tick") end
"""


def ban(world, name, to=True):
    return carry_out(world, "set_banned", name=name, to=to)


def test_a_ban_holds_one_accounts_scripts_and_agents_across_a_restart(tmp_path):
    path = tmp_path / "world.sqlite"
    ada, bo = players(world := make_world(path=path), "ada", "bo")
    hers, his, home = machine(ada, COUNTING), machine(bo, COUNTING), Hired(ada, COUNTING).summary.home

    def counts():
        return [store_of(owner, thing)["ticks"] for owner, thing in ((ada, hers), (ada, home), (bo, his))]

    run_for(world, 2.5)
    assert ban(world, "ADA") == {"name": "ada", "changed": True, "processes": 2, "agents": 1}
    assert [states_of(world, each) for each in (hers, home, his)] == [["Held"], ["Held"], ["Running"]]
    run_for(world, 2)
    world = restarted(world, path, ada, bo)
    run_for(world, 2)
    assert counts() == [2, 2, 6]
    assert states_of(world, hers) == ["Held"]
    assert len(world.schedule) == 1, "a held script costs no events"

    ban(world, "ada", to=False)
    run_for(world, 2.25)
    assert counts() == [5, 5, 8]
    assert states_of(world, hers) == states_of(world, home) == ["Running"]


def test_nobody_else_can_set_a_banned_accounts_machine_going():
    ada, bo = players(world := fresh_world(), "ada", "bo")
    hers = machine(ada, COUNTING + noting("use"), Interactable("Press"))
    ada.do(SetAccess(to="bo", permissions=Permission.PROGRAM, entity=hers))
    bo.body((1, 10, 0))
    ban(world, "ada")
    bo.do(UseEntity(hers))
    bo.do(StartScript(hers, "/main.lua"))
    run_for(world, 5)
    assert (store_of(bo, hers), states_of(world, hers)) == ({}, ["Held", "Held"])
    ban(world, "ada", to=False)
    run_for(world, 0.1)
    assert noted(bo, hers) == []
    bo.do(UseEntity(hers))
    assert len(noted(bo, hers)) == 2


def test_a_ban_closes_every_connection_and_drops_what_was_waiting():
    venue = Venue()
    first, second, bystander = venue.join("ada"), venue.join("ada"), venue.join("bo")
    first.say(action("take_body"))
    ban(venue.world, "ada")
    venue.turns.hall.publish()
    venue.wait(0)
    assert (first.closed_with, second.closed_with, bystander.closed_with) == (1008, 1008, None)
    assert venue.world.store.count_entities() == 0
    assert [each["LoginName"] for each in bystander.ask("player_list", "Players")] == ["bo"]
    for hello in ({"LoginName": "ada"}, {}):
        token = first.bootstrap["Player"]["Token"]
        assert "banned" in venue.join().hello(Token=token, **hello)[0]["Message"]
    ban(venue.world, "ada", to=False)
    assert venue.join("ada").bootstrap["type"] == "world_bootstrap"


def test_a_new_token_keeps_the_account_and_shuts_out_the_old():
    venue = Venue()
    thief = venue.join("ada")
    crate = thief.spawn("Crate", 5, 5)
    carry_out(venue.world, "reset_token", name="ada", token="fresh")
    venue.wait(0)
    assert thief.closed_with == 1008
    assert venue.join().hello(Token=thief.bootstrap["Player"]["Token"])[0]["type"] == "error"
    assert venue.join("ada", Token="fresh").bootstrap["Player"]["OwnedEntities"] == [crate]


def test_an_operators_account_gains_and_loses_the_clock_while_connected():
    venue = Venue()
    ada, answers = venue.join("ada"), []
    for to in (True, False):
        carry_out(venue.world, "set_operator", name="ada", to=to)
        answers += [ada.heard({"type": "simulation_control", "Speed": 1})[0]["type"]]
        assert venue.join("ada").bootstrap["MayControlSimulation"] is to
    assert answers == ["simulation_state", "error"]


def test_a_mute_covers_agents_machines_and_notes():
    ada, bo = players(world := fresh_world(), "ada", "bo")
    ada.body((0, 10, 0))
    wren, crate = Hired(ada), bo.spawn("Crate", (9, 10, 9))
    carry_out(world, "set_muted", name="ada", to=True)
    with pytest.raises(Refusal, match="muted"):
        say(ada, "hello")
    assert "muted" in wren.result_of("world.say('hello')")[1]
    assert states_of(world, machine(ada, "world.say('hello')")) == ["Running"]
    assert "muted" in ada.refused(RequestAccess(Permission.HANDLE, entity=crate, note="hello"))
    ada.do(RequestAccess(Permission.HANDLE, entity=crate))
    assert lines_said(world) == []
    carry_out(world, "set_muted", name="ada", to=False)
    say(ada, "hello")
    machine(ada, "world.say('again')")
    assert [line.text for line in lines_said(world)] == ["hello", "again"]


@pytest.mark.parametrize("order", ["set_muted", "set_banned"])
def test_the_rooms_of_a_muted_or_banned_account_say_nothing_of_theirs(order):
    ada, bo = players(world := fresh_world(), "ada", "bo")
    porch = {"name": "porch", "outline": square(-4, -2, 0, 2), "onEnter": {"say": "Rude!"}}
    locked = {"condition": {"holding": {"name": "key"}, "refusal": "Rude!"}, "onReject": {"say": "Rude!"}}
    rooms = [porch, {"name": "den", "outline": square(0, -2, 4, 2), **locked}]
    lawn = slab("lawn", -4, -2, 4, 2, 0, 0.01, solid=False)
    ada.spawn(saved(ada, {"name": "Yard", "parts": [lawn], "capability": {"rooms": rooms}}), (40, 10, 40))

    def heard():
        body = bo.body((30, 10, 40))
        assert bo.walk(body, 50, 40)[0] < 40
        told = [line.text for line in lines_said(world) if line.kind != "left"]
        return [*told, bo.refused(TeleportEntity(body, at(42, 40)))]

    carry_out(world, order, name="ada", to=True)
    refusal = "the room 'den' admits only somebody holding 'key'"
    assert heard() == [None, refusal, refusal]
    carry_out(world, order, name="ada", to=False)
    assert ["Rude!" in words for words in heard()] == [True] * 3


@pytest.mark.parametrize("is_aboard", [False, True])
def test_a_ban_lets_go_of_a_throttle_that_is_held_against_a_wall(is_aboard):
    ada, bo = players(world := fresh_world(), "ada", "bo")
    car = put(ada, vehicle(), 0, 0)
    wall = bo.build(box("wall", (0, 1, 0), (20, 2, 0.2)), at=(0, 10, 10))
    if is_aboard:
        ada.body((3, 10, 0))
        ada.do(BoardEntity(car))
    ada.do(SteerEntity(car, 1))
    run_until_still(world)
    ban(world, "ada")
    bo.do(DemolishEntity(wall))
    run_for(world, 5)
    assert 7 < position_of(world, car)[2] < 8


def test_an_account_is_found_by_its_owner_before_a_name_that_mimics_it():
    ada = Player(world := fresh_world(), "ada")
    Player(world, ada.actor.owner)
    Hired(ada, name="Wren")
    assert ban(world, ada.actor.owner)["name"] == "ada"
    for name, words in (
        ("adda", "did you mean"),
        ("wren", "agent, employed by 'ada'"),
        ("zed", "account list"),
    ):
        with pytest.raises(Refusal, match=words):
            ban(world, name)


def test_an_invitation_lasts_for_its_uses_and_its_time(monkeypatch):
    world, now_s = fresh_world(), [0.0]
    monkeypatch.setattr(world.store, "real_s", lambda: now_s[0])

    def works(code):
        try:
            with world.step():
                use_invite(world, code)
        except Refusal:
            return False
        return True

    for code, uses in (("twice", 2), ("late", 2), ("withdrawn", 1)):
        carry_out(world, "invite", code=code, uses=uses, lasts_s=60 if code == "late" else 600)
    now_s[0] = 59.9
    assert [works(code) for code in ("twice", "twice", "twice", "late", "guess")] == [
        True,
        True,
        False,
        True,
        False,
    ]
    now_s[0] = 60
    assert not works("late")
    assert carry_out(world, "revoke_invites") == {"revoked": 1}
    assert not works("withdrawn")
