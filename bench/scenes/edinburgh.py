"""`edinburgh`: the Old Town's building footprints, © OpenStreetMap contributors, ODbL 1.0."""

from pathlib import Path

import numpy as np
import pyproj
import shapely
from numpy.typing import NDArray

from bench.contest import Missing

BUILDINGS = Path(__file__).resolve().parents[3] / "shared/data/edinburgh/buildings.geojson"


def outlines() -> list[NDArray[np.float64]]:
    """Each building's outer ring as surveyed, in metres from the middle of the town.

    Courtyards are left out, since a prism has no holes.
    """
    if not BUILDINGS.exists():
        raise Missing(f"{BUILDINGS} is not here")
    to_metres = pyproj.Proj(proj="tmerc", lon_0=-3.1905, lat_0=55.9478, ellps="WGS84")
    footprints = shapely.get_parts(shapely.get_parts(shapely.from_geojson(BUILDINGS.read_bytes())))
    rings = (shapely.get_coordinates(footprint.exterior)[:-1] for footprint in footprints)
    return [np.column_stack(to_metres(*ring.T)) for ring in rings]
