"""What has changed since an earlier run.

A row with a peer is judged by its ratio, since the machine's speed drifts between runs and the peer's time with it.
"""

import enum

from attrs import frozen

from bench.contest import Spread
from bench.rows import Row, Run

LEAST_CHANGE = 0.1
"""Two runs of the same code can differ by more than the rounds of either do."""


class Verdict(enum.StrEnum):
    BETTER = "better"
    WORSE = "worse"
    HIGHER = "higher"
    """For a gauge, which may be a cost or a rate."""
    LOWER = "lower"
    WITHIN_SPREAD = "within spread"
    NO_SPREAD = "no spread"
    """It was sampled once, so a change cannot be told from noise."""
    NEW = "new"
    GONE = "gone"

    @property
    def is_flagged(self) -> bool:
        return self in (Verdict.BETTER, Verdict.WORSE, Verdict.HIGHER, Verdict.LOWER)


@frozen
class Change:
    before: Row | None
    after: Row | None
    verdict: Verdict


def changes(earlier: Run, later: Run) -> list[Change]:
    """For the benchmarks of the later run."""
    ran = {row.benchmark for row in later.rows}
    before, after = (
        {row.identity: row for row in run.rows if row.benchmark in ran and (row.timing or row.reading)}
        for run in (earlier, later)
    )
    pairs = [(before.get(identity), after.get(identity)) for identity in after | before]
    return [Change(old, new, _verdict(old, new)) for old, new in pairs]


def _verdict(before: Row | None, after: Row | None) -> Verdict:
    if before is None or after is None:
        return Verdict.NEW if before is None else Verdict.GONE
    old, new = _spread(before), _spread(after)
    if old is None or new is None:
        return Verdict.NO_SPREAD
    noise = max(old.high - old.low + new.high - new.low, LEAST_CHANGE * abs(old.median))
    if abs(new.median - old.median) <= noise:
        return Verdict.WITHIN_SPREAD
    has_risen = new.median > old.median
    if after.reading:
        return Verdict.HIGHER if has_risen else Verdict.LOWER
    return Verdict.WORSE if has_risen == after.is_ceiling else Verdict.BETTER


def _spread(row: Row) -> Spread | None:
    if row.timing:
        ratio = row.timing.ratio
        return ratio if ratio.low < ratio.high else None
    return row.reading.spread if row.reading else None
