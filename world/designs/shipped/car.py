"""An open two-seater."""

from collections.abc import Iterator

from protocol.actions import SaveBlueprint
from protocol.rides import Rideable, Seat, Seats
from protocol.values import AssetMaterial, WorldPosition
from world.designs.shipped.coachwork import (
    CHROME,
    GLASS,
    GLOW,
    IRON,
    LEATHER,
    SIDES,
    arch,
    sheet,
    slab,
    tube,
    wheel,
)
from world.designs.shipped.kit import BEVELED, CUBE, CYLINDER, SPHERE, Paint, Piece, design, piece

_RED = Paint(AssetMaterial.RED, "#c2372e")
_WINGS = Paint(AssetMaterial.RED, "#8f2622")
_TAIL_LIGHT = Paint(AssetMaterial.ORANGE, "#ff7a3c")

_WHEEL = (0.66, 0.18)
_AXLE_Z = 1.2
_TRACK_X = 0.74
_SEAT_X, _SEAT_Y, _SEAT_Z = 0.28, 0.56, -0.48


def car() -> SaveBlueprint:
    driver = Rideable("car", WorldPosition(-_SEAT_X, _SEAT_Y, _SEAT_Z))
    passenger = Seat("passenger", WorldPosition(_SEAT_X, _SEAT_Y, _SEAT_Z))
    return design("Car", "car", [*_body(), *_cockpit(), *_corners()], driver, Seats((passenger,)))


def _body() -> Iterator[Piece]:
    yield piece("floor", CUBE, (0, 0.28, 0), (1.16, 0.12, 3.5), IRON, solid=True)
    yield piece("engine", CUBE, (0, 0.54, 0.98), (0.86, 0.46, 1.36), _RED, solid=True)
    yield piece("bonnet", CYLINDER, (0, 0.77, 0.98), (0.86, 1.35, 0.44), _RED, pitch=90)
    yield piece("radiator", BEVELED, (0, 0.62, 1.68), (0.62, 0.6, 0.1), CHROME)
    yield piece("grille", CUBE, (-0.18, 0.62, 1.73), (0.07, 0.46, 0.02), IRON, repeat=(4, (0.12, 0, 0)))
    yield piece("scuttle", BEVELED, (0, 0.66, 0.4), (1.26, 0.72, 0.46), _RED, solid=True)
    yield piece(
        "door", CUBE, (-0.585, 0.54, -0.3), (0.07, 0.5, 1.1), _RED, solid=True, repeat=(2, (1.17, 0, 0))
    )
    yield piece("boot", CUBE, (0, 0.52, -1.2), (1.2, 0.44, 0.7), _RED, solid=True)
    tail = [(-0.8, 0.3), (-0.8, 0.95), (-1.15, 0.94), (-1.45, 0.84), (-1.68, 0.62), (-1.76, 0.3)]
    yield slab("tail", 0, 1.26, tail, _RED)
    yield piece("spare", CYLINDER, (0, 0.77, -1.6), (0.56, 0.15, 0.56), IRON, pitch=-44)
    yield piece("spare_hub", CYLINDER, (0, 0.01, 0), (0.32, 0.16, 0.32), CHROME, parent="spare")
    yield piece("bumper", BEVELED, (0, 0.31, -1.8), (1.6, 0.1, 0.12), CHROME, repeat=(2, (0, 0, 3.6)))


def _cockpit() -> Iterator[Piece]:
    across = (2, (2 * _SEAT_X, 0, 0))
    yield piece("cushion", BEVELED, (-_SEAT_X, 0.44, -0.42), (0.5, 0.24, 0.5), LEATHER, repeat=across)
    yield piece(
        "squab", BEVELED, (-_SEAT_X, 0.78, -0.71), (0.48, 0.58, 0.14), LEATHER, pitch=-10, repeat=across
    )
    yield piece("windscreen", CUBE, (0, 1.19, 0.3), (1.1, 0.38, 0.015), GLASS, pitch=-18)
    pillar, top = (0.035, 0.42, 0.035), (1.15, 0.03, 0.03)
    yield piece("pillar", CUBE, (-0.55, 0, 0), pillar, CHROME, parent="windscreen", repeat=(2, (1.1, 0, 0)))
    yield piece("screen_rail", CUBE, (0, 0.2, 0), top, CHROME, parent="windscreen")
    yield tube("column", (-_SEAT_X, 0.85, 0.2), (-_SEAT_X, 0.96, 0), 0.04, IRON)
    at = (-_SEAT_X, 0.96, 0)
    yield piece("helm", CYLINDER, at, (0.34, 0.03, 0.34), IRON, pitch=-61, tag="steering")
    yield piece("helm_spoke", CUBE, (0, 0, 0), (0.3, 0.04, 0.06), CHROME, parent="helm")


def _corners() -> Iterator[Piece]:
    axle_y = _WHEEL[0] / 2
    # One sweep from the back wing, along the running board, and over the front wheel.
    wing = [
        *arch((-_AXLE_Z, axle_y), 0.42, range(-88, 67, 22)),
        (-0.72, 0.3),
        (0.3, 0.3),
        (0.6, 0.44),
        *arch((_AXLE_Z, axle_y), 0.43, range(-36, 75, 22)),
    ]
    for side, sign in SIDES:
        x = sign * _TRACK_X
        yield sheet(f"wing_{side}", sign * 0.72, (0.32, 0.05), wing, _WINGS)
        yield from wheel(f"front_{side}", x, _AXLE_Z, _WHEEL, "front_wheel")
        yield from wheel(f"back_{side}", x, -_AXLE_Z, _WHEEL, "wheel")
    yield piece("axle", CYLINDER, (0, axle_y, _AXLE_Z), (0.07, 1.4, 0.07), IRON, roll=90)
    yield piece("pod", SPHERE, (-0.5, 0.8, 1.52), (0.24, 0.24, 0.3), CHROME, repeat=(2, (1.0, 0, 0)))
    yield piece("headlamp", SPHERE, (0, 0, 0.09), (0.19, 0.19, 0.15), GLOW, parent="pod", tag="lamp")
    light = (0.11, 0.11, 0.1)
    yield piece(
        "tail_light", SPHERE, (-0.48, 0.5, -1.72), light, _TAIL_LIGHT, tag="lamp", repeat=(2, (0.96, 0, 0))
    )
