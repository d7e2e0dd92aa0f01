"""Searches through random yards, against Shapely's free space and the shortest way between its corners."""

import heapq
import math
import random
from itertools import pairwise, product

import numpy as np
import pytest
import shapely
from shapely import affinity

from tests.support.scenes_random import random_scene, seeds
from world._route import Search, Verdict
from world._route_probe import Probe
from world._route_taut import goes_straight, pulled_taut
from world._spatial import SolidKind, SolidSet, Space
from world._sweep import CLEARANCE_M, Sweeper

HALF_M, HEIGHT_M = 20, 1.75
# The narrowest gap that is sure to be found is 0.4 m.
SURE_M = 0.2


def yard(rng):
    """A fence, with walls, posts and crooked prisms strewn about inside it. Each is a plan and its solids."""
    fence = [(side * HALF_M, 0, 0, 0.2, 2 * HALF_M) for side in (-1, 1)]
    fence += [(0, side * HALF_M, 0, 2 * HALF_M, 0.2) for side in (-1, 1)]
    strewn = [
        (
            *(rng.uniform(-HALF_M, HALF_M) for _ in "xz"),
            rng.uniform(0, 6.3),
            rng.uniform(0.1, 2),
            rng.uniform(1, 18),
        )
        for _ in range(rng.randrange(15, 40))
    ]
    for number, (x, z, yaw, width, depth) in enumerate(fence + strewn):
        solids, top = SolidSet(), 10 + rng.choice([1, 3, 3])
        kind = (
            rng.choice([SolidKind.BOX] * 3 + [SolidKind.PRISM, SolidKind.CYLINDER])
            if number > 3
            else SolidKind.BOX
        )
        unit = shapely.box(-0.5, -0.5, 0.5, 0.5)
        if kind == SolidKind.CYLINDER:
            unit, depth = shapely.Point(0, 0).buffer(0.5, 8), depth / 4
        elif kind == SolidKind.PRISM:
            reaches = [(rng.uniform(0.1, 0.5), corner * math.tau / 7) for corner in range(7)]
            unit, width = shapely.Polygon([(r * math.cos(a), r * math.sin(a)) for r, a in reaches]), 4 * width
        sized = affinity.scale(unit, width, depth, origin=(0, 0))
        plan = affinity.translate(affinity.rotate(sized, -yaw, (0, 0), use_radians=True), x, z)
        if kind == SolidKind.PRISM:
            solids.append_outline(kind, "part", plan.exterior.coords[:-1], 10, top)
        else:
            solids.append(kind, "part", x, z, yaw, width, depth, 10, top)
        yield plan, solids


def space_of(things):
    space = Space(lambda x, z: np.full((65, 65), 10_000, np.int32), lambda x, z: None)
    for name, (_, solids) in things:
        space.add(str(name), solids)
    for x, z in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        space.surface(x, 0, z)
    return space


def search(space, start, end, most_nodes=40_000):
    probe = Probe(space, HEIGHT_M, False, True, None)
    probe.pause_at = 10**9
    found = Search(probe, start, end, 2000, most_nodes)
    if (verdict := found.run()) != Verdict.FOUND:
        assert verdict != Verdict.SEARCHING
        return None, probe.work
    with pytest.raises(StopIteration) as finished:
        next(pulled_taut(probe, found.way))
    return finished.value.value, probe.work


def assert_walks(sweeper, way):
    for start, end in pairwise(way):
        walk = sweeper.walk(*start, end[0], end[2], HEIGHT_M, falls=True)
        assert (walk.obstacle, walk.points[-1][:3]) == (0, pytest.approx(end, abs=1e-5))


def shortest_m(free, a, b):
    """A* over every pair of corners that see each other."""
    corners = np.vstack([[a, b], shapely.get_coordinates(free.simplify(0.02))])
    roomy = free.buffer(0.03, join_style="mitre")
    shapely.prepare(roomy)
    left, done, heap = np.hypot(*(corners - b).T), np.zeros(len(corners), bool), [(0, 0, 0)]
    while True:
        _, metres, here = heapq.heappop(heap)
        if here == 1:
            return metres
        if not done[here]:
            done[here] = True
            others = np.flatnonzero(~done)
            lines = shapely.linestrings(np.stack(np.broadcast_arrays(corners[here], corners[others]), 1))
            for other in others[shapely.covers(roomy, lines)]:
                further = metres + math.dist(corners[here], corners[other])
                heapq.heappush(heap, (further + left[other], further, other))


@pytest.mark.parametrize("seed", seeds(8))
def test_a_way_is_found_wherever_there_is_room_and_is_nearly_the_shortest(seed):
    rng = random.Random(seed)
    things = list(enumerate(yard(rng)))
    built = shapely.union_all([plan for _, (plan, _) in things])
    inside = shapely.box(-HALF_M, -HALF_M, HALF_M, HALF_M)
    roomy = shapely.get_parts(inside.difference(built.buffer(SURE_M, 2)))
    space, backward = space_of(things), space_of(things[::-1])
    spots = ((rng.uniform(-HALF_M, HALF_M), rng.uniform(-HALF_M, HALF_M)) for _ in range(40))
    ratios = []
    for a, b in pairwise(spot for spot in spots if shapely.contains_xy(roomy, *spot).any()):
        ends = (a[0], 10, a[1]), (b[0], 10, b[1])
        way, work = search(space, *ends)
        assert search(backward, *ends) == (way, work), "the order of loading mattered"
        shared = roomy[shapely.contains_xy(roomy, *a) & shapely.contains_xy(roomy, *b)]
        assert way or not len(shared), f"no way from {a} to {b}"
        if way is None:
            continue
        line = shapely.LineString([(x, z) for x, _, z in way])
        assert (line.coords[0], line.coords[-1]) == (a, b)
        assert line.distance(built) > CLEARANCE_M - 0.001
        assert_walks(Sweeper(space), way)
        if len(shared) and len(ratios) < 3:
            ratios.append(line.length / shortest_m(shared[0], a, b))
    assert max(ratios) < 1.15


def hamlet(rng):
    """Crooked prisms as walls, floors, kerbs and roofs, on ground that may be level, steep or partly under water."""
    base_m, roughness_m = rng.choice([(10, 0), (10, 0.1), (10, 0.5), (10, 1.3), (0.3, 0.4)])
    heights = base_m + np.random.default_rng(rng.getrandbits(32)).uniform(-1, 1, (64, 64)) * roughness_m
    heights_mm = np.pad(1000 * heights, (0, 1), "wrap").astype(np.int32)
    space = Space(lambda x, z: heights_mm, lambda x, z: None)
    for name in range(30):
        x, z, solids = rng.uniform(-HALF_M, HALF_M), rng.uniform(-HALF_M, HALF_M), SolidSet()
        reaches = [(rng.uniform(0.3, 3), corner * math.tau / 7) for corner in range(7)]
        plan = [(x + r * math.cos(a), z + r * math.sin(a)) for r, a in reaches]
        spans = [(-2, 0), (-1, 0.1), (0, 0.45), (0, 0.9), (0.1, 2.2), (-2, 6), (1.9, 2.2), (2.4, 3), (5, 6)]
        for part, (bottom, top) in enumerate(rng.sample(spans, 2)):
            solids.append_outline(SolidKind.PRISM, str(part), plan, base_m + bottom, base_m + top)
        space.add(str(name), solids)
    for x, z in product((-1, 1), repeat=2):
        space.surface(x, 0, z)
    return space


@pytest.mark.parametrize("seed", seeds(20))
def test_a_probe_goes_straight_just_where_a_walk_does(seed):
    rng = random.Random(seed)
    space = hamlet(rng)
    sweeper, probe = Sweeper(space), Probe(space, HEIGHT_M, False, True, None)
    probe.pause_at = 10**9
    for _ in range(500):
        x, z, reach_m = rng.uniform(-HALF_M, HALF_M), rng.uniform(-HALF_M, HALF_M), rng.choice([1, 4, 15])
        start = x, sweeper.stand(x, space.ground(x, z), z, HEIGHT_M).y, z
        to_x, to_z = x + rng.uniform(-reach_m, reach_m), z + rng.uniform(-reach_m, reach_m)
        walk = sweeper.walk(*start, to_x, to_z, HEIGHT_M, falls=True)
        with pytest.raises(StopIteration) as finished:
            next(goes_straight(probe, start, (to_x, walk.points[-1][1], to_z)))
        assert finished.value.value == (not walk.obstacle), f"from {start} to {to_x, to_z}"


def flooded(sweeper, start):
    """Every place that a walker gets to by steps of 0.4 m east, west, north and south, within 12 m."""
    reached, queue = {(0, 0, round(2 * start[1])): start}, [(0, 0, start)]
    for column, row, at in queue:
        for east, north in ((column + 1, row), (column - 1, row), (column, row + 1), (column, row - 1)):
            if 0 <= east <= 30 and 0 <= north <= 30:
                walk = sweeper.walk(*at, start[0] + 0.4 * east, start[2] + 0.4 * north, HEIGHT_M, falls=True)
                end = walk.points[-1][:3]
                if not walk.obstacle and reached.setdefault((east, north, round(2 * end[1])), end) is end:
                    queue.append((east, north, end))
    return list(reached.values())[1:]


def test_nearly_all_that_a_flood_reaches_in_a_jumble_of_steps_and_slopes_is_found():
    found = []
    for seed in seeds(40):
        scene, rng = random_scene(seed)
        space, (x, z) = scene.space(), scene.centre
        sweeper = Sweeper(space)
        stance = sweeper.stand(x - 6, 0, z - 6, HEIGHT_M)
        if stance.obstacle:
            continue
        for east, north in product((-128, 0, 128), repeat=2):
            space.surface(x + east, 0, z + north)
        places = flooded(sweeper, start := (x - 6, stance.y, z - 6))
        raised = [at for at in places if at[1] > space.ground(at[0], at[2]) + 0.5]
        for end in rng.sample(places, min(4, len(places))) + rng.sample(raised, min(4, len(raised))):
            stance = sweeper.stand(*end, HEIGHT_M)
            if not stance.obstacle and stance.y == pytest.approx(end[1], abs=0.01):
                way, _ = search(space, start, end, most_nodes=2000)
                found.append(way is not None)
                assert_walks(sweeper, way or [])
    assert len(found) > 100 and sum(found) > 0.97 * len(found)
