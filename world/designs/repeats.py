"""Turns a part that is declared once and repeated into plain parts."""

import math
from collections.abc import Iterator, Sequence

from attrs import evolve

from protocol.blueprints import AssetPart, PartRepeat
from protocol.geometry import add, scaled
from protocol.limits import MAX_PARTS
from protocol.problems import quoted
from world.designs import limits
from world.designs.fields import about, part_label
from world.designs.shapes import check_offset


def expand_repeats(declared: Sequence[AssetPart], problems: list[str]) -> list[AssetPart]:
    """Builds repeats from the innermost out. Ids must be unique. A refused repeat is left as written."""
    parts = list(declared)
    refused: set[str] = set()
    while ready := [part for part in _innermost_repeats(parts) if part.id not in refused]:
        for part in ready:
            assert part.repeat is not None
            family = _with_descendants(part, parts)
            complaints = list(_check_repeat(part.repeat)) or list(_check_copies(family, part.repeat, parts))
            if complaints:
                refused.add(part.id)
                problems += about(part_label(part), complaints)
            else:
                parts = _replace_family(parts, family, list(_copies(family, part.repeat)))
    for part in parts:
        if part.repeat is not None and part.id not in refused:
            waiting = "cannot be repeated, because it waits on a refused repeat inside it"
            problems += about(part_label(part), [*_check_repeat(part.repeat), waiting])
    return parts


class PartNames:
    """The ids that a design's parts answer to, after `expand_repeats`.

    What a refused repeat would have made is given the benefit of the doubt, so one mistake is reported once.
    """

    def __init__(self, parts: Sequence[AssetPart]) -> None:
        self._ids = {part.id for part in parts}
        self._has_refused_repeat = any(part.repeat for part in parts)

    def __contains__(self, name: str) -> bool:
        return name in self._ids or (self._has_refused_repeat and name.rstrip("0123456789_") in self._ids)

    def missing(self, name: str) -> str:
        """Says that `name` is no part, and why if it was one before its repeat was built."""
        hint = (
            f"; it was repeated, so name a copy such as {quoted(name + '_1')}" if f"{name}_1" in self else ""
        )
        return f"{quoted(name)}, which is not a part of this design{hint}"


def _innermost_repeats(parts: Sequence[AssetPart]) -> list[AssetPart]:
    repeated = [part for part in parts if part.repeat is not None]
    parents = {part.id: part.parent for part in parts} if repeated else {}
    holders: set[str] = set()
    for part in repeated:
        ancestor = part.parent
        while ancestor in parents and ancestor not in holders:
            holders.add(ancestor)
            ancestor = parents[ancestor]
    return [part for part in repeated if part.id not in holders]


def _with_descendants(head: AssetPart, parts: Sequence[AssetPart]) -> list[AssetPart]:
    children: dict[str, list[AssetPart]] = {}
    for part in parts:
        children.setdefault(part.parent, []).append(part)
    family = [head]
    for member in family:
        family.extend(children.pop(member.id, ()))
    return family


def _check_repeat(repeat: PartRepeat) -> Iterator[str]:
    if repeat.count not in limits.REPEAT_COUNT:
        yield (
            f"is repeated {repeat.count} times; "
            f"a repeat makes {limits.REPEAT_COUNT} copies, counting the part itself"
        )
    yield from about("repeats with a step that", check_offset(repeat.step))
    step_m = math.hypot(repeat.step.x, repeat.step.y, repeat.step.z)
    if step_m < limits.MIN_STEP_M - limits.ROUNDING_M:
        yield (
            f"repeats with a step of {step_m:g} m between copies, "
            f"and copies must be at least {limits.MIN_STEP_M} m apart"
        )


def _check_copies(
    family: Sequence[AssetPart], repeat: PartRepeat, parts: Sequence[AssetPart]
) -> Iterator[str]:
    total = len(parts) + len(family) * (repeat.count - 1)
    if total > MAX_PARTS:
        yield f"repeats into a design of {total:,} parts, and the limit is {MAX_PARTS}"
        return
    taken = {part.id for part in parts}
    for member in family:
        if len(last := f"{member.id}_{repeat.count}") > limits.MAX_IDENTIFIER_CHARS:
            yield f"would make a copy named {quoted(last)}, over {limits.MAX_IDENTIFIER_CHARS} characters"
            continue
        for number in range(1, repeat.count + 1):
            if (name := f"{member.id}_{number}") in taken:
                yield f"would make a copy named {quoted(name)}, a name that another part already has"


def _copies(family: Sequence[AssetPart], repeat: PartRepeat) -> Iterator[AssetPart]:
    head, *carried = family
    for number in range(1, repeat.count + 1):
        # One multiplication for each copy, so that nothing drifts along a long run.
        position = add(head.position, scaled(repeat.step, number - 1))
        yield evolve(head, id=f"{head.id}_{number}", position=position, repeat=None)
        for part in carried:
            yield evolve(part, id=f"{part.id}_{number}", parent=f"{part.parent}_{number}")


def _replace_family(
    parts: Sequence[AssetPart], family: Sequence[AssetPart], copies: Sequence[AssetPart]
) -> list[AssetPart]:
    replacements: dict[str, Sequence[AssetPart]] = {member.id: () for member in family}
    replacements[family[0].id] = copies
    return [kept for part in parts for kept in replacements.get(part.id, (part,))]
