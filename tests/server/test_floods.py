"""A socket that sends too much is read slowly, and in the end is closed."""

import json

import pytest
from wsproto.frame_protocol import Opcode

from tests.support.gates import gate, until
from world.server import intake
from world.server.intake import Intake
from world.server.settings import Limits


@pytest.mark.parametrize(
    ("one", "burst"),
    [((1, 0, 0), 5_000), ((0, 1, 0), 20_000), ((0, 0, 1 << 20), 156)],
    ids=["messages", "pings and fragments", "MiB"],
)
def test_reading_stops_just_past_the_burst(one, burst):
    socket = Intake(Limits())
    socket.note(*(each * burst for each in one), 100)
    assert socket.next_read_s <= 100
    socket.note(*one, 100)
    assert socket.next_read_s > 100


def test_all_that_a_higher_limit_allows_is_read():
    socket = Intake(Limits(messages_per_second=5_000, message_burst=50_000))
    socket.note(50_000, 0, 0, 0)
    for second in range(1, 100):
        socket.note(5_000, 0, 5_000 * 200, second)
        assert socket.next_read_s < second


def flood(socket, from_s, until_s):
    now_s = from_s
    while now_s < until_s:
        socket.note(100, 0, 0, now_s)
        now_s = max(now_s, socket.next_read_s)
    return socket.why_closed(now_s)


def test_only_a_flood_that_never_lets_up_is_closed():
    socket = Intake(Limits())
    assert (flood(socket, 0, 29), flood(socket, 31, 60)) == (None, None)
    assert "30 s without a pause" in flood(socket, 60, 62)


async def test_a_flooder_is_refused_in_order_read_slowly_and_closed(mock_clock, monkeypatch):
    monkeypatch.setattr(intake, "READ_BURSTS", 0.1)
    monkeypatch.setattr(intake, "MOST_FLOODING_S", 0.5)
    monkeypatch.setattr(intake, "_USUAL_READ_BYTES", 1024)
    async with gate(mock_clock, {"message_burst": 50}) as server:
        flooder, other = await server.join(), await server.join()
        await flooder.say(*({"type": "clock_request", "Nonce": nonce} for nonce in range(1_000)))
        await until(lambda: len(flooder.payloads(Opcode.TEXT)) > 90)
        assert await other.is_served()
        _, *answers = map(json.loads, flooder.payloads(Opcode.TEXT))
        assert [answer["Nonce"] for answer in answers[:49]] == list(range(49))
        assert all("200 a second, in bursts of 50" in answer["Message"] for answer in answers[49:])
        assert len(answers) < 130
        await server.wait(0.8, step_s=0.1)
        code, reason = await flooder.closed_with()
        assert (code, "rate limit" in reason, len(flooder.payloads(Opcode.TEXT)) < 500) == (1008, True, True)
        assert await other.is_served()
