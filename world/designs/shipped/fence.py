"""A length of picket fence, which a car splinters."""

from protocol.actions import SaveBlueprint
from protocol.breaking import Breakable
from protocol.values import AssetMaterial
from world.designs.breaking import Pattern
from world.designs.shipped.kit import CUBE, Paint, design, piece

LENGTH_M = 3.0
"""Along X. Lengths built this far apart make one run."""

_TIMBER = Paint(AssetMaterial.WOOD, "#8a6239")
_WHITEWASH = Paint(AssetMaterial.WOOD, "#ece6d8")
# In short lengths, so that no one fragment takes every picket with it.
_RAIL, _RAILS = (0.69, 0.08, 0.05), (4, (0.69, 0, 0))
_MENDS_AFTER_S = 3_600.0
# Larger than a Ball.
_STOPS_UP_TO_M = 0.5


def fence() -> SaveBlueprint:
    """Too tall to jump. Its posts run into the ground, so that it stands on a slope."""
    pieces = [
        piece(
            "post", CUBE, (-1.44, 0.45, 0), (0.12, 1.5, 0.12), _TIMBER, solid=True, repeat=(2, (2.88, 0, 0))
        ),
        piece("low_rail", CUBE, (-1.035, 0.35, 0), _RAIL, _TIMBER, solid=True, repeat=_RAILS),
        piece("top_rail", CUBE, (-1.035, 0.85, 0), _RAIL, _TIMBER, solid=True, repeat=_RAILS),
        piece(
            "picket",
            CUBE,
            (-1.2, 0.6, 0.04),
            (0.14, 1.04, 0.03),
            _WHITEWASH,
            solid=True,
            repeat=(11, (0.24, 0, 0)),
        ),
    ]
    breakable = Breakable(
        Pattern.SPLINTER, repair_after_seconds=_MENDS_AFTER_S, min_size_meters=_STOPS_UP_TO_M
    )
    return design("Fence", "fence", pieces, breakable)
