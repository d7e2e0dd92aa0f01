"""A glass door that opens by itself."""

from protocol.actions import SaveBlueprint
from protocol.components import PartChange
from protocol.motions import Proximity
from protocol.values import AssetMaterial
from world.designs.shipped.kit import CUBE, Paint, design, piece

_FRAME = Paint(AssetMaterial.METAL, "#4a5558")
_GLASS = Paint(AssetMaterial.WATER, "#bfe0ee66")
_LEAF_M = 1.0


def sliding_door() -> SaveBlueprint:
    """4.2 m wide. Its two leaves part to leave 2 m, and slide behind fixed panes."""
    pane = (_LEAF_M, 2.2, 0.04)
    pieces = [
        piece("post", CUBE, (-2.05, 1.11, 0), (0.1, 2.22, 0.2), _FRAME, solid=True, repeat=(2, (4.1, 0, 0))),
        piece("lintel", CUBE, (0, 2.32, 0), (4.24, 0.24, 0.24), _FRAME, solid=True),
        piece("pane", CUBE, (-1.5, 1.1, 0.05), pane, _GLASS, solid=True, tag="window", repeat=(2, (3, 0, 0))),
    ]
    changes = []
    for name, side in (("left", -1), ("right", 1)):
        pieces += [
            piece(name, CUBE, (side * _LEAF_M / 2, 1.1, -0.02), pane, _GLASS, solid=True, tag="door"),
            piece(f"{name}_stile", CUBE, (-side * 0.465, 0, 0), (0.06, 2.18, 0.06), _FRAME, parent=name),
            piece(f"{name}_rail", CUBE, (0, -1.02, 0), (0.96, 0.12, 0.05), _FRAME, parent=name),
        ]
        changes.append(PartChange(name, axis="x", slide_to=side * _LEAF_M, slide_rate=1.8))
    return design("Sliding Door", "door", pieces, Proximity(tuple(changes), range_meters=2.5))
