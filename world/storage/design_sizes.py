"""Whether an account's designs fill its quota."""

from protocol.values import BlueprintId, OwnerId
from world.storage.database import Database
from world.storage.rows import WITH_THEIR_AGENTS

_MOST_ACCOUNTS_KNOWN = 4096


class DesignSizes:
    """An account's are counted again only when all that anybody has written since could have filled it."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._written_bytes = 0
        self._less_written: dict[OwnerId, int] = {}
        """Each account's bytes when it was counted, less `_written_bytes` then."""

    def note_written(self, *texts: str) -> None:
        self._written_bytes += sum(len(text.encode()) for text in texts)

    def forget(self) -> None:
        self._less_written.clear()

    def reach(self, account: OwnerId, most_bytes: int, but: BlueprintId | None) -> bool:
        if account in self._less_written and self._less_written[account] + self._written_bytes < most_bytes:
            return False
        sql = f"""SELECT total(size), total(size) FILTER (WHERE id = ?2) FROM (
                      SELECT id, octet_length(definition) AS size FROM designs WHERE creator {WITH_THEIR_AGENTS}
                      UNION ALL SELECT design, octet_length(svg) FROM material_uses
                          CROSS JOIN materials ON materials.id = material
                          WHERE +design IN (SELECT id FROM designs WHERE creator {WITH_THEIR_AGENTS}))"""
        [(total, left_out)] = self._db.rows(sql, account, but)
        if len(self._less_written) >= _MOST_ACCOUNTS_KNOWN:
            self.forget()
        self._less_written[account] = int(total) - self._written_bytes
        return bool(total - left_out >= most_bytes)
