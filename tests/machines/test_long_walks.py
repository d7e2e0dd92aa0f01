"""A script's walk into land that nobody has visited."""

from itertools import count

from protocol.components import Journey, Movement, Physics
from tests.support.machines import log_of, machine
from tests.support.sharing import fresh_world, players
from tests.support.worlds import generated, run_for
from world.machines import execution

FAR = "local at = world.position()\nassert(world.move(at.x + 1990, 0, at.z + 100))"


def sent_far():
    world = fresh_world(generated(1))
    [player], spawn = players(world, "ada"), world.terrain.spawn
    able = Movement(0.1), Physics(floats=True, swims=True)
    rover = machine(player, FAR, *able, at=(spawn.x, spawn.y, spawn.z))
    run_for(world, 8)
    way = [(point.x, point.y, point.z) for point in world.entities.existing(rover)[Journey].waypoints]
    return way, log_of(player, rover), world.counters


def test_a_walk_that_loads_for_too_long_is_called_off_and_its_retry_goes_the_same_way(monkeypatch):
    unhurried, log, _ = sent_far()
    assert log == []

    loads = count()

    def time_is_up_at_the_third(self, until_s):
        if next(loads) == 2:
            raise execution.OutOfTime

    monkeypatch.setattr(execution.Executor, "_require_time", time_is_up_at_the_third)
    way, [line], counters = sent_far()
    assert line.startswith("/main.lua:2: ran past the limit of 50 ms")
    assert way == unhurried
    assert counters.events_failed == counters.actions_failed == 0
