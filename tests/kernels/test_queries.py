"""Point queries against slow references, and the upkeep of the grid of solids."""

import numpy as np
import pytest

from tests.support import reference
from tests.support.reference import CLEARANCE, ON_EDGE, SAME, STEP
from tests.support.scenes import Scene
from tests.support.scenes_random import HEIGHTS, noting, random_point, random_scene, random_walks, seeds
from world._spatial import SolidKind, SolidSet, Space
from world._sweep import Obstacle, Sweeper


def random_feet(rng, scene, count):
    """Anywhere, on the corners of solids, and exactly a step below their tops."""
    for _ in range(count):
        solid = rng.choice(scene.solids)
        x, z = rng.choice(
            [random_point(rng, scene), rng.choice(solid.polygon.exterior.coords), (solid.x, solid.z)]
        )
        yield x, rng.choice([solid.top, solid.top - STEP, solid.bottom + rng.uniform(-1, 3)]), z


def window(scene):
    return int(scene.centre[0]) // 2 - 4, int(scene.centre[1]) // 2 - 4, 8, 8


def test_the_ground_is_two_flat_triangles_a_cell():
    for seed in seeds(30):
        scene, rng = random_scene(seed)
        space, points = scene.space(), np.array([random_point(rng, scene) for _ in range(100)])
        expected = pytest.approx(reference.ground(scene, *points.T), abs=1e-9)
        with noting("seed", seed):
            assert space.drape(points) == expected
            assert [space.ground(x, z) for x, z in points] == expected


def test_the_surface_is_the_highest_top_within_a_step():
    for seed in seeds(30):
        scene, rng = random_scene(seed)
        space, points = scene.space(), list(random_feet(rng, scene, 15))
        for (x, y, z), in_bulk in zip(points, space.surfaces(np.array(points)), strict=True):
            with noting("seed", seed, "at", (x, y, z)):
                expected = reference.surface(scene, x, y, z)
                assert space.surface(x, y, z) == in_bulk == pytest.approx(expected, abs=1e-8)
                tops = {(name, "part"): top for name, top in reference.tops_within(scene, x, z, ON_EDGE)}
                tops[None] = reference.ground(scene, x, z)
                assert tops[space.support(x, y, z)] == pytest.approx(expected, abs=1e-8)


def test_a_cell_is_protected_by_whatever_stands_over_it():
    for seed in seeds(20):
        scene, _ = random_scene(seed)
        expected = {cell: min(names) for cell, names in reference.protectors(scene, *window(scene)).items()}
        with noting("seed", seed):
            assert scene.space().protectors(*window(scene)) == expected


def test_a_body_stands_on_the_surface_or_a_rim_and_is_told_what_it_is_in():
    for seed in seeds(30):
        scene, rng = random_scene(seed)
        sweeper = scene.sweeper()
        for x, y, z in random_feet(rng, scene, 10):
            height, swims = rng.choice(HEIGHTS), rng.random() < 0.5
            stance = sweeper.stand(x, y, z, height, swims)
            with noting("seed", seed, "at", (x, y, z), "height", height, "swims", swims):
                expected = reference.stand(scene, x, y, z, swims)
                assert stance.y == pytest.approx(expected, abs=2 * SAME)
                gaps = reference.gaps(scene, x, stance.y, z, height).clip(0)
                if expected < -SAME:
                    assert stance.obstacle == Obstacle.OPEN_WATER
                elif stance.obstacle == Obstacle.NONE:
                    assert gaps.min() > CLEARANCE - 0.001
                else:
                    assert gaps[int(stance.thing)] == pytest.approx(gaps.min(), abs=1e-5)
                    assert gaps.min() < CLEARANCE


def answers(space, seed):
    scene, rng = random_scene(seed)
    sweeper, found = Sweeper(space), [space.protectors(*window(scene))]
    for x, y, z in random_feet(rng, scene, 20):
        stance = sweeper.stand(x, y, z, 1.75)
        found.append((space.surface(x, y, z), space.support(x, y, z), space.is_on_solid(x, y, z)))
        found.append((stance.y, stance.obstacle, stance.thing, stance.normal))
    for _, walk in random_walks(scene, rng, sweeper):
        found.append((walk.points, walk.obstacle, walk.thing, walk.normal, walk.slides, walk.in_water))
    return found


def test_the_order_in_which_solids_were_added_changes_nothing():
    for seed in seeds(100):
        scene, rng = random_scene(seed)
        order = rng.sample(range(len(scene.solids)), len(scene.solids))
        with noting("seed", seed):
            assert answers(scene.space(order), seed) == answers(scene.space(), seed)


@pytest.mark.parametrize("x", [-5e-324, -1e-323, -2e-323, -1e-322, -1e-321, -0.0])
def test_a_point_that_underflows_beside_zero_is_at_zero(x):
    def ramp(chunk_x, chunk_z):
        along = np.arange(65)
        return (100 * np.add.outer(64 * chunk_z + along, 64 * chunk_x + along) + 20_000).astype(np.int32)

    space = Space(ramp, lambda *_: None)
    assert [space.ground(x, x), *space.drape([(x, x)] * 9)] == pytest.approx([20] * 10)
    slab = SolidSet()
    slab.append(SolidKind.BOX, "slab", 0, 0, 0, 1, 1, 20, 20.3)
    space.add("slab", slab)
    assert [space.surface(x, 20, x), *space.surfaces([(x, 20, x)] * 9)] == pytest.approx([20.3] * 10)
    assert space.support(x, 20, x) == ("slab", "slab")


def test_what_is_added_moved_and_removed_leaves_no_trace():
    for seed in seeds(30):
        scene, rng = random_scene(seed)
        space = scene.space()
        for index in range(len(scene.solids)):
            rng.choice(scene.solids).add_to(space, f"visitor {index % 4}")
            space.remove(str(index))
        for index in range(4):
            space.remove(f"visitor {index}")
        with noting("seed", seed):
            assert answers(space, seed) == answers(Scene([], scene.heights_mm).space(), seed)
            scene.stand_in(space)
            assert answers(space, seed) == answers(scene.space(), seed)


def test_a_thing_of_many_solids_leaves_the_cells_that_it_shared_as_they_were():
    for seed in seeds(20):
        scene, rng = random_scene(seed)
        space, design = Space(scene.load_ground, lambda *_: None), SolidSet()
        for each in scene.solids * 2:
            x, z = each.x + rng.uniform(-3, 3), each.z + rng.uniform(-3, 3)
            design.append(SolidKind.BOX, "part", x, z, rng.uniform(0, 7), 9, 2, each.bottom, each.top + 0.2)
        space.add("!before", design)
        scene.stand_in(space)
        space.add("!after", design)
        with noting("seed", seed):
            assert "!after" in space.protectors(*window(scene)).values()
            space.remove("!before")
            space.remove("!after")
            assert answers(space, seed) == answers(scene.space(), seed)


def test_a_forgotten_chunk_is_loaded_again_as_it_was():
    for seed in seeds(20):
        scene, _ = random_scene(seed)
        space, loaded = loading_lazily(scene)
        with noting("seed", seed):
            expected = answers(scene.space(), seed)
            assert answers(space, seed) == expected
            chunks = loaded.copy()
            for chunk in chunks:
                space.forget(*chunk)
            for index in range(len(scene.solids)):
                space.remove(str(index))
            assert answers(space, seed) == expected
            assert loaded == 2 * chunks


@pytest.mark.parametrize("is_removed_first", [True, False])
def test_land_that_is_forgotten_and_bare_holds_no_memory(is_removed_first):
    space = Space(lambda *_: np.full((65, 65), 2_000, np.int32), lambda *_: None)
    slab = SolidSet()
    slab.append(SolidKind.BOX, "slab", 0, 0, 0, 6, 6, 2, 2.2)
    # It overhangs three more pages, whose ground is never read.
    corner_m, chunk = 4096 + 1, (32, 32)
    space.add("slab", slab, corner_m, 0, corner_m)
    assert (space.surface(corner_m, 2, corner_m), space.ground(-50_000, 0)) == (2.2, 2)
    assert space.count_pages() == 5

    space.forget(-50_000 // 128, 0)
    space.forget(500, 500)
    assert space.count_pages() == 4
    steps = [lambda: space.forget(*chunk), lambda: space.remove("slab")]
    steps.pop(is_removed_first)()
    assert space.count_pages() == (1 if is_removed_first else 4)
    steps.pop()()
    assert space.count_pages() == 0
    assert space.surface(corner_m, 2, corner_m) == 2


def loading_lazily(scene):
    loaded = []

    def load_solids(chunk_x, chunk_z):
        loaded.append((chunk_x, chunk_z))
        scene.stand_in(space)

    space = Space(scene.load_ground, load_solids)
    return space, loaded
