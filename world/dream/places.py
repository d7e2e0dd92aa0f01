"""Routes and placements, and the one design that includes all that is placed.

Dream's map has x east and y south, and a heading is clockwise from east.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

from attrs import frozen

from protocol.routes import MAX_ROUTE_POINTS
from world.designs.limits import MAX_INCLUDE_OFFSET_M, MAX_INCLUDES, SIZE_M
from world.dream.constructs import LEAST_SIZE, UNITS_PER_M, Construct
from world.dream.designs import DreamDesign, Titles, Words, rounded
from world.dream.objects import DreamObject, Journey

Spot = tuple[float, float]
"""Metres east and north."""

_EAST_DEG = 90
_MARKER = {"id": "marker", "shape": "cylinder", "y": 0.02, "width": 0.4, "height": 0.04, "depth": 0.4}
_SPECK = {"id": "speck", "shape": "cube", **dict.fromkeys(("width", "height", "depth"), SIZE_M.least)}


class Route:
    """Raises `Mistake`."""

    def __init__(self, source: Construct) -> None:
        source.word("kind", ("ambient",), "ambient")
        self._source, self._mode = source, source.word("mode", ("loop", "shuttle"), "loop")
        self.spots = [_spot(point) for point in source.body]
        if len(set(self.spots)) < 2:
            raise source.mistake("it needs at least two different points")
        if len(self.spots) > MAX_ROUTE_POINTS:
            raise source.mistake(f"it has {len(self.spots):,} points, and the limit is {MAX_ROUTE_POINTS}")
        east, north = self.spots[0]
        points = [
            {"x": rounded(x - east), "z": rounded(z - north), "wait": point.number("wait", 0.0, least=0)}
            for point, (x, z) in zip(source.body, self.spots, strict=True)
        ]
        self._words: Words = {"points": points, "mode": self._mode, "speed": source.metres("speed")}
        if "altitude" in source:
            self._words["altitude"] = source.metres("altitude")
        back = self.spots[:1] if self._mode == "loop" else self.spots[-2::-1]
        self._legs = [(a, b) for a, b in pairwise(self.spots + back) if a != b]
        self.lap_m = sum(math.dist(*leg) for leg in self._legs)

    def journey(self, offset_m: float) -> Journey:
        """For a thing that is built unturned, at the first point."""
        return Journey(self._words | {"offset": rounded(offset_m % self.lap_m)}, self._source)

    def pose(self, offset_m: float) -> tuple[Spot, float]:
        """The spot that far along it, and the bearing there."""
        left_m = offset_m % self.lap_m
        for start, end in self._legs:
            if left_m < (length_m := math.dist(start, end)):
                break
            left_m -= length_m
        east, north, share = end[0] - start[0], end[1] - start[1], left_m / length_m
        return (start[0] + east * share, start[1] + north * share), math.degrees(math.atan2(east, north))


@frozen(eq=False)
class Placed:
    source: Construct
    thing: DreamObject
    scale: float
    spot: Spot
    yaw: float = 0.0
    route: Route | None = None
    offset_m: float = 0.0


def placed(place: Construct, objects: Mapping[str, DreamObject], routes: Mapping[str, Route]) -> Placed:
    thing, scale = objects[place.word("object", objects)], place.number("scale", 1.0, least=LEAST_SIZE)
    is_driven = place.word("role", ("prop", "controllable"), "prop") == "controllable"
    is_parked = place.word("parked", ("true", "false"), "false") == "true"
    if is_driven and not any("control" in each for each in thing.source.each("rideable")):
        raise place.mistake("role=controllable needs an object with rideable(at=…,control=…)", "role")
    if ("at" in place) == ("route" in place):
        raise place.mistake("give it either at or route")
    misfit, partner = ("offset", "route") if "at" in place else ("heading_deg", "at")
    if misfit in place:
        raise place.mistake(f"{misfit} goes only with {partner}", misfit)
    if "at" in place:
        return Placed(place, thing, scale, _spot(place), (_EAST_DEG + place.number("heading_deg", 0.0)) % 360)
    route, offset_m = routes[place.word("route", routes)], place.metres("offset", 0.0)
    if is_driven or is_parked:
        return Placed(place, thing, scale, *route.pose(offset_m))
    return Placed(place, thing, scale, route.spots[0], route=route, offset_m=offset_m)


def scene(name: str, titles: Titles, things: Sequence[tuple[Placed, DreamDesign]]) -> list[DreamDesign]:
    """The design that builds them all round a marker, after any that it needs to hold so many."""
    spots = [spot for each, _ in things for spot in (each.route.spots if each.route else [each.spot])]
    middle = [(min(axis) + max(axis)) / 2 for axis in zip(*spots, strict=True)]
    entries = []
    for each, design in things:
        if (distance_m := math.dist(each.spot, middle)) > MAX_INCLUDE_OFFSET_M:
            raise each.source.mistake(
                f"it is {distance_m:,.0f} m from the middle of the scene, and the limit is {MAX_INCLUDE_OFFSET_M} m"
            )
        where = {"x": rounded(each.spot[0] - middle[0]), "z": rounded(each.spot[1] - middle[1])}
        entries.append(
            (where | {"yaw": rounded(each.yaw), "tag": each.source.name}, design, each.source.line)
        )
    groups: list[DreamDesign] = []
    if len(entries) > MAX_INCLUDES:
        for start in range(0, len(entries), MAX_INCLUDES):
            title = titles.fresh(name, f"group {len(groups) + 1}")
            groups.append(_composite(title, _SPECK, entries[start : start + MAX_INCLUDES]))
        entries = [({}, group, group.line) for group in groups]
    return [*groups, _composite(titles.fresh(name), _MARKER | {"colour": "#8d8a82"}, entries)]


def _composite(name: str, part: Words, entries: Sequence[tuple[Words, DreamDesign, int]]) -> DreamDesign:
    includes, designs, lines = zip(*entries, strict=True)
    words = {"name": name, "type": "scene", "parts": [part], "includes": list(includes)}
    return DreamDesign(words, lines[0], {f"includes[{n}]": line for n, line in enumerate(lines)}, {}, designs)


def _spot(construct: Construct) -> Spot:
    east, south = construct.numbers("at", 2)
    return east / UNITS_PER_M, -south / UNITS_PER_M
