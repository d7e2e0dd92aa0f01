"""From a file's coordinates to true metres east and north of an origin."""

import re
from collections.abc import Sequence

import numpy as np
from attrs import frozen
from pyproj import CRS, Proj, Transformer
from pyproj.exceptions import ProjError

from protocol.limits import WORLD_REACH_M
from protocol.problems import described, quoted
from world.importers.geojson import Feature, Points, Remark
from world.importers.limits import UnusableFile

LonLat = tuple[float, float]

# About a centimetre. The origin is rounded so that, given back as printed, it puts a second file in line.
_ORIGIN_DIGITS = 7
# Only registered codes are looked up: PROJ's own definitions can name files to open.
_find_code = re.compile(r"(?i).*\b(EPSG|ESRI|OGC)\b.*?[:/#](\w+)\s*$").match


@frozen
class Projected:
    features: list[Feature]
    skipped: list[Remark]
    origin: LonLat | None
    """None when none was given and there is nothing to take the middle of."""


def project(features: Sequence[Feature], crs: object, origin: LonLat | None) -> Projected:
    """Azimuthal equidistant about the origin, which is true to a millimetre a kilometre out to 15 km."""
    if crs is not None:
        to_degrees = _transformer(crs)
        features = [each.moved(lambda p: np.column_stack(to_degrees.transform(*p.T))) for each in features]
    on_earth, skipped = [], []
    for feature in features:
        if _are_degrees(np.vstack(feature.paths)):
            on_earth.append(feature)
        else:
            skipped.append(Remark(feature.index, "its coordinates are not a longitude and a latitude"))
    if len(skipped) > len(on_earth):
        raise UnusableFile(_why_not_degrees(np.vstack([p for each in features for p in each.paths]), crs))
    if not on_earth:
        return Projected([], skipped, origin)

    degrees = np.vstack([path for feature in on_earth for path in feature.paths])
    origin = origin or _middle(degrees)
    local = _local_metres(origin)
    if (nearest_m := _distances_m(local, degrees).min()) > 2 * WORLD_REACH_M:
        is_swapped = _distances_m(local, degrees[:, ::-1]).min() < WORLD_REACH_M
        raise UnusableFile(
            f"lies {nearest_m / 1000:,.0f} km from the origin {origin[0]},{origin[1]}"
            + ("; one of the two has longitude and latitude swapped" if is_swapped else ", beyond the world")
        )
    placed = [feature.moved(lambda points: np.column_stack(local(*points.T))) for feature in on_earth]
    return Projected(placed, skipped, origin)


def _transformer(member: object) -> Transformer:
    match member:
        case {"properties": {"name": str(name)}} | str(name):
            found = _find_code(name[:256])
            code = f"{found[1]}:{found[2]}".upper() if found else "OGC:CRS84" if name == "CRS84" else None
        case {"properties": {"code": int(number) | str(number)}}:
            name = f"EPSG:{number}"
            code = name if str(number).isdecimal() else None
        case _:
            raise UnusableFile(f"has a crs that is {described(member)} with no name, such as EPSG:27700")
    unknown = UnusableFile(f"has the unknown crs {quoted(name)}; give a code such as EPSG:27700")
    if code is None:
        raise unknown
    try:
        source = CRS.from_user_input(code)
        if not (source.is_geographic or source.is_projected):
            raise unknown
        # GeoJSON puts east first whatever order a system's definition gives.
        return Transformer.from_crs(source, "OGC:CRS84", always_xy=True)
    except ProjError:
        raise unknown from None


def _are_degrees(points: Points) -> bool:
    # Files about the Pacific count longitude on past 180.
    return bool((np.abs(points) <= (360, 90)).all())


def _why_not_degrees(points: Points, crs: object) -> str:
    east, north = np.sort(points, axis=0)[len(points) // 2]
    if abs(east) <= 90 and abs(north) <= 180:
        return (
            f"seems to have longitude and latitude swapped, as in {east:g}, {north:g}; longitude goes first"
        )
    if crs is not None:
        return "has coordinates that do not fit the system that its crs member names"
    return (
        f"has projected coordinates such as {east:.10g}, {north:.10g}, and no crs member to say in which "
        "system; add one, or export it as longitude and latitude (EPSG:4326)"
    )


def _middle(degrees: Points) -> LonLat:
    """The middle of the box around the points, leaving out strays that no world could hold with the rest."""
    typical = degrees[np.argsort(degrees[:, 0])[len(degrees) // 2]]
    near = degrees[_distances_m(_local_metres((typical[0], typical[1])), degrees) <= 2 * WORLD_REACH_M]
    near[:, 0] = typical[0] + _wrapped(near[:, 0] - typical[0])
    middle = (near.min(axis=0) + near.max(axis=0)) / 2
    return round(float(_wrapped(middle)[0]), _ORIGIN_DIGITS), round(float(middle[1]), _ORIGIN_DIGITS)


def _wrapped(degrees: Points) -> Points:
    return (degrees + 180) % 360 - 180


def _local_metres(origin: LonLat) -> Proj:
    return Proj(proj="aeqd", lon_0=float(origin[0]), lat_0=float(origin[1]), ellps="WGS84")


def _distances_m(local: Proj, degrees: Points) -> Points:
    distances: Points = np.hypot(*local(degrees[:, 0], degrees[:, 1]))
    return distances
