"""Paving, in short lengths that lie on the ground, and what stands in a square."""

from functools import cache

from protocol.actions import SaveBlueprint
from protocol.values import AssetMaterial
from world.designs.shipped.kit import CUBE, CYLINDER, RIBBON, SPHERE, Paint, Piece, design, piece
from world.disks.scenery.paints import (
    BOARDS,
    FLAGS,
    IRON,
    MARIGOLDS,
    ROSES,
    RUBBLE,
    SETTS,
    SHRUB,
    TILES,
    TIMBER,
)
from world.disks.scenery.roofs import gabled_roof

STREET_LENGTH_M = 12.0
STREET_WIDTH_M = 4.4
PAVING_M = 8.0
PATH_LENGTH_M = 4.0

_DEEP_WATER = Paint(AssetMaterial.WATER, "#27485c")


def strip(name: str, width_m: float, thickness_m: float, along: tuple[float, float], paint: Paint) -> Piece:
    """Runs along Z. Strips that may overlap differ in thickness, or their tops would flicker."""
    line = [(0.0, along[0]), (0.0, along[1])]
    return piece(name, RIBBON, (0, 0, 0), (width_m, thickness_m, 1), paint, path=line, draped=True)


@cache
def street() -> SaveBlueprint:
    """A band of flags across its start covers the joint where a street bends."""
    half = STREET_LENGTH_M / 2
    pieces = [
        strip("setts", STREET_WIDTH_M, 0.14, (-half, half), SETTS),
        strip("band", STREET_WIDTH_M + 0.2, 0.2, (-half - 0.5, -half + 0.5), FLAGS),
    ]
    return design("Town Street", "road", pieces)


@cache
def paving() -> SaveBlueprint:
    return design(
        "Town Paving", "road", [strip("flags", PAVING_M, 0.14, (-PAVING_M / 2, PAVING_M / 2), FLAGS)]
    )


@cache
def footpath() -> SaveBlueprint:
    return design("Footpath", "road", [strip("flags", 2.0, 0.1, (0, PATH_LENGTH_M), FLAGS)])


@cache
def front_garden() -> SaveBlueprint:
    """Its origin is at a door, and its path ends under the street."""
    pieces = [strip("path", 1.5, 0.08, (0, PATH_LENGTH_M), FLAGS)]
    for side, sign, blossom in (("left", -1, ROSES), ("right", 1, MARIGOLDS)):
        at, size = (sign * 1.7, 0.25, 0.8), (1.1, 0.9, 0.9)
        pieces.append(piece(f"{side}_shrub", SPHERE, at, size, SHRUB, parent="path"))
        at, size = (sign * 2.5, 0.15, 0.7), (0.75, 0.6, 0.65)
        pieces.append(piece(f"{side}_flowers", SPHERE, at, size, blossom, parent="path"))
    return design("Front Garden", "garden", pieces)


@cache
def well() -> SaveBlueprint:
    pieces = [
        piece("kerb", CYLINDER, (0, 0.3, 0), (1.9, 1.2, 1.9), RUBBLE, solid=True),
        piece("water", CYLINDER, (0, 0.9, 0), (1.4, 0.02, 1.4), _DEEP_WATER),
        piece("post", CUBE, (0, 1.6, -0.82), (0.14, 1.4, 0.14), TIMBER, repeat=(2, (0, 0, 1.64))),
        piece("windlass", CYLINDER, (0, 1.85, 0), (0.16, 2.0, 0.16), BOARDS, pitch=90),
        piece("rope", CYLINDER, (0, 1.6, 0), (0.03, 0.5, 0.03), IRON),
        piece("bucket", CYLINDER, (0, 1.24, 0), (0.28, 0.28, 0.28), BOARDS),
        *gabled_roof(2.3, (1.7, 0.7, 2.0), BOARDS, TILES, 0.25),
    ]
    return design("Well", "well", pieces)
