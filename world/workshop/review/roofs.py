"""Walls that come through their roof, or stop short of it."""

from collections.abc import Iterator

import numpy as np
import shapely

from protocol.values import PrimitiveShape as Shape
from world.workshop.review.allowance import Allowance
from world.workshop.review.bodies import BOXES, Body
from world.workshop.review.findings import Finding, finding
from world.workshop.review.floating import TOUCHING_M
from world.workshop.review.plans import Floats, along_edge, breadth_m, grown
from world.workshop.review.scene import Scene
from world.workshop.review.wording import metres

_LOWEST_PARAPET_M = 0.1
_SLIT_M = 0.3
_EAVES_M = 0.6
_LOOK_UP_M = 6.0
_STATIONS = 9


def is_wall(body: Body) -> bool:
    return body.is_block and body.height_m >= 1 and body.length_m >= 1 and body.breadth_m <= 0.8


def is_roof(body: Body) -> bool:
    """Whether it is shaped like one. An upper floor is too."""
    if body.plan.area < 3 or body.breadth_m < 1 or body.top < 1.5:
        return False
    if body.shape in (Shape.WEDGE, Shape.CONE):
        return body.is_upright
    if body.is_upright:
        return body.shape != Shape.SPHERE and body.height_m <= 0.8
    return body.shape in BOXES and body.half.min() <= 0.4 and body.slope_deg < 75


def is_pitched(roof: Body) -> bool:
    return not roof.is_upright or roof.shape in (Shape.WEDGE, Shape.CONE)


def check_roofs(scene: Scene, pairs: Allowance) -> Iterator[Finding]:
    for wall in scene.own:
        if not wall.is_block or wall.height_m < 1 or wall.length_m < 1 or wall.is_moved_by_use:
            continue
        near = [
            each for each in scene.over(wall.plan, wall.bottom + 1, wall.top + _LOOK_UP_M) if each is not wall
        ]
        if not pairs.spend(len(near) // 4):
            return
        if roofs := [each for each in near if is_roof(each)]:
            above = [each for each in near if each.top > wall.top + 1e-6]
            found = _through(wall, roofs, above, pairs) or _short(scene, wall, above, pairs)
            if found and not pairs.is_spent:
                yield found


def _through(wall: Body, roofs: list[Body], above: list[Body], pairs: Allowance) -> Finding | None:
    worst: tuple[float, Body] | None = None
    for roof in roofs:
        # What stands well clear of a roof is a chimney, a parapet or the wall that it leans on.
        if not roof.bottom < wall.top <= roof.top + _LOWEST_PARAPET_M or not pairs.spend(
            2 * (wall.intricacy + roof.intricacy) + len(above) + len(roofs)
        ):
            continue
        overlap = wall.plan.intersection(roof.plan)
        if overlap.area < 0.05 or (is_pitched(roof) and breadth_m(overlap) < 0.8 * min(wall.breadth_m, 0.5)):
            continue
        if is_pitched(roof) and wall.length_m < 1.5:
            continue
        inner = grown(overlap, -1e-4)
        if inner.is_empty:
            continue
        spots = np.concatenate((shapely.get_coordinates(inner), along_edge(inner, 16)))
        surface = roof.spans(spots)[1]
        for other in (*roofs, *above):
            surface = np.where(np.isfinite(surface), np.maximum(surface, other.spans(spots)[1]), surface)
        surface = surface[surface > wall.bottom + 0.9]
        if surface.size and (by_m := wall.top - float(surface.min())) > (worst[0] if worst else TOUCHING_M):
            worst = (by_m, roof)
    if worst is None:
        return None
    by_m, roof = worst
    words = (
        f"'{wall.name}' comes {metres(by_m)} through '{roof.name}': the wall's top is at {metres(wall.top)} and the "
        f"roof's surface there at {metres(wall.top - by_m)}. Raise the roof's y, or lower the wall's top, by more "
        "than that."
    )
    if is_pitched(roof) and by_m > _SLIT_M:
        words += " A gable is a wall up to the eaves with two wedges on it."
    return finding("wall_through_roof", True, [wall, roof], by_m, words)


def _short(scene: Scene, wall: Body, above: list[Body], pairs: Allowance) -> Finding | None:
    if not is_wall(wall) or not above or not pairs.spend(len(above)):
        return None
    spots = _stations(wall)
    unders, overs = np.array([each.spans(spots.reshape(-1, 2)) for each in above]).transpose(1, 0, 2)
    gaps = (
        np.where(overs > wall.top, unders - wall.top, np.inf).reshape(len(above), len(spots), -1).min(axis=2)
    )
    nearest, gaps = gaps.argmin(axis=0), gaps.min(axis=0)
    open_at = [i for i, gap in enumerate(gaps) if TOUCHING_M < gap < np.inf and is_roof(above[nearest[i]])]
    if len(open_at) < len(spots) / 2:
        return None
    least, most = min(open_at, key=lambda i: gaps[i]), max(open_at, key=lambda i: gaps[i])
    roof, gap_m = above[nearest[least]], float(gaps[least])
    if gap_m > 1 or not _shows_daylight(scene, wall, spots[most].mean(axis=0), wall.top + gaps[most] / 2):
        return None
    if gaps[most] - gap_m > 0.2 and wall.shape in BOXES:
        words = (
            f"The gable over '{wall.name}' is open: '{above[nearest[most]].name}' is up to {metres(gaps[most])} above "
            "its top. To close it, stand two wedges on the wall, each rising toward the ridge."
        )
        return finding("open_gable", False, [wall, above[nearest[most]]], gaps[most], words)
    if gap_m > _SLIT_M and wall.height_m < 1.8:
        return None
    words = (
        f"'{wall.name}' stops {metres(gap_m)} short of '{roof.name}': the wall's top is at {metres(wall.top)} and the "
        f"underside above it at {metres(wall.top + gap_m)}. Lower the y of '{roof.name}' by that much, or add it to "
        "the wall's height" + ("." if wall.shape == Shape.PRISM else " and half of it to the wall's y.")
    )
    return finding("wall_short_of_roof", gap_m <= _SLIT_M + 1e-6, [wall, roof], gap_m, words)


def _stations(wall: Body) -> Floats:
    """Places along a wall's top, each with spots across its thickness."""
    if wall.shape == Shape.PRISM:
        inner = grown(wall.plan, -1e-4)
        edge = along_edge(wall.plan if inner.is_empty else inner, 4 * _STATIONS)
        return edge[None]
    along, across = (0, 2) if wall.half[0] >= wall.half[2] else (2, 0)
    lengthwise = np.linspace(-0.99, 0.99, _STATIONS)[:, None, None] * wall.half[along] * wall.axes[along, ::2]
    crosswise = np.array([-0.9999, 0, 0.9999])[None, :, None] * wall.half[across] * wall.axes[across, ::2]
    return np.asarray(wall.pivot[::2] + lengthwise + crosswise)


def _shows_daylight(scene: Scene, wall: Body, spot: Floats, y: float) -> bool:
    """A partition or a bookcase that stops short has walls on both sides of it, and an outer wall has not."""
    across = wall.axes[2 if wall.half[0] >= wall.half[2] else 0, ::2]
    nearest_m = []
    for way in (across, -across):
        ray = shapely.LineString([spot, spot + way * 128])
        level = [each for each in scene.over(ray, y, y) if each.is_upright and not is_roof(each)]
        met = [each.plan.distance(shapely.Point(spot)) for each in level if each.plan.intersects(ray)]
        nearest_m.append(min(met, default=np.inf))
    # One that stands against a taller wall only shelters under the eaves.
    return max(nearest_m) == np.inf and min(nearest_m) > wall.breadth_m / 2 + _EAVES_M
