"""Scripts' data as text. It is JSON, but a table with keys that JSON lacks is written as `{"": pairs}`."""

from typing import Any

import orjson


def plain_text(value: Any) -> str:
    """Equal data gives equal text."""
    return orjson.dumps(_paired(value), option=orjson.OPT_SORT_KEYS).decode()


def plain_from(text: str) -> Any:
    value = orjson.loads(text)
    return _unpaired(value) if '{"":' in text else value


def _paired(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_paired(each) for each in value]
    if not isinstance(value, dict):
        return value
    if all(key and isinstance(key, str) for key in value):
        return {key: _paired(each) for key, each in value.items()}
    return {"": [(key, _paired(value[key])) for key in sorted(value, key=repr)]}


def _unpaired(value: Any) -> Any:
    if isinstance(value, list):
        return [_unpaired(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {key: _unpaired(each) for key, each in value.get("") or value.items()}
