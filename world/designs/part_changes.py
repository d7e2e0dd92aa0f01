"""What a design may say that using it does to its own parts."""

from collections.abc import Iterator

from protocol.components import Interactable, PartChange
from protocol.problems import quoted
from world.designs import limits
from world.designs.fields import about, check_hex_colour, check_number
from world.designs.repeats import PartNames


def check_when_used(interactable: Interactable, names: PartNames) -> Iterator[str]:
    changes = interactable.when_used
    if len(changes) > limits.MAX_PART_CHANGES:
        yield f"WhenUsed has {len(changes):,} entries, and the limit is {limits.MAX_PART_CHANGES}"
    if interactable.and_back_after_seconds is not None and not changes:
        yield "AndBackAfterSeconds needs WhenUsed, or there is nothing to put back"
    for index, change in enumerate(changes[: limits.MAX_PART_CHANGES]):
        if change.part not in names:
            yield f"WhenUsed[{index}] names {names.missing(change.part)}"
        yield from about(f"WhenUsed[{index}], for part {quoted(change.part)}:", check_part_change(change))


def check_part_change(change: PartChange) -> Iterator[str]:
    if change == PartChange(change.part, axis=change.axis):
        yield "nothing is changed; give Solid, Visible, Colour, a turn or a slide"
    if change.axis not in ("x", "y", "z"):
        yield f"Axis is {quoted(change.axis)}, and must be x, y or z"
    yield from about("Colour", check_hex_colour(change.colour))
    # With no end to head for, the rate's sign is all that can say which way a part spins.
    spins = change.turn_to is None
    turn_speed = abs(change.turn_rate) if spins and change.turn_rate else change.turn_rate
    for name, value, bounds in (
        ("Turn", change.turn, limits.TURN_DEG),
        ("TurnTo", change.turn_to, limits.TURN_DEG),
        ("TurnRate", turn_speed, limits.TURN_RATE_DEG_PER_S),
        ("Slide", change.slide, limits.SLIDE_M),
        ("SlideTo", change.slide_to, limits.SLIDE_M),
        ("SlideRate", change.slide_rate, limits.SLIDE_RATE_M_PER_S),
    ):
        yield from about(name, check_number(value, bounds))
    if change.slide_rate is not None and change.slide_to is None:
        yield "SlideRate needs SlideTo, since nothing can slide for ever"
