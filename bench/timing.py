"""Processor time, with the two sides taking turns so that a busy machine slows both alike."""

import gc
import math
import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from attrs import frozen

from bench.contest import Contest, Disagreement, Rounds, Size, Spread, take_turns

ROUNDS = 31
SHORTEST_TURN_S = 0.02

Side = Callable[[], Iterable[object]]


@frozen
class Timing:
    """In µs, unless the row is a race's and names another unit."""

    ours_us: Spread
    peer_us: Spread
    ratio: Spread
    """The peer's time divided by ours, round by round."""

    @classmethod
    def of(cls, rounds: Rounds) -> "Timing":
        ours, theirs = rounds.ours, rounds.theirs
        if not len(ours) == len(theirs) > 0:
            raise Disagreement(f"{len(ours)} samples of ours against {len(theirs)} of the peer's")
        if not all(0 < sample < math.inf for sample in (*ours, *theirs)):
            raise Disagreement(f"a side measured nothing: {ours} against {theirs}")
        return cls(Spread.of(ours), Spread.of(theirs), Spread.of(np.divide(theirs, ours).tolist()))


def measure(contest: Contest[Any, Any], size: Size) -> Timing:
    """Checks the answers, then times one operation of each side."""
    contest.check(list(contest.ours()), list(contest.theirs()))

    def turn_us(side: Side) -> Callable[[], float]:
        passes = 1 if size is Size.TINY else math.ceil(SHORTEST_TURN_S / _pass_s(side, 1))
        return lambda: 1e6 * _pass_s(side, passes) / contest.operations

    rounds = 1 if size is Size.TINY else ROUNDS
    return Timing.of(take_turns(turn_us(contest.ours), turn_us(contest.theirs), rounds))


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
