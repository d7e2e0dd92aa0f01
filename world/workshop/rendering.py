"""A scene through a camera: lit, shadowed and smoothed, in bounded time."""

import math

import numpy as np
from attrs import evolve, frozen
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from world._raster import Canvas
from world._shading import shade
from world.workshop.meshes import Floats, Triple
from world.workshop.scenes import Scene

_SAMPLES_ACROSS_A_PIXEL = 2
# A pass that would take more, as thousands of parts that each fill the frame do, is made at a lower resolution.
_MOST_WORK = 60e6
_SUN_SAMPLES = 640


@frozen
class Frame:
    """A camera without perspective, in the scene's left-handed axes. Its right is `up` × `direction`."""

    direction: Triple
    """The way that it looks."""
    up: Triple
    centre: Triple
    """A point that appears in the middle of the picture."""
    metres_per_pixel: float
    size: tuple[int, int]

    def view(self) -> Floats:
        """3 × 4, from the scene to pixels: column, row and depth."""
        turn = axes_of(self.direction, self.up)[:, :3] / self.metres_per_pixel
        return np.column_stack([turn, (self.size[0] / 2, self.size[1] / 2, 0) - turn @ self.centre])

    def pixel_of(self, point: Triple) -> tuple[float, float]:
        column, row, _ = self.view() @ (*point, 1)
        return float(column), float(row)

    def cropped(self, left: int, top: int, right: int, bottom: int) -> "Frame":
        shift = np.array((left + right - self.size[0], top + bottom - self.size[1], 0)) / 2
        centre = self.centre + self.metres_per_pixel * shift @ axes_of(self.direction, self.up)[:, :3]
        return evolve(self, centre=tuple(centre.tolist()), size=(right - left, bottom - top))


@frozen(eq=False)
class Shadows:
    """The scene as the sun sees it."""

    view: Floats
    depths: NDArray[np.float32]

    def falling_on(self, points: Floats, blur: float) -> Image.Image:
        """A mask of those in shadow, among rows × columns × 3 points."""
        column, row, depth = np.moveaxis(points @ self.view[:, :3].T + self.view[:, 3], -1, 0)
        rows, columns = self.depths.shape
        is_inside = (row >= 0) & (row < rows) & (column >= 0) & (column < columns)
        nearest = self.depths[row.clip(0, rows - 1).astype(int), column.clip(0, columns - 1).astype(int)]
        mask = Image.fromarray((is_inside & (nearest < depth)).astype(np.uint8) * 255)
        return mask.filter(ImageFilter.GaussianBlur(blur))


def unit(x: float, y: float, z: float) -> Triple:
    length = math.hypot(x, y, z)
    return x / length, y / length, z / length


def upright(direction: Triple) -> Triple:
    """The up of a camera that looks this way, which is not straight down, and does not lean."""
    x, y, z = direction
    return unit(-x * y, 1 - y * y, -z * y)


def axes_of(direction: Triple, up: Triple) -> Floats:
    """3 × 4, from the scene to metres right, down and away."""
    return np.column_stack([[np.cross(up, direction), np.negative(up), direction], np.zeros(3)])


def shadows_of(
    scene: Scene, sun: Triple, casts: NDArray[np.bool_] | None = None, within: Floats | None = None
) -> Shadows:
    """Of the parts that `casts` picks, on what is `within` the hull of some points. Glass casts none."""
    direction = (-sun[0], -sun[1], -sun[2])
    axes = axes_of(direction, upright(direction))
    seen = np.array(scene.bounds(axes)) if within is None else within @ axes[:, :3].T
    low, high = seen.min(axis=0), seen.max(axis=0)
    metres_per_sample = float((high - low)[:2].max()) / _SUN_SAMPLES
    width, height = (int(extent / metres_per_sample) + 8 for extent in (high - low)[:2])
    centre = tuple((low + high) / 2 @ axes[:, :3])
    frame = Frame(direction, upright(direction), centre, metres_per_sample, (width, height))
    is_opaque = scene.parts.colours[:, 3] == 1
    canvas, view = rasterise(scene, frame, 1, shown=is_opaque if casts is None else is_opaque & casts)
    return Shadows(view, canvas.depths())


def render(
    picture: Image.Image,
    scene: Scene,
    frame: Frame,
    sun: Triple,
    *,
    shadows: Shadows | None = None,
    dimming: float = 0.0,
    cuts_m: Floats | None = None,
    hides_underground: bool = False,
) -> None:
    """Over what the picture has. The furthest of the scene is darker than the nearest by `dimming`."""
    low, high = scene.bounds(frame.view())
    # With a margin, since the bounds are those of coarser meshes than may be drawn.
    margin = 2 + 0.02 * (high - low).max()
    left, top = (low[:2] - margin).clip(0, frame.size).astype(int).tolist()
    right, bottom = (high[:2] + margin).clip(0, frame.size).astype(int).tolist()
    if left == right or top == bottom:
        return
    window = frame.cropped(left, top, right, bottom)
    canvas, view = rasterise(scene, window, _SAMPLES_ACROSS_A_PIXEL, cuts_m=cuts_m)
    to_scene = np.linalg.inv(np.vstack([view, (0, 0, 0, 1)]))
    if hides_underground:
        canvas.erase_below(*to_scene[1] + (0, 0, 0, frame.metres_per_pixel / 10))
    seen_by_sun = None
    if shadows is not None:
        turn = shadows.view[:, :3] / np.linalg.norm(shadows.view[0, :3])
        seen_by_sun = shadows.depths, shadows.view @ to_scene, turn
    samples = float(np.linalg.norm(view[0, :3])) * frame.metres_per_pixel
    # A shallow scene is dimmed less, or a hair's depth would count for the whole.
    dimming /= samples * max(high[2] - low[2], frame.size[1] / 2)
    averaged = _SAMPLES_ACROSS_A_PIXEL if math.isclose(samples, _SAMPLES_ACROSS_A_PIXEL) else 1
    pixels = shade(canvas, averaged, sun, low[2] * samples, dimming, seen_by_sun)
    drawn = Image.fromarray(pixels).resize(window.size, Image.Resampling.BILINEAR)
    picture.paste(drawn, (left, top), drawn)


def rasterise(
    scene: Scene,
    frame: Frame,
    samples: float,
    *,
    shown: NDArray[np.bool_] | None = None,
    cuts_m: Floats | None = None,
) -> tuple[Canvas, Floats]:
    """With the matrix from the scene to the canvas. A part loses what is under its `cuts_m` beyond the centre."""
    parts = scene.parts
    while True:
        width, height = (max(round(side * samples), 1) for side in frame.size)
        samples_per_m = samples / frame.metres_per_pixel
        view = evolve(frame, metres_per_pixel=1 / samples_per_m, size=(width, height)).view()
        meshes = scene.meshes_at(samples_per_m)
        if shown is not None:
            meshes[~shown] = -1
        cuts = np.full(len(meshes), -np.inf) if cuts_m is None else cuts_m * samples_per_m
        canvas = Canvas(width, height)
        work = canvas.draw(scene.pool, meshes, parts.frames, parts.colours, cuts, view, _MOST_WORK)
        if work <= _MOST_WORK or width == height == 1:
            return canvas, view
        del canvas
        samples *= 0.8 * math.sqrt(_MOST_WORK / work)
