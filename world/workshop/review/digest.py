"""Makes many findings few enough to read."""

from collections.abc import Iterable

from attrs import evolve

from world.workshop.review.findings import Finding, Severity
from world.workshop.review.wording import listing, stem

MOST_FINDINGS = 40
MOST_PARTS = 64
_ALWAYS_ONE = ("open_gable", "limb_parent", "floor_needs_script")
# These are about a room or an exit, which only their words name.
_NEVER_ONE = ("room_", "exit_")


def digest(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """One finding for each mistake, however often it is made. Faults come first."""
    groups: list[list[Finding]] = []
    group_of: dict[object, list[Finding]] = {}
    for each in findings:
        if each.check.startswith(_NEVER_ONE):
            groups.append([each])
            continue
        # One mistake measures the same each time, or is made by the copies of one repeat.
        figure = each.parts if each.measurement_m is None else each.measurement_m
        same_figure = (each.check, each.severity, None if each.check in _ALWAYS_ONE else figure)
        same_parts = (each.check, each.severity, tuple(map(stem, each.parts)))
        group = group_of.get(same_figure) or group_of.get(same_parts) or []
        if not group:
            groups.append(group)
        group.append(each)
        group_of[same_figure] = group_of[same_parts] = group
    merged = sorted(
        map(_merged, groups), key=lambda each: (each.severity != Severity.FAULT, each.check != "cut_short")
    )
    if len(merged) > MOST_FINDINGS:
        rest = merged[MOST_FINDINGS - 1 :]
        faults = sum(each.severity == Severity.FAULT for each in rest)
        words = f"There are {len(rest)} more findings, {faults} of them faults. Correct these and review it again."
        if any(each.check == "cut_short" for each in rest):
            words += " The review was also cut short."
        merged[MOST_FINDINGS - 1 :] = [Finding("more_findings", Severity.NOTE, (), None, words)]
    return tuple(merged)


def _merged(group: list[Finding]) -> Finding:
    first = group[0]
    parts = tuple(dict.fromkeys(name for each in group for name in each.parts))
    others = [name for each in group[1:] for name in [n for n in each.parts if n not in first.parts][:1]]
    words = f"{first.words} The same goes for {listing(others)}." if others else first.words
    return evolve(first, parts=parts[:MOST_PARTS], words=words)
