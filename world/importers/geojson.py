"""GeoJSON's structure: features, and the polygons and lines of each, in the file's own coordinates."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from attrs import Factory, define, frozen
from numpy.typing import NDArray

from protocol.problems import described
from world.importers.limits import (
    MAX_FEATURE_NESTING,
    MAX_FEATURE_POINTS,
    MAX_FEATURES,
    Unbuildable,
    UnusableFile,
)
from world.importers.tags import Tags, read_tags

Points = NDArray[np.float64]
"""n × 2: east and north."""

_GEOMETRIES = frozenset(
    ["point", "multipoint", "linestring", "multilinestring", "polygon", "multipolygon", "geometrycollection"]
)


@frozen(order=True)
class Remark:
    feature: int
    """Its place in the file, counted from 0."""
    reason: str


@frozen(eq=False)
class Feature:
    index: int
    tags: Tags
    polygons: list[list[Points]] = Factory(list)
    """Each is its outer ring, then its holes."""
    lines: list[Points] = Factory(list)

    @property
    def paths(self) -> list[Points]:
        return [*(ring for rings in self.polygons for ring in rings), *self.lines]

    def moved(self, move: Callable[[Points], Points]) -> "Feature":
        polygons = [[move(ring) for ring in rings] for rings in self.polygons]
        return Feature(self.index, self.tags, polygons, [move(line) for line in self.lines])


@define
class Collection:
    features: list[Feature]
    skipped: list[Remark]
    crs: object
    """The `crs` member as it was written, or None."""


def read_collection(documents: Sequence[object]) -> Collection:
    members = [member for document in documents for member in _members(document)]
    if len(members) > MAX_FEATURES:
        raise UnusableFile(
            f"has {len(members):,} features, and the limit is {MAX_FEATURES:,}; cut it into districts"
        )
    collection = Collection([], [], _crs([*documents[:1], *members[:1]]))
    for index, member in enumerate(members):
        try:
            collection.features.append(_feature(index, member))
        except Unbuildable as reason:
            collection.skipped.append(Remark(index, str(reason)))
    return collection


def _kind(value: object) -> str:
    kind = value.get("type") if isinstance(value, dict) else None
    return kind.strip().lower() if isinstance(kind, str) else ""


def _is_member(value: object) -> bool:
    return _kind(value) == "feature" or _kind(value) in _GEOMETRIES


def _members(document: object) -> list[object]:
    if _is_member(document):
        return [document]
    match document:
        case list() if len(document) > MAX_FEATURES or any(map(_is_member, document)):
            return document
        case {"type": "Topology"}:
            raise UnusableFile("is TopoJSON, not GeoJSON; convert it first")
        case {"elements": list()}:
            raise UnusableFile("is OpenStreetMap's own JSON; export it as GeoJSON")
        case {"geometryType": str(), "features": list()}:
            raise UnusableFile("is Esri JSON; export it as GeoJSON")
        case {"features": list(features)}:
            return features
        case _ if _kind(document) == "featurecollection":
            raise UnusableFile("is a FeatureCollection without an array of features")
    raise UnusableFile("is not GeoJSON: it holds no FeatureCollection, Feature or geometry")


def _crs(holders: Sequence[object]) -> object:
    for holder in holders:
        match holder:
            case {"crs": crs} | {"geometry": {"crs": crs}} if crs:
                return crs
    return None


def _feature(index: int, member: object) -> Feature:
    if not isinstance(member, dict):
        raise Unbuildable(f"it is {described(member)}, not a feature")
    geometry = member if _kind(member) in _GEOMETRIES else member.get("geometry")
    if geometry is None:
        raise Unbuildable("it has no geometry")
    feature = Feature(index, read_tags(member.get("properties")))
    has_points = False
    simple = list(_simple_geometries(geometry, 0))
    if (count := sum(_count_points(*each) for each in simple)) > MAX_FEATURE_POINTS:
        raise Unbuildable(f"it has {count:,} points, and the limit is {MAX_FEATURE_POINTS:,}")
    for kind, coordinates in simple:
        if kind == "point":
            has_points = True
        elif kind == "linestring":
            feature.lines.append(_points(coordinates))
        else:
            feature.polygons.append([_points(ring) for ring in _filled(coordinates)])
    if not feature.paths:
        raise Unbuildable(
            "it is a point, and only polygons and lines are built" if has_points else "its geometry is empty"
        )
    return feature


def _count_points(kind: str, coordinates: object) -> int:
    """Before any is converted, which is what takes the time."""
    paths = _filled(coordinates) if kind == "polygon" else [coordinates] * (kind == "linestring")
    return sum(len(path) for path in paths if isinstance(path, list))


def _simple_geometries(geometry: Any, depth: int) -> Iterator[tuple[str, object]]:
    kind = _kind(geometry)
    if kind not in _GEOMETRIES:
        named = geometry.get("type") if isinstance(geometry, dict) else geometry
        raise Unbuildable(f"its geometry is of no known type: {described(named)}")
    if kind == "geometrycollection":
        if depth == MAX_FEATURE_NESTING:
            raise Unbuildable(f"its GeometryCollections nest more than {MAX_FEATURE_NESTING} deep")
        for inner in _filled(geometry.get("geometries")):
            yield from _simple_geometries(inner, depth + 1)
    else:
        coordinates = geometry.get("coordinates")
        for part in _filled(coordinates if kind.startswith("multi") else [coordinates]):
            yield kind.removeprefix("multi"), part


def _filled(array: object) -> list[Any]:
    """The members of an array that are neither null nor empty."""
    if array is not None and not isinstance(array, list):
        raise Unbuildable(f"its geometry has {described(array)} where an array belongs")
    return [member for member in array or () if member not in (None, [])]


def _points(positions: object) -> Points:
    malformed = Unbuildable("its coordinates are not pairs of finite numbers, nested as its type requires")
    if not isinstance(positions, list) or not all(isinstance(each, list) for each in positions):
        raise malformed
    try:
        points = np.array([position[:2] for position in positions], dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise malformed from None
    if points.shape[1:] != (2,) or not np.isfinite(points).all():
        raise malformed
    return points
