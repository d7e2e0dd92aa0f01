"""Short ways to make things with weight, throw them and watch them."""

from protocol.actions import ThrowEntity
from protocol.components import Physics
from protocol.values import WorldPosition
from tests.support.worlds import part

G = 9.81


def pebble(player, at, **physics):
    """Builds a ball of reach 0.1 and height 0.2."""
    shape = part("pebble", "Sphere", (0, 0.1, 0), (0.2, 0.2, 0.2), solid=False)
    return player.build(shape, at=at, components=[Physics(**physics)])


def throw(player, entity, x, y, z):
    player.do(ThrowEntity(entity, WorldPosition(float(x), float(y), float(z))))


def physics_of(world, entity):
    return world.entities.require(entity)[Physics]


def legs_until_still(world, entity, most_events=5000):
    """Runs the world to rest, and returns the entity's `physics` for each arc and roll on the way."""
    legs = []
    for _ in range(most_events):
        physics = physics_of(world, entity)
        if physics.velocity is not None and physics not in legs[-1:]:
            legs.append(physics)
        event = world.schedule.first()
        if event is None:
            assert world.counters.events_failed == 0
            return legs
        world.advance(event.ticks)
    raise AssertionError("the world never came to rest")
