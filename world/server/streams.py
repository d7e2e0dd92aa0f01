"""A connection as the HTTP and WebSocket libraries see it."""

import trio

from world.server.framing import SizeGate, is_close_frame
from world.server.outbox import Outbox

RECEIVE_BYTES = 64 * 1024


class SharedStream(trio.abc.Stream):
    """Replays the bytes that were read to route the connection, and writes through its outbox."""

    def __init__(self, stream: trio.SocketStream, already_read: bytes, outbox: Outbox) -> None:
        self.socket = stream.socket
        self._stream = stream
        self._unread = bytearray(already_read)
        self._outbox = outbox
        self._is_closed = False

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        if self._unread or self._is_closed:
            await trio.lowlevel.checkpoint()
        if self._is_closed:
            raise trio.ClosedResourceError
        while not self._unread:
            data = await self._stream.receive_some(RECEIVE_BYTES)
            if not data:
                return b""
            self._take_in(data)
        taken = bytes(self._unread[: max_bytes or RECEIVE_BYTES])
        del self._unread[: len(taken)]
        return taken

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        self._outbox.send([bytes(data)])
        await trio.lowlevel.checkpoint()

    async def wait_send_all_might_not_block(self) -> None:
        await trio.lowlevel.checkpoint()

    async def aclose(self) -> None:
        self._is_closed = True
        # A WebSocket has a close frame to send first.
        if not self._outbox.carries_frames:
            self._outbox.finish()
        await trio.lowlevel.checkpoint()

    def _take_in(self, data: bytes) -> None:
        self._unread += data


class WebSocketStream(SharedStream):
    """trio-websocket writes whole frames, so the server's own can go between them."""

    def __init__(self, stream: trio.SocketStream, head: bytes, outbox: Outbox) -> None:
        super().__init__(stream, head, outbox)
        self._gate = SizeGate()

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        piece = bytes(data)
        self._outbox.send([piece])
        if is_close_frame(piece):
            self._outbox.finish()
        await trio.lowlevel.checkpoint()

    def _take_in(self, data: bytes) -> None:
        self._unread += self._gate.feed(data)
