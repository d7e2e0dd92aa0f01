"""Keeps full garbage collections, for which everybody waits, few and far between."""

import ctypes
import gc
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_GROWTH = 1.25
# A cycle may hold large buffers, which the count of blocks does not show.
_LEAST_REST_S, _RESTS_TO_A_PAUSE = 60, 1_000
_NEVER = 1 << 30
_MIDDLE, _FULL = 1, 2
# glibc keeps the free pages in the middle of its heap unless it is asked for them. Other C libraries have no such call.
_malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)


@contextmanager
def collecting_sparingly(now_s: Callable[[], float] = time.monotonic) -> Iterator[None]:
    """Python counts the objects that grow old, and not those that are left, so a steady crowd would set it off.

    Only allocating starts a collection, so a world at rest has none.
    """
    # The modules need not be gone through again.
    gc.freeze()
    young, middle, usual = gc.get_threshold()
    at_start = due_at = sys.getallocatedblocks()
    began_s = due_s = now_s()

    def plan(phase: str, collection: dict[str, int]) -> None:
        nonlocal due_at, due_s, began_s
        if collection["generation"] < _MIDDLE:
            return
        if phase == "start":
            began_s = now_s()
            return
        # With another allocator this is always 0, and so nothing is put off.
        blocks = sys.getallocatedblocks()
        if collection["generation"] == _FULL:
            if _malloc_trim:
                _malloc_trim(0)
            due_at = at_start + int(_GROWTH * max(0, blocks - at_start))
            due_s = now_s() + max(_LEAST_REST_S, _RESTS_TO_A_PAUSE * (now_s() - began_s))
        gc.set_threshold(young, middle, usual if blocks >= due_at or now_s() >= due_s else _NEVER)

    gc.callbacks.append(plan)
    try:
        yield
    finally:
        gc.callbacks.remove(plan)
        gc.set_threshold(young, middle, usual)
