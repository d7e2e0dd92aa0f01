"""Random play. `STILLWORLD_TRIALS=100` runs a hundred times the seeds, and `STILLWORLD_STEPS` sets their length."""

import os
import random
import tempfile
from functools import cache
from pathlib import Path

import pytest

from tests.simulation.choices import CHOICES
from tests.simulation.designs import KINDS
from tests.simulation.driver import Simulation
from tests.simulation.orders import ORDERS
from tests.support.scenes_random import seeds
from world.assembly import RULEBOOK

STEPS = 220
MOST_CHASES = 20
EVERYTHING = {*RULEBOOK.actions, *ORDERS, "crash", "restart", "twin", "entity", "agent", "time"}


def test_every_kind_of_design_is_valid(player):
    for kind in KINDS:
        player.do(kind(random.Random(0)))


def test_every_action_is_drawn():
    assert CHOICES.keys() == RULEBOOK.actions.keys()


@cache
def play(seed, steps):
    """Counts what succeeded."""
    with tempfile.TemporaryDirectory() as folder, Simulation(seed, Path(folder)) as simulation:
        simulation.run(steps)
    return simulation.done + simulation.audit.steps


@pytest.mark.parametrize("seed", seeds(3))
def test_random_play_breaks_no_promise(seed):
    play(seed, int(os.environ.get("STILLWORLD_STEPS", STEPS)))


def chase(missing):
    """Plays further games that try these kinds at every step, until each has succeeded. Returns those that never do."""
    for seed in range(3, 3 + MOST_CHASES):
        if not missing:
            break
        with tempfile.TemporaryDirectory() as folder, Simulation(seed, Path(folder), missing) as simulation:
            simulation.run(STEPS)
        missing = simulation.missing
    return missing


def test_every_kind_of_doing_succeeds():
    """Any change to the rules deals the cards anew, so whatever the first seeds happen to miss is chased."""
    assert not chase(EVERYTHING.difference(*(play(seed, STEPS) for seed in range(3))))
