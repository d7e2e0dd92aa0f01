"""Named timers. They are errands, so they outlast a restart."""

from lua.sandbox import BadCall
from protocol.limits import MAX_NAME_CHARS, TICKS_PER_SECOND
from world.core.outcome import Refusal
from world.machines.api.offering import READING, SEARCHING, Offer
from world.machines.host import Call
from world.rules.signals import drop, post

offer = Offer("world")
TIMER = "timer"
MOST_TIMERS = 64


@offer("after", SEARCHING)
def after(call: Call, seconds: float, name: str) -> None:
    world, program, key, ticks = call.world, call.program, _key(name), call.ticks_after(seconds)
    running = world.store.machines.errand_keys(program.machine, program.pid, TIMER)
    if key not in running and len(running) >= MOST_TIMERS:
        raise Refusal(f"a process has at most {MOST_TIMERS} named timers")
    with world.step():
        post(world, program, key, TIMER, name, ticks=ticks)


@offer("timer", READING)
def seconds_left(call: Call, name: str) -> tuple[float | None]:
    errand = call.world.store.machines.errand(call.program.machine, call.program.pid, _key(name))
    return (max(0, errand.ticks - call.world.now) / TICKS_PER_SECOND if errand else None,)


@offer("cancel", SEARCHING)
def cancel(call: Call, name: str) -> None:
    with call.world.step():
        drop(call.world, call.program, _key(name))


def _key(name: str) -> str:
    if not (0 < len(name) <= MAX_NAME_CHARS and name.isprintable()):
        raise BadCall(f"a timer's name is 1 to {MAX_NAME_CHARS} printable characters")
    return f"{TIMER} {name}"
