"""The friendly words for a change to a part, and their translation both ways."""

import enum

from attrs import asdict, evolve, frozen

from protocol.components import PartChange
from world.designs import limits
from world.designs.limits import Bounds
from world.designs.words import word

_SPIN_DEG_PER_S = Bounds(-limits.TURN_RATE_DEG_PER_S.most, limits.TURN_RATE_DEG_PER_S.most)


class Axis(enum.StrEnum):
    X = "x"
    Y = "y"
    Z = "z"


@frozen
class Change:
    part: str = word("The part's id. What hangs from it goes with it.")
    solid: bool | None = word("Makes it solid, or not.", None)
    visible: bool | None = word("Shows or hides it.", None)
    colour: str | None = word("#rgb, #rrggbb or #rrggbbaa.", None)
    axis: Axis = word("What it turns about or slides along, through its pivot.", Axis.Y)
    turn: float | None = word("Degrees, at once.", None, limits.TURN_DEG)
    turn_to: float | None = word("Degrees to swing to.", None, limits.TURN_DEG)
    turn_rate: float | None = word(
        f"Degrees a second, at least {limits.TURN_RATE_DEG_PER_S.least}. With no turnTo it spins.",
        None,
        _SPIN_DEG_PER_S,
    )
    slide: float | None = word("Metres, at once.", None, limits.SLIDE_M)
    slide_to: float | None = word("Metres to glide to.", None, limits.SLIDE_M)
    slide_rate: float | None = word("Metres a second.", None, limits.SLIDE_RATE_M_PER_S)


def changes_to_wire(changes: tuple[Change, ...]) -> tuple[PartChange, ...]:
    return tuple(PartChange(**asdict(each)) for each in changes)


def changes_from_wire(changes: tuple[PartChange, ...]) -> tuple[Change, ...]:
    return tuple(evolve(Change(**asdict(each)), axis=Axis(each.axis)) for each in changes)
