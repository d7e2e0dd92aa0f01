"""The land and the water on a map."""

import numpy as np
from attrs import frozen
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from protocol.values import WorldPosition
from world.designs.palette import BIOME_COLOURS
from world.terrain.source import BIOMES
from world.workshop.meshes import Floats
from world.workshop.rendering import unit

# From the north-west, as on any map: lit from the south, hills read as hollows.
SUN = unit(-0.36, 0.86, 0.36)
# Without it, gentle slopes would not show.
_STEEPENING = 1.6
_SHALLOWS, _DEEPS, _DEEP_M = (132, 194, 220), (58, 116, 172), 8.0
_COLOURS = 255 * np.array([(it.red, it.green, it.blue) for it in map(BIOME_COLOURS.__getitem__, BIOMES)])


@frozen(eq=False)
class MapGround:
    """The fields are those of `MapScene`."""

    centre: WorldPosition
    range_m: float
    heights: Floats
    biomes: NDArray[np.uint8]

    def heights_at(self, x: Floats, z: Floats) -> Floats:
        """Beyond the map, those of its edge."""
        row, up = _between((z - self.centre.z) / (2 * self.range_m) + 0.5, self.heights.shape[0])
        column, across = _between((x - self.centre.x) / (2 * self.range_m) + 0.5, self.heights.shape[1])
        south, north = (
            self.heights[at, column] * (1 - across) + self.heights[at, column + 1] * across
            for at in (row, row + 1)
        )
        return np.asarray(south * (1 - up) + north * up)

    def surface(self, side: int) -> Floats:
        """The point of land or water at each pixel."""
        offsets = ((np.arange(side) + 0.5) / side * 2 - 1) * self.range_m
        east, north = np.meshgrid(self.centre.x + offsets, self.centre.z - offsets)
        return np.stack([east, np.maximum(_spread(self.heights, side), 0), north], axis=-1)

    def drawn(self, side: int) -> Image.Image:
        spacing = (2 * self.range_m / (count - 1) for count in self.heights.shape)
        northward, eastward = np.gradient(self.heights * _STEEPENING, *spacing)
        facing = (SUN[1] - eastward * SUN[0] - northward * SUN[2]) / np.hypot(
            1, np.hypot(eastward, northward)
        )
        light = 0.55 + 0.45 * facing.clip(0, 1) / SUN[1]
        land = _picture([_spread(colours[self.biomes] * light, side) for colours in _COLOURS.T])
        # Softens the staircase that a grid makes of a biome's edge.
        land = land.filter(ImageFilter.GaussianBlur(min(0.7 * side / len(self.heights), 6)))
        depth_m = -_spread(self.heights, side)
        deepness = (depth_m / _DEEP_M).clip(0, 1)
        water = _picture(
            [near + (far - near) * deepness for near, far in zip(_SHALLOWS, _DEEPS, strict=True)]
        )
        wetness = (depth_m / 0.03).clip(0, 1) * (0.75 + 0.25 * (depth_m / 2).clip(0, 1))
        return Image.composite(water, land, Image.fromarray((255 * wetness).astype(np.uint8)))


def _picture(channels: list[Floats]) -> Image.Image:
    return Image.fromarray(np.stack(channels, axis=-1).clip(0, 255).astype(np.uint8))


def _between(stops: Floats, count: int) -> tuple[NDArray[np.intp], Floats]:
    """For each stop, from 0 to 1 along `count` points: the point before it, and how far past that it is."""
    along = stops.clip(0, 1) * (count - 1)
    before = np.minimum(along.astype(np.intp), count - 2)
    return before, along - before


def _spread(values: Floats, side: int) -> Floats:
    """From the grid, whose rows go north, to pixels."""
    for _ in range(2):
        before, past = _between((np.arange(side) + 0.5) / side, len(values))
        values = values[before].T * (1 - past) + values[before + 1].T * past
    return values[::-1]
