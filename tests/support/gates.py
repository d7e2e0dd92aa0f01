"""A server in this process, on real sockets and a clock that only jumps, and clients that control each byte."""

import contextlib
import json
import socket
import time
from ipaddress import ip_network

import trio
from wsproto.frame_protocol import FrameProtocol, Opcode

from tests.support.servers import PATIENCE_S
from tests.support.worlds import make_world
from world.server.hall import Hall
from world.server.listening import listen
from world.server.running import serve_until_stopped
from world.server.scheduler import Scheduler
from world.server.settings import Limits, Settings

PROXY = (ip_network("127.0.0.1"),)
UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "c3RpbGx3b3JsZCB0ZXN0cw==",
    "Sec-WebSocket-Version": "13",
}


async def settle():
    await trio.testing.wait_all_tasks_blocked(0.002)


async def until(condition):
    deadline_s = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline_s, "it never came true"
        await settle()
    return value


class Line:
    """One connection, which reads only when it is asked what has come."""

    def __init__(self, port, source):
        self.socket = socket.create_connection(("127.0.0.1", port), source_address=(source, 0))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.setblocking(False)
        self.received, self.has_ended = b"", False
        self.codec, self._frames = FrameProtocol(client=True, extensions=[]), []

    def pull(self):
        with contextlib.suppress(BlockingIOError):
            while not self.has_ended:
                try:
                    more = self.socket.recv(1 << 20)
                except ConnectionResetError:
                    more = b""
                self.received, self.has_ended = self.received + more, not more
        return self

    async def write(self, data):
        left = memoryview(data)

        def is_sent():
            nonlocal left
            with contextlib.suppress(BlockingIOError):
                left = left[self.socket.send(left) :]
            return not left

        await until(is_sent)
        await settle()

    async def request(self, start, body=b"", **headers):
        """Underscores in a header's name are hyphens."""
        lines = [f"{name.replace('_', '-')}: {value}" for name, value in ({"Host": "here"} | headers).items()]
        await self.write("\r\n".join([f"{start} HTTP/1.1", *lines, "", ""]).encode() + body)
        return self

    async def answer(self):
        await until(lambda: self.pull().has_ended or self.received.startswith(b"HTTP/1.1 101"))
        self.text, self.received = self.received.decode(), b""
        self.status = int(self.text.split()[1])
        return self

    async def say(self, *messages):
        await self.write(b"".join(self.codec.send_data(json.dumps(message)) for message in messages))

    async def ask(self, kind, **fields):
        before = len(self.payloads(Opcode.TEXT))
        await self.say({"type": kind, **fields})
        return json.loads((await until(lambda: self.payloads(Opcode.TEXT)[before:]))[0])

    def payloads(self, opcode):
        self.codec.receive_bytes(self.pull().received)
        self.received = b""
        self._frames += self.codec.received_frames()
        return [frame.payload for frame in self._frames if frame.opcode is opcode]

    async def closed_with(self):
        return (await until(lambda: self.payloads(Opcode.CLOSE)))[0]

    async def is_served(self):
        return (await self.ask("clock_request"))["type"] == "clock"

    async def hang_up(self):
        self.socket.close()
        await settle()


class Gate:
    def __init__(self, port, hall, clock, lines):
        self.port, self.hall, self._clock, self._lines = port, hall, clock, lines

    async def line(self, source="127.0.0.1"):
        line = Line(self.port, source)
        self._lines.enter_context(line.socket)
        await settle()
        return line

    async def http(self, start="GET /healthz", body=b"", source="127.0.0.1", **headers):
        line = await self.line(source)
        await (await line.request(start, body, Content_Length=len(body), **headers)).answer()
        await line.hang_up()
        return line

    async def dial(self, source="127.0.0.1", **headers):
        return await (await (await self.line(source)).request("GET /ws", **UPGRADE, **headers)).answer()

    async def join(self, source="127.0.0.1", hello=(), **headers):
        line = await self.dial(source, **headers)
        assert line.status == 101, line.text
        line.bootstrap = await line.ask("hello", ProtocolVersion=1, **dict(hello))
        return line

    async def wait(self, seconds, step_s=15):
        while seconds > 0:
            await settle()
            self._clock.jump(min(seconds, step_s))
            seconds -= step_s
        await settle()


@contextlib.asynccontextmanager
async def gate(clock, limits=(), **settings):
    listeners, url = await listen("127.0.0.1", 0)
    hall = Hall(make_world(), trio.current_time(), Settings(limits=Limits(**dict(limits)), **settings))
    with contextlib.ExitStack() as lines:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(serve_until_stopped, Scheduler(hall), listeners)
            yield Gate(int(url.rpartition(":")[2]), hall, clock, lines)
            nursery.cancel_scope.cancel()
