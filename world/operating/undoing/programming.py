"""Undoing what was done to one machine's files and processes, together, so that it never runs a mixture."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from attrs import Factory, define, evolve

from protocol.components import Computer, Script
from protocol.values import EntityId
from world.core.computing import Errand, Program, Shelf, State
from world.core.entity import Entity, root_of
from world.core.journal import Entry, Kind, Programming, Writing, digest
from world.core.world import World
from world.operating.undoing.scene import Scene
from world.rules.accounts import scripts_are_held
from world.rules.programs import START, show_state, stop, unstopped
from world.rules.signals import keep, post

_ENTRIES_AT_ONCE = 128


@define
class _Run:
    """Their entries about one file, or about the processes, since anybody else's."""

    newest: Entry
    oldest: Entry
    numbers: list[int] = Factory(list)
    """Newest first."""
    stopped: dict[int, tuple[Program, tuple[Errand, ...]]] = Factory(dict)


def resume(world: World, program: Program, errands: Iterable[Errand]) -> None:
    """As after a restart: it runs from the top, and its timers stand."""
    world.machines.programs[program.machine, program.pid] = program
    for errand in errands:
        if errand.pid == program.pid:
            keep(world, evolve(errand, ticks=max(errand.ticks, world.now)))
    post(world, program, START, START)
    if scripts_are_held(world, program.owner):
        show_state(world, world.entities.existing(program.machine), program.pid, State.HELD)


def undo_programming(scene: Scene, identity: EntityId) -> Iterator[None]:
    """It yields only for a machine with a long history. Stopping at any point and beginning again is safe."""
    machine = None if identity in scene.seen else scene.entity(identity)
    if machine is None or not machine.has(Computer) or scene.began_it(root_of(machine)):
        return
    scene.seen.add(identity)
    runs: list[_Run] = []
    yield from _gather(scene, machine, runs)
    changing: list[_Run] = []
    settled: list[_Run] = []
    for count, run in enumerate(runs, 1):
        (settled if _is_as_it_was(scene, run) else changing).append(run)
        if count % _ENTRIES_AT_ONCE == 0:
            yield
    if (machine := scene.entity(identity)) is None:
        return
    changing = [run for run in changing if _may_put_back(scene, machine, run)]
    for run in changing:
        scene.undone["files" if run.oldest.kind is Kind.WROTE else "machines_reprogrammed"] += 1
    if scene.is_dry:
        return
    if changing:
        with scene.undoing():
            _put_back(scene.world, machine, changing)
    # The oldest of a run goes last, since it says how things were.
    numbers, journal = (
        [number for run in changing + settled for number in run.numbers],
        scene.world.store.journal,
    )
    for first in range(0, len(numbers), _ENTRIES_AT_ONCE):
        if first:
            yield
        entries = filter(None, map(journal.entry, numbers[first : first + _ENTRIES_AT_ONCE]))
        scene.forget(*(entry for entry in entries if entry.subject == identity and scene.covers(entry)))


def _gather(scene: Scene, machine: Entity, runs: list[_Run]) -> Iterator[None]:
    journal = scene.world.store.journal
    for _, entries in groupby(enumerate(journal.about(machine.id), 1), lambda each: each[1].key):
        run, other = None, None
        for count, entry in entries:
            if count % _ENTRIES_AT_ONCE == 0:
                yield
            if entry.real_s < scene.since_s or entry.kind not in (Kind.WROTE, Kind.PROGRAMMED):
                continue
            if not scene.covers(entry):
                other = other or entry
            elif other and not scene.is_forced:
                _leave(scene, machine, entry, other)
            elif journal.entry(entry.number) == entry:
                if run is None:
                    runs.append(run := _Run(entry, entry))
                run.oldest = entry
                run.numbers.append(entry.number)
                if entry.kind is Kind.PROGRAMMED and isinstance(deed := journal.deed(entry), Programming):
                    run.stopped |= {program.pid: (program, deed.errands) for program in deed.stopped}


def _is_as_it_was(scene: Scene, run: _Run) -> bool:
    journal, identity = scene.world.store.journal, EntityId(run.oldest.subject)
    before = journal.entry(run.oldest.number) == run.oldest and journal.deed(run.oldest)
    if isinstance(before, Writing):
        written, deleted = (
            scene.note(identity, shelf, run.oldest.key) for shelf in (Shelf.FILES, Shelf.DELETED)
        )
        return (written, deleted is not None) == (before.written, before.was_deleted)
    machine = scene.entity(identity)
    if machine and isinstance(before, Programming):
        running = [(each.pid, each.script_path) for each in before.processes if each.state != State.STOPPED]
        return machine.get(Script) == before.script and running == [
            (each.pid, each.script_path) for each in unstopped(machine)
        ]
    return True


def _may_put_back(scene: Scene, machine: Entity, run: _Run) -> bool:
    """Others may have acted while the run was being read, and an entry of theirs may have been dropped."""
    journal, newest = scene.world.store.journal, run.newest
    if any(journal.entry(entry.number) != entry for entry in (newest, run.oldest)):
        return False
    other, last = (
        journal.latest_by_others(scene.who, machine.id, newest.kind, newest.key),
        journal.deed(newest),
    )
    is_overwritten = isinstance(last, Writing) and last.left not in (
        None,
        digest(scene.note(machine.id, Shelf.FILES, newest.key)),
    )
    if scene.is_forced:
        scene.undone["forced"] += is_overwritten or bool(other and other.number > run.oldest.number)
        return True
    other = other if other and other.number > newest.number else None
    if other or is_overwritten:
        _leave(scene, machine, newest, other)
    return not (other or is_overwritten)


def _leave(scene: Scene, machine: Entity, entry: Entry, other: Entry | None) -> None:
    doer = scene.doer(other) if other else "somebody"
    if entry.kind is Kind.WROTE:
        scene.leave("file", machine.id, entry.key, machine.position, f"{doer} has since written it")
    else:
        reason = f"{doer} has since started or stopped a script on it"
        scene.leave("scripts", machine.id, scene.design(machine).name, machine.position, reason)


def _put_back(world: World, machine: Entity, runs: list[_Run]) -> None:
    programs = world.store.machines.programs_of(machine.id)
    has_new_code = False
    for run in runs:
        before, path = world.store.journal.deed(run.oldest), run.oldest.key
        if isinstance(before, Writing):
            world.machines.notes[machine.id, Shelf.FILES, path] = before.written
            world.machines.notes[machine.id, Shelf.DELETED, path] = "" if before.was_deleted else None
            has_new_code |= path.endswith(".lua") or any(
                each.script_path == path for each in unstopped(machine)
            )
        elif isinstance(before, Programming):
            _run_as_before(world, machine, before, run)
    if has_new_code:
        # A process that started or required the file meanwhile would go on running what they wrote.
        world.scripts.release(machine.id)
        for program in programs:
            if world.machines.programs.get((machine.id, program.pid), program):
                resume(world, evolve(program, failures=0, resumes_ticks=0), ())


def _run_as_before(world: World, machine: Entity, before: Programming, run: _Run) -> None:
    wanted = {each.pid for each in before.processes if each.state != State.STOPPED}
    running = {each.pid: each for each in unstopped(machine)}
    for pid in running.keys() - wanted:
        machine = stop(world, machine, pid)
    processes = tuple(
        running.get(each.pid, each) if each.pid in wanted else each for each in before.processes
    )
    machine = machine.having(evolve(machine[Computer], processes=processes), without=(Script,))
    world.entities.put(machine.having(before.script) if before.script else machine)
    for pid in sorted(wanted - running.keys()):
        program, errands = run.stopped.get(pid) or (Program(machine.id, pid, machine.owner), ())
        resume(world, evolve(program, owner=machine.owner, failures=0, resumes_ticks=0), errands)
