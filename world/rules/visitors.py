"""Who has lately used a machine. They are the only people whom its scripts may prompt."""

import orjson

from protocol.limits import TICKS_PER_SECOND
from protocol.values import EntityId, OwnerId
from world.core.computing import Shelf
from world.core.outcome import Refusal
from world.core.world import World

LATELY_S = 120
MOST_REMEMBERED = 64


def note_use(world: World, machine: EntityId, user: OwnerId) -> None:
    others = [(owner, ticks) for owner, ticks in _lately(world, machine).items() if owner != user]
    latest = dict([*others, (user, world.now)][-MOST_REMEMBERED:])
    world.machines.notes[machine, Shelf.USERS, ""] = orjson.dumps(latest).decode()


def has_lately_used(world: World, machine: EntityId, user: OwnerId) -> bool:
    return user in _lately(world, machine)


def require_lately_used(world: World, machine: EntityId, user: OwnerId) -> None:
    if not has_lately_used(world, machine, user):
        raise Refusal(
            f"a machine may prompt only somebody who has used or answered it in the last {LATELY_S} s"
        )


def _lately(world: World, machine: EntityId) -> dict[OwnerId, int]:
    used = orjson.loads(world.store.machines.note(machine, Shelf.USERS, "") or "{}")
    return {owner: ticks for owner, ticks in used.items() if world.now - ticks <= LATELY_S * TICKS_PER_SECOND}
