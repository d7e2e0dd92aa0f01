"""How often one connection may be heard."""

MESSAGES_PER_SECOND = 200
BURST = 1_000


class RateLimit:
    """A token bucket."""

    def __init__(self, now_s: float) -> None:
        self._allowance = float(BURST)
        self._as_of_s = now_s

    def admits(self, now_s: float) -> bool:
        self._allowance = min(BURST, self._allowance + (now_s - self._as_of_s) * MESSAGES_PER_SECOND)
        self._as_of_s = now_s
        if self._allowance < 1:
            return False
        self._allowance -= 1
        return True
