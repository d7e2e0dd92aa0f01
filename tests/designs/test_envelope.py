import random
from itertools import product

import pytest
from pytest import approx

from protocol.components import PartChange, PartMotion, PartState
from tests.designs.drafts import accepted, part, xyz
from world.designs.envelope import around, envelope
from world.designs.placement import place
from world.designs.poses import place_posed


def placement_of(*parts):
    return place(accepted(*parts).visual.parts)


def test_a_leaf_sweeps_a_circle_about_its_hinge_and_no_higher():
    placement = placement_of(
        part("hinge", size=(0.1, 1, 0.1)), part("leaf", at=(2, 0, 0), size=(2, 1, 8), parent="hinge")
    )
    low, high = around(envelope(placement, [PartChange("hinge", turn_to=10)]))
    assert (*xyz(low), *xyz(high)) == approx((-5, -0.5, -5, 5, 0.5, 5))


def test_a_change_of_colour_takes_no_room():
    placement = placement_of(part())
    assert around(envelope(placement, [PartChange("a", colour="#fff")])) == (placement.low, placement.high)


@pytest.mark.parametrize("seed", range(20))
def test_no_pose_of_a_jointed_arm_leaves_its_envelope(seed):
    rng = random.Random(seed)

    def three(low, high):
        return tuple(rng.uniform(low, high) for _ in range(3))

    joints = [("c", "b"), ("a", ""), ("b", "a")]
    placement = placement_of(
        *(
            part(name, at=three(-3, 3), size=three(0.2, 3), turn=three(0, 360), parent=on)
            for name, on in joints
        )
    )
    turns = {name: PartChange(name, axis=rng.choice("xyz"), turn_rate=10) for name, _ in joints}
    slides = {
        name: PartChange(name, axis=rng.choice("xyz"), slide_to=rng.uniform(-4, 4)) for name, _ in joints
    }
    moving = rng.sample("abc", rng.randint(1, 3))
    low, high = around(envelope(placement, [each[name] for each, name in product((turns, slides), moving)]))
    for _ in range(30):
        states = {}
        for name in moving:
            turn, slide = rng.uniform(0, 360), slides[name].slide_to * rng.choice([0, 1, rng.random()])
            states[name] = PartState(
                turn=PartMotion(turns[name].axis, turn, turn, 0, 0),
                slide=PartMotion(slides[name].axis, slide, slide, 0, 0),
            )
        posed = place_posed(placement, states)
        assert all(
            a <= b + 1e-9 for a, b in zip(xyz(low) + xyz(posed.high), xyz(posed.low) + xyz(high), strict=True)
        )
