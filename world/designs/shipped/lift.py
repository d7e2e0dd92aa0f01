"""A lift's car, and the button that calls it."""

from collections.abc import Iterator

from protocol.actions import SaveBlueprint
from protocol.components import Interactable, Movement, ReadoutChange, Sensor
from protocol.values import AssetMaterial
from world.designs.shipped.drawings import PLANKS
from world.designs.shipped.kit import (
    BEVELED,
    CONE,
    CUBE,
    CYLINDER,
    SPHERE,
    Paint,
    Piece,
    machine,
    piece,
    showing,
)

CAR_WIDTH_M = 2.2
FLOOR_M = 0.2
STOREY_M = 3.0
"""As in `lift.lua`."""

_BOARDS = Paint(AssetMaterial.WOOD, "#b98c5a", PLANKS)
_ENAMEL = Paint(AssetMaterial.METAL, "#2f6a5c")
_IRON = Paint(AssetMaterial.METAL, "#2f3a3c")
_BRASS = Paint(AssetMaterial.YELLOW, "#c9a23f")
_GLASS = Paint(AssetMaterial.WATER, "#bfe0ee55")
_GLOW = Paint(AssetMaterial.YELLOW, "#ffe29a")
_UNLIT = Paint(AssetMaterial.YELLOW, "#6b5a3a")


def lift() -> SaveBlueprint:
    """Nothing reaches past its floor, so it fits a shaft of that size."""
    slab, post, across = (CAR_WIDTH_M, FLOOR_M, CAR_WIDTH_M), (0.12, 2.3, 0.12), (2, (2.04, 0, 0))
    pieces = [
        piece("floor", CUBE, (0, FLOOR_M / 2, 0), slab, _BOARDS, solid=True, tag="floor"),
        piece("back_post", CUBE, (-1.02, 1.33, -1.02), post, _IRON, repeat=across),
        piece("front_post", CUBE, (-1.02, 1.33, 1.02), post, _IRON, repeat=across),
        *_side("back", 0, -1.02, 0),
        *_side("west", -1.02, 0, 90),
        *_side("east", 1.02, 0, 90),
        piece("roof", BEVELED, (0, 2.5, 0), (CAR_WIDTH_M, 0.16, CAR_WIDTH_M), _ENAMEL, tag="roof"),
        piece("cornice", CUBE, (0, 2.4, 0), (2.18, 0.06, 2.18), _BRASS),
        piece("cap", CONE, (0, 2.67, 0), (1.9, 0.2, 1.9), _ENAMEL),
        piece("finial", SPHERE, (0, 2.78, 0), (0.14, 0.14, 0.14), _BRASS),
        piece("light", SPHERE, (0, 2.37, 0), (0.4, 0.16, 0.4), _GLOW, tag="lamp"),
        piece("panel", BEVELED, (0.7, 1.38, -0.98), (0.22, 0.5, 0.05), _BRASS, tag="controls"),
        piece("key", SPHERE, (0, -0.14, 0.02), (0.08,) * 3, _GLOW, parent="panel", repeat=(3, (0, 0.14, 0))),
    ]
    car = machine("Lift", "lift", pieces, "/lift.lua", Movement(1.4), Interactable("Call the lift"))
    return showing(car, floor=ReadoutChange(text="Ground floor"))


def _side(name: str, x: float, z: float, yaw: float) -> Iterator[Piece]:
    yield piece(f"{name}_panel", CUBE, (x, 0.64, z), (1.94, 0.9, 0.05), _ENAMEL, yaw=yaw, tag="wall")
    yield piece(f"{name}_rail", CUBE, (x, 1.1, z), (1.93, 0.06, 0.09), _BRASS, yaw=yaw)
    yield piece(f"{name}_pane", CUBE, (x, 1.75, z), (1.98, 1.28, 0.02), _GLASS, yaw=yaw, tag="window")
    bar, step = (0.03, 1.3, 0.04), (2, (0.66, 0, 0))
    yield piece(f"{name}_bar", CUBE, (-0.33, 0, 0), bar, _IRON, parent=f"{name}_pane", repeat=step)


def call_button() -> SaveBlueprint:
    pieces = [
        piece("foot", CYLINDER, (0, 0.03, 0), (0.28, 0.06, 0.28), _IRON, tag="base"),
        piece("post", CYLINDER, (0, 0.55, 0), (0.07, 1.04, 0.07), _IRON),
        piece("case", BEVELED, (0, 1.18, 0), (0.22, 0.28, 0.14), _ENAMEL),
        piece("bezel", CYLINDER, (0, 1.18, 0.07), (0.15, 0.03, 0.15), _BRASS, pitch=90),
        piece("button", SPHERE, (0, 1.18, 0.085), (0.1, 0.1, 0.05), _GLOW, tag="controls"),
        piece("lamp", SPHERE, (0, 1.37, 0), (0.15, 0.15, 0.15), _UNLIT, tag="lamp"),
    ]
    return machine(
        "Call Button", "button", pieces, "/call_button.lua", Sensor(16, 8), Interactable("Call the lift", 3)
    )
