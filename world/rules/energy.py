"""Batteries. One drains steadily from the moment it is built, and running low or flat is an event."""

import math

from attrs import evolve

from protocol.components import Computer, Energy
from protocol.gauges import charge_wh
from protocol.limits import TICKS_PER_SECOND
from world.core.entity import Entity
from world.core.records import Event
from world.core.world import EventRule, World
from world.rules.driving import release_controls
from world.rules.signals import remind
from world.rules.walking import stop_walking

BATTERY_EVENT = "battery"
LOW_SHARE = 0.2


def start_draining(world: World, entity: Entity) -> None:
    """Only a computer has any use for a warning before the end."""
    _drain_to(world, entity, LOW_SHARE if entity.has(Computer) else 0.0)


def _drain_to(world: World, entity: Entity, share: float) -> None:
    energy = entity.get(Energy)
    if energy is not None and energy.draw_w:
        seconds = (charge_wh(energy, world.now) - share * energy.capacity_wh) / energy.draw_w * 3600
        # A great battery with a tiny draw outlasts the range of the clock.
        if (ticks := world.now + math.ceil(seconds * TICKS_PER_SECOND)) < 2**62:
            world.schedule.set(BATTERY_EVENT, entity.id, ticks)


def _run_down(world: World, entity: Entity, _: Event) -> None:
    energy = entity[Energy]
    is_flat = charge_wh(energy, world.now) < LOW_SHARE / 2 * energy.capacity_wh
    remind(world, entity, "battery", 0.0 if is_flat else LOW_SHARE)
    if not is_flat:
        _drain_to(world, entity, 0.0)
        return
    flat = world.entities.put(entity.having(evolve(energy, charge_wh=0.0, as_of_ticks=world.now)))
    stop_walking(world, flat)
    release_controls(world, flat)
    world.counters.batteries_emptied += 1


BATTERY_RULE = EventRule(_run_down)
