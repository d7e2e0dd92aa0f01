"""Offers a Python function to scripts, with its arguments read by its annotations."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NewType, TypeVar, get_args

from attrs import frozen

from lua.sandbox import Api, BadCall, Plain
from protocol.codec import from_plain
from protocol.problems import WireError
from protocol.values import EntityId, OwnerId
from world.core.outcome import Actor
from world.machines.host import Call

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

# Instructions charged for a call, which bounds how many of each kind fit in one event.
READING = 250
SEARCHING = 2_000
CHANGING = 3_000

Thing = NewType("Thing", EntityId)
"""An entity's identity, a table that describes an entity, or a `who`, which stands for their body."""


@frozen
class Function:
    run: Callable[..., Any]
    cost: int
    parameters: tuple[inspect.Parameter, ...]

    def __call__(self, call: Call, given: list[Plain]) -> Sequence[Plain]:
        """As in Lua, spare arguments are ignored. A function that returns nothing gives `true`."""
        arguments = [_argument(each, given, index) for index, each in enumerate(self.parameters)]
        result = self.run(call, *arguments)
        return result if isinstance(result, tuple) else (True if result is None else result,)


class Dialect:
    """What one kind of script can call and hear, and the host of each of its events."""

    def __init__(self, functions: Mapping[str, Function], events: tuple[str, ...], call: type[Call]) -> None:
        self.functions = functions
        self.api = Api({name: function.cost for name, function in functions.items()}, events)
        self.call = call


class Offer:
    def __init__(self, table: str) -> None:
        self._table = table
        self.functions: dict[str, Function] = {}

    def __call__(self, name: str, cost: int) -> Callable[[F], F]:
        def enter(run: F) -> F:
            parameters = tuple(inspect.signature(run).parameters.values())[1:]
            self.functions[f"{self._table}.{name}"] = Function(run, cost, parameters)
            return run

        return enter


def read(value: Any, kind: type[T], subject: str) -> T:
    """Raises `BadCall`: a malformed argument is the script's mistake, not the world's refusal."""
    try:
        return from_plain(as_text(value) if kind is str else _with_text_keys(value), kind)
    except WireError as error:
        raise BadCall("; ".join(error.lines(subject))) from None


def identity_in(value: Any) -> Any:
    return value.get("id") or value.get("body") if isinstance(value, dict) else value


def _argument(parameter: inspect.Parameter, given: list[Plain], index: int) -> Any:
    value, kind = given[index] if index < len(given) else None, parameter.annotation
    if value is None and parameter.default is not parameter.empty:
        return parameter.default
    subject = f"argument {index + 1} ({parameter.name.rstrip('_')})"
    if value is None:
        raise BadCall(f"{subject} is missing")
    kind = get_args(kind)[0] if type(None) in get_args(kind) else kind
    if kind is Any:
        return value
    if kind is Thing:
        return read(identity_in(value), EntityId, subject)
    return _party(value, subject) if kind is Actor else read(value, kind, subject)


def _party(value: Any, subject: str) -> Actor:
    """A `who` or an owner's identity. A thing that is nobody's body stands for itself, never for its owner."""
    if not isinstance(value, dict):
        return Actor(read(value, OwnerId, subject))
    machine = None if "body" in value or "id" not in value else read(value["id"], EntityId, subject)
    return Actor(read(value.get("owner"), OwnerId, f"the owner in {subject}"), machine)


def as_text(value: Any) -> Any:
    """As in Lua, a number will do for a string."""
    return f"{value:.14g}" if type(value) is float else str(value) if type(value) is int else value


def _with_text_keys(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_text_keys(each) for each in value]
    return (
        {str(key): _with_text_keys(each) for key, each in value.items()} if isinstance(value, dict) else value
    )
