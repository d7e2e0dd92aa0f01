"""Lua events a second, through the schedule, the sandbox, the store and the commit, beside a bare call."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import orjson
from lupa.lua55 import LuaRuntime

from bench.contest import Contest, Gauge, Reading, Size, require_close
from bench.scenes.workshop import Workshop, workshop
from bench.timing import measure
from protocol.actions import UseEntity
from protocol.limits import TICKS_PER_SECOND

_COUNT = "function() store.count = (store.count or 0) + 1 end"
_USED = f'events.on("use", {_COUNT})'
_TICKING = f"""local count = {_COUNT}
events.on("timer", function() count() world.after(1, "tick") end)
world.after(1, "tick")"""
# About what fits in one of the server's turns.
_TIMERS_A_COMMIT = 10


class Counters:
    """Machines that each count their events in `store`."""

    def __init__(self, shop: Workshop, source: str, machines: int) -> None:
        self._shop, design = shop, shop.design(source)
        self._machines = [shop.build(design, 4.0 * number, 0.0) for number in range(machines)]
        # Half a second out of step with the timers, so that each second from here holds one for each machine.
        shop.world.advance(shop.world.now + TICKS_PER_SECOND // 2)
        self.passes = 0

    def tick(self) -> list[None]:
        world, self.passes = self._shop.world, self.passes + 1
        until, is_done = world.now + TICKS_PER_SECOND, False
        while not is_done:
            is_done = world.advance(until, _TIMERS_A_COMMIT)
            self._shop.end_turn()
        return []

    def use(self) -> list[None]:
        self.passes += 1
        for machine in self._machines:
            self._shop.do(UseEntity(machine))
            self._shop.end_turn()
        # Otherwise the owner's share of the processor would never be repaid.
        self._shop.world.advance(self._shop.world.now + TICKS_PER_SECOND)
        return []

    def require_all_counted(self) -> None:
        counts = [orjson.loads(self._shop.inspect(each).store).get("count", 0) for each in self._machines]
        require_close("the machines' counts and their events", counts, [self.passes] * len(counts), 0)


def contests(size: Size) -> Iterator[Gauge]:
    for work, source, one_pass in (
        (f"timers, {_TIMERS_A_COMMIT} to a commit; a bare call", _TICKING, Counters.tick),
        ("use_entity, a commit each; a bare call", _USED, Counters.use),
    ):
        yield Gauge(work=work, unit="events/s", peer="lupa", read=partial(_rates, source, one_pass, size))


def _rates(source: str, one_pass: Callable[[Counters], list[None]], size: Size) -> Reading:
    machines = 100 if size is Size.FULL else 3
    runtimes: list[Any] = [LuaRuntime() for _ in range(machines)]
    handlers = [runtime.execute(f"store = {{}} return {_COUNT}") for runtime in runtimes]

    def check(*_: object) -> None:
        counts = [runtime.eval("store.count") for runtime in runtimes]
        require_close("the peer's counts and its calls", counts, [1] * machines, 0)

    with workshop("flat") as shop:
        counters = Counters(shop, source, machines)
        contest = Contest(
            work="an event",
            peer="lupa",
            target=None,
            operations=machines,
            ours=partial(one_pass, counters),
            theirs=lambda: [handler() for handler in handlers],
            check=check,
        )
        timing = measure(contest, size)
        counters.require_all_counted()
    return Reading(1e6 / timing.ours_us.median, 1e6 / timing.peer_us.median)
