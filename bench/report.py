"""Results as text: tables for a terminal or in Markdown, and a line for each row as it finishes."""

import re
from collections.abc import Sequence

from attrs import frozen
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bench.compare import LEAST_CHANGE, Change, Verdict
from bench.contest import Size, Spread
from bench.rows import Row, Run, Status

# Wide enough that no row wraps when the output is a file.
_FILE_WIDTH = 400
_LABELS = ("name", "work", "peer")
_STYLES: dict[str, str] = {
    Status.MET: "green",
    Status.MISSED: "yellow",
    Status.WRONG: "bold red",
    Status.BROKEN: "bold red",
    Verdict.BETTER: "bold green",
    Verdict.WORSE: "bold red",
    Verdict.HIGHER: "bold",
    Verdict.LOWER: "bold",
}


@frozen
class _Sheet:
    """Each line has its labels, then figures, and last a word for the outcome."""

    headings: Sequence[str]
    lines: Sequence[Sequence[str]]


def print_table(run: Run, changes: Sequence[Change] = ()) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _FILE_WIDTH
    for sheet in _sheets(run, changes):
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for heading in sheet.headings:
            is_label = heading in _LABELS
            table.add_column(heading, justify="left" if is_label else "right", overflow="fold")
        for *cells, outcome in sheet.lines:
            table.add_row(*cells, Text(outcome, _STYLES.get(outcome.rstrip(" !"), "")))
        console.print(table)
        console.print()
    for remark in _remarks(run, changes):
        console.print(remark, soft_wrap=True)


def as_markdown(run: Run, changes: Sequence[Change] = ()) -> str:
    blocks = []
    for sheet in _sheets(run, changes):
        rule = ["---" if each in (*_LABELS, sheet.headings[-1]) else "--:" for each in sheet.headings]
        lines = (sheet.headings, rule, *sheet.lines)
        blocks.append("\n".join(f"| {' | '.join(map(_escaped, line))} |" for line in lines))
    return "\n\n".join([*blocks, "\n".join(f"- {_escaped(each)}" for each in _remarks(run, changes))])


def progress_line(row: Row) -> str:
    figure = f"{_ours(row)}, {ratio_text(row)}" if row.timing else _ours(row)
    said = filter(None, (row.work, row.peer and f"({row.peer})"))
    return f"{row.benchmark}: " + ": ".join(filter(None, (" ".join(said), figure, row.status, row.reason)))


def rounded(figure: float) -> str:
    return f"{figure:,.0f}" if abs(figure) >= 99.95 or figure == 0 else f"{figure:#.3g}"


def ratio_text(row: Row) -> str:
    return f"{rounded(row.timing.ratio.median)}×" if row.timing else ""


def target_text(row: Row) -> str:
    if row.target is None:
        return ""
    if row.unit is not None:
        return f"<{row.target:,g} {row.unit}"
    return f"{'≤' * row.is_ceiling}{row.target:,g}×"


def _sheets(run: Run, changes: Sequence[Change]) -> list[_Sheet]:
    sheets = (
        _Sheet(
            (*_LABELS, "ours", "peer's", "ratio", "quartiles", "target", "result"),
            [_contest_line(row) for row in run.rows if row.unit is None],
        ),
        _Sheet(
            (*_LABELS, "ours", "peer's", "quartiles", "target", "result"),
            [_gauge_line(row) for row in run.rows if row.unit is not None],
        ),
        _Sheet(
            (*_LABELS, "ours before", "now", "change", "ratio before", "now", "change", "verdict"),
            [_change_line(change) for change in changes],
        ),
    )
    return [sheet for sheet in sheets if sheet.lines]


def _contest_line(row: Row) -> list[str]:
    theirs = f"{rounded(row.timing.peer_us.median)} {row.timing_unit}" if row.timing else ""
    quartiles = _quartiles(row.timing.ratio if row.timing else None)
    return [*_labels(row), _ours(row), theirs, ratio_text(row), quartiles, target_text(row), row.status]


def _gauge_line(row: Row) -> list[str]:
    figure, spread = (row.reading.theirs, row.reading.spread) if row.reading else (None, None)
    theirs = "" if figure is None else f"{rounded(figure)} {row.unit}"
    return [*_labels(row), _ours(row), theirs, _quartiles(spread), target_text(row), row.status]


def _change_line(change: Change) -> list[str]:
    old, new = change.before, change.after
    ours = ratio = ""
    if old and new and old.timing and new.timing:
        ours = _percent(old.timing.ours_us.median, new.timing.ours_us.median)
        ratio = _percent(old.timing.ratio.median, new.timing.ratio.median)
    elif old and new and old.reading and new.reading:
        ours = _percent(old.reading.ours, new.reading.ours)
    row = new or old
    assert row is not None
    return [
        *_labels(row),
        *(_ours(each) if each else "" for each in (old, new)),
        ours,
        *(ratio_text(each) if each else "" for each in (old, new)),
        ratio,
        change.verdict + " !" * change.verdict.is_flagged,
    ]


def _remarks(run: Run, changes: Sequence[Change]) -> list[str]:
    remarks = [
        f"{row.benchmark}: {remark}"
        for row in run.rows
        if (remark := row.reason or row.note or (row.reading and row.reading.note))
    ]
    if run.size is Size.TINY:
        remarks.append("At the tiny size the answers are checked, and the times mean nothing.")
    if changes:
        remarks.append(
            "! marks a ratio or a gauge that moved by more than both runs' quartile ranges together, "
            f"and by over {LEAST_CHANGE:.0%}."
        )
    legend = "Figures are medians, and a ratio is the peer's figure divided by ours."
    return [*dict.fromkeys(remarks), f"{legend} {run.machine}."]


def _labels(row: Row) -> tuple[str, str, str]:
    return row.benchmark, row.work or "", row.peer or ""


def _ours(row: Row) -> str:
    if row.timing:
        return f"{rounded(row.timing.ours_us.median)} {row.timing_unit}"
    return f"{rounded(row.reading.ours)} {row.unit}" if row.reading else ""


def _quartiles(spread: Spread | None) -> str:
    return f"{rounded(spread.low)}–{rounded(spread.high)}" if spread else ""


def _percent(before: float, after: float) -> str:
    return f"{(after - before) / abs(before):+.0%}" if before else ""


def _escaped(text: str) -> str:
    return re.sub(r"[\\|*\[]|<(?![\d ])", r"\\\g<0>", " ".join(text.split()))
