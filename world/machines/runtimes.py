"""The sandboxes that are alive, and the memory that they hold between them."""

from collections import Counter

from attrs import define

from lua.sandbox import Sandbox, ScriptError
from protocol.values import EntityId, OwnerId

MEMORY_FOR_ALL_BYTES = 1 << 30
# One no larger than this is never the one to blame for a shortage, once it has started.
_MODEST_BYTES = 128 << 10


@define
class Runtime:
    sandbox: Sandbox
    owner: OwnerId
    store_text: str = "{}"
    """What its `store` held after its last event."""
    counted_bytes: int = 0


class Runtimes:
    def __init__(self, bytes_for_all: int, bytes_for_one_owner: int | None) -> None:
        self._bytes_for_all = bytes_for_all
        self._bytes_for_one_owner = bytes_for_one_owner
        self._by_machine: dict[EntityId, dict[int, Runtime]] = {}
        self._by_owner: Counter[OwnerId] = Counter()
        self._total_bytes = 0

    def get(self, machine: EntityId, pid: int) -> Runtime | None:
        return self._by_machine.get(machine, {}).get(pid)

    def add(self, machine: EntityId, pid: int, runtime: Runtime) -> None:
        self._by_machine.setdefault(machine, {})[pid] = runtime

    def weigh(self, runtime: Runtime) -> None:
        """After an event. Raises `ScriptError` if the runtime has grown into memory that is not there."""
        before, size = runtime.counted_bytes, runtime.sandbox.memory_bytes
        self._count(runtime, size)
        if size <= before or (before and size <= _MODEST_BYTES):
            return
        for used, most, whose in (
            (self._by_owner[runtime.owner], self._bytes_for_one_owner, "one owner's"),
            (self._total_bytes, self._bytes_for_all, "all the world's"),
        ):
            if most is not None and used > most:
                raise ScriptError(
                    f"ran past the limit of {most / 2**20:,g} MiB of memory for {whose} scripts"
                )

    def release(self, machine: EntityId, pid: int | None = None) -> None:
        runtimes = self._by_machine.get(machine, {})
        for each in [each for each in runtimes if pid in (None, each)]:
            runtime = runtimes.pop(each)
            self._count(runtime, 0)
            runtime.sandbox.close()
        if not runtimes:
            self._by_machine.pop(machine, None)

    def close(self) -> None:
        for machine in list(self._by_machine):
            self.release(machine)

    def _count(self, runtime: Runtime, size: int) -> None:
        grown, runtime.counted_bytes = size - runtime.counted_bytes, size
        self._total_bytes += grown
        self._by_owner[runtime.owner] += grown
