"""What goes by its rider's legs: a bicycle, a scooter and a skateboard."""

from collections.abc import Iterator

from protocol.actions import SaveBlueprint
from protocol.rides import Rideable
from protocol.values import AssetMaterial, WorldPosition
from world.designs.shipped.coachwork import (
    CHROME,
    CREAM,
    GLOW,
    IRON,
    LEATHER,
    RUBBER,
    SIDES,
    arch,
    sheet,
    tube,
    wheel,
)
from world.designs.shipped.kit import (
    BEVELED,
    CUBE,
    CYLINDER,
    PRISM,
    RIBBON,
    SPHERE,
    Paint,
    Piece,
    design,
    piece,
)

_TEAL = Paint(AssetMaterial.BLUE, "#1f8f96")
_YELLOW = Paint(AssetMaterial.YELLOW, "#f0b429")
_ORANGE = Paint(AssetMaterial.ORANGE, "#e8702a")
_MAPLE = Paint(AssetMaterial.WOOD, "#dcb47c")

_BICYCLE_WHEEL_M = 0.34
_BICYCLE_AXLE_Z = 0.54


def bicycle() -> SaveBlueprint:
    back, front = (0, _BICYCLE_WHEEL_M, -_BICYCLE_AXLE_Z), (0, _BICYCLE_WHEEL_M, _BICYCLE_AXLE_Z)
    bracket, collar, head = (0, 0.28, -0.05), (0, 0.72, -0.2), (0, 0.76, 0.4)
    pieces = [
        *_spoked_wheel("back", back[2], "wheel"),
        *_spoked_wheel("front", front[2], "front_wheel"),
        tube("seat_tube", bracket, (0, 0.82, -0.234), 0.04, _TEAL),
        tube("down_tube", bracket, head, 0.046, _TEAL),
        piece("top_tube", BEVELED, (0, 0.755, 0.09), (0.036, 0.04, 0.6), _TEAL, solid=True),
        piece("chain_guard", BEVELED, (0.05, 0.33, -0.27), (0.02, 0.1, 0.58), CREAM, solid=True),
        *(tube(f"stay_{side}", (sign * 0.05, *back[1:]), collar, 0.024, _TEAL) for side, sign in SIDES),
        tube("chain_stay", (-0.05, *back[1:]), bracket, 0.024, _TEAL),
        sheet("mudguard", 0, (0.07, 0.012), arch((back[2], back[1]), 0.37, range(-90, 61, 15)), CREAM),
        piece("saddle", SPHERE, (0, 0.82, -0.23), (0.18, 0.07, 0.28), LEATHER),
        piece("chainwheel", CYLINDER, bracket, (0.18, 0.05, 0.18), IRON, roll=90, tag="crank"),
        piece("spindle", CYLINDER, (0, 0, 0), (0.035, 0.18, 0.035), CHROME, parent="chainwheel"),
        piece("stem", CYLINDER, (0, 0.88, 0.36), (0.04, 0.4, 0.04), _TEAL, pitch=-18.4, tag="steering"),
        piece("crown", BEVELED, (0, -0.19, 0), (0.13, 0.04, 0.05), _TEAL, parent="stem"),
        piece(
            "fork",
            CYLINDER,
            (-0.05, -0.38, 0),
            (0.026, 0.4, 0.026),
            _TEAL,
            parent="stem",
            repeat=(2, (0.1, 0, 0)),
        ),
        piece("headlamp", SPHERE, (0, 0.02, 0.05), (0.08, 0.08, 0.09), GLOW, parent="stem", tag="lamp"),
        *_handlebar(0.2, 0.24, LEATHER),
    ]
    for side, sign in SIDES:
        arm, pedal = (sign * 0.075, -sign * 0.08, 0), (sign * 0.15, -sign * 0.13, 0)
        pieces += [
            piece(f"crank_{side}", CUBE, arm, (0.17, 0.014, 0.026), CHROME, parent="chainwheel"),
            piece(f"pedal_{side}", CYLINDER, pedal, (0.045, 0.1, 0.045), RUBBER, parent="chainwheel"),
        ]
    return design("Bicycle", "bicycle", pieces, Rideable("bicycle", WorldPosition(0.0, 0.85, -0.24)))


def _spoked_wheel(name: str, z: float, tag: str) -> Iterator[Piece]:
    radius, middle = _BICYCLE_WHEEL_M, (0, 0, 0)
    yield piece(name, CYLINDER, (0, radius, z), (0.06, 0.11, 0.06), CHROME, roll=90, tag=tag)
    corners = arch((0, 0), radius - 0.025, range(9, 360, 18))
    # A ribbon's ends are square, so they meet in the middle of a side.
    ring = [(0.0, corners[0][1]), *corners, (0.0, corners[0][1])]
    yield piece(f"{name}_tyre", RIBBON, middle, (0.058, 0.045, 1), RUBBER, parent=name, path=ring)
    for number in range(3):
        spoke = (0.012, 2 * radius - 0.08, 0.012)
        yield piece(
            f"{name}_spoke_{number}", CYLINDER, middle, spoke, CHROME, parent=name, yaw=60 * number, pitch=90
        )
    yield piece(f"{name}_reflector", BEVELED, (0, 0, 0.2), (0.09, 0.02, 0.035), _ORANGE, parent=name)


def _handlebar(up: float, reach: float, grips: Paint) -> Iterator[Piece]:
    """On a part named `stem`."""
    yield piece("handlebar", CYLINDER, (0, up, 0), (0.026, 2 * reach, 0.026), CHROME, parent="stem", roll=90)
    across = (2, (0, 2 * reach, 0))
    yield piece(
        "grip", CYLINDER, (0, -reach, 0), (0.04, 0.11, 0.04), grips, parent="handlebar", repeat=across
    )


def scooter() -> SaveBlueprint:
    size = (0.22, 0.045)
    pieces = [
        *wheel("back", 0, -0.4, size, "wheel"),
        *wheel("front", 0, 0.45, size, "front_wheel"),
        piece("deck", BEVELED, (0, 0.11, -0.01), (0.2, 0.05, 0.54), _YELLOW, solid=True),
        piece("tread", CUBE, (0, 0.135, -0.02), (0.15, 0.01, 0.44), RUBBER),
        piece("stay", CUBE, (-0.038, 0.11, -0.33), (0.016, 0.03, 0.18), _YELLOW, repeat=(2, (0.076, 0, 0))),
        sheet("brake", 0, (0.056, 0.012), arch((-0.4, 0.11), 0.13, range(-50, 91, 20)), _YELLOW),
        tube("neck", (0, 0.12, 0.22), (0, 0.32, 0.425), 0.05, _YELLOW),
        piece("stem", CYLINDER, (0, 0.65, 0.385), (0.036, 0.83, 0.036), CHROME, pitch=-7, tag="steering"),
        piece("headset", CYLINDER, (0, -0.33, 0), (0.064, 0.18, 0.064), _YELLOW, parent="stem"),
        piece(
            "fork",
            CUBE,
            (-0.036, -0.47, 0),
            (0.012, 0.18, 0.035),
            _YELLOW,
            parent="stem",
            repeat=(2, (0.072, 0, 0)),
        ),
        *_handlebar(0.415, 0.2, RUBBER),
    ]
    return design("Scooter", "scooter", pieces, Rideable("scooter", WorldPosition(0.0, 0.14, -0.08)))


def skateboard() -> SaveBlueprint:
    tip = [
        (-0.12, 0.0),
        (0.12, 0.0),
        (0.11, 0.07),
        (0.07, 0.125),
        (0.0, 0.145),
        (-0.07, 0.125),
        (-0.11, 0.07),
    ]
    pieces = [
        piece("deck", CUBE, (0, 0.11, 0), (0.24, 0.02, 0.55), _MAPLE, solid=True),
        piece("tread", CUBE, (0, 0.12, -0.155), (0.21, 0.006, 0.21), RUBBER, repeat=(2, (0, 0, 0.31))),
        piece("stripe", CUBE, (0, 0.12, 0), (0.21, 0.006, 0.06), _TEAL),
    ]
    for end, sign in (("back", -1), ("front", 1)):
        z, kick = sign * 0.22, (0, 0.1, sign * 0.275)
        pieces += [
            piece(f"{end}_kick", PRISM, kick, (1, 0.02, 1), _TEAL, yaw=90 - 90 * sign, pitch=-16, path=tip),
            piece(f"{end}_truck", BEVELED, (0, 0.07, z), (0.06, 0.07, 0.05), CHROME),
            piece(f"{end}_axle", CYLINDER, (0, 0.04, z), (0.02, 0.2, 0.02), CHROME, roll=90),
        ]
        for side, across in SIDES:
            pieces += wheel(f"{end}_{side}", across * 0.1, z, (0.08, 0.045), "wheel", _ORANGE)
    return design("Skateboard", "skateboard", pieces, Rideable("skateboard", WorldPosition(0.0, 0.123, 0.0)))
