"""A door that asks for a code."""

from protocol.actions import SaveBlueprint
from protocol.components import Interactable
from protocol.values import AssetMaterial
from world.designs.shipped.kit import BEVELED, CUBE, PRISM, SPHERE, Paint, machine, piece
from world.designs.shipped.props import DOOR_HEIGHT_M, DOOR_WIDTH_M

_IRON = Paint(AssetMaterial.METAL, "#2f3a3c")
_PLATE = Paint(AssetMaterial.METAL, "#5f7f94")
_PANEL = Paint(AssetMaterial.METAL, "#4d697c")
_STEEL = Paint(AssetMaterial.METAL, "#aab1b6")
_LOCKED = Paint(AssetMaterial.RED, "#d8452f")


def keypad_door() -> SaveBlueprint:
    """The frame surrounds a doorway of the Door's size. The keypad goes through it, to show on both sides."""
    width, height, half = DOOR_WIDTH_M - 0.01, DOOR_HEIGHT_M - 0.005, 0.03
    outline = [(0.0, -half), (width, -half), (width, half), (0.0, half)]
    jamb, jamb_x = (0.3, DOOR_HEIGHT_M, 0.3), DOOR_WIDTH_M / 2 + 0.15
    lintel, panel = (DOOR_WIDTH_M + 0.7, 0.24, 0.36), (width - 0.44, 0.75, 0.08)
    keys = (0.04, 0.04, 0.38)
    pieces = [
        piece(
            "jamb", CUBE, (-jamb_x, jamb[1] / 2, 0), jamb, _IRON, solid=True, repeat=(2, (2 * jamb_x, 0, 0))
        ),
        piece("lintel", CUBE, (0, DOOR_HEIGHT_M + 0.12, 0), lintel, _IRON, solid=True),
        piece(
            "leaf", PRISM, (-width / 2, 0, 0), (1, height, 1), _PLATE, solid=True, tag="door", path=outline
        ),
        piece("panel", BEVELED, (width / 2, 0.6, 0), panel, _PANEL, parent="leaf", repeat=(2, (0, 1.0, 0))),
        piece("handle", BEVELED, (width - 0.11, 1.1, 0), (0.04, 0.3, 0.16), _STEEL, parent="leaf"),
        piece("keypad", BEVELED, (jamb_x, 1.3, 0), (0.22, 0.36, 0.36), _STEEL, tag="controls"),
        piece("lamp", SPHERE, (0, 0.12, 0), (0.16, 0.08, 0.46), _LOCKED, parent="keypad", tag="lamp"),
        *(
            piece(f"key_{row}", CUBE, (-0.06, y, 0), keys, _IRON, parent="keypad", repeat=(3, (0.06, 0, 0)))
            for row, y in enumerate((0.05, -0.01, -0.07, -0.13), 1)
        ),
    ]
    return machine("Keypad Door", "door", pieces, "/keypad_door.lua", Interactable("Use the keypad", 4))
