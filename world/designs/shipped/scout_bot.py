"""A small robot that fells trees."""

from protocol.actions import SaveBlueprint
from protocol.components import Energy, Interactable, Movement, ReadoutChange, Sensor
from protocol.values import AssetMaterial
from world.designs.shipped.kit import (
    BEVELED,
    CYLINDER,
    SPHERE,
    Paint,
    hung_from_parents,
    machine,
    piece,
    showing,
)

_SHELL = Paint(AssetMaterial.ORANGE, "#e8892b")
_CREAM = Paint(AssetMaterial.WHITE, "#f2ead8")
_RUBBER = Paint(AssetMaterial.BLACK, "#2b2e30")
_STEEL = Paint(AssetMaterial.METAL, "#aab1b6")
_EYE = Paint(AssetMaterial.BLUE, "#2aa7d6")
_BEACON = Paint(AssetMaterial.RED, "#d8452f")


def scout_bot() -> SaveBlueprint:
    track = (0.18, 0.28, 0.84)
    pieces = [
        piece("chassis", BEVELED, (0, 0.36, 0), (0.54, 0.44, 0.68), _SHELL, tag="body"),
        piece("left_track", BEVELED, (-0.32, 0.14, 0), track, _RUBBER, parent="chassis"),
        piece("right_track", BEVELED, (0.32, 0.14, 0), track, _RUBBER, parent="chassis"),
        piece("saw", CYLINDER, (0, 0.34, 0.44), (0.44, 0.02, 0.44), _STEEL, parent="chassis", tag="tool"),
        piece("head", BEVELED, (0, 0.7, 0.08), (0.4, 0.28, 0.34), _CREAM, parent="chassis", tag="head"),
        piece("left_eye", SPHERE, (-0.09, 0.72, 0.25), (0.11, 0.11, 0.06), _EYE, parent="head", tag="sensor"),
        piece("right_eye", SPHERE, (0.09, 0.72, 0.25), (0.11, 0.11, 0.06), _EYE, parent="head", tag="sensor"),
        piece("aerial", CYLINDER, (0.11, 0.96, 0), (0.02, 0.28, 0.02), _STEEL, parent="head"),
        piece("beacon", SPHERE, (0.11, 1.12, 0), (0.07, 0.07, 0.07), _BEACON, parent="aerial", tag="lamp"),
    ]
    abilities = Movement(1.2), Sensor(32, 16), Energy(480, 5), Interactable("Pause or resume")
    return showing(
        machine("ScoutBot", "robot", hung_from_parents(pieces), "/home/agent/forest_worker.lua", *abilities),
        battery=ReadoutChange("bar", "energy", "Battery"),
        felled=ReadoutChange(label="Trees felled", value=0, order=1),
        status=ReadoutChange(text="Resting", order=2),
    )
