"""The core's `MachineStore`: programs, errands, notes and logs as rows."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from attrs import astuple, evolve

from protocol.snapshots import LogLine
from protocol.values import ChunkId, EntityId, OwnerId
from world.core.computing import LOG_LINES_KEPT, Errand, MachineChanges, Program, Shelf
from world.core.plain import plain_from, plain_text
from world.storage.database import Database
from world.storage.rows import PRESENT_IN_CHUNKS, WITH_THEIR_AGENTS, chunks_text

_COUNTED_SHELVES = Shelf.FILES, Shelf.STORE


def program_row(program: Program) -> tuple[Any, ...]:
    listens = None if program.listens is None else f" {' '.join(sorted(program.listens))} "
    return program.machine, program.pid, program.owner, listens, program.failures, program.resumes_ticks


def program_from_row(row: Sequence[Any]) -> Program:
    machine, pid, owner, listens, *rest = row
    return Program(machine, pid, owner, None if listens is None else frozenset(listens.split()), *rest)


def errand_row(errand: Errand) -> tuple[Any, ...]:
    *before, arguments, sender, attempts = astuple(errand, recurse=False)
    return *before, plain_text(arguments), sender, attempts


def errand_from_row(row: Sequence[Any]) -> Errand:
    return evolve(Errand(*row), arguments=tuple(plain_from(row[6])))


class MachineRows:
    def __init__(self, db: Database) -> None:
        self._db = db

    def programs_of(self, machine: EntityId) -> list[Program]:
        rows = self._db.rows("SELECT * FROM programs WHERE machine = ? ORDER BY pid", machine)
        return list(map(program_from_row, rows))

    def count_programs(self, owner: OwnerId | None = None) -> int:
        if owner is None:
            return int(self._db.value("SELECT count(*) FROM programs"))
        return int(self._db.value(f"SELECT count(*) FROM programs WHERE owner {WITH_THEIR_AGENTS}", owner))

    def every_program(self) -> list[tuple[EntityId, int]]:
        return self._db.rows("SELECT machine, pid FROM programs ORDER BY machine, pid")

    def listening(self, event: str, chunks: Iterable[ChunkId]) -> list[EntityId]:
        sql = f"""SELECT DISTINCT machine FROM {PRESENT_IN_CHUNKS} CROSS JOIN programs ON machine = entity
                  WHERE instr(listens, ?) ORDER BY machine"""
        return self._db.column(sql, chunks_text(chunks), f" {event} ")

    def first_errand(self, machine: EntityId) -> Errand | None:
        return self._errand_where("machine = ? ORDER BY ticks, serial LIMIT 1", machine)

    def errand(self, machine: EntityId, pid: int, key: str) -> Errand | None:
        return self._errand_where("machine = ? AND pid = ? AND key = ?", machine, pid, key)

    def errands_of(self, machine: EntityId) -> list[Errand]:
        sql = "SELECT * FROM errands WHERE machine = ? ORDER BY ticks, serial"
        return list(map(errand_from_row, self._db.rows(sql, machine)))

    def errand_keys(self, machine: EntityId, pid: int, event: str) -> list[str]:
        sql = "SELECT key FROM errands WHERE machine = ? AND pid = ? AND event = ?"
        return self._db.column(sql, machine, pid, event)

    def count_errands(self, machine: EntityId, pid: int) -> int:
        return int(self._db.value("SELECT count(*) FROM errands WHERE machine = ? AND pid = ?", machine, pid))

    def senders(self, machine: EntityId, pid: int) -> list[str]:
        sql = "SELECT sender FROM errands WHERE machine = ? AND pid = ? AND sender != ''"
        return self._db.column(sql, machine, pid)

    def note(self, machine: EntityId, shelf: Shelf, key: str) -> str | None:
        sql = "SELECT text FROM notes WHERE machine = ? AND shelf = ? AND key = ?"
        text: str | None = self._db.value(sql, machine, shelf.value, key)
        return text

    def note_sizes(self, machine: EntityId, shelf: Shelf) -> dict[str, int]:
        sql = "SELECT key, octet_length(text) FROM notes WHERE machine = ? AND shelf = ? ORDER BY key"
        return dict(self._db.rows(sql, machine, shelf.value))

    def notes_of(self, machine: EntityId) -> list[tuple[Shelf, str, str]]:
        rows = self._db.rows(
            "SELECT shelf, key, text FROM notes WHERE machine = ? ORDER BY shelf, key", machine
        )
        return [(Shelf(shelf), key, text) for shelf, key, text in rows]

    def file_bytes(self, owner: OwnerId) -> int:
        return int(
            self._db.value(f"SELECT total(bytes) FROM file_bytes WHERE owner {WITH_THEIR_AGENTS}", owner)
        )

    def log(self, machine: EntityId) -> list[LogLine]:
        sql = "SELECT ticks, pid, text FROM logs WHERE machine = ? ORDER BY number"
        return [LogLine(*row) for row in self._db.rows(sql, machine)]

    def write(self, changes: MachineChanges, owner_of: Callable[[EntityId], OwnerId | None]) -> None:
        change = self._db.change
        for key, errand in changes.errands.items():
            if errand is None:
                change("DELETE FROM errands WHERE machine = ? AND pid = ? AND key = ?", *key)
            else:
                change("REPLACE INTO errands VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *errand_row(errand))
        for (machine, pid), program in changes.programs.items():
            if program is None:
                for table in ("programs", "errands"):
                    change(f"DELETE FROM {table} WHERE machine = ? AND pid = ?", machine, pid)
            else:
                change("REPLACE INTO programs VALUES (?, ?, ?, ?, ?, ?)", *program_row(program))
        for (machine, shelf, name), text in changes.notes.items():
            if shelf in _COUNTED_SHELVES:
                sql = "SELECT octet_length(text) FROM notes WHERE machine = ? AND shelf = ? AND key = ?"
                had = self._db.value(sql, machine, shelf.value, name) or 0
                if grown := len((text or "").encode()) - had:
                    self._count_bytes(owner_of(machine), grown)
            if text is None:
                sql = "DELETE FROM notes WHERE machine = ? AND shelf = ? AND key = ?"
                change(sql, machine, shelf.value, name)
            else:
                change("REPLACE INTO notes VALUES (?, ?, ?, ?)", machine, shelf.value, name, text)
        for machine, lines in changes.logs.items():
            self._append_to_log(machine, lines)

    def delete(self, machine: EntityId) -> None:
        """While it still has its row."""
        if held := sum(sum(self.note_sizes(machine, shelf).values()) for shelf in _COUNTED_SHELVES):
            self._count_bytes(self._db.value("SELECT owner FROM entities WHERE id = ?", machine), -held)
        for table in ("programs", "errands", "notes", "logs"):
            self._db.change(f"DELETE FROM {table} WHERE machine = ?", machine)

    def _count_bytes(self, owner: OwnerId | None, grown: int) -> None:
        sql = "INSERT INTO file_bytes VALUES (?1, ?2) ON CONFLICT DO UPDATE SET bytes = bytes + ?2"
        self._db.change(sql, owner, grown)
        if grown < 0:
            self._db.change("DELETE FROM file_bytes WHERE owner = ? AND bytes = 0", owner)

    def _append_to_log(self, machine: EntityId, lines: list[LogLine]) -> None:
        last = self._db.value("SELECT max(number) FROM logs WHERE machine = ?", machine) or 0
        for number, line in enumerate(lines, last + 1):
            self._db.change("INSERT INTO logs VALUES (?, ?, ?, ?, ?)", machine, number, *astuple(line))
        oldest_kept = last + len(lines) - LOG_LINES_KEPT + 1
        self._db.change("DELETE FROM logs WHERE machine = ? AND number < ?", machine, oldest_kept)

    def _errand_where(self, condition: str, *values: Any) -> Errand | None:
        rows = self._db.rows(f"SELECT * FROM errands WHERE {condition}", *values)
        return errand_from_row(rows[0]) if rows else None
