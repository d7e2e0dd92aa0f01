"""A bird that circles and a deer that grazes. Neither has a script."""

from collections.abc import Iterator

from protocol.actions import SaveBlueprint
from protocol.motions import Cycle, Motions
from protocol.routes import Roam, Route, RoutePoint
from protocol.values import AssetMaterial
from world.designs.shipped.kit import (
    CONE,
    CYLINDER,
    PRISM,
    SPHERE,
    Paint,
    Piece,
    design,
    hung_from_parents,
    on_bearing,
    piece,
)

CIRCLE_M = 13.0
"""The radius of a bird's circle."""
_CORNERS = 32
_WINGBEAT_HZ = 1.8
_STRIDE_HZ = 1.2
_SIDES = (("left", -1), ("right", 1))

_DOWN = Paint(AssetMaterial.WHITE, "#f4efe4")
_SLATE = Paint(AssetMaterial.BLUE, "#4f6f9c")
_INK = Paint(AssetMaterial.BLUE, "#232f4a")
_RUST = Paint(AssetMaterial.ORANGE, "#d0683c")
_BILL = Paint(AssetMaterial.YELLOW, "#e3b040")
_BLACK = Paint(AssetMaterial.BLACK, "#1e1a18")
_COAT = Paint(AssetMaterial.WOOD, "#b0703c")
_SHANK = Paint(AssetMaterial.WOOD, "#8c5630")
_CREAM = Paint(AssetMaterial.WHITE, "#efe0c4")
_ANTLER = Paint(AssetMaterial.WOOD, "#d6c39c")

# Outward and forward from each hinge.
_ARM = ((0.0, -0.13), (0.12, -0.14), (0.3, -0.08), (0.3, 0.13), (0.2, 0.14), (0.0, 0.09))
_HAND = (
    *((-0.01, -0.11), (0.1, -0.14), (0.11, -0.11), (0.21, -0.16), (0.21, -0.12), (0.4, -0.19)),
    *((0.27, -0.02), (0.13, 0.07), (-0.01, 0.1)),
)
_FORK = ((-0.04, 0.04), (-0.13, -0.3), (0.0, -0.15), (0.13, -0.3), (0.04, 0.04))


def bird() -> SaveBlueprint:
    """1.5 m across, so that it can be made out from the ground."""
    pieces = [
        piece("body", SPHERE, (0, 0.09, 0), (0.18, 0.18, 0.52), _DOWN, tag="body"),
        piece("mantle", SPHERE, (0, 0.125, -0.02), (0.17, 0.14, 0.5), _SLATE, parent="body"),
        piece("head", SPHERE, (0, 0.15, 0.26), (0.13, 0.125, 0.16), _SLATE, parent="body"),
        piece("throat", SPHERE, (0, 0.11, 0.25), (0.115, 0.11, 0.16), _RUST, parent="head"),
        piece("bill", CONE, (0, 0.145, 0.37), (0.045, 0.09, 0.035), _BILL, parent="head", pitch=90),
        piece("tail", PRISM, (0, 0.11, -0.22), (1, 0.015, 1), _INK, parent="body", path=_FORK),
    ]
    for side, sign in _SIDES:
        wing, arm, hand = f"wing_{side}", *([(sign * x, z) for x, z in each] for each in (_ARM, _HAND))
        pieces += [
            piece(f"eye_{side}", SPHERE, (sign * 0.052, 0.17, 0.29), (0.026,) * 3, _BLACK, parent="head"),
            piece(wing, PRISM, (sign * 0.05, 0.13, 0.04), (1, 0.024, 1), _SLATE, parent="body", path=arm),
            piece(
                f"tip_{side}", PRISM, (sign * 0.35, 0.134, 0.07), (1, 0.016, 1), _INK, parent=wing, path=hand
            ),
        ]
    return design("Bird", "bird", hung_from_parents(pieces), Motions(tuple(_wingbeat())), _circling())


def _circling() -> Route:
    """Sets off the way that it faces, and bears right."""
    rim = (on_bearing(270 + corner * 360 / _CORNERS, CIRCLE_M) for corner in range(_CORNERS))
    points = tuple(RoutePoint(round(CIRCLE_M + x, 2) + 0.0, round(z, 2) + 0.0) for x, z in rim)
    return Route(points, speed_meters_per_second=5.0, altitude_meters=8.5)


def _wingbeat() -> Iterator[Cycle]:
    """The tips trail the wings."""
    for side, sign in _SIDES:
        yield Cycle(f"wing_{side}", "swing", "z", sign * 34, _WINGBEAT_HZ, while_moving=True)
        yield Cycle(f"tip_{side}", "swing", "z", sign * 26, _WINGBEAT_HZ, -60, while_moving=True)


def deer() -> SaveBlueprint:
    """1 m at the shoulder."""
    pieces = [
        piece("body", SPHERE, (0, 0.84, 0), (0.42, 0.44, 1.12), _COAT, tag="body"),
        piece("chest", SPHERE, (0, 0.85, 0.3), (0.39, 0.48, 0.5), _COAT, parent="body"),
        piece("rump", SPHERE, (0, 0.87, -0.33), (0.39, 0.42, 0.48), _COAT, parent="body"),
        piece("belly", SPHERE, (0, 0.75, 0.02), (0.33, 0.3, 0.8), _CREAM, parent="body"),
        piece("blaze", SPHERE, (0, 0.86, -0.48), (0.24, 0.28, 0.2), _CREAM, parent="body"),
        piece("dock", SPHERE, (0, 0.99, -0.52), (0.07, 0.07, 0.07), _COAT, parent="body"),
        piece("tail", SPHERE, (0, 0.94, -0.59), (0.09, 0.2, 0.06), _SHANK, parent="dock", pitch=35),
        *_neck_and_head(),
    ]
    for side, sign in _SIDES:
        pieces += [
            *_leg(f"fore_{side}", sign * 0.12, 0.33, 0.17),
            *_leg(f"hind_{side}", sign * 0.125, -0.37, 0.26),
        ]
        for row, (x, y, z) in enumerate(((0.125, 1.0, -0.33), (0.17, 0.945, -0.26))):
            at, along = (sign * x, y, z), (4, (0, 0, 0.17 - row * 0.01))
            pieces.append(
                piece(
                    f"spot_{side}_{row}",
                    SPHERE,
                    at,
                    (0.045, 0.04, 0.055),
                    _CREAM,
                    parent="body",
                    repeat=along,
                )
            )
    return design(
        "Deer", "deer", hung_from_parents(pieces), Motions(tuple(_gait())), Roam(8.0, 0.9, 6.0, 5.0, 4.0)
    )


def _gait() -> Iterator[Cycle]:
    """Legs go in diagonal pairs, and a knee bends as its leg comes forward. Head and tail never quite rest."""
    for leg, phase in (("fore_left", 0), ("hind_right", 0), ("fore_right", 180), ("hind_left", 180)):
        yield Cycle(leg, "swing", "x", 20, _STRIDE_HZ, phase, while_moving=True)
        yield Cycle(f"{leg}_knee", "swing", "x", 14, _STRIDE_HZ, phase - 90, while_moving=True)
    yield Cycle("withers", "swing", "x", 3, 2 * _STRIDE_HZ, while_moving=True)
    yield Cycle("head", "swing", "y", 22, 0.11)
    yield Cycle("dock", "swing", "z", 20, 0.9)


def _neck_and_head() -> Iterator[Piece]:
    yield piece("withers", SPHERE, (0, 0.93, 0.4), (0.26, 0.3, 0.3), _COAT, parent="body")
    yield piece("neck", SPHERE, (0, 1.12, 0.52), (0.19, 0.66, 0.23), _COAT, parent="withers", pitch=27)
    yield piece("throat", SPHERE, (0, 1.1, 0.57), (0.13, 0.5, 0.15), _CREAM, parent="withers", pitch=22)
    yield piece("head", SPHERE, (0, 1.4, 0.68), (0.19, 0.19, 0.25), _COAT, parent="withers")
    yield piece("muzzle", SPHERE, (0, 1.36, 0.8), (0.11, 0.11, 0.24), _SHANK, parent="head", pitch=14)
    yield piece("nose", SPHERE, (0, 1.345, 0.91), (0.055, 0.045, 0.04), _BLACK, parent="head")
    for side, sign in _SIDES:
        yield piece(f"eye_{side}", SPHERE, (sign * 0.075, 1.43, 0.74), (0.035,) * 3, _BLACK, parent="head")
        at = (sign * 0.14, 1.48, 0.61)
        yield piece(f"ear_{side}", SPHERE, at, (0.085, 0.21, 0.035), _SHANK, parent="head", roll=-sign * 55)
        antler = (
            ("beam", CYLINDER, (0.1, 1.6, 0.62), 0.32, -18, 22),
            ("crown", CONE, (0.17, 1.86, 0.57), 0.26, 0, 4),
            ("brow_tine", CONE, (0.085, 1.6, 0.71), 0.17, 58, 10),
            ("fore_tine", CONE, (0.15, 1.77, 0.65), 0.2, 42, 10),
            ("outer_tine", CONE, (0.23, 1.79, 0.55), 0.2, -15, 52),
        )
        for name, shape, (x, y, z), length, pitch, splay in antler:
            at, size = (sign * x, y, z), (0.034, length, 0.034)
            yield piece(
                f"{name}_{side}", shape, at, size, _ANTLER, parent="head", pitch=pitch, roll=-sign * splay
            )


def _leg(name: str, x: float, z: float, depth: float) -> Iterator[Piece]:
    """Hangs from a ball at the hip and another at the knee, since a part swings about its middle."""
    knee = f"{name}_knee"
    yield piece(name, SPHERE, (x, 0.8, z), (0.15, 0.22, depth), _COAT, parent="body")
    yield piece(f"{name}_thigh", SPHERE, (x, 0.66, z), (0.125, 0.58, depth * 0.8), _COAT, parent=name)
    yield piece(knee, SPHERE, (x, 0.4, z), (0.068, 0.09, 0.078), _SHANK, parent=name)
    yield piece(f"{name}_shank", CYLINDER, (x, 0.22, z), (0.046, 0.36, 0.052), _SHANK, parent=knee)
    yield piece(f"{name}_hoof", CYLINDER, (x, 0.03, z + 0.008), (0.058, 0.06, 0.078), _BLACK, parent=knee)
