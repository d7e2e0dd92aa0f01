"""Finds the benchmarks, and runs one into rows of results."""

import enum
import importlib
import importlib.metadata
import pkgutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor

from attrs import evolve, frozen

from bench import cases
from bench.contest import Absent, Contest, Disagreement, Entry, Gauge, Missing, Race, Reading, Size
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
    timing_unit: str = "µs"
    note: str | None = None
    """A race's. A gauge's is in its reading."""


def names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(cases.__path__))


def usual_names() -> list[str]:
    return [name for name in names() if name not in ONLY_WHEN_NAMED]


def contests(name: str, size: Size) -> list[Entry]:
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
    for entry in prepared:
        yield _row(name, entry, size)


def run_each(chosen: Sequence[str], size: Size) -> list[Row]:
    """Several get a process each: the heap that one leaves behind can double the time of the next."""
    if len(chosen) == 1:
        return _rows(chosen[0], size)
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        return [row for name in chosen for row in pool.submit(_rows, name, size).result()]


def _rows(name: str, size: Size) -> list[Row]:
    return list(run(name, size))


def _row(name: str, entry: Entry, size: Size) -> Row:
    row = Row(name, Status.CHECKED, entry.work, entry.peer and _with_version(entry.peer), entry.target)
    try:
        match entry:
            case Absent():
                raise Missing(entry.reason)
            case Gauge():
                row = evolve(row, is_ceiling=True, unit=entry.unit)
                row = evolve(row, reading=entry.read())
            case Race():
                row = evolve(row, is_ceiling=entry.is_ceiling, timing_unit=entry.unit)
                rounds = entry.run()
                row = evolve(row, timing=Timing.of(rounds), note=rounds.note)
            case Contest():
                row = evolve(row, is_ceiling=entry.is_ceiling)
                row = evolve(row, timing=measure(entry, size))
    except Missing as missing:
        return evolve(row, status=Status.MISSING, reason=str(missing))
    except Disagreement as disagreement:
        return evolve(row, status=Status.WRONG, reason=str(disagreement))
    return _judged(row) if size is Size.FULL else row


def _judged(row: Row) -> Row:
    if row.target is None:
        return row
    if row.reading:
        is_met = row.reading.ours < row.target
    else:
        assert row.timing is not None
        ratio = row.timing.ratio.median
        is_met = ratio <= row.target if row.is_ceiling else ratio >= row.target
    return evolve(row, status=Status.MET if is_met else Status.MISSED)


def _with_version(peer: str) -> str:
    try:
        return f"{peer} {importlib.metadata.version(peer)}"
    except importlib.metadata.PackageNotFoundError:
        return peer
