"""The results of a run."""

import enum
import re
from collections.abc import Sequence

from attrs import frozen

from bench.contest import Reading, Size
from bench.timing import Timing


class Status(enum.StrEnum):
    MET = "met"
    MISSED = "missed"
    CHECKED = "checked"
    """The answers agree, and there is no target or the size is tiny."""
    MISSING = "missing"
    WRONG = "wrong"
    BROKEN = "broken"
    """The benchmark raised an error, or its process died."""


@frozen
class Row:
    benchmark: str
    status: Status
    work: str | None = None
    peer: str | None = None
    target: float | None = None
    is_ceiling: bool = False
    timing: Timing | None = None
    unit: str | None = None
    """Only for a gauge, whose target is in this unit. Any other target is a ratio."""
    reading: Reading | None = None
    reason: str | None = None
    """What is missing, wrong or broken."""
    timing_unit: str = "µs"
    note: str | None = None
    """A race's. A gauge's is in its reading."""

    @property
    def identity(self) -> tuple[str, str | None, str]:
        """The same in every run, whatever the peer's version."""
        return self.benchmark, self.work, re.sub(r" \d+\.\d\S*", "", self.peer or "")

    @property
    def has_failed(self) -> bool:
        return self.status in (Status.WRONG, Status.BROKEN)


@frozen
class Run:
    machine: str
    size: Size
    rows: Sequence[Row]
