"""An arc's first contact, against a body that is moved in tiny steps."""

import random

import numpy as np
import pytest
from pytest import approx

from tests.support import reference, reference_flight
from tests.support.scenes import LEVEL, Scene, Solid
from tests.support.scenes_random import noting, seeds
from tests.support.scenes_thrown import GRAVITIES, free_point, random_velocity, scene_for_throws
from world._flight import Ending, Flights
from world._spatial import SolidKind


def test_an_arc_enters_nothing_and_ends_on_the_face_that_it_names():
    for seed in seeds(30):
        scene, rng, _ = scene_for_throws(seed)
        flights = Flights(scene.space())
        for _ in range(12):
            height = rng.choice([0.001, 0.25, 0.3, 1.75])
            at, velocity = free_point(rng, scene, height), random_velocity(rng)
            ask = at, velocity, rng.choice(GRAVITIES), height, rng.random() < 0.5
            with noting("seed", seed, ask):
                check_arc(scene, flights.arc(*ask), *ask)


def check_arc(scene, leg, at, velocity, gravity, height, floats):
    times, points = reference_flight.stepped(at, velocity, (0, -gravity, 0), leg.seconds)
    assert leg.end == approx(points[-1], abs=1e-7, rel=0)
    assert leg.end_velocity == approx(np.add(velocity, (0, -gravity * leg.seconds, 0)))
    buried = reference_flight.is_buried(scene, points, height)
    assert not buried.any(), f"it entered something after {times[buried][0]} s of {leg.seconds}"
    assert not floats or points[:, 1].min() > -1e-7, "it sank"

    x, y, z = leg.end
    if leg.ending == Ending.HORIZON:
        assert np.hypot(x - at[0], z - at[2]) == approx(256)
    elif leg.ending == Ending.WATER:
        assert floats and y == 0 >= reference.ground(scene, x, z)
    elif y + 1e-3 < 20_000:
        faces = reference_flight.faces_touched(scene, leg.end, height)
        assert any(np.linalg.norm(face - leg.normal) < 0.01 for face in faces), f"{leg.normal} is no face"
        # Otherwise it would meet the same face again at once, for ever.
        closing = -np.dot(leg.end_velocity, leg.normal)
        assert closing > 1e-9 or (closing > -1e-6 and leg.normal[1] > 0), (
            f"it was not going into {leg.normal}"
        )


def test_an_arc_and_a_roll_are_the_same_whichever_solid_was_loaded_first():
    for seed in seeds(20):
        scene, rng, _ = scene_for_throws(seed)
        both = Flights(scene.space()), Flights(scene.space(reversed(range(len(scene.solids)))))
        for _ in range(5):
            at, velocity = free_point(rng, scene, 0.25), random_velocity(rng)
            arcs = [flights.arc(at, velocity, 9.81, 0.25) for flights in both]
            rolls = [flights.roll(at, velocity, 9.81, 0.05, 0.25) for flights in both]
            with noting("seed", seed, at, velocity):
                for one, other in (arcs, rolls):
                    assert (one.ending, one.end, one.normal) == (other.ending, other.end, other.normal)


@pytest.mark.parametrize("kind", [SolidKind.SPHERE, SolidKind.CONE, SolidKind.CYLINDER])
def test_a_body_thrown_from_inside_a_round_solid_passes_out_and_never_back_in(kind):
    landed_on_it = 0
    for seed in seeds(100):
        rng = random.Random(seed)
        solid = Solid(
            kind, 64, 64, rng.uniform(2, 6), rng.uniform(2, 6), LEVEL + 1, LEVEL + rng.uniform(2, 5)
        )
        scene, height = Scene([solid]), rng.choice([0.001, 0.3, 1.75])
        spread = rng.choice([0, 1, 1, 1])
        at = 64 + spread * rng.uniform(-1, 1), rng.uniform(LEVEL, solid.top), 64 + spread * rng.uniform(-1, 1)
        pace = rng.choice([0, 0.5, 3])
        velocity = pace * rng.uniform(-1, 1), rng.uniform(-1, 9), pace * rng.uniform(-1, 1)
        leg = Flights(scene.space()).arc(at, velocity, 9.81, height)
        _, points = reference_flight.stepped(at, velocity, (0, -9.81, 0), leg.seconds)
        buried = reference_flight.is_buried(scene, points, height)
        if not buried[0]:
            continue
        with noting("seed", seed):
            assert not (buried[1:] & ~buried[:-1]).any(), "it fell back in"
            if leg.end[1] > LEVEL + 1e-6:
                landed_on_it += 1
                faces = reference_flight.faces_touched(scene, leg.end, height)
                assert any(np.linalg.norm(face - leg.normal) < 0.01 for face in faces)
                assert np.dot(leg.end_velocity, leg.normal) < 0
    assert landed_on_it >= 5
