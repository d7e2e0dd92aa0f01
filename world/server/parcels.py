"""Pickling in pieces. The largest design takes a tenth of a second each way, for which nobody should wait."""

import io
import pickle
from collections.abc import Generator
from typing import Any, TypeVar

from attrs import frozen

from protocol.blueprints import AssetPart

T = TypeVar("T")

_ITEMS_IN_A_PIECE = 4
# Longer than a model's tuple of pieces, which share their designs and so must be pickled together.
_LONG_TUPLE = 1_024
_LONG_TEXT = 64 * 1024


@frozen
class Parcel:
    outline: bytes
    """The value, with a number in place of each thing that was set aside."""
    set_aside: list[list[bytes] | str | bytes]
    """A tuple that may be heavy, as pickled pieces, or a long text, which is not worth another copy."""

    @property
    def size_bytes(self) -> int:
        sizes = (sum(map(len, each)) if isinstance(each, list) else len(each) for each in self.set_aside)
        return len(self.outline) + sum(sizes)


class _Packer(pickle.Pickler):
    def __init__(self, outline: io.BytesIO) -> None:
        super().__init__(outline)
        self.set_aside: list[Any] = []
        self._numbers: dict[int, int] = {}

    def persistent_id(self, item: object) -> int | None:
        if not _is_set_aside(item):
            return None
        if id(item) not in self._numbers:
            self._numbers[id(item)] = len(self.set_aside)
            self.set_aside.append(item)
        return self._numbers[id(item)]


class _Unpacker(pickle.Unpickler):
    def __init__(self, outline: bytes, set_aside: list[object]) -> None:
        super().__init__(io.BytesIO(outline))
        self._set_aside = set_aside

    def persistent_load(self, number: int) -> object:
        return self._set_aside[number]


def pack(value: object) -> Generator[None, None, Parcel]:
    packer = _Packer(outline := io.BytesIO())
    packer.dump(value)
    packed: list[list[bytes] | str | bytes] = []
    for item in packer.set_aside:
        packed.append((yield from _in_pieces(item)) if isinstance(item, tuple) else item)
    return Parcel(outline.getvalue(), packed)


def unpack(parcel: Parcel) -> Generator[None, None, Any]:
    set_aside: list[object] = []
    for item in parcel.set_aside:
        set_aside.append((yield from _from_pieces(item)) if isinstance(item, list) else item)
    return _Unpacker(parcel.outline, set_aside).load()


def in_one_go(pieces: Generator[None, None, T]) -> T:
    try:
        while True:
            next(pieces)
    except StopIteration as finished:
        result: T = finished.value
        return result


def _is_set_aside(item: Any) -> bool:
    if type(item) is tuple:
        return len(item) >= _LONG_TUPLE or (bool(item) and type(item[0]) is AssetPart)
    return type(item) in (str, bytes) and len(item) >= _LONG_TEXT


def _in_pieces(items: tuple[object, ...]) -> Generator[None, None, list[bytes]]:
    pieces = []
    for start in range(0, len(items), _ITEMS_IN_A_PIECE):
        yield
        pieces.append(pickle.dumps(items[start : start + _ITEMS_IN_A_PIECE]))
    return pieces


def _from_pieces(pieces: list[bytes]) -> Generator[None, None, tuple[object, ...]]:
    items: list[object] = []
    for piece in pieces:
        yield
        items += pickle.loads(piece)
    return tuple(items)
