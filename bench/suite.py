"""Finds the benchmarks, and runs one into rows of results."""

import ast
import contextlib
import importlib
import importlib.metadata
import math
import multiprocessing
import os
import pkgutil
import traceback
from collections.abc import Iterator, Sequence
from multiprocessing.connection import Connection
from pathlib import Path

from attrs import evolve

from bench import cases
from bench.contest import Absent, Contest, Disagreement, Entry, Gauge, Missing, Race, Size
from bench.rows import Row, Status
from bench.timing import Timing, measure

_OUR_PACKAGES = {"bench", "lua", "protocol", "world"}
ONLY_WHEN_NAMED = ("capacity", "soak")
"""They take too long to be part of every run."""


def names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(cases.__path__))


def usual_names() -> list[str]:
    return [name for name in names() if name not in ONLY_WHEN_NAMED]


def summary(name: str) -> str:
    """The first paragraph of its docstring, read without importing its peers."""
    source = Path(cases.__path__[0], f"{name}.py").read_bytes()
    return " ".join((ast.get_docstring(ast.parse(source)) or "").partition("\n\n")[0].split())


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
    except Exception as error:
        yield _failed(Row(name, Status.CHECKED), error)
        return
    for entry in prepared:
        yield _row(name, entry, size)


def run_each(chosen: Sequence[str], size: Size) -> Iterator[Row]:
    """Several get a process each: the heap that one leaves behind can double the time of the next."""
    for name in chosen:
        yield from (run if len(chosen) == 1 else _run_apart)(name, size)


def _run_apart(name: str, size: Size) -> Iterator[Row]:
    spawning = multiprocessing.get_context("spawn")
    rows, sender = spawning.Pipe(duplex=False)
    process = spawning.Process(target=_send_rows, args=(name, size, sender))
    with rows:
        with sender:
            process.start()
        with contextlib.suppress(EOFError):
            while True:
                yield rows.recv()
    process.join()
    if process.exitcode:
        yield Row(name, Status.BROKEN, reason=f"its process ended with status {process.exitcode}")


def _send_rows(name: str, size: Size, sender: Connection) -> None:
    # What a peer prints must not land in the JSON.
    os.dup2(2, 1)
    with contextlib.suppress(KeyboardInterrupt):
        for row in run(name, size):
            sender.send(row)


def _row(name: str, entry: Entry, size: Size) -> Row:
    row = Row(name, Status.CHECKED, entry.work, entry.peer and _with_version(entry.peer), entry.target)
    try:
        match entry:
            case Absent():
                raise Missing(entry.reason)
            case Gauge():
                row = evolve(row, is_ceiling=True, unit=entry.unit)
                reading = entry.read()
                if not (math.isfinite(reading.ours) and math.isfinite(reading.theirs or 0)):
                    raise Disagreement(f"it read {reading.ours} against {reading.theirs}")
                row = evolve(row, reading=reading)
            case Race():
                row = evolve(row, is_ceiling=entry.is_ceiling, timing_unit=entry.unit)
                rounds = entry.run()
                row = evolve(row, timing=Timing.of(rounds), note=rounds.note)
            case Contest():
                row = evolve(row, is_ceiling=entry.is_ceiling)
                row = evolve(row, timing=measure(entry, size))
    except Exception as error:
        return _failed(row, error)
    return _judged(row) if size is Size.FULL else row


def _failed(row: Row, error: Exception) -> Row:
    if isinstance(error, Missing | Disagreement):
        status = Status.MISSING if isinstance(error, Missing) else Status.WRONG
        return evolve(row, status=status, reason=str(error))
    traceback.print_exception(error)
    return evolve(row, status=Status.BROKEN, reason=f"{type(error).__name__}: {error}")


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
