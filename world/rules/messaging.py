"""One machine's message to another."""

from typing import Any

from protocol.values import EntityId, Permission
from world.core.entity import Entity
from world.core.outcome import Actor, Refusal
from world.core.plain import plain_text
from world.core.world import World
from world.rules.authority import name_of, require_permission
from world.rules.reach import distance_between
from world.rules.signals import signal, thing

MESSAGE_RANGE_M = 128
MOST_MESSAGE_BYTES = 4 * 1024


def send_message(world: World, sender: Entity, to: EntityId, message: Any) -> None:
    """To send is to use from a distance. One owner's machines reach each other anywhere."""
    receiver = world.entities.require(to)
    name = name_of(world, receiver)
    require_permission(world, Actor(sender.owner, sender.id), receiver, Permission.USE)
    if receiver.owner != sender.owner and distance_between(world, sender, receiver) > MESSAGE_RANGE_M:
        raise Refusal(
            f"{name} is out of range; a message to another owner's machine carries {MESSAGE_RANGE_M} m"
        )
    if (size := len(plain_text(message).encode())) > MOST_MESSAGE_BYTES:
        raise Refusal(f"the message is {size:,} bytes as JSON, and the limit is {MOST_MESSAGE_BYTES:,}")
    if not signal_from(world, sender, receiver, "message", message):
        raise Refusal(f"nothing on {name} is listening for messages")


def signal_from(
    world: World, sender: Entity, receiver: Entity, event: str, content: Any, *, to_one: bool = False
) -> bool:
    # Even a body's script speaks only for itself, so the sender must not pass for a person.
    described = {key: value for key, value in thing(world, sender).items() if key != "body"}
    return signal(world, receiver, f"machines of {sender.owner}", event, described, content, to_one=to_one)
