"""Walking and standing by meshes, in scenes whose answers follow from the rules."""

import numpy as np
import pytest
from pytest import approx

from tests.support.meshes import Site, blocks, mesh_of, ramp, sheet
from tests.support.scenes import LEVEL, PLACES, Frame, Scene
from tests.support.shared_data import shared_file
from world._spatial import SolidKind
from world._sweep import CLEARANCE_M, Obstacle
from world.disks.glb import read_triangles

FRAMES = [Frame(place, bearing) for place, bearing in zip(PLACES, (0, 0.7, np.pi / 2, 4), strict=True)]
PLATFORM = blocks(((-5, -1, 0), (5, 3, 5)))


@pytest.fixture(params=FRAMES, ids=lambda frame: f"{frame.bearing:.1f}")
def frame(request):
    return request.param


def model(name):
    """In a prop's own frame, where what lies along the model's +Z is behind."""
    read = read_triangles(shared_file(f"data/models/{name}.glb").read_bytes())
    return read.vertices[read.indices] * (1, 1, -1)


@pytest.mark.parametrize(("name", "run", "rise"), [("stairs", 4, 4), ("stairs_wood", 6, 4.05)])
def test_a_settler_climbs_real_stairs_and_comes_down(frame, name, run, rise):
    triangles = model(name)
    for scale, up in (1, 0), (0.6, 0.2), (1.25, 0), (1, -1.2):
        site = Site.of(triangles, frame, scale=scale, up=up)
        for aside in 0, 0.8:
            foot, head = (aside, -(run + 1) * scale), (0, -0.2 * scale)
            walk, top = site.walk((foot[0], 0, foot[1]), head, falls=True)
            assert (walk.obstacle, top) == (Obstacle.NONE, approx((0, up + rise * scale, head[1]), abs=0.06))
            walk, bottom = site.walk(top, foot, falls=True)
            assert (walk.obstacle, bottom) == (Obstacle.NONE, approx((foot[0], 0, foot[1])))


@pytest.mark.parametrize("name", ["stairs", "stairs_wood"])
def test_a_climb_stopped_anywhere_goes_on_either_way(frame, name):
    site = Site.of(model(name), frame)
    whole, top = site.walk((0.3, 0, -7), (0, -0.2), falls=True)
    *axes, metres = np.transpose(whole.points)
    for travelled in [*np.arange(0.01, 6.7, 0.073), *(metres[1:-1] - 0.004)]:
        here = frame.local([np.interp(travelled, metres, axis) for axis in axes])
        assert site.sweeper.stand(*site.point(*here), 1.75).obstacle == Obstacle.NONE
        assert site.walk(here, (0, -0.2), falls=True)[1] == approx(top)
        assert site.walk(here, (0, -8), falls=True)[1] == approx((0, 0, -8), abs=1e-6)


@pytest.mark.parametrize("side", [-1, 1])
def test_a_settler_passes_under_the_arch_and_is_stopped_by_the_shut_door(frame, side):
    for scale, up in (1, 0), (0.8, 0.1), (3, -0.5):
        arch, door = (
            Site.of(model(name), frame, scale=scale, up=up) for name in ("wall_doorway_sides", "wall_doorway")
        )
        walk, end = arch.walk((0, 0, 8 * side), (0, -8 * side), falls=True)
        assert (walk.obstacle, end) == (Obstacle.NONE, approx((0, 0, -8 * side), abs=1e-6))
        walk, end = door.walk((0, 0, 8 * side), (0, -8 * side), falls=True)
        assert (walk.obstacle, walk.thing, walk.part) == (Obstacle.FACE, "prop", "mesh")
        assert CLEARANCE_M <= end[2] * side < CLEARANCE_M + 0.5 * scale
    assert Site.of(model("wall_doorway_sides"), frame).walk((0, 0, 4), (0, -4), height=3)[1][2] > 0


@pytest.mark.parametrize(("rise", "is_taken"), [(0.7, True), (0.7002, False), (0.8, False)])
def test_a_step_of_70_cm_is_taken_up_and_down_and_no_higher_one(frame, rise, is_taken):
    site = Site.of(blocks(((-5, -1, 0), (5, rise, 5))), frame)
    walk, (_, up, ahead) = site.walk((0, 0, -2), (0, 2))
    down, _ = site.walk((0, rise, 2), (0, -2), falls=True)
    if is_taken:
        assert (walk.obstacle, down.obstacle, (up, ahead)) == (
            Obstacle.NONE,
            Obstacle.NONE,
            approx((rise, 2)),
        )
    else:
        assert (walk.obstacle, down.obstacle, up) == (Obstacle.FACE, Obstacle.LEDGE, 0)
        assert -CLEARANCE_M <= ahead < 0


@pytest.mark.parametrize("cuts", [1, 25])
def test_a_slope_of_45_degrees_is_climbed_and_a_steeper_one_only_if_it_is_a_step(frame, cuts):
    for degrees, rise in (20, 3), (45, 3), (60, 0.65), (85, 0.65):
        site, landing = Site.of(ramp(degrees, rise, cuts), frame), rise / np.tan(np.radians(degrees)) + 1
        walk, top = site.walk((1, 0, -2), (0, landing), falls=True)
        assert (walk.obstacle, top) == (Obstacle.NONE, approx((0, rise, landing), abs=1e-6))
        assert site.walk(top, (1, -2), falls=True)[1] == approx((1, 0, -2), abs=1e-6)
    for degrees, rise in (46, 3), (60, 0.75), (75, 3):
        site, landing = Site.of(ramp(degrees, rise, cuts), frame), rise / np.tan(np.radians(degrees))
        walk, end = site.walk((0, 0, -2), (3, 4))
        assert (walk.obstacle, walk.thing) == (Obstacle.STEEP, "prop")
        assert end == approx((3, 0, -CLEARANCE_M), abs=1e-6)
        walk, end = site.walk((0, rise, landing + 1), (0, -2), falls=True)
        assert (walk.obstacle, end) == (Obstacle.LEDGE, approx((0, rise, landing - 0.125), abs=0.001))
        assert site.walk((0, rise, landing + 1), (0, -2))[1] == approx((0, 0, -2), abs=1e-6)


def test_short_walks_do_not_get_up_a_steep_face(frame):
    site, here = Site.of(ramp(46, 3, 25), frame), (0, 0, -0.5)
    for _ in range(60):
        _, here = site.walk(here, (0, here[2] + 0.05))
    assert here[1] == 0


def test_a_walk_slides_along_a_wall_of_many_triangles_and_down_a_narrow_passage(frame):
    walls = [sheet((x, 0, 0), (0, 0, 20), (0, 3, 0), 12) for x in (-0.16, 0.16)]
    site = Site.of(np.vstack(walls).astype(np.float32), frame)
    walk, end = site.walk((2, 0, 1), (-2, 15))
    assert (walk.slides, end) == (1, approx((0.16 + CLEARANCE_M, 0, 15), abs=1e-6))
    assert site.walk((0, 0, 1), (0.5, 19))[1] == approx((0.16 - CLEARANCE_M, 0, 19), abs=1e-6)


def test_a_roof_lets_by_only_those_who_fit_under_it(frame):
    site = Site.of(blocks(((-5, 1.75, 0), (5, 2, 8)), ((-5, 0, 4), (5, 0.3, 8))), frame)
    assert site.walk((0, 0, -2), (0, 6), height=1.4)[1] == approx((0, 0.3, 6), abs=1e-6)
    walk, end = site.walk((0, 0, -2), (0, 6))
    assert (walk.obstacle, end) == (Obstacle.NO_HEADROOM, approx((0, 0, 4 - CLEARANCE_M), abs=1e-6))
    assert site.walk((0, 0, -2), (0, 6), height=1.8)[1][2] < 0


def test_a_ledge_ends_a_walk_and_whoever_has_dropped_may_go_anywhere_but_into_the_wall(frame):
    site = Site.of(PLATFORM, frame)
    walk, end = site.walk((0, 3, 2), (0, -3), falls=True)
    assert (walk.obstacle, end) == (Obstacle.LEDGE, approx((0, 3, -0.125), abs=0.001))
    assert site.sweeper.stand(*walk.points[-1][:3], 1.75).y == LEVEL
    assert site.walk((0, 3, 2), (0, -3))[1] == approx((0, 0, -3), abs=1e-6)
    for gap in 0.125, 0.00001:
        assert site.walk((0, 0, -gap), (0, -3))[1] == approx((0, 0, -3), abs=1e-6)
        assert site.walk((-4, 0, -gap), (4, -gap))[1] == approx((4, 0, -gap), abs=1e-6)
        assert site.walk((-4, 0, -gap), (4, 3))[1] == approx((4, 0, -gap), abs=1e-6)


def test_a_walk_off_the_eaves_of_a_steep_roof_ends_clear_of_them(frame):
    site = Site.of(sheet((-5, 3, 0), (10, 0, 0), (0, 2, 1)), frame)
    walk, end = site.walk((0, 4, 0.5), (0, -3), falls=True)
    assert (walk.obstacle, end) == (Obstacle.LEDGE, approx((0, 3, 0), abs=0.002))
    assert site.sweeper.stand(*walk.points[-1][:3], 1.75).y == LEVEL
    low = Site.of(sheet((-5, 1.2, 0), (10, 0, 0), (0, 2, 1)), frame)
    assert low.walk((0, 2.2, 0.5), (0, -3))[1] == approx((0, 0, -3), abs=1e-6)
    _, (_, _, brink) = low.walk((0, 2.2, 0.5), (0, -3), falls=True)
    assert low.walk((0, 0, brink), (0, 3))[1][2] < 0


def test_a_wall_walk_of_planks_is_crossed_along_and_across_its_seams(frame):
    planks = blocks(*(((x, 4.9, 0), (x + 0.3, 5, 10)) for x in np.arange(-2, 2, 0.5)))
    site = Site.of(planks, frame)
    for start, goal in ((-0.1, 1), (-0.1, 9)), ((-1.9, 1), (1.7, 9)), ((-1.9, 5), (1.7, 5)):
        walk, end = site.walk((start[0], 5, start[1]), goal, falls=True)
        assert (len(walk.points), end) == (2, approx((goal[0], 5, goal[1])))
    assert site.sweeper.stand(*site.point(-0.1, 5, 5), 1.75).y == approx(LEVEL + 5)
    assert site.walk((0, 0, -1), (0, 11))[1] == approx((0, 0, 11), abs=1e-6)


def test_a_jetty_keeps_a_walker_dry_and_a_swimmer_climbs_on_to_it(frame):
    sea = Scene([], lambda columns, rows: np.full(np.broadcast(columns, rows).shape, -3000))
    site = Site.of(blocks(((-1, -3, 0), (1, 0.6, 10))), frame, sea, up=-LEVEL)
    walk, end = site.walk((0, 0.6 - LEVEL, 1), (0, 20), falls=True)
    assert (walk.obstacle, walk.in_water, end[2]) == (Obstacle.OPEN_WATER, False, approx(10, abs=0.05))
    walk, end = site.walk((0, -LEVEL, 15), (0, 5), swims=True)
    assert (walk.in_water, end) == (True, approx((0, 0.6 - LEVEL, 5), abs=1e-6))


def test_solids_on_a_mesh_keep_their_own_rules(frame):
    solids = [frame.solid(-3, 3, 1, 1, 3, 3.5), frame.solid(0, 3, 1, 1, 3, 3.6)]
    site = Site.of(PLATFORM, frame, Scene([*solids, frame.solid(3, 3, 1, 1, 3, 5, SolidKind.CYLINDER)]))
    assert site.walk((-3, 3, 1), (-3, 3))[1] == approx((-3, 3.5, 3))
    for right, name in (0, "1"), (3, "2"):
        walk, end = site.walk((right, 3, 1), (right, 3), slides=False)
        assert (walk.thing, end) == (name, approx((right, 3, 2.5 - CLEARANCE_M), abs=1e-6))


def test_a_body_cannot_stand_in_or_too_near_a_triangle_but_walks_out_of_one(frame):
    site = Site.of(np.vstack([PLATFORM, sheet((-5, 1, -6), (10, 0, 0), (0, 0, 2), 4)]), frame)
    stances = [site.sweeper.stand(*site.point(0, 0, ahead), 1.75) for ahead in (-0.16, -0.14, -5)]
    assert [stance.thing for stance in stances] == [None, "prop", "prop"]
    assert stances[1].normal == approx((-np.sin(frame.bearing), -np.cos(frame.bearing)), abs=1e-6)
    assert stances[2].normal == (0, 0)
    assert site.walk((0, 0, -5), (0, 3))[1] == approx((0, 0, -CLEARANCE_M), abs=1e-6)


def test_a_space_answers_for_a_mesh_until_it_is_removed(frame):
    site = Site.of(blocks(((-9, 1.5, -9), (9, 2, -8)), ((8, -1, 8), (9, 2, 9))), frame, scale=2)
    space, points = site.space, [site.point(0, up, -17) for up in (9, 3.31, 3.29, 0)] + [site.point(0, 9, 0)]
    expected = LEVEL + np.array([4, 4, 3, 0, 0])
    assert [space.surface(*point) for point in points] == approx(expected)
    assert space.surfaces(np.array(points)) == approx(expected)
    assert [space.support(*point) for point in points] == [("prop", "mesh")] * 3 + [None] * 2
    assert [space.is_on_solid(*point) for point in points] == [True] * 4 + [False]
    cells = [(int(x // 2), int(z // 2)) for x, _, z in points[-2:]]
    assert [space.protectors(*cell, 1, 1) for cell in cells] == [{cells[0]: "prop"}, {}]
    space.remove("prop")
    assert (space.surface(*points[0]), space.protectors(*cells[0], 1, 1)) == (LEVEL, {})
    assert site.walk((17, 0, 0), (17, 30))[0].obstacle == Obstacle.NONE


@pytest.mark.parametrize(
    "placing", [{"scale": 0}, {"scale": 300}, {"y": np.nan}, {"yaw_rad": np.inf}, {"x": 1e6}]
)
def test_a_bad_placing_is_refused_and_leaves_the_mesh_as_it_stood(placing):
    site = Site.of(PLATFORM, FRAMES[0])
    with pytest.raises(ValueError, match=r"out of bounds|across|outside the world"):
        site.space.add_mesh("prop", mesh_of(PLATFORM), **placing)
    assert site.space.surface(*site.point(0, 9, 1)) == LEVEL + 3
