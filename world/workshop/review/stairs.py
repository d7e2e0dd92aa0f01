"""What keeps a Settler from climbing a flight."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely

from world._sweep import CLEARANCE_M, STEP_M
from world.workshop.review.allowance import Allowance
from world.workshop.review.bodies import Body
from world.workshop.review.causes import Cause
from world.workshop.review.findings import Finding, finding
from world.workshop.review.flights import HIGHEST_RISE_M, is_called_a_step, way_up
from world.workshop.review.landings import check_landing
from world.workshop.review.patches import FOOTPRINT_M, HAIR_M, SETTLER_M, in_the_way, keep_out, without
from world.workshop.review.plans import middle
from world.workshop.review.rooms import is_indoors, is_roomy
from world.workshop.review.survey import Survey
from world.workshop.review.wording import figure, listing, metres

_COMFORTABLE_RISE_M = 0.2
_SEAM_M = 0.005


def check_flight(survey: Survey, flight: list[Body], corners: Allowance) -> Iterator[Cause]:
    is_named = any(map(is_called_a_step, flight))
    foot_y = _foot(survey, flight)
    if foot_y is None and not is_named:
        return
    # Three like blocks in a row may be crates.
    is_sure = is_named or len(flight) > 3
    if scenery := [body for body in flight if not body.part.solid]:
        words = (
            f"{listing(body.name for body in scenery)} would be walked through. Give each tread solid: true."
        )
        above = survey.patches_near(
            flight[-1].plan, FOOTPRINT_M, flight[-1].top - STEP_M, flight[-1].top + STEP_M
        )
        is_needed = any(is_roomy(patch) and survey.is_shut_off(patch) for patch in above)
        found = [finding("not_solid", is_named or is_needed, scenery, None, words)]
    else:
        found = [
            *_rises(flight, foot_y, is_sure),
            *_gaps(flight, is_sure),
            *_obstructions(survey, flight, corners),
        ]
    if not survey.is_cut_short:
        found += check_landing(survey, flight, is_sure)
    yield from (Cause(each, flight[-1].plan, flight[-1].top, 1.55) for each in found)


def _foot(survey: Survey, flight: list[Body]) -> float | None:
    """The height that a flight starts from, unless that is a roof or there is nothing near."""
    first = flight[0]
    near = [
        patch
        for patch in survey.patches_near(
            first.plan, FOOTPRINT_M, first.top - HIGHEST_RISE_M, first.top + STEP_M
        )
        if not (patch.bodies and set(patch.bodies) <= set(flight))
        if patch in survey.trails or not patch.bodies or is_indoors(survey.scene, patch.plan, patch.y)
    ]
    return max((patch.y for patch in near), default=None)


def _rises(flight: list[Body], foot_y: float | None, is_sure: bool) -> Iterator[Finding]:
    start_y = 2 * flight[0].top - flight[1].top if foot_y is None else foot_y
    rises = np.diff([start_y, *(body.top for body in flight)]).tolist()
    steep = [body for body, rise in zip(flight, rises, strict=True) if rise > STEP_M + 1e-6]
    if not steep:
        return
    climb_m = flight[-1].top - start_y
    count = math.ceil(climb_m / _COMFORTABLE_RISE_M - 1e-6)
    words = (
        f"The step up on to {listing(body.name for body in steep)} is {metres(max(rises))}, and a Settler can step up "
        f"{metres(STEP_M)} at most. "
    )
    if steep == flight[:1]:
        words += f"Add a tread below it: the flight starts from y {metres(start_y)}."
    else:
        words += (
            f"The flight climbs {metres(climb_m)}, which takes at least {math.ceil(climb_m / STEP_M - 1e-6)} treads; a "
            f"repeat with count {count} and a step y of {figure(climb_m / count)} is comfortable."
        )
    yield finding("tread_too_high", is_sure, steep, max(rises), words)


def _gaps(flight: list[Body], is_sure: bool) -> Iterator[Finding]:
    gaps = [(a.plan.distance(b.plan), a, b) for a, b in pairwise(flight)]
    gap_m, lower, upper = max(gaps, key=lambda gap: round(gap[0], 6))
    if gap_m < _SEAM_M:
        return
    is_a_hole = gap_m >= FOOTPRINT_M - HAIR_M
    effect = "falls through" if is_a_hole else "crosses it, but would fall through"
    words = (
        f"There is a gap of {metres(gap_m)} between '{lower.name}' and '{upper.name}'. A Settler {effect} one of "
        f"{metres(FOOTPRINT_M)} or more. Make the treads {metres(gap_m)} deeper, "
        "or the repeat's step that much shorter."
    )
    parts = [body for each_m, *pair in gaps if each_m > gap_m - _SEAM_M for body in pair]
    yield finding("tread_gap", is_a_hole and is_sure, parts, gap_m, words)


def _obstructions(survey: Survey, flight: list[Body], corners: Allowance) -> Iterator[Finding]:
    """Where other solids leave no way from the free part of one tread to that of the next."""
    if survey.is_climbed(flight):
        return
    treads = set(flight)
    tops = [a.plan.difference(b.plan) for a, b in pairwise(flight)] + [flight[-1].plan]
    blockers: list[list[Body]] = []
    free = []
    for tread, top in zip(flight, tops, strict=True):
        near = [
            b
            for b in in_the_way(survey.course.solids, top, tread.top)
            if b not in treads and not b.is_moved_by_use
        ]
        margins = {body: keep_out(body, tread.top) for body in near if corners.spend(8 * body.intricacy)}
        blockers.append([body for body, margin in margins.items() if margin.intersects(top)])
        free.append(without(top, [margins[body] for body in blockers[-1]], corners))
    for index in range(1, len(flight)):
        a, b = free[index - 1 : index + 1]
        is_cut = a.is_empty or b.is_empty or a.distance(b) > tops[index - 1].distance(tops[index]) + 0.02
        at = index - 1 if a.is_empty or not blockers[index] else index
        if is_cut and blockers[at] and not corners.is_spent:
            worst = max(
                blockers[at], key=lambda body: keep_out(body, flight[at].top).intersection(tops[at]).area
            )
            yield _obstruction(flight, at, worst, blockers[at])
            return


def _obstruction(flight: list[Body], at: int, blocker: Body, beside: list[Body]) -> Finding:
    tread = flight[at]
    headroom_m = blocker.bottom - tread.top
    if headroom_m > STEP_M:
        under = [body for body in flight[at:] if body.top < blocker.top + HAIR_M]
        west, south, east, north = shapely.total_bounds([body.plan for body in under]).tolist()
        way = way_up(flight[max(at - 1, 0)], flight[max(at, 1)])
        # The opening starts a clearance before the first tread that needs it.
        back_x, back_z = (way / np.hypot(*way) * -(CLEARANCE_M + 0.05)).tolist()
        words = (
            f"'{blocker.name}' is only {metres(headroom_m)} above '{tread.name}', and a Settler needs "
            f"{metres(SETTLER_M)}. Leave an opening over {listing(body.name for body in under)}, at least from x "
            f"{figure(west + min(back_x, 0))} to {figure(east + max(back_x, 0))} and from z "
            f"{figure(south + min(back_z, 0))} to {figure(north + max(back_z, 0))}. A part cannot have a hole, so "
            "make a floor of several boxes round the opening, or a prism with a notch."
        )
        return finding("stair_headroom", True, [blocker, tread], headroom_m, words)
    x, z = middle(tread.plan)
    others = [body for body in beside if body is not blocker]
    if others and not blocker.plan.intersects(shapely.Point(x, z)):
        other = min(others, key=lambda body: body.plan.distance(shapely.Point(x, z)))
        if 0 < (width_m := blocker.plan.distance(other.plan)) < 2 * CLEARANCE_M + 0.01:
            words = (
                f"'{blocker.name}' and '{other.name}' leave only {metres(width_m)} "
                f"between them at '{tread.name}', and a "
                f"Settler needs {metres(2 * CLEARANCE_M)}. Move them 0.8 m or more apart."
            )
            return finding("stair_blocked", True, [blocker, other, tread], width_m, words)
    words = (
        f"The flight runs into '{blocker.name}' at '{tread.name}', "
        f"whose top is {metres(blocker.top - tread.top)} below "
        "that part's. Move the flight clear of it, or leave a gap in it. "
        f"A Settler keeps {metres(CLEARANCE_M)} from a face."
    )
    return finding("stair_blocked", True, [blocker, tread], blocker.top - tread.top, words)
