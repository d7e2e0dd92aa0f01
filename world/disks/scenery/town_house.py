"""A timber-framed house of two storeys, with its gable to the street. It fits the plot of the shipped House."""

from collections.abc import Iterator
from functools import cache

from attrs import evolve

from protocol.actions import SaveBlueprint
from protocol.blueprints import BlueprintPart
from protocol.rooms import Room, RoomExit, RoomPlacement, Rooms
from protocol.values import AssetMaterial, WorldPosition
from world.designs.shipped import shipped_id
from world.designs.shipped.houses import DEPTH_M, FLOOR_M
from world.designs.shipped.kit import CUBE, Paint, Piece, design, oblong, piece, spot
from world.designs.shipped.props import DOOR_HEIGHT_M, DOOR_WIDTH_M
from world.disks.scenery.paints import ASHLAR, BOARDS, LIT_GLASS, RUBBLE, TILES, TIMBER
from world.disks.scenery.roofs import gabled_roof

_WALL_M = 0.24
_HALF_M = DEPTH_M / 2
_INSIDE_M = DEPTH_M - 2 * _WALL_M
_UPSTAIRS_Y = 3.0
_EAVES_Y = 5.4
_JETTY_M = 0.4
_TREADS, _TREAD_M = 10, 0.34

_DAUB = Paint(AssetMaterial.WHITE, "#f3e7cb")


@cache
def town_house() -> SaveBlueprint:
    slab = (DEPTH_M + 0.1, FLOOR_M, DEPTH_M + 0.1)
    pieces = [
        piece("floor", CUBE, (0, FLOOR_M / 2, 0), slab, BOARDS, solid=True, tag="floor"),
        piece("footing", CUBE, (0, -0.24, 0), (DEPTH_M + 0.2, 0.8, DEPTH_M + 0.2), RUBBLE),
        *_downstairs(),
        *_stairs(),
        *_upstairs(),
        *gabled_roof(_EAVES_Y, (DEPTH_M, 3.0, DEPTH_M + 2 * _JETTY_M), _DAUB, TILES, 0.45),
        piece("chimney", CUBE, (-1.3, 7.9, -1.6), (0.7, 2.4, 0.7), RUBBLE),
    ]
    at = WorldPosition(0.0, FLOOR_M, _HALF_M - _WALL_M / 2)
    door = BlueprintPart(shipped_id("Door"), at, tag="front_door")
    return evolve(design("Town House", "house", pieces, _rooms(door)), includes=(door,))


def _rooms(door: BlueprintPart) -> Rooms:
    out = _HALF_M - _WALL_M / 2
    shop = Room(
        "shop",
        oblong(out, out),
        FLOOR_M,
        _UPSTAIRS_Y,
        "Shop",
        "A stone room with two windows on the street. Stairs climb the back wall.",
        (RoomPlacement("window", spot(1.85, FLOOR_M, 2.2), "the floor by the window"),),
    )
    chamber = Room(
        "chamber",
        oblong(out, out + _JETTY_M),
        _UPSTAIRS_Y,
        _EAVES_Y,
        "Chamber",
        "A timber-framed room that juts out over the street.",
        (RoomPlacement("middle", spot(0.0, _UPSTAIRS_Y, 0.5), "the middle of the floor"),),
    )
    on_the_stairs = spot(-_TREAD_M / 2, (FLOOR_M + _UPSTAIRS_Y) / 2, 0.5 - _INSIDE_M / 2)
    exits = (
        RoomExit("front_door", shop.name, door.offset, door=door.tag),
        RoomExit("stairs", shop.name, on_the_stairs, chamber.name),
    )
    return Rooms((shop, chamber), exits)


def _wall(name: str, x: float, z: float, length_m: float, y: tuple[float, float], paint: Paint) -> Piece:
    """It runs along Z if it is a side wall, whose middle is at a `z` of 0."""
    width, depth = (length_m, _WALL_M) if z else (_WALL_M, length_m)
    return piece(name, CUBE, (x, sum(y) / 2, z), (width, y[1] - y[0], depth), paint, solid=True, tag="wall")


def _window(name: str, x: float, y: float, z: float) -> Iterator[Piece]:
    """It goes right through a front or a back wall, so it shows from both sides."""
    yield piece(f"{name}_frame", CUBE, (x, y, z), (1.06, 1.06, _WALL_M + 0.06), TIMBER)
    at, size, across = (x - 0.23, y, z), (0.4, 0.86, _WALL_M + 0.08), (2, (0.46, 0, 0))
    yield piece(f"{name}_pane", CUBE, at, size, LIT_GLASS, tag="lamp", repeat=across)


def _downstairs() -> Iterator[Piece]:
    out, y, pier_m = _HALF_M - _WALL_M / 2, (FLOOR_M, _UPSTAIRS_Y), (DEPTH_M - DOOR_WIDTH_M) / 2
    yield _wall("back", 0, -out, DEPTH_M, y, ASHLAR)
    yield _wall("lintel", 0, out, DOOR_WIDTH_M, (FLOOR_M + DOOR_HEIGHT_M, _UPSTAIRS_Y), ASHLAR)
    for side, sign in (("west", -1), ("east", 1)):
        yield _wall(side, sign * out, 0, _INSIDE_M, y, ASHLAR)
        yield _wall(f"{side}_pier", sign * (_HALF_M - pier_m / 2), out, pier_m, y, ASHLAR)
        yield from _window(f"{side}_shop", sign * 1.85, 1.7, out)


def _stairs() -> Iterator[Piece]:
    """Along the back wall, up to a landing in the corner."""
    rise, end_x, z = (_UPSTAIRS_Y - FLOOR_M) / _TREADS, _TREADS * _TREAD_M / 2, 0.5 - _INSIDE_M / 2
    foot, climb = (_TREAD_M / 2 - end_x, FLOOR_M + rise / 2, z), (_TREADS, (_TREAD_M, rise, 0))
    yield piece("step", CUBE, foot, (_TREAD_M, rise, 1), BOARDS, solid=True, tag="step", repeat=climb)
    y, landing_m, floor_m = _UPSTAIRS_Y - 0.08, _INSIDE_M / 2 - end_x, _INSIDE_M - 1
    for name, at, size in (
        ("landing", (end_x + landing_m / 2, y, z), (landing_m, 0.16, 1)),
        ("upper_floor", (0, y, 0.5), (_INSIDE_M, 0.16, floor_m)),
    ):
        yield piece(name, CUBE, at, size, BOARDS, solid=True, tag="floor")


def _upstairs() -> Iterator[Piece]:
    """It juts out over the front and the back."""
    y, middle_y = (_UPSTAIRS_Y, _EAVES_Y), (_UPSTAIRS_Y + _EAVES_Y) / 2
    face, height = _HALF_M + _JETTY_M, _EAVES_Y - _UPSTAIRS_Y
    for end, sign in (("back", -1), ("front", 1)):
        z = sign * (face - _WALL_M / 2)
        yield _wall(f"upper_{end}", 0, z, DEPTH_M, y, _DAUB)
        at, size = (0.0, _UPSTAIRS_Y - 0.08, sign * (face - 0.3)), (DEPTH_M + 0.1, 0.2, 0.7)
        yield piece(f"{end}_jetty", CUBE, at, size, TIMBER, solid=True)
        at, size = (0.05 - _HALF_M, middle_y - 0.04, sign * face), (0.18, height - 0.12, 0.1)
        yield piece(f"{end}_stud", CUBE, at, size, TIMBER, repeat=(3, (_HALF_M - 0.05, 0, 0)))
        yield piece(
            f"{end}_tie", CUBE, (0, _EAVES_Y - 0.1, sign * face), (DEPTH_M - 0.04, 0.18, 0.12), TIMBER
        )
        yield piece(f"{end}_king", CUBE, (0, _EAVES_Y + 1.4, sign * face), (0.16, 2.9, 0.08), TIMBER)
        yield piece(f"{end}_collar", CUBE, (0, _EAVES_Y + 1.3, sign * face), (3.2, 0.16, 0.1), TIMBER)
        for side, x in (("west", -1.5), ("east", 1.5)):
            yield from _window(f"{end}_{side}", x, 4.3, z)
    for side, sign in (("west", -1), ("east", 1)):
        yield _wall(f"upper_{side}", sign * (_HALF_M - _WALL_M / 2), 0, 2 * (face - _WALL_M), y, _DAUB)
        at, size = (sign * _HALF_M, middle_y - 0.04, -2), (0.1, height - 0.12, 0.16)
        yield piece(f"{side}_stud", CUBE, at, size, TIMBER, repeat=(3, (0, 0, 2)))
        yield piece(f"{side}_sill", CUBE, (sign * _HALF_M, _UPSTAIRS_Y, 0), (0.14, 0.22, 2 * face), TIMBER)
