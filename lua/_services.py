"""What the trusted Lua asks of Python. Each answer starts with a status that `ask` in meter.lua reads."""

from collections.abc import Callable
from itertools import islice
from typing import Any

from lua import limits
from lua._interface import Api, BadCall, Host, OutOfTime
from lua._meter import Meter
from lua._patterns import matching_steps, parse
from lua._plain import NotPlain, Reader, Writer
from lua._sources import clean_source, may_hold_zero_byte
from lua.runtime import BYTECODE, GUARDS

_DONE, _DONE_WITH_ZERO_BYTE, _REFUSED, _STOP = range(4)
_Answer = tuple[Any, ...]


class Services:
    __slots__ = ("_api", "_meter", "host", "outgoing", "paths", "same")
    host: Host
    outgoing: Any
    same: Callable[[Any, Any], bool]

    def __init__(self, api: Api, meter: Meter) -> None:
        self._api = api
        self._meter = meter
        self.paths: tuple[str, ...] = ()

    def __call__(self, request: bytes, *arguments: Any) -> _Answer:
        meter = self._meter
        try:
            if request in _OWN:
                return _DONE, *_OWN[request](self, *arguments)
            if passed := meter.pause():
                return _STOP, passed
            try:
                return _HOSTED[request](self, *arguments)
            except BadCall as refusal:
                return _REFUSED, str(refusal).replace("\0", " ").encode(errors="replace")
            except OutOfTime:
                return _STOP, b"event time"
            finally:
                meter.resume()
        except BaseException as fault:
            meter.fault = fault
            return _STOP, b"host"

    def source(self, path: str, source: str) -> tuple[bytes, bytes, bool]:
        text = clean_source(path, source)
        if path not in self.paths:
            self.paths += (path,)
        return path.encode(errors="replace"), text, may_hold_zero_byte(text)

    def _call(self, name: bytes, count: int) -> _Answer:
        # Indexing a table of the main thread's would return whatever else is on that thread's stack as well.
        [table] = self.outgoing.values()
        packed = dict(islice(table.items(), limits.DATA_VALUES + 1))
        reader = Reader(self._meter.event_late)
        arguments = []
        for place in range(1, count + 1):
            try:
                arguments.append(reader.read(packed.get(place)))
            except NotPlain as fault:
                raise BadCall(fault.describe(f"argument {place}", self.same)) from None
        writer = Writer(self._meter.runtime)
        results = [writer.write(result) for result in self.host.call(name.decode(), arguments)]
        return _DONE_WITH_ZERO_BYTE if writer.wrote_zero_byte else _DONE, *results

    def _log(self, line: bytes) -> _Answer:
        self.host.log(line.decode(errors="replace")[: limits.LOG_LINE_CHARACTERS])
        return (_DONE,)

    def _module(self, name: bytes) -> _Answer:
        return _DONE, *self.source(*self.host.module(name.decode(errors="replace")))

    def _listen(self, name: bytes) -> _Answer:
        event = name.decode(errors="replace")
        if event not in self._api.events:
            raise BadCall(f"there is no event {event!r}; the events are {', '.join(self._api.events)}")
        self.host.listen(event)
        return (_DONE,)

    def _wake_after(self, seconds: float, token: int) -> _Answer:
        self.host.wake_after(float(seconds), token)
        return (_DONE,)

    def _bytecode(self, file: bytes) -> _Answer:
        return (BYTECODE[file],)

    def _lookup(self, name: bytes) -> _Answer:
        """The file that guards this function, and what a call costs if it is the host's."""
        return GUARDS.get(name), self._api.functions.get(name.decode(errors="replace"))

    def _members(self, library: bytes) -> _Answer:
        names = [*GUARDS, *(name.encode() for name in self._api.functions)]
        return tuple(name.partition(b".")[2] for name in names if name.startswith(library + b"."))

    def _steps(self, pattern: bytes, anchored: bool, subject: bytes) -> _Answer:
        return (matching_steps(pattern, anchored, subject),)

    def _items(self, pattern: bytes) -> _Answer:
        table_from = self._meter.runtime.table_from
        return (table_from([table_from(item) for item in parse(pattern)]),)


_OWN: dict[bytes, Callable[..., _Answer]] = {
    b"bytecode": Services._bytecode,
    b"lookup": Services._lookup,
    b"members": Services._members,
    b"steps": Services._steps,
    b"items": Services._items,
}
_HOSTED: dict[bytes, Callable[..., _Answer]] = {
    b"call": Services._call,
    b"log": Services._log,
    b"module": Services._module,
    b"listen": Services._listen,
    b"wake_after": Services._wake_after,
}
