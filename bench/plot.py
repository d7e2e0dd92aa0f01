"""A run as one picture: the ratios against their targets, and the gauges against theirs."""

import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

import matplotlib
from attrs import frozen
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from bench.contest import Size, Spread
from bench.report import ratio_text, rounded, target_text
from bench.rows import Row, Run, Status

# Told apart with any kind of colour blindness.
_COLOURS = {Status.MET: "#0072b2", Status.MISSED: "#d55e00", Status.CHECKED: "#777777"}
_STYLE = {"font.size": 9, "text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "bench"}
_WIDTH_IN, _LINE_IN, _PANEL_IN = 12, 0.21, 0.75
_LABEL_CHARS = 88
_LEAST_SHARE = 0.01


@frozen
class _Mark:
    row: Row
    spread: Spread | None
    target: float | None
    text: str


def plot(run: Run, path: Path) -> None:
    """PNG or SVG, by the path's extension. A gauge with no target has nothing to be drawn against."""
    panels = [
        (title, axis, marks)
        for title, axis, mark, belongs in _PANELS
        if (marks := [mark(row) for row in run.rows if belongs(row)])
    ]
    heights = [_PANEL_IN + _LINE_IN * sum(_lines(each) for each in marks) for _, _, marks in panels]
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(_WIDTH_IN, sum(heights) + 0.8), layout="constrained")
        figure.get_layout_engine().set(w_pad=0.15, h_pad=0.08)
        if panels:
            ratios = [height - _PANEL_IN for height in heights]
            grid = figure.subplots(len(panels), squeeze=False, height_ratios=ratios)
            for axes, (title, axis, marks) in zip(grid[:, 0], panels, strict=True):
                axes.set_title(title, loc="left", fontweight="bold", fontsize=10)
                _draw(axes, marks, axis)
        warning = "The tiny size: these times mean nothing. " * (run.size is Size.TINY)
        figure.legend(handles=_key(), loc="outside upper right", ncols=5, frameon=False)
        figure.supxlabel(warning + run.machine, fontsize=8, color="#555555")
        figure.savefig(path, dpi=120, metadata={"Date": None})


def _ratio(row: Row) -> _Mark:
    return _Mark(row, row.timing.ratio if row.timing else None, row.target, ratio_text(row))


def _share(row: Row) -> _Mark:
    assert row.target
    if row.reading is None:
        return _Mark(row, None, 1, "")
    ours = row.reading.ours
    spread = row.reading.spread or Spread(ours, ours, ours)
    shares = (max(each / row.target, _LEAST_SHARE) for each in (spread.low, spread.median, spread.high))
    return _Mark(row, Spread(*shares), 1, f"{rounded(ours)} {row.unit}")


_PANELS: Sequence[tuple[str, str, Callable[[Row], _Mark], Callable[[Row], bool]]] = (
    (
        "The peer's cost divided by ours: right is better",
        "{:,g}×",
        _ratio,
        lambda row: row.unit is None and not row.is_ceiling,
    ),
    (
        "Our cost under a heavier load: left is better",
        "{:,g}×",
        _ratio,
        lambda row: row.unit is None and row.is_ceiling,
    ),
    (
        "Gauges, as a share of their limits: left is better",
        "{:,.0%}",
        _share,
        lambda row: row.unit is not None and bool(row.target),
    ),
)


def _label(row: Row) -> str:
    peer = f" ({row.identity[2]})" if row.peer and row.unit is None else ""
    return textwrap.fill(f"{row.benchmark}: {row.work or ''}{peer}".rstrip(": "), _LABEL_CHARS)


def _lines(mark: _Mark) -> float:
    return 1 + 0.7 * _label(mark.row).count("\n")


def _draw(axes: Axes, marks: Sequence[_Mark], axis: str) -> None:
    places, top, extremes = [], 0.0, [1.0]
    target_at_points = 14 + 6 * max(len(mark.text or mark.row.status) for mark in marks)
    for number, mark in enumerate(marks):
        bottom = top + _lines(mark)
        places.append(y := (top + bottom) / 2)
        if number % 2 == 0:
            axes.axhspan(top, bottom, color="#f2f2f2", linewidth=0, zorder=0)
        top = bottom
        colour = _COLOURS.get(mark.row.status, "#777777")
        if mark.target:
            axes.plot(mark.target, y, "|", color="black", markersize=12, markeredgewidth=1.8)
            extremes.append(mark.target)
        if spread := mark.spread:
            axes.plot([spread.low, spread.high], [y, y], color=colour, linewidth=2)
            axes.plot(spread.median, y, "o", color=colour, markersize=5.5)
            extremes += [spread.low, spread.high]
        _write_beside(axes, y, 6, mark.text or mark.row.status.value, colour, "bold")
        if mark.row.target is not None:
            _write_beside(axes, y, target_at_points, f"target {target_text(mark.row)}", "#555555", "normal")
    low, high = min(extremes) / 1.3, max(extremes) * 1.3
    axes.set(xscale="log", xlim=(low, high), ylim=(top, 0))
    steps = (1,) if high / low > 200 else (1, 2, 5) if high / low > 6 else (1, 1.5, 2, 3, 5, 8)
    axes.xaxis.set_major_locator(LogLocator(subs=steps))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: axis.format(value)))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_yticks(places, [_label(mark.row) for mark in marks])
    axes.tick_params(length=0)
    axes.grid(axis="x", color="#dddddd")
    axes.axvline(1, color="#999999", linewidth=1, zorder=1.8)
    axes.spines[:].set_visible(False)


def _write_beside(axes: Axes, y: float, points: int, text: str, colour: str, weight: str) -> None:
    place = {"xycoords": axes.get_yaxis_transform(), "xytext": (points, 0), "textcoords": "offset points"}
    axes.annotate(text, (1, y), va="center", color=colour, fontweight=weight, **place)


def _key() -> list[Line2D]:
    names = {Status.MET: "met", Status.MISSED: "missed", Status.CHECKED: "no target"}
    return [
        *(
            Line2D([], [], color=_COLOURS[each], marker="o", linestyle="", label=names[each])
            for each in names
        ),
        Line2D([], [], color="#777777", linewidth=2, label="quartiles"),
        Line2D(
            [],
            [],
            color="black",
            marker="|",
            markersize=12,
            markeredgewidth=1.8,
            linestyle="",
            label="target",
        ),
    ]
