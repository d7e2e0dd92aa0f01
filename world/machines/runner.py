"""Decides whose errand runs when: one at a time, and each owner within their share."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from attrs import evolve, frozen

from protocol.limits import TICKS_PER_SECOND
from protocol.values import EMPTY_ID, EntityId, OwnerId
from world.core.computing import BOOT_EVENT, ERRAND_EVENT, TURN_EVENT, State
from world.core.store import StoreError
from world.core.world import World
from world.machines.api.offering import Dialect
from world.machines.budget import SHARE_FOR_ALL, Budgets, Queues
from world.machines.execution import Executor
from world.machines.failures import LONGEST_BACK_OFF_S
from world.machines.runtimes import MEMORY_FOR_ALL_BYTES, Runtimes
from world.rules.accounts import answerable_for, is_banned, scripts_are_held
from world.rules.crossing import SOONEST_TICKS
from world.rules.programs import show_state
from world.rules.signals import keep

log = logging.getLogger(__name__)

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
    """For a world that has just been opened. It only sets them going, one at a time."""
    if world.store.machines.count_programs():
        with world.step():
            world.schedule.set(BOOT_EVENT, _NOBODY, world.now)


class Runner:
    def __init__(self, scripting: Scripting, brains: Dialect, world: World) -> None:
        self.are_held = scripting.is_held
        self._world = world
        self._rows = world.store.machines
        self._processor_s = scripting.processor_s
        self._budgets = Budgets(world.quotas.lua_share if world.quotas else SHARE_FOR_ALL)
        self._queues = Queues()
        self._runtimes = Runtimes(scripting.memory_bytes, world.quotas.lua_bytes if world.quotas else None)
        self._executor = Executor(world, self._runtimes, scripting.processor_s, brains)
        self._unbooted = self._rows.every_program()[::-1]

    def happen(self, kind: str, subject: EntityId) -> None:
        if kind == BOOT_EVENT:
            self._boot_next()
        elif kind == TURN_EVENT:
            self._call_next(OwnerId(subject))
        else:
            self._take_turn(subject)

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
        if self._unbooted:
            machine, pid = self._unbooted.pop()
            with self._surviving_faults(machine):
                self._boot(machine, pid)
        rest_ticks = round((self._processor_s() - began_s) / SHARE_FOR_ALL * world.speed * TICKS_PER_SECOND)
        with world.step():
            world.schedule.cancel(BOOT_EVENT, _NOBODY)
            if self._unbooted:
                world.schedule.set(BOOT_EVENT, _NOBODY, world.now + max(rest_ticks, SOONEST_TICKS))

    def _boot(self, machine: EntityId, pid: int) -> None:
        world = self._world
        program = next((each for each in self._rows.programs_of(machine) if each.pid == pid), None)
        if program is None:
            return
        is_held = scripts_are_held(world, program.owner)
        if is_held or program.resumes_ticks > world.now:
            state = State.HELD if is_held else State.FAILED
            with world.step():
                show_state(world, world.entities.existing(machine), pid, state)
        elif not self._runtimes.get(machine, pid):
            self._executor.run(program, None)
        self._wait_for_first_errand(machine)

    def _call_next(self, owner: OwnerId) -> None:
        if machine := self._queues.take_first(owner):
            self._take_turn(machine, is_called=True)
        with self._world.step():
            self._world.schedule.cancel(TURN_EVENT, EntityId(owner))
            if owner in self._queues:
                self._wait_for_share(owner)

    def _take_turn(self, machine: EntityId, *, is_called: bool = False) -> bool:
        """Does one thing toward the machine's first errand. Returns whether more is due now."""
        world, began_s = self._world, self._processor_s()
        with self._surviving_faults(machine):
            errand = self._rows.first_errand(machine)
            if errand is None or errand.ticks > world.now or self.are_held:
                return self._wait_for_first_errand(machine)
            [program] = [each for each in self._rows.programs_of(machine) if each.pid == errand.pid]
            owner = answerable_for(world, program.owner)
            if is_banned(world, owner):
                # Its errands wait, and lifting the ban schedules them again.
                with world.step():
                    world.schedule.cancel(ERRAND_EVENT, machine)
                    for each in self._rows.programs_of(machine):
                        show_state(world, world.entities.existing(machine), each.pid, State.HELD)
                return False
            if program.resumes_ticks > world.now:
                with world.step():
                    show_state(world, world.entities.existing(machine), program.pid, State.FAILED)
                    keep(world, evolve(errand, ticks=program.resumes_ticks))
            elif not is_called and (owner in self._queues or self._free_ticks(owner) > world.now):
                self._queues.join(owner, machine)
                with world.step():
                    world.schedule.cancel(ERRAND_EVENT, machine)
                    self._wait_for_share(owner)
                return False
            else:
                self._executor.run(program, errand if self._runtimes.get(machine, program.pid) else None)
                self._budgets.charge(owner, self._processor_s() - began_s, world.now, world.speed)
            return self._wait_for_first_errand(machine)
        return False

    def _free_ticks(self, owner: OwnerId) -> int:
        return self._budgets.free_ticks(owner, self._world.now, self._world.speed)

    def _wait_for_share(self, owner: OwnerId) -> None:
        self._world.schedule.set_if_sooner(TURN_EVENT, EntityId(owner), self._free_ticks(owner))

    def _wait_for_first_errand(self, machine: EntityId) -> bool:
        world, errand = self._world, None if self.are_held else self._rows.first_errand(machine)
        with world.step():
            if errand is None:
                world.schedule.cancel(ERRAND_EVENT, machine)
            else:
                world.schedule.set(ERRAND_EVENT, machine, max(errand.ticks, world.now))
        return errand is not None and errand.ticks <= world.now

    @contextmanager
    def _surviving_faults(self, machine: EntityId) -> Iterator[None]:
        """A fault around a script's event must stop neither the server nor anybody else's scripts."""
        world = self._world
        try:
            yield
        except StoreError:
            raise
        except Exception:
            log.exception("the errands of %s met a fault, and are put off", machine)
            world.counters.events_failed += 1
            self.release(machine)
            with world.step():
                world.schedule.set(ERRAND_EVENT, machine, world.now + LONGEST_BACK_OFF_S * TICKS_PER_SECOND)
