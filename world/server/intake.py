"""How fast one socket is read. A flood is left with the kernel, and then with its sender, where it costs us nothing."""

import math

from world.core.rate_limit import BURST, MESSAGES_PER_SECOND
from world.server.settings import Limits
from world.server.shares import BYTE_S

# More is read than is allowed, so that a client who is too quick is told so.
READ_RATES, READ_BURSTS = 2, 5
LESSER_FRAMES_TO_A_MESSAGE = 4
"""Pings, pongs and fragments."""
BYTES_TO_A_MESSAGE = 32 * 1024
MOST_FLOODING_S = 30

_MESSAGE_S = 6e-5
_LETTING_UP_S = 1.0
_HANDFUL = 16
_BUSY_READ_BYTES, _USUAL_READ_BYTES = 1024, 16 * 1024


class Intake:
    """Counts all that arrives in messages' worths. Times are monotonic."""

    def __init__(self, limits: Limits) -> None:
        # A low limit on messages is no reason to read a large one slowly.
        self._per_second = READ_RATES * max(limits.messages_per_second, MESSAGES_PER_SECOND)
        self._grace_s = READ_BURSTS * max(limits.message_burst, BURST) / self._per_second
        self._paid_s = self.next_read_s = -math.inf
        self._flooding_since_s = math.inf

    def note(self, messages: int, lesser_frames: int, size_bytes: int, now_s: float) -> float:
        """Returns the processor time that reading this much is reckoned to cost."""
        frames = messages + lesser_frames / LESSER_FRAMES_TO_A_MESSAGE
        if self.next_read_s < now_s - _LETTING_UP_S:
            self._flooding_since_s = math.inf
        from_s = self._paid_s if self._paid_s > now_s else now_s
        self._paid_s = from_s + (frames + size_bytes / BYTES_TO_A_MESSAGE) / self._per_second
        self.next_read_s = self._paid_s - self._grace_s
        if self.next_read_s > now_s:
            self._flooding_since_s = min(self._flooding_since_s, now_s)
        return frames * _MESSAGE_S + size_bytes * BYTE_S

    def is_busy(self, now_s: float) -> bool:
        """Whether it has lately sent more than a handful at once."""
        return (self._paid_s - now_s) * self._per_second > _HANDFUL

    def read_bytes(self, now_s: float) -> int:
        """How much to read beyond the frame under way. It may all be empty frames, each with a cost."""
        return _BUSY_READ_BYTES if self._paid_s - now_s > self._grace_s / READ_BURSTS else _USUAL_READ_BYTES

    def why_closed(self, now_s: float) -> str | None:
        if now_s - self._flooding_since_s < MOST_FLOODING_S:
            return None
        return f"it sent far more than the rate limit allows for {MOST_FLOODING_S} s without a pause"
