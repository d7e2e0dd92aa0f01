"""A design that was read from Dream text, and the lines that it came from."""

import re
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, TypeAlias

from attrs import frozen

from protocol.limits import MAX_NAME_CHARS
from protocol.values import WorldPosition
from world.designs.limits import MAX_IDENTIFIER_CHARS

Words: TypeAlias = dict[str, Any]

_find_names = re.compile(r"'(\w+)'|(\w+\[\d+\])").finditer
_find_words = re.compile(r"\w+").finditer


@frozen(eq=False)
class DreamDesign:
    words: Words
    """In the friendly vocabulary. Each of its includes lacks `design`, which is known once that is saved."""
    line: int
    lines: Mapping[str, int]
    """By a part's id, or an entry such as `motions[0]`."""
    ability_lines: Mapping[str, int]
    """By a word of `capability`, or its component."""
    included: tuple["DreamDesign", ...] = ()

    def described(self, ids: Mapping["DreamDesign", str]) -> Words:
        """As `world_create_design` takes it, given the ids of the designs before it."""
        pairs = zip(self.words.get("includes", ()), self.included, strict=True)
        return self.words | {"includes": [{"design": ids[design], **where} for where, design in pairs]}

    def line_of(self, problem: str) -> int:
        named: Sequence[int | None] = [
            *(self.lines.get(found[1] or found[2]) for found in _find_names(problem)),
            *(self.ability_lines.get(found[0]) for found in _find_words(problem)),
        ]
        return next(filter(None, named), self.line)


class Titles:
    """Hands out names for designs, so that no two of a file's are namesakes."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def fresh(self, name: str, which: str = "") -> str:
        for number in count(1):
            mark = f"{which[:MAX_IDENTIFIER_CHARS]} {number if number > 1 else ''}".strip()
            title = f"{name[: MAX_NAME_CHARS - len(mark) - 3]} ({mark})" if mark else name
            if title.casefold() not in self._taken:
                break
        self._taken.add(title.casefold())
        return title


def rounded(number: float) -> float:
    return round(number, 6) + 0.0


def point_words(at: WorldPosition, factor: float) -> Words:
    return {axis: rounded(getattr(at, axis) * factor) for axis in "xyz"}
