"""One SQLite connection, whose failures all become `StoreError`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import apsw

from world.core.store import StoreError
from world.storage.schema import format_of, migrate

_BUSY_TIMEOUT_MS = 5_000


class Database:
    def __init__(self, path: Path | str) -> None:
        self._path = path
        self._wants_savepoint = False
        with self._translating_errors():
            self._db = apsw.Connection(str(path))
            try:
                self._db.set_busy_timeout(_BUSY_TIMEOUT_MS)
                # Changing the journal mode writes to the file, so first make sure that the file is ours.
                format_of(self._db)
                self._db.pragma("journal_mode", "wal")
                self._db.pragma("synchronous", "full")
                migrate(self._db)
            except BaseException:
                self._db.close()
                raise

    def rows(self, sql: str, *values: Any) -> list[tuple[Any, ...]]:
        try:
            return self._db.execute(sql, values).fetchall()
        except apsw.Error as error:
            raise self._failure(error) from error

    def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def change(self, sql: str, *values: Any) -> None:
        """Joins the open transaction, or begins one."""
        if not self._db.in_transaction:
            self.rows("BEGIN IMMEDIATE")
        if self._wants_savepoint:
            self._wants_savepoint = False
            self.rows("SAVEPOINT together")
        self.rows(sql, *values)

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

    def close(self) -> None:
        """Whatever has not been committed is dropped."""
        with self._translating_errors():
            self._db.close()

    def _end_savepoint(self, sql: str) -> None:
        if not self._wants_savepoint:
            self.rows(sql)
        self._wants_savepoint = False

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except apsw.Error as error:
            raise self._failure(error) from error

    def _failure(self, error: apsw.Error) -> StoreError:
        return StoreError(f"{self._path}: {error}")
