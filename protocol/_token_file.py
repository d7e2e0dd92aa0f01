"""A file that keeps an account's token between runs."""

import os
from pathlib import Path


def read_token(path: Path) -> str | None:
    """The last token in the file, which is made now so that a new token is sure of somewhere to go."""
    path.touch(mode=0o600)
    words = path.read_text(encoding="utf-8-sig").split()
    return words[-1] if words else None


def keep_token(path: Path, token: str) -> None:
    """Appends, because an earlier token may be the only key to an account in another world."""
    with path.open("a", encoding="utf-8") as file:
        file.write(f"\n{token}\n" if file.tell() else f"{token}\n")
        file.flush()
        os.fsync(file.fileno())
