"""A disk's building where it stands, and the ground that it covers."""

import hashlib
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import orjson
from attrs import evolve, frozen
from numpy.typing import NDArray

from protocol.codec import encode, from_plain
from protocol.snapshots import PropSnapshot

Rectangle = tuple[float, float, float, float]
"""The least X and Z, and then the greatest."""
Floats = NDArray[np.float64]


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def prop_id(disk: str, number: int) -> str:
    return f"{disk}:{number}"


def prop_address(name: str) -> tuple[str, int] | None:
    """The disk and the number that a solid's name spells, or None for an entity's."""
    disk, colon, number = name.partition(":")
    return (disk, int(number)) if colon and number.isdecimal() else None


@frozen
class Prop:
    snapshot: PropSnapshot
    yaw_rad: float
    collision: str | None
    """The digest of the model that bodies meet."""
    plan: Sequence[Sequence[float]]
    """Rectangles that together cover it, seen from above: in metres, in its own frame."""

    @classmethod
    def from_json(cls, snapshot: bytes | str, shape: bytes | str) -> "Prop":
        return cls(from_plain(orjson.loads(snapshot), PropSnapshot, strict=False), *orjson.loads(shape))

    def to_json(self) -> tuple[str, str]:
        shape: Any = self.yaw_rad, self.collision, self.plan
        return encode(self.snapshot).decode(), orjson.dumps(shape).decode()

    @property
    def is_solid(self) -> bool:
        return self.snapshot.has_mesh or bool(self.snapshot.colliders)

    @property
    def top_m(self) -> float:
        return self.snapshot.position.y + self.snapshot.height_m

    @property
    def bounds(self) -> Rectangle:
        """In the world, of its plan and its colliders."""
        wests, souths, easts, norths = zip(*self.plan, strict=True)
        points = self.corners((min(wests), min(souths), max(easts), max(norths))) + [
            (each.x + side, each.z + side)
            for each in self.snapshot.colliders
            for side in (-each.radius_m, each.radius_m)
        ]
        xs, zs = zip(*points, strict=True)
        return min(xs), min(zs), max(xs), max(zs)

    def raised(self, metres: float) -> "Prop":
        at = self.snapshot.position
        return evolve(self, snapshot=evolve(self.snapshot, position=evolve(at, y=round(at.y + metres, 4))))

    def corners(self, rectangle: Sequence[float]) -> list[tuple[float, float]]:
        """Of a rectangle in its own frame, in the world."""
        west, south, east, north = rectangle
        return [self.to_world(x, z) for x, z in ((west, south), (east, south), (east, north), (west, north))]

    def to_world(self, x: Any, z: Any) -> tuple[Any, Any]:
        """Of numbers or arrays."""
        at, sine, cosine = self.snapshot.position, math.sin(self.yaw_rad), math.cos(self.yaw_rad)
        return at.x + x * cosine + z * sine, at.z + z * cosine - x * sine

    def distances(self, xs: Floats, zs: Floats, within_m: float = math.inf) -> Floats:
        """From points of the world to its plan. One that is over `within_m` may be given as infinite."""
        xs, zs = (each[:, np.newaxis] for each in self._to_own(xs, zs))
        west, south, east, north = self._near(xs, zs, within_m).T
        across = np.maximum(np.maximum(west - xs, xs - east), 0)
        along = np.maximum(np.maximum(south - zs, zs - north), 0)
        distances: Floats = np.hypot(across, along).min(axis=1, initial=math.inf)
        return distances

    def distance(self, x: float, z: float) -> float:
        return float(self.distances(np.array([x]), np.array([z]))[0])

    def overlaps(self, corners: Sequence[tuple[float, float]]) -> bool:
        """Whether its plan meets a rectangle of the world, whose corners are in order round it."""
        xs, zs = self._to_own(*np.array(corners, float).T)
        west, south, east, north = self._near(xs, zs, 0).T
        is_met = np.ones(len(west), bool)
        for side in (0, 1):
            run_x, run_z = xs[side + 1] - xs[side], zs[side + 1] - zs[side]
            span = xs * run_x + zs * run_z
            middles = ((west + east) * run_x + (south + north) * run_z) / 2
            halves = ((east - west) * abs(run_x) + (north - south) * abs(run_z)) / 2
            is_met &= (middles - halves <= span.max()) & (span.min() <= middles + halves)
        return bool(is_met.any())

    def _to_own(self, xs: Floats, zs: Floats) -> tuple[Floats, Floats]:
        at, sine, cosine = self.snapshot.position, math.sin(self.yaw_rad), math.cos(self.yaw_rad)
        return (xs - at.x) * cosine - (zs - at.z) * sine, (xs - at.x) * sine + (zs - at.z) * cosine

    def _near(self, xs: Floats, zs: Floats, margin_m: float) -> Floats:
        """The rectangles that come so near to the box round some points of its own frame."""
        plan = np.array(self.plan, float)
        low, high = (xs.min() - margin_m, zs.min() - margin_m), (xs.max() + margin_m, zs.max() + margin_m)
        near: Floats = plan[((plan[:, :2] <= high) & (plan[:, 2:] >= low)).all(axis=1)]
        return near


@frozen
class Placing:
    """A prop whose height is still measured from the lowest ground under its `footing`."""

    prop: Prop
    footing: Sequence[float] | None
    """A rectangle in its own frame. With none, the height is from sea level."""
