"""A glTF binary's two chunks, and its JSON read with every type checked."""

import struct
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import orjson

from protocol.problems import MOST_PROBLEMS, described

T = TypeVar("T")
U = TypeVar("U")

_HEADER = struct.Struct("<4sII")
_CHUNK = struct.Struct("<I4s")


class BadModel(ValueError):
    """Its arguments are problems, each a line."""

    def __str__(self) -> str:
        return "\n".join(self.args)


def each_of(items: Iterable[T], read: Callable[[T], U]) -> list[U]:
    """Reads them all before it raises, so that every problem is told."""
    results: list[U] = []
    problems: list[str] = []
    for item in items:
        try:
            results.append(read(item))
        except BadModel as bad:
            problems += bad.args
            if len(problems) > MOST_PROBLEMS:
                break
    if problems:
        raise BadModel(*dict.fromkeys(problems))
    return results


def chunks_of(data: bytes) -> tuple[bytes, memoryview]:
    """The JSON and the binary chunk, which is empty if there is none."""
    if not data.startswith(b"glTF"):
        raise BadModel(_what_it_is_instead(data))
    if len(data) < _HEADER.size + _CHUNK.size:
        raise BadModel(f"the model is truncated: it has only {len(data)} bytes")
    _, version, length = _HEADER.unpack_from(data)
    if version != 2:
        raise BadModel(f"the model is glTF {version}, and must be glTF 2")
    if length > len(data):
        raise BadModel(f"the model is truncated: it has {len(data):,} of its {length:,} bytes")
    chunks: dict[bytes, memoryview] = {}
    at = _HEADER.size
    # The specification puts these two first, and has any others ignored.
    for _ in range(2):
        if at + _CHUNK.size <= length:
            size, kind = _CHUNK.unpack_from(data, at)
            at += _CHUNK.size + size
            if at > length:
                raise BadModel(f"the model is truncated: a chunk ends at byte {at:,} of {length:,}")
            chunks.setdefault(kind, memoryview(data)[at - size : at])
    if b"JSON" not in chunks:
        raise BadModel("the model has no JSON chunk")
    return bytes(chunks[b"JSON"]), chunks.get(b"BIN\0", memoryview(b""))


def _what_it_is_instead(data: bytes) -> str:
    if b"glTF".startswith(data):
        return f"the model is truncated: it has only {len(data)} bytes"
    if data.startswith(b"version https://git-lfs"):
        return "this is a Git LFS pointer, not the model; run `git lfs pull`"
    if data[:64].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        return "this is glTF as text; export it as a glTF binary (.glb)"
    return "this is not a glTF binary"


class Entry:
    """An object in the JSON, which knows its path. Every method raises `BadModel`."""

    def __init__(self, value: object, path: str) -> None:
        if not isinstance(value, dict):
            raise BadModel(f"{path or 'the JSON'} must be an object, not {described(value)}")
        self._value: dict[str, Any] = value
        self.path = path

    @classmethod
    def parsed(cls, text: bytes) -> "Entry":
        try:
            return cls(orjson.loads(text.rstrip(b"\0").removeprefix(b"\xef\xbb\xbf")), "")
        except orjson.JSONDecodeError as error:
            raise BadModel(f"the model's JSON is damaged: {error}") from None

    def __contains__(self, key: str) -> bool:
        return self._value.get(key) is not None

    def __iter__(self) -> Any:
        return iter(self._value)

    def fault(self, key: str, complaint: str) -> BadModel:
        return BadModel(f"{self._path_of(key)} {complaint}")

    def child(self, key: str) -> "Entry":
        return Entry(self._typed(key, dict, "an object", {}), self._path_of(key))

    def children(self, key: str) -> list["Entry"]:
        path = self._path_of(key)
        return [Entry(each, f"{path}[{index}]") for index, each in enumerate(self._list(key))]

    def text(self, key: str) -> str:
        return self._typed(key, str, "a string")

    def texts(self, key: str) -> list[str]:
        if not all(isinstance(each, str) for each in self._list(key)):
            raise self.fault(key, "must hold only strings")
        return self._list(key)

    def flag(self, key: str) -> bool:
        return self._typed(key, bool, "true or false", False)

    def whole(self, key: str, default: int | None = None) -> int:
        return self._whole(key, self._value[key] if key in self else default)

    def index(self, key: str, among: Sequence[object], default: int | None = None) -> int:
        return self._index(key, self.whole(key, default), among)

    def indices(self, key: str, among: Sequence[object]) -> list[int]:
        return [self._index(key, self._whole(key, each), among) for each in self._list(key)]

    def numbers(self, key: str, default: Sequence[float]) -> Sequence[float]:
        given = self._list(key) if key in self else default
        if len(given) != len(default) or not all(type(each) in (int, float) for each in given):
            raise self.fault(key, f"must be {len(default)} numbers")
        return [float(each) for each in given]

    def _path_of(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key

    def _list(self, key: str) -> list[Any]:
        return self._typed(key, list, "an array", [])

    def _typed(self, key: str, kind: type[T], wanted: str, default: T | None = None) -> T:
        value = self._value[key] if key in self else default
        if not isinstance(value, kind):
            raise self.fault(key, f"must be {wanted}, not {described(value)}")
        return value

    def _whole(self, key: str, value: object) -> int:
        if value is None:
            raise self.fault(key, "is required")
        if (
            isinstance(value, bool)
            or not isinstance(value, int | float)
            or value % 1
            or not 0 <= value < 2**53
        ):
            raise self.fault(key, f"must be a whole number, not {described(value)}")
        return int(value)

    def _index(self, key: str, index: int, among: Sequence[object]) -> int:
        if index >= len(among):
            raise self.fault(key, f"is out of range: it names number {index:,} of only {len(among):,}")
        return index
