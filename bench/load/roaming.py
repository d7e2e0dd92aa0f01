"""A crowd on any server, each of whom watches 3 × 3 chunks and starts a walk as soon as the last has ended."""

import heapq
import math
import random
import resource
import selectors
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
from attrs import Factory, define

from bench.contest import Disagreement
from bench.load.usage import processor_s
from bench.load.wire import PATIENCE_S, Wire
from bench.scenes.country import WALK_M_PER_S, Place, Square
from protocol.limits import CHUNK_SIZE_M

# To wake for every message would cost as much as it costs a server to send it.
_READ_EVERY_S, _NAP_S = 1.0, 0.02
_LEAST_WALK_S = 0.25
_SETTINGS_OFF_PER_S = 500
_LAG_M = 3
"""Two seconds' walk: how far behind a server that ticks may be, and how near a border counts as either side."""


@define
class Spell:
    """What happened while the crowd roamed."""

    length_s: float = 0
    server_s: float = 0
    load_s: float = 0
    """This process's processor time."""
    answers_s: list[float] = Factory(list)
    lateness_s: list[float] = Factory(list)
    """How long after it was due each player was attended to."""
    walks: int = 0
    refusals: int = 0
    """Of walks, such as straight into a tree or a cliff. The player then tries another way."""
    messages: int = 0

    @property
    def server_share(self) -> float:
        return self.server_s / self.length_s

    @property
    def load_share(self) -> float:
        return self.load_s / self.length_s


class Player(ABC):
    def __init__(self, wire: Wire, name: str, chance: random.Random, is_sampled: bool) -> None:
        self.wire = wire
        self.name = name
        """What other clients know it by."""
        self.chance = chance
        self.heard: list[bytes] | None = [] if is_sampled else None
        self.arrives_s = 0.0
        self.has_set_off = False
        """The first walk is a part of one, so that they do not all arrive together."""
        self.waiting_since_s: float | None = None
        """While an answer is awaited, the player is read at once."""

    def read(self, spell: Spell) -> None:
        messages = self.wire.read()
        spell.messages += len(messages)
        if self.heard is not None:
            self.heard += messages
        self.hear(messages, spell)

    @abstractmethod
    def walk_to(self, destination: Place) -> None: ...

    @abstractmethod
    def place(self, now_s: float) -> Place: ...

    @abstractmethod
    def hear(self, messages: list[bytes], spell: Spell) -> None: ...

    @abstractmethod
    def catch_up(self) -> None:
        """Asks something whose answer comes after all the news so far."""

    @abstractmethod
    def sees(self) -> tuple[float, Mapping[str, Place]]:
        """A moment, and where it then believed everybody in sight to be. Only for one that is sampled."""


class Crowd:
    def __init__(self, server_pid: int, square: Square, walk_m: float) -> None:
        _allow_many_sockets()
        self.players: list[Player] = []
        self.square = square
        self._server_pid = server_pid
        self._walk_m = walk_m
        self._due: list[tuple[float, int]] = []
        self._waiting = selectors.DefaultSelector()
        self._next_read, self._read_s = 0, time.monotonic()

    def admit(self, players: Sequence[Player]) -> float:
        """Says how long they will take to set off."""
        now_s = time.monotonic()
        for number, player in enumerate(players):
            player.wire.socket.setblocking(False)
            heapq.heappush(self._due, (now_s + number / _SETTINGS_OFF_PER_S, len(self.players)))
            self.players.append(player)
        return len(players) / _SETTINGS_OFF_PER_S

    def roam(self, for_s: float) -> Spell:
        """For that long, and until somebody has set off."""
        spell, server_s, load_s = Spell(), processor_s(self._server_pid), time.process_time()
        now_s = began_s = time.monotonic()
        while now_s < began_s + for_s or not spell.walks:
            if self._due[0][0] <= now_s:
                due_s, number = self._due[0]
                spell.lateness_s.append(now_s - max(due_s, began_s))
                heapq.heapreplace(
                    self._due, (self._attend(self.players[number], now_s, now_s - due_s, spell), number)
                )
            elif now_s >= self._read_s:
                self._next_read = (self._next_read + 1) % len(self.players)
                self._read(self.players[self._next_read], spell)
                self._read_s = max(self._read_s, now_s - _READ_EVERY_S) + _READ_EVERY_S / len(self.players)
            else:
                self._hear_answers(min(_NAP_S, self._due[0][0] - now_s), spell)
            if self._waiting.get_map():
                self._hear_answers(0, spell)
            now_s = time.monotonic()
        spell.length_s, spell.load_s = now_s - began_s, time.process_time() - load_s
        spell.server_s = processor_s(self._server_pid) - server_s
        self._finish_waiting(spell)
        if spell.refusals > 1 + spell.walks / 2:
            raise Disagreement(f"{spell.refusals} of {spell.walks} walks were refused")
        return spell

    def check(self) -> None:
        """Each sampled player must see just those in the chunks around it, where they are."""
        for player in self.players:
            self._read(player, Spell())
        self._finish_waiting(Spell())
        for player in self.players:
            if player.heard is not None:
                player.catch_up()
                self._note_waiting(player, was_waiting=False)
                self._finish_waiting(Spell())
                at_s, seen = player.sees()
                require_right_view(player.name, seen, {each.name: each.place(at_s) for each in self.players})

    def _attend(self, player: Player, now_s: float, late_s: float, spell: Spell) -> float:
        """Says when it is next due."""
        self._read(player, spell)
        if player.waiting_since_s is None and player.arrives_s <= now_s:
            length_m = self._walk_m * player.chance.random()
            if player.has_set_off:
                # One who is held up, as by a check, walks less, or all who were would arrive together ever after.
                length_m = self._walk_m - late_s * WALK_M_PER_S % self._walk_m
            player.walk_to(self.square.a_walk_from(player.place(now_s), length_m, player.chance))
            player.has_set_off = True
            spell.walks += 1
            self._note_waiting(player, was_waiting=False)
        return player.arrives_s if player.arrives_s > now_s else now_s + _LEAST_WALK_S

    def _read(self, player: Player, spell: Spell) -> bool:
        was_waiting = player.waiting_since_s is not None
        try:
            player.read(spell)
        except BlockingIOError:
            return False
        self._note_waiting(player, was_waiting)
        return True

    def _note_waiting(self, player: Player, was_waiting: bool) -> None:
        if was_waiting and player.waiting_since_s is None:
            self._waiting.unregister(player.wire.socket)
        elif not was_waiting and player.waiting_since_s is not None:
            self._waiting.register(player.wire.socket, selectors.EVENT_READ, player)

    def _hear_answers(self, within_s: float, spell: Spell) -> bool:
        ready = self._waiting.select(within_s)
        for key, _ in ready:
            self._read(key.data, spell)
        return bool(ready)

    def _finish_waiting(self, spell: Spell) -> None:
        while self._waiting.get_map():
            if not self._hear_answers(PATIENCE_S, spell):
                raise Disagreement(f"a player went unanswered for {PATIENCE_S} s")


def require_right_view(viewer: str, seen: Mapping[str, Place], places: Mapping[str, Place]) -> None:
    everywhere = np.array(list(places.values()))
    low, high = ((everywhere + lag_m) // CHUNK_SIZE_M for lag_m in (-_LAG_M, _LAG_M))
    own = list(places).index(viewer)
    is_surely_near = (np.maximum(high - low[own], high[own] - low) <= 1).all(axis=1)
    is_maybe_near = (np.maximum(low - high[own], low[own] - high) <= 1).all(axis=1)
    names = np.array(list(places))
    if unseen := set(names[is_surely_near]) - set(seen):
        raise Disagreement(f"a player does not see {len(unseen)} of its {is_surely_near.sum()} neighbours")
    if strangers := set(seen) - set(names[is_maybe_near]):
        raise Disagreement(f"a player sees {len(strangers)} who are not its neighbours")
    for name, place in seen.items():
        if not (out_m := math.dist(place, places[name])) <= _LAG_M:
            raise Disagreement(f"a player sees a neighbour {out_m:.1f} m from where it is")


def percentile_ms(times_s: Sequence[float], percent: float = 99) -> float:
    return float(np.percentile(times_s, percent)) * 1000


def _allow_many_sockets() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
