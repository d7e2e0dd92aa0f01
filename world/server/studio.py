"""Slow, pure work, such as reviews and pictures, done in another process. A thread would fight for the GIL."""

import logging
import pickle
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import trio
from anyio import BrokenWorkerProcess, to_process

from protocol.values import OwnerId
from world.core.outcome import Refusal
from world.server.studio_process import do_job
from world.workshop.models import Model

log = logging.getLogger(__name__)

T = TypeVar("T")

MOST_WAITING = 64
LONGEST_JOB_S = 60
CACHE_BYTES = 64 << 20
RETRY_AFTER = {"Retry-After": "5"}
"""The header that goes with `Busy` over HTTP."""


class Busy(Refusal):
    """The same request may well succeed later."""


class Studio:
    """One job at a time, so that it never takes more than one processor. Its process starts at need.

    Accounts take turns, and all who have none share one turn.
    """

    def __init__(self) -> None:
        self._turn = trio.StrictFIFOLock()
        self._lanes: WeakValueDictionary[OwnerId | None, trio.StrictFIFOLock] = WeakValueDictionary()
        self._jobs: Counter[bool] = Counter()
        """Waiting or under way, by whether they are anonymous."""
        self._cache: OrderedDict[Hashable, bytes] = OrderedDict()
        self._cached_bytes = 0

    async def run(self, work: Callable[..., T], *arguments: Any, asker: OwnerId | None = None) -> T:
        """`work` is a module's function. If its first argument is a stored design's model, its result is kept."""
        model = arguments[0] if arguments else None
        key = (work, model.stamp, *arguments[1:]) if isinstance(model, Model) and model.stamp else None
        if key not in self._cache:
            async with self._turn_of(asker):
                if key not in self._cache:
                    result = await _run_away(work, arguments)
                    if key is not None:
                        self._keep(key, pickle.dumps(result))
                    return result
        self._cache.move_to_end(key)
        kept: T = pickle.loads(self._cache[key])
        return kept

    @asynccontextmanager
    async def _turn_of(self, asker: OwnerId | None) -> AsyncIterator[None]:
        is_anonymous = asker is None
        if self._jobs[is_anonymous] >= MOST_WAITING:
            raise Busy(f"the workshop has {MOST_WAITING} jobs waiting; try again shortly")
        self._jobs[is_anonymous] += 1
        try:
            async with self._lanes.setdefault(asker, trio.StrictFIFOLock()), self._turn:
                yield
        finally:
            self._jobs[is_anonymous] -= 1

    def _keep(self, key: Hashable, pickled: bytes) -> None:
        self._cache[key] = pickled
        self._cached_bytes += len(pickled)
        while self._cached_bytes > CACHE_BYTES:
            self._cached_bytes -= len(self._cache.popitem(last=False)[1])


async def _run_away(work: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    with trio.move_on_after(LONGEST_JOB_S):
        try:
            return await to_process.run_sync(do_job, work, arguments, cancellable=True)
        # A process that is still starting has yet to ignore Ctrl-C, and hands it back as the job's failure.
        except (BrokenWorkerProcess, KeyboardInterrupt):
            log.warning("the workshop's process died")
            raise Busy("the workshop's process died; try again") from None
    raise Refusal(f"that took the workshop more than {LONGEST_JOB_S} s, so it was given up")
