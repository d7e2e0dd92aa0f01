"""Lengths and lists of parts, as a finding says them."""

import re
from collections.abc import Iterable

_MOST_NAMED = 5


def metres(length_m: float) -> str:
    return f"{figure(length_m)} m"


def figure(value: float) -> str:
    """To the millimetre, and never a negative zero."""
    return f"{round(value, 3) + 0.0:.10g}"


def stem(name: str) -> str:
    """A name without the numbers that a repeat gives it."""
    return re.sub(r"[_\d]*\d$", "", name)


def listing(names: Iterable[str]) -> str:
    """Quoted, with the copies of a repeat as one run, and a long list cut short."""
    families: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        families.setdefault(stem(name), []).append(name)
    items: list[str] = []
    for family in families.values():
        family.sort(key=lambda name: [int(number) for number in re.findall(r"\d+", name)])
        items += [f"'{family[0]}' to '{family[-1]}'"] if len(family) > 2 else [f"'{name}'" for name in family]
    if len(items) > _MOST_NAMED:
        items[_MOST_NAMED - 1 :] = ["others"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:]))) or "the ground"


def spot(x: float, z: float) -> str:
    return f"x {figure(round(x, 2))}, z {figure(round(z, 2))}"


def heading(east: float, north: float) -> str:
    """The axis that a level direction is nearest."""
    if abs(east) > abs(north):
        return "+x" if east > 0 else "-x"
    return "+z" if north > 0 else "-z"
