"""`edinburgh` as the importer builds it, with points in its streets and what Shapely says joins them."""

import json
import math
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
import shapely
from shapely.geometry.base import BaseGeometry

from bench.contest import Missing
from bench.scenes.edinburgh import BUILDINGS
from world.core.world import World
from world.importers.survey import survey_file
from world.importers.town import import_town

STREETS = BUILDINGS.with_name("streets.geojson")
ORIGIN = (-3.1905, 55.9478)
# A walker's clearance, and the centimetre to which the importer keeps a footprint.
CLEARANCE_M = 0.1524 + 0.01

Spot = tuple[float, float]


class OldTown:
    """What is within `reach_m` of the middle."""

    def __init__(self, reach_m: float = math.inf) -> None:
        self._buildings, footprints = _read(BUILDINGS, reach_m)
        self._streets, streets = _read(STREETS, reach_m)
        self.built = shapely.union_all(shapely.make_valid(footprints))
        shapely.prepare(self.built)
        town = shapely.box(*self.built.bounds)
        self._lines = shapely.union_all(streets).intersection(town)
        self._free = shapely.get_parts(town.buffer(10).difference(self.built.buffer(CLEARANCE_M)))
        shapely.prepare(self._free)

    def build(self, world: World, scratch: Path) -> None:
        for features in (self._buildings, self._streets):
            _import(world, features, scratch, (0.0, 0.0))

    def raise_buildings(self, world: World, scratch: Path, middle: Spot) -> None:
        _import(world, self._buildings, scratch, middle)

    def pairs(self, seed: int, least_m: float, most_m: float) -> Iterator[tuple[Spot, Spot]]:
        """Of points on the streets' centre lines where a body fits, without end."""
        rng = random.Random(seed)
        on_lines = shapely.get_coordinates(shapely.segmentize(self._lines, 1.0))
        spots = [(x, z) for x, z in on_lines.tolist()]
        while True:
            a, b = rng.choice(spots), rng.choice(spots)
            if least_m <= math.dist(a, b) <= most_m and self._space_of(a) and self._space_of(b):
                yield a, b

    def joins(self, a: Spot, b: Spot) -> bool:
        return self._space_of(a) == self._space_of(b)

    def _space_of(self, spot: Spot) -> list[int]:
        return np.flatnonzero(shapely.contains_xy(self._free, *spot)).tolist()


def _import(world: World, features: list[Any], scratch: Path, middle: Spot) -> None:
    scratch.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    import_town(world, survey_file(scratch, ORIGIN), middle)


def _read(path: Path, reach_m: float) -> tuple[list[Any], list[BaseGeometry]]:
    if not path.exists():
        raise Missing(f"{path} is not here")
    to_metres = pyproj.Proj(proj="aeqd", lon_0=ORIGIN[0], lat_0=ORIGIN[1], ellps="WGS84")
    features = json.loads(path.read_bytes())["features"]
    shapes = shapely.transform(
        [shapely.geometry.shape(feature["geometry"]) for feature in features],
        lambda points: np.column_stack(to_metres(*points.T)),
    )
    near = np.flatnonzero(shapely.distance(shapes, shapely.Point(0, 0)) <= reach_m)
    return [features[index] for index in near], list(shapes[near])
