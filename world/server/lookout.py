"""Watches every WebSocket through one selector, so that a message wakes no task of its own."""

import selectors
from collections.abc import Callable

import trio
from attrs import Factory, define


@define
class _Watch:
    read: Callable[[], bool]
    is_over: trio.Event = Factory(trio.Event)
    fault: Exception | None = None


class Lookout:
    def __init__(self) -> None:
        self._selector = selectors.DefaultSelector()

    async def watch(self, descriptor: int, read: Callable[[], bool]) -> Exception | None:
        """Has `read` called whenever there is input, until it returns false, or raises what is then returned."""
        watch = _Watch(read)
        self._selector.register(descriptor, selectors.EVENT_READ, watch)
        try:
            await watch.is_over.wait()
        finally:
            if not watch.is_over.is_set():
                self._selector.unregister(descriptor)
        return watch.fault

    async def wait_for_input(self) -> None:
        await trio.lowlevel.wait_readable(self._selector.fileno())

    def read(self) -> None:
        """Reads once from each socket that has input."""
        for key, _ in self._selector.select(0):
            watch = key.data
            try:
                if watch.read():
                    continue
            except Exception as fault:
                watch.fault = fault
            self._selector.unregister(key.fd)
            watch.is_over.set()
