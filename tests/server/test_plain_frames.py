"""Plain text frames go round the WebSocket library. Nobody must be able to tell."""

import json
import random
from itertools import pairwise

import pytest
from wsproto.frame_protocol import FrameProtocol, Opcode, ParseFailed

from tests.support.gates import gate, until
from world._frames import text_frame_at
from world.server.framing import SizeGate

TEXTS = ["", "a", "{}", "zoë", "€" * 41 + "xx", "€" * 42, "\U0001f30d" * 40, "\0\ufeff\uffff"]
NOT_UTF8 = [b"\xff", b"\xc0\x80", b"\xed\xa0\x80", b"\xf4\x90\x80\x80", b"ab\xe2\x82"]


def frame(chance, payload, first=0x81, length_bytes=None, is_masked=True):
    size, mask = len(payload), chance.randbytes(4)
    if length_bytes is None:
        length_bytes = 0 if size < 126 else 2 if size < 65_536 else 8
    header = bytes([first, 0x80 * is_masked | {0: size, 2: 126, 8: 127}[length_bytes]])
    header += size.to_bytes(length_bytes) if length_bytes else b""
    masked = mask + bytes(byte ^ mask[at % 4] for at, byte in enumerate(payload))
    return header + (masked if is_masked else payload)


def sound(chance):
    text = chance.choice(TEXTS).encode()
    cut = chance.randint(0, len(text))
    ping = frame(chance, text[:20], 0x89)
    fragments = frame(chance, text[:cut], 0x01), frame(chance, text[cut:], 0x80)
    others = [ping, frame(chance, text, 0x82), b"".join(fragments), ping.join(fragments)]
    return frame(chance, text) if chance.random() < 0.6 else chance.choice(others)


def last_words(chance):
    """Each ends the connection."""
    return [
        *(frame(chance, text) for text in NOT_UTF8),
        *(frame(chance, b"x", first) for first in (0xC1, 0xA1, 0x91, 0x83, 0x80, 0x09)),
        frame(chance, b"unmasked", is_masked=False),
        frame(chance, b"x" * 125, length_bytes=2),
        frame(chance, b"x" * 126, length_bytes=8),
        frame(chance, b"begun", 0x01) + frame(chance, b"and not ended"),
        frame(chance, (1000).to_bytes(2), 0x88),
    ]


class Library:
    def __init__(self):
        self.reader, self.parts = FrameProtocol(client=False, extensions=[]), []
        self.found, self.is_closed = [], False

    def read(self, data):
        """How many messages that ended."""
        self.reader.receive_bytes(data)
        messages = 0
        try:
            for each in self.reader.received_frames():
                if each.opcode.iscontrol():
                    self.found.append((each.opcode, each.payload))
                    self.is_closed = each.opcode is Opcode.CLOSE
                    continue
                self.parts.append(each.payload)
                if each.message_finished:
                    self.found.append(self.parts[0][:0].join(self.parts))
                    self.parts, messages = [], messages + 1
        except ParseFailed as failure:
            self.found.append(failure.code)
            self.is_closed = True
        return messages


def found_in(pieces):
    """What is found, as the server reads, and how much of it went round the library."""
    size_gate, library, straight = SizeGate(), Library(), []

    def take(text):
        library.found.append(text)
        straight.append(text)
        return True

    for piece in pieces:
        if not library.is_closed:
            for _ in range(library.read(size_gate.feed(size_gate.take_plain_texts(piece, take)))):
                size_gate.note_message_taken()
    return library.found, len(straight)


@pytest.mark.parametrize("seed", range(len(last_words(random.Random()))))
def test_the_same_is_found_as_by_the_library_alone_wherever_the_input_is_cut(seed):
    chance, alone = random.Random(seed), Library()
    frames = [frame(chance, b"first"), *(sound(chance) for _ in range(4)), last_words(chance)[seed]]
    stream = b"".join(frames) + frame(chance, b"too late")
    alone.read(stream)
    assert alone.is_closed
    assert found_in([stream])[1] > 0
    cuts = [[at] for at in range(len(stream))]
    cuts += [range(len(stream)), [len(b"".join(frames[:count])) for count in range(len(frames) + 1)]]
    for at in cuts:
        pieces = [stream[start:end] for start, end in pairwise([0, *at, len(stream)])]
        assert found_in(pieces)[0] == alone.found, at


@pytest.mark.parametrize("size", [0, 1, 2, 3, 4, 5, 125, 126, 127, 65_535])
def test_a_frame_is_read_only_when_it_is_all_there(size):
    chance = random.Random(size)
    text = "".join(chance.choices("abcdefgh", k=size))
    data = b"?" + frame(chance, text.encode())
    assert text_frame_at(data, 1) == text_frame_at(data + b"more", 1) == (text, len(data))
    assert [text_frame_at(data[:-1], 1), *(text_frame_at(data, at) for at in (-1, len(data)))] == [None] * 3


def test_nothing_overtakes_a_message_that_the_library_has_yet_to_hand_over():
    chance, size_gate = random.Random(0), SizeGate()
    size_gate.feed(frame(chance, b"first", 0x82))
    second = frame(chance, b"second")
    assert size_gate.take_plain_texts(second, lambda _: True) == second
    size_gate.note_message_taken()
    assert size_gate.take_plain_texts(second, lambda _: True) == b""


async def test_answers_keep_their_order_whichever_way_the_messages_went(mock_clock):
    chance = random.Random(1)

    def request(nonce):
        text = json.dumps({"type": "clock_request", "Nonce": nonce}).encode()
        if nonce < 100 or chance.random() < 0.7:
            return frame(chance, text)
        return frame(chance, text[:5], 0x01) + frame(chance, b"", 0x8A) + frame(chance, text[5:], 0x80)

    async with gate(mock_clock) as server:
        client = await server.join()
        # The first write is more than a session has room for.
        for start, end in pairwise([0, *range(100, 201, 4)]):
            await client.write(b"".join(map(request, range(start, end))))
            await server.wait(0.1)
        await until(lambda: len(client.payloads(Opcode.TEXT)) == 201)
        assert [json.loads(text)["Nonce"] for text in client.payloads(Opcode.TEXT)[1:]] == list(range(200))


async def test_a_fault_in_reading_one_socket_closes_only_that(mock_clock, monkeypatch, caplog):
    async with gate(mock_clock) as server:
        unlucky, other = await server.join(), await server.join()
        with monkeypatch.context() as patch:
            patch.setattr("world.server.framing.text_frame_at", lambda *_: 1 / 0)
            await unlucky.say({"type": "clock_request"})
            assert (await unlucky.closed_with())[0] == 1011
        assert await other.is_served()
    assert "ZeroDivisionError" in caplog.text
