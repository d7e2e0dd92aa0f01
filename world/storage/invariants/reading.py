"""Judging a table's rows, any of which may be nonsense."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import apsw

_MOST_CAUSE_CHARS = 200


def each_row(db: apsw.Connection, noun: str, sql: str, judge: Callable[..., Iterable[str]]) -> Iterator[str]:
    """`judge` is given a row's columns, of which the first names it."""
    for row in db.execute(sql):
        try:
            problems = list(judge(*row))
        except apsw.Error:
            raise
        except Exception as error:
            problems = [f"cannot be read: {cause_of(error)}"]
        yield from (f"{noun} {row[0]} {problem}" for problem in problems)


def column(db: apsw.Connection, sql: str, *values: Any) -> set[Any]:
    return {value for (value,) in db.execute(sql, values)}


def cause_of(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"[:_MOST_CAUSE_CHARS]
