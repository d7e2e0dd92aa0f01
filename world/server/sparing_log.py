"""For what a stranger can cause again and again."""

import logging
from collections import Counter

from world.core.rate_limit import RateLimit


class SparingLog:
    """Each message has an allowance. The next line that is written says how many were `left_out`."""

    def __init__(self, log: logging.Logger, per_second: float = 0.1, burst: int = 10) -> None:
        self._log = log
        self._figures = per_second, burst
        self._allowances: dict[str, RateLimit] = {}
        self._left_out = Counter[str]()

    def write(self, now_s: float, level: int, message: str, **fields: object) -> None:
        """`message` is a constant. An error has the traceback of the exception that is being handled."""
        if message not in self._allowances:
            self._allowances[message] = RateLimit(now_s, *self._figures)
        if not self._allowances[message].admits(now_s):
            self._left_out[message] += 1
            return
        if left_out := self._left_out.pop(message, 0):
            fields["left_out"] = left_out
        self._log.log(level, message, extra=fields, exc_info=level >= logging.ERROR, stacklevel=2)
