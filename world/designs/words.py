"""Objects in the friendly spelling. One attrs class gives their reader, their writer and their JSON Schema."""

import enum
import math
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar, get_args, get_origin

import attrs

from protocol.problems import MOST_PROBLEMS, choices, described, quoted
from world.designs.limits import Bounds

T = TypeVar("T")

_JSON_TYPES = {bool: "boolean", int: "integer", float: "number", str: "string"}
_EXPECTED = {bool: "true or false", int: "a whole number", float: "a finite number", str: "a string"}
_UNREADABLE: Any = object()


class SnakeCased:
    """An object whose words are spelt as its fields are, rather than in camel case."""

    __slots__ = ()


@attrs.frozen
class _Word:
    name: str
    spelling: str
    kind: Any
    default: Any
    meaning: str
    bounds: Bounds | None
    most: int | None


def word(
    meaning: str, default: Any = attrs.NOTHING, bounds: Bounds | None = None, most: int | None = None
) -> Any:
    """A field. `most` is a string's characters or a list's entries. With no default, it is required."""
    return attrs.field(default=default, kw_only=True, metadata={"word": (meaning, bounds, most)})


def read_words(plain: object, kind: type[T], problems: list[str], subject: str) -> T | None:
    """Adds what is wrong to `problems`. A bad value is left at its default, so that the rest can still be checked.

    None if something that has no default is missing or bad.
    """
    read = _read_object(plain, kind, problems, subject, "")
    return None if read is _UNREADABLE else read


def to_words(value: Any) -> Any:
    """As plain JSON, without the words that are at their defaults."""
    if isinstance(value, tuple):
        return [to_words(each) for each in value]
    if isinstance(value, enum.Enum):
        return _camel_case(value.name)
    if not attrs.has(type(value)):
        return value
    kind: Any = type(value)
    given = ((each, getattr(value, each.name)) for each in _words_of(kind).values())
    return {each.spelling: to_words(held) for each, held in given if held != each.default}


def schema_of(kind: Any) -> dict[str, Any]:
    if get_origin(kind) is tuple:
        return {"type": "array", "items": schema_of(get_args(kind)[0])}
    if get_origin(kind) is Mapping:
        return {"type": "object"}
    if issubclass(kind, enum.Enum):
        return {"type": "string", "enum": list(_members_of(kind))}
    if not attrs.has(kind):
        return {"type": _JSON_TYPES[kind]}
    words = _words_of(kind).values()
    return {
        "type": "object",
        "properties": {each.spelling: _schema_of_word(each) for each in words},
        "required": [each.spelling for each in words if each.default is attrs.NOTHING],
        "additionalProperties": False,
    }


def _schema_of_word(each: _Word) -> dict[str, Any]:
    schema = schema_of(each.kind) | {"description": each.meaning}
    if each.bounds:
        schema |= {"minimum": each.bounds.least, "maximum": each.bounds.most}
    if each.most:
        schema["maxLength" if each.kind is str else "maxItems"] = each.most
    if each.default is None:
        schema["type"] = [schema["type"], "null"]
        schema |= {"enum": [*schema["enum"], None]} if "enum" in schema else {}
    elif isinstance(each.default, str | float | int):
        schema["default"] = to_words(each.default)
    return schema


@cache
def _words_of(kind: Any) -> dict[str, _Word]:
    words = [
        _Word(
            field.name,
            field.name if issubclass(kind, SnakeCased) else _camel_case(field.name),
            _without_none(field.type),
            field.default,
            *field.metadata["word"],
        )
        for field in attrs.fields(kind)
    ]
    return {each.spelling: each for each in words}


@cache
def _members_of(kind: type[enum.Enum]) -> dict[str, enum.Enum]:
    return {_camel_case(member.name): member for member in kind}


def _camel_case(name: str) -> str:
    first, *rest = name.lower().split("_")
    return first + "".join(each.capitalize() for each in rest)


def _without_none(kind: Any) -> Any:
    return get_args(kind)[0] if type(None) in get_args(kind) else kind


def _read_object(plain: object, kind: Any, problems: list[str], subject: str, prefix: str) -> Any:
    # Lua cannot tell an empty list from an empty table.
    if not isinstance(plain, dict) and plain != []:
        return _complain(problems, f"{subject} must be an object, not {described(plain)}")
    words, given, read = _words_of(kind), dict(plain or {}), {}
    for key in [key for key in given if key not in words][:MOST_PROBLEMS]:
        hint = choices(str(key), words) if len(problems) < MOST_PROBLEMS else ""
        hint = f"{hint} " if hint.endswith("?") else ""
        _complain(
            problems,
            f"{subject} has the unknown word {quoted(str(key))}; {hint}its words are {', '.join(words)}",
        )
    is_whole = True
    for spelling, each in words.items():
        value, is_required = given.get(spelling), each.default is attrs.NOTHING
        if value is not None:
            value = _read_word(value, each, problems, f"{prefix}{spelling}")
        elif is_required:
            value = _complain(problems, f"{prefix}{spelling} is required")
        if value is _UNREADABLE:
            is_whole &= not (is_required or get_origin(each.kind) is tuple)
        elif value is not None:
            read[each.name] = value
    return kind(**read) if is_whole else _UNREADABLE


def _read_word(value: Any, each: _Word, problems: list[str], path: str) -> Any:
    if each.most and isinstance(value, str if each.kind is str else list) and len(value) > each.most:
        unit = "characters" if each.kind is str else "entries"
        return _complain(problems, f"{path} has {len(value):,} {unit}, and the limit is {each.most:,}")
    read = _read(value, each.kind, problems, path)
    if each.bounds and read is not _UNREADABLE and read not in each.bounds:
        return _complain(problems, f"{path} is {read:,.10g}, and must be {each.bounds}")
    return read


def _read(value: Any, kind: Any, problems: list[str], path: str) -> Any:
    if kind in _EXPECTED:
        return _read_scalar(value, kind, problems, path)
    if get_origin(kind) is tuple:
        return _read_list(value, get_args(kind)[0], problems, path)
    if get_origin(kind) is Mapping:
        return value if isinstance(value, dict) else _complain(problems, f"{path} must be an object")
    if attrs.has(kind):
        return _read_object(value, kind, problems, path, f"{path}.")
    members = _members_of(kind)
    folded = value.replace("_", "").lower() if isinstance(value, str) else None
    member = next((member for name, member in members.items() if name.lower() == folded), None)
    return member or _complain(
        problems, f"{path} cannot be {described(value)}; it is one of {', '.join(members)}"
    )


def _read_scalar(value: Any, kind: type, problems: list[str], path: str) -> Any:
    if kind in (int, float) and type(value) in (int, float):
        if abs(value) < 1e300 and math.isfinite(value) and kind(value) == float(value):
            return kind(value)
    elif type(value) is kind:
        return value
    return _complain(problems, f"{path} must be {_EXPECTED[kind]}, not {described(value)}")


def _read_list(value: Any, kind: Any, problems: list[str], path: str) -> Any:
    if not isinstance(value, list) and value != {}:
        return _complain(problems, f"{path} must be a list, not {described(value)}")
    entries = []
    for index, entry in enumerate(value):
        name = entry.get("id") if isinstance(entry, dict) else None
        entries.append(
            _read(entry, kind, problems, f"{path}[{quoted(name) if isinstance(name, str) else index}]")
        )
        if len(problems) > MOST_PROBLEMS:
            return _UNREADABLE
    return _UNREADABLE if any(entry is _UNREADABLE for entry in entries) else tuple(entries)


def _complain(problems: list[str], problem: str) -> Any:
    problems.append(problem)
    return _UNREADABLE
