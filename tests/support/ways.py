"""Short ways to send a thing somewhere by `navigate_entity`, and to see its search through."""

import math
from itertools import pairwise

from protocol.actions import NavigateEntity
from protocol.components import Journey
from protocol.values import WorldPosition
from tests.support.worlds import box, position_of, run_until_still
from world.core.outcome import Refusal
from world.rules.navigating import see_search_through


def order(entity, x, y, z):
    return NavigateEntity(entity, WorldPosition(float(x), float(y), float(z)))


def failure_of(player, entity, x, y, z):
    error = player.world.perform(player.actor, order(entity, x, y, z)).error
    assert player.world.counters.actions_failed == 0
    try:
        for _ in () if error else see_search_through(player.world, entity):
            pass
    except Refusal as refusal:
        return str(refusal)
    return error


def find(player, entity, x, y, z):
    """The journey, which has only just begun."""
    failure = failure_of(player, entity, x, y, z)
    assert failure is None, failure
    return player.world.entities.existing(entity)[Journey]


def no_way(player, entity, x, y, z):
    failure = failure_of(player, entity, x, y, z)
    assert failure is not None, "a way was found"
    return failure


def travel(player, entity, x, y, z):
    find(player, entity, x, y, z)
    run_until_still(player.world)
    return position_of(player.world, entity)


def level_metres(journey):
    return sum(math.hypot(b.x - a.x, b.z - a.z) for a, b in pairwise(journey.waypoints))


def room(doorway=0):
    """Four walls 3 m from the middle, with any doorway in the south one."""
    pier = (6.2 - doorway) / 2
    return [
        box("north", (0, 1.5, 3), (6.2, 3, 0.2)),
        box("west", (-3, 1.5, 0), (0.2, 3, 6)),
        box("east", (3, 1.5, 0), (0.2, 3, 6)),
        box("south", (pier / 2 - 3.1, 1.5, -3), (pier, 3, 0.2)),
        box("south_east", (3.1 - pier / 2, 1.5, -3), (pier, 3, 0.2)),
    ]
