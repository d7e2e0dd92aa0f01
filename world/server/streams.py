"""A connection as the HTTP and WebSocket libraries see it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import trio

from world.server.framing import CloseCode, SizeGate, is_close_frame
from world.server.intake import Intake
from world.server.outbox import Outbox
from world.server.session import Session
from world.server.shares import Shares

RECEIVE_BYTES = 64 * 1024
# The library reads fragments and pongs without a pause, so it is given about this many at a time.
_LESSER_FRAMES_AT_ONCE, _LEAST_PIECE_BYTES = 32, 256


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
        self._piece_bytes = RECEIVE_BYTES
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
            wanted_bytes = await self._hold_back()
            self.is_listening = True
            try:
                data = await self._stream.receive_some(wanted_bytes)
            finally:
                self.is_listening = False
            if not data:
                return b""
            self.received_bytes += len(data)
            self._take_in(data)
            self._note_growth(len(data))
        taken = bytes(self._unread[: min(max_bytes or RECEIVE_BYTES, self._piece_bytes)])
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

    async def _hold_back(self) -> int:
        """Returns when more may be read, and says how much."""
        return RECEIVE_BYTES

    def _take_in(self, data: bytes) -> None:
        self._unread += data


class WebSocketStream(SharedStream):
    """trio-websocket writes whole frames, so the server's own can go between them."""

    def __init__(
        self, stream: trio.SocketStream, head: bytes, outbox: Outbox, note_growth: Callable[[int], None]
    ) -> None:
        super().__init__(stream, head, outbox, note_growth)
        self.gate = SizeGate()
        self._pacing: tuple[Intake, Shares, Session] | None = None
        self._lesser_frames_passed = 0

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

    def pace(self, intake: Intake, shares: Shares, session: Session) -> None:
        """From now on it is read no faster than `intake` allows, and at the session's cost."""
        self._pacing = intake, shares, session

    async def _hold_back(self) -> int:
        if self._pacing is None:
            return RECEIVE_BYTES
        (intake, shares, session), now_s = self._pacing, trio.current_time()
        if reason := intake.why_closed(now_s):
            self._outbox.close(CloseCode.POLICY_VIOLATION, reason)
            raise trio.ClosedResourceError
        until_s = max(intake.next_read_s, shares.may_go_s(session.payer) if intake.is_busy(now_s) else now_s)
        if until_s > now_s:
            await trio.sleep_until(until_s)
        return min(RECEIVE_BYTES, self.gate.frame_bytes_left + intake.read_bytes(now_s))

    def _take_in(self, data: bytes) -> None:
        gate = self.gate
        messages, lesser_frames = gate.messages_passed, gate.lesser_frames
        if passed := gate.feed(data):
            self._unread += passed
            frames, self._lesser_frames_passed = (
                gate.lesser_frames - self._lesser_frames_passed,
                gate.lesser_frames,
            )
            self._piece_bytes = max(
                _LEAST_PIECE_BYTES, _LESSER_FRAMES_AT_ONCE * len(passed) // max(frames, 1)
            )
        if self._pacing:
            (intake, shares, session), now_s = self._pacing, trio.current_time()
            used_s = intake.note(
                gate.messages_passed - messages, gate.lesser_frames - lesser_frames, len(data), now_s
            )
            shares.charge(session.payer, used_s, now_s)
