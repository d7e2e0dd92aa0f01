"""A model's arrays. Every one is checked, since a browser will read those that the server does not."""

import base64
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from protocol.problems import quoted
from world.disks.glb_json import BadModel, Entry, each_of
from world.disks.limits import MAX_MODEL_TRIANGLES

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_MOST_STRIDE = 252

Array = NDArray[Any]


@frozen
class _View:
    data: memoryview
    stride: int


@frozen(eq=False)
class Accessor:
    path: str
    stored: Array
    """Its elements as rows, where they lie in the file."""
    is_normalized: bool
    sparse: tuple[Array, Array] | None
    """Rows to replace, and what with."""

    def __len__(self) -> int:
        return len(self.stored)

    def rows(self) -> Array:
        if self.sparse is None:
            return self.stored
        where, values = self.sparse
        if where.max(initial=0) >= len(self):
            raise BadModel(f"{self.path}.sparse.indices has {where.max():,}, which is out of range")
        rows = self.stored.copy()
        rows[where] = values
        return rows

    def floats_at(self, where: Array) -> NDArray[np.float64]:
        rows = self.rows()[where]
        if self.is_normalized and rows.dtype.kind != "f":
            return np.maximum(rows / np.iinfo(rows.dtype).max, -1.0)
        if not np.isfinite(rows).all():
            raise BadModel(f"{self.path} has a position that is not a finite number")
        return rows.astype(np.float64)


def accessors_of(document: Entry, binary: memoryview) -> list[Accessor]:
    images, listed = document.children("images"), document.children("buffers")
    each_of((each for each in listed + images if "uri" in each), _require_embedded)
    buffers = each_of(listed, lambda each: _buffer(each, binary if each is listed[0] else None))
    views = each_of(document.children("bufferViews"), lambda each: _view(each, buffers))
    each_of((each for each in images if "uri" not in each), lambda each: each.index("bufferView", views))
    return each_of(document.children("accessors"), lambda each: _accessor(each, views))


def _require_embedded(entry: Entry) -> None:
    if not (uri := entry.text("uri")).startswith("data:"):
        raise entry.fault("uri", f"is the external URI {quoted(uri)}; a model must be self-contained")


def _buffer(entry: Entry, binary: memoryview | None) -> memoryview:
    if "uri" in entry:
        try:
            binary = memoryview(base64.b64decode(entry.text("uri").split(";base64,", 1)[1], validate=True))
        except (IndexError, ValueError):
            raise entry.fault("uri", "is not valid base64") from None
    length, held = entry.whole("byteLength"), len(binary or b"")
    if binary is None or length > held:
        raise BadModel(f"{entry.path} is truncated: it has {held:,} of its {length:,} bytes")
    return binary[:length]


def _view(entry: Entry, buffers: list[memoryview]) -> _View:
    buffer, start = buffers[entry.index("buffer", buffers)], entry.whole("byteOffset", 0)
    end = start + entry.whole("byteLength")
    if end > len(buffer):
        raise BadModel(
            f"{entry.path} is out of range: it ends at byte {end:,} of a buffer of {len(buffer):,}"
        )
    if (stride := entry.whole("byteStride", 0)) > _MOST_STRIDE:
        raise entry.fault("byteStride", f"is {stride:,}, and the limit is {_MOST_STRIDE}")
    return _View(buffer[start:end], stride)


def _accessor(entry: Entry, views: list[_View]) -> Accessor:
    component, count, width = _component(entry), entry.whole("count"), _WIDTHS.get(entry.text("type"))
    if width is None:
        raise entry.fault("type", f"cannot be {quoted(entry.text('type'))}")
    if "bufferView" in entry:
        stored = _rows(entry, views, component, count, width)
    elif count > 3 * MAX_MODEL_TRIANGLES:
        raise entry.fault("count", f"is {count:,}, and the limit is {3 * MAX_MODEL_TRIANGLES:,}")
    else:
        stored = np.broadcast_to(np.zeros(width, component), (count, width))
    sparse = _sparse(entry.child("sparse"), views, stored) if "sparse" in entry else None
    return Accessor(entry.path, stored, entry.flag("normalized"), sparse)


def _sparse(entry: Entry, views: list[_View], stored: Array) -> tuple[Array, Array]:
    count, indices = entry.whole("count"), entry.child("indices")
    if count > len(stored):
        raise entry.fault("count", f"is {count:,}, which is more than its accessor's")
    if (component := _component(indices)).kind != "u":
        raise indices.fault("componentType", "must be an unsigned integer")
    values = _rows(entry.child("values"), views, stored.dtype, count, stored.shape[1])
    return _rows(indices, views, component, count, 1)[:, 0], values


def _component(entry: Entry) -> np.dtype[Any]:
    if (code := entry.whole("componentType")) not in _COMPONENTS:
        raise entry.fault("componentType", f"cannot be {code}")
    return np.dtype(_COMPONENTS[code])


def _rows(entry: Entry, views: list[_View], component: np.dtype[Any], count: int, width: int) -> Array:
    view, start = views[entry.index("bufferView", views)], entry.whole("byteOffset", 0)
    size = component.itemsize * width
    stride = view.stride or size
    if stride < size:
        raise BadModel(f"{entry.path} has elements of {size} bytes, and a byteStride of only {stride}")
    if count == 0:
        return np.zeros((0, width), component)
    if (end := start + stride * (count - 1) + size) > len(view.data):
        raise BadModel(
            f"{entry.path} is out of range: it ends at byte {end:,} of a buffer view of {len(view.data):,}"
        )
    return np.ndarray((count, width), component, view.data, start, (stride, component.itemsize))
