"""A machine setting a loose thing down on itself, as a game puts its ball back."""

from protocol.components import Movement, Physics, Transform
from protocol.geometry import seen_from
from protocol.values import EntityId, Permission, WorldPosition
from world.core.entity import Entity
from world.core.outcome import Actor, Refusal
from world.core.tracks import has_places
from world.core.world import World
from world.rules.authority import name_of, permissions
from world.rules.bounds import require_in_world
from world.rules.land import chunks_reached
from world.rules.walking import controlled, stand

_MOST_ABOVE_M = 3.0


def place(world: World, actor: Actor, machine: Entity, identity: EntityId, to: WorldPosition) -> None:
    thing = controlled(world, actor, identity)
    if thing.id == machine.id or not thing.has(Physics) or thing.has(Movement) or has_places(thing):
        raise Refusal("only another thing with weight, and with no movement or seats, can be placed")
    require_in_world("that place", to)
    at, box = machine.transform_at(world.now), world.entities.design(machine).placement
    local = seen_from(at.position, at.rotation, to)
    is_over = box.low.x <= local.x <= box.high.x and box.low.z <= local.z <= box.high.z
    if not (is_over and box.low.y <= local.y <= box.high.y + _MOST_ABOVE_M):
        raise Refusal(
            f"that place is not within {name_of(world, machine)}, or up to {_MOST_ABOVE_M:g} m over it"
        )
    there = Transform(to, thing[Transform].rotation)
    for chunk in sorted(chunks_reached(world.entities.design(thing), there, at_rest=True)):
        if not permissions(world, Actor(machine.owner), chunk) & (Permission.TELEPORT | Permission.BUILD):
            raise Refusal(f"the machine's owner needs Teleport or Build on {name_of(world, chunk)}")
    stand(world, thing, there)
