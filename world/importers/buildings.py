"""A shell and its doorway, as prisms."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise, product

import numpy as np
import shapely
from attrs import frozen
from shapely.geometry.base import BaseGeometry

from protocol.blueprints import AssetPart
from protocol.values import PrimitiveShape, WorldPosition
from world.designs.limits import MAX_DOWN_M, MAX_SIDEWAYS_M, SIZE_M
from world.importers.doorways import Doorway
from world.importers.outlines import prism_outlines
from world.importers.paints import FLOOR, FOUNDATION, Finish, Paint
from world.importers.sections import Section, path_from, sections_at
from world.importers.shells import FOOTING_M, Shell

# Origins and cuts are on whole metres, which costs a tile up to a metre of its reach on each side.
_WIDEST_TILE_M = 2 * MAX_SIDEWAYS_M - 4
_THINNEST_M = 0.001


@frozen
class _Slab:
    tag: str
    region: BaseGeometry
    bottom: float
    top: float
    paint: Paint


def building_sections(shell: Shell, doorway: Doorway | None, finish: Finish) -> Iterator[Section]:
    slabs = [slab for slab in _slabs(shell, doorway, finish) if slab.top - slab.bottom >= _THINNEST_M]
    west, south, east, north = shapely.total_bounds([slab.region for slab in slabs]).tolist()
    y = min(shell.base, min(slab.bottom for slab in slabs) + MAX_DOWN_M)
    for (left, right), (near, far) in product(_cuts(west, east), _cuts(south, north)):
        origin = WorldPosition(float((left + right) // 2), y, float((near + far) // 2))
        yield from sections_at(origin, list(_prisms(slabs, shapely.box(left, near, right, far), origin)))


def _slabs(shell: Shell, doorway: Doorway | None, finish: Finish) -> Iterator[_Slab]:
    floor: BaseGeometry = shell.footprint
    walls = shell.footprint.difference(shell.rooms)
    if doorway is not None:
        yield _Slab("lintel", walls.intersection(doorway.opening), doorway.head, shell.ceiling, finish.walls)
        yield from (_Slab("step", each.outline, each.bottom, each.top, FLOOR) for each in doorway.treads)
        walls = walls.difference(doorway.opening)
        if doorway.stairwell is not None:
            floor = floor.difference(doorway.stairwell)
    if shell.lowest_ground < shell.base - _THINNEST_M:
        yield _Slab("foundation", floor, shell.lowest_ground - FOOTING_M, shell.base, FOUNDATION)
    yield _Slab("floor", floor, shell.base, shell.floor, FLOOR)
    yield _Slab("wall", walls, shell.floor, shell.ceiling, finish.walls)
    yield _Slab("roof", shell.footprint, shell.ceiling, shell.top, finish.roof)


def _cuts(low: float, high: float) -> list[tuple[int, int]]:
    start, end = math.floor(low), math.ceil(high)
    count = math.ceil((end - start) / _WIDEST_TILE_M)
    return list(pairwise(start + (end - start) * index // count for index in range(count + 1)))


def _prisms(slabs: Sequence[_Slab], tile: BaseGeometry, origin: WorldPosition) -> Iterator[AssetPart]:
    # The foundation, the floor and the roof are usually one region, which is cut up once.
    outlines_of = cache(lambda region: prism_outlines(region.intersection(tile)))
    made: Counter[str] = Counter()
    for slab in slabs:
        courses = np.linspace(slab.bottom, slab.top, 1 + math.ceil((slab.top - slab.bottom) / SIZE_M.most))
        for outline, (bottom, top) in product(outlines_of(slab.region), pairwise(courses.tolist())):
            made[slab.tag] += 1
            yield AssetPart(
                id=f"{slab.tag}_{made[slab.tag]}",
                primitive=PrimitiveShape.PRISM,
                position=WorldPosition(0.0, round(bottom - origin.y, 9), 0.0),
                scale=WorldPosition(1.0, round(top - bottom, 9), 1.0),
                material=slab.paint.material,
                colour=slab.paint.colour,
                semantic_tag=slab.tag,
                solid=True,
                path=path_from(origin, outline),
            )
