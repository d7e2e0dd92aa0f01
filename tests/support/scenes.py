"""Terrain and solids as plain data, and how to stand them in a `Space`."""

import math
from functools import cached_property

import attrs
import numpy as np
import shapely

from world._spatial import SolidKind, SolidSet, Space
from world._sweep import Sweeper

LEVEL = 10.0
# The middle of a chunk, a corner of four chunks, and the same 30 km out.
PLACES = [(64.0, 64.0), (0.0, 0.0), (30_016.0, -30_016.0), (-30_080.0, 30_080.0)]


@attrs.frozen(slots=False)
class Solid:
    """An upright shape whose +Z points along the bearing `yaw`. An outline is in its own frame."""

    kind: SolidKind
    x: float
    z: float
    width: float
    depth: float
    bottom: float
    top: float
    yaw: float = 0.0
    outline: tuple = ()

    def to_world(self, across, along):
        sine, cosine = math.sin(self.yaw), math.cos(self.yaw)
        return self.x + across * cosine + along * sine, self.z + along * cosine - across * sine

    def to_local(self, x, z):
        sine, cosine = math.sin(self.yaw), math.cos(self.yaw)
        return (x - self.x) * cosine - (z - self.z) * sine, (x - self.x) * sine + (z - self.z) * cosine

    @cached_property
    def local_polygon(self):
        if self.outline:
            return shapely.Polygon(self.outline)
        return shapely.box(-self.width / 2, -self.depth / 2, self.width / 2, self.depth / 2)

    @cached_property
    def polygon(self):
        """Seen from above, with a round shape counted as its box."""
        return shapely.Polygon([self.to_world(*corner) for corner in self.local_polygon.exterior.coords])

    @cached_property
    def bounds(self):
        return self.polygon.bounds

    def add_to(self, space, name, scale=1.0, turn=0.0):
        """Drawn at 1 / `scale` and turned back by `turn`, off its design's origin, so that `add` must undo it."""
        design, bottom, top = SolidSet(), (self.bottom - LEVEL) / scale, (self.top - LEVEL) / scale
        drawn = attrs.evolve(self, x=scale, z=-2 * scale, yaw=self.yaw - turn)
        if self.outline:
            corners = [drawn.to_world(*corner) for corner in self.outline]
            design.append_outline(
                self.kind, "part", [(x / scale, z / scale) for x, z in corners], bottom, top
            )
        else:
            design.append(
                self.kind, "part", 1, -2, drawn.yaw, self.width / scale, self.depth / scale, bottom, top
            )
        x, z = attrs.evolve(self, yaw=turn).to_world(-drawn.x, -drawn.z)
        space.add(name, design, x, LEVEL, z, turn, scale)


def flat_mm(columns, rows):
    return np.full(np.broadcast(columns, rows).shape, round(LEVEL * 1000))


@attrs.frozen
class Scene:
    """`heights_mm(columns, rows)` gives the world's heightmap points. A solid's name is its index."""

    solids: list
    heights_mm: object = flat_mm
    centre: tuple = (0.0, 0.0)

    def load_ground(self, chunk_x, chunk_z):
        points = np.arange(65)
        return self.heights_mm(chunk_x * 64 + points[None, :], chunk_z * 64 + points[:, None]).astype(
            np.int32
        )

    def space(self, order=None):
        space = Space(self.load_ground, lambda chunk_x, chunk_z: None)
        self.stand_in(space, order)
        return space

    def stand_in(self, space, order=None):
        for index in range(len(self.solids)) if order is None else order:
            self.solids[index].add_to(
                space, str(index), scale=(1, 2, 0.5)[index % 3], turn=(0, 0.7)[index % 2]
            )

    def sweeper(self):
        return Sweeper(self.space())


@attrs.frozen
class Frame:
    """Lays out a scene about a place, with `ahead` along a bearing and heights from the flat ground."""

    place: tuple
    bearing: float = 0.0

    def at(self, right, ahead):
        return Solid(SolidKind.BOX, *self.place, 1, 1, 0, 1, self.bearing).to_world(right, ahead)

    def local(self, point):
        """A waypoint as (right, up, ahead)."""
        right, ahead = Solid(SolidKind.BOX, *self.place, 1, 1, 0, 1, self.bearing).to_local(
            point[0], point[2]
        )
        return right, point[1] - LEVEL, ahead

    def solid(self, right, ahead, width, depth, bottom, top, kind=SolidKind.BOX, turn=0.0):
        return Solid(
            kind, *self.at(right, ahead), width, depth, LEVEL + bottom, LEVEL + top, self.bearing + turn
        )

    def walk(self, sweeper, start, goal, up=0.0, height=1.75):
        x, z = self.at(*start)
        return sweeper.walk(x, LEVEL + up, z, *self.at(*goal), height)
