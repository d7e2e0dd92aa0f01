"""A timber lookout round a Lift. The tower itself has no script: its pieces find each other."""

import math
from collections.abc import Iterator

from attrs import evolve

from protocol.actions import SaveBlueprint
from protocol.blueprints import BlueprintPart
from protocol.values import AssetMaterial, WorldPosition
from world.designs.ribbons import Point
from world.designs.shipped.drawings import MASONRY, PLANKS, SHINGLES
from world.designs.shipped.identity import shipped_id
from world.designs.shipped.kit import CONE, CUBE, CYLINDER, SPHERE, Paint, Piece, design, piece
from world.designs.shipped.lift import CAR_WIDTH_M, FLOOR_M, STOREY_M

_LEVELS = ("ground", "first", "second")
_HALF_M = 2.75
_POSTS_M = 2.55
_CAR_Z = -1.3
_SILL_Z = _CAR_Z + CAR_WIDTH_M / 2
_SHAFT_X = CAR_WIDTH_M / 2 + 0.13
_GATE_Z = _SILL_Z - 0.05
_EAVES_Y = 9.1

_TIMBER = Paint(AssetMaterial.WOOD, "#5e402a")
_BOARDS = Paint(AssetMaterial.WOOD, "#b98c5a", PLANKS)
_PAINTED = Paint(AssetMaterial.WHITE, "#f6f1e6")
_FLAGS = Paint(AssetMaterial.STONE, "#b7ad9b", MASONRY)
_FOOTING = Paint(AssetMaterial.STONE, "#9b968c", MASONRY)
_TILES = Paint(AssetMaterial.RED, "#c2603f", SHINGLES)
_BRASS = Paint(AssetMaterial.YELLOW, "#c9a23f")
_PENNANT = Paint(AssetMaterial.BLUE, "#3f6f9a")


def lift_tower() -> SaveBlueprint:
    pieces = [*_frame(), *_roof()]
    includes = [BlueprintPart(shipped_id("Lift"), WorldPosition(0.0, 0.0, _CAR_Z), tag="lift")]
    for number, level in enumerate(_LEVELS):
        y = number * STOREY_M + FLOOR_M
        pieces += [*_deck(level, y, _BOARDS if number else _FLAGS), *_railings(level, y, is_upper=number > 0)]
        at = WorldPosition(_SHAFT_X, y, 0.15)
        includes.append(BlueprintPart(shipped_id("Call Button"), at, tag=f"{level}_button"))
    return evolve(design("Lift Tower", "building", pieces), includes=tuple(includes))


def _frame() -> Iterator[Piece]:
    corner, guide = (0.26, _EAVES_Y, 0.26), (0.16, _EAVES_Y, 0.16)
    middle_y, across, astride = _EAVES_Y / 2 + 0.05, (2, (2 * _POSTS_M, 0, 0)), (2, (2 * _SHAFT_X, 0, 0))
    for side, z, guide_z in (("front", _POSTS_M, _GATE_Z), ("back", -_POSTS_M, -_POSTS_M)):
        at = (-_POSTS_M, middle_y, z)
        yield piece(f"{side}_post", CUBE, at, corner, _TIMBER, solid=True, repeat=across)
        at = (-_SHAFT_X, middle_y, guide_z)
        yield piece(f"{side}_guide", CUBE, at, guide, _TIMBER, solid=True, repeat=astride)
        # Sunk, to meet the ground where a pad falls short.
        at = (-_POSTS_M, 0.1, z)
        yield piece(f"{side}_pier", CUBE, at, (0.5, 1.4, 0.5), _FOOTING, solid=True, repeat=across)
    upward = (len(_LEVELS), (0, STOREY_M, 0))
    for side, yaw in (("front", 0), ("east", 90), ("back", 180), ("west", 270)):
        at = (_POSTS_M * math.sin(math.radians(yaw)), 2.92, _POSTS_M * math.cos(math.radians(yaw)))
        beam = f"{side}_beam"
        yield piece(beam, CUBE, at, (2 * _POSTS_M - 0.2, 0.24, 0.18), _TIMBER, yaw=yaw, repeat=upward)
        for hand, sign in (("left", -1), ("right", 1)):
            at, size = (sign * (_POSTS_M - 0.42), -0.38, 0), (1.1, 0.12, 0.12)
            yield piece(f"{side}_{hand}_brace", CUBE, at, size, _TIMBER, parent=beam, roll=-45 * sign)


def _deck(level: str, top_y: float, paint: Paint) -> Iterator[Piece]:
    """Four slabs round the shaft. The front one meets the car's floor, edge to edge."""
    side_x, back_z = CAR_WIDTH_M / 2 + 0.03, _CAR_Z - CAR_WIDTH_M / 2 - 0.03
    for name, (west, east), (south, north) in (
        ("landing", (-_HALF_M, _HALF_M), (_SILL_Z, _HALF_M)),
        ("west_deck", (-_HALF_M, -side_x), (back_z, _SILL_Z)),
        ("east_deck", (side_x, _HALF_M), (back_z, _SILL_Z)),
        ("back_deck", (-_HALF_M, _HALF_M), (-_HALF_M, back_z)),
    ):
        at = ((west + east) / 2, top_y - FLOOR_M / 2, (south + north) / 2)
        size = (east - west, FLOOR_M, north - south)
        yield piece(f"{level}_{name}", CUBE, at, size, paint, solid=True, tag="floor")


def _railings(level: str, y: float, *, is_upper: bool) -> Iterator[Piece]:
    out, back_x = _POSTS_M, _POSTS_M if is_upper else _SHAFT_X
    yield from _railing(f"{level}_back", y, (-back_x, -out), (back_x, -out))
    for side, sign in (("west", -1), ("east", 1)):
        yield from _railing(f"{level}_{side}_shaft", y, (sign * _SHAFT_X, -out), (sign * _SHAFT_X, _GATE_Z))
        if is_upper:
            yield from _railing(f"{level}_{side}", y, (sign * out, -out), (sign * out, out))
    if is_upper:
        yield from _railing(f"{level}_front", y, (-out, out), (out, out))


def _railing(name: str, y: float, start: Point, end: Point) -> Iterator[Piece]:
    """From one post to another, eastward or northward. The handrail alone is enough to stop a walker."""
    length, yaw = math.dist(start, end), 0 if start[0] == end[0] else 90
    middle = ((start[0] + end[0]) / 2, y + 1.05, (start[1] + end[1]) / 2)
    rail, bays = f"{name}_rail", round(length / 0.5)
    yield piece(rail, CUBE, middle, (0.1, 0.08, length - 0.12), _PAINTED, yaw=yaw, solid=True, tag="railing")
    first, step = (0, -0.53, length / bays - length / 2), (bays - 1, (0, 0, length / bays))
    yield piece(f"{name}_bar", CUBE, first, (0.05, 1.06, 0.05), _PAINTED, parent=rail, repeat=step)


def _roof() -> Iterator[Piece]:
    yield piece("eaves", CYLINDER, (0, _EAVES_Y, 0), (7.7, 0.16, 7.7), _TIMBER)
    yield piece("roof", CONE, (0, _EAVES_Y + 1.55, 0), (8.0, 3.0, 8.0), _TILES, tag="roof")
    yield piece("staff", CYLINDER, (0, _EAVES_Y + 3.5, 0), (0.06, 1.4, 0.06), _BRASS)
    yield piece("orb", SPHERE, (0, _EAVES_Y + 3.05, 0), (0.3, 0.3, 0.3), _BRASS)
    yield piece("pennant", CONE, (0.52, _EAVES_Y + 3.95, 0), (0.4, 1.0, 0.03), _PENNANT, roll=-90)
