"""A walled graveyard, with a path from its gate in the south to its chapel in the north."""

from collections.abc import Iterator
from random import Random

from world.designs.shipped import shipped_id
from world.disks.scenery import chapel, churchyard, streets
from world.disks.scenery.lots import Lot, Spot

# In lengths of wall. The width is odd, so that the gate is in the middle.
_WIDE, _DEEP = 7, 10
_EAST_M, _NORTH_M = _WIDE * churchyard.WALL_LENGTH_M / 2, _DEEP * churchyard.WALL_LENGTH_M / 2
_CHAPEL_DOOR_Z = 4.0
_ROWS_X = (3.0, 6.6, 10.2)
_GRAVES_APART_M = 2.2
# How often each of the kinds of grave is chosen, against the others.
_GRAVE_WEIGHTS = (6, 3, 1, 1)
_EMPTY_SHARE = 0.2


def lay_graveyard(dice: Random) -> list[Lot]:
    paths_z = range(
        round(-_NORTH_M - streets.PATH_LENGTH_M), round(_CHAPEL_DOOR_Z), round(streets.PATH_LENGTH_M)
    )
    yews = [
        Spot(side * (_EAST_M - 2.6), end * (_NORTH_M - 2.6), 360 * dice.random())
        for side in (-1, 1)
        for end in (-1, 1)
    ]
    return [
        Spot(0, _CHAPEL_DOOR_Z + chapel.DEPTH_M / 2, 180).holding(chapel.chapel()),
        Spot(0, -_NORTH_M, 180).holding(churchyard.lychgate()),
        Spot(2.6, -_NORTH_M - 2.2).holding(shipped_id("Street Lamp")),
        Spot(-1.8, _CHAPEL_DOOR_Z - 2).holding(shipped_id("Street Lamp")),
        *_walls(),
        *(spot.holding(churchyard.yew()) for spot in yews),
        *_graves(dice, yews),
        *(Spot(0, z).holding(streets.footpath()) for z in paths_z),
    ]


def _walls() -> Iterator[Lot]:
    """Clockwise from the gate, and round to it again."""
    spot = Spot(-churchyard.WALL_LENGTH_M / 2, -_NORTH_M, 270)
    for lengths in (_WIDE // 2, _DEEP, _WIDE, _DEEP, _WIDE // 2):
        for _ in range(lengths):
            yield spot.holding(churchyard.wall())
            spot = spot.step(ahead_m=churchyard.WALL_LENGTH_M)
        spot = spot.step(turn_deg=90)


def _graves(dice: Random, yews: list[Spot]) -> Iterator[Lot]:
    """In rows on both sides of the path, with their feet toward it."""
    for side in (-1, 1):
        for row_x in _ROWS_X:
            z = 3 - _NORTH_M
            while z < (_CHAPEL_DOOR_Z - 2.5 if row_x < 6 else _NORTH_M - 2.5):
                head = Spot(
                    side * (row_x + 1.5), z + dice.uniform(-0.2, 0.2), dice.uniform(-4, 4) - 90 * side
                )
                if dice.random() > _EMPTY_SHARE and all(head.metres_to(yew) > 3 for yew in yews):
                    yield head.holding(dice.choices(churchyard.graves(), _GRAVE_WEIGHTS)[0])
                z += _GRAVES_APART_M
