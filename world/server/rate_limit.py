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
