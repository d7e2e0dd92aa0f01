"""The starter village: houses round a green, with the spawn in the middle of it."""

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from protocol.actions import SaveBlueprint
from protocol.routes import Route, RoutePoint
from protocol.values import AssetMaterial
from world.designs.shipped import fence, houses, wildlife
from world.designs.shipped.drawings import COBBLES
from world.designs.shipped.kit import RIBBON, SPHERE, Paint, Piece, design, on_bearing, piece

_LANES = "Village Lanes"
_RING_RADIUS_M = 11.0
_RING_SIDES = 24
_PAVILION_DISTANCE_M = 21.0
_ROAD_BEARING = 180.0
_ROAD_END_M = 36.0
# Design, compass bearing from the spawn, and distance.
_HOMES = (
    ("House", 52.0, 23.0),
    ("Cottage", 101.0, 24.0),
    ("House", 150.0, 23.5),
    ("Cottage", 211.0, 24.5),
    ("House", 259.0, 23.0),
    ("Cottage", 308.0, 24.0),
)
_LAMP_BEARINGS = (24.0, 76.0, 126.0, 170.0, 235.0, 284.0, 336.0)
_BENCH_BEARINGS = (235.0, 284.0)
# On the edge of the green, and off the lines from the spawn to the doors.
_RIDES = (
    ("Car", 26.0, 8.1),
    ("Bicycle", 119.0, 8.4),
    ("Bicycle", 133.0, 7.2),
    ("Scooter", 165.0, 8.4),
    ("Skateboard", 195.0, 8.4),
)
# Outside the lamps, so that nobody on their rounds is in a driver's way.
_BEAT_M = 14.8
_FENCE_LENGTHS = 4
_FENCE_FROM = (6.0, -31.0)

_SETTS = Paint(AssetMaterial.STONE, "#b7ad9b", COBBLES)
_FLAGS = Paint(AssetMaterial.STONE, "#c9bb9d", COBBLES, 0.7)
_SHRUB = Paint(AssetMaterial.LEAVES, "#43793f")
_BLOSSOMS = (Paint(AssetMaterial.RED, "#d9718a"), Paint(AssetMaterial.YELLOW, "#e8c557"))


@frozen
class Plot:
    """A shipped design by name, in metres east and north of the spawn, facing the bearing `yaw_deg`."""

    design: str
    x: float
    z: float
    yaw_deg: float
    route: Route | None = None
    """In place of its design's, and also measured from the spawn."""


def village_plan() -> tuple[Plot, ...]:
    """In building order: what cuts the largest pads comes first, then what lies or stands on the ground."""
    return (
        _going_round("Football Pitch", 235.0, 38.0),
        # Square to the compass, so that its exits are easy to name.
        Plot("Manor", -41.0, 3.0, 90.0),
        _facing_the_green("Pattern Pavilion", 0.0, _PAVILION_DISTANCE_M),
        *(_facing_the_green(*home) for home in _HOMES),
        Plot("Lift Tower", -4.6, -32.0, 90.0),
        _facing_the_green("Market Stall", 334.0, 7.9),
        *(_facing_the_green("Bench", bearing, 8.4) for bearing in _BENCH_BEARINGS),
        *(_facing_the_green("Street Lamp", bearing, _RING_RADIUS_M + 2.2) for bearing in _LAMP_BEARINGS),
        _facing_the_green("SurveyPost", _ROAD_BEARING - 4.5, _ROAD_END_M - 2),
        Plot(_LANES, 0.0, 0.0, 0.0),
        Plot("Crate", 12.0, 11.9, 40.0),
        Plot("Crate", 11.1, 12.9, 65.0),
        Plot("Crate", -17.6, -0.6, 10.0),
        *(_going_round(*ride) for ride in _RIDES),
        *_fence(),
        *_townsfolk(),
        _going_round("Deer", 126.0, 38.0),
        _going_round("Bird", 20.0, wildlife.CIRCLE_M),
        _going_round("Bird", 8.0, wildlife.CIRCLE_M + 2.5),
        _going_round("Bird", 230.0, wildlife.CIRCLE_M + 8),
    )


def _fence() -> Iterator[Plot]:
    """Beside the road out, with room for a run at it from either side."""
    x, z = _FENCE_FROM
    return (Plot("Fence", x + number * fence.LENGTH_M, z, 0.0) for number in range(_FENCE_LENGTHS))


def _townsfolk() -> Iterator[Plot]:
    """Each stop is a bearing, a distance and a wait."""
    round_the_green = [(bearing, _BEAT_M, 5.0 * (bearing % 90 == 0)) for bearing in range(360, 0, -15)]
    yield _on_a_beat("Warden", 1.0, "loop", [*round_the_green[12:], *round_the_green[:12]])
    past_the_stall = [(bearing, _BEAT_M + 0.9, 0.0) for bearing in (308, 323, 338)]
    yield _on_a_beat("Baker", 0.8, "shuttle", [(308, 19.0, 9.0), *past_the_stall, (353, _BEAT_M + 0.9, 6.0)])
    shrubs = [
        (59, 17.8, 8.0),
        (77, 16.5, 0.0),
        (95, 18.8, 8.0),
        (107, 18.8, 6.0),
        (125, 16.5, 0.0),
        (144, 18.3, 8.0),
    ]
    yield _on_a_beat("Gardener", 0.9, "shuttle", shrubs)


def _on_a_beat(name: str, speed: float, mode: str, stops: Sequence[tuple[float, float, float]]) -> Plot:
    points = tuple(RoutePoint(*on_bearing(bearing, distance_m), wait) for bearing, distance_m, wait in stops)
    bearing, distance_m, _ = stops[0]
    return evolve(_facing_the_green(name, bearing, distance_m), route=Route(points, speed, mode=mode))


def _facing_the_green(name: str, bearing: float, distance_m: float) -> Plot:
    x, z = on_bearing(bearing, distance_m)
    return Plot(name, round(x, 2) + 0.0, round(z, 2) + 0.0, (bearing + 180) % 360)


def _going_round(name: str, bearing: float, distance_m: float) -> Plot:
    """Clockwise, so that going straight on joins the ring."""
    return evolve(_facing_the_green(name, bearing, distance_m), yaw_deg=(bearing + 90) % 360)


def lanes() -> SaveBlueprint:
    """A ring round the green, a path to each door, and a road out."""
    corners = [on_bearing((side + 0.5) * 360 / _RING_SIDES, _RING_RADIUS_M) for side in range(_RING_SIDES)]
    # A ribbon's ends are square, so the ring starts and ends in the middle of a side, where they meet flush.
    join = (0.0, corners[0][1])
    pieces = [
        piece("ring", RIBBON, (0, 0, 0), (2.8, 0.12, 1), _SETTS, path=[join, *corners, join], draped=True),
        _path("road", _ROAD_BEARING, _ROAD_END_M, 2.8, _SETTS),
        _path("pavilion_path", 0.0, _PAVILION_DISTANCE_M - 4, 2.2, _FLAGS),
    ]
    for number, (_, bearing, distance_m) in enumerate(_HOMES, 1):
        door_m = distance_m - houses.DEPTH_M / 2
        pieces += [_path(f"path_{number}", bearing, door_m, 1.5, _FLAGS), *_shrubs(number, door_m)]
    return design(_LANES, "road", pieces)


def _path(name: str, bearing: float, end_m: float, width_m: float, paint: Paint) -> Piece:
    """Starts under the ring, and is thinner so that their tops do not flicker."""
    line = [(0.0, _RING_RADIUS_M + 1), (0.0, end_m)]
    return piece(name, RIBBON, (0, 0, 0), (width_m, 0.08, 1), paint, yaw=bearing, path=line, draped=True)


def _shrubs(number: int, door_m: float) -> Iterator[Piece]:
    for side, sign in (("left", -1), ("right", 1)):
        shrub, path = f"shrub_{number}_{side}", f"path_{number}"
        yield piece(shrub, SPHERE, (sign * 1.7, 0.25, door_m - 0.8), (1.1, 0.9, 0.9), _SHRUB, parent=path)
        at, blossom = (sign * 2.5, 0.15, door_m - 0.7), _BLOSSOMS[number % 2]
        yield piece(f"flowers_{number}_{side}", SPHERE, at, (0.75, 0.6, 0.65), blossom, parent=path)
