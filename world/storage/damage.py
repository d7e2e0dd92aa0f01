"""What is said when a world's file cannot be trusted."""

from pathlib import Path

import apsw

from world.core.store import StoreError


class Damaged(StoreError):
    def __init__(self, path: Path | str, flaw: str) -> None:
        super().__init__(
            f"{path} is damaged ({flaw}); `stillworld check` says more, "
            "and `stillworld restore FILE` puts a backup in its place"
        )
        self.flaw = flaw


SQL_FAILURES = (apsw.Error, UnicodeDecodeError)
"""The second is for stored text that is not text."""


def store_error(path: Path | str, error: Exception) -> StoreError:
    """For one of `SQL_FAILURES`."""
    if isinstance(error, apsw.CorruptError | apsw.NotADBError | UnicodeDecodeError):
        return Damaged(path, str(error))
    return StoreError(f"{path}: {error}")
