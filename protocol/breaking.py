"""The components of things that break or are knocked over, and of the damage done to them."""

from attrs import frozen

from protocol.components import Component
from protocol.values import WorldPosition
from protocol.wire import omitted_when_null


@frozen
class Fragment:
    """Connected parts that stay together as debris."""

    name: str
    parts: tuple[str, ...]


@frozen
class Zone:
    """Parts that break away while the rest stands. Once saved, it has every field, and lists every part."""

    name: str
    parts: tuple[str, ...]
    pattern: str | None = None
    """By default, the `breakable`'s."""
    min_speed_meters_per_second: float | None = None
    """By default, the `breakable`'s."""
    fragments: tuple[Fragment, ...] = ()


@frozen
class Breakable(Component):
    """Lets a thing be broken: whole, or if it has zones, only in those."""

    key = "breakable"
    pattern: str = "scatter"
    """`scatter` throws debris all ways, `splinter` carries it on and fans it out, `crumble` drops it, and
    `topple` tips it over as one."""
    min_speed_meters_per_second: float = 4.0
    """Square to the face that is hit."""
    fragments: tuple[Fragment, ...] = ()
    """Once saved, each part is in exactly one, unless there are zones."""
    zones: tuple[Zone, ...] = ()
    repair_after_seconds: float | None = None
    min_size_meters: float | None = omitted_when_null()
    """A thrown, rolling or falling thing whose longest side is shorter breaks none of it."""


@frozen
class Knockable(Component):
    """Lets a thing be pushed over."""

    key = "knockable"
    min_speed_meters_per_second: float = 1.0
    """Square to the face that is hit."""
    stand_after_seconds: float | None = None


@frozen
class Blow:
    """What did the damage. Clients draw debris from it, which is gone in a few seconds and touches only the ground."""

    time_ticks: int
    seed: int
    """From 0 to 2³¹ − 1."""
    point: WorldPosition
    """In the world's frame."""
    velocity: WorldPosition
    """Of what struck it, in the world's frame. It may be zero."""
    zone: str | None = None
    """Null for the whole thing."""


@frozen
class Damage(Component):
    """Present while any of a thing is broken, or it lies knocked over. It is the server's."""

    key = "damage"
    broken: tuple[Blow, ...] = ()
    """One for the whole thing, or one for each zone that has gone. Those parts are neither solid nor drawn."""
    knocked: Blow | None = None
    """It is not solid, and is drawn lying toward the level part of the velocity, which is never zero. Its
    transform stays upright."""


def parts_gone(breakable: Breakable, damage: Damage) -> frozenset[str]:
    """The ids of the parts that have broken away, for the `breakable` of a saved design."""
    zones = {blow.zone for blow in damage.broken}
    groups = breakable.fragments if None in zones else [it for it in breakable.zones if it.name in zones]
    return frozenset(part for group in groups for part in group.parts)
