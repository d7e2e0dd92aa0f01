"""Seeded legs at up to boost speed, against outlines that Shapely measures every few centimetres."""

import math
import random
from collections import Counter

import attrs
import numpy as np
import shapely

from protocol.driving import drive_transform
from protocol.limits import TICKS_PER_SECOND
from tests.support import reference
from tests.support.hulls import GRAVITY, WALLS, random_leg, random_vehicle, section, slices
from tests.support.meshes import mesh_of
from tests.support.scenes import LEVEL, PLACES, Scene, Solid, flat_mm
from tests.support.scenes_random import noting, random_scene, random_solids, seeds
from world._drive import SKIN_M, Hulls, Stop
from world._spatial import SolidKind

SAMPLES = 80
# The skin, the room that it stops with, and what an oval's polygon adds.
TOUCHING = SKIN_M + 0.008


def clear_start(rng, hulls, vehicle, centre, y, spread=7):
    for _ in range(50):
        x, z = (middle + rng.uniform(-spread, spread) for middle in centre)
        yaw = math.atan2(centre[0] - x, centre[1] - z) + rng.uniform(-1, 1)
        berth = hulls.rest(vehicle.hull, None, x, y, z, yaw)
        if berth.stop == Stop.NONE:
            return x, berth.y, z, yaw
    return None


def chain(rng, start, count, solve):
    """Each leg starts where the last ended, so many start against something."""
    for _ in range(count if start else 0):
        leg = random_leg(rng, *start)
        swept = solve(leg)
        yield leg, swept, np.linspace(0, swept.seconds, SAMPLES if swept.seconds else 1)
        start = swept.x, swept.y, swept.z, swept.heading + swept.slip


def obstacle_course(rng, has_roof=False):
    """Level ground with every kind of solid, and triangles, none of which can be driven on."""
    scene = Scene([], centre=rng.choice(PLACES))
    for _ in range(rng.randint(2, 7)):
        solid = random_solids(rng, scene, False)[0]
        if solid.kind <= SolidKind.PRISM and (solid.kind == SolidKind.WEDGE or solid.top < LEVEL + 0.55):
            solid = attrs.evolve(solid, bottom=solid.bottom + 1.55, top=solid.top + 1.55)
        scene.solids.append(attrs.evolve(solid, width=0.01, depth=0.01) if rng.random() < 0.15 else solid)
    if has_roof:
        scene.solids.append(Solid(SolidKind.BOX, *scene.centre, 12, 12, LEVEL + 2.6, LEVEL + 2.61))
    numbers = np.random.default_rng(rng.getrandbits(32))
    triangles = numbers.uniform((-6, 0, -6), (6, 0, 6), (5, 1, 3)) + numbers.uniform(
        (-1, 0.55, -1), (1, 3, 1), (5, 3, 3)
    )
    triangles[0, 1, ::2] = triangles[0, 0, ::2]
    space = scene.space()
    space.add_mesh("prop", mesh_of(triangles), scene.centre[0], LEVEL, scene.centre[1])
    triangles += (scene.centre[0], LEVEL, scene.centre[1])

    def between(low, high):
        shapes = [section(solid, low, high) for solid in scene.solids] + slices(triangles, low, high)
        return shapely.geometrycollections(
            [shapely.Point(9e5, 0), *(each for each in shapes if not each.is_empty)]
        )

    return scene, Hulls(space), between


def test_on_the_ground_it_passes_through_nothing_and_is_stopped_only_by_something():
    met = Counter()
    for seed in seeds(20):
        rng = random.Random(seed)
        (scene, hulls, between), vehicle = obstacle_course(rng), random_vehicle(rng)
        shapes = between(LEVEL + vehicle.step, LEVEL + vehicle.height)
        start = clear_start(rng, hulls, vehicle, scene.centre, LEVEL)
        for leg, swept, times in chain(rng, start, 6, lambda leg: leg.drive(hulls, vehicle)):  # noqa: B023
            with noting("seed", seed, vehicle, leg):
                distances = vehicle.distances(leg, times, shapes)
                assert distances.min() > min(SKIN_M, distances[0]) - 0.002 and distances[0] > -1e-6
                assert swept.stop == Stop.NONE or distances[-1] < TOUCHING
                assert swept.stop == Stop.FACE or swept.seconds == leg.seconds
                met[swept.thing == "prop", swept.stop] += 1
    assert len(met) == 3 and min(met.values()) > 3


def test_in_the_air_it_passes_through_nothing_and_is_stopped_only_by_something():
    met = Counter()
    for seed in seeds(24):
        rng = random.Random(seed)
        (scene, hulls, between), vehicle = obstacle_course(rng, seed % 4 == 0), random_vehicle(rng)
        start = clear_start(rng, hulls, vehicle, scene.centre, LEVEL + 7 * (seed % 2), 5)
        if start is None:
            continue
        leg, climb = random_leg(rng, *start), rng.uniform(2, 8)
        if rng.random() < 0.7:
            leg = attrs.evolve(leg, speed=rng.uniform(0, 4), acceleration=0, slip_rate=0.3, seconds=2)
        swept = leg.fly(hulls, climb, vehicle=vehicle)
        met[swept.stop] += 1
        for t in np.linspace(0, swept.seconds, 6):
            y = leg.y + climb * t - GRAVITY * t * t / 2
            low, high = y + vehicle.step, y + vehicle.height
            with noting("seed", seed, vehicle, leg, climb, t):
                assert y > LEVEL - 0.021
                assert vehicle.distances(leg, np.array([t]), between(low + 1e-4, high - 1e-4)) > -0.002
        if swept.thing is not None:
            with noting("seed", seed, vehicle, leg, climb):
                low = y - 0.03 if swept.stop == Stop.LANDED else low - 0.003
                assert vehicle.distances(leg, np.array([t]), between(low, high + 0.003)) < TOUCHING
    assert {Stop.FACE, Stop.LANDED, Stop.CEILING} <= set(met)


def test_a_boat_keeps_off_every_bank():
    met = Counter()
    for seed in seeds(8):
        rng = random.Random(seed)
        table = np.random.default_rng(seed).choice(
            [-2500, -900, -1500, 700], (13, 13), p=[0.4, 0.3, 0.24, 0.06]
        )
        scene = Scene(
            [], lambda columns, rows, table=table: table[rows % 13, columns % 13], rng.choice(PLACES)
        )
        hulls, vehicle = Hulls(scene.space()), random_vehicle(rng, floats=True)
        cells = np.array(list(np.ndindex(64, 64))) - 32 + np.array(scene.centre, int) // 2
        points = (
            cells[:, None, None] + np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (0, 1), (1, 1)]])
        ).reshape(-1, 3, 2)
        heights = scene.heights_mm(points[..., 0], points[..., 1]) / 1000
        triangles = np.stack([2 * points[..., 0], heights, 2 * points[..., 1]], -1)[
            heights.max(1) > -vehicle.draught
        ]
        start = clear_start(rng, hulls, vehicle, scene.centre, 0)
        for leg, swept, times in chain(rng, start, 4, lambda leg: leg.sail(hulls, vehicle)):  # noqa: B023
            track = np.column_stack(leg.poses(times[::8])[:2])
            near = np.linalg.norm(triangles[:, None, 0, ::2] - track, axis=2).min(1) < vehicle.hull.reach + 4
            banks = [shapely.Point(9e5, 0), *slices(triangles[near], -vehicle.draught, 9)]
            with noting("seed", seed, vehicle, leg):
                distances = vehicle.distances(leg, times[::-3], shapely.geometrycollections(banks))
                assert distances.min() > -0.001
                assert swept.stop == Stop.NONE or (swept.stop == Stop.BANK and distances[0] < TOUCHING)
                met[swept.stop] += 1
    assert min(met[Stop.NONE], met[Stop.BANK]) > 3


def test_heights_follow_rough_ground_and_the_wire_s_formulas_end_in_the_same_place():
    metres = 0
    for seed in seeds(60):
        scene, rng = random_scene(seed)
        scene = attrs.evolve(scene, solids=[])
        hulls, vehicle = Hulls(scene.space()), random_vehicle(rng)
        start = clear_start(rng, hulls, vehicle, scene.centre, -9)
        for leg, swept, times in chain(rng, start, 3, lambda leg: leg.drive(hulls, vehicle)):  # noqa: B023
            with noting("seed", seed, vehicle, leg):
                heights = np.interp(abs(leg.forward(times)), swept.heights[::2], swept.heights[1::2])
                assert abs(heights - reference.ground(scene, *leg.poses(times)[:2])).max() < 0.05
                assert np.all(np.diff(swept.heights[::2]) > 0)
                place = drive_transform(leg.as_drive(swept), 60 * TICKS_PER_SECOND).position
                assert math.dist((place.x, place.y, place.z), (swept.x, swept.y, swept.z)) < 1e-6
                metres += swept.heights[-2]
    assert metres > 200


def ride(hulls, vehicle, leg):
    """Follows a leg through its falls and landings, until it runs out or meets a wall."""
    swept, climb = leg.drive(hulls, vehicle, gravity=GRAVITY), 0.0
    for _ in range(30):
        yield leg, swept
        rest = attrs.evolve(leg.after(swept), acceleration=0, seconds=max(0, leg.seconds - swept.seconds))
        if swept.heights is None and swept.stop not in (Stop.LANDED, Stop.SPLASHED):
            climb = 0 if swept.stop == Stop.CEILING else climb - GRAVITY * swept.seconds
            leg = attrs.evolve(
                rest, seconds=3, **({"speed": 0, "slip_rate": 0} if swept.stop in WALLS else {})
            )
        elif swept.stop in (Stop.LEDGE, Stop.CREST):
            climb, leg = swept.end_slope * abs(swept.speed), attrs.evolve(rest, seconds=3)
        elif swept.stop == Stop.LANDED:
            leg = attrs.evolve(rest, speed=0, slip_rate=0, seconds=1)
            swept = leg.drive(hulls, vehicle)
            continue
        else:
            return
        swept = leg.fly(hulls, climb, vehicle=vehicle)
    raise AssertionError("it never came to rest")


def test_among_heaps_it_comes_to_rest_outside_every_tower_whatever_was_loaded_first():
    met = Counter()
    for seed in seeds(60):
        scene, rng = random_scene(seed)
        towers = [
            attrs.evolve(
                random_solids(rng, scene, False)[0],
                kind=SolidKind.BOX,
                outline=(),
                depth=0.01,
                bottom=-50,
                top=500,
            )
            for _ in range(2)
        ]
        scene.solids.extend([*towers, scene.solids[0]])
        shapes = shapely.geometrycollections([tower.polygon for tower in towers])
        hulls, vehicle = Hulls(scene.space()), random_vehicle(rng)
        twin = Hulls(scene.space(reversed(range(len(scene.solids)))))
        start = clear_start(rng, hulls, vehicle, scene.centre, reference.ground(scene, *scene.centre) + 1)
        for _ in range(4 if start else 0):
            first = random_leg(rng, *start)
            with noting("seed", seed, vehicle, first):
                for (leg, swept), (_, same) in zip(
                    ride(hulls, vehicle, first), ride(twin, vehicle, first), strict=True
                ):
                    assert facts(swept) == facts(same)
                    assert vehicle.distances(leg, np.linspace(0, swept.seconds, 30), shapes).min() > -0.002
                    met[swept.stop] += 1
            start = swept.x, swept.y, swept.z, swept.heading + swept.slip
    assert {Stop.NONE, Stop.FACE, Stop.LEDGE, Stop.CREST, Stop.LANDED} <= set(met)


def test_among_heaps_its_heights_are_a_surface_s_and_it_is_in_nothing_that_stands_over_them():
    raised = 0
    for seed in seeds(12):
        scene, rng = random_scene(seed)
        scene = attrs.evolve(scene, heights_mm=flat_mm, solids=[])
        while len(scene.solids) < 8:
            scene.solids.extend(random_solids(rng, scene, False))
        hulls, vehicle = Hulls(scene.space()), attrs.evolve(random_vehicle(rng), step=0.5)
        start = clear_start(rng, hulls, vehicle, scene.centre, LEVEL)
        for leg, swept, times in chain(rng, start, 4, lambda leg: leg.drive(hulls, vehicle)):  # noqa: B023
            times = times[::10]
            heights = np.interp(abs(leg.forward(times)), swept.heights[::2], swept.heights[1::2])
            for t, y, x, z in zip(times, heights, *leg.poses(times)[:2], strict=True):
                with noting("seed", seed, vehicle, leg, t):
                    assert_stands(scene, vehicle, leg, t, x, y, z)
                    raised += y > LEVEL + 0.05
    assert raised > 3


def assert_stands(scene, vehicle, leg, t, x, y, z):
    def is_under_it(solid, low, high, within):
        return vehicle.distances(leg, np.array([t]), section(solid, low, high))[0] < within

    near = [
        each for each in scene.solids if each.polygon.distance(shapely.Point(x, z)) < vehicle.hull.reach + 1
    ]
    # Within a stride of an edge it may be at either height.
    is_by_an_edge = any(each.polygon.exterior.distance(shapely.Point(x, z)) < 0.25 for each in near)
    surface = reference.surface(scene, x, y - 0.05, z)
    if abs(surface - y) > 0.05 and not is_by_an_edge:
        assert surface < y - vehicle.step + 0.05
        assert any(is_under_it(each, y - 0.1, y + 0.55, 0.26) for each in near)
    # What it could be lying on is no measure of what it is in.
    floors = [each for each in near if each.kind <= SolidKind.PRISM]
    floor = y
    for each in sorted(floors, key=lambda each: each.bottom if each.kind == SolidKind.WEDGE else each.top):
        if (each.bottom if each.kind == SolidKind.WEDGE else each.top) <= floor + vehicle.step + 0.05:
            floor = max(floor, each.top)
    low, high = floor + vehicle.step + 0.06, LEVEL + vehicle.height - 0.06 - (floor - LEVEL)
    assert low > high or not any(is_under_it(each, low, high, -0.002) for each in near)


def facts(swept):
    return swept.stop, swept.seconds, swept.y, swept.heights, swept.normal, swept.thing, swept.end_slope
