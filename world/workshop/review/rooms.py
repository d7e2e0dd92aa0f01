"""Tells a floor from a roof, a table top or a shelf, by what is over it and round it."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from protocol.values import PrimitiveShape
from world.workshop.review.patches import SETTLER_M, Patch
from world.workshop.review.plans import along_edge, scattered
from world.workshop.review.scene import Scene

ROOM_M2 = 2.5
"""The least standing room that is worth calling a room."""
_ROOM_BREADTH_M = 0.9
_MOST_LOOKED_AT = 96


def is_roomy(patch: Patch) -> bool:
    if patch.area_m2 < ROOM_M2 or patch.breadth_m >= _ROOM_BREADTH_M:
        return patch.area_m2 >= ROOM_M2
    # Furniture makes a room's outline long, and so its breadth small.
    clear_m = shapely.distance(patch.plan.boundary, shapely.points(scattered(patch.plan, 9)))
    return bool(clear_m.max() >= _ROOM_BREADTH_M / 2)


def is_indoors(scene: Scene, plan: BaseGeometry, y: float, headroom_m: float = SETTLER_M) -> bool:
    return (
        covered_share(scene, plan, y, headroom_m) >= 0.6
        and walled_share(scene, plan, y + headroom_m - 0.3) >= 0.6
    )


def covered_share(scene: Scene, plan: BaseGeometry, y: float, headroom_m: float) -> float:
    """How much of a surface has something over it, with room to stand beneath."""
    spots = scattered(plan)
    ceiling = np.full(len(spots), np.inf)
    over = [body for body in scene.over(plan, y + 1, np.inf) if (body.high - body.low)[::2].min() > 0.25]
    for body in sorted(over, key=lambda body: body.bottom)[:_MOST_LOOKED_AT]:
        under, top = body.spans(spots)
        ceiling = np.where(top > y + 1, np.minimum(ceiling, under), ceiling)
    return float(np.mean(np.isfinite(ceiling) & (ceiling >= y + headroom_m - 1e-6)))


def walled_share(scene: Scene, plan: BaseGeometry, at_y: float) -> float:
    """How much of a surface's outer edge has something sheer beside it at a height."""
    sheer = [
        body.plan
        for body in scene.over(plan, at_y, at_y, 0.4)[: 4 * _MOST_LOOKED_AT]
        if body.is_block or (body.is_upright and body.shape == PrimitiveShape.RIBBON)
    ]
    outer = shapely.Polygon(plan.exterior) if isinstance(plan, shapely.Polygon) else plan
    edge = np.asarray(shapely.points(along_edge(outer, 32)))
    return len(set(shapely.STRtree(sheer).query(edge, "dwithin", 0.4)[0].tolist())) / len(edge)
