"""The machine that an agent thinks on."""

from protocol.actions import SaveBlueprint
from protocol.components import Computer
from protocol.values import AssetMaterial
from world.designs.shipped.kit import BEVELED, CUBE, CYLINDER, SPHERE, Paint, design, piece

AGENT_HOME = "Agent Home"

_STONE = Paint(AssetMaterial.STONE, "#9a968c")
_CASE = Paint(AssetMaterial.METAL, "#3c4f63")
_SCREEN = Paint(AssetMaterial.BLUE, "#8fe0e8")


def agent_home() -> SaveBlueprint:
    """Nothing in it is solid, since it is put wherever there is room and must never be in the way."""
    pieces = [
        piece("plinth", CYLINDER, (0, 0, 0), (0.7, 0.4, 0.7), _STONE),
        piece("case", BEVELED, (0, 0.7, 0), (0.44, 1.0, 0.34), _CASE),
        piece("screen", CUBE, (0, 0.95, 0.17), (0.3, 0.24, 0.03), _SCREEN),
        piece("aerial", CYLINDER, (0.12, 1.38, 0), (0.02, 0.4, 0.02), _CASE),
        piece("tip", SPHERE, (0.12, 1.6, 0), (0.08, 0.08, 0.08), _SCREEN),
    ]
    return design(AGENT_HOME, "agent_home", pieces, Computer(256 * 1024))
