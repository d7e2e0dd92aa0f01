"""What any kind of terrain gives the world."""

import enum
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from protocol.values import BiomeType, ChunkId, WorldPosition

BIOMES = tuple(BiomeType)


@frozen(eq=False)
class NaturalGround:
    """One chunk before any pad: 65 × 65 arrays, indexed [row, column] with rows going north."""

    heights_mm: NDArray[np.int32]
    biomes: NDArray[np.uint8]
    """Indices into `BIOMES`."""


class NaturalKind(enum.StrEnum):
    """Each value is the name of the shipped design that such a thing is drawn from."""

    TREE = "Tree"
    ROCK = "Rock"


@frozen
class Natural:
    """A tree or a rock, in world metres. Its solids stay within its own chunk."""

    kind: NaturalKind
    x: float
    z: float
    yaw_deg: float
    scale: float


class TerrainKind(enum.StrEnum):
    GENERATED = "generated"
    FLAT = "flat"
    GRID = "grid"


@frozen
class TerrainSpec:
    """All that a world stores in order to have the same terrain for ever."""

    kind: TerrainKind
    seed: int
    generator_version: int
    grid: bytes | None = None
    """For a grid: its samples and spacing, packed, so that the file is never needed again."""


class Terrain(Protocol):
    @property
    def spawn(self) -> WorldPosition: ...

    def ground(self, chunk: ChunkId) -> NaturalGround: ...

    def naturals(self, chunk: ChunkId, ground: NaturalGround) -> Sequence[Natural]:
        """Always the same things in the same order: a felling is stored as an index into this."""
        ...
