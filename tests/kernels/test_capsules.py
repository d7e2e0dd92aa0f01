"""A mesh's own queries, against arithmetic, brute force and rapier3d."""

import numpy as np
import pytest

from tests.support.meshes import blocks, distances, mesh_of, sheet
from tests.support.scenes_random import noting, seeds
from world._mesh import Mesh

WALL = sheet((-5, 0, 2), (10, 0, 0), (0, 3, 0))


def soup(rng, count, on_grid=False):
    """On the grid, many are level, upright, flush or without area."""
    triangles = rng.uniform(-3, 3, (count, 1, 3)) + rng.uniform(-1, 1, (count, 3, 3))
    return np.round(triangles) if on_grid else triangles


def axis_gap(triangles, foot, radius, height):
    """From a capsule's axis to the nearest triangle. It is too great by at most a 400th of the axis."""
    return distances(
        triangles, np.add(foot, np.linspace(radius, max(radius, height - radius), 201)[:, None] * (0, 1, 0))
    ).min()


@pytest.mark.parametrize(("start", "way", "facing"), [(0, 4, -1), (4, -4, 1)])
def test_a_wall_stops_a_capsule_a_radius_away_from_either_side(start, way, facing):
    share, (x, y, z), normal = mesh_of(WALL).cast(1, 0, start, 0, 0, way, 0.5, 2)
    assert (share, x, z, *normal) == pytest.approx((1.5 / 4, 1, 2, 0, 0, facing))
    assert 0.5 <= y <= 1.5


def test_a_capsule_that_overlaps_goes_nowhere_and_one_that_passes_meets_nothing():
    mesh = mesh_of(WALL)
    assert mesh.cast(0, 0, 1.7, 0, 0, -1, 0.5, 2)[0] == 0
    assert mesh.overlap(0, 0, 1.7, 0.5, 2)[0] == pytest.approx(0.2)
    assert mesh.overlap(0, 0, 2, 0.5, 2)[::2] == (0.5, (0, 0, 0))
    assert mesh.overlap(0, 0, 1.49, 0.5, 2) is None
    assert mesh.cast(0, 3.01, 0, 0, 0, 4, 0.5, 2) is None
    assert mesh.cast(0, 0, 0, 0, 0, 0, 0.5, 2) is None


def test_a_cast_ends_touching_and_overlaps_nothing_on_its_way():
    hits = 0
    for seed in seeds(32):
        rng = np.random.default_rng(seed)
        triangles = soup(rng, 20, on_grid=seed % 2)
        mesh = mesh_of(triangles)
        for _ in range(30):
            foot, way = rng.uniform(-4, 4, 3), rng.uniform(-6, 6, 3) * (rng.random(3) < 0.8)
            if seed % 4 == 1:
                foot, way = np.round(foot * 2) / 2, np.round(way)
            radius, height = rng.choice([0.001, 0.15, 0.8]), rng.choice([0, 1.75])
            if mesh.overlap(*foot, radius, height):
                continue
            share, point, normal = mesh.cast(*foot, *way, radius, height) or (1, None, None)
            with noting("seed", seed, foot, way, radius, height):
                for passed in np.linspace(0, share, 25):
                    overlap = mesh.overlap(*foot + way * passed, radius, height)
                    assert overlap is None or overlap[0] < 1e-9
                if point:
                    hits += 1
                    x, y, z = np.add(point, np.multiply(normal, radius)) - foot - way * share
                    assert (x, z) == pytest.approx((0, 0), abs=1e-8)
                    assert radius - 1e-8 <= y <= max(radius, height - radius) + 1e-8
                    assert distances(triangles, point)[0] < 1e-9
    assert hits > 100


def test_an_overlap_is_as_deep_as_brute_force_finds():
    for seed in seeds(40):
        rng = np.random.default_rng(seed)
        triangles, foot = soup(rng, 12, on_grid=seed % 2), rng.uniform(-4, 1, 3)
        depth = (mesh_of(triangles).overlap(*foot, 2, 5) or [0])[0]
        with noting("seed", seed):
            assert 2 - depth == pytest.approx(min(2, axis_gap(triangles, foot, 2, 5)), abs=1 / 400)


def test_contacts_agree_with_rapier3d_within_5_mm():
    rapier = pytest.importorskip("rapier3d")
    compared = 0
    for seed in seeds(10):
        rng = np.random.default_rng(seed)
        triangles, world = soup(rng, 30).astype(np.float32), rapier.PhysicsWorld()
        corners, mesh = triangles.reshape(-1, 3), mesh_of(triangles)
        world.add_collider(rapier.Collider.trimesh(corners, np.arange(90, dtype=np.uint32).reshape(-1, 3)))
        world.update_query_pipeline()
        for _ in range(100):
            foot, way = rng.uniform(-4, 4, 3), rng.uniform(-6, 6, 3)
            radius, height = [(0.1524, 1.75), (0.9, 2.2)][seed % 2]
            if mesh.overlap(*foot, radius + 0.01, height):
                continue
            ours = mesh.cast(*foot, *way, radius, height)
            theirs = world.query_pipeline.cast_shape(
                rapier.Isometry3(rapier.Vec3(foot[0], foot[1] + height / 2, foot[2])),
                rapier.Vec3(*way),
                rapier.SharedShape.capsule_y(height / 2 - radius, radius),
                rapier.ShapeCastOptions(max_time_of_impact=1.0),
            )
            with noting("seed", seed, foot, way):
                assert (ours is None) == (theirs is None)
                if ours:
                    compared += 1
                    hit = theirs[1]
                    assert abs((ours[0] - hit.time_of_impact) * (way @ ours[2])) < 0.005
                    # It finds its point by iterating, which leaves it less sure along a face than across one.
                    apart = np.subtract(ours[1], (hit.witness1.x, hit.witness1.y, hit.witness1.z))
                    assert abs(apart @ ours[2]) < 0.001
                    assert np.linalg.norm(apart) < 0.02
                    assert ours[2] == pytest.approx((hit.normal1.x, hit.normal1.y, hit.normal1.z), abs=0.15)
    assert compared > 100


def test_a_ray_down_finds_each_storey_and_the_very_edge():
    mesh = mesh_of(blocks(((0, 0, 0), (2, 1, 2)), ((0, 3, 0), (2, 4, 2))))
    assert [mesh.top_below(1, y, 1) for y in (9, 4, 3.5, 2, -1)] == [4, 4, 3, 1, None]
    assert [mesh.top_below(x, 9, 2) for x in (2, 2.000001)] == [4, None]


def test_a_heap_of_identical_triangles_or_of_ever_larger_ones_is_searched_like_any_other():
    same = np.repeat(WALL, 3000, axis=0)
    spread = WALL[:1] * 1.2 ** np.arange(-600, 100)[:, None, None]
    assert mesh_of(same).cast(0, 0, 0, 0, 0, 4, 0.5, 2)[0] == pytest.approx(1.5 / 4)
    assert mesh_of(spread).cast(0, -1, -4, 0, 0, 8, 0.5, 2)[0] == pytest.approx(3.5 / 8)


@pytest.mark.parametrize(
    ("vertices", "indices", "words"),
    [
        (np.eye(3), [[0, 1, 3]], "under 3"),
        (np.eye(3), [[0, 1, -1]], "under 3"),
        (np.eye(3), [[0, 1, 1.5]], "whole numbers"),
        (np.eye(3), np.zeros((0, 3), int), "1 to"),
        (np.eye(3), [0, 1, 2], "n by 3"),
        (np.eye(3) * np.nan, [[0, 1, 2]], "out of bounds"),
        (np.eye(3) * 1e30, [[0, 1, 2]], "out of bounds"),
    ],
)
def test_a_bad_mesh_is_refused(vertices, indices, words):
    with pytest.raises(ValueError, match=words):
        Mesh(vertices, indices)


@pytest.mark.parametrize("spoilt", range(8))
def test_a_cast_with_nan_in_it_is_refused(spoilt):
    with pytest.raises(ValueError, match="out of bounds"):
        mesh_of(WALL).cast(*(np.nan if place == spoilt else 1 for place in range(8)))
