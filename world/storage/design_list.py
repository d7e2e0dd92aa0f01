"""The newest version in each line of designs. It is read once, and then only the lines that have changed are."""

from bisect import bisect_left, insort

from protocol.blueprints import BlueprintSummary
from protocol.values import BlueprintId
from world.designs.shipped import shipped_designs
from world.storage.database import Database

# Beside max(), SQLite takes the other columns from the row that has the maximum.
_SUMMARIES = "SELECT line, id, name, max(version), creator, part_count, entity_type, count(*) FROM designs"
_MOST_CHANGED_LINES = 1_000
"""Past this, all are read again."""

_Entry = tuple[str, bool, BlueprintId, BlueprintSummary]
"""Sorts by name, with a shipped design before any namesake, since clients take the first."""


class DesignList:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._by_line: dict[BlueprintId, _Entry] = {}
        self._by_name: dict[str, list[_Entry]] = {}
        self._in_order: list[_Entry] = []
        self._changed: set[BlueprintId] | None = None
        """None when all must be read."""
        self.changes_noted = 0

    def every(self) -> list[BlueprintSummary]:
        self._catch_up()
        return [entry[-1] for entry in self._in_order]

    def named(self, name: str) -> list[BlueprintSummary]:
        self._catch_up()
        return [entry[-1] for entry in self._by_name.get(name.casefold(), ())]

    def note_changed(self, line: BlueprintId) -> None:
        if self._changed is not None and len(self._changed) < _MOST_CHANGED_LINES:
            self._changed.add(line)
            self.changes_noted += 1
        else:
            self.note_all_changed()

    def note_all_changed(self) -> None:
        self._changed = None
        self.changes_noted += 1

    def _catch_up(self) -> None:
        if self._changed is None:
            self._by_line = self._read("true")
            self._in_order, self._by_name = sorted(self._by_line.values()), {}
            for entry in self._in_order:
                self._by_name.setdefault(entry[0].casefold(), []).append(entry)
        for line in self._changed or ():
            if old := self._by_line.pop(line, None):
                self._strike(old)
            if new := self._read("line = ?", line).get(line):
                self._by_line[line] = new
                insort(self._in_order, new)
                insort(self._by_name.setdefault(new[0].casefold(), []), new)
        self._changed = set()

    def _strike(self, entry: _Entry) -> None:
        name = entry[0].casefold()
        for entries in (self._in_order, self._by_name[name]):
            del entries[bisect_left(entries, entry[:-1])]
        if not self._by_name[name]:
            del self._by_name[name]

    def _read(self, condition: str, *values: str) -> dict[BlueprintId, _Entry]:
        shipped = {each.id for each in shipped_designs()}
        rows = self._db.rows(f"{_SUMMARIES} WHERE {condition} GROUP BY line", *values)
        summaries = ((line, BlueprintSummary(*row)) for line, *row in rows)
        return {line: (each.name, line not in shipped, each.id, each) for line, each in summaries}
