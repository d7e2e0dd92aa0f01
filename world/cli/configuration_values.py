"""Readers of one value, from TOML or from text. Each raises `ValueError` with words that follow the key's name."""

import enum
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any, NoReturn

from protocol.limits import MAX_NAME_CHARS
from protocol.problems import quoted
from world.cli.durations import read_duration

Reader = Callable[[object], Any]

_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_UNIT_BYTES = {"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "kb": 10**3, "mb": 10**6, "gb": 10**9}
_MOST_BYTES = 1 << 40


def refuse(allowed: str, value: object) -> NoReturn:
    raise ValueError(f"must be {allowed}, not {_shown(value)}")


def read_switch(value: object) -> bool:
    truth = _TRUTHS.get(value.strip().lower()) if isinstance(value, str) else value
    return truth if isinstance(truth, bool) else refuse("true or false", value)


def whole_number(least: int, most: int) -> Reader:
    def read(value: object) -> int:
        number = _number(value)
        if number is None or not least <= number <= most or number % 1:
            refuse(f"a whole number from {least:,} to {most:,}", value)
        return int(number)

    return read


def real_number(least: float, most: float) -> Reader:
    def read(value: object) -> float:
        number = _number(value)
        if number is None or not least <= number <= most:
            refuse(f"a number from {least:,} to {most:,}", value)
        return float(number)

    return read


def seconds(least: float, most: float) -> Reader:
    def read(value: object) -> float:
        duration = _duration(value)
        number = duration.total_seconds() if duration else _number(value)
        if number is None or not least <= number <= most:
            refuse(f"from {least:,} to {most:,} seconds", value)
        return float(number)

    return read


def read_bytes(value: object) -> int:
    number = _number(value)
    if isinstance(value, str) and (size := re.fullmatch(r"([\d.]+) *([kmg]i?b)", value.strip().lower())):
        number = (_number(size[1]) or 0) * _UNIT_BYTES[size[2]]
    if number is None or not 1 <= number <= _MOST_BYTES:
        refuse('a size from 1 byte to 1024 GiB, such as 65536 or "64 MiB"', value)
    return int(number)


def read_period(value: object) -> timedelta:
    duration = _duration(value)
    if duration is None or duration < timedelta(seconds=1):
        refuse('a length of time from 1 second to 100 years, such as "90s", "6h" or "14d"', value)
    return duration


def read_words(value: object) -> str:
    if not (isinstance(value, str) and value.strip().isprintable()):
        refuse("one line of text", value)
    return value.strip()


def read_name(value: object) -> str:
    if not (
        isinstance(value, str) and value.strip() and len(value) <= MAX_NAME_CHARS and value.isprintable()
    ):
        refuse(f"1 to {MAX_NAME_CHARS} printable characters", value)
    return value


def read_path(value: object) -> Path:
    if isinstance(value, str) and value.strip() and "\0" not in value:
        with suppress(RuntimeError):
            return Path(value).expanduser()
    refuse("a path", value)


def one_of(kind: type[enum.StrEnum]) -> Reader:
    def read(value: object) -> enum.StrEnum:
        if isinstance(value, str):
            with suppress(ValueError):
                return kind(value.strip().lower())
        *others, last = kind
        refuse(f"{', '.join(others)} or {last}", value)

    return read


def list_of(read_one: Reader) -> Reader:
    """An array, or text with commas or spaces between its entries."""

    def read(value: object) -> tuple[Any, ...]:
        entries = value.replace(",", " ").split() if isinstance(value, str) else value
        return tuple(map(read_one, entries)) if isinstance(entries, list) else refuse("a list", value)

    return read


def optional(read_one: Reader, *nothings: str) -> Reader:
    """Empty text is None, so that a flag can take back what the file says."""

    def read(value: object) -> Any:
        is_nothing = isinstance(value, str) and value.strip().lower() in ("", *nothings)
        return None if is_nothing else read_one(value)

    return read


def _number(value: object) -> float | None:
    if isinstance(value, str):
        with suppress(ValueError):
            return float(value)
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def _duration(value: object) -> timedelta | None:
    if isinstance(value, str):
        with suppress(ValueError):
            return read_duration(value)
    return None


def _shown(value: object) -> str:
    match value:
        case str():
            return quoted(value)
        case list():
            return "a list"
        case dict():
            return "a table"
        case int() if abs(value) > 10**30:
            return "one so large"
        case _:
            return str(value).lower()
