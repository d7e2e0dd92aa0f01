"""Finds flights of steps by their shape: like blocks, each a little higher and further on than the last."""

from collections.abc import Iterator

import numpy as np

from world._sweep import STEP_M
from world.workshop.review.allowance import Allowance
from world.workshop.review.bodies import Body
from world.workshop.review.plans import Floats
from world.workshop.review.scene import Bodies, Scene
from world.workshop.review.wording import stem

HIGHEST_RISE_M = 1.05
_LEAST_RISE_M = 0.03
_WIDEST_GAP_M = 1.0
_NARROWEST_M = 0.3
_TOUCHING_M = 0.02


def is_called_a_step(body: Body) -> bool:
    return body.is_called("step", "tread", "stair", "staircase")


def find_flights(scene: Scene, pairs: Allowance) -> Iterator[list[Body]]:
    """Each from its lowest tread up."""
    blocks = Bodies(
        body
        for body in scene.own
        if body.is_block and body.top > 0 and body.breadth_m >= 0.05 and not body.is_moved_by_use
        if body.length_m >= _NARROWEST_M and not body.is_called("riser", "rail", "handrail", "baluster")
    )
    taken: set[Body] = set()
    for first in sorted(blocks.all, key=lambda body: body.top):
        if first in taken or pairs.is_spent:
            continue
        flight = [first]
        while following := _next_tread(blocks, flight, taken, pairs):
            flight.append(following)
        if len(flight) >= (2 if all(map(is_called_a_step, flight)) else 3):
            taken.update(flight)
            yield flight


def way_up(lower: Body, upper: Body) -> Floats:
    """From the middle of one tread to that of the next."""
    return np.asarray((upper.low + upper.high - lower.low - lower.high)[::2] / 2)


def _next_tread(blocks: Bodies, flight: list[Body], taken: set[Body], pairs: Allowance) -> Body | None:
    last = flight[-1]
    higher = [
        body
        for body in blocks.over(last.plan, last.top, last.top + HIGHEST_RISE_M, _WIDEST_GAP_M)
        if _LEAST_RISE_M <= body.top - last.top <= HIGHEST_RISE_M
        and body not in taken
        and _are_alike(last, body)
    ]
    for body in sorted(higher, key=lambda body: (round(body.top, 6), float(np.hypot(*way_up(last, body))))):
        if pairs.spend(last.intricacy + body.intricacy) and _follows(flight, body):
            return None if _has_a_landing_between(blocks, last, body, pairs) else body
    return None


def _has_a_landing_between(blocks: Bodies, lower: Body, upper: Body, pairs: Allowance) -> bool:
    """Then they end one flight and begin another, and neither the gap nor the rise between them is taken."""
    if lower.plan.distance(upper.plan) < _TOUCHING_M and upper.top - lower.top <= STEP_M:
        return False
    return any(
        max(body.plan.distance(lower.plan), body.plan.distance(upper.plan)) < _TOUCHING_M
        for body in blocks.over(lower.plan, lower.top - 0.01, upper.top, _TOUCHING_M)
        if body is not lower and body.stops and body.top < upper.top - 0.01 and pairs.spend(body.intricacy)
        if body.breadth_m >= _NARROWEST_M and body.plan.difference(lower.plan).area > body.plan.area / 2
    )


def _are_alike(a: Body, b: Body) -> bool:
    if a.part.solid != b.part.solid and not (is_called_a_step(a) and is_called_a_step(b)):
        return False
    if stem(a.name) == stem(b.name) or (is_called_a_step(a) and is_called_a_step(b)):
        return True
    return abs(a.length_m - b.length_m) < 0.02 and abs(a.breadth_m - b.breadth_m) < 0.11


def _follows(flight: list[Body], body: Body) -> bool:
    last = flight[-1]
    way = way_up(last, body)
    run_m = float(np.hypot(*way))
    if run_m < 0.02 or (len(flight) > 1 and way @ way_up(flight[-2], last) <= 0):
        return False
    across = np.array([(way[1], 0.0, -way[0]), (-way[1], 0.0, way[0])]) / run_m
    shared_m = float(np.minimum(last.reach_along(across), body.reach_along(across)).sum())
    if shared_m < _NARROWEST_M or last.plan.distance(body.plan) > _WIDEST_GAP_M:
        return False
    # Shelves, and the courses of a wall, leave nothing to step on.
    return 0.04 * shared_m <= last.plan.difference(body.plan).area <= 2.0 * max(shared_m, last.breadth_m)
