"""`navigate_entity` through a real town: how long it takes, and the longest that it holds up the world."""

import gc
import math
import statistics
import time
from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import shapely
from attrs import frozen

from bench.contest import Disagreement, Gauge, Reading, Size
from bench.scenes.old_town import CLEARANCE_M, OldTown, Spot
from bench.scenes.workshop import Workshop
from protocol.actions import NavigateEntity, TakeBody, TeleportEntity
from protocol.components import Journey
from protocol.limits import CHUNK_SIZE_M
from protocol.values import EntityId, WorldPosition
from world.core.area import Area
from world.core.outcome import Refusal
from world.core.world import World
from world.rules.crossing import SOONEST_TICKS
from world.rules.navigating import see_search_through
from world.storage.opening import WorldOptions, open_world

_DISTRICT_M = 70
_THERE_M = 0.001


@frozen
class Trip:
    slices_ms: list[float]
    failure: str | None


@frozen
class Trips:
    cold: list[Trip]
    """Up to 300 m, starting with nothing in memory."""
    warm: list[Trip]
    """200 m."""


def contests(size: Size) -> Iterator[Gauge]:
    town = OldTown(math.inf if size is Size.FULL else _DISTRICT_M)
    trips = cache(lambda: _trips(town, size))
    yield Gauge(work="a route of 200 m in Edinburgh", unit="ms", target=5, read=lambda: _median(trips().warm))
    yield Gauge(work="longest stall: a route", unit="ms", target=20, read=lambda: _longest_slice(trips()))


def _median(trips: list[Trip]) -> Reading:
    times_ms = [sum(trip.slices_ms) for trip in trips if trip.failure is None]
    most_ms = statistics.quantiles(times_ms, n=10)[-1]
    note = f"nine in ten took under {most_ms:.1f} ms, and the slowest {max(times_ms):.0f} ms"
    return Reading(statistics.median(times_ms), note=note)


def _longest_slice(trips: Trips) -> Reading:
    cold_ms, warm_ms = (max(max(trip.slices_ms) for trip in each) for each in (trips.cold, trips.warm))
    found = sum(trip.failure is None for trip in trips.cold)
    note = (
        f"of {len(trips.cold)} pairs, {found} were walked and Shapely joins none of the rest; "
        f"the longest stall was {cold_ms:.1f} ms among those, and {warm_ms:.1f} ms with the town in memory"
    )
    return Reading(max(cold_ms, warm_ms), note=note)


def _trips(town: OldTown, size: Size) -> Trips:
    count, scale = (200, 1.0) if size is Size.FULL else (12, 0.4)
    with TemporaryDirectory() as folder:
        options = WorldOptions(Path(folder, "world"), 7, "flat", empty=True)
        with open_world(options, None) as world:
            town.build(world, Path(folder, "features.geojson"))
            world.commit()
        with open_world(options, None) as world:
            shop = Workshop(world)
            body = shop.do(TakeBody()).entity
            assert body is not None
            cold = []
            for a, b in islice(town.pairs(1, 1, 300 * scale), count):
                cold.append(_trip(shop, town, body.id, a, b))
                if cold[-1].failure is None:
                    _walk_to_the_end(world, town, body.id, b)
            world.entities.touching(Area(*town.built.bounds).grown(CHUNK_SIZE_M * scale).chunks())
            pairs = islice(town.pairs(2, 195 * scale, 205 * scale), count)
            return Trips(cold, [_trip(shop, town, body.id, a, b) for a, b in pairs])


def _trip(shop: Workshop, town: OldTown, body: EntityId, a: Spot, b: Spot) -> Trip:
    world, failure = shop.world, None
    ground = world.space.ground(*a)
    shop.do(TeleportEntity(body, WorldPosition(a[0], ground, a[1])))
    shop.end_turn()
    # A collection would charge whichever slice set it off for walking the whole town.
    gc.disable()
    marks_s = [time.thread_time()]
    try:
        shop.do(NavigateEntity(body, WorldPosition(b[0], ground, b[1])))
        for _ in see_search_through(world, body):
            marks_s.append(time.thread_time())
    except (Refusal, RuntimeError) as refusal:
        failure = str(refusal)
    marks_s.append(time.thread_time())
    gc.enable()
    if world.counters.actions_failed or (failure and town.joins(a, b)):
        raise Disagreement(f"Shapely joins {a} to {b}, but {failure}")
    return Trip([1000 * (end - start) for start, end in pairwise(marks_s)], failure)


def _walk_to_the_end(world: World, town: OldTown, body: EntityId, end: Spot) -> None:
    journey = world.entities.existing(body)[Journey]
    # Half a clearance allows for the importer's rounding.
    if shapely.dwithin(
        town.built, shapely.LineString([(p.x, p.z) for p in journey.waypoints]), CLEARANCE_M / 2
    ):
        raise Disagreement(f"the way to {end} goes through a building")
    world.advance(journey.end_time_ticks + SOONEST_TICKS)
    walker = world.entities.existing(body)
    if walker.is_travelling or math.dist(end, (walker.position.x, walker.position.z)) > _THERE_M:
        raise Disagreement(f"the walk to {end} ended at {walker.position}")
