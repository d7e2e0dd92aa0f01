"""Where a Settler has room to stand: level patches, which end a clearance short of every wall."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
import shapely
from attrs import define
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from protocol.values import PrimitiveShape
from world._sweep import CLEARANCE_M, STEP_M
from world.designs.shipped.settler import Proportions
from world.workshop.review.allowance import Allowance
from world.workshop.review.bodies import Body
from world.workshop.review.plans import breadth_m, grown, polygons
from world.workshop.review.scene import Bodies

SETTLER_M = Proportions().height_m
HAIR_M = 1e-5
STEEPEST_DEG = 45 + 1e-6
FOOTPRINT_M = 0.25
"""A narrower gap is walked across."""
_FEW = 8
_CORNERS_AT_ONCE = 60
_COST_OF_A_CELL = 8


@define(eq=False, slots=False)
class Patch:
    plan: Polygon
    y: float
    bodies: tuple[Body, ...]
    """Whose tops it lies on, largest first. The ground has none."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(body.name for body in self.bodies)

    @cached_property
    def area_m2(self) -> float:
        return self.plan.area

    @cached_property
    def breadth_m(self) -> float:
        return breadth_m(self.plan)


def in_the_way(solids: Bodies, plan: BaseGeometry, y: float, margin_m: float = CLEARANCE_M) -> list[Body]:
    """The solids near a plan that are level with a body standing at `y`."""
    return solids.over(plan, y + STEP_M + HAIR_M, y + SETTLER_M - HAIR_M, margin_m)


def keep_out(body: Body, y: float) -> BaseGeometry:
    """Where a solid that is in the way leaves no room for the middle of a body standing at `y`."""
    return grown(body.section(y + STEP_M, y + SETTLER_M), CLEARANCE_M)


def without(plan: BaseGeometry, cuts: Sequence[BaseGeometry], corners: Allowance) -> BaseGeometry:
    """The largest cut goes first, since it often leaves nothing."""
    if not cuts:
        return plan
    for some in ([cuts[int(shapely.area(cuts).argmax())]], cuts) if len(cuts) > _FEW else (cuts,):
        cut = united(some, corners)
        plan = plan.difference(cut) if corners.spend(_cost(plan, cut)) else Polygon()
        if plan.is_empty:
            break
    return plan


def united(plans: Sequence[BaseGeometry], corners: Allowance) -> BaseGeometry:
    wholes = list(_batches(plans, corners))
    while len(wholes) > 1:
        pairs = zip(wholes[::2], wholes[1::2], strict=False)
        wholes = [a.union(b) for a, b in pairs if corners.spend(_cost(a, b))] + wholes[len(wholes) // 2 * 2 :]
    return wholes[0] if wholes and not corners.is_spent else Polygon()


def _batches(plans: Sequence[BaseGeometry], corners: Allowance) -> Iterator[BaseGeometry]:
    """A few at a time, since outlines that cross can make far more corners than they have."""
    start = count = 0
    for end, each in enumerate(shapely.get_num_coordinates(plans).tolist(), 1):
        count += each
        if count >= _CORNERS_AT_ONCE or end == len(plans):
            if not corners.spend(count):
                return
            yield plans[start] if end == start + 1 else shapely.union_all(plans[start:end])
            start, count = end, 0


def _cost(a: BaseGeometry, b: BaseGeometry) -> int:
    first, second = shapely.get_num_coordinates([a, b]).tolist()
    return int(first + second + first * second // 1_000)


def find_patches(solids: Bodies, ground: Polygon, corners: Allowance) -> Iterator[Patch]:
    """From the ground up."""
    margins: dict[Body, BaseGeometry] = {}

    def free(top: BaseGeometry, y: float) -> list[Polygon]:
        cuts: list[BaseGeometry] = []
        near = solids.over(top, y + HAIR_M, y + SETTLER_M - HAIR_M, CLEARANCE_M)
        for body in near if corners.spend(sum(body.intricacy for body in near)) else ():
            is_wedge = body.shape == PrimitiveShape.WEDGE
            if body.top > y + STEP_M + HAIR_M:
                if body.is_block and body not in margins and corners.spend(4 * body.intricacy):
                    margins[body] = keep_out(body, y)
                if corners.spend(0 if body.is_block else 4 * body.intricacy):
                    cuts.append(margins[body] if body.is_block else keep_out(body, y))
            elif body.is_block:
                cuts.append(body.plan)
            if is_wedge and body.bottom <= y + STEP_M:
                is_a_face = body.slope_deg > STEEPEST_DEG and body.top > y + STEP_M + HAIR_M
                cuts.append(grown(body.section(y, body.top), CLEARANCE_M if is_a_face else 0))
        return [] if corners.is_spent else polygons(without(top, cuts, corners))

    for plan in free(ground, 0.0):
        if corners.spend(_COST_OF_A_CELL * int(shapely.get_num_coordinates(plan))):
            yield Patch(plan, 0.0, ())
    blocks = sorted((body for body in solids.all if body.is_block and body.top > HAIR_M), key=lambda b: b.top)
    for _, group in groupby(blocks, key=lambda body: round(body.top, 6)):
        if corners.is_spent:
            return
        level = sorted(group, key=lambda body: -body.plan.area)
        plans = np.array([body.plan for body in level])
        for top in polygons(united(list(plans), corners)):
            for plan in free(top, level[0].top):
                under = np.flatnonzero(shapely.intersects(plan, plans)).tolist()
                cells = int(shapely.get_num_coordinates(plan))
                if corners.spend(len(under) + cells * (_COST_OF_A_CELL + level[0].intricacy // 8)):
                    yield Patch(plan, level[0].top, tuple(level[index] for index in under))
