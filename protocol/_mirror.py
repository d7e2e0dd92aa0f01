"""A client's copy of the chunks that it watches."""

from protocol.limits import CHUNK_SIZE_M, HEIGHTMAP_SPACING_M
from protocol.messages import ChunkSnapshot, EntityDelta, PropDelta
from protocol.snapshots import EntitySnapshot, HeightmapSnapshot, PropSnapshot
from protocol.values import ChunkId, EntityId


class Mirror:
    def __init__(self) -> None:
        self.heightmaps: dict[ChunkId, HeightmapSnapshot] = {}
        self.entities: dict[EntityId, EntitySnapshot] = {}
        self.props: dict[str, PropSnapshot] = {}
        self._homes: dict[EntityId, set[ChunkId]] = {}
        """A thing is in two chunks as it crosses a border, and in all those of a long lap."""

    def apply_snapshot(self, snapshot: ChunkSnapshot) -> None:
        self.forget(snapshot.chunk)
        self.heightmaps[snapshot.chunk] = snapshot.heightmap
        self.apply_delta(EntityDelta(snapshot.chunk, snapshot.entities, ()))

    def apply_delta(self, delta: EntityDelta) -> None:
        for entity in delta.updated:
            self.entities[entity.id] = entity
            self._homes.setdefault(entity.id, set()).add(delta.chunk)
        for removed in delta.removed:
            self._leave(removed, delta.chunk)

    def apply_props(self, delta: PropDelta) -> None:
        for removed in delta.removed:
            self.props.pop(removed, None)
        self.props.update((prop.id, prop) for prop in delta.added)

    def forget(self, chunk: ChunkId) -> None:
        if self.heightmaps.pop(chunk, None):
            for entity in [entity for entity, home in self._homes.items() if chunk in home]:
                self._leave(entity, chunk)

    def _leave(self, entity: EntityId, chunk: ChunkId) -> None:
        if homes := self._homes.get(entity):
            homes.discard(chunk)
            if not homes:
                del self.entities[entity], self._homes[entity]

    def ground_height(self, x_m: float, z_m: float) -> float:
        chunk = ChunkId.containing(x_m, z_m)
        if chunk not in self.heightmaps:
            raise LookupError(f"({x_m}, {z_m}) is in {chunk}, which is not being watched")
        heights, width = self.heightmaps[chunk].heights, self.heightmaps[chunk].resolution
        column, east = _cell(x_m - chunk.x * CHUNK_SIZE_M, width)
        row, north = _cell(z_m - chunk.z * CHUNK_SIZE_M, width)
        south_west, south_east = heights[row * width + column : row * width + column + 2]
        north_west, north_east = heights[(row + 1) * width + column : (row + 1) * width + column + 2]
        if east >= north:
            return south_west + (south_east - south_west) * east + (north_east - south_east) * north
        return south_west + (north_east - north_west) * east + (north_west - south_west) * north


def _cell(offset_m: float, resolution: int) -> tuple[int, float]:
    """Which cell along one axis, and how far across it, from 0 to 1."""
    cells = offset_m / HEIGHTMAP_SPACING_M
    index = min(int(cells), resolution - 2)
    return index, cells - index
