from collections.abc import Iterable
from typing import Protocol

from protocol.components import Transform
from protocol.values import ChunkId, WorldPosition

LONGEST_PIECE_M: float

class _Area(Protocol):
    @property
    def west(self) -> float: ...
    @property
    def south(self) -> float: ...
    @property
    def east(self) -> float: ...
    @property
    def north(self) -> float: ...

def chunk_at(x: float, z: float) -> ChunkId: ...
def shared(chunk: ChunkId) -> ChunkId:
    """The equal one that these functions give. As a key, it is found without being compared."""

def chunks_along(corners: list[tuple[float, float]], margin_m: float) -> frozenset[ChunkId]:
    """Those within the margin of the corners' `line_areas`."""

def chunks_near(areas: Iterable[_Area], margin_m: float = 0.0) -> frozenset[ChunkId]: ...
def chunks_within(west: float, south: float, east: float, north: float) -> frozenset[ChunkId]: ...
def chunks_listed(west: float, south: float, east: float, north: float) -> list[ChunkId]:
    """The same, in order of X and then of Z."""

def box_bounds(
    low: WorldPosition, high: WorldPosition, transform: Transform, scale: float
) -> tuple[float, float, float, float]:
    """West, south, east and north of a box in a design's frame, once it is in the world."""
