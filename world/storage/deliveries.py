"""A `Delivery` is a copy of `world.sqlite` with a table of lots. Its rows are moved across unparsed."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import apsw
import numpy as np
import orjson
from attrs import astuple

from protocol.components import Movement, Physics
from protocol.limits import CHUNK_SIZE_M, HEIGHTMAP_RESOLUTION, HEIGHTMAP_SPACING_M
from protocol.values import BlueprintId, ChunkId, EntityId
from world.core.area import Area
from world.core.deliveries import Lot
from world.core.entity import Arrival, Entity
from world.core.naturals import natural_address
from world.core.outcome import Refusal
from world.core.records import StoredDesign
from world.core.store import StoreError
from world.storage.database import Database
from world.storage.rows import (
    ENTITY_COLUMNS,
    PRESENT_IN_CHUNKS,
    chunks_text,
    definition_from_text,
    entity_from_row,
)
from world.storage.snapshots import snapshot_of

_LISTED = "IN (SELECT value FROM json_each(?))"
_IN_CHUNKS = f"{PRESENT_IN_CHUNKS} CROSS JOIN entities ON entities.id = entity"
_CAN_MOVE = f"coalesce(components -> '{Movement.key}', components -> '{Physics.key}') IS NOT NULL"
_ARRIVAL = f"'$.{Arrival.key}.Serial'"
_PADS = """SELECT chunk_x, chunk_z, points, heights_mm
           FROM json_each(?) CROSS JOIN pads ON chunk_x = value ->> 0 AND chunk_z = value ->> 1"""


def serial_of(copy: Path) -> int:
    """To be read before the copy is opened as a world, which moves it on."""
    with snapshot_of(copy) as db:
        return int(db.execute("SELECT serial FROM progress").get)


def write_lots(copy: Path, lots: Iterable[Lot], copied_at_serial: int) -> None:
    """Makes a delivery of a copy that nothing has open."""
    records = [(orjson.dumps(astuple(lot)),) for lot in lots]
    try:
        with closing(apsw.Connection(str(copy))) as db:
            db.pragma("journal_mode", "delete")
            with db:
                db.execute("CREATE TABLE lots (record BLOB); CREATE TABLE copied (serial INTEGER)")
                db.executemany("INSERT INTO lots VALUES (?)", records)
                db.execute("INSERT INTO copied VALUES (?)", (copied_at_serial,))
    except apsw.Error as error:
        raise StoreError(f"{copy}: {error}") from error


class FiledDelivery:
    def __init__(self, world: Database, name: str, count_in: Callable[[int], None]) -> None:
        """`name` is a path from the world's directory. `count_in` is told how many things are unloaded."""
        self._world, self._count_in = world, count_in
        self._path = Path(world.value("SELECT file FROM pragma_database_list")).parent / name
        try:
            self._copy = apsw.Connection(str(self._path), flags=apsw.SQLITE_OPEN_READONLY)
        except apsw.Error as error:
            raise self._unreadable(error) from error
        try:
            # One transaction, so that the file is not locked again for each row.
            self._rows("BEGIN")
            self._require_same("PRAGMA user_version", "by another version of Stillworld; restart the server")
            self._require_same("SELECT planet_id FROM world", "for another world")
            [(self._copied_at_serial,)] = self._rows("SELECT serial FROM copied")
        except BaseException:
            self.close()
            raise

    @property
    def is_withdrawn(self) -> bool:
        return not self._path.exists()

    def lots(self) -> Iterator[Lot]:
        for (record,) in self._rows("SELECT record FROM lots ORDER BY rowid"):
            number, things, areas, reaches, clears, is_solid = orjson.loads(record)
            yield Lot(
                number,
                tuple(things),
                tuple(Area(*area) for area in areas),
                tuple(ChunkId(*chunk) for chunk in reaches),
                tuple(clears),
                is_solid,
            )

    def thing(self, entity: EntityId) -> tuple[Entity, frozenset[ChunkId]]:
        [row] = self._rows(f"SELECT {ENTITY_COLUMNS} FROM entities WHERE id = ?", entity)
        chunks = self._rows("SELECT chunk_x, chunk_z FROM presence WHERE entity = ?", entity)
        return entity_from_row(row).having(without=(Arrival,)), frozenset(ChunkId(*each) for each in chunks)

    def design(self, blueprint: BlueprintId) -> StoredDesign:
        [(text, line)] = self._rows("SELECT definition, line FROM designs WHERE id = ?", blueprint)
        return StoredDesign(definition_from_text(text, self._drawing), line)

    def already_here(self, things: Collection[EntityId]) -> set[EntityId]:
        return set(self._world.column(f"SELECT id FROM entities WHERE id {_LISTED}", _text(things)))

    def built_since(self, chunks: Collection[ChunkId]) -> set[EntityId]:
        sql = f"SELECT entity FROM {_IN_CHUNKS} WHERE components ->> {_ARRIVAL} > ? AND NOT {_CAN_MOVE}"
        return set(self._world.column(sql, chunks_text(chunks), self._copied_at_serial))

    def regraded_since(self, chunks: Collection[ChunkId]) -> list[Area]:
        listed = chunks_text(chunks)
        changed = set(self._world.rows(_PADS, listed)) ^ set(self._rows(_PADS, listed))
        return [_under_pad(ChunkId(x, z), points) for x, z, points, _ in changed if points]

    def with_movers(self, chunks: Collection[ChunkId]) -> set[ChunkId]:
        sql = f"SELECT DISTINCT chunk_x, chunk_z FROM {_IN_CHUNKS} WHERE {_CAN_MOVE}"
        return {ChunkId(*row) for row in self._world.rows(sql, chunks_text(chunks))}

    def unload(self, things: Sequence[Entity], felled: Collection[EntityId], arrival: int) -> None:
        entities, designs = _text(thing.id for thing in things), _text(thing.blueprint for thing in things)
        self._move("designs", f"SELECT * FROM designs WHERE id {_LISTED}", designs)
        uses = f"material_uses WHERE design {_LISTED}"
        self._move("material_uses", f"SELECT * FROM {uses}", designs)
        drawings = f"SELECT * FROM materials WHERE id IN (SELECT material FROM {uses})"
        self._move("materials", drawings, designs, verb="INSERT OR IGNORE")
        others = "id, type, owner, persistence, blueprint, root, version"
        arriving = f"SELECT {others}, json_set(components, {_ARRIVAL}, ?) FROM entities WHERE id {_LISTED}"
        self._move(f"entities ({others}, components)", arriving, arrival, entities)
        self._move("presence", f"SELECT * FROM presence WHERE entity {_LISTED}", entities)
        addresses = filter(None, map(natural_address, felled))
        self._world.change_each(
            "REPLACE INTO felled VALUES (?, ?, ?, NULL, NULL)",
            [(chunk.x, chunk.z, index) for chunk, index in addresses],
        )
        self._count_in(len(things))

    def close(self) -> None:
        self._copy.close()

    def _move(self, table: str, select: str, *values: Any, verb: str = "INSERT") -> None:
        if rows := self._rows(select, *values):
            self._world.change_each(f"{verb} INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)

    def _require_same(self, sql: str, prepared: str) -> None:
        if self._rows(sql) != self._world.rows(sql):
            raise Refusal(f"the import was prepared {prepared}")

    def _drawing(self, material: str) -> str:
        return str(self._rows("SELECT svg FROM materials WHERE id = ?", material)[0][0])

    def _rows(self, sql: str, *values: Any) -> list[tuple[Any, ...]]:
        try:
            return self._copy.execute(sql, values).fetchall()
        except apsw.Error as error:
            raise self._unreadable(error) from error

    def _unreadable(self, error: apsw.Error) -> Refusal:
        # A `StoreError` would stop the server, whose own file is sound.
        return Refusal(f"the prepared import {self._path} cannot be read: {error}")


def _text(identities: Iterable[str]) -> str:
    return orjson.dumps(list(identities)).decode()


def _under_pad(chunk: ChunkId, points: bytes) -> Area:
    rows, columns = np.divmod(np.frombuffer(points, "<u2").astype(float), HEIGHTMAP_RESOLUTION)
    xs = chunk.x * CHUNK_SIZE_M + columns * HEIGHTMAP_SPACING_M
    zs = chunk.z * CHUNK_SIZE_M + rows * HEIGHTMAP_SPACING_M
    return Area(float(xs.min()), float(zs.min()), float(xs.max()), float(zs.max())).grown(HEIGHTMAP_SPACING_M)
