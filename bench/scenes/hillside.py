"""`edinburgh` on a slope of 10%: the solids that the importer makes of its buildings, and their triangles."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from bench.contest import Size
from bench.scenes.old_town import OldTown
from protocol.limits import CHUNK_SIZE_M
from protocol.values import ChunkId
from world._spatial import Space
from world._triangulate import triangulate
from world.core.entity import Entity
from world.core.world import World
from world.designs.placement import prism_outline, vertical_extent
from world.storage.opening import WorldOptions, open_world


@frozen(eq=False)
class Hillside:
    side_m: int
    heights_mm: NDArray[np.int32]
    """Rows go north and columns east, 2 m apart, from the origin."""
    triangles: NDArray[np.float64]
    """The faces of every solid: n × 3 corners × (x, y, z)."""
    space: Space


def hillside(size: Size) -> Hillside:
    """The streets are left out, since they are draped and have no solids."""
    chunks, reach_m = (8, np.inf) if size is Size.FULL else (1, 30)
    side_m = chunks * int(CHUNK_SIZE_M)
    town = OldTown(reach_m)
    with TemporaryDirectory() as folder:
        slope = Path(folder, "slope.asc")
        slope.write_text(_slope_as_esri_grid())
        with open_world(WorldOptions(Path(folder, "world"), 7, str(slope), empty=True), None) as world:
            town.raise_buildings(world, Path(folder, "features.geojson"), (side_m / 2, side_m / 2))
            # With a border, so that no query needs the world once it is closed.
            around = range(-1, chunks + 1)
            for x in around:
                for z in around:
                    world.space.surface(x * CHUNK_SIZE_M, 0, z * CHUNK_SIZE_M)
            things = world.entities.touching(ChunkId(x, z) for x in around for z in around)
            triangles = np.vstack([faces for thing in things for faces in _prisms(world, thing)])
            return Hillside(side_m, _heights_mm(world, chunks), triangles, world.space)


def _slope_as_esri_grid() -> str:
    along = np.arange(-200, 1300, 100)
    rows = (" ".join(f"{50 + 0.06 * x + 0.08 * z:g}" for x in along) for z in along[::-1])
    header = f"ncols {len(along)}\nnrows {len(along)}\nxllcenter -200\nyllcenter -200\ncellsize 100\n"
    return header + "\n".join(rows)


def _heights_mm(world: World, chunks: int) -> NDArray[np.int32]:
    """A chunk's last row and column are the next one's first."""
    across = range(chunks + 1)
    tiles = [[world.ground.of(ChunkId(x, z)).heights_mm[:-1, :-1] for x in across] for z in across]
    points = chunks * len(tiles[0][0]) + 1
    return np.block(tiles)[:points, :points]


def _prisms(world: World, building: Entity) -> Iterator[NDArray[np.float64]]:
    """The importer turns nothing, and makes only prisms."""
    at = building.position
    for placed in world.entities.design(building).placement.parts:
        outline = np.array(prism_outline(placed.part))
        count, cap = len(outline), triangulate(outline)
        rings = [np.insert(outline, 1, y, axis=1) for y in vertical_extent(placed.part)]
        corners = np.vstack(rings) + np.array(
            [at.x + placed.pivot.x, at.y + placed.pivot.y, at.z + placed.pivot.z]
        )
        here, following = np.arange(count), (np.arange(count) + 1) % count
        walls = np.column_stack([here, following, following + count, here, following + count, here + count])
        yield corners[np.vstack([cap, cap + count, walls.reshape(-1, 3)])]
