"""A store in which a row that cannot be read stops the world, as a page that cannot be read does."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from protocol.components import Transform
from protocol.limits import HEIGHTMAP_RESOLUTION
from protocol.values import BlueprintId, ChunkId, EntityId
from world.core.computing import Shelf
from world.core.entity import Entity
from world.core.plain import plain_from
from world.core.records import Pad
from world.disks.props import digest_of
from world.storage.census_rows import CensusRows
from world.storage.database import Database
from world.storage.disk_rows import DiskRows
from world.storage.journal_rows import JournalRows
from world.storage.machine_rows import MachineRows
from world.storage.sqlite_store import SqliteStore


class _Rows(Protocol):
    _db: Database


P = ParamSpec("P")
R = TypeVar("R", bound=_Rows)
T = TypeVar("T")


def _guarded(read: Callable[Concatenate[R, P], T]) -> Callable[Concatenate[R, P], T]:
    @wraps(read)
    def guarded(rows: R, /, *arguments: P.args, **named: P.kwargs) -> T:
        found_before = rows._db.rows_found
        try:
            return read(rows, *arguments, **named)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            # With no row in hand the fault is in what was asked, and asking must never stop the server.
            if rows._db.rows_found == found_before:
                raise
            raise rows._db.damaged(f"a stored row cannot be read: {error!r:.200}") from error

    return guarded


class _GuardedCensusRows(CensusRows):
    regions_of = _guarded(CensusRows.regions_of)


class _GuardedJournalRows(JournalRows):
    deed = _guarded(JournalRows.deed)
    _where = _guarded(JournalRows._where)


class _GuardedMachineRows(MachineRows):
    def __init__(self, db: Database) -> None:
        super().__init__(db)
        self._sound_stores: set[EntityId] = set()

    first_errand = _guarded(MachineRows.first_errand)
    errand = _guarded(MachineRows.errand)
    errands_of = _guarded(MachineRows.errands_of)
    notes_of = _guarded(MachineRows.notes_of)

    @_guarded
    def note(self, machine: EntityId, shelf: Shelf, key: str) -> str | None:
        text = super().note(machine, shelf, key)
        if text is not None and shelf is Shelf.STORE and machine not in self._sound_stores:
            plain_from(text)
            self._sound_stores.add(machine)
        return text

    def delete(self, machine: EntityId) -> None:
        super().delete(machine)
        self._sound_stores.discard(machine)


class _GuardedDiskRows(DiskRows):
    installed = _guarded(DiskRows.installed)
    traces = _guarded(DiskRows.traces)
    props = _guarded(DiskRows.props)

    def file(self, digest: str) -> bytes:
        data = super().file(digest)
        if data is None or digest_of(data) != digest:
            raise self._db.damaged(f"the disk file {digest} is missing, or is not what it was")
        return data


class GuardedStore(SqliteStore):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.machines = _GuardedMachineRows(self._db)
        self.journal = _GuardedJournalRows(self._db)
        self.disks = _GuardedDiskRows(self._db)
        self.census = _GuardedCensusRows(self._db)
        self._last_blueprint: BlueprintId | None = None

    info = _guarded(SqliteStore.info)
    design = _guarded(SqliteStore.design)
    agent = _guarded(SqliteStore.agent)
    agents = _guarded(SqliteStore.agents)
    agents_ever_named = _guarded(SqliteStore.agents_ever_named)
    claim = _guarded(SqliteStore.claim)
    claim_over = _guarded(SqliteStore.claim_over)
    claims_of = _guarded(SqliteStore.claims_of)
    prompt = _guarded(SqliteStore.prompt)
    prompts_by = _guarded(SqliteStore.prompts_by)
    prompts_to = _guarded(SqliteStore.prompts_to)

    @_guarded
    def entity(self, entity: EntityId) -> Entity | None:
        found = super().entity(entity)
        if found and not found.has(Transform):
            raise ValueError(f"{entity} is nowhere")
        if found and found.blueprint != self._last_blueprint:
            if not self._db.value("SELECT 1 FROM designs WHERE id = ?", found.blueprint):
                raise ValueError(f"{entity} has no design")
            self._last_blueprint = found.blueprint
        return found

    @_guarded
    def pads(self, chunk: ChunkId) -> tuple[Pad, ...]:
        pads = super().pads(chunk)
        for pad in pads:
            if len(pad.points) != len(pad.heights_mm) or (pad.points >= HEIGHTMAP_RESOLUTION**2).any():
                raise ValueError(f"pad {pad.serial} does not fit a heightmap")
        return pads
