"""Time-outs and bounds on real sockets, with the server in this process so that its clock can jump."""

import gc
import json
import weakref
from contextlib import asynccontextmanager

import pytest
import trio
from wsproto import ConnectionType, WSConnection
from wsproto.events import CloseConnection, Request, TextMessage

from tests.support.servers import PATIENCE_S, chunks, dial, joined
from tests.support.worlds import make_world
from world.server.hall import Hall
from world.server.listening import listen
from world.server.outbox import Outbox
from world.server.running import serve_until_stopped
from world.server.scheduler import Scheduler
from world.server.settings import Settings

WIDE = chunks(*((x, z) for x in range(16) for z in range(16)))
WATCH = {"type": "chunk_subscribe", "Chunks": WIDE}
UNWATCH = {"type": "chunk_unsubscribe", "Chunks": WIDE}


@pytest.fixture
def clock():
    return trio.testing.MockClock(rate=1)


@asynccontextmanager
async def local_server():
    listeners, url = await listen("127.0.0.1", 0)
    hall = Hall(make_world(), trio.current_time(), Settings())
    async with trio.open_nursery() as nursery:
        nursery.start_soon(serve_until_stopped, Scheduler(hall), listeners)
        yield url, hall
        nursery.cancel_scope.cancel()


async def open_stream(url):
    return await trio.open_tcp_stream("127.0.0.1", int(url.rpartition(":")[2]))


async def until(condition):
    with trio.fail_after(20):
        while not condition():  # noqa: ASYNC110
            await trio.sleep(0.01)


class SlowReader:
    """A client that reads only when it is told to."""

    async def open(self, url, *messages):
        self.stream, self.socket = await open_stream(url), WSConnection(ConnectionType.CLIENT)
        await self.stream.send_all(self.socket.send(Request("localhost", "/ws")))
        await self.read()
        for message in ({"type": "hello", "ProtocolVersion": 1}, *messages):
            await self.stream.send_all(self.socket.send(TextMessage(json.dumps(message))))
        return self

    async def read(self):
        with trio.fail_after(PATIENCE_S):
            self.socket.receive_data(await self.stream.receive_some(1 << 16) or None)
        return list(self.socket.events())

    async def close_event(self):
        while True:
            for event in await self.read():
                if isinstance(event, CloseConnection):
                    return event


def watched(hall):
    return sum(len(session.watching) for session in hall.sessions.values())


async def test_a_reader_that_stalls_for_30_s_is_closed_with_the_reason(clock):
    async with local_server() as (url, hall):
        reader = await SlowReader().open(url, WATCH)
        await until(lambda: watched(hall) == 256)
        async with joined(url) as other:
            for _ in range(5):
                clock.jump(4)
                assert await other.heard() == []
            assert len(hall.sessions) == 2
            for _ in range(5):
                clock.jump(4)
                assert await other.heard() == []
            await until(lambda: len(hall.sessions) == 1)
        closed = await reader.close_event()
        assert (closed.code, closed.reason) == (1008, "no output was read for 30 s")


async def test_a_slow_reader_that_makes_progress_is_kept(clock):
    async with local_server() as (url, hall):
        reader = await SlowReader().open(url, WATCH)
        await until(lambda: watched(hall) == 256)
        for _ in range(6):
            for _ in range(32):
                await reader.read()
            await trio.sleep(0.02)
            clock.jump(20)
            await trio.sleep(0.02)
        assert len(hall.sessions) == 1


async def test_a_reader_64_mib_behind_is_closed_with_the_reason():
    # Each round is 256 snapshots of 4,225 heights and biomes: over 16 MiB.
    async with local_server() as (url, hall):
        reader = await SlowReader().open(url, *[WATCH, UNWATCH] * 5)
        await until(lambda: hall.sessions)
        await until(lambda: not hall.sessions)
        closed = await reader.close_event()
        assert closed.code == 1008
        assert "64 MiB" in closed.reason


@pytest.mark.parametrize("begun", [b"", b"GET /ws HTTP/1.1\r\nUpgrade: websocket\r\n", b"GET / HT"])
async def test_a_handshake_that_never_ends_is_dropped(clock, begun):
    async with local_server() as (url, _), await open_stream(url) as stream, joined(url) as other:
        await stream.send_all(begun)
        clock.jump(11)
        with trio.fail_after(5):
            assert await stream.receive_some() == b""
        assert await other.heard() == []


async def test_a_fault_in_one_connection_ends_only_that_one(monkeypatch, caplog):
    async with local_server() as (url, _), joined(url) as other:
        monkeypatch.setattr("world.server.websocket.SocketLink._converse", lambda *_: 1 / 0)
        async with dial(url) as unlucky:
            await until(lambda: unlucky.socket.closed)
        assert unlucky.socket.closed.code == 1011
        assert await other.heard() == []
    assert "ZeroDivisionError" in caplog.text


async def test_a_closed_connection_is_freed_without_a_garbage_collection(monkeypatch):
    outboxes = []

    def noted(*arguments):
        outbox = Outbox(*arguments)
        outboxes.append(weakref.ref(outbox))
        return outbox

    monkeypatch.setattr("world.server.connections.Outbox", noted)
    async with local_server() as (url, _):
        gc.disable()
        try:
            async with joined(url) as wire:
                await wire.send({"type": "chunk_subscribe", "Chunks": chunks((0, 0))})
                await wire.receive()
            async with await open_stream(url) as stream:
                await stream.send_all(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
                assert b" 200 " in b"".join([piece async for piece in stream])
            assert len(outboxes) == 2
            await until(lambda: not any(outbox() for outbox in outboxes))
        finally:
            gc.enable()
