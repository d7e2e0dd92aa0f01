"""The world's clock against a monotonic one."""

import math

from attrs import frozen

from protocol.limits import TICKS_PER_SECOND


@frozen
class Pace:
    """At `since_s` on the monotonic clock, the world's read `ticks` and began to run at `speed`."""

    ticks: int
    since_s: float
    speed: int

    def ticks_at(self, now_s: float) -> int:
        return self.ticks + int((now_s - self.since_s) * self.speed * TICKS_PER_SECOND)

    def when_s(self, ticks: int) -> float:
        """A moment by which the clock has reached `ticks`: infinite if it is paused short of them."""
        if ticks <= self.ticks:
            return self.since_s
        if not self.speed:
            return math.inf
        # One tick over, so that rounding cannot wake anybody early.
        return self.since_s + (ticks + 1 - self.ticks) / (self.speed * TICKS_PER_SECOND)
