"""Four kinds of house. A listed building is sunk 1 m into the ground, so their thresholds are that high."""

from collections.abc import Callable
from typing import NamedTuple

from masonry import (
    CEDAR,
    FLAME,
    LAPIS,
    LIMEWASH,
    MUD_BRICK,
    OCHRE,
    PLASTER,
    REED,
    SHADOW,
    Finish,
    Model,
    Span,
)
from monuments import palm

_GROUND_Y = 1.0


class Kind(NamedTuple):
    name: str
    model: Callable[[], Model]
    width_m: float
    depth_m: float
    weight: int
    """How often it is chosen, against the others."""


def low_house() -> Model:
    model = Model()
    _storey(model, PLASTER, (-3, 3), (0, 4.4), (-3, 3))
    _door(model, -1.2, 3, OCHRE)
    _windows(model, (0.7, 1.9), 3.1, 3, FLAME)
    _windows(model, (-1.4, 1.4), 3.1, -3, SHADOW)
    _awning(model, (0.2, 2.5), 4.4, (-2.5, 0.2))
    return model


def tall_house() -> Model:
    model = Model()
    _storey(model, LIMEWASH, (-3, 3), (0, 4.4), (-3, 3))
    _storey(model, LIMEWASH, (-2.9, 0.9), (4.4, 7.2), (-2.9, 1.2))
    _door(model, 1.3, 3, LAPIS)
    _windows(model, (-1.9, -0.7), 3.1, 3, SHADOW)
    _windows(model, (-1.8, -0.2), 5.9, 1.2, FLAME)
    _windows(model, (-1.4, 1.4), 3.1, -3, SHADOW)
    _windows(model, (-1.0,), 5.9, -2.9, SHADOW)
    return model


def court_house() -> Model:
    model = Model()
    _storey(model, MUD_BRICK, (-4.5, 1.2), (0, 4.8), (-3, 3))
    model.block(MUD_BRICK, (4.2, 4.5), (0, 3.4), (-2.7, 2.7))
    for z in ((-3, -2.7), (2.7, 3)):
        model.block(MUD_BRICK, (1.2, 4.5), (0, 3.4), z)
    _door(model, -0.4, 3, LIMEWASH)
    _windows(model, (-3.4, -2.2), 3.3, 3, SHADOW)
    _windows(model, (-3.0, -0.4), 3.3, -3, FLAME)
    palm(model, 2.9, 0, 0.4, 7.4)
    return model


def round_house() -> Model:
    model = Model()
    model.turned(PLASTER, 0, 0, [(0, 2.6), (3.8, 2.6), (5.2, 2.1), (6.3, 1.2), (6.9, 0.3)], sides=12)
    model.turned(OCHRE, 0, 0, [(3.5, 2.65), (3.8, 2.65)], sides=12)
    model.block(PLASTER, (-0.95, 0.95), (0, 3.7), (2, 2.6))
    _door(model, 0, 2.6, OCHRE)
    return model


KINDS = (
    Kind("low-house", low_house, 6.0, 6.0, 5),
    Kind("tall-house", tall_house, 6.0, 6.0, 4),
    Kind("court-house", court_house, 9.0, 6.0, 3),
    Kind("round-house", round_house, 5.2, 5.2, 1),
)


def _storey(model: Model, finish: Finish, x: Span, y: Span, z: Span) -> None:
    """With a parapet, and the ends of its joists showing."""
    (west, east), top, (back, front) = x, y[1], z
    model.block(finish, x, y, z)
    model.block(REED, (west + 0.25, east - 0.25), (top, top + 0.08), (back + 0.25, front - 0.25))
    for edge in ((back, back + 0.25), (front - 0.25, front)):
        model.block(finish, x, (top, top + 0.4), edge)
    for edge in ((west, west + 0.25), (east - 0.25, east)):
        model.block(finish, edge, (top, top + 0.4), (back + 0.25, front - 0.25))
    for joist in range(4):
        at = west + (east - west) * (joist + 0.5) / 4
        model.block(CEDAR, (at - 0.08, at + 0.08), (top - 0.36, top - 0.2), (back - 0.3, front + 0.3))


def _door(model: Model, x: float, z: float, surround: Finish) -> None:
    model.block(surround, (x - 0.75, x + 0.75), (0, _GROUND_Y + 2.45), (z, z + 0.05))
    model.block(CEDAR, (x - 0.5, x + 0.5), (_GROUND_Y, _GROUND_Y + 2.2), (z, z + 0.09))


def _windows(model: Model, xs: tuple[float, ...], y: float, z: float, pane: Finish) -> None:
    for x in xs:
        model.block(pane, (x - 0.2, x + 0.2), (y - 0.3, y + 0.3), (z - 0.04, z + 0.04))


def _awning(model: Model, x: Span, y: float, z: Span) -> None:
    for east in x:
        for south in z:
            model.block(CEDAR, (east - 0.05, east + 0.05), (y, y + 1.9), (south - 0.05, south + 0.05))
    model.block(OCHRE, (x[0] - 0.2, x[1] + 0.2), (y + 1.9, y + 1.96), (z[0] - 0.2, z[1] + 0.2))
