"""Laps over land that is closed after they were set. Leave is otherwise asked only on setting off or boarding."""

from collections.abc import Iterable

from protocol.limits import CHUNK_SIZE_M
from protocol.routes import Lap, Route
from protocol.values import ChunkId
from world._chunks import chunks_along
from world.core.area import Area
from world.core.entity import Entity
from world.core.laps import Lapper, corners_of
from world.core.records import Event
from world.core.world import EventRule, World
from world.designs.limits import MAX_SIDEWAYS_M
from world.rules.boarding.following import put_off_the_trespassers
from world.rules.boarding.places import riders_of
from world.rules.crossing import SOONEST_TICKS, abandon_motion
from world.rules.routes.joining import may_appear
from world.rules.walking import is_on_its_own_lap, stop_walking

TRESPASS_EVENT = "trespass"


def review_laps_over(world: World, chunks: Iterable[ChunkId]) -> None:
    """In events, since a claim's new access is not in force until its step has ended."""
    corners = ((chunk.x * CHUNK_SIZE_M, chunk.z * CHUNK_SIZE_M) for chunk in chunks)
    areas = [Area(x, z, x + CHUNK_SIZE_M, z + CHUNK_SIZE_M).grown(MAX_SIDEWAYS_M) for x, z in corners]
    for thing in world.entities.lapping_near(areas, Lapper.AFOOT | Lapper.ALOFT):
        if thing[Route].altitude_meters is not None or riders_of(thing):
            world.schedule.set_if_sooner(TRESPASS_EVENT, thing.id, world.now + SOONEST_TICKS)


def _review(world: World, thing: Entity, _: Event) -> None:
    if not is_on_its_own_lap(thing):
        return
    put_off_the_trespassers(world, thing)
    crossed = chunks_along(corners_of(thing[Lap]), 0.0) if thing[Route].altitude_meters is not None else ()
    if not all(may_appear(world, thing, chunk) for chunk in crossed):
        stop_walking(world, world.entities.existing(thing.id))


TRESPASS_RULE = EventRule(_review, abandon_motion)
