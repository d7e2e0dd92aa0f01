"""Parts that are solid and should not be, or the other way round."""

from collections.abc import Iterator

import numpy as np
import shapely

from protocol.values import PrimitiveShape as Shape
from world._sweep import STEP_M
from world.workshop.review.allowance import Allowance
from world.workshop.review.bodies import Body
from world.workshop.review.findings import Finding, finding
from world.workshop.review.patches import SETTLER_M
from world.workshop.review.plans import grown, middle, scattered
from world.workshop.review.roofs import is_pitched, is_roof, is_wall
from world.workshop.review.rooms import covered_share, is_indoors
from world.workshop.review.survey import Survey
from world.workshop.review.wording import listing, metres

_MASSES = ("plinth", "pier", "base", "foundation", "footing", "abutment", "rock", "podium", "terrace", "mass")
_LOWEST_ROOM_M = 1.2


def check_solidity(survey: Survey, pairs: Allowance) -> Iterator[Finding]:
    walls = []
    for body in survey.scene.own:
        is_large = (body.high - body.low)[::2].max() >= 1
        if (
            not is_large
            or body.is_moved_by_use
            or body.is_on_the_ground
            or not pairs.spend(5 + body.intricacy)
        ):
            continue
        if body.stops:
            yield from _solid_room(survey, body, pairs)
            yield from _low_ceiling(survey, body, pairs)
        elif body.is_block:
            yield from _scenery_floor(survey, body, pairs)
            walls += [body] if _is_a_scenery_wall(survey, body) else []
    if walls and survey.scene.root.stays_put:
        words = (
            f"A body would walk straight through {listing(body.name for body in walls)}: a part is scenery unless it "
            "has solid: true."
        )
        are_walls = all(body.is_called("wall") for body in walls) or (
            len(walls) >= 3 and covered_share(survey.scene, walls[0].plan, walls[0].top - 1.5, 1) > 0
        )
        yield finding("not_solid", are_walls, walls, None, words)


def _solid_room(survey: Survey, body: Body, pairs: Allowance) -> Iterator[Finding]:
    scene, height_m = survey.scene, body.top - max(body.bottom, 0)
    if not (body.is_block or body.shape == Shape.CYLINDER) or height_m < 2 or body.breadth_m < 1.5:
        return
    inner = grown(body.plan, -0.95)
    near = scene.around(body, 0.15)
    if inner.is_empty or body.is_called(*_MASSES) or not pairs.spend(sum(each.intricacy for each in near)):
        return
    doors = [each for each in near if _is_a_door_on(each, body)]
    inside = [
        each
        for each in near
        if each.height_m >= 0.3 and each.bottom >= body.bottom - 0.01 and each.top < body.top - 0.01
        if body.plan.contains_properly(each.plan)
    ]
    roofs = [each for each in near if is_roof(each) and each.top > body.top and each.plan.intersects(inner)]
    if doors or inside:
        sign = f"'{doors[0].name}' is a door to nothing" if doors else f"'{inside[0].name}' is buried in it"
    elif any(survey.is_reached(patch) for patch in survey.patches_of(body)):
        return
    else:
        sign = ""
    is_a_room = (
        bool(sign)
        or body.is_glass
        or (body.is_block and (body.is_called("room", "wall", "storey") or any(map(is_pitched, roofs))))
    )
    words = (
        f"'{body.name}' is solid all through, {metres(height_m)} tall over {body.plan.area:.3g} m², so nobody can be "
        f"inside it{f', and {sign}' if sign else ''}. For a room, build a floor and thin walls round an empty space, "
        "with a gap for a doorway. If a mass is meant, give it the tag mass."
    )
    yield finding("solid_room", is_a_room, [body, *doors[:1], *inside[:1]], height_m, words)


def _is_a_door_on(door: Body, mass: Body) -> bool:
    is_shaped = 1.7 <= door.height_m <= 3 and door.breadth_m <= 0.3 and 0.6 <= door.length_m <= 2.5
    return (door.is_called("door") or is_shaped) and abs(door.bottom - mass.bottom) <= STEP_M


def _low_ceiling(survey: Survey, floor: Body, pairs: Allowance) -> Iterator[Finding]:
    if not floor.is_block or floor.plan.area < 4 or floor.breadth_m < 1.5 or floor.top <= 0:
        return
    over = [
        each
        for each in survey.course.solids.over(
            floor.plan, floor.top + _LOWEST_ROOM_M, floor.top + SETTLER_M - 1e-5
        )
        if each.bottom >= floor.top + _LOWEST_ROOM_M and each.breadth_m >= 1.5 and pairs.spend(each.intricacy)
    ]
    covered_m2 = sum(each.plan.intersection(floor.plan).area for each in over)
    if covered_m2 < 0.7 * floor.plan.area or not pairs.spend(50):
        return
    ceiling = max(over, key=lambda each: each.plan.area)
    headroom_m = ceiling.bottom - floor.top
    if is_indoors(survey.scene, floor.plan, floor.top, headroom_m):
        words = (
            f"'{ceiling.name}' is only {metres(headroom_m)} above '{floor.name}', and a Settler needs "
            f"{metres(SETTLER_M)} to stand. Raise it, and the walls, by {metres(2.4 - headroom_m)} or so."
        )
        yield finding("low_ceiling", floor.plan.area >= 6, [ceiling, floor], headroom_m, words)


def _scenery_floor(survey: Survey, body: Body, pairs: Allowance) -> Iterator[Finding]:
    if body.plan.area < 2 or body.breadth_m < 0.9 or body.height_m > 1 or body.top <= 0:
        return
    spots = scattered(body.plan, 3)
    held = survey.course.space.surfaces(np.insert(spots, 1, body.top, axis=1))
    sinks_m = body.top - float(np.median(held))
    if sinks_m <= 0.09 or not pairs.spend(50):
        return
    is_named = body.is_called("floor", "deck", "landing", "platform", "balcony", "walkway")
    is_named &= not body.is_called("lamp", "light", "trim", "beam", "joist")
    if is_named or (body.plan.area >= 4 and is_indoors(survey.scene, body.plan, body.top)):
        words = (
            f"'{body.name}' holds nobody up: a body would stand {metres(sinks_m)} below its top. A part is scenery "
            "unless it has solid: true."
        )
        yield finding("not_solid", survey.scene.root.stays_put, [body], sinks_m, words)


def _is_a_scenery_wall(survey: Survey, body: Body) -> bool:
    if not is_wall(body) or body.height_m < SETTLER_M or body.is_glass or body.breadth_m < 0.08:
        return False
    if body.is_called("door", "leaf", "curtain", "window", "pane", "sign", "banner", "flag", "sail"):
        return False
    # Cladding on something solid, or a gable out of anybody's reach, is as it should be.
    centre = shapely.Point(middle(body.plan))
    y = body.bottom + 1
    backing = survey.course.solids.over(centre, y, y, 0.3)
    if any(each.plan.distance(centre) <= body.breadth_m / 2 + 0.1 for each in backing):
        return False
    beside = survey.patches_near(body.plan, 0.3, body.bottom - 1, body.bottom + STEP_M)
    return any(patch in survey.trails for patch in beside)
