"""From what a world stores to its terrain."""

from world.terrain.flat import FlatTerrain
from world.terrain.generated import GeneratedTerrain
from world.terrain.grid import GridTerrain
from world.terrain.packed_grid import HeightGrid
from world.terrain.source import Terrain, TerrainKind, TerrainSpec

GENERATOR_VERSION = 1


def make_terrain(spec: TerrainSpec) -> Terrain:
    if spec.generator_version != GENERATOR_VERSION:
        raise ValueError(
            f"this world's terrain needs generator version {spec.generator_version}, "
            f"and this release has version {GENERATOR_VERSION}"
        )
    match spec.kind:
        case TerrainKind.GENERATED:
            return GeneratedTerrain(spec.seed)
        case TerrainKind.FLAT:
            return FlatTerrain()
        case TerrainKind.GRID:
            if spec.grid is None:
                raise ValueError("this world's terrain is a height grid, but the grid is missing")
            return GridTerrain(HeightGrid.unpack(spec.grid))
