"""The players of a roaming crowd, on our server."""

import random
import time
from collections.abc import Mapping

import numpy as np
import orjson

from bench.contest import Disagreement
from bench.load.roaming import Player, Spell
from bench.load.wire import RESULT, Json, Wire, about_chunks, action, point, square, stranger
from bench.scenes.country import Place, Square
from protocol.limits import CHUNK_SIZE_M

_DELTA, _SNAPSHOT = b'{"type":"entity_delta"', b'{"type":"chunk_snapshot"'
_CLOCK = b'{"type":"clock"'
_TICKS_PER_S = 10_000_000
_MOST_TRIES = 20
_AT_ONCE = 25


class Settler(Player):
    def __init__(
        self, wire: Wire, body: Json, chance: random.Random, is_sampled: bool, epoch_s: float
    ) -> None:
        super().__init__(wire, body["Id"], chance, is_sampled)
        self._mark = self.name.encode()
        self._epoch_s = epoch_s
        """When the world's clock stood at nothing."""
        self._body = body
        self._watched: set[tuple[int, int]] = set()
        self._answers_due = 0

    def walk_to(self, destination: Place) -> None:
        x, z = destination
        self._ask(1, action("move_entity", Entity=self.name, Destination=point(x, 0, z)))

    def place(self, now_s: float) -> Place:
        return self._place_of(self._body, now_s)

    def look_around(self) -> None:
        position = self._body["Components"]["transform"]["Position"]
        around = set(square(int(position["X"] // CHUNK_SIZE_M), int(position["Z"] // CHUNK_SIZE_M), 1))
        if fresh := sorted(around - self._watched):
            left = [about_chunks("unsubscribe", sorted(self._watched - around))] if self._watched else []
            self._ask(len(fresh), *left, about_chunks("subscribe", fresh))
            self._watched = around

    def hear(self, messages: list[bytes], spell: Spell) -> None:
        for message in messages:
            if message.startswith(_DELTA):
                if self._mark in message:
                    self._find_self(orjson.loads(message)["Updated"])
            elif message.startswith((_SNAPSHOT, RESULT, _CLOCK)):
                self._answers_due -= 1
                spell.refusals += message.startswith(RESULT) and b'"Success":true' not in message
            else:
                raise Disagreement(f"a player was told {message[:300].decode()}")
        if self.waiting_since_s is not None and not self._answers_due:
            spell.answers_s.append(time.monotonic() - self.waiting_since_s)
            self.waiting_since_s = None

    def catch_up(self) -> None:
        self._ask(1, {"type": "clock_request"})

    def sees(self) -> tuple[float, Mapping[str, Place]]:
        known: dict[str, tuple[tuple[int, int], Json]] = {}
        for message in map(orjson.loads, self.heard or ()):
            if "Chunk" in message:
                chunk = message["Chunk"]["X"], message["Chunk"]["Z"]
                for name in message.get("Removed", list(known)):
                    if name in known and known[name][0] == chunk:
                        del known[name]
                for entity in message.get("Updated", message.get("Entities")):
                    if entity["Type"] == self._body["Type"]:
                        known[entity["Id"]] = chunk, entity
        now_s = time.monotonic()
        return now_s, {
            name: self._place_of(body, now_s)
            for name, (chunk, body) in known.items()
            if chunk in self._watched
        }

    def _ask(self, answers: int, *messages: Json) -> None:
        self._answers_due += answers
        self.waiting_since_s = self.waiting_since_s or time.monotonic()
        self.wire.send(*messages)

    def _find_self(self, entities: list[Json]) -> None:
        for entity in entities:
            if entity["Id"] == self.name:
                self._body, journey = entity, entity["Components"].get("journey")
                self.arrives_s = self._epoch_s + journey["EndTimeTicks"] / _TICKS_PER_S if journey else 0
                self.look_around()

    def _place_of(self, body: Json, now_s: float) -> Place:
        parts = body["Components"]
        if "journey" not in parts:
            return parts["transform"]["Position"]["X"], parts["transform"]["Position"]["Z"]
        ticks, xs, zs = ([each[key] for each in parts["journey"]["Waypoints"]] for key in ("Ticks", "X", "Z"))
        now_ticks = (now_s - self._epoch_s) * _TICKS_PER_S
        return float(np.interp(now_ticks, ticks, xs)), float(np.interp(now_ticks, ticks, zs))


def settlers(
    port: int, numbers: range, sampled: range, within: Square, outside: Square | None = None
) -> list[Player]:
    """With bodies, and the snapshots of their chunks."""
    players: list[Settler] = []
    for first in range(0, len(numbers), _AT_ONCE):
        players += _embodied(port, numbers[first : first + _AT_ONCE], sampled, within, outside)
    for player in players:
        player.look_around()
        while player.waiting_since_s is not None:
            player.read(Spell())
    return list(players)


def _embodied(
    port: int, numbers: range, sampled: range, within: Square, outside: Square | None
) -> list[Settler]:
    """Together, so that they share commits."""
    comers = [(number, Wire(port, stranger(number)), random.Random(number)) for number in numbers]

    def take_body(chance: random.Random) -> Json:
        x, z = within.somewhere(chance, outside)
        return action("take_body", At=point(x, 0, z))

    for number, wire, chance in comers:
        wire.send({"type": "hello", "ProtocolVersion": 1, "LoginName": f"walker-{number}"}, take_body(chance))
    bodies = []
    for _, wire, chance in comers:
        result = wire.expect("action_result")
        for _ in range(_MOST_TRIES):
            # The place may be inside a tree.
            result = result if result["Success"] else wire.ask(take_body(chance), "action_result")
        if not result["Success"]:
            raise Disagreement(f"take_body was refused: {result['Error']}")
        bodies.append(result["Entity"])
    ticks = comers[0][1].ask({"type": "clock_request"}, "clock")["Simulation"]["SimulationTimeTicks"]
    epoch_s = time.monotonic() - ticks / _TICKS_PER_S
    return [
        Settler(wire, body, chance, number in sampled, epoch_s)
        for (number, wire, chance), body in zip(comers, bodies, strict=True)
    ]
