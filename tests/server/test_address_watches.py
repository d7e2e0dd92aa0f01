"""The limit on the land that one address keeps in memory."""

from tests.support.halls import Peer
from tests.support.servers import chunks
from tests.support.sharing import fresh_world
from world.server.hall import Hall
from world.server.settings import Limits, Settings
from world.server.turns import Turns


def peers(*addresses, rate_limits=True):
    settings = Settings(rate_limits=rate_limits, limits=Limits(chunks_per_address=4))
    turns = Turns(Hall(fresh_world(), 0.0, settings), lambda: 0.0)
    made = [Peer(turns, {"LoginName": None}) for _ in addresses]
    for peer, address in zip(made, addresses, strict=True):
        peer.session.address = address
    return made


def row(*columns):
    return {"type": "chunk_subscribe", "Chunks": chunks(*((x, 0) for x in columns))}


def kinds(messages):
    return [message["type"] for message in messages]


def test_shared_chunks_count_once_and_leaving_makes_room():
    first, second, elsewhere, here = peers("192.0.2.1", "192.0.2.1", "192.0.2.2", None)
    assert kinds(first.heard(row(0, 1, 2))) == ["chunk_snapshot"] * 3
    [refusal] = second.heard(row(2, 3, 4))
    assert "to 5, and the limit is 4 (limits.chunks_per_address)" in refusal["Message"]
    assert kinds(second.heard(row(0, 2, 3))) == ["chunk_snapshot"] * 3
    assert kinds(elsewhere.heard(row(4, 5, 6, 7))) == ["chunk_snapshot"] * 4
    assert kinds(here.heard(row(*range(5)))) == ["chunk_snapshot"] * 5

    first.hang_up()
    assert kinds(second.heard(row(4))) == ["chunk_snapshot"]
    assert kinds(second.heard(row(5))) == ["error"]


def test_connections_that_ask_at_once_do_not_pass_it_together():
    first, second = peers("192.0.2.1", "192.0.2.1")
    first.say(row(0, 1, 2))
    heard = kinds([*second.heard(row(3, 4, 5)), *first.heard()])
    assert heard.count("chunk_snapshot") <= 4 and "error" in heard


def test_it_is_lifted_with_the_other_limits():
    [peer] = peers("192.0.2.1", rate_limits=False)
    assert kinds(peer.heard(row(*range(5)))) == ["chunk_snapshot"] * 5
