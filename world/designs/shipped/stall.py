"""A stall that sells apples."""

from collections.abc import Iterator

from protocol.actions import SaveBlueprint
from protocol.components import Interactable, Inventory, Item, ReadoutChange
from protocol.values import AssetMaterial
from world.designs.shipped.drawings import PLANKS
from world.designs.shipped.kit import CUBE, CYLINDER, SPHERE, Paint, Piece, machine, piece, showing

_APPLES = 500
_STRIPES = 7
_STRIPE_M = 0.4

_TIMBER = Paint(AssetMaterial.WOOD, "#5e402a")
_SLATS = Paint(AssetMaterial.WOOD, "#c79a5f", PLANKS, 1.25)
_TRAY = Paint(AssetMaterial.WOOD, "#8a6239")
_CANVAS = (Paint(AssetMaterial.RED, "#c8453a"), Paint(AssetMaterial.WHITE, "#f6f1e6"))
_RED_APPLE = Paint(AssetMaterial.RED, "#cf3127")
_GREEN_APPLE = Paint(AssetMaterial.LEAVES, "#8fbf3f")


def market_stall() -> SaveBlueprint:
    across = (2, (2.44, 0, 0))
    pieces = [
        piece("counter", CUBE, (0, 0.42, 0.2), (2.4, 0.84, 0.8), _SLATS, solid=True, tag="counter"),
        piece("top", CUBE, (0, 0.86, 0.22), (2.6, 0.06, 0.96), _TIMBER),
        piece(
            "front_post", CUBE, (-1.22, 1.11, 0.58), (0.09, 2.42, 0.09), _TIMBER, solid=True, repeat=across
        ),
        piece("back_post", CUBE, (-1.22, 1.31, -0.8), (0.09, 2.82, 0.09), _TIMBER, solid=True, repeat=across),
        piece("back_rail", CUBE, (0, 2.55, -0.8), (2.44, 0.08, 0.06), _TIMBER),
        *_tray("left", -0.76, _RED_APPLE),
        *_tray("middle", 0, _GREEN_APPLE),
        *_tray("right", 0.76, _RED_APPLE),
        *_awning(),
    ]
    stock = Inventory(items=(Item("apple", _APPLES),))
    stall = machine("Market Stall", "stall", pieces, "/market_stall.lua", stock, Interactable("Buy", 5))
    return showing(stall, stock=ReadoutChange(label="For sale", text=f"apple × {_APPLES}"))


def _tray(name: str, x: float, apple: Paint) -> Iterator[Piece]:
    """Tilted toward the buyer."""
    tray, size, along = f"{name}_tray", (0.14, 0.13, 0.14), (4, (0.15, 0, 0))
    yield piece(tray, CUBE, (x, 0.92, 0.3), (0.68, 0.16, 0.54), _TRAY, pitch=14)
    for row, z in (("back", -0.16), ("middle", 0), ("front", 0.16)):
        at = (-0.225, 0.12, z)
        yield piece(f"{name}_{row}_apple", SPHERE, at, size, apple, parent=tray, tag="goods", repeat=along)


def _awning() -> Iterator[Piece]:
    for number in range(_STRIPES):
        x, canvas = (number - _STRIPES // 2) * _STRIPE_M, _CANVAS[number % 2]
        yield piece(
            f"awning_{number}", CUBE, (x, 2.5, 0), (_STRIPE_M, 0.04, 2.1), canvas, pitch=16, tag="roof"
        )
        scallop = (_STRIPE_M - 0.01, 0.02, 0.24)
        yield piece(f"scallop_{number}", CYLINDER, (x, 2.17, 1.01), scallop, canvas, pitch=90)
