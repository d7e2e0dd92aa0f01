"""Cutting pads and taking them away again, without moving the ground under what already stands."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from protocol.components import Transform
from protocol.limits import CHUNK_SIZE_M, HEIGHTMAP_RESOLUTION, HEIGHTMAP_SPACING_M
from protocol.values import EntityId
from world.core.area import Area
from world.core.entity import Entity
from world.core.records import Pad
from world.core.world import World
from world.terrain.pads import PAD_REACH_M, Footprint, pad_shape

Point = tuple[int, int]
"""A heightmap point's column and row, counted from the world's origin."""

_CELLS = CHUNK_SIZE_M // HEIGHTMAP_SPACING_M
_ON_THE_GROUND_M = 0.05


def cut_pad(world: World, holder: EntityId, footprint: Footprint, level_m: float) -> None:
    shape = pad_shape(footprint)
    rows, columns = np.nonzero(shape.pull)
    pull = shape.pull[rows, columns]
    columns, rows = columns + shape.first_column, rows + shape.first_row
    area = _area_of(columns, rows)
    protected = _protectors(world, area)
    is_free = np.array(
        [point not in protected for point in zip(columns.tolist(), rows.tolist(), strict=True)]
    )
    with _moving_the_ground(world, area):
        # Points on a border belong to both chunks, and both work out the same height for them.
        for chunk in area.grown(HEIGHTMAP_SPACING_M / 2).chunks():
            column, row = columns - chunk.x * _CELLS, rows - chunk.z * _CELLS
            here = is_free & (column >= 0) & (column <= _CELLS) & (row >= 0) & (row <= _CELLS)
            ground = world.ground.of(chunk)
            before = ground.heights_mm[row[here], column[here]]
            after = np.rint(before + (level_m * 1000 - before) * pull[here]).astype(np.int32)
            if (moved := after != before).any():
                points = (row[here] * HEIGHTMAP_RESOLUTION + column[here])[moved].astype(np.uint16)
                world.ground.set_pads(
                    chunk, (*ground.pads, Pad(world.next_serial(), holder, points, after[moved]))
                )


def lift_pads(world: World, holder: EntityId, stood_on: Area) -> None:
    """Undoes a demolished thing's pads. Points that something else stands over pass to that thing."""
    area = stood_on.grown(PAD_REACH_M)
    chunks = [
        chunk for chunk in area.chunks() if any(pad.holder == holder for pad in world.ground.of(chunk).pads)
    ]
    if not chunks:
        return
    protected = _protectors(world, area)
    with _moving_the_ground(world, area):
        for chunk in chunks:
            ground = world.ground.of(chunk)
            uppermost = {point: pad.holder for pad in ground.pads for point in pad.points.tolist()}
            inherited: defaultdict[EntityId, list[int]] = defaultdict(list)
            for point in (point for point, by in uppermost.items() if by == holder):
                row, column = divmod(point, HEIGHTMAP_RESOLUTION)
                if heir := protected.get((chunk.x * _CELLS + column, chunk.z * _CELLS + row)):
                    inherited[heir].append(point)
            pads = [pad for pad in ground.pads if pad.holder != holder]
            for heir, points in sorted(inherited.items()):
                heights_mm = ground.heights_mm.ravel()[points]
                pads.append(Pad(world.next_serial(), heir, np.array(points, np.uint16), heights_mm))
            world.ground.set_pads(chunk, tuple(pads))


def _area_of(columns: NDArray[np.intp], rows: NDArray[np.intp]) -> Area:
    west, south, east, north = (
        float(edge * HEIGHTMAP_SPACING_M) for edge in (columns.min(), rows.min(), columns.max(), rows.max())
    )
    return Area(west, south, east, north)


def _protectors(world: World, area: Area) -> dict[Point, EntityId]:
    """Each point in the area that is a corner of a cell under a standing solid, and whose solid that is."""
    column, row = int(area.west // HEIGHTMAP_SPACING_M) - 1, int(area.south // HEIGHTMAP_SPACING_M) - 1
    columns = int(area.east // HEIGHTMAP_SPACING_M) + 1 - column
    rows = int(area.north // HEIGHTMAP_SPACING_M) + 1 - row
    return {
        (x + east, z + north): EntityId(thing)
        for (x, z), thing in world.space.protectors(column, row, columns, rows).items()
        for east in (0, 1)
        for north in (0, 1)
    }


@contextmanager
def _moving_the_ground(world: World, area: Area) -> Iterator[None]:
    """Trees, rocks and whatever else only rests on the ground go up or down with it."""
    area = area.grown(HEIGHTMAP_SPACING_M)
    near = [*world.entities.naturals_within(area), *world.entities.movers_near(area)]
    loose = [(entity, _ground_under(world, entity)) for entity in near if not entity.is_travelling]
    yield
    for entity, before in loose:
        after, y = _ground_under(world, entity), entity.position.y
        if after != before and (abs(y - before) < _ON_THE_GROUND_M or before < y < after):
            world.entities.put(
                entity.having(evolve(entity[Transform], position=evolve(entity.position, y=after)))
            )
    world.entities.reseat_riders(area.chunks())


def _ground_under(world: World, entity: Entity) -> float:
    return world.space.ground(entity.position.x, entity.position.z)
