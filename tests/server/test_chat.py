import pytest

from tests.support.halls import Venue
from tests.support.servers import point
from tests.support.worlds import NOON


def line(text="hello", **fields):
    return {"type": "chat_send", "Text": text, **fields}


def kinds(messages):
    return [each["type"] for each in messages]


def test_a_public_line_reaches_everybody_under_the_name_that_the_server_holds(venue):
    ada, bob, spectator = venue.join("ada", DisplayName="Ada L."), venue.join("bob"), venue.join()
    [said] = ada.heard(line("<b>hi</b>", To="bob"))
    assert bob.heard() == spectator.heard() == [said]
    assert said.pop("At").startswith(NOON.strftime("%Y-%m-%dT%H:%M"))
    assert said == {
        "type": "chat",
        "Scope": "Public",
        "From": ada.owner,
        "FromName": "Ada L.",
        "Text": "<b>hi</b>",
        "To": None,
        "ToName": None,
    }


def test_a_local_line_carries_64_metres_from_body_to_body(venue):
    ada, near, far, bodiless, spectator = *map(venue.join, ("ada", "near", "far", "bodiless")), venue.join()
    ada.body(100, 9)
    near.body(164, 9)
    far.body(100, 73.1)
    spectator.watch((0, 0))
    assert kinds(ada.heard(line(Scope="Local"))) == kinds(near.heard()) == ["chat"]
    assert far.heard() == bodiless.heard() == spectator.heard() == []
    assert "take_body" in bodiless.heard(line(Scope="Local"))[0]["Message"]


def test_a_local_line_reaches_a_body_that_has_left_memory(venue):
    ada, bob = venue.join("ada"), venue.join("bob")
    ada.body(-9, 9)
    body = bob.body(9, 9)
    venue.wait(120)
    assert venue.world.entities.in_memory(body) is None
    ada.heard(line(Scope="Local"))
    assert kinds(bob.heard()) == ["chat"]


def test_a_walker_hears_from_where_it_has_got_to(venue):
    ada, bob = venue.join("ada"), venue.join("bob")
    ada.body(9, 9)
    bob.do("move_entity", Entity=bob.body(9, 100), Destination=point(9, 0, 20))
    # At 1.4 m/s, the 27 m into earshot take 19.3 s.
    for seconds, expected in ((19, []), (1, ["chat"])):
        venue.wait(seconds)
        ada.heard(line(Scope="Local"))
        assert kinds(bob.heard()) == expected


def test_a_direct_line_reaches_every_window_of_two_people_and_nobody_else(venue):
    ada, bob = venue.join("ada"), venue.join("bob", DisplayName="Robert")
    windows, others = (
        [bob, venue.join("bob"), venue.join("ada")],
        [venue.join("cy", DisplayName="bob"), venue.join()],
    )
    [said] = ada.heard(line(Scope="Direct", To="BOB"))
    assert (said["Scope"], said["To"], said["ToName"]) == ("Direct", bob.owner, "Robert")
    assert [peer.heard() for peer in windows + others] == [[said]] * 3 + [[]] * 2


@pytest.mark.parametrize(
    ("message", "words"),
    [
        (line(Scope="Direct"), "needs To"),
        (line(Scope="Direct", To="nobody"), "nobody called"),
        (line(Scope="Direct", To="away"), "nobody called"),
        (line(Scope="Direct", To="a" * 65), "64 characters"),
        (line(""), "empty"),
        (line(" \x00\n\u200b"), "empty"),
        (line("\u200d \u200c"), "empty"),
        (line("é" * 501), "500"),
    ],
)
def test_a_bad_line_is_refused_and_nobody_hears_it(venue, message, words):
    venue.join("away").hang_up()
    ada, bob = venue.join("ada"), venue.join("bob")
    [refusal] = ada.heard(message)
    assert words in refusal["Message"]
    assert bob.heard() == []


@pytest.mark.parametrize(
    ("sent", "delivered"),
    [
        (" one\r\ntwo\tthree\u2028four ", "one two three four"),
        ("\x1b[31mred\x07\x00\x9b", "[31mred"),
        ("abc\u202edef\u2066\ufeff", "abcdef"),
        ("👩\u200d🚀 你好", "👩\u200d🚀 你好"),
        ("😀" * 500, "😀" * 500),
    ],
    ids=["breaks", "controls", "reordering", "joiners", "longest"],
)
def test_a_line_is_cleaned(venue, sent, delivered):
    assert venue.join("ada").heard(line(sent))[0]["Text"] == delivered


def test_an_account_gets_ten_lines_and_then_one_a_second_however_it_connects(venue):
    ada, bob = venue.join("ada"), venue.join("bob")
    assert kinds(ada.heard(*[line()] * 11)) == ["chat"] * 10 + ["error"]
    ada.hang_up()
    ada = venue.join("ada")
    assert "rate limit" in ada.heard(line())[0]["Message"]
    assert kinds(bob.heard(line())) == ["chat"] * 11
    venue.wait(2)
    ada.heard()
    assert kinds(ada.heard(*[line()] * 3)) == ["chat", "chat", "error"]


def test_without_rate_limits_every_line_is_delivered():
    assert kinds(Venue(limits_rates=False).join("ada").heard(*[line()] * 30)) == ["chat"] * 30
