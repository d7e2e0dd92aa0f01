"""What a design may show above the things built from it."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from protocol.components import Readout, ReadoutChange, Readouts
from protocol.problems import quoted
from world.designs import limits
from world.designs.fields import about, check_hex_colour, check_number, check_text

_is_key = re.compile(f"[a-z0-9_]{{1,{limits.MAX_IDENTIFIER_CHARS}}}").fullmatch
_REFUSED_SOURCES = {
    "health": "nothing deals damage",
    "growth": "a design cannot know when it will be planted",
}


def readouts_from(changes: Mapping[str, ReadoutChange]) -> Readouts:
    """The readings that `changes` make of nothing."""
    return Readouts({key: readout_from(changes[key]) for key in sorted(changes)})


def readout_from(change: ReadoutChange) -> Readout:
    return Readout(
        kind=(change.kind or "text").lower(),
        source=(change.source or "given").lower(),
        label=change.label or None,
        text=change.text or None,
        colour=change.colour or None,
        value=change.value,
        rate_per_second=change.rate_per_second or None,
        limit=change.limit,
        maximum=change.maximum,
        order=change.order or 0,
    )


def check_readouts(readouts: Readouts, *, has_battery: bool) -> Iterator[str]:
    if len(readouts.by_key) > limits.MAX_READOUTS:
        yield f"there are {len(readouts.by_key):,} readings, and the limit is {limits.MAX_READOUTS}"
    for key, readout in islice(readouts.by_key.items(), limits.MAX_READOUTS):
        yield from check_key(key)
        yield from about(
            f"reading {quoted(key)}:", [*_check_source(readout, has_battery), *check_look(readout)]
        )


def check_key(key: str) -> Iterator[str]:
    if not _is_key(key):
        yield (
            f"the key {quoted(key)} must be 1 to {limits.MAX_IDENTIFIER_CHARS} "
            "lower-case letters, digits and underscores"
        )


def _check_source(readout: Readout, has_battery: bool) -> Iterator[str]:
    if readout.source in _REFUSED_SOURCES:
        yield f"Source cannot be {readout.source}, because {_REFUSED_SOURCES[readout.source]}"
    elif readout.source not in ("given", "energy"):
        yield f"Source is {quoted(readout.source)}, and must be given or energy"
    elif readout.source == "energy" and not has_battery:
        yield "Source is energy, and the design has no battery; add an energy component"
    elif readout.source == "given" and readout.text is None and readout.value is None:
        yield "there is nothing to show; give Text, a Value or a Source"
    if readout.rate_per_second is not None:
        yield "RatePerSecond is not for a design, whose numbers stand still; a script can set one going"


def check_look(readout: Readout) -> Iterator[str]:
    if readout.kind not in ("bar", "text"):
        yield f"Kind is {quoted(readout.kind)}, and must be bar or text"
    yield from about("Label", check_text(readout.label))
    yield from about("Text", check_text(readout.text, limits.MAX_READOUT_TEXT_CHARS))
    yield from about("Colour", check_hex_colour(readout.colour))
    yield from about("Value", check_number(readout.value, limits.READOUT_VALUE))
    yield from about("Limit", check_number(readout.limit, limits.READOUT_VALUE))
    yield from about("Maximum", check_number(readout.maximum, limits.READOUT_MAXIMUM))
    yield from about("Order", check_number(readout.order, limits.READOUT_ORDER))
