"""What follows when an event has failed and been undone: telling the owner, and trying again later."""

from attrs import evolve

from protocol.limits import TICKS_PER_SECOND
from world.core.computing import Errand, Program, State
from world.core.entity import Entity
from world.core.world import World
from world.machines.host import WAKE
from world.rules import sensing
from world.rules.authority import name_of
from world.rules.chat import tell_privately
from world.rules.programs import START, process_of, show_state, stop
from world.rules.signals import drop, keep, post

FIRST_BACK_OFF_S = 1
LONGEST_BACK_OFF_S = 256
MOST_ATTEMPTS = 3
"""At one event, after which the process goes on without it."""
MOST_FAILED_STARTS = 10
"""In a row, after which the process is stopped."""


def note_failure(world: World, machine: Entity, program: Program, errand: Errand | None, error: str) -> None:
    """`errand` is None when it was the start from the top that failed."""
    if error != process_of(machine, program.pid).last_error:
        tell_privately(world, machine.owner, f"{name_of(world, machine)} ({machine.id}) failed: {error}")
    machine = show_state(world, machine, program.pid, State.FAILED, error)
    failures = program.failures + 1
    if errand is None and failures >= MOST_FAILED_STARTS:
        stop(world, machine, program.pid)
        return
    back_off_s = min(FIRST_BACK_OFF_S << min(program.failures, 32), LONGEST_BACK_OFF_S)
    resumes_ticks = world.now + back_off_s * TICKS_PER_SECOND
    world.machines.programs[machine.id, program.pid] = evolve(
        program, failures=failures, resumes_ticks=resumes_ticks
    )
    post(world, program, START, START, ticks=resumes_ticks)
    if errand is None:
        return
    if errand.event == WAKE or errand.attempts + 1 >= MOST_ATTEMPTS:
        drop(world, program, errand.key)
        if errand.event == sensing.FOLLOW:
            # Counted as told, or the new runtime would be told of the same crossing, and fail again.
            sensing.look_at(world, machine, program, *errand.arguments)
    else:
        keep(world, evolve(errand, ticks=resumes_ticks, attempts=errand.attempts + 1))
