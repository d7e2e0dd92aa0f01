"""What a design may say of its `breakable` and its `knockable`, and the form in which they are saved."""

import enum
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from attrs import evolve

from protocol.breaking import Breakable, Fragment, Knockable, Zone
from protocol.problems import choices, quoted
from world.designs.fields import about, check_identifier, check_number
from world.designs.fragments import Joins
from world.designs.limits import Bounds
from world.designs.placement import Placement

MAX_FRAGMENTS = 8
MAX_ZONES = 8
MIN_SPEED_M_PER_S = Bounds(0.5, 100)
MIN_SIZE_M = Bounds(0, 100)
MENDS_AFTER_S = Bounds(1, 30 * 86_400)
_MOVING = "movement", "physics", "rideable", "route", "roam"
_COPY = re.compile(r"_\d+$")


class Pattern(enum.StrEnum):
    SCATTER = "scatter"
    SPLINTER = "splinter"
    CRUMBLE = "crumble"
    TOPPLE = "topple"


def check_breakable(breakable: Breakable, declared: Collection[str]) -> Iterator[str]:
    """All that can be told without measuring. `declared` names the design's components."""
    yield from _check_company(declared, is_whole=not breakable.zones)
    yield from _check_fracture(breakable)
    yield from about("RepairAfterSeconds", check_number(breakable.repair_after_seconds, MENDS_AFTER_S))
    yield from about("MinSizeMeters", check_number(breakable.min_size_meters, MIN_SIZE_M))
    if breakable.zones and breakable.fragments:
        yield "has Zones, which are all of it that breaks, so give the Fragments to them"
    yield from _check_groups("Zones", breakable.zones, MAX_ZONES)
    for zone in breakable.zones[:MAX_ZONES]:
        yield from about(f"zone {quoted(zone.name)}:", _check_fracture(zone))
    if breakable.zones and Knockable.key in declared:
        yield "has Zones, so the rest of it stands, and it cannot be knockable too"


def check_knockable(knockable: Knockable, declared: Collection[str]) -> Iterator[str]:
    yield from _check_company(declared, is_whole=True)
    yield from _check_speed(knockable.min_speed_meters_per_second)
    yield from about("StandAfterSeconds", check_number(knockable.stand_after_seconds, MENDS_AFTER_S))


def _check_company(declared: Collection[str], is_whole: bool) -> Iterator[str]:
    for other in _MOVING:
        if other in declared:
            yield f"is for things that stay where they are built, and cannot go with {other}"
    if is_whole and "seats" in declared:
        yield "cannot go with seats, unless only zones of it break"


def _check_speed(speed: float | None) -> list[str]:
    return about("MinSpeedMetersPerSecond", check_number(speed, MIN_SPEED_M_PER_S))


def _check_fracture(rule: Breakable | Zone) -> Iterator[str]:
    if rule.pattern is not None and rule.pattern.lower() not in frozenset(Pattern):
        yield f"Pattern {quoted(rule.pattern)} is unknown; {choices(rule.pattern, Pattern)}"
    yield from _check_speed(rule.min_speed_meters_per_second)
    yield from _check_groups("Fragments", rule.fragments, MAX_FRAGMENTS)


def _check_groups(field: str, groups: Sequence[Fragment | Zone], most: int) -> Iterator[str]:
    if len(groups) > most:
        yield f"has {len(groups):,} {field}, and the limit is {most}"
        return
    for name, count in Counter(group.name for group in groups).items():
        yield from about(f"the Name {quoted(name)}", check_identifier(name))
        if count > 1:
            yield f"{count} {field} have the Name {quoted(name)}"
    yield from (f"{quoted(group.name)} has no Parts" for group in groups if not group.parts)


def completed(breakable: Breakable, placement: Placement, problems: list[str]) -> Breakable:
    """With every default filled in and every part listed, for a design that is otherwise sound."""
    joins, pattern = Joins(placement.parts), breakable.pattern.lower()
    parents = {placed.part.id: placed.part.parent for placed in placement.parts}
    if not breakable.zones:
        fragments = _fragments(breakable.fragments, pattern, parents, joins, problems)
        return evolve(breakable, pattern=pattern, fragments=fragments)
    zones = []
    for zone, parts in zip(
        breakable.zones, _shared_out(breakable.zones, parents, "the design", problems), strict=True
    ):
        own, faults = (zone.pattern or pattern).lower(), list[str]()
        fragments = _fragments(
            zone.fragments, own, {it: parents[it] for it in parts}, joins, faults, "the zone"
        )
        speed = zone.min_speed_meters_per_second or breakable.min_speed_meters_per_second
        zones.append(Zone(zone.name, tuple(parts), own, speed, fragments))
        problems += about(f"zone {quoted(zone.name)}:", faults)
    zone_of = {part: zone.name for zone in zones for part in zone.parts}
    for part, name in zone_of.items():
        if zone_of.get(parents[part], name) != name:
            problems.append(
                f"zone {quoted(name)} has {quoted(part)}, which hangs from a part of another zone"
            )
    if len(zone_of) == len(parents):
        problems.append("its Zones take every part; leave some to stand, or give no zones to break it whole")
    return evolve(breakable, pattern=pattern, zones=tuple(zones))


def _fragments(
    given: Sequence[Fragment],
    pattern: str,
    parents: dict[str, str],
    joins: Joins,
    problems: list[str],
    whole: str = "the design",
) -> tuple[Fragment, ...]:
    """Parts that no fragment names join one that they touch, or else make one of their own."""
    if given:
        groups = joins.grown(_shared_out(given, parents, whole, problems), parents)
        for fragment, group in zip(given, groups, strict=True):
            if len(islands := joins.islands(group)) > 1:
                problems.append(
                    f"fragment {quoted(fragment.name)} is not connected: "
                    f"nothing in it joins {quoted(islands[0][0])} to {quoted(islands[1][0])}"
                )
        groups += joins.islands(parents.keys() - {part for group in groups for part in group})
    else:
        groups = joins.split(list(parents), 1 if pattern == Pattern.TOPPLE else MAX_FRAGMENTS)
    if len(groups) > MAX_FRAGMENTS:
        problems.append(
            f"falls into {len(groups):,} fragments, since parts such as {quoted(groups[-1][0])} touch no others, "
            f"and the limit is {MAX_FRAGMENTS}"
        )
    names = [fragment.name for fragment in given]
    spare = (name for number in itertools.count(1) if (name := f"piece_{number}") not in names)
    return tuple(map(Fragment, itertools.chain(names, spare), map(tuple, groups)))


def _shared_out(
    groups: Sequence[Fragment | Zone], parents: dict[str, str], whole: str, problems: list[str]
) -> list[list[str]]:
    """A name stands for a part or for all its copies, with whatever hangs from them and is not itself named."""
    copies: dict[str, list[str]] = {}
    for part in parents:
        stem = part
        while (shorter := _COPY.sub("", stem)) != stem:
            copies.setdefault(stem := shorter, []).append(part)
    holder: dict[str, int] = {}
    for number, group in enumerate(groups):
        for name in dict.fromkeys(group.parts):
            named = [name] if name in parents else copies.get(name, [])
            if not named:
                problems.append(f"{quoted(group.name)} names {quoted(name)}, which is not a part of {whole}")
            for part in named:
                if (first := holder.setdefault(part, number)) != number:
                    problems.append(
                        f"{quoted(part)} is in both {quoted(groups[first].name)} and {quoted(group.name)}"
                    )
    for part, parent in parents.items():
        if parent in holder:
            holder.setdefault(part, holder[parent])
    return [[part for part in parents if holder.get(part) == number] for number in range(len(groups))]
