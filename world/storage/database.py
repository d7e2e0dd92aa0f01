"""One SQLite connection, whose failures all become `StoreError`. After the first, it does nothing more."""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import apsw

from world.core.store import StoreError
from world.storage.damage import SQL_FAILURES, Damaged, store_error
from world.storage.files import size_of, wal_of
from world.storage.schema import format_of, migrate
from world.storage.snapshots import BUSY_TIMEOUT_MS

# The log grows for as long as a backup or a check is reading, and is cut back to this afterwards.
_LOG_BYTES_KEPT = 64 << 20
_MOST_PUT_OFF = 128


class Database:
    def __init__(self, path: Path | str) -> None:
        self._path = path
        self._wants_savepoint = False
        self._failed: StoreError | None = None
        self._put_off: dict[Hashable, tuple[str, tuple[Any, ...]]] = {}
        self.rows_found = 0
        try:
            self._db = apsw.Connection(str(path))
        except apsw.Error as error:
            raise store_error(path, error) from error
        try:
            with self._translating_errors():
                if self._db.readonly("main"):
                    raise StoreError(f"{path} is read-only for this user")
                self._db.set_busy_timeout(BUSY_TIMEOUT_MS)
                # Changing the journal mode writes to the file, so first make sure that the file is ours.
                format_of(self._db)
                self._db.pragma("journal_mode", "wal")
                self._db.pragma("synchronous", "full")
                self._db.pragma("journal_size_limit", _LOG_BYTES_KEPT)
                migrate(self._db)
        except BaseException:
            self._db.close()
            raise

    def rows(self, sql: str, *values: Any) -> list[tuple[Any, ...]]:
        # SQLite may have dropped the open transaction, and a later commit would seem to have kept it.
        if self._failed:
            raise self._failed
        if self._put_off:
            self._catch_up()
        try:
            rows = self._db.execute(sql, values).fetchall()
        except SQL_FAILURES as error:
            raise self._failure(error) from error
        self.rows_found += len(rows)
        return rows

    def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def change(self, sql: str, *values: Any) -> None:
        """Joins the open transaction, or begins one."""
        self._begin()
        self.rows(sql, *values)

    def change_soon(self, row: Hashable, sql: str, *values: Any) -> None:
        """As `change`, but made with others like it, ahead of the next statement that does not come this way.

        It must touch only the row that `row` stands for, and make any earlier change put off for that needless.
        """
        if self._failed:
            raise self._failed
        if self._wants_savepoint or not self._put_off:
            self._begin()
        self._put_off[row] = sql, values
        if len(self._put_off) >= _MOST_PUT_OFF:
            self._catch_up()

    def change_each(self, sql: str, rows: list[tuple[Any, ...]]) -> None:
        """As `change`, for each row of values."""
        if rows:
            self.change(sql, *rows[0])
            with self._translating_errors():
                self._db.executemany(sql, rows[1:])

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """It is set at the first change, so that only reading begins no transaction. It does not nest."""
        self._wants_savepoint = True
        try:
            yield
        except StoreError:
            raise
        except BaseException:
            self._end_savepoint("ROLLBACK TO together; RELEASE together")
            raise
        self._end_savepoint("RELEASE together")

    def commit(self) -> None:
        self.rows("COMMIT")

    def damaged(self, flaw: str) -> StoreError:
        """To raise, for a row that SQLite has read and that makes no sense."""
        return self._give_up(Damaged(self._path, flaw))

    def close(self) -> None:
        """Whatever has not been committed is dropped."""
        try:
            self._db.close()
        except apsw.Error as error:
            raise self._failed or store_error(self._path, error) from error

    def _begin(self) -> None:
        if not self._db.in_transaction:
            self.rows("BEGIN IMMEDIATE")
        if self._wants_savepoint:
            self._wants_savepoint = False
            self.rows("SAVEPOINT together")

    def _catch_up(self) -> None:
        by_sql: defaultdict[str, list[tuple[Any, ...]]] = defaultdict(list)
        for sql, values in self._put_off.values():
            by_sql[sql].append(values)
        self._put_off.clear()
        try:
            for sql, rows in by_sql.items():
                self._db.executemany(sql, rows)
        except SQL_FAILURES as error:
            raise self._failure(error) from error
        except Exception as error:
            raise self._give_up(StoreError(f"a change could not be written: {error!r}")) from error

    def _end_savepoint(self, sql: str) -> None:
        if not self._wants_savepoint:
            self.rows(sql)
        self._wants_savepoint = False

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except SQL_FAILURES as error:
            raise self._failure(error) from error

    def _failure(self, error: Exception) -> StoreError:
        if isinstance(error, apsw.IOError) and (number := self._db.system_errno):
            return self._give_up(StoreError(f"{self._path}: {error} ({os.strerror(number)})"))
        return self._give_up(store_error(self._path, error))

    def _give_up(self, failure: StoreError) -> StoreError:
        self._failed = self._failed or failure
        # Closing would copy the log into a file that is damaged, or onto a disk that is failing.
        with suppress(OSError, apsw.Error):
            if size_of(wal_of(Path(self._path))):
                self._db.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
        return self._failed
