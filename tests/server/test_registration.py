"""Open, invite-only and closed registration, its limit on each address, and guessing."""

import json
import logging

import pytest

from protocol import Refused, connect
from protocol.codec import encode
from protocol.messages import Hello
from tests.support.gates import gate
from tests.support.halls import Peer
from tests.support.worlds import make_world
from world.operating.orders import carry_out
from world.server.hall import Hall
from world.server.settings import Limits, Registration, Settings
from world.server.turns import Turns


class Desk:
    def __init__(self, registration="open", rate_limits=True, **limits):
        settings = Settings(
            registration=Registration(registration), rate_limits=rate_limits, limits=Limits(**limits)
        )
        self.world, self.now_s = make_world(), 0.0
        self.turns = Turns(Hall(self.world, 0.0, settings), lambda: self.now_s)
        carry_out(self.world, "add_account", name="old", token="old-token")
        carry_out(self.world, "invite", code="once", uses=1, lasts_s=3600)

    def peer(self, address="192.0.2.1"):
        peer = Peer(self.turns, None, is_operator=False)
        peer.session.address = address
        return peer

    def refusal(self, address="192.0.2.1", **fields):
        return self.peer(address).hello(**fields)[0].get("Message")

    def is_unused(self):
        return len(self.world.store.invites()) == 1


@pytest.mark.parametrize("registration", list(Registration))
def test_spectators_and_accounts_come_in_and_use_no_invite(registration):
    desk = Desk(registration)
    for fields in ({}, {"Token": "old-token"}, {"LoginName": "old", "Token": "old-token"}):
        assert desk.refusal(**fields, Invite="once") is None
    assert desk.is_unused()


def test_open_registration_ignores_an_invite_and_closed_registration_too():
    opened, closed = Desk("open"), Desk("closed")
    assert opened.refusal(LoginName="ada", Invite="once") is None
    assert opened.refusal(LoginName="bob", Invite="wrong") is None
    assert "closed; ask this world's operator" in closed.refusal(None, LoginName="ada", Invite="once")
    assert closed.world.store.account_named("ada") is None
    assert opened.is_unused()
    assert closed.is_unused()


def test_an_invite_is_used_only_by_a_registration_that_succeeds():
    desk = Desk("invite", registrations_per_hour=1)
    carry_out(desk.world, "invite", code="another", uses=1, lasts_s=3600)
    assert "by invitation; ask" in desk.refusal(LoginName="ada")
    assert "never made here" in desk.refusal(LoginName="ada", Invite="wrong")
    assert "taken" in desk.refusal(LoginName="old", Invite="once")
    assert desk.refusal(LoginName="ada", Invite="once") is None
    assert "has been used" in desk.refusal("192.0.2.2", LoginName="bob", Invite="once")
    assert "too many registrations" in desk.refusal(LoginName="bob", Invite="another")
    assert desk.refusal("192.0.2.2", LoginName="bob", Invite="another") is None


def test_registrations_from_one_address_in_any_hour():
    desk = Desk(registrations_per_hour=2)
    assert desk.refusal(LoginName="a") is None
    desk.now_s = 1800
    assert desk.refusal(LoginName="b") is None
    assert "2 an hour (limits.registrations_per_hour); try again in 30 min" in desk.refusal(LoginName="c")
    assert desk.refusal(Token="old-token") is None
    assert [desk.refusal(None, LoginName=name) for name in "xyz"] == [None] * 3
    desk.now_s = 3599
    assert "1 min" in desk.refusal(LoginName="c")
    desk.now_s = 3600
    assert desk.refusal(LoginName="c") is None
    assert "30 min" in desk.refusal(LoginName="d")


@pytest.mark.parametrize(
    ("guess", "rate_limits", "closed_with"),
    [
        ({"Token": "wrong"}, True, 1008),
        ({"LoginName": "old", "Token": "wrong"}, True, 1008),
        ({"LoginName": "new", "Invite": "wrong"}, True, 1008),
        ({"LoginName": "new", "Invite": "wrong", "Token": "wrong"}, True, 1008),
        ({"LoginName": "old", "Invite": "once"}, True, None),
        ({"LoginName": "new", "Token": "old-token"}, True, None),
        ({"Token": "wrong"}, False, None),
    ],
)
def test_the_eleventh_wrong_guess_ends_the_connection(guess, rate_limits, closed_with):
    peer = Desk("invite", rate_limits).peer()
    for _ in range(10):
        assert peer.hello(**guess)[0]["type"] == "error"
    assert peer.closed_with is None
    peer.say({"type": "hello", "ProtocolVersion": 1, **guess})
    peer.hello(Token="old-token")
    assert peer.closed_with == closed_with
    assert (peer.session.account is None) == bool(closed_with)


def test_arrivals_are_logged_with_no_secret_and_not_without_end(caplog):
    caplog.set_level(logging.INFO, "world.server.registrar")
    desk = Desk("invite")
    token = desk.peer().hello(LoginName="ada", Invite="once")[0]["Player"]["Token"]
    for _ in range(210):
        desk.refusal(Token=token)
    said = [(record.msg, record.account, record.address) for record in caplog.records]
    assert said == [("registered", "ada", "192.0.2.1"), *[("signed in", "ada", "192.0.2.1")] * 200]
    assert not any(secret in repr(vars(record)) for record in caplog.records for secret in (token, "'once'"))


def test_an_invite_is_not_shown_and_not_sent_to_older_servers():
    assert "once" not in repr(Hello(1, invite="once"))
    assert "Invite" not in json.loads(encode(Hello(1)))


async def test_the_python_client_registers_by_invitation(mock_clock, tmp_path):
    async with gate(mock_clock, registration=Registration.INVITE) as server:
        url = f"http://127.0.0.1:{server.port}"
        carry_out(server.hall.world, "invite", code="once", uses=1, lasts_s=3600)
        assert '"registration":"invite"' in (await server.http("GET /world")).text
        with pytest.raises(Refused, match="by invitation"):
            async with connect(url, name="ada"):
                pass
        for is_new in (True, False):
            async with connect(url, name="ada", invite="once", token_file=tmp_path / "token") as client:
                assert client.bootstrap.player.was_registered is is_new
