"""A stone chapel that can be walked into."""

from collections.abc import Iterator
from functools import cache

from attrs import evolve

from protocol.actions import SaveBlueprint
from protocol.blueprints import BlueprintPart
from protocol.values import AssetMaterial, WorldPosition
from world.designs.shipped import shipped_id
from world.designs.shipped.drawings import ROSETTE
from world.designs.shipped.kit import CONE, CUBE, CYLINDER, Paint, Piece, Triple, design, piece
from world.designs.shipped.props import DOOR_HEIGHT_M, DOOR_WIDTH_M
from world.disks.scenery.paints import (
    ASHLAR,
    BOARDS,
    BRONZE,
    DRESSED,
    FLAGS,
    LIT_GLASS,
    RUBBLE,
    SLATES,
    TIMBER,
)
from world.disks.scenery.roofs import gabled_roof

DEPTH_M = 11.0
_WIDTH_M = 6.4
_FLOOR_M = 0.2
_EAVES_Y = 4.2
_RISE_M = 3.4
_WALL_M = 0.4
_BAY_M = 3.3

_ROSE_GLASS = Paint(AssetMaterial.WHITE, "#ffffff", ROSETTE, 2)


@cache
def chapel() -> SaveBlueprint:
    slab = (_WIDTH_M + 0.1, _FLOOR_M, DEPTH_M + 0.1)
    pieces = [
        piece("floor", CUBE, (0, _FLOOR_M / 2, 0), slab, FLAGS, solid=True, tag="floor"),
        piece("footing", CUBE, (0, -0.44, 0), (_WIDTH_M + 0.3, 1.2, DEPTH_M + 0.3), RUBBLE),
        *_front(),
        *_side("west", -1),
        *_side("east", 1),
        _wall("back", (0, _FLOOR_M, (_WALL_M - DEPTH_M) / 2), _WIDTH_M, _WALL_M),
        *gabled_roof(_EAVES_Y, (_WIDTH_M, _RISE_M, DEPTH_M), ASHLAR, SLATES, 0.5),
        *_belfry(),
        *_furniture(),
    ]
    at = WorldPosition(0.0, _FLOOR_M, (DEPTH_M - _WALL_M) / 2)
    door = BlueprintPart(shipped_id("Door"), at, tag="front_door")
    return evolve(design("Chapel", "building", pieces), includes=(door,))


def _wall(name: str, foot: Triple, width_m: float, depth_m: float) -> Piece:
    """From the middle of its foot up to the eaves."""
    x, y, z = foot
    size = (width_m, _EAVES_Y - y, depth_m)
    return piece(f"{name}_wall", CUBE, (x, (y + _EAVES_Y) / 2, z), size, ASHLAR, solid=True, tag="wall")


def _front() -> Iterator[Piece]:
    z, face, head_y = (DEPTH_M - _WALL_M) / 2, DEPTH_M / 2, _FLOOR_M + DOOR_HEIGHT_M
    pier_m = (_WIDTH_M - DOOR_WIDTH_M) / 2
    for side, sign in (("west", -1), ("east", 1)):
        yield _wall(f"front_{side}", (sign * (_WIDTH_M - pier_m) / 2, _FLOOR_M, z), pier_m, _WALL_M)
        at = (sign * (DOOR_WIDTH_M / 2 + 0.16), head_y / 2, face + 0.06)
        yield piece(f"{side}_jamb", CUBE, at, (0.3, head_y, 0.16), DRESSED)
    yield _wall("lintel", (0, head_y, z), DOOR_WIDTH_M, _WALL_M)
    yield piece("door_head", CUBE, (0, head_y + 0.16, face + 0.08), (2.3, 0.3, 0.24), DRESSED)
    yield piece("rose_frame", CYLINDER, (0, 4.6, face), (1.9, 0.16, 1.9), DRESSED, pitch=90)
    yield piece("rose", CYLINDER, (0, 4.6, face), (1.5, 0.2, 1.5), _ROSE_GLASS, pitch=90)


def _side(side: str, sign: int) -> Iterator[Piece]:
    """Each lancet goes right through the wall, so it shows from both sides."""
    x, bays = sign * (_WIDTH_M - _WALL_M) / 2, (3, (0, 0, _BAY_M))
    yield _wall(side, (x, _FLOOR_M, 0), _WALL_M, DEPTH_M - 2 * _WALL_M)
    for name, through_m, width_m, paint, tag in (
        ("surround", _WALL_M + 0.06, 1.0, DRESSED, None),
        ("lancet", _WALL_M + 0.1, 0.64, LIT_GLASS, "lamp"),
    ):
        at, size = (x, 2.3 - width_m / 4, -_BAY_M), (through_m, 1.4 + width_m / 2, width_m)
        yield piece(f"{side}_{name}", CUBE, at, size, paint, tag=tag, repeat=bays)
        at, size = (x, 3.0, -_BAY_M), (width_m, through_m - 0.004, width_m)
        yield piece(f"{side}_{name}_arch", CYLINDER, at, size, paint, roll=90, tag=tag, repeat=bays)
    at = (sign * (_WIDTH_M / 2 + 0.22), 1.2, -1.5 * _BAY_M)
    yield piece(f"{side}_buttress", CUBE, at, (0.5, 3.6, 0.55), RUBBLE, solid=True, repeat=(4, bays[1]))


def _belfry() -> Iterator[Piece]:
    y, z, across = _EAVES_Y + _RISE_M, DEPTH_M / 2 - 1.2, (2, (1.2, 0, 0))
    yield piece("belfry", CUBE, (0, y - 0.2, z), (1.6, 1.6, 1.6), ASHLAR)
    for name, offset in (("back", -0.6), ("front", 0.6)):
        yield piece(f"{name}_post", CUBE, (-0.6, y + 1.2, z + offset), (0.2, 1.2, 0.2), TIMBER, repeat=across)
    yield piece("bell", CONE, (0, y + 1.42, z), (0.75, 0.8, 0.75), BRONZE)
    yield piece("belfry_cap", CUBE, (0, y + 1.86, z), (1.8, 0.14, 1.8), TIMBER)
    yield piece("spire", CONE, (0, y + 3.5, z), (1.8, 3.2, 1.8), SLATES)
    yield piece("cross", CUBE, (0, y + 5.35, z), (0.07, 1.0, 0.07), BRONZE)
    yield piece("cross_arm", CUBE, (0, y + 5.55, z), (0.5, 0.07, 0.06), BRONZE)


def _furniture() -> Iterator[Piece]:
    yield piece("altar", CUBE, (0, _FLOOR_M + 0.5, -4.2), (1.8, 1.0, 0.8), DRESSED, solid=True)
    at, candle = (-0.6, _FLOOR_M + 1.15, -4.2), (0.07, 0.3, 0.07)
    yield piece("candle", CYLINDER, at, candle, LIT_GLASS, tag="lamp", repeat=(2, (1.2, 0, 0)))
    for side, x in (("west", -1.7), ("east", 1.7)):
        pew, rows = f"{side}_pew", (4, (0, 0, 1.4))
        yield piece(pew, CUBE, (x, _FLOOR_M + 0.22, -1.8), (1.8, 0.44, 0.4), BOARDS, repeat=rows)
        yield piece(f"{pew}_back", CUBE, (0, 0.25, 0.23), (1.84, 0.94, 0.06), TIMBER, parent=pew, solid=True)
