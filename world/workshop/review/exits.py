"""Holds a design's declared rooms and exits to what can really be walked."""

from collections.abc import Iterator, Mapping

import shapely

from protocol.rooms import FLOOR_MARGIN_M, Room, RoomExit
from protocol.values import PrimitiveShape
from world.designs.layout import Layout, far_side
from world.workshop.review.allowance import Allowance
from world.workshop.review.bodies import Body
from world.workshop.review.course import Course
from world.workshop.review.findings import Finding, finding
from world.workshop.review.passages import FLOOR_WITHIN_M, Passage, floor_cells, is_on_stairs
from world.workshop.review.patches import SETTLER_M, in_the_way
from world.workshop.review.survey import Survey
from world.workshop.review.wording import listing, metres, spot

_BESIDE_M = 0.35

Floors = Mapping[Course, Mapping[str | None, list[int]]]


def check_exits(survey: Survey, walks: Allowance) -> Iterator[Finding]:
    """Rooms and exits are called by their names, which are identifiers, and never by an author's prose."""
    layout = survey.scene.layout
    if layout is None or survey.is_cut_short:
        return
    floors = {course: floor_cells(course, layout) for course in survey.poses}
    floorless = [name for name in layout.rooms if not any(name in each for each in floors.values())]
    for name in floorless:
        yield from _without_a_floor(survey, layout.rooms[name])
    reached = _reached_by_exits(layout)
    for name in layout.rooms:
        if name not in reached and name not in floorless:
            yield _without_an_exit(survey, name, floors[survey.course].get(name, []))
    for way in layout.exits.values():
        if way.from_ not in floorless and way.to not in floorless:
            found = _walk(survey, layout, way, floors, walks)
            if found and not walks.is_spent:
                yield found


def _without_a_floor(survey: Survey, room: Room) -> Iterator[Finding]:
    plan = shapely.Polygon([(corner.x, corner.z) for corner in room.outline])
    under = survey.course.solids.over(plan, room.floor - FLOOR_MARGIN_M, room.floor + FLOOR_WITHIN_M)
    # A slope can be stood on, though it has no level standing room.
    if not any(body.shape == PrimitiveShape.WEDGE and body.plan.intersects(plan.centroid) for body in under):
        words = (
            f"The room '{room.name}' has nowhere to stand at {metres(room.floor)}. Set its floor to the top of "
            f"a solid part within its outline, with {metres(SETTLER_M)} clear above."
        )
        yield finding("room_no_floor", True, (), room.floor, words)


def _reached_by_exits(layout: Layout) -> list[str | None]:
    reached: list[str | None] = [None]
    for name in reached:
        reached += {far_side(way, name) for way in layout.exits_of(name)}.difference(reached)
    return reached


def _without_an_exit(survey: Survey, name: str, cells: list[int]) -> Finding:
    is_open = any(survey.course.patch_of[cell] in survey.trails for cell in cells)
    advice = "It can be walked into, so declare an exit there" if is_open else "Give it a doorway and an exit"
    words = f"No chain of exits leads from outside to the room '{name}'. {advice}."
    return finding("room_no_exit", not is_open, (), None, words)


def _walk(survey: Survey, layout: Layout, way: RoomExit, floors: Floors, walks: Allowance) -> Finding | None:
    def pose_that_leads(start: str | None, end: str | None) -> Course | None:
        for course, cells in floors.items():
            if Passage(course, walks, layout, way).leads(cells.get(start, []), cells.get(end, [])):
                return course
        return None

    there, back = pose_that_leads(way.from_, way.to), pose_that_leads(way.to, way.from_)
    subject = f"The exit '{way.name}', at {spot(way.position.x, way.position.z)},"
    near, far = f"'{way.from_}'", f"'{way.to}'" if way.to else "outside"
    is_fault = survey.scene.root.stays_put
    if there and back:
        if survey.scripted_pose not in (there, back):
            return None
        words = f"{subject} is passed only if a script opens it. Try it once it is built."
        return finding("exit_needs_script", False, _in_the_doorway(survey.course, way), None, words)
    if is_on_stairs(layout, way) and _has_a_lift(survey, way):
        words = (
            f"{subject} cannot be walked, but has an include by it that can travel. Try it once it is built."
        )
        return finding("exit_needs_script", False, (), None, words)
    if there or back:
        start, end = (near, far) if there else (far, near)
        words = f"{subject} leads from {start} to {end}, but a Settler cannot walk back. Add solid steps or a ramp."
        return finding("exit_one_way", is_fault, (), None, words)
    bodies = _in_the_doorway(survey.poses[-1], way)
    why = (
        f"In the way: {listing(body.name for body in bodies)}. Leave an opening, or give a door a whenUsed"
        if bodies
        else "Put it at the foot of a doorway or on the stairs, with a clear way to the floor on each side"
    )
    words = f"{subject} cannot be walked between {near} and {far}, even with the doors open. {why}."
    return finding("exit_blocked", is_fault, bodies, None, words)


def _in_the_doorway(course: Course, way: RoomExit) -> list[Body]:
    at = shapely.Point(way.position.x, way.position.z)
    near = in_the_way(course.solids, at, way.position.y, _BESIDE_M)
    return [body for body in near if body.plan.distance(at) <= _BESIDE_M]


def _has_a_lift(survey: Survey, way: RoomExit) -> bool:
    scene, at = survey.scene, shapely.Point(way.position.x, way.position.z)
    cars = (piece.number for piece in scene.pieces[1:] if piece.travels)
    return any(body.stops and body.plan.distance(at) <= 2 for car in cars for body in scene.by_piece[car])
