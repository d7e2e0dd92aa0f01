"""A sensor that looks far when it is asked, but wakes its scripts only for what comes close."""

from typing import Any

from attrs import evolve

from protocol.components import Sensor
from world.core.entity import Entity
from world.core.outcome import Refusal
from world.core.world import World
from world.designs.limits import SENSOR_RANGE_M
from world.rules import sensing
from world.rules.authority import name_of
from world.rules.signals import listening_for, post


def scan(world: World, machine: Entity, entity_type: str | None, range_m: float) -> list[dict[str, Any]]:
    return sensing.scan(world, machine.having(_as_designed(world, machine)), entity_type, range_m)


def sense_within(world: World, machine: Entity, range_m: float) -> None:
    designed = _as_designed(world, machine)
    sensor = evolve(designed, range_meters=min(max(range_m, SENSOR_RANGE_M.least), designed.range_meters))
    if sensor != machine[Sensor]:
        world.entities.put(machine.having(sensor))
        for program in listening_for(world, machine, *sensing.SENSED_EVENTS):
            post(world, program, sensing.SURVEY, sensing.SURVEY)


def _as_designed(world: World, machine: Entity) -> Sensor:
    sensor = world.entities.design(machine).components.get(Sensor.key)
    if not isinstance(sensor, Sensor):
        raise Refusal(f"{name_of(world, machine)} has no sensor component")
    return sensor
