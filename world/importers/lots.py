"""Describes what an import built in a copy of a world, so that the world itself need work none of it out."""

from collections.abc import Iterable, Iterator
from functools import cache

from protocol.components import Transform
from protocol.values import ChunkId, EntityId
from world.core.area import design_area
from world.core.deliveries import Lot
from world.core.world import World
from world.importers.town import Built
from world.rules.land import chunks_reached
from world.rules.siting import CLEARING_M, is_in_the_way


def lots_of(world: World, features: Iterable[Built]) -> Iterator[Lot]:
    # A tree may be in the way of two features, of which one is skipped, or have grown back by then.
    felled_in = cache(world.entities.felled_in)
    for built in features:
        areas = []
        reaches: list[ChunkId] = []
        clears: list[EntityId] = []
        for thing in map(world.entities.existing, built.things):
            design, stands = world.entities.design(thing), thing[Transform]
            areas.append(design_area(design.placement, stands))
            reaches += sorted(chunks_reached(design, stands))
            clearing = areas[-1].grown(CLEARING_M)
            clears += [
                natural.id
                for chunk in clearing.chunks()
                for natural in felled_in(chunk)
                if clearing.contains(natural.position.x, natural.position.z)
                and is_in_the_way(world, natural, design, stands)
            ]
        yield Lot(built.feature, built.things, tuple(areas), tuple(reaches), tuple(clears), built.is_building)
