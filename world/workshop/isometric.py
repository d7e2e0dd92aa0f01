"""A design from above its front corner, for recognising it."""

import math

import numpy as np
from PIL import Image

from world.workshop.lettering import FAINT_INK, fill, write
from world.workshop.meshes import Floats
from world.workshop.rendering import Frame, axes_of, render, shadows_of, unit, upright
from world.workshop.scenes import Scene

# Short of a true isometric's 45° and 35°: the front shows more, and edges do not hide one another.
_BEARING, _RISE = math.radians(36), math.radians(28)
_DIRECTION = (-math.sin(_BEARING) * math.cos(_RISE), -math.sin(_RISE), -math.cos(_BEARING) * math.cos(_RISE))
_SUN = unit(-0.16, 0.86, 0.52)
_FILLED = 0.84
_GROUND, _SHADOW = (238, 240, 236), (192, 199, 205)
_PIXELS_TO_A_SHADOW_SAMPLE = 3


def isometric_frame(scene: Scene, size: tuple[int, int]) -> Frame:
    axes = axes_of(_DIRECTION, upright(_DIRECTION))
    low, high = scene.bounds(axes)
    scale = float(((high - low)[:2] / size).max()) / _FILLED
    return Frame(
        _DIRECTION, upright(_DIRECTION), tuple(((low + high) / 2 @ axes[:, :3]).tolist()), scale, size
    )


def draw_isometric(scene: Scene, frame: Frame) -> Image.Image:
    shadows = shadows_of(scene, _SUN)
    picture = Image.new("RGB", frame.size, _GROUND)
    on_ground = shadows.falling_on(_ground_under(frame), blur=1.4)
    picture.paste(_SHADOW, mask=on_ground.resize(frame.size, Image.Resampling.BILINEAR))
    render(picture, scene, frame, _SUN, shadows=shadows, hides_underground=has_footings(scene))
    write(picture, (frame.size[0] / 2, 13), "From the north-east, above", size=15)
    _draw_compass(picture)
    return picture


def _ground_under(frame: Frame) -> Floats:
    """Where the lines of sight of a grid over the picture meet Y = 0."""
    view = frame.view()
    to_ground = np.linalg.inv(view[:2, [0, 2]])
    columns, rows = (
        (np.arange(count := side // _PIXELS_TO_A_SHADOW_SAMPLE) + 0.5) * side / count - view[axis, 3]
        for axis, side in enumerate(frame.size)
    )
    points = np.zeros((len(rows), len(columns), 3))
    for axis, (by_column, by_row) in zip((0, 2), to_ground, strict=True):
        points[:, :, axis] = by_column * columns + by_row * rows[:, None]
    return points


def _draw_compass(picture: Image.Image) -> None:
    axes, hub = axes_of(_DIRECTION, upright(_DIRECTION)), np.array((58, picture.height - 36))
    for letter, along, across in (("N", axes[:2, 2], axes[:2, 0]), ("E", axes[:2, 0], axes[:2, 2])):
        needle = (hub + 3 * across, hub + 34 * along, hub - 3 * across, hub - 4 * along)
        fill(picture, [tuple(corner) for corner in needle], FAINT_INK)
        write(picture, tuple(hub + 34 * along + 10 * along / np.linalg.norm(along)), letter)


def has_footings(scene: Scene) -> bool:
    """Those are left in the ground, but a design that is largely under it is shown whole."""
    low, high = scene.bounds()
    return bool(0 < -low[1] < 0.7 * high[1])
