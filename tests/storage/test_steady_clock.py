from contextlib import closing

import pytest

from world.storage.sqlite_store import SqliteStore
from world.storage.steady_clock import Clocks, SteadyClock

YEAR_S = 365 * 86_400


class Machine:
    def __init__(self):
        self.wall_s, self.monotonic_s = 2e9, 500.0
        self.clocks = Clocks(lambda: self.wall_s, lambda: self.monotonic_s)

    def wait(self, seconds):
        self.wall_s += seconds
        self.monotonic_s += seconds


@pytest.mark.parametrize("jump_s", [YEAR_S, -YEAR_S])
def test_a_jump_while_it_runs_counts_for_nothing_then_or_after_a_restart(jump_s):
    machine = Machine()
    clock = SteadyClock(machine.clocks, (0.0, None))
    machine.wait(10)
    machine.wall_s += jump_s
    assert clock.real_s() == 10
    stored = clock.to_store()
    machine.wait(5)
    assert SteadyClock(machine.clocks, stored).real_s() == 15


@pytest.mark.parametrize(("closed_s", "counted_s"), [(3600, 3600), (-YEAR_S, 0)])
def test_a_store_counts_the_time_for_which_it_was_closed_and_never_goes_back(data, closed_s, counted_s):
    machine = Machine()
    with closing(SqliteStore(data / "world.sqlite", machine.clocks)) as store:
        before_s = store.real_s()
        store.commit(store.progress())
    machine.wall_s, machine.monotonic_s = machine.wall_s + closed_s, 1.0
    with closing(SqliteStore(data / "world.sqlite", machine.clocks)) as store:
        assert store.real_s() == pytest.approx(before_s + counted_s, abs=1e-3)
