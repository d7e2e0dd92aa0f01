"""Parts that move by themselves: in time with the clock, or when somebody comes near."""

import math

from attrs import evolve, frozen

from protocol.blueprints import AssetPart
from protocol.components import Component, PartChange
from protocol.geometry import AXES, about_axis, compose
from protocol.limits import TICKS_PER_SECOND


@frozen
class Cycle:
    """A part's endless turning, about one of its own axes through its pivot. What hangs from it goes with it."""

    part: str
    """The part's id. Neither it nor anything that hangs from it may be solid."""
    kind: str = "swing"
    """`"swing"` or `"spin"`. With t the clock in seconds and a = 360 × `hertz` × t + `phase_degrees`, a spin has
    turned by a degrees, and a swing by `degrees` × sin(a)."""
    axis: str = "y"
    """`"x"`, `"y"` or `"z"`."""
    degrees: float = 30.0
    """How far a swing goes to each side. A spin has no use for it."""
    hertz: float = 1.0
    """Cycles a second. If it is negative, they run backward."""
    phase_degrees: float = 0.0
    """How far through a cycle it is when the clock reads 0."""
    while_moving: bool = False
    """The part rests as designed while the thing is still, or waits on its route."""


@frozen
class Motions(Component):
    """Parts that swing or spin. They follow from the clock alone, so nothing is ever sent about them."""

    key = "motions"
    cycles: tuple[Cycle, ...]
    """Applied in order, after any turn or slide in `visual`."""


@frozen
class Proximity(Component):
    """Opens for somebody who comes near and has `Use`. The server makes the changes, which arrive in `visual`."""

    key = "proximity"
    changes: tuple[PartChange, ...]
    """What opening does to its own parts."""
    range_meters: float = 3.0
    """From the middle of the parts that it changes to the edge of whoever comes."""
    close_after_seconds: float = 1.0
    """How long it stays open once nobody is near."""


def cycle_degrees(cycle: Cycle, ticks: int, is_moving: bool = True) -> float:
    """How far the part has turned. A spin's is from 0 to 360."""
    if cycle.while_moving and not is_moving:
        return 0.0
    around = (cycle.hertz * ticks / TICKS_PER_SECOND % 1 * 360 + cycle.phase_degrees) % 360
    return around if cycle.kind == "spin" else cycle.degrees * math.sin(math.radians(around))


def cycled_part(part: AssetPart, motions: Motions, ticks: int, is_moving: bool = True) -> AssetPart:
    """A part turned by each of the cycles that name it."""
    rotation = part.rotation
    for cycle in motions.cycles:
        if cycle.part == part.id:
            turn = about_axis(AXES[cycle.axis], math.radians(cycle_degrees(cycle, ticks, is_moving)))
            rotation = compose(rotation, turn)
    return evolve(part, rotation=rotation)
