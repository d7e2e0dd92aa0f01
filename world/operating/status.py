"""What a world holds."""

from protocol.limits import TICKS_PER_SECOND
from world.core.world import World
from world.operating.orders import Report


def stored_status(world: World) -> Report:
    store, terrain = world.store, world.info.terrain
    return {
        "name": world.info.name,
        "terrain": terrain.kind.value,
        "seed": terrain.seed,
        "clock_s": world.now // TICKS_PER_SECOND,
        "speed": world.speed,
        "accounts": store.count_accounts(),
        "things": store.count_entities(),
        "designs": store.count_designs(),
        "claimed_chunks": store.count_claimed()[1],
        "agents": store.count_agents(),
        "scripts": store.machines.count_programs(),
        "scheduled_events": len(world.schedule),
    }
