"""The finishes that the designs of a town and a graveyard share."""

from protocol.values import AssetMaterial
from world.designs.shipped.drawings import COBBLES, MASONRY, PLANKS, SHINGLES
from world.designs.shipped.kit import Paint

ASHLAR = Paint(AssetMaterial.STONE, "#cfc6b4", MASONRY)
RUBBLE = Paint(AssetMaterial.STONE, "#a39d90", MASONRY, 1.3)
DRESSED = Paint(AssetMaterial.STONE, "#c4bdae")
SETTS = Paint(AssetMaterial.STONE, "#b7ad9b", COBBLES)
FLAGS = Paint(AssetMaterial.STONE, "#c9bb9d", COBBLES, 0.7)
SLATES = Paint(AssetMaterial.STONE, "#66727f", SHINGLES)
TILES = Paint(AssetMaterial.RED, "#c2603f", SHINGLES)
TIMBER = Paint(AssetMaterial.WOOD, "#5e402a")
BOARDS = Paint(AssetMaterial.WOOD, "#b98c5a", PLANKS)
IRON = Paint(AssetMaterial.METAL, "#2f3a3c")
BRONZE = Paint(AssetMaterial.YELLOW, "#c9a23f")
LIT_GLASS = Paint(AssetMaterial.YELLOW, "#e6b85c")
SHRUB = Paint(AssetMaterial.LEAVES, "#43793f")
ROSES = Paint(AssetMaterial.RED, "#d9718a")
MARIGOLDS = Paint(AssetMaterial.YELLOW, "#e8c557")
