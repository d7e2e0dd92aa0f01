"""A hull on the ground, on water and in the air, in scenes whose answers are known."""

import math

import attrs
import numpy as np
import pytest
from pytest import approx

from tests.support.hulls import BICYCLE, BOAT, CAR, GRAVITY, Leg, Vehicle
from tests.support.meshes import Site, blocks, ramp, sheet
from tests.support.scenes import LEVEL, Frame, Scene
from world._drive import SKIN_M, Hulls, Stop
from world._spatial import SolidKind

FRAME = Frame((30_016.0, -30_016.0), 0.7)
NORTH = Frame((64.0, 64.0))
FORWARD = math.sin(FRAME.bearing), math.cos(FRAME.bearing)


def among(*solids):
    return Hulls(Scene(list(solids)).space())


def over(height_at_z, *solids):
    """Ground whose height depends on the metres north of `NORTH`."""

    def heights_mm(columns, rows):
        return np.round(1000 * height_at_z(2.0 * rows - 64) + 0 * columns)

    return Hulls(Scene(list(solids), heights_mm).space())


def leg(right=0, up=0, ahead=0, frame=FRAME, turn=0, **figures):
    x, z = frame.at(right, ahead)
    return Leg(x, LEVEL + up, z, frame.bearing + turn, **figures)


def end(swept, frame=FRAME):
    return frame.local((swept.x, swept.y, swept.z))


def bridge(degrees, rise=3):
    run = rise / math.tan(math.radians(degrees))
    return (
        FRAME.solid(0, 5 + run / 2, 6, run, 0, rise, SolidKind.WEDGE),
        FRAME.solid(0, 10 + run, 6, 10, rise - 0.3, rise),
        FRAME.solid(0, 15 + 1.5 * run, 6, run, 0, rise, SolidKind.WEDGE, math.pi),
    )


@pytest.mark.parametrize(("kind", "width"), [(SolidKind.BOX, 9), (SolidKind.CYLINDER, 0.01)])
@pytest.mark.parametrize(("speed", "length"), [(52, 2.4), (-52, 2.0)])
def test_the_leading_end_stops_at_a_thin_wall_or_post(kind, width, speed, length):
    sense = math.copysign(1, speed)
    swept = leg(speed=speed).drive(among(FRAME.solid(0.2, sense * 30, width, 0.01, 0, 2, kind)))
    assert (swept.stop, swept.thing, swept.part) == (Stop.FACE, "0", "part")
    assert end(swept) == approx((0, 0, sense * (30 - 0.005 - length - SKIN_M)), abs=0.003)
    assert swept.normal == approx((-sense * FORWARD[0], -sense * FORWARD[1]))


def test_a_gap_lets_through_what_is_narrower_and_a_beam_what_is_lower():
    hulls = among(
        *(FRAME.solid(side * 2.5, 10, 4, 1, 0, 2) for side in (-1, 1)), FRAME.solid(0, 30, 9, 1, 1.6, 2)
    )
    assert (leg().drive(hulls).stop, leg().drive(hulls, BICYCLE).stop) == (Stop.FACE, Stop.NONE)
    assert (leg(ahead=20).drive(hulls).stop, leg(ahead=20).drive(hulls, BICYCLE).stop) == (
        Stop.NONE,
        Stop.FACE,
    )


def test_it_slides_past_the_joints_of_a_wall_but_its_tail_cannot_swing_into_it():
    hulls = among(*(FRAME.solid(3.5 - 0.0004 * (i % 2), 2 * i, 1, 2, 0, 2) for i in range(30)))
    first = leg(turn=0.3)
    met = first.drive(hulls)
    assert met.stop == Stop.FACE and first.after(met).drive(hulls).seconds < 1e-4
    along = first.after(met, heading=FRAME.bearing, slip=0.3)
    assert along.drive(hulls).stop == Stop.NONE
    assert leg(2.08, 0, 9).drive(hulls).stop == Stop.NONE
    assert leg(2.08, 0, 9, curvature=-0.2).drive(hulls).stop == Stop.FACE


def test_one_that_starts_in_a_wall_can_leave_but_cannot_creep_through():
    hulls, pushing = among(FRAME.solid(0, 2.2, 9, 0.01, 0, 2)), leg(speed=0.001, seconds=0.2)
    for _ in range(100):
        pushing = pushing.after(pushing.drive(hulls))
    assert end(pushing)[2] < 1e-6
    assert leg(speed=-5).drive(hulls).stop == Stop.NONE


def test_its_own_solids_are_not_in_its_way():
    hulls = among(FRAME.solid(0, 0, 1.8, 4, 0, 0.3), FRAME.solid(0, 6, 2, 1, 0, 2))
    assert leg().drive(hulls, own="0").heights[1] == LEVEL
    assert leg().drive(hulls, own="1").stop == Stop.NONE


def test_a_kerb_within_its_step_is_taken_and_is_no_slope():
    swept = leg(speed=30).drive(among(FRAME.solid(0, 50, 9, 80, 0, 0.35)), gravity=GRAVITY, slope_change=0.05)
    assert (swept.stop, swept.start_slope, swept.end_slope) == (Stop.NONE, 0, 0)
    assert swept.heights == approx((0, 10, 10, 10, 10, 10.35, 60, 10.35), abs=0.01)
    assert leg().drive(among(FRAME.solid(0, 50, 9, 80, 0, 0.36))).stop == Stop.FACE


def test_a_kerb_does_not_lift_it_over_a_wall_or_into_a_roof():
    kerb = FRAME.solid(0, 20, 9, 20, 0, 0.3)
    assert leg().drive(among(kerb, FRAME.solid(0, 12, 9, 0.01, 0, 0.7))).thing == "1"
    hulls = among(kerb, FRAME.solid(0, 10, 9, 40, 1.6, 1.7))
    onward = leg()
    for _ in range(5):
        swept = onward.drive(hulls)
        onward = onward.after(swept)
    assert swept.thing == "1" and end(swept)[1] == 0
    assert attrs.evolve(onward, speed=-5).drive(hulls).stop == Stop.NONE


@pytest.mark.parametrize("degrees", [8, 25, 40])
@pytest.mark.parametrize("speed", [10, -10])
def test_it_crosses_a_bridge_in_few_knots(degrees, speed):
    swept = leg(turn=math.pi * (speed < 0), speed=speed, seconds=7).drive(among(*bridge(degrees)))
    assert swept.stop == Stop.NONE and len(swept.heights) <= 16
    assert max(swept.heights[1::2]) == approx(LEVEL + 3, abs=0.03) and swept.y == LEVEL


@pytest.mark.parametrize(
    ("degrees", "stop"), [(20, Stop.NONE), (40, Stop.NONE), (55, Stop.FACE), (85, Stop.FACE)]
)
def test_a_mesh_s_slope_is_climbed_if_it_is_gentle(degrees, stop):
    run = 3 / math.tan(math.radians(degrees))
    swept = leg(ahead=-8, seconds=(9 + run) / 10).drive(Hulls(Site.of(ramp(degrees, 3, 4), FRAME).space))
    assert swept.stop == stop and swept.y == approx(LEVEL + 3 * (stop == Stop.NONE))
    if stop == Stop.FACE:
        assert (swept.thing, swept.part) == ("prop", "mesh")
        assert end(swept)[2] + 2.4 == approx(0.35 * run / 3 - SKIN_M, abs=0.02)


def test_the_edge_of_a_level_sheet_stops_it():
    hulls = Hulls(Site.of(sheet((-5, 0.8, 10), (10, 0, 0), (0, 0, 10)), FRAME).space)
    assert end(leg(speed=52).drive(hulls))[2] == approx(7.59, abs=0.005)


def test_a_leg_ends_where_the_slope_changes():
    hulls = among(*bridge(25))
    first = leg().drive(hulls, slope_change=0.1)
    second = leg().after(first).drive(hulls, slope_change=0.1)
    assert (first.stop, second.stop) == (Stop.NEW_SLOPE, Stop.NEW_SLOPE)
    assert (end(first)[2], end(second)[1]) == approx((5, 3), abs=0.06)
    assert (second.start_slope, second.end_slope) == approx((math.tan(math.radians(25)),) * 2, abs=0.02)


def test_a_crest_is_left_at_speed_and_the_flight_lands():
    hulls, fast = among(*bridge(25)), leg(speed=8, seconds=4)
    assert leg(speed=2, seconds=7).drive(hulls, gravity=GRAVITY).stop == Stop.NONE
    crest = fast.drive(hulls, gravity=GRAVITY)
    assert crest.stop == Stop.CREST and end(crest)[1] == approx(3, abs=0.12)
    landing = fast.after(crest).fly(hulls, 8 * crest.end_slope)
    assert (landing.stop, landing.thing, landing.y) == (Stop.LANDED, "1", LEVEL + 3)
    assert landing.seconds == approx(2 * 8 * crest.end_slope / GRAVITY, abs=0.04)


def test_it_falls_only_once_its_tail_is_off_a_ledge_and_crosses_a_seam():
    hulls = among(FRAME.solid(0, 0, 9, 10, 2, 3), FRAME.solid(0, 10.6, 9, 10, 2, 3))
    slow = leg(up=3, speed=2, seconds=20)
    ledge = slow.drive(hulls)
    assert ledge.stop == Stop.LEDGE and end(ledge) == approx((0, 3, 17.6 + 0.13), abs=0.14)
    assert slow.after(ledge).drive(hulls).seconds == 0
    fall = slow.after(ledge, speed=0).fly(hulls, 0)
    assert (fall.stop, fall.y, fall.seconds) == (Stop.LANDED, LEVEL, approx(math.sqrt(6 / GRAVITY), abs=1e-4))


def test_a_nose_that_comes_down_on_a_top_holds_the_hull_there():
    hulls = among(FRAME.solid(0, 3, 9, 3, 0, 2))
    fall = leg(up=5, speed=0).fly(hulls, 0)
    assert (fall.stop, fall.thing, fall.y) == (Stop.LANDED, "0", approx(LEVEL + 2, abs=0.003))
    berth = hulls.rest(CAR.hull, None, fall.x, fall.y, fall.z, FRAME.bearing)
    assert (berth.is_held, berth.stop) == (True, Stop.NONE)
    assert end(leg().after(fall, speed=10).drive(hulls)) == approx((0, 2, 6.5 + 0.13), abs=0.14)


def test_a_hop_meets_a_ceiling_and_a_plane_a_wall():
    hulls = among(FRAME.solid(0, 0, 9, 9, 2, 2.01), FRAME.solid(0, 60, 9, 0.01, 0, 30))
    hop = leg(speed=0).fly(hulls, 12)
    assert (hop.stop, hop.thing, hop.y) == (Stop.CEILING, "0", approx(LEVEL + 0.5, abs=0.003))
    assert leg().after(hop).fly(hulls, 0).y == LEVEL
    flight = leg(ahead=10, speed=52).fly(hulls, 5, gravity=0)
    assert (flight.stop, flight.thing, end(flight)[2]) == (Stop.FACE, "1", approx(57.585, abs=0.005))


def test_a_hop_on_a_ramp_is_not_stopped_by_the_ramp():
    slope = math.tan(math.radians(25))
    hop = leg(up=2 * slope, ahead=7, speed=3).fly(among(*bridge(25, 6)), 3 * slope + 4)
    assert hop.stop == Stop.LANDED and hop.seconds > 0.6
    assert end(hop)[1] == approx((end(hop)[2] - 5) * slope)


def test_a_cliff_stops_its_nose_and_can_be_driven_down():
    hulls = over(lambda z: LEVEL + 2 * np.clip(z - 10, 0, 4))
    swept = leg(frame=NORTH).drive(hulls)
    assert (swept.stop, swept.normal) == (Stop.STEEP, approx((0, -1)))
    assert end(swept, NORTH)[2] == approx(10 + 0.35 / 2 - 2.4 - SKIN_M, abs=0.005)
    down = leg(0, 8, 20, NORTH, math.pi).drive(hulls)
    assert (down.stop, down.y) == (Stop.NONE, LEVEL)


def test_a_car_wades_so_far_and_a_boat_sails_so_near():
    shore = over(lambda z: (10 - z) / 10)
    wading = leg(0, 1 - LEVEL, 0, NORTH).drive(shore)
    assert (wading.stop, wading.y, wading.normal) == (
        Stop.DEEP_WATER,
        approx(-0.49, abs=0.02),
        approx((0, -1)),
    )
    assert leg().after(wading, speed=-3).drive(shore).stop == Stop.NONE
    sailing = leg(0, 0, 30, NORTH, math.pi).sail(shore)
    assert (sailing.stop, sailing.y, end(sailing, NORTH)[2]) == (Stop.BANK, 0, approx(18.01, abs=0.005))
    assert leg(0, -LEVEL, 19, NORTH, math.pi).fly(shore, 9, vehicle=BOAT).stop == Stop.BANK
    dropped = leg(0, 0, 30, NORTH, speed=0)
    assert (dropped.fly(shore, 0).stop, dropped.fly(shore, 0, sinks=True).y) == (Stop.SPLASHED, approx(-2))


@pytest.mark.parametrize(("clearance", "stop"), [(1.61, Stop.NONE), (1.59, Stop.FACE)])
def test_a_boat_passes_under_a_bridge_if_it_fits(clearance, stop):
    sea = over(lambda z: 0 * z - 3, NORTH.solid(0, 10, 9, 3, clearance - LEVEL, 2 - LEVEL))
    assert leg(frame=NORTH).sail(sea).stop == stop


def test_the_world_s_edge_is_a_wall():
    start = Leg(99_980, LEVEL, 0, math.pi / 2, speed=52)
    for swept in (start.drive(among()), start.fly(among(), 3, gravity=0)):
        assert (swept.stop, swept.normal) == (Stop.WORLD_EDGE, approx((-1, 0)))
        assert swept.x == approx(100_000 - 2.41, abs=0.005)


def test_rest_says_what_holds_a_hull_and_what_it_is_in():
    hulls = Hulls(Site.of(blocks(((-5, 0, 10), (5, 3, 20))), FRAME).space)

    def rest(up, ahead, vehicle=CAR):
        x, z = FRAME.at(0, ahead)
        berth = hulls.rest(vehicle.hull, None, x, LEVEL + up, z, FRAME.bearing)
        return berth.y - LEVEL, berth.is_held, berth.stop, berth.thing

    assert rest(0.2, 7.5) == (0, True, Stop.NONE, None)
    assert rest(0, 7.7) == (0, True, Stop.FACE, "prop")
    assert rest(3, 15) == rest(3, 8) == (3, True, Stop.NONE, None)
    assert rest(3, 7) == (3, False, Stop.NONE, None)
    assert rest(0, 0, BOAT)[2] == Stop.BANK


@pytest.mark.parametrize(
    ("figures", "cause"),
    [
        ({"speed": math.nan}, "out of bounds"),
        ({"seconds": 61}, "out of bounds"),
        ({"speed": 52, "seconds": 60}, "at most 2000 m"),
        ({"acceleration": -20, "acceleration_seconds": 2}, "keeps its sign"),
    ],
)
def test_a_bad_leg_is_refused(figures, cause):
    with pytest.raises(ValueError, match=cause):
        leg(**figures).drive(among())


def test_a_bad_hull_is_refused():
    with pytest.raises(ValueError, match="in order"):
        leg().drive(among(), Vehicle(1, -1))
