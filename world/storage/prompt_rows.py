"""Prompts that are waiting, as rows."""

from typing import Literal

import orjson

from protocol.codec import encode, from_plain
from protocol.values import PromptId
from world.core.records import Prompt
from world.storage.database import Database


def prompts_where(db: Database, column: Literal["id", "asker", "asked"], value: str) -> list[Prompt]:
    """Oldest first."""
    records = db.column(f"SELECT record FROM prompts WHERE {column} = ? ORDER BY rowid", value)
    return [from_plain(orjson.loads(record), Prompt, strict=False) for record in records]


def write_prompt(db: Database, identity: PromptId, prompt: Prompt | None) -> None:
    db.change("DELETE FROM prompts WHERE id = ?", identity)
    if prompt is not None:
        db.change(
            "INSERT INTO prompts VALUES (?, ?, ?, ?)",
            identity,
            prompt.asking.party,
            prompt.to,
            encode(prompt).decode(),
        )
