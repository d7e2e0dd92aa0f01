"""Results as a table, and as JSON."""

import contextlib
import os
import platform
from collections.abc import Sequence
from pathlib import Path

import attrs
import orjson
from rich import box
from rich.console import Console
from rich.table import Table

from bench.contest import Size
from bench.suite import Row

# Wide enough that no row wraps when the output is a file.
_FILE_WIDTH = 160


def as_json(rows: Sequence[Row], size: Size) -> str:
    report = {"machine": _machine(), "size": size.value, "rows": [attrs.asdict(row) for row in rows]}
    return orjson.dumps(report, option=orjson.OPT_INDENT_2).decode()


def print_table(rows: Sequence[Row], size: Size) -> None:
    console = Console(markup=False, highlight=False)
    if not console.is_terminal:
        console.width = _FILE_WIDTH
    for table in (_contest_table(rows), _gauge_table(rows)):
        if table.rows:
            console.print(table)
            console.print()
    for row in rows:
        if remark := row.reason or row.note or (row.reading and row.reading.note):
            console.print(f"{row.benchmark}: {remark}", soft_wrap=True)
    if size is Size.TINY:
        console.print("At the tiny size the answers are checked, and the times mean nothing.")
    console.print(
        f"Times are processor time; µs are medians for one operation. {_machine()}.", soft_wrap=True
    )


def _table(*figures: str) -> Table:
    table = Table("name", "work", "peer", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in figures:
        table.add_column(heading, justify="right")
    table.add_column("result")
    return table


def _contest_table(rows: Sequence[Row]) -> Table:
    table = _table("ours", "peer's", "ratio", "quartiles", "target")
    for row in rows:
        if row.unit is None:
            target = "" if row.target is None else f"{'≤' * row.is_ceiling}{row.target:g}×"
            table.add_row(row.benchmark, row.work, row.peer, *_figures(row), target, row.status.value)
    return table


def _gauge_table(rows: Sequence[Row]) -> Table:
    table = _table("ours", "peer's", "quartiles", "target")
    for row in rows:
        if row.unit is not None:
            read = (row.reading.ours, row.reading.theirs) if row.reading else (None, None)
            figures = ["" if each is None else f"{_rounded(each)} {row.unit}" for each in read]
            spread = row.reading and row.reading.spread
            figures.append(f"{_rounded(spread.low)}–{_rounded(spread.high)}" if spread else "")
            target = "" if row.target is None else f"<{row.target:g} {row.unit}"
            table.add_row(row.benchmark, row.work, row.peer, *figures, target, row.status.value)
    return table


def _figures(row: Row) -> tuple[str, str, str, str]:
    if row.timing is None:
        return "", "", "", ""
    ratio = row.timing.ratio
    return (
        f"{_rounded(row.timing.ours_us.median)} {row.timing_unit}",
        f"{_rounded(row.timing.peer_us.median)} {row.timing_unit}",
        f"{_rounded(ratio.median)}×",
        f"{_rounded(ratio.low)}–{_rounded(ratio.high)}",
    )


def _rounded(figure: float) -> str:
    return f"{figure:,.0f}" if abs(figure) >= 99.95 else f"{figure:#.3g}"


def _machine() -> str:
    return f"{_processor()}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def _processor() -> str:
    with contextlib.suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
