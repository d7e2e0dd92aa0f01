"""Finds the benchmarks, and runs one into rows of results."""

import enum
import importlib
import importlib.metadata
import pkgutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from attrs import evolve, frozen

from bench import cases
from bench.contest import Contest, Disagreement, Gauge, Missing, Reading, Size
from bench.timing import Timing, measure

_OUR_PACKAGES = {"bench", "lua", "protocol", "world"}
ONLY_WHEN_NAMED = ("soak",)
"""They take too long to be part of every run."""


class Status(enum.StrEnum):
    MET = "met"
    MISSED = "missed"
    CHECKED = "checked"
    """The answers agree, and there is no target or the size is tiny."""
    MISSING = "missing"
    WRONG = "wrong"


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
    """What is missing or wrong."""


def names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(cases.__path__))


def usual_names() -> list[str]:
    return [name for name in names() if name not in ONLY_WHEN_NAMED]


def contests(name: str, size: Size) -> list[Contest[Any, Any] | Gauge]:
    try:
        module = importlib.import_module(f"{cases.__name__}.{name}")
    except ModuleNotFoundError as error:
        if error.name is None or error.name.partition(".")[0] in _OUR_PACKAGES:
            raise
        raise Missing(f"{error.name} is not installed; `make bench` installs the peers") from error
    return list(module.contests(size))


def run(name: str, size: Size) -> Iterator[Row]:
    try:
        prepared = contests(name, size)
    except Missing as missing:
        yield Row(name, Status.MISSING, reason=str(missing))
        return
    for contest in prepared:
        yield _gauge_row(name, contest, size) if isinstance(contest, Gauge) else _row(name, contest, size)


def run_each(chosen: Sequence[str], size: Size) -> list[Row]:
    """Several get a process each: the heap that one leaves behind can double the time of the next."""
    if len(chosen) == 1:
        return _rows(chosen[0], size)
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        return [row for name in chosen for row in pool.submit(_rows, name, size).result()]


def _rows(name: str, size: Size) -> list[Row]:
    return list(run(name, size))


def _row(name: str, contest: Contest[Any, Any], size: Size) -> Row:
    row = Row(
        name, Status.CHECKED, contest.work, _with_version(contest.peer), contest.target, contest.is_ceiling
    )
    try:
        timing = measure(contest, size)
    except Disagreement as disagreement:
        return evolve(row, status=Status.WRONG, reason=str(disagreement))
    if contest.target is not None and size is Size.FULL:
        ratio = timing.ratio.median
        is_met = ratio <= contest.target if contest.is_ceiling else ratio >= contest.target
        row = evolve(row, status=Status.MET if is_met else Status.MISSED)
    return evolve(row, timing=timing)


def _gauge_row(name: str, gauge: Gauge, size: Size) -> Row:
    peer = gauge.peer and _with_version(gauge.peer)
    row = Row(name, Status.CHECKED, gauge.work, peer, gauge.target, is_ceiling=True, unit=gauge.unit)
    try:
        reading = gauge.read()
    except Disagreement as disagreement:
        return evolve(row, status=Status.WRONG, reason=str(disagreement))
    if gauge.target is not None and size is Size.FULL:
        row = evolve(row, status=Status.MET if reading.ours < gauge.target else Status.MISSED)
    return evolve(row, reading=reading)


def _with_version(package: str) -> str:
    return f"{package} {importlib.metadata.version(package)}"
