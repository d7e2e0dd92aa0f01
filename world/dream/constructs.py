"""A statement once its arithmetic is done, whose arguments are asked for by what they should be."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import TypeAlias

from attrs import frozen

from protocol.problems import choices, quoted
from world.designs.fields import check_hex_colour
from world.dream.syntax import Token
from world.text.decoding import Mistake

UNITS_PER_M = 10
LEAST_SIZE = 1e-6


@frozen
class Word:
    """A bare name. In `axis=x` it is itself, though there may be a `let x` too."""

    text: str
    meaning: "Value | None"


Value: TypeAlias = "float | Word | Token | Construct | tuple[Value, ...]"


@frozen
class Construct:
    """Each reader raises `Mistake`. An argument with no default is required."""

    kind: str
    name: str
    line: int
    arguments: Mapping[str, tuple[Value, int]]
    """Each with its own line."""
    body: tuple["Construct", ...] = ()

    def __contains__(self, key: str) -> bool:
        return key in self.arguments

    def each(self, kind: str) -> Iterator["Construct"]:
        return (each for each in self.body if each.kind == kind)

    def only(self, kind: str) -> "Construct | None":
        found = list(self.each(kind))
        if len(found) > 1:
            raise found[1].mistake(f"there is one already, on line {found[0].line}")
        return found[0] if found else None

    def mistake(self, words: str, key: str = "") -> Mistake:
        subject = f"{self.kind} {quoted(self.name)}" if self.name else self.kind
        return Mistake(f"{subject}: {words}", self.arguments[key][1] if key in self else self.line)

    def number(self, key: str, default: float | None = None, *, least: float | None = None) -> float:
        if key not in self and default is not None:
            return default
        number = self._as_number(key, self._given(key), "a number")
        if least is not None and number < least:
            bound = "above 0" if least == LEAST_SIZE else f"at least {least:g}"
            raise self.mistake(f"{key} is {number:g}, and must be {bound}", key)
        return number

    def metres(self, key: str, default: float | None = None) -> float:
        return self.number(key, default) / UNITS_PER_M

    def numbers(self, key: str, count: int, default: float | None = None) -> tuple[float, ...]:
        if key not in self and default is not None:
            return (default,) * count
        row, wanted = meant(self._given(key)), f"{count} numbers in [ ]"
        if not (isinstance(row, tuple) and len(row) == count):
            raise self.mistake(f"{key} must be {wanted}", key)
        return tuple(self._as_number(key, each, wanted) for each in row)

    def word(self, key: str, known: Collection[str] | None = None, default: str | None = None) -> str:
        if key not in self and default is not None:
            return default
        if not isinstance(word := self._given(key), Word):
            raise self.mistake(f"{key} must be a name, without quotes", key)
        if known is not None and word.text not in known:
            fault = "is not declared" if key in ("material", "object", "route") else "is not supported"
            raise self.mistake(f"the {key} {quoted(word.text)} {fault}; {choices(word.text, known)}", key)
        return word.text

    def text(self, key: str, default: str) -> str:
        if key not in self:
            return default
        token = meant(self._given(key))
        if not (isinstance(token, Token) and token.kind == "text"):
            raise self.mistake(f"{key} must be text in double quotes", key)
        return re.sub(r'\\(["\\])', r"\1", token.text[1:-1])

    def colours(self, key: str) -> list[str]:
        row = meant(self._given(key))
        entries = [meant(each) for each in row] if isinstance(row, tuple) else []
        colours = [each.text.lower() for each in entries if isinstance(each, Token) and each.kind == "colour"]
        if not colours or len(colours) < len(entries):
            raise self.mistake(f"{key} must be colours in [ ], such as [#8a5a2b,#5c3b1c]", key)
        for colour in colours:
            for complaint in check_hex_colour(colour):
                raise self.mistake(f"one of its {key} {complaint}", key)
        return colours

    def motion(self) -> "Construct | None":
        if "motion" not in self:
            return None
        if not isinstance(motion := self._given("motion"), Construct):
            raise self.mistake("motion must be swing(…), spin(…) or open(…)", "motion")
        return motion

    def _given(self, key: str) -> Value:
        if key not in self:
            raise self.mistake(f"{key} is missing")
        return self.arguments[key][0]

    def _as_number(self, key: str, value: Value, wanted: str) -> float:
        if isinstance(value := meant(value), Word):
            raise self.mistake(undefined(value), key)
        if not isinstance(value, float):
            raise self.mistake(f"{key} must be {wanted}", key)
        return value


def meant(value: Value) -> Value:
    return value.meaning if isinstance(value, Word) and value.meaning is not None else value


def undefined(word: Word) -> str:
    return f"{quoted(word.text)} has no value; give it one first, with `let`"
