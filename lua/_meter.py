"""The processor time and the memory cap of one sandbox."""

from collections.abc import Callable
from typing import Any

from lua import limits


class Meter:
    """Lua calls these methods with the cap on, so they take and return nothing that needs Lua memory."""

    __slots__ = ("_event_ends_s", "_lua_ends_s", "_paused_s", "_processor_s", "fault", "runtime")

    def __init__(self, processor_s: Callable[[], float]) -> None:
        self._processor_s = processor_s
        self._lua_ends_s = self._event_ends_s = self._paused_s = 0.0
        # Held only during an event: Lua holds the meter, and a cycle would delay freeing the state.
        self.runtime: Any = None
        self.fault: BaseException | None = None

    def begin(self, lua_s: float) -> None:
        now_s = self._processor_s()
        self._lua_ends_s = now_s + lua_s
        self._event_ends_s = now_s + limits.EVENT_TIME_S

    def late(self) -> bool:
        try:
            return self._processor_s() > self._lua_ends_s
        except BaseException as fault:
            self.fault = fault
            return True

    def event_late(self) -> bool:
        return self._processor_s() > self._event_ends_s

    def pause(self) -> bytes | None:
        """Stops charging Lua for time, before a host call. Returns the limit already passed, if any."""
        self._paused_s = self._processor_s()
        if self._paused_s > self._lua_ends_s:
            return b"time"
        return b"event time" if self._paused_s > self._event_ends_s else None

    def resume(self) -> None:
        self._lua_ends_s += self._processor_s() - self._paused_s

    def used_bytes(self) -> int:
        """Lua's own count leaves out the long strings that its libraries build."""
        return int(self.runtime.get_memory_used(True))

    def cap(self) -> None:
        self.runtime.set_max_memory(limits.MEMORY_BYTES, True)

    def uncap(self) -> None:
        """lupa aborts or hangs if memory runs out while it moves values, so they cross with the cap off."""
        self.runtime.set_max_memory(0)

    def take_fault(self) -> BaseException:
        """Hands over what the host or the clock raised. Kept here, its traceback would keep the state alive."""
        fault, self.fault = self.fault, None
        assert fault is not None
        return fault
