"""A whole 30 m walk through the suburb, against a stepped character and against one cast of its capsule.

The cast ends at its first contact. The walk follows the ground, climbs steps and goes on along walls.
"""

from collections.abc import Iterator

from bench.contest import Entry, Size
from bench.motion.rows import against

_CAST = "a whole 30 m walk; one capsule cast"


def contests(size: Size) -> Iterator[Entry]:
    jolt = {
        "a whole 30 m walk; a character stepped at 30 Hz": 1000,
        "a whole 30 m walk; stepped only until it is stuck": None,
        _CAST: 0.5,
    }
    yield from against("culverin", "jolt_walks", size, jolt)
    yield from against("rapier3d", "rapier_walks", size, {_CAST: 1})
