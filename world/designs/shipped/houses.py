"""A one-room house that can be walked into, in two finishes."""

import math
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from protocol.actions import SaveBlueprint
from protocol.blueprints import BlueprintPart
from protocol.rooms import Room, RoomExit, RoomPlacement, Rooms
from protocol.values import AssetMaterial
from world.designs.shipped.drawings import BRICK, MASONRY, PLANKS, SHINGLES
from world.designs.shipped.identity import shipped_id
from world.designs.shipped.kit import CUBE, CYLINDER, WEDGE, Paint, Piece, Triple, design, oblong, piece, spot
from world.designs.shipped.props import DOOR_HEIGHT_M, DOOR_WIDTH_M

WIDTH_M = 7.2
DEPTH_M = 6.0
DOORWAY_WIDTH_M = DOOR_WIDTH_M
DOORWAY_HEIGHT_M = DOOR_HEIGHT_M
FLOOR_M = 0.2
_WALL_HEIGHT_M = 2.8
_WALL_THICKNESS_M = 0.24
_SILL_M = 0.95
_WINDOW_WIDTH_M = 1.1
_ROOF_RISE_M = 2.1
_EAVES_Y = FLOOR_M + _WALL_HEIGHT_M

_GLASS = Paint(AssetMaterial.WATER, "#bfe0ee66")
_TIMBER = Paint(AssetMaterial.WOOD, "#5e402a")
_FRAME = Paint(AssetMaterial.WHITE, "#f6f1e6")
_BOARDS = Paint(AssetMaterial.WOOD, "#b98c5a", PLANKS)
_FOOTING = Paint(AssetMaterial.STONE, "#9b968c", MASONRY)
_CHIMNEY = Paint(AssetMaterial.RED, "#ffffff", BRICK)
_CLAY = Paint(AssetMaterial.ORANGE, "#b9683f")


@frozen
class _Finish:
    wall: Paint
    gable: Paint
    roof: Paint
    shutter: Paint


@frozen
class _Wall:
    """A wall whose outside faces `yaw`, and whose middle is `distance_m` from the house's."""

    name: str
    yaw: float
    distance_m: float
    length_m: float

    def box(
        self,
        name: str,
        at: Triple,
        size: Triple,
        paint: Paint,
        *,
        solid: bool = False,
        tag: str | None = None,
    ) -> Piece:
        """`at` is along the wall from its middle, up from the floor, and outward from its centre plane."""
        along, up, out = at[0], at[1], at[2] + self.distance_m
        sine, cosine = math.sin(math.radians(self.yaw)), math.cos(math.radians(self.yaw))
        centre = (along * cosine + out * sine, FLOOR_M + up, out * cosine - along * sine)
        square = (size[2], size[1], size[0]) if self.yaw % 180 else size
        return piece(f"{self.name}_{name}", CUBE, centre, square, paint, solid=solid, tag=tag)

    def masonry(self, name: str, along: tuple[float, float], up: tuple[float, float], paint: Paint) -> Piece:
        size = (along[1] - along[0], up[1] - up[0], _WALL_THICKNESS_M)
        return self.box(name, (sum(along) / 2, sum(up) / 2, 0), size, paint, solid=True, tag="wall")


def house() -> SaveBlueprint:
    plaster = Paint(AssetMaterial.WHITE, "#efe2c6")
    tiles = Paint(AssetMaterial.RED, "#c2603f", SHINGLES)
    return _dwelling("House", _Finish(plaster, plaster, tiles, Paint(AssetMaterial.LEAVES, "#4f7d5c")))


def cottage() -> SaveBlueprint:
    stone = Paint(AssetMaterial.STONE, "#d3c7b0", MASONRY)
    slates = Paint(AssetMaterial.STONE, "#66727f", SHINGLES)
    return _dwelling("Cottage", _Finish(stone, _BOARDS, slates, Paint(AssetMaterial.BLUE, "#3f6f9a")))


def _dwelling(name: str, finish: _Finish) -> SaveBlueprint:
    to_front, to_side = (DEPTH_M - _WALL_THICKNESS_M) / 2, (WIDTH_M - _WALL_THICKNESS_M) / 2
    side_m = DEPTH_M - 2 * _WALL_THICKNESS_M
    pieces = [
        *_base(),
        *_wall(_Wall("front", 0, to_front, WIDTH_M), (-2.15, 0, 2.15), finish, door_at=0),
        *_wall(_Wall("back", 180, to_front, WIDTH_M), (-1.7, 1.7), finish),
        *_wall(_Wall("east", 90, to_side, side_m), (0,), finish),
        *_wall(_Wall("west", 270, to_side, side_m), (0,), finish),
        *_roof(finish),
    ]
    door = BlueprintPart(shipped_id("Door"), spot(0.0, FLOOR_M, to_front), tag="front_door")
    parlour = Room(
        "parlour",
        oblong(to_side, to_front),
        FLOOR_M,
        _EAVES_Y,
        "Parlour",
        "One bright room with a boarded floor, beams overhead and windows in every wall.",
        (
            RoomPlacement("middle", spot(0.0, FLOOR_M, 0.0), "the middle of the floor"),
            RoomPlacement("corner", spot(-2.8, FLOOR_M, -2.2), "the back corner"),
        ),
    )
    rooms = Rooms((parlour,), (RoomExit("front_door", parlour.name, door.offset, door=door.tag),))
    return evolve(design(name, "house", pieces, rooms), includes=(door,))


def _base() -> Iterator[Piece]:
    slab = (WIDTH_M + 0.1, FLOOR_M, DEPTH_M + 0.1)
    yield piece("floor", CUBE, (0, FLOOR_M / 2, 0), slab, _BOARDS, solid=True, tag="floor")
    # Sunk, to meet the ground where a pad falls short.
    yield piece("footing", CUBE, (0, -0.24, 0), (WIDTH_M + 0.2, 0.8, DEPTH_M + 0.2), _FOOTING)
    post = (0.3, _WALL_HEIGHT_M, 0.3)
    for side, sign in (("front", 1), ("back", -1)):
        at = (0.13 - WIDTH_M / 2, FLOOR_M + post[1] / 2 - 0.02, sign * (DEPTH_M / 2 - 0.13))
        yield piece(f"{side}_post", CUBE, at, post, _TIMBER, repeat=(2, (WIDTH_M - 0.26, 0, 0)))


def _wall(
    wall: _Wall, openings: Sequence[float], finish: _Finish, door_at: float | None = None
) -> Iterator[Piece]:
    """Piers between the openings, under one lintel that runs the whole length."""
    start, end = -wall.length_m / 2, wall.length_m / 2
    yield wall.masonry("lintel", (start, end), (DOORWAY_HEIGHT_M, _WALL_HEIGHT_M), finish.wall)
    for number, middle in enumerate(openings, 1):
        half = (DOORWAY_WIDTH_M if middle == door_at else _WINDOW_WIDTH_M) / 2
        yield wall.masonry(f"pier_{number}", (start, middle - half), (0, DOORWAY_HEIGHT_M), finish.wall)
        yield from _door_frame(wall, middle) if middle == door_at else _window(wall, middle, number, finish)
        start = middle + half
    yield wall.masonry(f"pier_{len(openings) + 1}", (start, end), (0, DOORWAY_HEIGHT_M), finish.wall)


def _door_frame(wall: _Wall, middle: float) -> Iterator[Piece]:
    """On the outer face, clear of the opening."""
    out = _WALL_THICKNESS_M / 2 + 0.02
    for number, sign in ((1, -1), (2, 1)):
        at = (middle + sign * (DOORWAY_WIDTH_M / 2 + 0.07), DOORWAY_HEIGHT_M / 2, out)
        yield wall.box(f"jamb_{number}", at, (0.14, DOORWAY_HEIGHT_M, 0.04), _TIMBER)
    head_at = (middle, DOORWAY_HEIGHT_M + 0.09, out + 0.02)
    yield wall.box("door_head", head_at, (DOORWAY_WIDTH_M + 0.44, 0.18, 0.08), _TIMBER)


def _window(wall: _Wall, middle: float, number: int, finish: _Finish) -> Iterator[Piece]:
    width, height, face = _WINDOW_WIDTH_M, DOORWAY_HEIGHT_M - _SILL_M, _WALL_THICKNESS_M / 2
    centre = (middle, _SILL_M + height / 2, 0)
    yield wall.masonry(f"apron_{number}", (middle - width / 2, middle + width / 2), (0, _SILL_M), finish.wall)
    yield wall.box(f"pane_{number}", centre, (width, height, 0.02), _GLASS, solid=True, tag="window")
    yield wall.box(f"mullion_{number}", centre, (0.05, height + 0.02, 0.07), _FRAME)
    yield wall.box(f"transom_{number}", centre, (width + 0.02, 0.05, 0.06), _FRAME)
    yield wall.box(f"sill_{number}", (middle, _SILL_M - 0.02, 0.03), (width + 0.16, 0.08, 0.38), _FRAME)
    for letter, sign in (("a", -1), ("b", 1)):
        at = (middle + sign * (width / 2 + 0.19), centre[1] + 0.01, face + 0.02)
        yield wall.box(f"shutter_{number}{letter}", at, (0.36, height - 0.04, 0.04), finish.shutter)


def _roof(finish: _Finish) -> Iterator[Piece]:
    """Tipped parts stop nothing, so the tiles lie on solid wedges, which are the gables and the ceiling."""
    run, ridge_y, thickness = DEPTH_M / 2, _EAVES_Y + _ROOF_RISE_M, 0.12
    slope = math.atan2(_ROOF_RISE_M, run)
    length = math.hypot(run, _ROOF_RISE_M) + 0.5
    tiles_y = ridge_y - length / 2 * math.sin(slope) + thickness / 2 * math.cos(slope)
    tiles_z = length / 2 * math.cos(slope) + thickness / 2 * math.sin(slope)
    for side, sign in (("front", 1), ("back", -1)):
        at, loft = (0, _EAVES_Y + _ROOF_RISE_M / 2, sign * run / 2), (WIDTH_M, _ROOF_RISE_M, run)
        yield piece(f"{side}_loft", WEDGE, at, loft, finish.gable, yaw=90 + 90 * sign, solid=True, tag="roof")
        at, tiles = (0, tiles_y, sign * tiles_z), (WIDTH_M + 0.7, thickness, length)
        yield piece(
            f"{side}_tiles", CUBE, at, tiles, finish.roof, pitch=sign * math.degrees(slope), tag="roof"
        )
    yield piece("ridge", CYLINDER, (0, ridge_y + 0.06, 0), (0.24, WIDTH_M + 0.76, 0.24), _TIMBER, roll=90)
    beam = (0.16, 0.18, DEPTH_M - 0.1)
    yield piece("beam", CUBE, (-2.4, _EAVES_Y - 0.08, 0), beam, _TIMBER, repeat=(5, (1.2, 0, 0)))
    yield piece("chimney", CUBE, (2.3, ridge_y - 0.1, -0.8), (0.7, 1.7, 0.7), _CHIMNEY, solid=True)
    yield piece("chimney_cap", CUBE, (0, 0.9, 0), (0.84, 0.1, 0.84), _FOOTING, parent="chimney")
    yield piece("chimney_pot", CYLINDER, (0, 0.2, 0), (0.26, 0.3, 0.26), _CLAY, parent="chimney_cap")
