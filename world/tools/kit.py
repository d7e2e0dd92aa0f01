"""What a tool is made of. One that has to wait is a generator, and yields what it is waiting for."""

import inspect
from collections import deque
from collections.abc import Callable, Generator, Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol

from attrs import Factory, frozen

from protocol.actions import Action, TakeBody
from protocol.codec import from_plain
from protocol.messages import Chat, ChatSend, SimulationControl, Threshold
from protocol.problems import WireError, quoted
from protocol.snapshots import AgentSummary, ConnectedPlayer, ServerMetricsSnapshot
from protocol.values import EntityId, OwnerId
from world.core.entity import Entity
from world.core.outcome import Actor, Outcome, Refusal
from world.core.world import World
from world.designs.words import schema_of
from world.rules.accounts import body_of
from world.rules.preparing import prepare
from world.rules.slicing import next_slice

MOST_REPLY_CHARS = 40_000


@frozen
class Away:
    """Pure work to do away from the world. The tool is sent its result."""

    work: Callable[..., Any]
    arguments: tuple[Any, ...]


@frozen
class Pause:
    """It ends early if the caller is asked or told anything."""

    real_s: float


@frozen
class Reply:
    data: Mapping[str, Any] = Factory(dict)
    pictures: Mapping[str, bytes] = Factory(dict)
    """PNG, by caption."""
    text: str | None = None
    """In place of `data`."""

    @staticmethod
    def clipped(text: str, most_chars: int = MOST_REPLY_CHARS) -> str:
        return (
            text
            if len(text) <= most_chars
            else f"{text[:most_chars]}… ({len(text) - most_chars:,} more characters)"
        )


Run = Generator[Away | Pause, Any, Reply]


class Company(Protocol):
    """What the server knows and the world does not."""

    heard: deque[Chat]
    """Lines that the caller has yet to be shown."""
    crossed: deque[Threshold]
    """The same, for rooms that had words for its body or moved it."""

    def real_s(self) -> float: ...
    def players(self) -> Sequence[ConnectedPlayer]: ...
    def agents(self) -> Sequence[AgentSummary]: ...
    def brains(self) -> Sequence[str]: ...
    def metrics(self) -> ServerMetricsSnapshot: ...
    def submit(self, message: ChatSend | SimulationControl) -> None: ...


@frozen
class Visit:
    world: World
    actor: Actor
    company: Company

    def require_token(self) -> OwnerId:
        if self.actor.owner is None:
            raise Refusal("without an account's token you can only look; send Authorization: Bearer <token>")
        return self.actor.owner

    def perform(self, action: Action) -> Outcome:
        return self.world.perform(self.actor, action).or_raise()

    def perform_when_ready(self, action: Action) -> Generator[Pause, Any, Outcome]:
        """Others have their turns while what it needs is read into memory."""
        slices = prepare(self.world, self.actor, action)
        while (_held := next_slice(slices)) is None:
            yield Pause(0)
        return self.perform(action)

    def body(self) -> Entity:
        """The caller's, which they are given if they have none."""
        body = body_of(self.world, self.require_token()) or self.perform(TakeBody()).entity
        assert body is not None
        return body

    def entity(self, identity: str | None) -> Entity:
        """None is the caller's body."""
        if identity is None:
            return self.body()
        try:
            return self.world.entities.require(from_plain(identity, EntityId))
        except WireError:
            raise Refusal(
                f"{quoted(identity)} is not an entity's id; world_look lists those nearby"
            ) from None


@frozen(slots=False)
class Tool:
    name: str
    run: Callable[[Visit, Any], Run | Reply]
    """Its docstring is what a model is told."""
    arguments: type
    only_reads: bool = False
    reads_own_arguments: bool = False

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self.run) or "").split())

    @cached_property
    def schema(self) -> dict[str, Any]:
        return schema_of(self.arguments)
