"""The friendly words for what breaks or is knocked over, and their translation both ways."""

from attrs import frozen

from protocol import breaking as wire
from protocol.limits import MAX_PARTS
from world.designs.breaking import (
    MAX_FRAGMENTS,
    MAX_ZONES,
    MENDS_AFTER_S,
    MIN_SIZE_M,
    MIN_SPEED_M_PER_S,
    Pattern,
)
from world.designs.limits import MAX_IDENTIFIER_CHARS
from world.designs.words import word

_SPEED = "Metres a second, square to a solid part."


@frozen
class Fragment:
    name: str = word("Unique.", most=MAX_IDENTIFIER_CHARS)
    parts: tuple[str, ...] = word("Ids of parts that touch.", most=MAX_PARTS)


@frozen
class Zone:
    name: str = word("Unique.", most=MAX_IDENTIFIER_CHARS)
    parts: tuple[str, ...] = word("Ids. What hangs from them goes too.", most=MAX_PARTS)
    pattern: Pattern | None = word("Its own.", None)
    min_speed: float | None = word("Its own.", None, MIN_SPEED_M_PER_S)
    fragments: tuple[Fragment, ...] = word("Its own.", (), most=MAX_FRAGMENTS)


@frozen
class Breakable:
    pattern: Pattern = word("How its debris flies.", Pattern.SCATTER)
    min_speed: float = word(_SPEED, wire.Breakable().min_speed_meters_per_second, MIN_SPEED_M_PER_S)
    fragments: tuple[Fragment, ...] = word("Worked out if not given.", (), most=MAX_FRAGMENTS)
    zones: tuple[Zone, ...] = word("With any, only these break, each by itself.", (), most=MAX_ZONES)
    repair_after: float | None = word("Seconds until it mends itself.", None, MENDS_AFTER_S)
    min_size: float | None = word("Metres. Smaller thrown things bounce off.", None, MIN_SIZE_M)

    def to_wire(self) -> wire.Breakable:
        zones = tuple(
            wire.Zone(it.name, it.parts, it.pattern, it.min_speed, _to_wire(it.fragments))
            for it in self.zones
        )
        return wire.Breakable(
            self.pattern, self.min_speed, _to_wire(self.fragments), zones, self.repair_after, self.min_size
        )

    @classmethod
    def of(cls, saved: wire.Breakable) -> "Breakable":
        zones = tuple(
            Zone(
                name=it.name,
                parts=it.parts,
                pattern=Pattern(it.pattern) if it.pattern else None,
                min_speed=it.min_speed_meters_per_second,
                fragments=_from_wire(it.fragments),
            )
            for it in saved.zones
        )
        return cls(
            pattern=Pattern(saved.pattern),
            min_speed=saved.min_speed_meters_per_second,
            fragments=_from_wire(saved.fragments),
            zones=zones,
            repair_after=saved.repair_after_seconds,
            min_size=saved.min_size_meters,
        )


@frozen
class Knockable:
    min_speed: float = word(_SPEED, wire.Knockable().min_speed_meters_per_second, MIN_SPEED_M_PER_S)
    stand_after: float | None = word("Seconds until it stands up again.", None, MENDS_AFTER_S)

    def to_wire(self) -> wire.Knockable:
        return wire.Knockable(self.min_speed, self.stand_after)

    @classmethod
    def of(cls, saved: wire.Knockable) -> "Knockable":
        return cls(min_speed=saved.min_speed_meters_per_second, stand_after=saved.stand_after_seconds)


def _to_wire(fragments: tuple[Fragment, ...]) -> tuple[wire.Fragment, ...]:
    return tuple(wire.Fragment(it.name, it.parts) for it in fragments)


def _from_wire(fragments: tuple[wire.Fragment, ...]) -> tuple[Fragment, ...]:
    return tuple(Fragment(name=it.name, parts=it.parts) for it in fragments)
