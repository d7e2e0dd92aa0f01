"""How often one connection, or one speaker, may be heard."""

MESSAGES_PER_SECOND = 200
BURST = 1_000
CHAT_LINES_PER_SECOND = 1
CHAT_BURST = 10


class RateLimit:
    """A token bucket."""

    def __init__(self, now_s: float, per_second: float = MESSAGES_PER_SECOND, burst: int = BURST) -> None:
        self._per_second = per_second
        self._burst = burst
        self._allowance = float(burst)
        self._as_of_s = now_s

    def is_full(self, now_s: float) -> bool:
        return self._allowance + (now_s - self._as_of_s) * self._per_second >= self._burst

    def admits(self, now_s: float) -> bool:
        self._allowance = min(self._burst, self._allowance + (now_s - self._as_of_s) * self._per_second)
        self._as_of_s = now_s
        if self._allowance < 1:
            return False
        self._allowance -= 1
        return True


class RateLimits:
    """A bucket for each of many parties. One that is full again is forgotten."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._figures = per_second, burst
        self._limits: dict[str, RateLimit] = {}

    def admits(self, party: str, now_s: float) -> bool:
        limit = self._limits.pop(party, None) or RateLimit(now_s, *self._figures)
        while self._limits and self._limits[oldest := next(iter(self._limits))].is_full(now_s):
            del self._limits[oldest]
        self._limits[party] = limit
        return limit.admits(now_s)
