"""The labels on a map, and the viewer's arrow."""

import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from world.workshop.lettering import INK, Spot, fill, width_of, write
from world.workshop.map_things import Laid
from world.workshop.meshes import Floats

_VIEWER, _WHITE = (224, 30, 44), (255, 255, 255)
_VIEWER_WIDTH = 28
_LONGEST_LABEL = 12
_LABEL_HEIGHT = 16
_LEAST_TO_BEAR_A_LABEL = 30
_TURNS = np.radians([45, 135, 315, 225, 90, 0, 180, 270])

Taken = tuple[float, float, float]
"""A middle, and a width."""


def draw_labels(plot: Image.Image, labels: Sequence[str | None], laid: Laid, view: Floats) -> None:
    """Each goes on its thing if that is large and there is room, and otherwise beside it, on a line."""
    pen, side, boxes = ImageDraw.Draw(plot), plot.width, laid.scene.boxes(view)[:, :, :2].clip(0, plot.width)
    is_in_view = (boxes[:, 0] < boxes[:, 1]).all(axis=1)
    taken: list[Taken] = [(side / 2, side / 2, _VIEWER_WIDTH)]
    texts = []
    for thing, label in enumerate(labels):
        text = " ".join((label or "").split())[:_LONGEST_LABEL]
        if not text or not (is_own := (laid.things == thing) & is_in_view).any():
            continue
        low, high = boxes[is_own, 0].min(axis=0), boxes[is_own, 1].max(axis=0)
        spot = (low + high) / 2
        if (is_own & laid.is_draped).any():
            spot = _on_ribbon(laid, int((is_own & laid.is_draped).argmax()), view, spot)
        width = max(width_of(text) + 8, _LABEL_HEIGHT)
        reaches = (22, 36, 52) if (high - low).min() < _LEAST_TO_BEAR_A_LABEL else (0, 26, 40, 56)
        at = _free_spot(spot, reaches, width, taken, side)
        pen.line((*spot, *at), INK)
        taken.append((*at, width))
        texts.append(text)
    for text, (x, y, across) in zip(texts, taken[1:], strict=True):
        left, top = round(x - across / 2), round(y - _LABEL_HEIGHT / 2)
        pen.rounded_rectangle((left, top, left + across, top + _LABEL_HEIGHT), 4, _WHITE, INK)
        write(plot, (left + (across + 1) / 2, top + _LABEL_HEIGHT / 2), text)


def draw_viewer(plot: Image.Image, facing_deg: float | None) -> None:
    """An arrow, or a dot for a viewer who faces no way."""
    if facing_deg is None:
        outline = 6 * np.exp(np.linspace(0, 2j * np.pi, 24))
    else:
        outline = np.array([-12j, 7.5 + 8j, 4j, -7.5 + 8j]) * np.exp(1j * math.radians(facing_deg))
    middle = complex(*plot.size) / 2
    for growth, colour in ((1.4, _WHITE), (1.0, _VIEWER)):
        fill(plot, [(corner.real, corner.imag) for corner in middle + growth * outline], colour)


def _on_ribbon(laid: Laid, part: int, view: Floats, near: Floats) -> Floats:
    """The middle of the box round a bent ribbon is seldom on it."""
    pool, parts = laid.scene.pool, laid.scene.parts
    first, count = pool.spans[parts.meshes[part, 0], :2]
    points = pool.vertices[first : first + count] @ parts.frames[part, :, :3].T + parts.frames[part, :, 3]
    pixels = points @ view[:2, :3].T + view[:2, 3]
    return np.asarray(pixels[np.linalg.norm(pixels - near, axis=1).argmin()])


def _free_spot(wanted: Floats, reaches: Sequence[int], width: float, taken: list[Taken], side: int) -> Spot:
    xs = (wanted[0] + np.outer(reaches, np.cos(_TURNS))).ravel().clip(width / 2, side - width / 2 - 1)
    ys = (wanted[1] - np.outer(reaches, np.sin(_TURNS))).ravel().clip(9, side - 9)
    other_x, other_y, other_width = np.array(taken).T[:, :, None]
    clashes = (np.abs(xs - other_x) < (width + other_width) / 2 + 2) & (
        np.abs(ys - other_y) < _LABEL_HEIGHT + 3
    )
    best = clashes.sum(axis=0).argmin()
    return float(xs[best]), float(ys[best])
