"""Making a reply fit its limit."""

from collections.abc import Mapping
from typing import Any

import orjson

from world.tools.kit import MOST_REPLY_CHARS, Reply


def size(value: object) -> int:
    return len(orjson.dumps(value))


def bounded(data: Mapping[str, Any], most_chars: int = MOST_REPLY_CHARS) -> Mapping[str, Any]:
    """Cuts the longest lists and strings, and says so where it does, until the reply fits."""
    most_entries, cut = 256, data
    while size(cut) > most_chars and most_entries:
        cut, most_entries = _cut(data, most_entries), most_entries // 2
    return cut


def _cut(value: Any, most_entries: int) -> Any:
    if isinstance(value, str):
        return Reply.clipped(value, most_entries * 128)
    if isinstance(value, dict):
        kept = {key: _cut(each, most_entries) for key, each in list(value.items())[: max(most_entries, 32)]}
        return kept | ({"…": f"{len(value) - len(kept):,} more"} if len(kept) < len(value) else {})
    if isinstance(value, list | tuple):
        more = [f"… ({len(value) - most_entries:,} more)"] if len(value) > most_entries else []
        return [*(_cut(each, most_entries) for each in value[:most_entries]), *more]
    return value
