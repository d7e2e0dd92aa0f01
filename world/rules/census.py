"""How much of the world is costing something."""

from attrs import frozen

from world.core.regions import Region, region_of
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
    stored, summaries, woods = world.store.census, world.entities.summaries, world.entities.naturals_in_memory
    active = {*world.regions.watched, *_regions_with_players(world)}
    costing = active | stored.regions_with_events()
    costing_naturals = sum(len(wood) for chunk, wood in woods.items() if region_of(chunk) in costing)
    return Census(
        entities_total=world.store.count_entities() + sum(map(len, woods.values())) + summaries.naturals,
        entities_active=stored.count_touching(costing) + costing_naturals + summaries.count_in(costing),
        regions_active=len(active),
        regions_dormant=len({*world.regions.unwatched, *summaries.regions} - costing),
        chunks_summarised=summaries.chunks,
    )


def _regions_with_players(world: World) -> set[Region]:
    bodies = {body: world.entities.in_memory(body) for body in world.store.census.bodies_present()}
    only_stored = [identity for identity, body in bodies.items() if body is None]
    in_memory = {region_of(body.chunk) for body in bodies.values() if body}
    return in_memory | world.store.census.regions_of(only_stored)
