"""Meshes as arrays of triangles (n × 3 corners × 3), and brute-force answers about them."""

import math

import attrs
import numpy as np

from tests.support.disks import boxes
from tests.support.scenes import LEVEL, Frame, Scene
from world._mesh import Mesh
from world._sweep import Sweeper


def mesh_of(triangles):
    corners = np.reshape(triangles, (-1, 3))
    return Mesh(corners, np.arange(len(corners)).reshape(-1, 3))


def blocks(*corners):
    """Each is `(low, high)`."""
    vertices, indices = boxes(*corners)
    return vertices[indices]


def sheet(corner, side, other_side, cuts=1):
    """A parallelogram, in `cuts` × `cuts` pairs of triangles."""
    square = np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]])
    shares = np.vstack([square + np.array(cell) for cell in np.ndindex(cuts, cuts)]) / cuts
    return np.add(corner, shares @ np.array([side, other_side], float))


def ramp(degrees, rise, cuts=1, base=0):
    """It rises toward +Z from z = 0, to a landing 3 m deep. Both are 20 m wide."""
    run = rise / math.tan(math.radians(degrees))
    slope = sheet((-10, base, 0), (20, 0, 0), (0, rise, run), cuts)
    return np.vstack([slope, sheet((-10, base + rise, run), (20, 0, 0), (0, 0, 3))])


@attrs.frozen
class Site:
    """A mesh called "prop", placed on a frame. Points are (right, up, ahead), in metres of the world."""

    frame: Frame
    space: object
    sweeper: Sweeper

    @classmethod
    def of(cls, triangles, frame, scene=None, scale=1.0, up=0.0):
        space = (scene or Scene([])).space()
        space.add_mesh(
            "prop", mesh_of(triangles), frame.place[0], LEVEL + up, frame.place[1], frame.bearing, scale
        )
        return cls(frame, space, Sweeper(space))

    def point(self, right, up, ahead):
        x, z = self.frame.at(right, ahead)
        return x, LEVEL + up, z

    def walk(self, start, goal, height=1.75, **options):
        """Gives the walk, and where it ends."""
        walk = self.sweeper.walk(*self.point(*start), *self.frame.at(*goal), height, **options)
        return walk, self.frame.local(walk.points[-1])


def dot(a, b):
    return (a * b).sum(-1)


def crossed(triangles, starts, ends, margin=1e-7):
    """For each segment and each triangle, whether the one passes clean through the other."""
    starts, ends = np.reshape(starts, (-1, 1, 3)), np.reshape(ends, (-1, 1, 3))
    corners = triangles.transpose(1, 0, 2)
    normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
    normal /= np.maximum(np.linalg.norm(normal, axis=1, keepdims=True), 1e-12)
    before, after = dot(starts - corners[0], normal), dot(ends - corners[0], normal)
    through = (before * after < 0) & (np.minimum(abs(before), abs(after)) > margin)
    at = starts + (ends - starts) * (before / np.where(through, before - after, 1))[..., None]
    for a, b in zip(corners, np.roll(corners, -1, 0), strict=True):
        through &= dot(np.cross(b - a, at - a), normal) > margin
    return through


def distances(triangles, points):
    """From each point to the nearest triangle."""
    points, corners = np.reshape(points, (-1, 1, 3)), triangles.transpose(1, 0, 2)
    normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
    size = np.linalg.norm(normal, axis=1)
    inside, to_edges = size > 1e-9, np.inf
    for a, b in zip(corners, np.roll(corners, -1, 0), strict=True):
        share = np.clip(dot(points - a, b - a) / np.maximum(dot(b - a, b - a), 1e-300), 0, 1)
        to_edges = np.minimum(to_edges, np.linalg.norm(a + (b - a) * share[..., None] - points, axis=-1))
        inside = inside & (dot(np.cross(b - a, points - a), normal) > 0)
    to_plane = abs(dot(points - corners[0], normal)) / np.maximum(size, 1e-9)
    return np.where(inside, to_plane, to_edges).min(axis=1)
