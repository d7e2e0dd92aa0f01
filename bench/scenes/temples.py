"""One mesh of stepped temples, each of 400 blocks of rough masonry."""

from collections.abc import Iterator

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from bench.contest import Size

BLOCK_M = 1.2
_PITCH_M = 36
_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
_FACES = np.array([face for a, b, c, d in _QUADS for face in ((a, b, c), (a, c, d))])


@frozen(eq=False)
class Temples:
    vertices: NDArray[np.float32]
    indices: NDArray[np.uint32]
    reach_m: float
    """From the origin to the edge of the ground that they stand on."""


def temples(size: Size) -> Temples:
    """25 temples make 120,000 triangles."""
    across, rng = 5 if size is Size.FULL else 1, np.random.default_rng(11)
    places = (np.arange(across) - (across - 1) / 2) * _PITCH_M
    blocks = np.array(list(_middles()))[:, None] + _CORNERS
    vertices = np.vstack(
        [
            (BLOCK_M * (blocks + rng.uniform(-0.05, 0.05, blocks.shape)) @ _turn(rng.uniform(0, np.pi)))
            + np.array([x, 0, z])
            for x in places
            for z in places
        ]
    )
    indices = _FACES + len(_CORNERS) * np.arange(len(vertices))[:, None, None]
    return Temples(
        vertices.reshape(-1, 3).astype(np.float32),
        indices.reshape(-1, 3).astype(np.uint32),
        across * _PITCH_M / 2,
    )


def _middles() -> Iterator[tuple[float, float, float]]:
    """In blocks: seven hollow courses, and four pillars on the top."""
    for course in range(7):
        out = 10 - course
        for along in range(-out, out):
            for x, z in (along, out), (out, -along), (-along, -out), (-out, along):
                yield x, course + 0.5, z
    yield from ((x, y, z) for x in (-4, 4) for y in (7.5, 8.5) for z in (-4, 4))


def _turn(yaw_rad: float) -> NDArray[np.float64]:
    sine, cosine = np.sin(yaw_rad), np.cos(yaw_rad)
    return np.array([(cosine, 0, -sine), (0, 1, 0), (sine, 0, cosine)])
