"""Where a generated world's trees and rocks stand. Stored fellings are indices into this order."""

import numpy as np
from numpy.typing import NDArray

from protocol.limits import CHUNK_SIZE_M, HEIGHTMAP_SPACING_M
from protocol.values import BiomeType, ChunkId
from world.terrain.fields import Mask, length
from world.terrain.landscape import SPAWN_X_M, SPAWN_Z_M
from world.terrain.noise import hashed_words
from world.terrain.source import BIOMES, Natural, NaturalGround, NaturalKind

_SITES = 300
_MAX_NATURALS = 200
_BORDER_CM = 250
_APART_CM = 420
_SPAWN_CLEARING_M = 56.0
_LOWEST_GROUND_MM = 300
_STEEPEST_CELL_MM = 2_000

# Of a thousand sites in a biome, how many are offered a tree, and how many a rock.
_ODDS = {
    BiomeType.OCEAN: (0, 0),
    BiomeType.BEACH: (0, 12),
    BiomeType.GRASSLAND: (12, 9),
    BiomeType.FOREST: (985, 15),
    BiomeType.ROCK: (0, 90),
    BiomeType.SNOW: (0, 12),
}
_TREE_ODDS, _ROCK_ODDS = np.array([_ODDS[biome] for biome in BIOMES]).T


def scatter_naturals(seed: int, chunk: ChunkId, ground: NaturalGround) -> list[Natural]:
    """Throw sites at random, so that no grid shows, and keep those that suit the ground and have room."""
    words = hashed_words(f"{seed} naturals {chunk.x} {chunk.z}", 5 * _SITES).astype(np.int64)
    east_word, north_word, kind_word, yaw_word, scale_word = words.reshape(5, _SITES)
    span_cm = CHUNK_SIZE_M * 100 - 2 * _BORDER_CM + 1
    east_cm, north_cm = _BORDER_CM + east_word % span_cm, _BORDER_CM + north_word % span_cm
    x_m = (chunk.x * CHUNK_SIZE_M * 100 + east_cm) / 100.0
    z_m = (chunk.z * CHUNK_SIZE_M * 100 + north_cm) / 100.0

    cell_cm = HEIGHTMAP_SPACING_M * 100
    biome = ground.biomes[(north_cm + cell_cm // 2) // cell_cm, (east_cm + cell_cm // 2) // cell_cm]
    roll = kind_word % 1000
    is_tree = roll < _TREE_ODDS[biome]
    suited = roll < _TREE_ODDS[biome] + _ROCK_ODDS[biome]
    suited &= _are_firm(ground, north_cm // cell_cm, east_cm // cell_cm)
    suited &= length(x_m - SPAWN_X_M, z_m - SPAWN_Z_M) > _SPAWN_CLEARING_M

    sites = np.flatnonzero(suited)
    sites = sites[_have_room(east_cm[sites], north_cm[sites])][:_MAX_NATURALS]
    yaw_deg, scale = (yaw_word % 360).astype(np.float64), (70 + scale_word % 81) / 100.0
    kinds = [NaturalKind.TREE if tree else NaturalKind.ROCK for tree in is_tree[sites].tolist()]
    return list(map(Natural, kinds, *(column[sites].tolist() for column in (x_m, z_m, yaw_deg, scale))))


def _are_firm(ground: NaturalGround, rows: NDArray[np.int64], columns: NDArray[np.int64]) -> Mask:
    """Whether each heightmap cell is wholly dry, and level enough that a thing would not hang in the air."""
    corners_mm = ground.heights_mm[
        rows + np.array([[0], [0], [1], [1]]), columns + np.array([[0], [1], [0], [1]])
    ]
    lowest_mm = corners_mm.min(axis=0)
    firm: Mask = (lowest_mm >= _LOWEST_GROUND_MM) & (corners_mm.max(axis=0) - lowest_mm <= _STEEPEST_CELL_MM)
    return firm


def _have_room(east_cm: NDArray[np.int64], north_cm: NDArray[np.int64]) -> Mask:
    """Whether each site is clear of all earlier ones."""
    # Only sites that are close in order from west to east can crowd each other, so only those are paired.
    eastward = np.argsort(east_cm, kind="stable")
    ranks = np.arange(len(eastward))
    followers = np.searchsorted(east_cm[eastward], east_cm[eastward] + _APART_CM) - ranks - 1
    rank, gap = np.nonzero(np.arange(followers.max(initial=0)) < followers[:, None])
    first, second = eastward[rank], eastward[rank + gap + 1]
    across, along = east_cm[first] - east_cm[second], north_cm[first] - north_cm[second]
    crowded = across * across + along * along < _APART_CM * _APART_CM
    room = np.ones(len(eastward), np.bool_)
    room[np.maximum(first, second)[crowded]] = False
    return room
