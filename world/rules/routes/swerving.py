"""Laps on foot go round trees and rocks, which nobody put there, and which come and go."""

import math
from collections.abc import Sequence

from protocol.routes import RoutePoint
from protocol.values import EntityId
from world.core.entity import Entity
from world.core.naturals import natural_address
from world.core.world import World
from world.rules.routes.trails import Mark, Trail, walked

_SIDEWAYS_M = 0.8, -0.8, 1.6, -1.6, 3.2, -3.2
_MOST_SWERVES = 64


def walked_through_woods(world: World, entity: Entity, y: float, stops: Sequence[RoutePoint]) -> Trail:
    """A swerve is counted as the metres of the route that it replaces, so the timetable holds."""
    marks, swerves = walked(world, entity, y, stops[:1]).marks, 0
    for stop in stops[1:]:
        leg = _on_to(world, entity, marks[-1], [stop])
        while swerves < _MOST_SWERVES and (swerve := _swerve(world, entity, leg, stop)):
            marks[-1:], swerves = swerve, swerves + 1
            leg = _on_to(world, entity, marks[-1], [stop])
        marks[-1:] = leg.marks
        if leg.blocked:
            return leg._replace(marks=marks)
    return Trail(marks)


def _on_to(world: World, entity: Entity, start: Mark, stops: Sequence[RoutePoint]) -> Trail:
    trail = walked(world, entity, start.y, [RoutePoint(start.x, start.z, start.wait_s), *stops])
    trail.marks[0] = trail.marks[0]._replace(step_m=start.step_m)
    return trail


def _swerve(world: World, entity: Entity, leg: Trail, stop: RoutePoint) -> list[Mark] | None:
    """From the start of a leg that a tree has cut, to where it is on its line again."""
    if leg.thing is None or natural_address(EntityId(leg.thing)) is None:
        return None
    start, hit = leg.marks[0], leg.marks[-1]
    length_m, hit_m = (math.hypot(to.x - start.x, to.z - start.z) for to in (stop, hit))
    east, north = (stop.x - start.x) / length_m, (stop.z - start.z) / length_m

    def place(along_m: float, right_m: float = 0.0) -> RoutePoint:
        return RoutePoint(
            start.x + east * along_m + north * right_m, start.z + north * along_m - east * right_m
        )

    for side_m in _SIDEWAYS_M:
        leave_m = max(hit_m - 1.5 * abs(side_m), 0.0)
        past_m, back_m = (min(hit_m + times * abs(side_m), length_m) for times in (2, 3.5))
        before = _on_to(world, entity, start, [place(leave_m)])
        corners = place(hit_m, side_m), place(past_m, side_m), place(back_m)
        around = _on_to(world, entity, before.marks[-1]._replace(step_m=0.0), corners)
        if not (before.blocked or around.blocked):
            share = (back_m - leave_m) / around.metres
            return [*before.marks, *(it._replace(step_m=it.step_m * share) for it in around.marks[1:])]
    return None
