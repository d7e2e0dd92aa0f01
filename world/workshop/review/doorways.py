"""Gaps in walls that are too low or too narrow. They are found at knee height, where a window is still wall."""

import math
from collections.abc import Iterator

import numpy as np
import shapely
from attrs import frozen
from shapely.geometry.base import BaseGeometry

from world._faces import Obstacle
from world._sweep import CLEARANCE_M, STEP_M
from world.workshop.review.allowance import Allowance
from world.workshop.review.bodies import Body
from world.workshop.review.causes import Cause
from world.workshop.review.findings import finding
from world.workshop.review.patches import HAIR_M, SETTLER_M, united
from world.workshop.review.plans import Floats, edges_of, polygons
from world.workshop.review.rooms import is_roomy
from world.workshop.review.survey import Survey
from world.workshop.review.wording import metres, spot

COMFORTABLE_WIDTH_M = 0.6
COMFORTABLE_HEIGHT_M = 1.9
_THICKEST_WALL_M = 1.25
_WIDEST_M = 4.0
_CRACK_M = 0.1
_LOWEST_M = 0.9
_MOST_LEVELS = 48


@frozen(eq=False)
class _Opening:
    middle: Floats
    along: Floats
    width_m: float
    thickness_m: float

    def side(self, sign: int, out_m: float) -> tuple[float, float]:
        x, z = (self.middle + sign * self.along[::-1] * (1, -1) * (self.thickness_m / 2 + out_m)).tolist()
        return x, z


def check_doorways(survey: Survey, corners: Allowance) -> Iterator[Cause]:
    rooms = [patch for patch in survey.course.patches if is_roomy(patch)]
    levels = sorted({round(patch.y, 6) for patch in rooms if not (patch.bodies and patch.bodies[0].piece)})
    seen: list[tuple[float, float, float]] = []
    for y in levels[:_MOST_LEVELS]:
        knee = y + STEP_M + 0.05
        walls = [
            body
            for body in survey.course.solids.over(shapely.box(*survey.course.yard), knee, knee)
            if body.is_block and not body.piece and not body.is_moved_by_use and body.top >= y + _LOWEST_M
        ]
        for opening in _openings(united([body.plan for body in walls], corners), corners):
            at = (float(opening.middle[0]), y, float(opening.middle[1]))
            if all(math.dist(at, other) > 0.6 for other in seen[-64:]) and (
                cause := _judge(survey, opening, y, walls)
            ):
                seen.append(at)
                yield cause


def _openings(walls: BaseGeometry, corners: Allowance) -> Iterator[_Opening]:
    """From the end of each wall, straight on to the next thing."""
    outlines = polygons(shapely.orient_polygons(walls.simplify(1e-4)))
    rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(outlines)] if outlines else []
    if not rings:
        return
    edges = edges_of(rings)
    for ring in rings:
        runs = np.diff(ring, axis=0)
        lengths = np.hypot(*runs.T)
        ways = runs / lengths[:, None]
        before = np.roll(ways, 1, axis=0)
        is_corner = before[:, 0] * ways[:, 1] - before[:, 1] * ways[:, 0] > 0.7
        flank_m = np.maximum(np.roll(lengths, 1), np.roll(lengths, -1))
        is_an_end = (
            is_corner & np.roll(is_corner, -1) & (lengths <= _THICKEST_WALL_M) & (flank_m > 1.2 * lengths)
        )
        for index in np.flatnonzero(is_an_end & (flank_m >= 0.3)).tolist():
            start, out = ring[index] + runs[index] / 2, ways[index, ::-1] * (1, -1)
            ray = shapely.LineString([start + out * 1e-3, start + out * _WIDEST_M])
            met = edges.geometries[edges.query(ray, "intersects")]
            if not corners.spend(20 + len(met)):
                return
            if len(met):
                width_m = float(shapely.distance(shapely.Point(start), shapely.intersection(met, ray)).min())
                if width_m >= _CRACK_M:
                    yield _Opening(start + out * width_m / 2, out, width_m, float(lengths[index]))


def _judge(survey: Survey, opening: _Opening, y: float, walls: list[Body]) -> Cause | None:
    course, centre = survey.course, shapely.Point(opening.middle)
    x, z = opening.middle.tolist()
    sill_y = max(
        course.space.surface(a, y, b) for a, b in ((x, z), opening.side(1, 0.1), opening.side(-1, 0.1))
    )
    over = [
        body
        for body in course.solids.over(centre, sill_y + STEP_M + HAIR_M, sill_y + 4)
        if not body.is_moved_by_use and body.plan.intersects(centre)
    ]
    lintel = min(over, key=lambda body: body.bottom, default=None)
    height_m = lintel.bottom - sill_y if lintel else math.inf
    width_m = opening.width_m
    if height_m < _LOWEST_M or (
        height_m >= COMFORTABLE_HEIGHT_M - HAIR_M and width_m >= COMFORTABLE_WIDTH_M - HAIR_M
    ):
        return None
    ends = [opening.side(sign, CLEARANCE_M + 0.1) for sign in (1, -1)]
    stances = [course.sweeper.stand(a, sill_y, b, SETTLER_M) for a, b in ends]
    sides = [survey.patches_near(shapely.Point(end), 0.4, sill_y - STEP_M, sill_y + STEP_M) for end in ends]
    if any(stance.obstacle != Obstacle.NONE for stance in stances) or not all(sides):
        return None
    jambs = sorted(walls, key=lambda body: body.plan.distance(centre))[:2]
    jambs = [body for body in jambs if body.plan.distance(centre) <= width_m / 2 + 0.01]
    patches = [patch for side in sides for patch in side]
    is_come_to = any(patch in survey.trails for patch in patches)
    shuts_out = is_come_to and any(is_roomy(patch) and survey.is_shut_off(patch) for patch in patches)
    if not jambs or (
        not shuts_out and min(body.top for body in jambs) < sill_y + min(height_m, SETTLER_M) - 0.01
    ):
        return None
    between = " and ".join(f"'{body.name}'" for body in jambs)
    subject = f"The doorway {'between' if len(jambs) > 1 else 'in'} {between}, at {spot(x, z)},"
    is_too_narrow, is_too_low = width_m < 2 * CLEARANCE_M, height_m < SETTLER_M - HAIR_M
    if lintel and (is_too_low or (not is_too_narrow and height_m < COMFORTABLE_HEIGHT_M - HAIR_M)):
        words = (
            f"{subject} is {metres(height_m)} high under '{lintel.name}', from a floor at {metres(sill_y)}. A Settler "
            f"needs {metres(SETTLER_M)}{'' if is_too_low else ', so only just passes'}. Raise the underside of "
            f"'{lintel.name}' to {metres(sill_y + 2.1)} or more."
        )
        if is_too_narrow:
            words += f" It is also only {metres(width_m)} wide: make that 0.9 m or more."
        is_fault = is_too_low and (shuts_out or (height_m >= 1.4 and width_m >= COMFORTABLE_WIDTH_M))
        found = finding("doorway_low", is_fault, [lintel, *jambs], height_m, words)
    elif shuts_out or (lintel and lintel.breadth_m <= _THICKEST_WALL_M):
        words = (
            f"{subject} is {metres(width_m)} wide. A Settler needs {metres(2 * CLEARANCE_M)}"
            f"{'' if is_too_narrow else ', so passes only if aimed with care'}. Widen the gap to 0.9 m or more."
        )
        found = finding("doorway_narrow", is_too_narrow and shuts_out, jambs, width_m, words)
    else:
        return None
    return Cause(found, centre, sill_y)
