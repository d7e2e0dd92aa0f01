"""The core's `JournalStore`. Triggers keep each share's size, so that it is undone with the rows."""

import heapq
from collections import Counter
from collections.abc import Iterator
from typing import Any

from attrs import astuple

from protocol.values import BlueprintId, OwnerId
from world.core.journal import Deed, Demolition, Entry, JournalChanges, Kind, Retention
from world.storage.database import Database
from world.storage.deed_text import deed_from_text, deed_text

_COLUMNS = "number, real_s, serial, actor, account, concerns, is_scripted, kind, subject, key"
_ROW_BYTES = 360
"""About what an entry takes on disk, with its indexes, besides its deed."""
_PAGE = 128
_DROPPED_AT_ONCE = 16
"""Besides as many as have just been written, so that dropping always gains on writing."""
_LOOKS_AT_AGE_EVERY_S = 60


class JournalRows:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._written = 0
        self._most_bytes = int(db.value("SELECT total(bytes) FROM journal_shares"))
        """No less than it holds. Only when this is over the limit are the shares read."""
        self._next_look_s = 0.0

    def last_number(self) -> int:
        return int(self._db.value("SELECT max(number) FROM journal") or 0)

    def entry(self, number: int) -> Entry | None:
        return self._first("number = ?", number)

    def deed(self, entry: Entry) -> Deed:
        return deed_from_text(
            entry.kind, self._db.value("SELECT deed FROM journal WHERE number = ?", entry.number)
        )

    def about(self, subject: str) -> Iterator[Entry]:
        order = f"ORDER BY key DESC, number DESC LIMIT {_PAGE}"
        page = self._where(f"subject = ? {order}", subject)
        while page:
            yield from page
            key, number = page[-1].key, page[-1].number
            page = self._where(f"subject = ? AND key = ? AND number < ? {order}", subject, key, number)
            page = page or self._where(f"subject = ? AND key < ? {order}", subject, key)

    def latest_by_others(
        self, than: OwnerId, subject: str, kind: Kind, key: str | None = None
    ) -> Entry | None:
        condition = "subject = ? AND kind = ? AND ? NOT IN (actor, account)"
        if key is None:
            return self._first(f"{condition} ORDER BY number DESC", subject, kind, than)
        return self._first(f"{condition} AND key = ? ORDER BY number DESC", subject, kind, than, key)

    def latest(self, subject: str, key: str = "") -> Entry | None:
        return self._first("subject = ? AND key = ? ORDER BY number DESC", subject, key)

    def beginning(self, subject: str) -> Entry | None:
        first = self._first("subject = ? AND key = '' ORDER BY number", subject)
        return first if first and first.kind in (Kind.BUILT, Kind.CLAIMED) else None

    def newest_first(self, account: OwnerId) -> Iterator[Entry]:
        shares = self._db.column("SELECT concerns FROM journal_shares WHERE account = ? AND bytes", account)
        pages = (self._share_newest_first(account, concerns) for concerns in shares)
        return heapq.merge(*pages, key=lambda entry: -entry.number)

    def last_needing(self, blueprint: BlueprintId) -> Entry | None:
        return self._first("number = (SELECT max(entry) FROM journal_designs WHERE blueprint = ?)", blueprint)

    def dropped_until_s(self, account: OwnerId) -> float | None:
        until_s: float | None = self._db.value(
            "SELECT max(dropped_s) FROM journal_shares WHERE account = ?", account
        )
        return until_s

    def shares(self) -> dict[tuple[OwnerId, OwnerId], int]:
        rows = self._db.rows("SELECT account, concerns, bytes FROM journal_shares WHERE bytes")
        return {(account, concerns): size for account, concerns, size in rows}

    def write(self, changes: JournalChanges) -> None:
        for number, written in changes.items():
            if written is None:
                self._db.change("DELETE FROM journal WHERE number = ?", number)
                continue
            entry, deed = written
            text = deed_text(deed)
            size = _ROW_BYTES + len(text.encode())
            sql = "INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            self._db.change(sql, *astuple(entry, recurse=False), size, text)
            if isinstance(deed, Demolition):
                for blueprint in {each.entity.blueprint for each in deed.remains}:
                    self._db.change("INSERT INTO journal_designs VALUES (?, ?)", number, blueprint)
            self._written += 1
            self._most_bytes += size

    def prune(self, retention: Retention, now_s: float) -> None:
        most, self._written = _DROPPED_AT_ONCE + self._written, 0
        if now_s >= self._next_look_s:
            oldest = self._where("true ORDER BY number LIMIT ?", most)
            expired = [entry for entry in oldest if entry.real_s < now_s - retention.keep.total_seconds()]
            for entry in expired:
                self._drop(entry)
            if len(expired) < most:
                self._next_look_s = now_s + _LOOKS_AT_AGE_EVERY_S
        if self._most_bytes > (limit := retention.megabytes << 20):
            self._shrink(limit, most)

    def _shrink(self, limit: int, most: int) -> None:
        """From the account that holds most, and of that from its largest share, so that churn drops only churn."""
        shares, accounts = self.shares(), Counter[OwnerId]()
        for (account, _), size in shares.items():
            accounts[account] += size
        self._most_bytes = accounts.total()
        for _ in range(most):
            if self._most_bytes <= limit:
                return
            [(account, _)] = accounts.most_common(1)
            share = max((each for each in shares if each[0] == account), key=shares.__getitem__)
            [entry] = self._where("account = ? AND concerns = ? ORDER BY number LIMIT 1", *share)
            size = self._drop(entry)
            shares[share] -= size
            accounts[account] -= size
            self._most_bytes -= size

    def _drop(self, entry: Entry) -> int:
        size: int = self._db.value("SELECT bytes FROM journal WHERE number = ?", entry.number)
        self._db.change("DELETE FROM journal WHERE number = ?", entry.number)
        if entry.kind is not Kind.REDESIGNED:
            sql = "UPDATE journal_shares SET dropped_s = ? WHERE account = ? AND concerns = ?"
            self._db.change(sql, entry.real_s, entry.account, entry.concerns)
        return size

    def _share_newest_first(self, account: OwnerId, concerns: OwnerId) -> Iterator[Entry]:
        below = self.last_number() + 1
        condition = "account = ? AND concerns = ? AND number < ? ORDER BY number DESC LIMIT ?"
        while page := self._where(condition, account, concerns, below, _PAGE):
            yield from page
            below = page[-1].number

    def _first(self, condition: str, *values: Any) -> Entry | None:
        return next(iter(self._where(f"{condition} LIMIT 1", *values)), None)

    def _where(self, condition: str, *values: Any) -> list[Entry]:
        rows = self._db.rows(f"SELECT {_COLUMNS} FROM journal WHERE {condition}", *values)
        return [
            Entry(number, real_s, serial, actor, account, concerns, bool(scripted), Kind(kind), subject, key)
            for number, real_s, serial, actor, account, concerns, scripted, kind, subject, key in rows
        ]
