"""How much of the world is costing something."""

from attrs import frozen

from world.core.regions import chunks_of, region_of
from world.core.world import World


@frozen
class Census:
    entities_total: int
    entities_active: int
    """Those that reach into an active or an operational region."""
    regions_active: int
    """Somebody is watching them, or standing in them."""
    regions_dormant: int
    """In memory or summarised, with nobody there and nothing scheduled."""
    chunks_summarised: int


def take_census(world: World) -> Census:
    world.release_idle_regions()
    bodies = filter(None, map(world.entities.get, world.store.bodies_present()))
    active = {*world.regions.watched, *(region_of(body.chunk) for body in bodies)}
    costing = active | set(map(region_of, world.store.chunks_with_events()))
    chunks = [chunk for region in costing for chunk in chunks_of(region)]
    summaries = world.entities.summaries
    return Census(
        entities_total=world.store.count_entities()
        + world.entities.naturals_in_memory
        + sum(summaries.values()),
        entities_active=world.store.count_touching(chunks) + sum(map(world.entities.count_naturals, chunks)),
        regions_active=len(active),
        regions_dormant=len({*world.regions.unwatched, *map(region_of, summaries)} - costing),
        chunks_summarised=len(summaries),
    )
