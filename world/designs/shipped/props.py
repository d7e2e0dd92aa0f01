"""Small things that stand about."""

from protocol.actions import SaveBlueprint
from protocol.components import Interactable, Inventory, PartChange, Physics
from protocol.rides import Seat, Seats
from protocol.values import AssetMaterial, WorldPosition
from world.designs.shipped.drawings import PLANKS
from world.designs.shipped.kit import BEVELED, CONE, CUBE, CYLINDER, PRISM, SPHERE, Paint, design, piece

_IRON = Paint(AssetMaterial.METAL, "#2f3a3c")
_STEEL = Paint(AssetMaterial.METAL, "#aab1b6")
_STONE = Paint(AssetMaterial.STONE, "#9b968c")
_GLOW = Paint(AssetMaterial.YELLOW, "#ffe29a")
_BEACON = Paint(AssetMaterial.ORANGE, "#f0802a")
_SLATS = Paint(AssetMaterial.WOOD, "#c79a5f", PLANKS, 1.25)
_BATTEN = Paint(AssetMaterial.WOOD, "#8a6239")
_PAPER = Paint(AssetMaterial.WOOD, "#b98f5c")
_RUBBER = Paint(AssetMaterial.RED, "#d8452f")
_STRIPE = Paint(AssetMaterial.WHITE, "#f6f1e6")
_OAK = Paint(AssetMaterial.WOOD, "#9a6a3c", PLANKS)
_BRASS = Paint(AssetMaterial.YELLOW, "#c9a23f")

DOOR_WIDTH_M = 1.4
DOOR_HEIGHT_M = 2.2


def street_lamp() -> SaveBlueprint:
    pieces = [
        piece("plinth", CYLINDER, (0, 0.2, 0), (0.26, 1.0, 0.26), _IRON, solid=True, tag="base"),
        piece("taper", CONE, (0, 0.9, 0), (0.26, 0.4, 0.26), _IRON),
        piece("post", CYLINDER, (0, 1.85, 0), (0.1, 2.4, 0.1), _IRON, solid=True, tag="mast"),
        piece("knop", SPHERE, (0, 2.85, 0), (0.17, 0.12, 0.17), _IRON),
        piece("tray", CUBE, (0, 3.06, 0), (0.36, 0.04, 0.36), _IRON),
        piece("light", CUBE, (0, 3.28, 0), (0.27, 0.4, 0.27), _GLOW, tag="lamp"),
        piece("back_bar", CUBE, (-0.14, 3.28, -0.14), (0.03, 0.42, 0.03), _IRON, repeat=(2, (0.28, 0, 0))),
        piece("front_bar", CUBE, (-0.14, 3.28, 0.14), (0.03, 0.42, 0.03), _IRON, repeat=(2, (0.28, 0, 0))),
        piece("hood", CONE, (0, 3.61, 0), (0.56, 0.26, 0.56), _IRON),
        piece("finial", SPHERE, (0, 3.75, 0), (0.08, 0.1, 0.08), _IRON),
    ]
    return design("Street Lamp", "lamp", pieces)


def survey_post() -> SaveBlueprint:
    pieces = [
        piece("base", BEVELED, (0, 0.1, 0), (0.6, 0.2, 0.6), _STONE, solid=True, tag="base"),
        piece(
            "mast", CYLINDER, (0, 1.0, 0), (0.12, 1.8, 0.12), _STEEL, parent="base", solid=True, tag="mast"
        ),
        piece("lamp", SPHERE, (0, 1.0, 0), (0.28, 0.28, 0.28), _BEACON, parent="mast", tag="lamp"),
    ]
    return design("SurveyPost", "building", pieces)


def crate() -> SaveBlueprint:
    """0.8 m each way. Its battens stand a little proud of the solid box."""
    across_x, across_z, up = (2, (0.74, 0, 0)), (2, (0, 0, 0.74)), (2, (0, 0.7, 0))
    upright, rail_x, rail_z = (0.1, 0.79, 0.1), (0.64, 0.08, 0.09), (0.09, 0.08, 0.64)
    pieces = [
        piece("box", CUBE, (0, 0.4, 0), (0.8, 0.8, 0.8), _SLATS, solid=True, tag="body"),
        piece("back_corner", CUBE, (-0.37, 0, -0.37), upright, _BATTEN, parent="box", repeat=across_x),
        piece("front_corner", CUBE, (-0.37, 0, 0.37), upright, _BATTEN, parent="box", repeat=across_x),
        piece("low_rail", CUBE, (0, -0.35, -0.37), rail_x, _BATTEN, parent="box", repeat=across_z),
        piece("high_rail", CUBE, (0, 0.35, -0.37), rail_x, _BATTEN, parent="box", repeat=across_z),
        piece("west_rail", CUBE, (-0.37, -0.35, 0), rail_z, _BATTEN, parent="box", repeat=up),
        piece("east_rail", CUBE, (0.37, -0.35, 0), rail_z, _BATTEN, parent="box", repeat=up),
        piece("brace", CUBE, (0, 0, 0), (0.92, 0.08, 0.82), _BATTEN, parent="box", roll=45),
        piece("side_brace", CUBE, (0, 0, 0), (0.82, 0.08, 0.92), _BATTEN, parent="box", pitch=45),
    ]
    return design("Crate", "crate", pieces, Physics(), Inventory(slots=16))


def parcel() -> SaveBlueprint:
    """Holds what lay in a building that has gone. It is not solid, so it traps nobody."""
    pieces = [
        piece("wrapping", BEVELED, (0, 0.15, 0), (0.5, 0.3, 0.4), _PAPER, tag="body"),
        piece("string", CUBE, (0, 0.005, 0), (0.51, 0.3, 0.02), _STRIPE, parent="wrapping"),
        piece("cross_string", CUBE, (0, 0.007, 0), (0.02, 0.3, 0.41), _STRIPE, parent="wrapping"),
    ]
    return design("Parcel", "parcel", pieces, Physics(floats=True), Inventory(slots=64))


def bench() -> SaveBlueprint:
    """For three, whose seats are named as they would name them."""
    ends = (2, (1.76, 0, 0))
    pieces = [
        piece("seat", CUBE, (0, 0.425, 0.03), (1.86, 0.05, 0.44), _SLATS, solid=True, tag="seat"),
        piece("front_leg", CUBE, (-0.88, 0.27, 0.2), (0.06, 0.74, 0.06), _IRON, solid=True, repeat=ends),
        piece("back_leg", CUBE, (-0.88, 0.4, -0.23), (0.06, 1.0, 0.06), _IRON, solid=True, repeat=ends),
        piece("bearer", CUBE, (-0.88, 0.38, -0.01), (0.04, 0.05, 0.42), _IRON, repeat=ends),
        piece("arm", BEVELED, (-0.88, 0.65, 0.01), (0.08, 0.04, 0.52), _BATTEN, repeat=ends),
        piece(
            "slat",
            BEVELED,
            (0, 0.57, -0.19),
            (1.86, 0.1, 0.035),
            _SLATS,
            solid=True,
            repeat=(3, (0, 0.135, 0)),
        ),
    ]
    places = (("left", -0.56), ("middle", 0.0), ("right", 0.56))
    seats = Seats(tuple(Seat(name, WorldPosition(x, 0.45, -0.03)) for name, x in places))
    return design("Bench", "bench", pieces, seats)


def ball() -> SaveBlueprint:
    """0.3 m across, with a stripe to show its spin."""
    pieces = [
        piece("ball", SPHERE, (0, 0.15, 0), (0.3, 0.3, 0.3), _RUBBER, tag="body"),
        piece("stripe", CYLINDER, (0, 0, 0), (0.3, 0.06, 0.3), _STRIPE, parent="ball"),
    ]
    physics = Physics(restitution=0.6, friction=0.4, rolling_resistance=0.05, floats=True)
    return design("Ball", "ball", pieces, physics)


def door() -> SaveBlueprint:
    """Centred on its origin, and opening toward −Z. The leaf is a prism, whose pivot can be its hinge."""
    width, height, half = DOOR_WIDTH_M - 0.01, DOOR_HEIGHT_M - 0.005, 0.03
    outline = [(0.0, -half), (width, -half), (width, half), (0.0, half)]
    strap, knob = (0.5, 0.07, 0.08), (0.07, 0.07, 0.07)
    pieces = [
        piece("leaf", PRISM, (-width / 2, 0, 0), (1, height, 1), _OAK, solid=True, tag="door", path=outline),
        piece("hinge", CUBE, (0.26, 0.35, 0), strap, _IRON, parent="leaf", repeat=(2, (0, 1.5, 0))),
        piece("spindle", CUBE, (width - 0.14, 1.05, 0), (0.03, 0.03, 0.14), _BRASS, parent="leaf"),
        piece("knob", SPHERE, (0, 0, -0.08), knob, _BRASS, parent="spindle", repeat=(2, (0, 0, 0.16))),
    ]
    swing = PartChange("leaf", turn_to=82, turn_rate=140)
    return design("Door", "door", pieces, Interactable("Open", 4, (swing,), and_back_after_seconds=25))
