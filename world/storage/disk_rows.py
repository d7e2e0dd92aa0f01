"""Datadisks, as rows."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

import apsw
import numpy as np
import orjson

from protocol.codec import encode, from_plain
from world.core.disks import InstalledDisk, PropRow, Traces
from world.disks.props import Floats, Prop
from world.storage.database import Database
from world.storage.prepared_disks import FiledDisk
from world.storage.snapshots import BUSY_TIMEOUT_MS

_NUMBERED = "FROM json_each(?2) CROSS JOIN props ON disk = ?1 AND number = value ORDER BY key"
_INDEX = "x", "z", "sight_m", "west", "south", "east", "north"
_FILE = "SELECT data FROM disk_data WHERE digest = ?"


def disk_from_text(record: str) -> InstalledDisk:
    return from_plain(orjson.loads(record), InstalledDisk, strict=False)


def traces_from_text(text: str) -> Traces:
    return Traces(*map(tuple, orjson.loads(text)))


def committed_file(world_file: Path, digest: str) -> bytes | None:
    """Through a connection of its own, so any thread may ask."""
    with closing(apsw.Connection(str(world_file), apsw.SQLITE_OPEN_READONLY)) as db:
        db.set_busy_timeout(BUSY_TIMEOUT_MS)
        data: bytes | None = db.execute(_FILE, (digest,)).get
        return data


class DiskRows:
    def __init__(self, db: Database) -> None:
        self._db = db

    def installed(self) -> list[InstalledDisk]:
        return list(map(disk_from_text, self._db.column("SELECT record FROM disks")))

    def traces(self, disk: str) -> Traces:
        text = self._db.value("SELECT traces FROM disk_traces WHERE disk = ?", disk)
        return Traces() if text is None else traces_from_text(text)

    def index(self, disk: str) -> Floats:
        rows = self._db.rows(f"SELECT {', '.join(_INDEX)} FROM props WHERE disk = ? ORDER BY number", disk)
        return np.array(rows, float).reshape(-1, len(_INDEX))

    def props(self, disk: str, numbers: Sequence[int]) -> list[Prop]:
        rows = self._db.rows(f"SELECT snapshot, shape {_NUMBERED}", disk, orjson.dumps(numbers).decode())
        return [Prop.from_json(*row) for row in rows]

    def snapshots(self, disk: str, numbers: Sequence[int]) -> list[str]:
        return self._db.column(f"SELECT snapshot {_NUMBERED}", disk, orjson.dumps(numbers).decode())

    def find_file(self, disk: str, path: str) -> tuple[str, int] | None:
        sql = "SELECT digest, length(data) FROM disk_files JOIN disk_data USING (digest) WHERE disk = ? AND path = ?"
        return next(iter(self._db.rows(sql, disk, path)), None)

    def file(self, digest: str) -> bytes:
        data: bytes = self._db.value(_FILE, digest)
        return data

    def has_file(self, digest: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM disk_data WHERE digest = ?", digest))

    def prepared(self, name: str) -> FiledDisk:
        return FiledDisk(self.world_file.parent / name)

    @property
    def world_file(self) -> Path:
        return Path(self._db.value("SELECT file FROM pragma_database_list"))

    def keep_file(self, digest: str, data: bytes) -> None:
        self._db.change("INSERT OR IGNORE INTO disk_data VALUES (?, ?)", digest, data)

    def drop_unused_files(self) -> None:
        self._db.change("DELETE FROM disk_data WHERE digest NOT IN (SELECT digest FROM disk_files)")

    def set_contents(self, disk: str, files: Mapping[str, str], props: Sequence[PropRow]) -> None:
        for table in ("disk_files", "props", "disk_traces"):
            self._db.change(f"DELETE FROM {table} WHERE disk = ?", disk)
        self._db.change_each(
            "INSERT INTO disk_files VALUES (?, ?, ?)", [(disk, *each) for each in files.items()]
        )
        self._db.change_each(
            f"INSERT INTO props VALUES (?, ?{', ?' * len(PropRow._fields)})",
            [(disk, number, *row) for number, row in enumerate(props)],
        )

    def set_traces(self, disk: str, traces: Traces) -> None:
        text = orjson.dumps([traces.things, traces.designs, traces.trees]).decode()
        self._db.change("REPLACE INTO disk_traces VALUES (?, ?)", disk, text)

    def write(self, identity: str, disk: InstalledDisk | None) -> None:
        if disk is None:
            self._db.change("DELETE FROM disks WHERE id = ?", identity)
        else:
            self._db.change("REPLACE INTO disks VALUES (?, ?)", identity, encode(disk).decode())
