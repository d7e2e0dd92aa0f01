"""Hulls and legs of awkward sizes, among solids, meshes, cliffs and shores."""

import math

import attrs
import pytest

from tests.support.hulls import random_leg, random_vehicle
from tests.support.meshes import mesh_of, ramp
from tests.support.scenes import LEVEL
from tests.support.scenes_random import random_point, random_scene, seeds
from world._drive import Hulls

ODD_FIGURES = (0, 1e-300, -1e-9, 1e-9, 0.5, -2, 2, 30, 1e5, -1e5, 1e300, math.inf, math.nan)
REFUSALS = ("out of bounds", "outside the world", "keeps its sign", "at most", "in order", "floats")


def spoilt(figures, rng):
    names = [field.name for field in attrs.fields(type(figures)) if field.name != "floats"]
    return attrs.evolve(
        figures, **{rng.choice(names): rng.choice(ODD_FIGURES) for _ in range(rng.randrange(3))}
    )


@pytest.mark.parametrize("seed", seeds(1))
def test_a_leg_is_refused_or_ends_somewhere(seed, trying):
    scene, rng = random_scene(seed)
    space = scene.space()
    space.add_mesh(
        "prop", mesh_of(ramp(rng.choice([10, 45, 89]), 2, 2)), scene.centre[0], LEVEL, scene.centre[1]
    )
    hulls = Hulls(space)
    for _ in range(100):
        x, z = random_point(rng, scene)
        vehicle = spoilt(random_vehicle(rng, rng.random() < 0.3), rng)
        leg = spoilt(
            random_leg(rng, x, space.ground(x, z) + rng.choice([0, 0, 2]), z, rng.uniform(0, 7)), rng
        )
        climb = rng.choice([0, 5, -50, rng.choice(ODD_FIGURES)])
        with trying((vehicle, leg, climb)):
            try:
                hulls.rest(vehicle.hull, "0", leg.x, leg.y, leg.z, leg.heading)
                level = (
                    leg.sail(hulls, vehicle) if vehicle.floats else leg.drive(hulls, vehicle, gravity=9.81)
                )
                ends = level, leg.fly(hulls, climb, vehicle=vehicle)
            except ValueError as refusal:
                assert any(words in str(refusal) for words in REFUSALS)
                continue
            for swept in ends:
                assert 0 <= swept.seconds <= leg.seconds
                assert math.isfinite(sum((swept.x, swept.y, swept.z, *swept.normal, *(swept.heights or ()))))
