"""`fs`: the machine's own files."""

from protocol import actions
from world.machines.api.offering import CHANGING, SEARCHING, Offer
from world.machines.host import Call
from world.rules.files import file_sizes, text_of

offer = Offer("fs")


@offer("read", SEARCHING)
def read(call: Call, path: str) -> str:
    return text_of(call.world, call.machine, path)


@offer("exists", SEARCHING)
def exists(call: Call, path: str) -> bool:
    return path in file_sizes(call.world, call.machine)


@offer("list", SEARCHING)
def paths_under(call: Call, folder: str = "/") -> list[str]:
    start = folder.rstrip("/") + "/"
    return sorted(path for path in file_sizes(call.world, call.machine) if path.startswith(start))


@offer("write", CHANGING)
def write(call: Call, path: str, text: str) -> None:
    call.perform(actions.WriteFile(call.program.machine, path, text))


@offer("append", CHANGING)
def append(call: Call, path: str, text: str) -> None:
    write(call, path, read(call, path) + text if exists(call, path) else text)


@offer("delete", CHANGING)
def delete(call: Call, path: str) -> None:
    call.perform(actions.DeleteFile(call.program.machine, path))
