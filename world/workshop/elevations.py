"""A design square on from one side, among what it takes to measure it."""

import math

import numpy as np
from attrs import frozen
from PIL import Image, ImageDraw

from world.workshop.lettering import FAINT_INK, INK, PAPER, figure, fill, multiples, round_step, write
from world.workshop.meshes import Floats, Triple
from world.workshop.rendering import Frame, axes_of, render, unit
from world.workshop.scenes import Scene

PERSON_M = 1.75
_UP = (0.0, 1.0, 0.0)
_LEFT, _TOP, _RIGHT, _BOTTOM = 48, 26, 12, 28
_PADDING = 16
_PERSON_ROOM_M = 0.62
_FOOT_M = 0.14
_LEAST_PERSON_ROOM = 44
# Beside anything smaller, a whole person would leave too little to see, so the picture shows their legs.
_SMALLEST_BESIDE_A_WHOLE_PERSON_M = 0.7
# Views whose scales are this near to the widest view's take its scale, so that they can be compared.
_NEAR_IN_SCALE = 1.5
_SKY, _EARTH, _GRID, _PERSON = (240, 245, 250), (226, 221, 208), (220, 227, 235), (164, 176, 191)
# The right half, in metres, from the neck round to the crotch.
_BODY = (
    (0.045, 1.56), (0.05, 1.49), (0.17, 1.455), (0.21, 1.42), (0.228, 1.35), (0.25, 1.08), (0.258, 0.84),
    (0.24, 0.76), (0.208, 0.78), (0.195, 0.86), (0.18, 1.08), (0.162, 1.29), (0.145, 1.08), (0.168, 0.88),
    (0.15, 0.5), (0.145, 0.33), (0.122, 0.085), (0.165, 0.035), (0.172, 0.0), (0.052, 0.0), (0.052, 0.09),
    (0.042, 0.48), (0.0, 0.82),
)  # fmt: skip


@frozen
class _Side:
    direction: Triple
    axis: str
    left: str
    right: str

    @property
    def rightward(self) -> Floats:
        return np.asarray(axes_of(self.direction, _UP)[0, :3])


SIDES = {
    "north": _Side((0.0, 0.0, -1.0), "X", "E", "W"),
    "east": _Side((-1.0, 0.0, 0.0), "Z", "S", "N"),
    "south": _Side((0.0, 0.0, 1.0), "X", "W", "E"),
    "west": _Side((1.0, 0.0, 0.0), "Z", "N", "S"),
}


def elevation_frame(low: Floats, high: Floats, view: str, size: tuple[int, int]) -> Frame:
    """For a design in the box from `low` to `high`, with the ground, and room for a person on its right."""
    side, extent = SIDES[view], high - low
    bottom, top = min(low[1], 0), max(high[1], 0)
    largest_m = max(extent[0], top - bottom, extent[2])
    room_m = max(0.6 * largest_m, _FOOT_M)
    top = max(top, _FOOT_M)
    if largest_m >= _SMALLEST_BESIDE_A_WHOLE_PERSON_M:
        room_m, top = _PERSON_ROOM_M, max(top, PERSON_M * 1.03)
    across, up = size[0] - _LEFT - _RIGHT - 2 * _PADDING, size[1] - _TOP - _BOTTOM - 2 * _PADDING

    def fitting(width_m: float) -> float:
        return float(
            max((width_m + room_m) / across, width_m / (across - _LEAST_PERSON_ROOM), (top - bottom) / up)
        )

    own, widest = fitting(extent["XYZ".index(side.axis)]), fitting(max(extent[0], extent[2]))
    scale = widest if widest < own * _NEAR_IN_SCALE else own
    centre = (low + high) / 2
    centre += side.rightward * (max(room_m, _LEAST_PERSON_ROOM * scale) + (_RIGHT - _LEFT) * scale) / 2
    # Spare height goes mostly to the sky.
    centre[1] = bottom - (up * scale - (top - bottom)) / 4 + (size[1] / 2 - _BOTTOM - _PADDING) * scale
    # On the line between two rows of pixels, the ground is sharp.
    centre[1] = (round(centre[1] / scale + size[1] / 2) - size[1] / 2) * scale
    return Frame(side.direction, _UP, tuple(centre.tolist()), scale, size)


def draw_elevation(scene: Scene, view: str, frame: Frame) -> Image.Image:
    side, (width, height) = SIDES[view], frame.size
    right, bottom = width - _RIGHT, height - _BOTTOM
    ground = round(frame.pixel_of((0, 0, 0))[1])
    columns, rows = _marks(frame, side)
    picture = Image.new("RGB", frame.size, _SKY)
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, ground, width, height), _EARTH)
    for column, _ in (mark for mark in columns if mark[1]):
        pen.line((column, 0, column, ground - 1), _GRID)
    for row, _ in (mark for mark in rows if mark[1] and mark[0] < ground):
        pen.line((0, row, width, row), _GRID)
    _draw_person(picture, scene.bounds(frame.view())[1][0], ground, frame.metres_per_pixel)

    # Over the viewer's left shoulder, so that every side is lit alike.
    sun = unit(*(np.multiply(side.direction, -0.8) - 0.4 * side.rightward + (0, 0.55, 0)))
    render(picture, scene, frame, sun, dimming=0.3)
    pen.line((0, ground, width, ground), INK)

    for margin in (
        (0, 0, _LEFT, height),
        (0, 0, width, _TOP),
        (right, 0, width, height),
        (0, bottom, width, height),
    ):
        pen.rectangle(margin, PAPER)
    pen.line((_LEFT, _TOP, _LEFT, bottom, right, bottom), FAINT_INK)
    for column, label in columns:
        pen.line((column, bottom, column, bottom + (6 if label else 3)), FAINT_INK)
        if label and _LEFT + 8 < column < width - 20:
            write(picture, (column, bottom + 16), label)
    for row, label in rows:
        pen.line((_LEFT - (6 if label else 3), row, _LEFT, row), FAINT_INK)
        if label:
            write(picture, (_LEFT - 9, row), label, "rm")
    write(picture, (6, 12), "Y, m", "lm", colour=FAINT_INK)
    write(picture, (6, bottom + 16), f"{side.axis}, m", "lm", colour=FAINT_INK)
    write(picture, (_LEFT + 4, 13), side.left, "lm", 17)
    write(picture, (right - 2, 13), side.right, "rm", 17)
    write(picture, ((_LEFT + right) / 2, 13), f"From the {view}", size=15)
    return picture


def _marks(frame: Frame, side: _Side) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
    """The columns and the rows of the scales' marks, each with its figure if it has one."""
    scale, (width, height) = frame.metres_per_pixel, frame.size
    step = round_step(40 * scale)
    fine = step / (4 if f"{step:e}".startswith("2") else 5)

    def along(zero: float, sign: float, first: int, last: int) -> list[tuple[int, str]]:
        low, high = sorted(sign * (pixel - zero) * scale for pixel in (first, last))
        figured = multiples(step, low, high)
        return [
            (math.floor(zero + sign * at / scale + 1e-6), figure(at) if at in figured else "")
            for at in multiples(fine, low, high)
        ]

    column, row = frame.pixel_of((0, 0, 0))
    return (
        along(column, side.rightward.sum(), _LEFT, width - _RIGHT),
        along(row, -1, _TOP + 4, height - _BOTTOM),
    )


def _draw_person(picture: Image.Image, design_right: float, ground: int, scale: float) -> None:
    tall, label_at = PERSON_M / scale, picture.width - _RIGHT - 4
    is_whole = ground - tall > _TOP
    # When only some of them fits, the nearer foot is what must.
    middle = design_right + (max(0.36 / scale, 26) if is_whole else 0.172 / scale + min(0.12 / scale, 30))
    turns = np.linspace(0, 2 * np.pi, 24)
    head = zip(0.088 * np.sin(turns), PERSON_M - 0.115 + 0.115 * np.cos(turns), strict=True)
    for outline in ([*_BODY, *((-x, y) for x, y in reversed(_BODY))], head):
        fill(picture, [(middle + x / scale, ground - y / scale) for x, y in outline], _PERSON)
    if tall < 8:
        ImageDraw.Draw(picture).line((middle, ground - tall - 3, middle, ground - 14), FAINT_INK)
    if is_whole:
        write(picture, (middle, ground - max(tall, 12) - 9), f"{PERSON_M} m", size=12, colour=FAINT_INK)
    else:
        write(picture, (label_at, _TOP + 10), f"part of a {PERSON_M} m person", "rm", 12)
