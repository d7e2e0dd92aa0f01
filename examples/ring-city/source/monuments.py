"""The temple and the gate. Their foundations go deep, since the ground may fall away from their stairs."""

import math
from itertools import pairwise
from typing import NamedTuple

from masonry import (
    CEDAR,
    FIRED_BRICK,
    FLAME,
    FROND,
    GLAZED_BRICK,
    GOLD,
    LAPIS,
    LIMEWASH,
    MUD_BRICK,
    OCHRE,
    RISE_M,
    TREAD_M,
    Finish,
    Model,
    Span,
)

_FOUNDATION_Y = -10.0
_STEPS_BELOW_GROUND = 6
_BATTER = 0.12


class _Tier(NamedTuple):
    finish: Finish
    half_width_m: float
    y: Span
    z: Span
    stair_width_m: float


_TIERS = (
    _Tier(MUD_BRICK, 18.0, (0.0, 6.0), (-16.0, 15.0), 5.0),
    _Tier(FIRED_BRICK, 13.0, (6.0, 10.0), (-13.5, 7.9), 4.0),
    _Tier(MUD_BRICK, 8.5, (10.0, 13.5), (-11.0, 1.5), 3.0),
)
_SHRINE_Y = (13.5, 18.5)
_WALK_Y = 7.5


def temple_mass() -> Model:
    """All that a walker can meet: three terraces, a flight to each, and the shrine's walls."""
    model = Model()
    for finish, half, (low, high), z, width_m in _TIERS:
        base = low or _FOUNDATION_Y
        model.block(finish, (-half, half), (base, high), z, _BATTER * (high - base))
        count = round((high - low) / RISE_M)
        foot_z, steps = z[1] + count * TREAD_M, range(0 if low else -_STEPS_BELOW_GROUND, count)
        model.stairs(FIRED_BRICK, (0, low, foot_z), (0, -1), width_m, steps, base)
        for side in (-1, 1):
            cheek = [(base, foot_z), (low + 0.9, foot_z), (high + 0.9, z[1]), (base, z[1])]
            inner, outer = ([(side * (width_m / 2 + out), y, at) for y, at in cheek] for out in (0, 0.7))
            model.loft(LIMEWASH, inner, outer)
    for side in (-1, 1):
        model.block(GLAZED_BRICK, (side * 3.9, side * 4.5), _SHRINE_Y, (-8.9, -3.1))
        model.block(GLAZED_BRICK, (side * 1.1, side * 4.5), _SHRINE_Y, (-3.1, -2.5))
    model.block(GLAZED_BRICK, (-1.1, 1.1), (16.7, 18.5), (-3.1, -2.5))
    model.block(GLAZED_BRICK, (-4.5, 4.5), _SHRINE_Y, (-9.5, -8.9))
    model.block(GOLD, (-4.8, 4.8), (18.5, 18.9), (-9.8, -2.2))
    model.block(LIMEWASH, (-1, 1), (13.5, 14.5), (-8.6, -7.6))
    # Only the east side has an obelisk.
    model.turned(LIMEWASH, 8, 20, [(_FOUNDATION_Y, 1.4), (0.9, 1.4), (1.0, 0.95), (9.5, 0.6)], sides=4)
    return model


def temple() -> Model:
    model = temple_mass()
    for finish, half, (low, high), (back, front), width_m in _TIERS:
        rise = (low or _FOUNDATION_Y, high - 0.7)
        for side in (-1, 1):
            for x in _spread(width_m / 2 + 2.2, half - 1, 3.2):
                _buttress(model, finish, (side * x, front), (0, 1), rise)
                _buttress(model, finish, (side * x, back), (0, -1), rise)
            for z in _spread(back + 1, front - 1, 3.2):
                _buttress(model, finish, (side * half, z), (side, 0), rise)
            _brazier(model, side * (width_m / 2 + 0.35), high + 0.8, front + 0.3)
        model.block(OCHRE, (-half - 0.35, half + 0.35), (high - 0.7, high - 0.3), (back - 0.35, front + 0.35))
    _battlements(model, GLAZED_BRICK, (-4.5, 4.5), 18.9, (-9.5, -2.5))
    for side in (-1, 1):
        model.block(GOLD, (side * 1.1, side * 1.45), (13.5, 16.7), (-2.5, -2.38))
        _rosette(model, side * 2.9, 16.4, -2.5, 0.55)
    model.block(GOLD, (-1.45, 1.45), (16.7, 17.1), (-2.5, -2.38))
    _brazier(model, 0, 14.5, -8.1)
    model.turned(GOLD, 8, 20, [(9.5, 0.6), (10.5, 0.01)], sides=4)
    for x, z, height_m in ((-15.5, 12.5, 5.0), (-11.0, 12.0, 3.8), (-15.6, 6.5, 4.3)):
        palm(model, x, 6.0, z, height_m)
    return model


def gate() -> Model:
    """Its front faces out of the city. The stairs are inside, on the east wing alone."""
    model = Model()
    for side in (-1, 1):
        model.block(GLAZED_BRICK, (side * 2.2, side * 7), (_FOUNDATION_Y, _WALK_Y), (-2, 2))
        model.block(MUD_BRICK, (side * 7, side * 24), (_FOUNDATION_Y, _WALK_Y), (-2, 2))
        model.block(MUD_BRICK, (side * 7, side * 24), (_WALK_Y, _WALK_Y + 0.9), (1.5, 2))
        for x in _spread(8.2, 22.8, 1.6):
            model.block(
                MUD_BRICK, (side * x - 0.45, side * x + 0.45), (_WALK_Y + 0.9, _WALK_Y + 1.6), (1.5, 2)
            )
        _tower(model, GLAZED_BRICK, (side * 3, side * 7.4), 12.0, (1.5, 5.5))
        _tower(model, MUD_BRICK, (side * 24, side * 29), 10.5, (-2.5, 3.5))
        for y in (3.0, 5.6, 8.2):
            _rosette(model, side * 5.2, y, 5.5, 0.7)
        _rosette(model, side * 3.6, 5.8, -2.08, 0.55)
    arc = [(2.2 * math.cos(math.pi * step / 10), 2.2 * math.sin(math.pi * step / 10)) for step in range(11)]
    for (ax, ay), (bx, by) in pairwise(arc):
        spandrel = [(ax, 4.2 + ay), (bx, 4.2 + by), (bx, _WALK_Y), (ax, _WALK_Y)]
        model.loft(GLAZED_BRICK, *([(x, y, z) for x, y in spandrel] for z in (-2, 2)))
        rim = [
            (x * out, 4.2 + y * out)
            for x, y, out in ((ax, ay, 0.98), (bx, by, 0.98), (bx, by, 1.18), (ax, ay, 1.18))
        ]
        model.loft(GOLD, *([(x, y, z) for x, y in rim] for z in (-2.08, 2.08)))
    model.block(GLAZED_BRICK, (-3, 3), (_WALK_Y, _WALK_Y + 1.1), (1.5, 2))
    count = round(_WALK_Y / RISE_M)
    model.stairs(FIRED_BRICK, (5, 0, -3.2), (1, 0), 2.4, range(-_STEPS_BELOW_GROUND, count), _FOUNDATION_Y)
    model.block(FIRED_BRICK, (5 + count * TREAD_M, 18), (_FOUNDATION_Y, _WALK_Y), (-4.4, -2))
    return model


def palm(model: Model, x: float, y: float, z: float, height_m: float) -> None:
    top = y + height_m
    model.turned(CEDAR, x, z, [(y, 0.24), (top, 0.14)], sides=5)
    for frond in range(7):
        east, south = math.sin(math.tau * frond / 7), math.cos(math.tau * frond / 7)
        ribs = [
            [
                (x + east * out + south * wide, top + up + ridge, z + south * out - east * wide)
                for wide, ridge in ((-half, 0), (half, 0), (0, half / 3))
            ]
            for out, up, half in ((0, -0.1, 0.08), (1.0, 0.5, 0.36), (2.1, -0.3, 0.04))
        ]
        for inner, outer in pairwise(ribs):
            model.loft(FROND, inner, outer)


def _buttress(model: Model, finish: Finish, at: Span, facing: Span, y: Span) -> None:
    """Leans with the wall, and is shallow enough to be left out of the collision model."""
    (x, z), (east, south) = at, facing
    foot, top = (
        [
            (x + east * out + south * along, level, z + south * out - east * along)
            for out, along in ((0, -0.6), (proud, -0.6), (proud, 0.6), (0, 0.6))
        ]
        for level, proud in ((y[0], 0.3 + _BATTER * (y[1] - y[0])), (y[1], 0.3))
    )
    model.loft(finish, foot, top)


def _tower(model: Model, finish: Finish, x: Span, top_y: float, z: Span) -> None:
    (west, east), (back, front) = sorted(x), z
    model.block(finish, x, (_FOUNDATION_Y, top_y), z)
    band = GOLD if finish == GLAZED_BRICK else LAPIS
    model.block(band, (west - 0.1, east + 0.1), (top_y - 1.2, top_y - 0.7), (back - 0.1, front + 0.1))
    _battlements(model, finish, (west, east), top_y, z)


def _battlements(model: Model, finish: Finish, x: Span, y: float, z: Span) -> None:
    xs, zs = (_spread(low + 0.35, high - 0.35, 1.3) for low, high in (x, z))
    for east in xs:
        for south in zs if east in (xs[0], xs[-1]) else (zs[0], zs[-1]):
            model.block(finish, (east - 0.35, east + 0.35), (y, y + 0.8), (south - 0.35, south + 0.35))


def _brazier(model: Model, x: float, y: float, z: float) -> None:
    model.turned(GOLD, x, z, [(y - 0.3, 0.12), (y + 0.3, 0.12), (y + 0.55, 0.42)], sides=6)
    model.turned(FLAME, x, z, [(y + 0.55, 0.3), (y + 1.2, 0.01)], sides=5)


def _rosette(model: Model, x: float, y: float, z: float, radius_m: float) -> None:
    """An eight-pointed star on a wall that faces along Z."""
    for first in (0, 1):
        points = [
            (math.sin(math.tau * each / 8), math.cos(math.tau * each / 8)) for each in range(first, 8, 2)
        ]
        model.loft(
            GOLD, *([(x + radius_m * a, y + radius_m * b, at) for a, b in points] for at in (z, z + 0.08))
        )


def _spread(first: float, last: float, about_m: float) -> list[float]:
    gaps = round((last - first) / about_m)
    return [first + (last - first) * each / gaps for each in range(gaps + 1)]
