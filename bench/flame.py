"""Sampled stacks as a flame graph in SVG. It has no script, so it shows anywhere that a picture does."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from html import escape

Stack = tuple[str, ...]
"""Outermost first. A frame is written `function (file:line)`."""

_WIDTH, _MARGIN, _ROW, _TOP, _CHAR = 1600, 10, 17, 54, 6.7
_NARROWEST = 0.5
_HUES = {"Cython": 25, "Stillworld's Python": 205, "other Python": 130, "native code": 55}


def flame_graph(title: str, stacks: Mapping[Stack, int]) -> str:
    """Callers are above what they call. A frame's width is its share of the samples."""
    total = sum(stacks.values())
    scale = (_WIDTH - 2 * _MARGIN) / total
    boxes = list(_boxes(stacks, 0, 0, _NARROWEST / scale))
    height = _TOP + _ROW * (1 + max(depth for _, depth, _, _ in boxes)) + _MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
        'font-family="monospace" font-size="11">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{_MARGIN}" y="20" font-size="15">{escape(title)}: {total:,} samples</text>',
    ]
    for number, (kind, hue) in enumerate(_HUES.items()):
        parts.append(_box(_MARGIN + 160 * number, 29, 150, f"hsl({hue},80%,76%)", kind, kind))
    for frame, depth, start, count in boxes:
        fill = f"hsl({_HUES[_kind(frame)]},80%,{70 + zlib.crc32(frame.encode()) % 13}%)"
        tip = f"{frame}: {count:,} samples, {count / total:.1%}"
        parts.append(_box(_MARGIN + start * scale, _TOP + _ROW * depth, count * scale, fill, frame, tip))
    return "\n".join([*parts, "</svg>\n"])


def _boxes(
    stacks: Mapping[Stack, int], depth: int, start: int, least: float
) -> Iterator[tuple[str, int, int, int]]:
    branches = defaultdict[str, Counter[Stack]](Counter)
    for stack, count in stacks.items():
        if depth < len(stack):
            branches[stack[depth]][stack] += count
    for frame, branch in sorted(branches.items(), key=lambda each: -each[1].total()):
        if branch.total() >= least:
            yield frame, depth, start, branch.total()
            yield from _boxes(branch, depth + 1, start, least)
        start += branch.total()


def _kind(frame: str) -> str:
    place = frame.rpartition(" (")[2]
    if ".pyx" in place or ".pxd" in place:
        return "Cython"
    if ".py" not in place:
        return "native code"
    return "Stillworld's Python" if place.startswith(("world/", "protocol/", "lua/")) else "other Python"


def _box(x: float, y: int, width: float, fill: str, text: str, tip: str) -> str:
    room = int((width - 4) / _CHAR)
    shown = text if len(text) <= room else f"{text[: room - 1]}…" if room > 3 else ""
    return (
        f'<g><title>{escape(tip)}</title><rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{_ROW - 1}" '
        f'fill="{fill}" stroke="white" stroke-width="0.4"/>'
        f'<text x="{x + 3:.1f}" y="{y + 12}">{escape(shown)}</text></g>'
    )
