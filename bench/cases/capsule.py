"""A Settler's capsule cast against one mesh of 120,000 triangles, to its first contact."""

from collections.abc import Iterator

from bench.contest import Entry, Size
from bench.motion.rows import against

_CAST = "a capsule cast against 120,000 triangles"


def contests(size: Size) -> Iterator[Entry]:
    yield from against("rapier3d", "rapier_capsules", size, {_CAST: 3})
    yield from against("culverin", "jolt_capsules", size, {_CAST: None})
