"""Each disk is whole, is the one that was pinned, and has all its props."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import apsw

from world.core.disks import PropRow
from world.disks.props import Prop, digest_of, prop_id
from world.disks.reading import disk_digest
from world.storage.disk_rows import disk_from_text, traces_from_text
from world.storage.invariants.reading import column, each_row


def problems(db: apsw.Connection) -> Iterator[str]:
    for noun, sql, judge in (
        ("disk", "id, record FROM disks", _disk),
        ("the disk file", "digest, data FROM disk_data", _data),
        ("the record of what was built for disk", "disk, traces FROM disk_traces", _traces),
        ("prop", "disk || ':' || number, * FROM props", _prop),
    ):
        yield from each_row(db, noun, f"SELECT {sql}", partial(judge, db))


def _disk(db: apsw.Connection, identity: str, record: str) -> Iterator[str]:
    disk = disk_from_text(record)
    if disk.id != identity:
        yield "disagrees with its own row"
    sql = "SELECT path, data FROM disk_files JOIN disk_data USING (digest) WHERE disk = ?"
    if disk_digest(dict(db.execute(sql, (identity,)))) != disk.digest:
        yield "does not have the files that it was added with"
    numbers = column(db, "SELECT number FROM props WHERE disk = ?", identity)
    if numbers != set(range(disk.structures + disk.buildings)):
        yield f"does not have the {disk.structures + disk.buildings:,} props that it was added with"


def _data(_: apsw.Connection, digest: str, data: bytes) -> Iterator[str]:
    if digest_of(data) != digest:
        yield "is not what it was"


def _traces(_: apsw.Connection, disk: str, traces: str) -> tuple[()]:
    traces_from_text(traces)
    return ()


def _prop(db: apsw.Connection, _: str, disk: str, number: int, *row: Any) -> Iterator[str]:
    prop = Prop.from_json(*row[-2:])
    numbers = zip(PropRow.of(prop)[:-2], row[:-2], strict=True)
    # Another machine's sines may differ in the last place.
    if prop.snapshot.id != prop_id(disk, number) or any(abs(a - b) > 1e-6 for a, b in numbers):
        yield "disagrees with its own row"
    for digest in filter(None, {prop.snapshot.model_digest, prop.collision}):
        if not column(db, "SELECT digest FROM disk_files WHERE disk = ? AND digest = ?", disk, digest):
            yield "needs a model that its disk does not have"
