"""Starting and stopping processes. This only keeps the records, and `world.machines` runs the Lua."""

from collections.abc import Sequence

from attrs import evolve

from protocol.actions import ProgramEntity, StartScript, StopScript
from protocol.components import Computer, Process, Script
from protocol.values import WORLD_OWNER, OwnerId
from world.core.computing import Program, Shelf, State
from world.core.entity import Entity
from world.core.outcome import Actor, Outcome, Refusal
from world.core.world import World
from world.rules.accounts import answerable_for
from world.rules.authority import name_of
from world.rules.files import programmable, source_of
from world.rules.signals import post

START = "start"
"""An errand that asks nothing of a process but to be running."""
MOST_PROCESSES_LISTED = 16


def program_entity(world: World, actor: Actor, action: ProgramEntity) -> Outcome:
    machine, path = programmable(world, actor, action.entity), action.script_path
    source_of(world, machine, path)
    script = machine.get(Script) or Script(path)
    replaced = [each.pid for each in unstopped(machine) if each.script_path in (path, script.path)]
    require_room_to_run(world, machine.owner, 1 - len(replaced))
    for pid in replaced:
        machine = stop(world, machine, pid)
    return Outcome(entity=start(world, machine.having(evolve(script, path=path)), path))


def start_script(world: World, actor: Actor, action: StartScript) -> Outcome:
    machine = programmable(world, actor, action.entity)
    source_of(world, machine, action.script_path)
    require_room_to_run(world, machine.owner, 1)
    return Outcome(entity=start(world, machine, action.script_path))


def stop_script(world: World, actor: Actor, action: StopScript) -> Outcome:
    machine = programmable(world, actor, action.entity)
    if action.pid not in [process.pid for process in unstopped(machine)]:
        raise Refusal(f"{name_of(world, machine)} is running no process {action.pid}")
    return Outcome(entity=stop(world, machine, action.pid))


def start_automatically(world: World, built: Sequence[Entity]) -> None:
    starting = [each for each in built if each.has(Script) and each[Script].auto_start]
    if starting:
        require_room_to_run(world, starting[0].owner, len(starting))
    for machine in starting:
        start(world, world.entities.require(machine.id), machine[Script].path)


def require_room_to_run(world: World, owner: OwnerId, count: int) -> None:
    quotas = world.quotas if owner != WORLD_OWNER else None
    if (
        quotas
        and world.store.machines.count_programs(answerable_for(world, owner)) + count > quotas.processes
    ):
        raise Refusal(f"an account may run {quotas.processes} Lua processes; stop some first")


def stop(world: World, machine: Entity, pid: int) -> Entity:
    world.machines.programs[machine.id, pid] = None
    for key in world.store.machines.note_sizes(machine.id, Shelf.IN_RANGE):
        if key.startswith(f"{pid} "):
            world.machines.notes[machine.id, Shelf.IN_RANGE, key] = None
    return show_state(world, machine, pid, State.STOPPED)


def show_state(world: World, machine: Entity, pid: int, state: State, error: str | None = None) -> Entity:
    computer = machine[Computer]
    processes = tuple(
        evolve(each, state=state.value, last_error=error or each.last_error) if each.pid == pid else each
        for each in computer.processes
    )
    if processes == computer.processes:
        return machine
    return world.entities.put(machine.having(evolve(computer, processes=processes)))


def process_of(machine: Entity, pid: int) -> Process:
    return next(process for process in machine[Computer].processes if process.pid == pid)


def unstopped(machine: Entity) -> list[Process]:
    return [process for process in machine[Computer].processes if process.state != State.STOPPED]


def start(world: World, machine: Entity, path: str) -> Entity:
    listed = list(machine[Computer].processes)
    pid = listed[-1].pid + 1 if listed else 1
    if len(listed) == MOST_PROCESSES_LISTED:
        oldest = next((process for process in listed if process.state == State.STOPPED), None)
        if oldest is None:
            raise Refusal(f"a machine runs at most {MOST_PROCESSES_LISTED} processes; stop one first")
        listed.remove(oldest)
    listed.append(Process(pid, path, (State.HELD if world.scripts.are_held else State.RUNNING).value))
    program = world.machines.programs[machine.id, pid] = Program(machine.id, pid, machine.owner)
    post(world, program, START, START)
    return world.entities.put(machine.having(evolve(machine[Computer], processes=tuple(listed))))
