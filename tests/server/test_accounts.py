"""Who a connection is: reloads, wrong tokens, and spectators."""

import pytest
from trio_websocket import ConnectionClosed

from tests.support.halls import Peer
from tests.support.servers import action, chunks, dial, fresh_name, point
from world.designs.shipped import shipped_id


def names_listed(peer):
    return [row["LoginName"] for row in peer.ask("player_list", "Players")]


def hello(**fields):
    return {"type": "hello", "ProtocolVersion": 1, **fields}


async def test_a_reload_closes_its_old_socket_and_leaves_no_ghost(flat_server):
    name = fresh_name()
    async with dial(flat_server.url) as old, dial(flat_server.url) as new:
        token = (await old.hello(LoginName=name, ResumeKey="tab"))["Player"]["Token"]
        _, listed = await new.heard(hello(Token=token, ResumeKey="tab"), {"type": "player_list_request"})
        with pytest.raises(ConnectionClosed) as closed:
            await old.receive()
        assert (await new.ask(action("take_body")))["Success"]
    assert [row["IsYou"] for row in listed["Players"] if row["LoginName"] == name] == [True]
    assert closed.value.reason.code == 1000
    assert "ResumeKey" in closed.value.reason.reason


def test_a_reload_keeps_the_body_and_drops_the_old_view(venue):
    old = venue.join("ada", ResumeKey="tab")
    body = old.body(9, 9)
    old.watch((0, 0))
    new = venue.join("ada", ResumeKey="tab")
    metrics = new.ask("metrics", "Metrics")
    assert (metrics["ConnectedClients"], metrics["SubscribedChunks"]) == (1, 0)
    old.hang_up()
    venue.wait(120)
    assert body in new.watch((0, 0))


def test_a_connection_taken_over_amid_its_requests_does_no_more(venue):
    old = venue.join("ada", ResumeKey="tab")
    new = Peer(venue.turns, None)
    crate = action("spawn_blueprint", Blueprint=shipped_id("Crate"), Position=point(9, 10, 9))
    old.say({"type": "chunk_subscribe", "Chunks": chunks((0, 0), (1, 0), (2, 0))}, crate)
    new.hello(Token=old.bootstrap["Player"]["Token"], ResumeKey="tab")
    # Its socket's task learns of the close only afterwards.
    old.heard(crate)
    old.hang_up()
    metrics = new.ask("metrics", "Metrics")
    assert (metrics["ConnectedClients"], metrics["SubscribedChunks"], metrics["EntitiesTotal"]) == (1, 0, 0)


def test_a_connection_taken_over_cannot_take_its_place_back(venue):
    old, new = venue.join(ResumeKey="tab"), Peer(venue.turns, None)
    new.say(hello(ResumeKey="tab"))
    old.heard(hello(ResumeKey="tab"))
    assert (old.closed_with, new.closed_with) == (1000, None)


@pytest.mark.parametrize(
    ("first", "second", "key", "listed"),
    [
        ("ada", "ada", "tab", ["ada"]),
        ("ada", "ada", "another tab", ["ada", "ada"]),
        ("ada", "ada", None, ["ada", "ada"]),
        ("ada", "bob", "tab", ["ada", "bob"]),
        ("ada", None, "tab", ["ada", None]),
        (None, None, "tab", [None]),
        (None, "ada", "tab", ["ada"]),
    ],
)
def test_a_resume_key_displaces_no_other_account_and_no_other_window(venue, first, second, key, listed):
    old = venue.join(first, ResumeKey="tab")
    assert names_listed(venue.join(second, ResumeKey=key)) == listed
    assert (old.closed_with is None) == (len(listed) == 2)


@pytest.mark.parametrize("token", ["wrong", "", None])
def test_a_wrong_token_disturbs_no_connection_and_no_body(venue, token):
    ada, bob = venue.join("ada", ResumeKey="tab"), venue.join("bob")
    ada.body(9, 9)
    bob.body(20, 9)
    bob.hang_up()
    venue.wait(61)
    ada.watch((0, 0))
    before = ada.ask("metrics", "Metrics")["DatabaseWrites"]

    mistaken = Peer(venue.turns, None)
    for name in ("ada", "BOB"):
        [refusal] = mistaken.hello(LoginName=name, Token=token, ResumeKey="tab", DisplayName="Eve")
        assert "is taken" in refusal["Message"]
    mistaken.hang_up()
    venue.wait(120)
    assert (ada.heard(), ada.closed_with, names_listed(ada)) == ([], None, ["ada"])
    assert ada.ask("metrics", "Metrics")["DatabaseWrites"] == before


@pytest.mark.parametrize(
    ("name", "variant"),
    [("Ada", "aDA"), ("Ada", " ada "), ("Émile", "e\u0301MILE"), ("Straße", "STRASSE"), ("ΟΔΟΣ", "οδος")],
)
def test_a_login_name_is_one_name_in_any_letter_case(venue, name, variant):
    player = venue.join(name).bootstrap["Player"]
    other = Peer(venue.turns, None)
    assert "is taken" in other.hello(LoginName=variant)[0]["Message"]
    again = other.hello(LoginName=variant, Token=player["Token"])[0]["Player"]
    assert (again["Id"], again["LoginName"]) == (player["Id"], name)


def test_a_spectator_can_watch_and_nothing_else(venue):
    ada, spectator = venue.join("ada"), venue.join()
    body, crate, here = ada.body(9, 9), ada.spawn("Crate", 11, 9), point(9, 10, 12)
    for thing in (body, crate):
        ada.do("set_public_access", Entity=thing, Permissions="Use, Handle, Control, Modify, Destroy")
    assert spectator.watch((0, 0)).keys() == {body, crate}
    described = spectator.do("inspect_entity", Entity=crate)
    assert (described["Permissions"], described["Affordances"]) == ("Inspect", [])
    before = spectator.ask("metrics", "Metrics")["DatabaseWrites"]

    refusals = spectator.heard(
        action("take_body"),
        action("spawn_blueprint", Blueprint=shipped_id("Crate"), Position=here),
        action("move_entity", Entity=body, Destination=here),
        action("throw_entity", Entity=crate, Velocity=point(0, 5, 0)),
        action("demolish_entity", Entity=crate),
        action("claim_land", Chunks=chunks((0, 0))),
        action("request_access", Entity=crate, Permissions="Program"),
        action("transfer_items", From=body, To=crate, Item="coin", Quantity=1),
        action("set_readout", Entity=crate, Key="sign", Readout={"Text": "mine"}),
        {"type": "chat_send", "Text": "hello"},
    )
    assert ["spectator" in (each.get("Error") or each["Message"]) for each in refusals] == [True] * 10
    assert spectator.ask("metrics", "Metrics")["DatabaseWrites"] == before
    assert ada.heard() == []
    ada.do("demolish_entity", Entity=crate)
    assert spectator.heard()[0]["Removed"] == [crate]


@pytest.mark.parametrize("again", [{"LoginName": "ada"}, {"ResumeKey": "another tab"}])
def test_a_spectator_who_has_signed_in_or_changed_its_key_is_not_displaced_by_the_old_one(venue, again):
    old = venue.join(None, ResumeKey="tab")
    old.hello(**again)
    venue.join(None, ResumeKey="tab")
    assert old.closed_with is None
