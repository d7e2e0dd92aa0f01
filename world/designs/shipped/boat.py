"""An open motor boat. Its origin is at the waterline."""

from protocol.actions import SaveBlueprint
from protocol.rides import Rideable, Seat, Seats
from protocol.values import AssetMaterial, WorldPosition
from world.designs.shipped.coachwork import CHROME, CREAM, GLASS, GLOW, IRON, tube
from world.designs.shipped.drawings import PLANKS
from world.designs.shipped.kit import BEVELED, CUBE, CYLINDER, PRISM, RIBBON, SPHERE, Paint, design, piece

_NAVY = Paint(AssetMaterial.BLUE, "#27507f")
_KEEL = Paint(AssetMaterial.RED, "#9d3a2e")
_DECKING = Paint(AssetMaterial.WOOD, "#c8955a", PLANKS, 1.25)
_TEAK = Paint(AssetMaterial.WOOD, "#8a5630")

# The starboard side, from the stern to the bow.
_SIDE = [(0.7, -1.8), (0.8, -0.8), (0.8, 0.3), (0.72, 0.9), (0.54, 1.45), (0.28, 1.87), (0.07, 2.08)]
_OUTLINE = [*_SIDE, *((-x, z) for x, z in reversed(_SIDE))]
_FOREDECK = [(x, z) for x, z in _OUTLINE if z > 0]
_SEAT_Y = 0.32


def boat() -> SaveBlueprint:
    # A ribbon's ends are square, so they meet in the middle of the transom.
    rim = [(0.0, _SIDE[0][1]), *_OUTLINE, (0.0, _SIDE[0][1])]
    pieces = [
        piece("keel", PRISM, (0, -0.28, 0), (0.62, 0.15, 0.86), _KEEL, path=_OUTLINE),
        piece("bilge", PRISM, (0, -0.14, 0), (0.86, 0.16, 0.94), _KEEL, path=_OUTLINE),
        piece("bottom", PRISM, (0, 0.01, 0), (0.98, 0.08, 0.99), _NAVY, path=_OUTLINE, solid=True),
        piece("boards", CUBE, (0, 0.08, -0.7), (1.36, 0.04, 2.1), _DECKING),
        piece("sides", RIBBON, (0, 0.3, 0), (0.06, 0.44, 1), CREAM, path=rim, solid=True),
        piece("stripe", RIBBON, (0, 0.38, 0), (0.08, 0.09, 1), _NAVY, path=rim),
        piece("gunwale", RIBBON, (0, 0.53, 0), (0.13, 0.05, 1), _TEAK, path=rim),
        piece("foredeck", PRISM, (0, 0.5, 0), (0.99, 0.07, 0.99), _DECKING, path=_FOREDECK, solid=True),
        piece("thwart", BEVELED, (0, 0.205, -0.38), (1.5, 0.23, 0.44), _NAVY),
        piece("backrest", BEVELED, (0, 0.52, -0.64), (1.4, 0.44, 0.1), _NAVY, pitch=-10),
        piece("locker", BEVELED, (0, 0.23, -1.55), (1.34, 0.28, 0.44), _TEAK),
        piece("windscreen", CUBE, (0, 0.74, 0.42), (1.3, 0.4, 0.015), GLASS, pitch=-24),
        piece("screen_rail", CUBE, (0, 0.2, 0), (1.35, 0.03, 0.03), CHROME, parent="windscreen"),
        piece(
            "pillar",
            CUBE,
            (-0.65, 0, 0),
            (0.035, 0.42, 0.035),
            CHROME,
            parent="windscreen",
            repeat=(2, (1.3, 0, 0)),
        ),
        tube("column", (0.34, 0.54, 0.34), (0.34, 0.72, 0.05), 0.04, IRON),
        piece("helm", CYLINDER, (0.34, 0.72, 0.05), (0.34, 0.03, 0.34), _TEAK, pitch=-58, tag="steering"),
        piece("helm_spoke", CUBE, (0, 0, 0), (0.3, 0.04, 0.06), CHROME, parent="helm"),
        piece("bow_light", SPHERE, (0, 0.6, 1.85), (0.11, 0.11, 0.15), GLOW, tag="lamp"),
        piece("motor", BEVELED, (0, 0.7, -1.92), (0.32, 0.34, 0.44), IRON),
        piece("motor_band", CUBE, (0, 0.7, -1.92), (0.33, 0.06, 0.3), CREAM),
        piece("leg", BEVELED, (0, 0.16, -1.93), (0.08, 0.8, 0.16), IRON),
        piece("screw", CYLINDER, (0, -0.18, -2.03), (0.06, 0.12, 0.06), CHROME, pitch=90, tag="propeller"),
        piece("blades", SPHERE, (0, -0.02, 0), (0.28, 0.025, 0.08), CHROME, parent="screw"),
    ]
    driver = Rideable("boat", WorldPosition(0.34, _SEAT_Y, -0.43))
    passenger = Seat("passenger", WorldPosition(-0.34, _SEAT_Y, -0.43))
    return design("Boat", "boat", pieces, driver, Seats((passenger,)))
