"""Processor time, with the two sides taking turns so that a busy machine slows both alike."""

import gc
import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from attrs import frozen

from bench.contest import Contest, Size

ROUNDS = 31
SHORTEST_TURN_S = 0.02

Side = Callable[[], Iterable[object]]


@frozen
class Spread:
    """A median between its quartiles."""

    low: float
    median: float
    high: float

    @classmethod
    def of(cls, samples: Sequence[float]) -> "Spread":
        return cls(*np.percentile(samples, [25, 50, 75]).tolist())


@frozen
class Timing:
    ours_us: Spread
    peer_us: Spread
    ratio: Spread
    """The peer's time divided by ours, round by round."""


def measure(contest: Contest[Any, Any], size: Size) -> Timing:
    """Checks the answers, then times one operation of each side."""
    contest.check(list(contest.ours()), list(contest.theirs()))
    sides = contest.ours, contest.theirs
    passes = [1 if size is Size.TINY else math.ceil(SHORTEST_TURN_S / _pass_s(side, 1)) for side in sides]
    times_us: tuple[list[float], list[float]] = [], []
    for number in range(1 if size is Size.TINY else ROUNDS):
        for turn in (1, 0) if number % 2 else (0, 1):
            times_us[turn].append(1e6 * _pass_s(sides[turn], passes[turn]) / contest.operations)
    ours, theirs = times_us
    return Timing(Spread.of(ours), Spread.of(theirs), Spread.of(np.divide(theirs, ours).tolist()))


def _pass_s(side: Side, passes: int) -> float:
    # A collection would charge whichever side set it off for walking the objects of both.
    gc.disable()
    try:
        start = time.process_time_ns()
        for _ in range(passes):
            deque(side(), maxlen=0)
        return max(time.process_time_ns() - start, 1) / 1e9 / passes
    finally:
        gc.enable()
