"""A connection as the HTTP and WebSocket libraries see it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import trio

from world.server.framing import CloseCode, SizeGate, is_close_frame, joined
from world.server.intake import Intake
from world.server.outbox import Outbox
from world.server.scheduler import Scheduler
from world.server.session import Session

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
            if not await self._listen():
                return b""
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

    async def _listen(self) -> bool:
        """Takes in more input. False at its end."""
        self.is_listening = True
        try:
            data = await self._stream.receive_some(RECEIVE_BYTES)
        finally:
            self.is_listening = False
        self.received_bytes += len(data)
        self._keep(data, trio.current_time())
        self._note_growth(len(data))
        return bool(data)

    def _keep(self, data: bytes, now_s: float) -> None:
        self._unread += data


class WebSocketStream(SharedStream):
    """trio-websocket writes whole frames, so the server's own can go between them.

    While it waits for input, plain text frames go straight to the session, and it is given all the rest.
    """

    def __init__(
        self, stream: trio.SocketStream, head: bytes, outbox: Outbox, note_growth: Callable[[int], None]
    ) -> None:
        super().__init__(stream, head, outbox, note_growth)
        self.gate = SizeGate()
        self.fault: Exception | None = None
        """What ended the input. The library may lose an exception that passes through its task."""
        self._descriptor = stream.socket.fileno()
        self._served: tuple[Scheduler, Session] | None = None
        self._intake: Intake | None = None
        self._wanted_bytes = RECEIVE_BYTES
        self._has_ended = False
        self._now_s = trio.lowlevel.current_clock().current_time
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

    def serve(self, scheduler: Scheduler, session: Session, intake: Intake | None) -> None:
        """From now on it is read no faster than `intake` allows, and at the session's cost."""
        self._served, self._intake = (scheduler, session), intake

    def let_go(self) -> None:
        self._served = None

    async def _listen(self) -> bool:
        if self._served is None:
            return await super()._listen()
        now_s = trio.current_time()
        if self._intake and (reason := self._intake.why_closed(now_s)):
            self._outbox.close(CloseCode.POLICY_VIOLATION, reason)
            raise trio.ClosedResourceError
        if (until_s := self._plan_next_read(now_s)) > now_s:
            await trio.sleep_until(until_s)
        self.is_listening = True
        try:
            self.fault = await self._served[0].lookout.watch(self._descriptor, self._read)
        finally:
            self.is_listening = False
        return not (self._has_ended or self.fault)

    def _plan_next_read(self, now_s: float) -> float:
        """Settles how much it will be, and returns when it may be."""
        intake = self._intake
        if intake is None or self._served is None:
            return now_s
        self._wanted_bytes = min(RECEIVE_BYTES, self.gate.frame_bytes_left + intake.read_bytes(now_s))
        if intake.is_busy(now_s):
            scheduler, session = self._served
            return max(intake.next_read_s, scheduler.shares.may_go_s(session.payer))
        return intake.next_read_s

    def _read(self) -> bool:
        """For the lookout. False when there is something for the connection's own task to do."""
        if self._outbox.is_closed:
            return False
        try:
            data = os.read(self._descriptor, self._wanted_bytes)
        except BlockingIOError:
            return True
        except OSError:
            data = b""
        if not data:
            self._has_ended = True
            return False
        self.received_bytes += len(data)
        self._keep(data, now_s := self._now_s())
        self._note_growth(len(data))
        if self._unread or (self._intake and self._intake.why_closed(now_s)):
            return False
        return self._plan_next_read(now_s) <= now_s

    def _keep(self, data: bytes, now_s: float) -> None:
        gate = self.gate
        messages, lesser_frames = gate.messages_passed, gate.lesser_frames
        if rest := gate.take_plain_texts(data, self._hand_over):
            self._keep_for_library(gate.feed(rest))
        if self._intake and self._served:
            scheduler, session = self._served
            used_s = self._intake.note(
                gate.messages_passed - messages, gate.lesser_frames - lesser_frames, len(data), now_s
            )
            scheduler.shares.charge(session.payer, used_s, now_s)

    def _hand_over(self, text: str) -> bool:
        if self._served is None:
            return False
        scheduler, session = self._served
        if session.is_full:
            return False
        scheduler.receive(session, text)
        return True

    def _keep_for_library(self, passed: bytearray) -> None:
        if passed:
            frames = self.gate.lesser_frames - self._lesser_frames_passed
            self._lesser_frames_passed = self.gate.lesser_frames
            self._piece_bytes = max(
                _LEAST_PIECE_BYTES, _LESSER_FRAMES_AT_ONCE * len(passed) // max(frames, 1)
            )
            self._unread = joined(self._unread, passed)
