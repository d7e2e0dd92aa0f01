"""No walk, lap on foot, arc or roll enters a solid or the ground, as they stood while it was under way.

A body may pass out of what it was already in. Nothing stops a lift or a rider, so they are not looked at.
What has weight rests on something.
"""

import math

import numpy as np
from attrs import evolve

from protocol.limits import TICKS_PER_SECOND
from protocol.motion import flight_acceleration
from tests.simulation.picture import Violation
from tests.simulation.solids import solids_near, solids_of, stands
from tests.support import reference, reference_flight
from world.core.laps import unrolled

STRIDE_M = 0.02
MOST_POINTS = 10_000
# How far a walk or a roll may stray from the surface, and an arc from anything.
STRAY_M = 0.051
DEEP_M = 0.001
RISER_RUN_M = 0.0101
SAME_BODY_M = 0.6


def check_motion(step, marks):
    """`marks` says when each mover was last looked at, and where it was. Returns them, up to date."""
    before, after = step.before, step.after
    was, now = ((each.pads, each.felled, each.props) for each in (before, after))
    has_scene_changed = was != now or any(
        (solids_of(old) if old else ()) != (solids_of(new) if new else ()) for old, new in step.changed
    )
    _check_resting(
        after, after.things.values() if has_scene_changed else [new for _, new in step.changed if new]
    )
    kept = {}
    for identity, mark in marks.items():
        old, new = before.things[identity], after.things.get(identity)
        if has_scene_changed or not new or _motion(old) != _motion(new):
            _check_between(before, old, *mark, step.ticks)
        else:
            kept[identity] = mark
    for new in after.things.values():
        if new.id not in kept and (new.get("goal") or new.get("course") or _laps_on_foot(new)):
            old = before.things.get(new.id, new)
            was_at = (
                old.at(step.ticks)
                if math.dist(old.at(step.ticks), new.at(step.ticks)) < SAME_BODY_M
                else None
            )
            kept[new.id] = step.ticks, was_at or new.at(step.ticks)
    return kept


def _check_resting(picture, things):
    resting = [
        thing for thing in things if thing.get("physics") and stands(thing) and not thing.get("riding")
    ]
    if not resting:
        return
    x, y, z = np.array([thing.at(0) for thing in resting]).T
    above = y - reference.ground(picture, x, z)
    for i in np.flatnonzero((above < -DEEP_M) | ((above > STRAY_M) & (y != 0))):
        near = solids_near(picture, x[i : i + 1], z[i : i + 1], resting[i].id)
        gaps = (reference.signed_distance(solid, x[i], z[i], y[i] - 0.07, y[i] + 0.07) for _, solid in near)
        if above[i] < 0 or min(gaps, default=1) > reference.FOOTPRINT + RISER_RUN_M:
            raise Violation(
                "motion", f"{resting[i]} rests at {resting[i].at(0)}, {above[i]:.3f} m above the ground"
            )


def _motion(thing):
    return thing.get("journey"), thing.get("physics"), thing.get("lap")


def _laps_on_foot(thing):
    return thing.get("lap") and not thing.get("riding") and thing.get("route").altitude_meters is None


def _check_between(picture, thing, start_ticks, start, end_ticks):
    if end_ticks <= start_ticks:
        return
    is_walking, height = bool(thing.get("journey") or thing.get("lap")), thing.drawing.height
    points = (_walked if is_walking else _flown)(thing, start_ticks, end_ticks)
    if not len(points):
        return
    stray = STRAY_M if is_walking or thing.get("physics").acceleration else DEEP_M
    x, y, z = np.vstack([start, points[:: 1 + len(points) // 50], points[-1]]).T
    depth = reference.ground(picture, x, z) - y
    if depth[0] <= stray < depth[1:].max():
        at = 1 + depth[1:].argmax()
        raise Violation(
            "motion", f"{thing} went from {start} to {depth[at]:.3f} m underground, on {_motion(thing)}"
        )
    x, y, z = points.T
    low, high = points.min(axis=0), points.max(axis=0)
    is_inside = _is_walking_in if is_walking else _is_flying_in
    for name, solid in solids_near(picture, x, z, thing.id):
        west, south, east, north = solid.bounds
        if west > high[0] or east < low[0] or south > high[2] or north < low[2] or solid.top < low[1]:
            continue
        near = points[(x > west) & (x < east) & (z > south) & (z < north) & (y < solid.top - stray)]
        inside = near[is_inside(solid, near, height, stray)] if len(near) else near
        if len(inside) and not _starts_in(solid, start, height, is_walking):
            raise Violation(
                "motion",
                f"{thing} went from {start} into {name} at {inside[0].tolist()}: {solid}, {_motion(thing)}",
            )


def _starts_in(solid, start, height, is_walking):
    x, y, z = start
    if is_walking:
        low, high = reference.band(y, height)
        return reference.signed_distance(solid, x, z, low - STRAY_M, high + STRAY_M) < 0
    return reference_flight.is_within(solid, np.array([start]), height, 1e-6)[0]


def _is_walking_in(solid, points, height, stray):
    x, y, z = points.T
    low, high = reference.band(y, height)
    gaps = [reference.signed_distance(solid, x, z, low + by, high + by) for by in (stray, -stray)]
    return np.maximum(*gaps) < -DEEP_M


def _is_flying_in(solid, points, height, stray):
    is_within = reference_flight.is_within(solid, points, height, stray)
    return is_within & reference_flight.is_over(solid, points[:, 0], points[:, 2], -DEEP_M)


def _walked(thing, start_ticks, end_ticks):
    """Without the centimetre of each riser."""
    journey = thing.get("journey") or evolve(
        unrolled(thing.get("lap"), start_ticks), speed_meters_per_second=5
    )
    x, y, z, ticks = np.array([(p.x, p.y, p.z, p.ticks) for p in journey.waypoints]).T
    end_ticks = min(end_ticks, ticks[-1])
    length = (end_ticks - start_ticks) / TICKS_PER_SECOND * journey.speed_meters_per_second
    times = np.linspace(start_ticks, end_ticks, _count(length))
    segments = np.clip(np.searchsorted(ticks, times) - 1, 0, len(ticks) - 2)
    times = times[np.hypot(np.diff(x), np.diff(z))[segments] > RISER_RUN_M]
    return np.column_stack([np.interp(times, ticks, axis) for axis in (x, y, z)])


def _flown(thing, start_ticks, end_ticks):
    leg = thing.get("physics")
    at, velocity, pull = (
        np.array((v.x, v.y, v.z)) for v in (leg.origin, leg.velocity, flight_acceleration(leg))
    )
    start, end = (
        min((t - leg.start_time_ticks) / TICKS_PER_SECOND, leg.duration_seconds)
        for t in (start_ticks, end_ticks)
    )
    fastest = max(math.hypot(*velocity), math.hypot(*(velocity + pull * end)))
    times = np.linspace(start, end, _count(fastest * (end - start)))[:, None]
    return at + velocity * times + pull * times**2 / 2


def _count(length_m):
    return 3 + min(MOST_POINTS, int(max(length_m, 0) / STRIDE_M))
