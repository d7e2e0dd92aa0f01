"""Whole flights through random scenes, from the throw to rest."""

import itertools
import math

import attrs
import numpy as np

from protocol.actions import DemolishEntity, MoveEntity
from protocol.components import Movement, Physics, Transform
from protocol.motion import flight_acceleration
from protocol.values import WorldPosition
from tests.support import reference, reference_flight
from tests.support.flying import legs_until_still, throw
from tests.support.scenes import flat_mm
from tests.support.scenes_random import noting, seeds
from tests.support.scenes_thrown import (
    CAGE_HALF_SIDE,
    CAGE_TOP,
    GRAVITIES,
    free_point,
    random_velocity,
    scene_for_throws,
)
from tests.support.worlds import Player, box, grid, make_world, part, position_of, run_for, run_until_still
from world.core.tracks import triple
from world.designs.shipped import shipped_id
from world.rules.building import new_entity

# Every leg is one event, and so is each chunk border.
MOST_EVENTS = 4000
ROLL_STRAY = 0.05
LIP = 0.02
LAST_POINT = 70


def world_of(seed):
    """Rough ground is a grid about a corner of four chunks. Flat ground goes 30 km out too."""
    scene, rng, is_caged = scene_for_throws(seed, rough_place=(128.0, 128.0))
    if scene.heights_mm is flat_mm:
        world = make_world()
    else:
        points = np.arange(LAST_POINT + 1)
        table = scene.heights_mm(points[None, :], points[:, None])
        world = make_world(grid(lambda x, z: table[z // 2, x // 2] / 1000, size_m=2 * LAST_POINT))
        scene = attrs.evolve(
            scene, heights_mm=lambda x, z: table[np.clip(z, 0, LAST_POINT), np.clip(x, 0, LAST_POINT)]
        )
    scene.stand_in(world.space)
    return world, scene, rng, is_caged


def random_design(rng, player):
    if rng.random() < 0.4:
        return shipped_id(rng.choice(["Ball", "Ball", "Crate", "Settler"]))
    physics = Physics(
        rng.choice(GRAVITIES),
        restitution=rng.choice([0, 0.3, 0.6, 0.9, 1]),
        friction=rng.choice([0, 0, 0.4, 1]),
        rolling_resistance=rng.choice([None, 0, 0.05, 0.05, 1]),
        floats=rng.random() < 0.3,
    )
    size = rng.choice([0.05, 0.25, 1])
    shape = rng.choice(
        [part("ball", "Sphere", (0, size / 2, 0), [size] * 3, solid=False)] * 3
        + [box("block", (0, size / 2, 0), [size] * 3)]
    )
    return player.design(shape, components=[physics])


def put(player, design, at):
    """Building would refuse a place over water."""
    world, place = player.world, Transform(WorldPosition(*at))
    with world.step():
        return world.entities.put(new_entity(world, world.new_id(), player.actor.owner, design, place))


def walk_on(rng, player, walker):
    x, _, z = position_of(player.world, walker)
    goal = WorldPosition(x + rng.uniform(-9, 9), 0.0, z + rng.uniform(-9, 9))
    player.world.perform(player.actor, MoveEntity(walker, goal))
    run_until_still(player.world, MOST_EVENTS)
    assert player.world.counters.actions_failed == 0


def is_in_cage(scene, at):
    return at[1] < CAGE_TOP and np.abs(np.subtract(at[::2], scene.centre)).max() < CAGE_HALF_SIDE + 1e-6


def test_things_thrown_together_and_thrown_again_stay_in_their_cage():
    for seed in seeds(6):
        world, scene, rng, is_caged = world_of(seed)
        player, things = Player(world), []
        for _ in range(10 * is_caged):
            design = world.catalogue.require(random_design(rng, player))
            things.append(put(player, design, free_point(rng, scene, design.height_m)))
            for thing in (things[-1], rng.choice(things)):
                throw(player, thing.id, *random_velocity(rng))
                run_for(world, rng.random())
        with noting("seed", seed):
            run_until_still(world, len(things) * MOST_EVENTS + 1)
            for thing in things:
                design, end = world.entities.design(thing), position_of(world, thing.id)
                assert is_in_cage(scene, end), f"{design.name} {thing[Physics]} got out, to {end}"
                if not design.has_solid_parts:
                    check_clear(scene, design, end)


def test_a_throw_passes_through_nothing_gains_no_energy_and_comes_to_rest_on_something():
    for seed in seeds(4):
        world, scene, rng, is_caged = world_of(seed)
        player = Player(world)
        for number in range(5):
            design = world.catalogue.require(random_design(rng, player))
            at, velocity = free_point(rng, scene, design.height_m), random_velocity(rng)
            thing = put(player, design, at)
            with noting(
                "seed", seed, "throw", number, design.name, design.height_m, thing[Physics], at, velocity
            ):
                throw(player, thing.id, *velocity)
                legs = legs_until_still(world, thing.id, MOST_EVENTS)
                end = position_of(world, thing.id)
                check_path(scene, design, legs, at, end)
                check_energy(design, legs, at, velocity)
                check_clear(scene, design, end)
                check_held(scene, design, thing[Physics], end)
                if thing.has(Movement):
                    walk_on(rng, player, thing.id)
                assert not is_caged or is_in_cage(scene, position_of(world, thing.id))
            player.do(DemolishEntity(thing.id, with_contents=True))


def check_path(scene, design, legs, at, end):
    # Looking at every leg of the longest flights would take most of the time.
    looked_at = {*range(40), *range(0, len(legs), 16), *range(len(legs) - 10, len(legs))}
    for number, leg in enumerate(legs):
        origin, velocity, pull = map(triple, (leg.origin, leg.velocity, flight_acceleration(leg)))
        with noting("leg", number, "of", len(legs), origin, velocity, leg.acceleration, leg.duration_seconds):
            assert math.dist(at, origin) < 0.001, f"it jumped from {at}"
            seconds = leg.duration_seconds
            at = [
                p + v * seconds + a * seconds**2 / 2 for p, v, a in zip(origin, velocity, pull, strict=True)
            ]
            if number in looked_at:
                _, points = reference_flight.stepped(origin, velocity, pull, seconds)
                check_leg(scene, design.height_m, leg, points)
    assert math.dist(at, end) < LIP + 0.002, f"it jumped from {at} to rest at {end}"


def check_leg(scene, height, leg, points):
    if leg.acceleration is None:
        buried = reference_flight.is_buried(scene, points, height)
    else:
        off = np.nanmin(np.abs(reference_flight.floors(scene, points) - points[:, 1]), axis=0)
        assert off.max() <= ROLL_STRAY, f"it rolled {off.max()} off the surface at {points[off.argmax()]}"
        buried = reference_flight.is_buried(scene, points, height, ROLL_STRAY)
    assert not buried.any(), f"it entered something at {points[buried][0].tolist()}"
    assert not (leg.floats or leg.swims) or points[:, 1].min() > -ROLL_STRAY, "it sank"


def check_energy(design, legs, at, velocity):
    """For each kilogram of a solid sphere. A roll's spin is free, so it is not counted on the way in."""

    def moving(leg):
        return (
            math.hypot(*triple(leg.velocity)) ** 2 / 2 + leg.gravity_meters_per_second_squared * leg.origin.y
        )

    def spinning(leg):
        return (design.placement.reach_m * math.hypot(*triple(leg.spin))) ** 2 / 5

    for leg in legs[:1]:
        before = math.hypot(*velocity) ** 2 / 2 + leg.gravity_meters_per_second_squared * at[1]
        assert moving(leg) <= before + 1e-6
    for number, (one, following) in enumerate(itertools.pairwise(legs)):
        spin = spinning(one)
        if one.acceleration is not None:
            arrival = np.add(
                triple(one.velocity), np.multiply(triple(one.acceleration), one.duration_seconds)
            )
            spin = arrival @ arrival / 5
        after = moving(following) + (spinning(following) if following.acceleration is None else 0)
        assert after <= moving(one) + spin + 1e-6, f"leg {number + 1} gained {after - moving(one) - spin}"


def check_clear(scene, design, end):
    x, y, z = end
    if Movement.key in design.components:
        assert reference.gaps(scene, x, y, z, design.height_m).min() > -1e-6, f"it rests inside at {end}"
    else:
        assert not reference_flight.is_buried(scene, np.array([end]), design.height_m), (
            f"it rests inside at {end}"
        )


def check_held(scene, design, physics, end):
    is_afloat = end[1] == 0 and (physics.floats or physics.swims)
    faces = reference_flight.faces_touched(scene, end, design.height_m)
    assert is_afloat or any(face[1] > 0 for face in faces), f"it rests in the air at {end}"
