"""What holds a body up, and what stops it."""

import math

import pytest
from pytest import approx

from protocol.actions import MoveEntity, TeleportEntity
from protocol.components import Movement
from protocol.values import WorldPosition
from tests.support.worlds import Player, box, grid, make_world, part, position_of, run_for, run_until_still

CLEARANCE = 0.1524
L_SHAPE = [(0, 0), (0, 8), (6, 8), (6, 5), (10, 5), (10, 0)]


def wall(**others):
    """Its south face is at Z = 5."""
    return box("wall", (0, 1.5, 5.15), (40, 3, 0.3), **others)


def teleport(body, x, y, z):
    return TeleportEntity(body, WorldPosition(x, y, z))


def test_a_part_is_scenery_unless_it_says_it_is_solid(player):
    player.build(wall(solid=False), box("rug", (0, 0.2, 10), (4, 0.4, 4), solid=False))
    assert player.walk(player.body((0, 10, 0)), 0, 10) == (0, 10, 10)


def test_a_walk_ends_half_a_foot_short_of_a_face(player):
    player.build(wall())
    assert player.walk(player.body((0, 10, 0)), 0, 10) == approx((0, 10, 5 - CLEARANCE))


def test_what_is_left_of_a_slantwise_walk_slides_along_the_wall(player):
    player.build(wall())
    assert player.walk(player.body((0, 10, 0)), 7, 10) == approx((7, 10, 5 - CLEARANCE))


def test_a_walk_that_would_get_nowhere_is_refused_by_the_part_s_name(player):
    thing = player.build(wall())
    body = player.body((0, 10, 0))
    player.walk(body, 0, 10)
    refusal = player.refused(MoveEntity(body, WorldPosition(0, 10, 10)))
    assert "south face of part 'wall'" in refusal
    assert thing in refusal


def test_a_walk_slides_twice_and_no_more(player):
    # The inside of a bend, turning right by 15° at each of four corners.
    bearings = [15 * turn for turn in range(1, 6)]
    corners = [(-1.0, 0.0)]
    for bearing in map(math.radians, bearings):
        corners.append((corners[-1][0] + 6 * math.sin(bearing), corners[-1][1] + 6 * math.cos(bearing)))
    player.build(part("bend", "Ribbon", (0, 1.5, 0), (0.001, 3, 1), path=corners))
    x, _, z = player.walk(player.body((0, 10, 0)), 0, 60)
    assert math.dist((x, z), corners[2]) < 0.2


def test_a_teleport_into_a_solid_is_refused_by_the_part_s_name(player):
    player.build(wall())
    body = player.body((0, 10, 0))
    assert "inside part 'wall'" in player.refused(teleport(body, 0, 10, 5.1))
    assert "south face of part 'wall'" in player.refused(teleport(body, 0, 10, 4.9))
    assert position_of(player.world, body) == (0, 10, 0)


def test_a_teleport_s_height_picks_the_storey(player):
    player.build(box("floor", (0, 0.15, 0), (8, 0.3, 8)), box("gallery", (0, 3.9, 0), (8, 0.2, 8)))
    body = player.body((20, 10, 0))
    for asked, stood in [(-50, 10.3), (10, 10.3), (13.4, 10.3), (13.5, 14), (900, 14)]:
        player.do(teleport(body, 0, asked, 0))
        assert position_of(player.world, body)[1] == approx(stood)


def test_a_house_is_entered_by_the_gap_between_its_piers(player):
    player.build(
        box("floor", (0, 0.1, 0), (6, 0.2, 6)),
        box("left_pier", (-1.85, 1.5, -2.9), (2.3, 3, 0.2)),
        box("right_pier", (1.85, 1.5, -2.9), (2.3, 3, 0.2)),
        box("lintel", (0, 2.5, -2.9), (1.4, 1, 0.2)),
        box("back", (0, 1.5, 2.9), (6, 3, 0.2)),
    )
    assert player.walk(player.body((0, 10, -8)), 0, 8) == approx((0, 10.2, 2.8 - CLEARANCE))
    assert player.walk(player.body((1.5, 10, -8)), 1.5, 0) == approx((1.5, 10, -3 - CLEARANCE))


@pytest.mark.parametrize(("underside", "passes"), [(1.75, True), (1.74, False)])
def test_a_lintel_a_person_s_height_up_is_walked_under(player, underside, passes):
    player.build(box("lintel", (0, underside + 0.5, 5.15), (4, 1, 0.3)))
    assert player.walk(player.body((0, 10, 0)), 0, 10)[2] == approx(10 if passes else 5 - CLEARANCE)


def test_a_solid_storey_has_a_top_and_no_inside(player):
    player.build(box("storey", (0, 1.5, 0), (8, 3, 8)))
    body = player.body((0, 13, 0))
    assert position_of(player.world, body) == (0, 13, 0)
    assert "storey" in player.refused(teleport(body, 1, 10, 1))


def test_a_wing_turned_off_the_grid_has_a_floor_like_any_other(player):
    player.build(
        box("wing", (0, 2, 0), (0.1, 0.1, 0.1), yaw=45, solid=False),
        box("floor", (0, -1.85, 6), (1, 0.3, 4), parent="wing"),
    )
    assert player.world.space.surface(5, 10, 5) == approx(10.3)
    assert player.world.space.surface(0, 10, 6) == 10


@pytest.mark.parametrize("tipped", [{"pitch": 5}, {"roll": 5}, {"pitch": 90}])
def test_a_tipped_part_neither_holds_nor_stops(player, tipped):
    player.build(box("block", (0, 1, 5), (2, 2, 2), **tipped))
    assert player.world.space.surface(0, 100, 5) == 10
    assert player.walk(player.body((0, 10, 0)), 0, 10) == (0, 10, 10)


@pytest.mark.parametrize("shape", ["Sphere", "Cylinder", "Cone", "Ribbon"])
def test_rounds_and_ribbons_hold_nobody(player, shape):
    player.build(part("lump", shape, (0, 0.2, 0), (2, 0.4, 2)))
    assert player.world.space.surface(0, 100, 0) == 10


@pytest.mark.parametrize(
    ("shape", "centre_y", "radius"),
    [
        ("Cylinder", 2, 2),
        ("Sphere", 1, 2),
        # The head, at 1.75, is 1.25 under the middle.
        ("Sphere", 3, math.sqrt(2**2 - 1.25**2)),
        # The band starts 0.5 up, which is 1.5 over the middle.
        ("Sphere", -1, math.sqrt(2**2 - 1.5**2)),
        ("Cone", 2, 2 * 3.5 / 4),
    ],
)
def test_a_round_shape_stops_a_body_at_the_widest_section_that_its_band_reaches(
    player, shape, centre_y, radius
):
    player.build(part("round", shape, (0, centre_y, 0), (4, 4, 4)))
    x, _, z = player.walk(player.body((-6, 10, -6)), 0, 0)
    assert math.hypot(x, z) == approx(radius + CLEARANCE, abs=1e-4)


def test_a_walk_cuts_the_corner_of_a_cylinder_s_box(player):
    player.build(part("tank", "Cylinder", (0, 2, 0), (4, 4, 4)))
    assert player.walk(player.body((-3.2, 10, 0)), 0, -3.2) == (0, 10, -3.2)


def test_a_prism_holds_and_stops_only_over_its_own_outline(player):
    player.build(part("block", "Prism", (0, 0, 0), (1, 3, 1), path=L_SHAPE))
    assert player.world.space.surface(3, 100, 7) == 13
    assert player.world.space.surface(8, 100, 7) == 10
    assert player.walk(player.body((8, 10, 12)), 8, 0) == approx((8, 10, 5 + CLEARANCE))


def test_a_rigid_ribbon_stops_a_body_and_a_draped_one_does_not(player):
    line = [(-9, 5.5), (9, 5.5)]
    player.build(part("hedge", "Ribbon", (0, 1, 0), (1, 2, 1), path=line, draped=True))
    assert player.walk(player.body((0, 10, 0)), 0, 10) == (0, 10, 10)
    player.build(part("hedge", "Ribbon", (0, 1, 0), (1, 2, 1), path=line))
    assert player.walk(player.body((0, 10, 0)), 0, 10) == approx((0, 10, 5 - CLEARANCE))


def test_a_wedge_is_climbed_from_its_toe_and_stops_a_body_at_its_back_and_sides(player):
    player.build(part("ramp", "Wedge", (0, 1, 0), (4, 2, 8)))
    assert player.walk(player.body((0, 10, -6)), 0, 2) == approx((0, 11.5, 2))
    assert player.walk(player.body((0, 10, 9)), 0, 0) == approx((0, 10, 4 + CLEARANCE))
    assert player.walk(player.body((6, 10, 2)), 0, 2) == approx((2 + CLEARANCE, 10, 2))
    assert player.walk(player.body((6, 10, -3)), 0, -3) == approx((0, 10.25, -3))


@pytest.mark.parametrize(("rise", "climbs"), [(4, True), (4.1, False)])
def test_a_wedge_steeper_than_45_degrees_is_a_face(player, rise, climbs):
    player.build(part("ramp", "Wedge", (0, rise / 2, 2), (4, rise, 4)))
    expected = (0, 13, 3) if climbs else (0, 10, -CLEARANCE)
    assert player.walk(player.body((0, 10, -3)), 0, 3) == approx(expected)


@pytest.mark.parametrize(("gradient", "climbs"), [(1, True), (1.05, False)])
def test_ground_steeper_than_45_degrees_is_a_face(gradient, climbs):
    player = Player(make_world(grid(lambda x, z: 10 + max(0, z - 20) * gradient, size_m=64)))
    body = player.body((9, 10, 10))
    assert player.walk(body, 9, 30) == approx((9, 20, 30) if climbs else (9, 10, 20 - CLEARANCE))
    if not climbs:
        assert "45°" in player.refused(MoveEntity(body, WorldPosition(9, 0, 30)))


def test_a_solid_counts_in_a_chunk_that_its_entity_is_not_in(player):
    player.build(box("wall", (-60, 1.5, 0), (0.3, 3, 20)), at=(130, 10, 50))
    assert player.walk(player.body((60, 10, 50)), 80, 50)[0] == approx(70 - 0.15 - CLEARANCE)


def test_a_travelling_thing_s_solids_count_for_nothing_until_it_stops(player):
    cart = player.build(box("cart", (0, 1, 0), (2, 2, 2)), at=(0, 10, 5), components=[Movement(0.1)])
    assert player.world.space.surface(0, 100, 5) == 12
    player.set_off(cart, 0, 9)
    run_for(player.world, 1)
    assert player.world.space.surface(0, 100, 5) == 10
    run_until_still(player.world)
    assert position_of(player.world, cart) == (0, 10, 9)
    assert player.world.space.surface(0, 100, 9) == 12


def test_a_body_that_is_built_on_walks_out_and_cannot_walk_back(player):
    body = player.body((0, 10, 5.1))
    player.build(wall())
    assert player.walk(body, 0, 0) == (0, 10, 0)
    assert player.walk(body, 0, 10)[2] == approx(5 - CLEARANCE)
