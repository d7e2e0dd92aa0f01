"""One Lua event, as the sandbox's host: whose it is, and what it has done so far."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from attrs import evolve

from lua.sandbox import BadCall, Plain
from protocol.actions import Action
from protocol.limits import TICKS_PER_SECOND
from protocol.problems import quoted
from protocol.snapshots import LogLine
from protocol.values import EntityId, WorldPosition
from world.core.computing import LOG_LINES_KEPT, Program
from world.core.entity import Entity
from world.core.outcome import Actor, Outcome, Refusal
from world.core.rate_limit import CHAT_BURST, CHAT_LINES_PER_SECOND, RateLimits
from world.core.world import World
from world.rules import sensing
from world.rules.carrying import riders_on
from world.rules.chat import cleaned
from world.rules.files import file_sizes, source_of
from world.rules.programs import process_of
from world.rules.signals import post

WAKE = "wake"
"""The errand that ends a sleep. It means nothing to a new runtime."""
LONGEST_WAIT_S = 10 * 365 * 24 * 3600
VOICES_PER_OWNER = 5


class Voices:
    """How often scripts may put words before people. An owner's machines together get a few machines' worth."""

    def __init__(self) -> None:
        self._machines = RateLimits(CHAT_LINES_PER_SECOND, CHAT_BURST)
        self._owners = RateLimits(CHAT_LINES_PER_SECOND * VOICES_PER_OWNER, CHAT_BURST * VOICES_PER_OWNER)

    def require_turn(self, world: World, program: Program, to: str) -> None:
        now_s = world.now / TICKS_PER_SECOND
        if not (
            self._machines.admits(f"{program.machine} {to}", now_s)
            and self._owners.admits(f"{program.owner} {to}", now_s)
        ):
            raise Refusal(
                f"too much talk: the limit is {CHAT_LINES_PER_SECOND} a second, in bursts of {CHAT_BURST}"
            )


class Call:
    def __init__(
        self,
        world: World,
        program: Program,
        functions: Mapping[str, Callable[["Call", list[Plain]], Sequence[Plain]]],
        voices: Voices | None,
    ) -> None:
        self.world = world
        self.program = program
        self.listens = set(program.listens or ())
        self.printed: deque[LogLine] = deque(maxlen=LOG_LINES_KEPT)
        self.passengers: list[EntityId] = []
        """Those whom `world.carry` has named in this event."""
        self.event: str | None = None
        """What the script was told, if it was told anything. None for its start."""
        self.open_offer: Sequence[Any] = ()
        """The arguments of the `offer` that is being handled, until it is accepted."""
        self.has_searched = False
        """Whether `world.navigate` has had its slice of this event."""
        self._functions = functions
        self._voices = voices

    @cached_property
    def actor(self) -> Actor:
        return Actor(self.program.owner, self.program.machine)

    @property
    def machine(self) -> Entity:
        """As it is now."""
        return self.world.entities.existing(self.program.machine)

    @property
    def itself(self) -> Entity:
        """What a function acts on when it is given no entity."""
        return self.machine

    def conclude(self, error: str | None) -> None:
        """Called in a step of its own, once the event has stood or been undone, so that a failure keeps its log."""
        if self.printed:
            self.world.machines.logs[self.program.machine] = list(self.printed)

    @cached_property
    def stood_on_it(self) -> dict[EntityId, WorldPosition]:
        """When the event began, provided that it is read before anything is moved."""
        return riders_on(self.world, self.machine)

    def note_who_stands_on_it(self) -> None:
        _ = self.stood_on_it

    def perform(self, action: Action) -> Outcome:
        return self.world.perform(self.actor, action).or_raise()

    def require_turn_to_talk(self, to: str = "") -> None:
        if self._voices:
            self._voices.require_turn(self.world, self.program, to)

    def keep_program(self, **changes: Any) -> None:
        program = evolve(self.program, **changes)
        if program != self.program:
            with self.world.step():
                self.program = self.world.machines.programs[program.machine, program.pid] = program

    def ticks_after(self, seconds: float) -> int:
        if not seconds <= LONGEST_WAIT_S:
            raise BadCall("a wait is at most ten years")
        return self.world.now + round(max(seconds, 0) * TICKS_PER_SECOND)

    def call(self, name: str, arguments: list[Plain]) -> Sequence[Plain]:
        try:
            return self._functions[name](self, arguments)
        except Refusal as refusal:
            return None, str(refusal)

    def log(self, line: str) -> None:
        text = "\t".join(map(cleaned, line.split("\t")))
        self.printed.append(LogLine(self.world.now, self.program.pid, text))

    def module(self, name: str) -> tuple[str, str]:
        """`a.b` is `a/b.lua` or `a/b/init.lua`, beside the program or else from the root."""
        machine = self.machine
        folder = process_of(machine, self.program.pid).script_path.rpartition("/")[0]
        stem = name.removesuffix(".lua") if "/" in name else name.removesuffix(".lua").replace(".", "/")
        stems = [stem] if stem.startswith("/") else [f"{folder}/{stem}", f"/{stem}"]
        paths, files = (
            [each + end for each in stems for end in (".lua", "/init.lua")],
            file_sizes(self.world, machine),
        )
        path = next((path for path in paths if path in files), None)
        if path is None:
            raise BadCall(f"there is no module {quoted(name)}: this machine has no file {quoted(paths[0])}")
        try:
            return path, source_of(self.world, machine, path)
        except Refusal as refusal:
            raise BadCall(str(refusal)) from None

    def listen(self, event: str) -> None:
        if event in self.listens:
            return
        self.listens.add(event)
        if self.program.listens is not None:
            # At once, so that it hears of what the rest of this event does.
            self.keep_program(listens=self.program.listens | {event})
        if event in sensing.SENSED_EVENTS and self.machine.sensed_range_m:
            with self.world.step():
                post(self.world, self.program, sensing.SURVEY, sensing.SURVEY)

    def wake_after(self, seconds: float, token: int) -> None:
        ticks = self.ticks_after(seconds)
        with self.world.step():
            post(self.world, self.program, f"{WAKE} {token}", WAKE, token, ticks=ticks)
