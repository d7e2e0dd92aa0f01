"""Slopes that cannot be walked up, and other solids that are tipped."""

import math
from collections.abc import Iterator

import shapely

from protocol.values import PrimitiveShape as Shape
from world._sweep import STEP_M
from world.workshop.review.bodies import BOXES, Body
from world.workshop.review.causes import Cause
from world.workshop.review.findings import finding
from world.workshop.review.patches import FOOTPRINT_M, STEEPEST_DEG, Patch
from world.workshop.review.rooms import is_roomy
from world.workshop.review.survey import Survey
from world.workshop.review.wording import figure, heading, listing, metres

_NARROWEST_M = 0.6
_MOST_RAMPS = 64


def check_ramps(survey: Survey) -> Iterator[Cause]:
    solid = [body for body in survey.scene.own if body.part.solid and not body.is_on_the_ground]
    tipped = [body for body in solid if not body.is_upright]
    planks = [
        body
        for body in tipped
        if body.shape in BOXES and body.slope_deg <= 50 and body.breadth_m >= _NARROWEST_M
    ]
    for body in planks[:_MOST_RAMPS]:
        if cause := _plank(survey, body):
            tipped.remove(body)
            yield cause
    if tipped:
        words = (
            f"A part that is pitched or rolled holds nobody up and stops nobody, so solid: true does nothing for "
            f"{listing(body.name for body in tipped)}. That is harmless in a roof. A slope to walk on is a wedge."
        )
        is_underfoot = any(body.is_called("floor", "deck", "step", "tread", "wall") for body in tipped)
        found = finding(
            "tipped_solid", is_underfoot and all(b.bottom < 2 for b in tipped), tipped, None, words
        )
        yield Cause(found, shapely.Point(), math.inf)
    wedges = [body for body in solid if body.stops and body.shape == Shape.WEDGE and body.height_m > STEP_M]
    for body in wedges[:_MOST_RAMPS]:
        if 2 * body.half[0] >= _NARROWEST_M and (cause := _wedge(survey, body)):
            yield cause


def _floors_by(survey: Survey, body: Body, y: float) -> list[Patch]:
    near = survey.patches_near(body.plan, 2 * FOOTPRINT_M, y - STEP_M, y + STEP_M)
    return [patch for patch in near if is_roomy(patch)]


def _plank(survey: Survey, body: Body) -> Cause | None:
    starts = any(patch in survey.trails for patch in _floors_by(survey, body, max(body.bottom, 0)))
    arrives = any(patch.bodies for patch in _floors_by(survey, body, body.top))
    if not (body.is_called("ramp") or (starts and arrives and not body.is_called("roof"))):
        return None
    east, up, north = body.axes[int(body.half.argmin())].tolist()
    yaw = round(math.degrees(math.atan2(-east * up, -north * up))) % 360
    words = (
        f"'{body.name}' is tipped {figure(round(body.slope_deg, 1))}°, "
        "and a part that is pitched or rolled holds nobody "
        f"up. Make the ramp a wedge with yaw {yaw} and no pitch or roll, rising to {metres(body.top)} or to its floor."
    )
    return Cause(finding("tipped_solid", True, [body], body.height_m, words), body.plan, body.top)


def _wedge(survey: Survey, body: Body) -> Cause | None:
    """Only one that stands between a floor which is reached and one which is not, or is called a ramp."""
    is_named = body.is_called("ramp")
    above = [patch for patch in _floors_by(survey, body, body.top) if survey.is_shut_off(patch)]
    starts = any(patch in survey.trails for patch in _floors_by(survey, body, max(body.bottom, 0)))
    if not is_named and (not (starts and above) or body.slope_deg > 65 or body.is_called("roof", "buttress")):
        return None
    low_end, high_end = (shapely.LineString(body.ring(0)[end : end + 2, ::2]) for end in (0, 2))
    if above and above[0].plan.distance(low_end) + body.half[2] < above[0].plan.distance(high_end):
        words = (
            f"'{body.name}' rises toward {heading(*body.axes[2, ::2].tolist())}, "
            f"away from {listing(above[0].names)}. A "
            "wedge rises toward its own +z: add 180 to its yaw."
        )
        found = finding("ramp_backwards", True, [body, *above[0].bodies[:1]], body.height_m, words)
    elif body.slope_deg > STEEPEST_DEG:
        words = (
            f"'{body.name}' slopes at {figure(round(body.slope_deg, 1))}°, and a Settler climbs 45° at most. Make its "
            f"depth more than its height of {metres(body.height_m)}."
        )
        found = finding("ramp_too_steep", True, [body], body.height_m, words)
    else:
        return None
    return Cause(found, body.plan, body.top)
