"""Batches against single queries, vector against plain instructions, and batches beside other threads."""

import math
import sys
import threading
from contextlib import contextmanager

import numpy as np
import pytest

from bench.scenes.outlines import mixed_outlines
from tests.support.scenes import LEVEL, Scene
from tests.support.scenes_random import noting, random_scene, seeds
from world._spatial import SolidKind, SolidSet, Space
from world._triangulate import triangulate
from world._vectors import use_vectors


@pytest.fixture(params=["vector", "plain"])
def instructions(request):
    if use_vectors(request.param == "vector") != (request.param == "vector"):
        pytest.skip("this processor has no AVX2")
    yield
    use_vectors(True)


def rough_mm(columns, rows):
    return (columns * 7_919 + rows * 104_729 + columns * rows) % 9_001 - 3_000


def awkward_points(chance, centre, spread_m, count):
    """Half are on or a hair from whole metres, where cells, squares and diagonals meet."""
    points = chance.uniform(-spread_m, spread_m, (count, 2)) + centre
    points[::2] = points[::2].round() + chance.choice([0, 0, 1e-12, -1e-12, -1e-300], points[::2].shape)
    return points


def test_a_batch_gives_the_bits_of_single_queries(instructions):
    for seed in seeds(30):
        scene, rng = random_scene(seed)
        chance = np.random.default_rng(seed)
        points = awkward_points(chance, scene.centre, 6, rng.choice([0, 1, 5, 64, 65, 66, 603]))
        feet = np.insert(points, 1, chance.uniform(-1, 14, len(points)), axis=1)
        single = scene.space()
        with noting("seed", seed):
            assert scene.space().drape(points).tobytes() == bits(single.ground(*each) for each in points)
            assert scene.space().surfaces(feet).tobytes() == bits(single.surface(*each) for each in feet)


def bits(heights):
    return np.fromiter(heights, float).tobytes()


def test_a_batch_loads_the_chunks_that_it_meets_once_and_in_order(instructions):
    scene, asked = Scene([], rough_mm), []
    space = Space(lambda *chunk: asked.append(chunk) or scene.load_ground(*chunk), None)
    chance = np.random.default_rng(1)
    points = np.vstack([awkward_points(chance, (x, -x), 300, 700) for x in (0, 4_096, -99_000)])
    single = scene.space()
    assert space.drape(points).tobytes() == bits(single.ground(*each) for each in points)
    assert asked == list(dict.fromkeys((math.floor(x / 128), math.floor(z / 128)) for x, z in points))


@pytest.mark.parametrize("bad", [math.nan, math.inf, -1e300, 129_024.0])
def test_a_point_out_of_reach_is_refused_wherever_it_is_in_a_batch(instructions, bad):
    space = Scene([]).space()
    for call, width in (space.drape, 2), (space.surfaces, 3):
        for place in [*range(9), 64, 65, 599]:
            points = np.ones((600, width))
            points[place, -(place % 2)] = bad
            with pytest.raises(ValueError, match="outside the world"):
                call(points)
    # It would wait for ever if a refused batch had kept its lock.
    space.forget(0, 0)


def test_the_layout_of_a_batch_makes_no_difference_and_its_shape_is_checked():
    space = Scene([], rough_mm).space()
    points = awkward_points(np.random.default_rng(2), (0, 0), 9, 20)
    for form in np.asfortranarray(points), np.repeat(points, 2, axis=1)[:, ::2], points.astype(">f8"):
        assert space.drape(form).tolist() == space.drape(points).tolist()
    for wrong in points.ravel(), np.ones((4, 3)), None:
        with pytest.raises(ValueError, match="n by 2"):
            space.drape(wrong)


def test_a_top_holds_exactly_the_points_that_it_covers():
    """`is_on_solid` tests every solid of a cell in full, without the squares that `surface` goes by."""
    for seed in seeds(60):
        chance, design = np.random.default_rng(seed), SolidSet()
        corners = awkward_points(chance, (0, 0), 7, chance.integers(3, 12))
        if seed % 3:
            design.append_outline(SolidKind.PRISM, "part", corners.tolist(), 0, 0.25)
        else:
            design.append(SolidKind.BOX, "part", *corners[0], 0, *np.abs(corners[2]) + 1, 0, 0.25)
        space = Scene([]).space()
        space.add("thing", design, y=LEVEL, yaw_rad=chance.choice([0, math.pi / 2, chance.uniform(0, 7)]))
        for x, z in [*awkward_points(chance, (0, 0), 9, 400).tolist(), *corners.tolist()]:
            assert (space.surface(x, LEVEL, z) > LEVEL) == space.is_on_solid(x, LEVEL, z), (seed, x, z)


def test_vector_and_plain_instructions_cut_the_same_triangles():
    chance = np.random.default_rng(3)
    outlines = [each for points in (5, 9, 24, 67, 300) for each in mixed_outlines(points, 20)]
    # Whole numbers put corners on diagonals and on each other, and some of these are refused.
    outlines += [
        each.round() + chance.normal(0, noise, each.shape) for each in outlines for noise in (0, 1e-11)
    ]

    def cut(outline):
        try:
            return triangulate(outline).tolist()
        except ValueError as refusal:
            return str(refusal)

    assert not use_vectors(False)
    try:
        plain = list(map(cut, outlines))
    finally:
        if not use_vectors(True):
            pytest.skip("this processor has no AVX2")
    assert list(map(cut, outlines)) == plain


@contextmanager
def beside(work):
    """Repeats `work` in a thread that gets the GIL only when it is given up. Yields a list of what it returned."""
    done, stop, interval_s = [], threading.Event(), sys.getswitchinterval()

    def repeat():
        while not stop.wait(0.0001):
            done.append(work())

    thread = threading.Thread(target=repeat)
    sys.setswitchinterval(1000)
    thread.start()
    try:
        yield done
    finally:
        stop.set()
        thread.join()
        sys.setswitchinterval(interval_s)


@pytest.mark.parametrize(("batch", "width"), [("drape", 2), ("surfaces", 3)])
def test_another_thread_runs_during_a_long_batch(batch, width):
    call, points = getattr(Scene([]).space(), batch), np.ones((100_000, width))
    call(points)
    with beside(lambda: None) as turns:
        before = len(turns)
        assert any(call(points) is not None and len(turns) > before for _ in range(20_000))


def test_a_thread_that_changes_the_space_cannot_spoil_a_batch(instructions):
    ground = np.full((65, 65), 1_000, np.int32)
    space, floor = Space(lambda x, z: ground, lambda x, z: None), SolidSet()
    floor.append(SolidKind.BOX, "floor", 0, 0, 0, 99, 99, 0, 1.125)
    feet = np.random.default_rng(4).uniform((1, 1, 1), (9, 1, 9), (50_000, 3))
    points = feet[:, ::2].copy()

    def rebuild():
        """Frees heights, lists and outlines. It keeps the GIL throughout, and leaves the same surface."""
        space.forget(0, 0)
        space.remove("floor")
        space.add("floor", floor)
        rug = SolidSet()
        rug.append_outline(SolidKind.PRISM, "rug", [(0, 0), (12, 0), (0, 12)], 0, 1.125)
        space.add("rug", rug)
        space.remove("rug")

    rebuild()
    with beside(rebuild) as turns:
        while len(turns) < 40:
            assert (space.surfaces(feet) == 1.125).all()
            assert (space.drape(points) == 1).all()
