"""When the language model may next be asked: within its budget, and not while it is failing."""

from collections import deque

from protocol.values import OwnerId

WINDOW_S = 3600.0
ONE_ACCOUNTS_SHARE = 0.5
FIRST_BACK_OFF_S = 2.0
LONGEST_BACK_OFF_S = 900.0


class Allowance:
    def __init__(self, tokens_per_hour: int) -> None:
        self._tokens_per_hour = tokens_per_hour
        self._spent: deque[tuple[float, OwnerId, int]] = deque()
        self._back_off_s = 0.0
        self._resumes_s = 0.0
        self._trouble = ""

    def spend(self, employer: OwnerId, tokens: int, now_s: float) -> None:
        self._spent.append((now_s, employer, tokens))

    def note_success(self) -> None:
        self._back_off_s = 0.0

    def note_failure(self, trouble: str, retry_after_s: float, now_s: float) -> None:
        """Every agent waits, since it is the one endpoint that is in trouble."""
        self._back_off_s = min(max(2 * self._back_off_s, FIRST_BACK_OFF_S), LONGEST_BACK_OFF_S)
        wait_s = min(max(self._back_off_s, retry_after_s), LONGEST_BACK_OFF_S)
        self._resumes_s = max(self._resumes_s, now_s + wait_s)
        self._trouble = trouble

    def hindrance(self, employer: OwnerId, now_s: float) -> tuple[str, float] | None:
        """Why this employer's agents must wait, and for how many seconds."""
        if now_s < self._resumes_s:
            return self._trouble, self._resumes_s - now_s
        while self._spent and self._spent[0][0] <= now_s - WINDOW_S:
            self._spent.popleft()
        own = [each for each in self._spent if each[1] == employer]
        for spent, share, whose in (
            (list(self._spent), 1.0, "the world's"),
            (own, ONE_ACCOUNTS_SHARE, "its employer's"),
        ):
            excess = sum(tokens for *_, tokens in spent) - self._tokens_per_hour * share
            for at_s, _, tokens in spent if excess >= 0 else ():
                if (excess := excess - tokens) < 0:
                    return f"{whose} budget of tokens for this hour is spent", at_s + WINDOW_S - now_s
        return None
