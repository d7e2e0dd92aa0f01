"""Frames go straight to a socket only while that can neither overtake a backlog nor reach somebody else."""

import random
import socket

import pytest
import trio

from world._sending import Mailbox, release_each, tell_each
from world.server.outbox import Outbox


@pytest.fixture
def ends():
    ours, theirs = map(trio.socket.from_stdlib_socket, socket.socketpair())
    with ours, theirs:
        ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        yield ours, theirs


class Owed(Mailbox):
    def __init__(self, outbox):
        super().__init__(lambda _: None)
        self.outlet = self.link = outbox

    def say(self, *frames):
        for frame in frames:
            tell_each([self], frame)
        release_each([self])


async def test_bytes_arrive_in_order_as_backlogs_come_and_go(ends, nursery):
    chance, outbox = random.Random(1), Outbox(ends[0], lambda _: None)
    nursery.start_soon(outbox.drain)
    owed, sent, received, was_clear = Owed(outbox), b"", b"", set()
    for _ in range(60):
        was_clear.add(outbox.clear_descriptor >= 0)
        count, size = chance.choice([(1, 5), (3, 100), (2, 9_000), (600, 2)])
        frames = [chance.randbytes(size) for _ in range(count)]
        owed.say(*frames)
        sent += b"".join(frames)
        for _ in range(chance.randint(0, 4)):
            received += await ends[1].recv(65_536) if received != sent else b""
    while len(received) < len(sent):
        received += await ends[1].recv(65_536)
    assert (received, owed.told_bytes, outbox.unsent_bytes, was_clear) == (sent, len(sent), 0, {True, False})


async def test_nothing_is_written_once_draining_has_been_called_off(ends):
    outbox = Outbox(ends[0], lambda _: None)
    with trio.move_on_after(0):
        await outbox.drain()
    Owed(outbox).say(b"for whoever has the descriptor next")
    ends[0].close()
    assert await ends[1].recv(100) == b""


async def test_a_peer_that_has_gone_ends_the_draining(ends):
    outbox = Outbox(ends[0], lambda _: None)
    ends[1].close()
    Owed(outbox).say(b"too late")
    await outbox.drain()
    assert (outbox.is_finished, outbox.unsent_bytes) == (True, 0)
