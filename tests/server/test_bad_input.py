import json
import random

import pytest
import trio
from trio_websocket import ConnectionClosed
from wsproto.frame_protocol import FrameProtocol

from tests.support.servers import action, chunks, joined, point, serving
from world.core.rate_limit import RateLimit
from world.server.framing import MOST_FRAGMENTS, OVERSIZED, SizeGate

MIB_4 = 4 * 1024 * 1024
SOME_ID = "11111111-2222-3333-4444-555555555555"
BAD_MESSAGES = [
    ("", "not valid JSON"),
    ('{"type": "hello"', "not valid JSON"),
    ("[]", "must be an object"),
    ("[" * 100_000, "64 deep"),
    (b'{"type": "metrics_request"}', "text frames"),
    ({}, "type is required"),
    ({"type": "helo"}, "did you mean hello"),
    ({"type": "chunk_subscribe"}, "Chunks is required"),
    ({"type": "chunk_subscribe", "Chunks": [{"X": 0.5, "Z": 0}]}, "Chunks[0].X"),
    ({"type": "chunk_subscribe", "Chunks": chunks((0, 0), (2**62, 0))}, "Chunks[1]"),
    ({"type": "simulation_control", "Speed": "1"}, "Speed"),
    ({"type": "metrics_request", "Verbose": True}, "Verbose"),
    ({"type": "metrics_request", "\ud800": 1}, "unknown field"),
    ({"type": "chat_send", "Text": "\ud800"}, "not valid JSON"),
    ({**action("take_body"), "RequestId": 7}, "RequestId"),
]
BAD_ACTIONS = [
    (action("fly"), "Action.action"),
    (action("move_entity", Entity="me", Destination=point(0, 0, 0)), "Action.Entity"),
    (action("move_entity", Entity=SOME_ID, Destination=point(float("nan"), 0, 0)), "Action.Destination.X"),
    (action("demolish_entity", Entity=SOME_ID, WithContents="false"), "Action.WithContents"),
]


def padded_to(size, filler=" "):
    """A valid message of `size` bytes."""
    head, tail = '{"type": "chat_send", "Text": "', '"}'
    count, spare = divmod(size - len(head) - len(tail), len(filler.encode()))
    return head + filler * count + " " * spare + tail


async def test_each_bad_message_is_explained_and_nobody_else_notices(flat_server):
    async with joined(flat_server.url) as clumsy, joined(flat_server.url) as other:
        await other.heard({"type": "chunk_subscribe", "Chunks": chunks((0, 0))})
        for message, words in BAD_MESSAGES:
            [answer] = await clumsy.heard(message)
            assert answer["type"] == "error"
            assert words in answer["Message"]
        for message, words in BAD_ACTIONS:
            [answer] = await clumsy.heard(message)
            assert (answer["RequestId"], answer["Success"]) == (message["RequestId"], False)
            assert words in answer["Error"]
        assert await other.heard() == []


@pytest.mark.parametrize("filler", [" ", "€"])
async def test_the_size_limit_is_in_bytes_and_costs_no_connection(flat_server, filler):
    async with joined(flat_server.url) as wire:
        answers = await wire.heard(*(padded_to(size, filler) for size in (MIB_4, MIB_4 + 1, 3 * MIB_4, 100)))
    assert ["4 MiB" in str(answer) for answer in answers] == [False, True, True, False]


async def test_a_ping_is_answered(flat_server):
    async with joined(flat_server.url) as wire:
        await wire.socket.ping()
        assert await wire.heard() == []


async def test_text_that_is_not_utf8_closes_with_the_standard_code(flat_server):
    async with joined(flat_server.url) as wire:
        await wire.socket._stream.send_all(bytes([0x81, 0x81, 0, 0, 0, 0, 0xFF]))
        with pytest.raises(ConnectionClosed) as closed:
            await wire.receive()
    assert closed.value.reason.code == 1007


def through_the_gate(stream, piece_sizes):
    """The messages that an independent reader finds in what the gate passes."""
    gate, reader, at = SizeGate(), FrameProtocol(client=False, extensions=[]), 0
    messages, pings, parts = [], 0, []
    while at < len(stream):
        size = piece_sizes()
        reader.receive_bytes(gate.feed(bytes(stream[at : at + size])))
        at += size
        for frame in reader.received_frames():
            if frame.opcode.iscontrol():
                pings += 1
                continue
            parts.append(frame.payload)
            if frame.message_finished:
                messages.append(parts[0][:0].join(parts))
                parts = []
    return messages, pings


def in_fragments(writer, fragments):
    return b"".join(writer.send_data(text, fin=n == len(fragments)) for n, text in enumerate(fragments, 1))


@pytest.mark.parametrize("seed", range(10))
def test_the_gate_passes_messages_however_they_are_cut_up(seed):
    chance, writer = random.Random(seed), FrameProtocol(client=True, extensions=[])
    stream, sent = bytearray(), []
    for _ in range(10):
        fragments = [
            "x" * chance.choice([0, 1, 125, 126, 65_535, 65_536]) for _ in range(chance.randint(1, 3))
        ]
        sent.append("".join(fragments))
        for number, fragment in enumerate(fragments, 1):
            stream += writer.send_data(fragment, fin=number == len(fragments))
            stream += writer.ping(b"p") if number == 1 else b""
    assert through_the_gate(stream, lambda: chance.choice([1, 1, 1, 2, 7, 5000])) == (sent, 10)


@pytest.mark.parametrize(
    ("fragments", "fits"),
    [
        (["x" * (MIB_4 // 2)] * 2, True),
        (["x" * (MIB_4 // 2)] * 2 + ["x"], False),
        ([""] * MOST_FRAGMENTS, True),
        ([""] * (MOST_FRAGMENTS + 1), False),
    ],
    ids=["4 MiB", "a byte more", "most fragments", "a fragment more"],
)
def test_the_gate_counts_a_message_over_all_its_fragments(fragments, fits):
    writer = FrameProtocol(client=True, extensions=[])
    stream = in_fragments(writer, fragments) + writer.send_data("next")
    messages, _ = through_the_gate(stream, lambda: 65_536)
    assert messages == ["".join(fragments) if fits else OVERSIZED, "next"]


def test_the_rate_is_200_a_second_in_bursts_of_1000():
    limit = RateLimit(0.0)
    assert [sum(limit.admits(now_s) for _ in range(2000)) for now_s in (0, 1, 1.5, 100)] == [
        1000,
        200,
        100,
        1000,
    ]


async def flood(wire, count):
    requests = [action("inspect_entity", Entity=SOME_ID) for _ in range(count)]
    await wire.send(*map(json.dumps, requests))
    answers = [await wire.receive() for _ in requests]
    assert [answer["RequestId"] for answer in answers] == [request["RequestId"] for request in requests]
    return ["200 a second" in answer["Error"] for answer in answers]


async def test_a_flood_is_refused_in_order_and_only_for_its_sender(flat_server):
    async with joined(flat_server.url) as flooder, joined(flat_server.url) as other:
        too_soon = await flood(flooder, 3000)
        assert not any(await flood(other, 10))
        await trio.sleep(0.02)
        assert not any(await flood(flooder, 1))
    assert not any(too_soon[:999])
    assert any(too_soon)


async def test_rate_limits_can_be_lifted(tmp_path):
    with serving(tmp_path, "--terrain", "flat", "--no-rate-limits") as server:
        async with joined(server.url) as wire:
            assert not any(await flood(wire, 3000))
