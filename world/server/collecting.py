"""Keeps full garbage collections, for which everybody waits, to when the heap has grown."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_GROWTH = 1.25
_NEVER = 1 << 30
_MIDDLE, _FULL = 1, 2
# glibc keeps the free pages in the middle of its heap unless it is asked for them. Other C libraries have no such call.
_malloc_trim = getattr(ctypes.CDLL(None), "malloc_trim", None)


@contextmanager
def collecting_sparingly() -> Iterator[None]:
    """Python counts the objects that grow old, and not those that are left, so a steady crowd would set it off."""
    # The modules need not be gone through again.
    gc.freeze()
    young, middle, usual = gc.get_threshold()
    at_start = due_at = sys.getallocatedblocks()

    def plan(phase: str, collection: dict[str, int]) -> None:
        nonlocal due_at
        if phase == "stop" and collection["generation"] >= _MIDDLE:
            # With another allocator this is always 0, and so nothing is put off.
            blocks = sys.getallocatedblocks()
            if collection["generation"] == _FULL:
                due_at = at_start + int(_GROWTH * max(0, blocks - at_start))
                if _malloc_trim:
                    _malloc_trim(0)
            gc.set_threshold(young, middle, usual if blocks >= due_at else _NEVER)

    gc.callbacks.append(plan)
    try:
        yield
    finally:
        gc.callbacks.remove(plan)
        gc.set_threshold(young, middle, usual)
