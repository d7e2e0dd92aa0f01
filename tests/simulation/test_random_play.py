"""Random play. `STILLWORLD_TRIALS=100` runs a hundred times the seeds, and `STILLWORLD_STEPS` sets their length."""

import os
import shutil
from collections import Counter

from tests.simulation.choices import CHOICES
from tests.simulation.driver import Simulation
from tests.simulation.orders import ORDERS
from tests.support.scenes_random import seeds
from world.assembly import RULEBOOK


def test_every_action_is_drawn():
    assert CHOICES.keys() == RULEBOOK.actions.keys()


def test_random_play_breaks_no_promise(tmp_path):
    done = Counter()
    for seed in seeds(3):
        (folder := tmp_path / str(seed)).mkdir()
        with Simulation(seed, folder) as simulation:
            simulation.run(int(os.environ.get("STILLWORLD_STEPS", "300")))
        done += simulation.done
        shutil.rmtree(folder)
    if "STILLWORLD_STEPS" not in os.environ:
        assert [
            each for each in (*RULEBOOK.actions, *ORDERS, "crash", "restart", "twin") if not done[each]
        ] == []
