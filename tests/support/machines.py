"""Machines that run a few lines of Lua, and short ways to read what they did."""

import json

from protocol.actions import InspectMachine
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
