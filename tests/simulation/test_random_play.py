"""Random play. `STILLWORLD_TRIALS=100` runs a hundred times the seeds, and `STILLWORLD_STEPS` sets their length."""

import os
import random
import tempfile
from collections import Counter
from pathlib import Path

from tests.simulation.choices import CHOICES
from tests.simulation.designs import KINDS
from tests.simulation.driver import Simulation
from tests.simulation.orders import ORDERS
from tests.support.scenes_random import seeds
from world.assembly import RULEBOOK

STEPS = 220
SPARE_SEEDS = 3
EVERYTHING = {*RULEBOOK.actions, *ORDERS, "crash", "restart", "twin", "entity", "agent", "time"}


def test_every_kind_of_design_is_valid(player):
    for kind in KINDS:
        player.do(kind(random.Random(0)))


def test_every_action_is_drawn():
    assert CHOICES.keys() == RULEBOOK.actions.keys()


def play(seed, steps):
    """Counts what succeeded."""
    with tempfile.TemporaryDirectory() as folder, Simulation(seed, Path(folder)) as simulation:
        simulation.run(steps)
    return simulation.done + simulation.audit.steps


def test_random_play_breaks_no_promise():
    chosen, steps = seeds(3), os.environ.get("STILLWORLD_STEPS")
    done = sum((play(seed, int(steps or STEPS)) for seed in chosen), Counter())
    if steps:
        return
    # Any change to the rules deals the cards anew, so a rare kind is given a few more seeds in which to come up.
    for seed in range(chosen.stop, chosen.stop + SPARE_SEEDS):
        if EVERYTHING - done.keys():
            done += play(seed, STEPS)
    assert EVERYTHING - done.keys() == set()
