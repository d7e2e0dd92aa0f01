"""What holds in every world at every commit. Rows are read one at a time, so that any size of world fits."""

from collections.abc import Iterator

import apsw

from world.storage.invariants import disks, records, relations, things


def broken_invariants(db: apsw.Connection) -> Iterator[str]:
    """For a sound database in the latest format."""
    yield from relations.problems(db)
    yield from records.problems(db)
    yield from disks.problems(db)
    yield from things.problems(db)
