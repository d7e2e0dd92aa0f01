"""The village's rides, which anybody may drive, and which go back to their stands when they are left."""

from attrs import evolve

from protocol.components import Transform
from protocol.limits import TICKS_PER_SECOND
from protocol.rides import Drive
from protocol.values import Permission, WorldPosition
from world._drive import Stop
from world.core.entity import Access, Entity, Lent
from world.core.records import Event
from world.core.world import EventRule, World
from world.rules.authority import ON_ANY_THING
from world.rules.boarding.places import riders_of
from world.rules.crossing import halted
from world.rules.driving import berth

RETURN_EVENT = "return"
LEFT_FOR_TICKS = 600 * TICKS_PER_SECOND

# Somebody may have built on the stand, or parked there.
_NEARBY_M = sorted(
    ((east, north) for east in range(-12, 13, 3) for north in range(-12, 13, 3)),
    key=lambda offset: offset[0] ** 2 + offset[1] ** 2,
)


def lend(world: World, vehicle: Entity) -> None:
    """From where it now stands."""
    stand = vehicle[Transform]
    anybody = Access(ON_ANY_THING | Permission.CONTROL)
    world.entities.put(vehicle.having(anybody, Lent(stand.position, stand.rotation)))


def note_left(world: World, thing: Entity) -> None:
    """For when anybody gets off anything."""
    if thing.has(Lent):
        world.schedule.set(RETURN_EVENT, thing.id, world.now + LEFT_FOR_TICKS)


def _go_back(world: World, vehicle: Entity, _: Event) -> None:
    if riders_of(vehicle):
        return
    place = None if vehicle.has(Drive) else _free_stand(world, vehicle)
    if place is None:
        note_left(world, vehicle)
    elif place != vehicle[Transform]:
        world.entities.put(halted(world, vehicle, place))


def _free_stand(world: World, vehicle: Entity) -> Transform | None:
    lent, design = vehicle[Lent], world.entities.design(vehicle)
    for east, north in _NEARBY_M:
        x, z = lent.position.x + east, lent.position.z + north
        at = WorldPosition(x, world.space.ground(x, z), z)
        resting = berth(world, design, Transform(at, lent.rotation), vehicle.id)
        if resting.stop == Stop.NONE and resting.is_held and not resting.in_water:
            return Transform(evolve(at, y=resting.y), lent.rotation)
    return None


RETURN_RULE = EventRule(_go_back)
