"""Changes that are put off, to be made together, behave as if each had been made at once."""

from contextlib import closing

import pytest

from world.core.store import StoreError
from world.storage.database import Database

SET = "REPLACE INTO events VALUES (?, 'kind', ?, 0, NULL)"
CLEAR = "DELETE FROM events WHERE entity = ? AND ? IS NOT NULL"
GET = "SELECT entity, ticks FROM events ORDER BY entity"


def test_they_are_read_undone_and_committed_in_their_order(tmp_path):
    with closing(Database(tmp_path / "world.sqlite")) as db:
        for ticks in range(100):
            db.change_soon("a", SET, "a", ticks)
        with pytest.raises(ZeroDivisionError), db.savepoint():
            db.change_soon("a", SET, "a", -1)
            raise ZeroDivisionError
        db.change_soon("b", SET, "b", 1)
        db.change("DELETE FROM events WHERE entity = 'b'")
        db.change_soon("c", SET, "c", 2)
        for row, first, last in (("c", CLEAR, SET), ("f", SET, CLEAR)):
            db.change_soon(row, first, row, 5)
            db.change_soon(row, last, row, 2)
        assert db.rows(GET) == [("a", 99), ("c", 2)]
        db.change_soon("d", SET, "d", 3)
        db.commit()
        db.change_soon("e", SET, "e", 4)
    with closing(Database(tmp_path / "world.sqlite")) as db:
        assert db.rows(GET) == [("a", 99), ("c", 2), ("d", 3)]


@pytest.mark.parametrize("ticks", ["text", 1 << 70])
def test_one_that_fails_stops_every_commit(ticks):
    with closing(Database(":memory:")) as db:
        db.change_soon("a", SET, "a", ticks)
        for _ in range(2):
            with pytest.raises(StoreError):
                db.commit()
