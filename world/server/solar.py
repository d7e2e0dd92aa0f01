"""The world's sky, as clients are told of it."""

from typing import Any

from attrs import asdict

from protocol.snapshots import SolarSnapshot
from world.core.world import World
from world.disks.astronomy import sky_of
from world.disks.heavens import Heavens


def solar_of(world: World) -> SolarSnapshot:
    return sky_of(world.props.astronomy, world.wall_time())


def describe_sky(world: World) -> dict[str, Any]:
    heavens = Heavens(solar_of(world), world.now)
    return asdict(heavens.solar) | {
        "sun_direction": heavens.sun,
        "moon_direction": heavens.moon,
        "moon_lit_share": heavens.moon_lit_share,
    }
