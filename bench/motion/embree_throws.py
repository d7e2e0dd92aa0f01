"""Each throw as 16 straight chords, which Embree casts as rays in one call for all the throws.

The chords are laid out before the timing, and end half a metre under the ground, which a real caller would first
have to find. A ray has no height, so here our body has next to none.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from bench.contest import Disagreement, Size
from bench.embree_scene import embree_scene
from bench.motion.rows import Sides
from bench.motion.throws import STEP_S, Throw, our_arcs, position_after, throws_in
from bench.scenes.suburb import Suburb, suburb
from world._flight import Leg

_CHORDS = 16
_POINT_M = 1e-4
_UNDER_GROUND_M = 0.5
# A chord cuts inside its arc.
_TOLERANCE_S = 0.01
# It can also clip an edge that the arc clears.
_MOST_SHARE_ELSEWHERE = 0.05


def sides(size: Size) -> Iterator[Sides]:
    scene = suburb(size)
    throws, peer = throws_in(scene, size), embree_scene(scene)
    chord_s = np.array([_seconds_to_ground(scene, throw) / _CHORDS for throw in throws])
    points = np.array(
        [
            [position_after(throw, i * each_s) for i in range(_CHORDS + 1)]
            for throw, each_s in zip(throws, chord_s, strict=True)
        ]
    )
    starts = points[:, :-1].reshape(-1, 3).astype(np.float32)
    ways = np.diff(points, axis=1).reshape(-1, 3).astype(np.float32)
    whole, numbers = np.ones(len(starts), np.float32), np.arange(_CHORDS)

    def seconds_to_contact() -> NDArray[np.float64]:
        shares = peer.run(starts, ways, query="DISTANCE", dists=whole.copy()).reshape(-1, _CHORDS)
        return np.asarray(np.where(shares < 1, numbers + shares, np.inf).min(axis=1) * chord_s)

    yield Sides(
        operations=len(throws),
        ours=our_arcs(scene, throws, _POINT_M),
        theirs=lambda: [seconds_to_contact()],
        check=lambda legs, batches: _check(legs, batches[0]),
    )


def _seconds_to_ground(scene: Suburb, throw: Throw) -> float:
    seconds = 0.0
    while True:
        x, y, z = position_after(throw, seconds)
        if y < scene.space.ground(x, z) - _UNDER_GROUND_M:
            return seconds
        seconds += STEP_S


def _check(legs: list[Leg], seconds: NDArray[np.float64]) -> None:
    agree = np.abs(seconds - [leg.seconds for leg in legs]) <= _TOLERANCE_S
    if (elsewhere := np.count_nonzero(~agree)) > len(legs) * _MOST_SHARE_ELSEWHERE:
        raise Disagreement(f"the chords' first contact is not ours in {elsewhere} of {len(legs)} throws")
