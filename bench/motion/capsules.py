"""A Settler's capsule, cast among the temples. The peers take the same coordinates."""

from collections.abc import Callable, Iterable
from itertools import starmap
from typing import Any

import numpy as np
from attrs import frozen

from bench.contest import Size, require_close
from bench.motion.rows import Sides
from bench.scenes.temples import Temples
from world._mesh import Mesh
from world._sweep import CLEARANCE_M

HEIGHT_M = 1.75
HALF_AXIS_M = HEIGHT_M / 2 - CLEARANCE_M
_AGREEMENT_M = 0.005

Vector = tuple[float, float, float]


@frozen
class Cast:
    foot: Vector
    way: Vector

    @property
    def middle(self) -> Vector:
        x, y, z = self.foot
        return x, y + HEIGHT_M / 2, z


@frozen
class Casts:
    mesh: Mesh
    each: list[Cast]

    @classmethod
    def among(cls, scene: Temples, size: Size) -> "Casts":
        """From clear air, 1 to 30 m in any direction within about 10° of level."""
        mesh, rng = Mesh(scene.vertices, scene.indices), np.random.default_rng(5)
        each: list[Cast] = []
        while len(each) < (2000 if size is Size.FULL else 40):
            x, y, z = rng.uniform(
                (-scene.reach_m, 0, -scene.reach_m), (scene.reach_m, 6, scene.reach_m)
            ).tolist()
            bearing, rise, length_m = rng.uniform((0, -0.18, 1), (2 * np.pi, 0.18, 30))
            east, up, north = (length_m * np.array([np.sin(bearing), rise, np.cos(bearing)])).tolist()
            if mesh.overlap(x, y - 0.05, z, CLEARANCE_M + 0.05, HEIGHT_M + 0.1) is None:
                each.append(Cast((x, y, z), (east, up, north)))
        return cls(mesh, each)

    def against(self, theirs: Callable[[], Iterable[Any]], share_of: Callable[[Any], float]) -> Sides:
        """`share_of` reads from a peer's hit how much of its way the capsule went."""
        arguments = [(*cast.foot, *cast.way, CLEARANCE_M, HEIGHT_M) for cast in self.each]
        ways = np.array([cast.way for cast in self.each])

        def check(ours: list[Any], hits: list[Any]) -> None:
            # Square to the face, since at a graze the peers' rounding goes a long way along it.
            lengths_m = np.array(
                [
                    np.linalg.norm(way) if touch is None else -way @ touch[2]
                    for way, touch in zip(ways, ours, strict=True)
                ]
            )
            require_close(
                "the metres that our capsule closed by and the peer's",
                lengths_m * [1 if touch is None else touch[0] for touch in ours],
                lengths_m * [1 if hit is None else share_of(hit) for hit in hits],
                _AGREEMENT_M,
            )

        return Sides(
            operations=len(arguments),
            ours=lambda: starmap(self.mesh.cast, arguments),
            theirs=theirs,
            check=check,
        )
