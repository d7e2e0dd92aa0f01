"""Somebody's surroundings from above, with north up."""

import math

import numpy as np
from attrs import frozen
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from protocol.values import WorldPosition
from world.workshop.lettering import (
    FAINT_INK,
    INK,
    PAPER,
    Spot,
    figure,
    multiples,
    round_step,
    width_of,
    write,
)
from world.workshop.map_ground import SUN, MapGround
from world.workshop.map_marks import draw_labels, draw_viewer
from world.workshop.map_things import CUT_ABOVE_FEET_M, DOWN, NORTH, Laid, MapThing, lay, parts_to_cut
from world.workshop.meshes import Floats
from world.workshop.png import png_of
from world.workshop.rendering import Frame, render, shadows_of

__all__ = ["MapScene", "MapThing", "draw_map", "pixel_of"]

_SIDE = 576
_LEFT, _TOP, _RIGHT, _BOTTOM = 52, 30, 12, 34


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
    ground = MapGround(scene.centre, scene.range_m, scene.heights, scene.biomes)
    plot = ground.drawn(_SIDE)
    laid = lay(scene.things, ground.heights_at, scene.ticks) if scene.things else None
    is_cut = laid is not None and _draw_things(plot, scene, laid, ground.surface(_SIDE))
    picture = Image.new("RGB", (_LEFT + _SIDE + _RIGHT, _TOP + _SIDE + _BOTTOM), PAPER)
    picture.paste(plot, (_LEFT, _TOP))
    _draw_grid(picture, scene)
    plot = picture.crop((_LEFT, _TOP, _LEFT + _SIDE, _TOP + _SIDE))
    if laid is not None:
        draw_labels(plot, [thing.label for thing in scene.things], laid, _frame(scene).view())
    draw_viewer(plot, scene.facing_deg)
    picture.paste(plot, (_LEFT, _TOP))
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


def _draw_things(plot: Image.Image, scene: MapScene, laid: Laid, ground: Floats) -> bool:
    """Returns whether anything was cut away."""
    is_cut = parts_to_cut(laid, scene.centre)
    lowest, highest = ground[:, :, 1].min(), ground[:, :, 1].max() + min(scene.range_m, 20)
    corners = [
        (x, y, z) for x, _, z in ground[:: _SIDE - 1, :: _SIDE - 1].reshape(4, 3) for y in (lowest, highest)
    ]
    shadows = shadows_of(laid.scene, SUN, casts=~is_cut & ~laid.is_draped, within=np.array(corners))
    plot.paste((30, 44, 60), mask=shadows.falling_on(ground, blur=1).point(lambda value: value * 0.28))
    cuts_m = np.where(is_cut, -CUT_ABOVE_FEET_M, -np.inf)
    render(plot, laid.scene, _frame(scene), SUN, shadows=shadows, cuts_m=cuts_m)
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
