"""One connection's unsent bytes. Sending never waits, so a slow reader holds up nobody."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice

import trio

from world._sending import Outlet
from world.server.framing import CloseCode, close_frame

MOST_UNSENT_BYTES = 64 * 1024 * 1024
MOST_STALLED_S = 30

_MOST_PIECES_A_WRITE = 512
# The kernel calls a socket writable only once much has drained, which would hide a slow reader's progress.
_RETRY_S = 1.0
_MOST_BYTES_BEFORE_A_REASON = 256 * 1024


class Outbox(Outlet):
    def __init__(self, socket: trio.socket.SocketType, note_growth: Callable[[int], None]) -> None:
        self._socket = socket
        self.clear_descriptor = socket.fileno()
        self._note_growth = note_growth
        self._pieces: deque[bytes | memoryview] = deque()
        self._has_spoken = False
        self.unsent_bytes = 0
        self.writes_of_backlog = 0
        """Rises only when the peer has made room by reading."""
        self._progressed_at_s = 0.0
        self._needs_attention = trio.Event()
        self.is_finished = False
        self.is_closed = False
        self.until_closed = trio.CancelScope()
        """Cancelled by `close`: a peer who will hear no more answers is not listened to either."""
        self.carries_frames = False
        """True once the connection is a WebSocket, and can be told why it is closed."""

    def send(self, pieces: Sequence[bytes]) -> None:
        """Each piece reaches the peer whole or not at all, so long as the connection lasts."""
        if self.is_finished:
            return
        self._has_spoken = True
        if not self.send_if_clear(pieces):
            before = self.unsent_bytes
            self._pieces.extend(pieces)
            self.unsent_bytes += sum(map(len, pieces))
            self._mind_backlog(before)

    def keep_unsent(self, pieces: Sequence[bytes], sent_bytes: int) -> None:
        self._keep_only(pieces)
        self._drop_written(sent_bytes)
        self._progressed_at_s = trio.current_time()
        self._needs_attention.set()
        self._mind_backlog(0)

    def close(self, code: int, reason: str) -> None:
        """Sends what is waiting, then the reason, and nothing more."""
        if self.carries_frames and not self.is_finished:
            self._pieces.append(close_frame(code, reason))
            self.unsent_bytes += len(self._pieces[-1])
            self._progressed_at_s = trio.current_time()
        self._stop_listening()

    def close_over_fault(self) -> None:
        self.close(CloseCode.INTERNAL_ERROR, "a fault in the server, which has been logged")

    def shed(self, reason: str, http_response: bytes) -> None:
        """Lets go of what is waiting, and says why if that takes little memory."""
        if not self._has_spoken:
            self._keep_only([http_response])
        elif self.is_finished or not self.carries_frames:
            self._keep_only([])
        elif not self._pieces or len(self._pieces[0]) <= _MOST_BYTES_BEFORE_A_REASON:
            self._give_up(reason)
        else:
            self._keep_only([])
        self._has_spoken = True
        self._stop_listening()

    def finish(self) -> None:
        """Sends what is waiting, and nothing more."""
        self.is_finished, self.clear_descriptor = True, -1
        self._needs_attention.set()

    async def drain(self) -> None:
        """Returns when the outbox is finished and empty, or when the peer is past helping."""
        try:
            await self._write_backlogs()
        finally:
            # The socket is about to be closed, and its descriptor may then be given to another.
            self.finish()

    async def _write_backlogs(self) -> None:
        while self._pieces or not self.is_finished:
            if not self._pieces:
                self.clear_descriptor = self._socket.fileno()
                await self._needs_attention.wait()
                self._needs_attention = trio.Event()
                continue
            with trio.move_on_after(_RETRY_S):
                await self._socket.wait_writable()
            if self._write():
                self.writes_of_backlog += 1
                self._progressed_at_s = trio.current_time()
            elif trio.current_time() - self._progressed_at_s >= MOST_STALLED_S:
                if self.is_finished:
                    return
                self._give_up(f"no output was read for {MOST_STALLED_S} s")

    def _mind_backlog(self, bytes_before: int) -> None:
        if self.unsent_bytes > MOST_UNSENT_BYTES:
            self._give_up(f"more than {MOST_UNSENT_BYTES >> 20} MiB of output was left unread")
        self._note_growth(max(0, self.unsent_bytes - bytes_before))

    def _stop_listening(self) -> None:
        self.is_closed = True
        self.until_closed.cancel()
        self.finish()

    def _give_up(self, reason: str) -> None:
        # The first piece may be partly sent, and a close frame in the middle of it would be nonsense.
        self._keep_only(list(islice(self._pieces, 1)))
        self.close(CloseCode.POLICY_VIOLATION, reason)

    def _keep_only(self, pieces: Sequence[bytes | memoryview]) -> None:
        self._pieces = deque(pieces)
        self.unsent_bytes = sum(map(len, pieces))

    def _write(self) -> bool:
        """Writes as much as the kernel takes at once, and says whether that was anything."""
        try:
            written = os.writev(self._socket.fileno(), list(islice(self._pieces, _MOST_PIECES_A_WRITE)))
        except BlockingIOError:
            return False
        except OSError:
            self._keep_only([])
            self.finish()
            return False
        self._drop_written(written)
        return True

    def _drop_written(self, written: int) -> None:
        pieces = self._pieces
        self.unsent_bytes -= written
        while pieces and written >= len(pieces[0]):
            written -= len(pieces.popleft())
        if written:
            pieces[0] = memoryview(pieces[0])[written:]
