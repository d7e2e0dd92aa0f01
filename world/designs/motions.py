"""What a design may say of its `motions` and its `proximity`."""

import enum
import math
from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from protocol.blueprints import AssetPart
from protocol.components import Component, Interactable, Movement, PartChange, Physics
from protocol.features import Features
from protocol.motions import Cycle, Motions, Proximity
from protocol.problems import quoted
from protocol.rides import Rideable
from protocol.routes import Roam, Route
from protocol.values import WorldPosition
from world.designs.fields import about, check_number
from world.designs.limits import ANGLE_DEG, MAX_PART_CHANGES, Bounds
from world.designs.part_changes import check_part_change
from world.designs.placement import Placement
from world.designs.repeats import PartNames

MAX_CYCLES = 64
SWING_DEG = Bounds(-180, 180)
HERTZ = Bounds(-30, 30)
NEAR_RANGE_M = Bounds(0.5, 32)
CLOSE_AFTER_S = Bounds(0.1, 3_600)
# So that it opens before anybody is stopped by its far end.
_LEAST_LEAD_M = 0.6
_HEAD_M = 2.0


class CycleKind(enum.StrEnum):
    SWING = "swing"
    SPIN = "spin"


@frozen
class Doorway:
    """Where a design's `proximity` looks for people, in the design's frame."""

    middle: WorldPosition
    range_m: float
    half_width_m: float
    """As far as the solid parts that it changes reach from `middle`, or 0 if there are none."""


def check_motions(motions: Motions, names: PartNames) -> Iterator[str]:
    if not 1 <= len(motions.cycles) <= MAX_CYCLES:
        yield f"has {len(motions.cycles):,} cycles, and must have 1 to {MAX_CYCLES}"
        return
    for cycle in motions.cycles:
        if cycle.part not in names:
            yield f"a cycle names {names.missing(cycle.part)}"
        yield from about(f"for part {quoted(cycle.part)},", _check_cycle(cycle))


def _check_cycle(cycle: Cycle) -> Iterator[str]:
    if cycle.kind not in frozenset(CycleKind):
        yield f"Kind is {quoted(cycle.kind)}, and must be swing or spin"
    if cycle.axis not in ("x", "y", "z"):
        yield f"Axis is {quoted(cycle.axis)}, and must be x, y or z"
    yield from about("Degrees", check_number(cycle.degrees, SWING_DEG))
    yield from about("Hertz", check_number(cycle.hertz, HERTZ))
    yield from about("PhaseDegrees", check_number(cycle.phase_degrees, ANGLE_DEG))


def check_nothing_solid_cycles(parts: Sequence[AssetPart], motions: Motions) -> Iterator[str]:
    """For a design that is otherwise sound. A solid that never stopped would need a tick."""
    by_id, cycling = {part.id: part for part in parts}, {cycle.part for cycle in motions.cycles}
    for part in parts:
        carrier = part
        while carrier.id not in cycling and carrier.parent:
            carrier = by_id[carrier.parent]
        if part.solid and carrier.id in cycling:
            what = "is solid" if carrier is part else f"carries the solid part {quoted(part.id)}"
            yield f"component motions: part {quoted(carrier.id)} {what}, so it cannot swing or spin"


def check_proximity(
    proximity: Proximity, names: PartNames, others: Mapping[str, Component | None]
) -> Iterator[str]:
    yield from about("RangeMeters", check_number(proximity.range_meters, NEAR_RANGE_M))
    yield from about("CloseAfterSeconds", check_number(proximity.close_after_seconds, CLOSE_AFTER_S))
    if not 1 <= len(proximity.changes) <= MAX_PART_CHANGES:
        yield f"Changes has {len(proximity.changes):,} entries, and must have 1 to {MAX_PART_CHANGES}"
        return
    for index, change in enumerate(proximity.changes):
        if change.part not in names:
            yield f"Changes[{index}] names {names.missing(change.part)}"
        yield from about(f"Changes[{index}], for part {quoted(change.part)}:", check_part_change(change))
    if isinstance(use := others.get(Interactable.key), Interactable) and use.when_used:
        yield "cannot go with WhenUsed, since each would undo the other; keep one of them"
    if others.keys() & {Movement.key, Physics.key, Rideable.key, Route.key, Roam.key}:
        yield "is for a thing that stays where it is built, and this one can move"


def changes_made_by(components: Mapping[str, Component | None]) -> tuple[PartChange, ...]:
    """What a design does to its own parts with no script, when it is used or approached."""
    near, use = components.get(Proximity.key), components.get(Interactable.key)
    own = (
        near.changes
        if isinstance(near, Proximity)
        else use.when_used
        if isinstance(use, Interactable)
        else ()
    )
    if isinstance(named := components.get(Features.key), Features):
        return (*own, *(change for feature in named.features for change in feature.when_used))
    return own


def doorway_of(placement: Placement, proximity: Proximity) -> Doorway:
    """About the foot of the solid parts that it changes. If none is solid, about the ground under the others."""
    ids = {change.part for change in proximity.changes}
    for placed in placement.parts:
        if placed.part.parent in ids:
            ids.add(placed.part.id)
    changed = [placed for placed in placement.parts if placed.part.id in ids]
    solid = [placed for placed in changed if placed.part.solid]
    west, east = min(it.low.x for it in solid or changed), max(it.high.x for it in solid or changed)
    south, north = min(it.low.z for it in solid or changed), max(it.high.z for it in solid or changed)
    middle = WorldPosition(
        (west + east) / 2, min((it.low.y for it in solid), default=0.0), (south + north) / 2
    )
    if not solid:
        return Doorway(middle, proximity.range_meters, 0.0)
    # A barrier's arm stops people whose feet are well below it.
    foot = WorldPosition(middle.x, 0.0 if 0 < middle.y < _HEAD_M else middle.y, middle.z)
    half_width_m = math.hypot(east - west, north - south) / 2
    return Doorway(foot, max(proximity.range_meters, half_width_m + _LEAST_LEAD_M), half_width_m)
