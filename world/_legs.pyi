from protocol.components import Transform
from protocol.rides import Drive, Riding
from protocol.values import ChunkId
from world.core.tracks import Stretch

def transform_on(drive: Drive, riding: Riding | None, ticks: int) -> Transform:
    """The vehicle's, or with `riding` that of somebody aboard."""

def figures_at(
    drive: Drive, ticks: int
) -> tuple[float, float, float, float, float, float, float, float | None]:
    """X, Y, Z, heading, speed, slip, the slope the way it goes, and its speed upward unless it is on the ground."""

def end_ticks(drive: Drive) -> int: ...
def leaving_ticks(drive: Drive, latest: int) -> int:
    """When it leaves the chunk that it starts in, or else `latest`."""

def corners_ahead(drive: Drive, riding: Riding | None, ticks: int) -> list[tuple[float, float]]: ...
def chunks_of(drive: Drive, riding: Riding | None, margin: float) -> frozenset[ChunkId]:
    """Those within the margin of the box round the leg."""

def stretches_of(drive: Drive, riding: Riding | None) -> list[Stretch]: ...
def packed_stretches_of(drive: Drive, riding: Riding | None) -> bytes: ...
