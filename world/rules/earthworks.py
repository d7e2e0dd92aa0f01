"""Cutting pads and taking them away again, without moving the ground under what already stands."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from attrs import evolve
from numpy.typing import NDArray

from protocol.components import Transform
from protocol.limits import CHUNK_SIZE_M, HEIGHTMAP_RESOLUTION, HEIGHTMAP_SPACING_M, SEA_LEVEL_M
from protocol.rides import Riding
from protocol.values import ChunkId, EntityId
from world.core.area import Area
from world.core.entity import Entity
from world.core.outcome import Actor
from world.core.records import Pad
from world.core.tracks import can_move
from world.core.world import World
from world.disks.props import prop_address
from world.rules.land import may_build_on
from world.terrain.pads import Footprint, pad_shape

Point = tuple[int, int]
"""A heightmap point's column and row, counted from the world's origin."""

_CELLS = CHUNK_SIZE_M // HEIGHTMAP_SPACING_M
_CELL_DIAGONAL_M = HEIGHTMAP_SPACING_M * 2**0.5
_ON_THE_GROUND_M = 0.05
_NOBODY = ""


def cut_pad(world: World, builder: Actor, holder: EntityId, footprint: Footprint, level_m: float) -> None:
    shape = pad_shape(footprint)
    rows, columns = np.nonzero(shape.pull)
    pull = shape.pull[rows, columns]
    columns, rows = columns + shape.first_column, rows + shape.first_row
    area = _area_of(columns, rows)
    is_free = _may_be_moved(world, builder, columns, rows) & (_protectors(world, columns, rows) == _NOBODY)
    with _moving_the_ground(world, area):
        # Points on a border belong to both chunks, and both work out the same height for them.
        for chunk in area.grown(HEIGHTMAP_SPACING_M / 2).chunks():
            column, row = columns - chunk.x * _CELLS, rows - chunk.z * _CELLS
            here = is_free & _is_in(chunk, columns, rows)
            ground = world.ground.of(chunk)
            before = ground.heights_mm[row[here], column[here]]
            after = np.rint(before + (level_m * 1000 - before) * pull[here]).astype(np.int32)
            # Digging must not let the sea in.
            after = np.maximum(after, np.minimum(before, round(SEA_LEVEL_M * 1000)))
            if (moved := after != before).any():
                points = (row[here] * HEIGHTMAP_RESOLUTION + column[here])[moved].astype(np.uint16)
                world.ground.set_pads(
                    chunk, (*ground.pads, Pad(world.next_serial(), holder, points, after[moved]))
                )


def lift_pads(world: World, builder: Actor | None, gone: Entity) -> None:
    """Undoes the pads of a thing that has gone. Points that something else stands over pass to that thing."""
    _lift(world, builder, gone.id, can_move(gone))


def lift_disk_pads(world: World, disk: str) -> None:
    """Undoes those that had passed to a disk's props, where none stands any longer."""
    _lift(world, None, _holder_for(disk), False)


def _holder_for(disk: str) -> EntityId:
    return EntityId(f"disk {disk}")


def _lift(world: World, builder: Actor | None, holder: EntityId, could_move: bool) -> None:
    chunks = world.store.chunks_padded_by(holder)
    # A thing that can move cuts no pads. It inherited its points, from somebody who could have undone them then.
    serials = [pad.serial for chunk in chunks for pad in world.ground.of(chunk).pads if pad.holder == holder]
    allowed_at = min(serials, default=0) if could_move else 0
    for chunk in chunks:
        ground = world.ground.of(chunk)
        uppermost = np.zeros(ground.heights_mm.size, bool)
        for pad in ground.pads:
            uppermost[pad.points] = pad.holder == holder
        points = np.flatnonzero(uppermost)
        pads = [pad for pad in ground.pads if pad.holder != holder]
        if not len(points):
            world.ground.set_pads(chunk, tuple(pads))
            continue
        rows, columns = np.divmod(points, HEIGHTMAP_RESOLUTION)
        columns, rows = columns + chunk.x * _CELLS, rows + chunk.z * _CELLS
        heirs = _protectors(world, columns, rows)
        heirs[~_may_be_moved(world, builder, columns, rows, allowed_at)] = holder
        for heir in sorted(set(heirs.tolist()) - {_NOBODY}):
            left = points[heirs == heir]
            pads.append(
                Pad(world.next_serial(), heir, left.astype(np.uint16), ground.heights_mm.ravel()[left])
            )
        with _moving_the_ground(world, _area_of(columns, rows)):
            world.ground.set_pads(chunk, tuple(pads))


def lay_pad_again(world: World, chunk: ChunkId, pad: Pad) -> None:
    """Puts a lifted pad back in its old place among the others, short of moving the ground under what stands."""
    ground = world.ground.of(chunk)
    rows, columns = np.divmod(pad.points.astype(np.intp), HEIGHTMAP_RESOLUTION)
    columns, rows = columns + chunk.x * _CELLS, rows + chunk.z * _CELLS
    area = _area_of(columns, rows)
    is_covered = np.zeros(ground.heights_mm.size, bool)
    for later in ground.pads:
        is_covered[later.points] |= later.serial > pad.serial
    is_free = is_covered[pad.points] | (ground.heights_mm.ravel()[pad.points] == pad.heights_mm)
    is_free |= _protectors(world, columns, rows) == _NOBODY
    if is_free.any():
        pad = evolve(pad, points=pad.points[is_free], heights_mm=pad.heights_mm[is_free])
        with _moving_the_ground(world, area):
            world.ground.set_pads(chunk, tuple(sorted((*ground.pads, pad), key=lambda each: each.serial)))


def _may_be_moved(
    world: World,
    builder: Actor | None,
    columns: NDArray[np.intp],
    rows: NDArray[np.intp],
    allowed_at: int = 0,
) -> NDArray[np.bool_]:
    """A point on a border belongs to the chunks on both sides. Claims older than `allowed_at` have consented."""
    allowed = np.ones(len(columns), bool)
    if builder is None:
        return allowed
    for chunk in _area_of(columns, rows).grown(HEIGHTMAP_SPACING_M / 2).chunks():
        claim = world.store.claim_over(chunk)
        if not (may_build_on(world, builder, chunk) or (claim and claim.serial < allowed_at)):
            allowed &= ~_is_in(chunk, columns, rows)
    return allowed


def _is_in(chunk: ChunkId, columns: NDArray[np.intp], rows: NDArray[np.intp]) -> NDArray[np.bool_]:
    column, row = columns - chunk.x * _CELLS, rows - chunk.z * _CELLS
    return (column >= 0) & (column <= _CELLS) & (row >= 0) & (row <= _CELLS)


def _area_of(columns: NDArray[np.intp], rows: NDArray[np.intp]) -> Area:
    west, south, east, north = (
        float(edge * HEIGHTMAP_SPACING_M) for edge in (columns.min(), rows.min(), columns.max(), rows.max())
    )
    return Area(west, south, east, north)


def _protectors(world: World, columns: NDArray[np.intp], rows: NDArray[np.intp]) -> NDArray[np.object_]:
    """For each point, whose standing solid is over a cell that it is a corner of, or `_NOBODY`."""
    west, south = int(columns.min()) - 1, int(rows.min()) - 1
    wide, deep = int(columns.max()) + 1 - west, int(rows.max()) + 1 - south
    cells = world.space.protectors(west, south, wide, deep)
    props = {thing for thing in set(cells.values()) if prop_address(thing)}
    over_cells = np.full((deep, wide), _NOBODY, object)
    for (x, z), thing in cells.items():
        if thing not in props:
            over_cells[z - south, x - west] = thing
    found = np.full(len(columns), _NOBODY, object)
    # A point goes with the first of its cells that has anything over it.
    for east, north in ((0, 0), (-1, 0), (0, -1), (-1, -1)) if cells else ():
        found = np.where(found == _NOBODY, over_cells[rows + north - south, columns + east - west], found)
    if under_props := _under_props(world, _area_of(columns, rows)):
        found[:] = list(map(under_props.get, zip(columns.tolist(), rows.tolist(), strict=True), found))
    return found


def _under_props(world: World, area: Area) -> dict[Point, EntityId]:
    """A prop's height is fixed, so the ground that it stands on is too."""
    found: dict[Point, EntityId] = {}
    for prop in world.props.within(area.grown(_CELL_DIAGONAL_M)):
        if prop.is_solid and (address := prop_address(prop.snapshot.id)):
            xs = np.arange(area.west, area.east + 1, HEIGHTMAP_SPACING_M)
            for z in np.arange(area.south, area.north + 1, HEIGHTMAP_SPACING_M).tolist():
                is_under = prop.distances(xs, np.full_like(xs, z), _CELL_DIAGONAL_M) < _CELL_DIAGONAL_M
                for x in xs[is_under].tolist():
                    found[round(x / HEIGHTMAP_SPACING_M), round(z / HEIGHTMAP_SPACING_M)] = _holder_for(
                        address[0]
                    )
    return found


@contextmanager
def _moving_the_ground(world: World, area: Area) -> Iterator[None]:
    """Trees, rocks and whatever else only rests on the ground go up or down with it."""
    area = area.grown(HEIGHTMAP_SPACING_M)
    near = [*world.entities.naturals_within(area), *world.entities.movers_near(area)]
    loose = [
        (entity, _ground_under(world, entity))
        for entity in near
        if not (entity.is_travelling or entity.has(Riding))
    ]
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
