"""Why a floor is out of reach, where no flight or doorway accounts for it."""

import shapely
from attrs import frozen
from shapely.geometry.base import BaseGeometry

from world._sweep import CLEARANCE_M, STEP_M
from world.workshop.review.allowance import Allowance
from world.workshop.review.bodies import Body
from world.workshop.review.patches import FOOTPRINT_M, HAIR_M, SETTLER_M, Patch, in_the_way, keep_out, without
from world.workshop.review.plans import grown
from world.workshop.review.survey import Survey, is_leaf
from world.workshop.review.wording import listing, metres, spot

_LOOK_M = 3.0
_HIGHEST_STEP_M = 1.5


@frozen
class Blocker:
    bodies: list[Body]
    measurement_m: float | None
    words: str


def find_blocker(survey: Survey, floor: Patch, corners: Allowance) -> Blocker:
    walls = {
        body: grown(keep_out(body, floor.y), 0.02)
        for body in in_the_way(survey.course.solids, floor.plan, floor.y, CLEARANCE_M + 0.02)
        if not body.is_moved_by_use and corners.spend(8 * body.intricacy)
    }
    open_edge = without(floor.plan.boundary, list(walls.values()), corners)
    reached = [
        patch
        for patch in survey.patches_near(floor.plan, _LOOK_M, floor.y - 1024, floor.y + _HIGHEST_STEP_M)
        if patch in survey.trails and patch is not floor
    ]
    level = [patch for patch in reached if abs(patch.y - floor.y) <= STEP_M + HAIR_M]
    step = _step_or_gap(floor, open_edge, reached)
    enclosing = [body for body, margin in walls.items() if margin.intersects(floor.plan.exterior)]
    doors = [
        body for body in enclosing if is_leaf(body) and not body.is_glass and body.bottom <= floor.y + STEP_M
    ]
    if (
        doors
        and (step is None or level)
        and (len(doors) == 1 or any(body.is_called("door") for body in doors))
    ):
        door = max(doors, key=lambda body: body.is_called("door"))
        words = (
            f"'{door.name}' is solid and nothing opens it. Give the design a useVerb, and a whenUsed that turns or "
            "slides that part, or include the Door in its place."
        )
        return Blocker([door], None, words)
    if step:
        return step
    if level and enclosing:
        return _walled_in(floor, enclosing, level)
    below = max((patch for patch in reached if patch.y < floor.y), key=lambda patch: patch.y, default=None)
    rise_m = floor.y - (below.y if below else 0)
    words = (
        f"It is {metres(rise_m)} above {listing(below.names if below else ())}, "
        "and no stair or ramp arrives at it. Add "
        f"a flight of solid treads, each at most {metres(STEP_M)} above the last, with an opening to come through."
    )
    return Blocker([], rise_m, words)


def _step_or_gap(floor: Patch, open_edge: BaseGeometry, reached: list[Patch]) -> Blocker | None:
    if open_edge.is_empty:
        return None
    misses = [
        (max(0.0, rise_m - STEP_M) + max(0.0, gap_m - FOOTPRINT_M), rise_m, gap_m, patch)
        for patch in reached
        if (rise_m := floor.y - patch.y) <= _HIGHEST_STEP_M
        and (gap_m := open_edge.distance(patch.plan)) <= _LOOK_M
    ]
    if not misses:
        return None
    _, rise_m, gap_m, near = min(misses, key=lambda miss: miss[0])
    where = spot(*shapely.get_coordinates(shapely.shortest_line(open_edge, near.plan))[0].tolist())
    if rise_m > STEP_M + 1e-6:
        words = (
            f"At {where} it is a step of {metres(rise_m)} up from {listing(near.names)}, and a Settler can step up "
            f"{metres(STEP_M)} at most. Put solid steps there, or lower it."
        )
        return Blocker(list(near.bodies[:1]), rise_m, words)
    if near.bodies and floor.bodies:
        gap_m, a, b = min(
            ((a.plan.distance(b.plan), a, b) for a in near.bodies[:16] for b in floor.bodies[:16]),
            key=lambda m: m[0],
        )
        if gap_m >= FOOTPRINT_M - HAIR_M:
            words = (
                f"At {where} there is a gap of {metres(gap_m)} between '{a.name}' and '{b.name}', and a Settler falls "
                f"through one of {metres(FOOTPRINT_M)} or more. Extend one to meet the other."
            )
            return Blocker([a, b], gap_m, words)
    return None


def _walled_in(floor: Patch, enclosing: list[Body], level: list[Patch]) -> Blocker:
    beams = [body for body in enclosing if body.bottom > floor.y + 1 and not body.is_glass]
    for beam in beams:
        under = [
            body
            for body in enclosing
            if body.bottom < beam.bottom and body.plan.intersects(beam.plan.centroid)
        ]
        if not under and any(patch.plan.distance(beam.plan) <= 2 * CLEARANCE_M for patch in level):
            headroom_m = beam.bottom - floor.y
            words = (
                f"'{beam.name}' is only {metres(headroom_m)} above it, "
                f"and a Settler needs {metres(SETTLER_M)}. Raise it."
            )
            return Blocker([beam], headroom_m, words)
    words = (
        f"It is shut in by {listing(body.name for body in enclosing)}, with no gap as wide as "
        f"{metres(2 * CLEARANCE_M)}. A door drawn on a wall makes no hole in it: "
        "split one wall into two piers 0.9 m or "
        "more apart, with a lintel 2.1 m or more above the floor."
    )
    return Blocker(enclosing, None, words)
