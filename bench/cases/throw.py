"""A throw through the suburb solved to its first contact, against stepping it and against casting its chords."""

from collections.abc import Iterator

from bench.contest import Entry, Size
from bench.motion.rows import against

_ALONE, _TOGETHER = "a throw solved; stepped at 60 Hz", "a throw solved; one of many stepped together"


def contests(size: Size) -> Iterator[Entry]:
    yield from against("culverin", "jolt_throws", size, {_ALONE: 150, _TOGETHER: 150})
    yield from against("rapier3d", "rapier_throws", size, {_ALONE: 100, _TOGETHER: None})
    yield from against(
        "embreex", "embree_throws", size, {"a throw solved; 16 chords, in one batch for all": None}
    )
