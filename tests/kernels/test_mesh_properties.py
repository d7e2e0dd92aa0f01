"""What holds of every walk among random meshes."""

import numpy as np

from tests.support.meshes import blocks, crossed, mesh_of, ramp, sheet
from tests.support.scenes import LEVEL
from tests.support.scenes_random import noting, random_scene, random_walks, seeds
from world._sweep import Sweeper

# Waypoints keep within 3 cm of the surface.
STRAY = 0.031


def random_feature(rng):
    low, size = rng.uniform((-4, -0.5, -4), (3, 0, 3)), rng.uniform(0.1, 3, 3)
    match rng.integers(6):
        case 0:
            return blocks((low, low + size))
        case 1:
            tread = rng.uniform((1, 0.1, 0.1), (3, 0.8, 0.6))
            return blocks(*((low + tread * (0, i, i), low + tread * (1, i + 1, i + 1)) for i in range(3)))
        case 2:
            return ramp(rng.uniform(10, 89), size[1], cuts=2) * (0.2, 1, 1) + low
        case 3:
            return sheet(low + size * (0, 1, 0), size * (1, rng.uniform(-1, 1), 0), size * (0, 0, 1))
        case 4:
            return sheet(low, size * (1, 0, 1), size * (0, 1, 0))
    return low + rng.uniform(0, 2.5, (5, 3, 3))


def furnish(seed, scene, order=(0, 1)):
    """The scene's space with two meshes in it, and their triangles about the scene's centre."""
    rng, space, placed = np.random.default_rng(seed), scene.space(), []
    level = max(0, space.ground(*scene.centre))
    for _ in order:
        triangles = np.vstack([random_feature(rng) for _ in range(3)])
        yaw, scale = rng.uniform(0, 7), rng.uniform(0.7, 1.5)
        if seed % 3 == 0:
            triangles, yaw, scale = np.round(triangles * 4) / 4, rng.integers(4) * np.pi / 2, 1
        placed.append((triangles, yaw, scale))
    seen = []
    for number in order:
        triangles, yaw, scale = placed[number]
        space.add_mesh(
            f"prop{number}", mesh_of(triangles), scene.centre[0], level, scene.centre[1], yaw, scale
        )
        turn = np.array([(np.cos(yaw), 0, -np.sin(yaw)), (0, 1, 0), (np.sin(yaw), 0, np.cos(yaw))])
        seen.append(scale * triangles @ turn + (0, level, 0))
    return space, np.vstack(seen)


def sparse_scene(seed):
    scene, rng = random_scene(seed)
    del scene.solids[seed % 4 :]
    return scene, rng


def test_no_walk_takes_a_body_through_a_triangle():
    moved = stopped = 0
    for seed in seeds(36):
        scene, rng = sparse_scene(seed)
        space, triangles = furnish(seed, scene)
        for ask, walk in random_walks(scene, rng, Sweeper(space), falls=seed % 2):
            feet = np.array(walk.points)[:, :3] - (scene.centre[0], 0, scene.centre[1])
            body = feet[:, None] + np.linspace(0.7 + STRAY, max(1, ask.height) - STRAY, 3)[:, None] * (
                0,
                1,
                0,
            )
            if len(feet) < 2 or crossed(triangles, body[0, 0], body[0, -1]).any():
                continue
            moved, stopped = moved + 1, stopped + (walk.part == "mesh")
            with noting("seed", seed, ask):
                assert not crossed(triangles, body[:-1], body[1:]).any()
    assert moved > 300
    assert stopped > 50


def test_the_order_in_which_meshes_were_added_changes_no_walk():
    for seed in seeds(30):
        scene, rng = sparse_scene(seed)
        first, second = (Sweeper(furnish(seed, scene, order)[0]) for order in ((0, 1), (1, 0)))
        for ask, walk in random_walks(scene, rng, first):
            again = ask.of(second)
            with noting("seed", seed, ask):
                assert (again.points, again.thing) == (walk.points, walk.thing)


def test_a_mesh_that_is_far_overhead_changes_where_no_walk_ends():
    roof = mesh_of(sheet((-3, 0, -3), (6, 0, 0), (0, 0, 6)))
    for seed in seeds(30):
        scene, rng = random_scene(seed)
        space = scene.space()
        space.add_mesh("prop", roof, scene.centre[0], LEVEL + 30, scene.centre[1])
        for ask, walk in random_walks(scene, rng, scene.sweeper(), falls=seed % 2):
            with noting("seed", seed, ask):
                under = ask.of(Sweeper(space))
                assert (under.obstacle, under.thing) == (walk.obstacle, walk.thing)
                # Beside a wedge its level is read in strides, which start again under each triangle.
                np.testing.assert_allclose(under.points[-1], walk.points[-1], rtol=0, atol=0.05)


def test_slivers_specks_and_giants_neither_hang_nor_spoil_a_walk():
    spots = np.array([-1, 0, 0, 1e-300, 1e-12, 1e-6, 0.125, 0.1524, 0.7, 1, 1, 2, 100, -100])
    for seed in seeds(60):
        rng, (scene, _) = np.random.default_rng(seed), sparse_scene(seed)
        space, (x, z) = scene.space(), scene.centre
        space.add_mesh("prop", mesh_of(rng.choice(spots, (12, 3, 3))), x, LEVEL, z, rng.choice([0, 1e-12, 1]))
        sweeper = Sweeper(space)
        for _ in range(20):
            east, up, north, to_east, to_north = rng.choice(spots[:-2], 5)
            height = rng.choice([-1, 0, 1.75, 1000])
            stance = sweeper.stand(x + east, LEVEL + up, z + north, height, True)
            walk = sweeper.walk(x + east, stance.y, z + north, x + to_east, z + to_north, height, True)
            with noting("seed", seed):
                assert np.isfinite([*np.ravel(walk.points), *walk.normal, *stance.normal]).all()
                assert walk.points[-1][3] <= np.hypot(to_east - east, to_north - north) + 1e-9
