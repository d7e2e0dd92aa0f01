"""Slow, pure work, such as reviews and pictures, done in another process. A thread would fight for the GIL."""

import logging
from collections import Counter, OrderedDict
from collections.abc import AsyncIterator, Callable, Generator, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import trio
from anyio import BrokenWorkerProcess, to_process

from world.core.outcome import Refusal
from world.server.parcels import Parcel, pack, unpack
from world.server.session import Detour
from world.server.shares import BYTE_S, Payer, Shares, is_anonymous, payer_of
from world.server.studio_process import do_job
from world.workshop.models import Model

log = logging.getLogger(__name__)

T = TypeVar("T")

MOST_WAITING = 64
MOST_WAITING_FOR_ONE = 32
LONGEST_JOB_S = 60
CACHE_BYTES = 64 << 20
RETRY_AFTER = {"Retry-After": "5"}
"""The header that goes with `Busy` over HTTP."""

_SLICE_S = 0.002
_NOBODY = payer_of(None, None, "unknown")


class Busy(Refusal):
    """The same request may well succeed later."""


class Studio:
    """One job at a time, so that it never takes more than one processor. Its process starts at need.

    Accounts take turns, and all who have none share one turn, which their addresses take in turn.
    """

    def __init__(self, shares: Shares | None = None) -> None:
        self._shares = Shares(None) if shares is None else shares
        self._turn, self._anonymous_turn = trio.StrictFIFOLock(), trio.StrictFIFOLock()
        self._lanes: WeakValueDictionary[Payer, trio.StrictFIFOLock] = WeakValueDictionary()
        self._jobs: Counter[bool] = Counter()
        """Waiting or under way, by whether they are anonymous."""
        self._cache: OrderedDict[Hashable, Parcel] = OrderedDict()
        self._cached_bytes = 0

    async def run(
        self, work: Callable[..., T], *arguments: Any, asker: Payer = _NOBODY, may_refuse: bool = False
    ) -> T:
        """`work` is a module's function. If its first argument is a stored design's model, its result is kept.

        With `may_refuse`, it raises `OverShare` if the asker has gone over their share while this job waited.
        """
        model = arguments[0] if arguments else None
        key = (work, model.stamp, *arguments[1:]) if isinstance(model, Model) and model.stamp else None
        if key not in self._cache:
            with self._place_for(asker):
                async with self._turn_of(asker):
                    if key not in self._cache:
                        if may_refuse:
                            self._shares.require_within(asker, trio.current_time())
                        parcel = await self._do(work, arguments, asker)
                        if key is not None:
                            self._keep(key, parcel)
                        result: T = await self._opened(parcel, asker)
                        return result
        self._cache.move_to_end(key)
        kept: T = await self._opened(self._cache[key], asker)
        return kept

    async def make(self, detour: Detour, asker: Payer) -> None:
        """Never refused, since a connection has only one at a time. One that fails is left to be made at home."""
        try:
            async with self._turn_of(asker):
                parcel = await self._do(detour.work, detour.arguments, asker)
            detour.brought_back = await self._opened(parcel, asker)
        except Exception as fault:
            log.warning("the workshop could not read a message: %s", type(fault).__name__)

    @contextmanager
    def _place_for(self, asker: Payer) -> Iterator[None]:
        lane = self._lanes.get(asker)
        if lane is not None and lane.statistics().tasks_waiting + 1 >= MOST_WAITING_FOR_ONE:
            raise Busy(f"the workshop has {MOST_WAITING_FOR_ONE} jobs of yours waiting; try again shortly")
        if self._jobs[is_anonymous(asker)] >= MOST_WAITING:
            raise Busy(f"the workshop has {MOST_WAITING} jobs waiting; try again shortly")
        self._jobs[is_anonymous(asker)] += 1
        try:
            yield
        finally:
            self._jobs[is_anonymous(asker)] -= 1

    @asynccontextmanager
    async def _turn_of(self, asker: Payer) -> AsyncIterator[None]:
        lane = self._lanes.setdefault(asker, trio.StrictFIFOLock())
        async with lane, self._anonymous_turn if is_anonymous(asker) else nullcontext(), self._turn:
            yield

    async def _do(self, work: Callable[..., Any], arguments: tuple[Any, ...], asker: Payer) -> Parcel:
        job = await self._in_slices(pack((work, arguments)), asker)
        began_s, used_s = trio.current_time(), None
        try:
            parcel, used_s = await _run_away(job)
            return parcel
        finally:
            # A job that fails, or is called off, does not say what it used.
            now_s = trio.current_time()
            self._shares.charge(asker, now_s - began_s if used_s is None else used_s, now_s)

    async def _opened(self, parcel: Parcel, asker: Payer) -> Any:
        self._shares.charge(asker, parcel.size_bytes * BYTE_S, trio.current_time())
        return await self._in_slices(unpack(parcel), asker)

    async def _in_slices(self, pieces: Generator[None, None, T], asker: Payer) -> T:
        while True:
            began_s = trio.current_time()
            try:
                while trio.current_time() - began_s < _SLICE_S:
                    next(pieces)
            except StopIteration as finished:
                result: T = finished.value
                return result
            finally:
                self._shares.charge(asker, trio.current_time() - began_s, trio.current_time())
            # Long enough for a request to be read and answered, which takes several passes of the loop.
            await trio.sleep(_SLICE_S)

    def _keep(self, key: Hashable, parcel: Parcel) -> None:
        self._cache[key] = parcel
        self._cached_bytes += parcel.size_bytes
        while self._cached_bytes > CACHE_BYTES:
            self._cached_bytes -= self._cache.popitem(last=False)[1].size_bytes


async def _run_away(job: Parcel) -> tuple[Parcel, float]:
    with trio.move_on_after(LONGEST_JOB_S):
        try:
            return await to_process.run_sync(do_job, job, cancellable=True)
        # A process that is still starting has yet to ignore Ctrl-C, and hands it back as the job's failure.
        except (BrokenWorkerProcess, KeyboardInterrupt):
            log.warning("the workshop's process died")
            raise Busy("the workshop's process died; try again") from None
    raise Refusal(f"that took the workshop more than {LONGEST_JOB_S} s, so it was given up")
