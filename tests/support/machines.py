"""Machines that run a few lines of Lua, and short ways to read what they did."""

import json

from protocol.actions import InspectMachine, StartScript, StopScript, WriteFile
from protocol.components import Computer, Script
from tests.support.worlds import box


def machine(player, source, *components, at=(0, 10, 0), parts=None, files=(), **others):
    """Builds a small thing whose `/main.lua` starts by itself. It has no solids unless `parts` gives it some."""
    return player.build(
        *(parts or [box("case", (0, 0.25, 0), (0.5, 0.5, 0.5), solid=False)]),
        at=at,
        components=(Computer(), Script("/main.lua", auto_start=True), *components),
        scripts={"/main.lua": source, **dict(files)},
        **others,
    )


def log_of(player, entity):
    return [line.text for line in player.do(InspectMachine(entity)).machine.log]


def store_of(player, entity):
    return json.loads(player.do(InspectMachine(entity)).machine.store)


def processes_of(world, entity):
    return world.entities.existing(entity)[Computer].processes


def states_of(world, entity):
    return [process.state for process in processes_of(world, entity)]


def noting(*events):
    """Lua that notes each of these events for `noted`."""
    return "".join(
        f"""events.on("{event}", function(...)
          store.noted = store.noted or {{}}
          table.insert(store.noted, {{ world.time(), "{event}", ... }})
        end)
        """
        for event in events
    )


def noted(player, entity):
    """For each event so far: its time in seconds, its name and its arguments."""
    return store_of(player, entity).get("noted", [])


def attempt(player, entity, source):
    """Runs the source as one more process, and stops it. Returns its error, if it failed."""
    player.do(WriteFile(entity, "/try.lua", source))
    process = player.do(StartScript(entity, "/try.lua")).entity[Computer].processes[-1]
    player.do(StopScript(entity, process.pid))
    assert player.world.counters.events_failed == player.world.counters.actions_failed == 0
    return process.last_error


def result_of(player, entity, expression):
    """The values of a Lua expression on a machine, as a list."""
    error = attempt(player, entity, f"local a, b = {expression} store.result = {{ a = a, b = b }}")
    assert error is None, error
    result = store_of(player, entity)["result"]
    return [result.get("a"), result["b"]] if "b" in result else [result.get("a")]


def refusal_of(player, entity, expression):
    nothing, *reason = result_of(player, entity, expression)
    assert nothing is None and reason, f"{expression} was not refused"
    return reason[0]
