import math
import uuid
from itertools import combinations, product

import numpy as np
import pytest
from pytest import approx
from shapely import LineString, MultiPoint, Point, Polygon, affinity, box, union_all

from protocol.geometry import add, rotate
from protocol.values import WorldPosition
from tests.designs.drafts import part, xyz
from world.designs.components import authored_components
from world.designs.placement import place, prism_outline, vertical_extent
from world.designs.ribbons import ribbon_edges
from world.designs.shipped import shipped_designs, shipped_id
from world.designs.shipped.settler import RANGES, Proportions, settler
from world.designs.shipped.village import village_plan
from world.designs.solids import yaw_rad
from world.designs.validation import check_design

DESIGNS = {each.draft.name: check_design(each.draft).draft for each in shipped_designs()}
LIMBS = [("upper_arm", "shoulder"), ("lower_arm", "elbow"), ("hand", "wrist")]
LIMBS += [("upper_leg", "hip"), ("lower_leg", "knee"), ("foot", "ankle")]


def parts_of(name):
    return place(DESIGNS[name].visual.parts).parts


def solids_of(name):
    return [each for each in parts_of(name) if each.part.solid]


def plan_of(each):
    return box(each.low.x, each.low.z, each.high.x, each.high.z)


def floating(parts):
    """The parts that no chain of touching boxes joins to the ground."""
    lows, highs = np.array([xyz(each.low) for each in parts]), np.array([xyz(each.high) for each in parts])
    held = list(np.flatnonzero(lows[:, 1] < 1e-6))
    for index in held:
        touching = ((lows < highs[index] + 1e-6) & (highs > lows[index] - 1e-6)).all(axis=1)
        held += [other for other in np.flatnonzero(touching) if other not in held]
    return [each.part.id for index, each in enumerate(parts) if index not in held]


def flat_faces(each):
    """Outward normals and corners of a part's level and upright faces, in its design's frame."""
    shape, (x, _, z), (bottom, top) = each.part.primitive, xyz(each.part.scale), vertical_extent(each.part)
    plan = [(a * x / 2, b * z / 2) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    if shape in ("Cylinder", "Cone"):
        plan = [(x / 2 * math.cos(step / 2), z / 2 * math.sin(step / 2)) for step in range(12)]
    elif shape == "Prism":
        plan = prism_outline(each.part)
    elif shape == "Ribbon":
        plan = [point for edge in ribbon_edges(each.part) for point in edge]
    corners = [(a, y, b) for a, b in plan for y in (bottom, top) if shape != "Wedge" or y == bottom or b > 0]
    for axis, sign in product(range(3), (-1, 1)):
        has_face = {
            "Sphere": False,
            "Cone": (axis, sign) == (1, -1),
            "Cylinder": axis == 1,
            "Prism": axis == 1,
        }
        furthest = max(corner[axis] * sign for corner in corners)
        face = [corner for corner in corners if corner[axis] * sign == furthest]
        if has_face.get(shape, len(face) > 2):
            normal = rotate(each.rotation, WorldPosition(*np.eye(3)[axis] * sign))
            points = [xyz(add(each.pivot, rotate(each.rotation, WorldPosition(*corner)))) for corner in face]
            yield each.part.id, np.array(xyz(normal)), np.array(points)


def flickering(parts):
    """Pairs of parts with overlapping faces in one plane that face the same way, above the ground."""
    faces = [face for each in parts for face in flat_faces(each) if face[2][:, 1].max() > 1e-6]
    normals = np.array([face[1] for face in faces]).reshape(-1, 3)
    for first, second in np.argwhere(np.triu(normals @ normals.T > 1 - 1e-9, 1)):
        (a, normal, points), (b, _, others) = faces[first], faces[second]
        if abs(normal @ (points[0] - others[0])) < 5e-4:
            flat = [np.delete(corners, np.abs(normal).argmax(), axis=1) for corners in (points, others)]
            if MultiPoint(flat[0]).convex_hull.intersection(MultiPoint(flat[1]).convex_hull).area > 1e-6:
                yield a, b


@pytest.mark.parametrize("shipped", shipped_designs(), ids=lambda shipped: shipped.draft.name)
def test_a_shipped_design_passes_the_same_check_as_anybodys(shipped):
    checked = check_design(shipped.draft)
    assert checked.problems == ()
    assert check_design(checked.draft) == checked


def test_a_gap_and_a_shared_plane_would_be_noticed():
    faulty = [part("body"), part("head", at=(0, 1.025, 0)), part("badge", at=(0, 0.2, 0.4), size=(0.2,) * 3)]
    assert floating(place(faulty).parts) == ["head"]
    assert list(flickering(place(faulty).parts)) == [("body", "badge")]


@pytest.mark.parametrize("name", DESIGNS)
def test_nothing_floats_and_no_faces_coincide(name):
    assert floating(parts_of(name)) == []
    assert list(flickering(parts_of(name))) == []


def test_identities_follow_from_names_alone_and_includes_come_first():
    namespace, seen = uuid.UUID("6f1c0b52-9d3e-4a47-8b65-2e7a51c4d9f0"), set()
    for shipped in shipped_designs():
        assert shipped.id == shipped_id(shipped.draft.name) == str(uuid.uuid5(namespace, shipped.draft.name))
        assert shipped.id not in seen and {each.blueprint for each in shipped.draft.includes} <= seen
        seen.add(shipped.id)


def test_the_settler_is_175_cm_of_scenery_that_walks_swims_and_carries():
    figure, abilities = (
        place(DESIGNS["Settler"].visual.parts),
        authored_components(DESIGNS["Settler"].components),
    )
    assert (len(figure.parts), figure.high.y, solids_of("Settler")) == (59, 1.75, [])
    assert abilities["movement"].max_speed_meters_per_second == 1.4
    assert abilities["physics"].swims and abilities["inventory"].slots > 0


EXTREMES = [
    Proportions(*values) for values in product(*((span.least, span.most) for span in RANGES.values()))
]


def test_a_figure_of_any_proportions_is_whole_and_hangs_each_limb_from_its_top():
    for proportions in [Proportions(), *EXTREMES, *map(Proportions.from_seed, range(8))]:
        checked = check_design(settler(proportions))
        figure = place(checked.draft.visual.parts)
        assert (checked.problems, floating(figure.parts)) == ((), [])
        assert (figure.low.y, figure.high.y) == approx((0, proportions.height_m), abs=1e-8)
        by_id = {each.part.id: each for each in figure.parts}
        tagged = {each.part.semantic_tag: each for each in figure.parts if each.part.semantic_tag}
        for (limb, joint), side in product(LIMBS, ("left", "right")):
            segment, ball = tagged.pop(f"{limb}_{side}"), by_id[f"{joint}_{side}"]
            assert segment.high.y == approx(ball.pivot.y)
            assert ball.low.x < segment.pivot.x < ball.high.x and segment.pivot.z == ball.pivot.z
            assert (segment.pivot.x < 0) == (side == "left")
        assert set(tagged) == {"root", "torso", "head"}
        assert by_id["nose"].pivot.z > 0 and by_id["toe_left"].pivot.z > 0


def test_proportions_are_clamped_rather_than_refused():
    assert settler(Proportions(height_m=99, legs=-1, build=math.nan)) == settler(
        Proportions(2.2, 0.42, build=0.8)
    )


def test_a_seed_is_always_the_same_person():
    assert Proportions.from_seed(5) == Proportions.from_seed(5) != Proportions.from_seed(6)


@pytest.mark.parametrize("name", ["House", "Cottage"])
def test_a_house_is_a_closed_room_but_for_a_doorway_of_140_cm_in_its_north_wall(name):
    floor, *others = solids_of(name)
    assert (DESIGNS[name].entity_type, floor.low.y, floor.high.y) == ("house", 0, 0.2)
    for height in (0.21, 1.0, 1.9, 2.3):
        walls = union_all(
            [plan_of(each).buffer(1e-6) for each in others if each.low.y < height < each.high.y]
        )
        assert not walls.intersects(box(-0.699, 0, 0.699, 9))
        assert not Polygon(walls.exterior).contains(Point(0, 0))
        shut = walls.union(box(-0.7, 2.8, 0.7, 2.9))
        assert Polygon(shut.interiors[0]).area > 30


@pytest.mark.parametrize("name", ["House", "Cottage"])
def test_the_door_fills_a_houses_doorway_to_within_5_mm(name):
    (hung,), (leaf,) = DESIGNS[name].includes, solids_of("Door")
    low, high = add(hung.offset, leaf.low), add(hung.offset, leaf.high)
    assert hung.blueprint == shipped_id("Door")
    assert (low.x, high.x, low.y, high.y) == approx((-0.7, 0.7, 0.2, 2.4), abs=0.00501)
    assert 3 - 0.24 < low.z < high.z < 3


def test_a_ball_is_30_cm_across_and_bounces_grips_rolls_and_floats():
    ball, physics = (
        place(DESIGNS["Ball"].visual.parts),
        authored_components(DESIGNS["Ball"].components)["physics"],
    )
    assert (ball.low.y, ball.high.y, ball.reach_m) == approx((0, 0.3, 0.15))
    assert (physics.restitution, physics.friction, physics.rolling_resistance) == (0.6, 0.4, 0.05)
    assert physics.floats


def test_a_tree_is_solid_only_in_its_trunk_which_is_sunk():
    (trunk,) = solids_of("Tree")
    assert (DESIGNS["Tree"].entity_type, trunk.part.id) == ("tree", "trunk") and -1 < trunk.low.y < 0


def test_a_rock_is_solid_within_120_cm_of_its_origin():
    assert DESIGNS["Rock"].entity_type == "rock" and max(each.reach_m for each in solids_of("Rock")) <= 1.2


def test_a_crate_is_solid_has_weight_and_holds_goods():
    assert solids_of("Crate") and set(DESIGNS["Crate"].components) == {"physics", "inventory"}


def test_the_pavilion_wears_every_drawing_that_it_carries():
    visual = DESIGNS["Pattern Pavilion"].visual
    assert {each.surface for each in visual.parts} - {None} == {each.id for each in visual.materials} != set()


def test_the_lift_is_solid_only_in_its_floor_and_is_open_to_the_north():
    (floor,), doorway = solids_of("Lift"), box(-0.9, 0, 0.9, 9)
    assert floor.high.y < 0.5 and "physics" not in DESIGNS["Lift"].components
    in_the_way = [each for each in parts_of("Lift") if floor.high.y < each.high.y and each.low.y < 2.2]
    assert in_the_way and not any(plan_of(each).intersects(doorway) for each in in_the_way)


def test_the_car_passes_through_its_tower_without_touching_anything_but_the_landings_edges():
    car, placed = DESIGNS["Lift Tower"].includes[0], place(DESIGNS["Lift"].visual.parts)
    shaft = affinity.translate(
        union_all([plan_of(each) for each in placed.parts]), car.offset.x, car.offset.z
    )
    passed = [each for each in parts_of("Lift Tower") if each.low.y < 6 + placed.high.y]
    touched = {each.part.id: plan_of(each) for each in passed if plan_of(each).distance(shaft) < 1e-6}
    assert set(touched) == {"ground_landing", "first_landing", "second_landing"}
    assert all(landing.intersection(shaft).area < 1e-6 for landing in touched.values())


def test_nothing_solid_in_the_village_stands_on_a_lane():
    lanes = union_all(
        [
            affinity.rotate(
                LineString([(point.x, point.z) for point in each.part.path]).buffer(
                    each.part.scale.x / 2, cap_style="flat"
                ),
                -yaw_rad(each.rotation),
                origin=(0, 0),
                use_radians=True,
            )
            for each in parts_of("Village Lanes")
            if each.part.draped
        ]
    )
    # Paths end at the houses and the pavilion.
    for plot in village_plan():
        if plot.design not in ("House", "Cottage", "Pattern Pavilion"):
            assert not on_plot(plot, solids_of(plot.design)).intersects(lanes), plot


def on_plot(plot, parts):
    outline = union_all([plan_of(each) for each in parts])
    return affinity.translate(affinity.rotate(outline, -plot.yaw_deg, origin=(0, 0)), plot.x, plot.z)


def test_the_village_lies_within_the_clearing_and_keeps_solids_apart_and_6_metres_from_the_spawn():
    assert all(
        math.hypot(plot.x, plot.z) + max(each.reach_m for each in parts_of(plot.design)) < 50
        for plot in village_plan()
    )
    footprints = [on_plot(plot, solids_of(plot.design)) for plot in village_plan() if solids_of(plot.design)]
    assert min(footprint.distance(Point(0, 0)) for footprint in footprints) > 6
    assert not any(a.intersection(b).area > 1e-9 for a, b in combinations(footprints, 2))


def test_houses_stand_8_metres_apart_and_face_the_green():
    homes = [plot for plot in village_plan() if DESIGNS[plot.design].entity_type == "house"]
    assert len(homes) >= 4
    for a, b in combinations(homes, 2):
        assert on_plot(a, parts_of(a.design)).distance(on_plot(b, parts_of(b.design))) >= 8
    for home in homes:
        assert home.yaw_deg == approx(math.degrees(math.atan2(-home.x, -home.z)) % 360, abs=0.1)


@pytest.mark.parametrize(
    ("name", "wheels"), [("Car", 4), ("Bicycle", 2), ("Skateboard", 4), ("Scooter", 2), ("Plane", 3)]
)
def test_wheels_have_axles_across_their_vehicle_and_stand_on_the_ground(name, wheels):
    assert authored_components(DESIGNS[name].components)["rideable"].profile == name.lower()
    tagged = [each for each in parts_of(name) if each.part.semantic_tag in ("wheel", "front_wheel")]
    assert len(tagged) == wheels
    for wheel in tagged:
        assert abs(rotate(wheel.rotation, WorldPosition(0, 1, 0)).x) == approx(1)
        turning = [each for each in parts_of(name) if wheel.part.id in (each.part.id, each.part.parent)]
        assert len(turning) > 1 and min(each.low.y for each in turning) == approx(0, abs=0.001)
