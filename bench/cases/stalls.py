"""The longest that a runaway script holds up the world."""

import gc
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from bench.contest import Disagreement, Gauge, Reading, Size
from bench.scenes.floods import FLOODS, Rig
from bench.scenes.runaways import RUNAWAYS
from bench.scenes.workshop import MAIN, workshop
from protocol.actions import StartScript
from protocol.components import Computer
from protocol.limits import TICKS_PER_SECOND
from world.core.world import Quotas

PLAIN_LOOP = "endless loop"
# Long enough for the first attempt and three more, after 1, 2 and 4 s.
_WATCHED_S = 8
_MOST_STEPS = 40
_NAMED = 3


def longest_stall_ms(name: str, rig: Rig, size: Size) -> float:
    """In a world of its own, so that it finds nothing already generated."""
    # The last world's garbage is not this runaway's doing.
    gc.collect()
    with workshop("generated", Quotas()) as shop:
        world, spawn = shop.world, shop.world.terrain.spawn
        machine = shop.build(shop.design(rig.source, rig.components, rig.parts), spawn.x, spawn.z)
        until = world.now + _WATCHED_S * TICKS_PER_SECOND
        stalls = [_taken_ms(partial(shop.do, StartScript(machine, MAIN)))]
        for _ in range(_MOST_STEPS if size is Size.FULL else 1):
            shop.end_turn()
            stalls.append(_taken_ms(partial(world.advance, until, most_events=1)))
        [process] = world.entities.existing(machine)[Computer].processes
        if world.counters.events_failed or bool(process.last_error) != rig.is_stopped:
            raise Disagreement(f"{name} ended with {process.last_error or 'no error'}")
        if name in FLOODS and process.last_error and "ran past the limit" not in process.last_error:
            raise Disagreement(f"{name} never reached a limit: {process.last_error}")
    return max(stalls)


def contests(size: Size) -> Iterator[Gauge]:
    in_lua = {name: Rig(source) for name, source in RUNAWAYS.items()}
    for work, rigs, target in (
        ("a plain endless loop", {PLAIN_LOOP: in_lua[PLAIN_LOOP]}, 25),
        (f"the worst of {len(in_lua)} runaways in Lua", in_lua, 150),
        (f"the worst of {len(FLOODS)} floods of the world", FLOODS, 150),
    ):
        yield Gauge(work=f"longest stall: {work}", unit="ms", target=target, read=partial(_worst, rigs, size))


def _worst(rigs: Mapping[str, Rig], size: Size) -> Reading:
    names = list(rigs)[: None if size is Size.FULL else 1]
    stalls = sorted(((longest_stall_ms(name, rigs[name], size), name) for name in names), reverse=True)
    named = "; ".join(f"{name}, {stall_ms:.0f} ms" for stall_ms, name in stalls[:_NAMED])
    return Reading(stalls[0][0], note=f"the worst are: {named}" if len(rigs) > 1 else None)


def _taken_ms(step: Callable[[], object]) -> float:
    began_s = time.thread_time()
    step()
    return 1000 * (time.thread_time() - began_s)
