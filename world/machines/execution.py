"""One Lua event, which stands or is undone whole."""

import logging
from collections.abc import Callable
from functools import partial

from lua.sandbox import OutOfTime, Sandbox, ScriptError
from world.core.computing import Errand, Program, Shelf, State
from world.core.entity import Mind
from world.core.outcome import Refusal
from world.core.plain import plain_from, plain_text
from world.core.store import StoreError
from world.core.world import World
from world.machines.api import MACHINES
from world.machines.api.offering import Dialect
from world.machines.failures import note_failure
from world.machines.host import WAKE, Call, Voices
from world.machines.runtimes import Runtime, Runtimes
from world.rules import sensing
from world.rules.accounts import answerable_for
from world.rules.bargains import OFFER_EVENT
from world.rules.files import require_room_to_keep, source_of
from world.rules.programs import START, process_of, show_state
from world.rules.signals import drop

log = logging.getLogger(__name__)
# Past the event's limit, so that one long walk into new woods can finish. What was loaded stays, for the retry.
_LOADING_ENDS_S = 0.08

MOST_STORE_BYTES = 64 * 1024


class Executor:
    def __init__(
        self, world: World, runtimes: Runtimes, processor_s: Callable[[], float], brains: Dialect
    ) -> None:
        self._brains = brains
        self._world = world
        self._rows = world.store.machines
        self._runtimes = runtimes
        self._processor_s = processor_s
        self._voices = Voices() if world.quotas else None

    def run(self, program: Program, errand: Errand | None) -> None:
        """Runs an errand, or with none, the program from the top."""
        world = self._world
        dialect = self._brains if world.entities.existing(program.machine).has(Mind) else MACHINES
        call, error = dialect.call(world, program, dialect.functions, self._voices), None
        try:
            with world.script_event():
                if errand is None:
                    self._start(call, dialect)
                else:
                    self._deliver(call, errand)
        except (ScriptError, Refusal) as failure:
            # What is wrong with the store, or with the file itself, is on no one line.
            path, error = process_of(call.machine, program.pid).script_path, str(failure)
            error = error if error.startswith("/") else f"{path}: {error}"
        except StoreError:
            raise
        except Exception:
            log.exception("a script of %s met a fault, and was undone", program.machine)
            world.counters.events_failed += 1
            error = "a fault in the server, which has been logged"
        with world.step():
            if error is not None:
                world.counters.lua_errors += 1
                self._runtimes.release(program.machine, program.pid)
                call.log(error)
                note_failure(world, call.machine, program, errand, error)
            call.conclude(error)

    def _start(self, call: Call, dialect: Dialect) -> None:
        world, program = self._world, call.program
        with world.step():
            for key in (START, *self._rows.errand_keys(program.machine, program.pid, WAKE)):
                drop(world, program, key)
            machine = show_state(world, call.machine, program.pid, State.RUNNING)
        path = process_of(machine, program.pid).script_path
        source, seed = source_of(world, machine, path), int(world.new_id().replace("-", ""), 16)
        runtime = Runtime(Sandbox(dialect.api, seed, self._processor_s), answerable_for(world, program.owner))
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
        call.event = event if event == WAKE or event in call.listens else None
        call.open_offer = arguments if event == OFFER_EVENT else ()
        if event == WAKE:
            self._in_lua(call, runtime, lambda: runtime.sandbox.wake(call, *arguments))
        elif event in call.listens:
            self._in_lua(call, runtime, lambda: runtime.sandbox.deliver(call, event, arguments))
        else:
            return
        call.keep_program(failures=0)

    def _require_time(self, until_s: float) -> None:
        if self._processor_s() > until_s:
            raise OutOfTime

    def _in_lua(self, call: Call, runtime: Runtime, enter: Callable[[], None]) -> None:
        world, machine = self._world, call.program.machine
        world.counters.lua_executions += 1
        # A machine's processes share its store.
        stored = self._rows.note(machine, Shelf.STORE, "") or "{}"
        if stored != runtime.store_text:
            runtime.sandbox.put_store(plain_from(stored))
        world.before_loading = partial(self._require_time, self._processor_s() + _LOADING_ENDS_S)
        try:
            enter()
        finally:
            world.before_loading = None
        runtime.store_text = plain_text(runtime.sandbox.take_store())
        self._runtimes.weigh(runtime)
        if runtime.store_text == stored:
            return
        if (size := len(runtime.store_text.encode())) > MOST_STORE_BYTES:
            raise ScriptError(f"store is {size:,} bytes as JSON, and the limit is {MOST_STORE_BYTES:,}")
        require_room_to_keep(
            world, call.program.owner, size - (len(stored.encode()) if stored != "{}" else 0)
        )
        with world.step():
            world.machines.notes[machine, Shelf.STORE, ""] = runtime.store_text
