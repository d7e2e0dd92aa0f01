"""What a world starts with."""

from attrs import evolve

from protocol.actions import SetRoute, SpawnBlueprint
from protocol.breaking import Breakable
from protocol.geometry import from_degrees
from protocol.values import WORLD_OWNER, WorldPosition
from world.core.outcome import THE_WORLD
from world.core.world import World
from world.designs.shipped import shipped_designs, shipped_id
from world.designs.shipped.village import village_plan
from world.rules.authoring import create_design, save_blueprint
from world.rules.boarding.lending import lend
from world.rules.breaking import open_to_anybody
from world.rules.building import spawn_blueprint
from world.rules.routes.joining import set_route


def stock_catalogue(world: World) -> None:
    """Adds the shipped designs that are missing. One that has been improved is revised, like anybody's."""
    for shipped in shipped_designs():
        with world.step():
            known = world.catalogue.get(shipped.id)
            if known is None:
                create_design(world, WORLD_OWNER, shipped.draft, shipped.id)
            else:
                save_blueprint(
                    world, THE_WORLD, evolve(shipped.draft, revises=world.catalogue.newest(known).id)
                )


def lay_village(world: World) -> None:
    spawn = world.terrain.spawn
    for plot in village_plan():
        x, z = spawn.x + plot.x, spawn.z + plot.z
        position = WorldPosition(x, round(world.space.ground(x, z), 3), z)
        with world.step():
            built = spawn_blueprint(
                world,
                THE_WORLD,
                SpawnBlueprint(shipped_id(plot.design), position, from_degrees(plot.yaw_deg)),
            ).entity
            if built and built.is_vehicle:
                lend(world, built)
            if built and built.has(Breakable):
                open_to_anybody(world, built)
            if built and plot.route:
                points = tuple(evolve(at, x=spawn.x + at.x, z=spawn.z + at.z) for at in plot.route.points)
                set_route(world, THE_WORLD, SetRoute(built.id, evolve(plot.route, points=points)))
