"""A machine's files: its design's scripts, and whatever has been written over them. None is on the host's disk."""

import orjson

from protocol.actions import DeleteFile, InspectMachine, ReadFile, WriteFile
from protocol.components import Computer
from protocol.problems import quoted
from protocol.snapshots import FileSummary, MachineSnapshot
from protocol.values import WORLD_OWNER, EntityId, JsonText, OwnerId, Permission
from world.core.computing import Shelf
from world.core.entity import Entity
from world.core.outcome import Actor, Outcome, Refusal
from world.core.plain import plain_from
from world.core.world import World
from world.designs.fields import about, check_source
from world.designs.limits import MAX_SCRIPT_BYTES
from world.designs.scripts import check_script_path
from world.rules.accounts import answerable_for
from world.rules.authority import name_of, require_permission

MOST_FILES = 256


def write_file(world: World, actor: Actor, action: WriteFile) -> Outcome:
    machine, path = programmable(world, actor, action.entity), _checked(action.path)
    room, sizes = machine[Computer].storage_bytes, file_sizes(world, machine)
    sizes.pop(path, None)
    if path.endswith(".lua"):
        _require_fit_to_run(path, action.text)
    size, free = len(action.text.encode(errors="replace")), room - sum(sizes.values())
    if size > free:
        raise Refusal(
            f"{quoted(path)} would be {size:,} bytes, and {name_of(world, machine)} has {free:,} of its "
            f"{room:,} StorageBytes free"
        )
    written = world.store.machines.note_sizes(machine.id, Shelf.FILES).get(path, 0)
    require_room_to_keep(world, machine.owner, size - written)
    if len(sizes) >= MOST_FILES:
        raise Refusal(f"a machine holds at most {MOST_FILES} files")
    for other in sizes:
        if other.startswith(f"{path}/") or path.startswith(f"{other}/"):
            raise Refusal(f"{quoted(min(path, other, key=len))} cannot be both a file and a folder")
    world.machines.notes[machine.id, Shelf.FILES, path] = action.text
    return Outcome()


def read_file(world: World, actor: Actor, action: ReadFile) -> Outcome:
    return Outcome(text=text_of(world, programmable(world, actor, action.entity), action.path))


def delete_file(world: World, actor: Actor, action: DeleteFile) -> Outcome:
    machine = programmable(world, actor, action.entity)
    text_of(world, machine, action.path)
    world.machines.notes[machine.id, Shelf.FILES, action.path] = None
    if action.path in world.entities.design(machine).definition.scripts:
        world.machines.notes[machine.id, Shelf.DELETED, action.path] = ""
    return Outcome()


def inspect_machine(world: World, actor: Actor, action: InspectMachine) -> Outcome:
    machine, rows = programmable(world, actor, action.entity), world.store.machines
    files = tuple(FileSummary(*each) for each in sorted(file_sizes(world, machine).items()))
    store = plain_from(rows.note(machine.id, Shelf.STORE, "") or "{}")
    as_json = JsonText(orjson.dumps(store, option=orjson.OPT_NON_STR_KEYS).decode())
    return Outcome(entity=machine, machine=MachineSnapshot(files, tuple(rows.log(machine.id)), as_json))


def programmable(world: World, actor: Actor, identity: EntityId) -> Entity:
    machine = world.entities.require(identity)
    require_permission(world, actor, machine, Permission.PROGRAM)
    if not machine.has(Computer):
        raise Refusal(f"{name_of(world, machine)} has no computer component, so it has no files or scripts")
    return machine


def require_room_to_keep(world: World, owner: OwnerId, more_bytes: int) -> None:
    """Whoever writes, it counts against the machine's owner. Somebody over the limit can always shrink."""
    quotas = world.quotas if owner != WORLD_OWNER and more_bytes > 0 else None
    if (
        quotas
        and world.store.machines.file_bytes(answerable_for(world, owner)) + more_bytes > quotas.file_bytes
    ):
        raise Refusal(
            f"an account's machines may keep {quotas.file_bytes:,} bytes of files and stores in all; "
            "delete some first"
        )


def file_sizes(world: World, machine: Entity) -> dict[str, int]:
    deleted = world.store.machines.note_sizes(machine.id, Shelf.DELETED)
    designed = world.entities.design(machine).script_sizes
    kept = {path: size for path, size in designed.items() if path not in deleted}
    return kept | world.store.machines.note_sizes(machine.id, Shelf.FILES)


def text_of(world: World, machine: Entity, path: str) -> str:
    note = world.store.machines.note
    text = note(machine.id, Shelf.FILES, _checked(path))
    if text is None and note(machine.id, Shelf.DELETED, path) is None:
        text = world.entities.design(machine).definition.scripts.get(path)
    if text is None:
        raise Refusal(f"{name_of(world, machine)} has no file {quoted(path)}")
    return text


def source_of(world: World, machine: Entity, path: str) -> str:
    text = text_of(world, machine, path)
    _require_fit_to_run(path, text)
    return text


def _require_fit_to_run(path: str, text: str) -> None:
    for problem in about(f"the script {quoted(path)}", check_source(text, MAX_SCRIPT_BYTES)):
        raise Refusal(problem)


def _checked(path: str) -> str:
    for problem in about(f"the path {quoted(path)}", check_script_path(path)):
        raise Refusal(problem)
    return path
