"""A market town: a square with a chapel and a well, and three winding streets with a lane off each."""

from collections.abc import Iterator
from random import Random

from world.designs.shipped import houses, shipped_id
from world.disks.scenery import chapel, streets
from world.disks.scenery.lots import Lot, Spot
from world.disks.scenery.streets import PAVING_M, STREET_LENGTH_M, STREET_WIDTH_M
from world.disks.scenery.town_house import town_house

_SQUARE_EDGE_M = 1.5 * PAVING_M
_GARDEN_M = streets.PATH_LENGTH_M - 0.6
_SET_BACK_M = _GARDEN_M + houses.DEPTH_M / 2
"""From the edge of the paving to the middle of a house."""
_FROM_STREET_M = STREET_WIDTH_M / 2 + _SET_BACK_M
# Far enough that the pad of one house leaves room for its neighbour's.
_HOUSES_APART_M = 11.0
_MOST_BEND_DEG = 7.0
_STREET_LENGTHS = 5
_LANE_LENGTHS = 3
_LANE_LEAVES_AT = 3
_TREE_SHARE = 0.4
_TALL_WITHIN_M = 55.0


def lay_town(dice: Random) -> list[Lot]:
    lengths = list(_streets(dice))
    church = Spot(0, _SQUARE_EDGE_M + _GARDEN_M + chapel.DEPTH_M / 2, 180)
    homes: list[Spot] = []
    for plot in (*_plots_on_the_square(), *_plots_along(lengths)):
        if _is_clear(plot, [church, *homes], _HOUSES_APART_M) and _is_clear(
            plot, lengths, _FROM_STREET_M - 0.1
        ):
            homes.append(plot)
    yards = [home.step(dice.uniform(-4, 4), -9, 360 * dice.random()) for home in homes]
    trees = [
        yard
        for yard in yards
        if dice.random() < _TREE_SHARE and _is_clear(yard, [church, *homes, *lengths], 8.5)
    ]
    doors = [
        church.step(ahead_m=chapel.DEPTH_M / 2),
        *(home.step(ahead_m=houses.DEPTH_M / 2) for home in homes),
    ]
    return [
        church.holding(chapel.chapel()),
        *(_dwelling(dice, home) for home in homes),
        *_market(),
        *(tree.holding(shipped_id("Tree")) for tree in trees),
        *(lamp.holding(shipped_id("Street Lamp")) for lamp in _lamps(lengths)),
        *(Spot(x * PAVING_M, z * PAVING_M).holding(streets.paving()) for x in (-1, 0, 1) for z in (-1, 0, 1)),
        *(length.holding(streets.street()) for length in lengths),
        *(door.holding(streets.front_garden()) for door in doors),
    ]


def _streets(dice: Random) -> Iterator[Spot]:
    """The middle of each length, facing out of town. Lanes all leave on one hand, so that none meets another."""
    hand = dice.choice((-1, 1))
    for bearing in (90, 180, 270):
        street = list(_winding(dice, Spot(yaw_deg=bearing).step(ahead_m=_SQUARE_EDGE_M), _STREET_LENGTHS))
        yield from street
        mouth = street[_LANE_LEAVES_AT].step(hand * STREET_WIDTH_M / 2, turn_deg=hand * 90)
        yield from _winding(dice, mouth, _LANE_LENGTHS)


def _winding(dice: Random, start: Spot, count: int) -> Iterator[Spot]:
    bend_deg = dice.uniform(-_MOST_BEND_DEG, _MOST_BEND_DEG)
    for _ in range(count):
        yield start.step(ahead_m=STREET_LENGTH_M / 2)
        start = start.step(ahead_m=STREET_LENGTH_M, turn_deg=bend_deg)


def _plots_on_the_square() -> Iterator[Spot]:
    for bearing in (0, 90, 180, 270):
        for side in (-1, 1):
            along_m = 11.2 if bearing == 0 else 9.0
            yield Spot(yaw_deg=bearing).step(side * along_m, _SQUARE_EDGE_M + _SET_BACK_M, 180)


def _plots_along(lengths: list[Spot]) -> Iterator[Spot]:
    for length in lengths:
        for side in (-1, 1):
            yield length.step(side * _FROM_STREET_M, turn_deg=-90 * side)


def _dwelling(dice: Random, plot: Spot) -> Lot:
    """Tall houses crowd the middle of the town."""
    if dice.random() * _TALL_WITHIN_M > plot.metres_to(Spot()) - _SQUARE_EDGE_M:
        return plot.holding(town_house())
    return plot.holding(shipped_id(dice.choice(("House", "Cottage"))))


def _market() -> Iterator[Lot]:
    """The anchor itself is left free, for whoever is sent there."""
    yield Spot(0, 3.5, 90).holding(streets.well())
    for side in (-1, 1):
        yield Spot(side * 7.0, -6.5, -45 * side).holding(shipped_id("Market Stall"))


def _lamps(lengths: list[Spot]) -> Iterator[Spot]:
    corner_m = _SQUARE_EDGE_M - 0.8
    yield from (Spot(x, z) for x in (-corner_m, corner_m) for z in (5 - corner_m, corner_m - 5))
    for number, length in enumerate(lengths[1::2]):
        yield length.step((STREET_WIDTH_M / 2 + 0.5) * (1 if number % 2 else -1), STREET_LENGTH_M / 2 - 1.5)


def _is_clear(spot: Spot, others: list[Spot], room_m: float) -> bool:
    return all(spot.metres_to(other) >= room_m for other in others)
