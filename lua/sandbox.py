"""One script in a Lua state of its own, within the limits of `lua.limits`."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from lupa.lua55 import LuaMemoryError, LuaRuntime

from lua import limits
from lua._interface import Api, BadCall, Host, OutOfTime, Plain, ScriptError
from lua._meter import Meter
from lua._plain import NotPlain, Reader, Writer
from lua._services import Services
from lua._sources import error_line
from lua.runtime import BYTECODE

__all__ = ["Api", "BadCall", "Host", "OutOfTime", "Plain", "Sandbox", "ScriptError"]

_LIMITS = {
    b"instructions": f"ran past the limit of {limits.INSTRUCTIONS_PER_EVENT:,} instructions for one event",
    b"time": f"ran past the limit of {limits.LUA_TIME_S * 1000:.0f} ms of processor time for one event",
    b"event time": f"ran past the limit of {limits.EVENT_TIME_S * 1000:.0f} ms of processor time "
    "for one event and the calls that it makes",
    b"memory": f"ran past the limit of {limits.MEMORY_BYTES >> 20} MiB of memory",
    b"stack": "stack overflow: ran past the limit on nested calls",
}
_BOOT = b"for _, code in ipairs{...} do load(code, '', 'b')() end return boot"
_FIRST_FILES = tuple(BYTECODE[file] for file in (b"meter", b"library", b"events", b"environment"))


def _deny(_object: object, _name: object, _setting: bool) -> NoReturn:
    raise AttributeError("Python objects are closed to Lua")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A pass of Python's collector over the whole server must not be charged to one script."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


class Sandbox:
    """After a ScriptError, or any other exception out of an event, only `close` and `memory_bytes` work."""

    __slots__ = ("_dead", "_enter", "_meter", "_outgoing", "_runtime", "_same", "_services", "_store")

    def __init__(self, api: Api, seed: int, processor_s: Callable[[], float]) -> None:
        """`seed` decides `math.random`, and the order in which `pairs` visits string keys."""
        self._dead = False
        self._meter = meter = Meter(processor_s)
        self._services = Services(api, meter)
        self._runtime: Any = LuaRuntime(
            encoding=None,
            register_eval=False,
            register_builtins=False,
            attribute_filter=_deny,
            unpack_returned_tuples=True,
            max_memory=0,
            string_hash_seed=seed % 2**32,
        )
        libraries = " ".join(sorted({name.partition(".")[0] for name in api.functions})).encode()
        self._enter, self._store, self._same, self._outgoing = self._runtime.execute(_BOOT, *_FIRST_FILES)(
            meter.late, meter.cap, meter.uncap, meter.used_bytes, self._services, seed % 2**63, libraries
        )
        self._runtime.gccollect()

    def start(self, host: Host, path: str, source: str) -> None:
        """Runs the program from the top, as one event."""
        self._require_alive()
        try:
            name, text, zero_byte = self._services.source(path, source)
        except BadCall as refusal:
            raise self._die(str(refusal), f"{path}:1") from None
        self._run(host, b"start", zero_byte, name, text)
        # Most machines now sit idle, and should not keep the compiler's garbage.
        self._runtime.gccollect()

    def deliver(self, host: Host, event: str, arguments: Sequence[Plain]) -> None:
        """Runs each handler of the event, in the order they were added, as one event."""
        self._require_alive()
        writer = Writer(self._runtime)
        values = [writer.write(argument) for argument in arguments]
        self._run(host, b"deliver", writer.wrote_zero_byte, event.encode(), *values)

    def wake(self, host: Host, token: int) -> None:
        """Continues whatever asked for `Host.wake_after` with this token, if it still waits."""
        self._require_alive()
        self._run(host, b"wake", False, token)

    def put_store(self, store: Plain) -> None:
        """Refills the script's `store` table."""
        self._require_alive()
        if not (store is None or isinstance(store, dict | list | tuple)):
            raise TypeError("the store is a table")
        writer = Writer(self._runtime)
        self._store(writer.write(store or {}), writer.wrote_zero_byte)

    @_collector_paused()
    def take_store(self) -> Plain:
        """What `store` holds now."""
        self._require_alive()
        store, kind = self._store()
        if store is None:
            if kind != b"table":
                raise self._die(
                    f"store must be a table, not {'nil' if kind == b'nil' else 'a ' + kind.decode()}"
                )
            return {}
        self._meter.begin(limits.STORE_TIME_S)
        try:
            return Reader(self._meter.late).table(store)
        except NotPlain as fault:
            raise self._die(fault.describe("store", self._same)) from None

    @property
    def memory_bytes(self) -> int:
        return 0 if self._runtime is None else int(self._runtime.get_memory_used(True))

    def close(self) -> None:
        """Frees the Lua state at once, running no script code."""
        self._dead = True
        self._runtime = self._enter = self._store = self._same = self._outgoing = None

    @_collector_paused()
    def _run(self, host: Host, entry: bytes, zero_byte: bool, *arguments: Any) -> None:
        meter, services = self._meter, self._services
        # Until the event has ended well; this also turns away a host that calls back in.
        self._dead = True
        meter.runtime, services.host, services.same = self._runtime, host, self._same
        services.outgoing = self._outgoing
        try:
            meter.begin(limits.LUA_TIME_S)
            failure = self._enter(entry, zero_byte, *arguments)
        except LuaMemoryError:
            failure = b"memory", None, None
        finally:
            meter.uncap()
            meter.runtime = None
            del services.host, services.same, services.outgoing
        if failure is not None:
            limit, message, place = failure
            raise self._die(
                _LIMITS.get(limit) or (message or b"").decode(errors="replace"),
                place and place.decode(errors="replace"),
            )
        self._dead = False

    def _die(self, message: str, place: str | None = None) -> ScriptError:
        """The error to raise, unless it was the host or the clock that failed: that is raised from here."""
        self._dead = True
        if self._meter.fault is not None:
            raise self._meter.take_fault()
        return ScriptError(error_line(message, place, self._services.paths))

    def _require_alive(self) -> None:
        if self._dead:
            raise ScriptError("the script has stopped")
