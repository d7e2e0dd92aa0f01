"""The datadisks' buildings, as `world_look` lists them and its map shows them."""

from collections.abc import Generator, Iterator, Sequence
from itertools import islice
from typing import Any

from protocol.blueprints import AssetPart, PartColour, ProceduralAssetDefinition
from protocol.components import Transform
from protocol.values import PrimitiveShape, WorldPosition
from world.core.area import Area
from world.core.world import World
from world.disks.props import Prop
from world.rules.standing import compass_point
from world.tools.describing import point
from world.tools.kit import Pause
from world.workshop.maps import MapThing

_MOST_LISTED = 10
_MOST_BLOCKS_MAPPED = 2_500
_TILE_M = 64
_CLAY = PartColour(0.72, 0.6, 0.44)

Near = Sequence[tuple[float, Prop]]


def buildings_near(world: World, here: WorldPosition, range_m: float) -> Generator[Pause, Any, Near]:
    """Out to the corners of the square, with the distance to each, nearest first."""
    found: dict[str, tuple[float, Prop]] = {}
    square = Area(here.x, here.z, here.x, here.z).grown(range_m)
    for south in range(int(square.south) - 1, int(square.north) + 1, _TILE_M) if world.props.disks else ():
        for west in range(int(square.west) - 1, int(square.east) + 1, _TILE_M):
            tile = Area(west, south, min(west + _TILE_M, square.east), min(south + _TILE_M, square.north))
            for prop in world.props.within(tile):
                if prop.snapshot.id not in found:
                    found[prop.snapshot.id] = prop.distance(here.x, here.z), prop
            yield Pause(0)
    return sorted(found.values(), key=lambda pair: pair[0])


def buildings_listed(near: Near, here: WorldPosition, range_m: float) -> list[dict[str, Any]]:
    return [
        {
            "label": _label(number),
            "name": prop.snapshot.name,
            "distance": round(metres, 1),
            "direction": compass_point(prop.snapshot.position.x - here.x, prop.snapshot.position.z - here.z),
            "position": point(prop.snapshot.position),
            "top": round(prop.top_m, 2),
            "walkable": prop.snapshot.has_mesh,
        }
        for number, (metres, prop) in enumerate(near[:_MOST_LISTED])
        if metres <= range_m
    ]


def buildings_mapped(near: Near, range_m: float) -> Iterator[MapThing]:
    """Each as the ground that it covers, at its full height."""
    blocks_left = _MOST_BLOCKS_MAPPED
    for number, (metres, prop) in enumerate(near):
        if parts := tuple(islice(_blocks(prop), blocks_left)):
            blocks_left -= len(parts)
            shown, is_listed = prop.snapshot, number < _MOST_LISTED and metres <= range_m
            visual, stands = (
                ProceduralAssetDefinition(shown.name, parts),
                Transform(shown.position, shown.rotation),
            )
            yield MapThing(visual, stands, 1.0, {}, _label(number) if is_listed else None)


def _blocks(prop: Prop) -> Iterator[AssetPart]:
    height_m = prop.snapshot.height_m
    for number, (west, south, east, north) in enumerate(prop.plan):
        yield AssetPart(
            f"block_{number}",
            PrimitiveShape.CUBE,
            position=WorldPosition((west + east) / 2, height_m / 2, (south + north) / 2),
            scale=WorldPosition(max(east - west, 0.1), height_m, max(north - south, 0.1)),
            colour=_CLAY,
        )


def _label(number: int) -> str:
    return chr(ord("A") + number)
