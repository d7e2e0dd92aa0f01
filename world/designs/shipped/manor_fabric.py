"""The Manor's walls, stairs and furniture. The kitchen is to the west of the hall, and the study to the east."""

import math
from collections.abc import Iterator, Sequence

from attrs import frozen

from protocol.values import AssetMaterial
from world.designs.shipped.drawings import BRICK, CHEVRON, MASONRY, PLANKS, ROSETTE, SHINGLES
from world.designs.shipped.kit import CUBE, CYLINDER, PRISM, SPHERE, WEDGE, Paint, Piece, Triple, piece
from world.designs.shipped.props import DOOR_HEIGHT_M, DOOR_WIDTH_M

Span = tuple[float, float]

# To the middles of the walls.
SIDE_M, FRONT_M, HALL_M = 6.5, 4.0, 2.2
FLOOR_M, LOFT_M, EAVES_M = 0.2, 3.0, 5.6
KITCHEN_DOOR_Z = 2.6
STAIR_X, STAIR_HEAD_Z = -1.5, -2.38
TREADS = 13
_HALF_WALL_M = 0.15
_IN_X, _IN_Z = SIDE_M - _HALF_WALL_M, FRONT_M - _HALF_WALL_M
_CEILING_M = LOFT_M - 0.2
_DOOR_TOP_M = FLOOR_M + DOOR_HEIGHT_M
_WINDOW_M = 1.4

_BRICK = Paint(AssetMaterial.RED, "#ffffff", BRICK)
_DRESSING = Paint(AssetMaterial.STONE, "#e6dcc6")
_FLAGS = Paint(AssetMaterial.STONE, "#b3ab9c", MASONRY)
_SLATES = Paint(AssetMaterial.STONE, "#5b6673", SHINGLES)
_PLASTER = Paint(AssetMaterial.WHITE, "#efe2c6")
_FRAME = Paint(AssetMaterial.WHITE, "#f6f1e6")
_GLASS = Paint(AssetMaterial.WATER, "#bfe0ee66")
_BOARDS = Paint(AssetMaterial.WOOD, "#b98c5a", PLANKS)
_OAK = Paint(AssetMaterial.WOOD, "#5e402a")
_PANELS = Paint(AssetMaterial.WOOD, "#7a4a2c", PLANKS)
_IRON = Paint(AssetMaterial.METAL, "#2f3a3c")
_BRASS = Paint(AssetMaterial.YELLOW, "#c9a23f")
_COPPER = Paint(AssetMaterial.ORANGE, "#c4703c")
_LEATHER = Paint(AssetMaterial.RED, "#8c2f2a")
_BAIZE = Paint(AssetMaterial.LEAVES, "#2f5d46")
_BOX = Paint(AssetMaterial.LEAVES, "#43793f")


def _block(
    name: str,
    x: Span,
    y: Span,
    z: Span,
    paint: Paint,
    *,
    solid: bool = True,
    tag: str | None = None,
    repeat: tuple[int, Triple] | None = None,
) -> Piece:
    middle, size = (sum(x) / 2, sum(y) / 2, sum(z) / 2), (abs(x[1] - x[0]), y[1] - y[0], abs(z[1] - z[0]))
    return piece(name, CUBE, middle, size, paint, solid=solid, tag=tag, repeat=repeat)


def _about(middle: float, width: float) -> Span:
    return middle - width / 2, middle + width / 2


@frozen
class _Opening:
    middle: float
    up: Span
    kind: str = "window"
    """Or `door`, or `open` for a window with its casements swung out."""


@frozen
class _Wall:
    name: str
    runs_east: bool
    at: float
    """Its Z if it runs east, and otherwise its X."""
    half_length_m: float
    paint: Paint = _BRICK

    def box(self, name: str, along: Span, up: Span, out: Span, paint: Paint, tag: str | None = None) -> Piece:
        """`out` is measured from its middle, away from the house's. Only what has a tag is solid."""
        sign = math.copysign(1, self.at)
        across = (self.at + sign * out[0], self.at + sign * out[1])
        x, z = (along, across) if self.runs_east else (across, along)
        return _block(f"{self.name}_{name}", x, up, z, paint, solid=tag is not None, tag=tag)

    def masonry(self, name: str, along: Span, up: Span) -> Piece:
        return self.box(name, along, up, (-_HALF_WALL_M, _HALF_WALL_M), self.paint, "wall")

    def bays(self, top_m: float, *bays: Sequence[_Opening]) -> Iterator[Piece]:
        """Each bay is a column of openings, from the ground up, and there is a pier to each side of it."""
        start = -self.half_length_m
        for number, bay in enumerate(bays, 1):
            along, low = _about(bay[0].middle, _WINDOW_M), FLOOR_M
            yield self.masonry(f"pier_{number}", (start, along[0]), (FLOOR_M, top_m))
            for storey, opening in enumerate(bay, 1):
                if opening.up[0] > low:
                    yield self.masonry(f"apron_{number}_{storey}", along, (low, opening.up[0]))
                if opening.kind != "door":
                    yield from self._window(f"{number}_{storey}", opening)
                low = opening.up[1]
            yield self.masonry(f"head_{number}", along, (low, top_m))
            start = along[1]
        yield self.masonry("last_pier", (start, self.half_length_m), (FLOOR_M, top_m))

    def _window(self, name: str, opening: _Opening) -> Iterator[Piece]:
        middle, (low, high) = opening.middle, opening.up
        along, dressed = _about(middle, _WINDOW_M), _about(middle, _WINDOW_M + 0.3)
        yield self.box(f"sill_{name}", dressed, (low - 0.1, low + 0.01), (-0.18, 0.24), _DRESSING)
        yield self.box(f"lintel_{name}", dressed, (high - 0.01, high + 0.16), (-0.16, 0.19), _DRESSING)
        if opening.kind == "open":
            for side, edge in zip("ab", along, strict=True):
                hinge, up = _about(edge, 0.04), (low + 0.04, high - 0.04)
                yield self.box(f"casement_{side}", hinge, up, (0.14, 0.8), _GLASS)
                yield self.box(f"stile_{side}", _about(edge, 0.06), up, (0.8, 0.86), _FRAME)
            return
        yield self.box(f"pane_{name}", along, opening.up, (-0.01, 0.01), _GLASS, "window")
        yield self.box(
            f"mullion_{name}", _about(middle, 0.07), (low - 0.02, high + 0.02), (-0.04, 0.04), _FRAME
        )
        yield self.box(
            f"transom_{name}",
            _about(middle, _WINDOW_M + 0.04),
            _about(high - 0.45, 0.06),
            (-0.03, 0.03),
            _FRAME,
        )


def fabric() -> list[Piece]:
    return [*_shell(), *_roof(), *_porch(), *_stairs(), *_hall(), *_kitchen(), *_study(), *_loft()]


def _shell() -> Iterator[Piece]:
    low, high, doorway = (1.1, 2.5), (3.8, 5.1), (FLOOR_M, _DOOR_TOP_M)
    west, east = ([_Opening(x, low), _Opening(x, high)] for x in (-4.2, 4.2))
    out_x, out_z = SIDE_M + _HALF_WALL_M, FRONT_M + _HALF_WALL_M
    yield _block("floor", _about(0, 13.7), (0, FLOOR_M), _about(0, 8.7), _FLAGS, tag="floor")
    # Sunk, to meet the ground where a pad falls short.
    yield _block("footing", _about(0, 13.8), (-0.7, 0.14), _about(0, 8.8), _FLAGS, solid=False)
    entrance = [_Opening(0, doorway, "door"), _Opening(0, high)]
    yield from _Wall("front", True, FRONT_M, out_x).bays(EAVES_M, west, entrance, east)
    yield from _Wall("back", True, -FRONT_M, out_x).bays(EAVES_M, west, [_Opening(0, high)], east)
    yield from _Wall("west", False, -SIDE_M, _IN_Z).bays(EAVES_M, [_Opening(1.6, low), _Opening(1.6, high)])
    # Too high to step through, though not to jump.
    garden = [_Opening(1.6, (0.72, 2.75), "open"), _Opening(1.6, high)]
    yield from _Wall("east", False, SIDE_M, _IN_Z).bays(EAVES_M, garden)
    # So that whoever is turned back on the sill can walk down.
    yield _block("garden_step", (out_x, out_x + 1.0), (0.01, 0.34), _about(1.6, 1.8), _FLAGS)
    for name, x, door_z in (("kitchen_wall", -HALL_M, KITCHEN_DOOR_Z), ("study_wall", HALL_M, 0.0)):
        yield from _Wall(name, False, x, _IN_Z, _PLASTER).bays(
            _CEILING_M, [_Opening(door_z, doorway, "door")]
        )
    for name, sign in (("front", 1), ("back", -1)):
        z, across = (sign * (out_z - 0.45), sign * (out_z + 0.04)), (2, (2 * out_x - 0.41, 0.0, 0.0))
        corner = (-out_x - 0.04, 0.45 - out_x)
        yield _block(f"{name}_quoin", corner, (0.19, EAVES_M - 0.1), z, _DRESSING, solid=False, repeat=across)
        z, up = (sign * (out_z - 0.05), sign * (out_z + 0.07)), (2, (0.0, 2.38, 0.0))
        yield _block(f"{name}_course", _about(0, 13.44), (3.0, 3.2), z, _DRESSING, solid=False, repeat=up)


def _roof() -> Iterator[Piece]:
    yield from _gabled("roof", 0, 0.0, 2 * SIDE_M + 0.3, FRONT_M + _HALF_WALL_M, 2.7)
    yield from _gabled("gable", 90, 2.6, 3.8, 2.0, 1.9)
    yield piece("oculus_ring", CYLINDER, (0, 6.3, 4.51), (0.8, 0.06, 0.8), _DRESSING, pitch=90)
    yield piece("oculus", CYLINDER, (0, 6.3, 4.53), (0.56, 0.06, 0.56), _IRON, pitch=90)
    across = (2, (11.2, 0.0, 0.0))
    yield _block("chimney", (-6.0, -5.2), (7.0, 9.2), (-0.7, 0.7), _BRICK, repeat=across)
    yield piece("chimney_cap", CUBE, (0, 1.15, 0), (0.96, 0.14, 1.56), _DRESSING, parent="chimney")
    pots = (2, (0.0, 0.0, 0.7))
    yield piece(
        "pot", CYLINDER, (0, 0.25, -0.35), (0.3, 0.4, 0.3), _COPPER, parent="chimney_cap", repeat=pots
    )


def _gabled(name: str, yaw: float, z: float, length_m: float, run_m: float, rise_m: float) -> Iterator[Piece]:
    """Slates on solid wedges. The ridge runs east, or with a `yaw` of 90, north."""
    slope, slates_m = math.atan2(rise_m, run_m), math.hypot(run_m, rise_m) + 0.4
    slates_y = EAVES_M + rise_m - slates_m / 2 * math.sin(slope) + 0.06 * math.cos(slope)
    slates_out = slates_m / 2 * math.cos(slope) + 0.06 * math.sin(slope)
    # Where the two roofs meet, their undersides must not lie in one plane.
    lift_m = 0.01 if yaw else 0.0

    def at(y: float, out: float) -> Triple:
        return (out, y, z) if yaw else (0, y, z + out)

    for side, sign in (("a", 1), ("b", -1)):
        middle, size = at(EAVES_M + rise_m / 2 - lift_m, sign * run_m / 2), (length_m, rise_m, run_m)
        yield piece(
            f"{name}_{side}", WEDGE, middle, size, _BRICK, yaw=yaw + 90 + 90 * sign, solid=True, tag="roof"
        )
        middle, size = at(slates_y, sign * slates_out), (length_m + 0.5, 0.12, slates_m)
        pitch = sign * math.degrees(slope)
        yield piece(f"{name}_slates_{side}", CUBE, middle, size, _SLATES, yaw=yaw, pitch=pitch, tag="roof")
    ridge = (0.22, length_m + 0.56, 0.22)
    yield piece(f"{name}_ridge", CYLINDER, at(EAVES_M + rise_m + 0.07, 0), ridge, _DRESSING, yaw=yaw, roll=90)


def _porch() -> Iterator[Piece]:
    pair = (2, (2.8, 0.0, 0.0))
    yield _block("doorstep", (-1.8, 1.8), (0, 0.18), (4.35, 5.9), _FLAGS)
    yield piece("column", CYLINDER, (-1.4, 1.44, 5.5), (0.3, 2.52, 0.3), _DRESSING, solid=True, repeat=pair)
    yield _block("canopy", (-1.7, 1.7), (2.7, 2.95), (4.1, 5.8), _DRESSING, solid=False)
    yield _block("cornice", (-1.82, 1.82), (2.95, 3.05), (4.12, 5.92), _SLATES, solid=False)
    for name, x in (("west", -5.6), ("east", 2.8)):
        yield piece(f"{name}_box", SPHERE, (x, 0.35, 4.9), (1.0, 0.9, 0.9), _BOX, repeat=(3, (1.4, 0, 0)))


def _stairs() -> Iterator[Piece]:
    west, east, slab = -HALL_M + _HALF_WALL_M, -0.85, (_CEILING_M, LOFT_M)
    climb, well = (TREADS, (0.0, 0.2, -0.28)), (STAIR_HEAD_Z, 1.3)
    yield _block("tread", (west, east), (FLOOR_M, 0.4), (0.98, 1.3), _PANELS, repeat=climb)
    yield piece("baluster", CUBE, (0.55, 0.55, 0), (0.05, 0.9, 0.05), _FRAME, parent="tread")
    pitch = math.degrees(math.atan2(0.2, 0.28))
    yield piece("handrail", CUBE, (east - 0.05, 2.5, -0.54), (0.08, 0.08, 4.3), _OAK, pitch=pitch)
    yield _block("loft_west", (-_IN_X, west), slab, (-_IN_Z, _IN_Z), _BOARDS, tag="floor")
    yield _block("loft_east", (east, _IN_X), slab, (-_IN_Z, _IN_Z), _BOARDS, tag="floor")
    yield _block("loft_front", (west, east), slab, (well[1], _IN_Z), _BOARDS, tag="floor")
    yield _block("landing", (west, east), slab, (-_IN_Z, well[0]), _BOARDS, tag="floor")
    guard, sides = (LOFT_M, LOFT_M + 0.9), (2, (east - west + 0.06, 0.0, 0.0))
    yield _block("well_side", (west - 0.06, west), guard, well, _PANELS, repeat=sides)
    yield _block("well_end", (west - 0.06, east + 0.06), guard, (well[1], well[1] + 0.06), _PANELS)


def _rug(name: str, x: Span, z: Span, paint: Paint) -> Piece:
    return _block(name, x, (FLOOR_M, FLOOR_M + 0.015), z, paint, solid=False)


def _table(name: str, x: Span, z: Span, paint: Paint) -> Iterator[Piece]:
    """Its top is 1 m up, on a trestle at each end."""
    yield _block(name, x, (0.92, 1.0), z, paint)
    ends, inset = (2, (x[1] - x[0] - 0.3, 0.0, 0.0)), (z[0] + 0.08, z[1] - 0.08)
    yield _block(f"{name}_leg", (x[0] + 0.1, x[0] + 0.2), (FLOOR_M, 0.92), inset, _OAK, repeat=ends)


def _hall() -> Iterator[Piece]:
    yield _rug("runner", (-0.5, 1.3), (-2.6, 2.4), Paint(AssetMaterial.RED, "#c9766a", CHEVRON))
    yield from _table("hall_table", (0.1, 1.5), (-3.8, -3.3), _PANELS)
    yield _block("portrait", (0.3, 1.3), (1.3, 2.5), (-_IN_Z, -3.8), _BRASS, solid=False)
    yield piece("canvas", CUBE, (0, 0, 0.02), (0.82, 1.02, 0.03), _BAIZE, parent="portrait")
    yield piece("sitter", SPHERE, (0, 0.18, 0.04), (0.26, 0.32, 0.03), _PLASTER, parent="portrait")
    yield piece("gown", SPHERE, (0, -0.24, 0.04), (0.56, 0.52, 0.03), _LEATHER, parent="portrait")
    width, half = DOOR_WIDTH_M - 0.01, 0.03
    leaf = [(-half, 0.0), (half, 0.0), (half, width), (-half, width)]
    hinge, size = (HALL_M, FLOOR_M, -width / 2), (1, DOOR_HEIGHT_M - 0.005, 1)
    yield piece("study_door", PRISM, hinge, size, _PANELS, solid=True, tag="door", path=leaf)
    yield piece("lock", CUBE, (0, 1.05, width - 0.16), (0.1, 0.24, 0.14), _BRASS, parent="study_door")


def _kitchen() -> Iterator[Piece]:
    yield from _table("kitchen_table", (-5.2, -3.4), (-2.6, -1.7), _BOARDS)
    yield _block("range", (-_IN_X, -5.7), (FLOOR_M, 1.1), (-0.9, 0.5), _IRON)
    yield piece("flue", CYLINDER, (-0.1, 1.3, -0.3), (0.2, 1.7, 0.2), _IRON, parent="range")
    yield piece("kettle", SPHERE, (0.05, 0.56, 0.3), (0.3, 0.26, 0.3), _COPPER, parent="range")
    row = (3, (0.0, 0.0, 0.5))
    yield piece("pan", CYLINDER, (-_IN_X + 0.02, 1.9, -2.8), (0.36, 0.05, 0.36), _COPPER, roll=90, repeat=row)
    yield _block("slate", (-2.39, -2.35), (1.3, 1.9), (-0.4, 0.4), _IRON, solid=False)


def _study() -> Iterator[Piece]:
    yield _rug("carpet", (3.0, 5.8), (-1.4, 2.4), Paint(AssetMaterial.WHITE, "#ffffff", ROSETTE))
    yield from _table("desk", (3.4, 5.2), (-2.9, -2.0), _PANELS)
    yield piece("book", CUBE, (0.4, 0.055, 0.1), (0.5, 0.03, 0.36), _LEATHER, parent="desk")
    yield piece("pages", CUBE, (0, 0.025, 0), (0.46, 0.02, 0.32), _FRAME, parent="book")
    yield _block("bookcase", (6.0, _IN_X), (FLOOR_M, 2.4), (-3.2, 0.2), _OAK)
    for name, y, paint in (("red_books", -0.75, _LEATHER), ("green_books", -0.25, _BAIZE)):
        shelves = (2, (0.0, 1.0, 0.0))
        yield piece(name, CUBE, (-0.16, y, 0), (0.08, 0.34, 3.1), paint, parent="bookcase", repeat=shelves)


def _loft() -> Iterator[Piece]:
    yield _block("trunk", (3.4, 4.6), (LOFT_M, 3.55), (-3.5, -2.8), _PANELS)
    lid = [(-0.62, 0.0), (0.62, 0.0), (0.62, 0.74), (-0.62, 0.74)]
    yield piece("lid", PRISM, (0, 0.275, -0.37), (1, 0.14, 1), _LEATHER, parent="trunk", path=lid)
    straps = (2, (0.7, 0.0, 0.0))
    yield piece("strap", CUBE, (-0.35, 0.08, 0.37), (0.08, 0.14, 0.76), _BRASS, parent="lid", repeat=straps)
    yield _block("tea_chest", (-6.1, -5.4), (LOFT_M, 3.7), (-3.5, -2.8), _BOARDS, repeat=(2, (0, 0, 0.9)))
    beams = (5, (2.6, 0.0, 0.0))
    yield _block("beam", (-5.3, -5.1), (5.38, 5.58), (-3.9, 3.9), _OAK, solid=False, repeat=beams)
