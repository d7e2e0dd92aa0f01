"""JSON text to wire types and back."""

import contextlib
import json
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar, cast

import attrs
import orjson
from cattrs import Converter
from cattrs.gen import make_dict_unstructure_fn, override

from protocol._readers import find_key, is_generic, kinds_of, make_reader
from protocol._scalars import read_uuid
from protocol.components import Component, Readouts
from protocol.limits import (
    MAX_JSON_COLLECTIONS,
    MAX_JSON_DEPTH,
    MAX_JSON_VALUES,
    MAX_MESSAGE_BYTES,
    PROTOCOL_VERSION,
)
from protocol.messages import ActionRequest, ClientMessage, Hello, ServerMessage
from protocol.problems import WireError
from protocol.snapshots import EntitySnapshot
from protocol.values import Permission, RequestId
from protocol.wire import OMIT_NULL, Tagged, wire_name

T = TypeVar("T")
C = TypeVar("C", bound=Component)

_strict = make_reader(strict=True)
_tolerant = make_reader(strict=False)
_writer = Converter()
_writer_of: Callable[[Any], Callable[[Any], Any]] = cache(_writer.get_unstructure_hook)
_SERVER_TAGS = frozenset(kinds_of(ServerMessage))

_ONE_KIND_OF_BRACKET = bytes.maketrans(b"{}", b"[]")
_NOT_PUNCTUATION = bytes(set(range(256)) - set(b'[]{},"'))
_find_action_tag = re.compile(rb'"type"\s*:\s*"action_request"', re.IGNORECASE).search
_find_request_id = re.compile(rb'"requestid"\s*:\s*"([0-9a-f-]{36})"', re.IGNORECASE).search
_SHORT_BYTES = min(MAX_JSON_COLLECTIONS, MAX_JSON_VALUES)
_TOO_DEEP = f"is nested more than {MAX_JSON_DEPTH} deep"


class _TooMuchToParse(WireError):
    """Raised before any parsing."""


def encode(value: object) -> bytes:
    """Any wire object as UTF-8 JSON. An `orjson.Fragment` in place of a field's value is copied in."""
    return orjson.dumps(_writer_of(value.__class__)(value), option=orjson.OPT_UTC_Z)


def to_plain(value: object) -> Any:
    """Any wire object as dicts and lists, spelled as on the wire."""
    return _writer_of(value.__class__)(value)


def from_plain(value: object, kind: type[T], *, strict: bool = True) -> T:
    """Reads parsed JSON as `kind`, or raises `WireError`. Only a strict reading refuses unknown fields."""
    result: T = _reader_of(cast(Any, kind), strict)(value, kind)
    return result


def decode(text: str | bytes, kind: type[T]) -> T:
    """Reads untrusted JSON text as `kind`, or raises `WireError`."""
    plain, flaw = _parse(text)
    result = from_plain(plain, kind)
    if flaw:
        raise flaw
    return result


def decode_client_message(text: str | bytes) -> ClientMessage:
    """Like `decode`, and a `WireError` carries the `request_id` of a bad `action_request`."""
    try:
        plain, flaw = _parse(text)
    except _TooMuchToParse as error:
        error.request_id = _request_id_unparsed(_utf8(text))
        raise
    try:
        message = from_plain(plain, ClientMessage)
        if flaw:
            raise flaw
    except WireError as error:
        if foreign := _hello_in_another_version(plain):
            return foreign
        error.request_id = _request_id(plain)
        raise
    return message


def decode_server_message(text: str | bytes) -> ServerMessage | None:
    """Reads what a server sent. None is a kind of message that is newer than this package."""
    plain = orjson.loads(text)
    return from_plain(plain, ServerMessage, strict=False) if plain.get("type") in _SERVER_TAGS else None


def component(entity: EntitySnapshot, kind: type[C]) -> C | None:
    """One of a snapshot's components as its type, if the entity has it."""
    plain = entity.components.get(kind.key)
    return None if plain is None else from_plain(plain, kind, strict=False)


@cache
def _reader_of(kind: Any, strict: bool) -> Callable[[Any, Any], Any]:
    return (_strict if strict else _tolerant).get_structure_hook(kind)


def _utf8(text: str | bytes) -> bytes:
    return text.encode(errors="surrogatepass") if isinstance(text, str) else text


def _parse(text: str | bytes) -> tuple[Any, WireError | None]:
    """The parsed value, and a flaw to report if reading it finds nothing more exact to say."""
    data = _utf8(text)
    if len(data) > MAX_MESSAGE_BYTES:
        raise WireError.of(f"is {len(data):,} bytes, and the limit is {MAX_MESSAGE_BYTES >> 20} MiB")
    is_plainly_small = len(data) < _SHORT_BYTES and data.count(b"{") + data.count(b"[") <= MAX_JSON_DEPTH
    too_deep = None if is_plainly_small else _weigh(data)
    try:
        return orjson.loads(data), too_deep
    except orjson.JSONDecodeError as error:
        flaw = too_deep or WireError.of(f"is not valid JSON: {error.msg} at character {error.pos}")
    if too_deep:
        raise too_deep
    try:
        # The standard library reads NaN and 1e999, which lets the refusal name the field.
        return json.loads(data), flaw
    except (ValueError, RecursionError):
        raise flaw from None


def _weigh(data: bytes) -> WireError | None:
    """Raises if there is too much to parse. Being too deep is returned."""
    punctuation = _punctuation_outside_strings(data)
    brackets = punctuation.translate(None, b",")
    count = brackets.count(b"[")
    if count > MAX_JSON_COLLECTIONS:
        too_many = f"holds {count:,} objects and arrays, and the limit is {MAX_JSON_COLLECTIONS:,}"
        raise _TooMuchToParse.of(_TOO_DEEP if _is_too_deep(brackets[:MAX_JSON_COLLECTIONS]) else too_many)
    if (count := len(punctuation) - len(brackets) + 1) > MAX_JSON_VALUES:
        raise _TooMuchToParse.of(f"holds {count:,} values, and the limit is {MAX_JSON_VALUES:,}")
    return WireError.of(_TOO_DEEP) if _is_too_deep(brackets) else None


def _punctuation_outside_strings(data: bytes) -> bytes:
    """Commas and brackets, with braces turned into square brackets."""
    if b"\\" in data:
        data = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    # Dropping two quotes in a row moves nothing into a string or out of one, and leaves little to split.
    marks = data.translate(_ONE_KIND_OF_BRACKET, _NOT_PUNCTUATION).replace(b'""', b"")
    return b"".join(marks.split(b'"')[::2])


def _is_too_deep(brackets: bytes) -> bool:
    if len(brackets) <= MAX_JSON_DEPTH:
        return False
    if b"[" * (MAX_JSON_DEPTH + 1) in brackets:
        return True
    for _ in range(MAX_JSON_DEPTH):
        brackets = brackets.replace(b"[]", b"")
    return b"[]" in brackets


def _is_tagged(plain: Any, tag: str) -> bool:
    given = find_key(plain, "type") if isinstance(plain, dict) else None
    return isinstance(given, str) and given.lower() == tag


def _hello_in_another_version(plain: Any) -> Hello | None:
    """Its version alone, since its other fields mean nothing to us and the version is what to refuse."""
    if _is_tagged(plain, Hello.tag):
        version = find_key(plain, "protocolversion")
        if type(version) is int and version != PROTOCOL_VERSION:
            return Hello(version)
    return None


def _request_id(plain: Any) -> RequestId | None:
    if _is_tagged(plain, ActionRequest.tag):
        with contextlib.suppress(WireError):
            return RequestId(read_uuid(find_key(plain, "requestid"), RequestId))
    return None


def _request_id_unparsed(data: bytes) -> RequestId | None:
    if _find_action_tag(data) and (found := _find_request_id(data)):
        with contextlib.suppress(WireError):
            return RequestId(read_uuid(found[1].decode(), RequestId))
    return None


def _object_writer(kind: Any) -> Callable[[Any], Any]:
    spellings: dict[str, Any] = {
        field.name: override(rename=wire_name(field.name), omit_if_default=OMIT_NULL in field.metadata)
        for field in attrs.fields(kind)
    }
    write_fields = make_dict_unstructure_fn(kind, _writer, **spellings)
    derived = [(name, wire_name(name)) for name in getattr(kind, "derived", ())]
    if issubclass(kind, Tagged):
        return lambda value: {kind.tag_key: kind.tag, **write_fields(value)}

    def write_with_derived(value: Any) -> Any:
        plain = write_fields(value)
        for name, key in derived:
            item = getattr(value, name)
            plain[key] = item if type(item) is bool else to_plain(item)
        return plain

    return write_with_derived if derived else write_fields


def _passing_fragments(write: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda value: value if type(value) is orjson.Fragment else write(value)


def _is_family(kind: Any) -> bool:
    return isinstance(kind, type) and kind.__base__ is Tagged


_writer.register_unstructure_hook_factory(attrs.has, lambda kind: _passing_fragments(_object_writer(kind)))
_writer.register_unstructure_hook_func(_is_family, to_plain)
_writer.register_unstructure_hook_func(
    is_generic(Mapping),
    lambda items: {key: to_plain(item) for key, item in items.items()},
)
_writer.register_unstructure_hook(Permission, str)
_writer.register_unstructure_hook(Readouts, lambda readouts: to_plain(dict(readouts.by_key)))
