"""Runs machines' errands, one at a time. Each is one Lua event, which stands or is undone whole."""

import logging
from collections.abc import Callable, Iterable

from attrs import evolve, frozen

from lua.sandbox import Sandbox, ScriptError
from protocol.limits import TICKS_PER_SECOND
from protocol.values import EMPTY_ID, EntityId
from world.core.computing import BOOT_EVENT, ERRAND_EVENT, Errand, Program, Shelf
from world.core.outcome import Refusal
from world.core.plain import plain_from, plain_text
from world.core.store import StoreError
from world.core.world import World
from world.machines.api import API, FUNCTIONS
from world.machines.budget import SHARE_FOR_ALL, Budgets
from world.machines.failures import note_failure
from world.machines.host import WAKE, Call, Voices
from world.machines.runtimes import MEMORY_FOR_ALL_BYTES, Runtime, Runtimes
from world.rules import sensing
from world.rules.crossing import SOONEST_TICKS
from world.rules.files import source_of
from world.rules.programs import START, State, process_of, show_state
from world.rules.signals import drop, keep

log = logging.getLogger(__name__)

MOST_STORE_BYTES = 64 * 1024
# What is left after either of these is still due, and runs straight after the reply.
_BEFORE_A_REPLY_S = 0.005
_MOST_ERRANDS_BEFORE_A_REPLY = 64
_NOBODY = EntityId(EMPTY_ID)


@frozen
class Scripting:
    processor_s: Callable[[], float]
    """Reads the processor time of the thread that runs the world."""
    is_held: bool = False
    memory_bytes: int = MEMORY_FOR_ALL_BYTES


HELD = Scripting(lambda: 0.0, is_held=True)


def restart_programs(world: World) -> None:
    """For a world that has just been opened. It only sets them going, a machine at a time."""
    if world.store.machines.count_programs():
        with world.step():
            world.schedule.set(BOOT_EVENT, _NOBODY, world.now)


class Runner:
    def __init__(self, scripting: Scripting, world: World) -> None:
        self.are_held = scripting.is_held
        self._world = world
        self._rows = world.store.machines
        self._processor_s = scripting.processor_s
        self._budgets = Budgets(world.quotas.lua_share if world.quotas else SHARE_FOR_ALL)
        self._runtimes = Runtimes(scripting.memory_bytes, world.quotas.lua_bytes if world.quotas else None)
        self._voices = Voices() if world.quotas else None
        self._unbooted = self._rows.with_programs()[::-1]

    def happen(self, kind: str, machine: EntityId) -> None:
        if kind == BOOT_EVENT:
            self._boot_next()
        else:
            self._take_turn(machine)

    def run_soon(self, machines: Iterable[EntityId]) -> None:
        until_s, left = self._processor_s() + _BEFORE_A_REPLY_S, _MOST_ERRANDS_BEFORE_A_REPLY
        for machine in machines:
            is_due = True
            while is_due:
                is_due, left = self._take_turn(machine), left - 1
                if not left or self._processor_s() > until_s:
                    return

    def release(self, machine: EntityId, pid: int | None = None) -> None:
        self._runtimes.release(machine, pid)

    def close(self) -> None:
        self._runtimes.close()

    def _boot_next(self) -> None:
        """Nobody is charged for a restart. It takes its time instead, and a machine that is wanted starts at once."""
        world, began_s = self._world, self._processor_s()
        machine = self._unbooted.pop() if self._unbooted else _NOBODY
        for program in self._rows.programs_of(machine):
            if self.are_held:
                with world.step():
                    show_state(world, world.entities.existing(machine), program.pid, State.HELD)
            elif program.resumes_ticks <= world.now and not self._runtimes.get(machine, program.pid):
                self._run(program, None)
        self._wait_for_first_errand(machine)
        rest_ticks = round((self._processor_s() - began_s) / SHARE_FOR_ALL * world.speed * TICKS_PER_SECOND)
        with world.step():
            world.schedule.cancel(BOOT_EVENT, _NOBODY)
            if self._unbooted:
                world.schedule.set(BOOT_EVENT, _NOBODY, world.now + max(rest_ticks, SOONEST_TICKS))

    def _take_turn(self, machine: EntityId) -> bool:
        """Does one thing toward the machine's first errand. Returns whether more is due now."""
        world, began_s = self._world, self._processor_s()
        errand = self._rows.first_errand(machine)
        if errand is None or errand.ticks > world.now or self.are_held:
            return self._wait_for_first_errand(machine)
        [program] = [each for each in self._rows.programs_of(machine) if each.pid == errand.pid]
        if program.resumes_ticks > world.now:
            with world.step():
                keep(world, evolve(errand, ticks=program.resumes_ticks))
        elif turn_ticks := self._budgets.wait_until(program.owner, world.now, world.speed):
            with world.step():
                world.schedule.set(ERRAND_EVENT, machine, turn_ticks)
            return False
        else:
            self._run(program, errand if self._runtimes.get(machine, program.pid) else None)
            self._budgets.charge(program.owner, self._processor_s() - began_s, world.now, world.speed)
        return self._wait_for_first_errand(machine)

    def _wait_for_first_errand(self, machine: EntityId) -> bool:
        world, errand = self._world, None if self.are_held else self._rows.first_errand(machine)
        with world.step():
            if errand is None:
                world.schedule.cancel(ERRAND_EVENT, machine)
            else:
                world.schedule.set(ERRAND_EVENT, machine, max(errand.ticks, world.now))
        return errand is not None and errand.ticks <= world.now

    def _run(self, program: Program, errand: Errand | None) -> None:
        """Runs an errand, or with none, the program from the top."""
        world = self._world
        call, error = Call(world, program, FUNCTIONS, self._voices), None
        try:
            with world.script_event():
                if errand is None:
                    self._start(call)
                else:
                    self._deliver(call, errand)
        except (ScriptError, Refusal) as failure:
            error = str(failure)
        except StoreError:
            raise
        except Exception:
            log.exception("a script of %s met a fault, and was undone", program.machine)
            world.counters.events_failed += 1
            error = "a fault in the server, which has been logged"
        if error is None and not call.printed:
            return
        with world.step():
            if error is not None:
                world.counters.lua_errors += 1
                self.release(program.machine, program.pid)
                call.log(error)
                note_failure(world, call.machine, program, errand, error)
            # Outside the event, so that what led up to a failure can be read.
            world.machines.logs[program.machine] = list(call.printed)

    def _start(self, call: Call) -> None:
        world, program = self._world, call.program
        with world.step():
            for key in (START, *self._rows.errand_keys(program.machine, program.pid, WAKE)):
                drop(world, program, key)
            machine = show_state(world, call.machine, program.pid, State.RUNNING)
        path = process_of(machine, program.pid).script_path
        source, seed = source_of(world, machine, path), int(world.new_id().replace("-", ""), 16)
        runtime = Runtime(Sandbox(API, seed, self._processor_s), program.owner)
        self._runtimes.add(program.machine, program.pid, runtime)
        call.listens = set()
        self._in_lua(call, runtime, lambda: runtime.sandbox.start(call, path, source))
        call.keep_program(listens=frozenset(call.listens))

    def _deliver(self, call: Call, errand: Errand) -> None:
        world, program = self._world, call.program
        runtime = self._runtimes.get(program.machine, program.pid)
        assert runtime is not None
        event, arguments = errand.event, errand.arguments
        with world.step():
            drop(world, program, errand.key)
            if event == sensing.SURVEY:
                sensing.survey(world, call.machine, program)
            elif event == sensing.FOLLOW and (
                crossed := sensing.look_at(world, call.machine, program, *arguments)
            ):
                event, arguments = crossed[0], crossed[1:]
        if event == WAKE:
            self._in_lua(call, runtime, lambda: runtime.sandbox.wake(call, *arguments))
        elif event in call.listens:
            self._in_lua(call, runtime, lambda: runtime.sandbox.deliver(call, event, arguments))
        else:
            return
        call.keep_program(failures=0)

    def _in_lua(self, call: Call, runtime: Runtime, enter: Callable[[], None]) -> None:
        world, machine = self._world, call.program.machine
        world.counters.lua_executions += 1
        # A machine's processes share its store.
        stored = self._rows.note(machine, Shelf.STORE, "") or "{}"
        if stored != runtime.store_text:
            runtime.sandbox.put_store(plain_from(stored))
        enter()
        runtime.store_text = plain_text(runtime.sandbox.take_store())
        self._runtimes.weigh(runtime)
        if runtime.store_text == stored:
            return
        if (size := len(runtime.store_text.encode())) > MOST_STORE_BYTES:
            raise ScriptError(f"store is {size:,} bytes as JSON, and the limit is {MOST_STORE_BYTES:,}")
        with world.step():
            world.machines.notes[machine, Shelf.STORE, ""] = runtime.store_text
