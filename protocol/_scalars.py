"""Strict readers for single values. Left alone, cattrs would read "false" as True and 3.9 as 3."""

import enum
import math
import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

import orjson

from protocol.problems import WireError, choices, described, quoted
from protocol.values import Permission

Reader = Callable[[Any, Any], Any]

_UUID = "[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}"
_is_uuid = re.compile(_UUID).fullmatch
_is_owner = re.compile(f"world|(player|agent):{_UUID}").fullmatch
_PERMISSIONS = {name.capitalize(): member for name, member in Permission.__members__.items()}


def mistyped(expected: str, value: object) -> WireError:
    return WireError.of(f"must be {expected}, not {described(value)}")


def read_bool(value: Any, _: Any) -> bool:
    if type(value) is bool:
        return value
    raise mistyped("true or false", value)


def read_str(value: Any, _: Any) -> str:
    if type(value) is str:
        return value
    raise mistyped("a string", value)


def read_int(value: Any, _: Any) -> int:
    if type(value) is int and -(2**63) <= value < 2**63:
        return value
    if type(value) is float and value.is_integer() and abs(value) < 2**53:
        return int(value)
    raise mistyped("a whole number within 64 bits", value)


def read_float(value: Any, _: Any) -> float:
    if type(value) is float and math.isfinite(value):
        return value
    if type(value) is int and abs(value) < 1e308:
        return float(value)
    raise mistyped("a finite number", value)


def read_uuid(value: Any, _: Any) -> str:
    if type(value) is str and _is_uuid(lowered := value.lower()):
        return lowered
    raise mistyped("a UUID", value)


def read_owner(value: Any, _: Any) -> str:
    if type(value) is str and _is_owner(lowered := value.lower()):
        return lowered
    raise mistyped("world, player:<uuid> or agent:<uuid>", value)


def read_timestamp(value: Any, _: Any) -> datetime:
    try:
        return datetime.fromisoformat(value)
    except (TypeError, ValueError):
        raise mistyped("an ISO 8601 timestamp", value) from None


def read_nonce(value: Any, _: Any) -> Any:
    if value is None or type(value) is int or (type(value) is str and len(value) <= 256):
        return value
    if type(value) is float:
        return read_float(value, float)
    raise mistyped("a number, or a string of at most 256 characters", value)


def read_json_text(value: Any, _: Any) -> str:
    if type(value) is str:
        return value
    if type(value) is not dict:
        raise mistyped("a JSON object, or one written as a string", value)
    try:
        text = orjson.dumps(value)
    except orjson.JSONEncodeError:
        text = b"null"
    # orjson writes NaN as null, which would turn a bad number into a default.
    if b"null" in text and orjson.loads(text) != value:
        raise WireError.of("must hold only finite numbers and valid text")
    return text.decode()


def read_permission(value: Any, _: Any) -> Permission:
    names = value.split(",") if type(value) is str else value
    if type(names) is not list or len(names) > 64 or not all(type(name) is str for name in names):
        raise mistyped("permission names, joined by commas or in an array", value)
    held = Permission.NONE
    for name in names:
        member = _PERMISSIONS.get(name.strip().capitalize())
        if member is None:
            raise WireError.of(f"names an unknown permission {quoted(name)}; {choices(name, _PERMISSIONS)}")
        held |= member
    return held


def member_reader(closed_set: type[enum.StrEnum], *, keep_unknown: bool = False) -> Reader:
    members = {member.lower(): member for member in closed_set}

    def read_member(value: Any, _: Any) -> str:
        member = members.get(read_str(value, str).lower())
        if member is not None:
            return member
        if keep_unknown:
            return str(value)
        raise WireError.of(f"cannot be {quoted(value)}; {choices(value, closed_set)}")

    return read_member
