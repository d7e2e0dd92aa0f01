"""What holds of every walk, over random scenes."""

import itertools
import math

import attrs
import pytest

from tests.support import reference_checks
from tests.support.reference import FOOTPRINT, HOLDING, signed_distance
from tests.support.reference_flight import column, is_over
from tests.support.reference_walk import DIP
from tests.support.scenes import flat_mm
from tests.support.scenes_random import noting, random_scene, random_walks, seeds
from world._spatial import SolidKind
from world._sweep import Obstacle


def hold(check, chosen_seeds, falls=False):
    for seed in chosen_seeds:
        scene, rng = random_scene(seed)
        for ask, walk in random_walks(scene, rng, scene.sweeper(), falls=falls):
            with noting("seed", seed, ask):
                check(scene, ask, walk)


def test_a_walk_slides_at_most_twice_never_turns_back_and_climbs_a_step_at_a_time():
    hold(reference_checks.check_shape, seeds(250))


def test_no_walk_ends_inside_a_solid_passes_through_one_or_leaves_the_surface():
    hold(reference_checks.check_solidity, seeds(50))


def test_heights_and_the_first_stop_agree_with_a_walk_taken_in_tiny_steps():
    hold(reference_checks.check_first_leg, seeds(15))


def test_a_footprint_on_a_level_rim_need_not_go_up_with_a_wedge_beside_it():
    hold(reference_checks.check_first_leg, [800327])


def test_a_walker_with_weight_stops_at_the_brink_that_tiny_steps_find():
    hold(check_brink, seeds(8), falls=True)


def is_perched(scene, ask):
    """Level with the top of a round or a ribbon, which it walks off. The references know nothing of that."""
    return any(
        is_over(solid, ask.x, ask.z) and abs(column(solid, ask.x, ask.z)[1] - ask.y) <= DIP
        for solid in scene.solids
        if solid.kind not in HOLDING
    )


def check_brink(scene, ask, walk):
    reference_checks.check_shape(scene, ask, walk)
    if is_perched(scene, ask):
        return
    reference_checks.check_solidity(scene, ask, walk)
    reference_checks.check_first_leg(scene, ask, walk)
    x, y, z, _ = walk.points[-1]
    if walk.obstacle == Obstacle.LEDGE and not has_two_heights(scene, x, z):
        stance = scene.sweeper().stand(x, y, z, ask.height, ask.swims)
        assert stance.y < y - 0.001, "it would stand at the brink, and never fall"


def test_a_body_stands_where_its_walk_ends_and_in_nothing_wherever_it_is_stopped():
    for seed in seeds(150):
        scene, rng = random_scene(seed)
        sweeper = scene.sweeper()
        for ask, walk in random_walks(scene, rng, sweeper):
            with noting("seed", seed, ask):
                check_stops(scene, ask, walk, sweeper)


def check_stops(scene, ask, walk, sweeper):
    x, y, z, _ = walk.points[-1]
    if is_inside(sweeper.stand(ask.x, ask.y, ask.z, ask.height, ask.swims)):
        return
    stance = sweeper.stand(x, y, z, ask.height, ask.swims)
    assert not is_inside(stance), "it ended inside"
    assert stance.y == pytest.approx(y, abs=0.06) or has_two_heights(scene, x, z), "it would not stay"
    for a, b in itertools.pairwise(walk.points):
        # On a riser the body is between two surfaces, and `stand` may choose a third.
        for share in (0.3, 0.7) if b[3] - a[3] > reference_checks.RISER_RUN else ():
            x, y, z, _ = (start + share * (end - start) for start, end in zip(a, b, strict=True))
            assert not is_inside(sweeper.stand(x, y, z, ask.height, ask.swims)), f"inside at {x, y, z}"


def has_two_heights(scene, x, z):
    """Exactly on an edge, which a line may only graze; or on a steep wedge's rim, which is read every 5 cm."""
    if any(abs(signed_distance(solid, x, z)) < 1e-8 for solid in scene.solids):
        return True
    wedges = [solid for solid in scene.solids if solid.kind == SolidKind.WEDGE]
    return any(w.top - w.bottom > w.depth and 0 < signed_distance(w, x, z) <= FOOTPRINT for w in wedges)


def is_inside(stance):
    return stance.obstacle == Obstacle.FACE and stance.normal == (0, 0)


def test_on_the_level_a_walker_can_leave_by_the_way_it_came():
    for seed in seeds(150):
        scene, rng = random_scene(seed)
        # With nothing to step on to or off, every walk is level.
        walls = [attrs.evolve(solid, bottom=9, top=30) for solid in scene.solids[:6]]
        scene = attrs.evolve(
            scene, heights_mm=flat_mm, solids=[s for s in walls if s.kind != SolidKind.WEDGE]
        )
        sweeper = scene.sweeper()
        for ask, walk in random_walks(scene, rng, sweeper):
            x, y, z, _ = walk.points[-1]
            for to_x, _, to_z, _ in reversed(walk.points[:-1]):
                back = sweeper.walk(x, y, z, to_x, to_z, ask.height)
                x, y, z, _ = back.points[-1]
                with noting("seed", seed, ask):
                    assert back.obstacle == Obstacle.NONE
                    assert math.dist((x, z), (to_x, to_z)) == pytest.approx(0, abs=0.001)
