"""Somebody's surroundings from above, with north up."""

import math
from functools import partial

import numpy as np
from attrs import frozen
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from protocol.values import WorldPosition
from world.designs.palette import BIOME_COLOURS
from world.terrain.source import BIOMES
from world.workshop.lettering import (
    FAINT_INK,
    INK,
    PAPER,
    Spot,
    figure,
    fill,
    multiples,
    png_of,
    round_step,
    width_of,
    write,
)
from world.workshop.map_things import CUT_ABOVE_FEET_M, DOWN, NORTH, Laid, MapThing, lay, parts_to_cut
from world.workshop.meshes import Floats
from world.workshop.rendering import Frame, render, shadows_of, unit

__all__ = ["MapScene", "MapThing", "draw_map", "pixel_of"]

_SIDE = 576
_LEFT, _TOP, _RIGHT, _BOTTOM = 52, 30, 12, 34
# From the north-west, as on any map: lit from below, hills read as hollows.
_SUN = unit(-0.36, 0.86, 0.36)
_SHALLOWS, _DEEPS, _DEEP_M = np.array((140, 196, 216)), np.array((58, 116, 172)), 8.0
_GROUND_COLOURS = 255 * np.array(
    [(it.red, it.green, it.blue) for it in map(BIOME_COLOURS.__getitem__, BIOMES)]
)
_VIEWER, _WHITE = (226, 36, 60), (255, 255, 255)
_LONGEST_LABEL = 12
_LABEL_HEIGHT = 16


@frozen(eq=False)
class MapScene:
    centre: WorldPosition
    """The viewer's feet."""
    range_m: float
    heights: NDArray[np.float64]
    """n × n, with rows going north. The first and the last of each lie `range_m` from the centre."""
    biomes: NDArray[np.uint8]
    """Indices into `BIOMES`, at the same points."""
    things: tuple[MapThing, ...]
    facing_deg: float | None
    """A compass bearing."""
    ticks: int
    """The moment at which moving parts are shown."""


def draw_map(scene: MapScene) -> bytes:
    """A PNG, 640 pixels square. Whatever is over the viewer is cut away, to show its plan."""
    if scene.heights.ndim != 2 or min(scene.heights.shape) < 2 or scene.biomes.shape != scene.heights.shape:
        raise ValueError("a map needs heights and biomes of one shape, at least 2 × 2")
    if not 0 < scene.range_m < math.inf:
        raise ValueError("a map's range must be above 0")
    offsets = ((np.arange(_SIDE) + 0.5) / _SIDE * 2 - 1) * scene.range_m
    heights = _spread(scene.heights)
    plot, is_cut = _draw_ground(scene, heights), False
    laid = lay(scene.things, partial(_ground_at, scene), scene.ticks) if scene.things else None
    if laid is not None:
        east, north = np.meshgrid(scene.centre.x + offsets, scene.centre.z - offsets)
        is_cut = _draw_things(plot, scene, laid, np.stack([east, np.maximum(heights, 0), north], axis=-1))
    picture = Image.new("RGB", (_LEFT + _SIDE + _RIGHT, _TOP + _SIDE + _BOTTOM), PAPER)
    picture.paste(plot, (_LEFT, _TOP))
    _draw_grid(picture, scene)
    if laid is not None:
        _draw_labels(picture, scene, laid)
    _draw_viewer(picture, scene.facing_deg)
    title = f"North is up. Cut away {CUT_ABOVE_FEET_M} m above your feet." if is_cut else "North is up."
    write(picture, (_LEFT + _SIDE / 2, 15), title, size=14)
    return png_of(picture)


def pixel_of(scene: MapScene, x: float, z: float) -> Spot:
    """Where a place in the world is in the picture."""
    column, row = _frame(scene).pixel_of((x, 0, z))
    return _LEFT + column, _TOP + row


def _frame(scene: MapScene) -> Frame:
    centre = (scene.centre.x, scene.centre.y, scene.centre.z)
    return Frame(DOWN, NORTH, centre, 2 * scene.range_m / _SIDE, (_SIDE, _SIDE))


def _between(stops: Floats, count: int) -> tuple[NDArray[np.intp], Floats]:
    """For each stop, from 0 to 1 along `count` points: the point before it, and how far past that it is."""
    along = stops.clip(0, 1) * (count - 1)
    before = np.minimum(along.astype(np.intp), count - 2)
    return before, along - before


def _ground_at(scene: MapScene, x: Floats, z: Floats) -> Floats:
    heights = scene.heights
    row, up = _between((z - scene.centre.z) / (2 * scene.range_m) + 0.5, heights.shape[0])
    column, across = _between((x - scene.centre.x) / (2 * scene.range_m) + 0.5, heights.shape[1])
    south, north = (
        heights[at, column] * (1 - across) + heights[at, column + 1] * across for at in (row, row + 1)
    )
    return np.asarray(south * (1 - up) + north * up)


def _spread(values: Floats) -> Floats:
    """From the scene's grid to the plot's pixels."""
    for _ in range(2):
        before, past = _between((np.arange(_SIDE) + 0.5) / _SIDE, len(values))
        values = values[before].T * (1 - past) + values[before + 1].T * past
    return values[::-1]


def _draw_ground(scene: MapScene, heights: Floats) -> Image.Image:
    spacing = (2 * scene.range_m / (count - 1) for count in scene.heights.shape)
    northward, eastward = np.gradient(scene.heights, *spacing)
    # Slopes are doubled, or gentle ones would not show.
    facing = (_SUN[1] - 2 * eastward * _SUN[0] - 2 * northward * _SUN[2]) / np.hypot(
        1, 2 * np.hypot(eastward, northward)
    )
    light = 0.5 + 0.5 * facing.clip(0, 1) / _SUN[1]
    wetness = (-heights / 0.03).clip(0, 1) * (0.7 + 0.3 * (-heights / 2).clip(0, 1))
    depth = (-heights / _DEEP_M).clip(0, 1)
    channels = []
    for colours, shallow, deep in zip(_GROUND_COLOURS.T, _SHALLOWS, _DEEPS, strict=True):
        land = _spread(colours[scene.biomes] * light)
        channels.append(land + (shallow + (deep - shallow) * depth - land) * wetness)
    return Image.fromarray(np.stack(channels, axis=-1).clip(0, 255).astype(np.uint8))


def _draw_things(plot: Image.Image, scene: MapScene, laid: Laid, ground: Floats) -> bool:
    """Returns whether anything was cut away."""
    is_cut = parts_to_cut(laid, scene.centre)
    lowest, highest = ground[:, :, 1].min(), ground[:, :, 1].max() + min(scene.range_m, 20)
    corners = [
        (x, y, z) for x, _, z in ground[:: _SIDE - 1, :: _SIDE - 1].reshape(4, 3) for y in (lowest, highest)
    ]
    shadows = shadows_of(laid.scene, _SUN, casts=~is_cut & ~laid.is_draped, within=np.array(corners))
    plot.paste((30, 44, 60), mask=shadows.falling_on(ground, blur=1).point(lambda value: value * 0.28))
    cuts_m = np.where(is_cut, -CUT_ABOVE_FEET_M, -np.inf)
    things = render(laid.scene, _frame(scene), _SUN, shadows=shadows, cuts_m=cuts_m)
    plot.paste(things, mask=things)
    return bool(is_cut.any())


def _draw_grid(picture: Image.Image, scene: MapScene) -> None:
    pen, reach, centre = ImageDraw.Draw(picture, "RGBA"), scene.range_m, scene.centre
    step, right, bottom = round_step(reach / 5.5), _LEFT + _SIDE, _TOP + _SIDE
    for x in multiples(step, centre.x - reach, centre.x + reach):
        column = int(pixel_of(scene, x, 0)[0])
        pen.line((column, _TOP, column, bottom + 4), (*INK, 44))
        if _LEFT + 12 < column < picture.width - 4 - width_of(figure(x)) / 2:
            write(picture, (column, bottom + 15), figure(x))
    for z in multiples(step, centre.z - reach, centre.z + reach):
        row = int(pixel_of(scene, 0, z)[1])
        pen.line((_LEFT - 4, row, right, row), (*INK, 44))
        write(picture, (_LEFT - 6, row), figure(z), "rm")
    pen.rectangle((_LEFT - 1, _TOP - 1, right, bottom), outline=FAINT_INK)
    write(picture, (6, 14), "Z, m", "lm", colour=FAINT_INK)
    write(picture, (6, bottom + 15), "X, m", "lm", colour=FAINT_INK)


def _draw_labels(picture: Image.Image, scene: MapScene, laid: Laid) -> None:
    """Each goes on its thing if that is large and there is room, and otherwise beside it, on a line."""
    pen, boxes = ImageDraw.Draw(picture), laid.scene.boxes(_frame(scene).view())[:, :, :2]
    taken = [(_LEFT + _SIDE / 2, _TOP + _SIDE / 2, 28.0)]
    for index, thing in enumerate(scene.things):
        if not (text := " ".join((thing.label or "").split())[:_LONGEST_LABEL]):
            continue
        own = boxes[laid.things == index]
        low, high = own[:, 0].min(axis=0).clip(0, _SIDE), own[:, 1].max(axis=0).clip(0, _SIDE)
        if (low == high).any():
            continue
        x, y = (low + high) / 2 + (_LEFT, _TOP)
        width = max(width_of(text) + 8, _LABEL_HEIGHT)
        at = _free_spot((x, y), width, taken, is_small=bool((high - low).min() < 30))
        taken.append((*at, width))
        pen.line((x, y, *at), INK)
        left, top = round(at[0] - width / 2), round(at[1] - _LABEL_HEIGHT / 2)
        pen.rounded_rectangle((left, top, left + width, top + _LABEL_HEIGHT), 4, _WHITE, INK)
        write(picture, (left + (width + 1) / 2, top + _LABEL_HEIGHT / 2), text)


def _free_spot(
    wanted: Spot, width: float, taken: list[tuple[float, float, float]], *, is_small: bool
) -> Spot:
    turns = np.radians([45, 135, 315, 225, 90, 0, 180, 270])
    reaches = np.array((22, 36, 52) if is_small else (0, 26, 40, 56))[:, None]
    xs = (wanted[0] + reaches * np.cos(turns)).ravel().clip(_LEFT + width / 2, _LEFT + _SIDE - width / 2)
    ys = (wanted[1] - reaches * np.sin(turns)).ravel().clip(_TOP + 9, _TOP + _SIDE - 9)
    other_x, other_y, other_width = np.array(taken).T[:, :, None]
    clashes = (np.abs(xs - other_x) < (width + other_width) / 2 + 2) & (
        np.abs(ys - other_y) < _LABEL_HEIGHT + 3
    )
    best = clashes.sum(axis=0).argmin()
    return float(xs[best]), float(ys[best])


def _draw_viewer(picture: Image.Image, facing_deg: float | None) -> None:
    """An arrow, or a dot for a viewer who faces no way."""
    if facing_deg is None:
        outline = 6 * np.exp(np.linspace(0, 2j * np.pi, 24))
    else:
        outline = np.array([-12j, 7.5 + 8j, 4j, -7.5 + 8j]) * np.exp(1j * math.radians(facing_deg))
    middle = complex(_LEFT + _SIDE / 2, _TOP + _SIDE / 2)
    for growth, colour in ((1.4, _WHITE), (1.0, _VIEWER)):
        fill(picture, [(corner.real, corner.imag) for corner in middle + growth * outline], colour)
