"""A light aeroplane with an open cockpit. It stands level, on a nose wheel."""

from collections.abc import Iterator

from protocol.actions import SaveBlueprint
from protocol.rides import Rideable
from protocol.values import AssetMaterial, WorldPosition
from world.designs.ribbons import Point
from world.designs.shipped.coachwork import CHROME, CREAM, GLASS, IRON, LEATHER, SIDES, slab, tube, wheel
from world.designs.shipped.kit import (
    BEVELED,
    CONE,
    CUBE,
    CYLINDER,
    PRISM,
    SPHERE,
    Paint,
    Piece,
    design,
    piece,
)

_YELLOW = Paint(AssetMaterial.YELLOW, "#f0b429")
_BLUE = Paint(AssetMaterial.BLUE, "#27507f")
_WALNUT = Paint(AssetMaterial.WOOD, "#6b4226")

_THRUST_Y = 1.15
_WING = [(0.4, 1.35), (2.9, 1.15), (3.3, 1.0), (3.5, 0.65), (3.35, 0.25), (2.9, 0.08), (0.4, -0.2)]
_TAILPLANE = [(0.1, -2.0), (1.05, -2.3), (1.25, -2.55), (1.1, -2.82), (0.1, -2.85)]
_FIN = [(-1.7, 1.2), (-2.4, 2.05), (-2.65, 2.15), (-2.9, 2.05), (-2.98, 1.6), (-2.85, 1.1)]


def plane() -> SaveBlueprint:
    pieces = [*_fuselage(), *_surfaces(), *_undercarriage()]
    return design("Plane", "plane", pieces, Rideable("plane", WorldPosition(0.0, 1.25, 0.1)))


def _fuselage() -> Iterator[Piece]:
    y = _THRUST_Y
    yield piece("frame", CUBE, (0, y, 0.8), (0.6, 0.66, 2.6), _YELLOW, solid=True)
    yield piece("fuselage", CYLINDER, (0, y, 0.7), (0.9, 2.2, 1.0), _YELLOW, pitch=90)
    yield piece("tail", CONE, (0, y, -1.7), (0.9, 2.6, 1.0), _YELLOW, pitch=-90)
    yield piece("cowling", CYLINDER, (0, y, 1.98), (0.96, 0.46, 1.04), _BLUE, pitch=90)
    yield piece("nose", SPHERE, (0, y, 2.21), (0.96, 1.04, 0.5), _BLUE)
    yield piece("spinner", CONE, (0, y, 2.58), (0.26, 0.32, 0.26), CHROME, pitch=90, tag="propeller")
    yield piece("blades", SPHERE, (0, -0.07, 0), (1.7, 0.05, 0.18), _WALNUT, parent="spinner")
    yield piece("coaming", CYLINDER, (0, 1.56, 0.25), (0.68, 0.22, 1.0), LEATHER)
    yield piece("well", CYLINDER, (0, 1.66, 0.25), (0.56, 0.03, 0.88), IRON)
    yield piece("headrest", SPHERE, (0, 1.58, -0.62), (0.36, 0.56, 1.0), _BLUE)
    yield piece("windscreen", CYLINDER, (0, 1.72, 0.8), (0.56, 0.015, 0.56), GLASS, pitch=60)


def _surfaces() -> Iterator[Piece]:
    yield piece("wings", PRISM, (0, 0.7, 0), (1, 0.12, 1), CREAM, path=_both_sides(_WING), solid=True)
    across = (2, (5.0, 0, 0))
    yield piece("roundel", CYLINDER, (-2.5, 0.76, 0.62), (0.8, 0.13, 0.8), _BLUE, repeat=across)
    yield piece("roundel_eye", CYLINDER, (0, 0, 0), (0.4, 0.14, 0.4), _YELLOW, parent="roundel")
    yield piece(
        "tailplane", PRISM, (0, 1.13, 0), (1, 0.06, 1), CREAM, path=_both_sides(_TAILPLANE), solid=True
    )
    yield slab("fin", 0, 0.07, _FIN, _BLUE)
    yield piece("flash", BEVELED, (0, 1.7, -2.55), (0.085, 0.14, 0.66), _YELLOW)


def _undercarriage() -> Iterator[Piece]:
    for side, sign in SIDES:
        yield from wheel(f"main_{side}", sign * 1.05, 0.15, (0.48, 0.15), "wheel")
        yield tube(f"strut_{side}", (sign * 0.97, 0.24, 0.15), (sign * 0.7, 0.74, 0.3), 0.07, CHROME)
    yield from wheel("nose_wheel", 0, 1.95, (0.38, 0.12), "front_wheel")
    yield piece("fork", CUBE, (-0.09, 0.43, 1.95), (0.03, 0.54, 0.06), CHROME, repeat=(2, (0.18, 0, 0)))


def _both_sides(starboard: list[Point]) -> list[Point]:
    return [*starboard, *((-x, z) for x, z in reversed(starboard))]
