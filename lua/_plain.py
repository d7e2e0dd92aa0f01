"""Plain data on its way out of Lua and into it."""

import math
from collections.abc import Callable
from typing import Any

from lupa.lua55 import lua_type

from lua import limits
from lua._interface import Plain

_LUA_INTEGERS = range(-(2**63), 2**63)
_TABLES_BETWEEN_CHECKS = 16
_SHOWN_KEY_CHARACTERS = 24


class NotPlain(Exception):
    """Says what is wrong; the way to it is filled in while the reader unwinds."""

    def __init__(self, problem: str, *, of_the_whole: bool = False) -> None:
        self.problem = problem
        self.of_the_whole = of_the_whole
        self.keys: list[str | int] = []
        self.tables: list[Any] = []

    def describe(self, root: str, same: Callable[[Any, Any], bool]) -> str:
        """For instance "store.a[2] is a function". `same` compares two tables without metamethods."""
        if self.of_the_whole:
            return f"{root} {self.problem}"
        keys, tables, problem = self.keys[::-1], self.tables[::-1], self.problem
        for depth, table in enumerate(tables):
            if any(same(table, outer) for outer in tables[:depth]):
                keys, problem = keys[:depth], "is a table that contains itself (a cycle)"
                break
        return f"{root}{''.join(map(_step, keys))} {problem}"


def _step(key: str | int) -> str:
    if isinstance(key, int):
        return f"[{key}]"
    shown = key[:_SHOWN_KEY_CHARACTERS]
    return f".{shown}" if shown.isidentifier() else f'["{shown}"]'


class Reader:
    """Copies values out of Lua within one allowance. It reads tables raw, so no script code runs."""

    __slots__ = ("_late", "_tables", "_text_bytes", "values")

    def __init__(self, late: Callable[[], bool]) -> None:
        self._late = late
        self._tables = 0
        self._text_bytes = 0
        self.values = 0

    def read(self, value: Any, depth: int = 0) -> Plain:
        self.values += 1
        if self.values > limits.DATA_VALUES:
            raise NotPlain(f"goes past the limit of {limits.DATA_VALUES:,} values", of_the_whole=True)
        if isinstance(value, bytes):
            return self._text(value, "is not valid UTF-8")
        if value is None or isinstance(value, int):
            return value
        if isinstance(value, float):
            if not math.isfinite(value):
                raise NotPlain("is NaN" if math.isnan(value) else "is infinite")
            return value
        kind = lua_type(value)
        if kind != "table":
            raise NotPlain("is a function" if kind == "function" and not _is_thread(value) else "is a thread")
        return self.table(value, depth)

    def table(self, table: Any, depth: int = 0) -> Plain:
        contents: dict[str | int, Plain] = {}
        try:
            if depth >= limits.DATA_DEPTH:
                raise NotPlain(f"is nested more than {limits.DATA_DEPTH} deep")
            self._tables += 1
            # Walking a table that was once large takes time, however little it holds now.
            if self._tables % _TABLES_BETWEEN_CHECKS == 0 and self._late():
                raise NotPlain("takes too much time to read", of_the_whole=True)
            for raw_key, value in table.items():
                key = self._key(raw_key)
                try:
                    contents[key] = self.read(value, depth + 1)
                except NotPlain as fault:
                    fault.keys.append(key)
                    raise
        except NotPlain as fault:
            fault.tables.append(table)
            raise
        if 1 in contents:
            places = range(1, len(contents) + 1)
            if all(place in contents for place in places):
                return [contents[place] for place in places]
        return contents

    def _key(self, key: Any) -> str | int:
        if isinstance(key, bytes):
            return self._text(key, "has a key that is not valid UTF-8")
        if type(key) is int:
            return key
        raise NotPlain("has a key that is neither a string nor an integer")

    def _text(self, text: bytes, if_invalid: str) -> str:
        self._text_bytes += len(text)
        if self._text_bytes > limits.DATA_TEXT_BYTES:
            raise NotPlain(
                f"goes past the limit of {limits.DATA_TEXT_BYTES >> 20} MiB of text", of_the_whole=True
            )
        try:
            return text.decode()
        except UnicodeDecodeError:
            raise NotPlain(if_invalid) from None


def _is_thread(value: Any) -> bool:
    # lupa presents a coroutine that has not started as a kind of function.
    return type(value).__name__ == "_LuaCoroutineFunction"


class Writer:
    """Makes Lua values of plain data. Nothing but scalars, strings and tables ever comes out of it."""

    __slots__ = ("_runtime", "wrote_zero_byte")

    def __init__(self, runtime: Any) -> None:
        self._runtime = runtime
        self.wrote_zero_byte = False

    def write(self, value: object) -> Any:
        if isinstance(value, str):
            if "\0" in value:
                self.wrote_zero_byte = True
            return value.encode(errors="replace")
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int):
            return int(value) if int(value) in _LUA_INTEGERS else float(value)
        if isinstance(value, float):
            return float(value)
        if isinstance(value, dict):
            return self._runtime.table_from(
                {self.write(key): self.write(item) for key, item in value.items()}
            )
        if isinstance(value, list | tuple):
            return self._runtime.table_from([self.write(item) for item in value])
        raise TypeError(f"a {type(value).__name__} is not plain data")
