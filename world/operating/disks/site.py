"""Where a disk's props will stand, and what they will stand in place of. Finding out changes nothing."""

import math
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator

import numpy as np
from attrs import Factory, define

from protocol.limits import SEA_LEVEL_M
from protocol.values import ChunkId
from world.core.area import Area
from world.core.disks import PropRow
from world.core.entities import is_in_world
from world.core.entity import Entity
from world.core.outcome import Refusal
from world.core.props import area_of
from world.core.world import World
from world.disks.props import Placing, Prop
from world.rules.woods import PROP_CLEARING_M

MOST_CHUNKS = 16_384
MOST_CLEARED = 100_000

_PLACINGS_IN_A_PIECE = 16
_SAMPLED_EVERY_M = 0.5


@define
class Site:
    props: list[Prop] = Factory(list)
    rows: list[PropRow] = Factory(list)
    by_chunk: defaultdict[ChunkId, list[int]] = Factory(lambda: defaultdict(list))
    """The numbers of the props that cover part of each chunk, or nearly."""
    cleared: dict[ChunkId, list[Entity]] = Factory(dict)
    """The trees and rocks in their way, whether or not those stand."""

    def area_of(self, number: int) -> Area:
        row = self.rows[number]
        return Area(row.west, row.south, row.east, row.north)

    def near(self, area: Area) -> list[int]:
        numbers = {number for chunk in area.chunks() for number in self.by_chunk.get(chunk, ())}
        return [number for number in sorted(numbers) if self.area_of(number).overlaps(area)]


def survey(world: World, placings: Iterable[Placing]) -> Generator[None, None, Site]:
    site, cleared = Site(), 0
    for number, placing in enumerate(placings):
        chunks_before = len(site.by_chunk)
        yield from _enter(world, site, placing)
        if number % _PLACINGS_IN_A_PIECE == 0 or len(site.by_chunk) > chunks_before:
            yield
    for chunk, numbers in site.by_chunk.items():
        naturals = world.entities.generated_in(chunk)
        yield
        site.cleared[chunk] = _in_the_way(naturals, [site.props[number] for number in numbers])
        cleared += len(site.cleared[chunk])
        if cleared > MOST_CLEARED:
            raise Refusal(
                f"a disk may stand in place of {MOST_CLEARED:,} trees and rocks, and this needs more"
            )
        yield
        yield from world.entities.warm(chunk)
    return site


def corners_of(area: Area) -> list[tuple[float, float]]:
    return [
        (area.west, area.south),
        (area.east, area.south),
        (area.east, area.north),
        (area.west, area.north),
    ]


def _enter(world: World, site: Site, placing: Placing) -> Iterator[None]:
    number, name = len(site.props), placing.prop.snapshot.name
    area = Area(*placing.prop.bounds).grown(PROP_CLEARING_M)
    footing = placing.prop.corners(placing.footing) if placing.footing else []
    if not all(is_in_world(ChunkId.containing(*point)) for point in (*corners_of(area), *footing)):
        raise Refusal(f"{name!r} reaches beyond the edge of the world")
    prop = placing.prop.raised(_lowest_ground(world, placing))
    site.props.append(prop)
    site.rows.append(PropRow.of(prop))
    for chunk in area.chunks():
        if len(prop.plan) > 1:
            yield
            if not prop.overlaps(corners_of(area_of(chunk).grown(PROP_CLEARING_M))):
                continue
        site.by_chunk[chunk].append(number)
        if len(site.by_chunk) > MOST_CHUNKS:
            raise Refusal(f"a disk's buildings may stand on {MOST_CHUNKS:,} chunks, and these need more")


def _lowest_ground(world: World, placing: Placing) -> float:
    if placing.footing is None:
        return SEA_LEVEL_M
    west, south, east, north = placing.footing
    xs, zs = (
        np.linspace(low, high, math.ceil((high - low) / _SAMPLED_EVERY_M) + 1)
        for low, high in ((west, east), (south, north))
    )
    points = np.stack(placing.prop.to_world(xs, zs[:, np.newaxis]), axis=-1)
    return float(world.space.drape(points.reshape(-1, 2)).min())


def _in_the_way(naturals: list[Entity], props: list[Prop]) -> list[Entity]:
    if not naturals:
        return []
    xs, zs = np.array([(each.position.x, each.position.z) for each in naturals]).T
    is_met = np.zeros(len(naturals), bool)
    for prop in props:
        is_met |= prop.distances(xs, zs, PROP_CLEARING_M) <= PROP_CLEARING_M
    return [naturals[index] for index in np.flatnonzero(is_met)]
