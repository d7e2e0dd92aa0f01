"""Outlines cut into triangles, one call to an outline."""

from collections.abc import Iterator, Sequence
from itertools import starmap

import mapbox_earcut
import numpy as np
import shapely
from numpy.typing import NDArray

from bench.contest import Absent, Contest, Entry, Missing, Size, require_close
from bench.scenes import edinburgh
from bench.scenes.outlines import mixed_outlines
from world._triangulate import triangulate

_TOLERANCE_M2 = 1e-6
_TARGETS = {8: 10, 24: 5, 64: 3}
_SURVEYED = "one outline of Edinburgh"

Indices = NDArray[np.int32] | NDArray[np.uint32]


def contests(size: Size) -> Iterator[Entry]:
    for points, target in _TARGETS.items():
        outlines = mixed_outlines(points, 1000 if size is Size.FULL else 20)
        yield contest_over(outlines, f"one outline of {points} points", target)
    try:
        yield contest_over(edinburgh.outlines()[:: 1 if size is Size.FULL else 20], _SURVEYED, 3)
    except Missing as missing:
        yield Absent(work=_SURVEYED, peer="mapbox_earcut", target=3, reason=str(missing))


def contest_over(
    outlines: Sequence[NDArray[np.float64]], work: str, target: float
) -> Contest[Indices, Indices]:
    our_calls = [(outline,) for outline in outlines]
    their_calls = [(outline, np.array([len(outline)], np.uint32)) for outline in outlines]
    areas = [shapely.Polygon(outline).area for outline in outlines]

    def check(ours: list[Indices], theirs: list[Indices]) -> None:
        for side, cuts in ("our", ours), ("the peer's", theirs):
            covered = list(map(_area_covered, outlines, cuts))
            require_close(f"the areas of {side} triangles and of the outlines", covered, areas, _TOLERANCE_M2)

    return Contest(
        work=work,
        peer="mapbox_earcut",
        target=target,
        operations=len(outlines),
        ours=lambda: starmap(triangulate, our_calls),
        theirs=lambda: starmap(mapbox_earcut.triangulate_float64, their_calls),
        check=check,
    )


def _area_covered(outline: NDArray[np.float64], cut: Indices) -> float:
    """Unsigned, so a triangle that strays outside the outline adds to it."""
    return float(shapely.area(shapely.polygons(outline[cut.reshape(-1, 3)])).sum())
