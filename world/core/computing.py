"""What a world stores about its machines, and what the core needs of whatever runs their scripts."""

import enum
from collections.abc import Iterable
from typing import Any, Protocol

from attrs import Factory, define, frozen

from protocol.snapshots import LogLine
from protocol.values import ChunkId, EntityId, OwnerId

ERRAND_EVENT = "errand"
"""A machine's one scheduled event, for the first of its errands."""
BOOT_EVENT = "boot"
"""The world's, while it works through the programs that were running when it last stopped."""
TURN_EVENT = "turn"
"""An owner's, while machines of theirs are queueing for their share of the processor."""
SCRIPT_EVENTS = (ERRAND_EVENT, BOOT_EVENT, TURN_EVENT)
LOG_LINES_KEPT = 200


class State(enum.StrEnum):
    RUNNING = "Running"
    FAILED = "Failed"
    HELD = "Held"
    STOPPED = "Stopped"


class Shelf(enum.StrEnum):
    """The kinds of text that a machine keeps under keys."""

    FILES = "files"
    """Those written since it was built. The rest are read from its design."""
    DELETED = "deleted"
    """Files of its design's that it no longer has."""
    STORE = "store"
    USERS = "users"
    """When each person last used it."""
    IN_RANGE = "in_range"
    """What each process has been told has entered its sensor's range."""


@frozen
class Program:
    """A process that has not been stopped."""

    machine: EntityId
    pid: int
    owner: OwnerId
    listens: frozenset[str] | None = None
    """The events that it has handlers for. None until it has first run."""
    failures: int = 0
    """In a row."""
    resumes_ticks: int = 0

    def may_want(self, event: str) -> bool:
        return self.listens is None or event in self.listens


@frozen
class Errand:
    """Something that a process has yet to be told or to do. Another with the same key replaces it."""

    machine: EntityId
    pid: int
    key: str
    ticks: int
    serial: int
    event: str
    arguments: tuple[Any, ...] = ()
    sender: str = ""
    """Whose doing it is, for the kinds that anybody can send without end."""
    attempts: int = 0


@define
class MachineChanges:
    """None deletes. Only storage holds these things, so there is nothing in memory to undo."""

    programs: dict[tuple[EntityId, int], Program | None] = Factory(dict)
    errands: dict[tuple[EntityId, int, str], Errand | None] = Factory(dict)
    notes: dict[tuple[EntityId, Shelf, str], str | None] = Factory(dict)
    logs: dict[EntityId, list[LogLine]] = Factory(dict)


class MachineStore(Protocol):
    """A program's errands go when it does, and all of a machine's rows go with the machine."""

    def programs_of(self, machine: EntityId) -> list[Program]: ...
    def count_programs(self, owner: OwnerId | None = None) -> int: ...
    def every_program(self) -> list[tuple[EntityId, int]]: ...
    def listening(self, event: str, chunks: Iterable[ChunkId]) -> list[EntityId]: ...

    def first_errand(self, machine: EntityId) -> Errand | None: ...
    def errand(self, machine: EntityId, pid: int, key: str) -> Errand | None: ...
    def errands_of(self, machine: EntityId) -> list[Errand]: ...
    def errand_keys(self, machine: EntityId, pid: int, event: str) -> list[str]: ...
    def count_errands(self, machine: EntityId, pid: int) -> int: ...
    def senders(self, machine: EntityId, pid: int) -> list[str]:
        """One for each waiting errand that has one."""
        ...

    def note(self, machine: EntityId, shelf: Shelf, key: str) -> str | None: ...
    def note_sizes(self, machine: EntityId, shelf: Shelf) -> dict[str, int]:
        """Bytes, by key."""
        ...

    def notes_of(self, machine: EntityId) -> list[tuple[Shelf, str, str]]:
        """Each one's shelf, key and text."""
        ...

    def file_bytes(self, owner: OwnerId) -> int:
        """Of written files and `store`s, on an owner's machines and their agents'."""
        ...

    def log(self, machine: EntityId) -> list[LogLine]: ...


class Scripts(Protocol):
    """Its methods are called between steps, and take steps of their own."""

    are_held: bool

    def happen(self, kind: str, subject: EntityId) -> None:
        """For `SCRIPT_EVENTS`. Only a `StoreError` escapes."""
        ...

    def run_soon(self, machines: Iterable[EntityId]) -> None:
        """Runs what is due on the machines that an action woke, as far as a reply can wait."""
        ...

    def release(self, machine: EntityId, pid: int | None = None) -> None:
        """For a process, or a whole machine, that has gone."""
        ...

    def close(self) -> None: ...
