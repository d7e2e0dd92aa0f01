"""What woods are made of. Few parts, since they are drawn by the thousand, and sunk to suit a slope."""

from protocol.actions import SaveBlueprint
from protocol.values import AssetMaterial
from world.designs.shipped.kit import BEVELED, CONE, CYLINDER, SPHERE, Paint, design, piece

_BARK = Paint(AssetMaterial.WOOD, "#6a4b32")
_LEAVES = Paint(AssetMaterial.LEAVES, "#4c8540")
_SUNLIT_LEAVES = Paint(AssetMaterial.LEAVES, "#629a48")
_SHADED_LEAVES = Paint(AssetMaterial.LEAVES, "#3f7439")
_GRANITE = Paint(AssetMaterial.STONE, "#8f8d88")
_DARK_GRANITE = Paint(AssetMaterial.STONE, "#7b7a77")


def tree() -> SaveBlueprint:
    pieces = [
        piece("trunk", CYLINDER, (0, 1.6, 0), (0.44, 4.2, 0.44), _BARK, solid=True, tag="trunk"),
        piece("roots", CONE, (0, 0.4, 0), (0.9, 1.7, 0.9), _BARK),
        piece("crown", SPHERE, (0, 4.6, 0), (3.6, 3.0, 3.6), _LEAVES, tag="foliage"),
        piece("crown_top", SPHERE, (0.25, 5.8, -0.2), (2.4, 2.1, 2.4), _SUNLIT_LEAVES, tag="foliage"),
        piece("crown_east", SPHERE, (1.15, 3.8, 0.5), (2.2, 1.8, 2.2), _SHADED_LEAVES, tag="foliage"),
        piece("crown_west", SPHERE, (-1.1, 4.0, 0.6), (2.1, 1.8, 2.1), _SUNLIT_LEAVES, tag="foliage"),
        piece("crown_south", SPHERE, (-0.2, 3.9, -1.2), (2.2, 1.7, 2.0), _SHADED_LEAVES, tag="foliage"),
    ]
    return design("Tree", "tree", pieces)


def rock() -> SaveBlueprint:
    pieces = [
        piece("boulder", BEVELED, (0, 0.2, 0), (1.4, 1.3, 1.1), _GRANITE, yaw=20, solid=True, tag="body"),
        piece("crest", BEVELED, (-0.08, 0.5, 0.02), (1.1, 0.85, 1.0), _GRANITE, yaw=58, pitch=16, roll=-14),
        piece(
            "flank", BEVELED, (0.5, 0.08, -0.22), (0.85, 0.9, 0.9), _DARK_GRANITE, yaw=-24, pitch=20, roll=28
        ),
        piece("spur", BEVELED, (-0.52, 0, 0.34), (0.8, 0.8, 0.7), _DARK_GRANITE, yaw=40, pitch=-28, roll=18),
    ]
    return design("Rock", "rock", pieces)
