"""Whether a flight arrives at anything."""

from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from protocol.values import PrimitiveShape
from world._sweep import STEP_M
from world.workshop.review.bodies import Body
from world.workshop.review.findings import Finding, finding
from world.workshop.review.flights import way_up
from world.workshop.review.patches import FOOTPRINT_M, HAIR_M
from world.workshop.review.plans import middle
from world.workshop.review.survey import Survey
from world.workshop.review.wording import heading, metres, stem

_LOOK_M = 1.5
_SEAM_M = 0.005


def check_landing(survey: Survey, flight: list[Body], is_sure: bool) -> Iterator[Finding]:
    last, treads = flight[-1], set(flight)
    # A floor that is nearer the foot than the top is what the flight starts from.
    lowest_y = max(last.top - _LOOK_M, (flight[0].top + last.top) / 2)
    landings = {
        body: None
        for patch in survey.patches_near(last.plan, _LOOK_M + 0.5, lowest_y, last.top + _LOOK_M)
        for body in patch.bodies
        if body not in treads and (body.breadth_m >= 0.45 or patch in survey.trails)
    }
    for body in survey.scene.over(last.plan, last.top - STEP_M, last.top + STEP_M, FOOTPRINT_M):
        is_a_ramp = body.stops and body.shape == PrimitiveShape.WEDGE and body.bottom >= last.top - STEP_M
        is_a_floor = body.is_block and body.breadth_m >= 1 and abs(body.top - last.top) <= STEP_M
        if is_a_ramp or (is_a_floor and body not in treads and not body.part.solid):
            return
    gaps = {body: body.plan.distance(last.plan) for body in landings}

    def shortfall(body: Body) -> tuple[float, float]:
        missed_m = max(0.0, gaps[body] - FOOTPRINT_M + 0.001) + max(
            0.0, abs(body.top - last.top) - STEP_M - HAIR_M
        )
        return missed_m, gaps[body] + abs(body.top - last.top) / 100

    landing = min((body for body in landings if gaps[body] <= _LOOK_M), key=shortfall, default=None)
    is_its_own_landing = (
        last.breadth_m >= 0.7 and last.plan.area >= 1.5 * flight[-2].plan.difference(last.plan).area
    )
    if landing is None:
        if not is_its_own_landing:
            yield _nowhere(survey, flight, is_sure)
        return
    is_served = any(survey.is_reached(patch) for patch in survey.patches_of(landing))
    gap_m, rise_m = gaps[landing], landing.top - last.top
    if is_its_own_landing and is_served:
        return
    goes_down_again = stem(landing.name) == stem(last.name)
    if rise_m < -0.02 and gap_m < FOOTPRINT_M and not goes_down_again:
        words = (
            f"The flight climbs {metres(-rise_m)} past '{landing.name}': '{last.name}' has its top at "
            f"{metres(last.top)}, "
            f"and that is at {metres(landing.top)}. Take treads away, or lessen the rise, so that the two are level."
        )
        yield finding(
            "stair_overshoots", is_sure and -rise_m > STEP_M + HAIR_M, [last, landing], -rise_m, words
        )
    elif rise_m > STEP_M + 1e-6:
        words = (
            f"The flight stops {metres(rise_m)} below '{landing.name}', and a Settler can step up {metres(STEP_M)} at "
            f"most. '{last.name}' has its top at {metres(last.top)}: add treads, or raise each, to reach "
            f"{metres(landing.top)}."
        )
        yield finding("stair_stops_short", is_sure or not is_served, [last, landing], rise_m, words)
    if gap_m < FOOTPRINT_M:
        # Though it can be left to one side, whoever walks straight on should not fall.
        level = [
            body
            for body in landings
            if abs(body.top - last.top) <= STEP_M and body.plan.intersects(_ahead(flight))
        ]
        landing = min(level, key=gaps.__getitem__, default=landing)
        gap_m = gaps[landing]
    if gap_m >= _SEAM_M:
        (x, z), (to_x, to_z) = shapely.get_coordinates(
            shapely.shortest_line(last.plan, landing.plan)
        ).tolist()
        is_a_hole = gap_m >= FOOTPRINT_M - HAIR_M
        effect = "walking straight on falls through" if is_a_hole else "crosses it, but would fall through"
        words = (
            f"There is a gap of {metres(gap_m)} between the top tread, '{last.name}', and '{landing.name}'. A Settler "
            f"{effect} one of {metres(FOOTPRINT_M)} or more. Move the flight that far toward "
            f"{heading(to_x - x, to_z - z)}, or extend '{landing.name}' to meet it."
        )
        yield finding("landing_gap", is_a_hole and (is_sure or not is_served), [last, landing], gap_m, words)


def _ahead(flight: list[Body]) -> BaseGeometry:
    """A line from the middle of the top tread to a little way past it."""
    last, way = flight[-1], way_up(flight[-2], flight[-1])
    start = np.array(middle(last.plan))
    return shapely.LineString([start, start + way / np.hypot(*way) * (last.breadth_m / 2 + 3 * FOOTPRINT_M)])


def _nowhere(survey: Survey, flight: list[Body], is_sure: bool) -> Finding:
    last = flight[-1]
    words = (
        f"The flight leads nowhere: there is no floor with room to stand within {metres(_LOOK_M)} of its top tread, "
        f"'{last.name}', which is at {metres(last.top)}. End it at the edge of a solid floor of that height."
    )
    # Alone, it may be meant for including in something. A wide one may be seats.
    is_in_a_building = any(
        body.top > last.top - STEP_M and body.plan.area > 4 for body in survey.scene.own if body not in flight
    )
    is_a_stair = last.length_m <= 3 and last.top > 1 and len(flight) > 3
    return finding("stair_to_nowhere", is_sure and is_a_stair and is_in_a_building, [last], last.top, words)
