"""Vehicles at rest, and what a change in their surroundings does to those and to moving ones."""

from protocol.components import Transform
from protocol.rides import Drive
from world._drive import Berth
from world.core.catalogue import Design
from world.core.changes import Disturbance
from world.core.entity import Entity
from world.core.world import World
from world.designs.solids import yaw_rad
from world.rules.crossing import felt_areas, has_yet_to_cross
from world.rules.driving.legs import go_on_as_set
from world.rules.driving.profiles import chassis_of


def berth(world: World, design: Design, where: Transform, own: str | None = None) -> Berth:
    """How a vehicle of this design would rest there."""
    at = where.position
    return world.hulls.rest(chassis_of(design).hull, own, at.x, at.y, at.z, yaw_rad(where.rotation))


def settle_vehicle(world: World, vehicle: Entity) -> None:
    """A parked one falls if nothing holds it, and goes on if what it strained against has gone."""
    if not vehicle.has(Drive):
        go_on_as_set(world, vehicle)


def follow_changes(world: World, disturbance: Disturbance) -> None:
    if not disturbance.areas:
        return
    felt = felt_areas(disturbance)
    for near in world.entities.movers_near(*felt):
        if not near.is_vehicle:
            continue
        vehicle = world.entities.existing(near.id)
        if vehicle.has(Drive):
            reach_m = world.entities.design(vehicle).placement.reach_m
            if has_yet_to_cross(world, vehicle, [area.grown(reach_m) for area in felt]):
                go_on_as_set(world, vehicle)
        # One that has only just parked is itself the change.
        elif not ((before := disturbance.moved.get(near.id)) and before.has(Drive)):
            settle_vehicle(world, vehicle)
