"""What the sandbox and whoever hosts it know of each other."""

from collections.abc import Mapping, Sequence
from typing import Protocol, TypeAlias

from attrs import frozen

Plain: TypeAlias = "bool | int | float | str | list[Plain] | dict[str | int, Plain] | None"


class ScriptError(Exception):
    """The script failed or passed a limit, and its sandbox is dead. The text is one printable line."""


class OutOfTime(BaseException):
    """Raised by a host to end the event in mid-call. No `except Exception` on the way can take it for a fault."""


class BadCall(Exception):
    """Raised by a host: becomes an ordinary Lua error at the calling line."""


@frozen
class Api:
    """The host's functions, by dotted name with the instructions that a call costs, and its events."""

    functions: Mapping[str, int]
    events: tuple[str, ...]


class Host(Protocol):
    """Serves one event. Any exception but those above ends the sandbox and reaches its caller unchanged."""

    def call(self, name: str, arguments: list[Plain]) -> Sequence[Plain]:
        """Runs one of the Api's functions; each result is one Lua return value."""

    def log(self, line: str) -> None:
        """Takes what `print` printed."""

    def module(self, name: str) -> tuple[str, str]:
        """The path and the source for `require(name)`."""

    def listen(self, event: str) -> None:
        """Hears that the script has added a handler of `event`."""

    def wake_after(self, seconds: float, token: int) -> None:
        """Arranges a later `Sandbox.wake` with this token."""
