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
_AT_ONCE = 12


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
    """A few cuts at a time, since outlines that cross can make far more corners than they have."""
    for start in range(0, len(cuts), _AT_ONCE):
        if plan.is_empty or corners.is_spent:
            return Polygon()
        cut = shapely.union_all(cuts[start : start + _AT_ONCE])
        plan = plan.difference(cut)
        corners.spend(_count([plan, cut, *cuts[start : start + _AT_ONCE]]))
    return plan


def united(plans: Sequence[BaseGeometry], corners: Allowance) -> BaseGeometry:
    whole: BaseGeometry = Polygon()
    for start in range(0, len(plans), _AT_ONCE):
        if corners.is_spent:
            break
        whole = shapely.union_all([whole, *plans[start : start + _AT_ONCE]])
        corners.spend(_count([whole, *plans[start : start + _AT_ONCE]]))
    return whole


def find_patches(solids: Bodies, ground: Polygon, corners: Allowance) -> Iterator[Patch]:
    """From the ground up."""
    margins: dict[Body, BaseGeometry] = {}

    def free(top: BaseGeometry, y: float) -> list[Polygon]:
        cuts: list[BaseGeometry] = []
        near = solids.over(top, y + HAIR_M, y + SETTLER_M - HAIR_M, CLEARANCE_M)
        for body in near if corners.spend(len(near)) else ():
            is_wedge = body.shape == PrimitiveShape.WEDGE
            if body.top > y + STEP_M + HAIR_M:
                if body.is_block and body not in margins:
                    margins[body] = keep_out(body, y)
                cuts.append(margins[body] if body.is_block else keep_out(body, y))
            elif body.is_block:
                cuts.append(body.plan)
            if is_wedge and body.bottom <= y + STEP_M:
                is_a_face = body.slope_deg > STEEPEST_DEG and body.top > y + STEP_M + HAIR_M
                cuts.append(grown(body.section(y, body.top), CLEARANCE_M if is_a_face else 0))
        cuts.sort(key=lambda cut: -cut.area)
        return [] if corners.is_spent else polygons(without(top, cuts, corners))

    yield from (Patch(plan, 0.0, ()) for plan in free(ground, 0.0))
    blocks = sorted((body for body in solids.all if body.is_block and body.top > HAIR_M), key=lambda b: b.top)
    for _, group in groupby(blocks, key=lambda body: round(body.top, 6)):
        level = sorted(group, key=lambda body: -body.plan.area)
        plans = np.array([body.plan for body in level])
        for top in polygons(united(list(plans), corners)):
            for plan in free(top, level[0].top):
                under = np.flatnonzero(shapely.intersects(plan, plans)).tolist()
                if corners.spend(len(under)):
                    yield Patch(plan, level[0].top, tuple(level[index] for index in under))


def _count(plans: Sequence[BaseGeometry]) -> int:
    return int(shapely.get_num_coordinates(plans).sum())
