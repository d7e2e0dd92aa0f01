"""Batteries. One drains steadily from the moment it is built, and running flat is one event."""

import math

from attrs import evolve

from protocol.components import Energy
from protocol.gauges import charge_wh
from protocol.limits import TICKS_PER_SECOND
from world.core.entity import Entity
from world.core.records import Event
from world.core.world import EventRule, World
from world.rules.walking import stop_walking

BATTERY_EVENT = "battery"


def start_draining(world: World, entity: Entity) -> None:
    energy = entity.get(Energy)
    if energy is not None and energy.draw_w:
        seconds = charge_wh(energy, world.now) / energy.draw_w * 3600
        # A great battery with a tiny draw outlasts the range of the clock.
        if (ticks := world.now + math.ceil(seconds * TICKS_PER_SECOND)) < 2**62:
            world.schedule.set(BATTERY_EVENT, entity.id, ticks)


def _run_flat(world: World, entity: Entity, _: Event) -> None:
    flat = world.entities.put(entity.having(evolve(entity[Energy], charge_wh=0.0, as_of_ticks=world.now)))
    stop_walking(world, flat)
    world.counters.batteries_emptied += 1


BATTERY_RULE = EventRule(_run_flat)
