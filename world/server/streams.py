"""A connection as the HTTP and WebSocket libraries see it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import trio

from world.server.framing import SizeGate, is_close_frame
from world.server.outbox import Outbox

RECEIVE_BYTES = 64 * 1024
LESSER_FRAMES_PER_SECOND = 1_000
LESSER_FRAME_BURST = 20_000
"""Pings, pongs and fragments, which no limit on messages sees. Past these, the socket is read more slowly."""


class SharedStream(trio.abc.Stream):
    """Replays the bytes that were read to route the connection, and writes through its outbox."""

    def __init__(
        self,
        stream: trio.SocketStream,
        already_read: bytes,
        outbox: Outbox,
        note_growth: Callable[[int], None],
    ) -> None:
        self.socket = stream.socket
        self._stream = stream
        self._unread = bytearray(already_read)
        self._outbox = outbox
        self._note_growth = note_growth
        self._is_closed = False
        self.is_listening = False
        """True while it is the peer that keeps us waiting."""
        self.received_bytes = len(already_read)

    @property
    def unread_bytes(self) -> int:
        """A route may keep all of its request until it has answered."""
        return 0 if self._is_closed else self.received_bytes

    def forget_input(self) -> None:
        self._is_closed = True
        self._unread.clear()

    @contextmanager
    def reading(self) -> Iterator[None]:
        try:
            yield
        finally:
            self.forget_input()

    async def receive_some(self, max_bytes: int | None = None) -> bytes:
        if self._unread or self._is_closed:
            await trio.lowlevel.checkpoint()
        if self._is_closed:
            raise trio.ClosedResourceError
        while not self._unread:
            await self._hold_back()
            self.is_listening = True
            try:
                data = await self._stream.receive_some(RECEIVE_BYTES)
            finally:
                self.is_listening = False
            if not data:
                return b""
            self.received_bytes += len(data)
            self._take_in(data)
            self._note_growth(len(data))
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

    async def _hold_back(self) -> None:
        pass

    def _take_in(self, data: bytes) -> None:
        self._unread += data


class WebSocketStream(SharedStream):
    """trio-websocket writes whole frames, so the server's own can go between them."""

    def __init__(
        self, stream: trio.SocketStream, head: bytes, outbox: Outbox, note_growth: Callable[[int], None]
    ) -> None:
        super().__init__(stream, head, outbox, note_growth)
        self.gate = SizeGate()
        self.is_paced = True
        self._frames_charged = 0
        self._paid_at_s = 0.0

    @property
    def unread_bytes(self) -> int:
        return self.gate.held_bytes

    def forget_input(self) -> None:
        super().forget_input()
        self.gate = SizeGate()

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        piece = bytes(data)
        self._outbox.send([piece])
        if is_close_frame(piece):
            self._outbox.finish()
        await trio.lowlevel.checkpoint()

    async def _hold_back(self) -> None:
        frames, self._frames_charged = self.gate.lesser_frames - self._frames_charged, self.gate.lesser_frames
        if frames > 0 and self.is_paced:
            self._paid_at_s = max(self._paid_at_s, trio.current_time()) + frames / LESSER_FRAMES_PER_SECOND
            await trio.sleep_until(self._paid_at_s - LESSER_FRAME_BURST / LESSER_FRAMES_PER_SECOND)

    def _take_in(self, data: bytes) -> None:
        self._unread += self.gate.feed(data)
