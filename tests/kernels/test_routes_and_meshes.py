"""Searches round, through and up meshes. Whatever is found is then walked."""

import math
import random
from itertools import pairwise

import numpy as np
import pytest
import shapely

from tests.kernels.test_routes import HEIGHT_M, assert_walks, search
from tests.support.keeps import Placed, blocks, flight_of_stairs, keep, placed_anyhow, rubble
from tests.support.scenes_random import noting, seeds
from tests.support.shared_data import shared_file
from world._route import Search, Verdict
from world._route_probe import Probe
from world._spatial import SolidKind, SolidSet
from world._sweep import Sweeper
from world.disks.glb import read_triangles
from world.rules.slicing import WORK_IN_A_SLICE


def loaded(placed):
    space = placed.space()
    for east in (-100, 0, 100):
        for north in (-100, 0, 100):
            space.surface(placed.x + east, 0, placed.z + north)
    return space


def way_between(placed, space, start, end):
    """Both are in the mesh's own frame. The way is None, or has been walked."""
    sweeper = Sweeper(space)
    start, end = (
        (x, sweeper.stand(x, y, z, HEIGHT_M).y, z) for x, y, z in (placed.at(*start), placed.at(*end))
    )
    way, _ = search(space, start, end)
    if way:
        assert_walks(sweeper, way)
        assert way[-1] == pytest.approx(end, abs=0.2)
    return way


def metres(way):
    return sum(math.dist(a[::2], b[::2]) for a, b in pairwise(way))


@pytest.mark.parametrize("seed", seeds(1))
def test_through_the_arch_up_the_stairs_and_along_the_wall_walk(seed):
    rng = random.Random(seed)
    placed = placed_anyhow(keep(width=rng.uniform(1, 2)), rng)
    space = loaded(placed)
    assert metres(way_between(placed, space, (6, 0, -5), (-6, 0, 6))) < 18
    # The arch and the wall walk are over the same spot.
    assert metres(way_between(placed, space, (6, 0, -5), (0, 0, 1))) < 10
    assert 30 < metres(way_between(placed, space, (6, 0, -5), (0, 4, 1))) < 46
    assert metres(way_between(placed, space, (6, 0, -5), (-18.5, 7, 1))) < 65
    assert metres(way_between(placed, space, (-18.5, 7, 1), (-18, 0, -3))) < 80


@pytest.mark.parametrize(("rise", "going"), [(0.15, 0.3), (0.3, 0.3), (0.68, 0.7), (0.6, 2.5)])
def test_a_long_flight_is_climbed_from_behind(rise, going):
    steps = round(12 / rise)
    placed = Placed(flight_of_stairs(0, 0, 1.2, steps, rise, going), 50, 50, 0.6)
    top = (-going * (steps - 0.5), rise * steps, 0.6)
    assert way_between(placed, loaded(placed), (top[0], 0, 4), top)


@pytest.mark.parametrize("seed", seeds(1))
def test_a_maze_of_triangles_is_got_through_wherever_there_is_room(seed):
    rng = random.Random(seed)
    plans = [(-12, -12, 12, -11.8), (-12, 11.8, 12, 12), (-12, -12, -11.8, 12), (11.8, -12, 12, 12)]
    for _ in range(16):
        x, z, size = rng.uniform(-13, 9), rng.uniform(-13, 9), [rng.uniform(0.1, 1.5), rng.uniform(2, 12)]
        rng.shuffle(size)
        plans.append((x, z, x + size[0], z + size[1]))
    placed = placed_anyhow(blocks(*(((w, -1, s), (e, 3, n)) for w, s, e, n in plans)), rng)
    built = shapely.union_all([shapely.box(*plan) for plan in plans])
    roomy = shapely.box(-12, -12, 12, 12) - built.buffer(0.5, join_style="mitre")
    room, space = max(shapely.get_parts(roomy), key=shapely.area), loaded(placed)
    spots = ((rng.uniform(-12, 12), 0, rng.uniform(-12, 12)) for _ in range(1000))
    free = [spot for spot in spots if shapely.contains_xy(room, spot[0], spot[2])]
    for start, end in pairwise(free[:5]):
        with noting(start, end):
            assert way_between(placed, space, start, end)
    assert way_between(placed, space, free[0], (30, 0, 30)) is None


@pytest.mark.parametrize("seed", seeds(2))
def test_every_way_over_rubble_can_be_walked_and_passes_through_no_triangle(seed):
    rng = random.Random(seed)
    placed = placed_anyhow(rubble(rng), rng)
    space = loaded(placed)
    for _ in range(3):
        bearing = rng.uniform(0, math.tau)
        x, z = 13 * math.cos(bearing), 13 * math.sin(bearing)
        for start, end in pairwise(way_between(placed, space, (x, 0, z), (-x, 0, -z))):
            walk = Sweeper(space).walk(*start, end[0], end[2], HEIGHT_M, falls=True)
            chests = np.array(walk.points)[:, :3] + (0, 1.2, 0)
            assert not placed.crossed(chests[:-1], chests[1:])


def test_a_solid_on_the_wall_walk_is_gone_round_and_one_across_it_shuts_it():
    placed = Placed(keep(), 64, 64)
    for depth, is_open in ((1.0, True), (2.5, False)):
        space, crate = loaded(placed), SolidSet()
        crate.append(SolidKind.BOX, "crate", 0, 0, 0, 1, depth, 0, 3)
        space.add("crate", crate, *placed.at(-5, 4, 1.3 if is_open else 1))
        assert bool(way_between(placed, space, (6, 0, 8), (-10, 4, 1))) == is_open


def test_a_hopeless_search_keeps_to_its_slices():
    placed = Placed(np.vstack([keep(), blocks(((-10, -1, 10), (10, 5, 30)))]), 64, 64)
    probe = Probe(loaded(placed), HEIGHT_M, False, True, None)
    hopeless, verdict = Search(probe, placed.at(0, 0, -5), placed.at(0, 5, 20), 2000, 40_000), None
    while not verdict:
        probe.pause_at = probe.work + WORK_IN_A_SLICE
        verdict = hopeless.run()
        assert probe.cold is None and probe.work < probe.pause_at + WORK_IN_A_SLICE
    assert verdict == Verdict.END_SHUT_IN


def model(name):
    read = read_triangles(shared_file(f"data/models/{name}.glb").read_bytes())
    return (read.vertices * (1, 1, -1))[read.indices[:, ::-1]]


@pytest.mark.parametrize("yaw", [0, 0.7])
@pytest.mark.parametrize(("name", "top"), [("stairs", 4), ("stairs_wood", 4.05)])
def test_real_stairs_are_found_from_behind(name, top, yaw):
    placed = Placed(model(name), 61.3, 64.9, yaw)
    way = way_between(placed, loaded(placed), (1, 0, 5), (0, top, -0.3))
    assert way[-1][1] == pytest.approx(10 + top, abs=0.06)


@pytest.mark.parametrize("yaw", [0, 0.7])
@pytest.mark.parametrize(("name", "is_open"), [("wall_doorway_sides", True), ("wall_doorway", False)])
def test_a_real_arch_is_a_way_in_and_a_shut_door_is_not(name, is_open, yaw):
    sides = [((-5, -1, -0.3), (-1.9, 4, 0.3)), ((1.9, -1, -0.3), (5, 4, 0.3)), ((-5, -1, 8), (5, 4, 9))]
    sides += [((-6, -1, -0.3), (-5, 4, 9)), ((5, -1, -0.3), (6, 4, 9))]
    placed = Placed(np.vstack([model(name), blocks(*sides)]), 61.3, 64.9, yaw)
    assert bool(way_between(placed, loaded(placed), (-9, 0, -3), (-4, 0, 4))) == is_open
