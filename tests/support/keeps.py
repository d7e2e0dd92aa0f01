"""Meshes to throw things at and find ways through, in a prop's own frame, and a slow check of what crosses them."""

import math

import attrs
import numpy as np

from tests.support.disks import boxes
from tests.support.scenes import LEVEL
from world._mesh import Mesh
from world._spatial import Space


def blocks(*corners):
    """Triangles (n × 3 × 3) of boxes, each `(low, high)`."""
    vertices, indices = boxes(*corners)
    return vertices[indices]


def pyramid(x, z, half, height):
    """Open underneath, as most models are."""
    rim = [(x + half * east, 0, z + half * north) for east, north in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
    return np.array([(rim[i], rim[(i + 1) % 4], (x, height, z)) for i in range(4)], float)


def sheet(a, b, c, d):
    return np.array([(a, b, c), (a, c, d)], float)


def flight_of_stairs(x, z, width, steps, rise, going):
    """From (x, z) it climbs westward, and its width runs north."""
    return blocks(
        *(((x - going * (i + 1), -1, z), (x - going * i, rise * (i + 1), z + width)) for i in range(steps))
    )


def keep(width=1.5):
    """A wall 4 m high with an arch, stairs behind it to the wall walk, and more from there to a turret."""
    wall = blocks(((-20, -1, 0), (-1, 4, 2)), ((1, -1, 0), (20, 4, 2)), ((-1, 2.7, 0), (1, 4, 2)))
    landing, turret = blocks(((9, -1, 2), (11, 4, 2 + width))), blocks(((-20, 4, 0), (-17, 7, 2)))
    upper = np.add(flight_of_stairs(-14.5, 0, 2, 5, 0.6, 0.5), (0, 4, 0))
    return np.vstack([wall, flight_of_stairs(15, 2, width, 8, 0.5, 0.5), landing, upper, turret])


def rubble(rng):
    """Boxes at any tilt, pyramids of any pitch and loose sheets, through one another."""
    pieces = []
    for _ in range(rng.randrange(3, 8)):
        half = np.array([rng.uniform(0.2, 2.5) for _ in "xyz"])
        turn = np.linalg.qr([[rng.gauss(0, 1) for _ in "xyz"] for _ in "xyz"])[0]
        turn = turn * np.linalg.det(turn) if rng.random() < 0.6 else np.eye(3)
        pieces.append(blocks((-half, half)) @ turn + _somewhere(rng))
        pieces.append(pyramid(*_somewhere(rng)[::2], rng.uniform(1, 3), rng.uniform(0.3, 6)))
        pieces.append([[_somewhere(rng) for _ in "abc"]])
    return np.vstack(pieces).astype(np.float32).astype(float)


def _somewhere(rng):
    return rng.uniform(-6, 6), rng.uniform(0, 4), rng.uniform(-6, 6)


@attrs.frozen
class Placed:
    triangles: np.ndarray
    x: float = 0.0
    z: float = 0.0
    yaw: float = 0.0
    scale: float = 1.0

    def at(self, x, y, z):
        """From its own frame to the world's."""
        sine, cosine = self.scale * math.sin(self.yaw), self.scale * math.cos(self.yaw)
        return self.x + x * cosine + z * sine, LEVEL + self.scale * y, self.z + z * cosine - x * sine

    def stand_in(self, space, name="mesh"):
        # Negating a model's Z reverses its winding.
        vertices = self.triangles[:, ::-1].reshape(-1, 3)
        mesh = Mesh(vertices, np.arange(len(vertices), dtype=np.int32).reshape(-1, 3))
        space.add_mesh(name, mesh, self.x, LEVEL, self.z, self.yaw, self.scale)
        return space

    def space(self):
        return self.stand_in(level_space())

    def crossed(self, starts, ends):
        """Whether any of these straight lines passes through a triangle."""
        a, b, c = np.stack(self.at(*self.triangles.transpose(2, 1, 0)), -1)
        starts = np.asarray(starts, float).reshape(-1, 1, 3)
        ways, normals = np.asarray(ends, float).reshape(-1, 1, 3) - starts, np.cross(b - a, c - a)
        before = ((starts - a) * normals).sum(-1)
        line, face = np.nonzero(before * (before + (ways * normals).sum(-1)) < 0)
        start, way = starts[line, 0], ways[line, 0]
        turns = [
            (np.cross(p[face] - start, q[face] - start) * way).sum(-1) > 0
            for p, q in ((a, b), (b, c), (c, a))
        ]
        return bool(((turns[0] == turns[1]) & (turns[1] == turns[2])).any())

    def is_passed_through(self, start, velocity, pull, seconds, above):
        """Whether a point `above` a leg passes through a triangle. The chords keep within 0.02 mm of the leg."""
        times = np.linspace(0, seconds, 2 + int(seconds * 80 * math.hypot(*pull) ** 0.5))[:, None]
        points = np.add(start, (0, above, 0)) + times * velocity + times**2 / 2 * pull
        return self.crossed(points[:-1], points[1:])


def level_space():
    return Space(lambda x, z: np.full((65, 65), round(LEVEL * 1000), np.int32), lambda x, z: None)


def placed_anyhow(triangles, rng):
    x, z = rng.choice([(64, 64), (0, 0), (30_016, -30_016)])
    return Placed(triangles, x + rng.uniform(-2, 2), z + rng.uniform(-2, 2), rng.uniform(0, math.tau))
