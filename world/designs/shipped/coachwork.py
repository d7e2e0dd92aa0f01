"""Shapes that vehicles share: tubes, side views and wheels."""

import math
from collections.abc import Iterator, Sequence

from protocol.values import AssetMaterial
from world.designs.ribbons import Point
from world.designs.shipped.kit import CUBE, CYLINDER, PRISM, RIBBON, Paint, Piece, Triple, on_bearing, piece

CHROME = Paint(AssetMaterial.METAL, "#cfd5d9")
IRON = Paint(AssetMaterial.METAL, "#343a3e")
RUBBER = Paint(AssetMaterial.BLACK, "#26272a")
CREAM = Paint(AssetMaterial.WHITE, "#f3ead3")
LEATHER = Paint(AssetMaterial.WOOD, "#9c6137")
GLASS = Paint(AssetMaterial.WATER, "#bfe3f066")
GLOW = Paint(AssetMaterial.YELLOW, "#ffe9ad")

SIDES = (("left", -1), ("right", 1))


def tube(name: str, start: Triple, end: Triple, girth: float, paint: Paint, tag: str | None = None) -> Piece:
    """Its own Y runs from `start` to `end`."""
    x, y, z = (far - near for near, far in zip(start, end, strict=True))
    middle = (start[0] + x / 2, start[1] + y / 2, start[2] + z / 2)
    yaw, pitch = math.degrees(math.atan2(x, z)), math.degrees(math.atan2(math.hypot(x, z), y))
    size = (girth, math.hypot(x, y, z), girth)
    return piece(name, CYLINDER, middle, size, paint, yaw=yaw, pitch=pitch, tag=tag)


def slab(name: str, x: float, width: float, side_view: Sequence[Point], paint: Paint) -> Piece:
    """An outline of (z, y), made as wide as `width` about `x`."""
    path = [(y, z) for z, y in side_view]
    return piece(name, PRISM, (x + width / 2, 0, 0), (1, width, 1), paint, roll=90, path=path)


def sheet(name: str, x: float, size: Point, side_view: Sequence[Point], paint: Paint) -> Piece:
    """A strip bent along a line of (z, y). `size` is its width and its thickness."""
    path = [(y, z) for z, y in side_view]
    return piece(name, RIBBON, (x, 0, 0), (size[1], size[0], 1), paint, roll=90, path=path)


def arch(centre: Point, radius: float, degrees: range) -> list[Point]:
    """Points of a side view, at angles forward of straight up."""
    return [(centre[0] + z, centre[1] + y) for z, y in (on_bearing(angle, radius) for angle in degrees)]


def wheel(
    name: str, x: float, z: float, size: Point, tag: str, tyre: Paint = RUBBER, hub: Paint = CREAM
) -> Iterator[Piece]:
    """It stands on the ground. `size` is its diameter and its width, and a bar across its hub shows it turn."""
    across, width = size
    yield piece(name, CYLINDER, (x, across / 2, z), (across, width, across), tyre, roll=90, tag=tag)
    disc = (across * 0.62, width * 1.1, across * 0.62)
    yield piece(f"{name}_hub", CYLINDER, (0, 0, 0), disc, hub, parent=name)
    yield piece(
        f"{name}_bar", CUBE, (0, 0, 0), (across * 0.56, width * 1.2, across * 0.14), IRON, parent=name
    )
