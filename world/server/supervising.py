"""A fault in one of the server's standing tasks stops neither the server nor that task's work."""

import logging
from collections.abc import Awaitable, Callable
from typing import TypeVarTuple

import trio

log = logging.getLogger(__name__)

Arguments = TypeVarTuple("Arguments")

_FIRST_REST_S, _LONGEST_REST_S = 1.0, 60.0


async def keep_going(task: Callable[[*Arguments], Awaitable[object]], *arguments: *Arguments) -> None:
    """Starts the task again each time that it fails, after a longer rest each time."""
    rest_s = _FIRST_REST_S
    while True:
        try:
            await task(*arguments)
        except Exception:
            log.exception("a task met a fault, and will start again", extra={"task": task.__qualname__})
        else:
            return
        await trio.sleep(rest_s)
        rest_s = min(2 * rest_s, _LONGEST_REST_S)
