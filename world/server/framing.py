"""WebSocket frames (RFC 6455, section 5.2), where the server handles them as plain bytes."""

import enum
import struct
from collections import deque
from collections.abc import Callable, Sequence
from functools import cache

import orjson

from protocol.codec import encode
from protocol.limits import MAX_MESSAGE_BYTES
from protocol.messages import ActionResult, EntityDelta, ServerMessage
from protocol.values import EMPTY_ID, ChunkId, EntityId, RequestId
from world._frames import text_frame_at

MOST_FRAGMENTS = 16_384
OVERSIZED = b"oversized"
"""The binary message that `SizeGate` leaves in place of one that it threw away."""

_FINAL = _MASKED = 0x80
_CONTROL = 0x08
_TEXT, _BINARY, _CLOSE, _PING = 0x1, 0x2, 0x8, 0x9
_MOST_CONTROL_BYTES = 125
_OVERSIZED_FRAME = bytes([_FINAL | _BINARY, _MASKED | len(OVERSIZED), 0, 0, 0, 0]) + OVERSIZED

PING_FRAME = bytes([_FINAL | _PING, 0])


class CloseCode(enum.IntEnum):
    NORMAL = 1000
    GOING_AWAY = 1001
    POLICY_VIOLATION = 1008
    INTERNAL_ERROR = 1011


def message_frame(message: ServerMessage) -> bytes:
    """A server's frames are unmasked, so the same bytes serve every client."""
    return _frame(_TEXT, encode(message))


def delta_frame(chunk: ChunkId, updated: Sequence[orjson.Fragment], removed: Sequence[EntityId]) -> bytes:
    """The commonest message, spelled as the codec would spell it."""
    where = {"X": chunk.x, "Z": chunk.z}
    return _frame(
        _TEXT, orjson.dumps({"type": EntityDelta.tag, "Chunk": where, "Updated": updated, "Removed": removed})
    )


def success_frame(request_id: RequestId) -> bytes:
    """The commonest answer: an `action_result` with nothing to add. The codec has checked that the id is a UUID."""
    return request_id.encode().join(_around_request_id())


@cache
def _around_request_id() -> list[bytes]:
    return message_frame(ActionResult(RequestId(EMPTY_ID), success=True)).split(EMPTY_ID.encode())


def close_frame(code: int, reason: str) -> bytes:
    shortened = reason.encode()[: _MOST_CONTROL_BYTES - 2].decode(errors="ignore")
    return _frame(_CLOSE, code.to_bytes(2) + shortened.encode())


def is_close_frame(data: bytes) -> bool:
    return data.startswith(bytes([_FINAL | _CLOSE]))


def joined(first: bytearray, second: bytearray) -> bytearray:
    """One of the two, so that a long message that comes alone is not copied."""
    if not first:
        return second
    first += second
    return first


def _frame(opcode: int, payload: bytes) -> bytes:
    length = len(payload)
    if length < 126:
        return struct.pack("!BB", _FINAL | opcode, length) + payload
    if length < 1 << 16:
        return struct.pack("!BBH", _FINAL | opcode, 126, length) + payload
    return struct.pack("!BBQ", _FINAL | opcode, 127, length) + payload


class SizeGate:
    """Lets a client's messages through whole, and skips any that is too large without keeping it.

    trio-websocket's own limit counts characters, misses empty fragments and ends the connection.
    Whether frames are well formed is still for it to judge.
    """

    def __init__(self) -> None:
        self._unread = b""
        self._header = 0
        """The first byte of the frame being read."""
        self.frame_bytes_left = 0
        self._is_control = False
        self._held = bytearray()
        self._message_bytes = 0
        self._fragments = 0
        self._untaken: deque[int] = deque()
        self._untaken_bytes = 0
        self.messages_passed = 0
        self.lesser_frames = 0
        """Those so far that did not end a message: pings, pongs and fragments."""

    @property
    def is_mid_message(self) -> bool:
        return self._fragments > 0

    @property
    def held_bytes(self) -> int:
        """Of the message that is arriving, and of those that have passed and not yet been taken."""
        return len(self._held) + self._untaken_bytes

    def note_message_taken(self) -> None:
        if self._untaken:
            self._untaken_bytes -= self._untaken.popleft()

    def take_plain_texts(self, data: bytes, take: Callable[[str], bool]) -> bytes:
        """Offers `take` the plain text frames that `data` begins with, and returns the rest, for `feed`.

        None goes ahead of anything that was fed, so this is only for when the library has read all of that.
        """
        if self._unread or self.frame_bytes_left or self._fragments or self._untaken:
            return data
        at = 0
        while (found := text_frame_at(data, at)) and take(found[0]):
            at = found[1]
            self.messages_passed += 1
        return data[at:]

    def feed(self, data: bytes) -> bytearray:
        """What may be passed on, now that `data` has arrived."""
        data = self._unread + data
        passed, at = bytearray(), 0
        while self.frame_bytes_left or self._begin_frame(data, at):
            piece = data[at : at + self.frame_bytes_left]
            at += len(piece)
            self.frame_bytes_left -= len(piece)
            if self._is_control:
                passed += piece
            elif not self._is_oversized:
                self._held += piece
            if self.frame_bytes_left:
                break
            if self._header & _FINAL and not self._is_control:
                message = bytearray(_OVERSIZED_FRAME) if self._is_oversized else self._held
                self._untaken.append(len(message))
                self._untaken_bytes += len(message)
                self.messages_passed += 1
                passed, self._held = joined(passed, message), bytearray()
                self._message_bytes = self._fragments = 0
        self._unread = data[at:]
        return passed

    @property
    def _is_oversized(self) -> bool:
        return self._message_bytes > MAX_MESSAGE_BYTES or self._fragments > MOST_FRAGMENTS

    def _begin_frame(self, data: bytes, at: int) -> bool:
        """False if too little of the header has arrived."""
        if len(data) < at + 2:
            return False
        length = data[at + 1] & ~_MASKED
        length_bytes = {126: 2, 127: 8}.get(length, 0)
        if len(data) < at + 2 + length_bytes:
            return False
        if length_bytes:
            length = int.from_bytes(data[at + 2 : at + 2 + length_bytes])
        self._header = data[at]
        self._is_control = bool(self._header & _CONTROL)
        self.frame_bytes_left = 2 + length_bytes + (4 if data[at + 1] & _MASKED else 0) + length
        if self._is_control or not self._header & _FINAL:
            self.lesser_frames += 1
        if not self._is_control:
            self._message_bytes += length
            self._fragments += 1
        return True
