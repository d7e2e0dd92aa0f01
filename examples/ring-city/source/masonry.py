"""Flat-sided shapes, gathered into a mesh for each finish. In glTF's axes: +Y is up, and +Z is the front."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from random import Random
from typing import NamedTuple

import numpy as np
import trimesh
from PIL import Image, ImageDraw
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

Point = tuple[float, float, float]
Span = tuple[float, float]

RISE_M, TREAD_M = 0.25, 0.35
_TILE_M = 2.0


class Finish(NamedTuple):
    colour: str
    bricks: bool = False
    glows: bool = False


MUD_BRICK = Finish("#d9b382", bricks=True)
FIRED_BRICK = Finish("#c08556", bricks=True)
GLAZED_BRICK = Finish("#3a6cb8", bricks=True)
LIMEWASH = Finish("#f3ead6")
PLASTER = Finish("#e0c49a")
OCHRE = Finish("#b5583a")
LAPIS = Finish("#2f5fa8")
GOLD = Finish("#e6b93f")
CEDAR = Finish("#6b4529")
REED = Finish("#c9a85c")
SHADOW = Finish("#33261d")
FROND = Finish("#4f8440")
FLAME = Finish("#ffb347", glows=True)


class Model:
    def __init__(self) -> None:
        self._faces: defaultdict[Finish, list[Sequence[Point]]] = defaultdict(list)

    def loft(self, finish: Finish, start: Sequence[Point], end: Sequence[Point]) -> None:
        """The convex solid between two rings of as many corners, which may run either way round."""
        sides = [
            (a, b, d, c) for (a, c), (b, d) in pairwise(zip([*start, start[0]], [*end, end[0]], strict=True))
        ]
        middle = np.mean([*start, *end], axis=0)
        for face in (start, end, *sides):
            self._faces[finish].append(face if _normal(face) @ (face[0] - middle) > 0 else face[::-1])

    def block(self, finish: Finish, x: Span, y: Span, z: Span, batter_m: float = 0.0) -> None:
        """`x` and `z` are those of its top. Its foot is wider all round by `batter_m`."""
        (west, east), (back, front) = sorted(x), sorted(z)
        foot, top = (
            [
                (west - out, at, back - out),
                (east + out, at, back - out),
                (east + out, at, front + out),
                (west - out, at, front + out),
            ]
            for at, out in ((y[0], batter_m), (y[1], 0.0))
        )
        self.loft(finish, foot, top)

    def turned(self, finish: Finish, x: float, z: float, profile: Sequence[Span], sides: int = 10) -> None:
        """As on a potter's wheel, from heights and radii."""
        angles = [math.tau * (side + 0.5) / sides for side in range(sides)]
        rings = [
            [(x + radius * math.sin(a), y, z + radius * math.cos(a)) for a in angles] for y, radius in profile
        ]
        for lower, upper in pairwise(rings):
            self.loft(finish, lower, upper)

    def stairs(
        self, finish: Finish, foot: Point, heading: Span, width_m: float, steps: range, base_y: float
    ) -> None:
        """Step 0 rises from `foot`, along one axis. Those before it lead up from lower ground."""
        (x, y, z), (east, south) = foot, heading
        half_x, half_z = abs(south) * width_m / 2, abs(east) * width_m / 2
        for step in steps:
            near, far = step * TREAD_M, (step + 1) * TREAD_M
            xs, zs = (
                (x + east * near - half_x, x + east * far + half_x),
                (z + south * near - half_z, z + south * far + half_z),
            )
            self.block(finish, xs, (base_y, y + (step + 1) * RISE_M), zs)

    def unpainted(self) -> "Model":
        plain = Model()
        plain._faces[PLASTER] = [face for faces in self._faces.values() for face in faces]
        return plain

    def glb(self) -> bytes:
        meshes = {finish.colour: _mesh(finish, faces) for finish, faces in self._faces.items()}
        return bytes(trimesh.exchange.gltf.export_glb(trimesh.Scene(meshes), include_normals=True))


def _normal(face: Sequence[Point]) -> np.ndarray:
    (ax, ay, az), (bx, by, bz) = np.subtract(face[1:3], face[0]).tolist()
    normal = (ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)
    return np.divide(normal, math.hypot(*normal))


def _mesh(finish: Finish, faces: list[Sequence[Point]]) -> trimesh.Trimesh:
    corners: list[Point] = []
    normals, triangles = [], []
    for face in faces:
        first = len(corners)
        triangles += [(first, first + each, first + each + 1) for each in range(1, len(face) - 1)]
        corners += face
        normals += [_normal(face)] * len(face)
    (x, y, z), facing = np.transpose(corners), np.abs(normals)
    uv = np.column_stack([np.where(facing[:, 0] > 0.7, z, x), np.where(facing[:, 1] > 0.7, z, y)]) / _TILE_M
    # glTF's factors are linear, and a finish's colour is as a screen shows it.
    colour = [(channel / 255) ** 2.2 for channel in bytes.fromhex(finish.colour[1:])]
    material = PBRMaterial(
        name=finish.colour,
        baseColorFactor=[*colour, 1.0],
        baseColorTexture=_brickwork() if finish.bricks else None,
        emissiveFactor=np.round(colour, 3) if finish.glows else None,
        metallicFactor=0.0,
        roughnessFactor=0.9,
    )
    visual = TextureVisuals(uv=uv if finish.bricks else None, material=material)
    return trimesh.Trimesh(
        np.round(corners, 4), triangles, vertex_normals=normals, visual=visual, process=False
    )


@cache
def _brickwork() -> Image.Image:
    """Grey, to take the colour of whatever wears it."""
    tile, dice = Image.new("RGB", (128, 128), (196, 196, 196)), Random(1)
    for row in range(8):
        greys = [224 + int(32 * dice.random()) for _ in range(4)]
        for column in range(-1, 4):
            left, top = 32 * column + 16 * (row % 2), 16 * row
            ImageDraw.Draw(tile).rectangle((left, top, left + 30, top + 14), (greys[column],) * 3)
    return tile
