"""Clients that each send a move, wait for its answer, and send the next at once."""

import math
import random
import selectors
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, pairwise

import msgpack
import orjson

from bench.contest import Disagreement
from bench.load import colyseus
from bench.load.sides import Side
from bench.load.wire import PATIENCE_S, Json, Wire, action, frame, framed, point, stranger
from bench.scenes.country import WALK_M, Square, toward

_SHORTEST_M = 29
_WAYS = 4
_MOST_TRIES = 200
_COLYSEUS_RESULT = colyseus.message("result")


def _places(number: int) -> Iterator[tuple[Json, list[Json]]]:
    """Homes, each with destinations all around it, so that a body which keeps turning stays there."""
    chance = random.Random(number)
    for _ in range(_MOST_TRIES):
        home, first = Square().somewhere(chance), chance.uniform(0, math.tau)
        ends = [toward(home, first + way * math.tau / _WAYS, WALK_M) for way in range(_WAYS)]
        yield point(home[0], 0, home[1]), [point(x, 0, z) for x, z in ends]


def _moves(number: int) -> list[Json]:
    """For a peer, which has no ground to be choosy about."""
    body, (_, destinations) = action("")["RequestId"], next(_places(number))
    return [action("move_entity", Entity=body, Destination=each) for each in destinations]


def _keep_asking(
    clients: Sequence[tuple[Wire, list[bytes]]], is_success: Callable[[bytes], bool], for_s: float
) -> int:
    until_s, answered = time.monotonic() + for_s, 0
    with selectors.DefaultSelector() as selector:
        for wire, frames in clients:
            selector.register(wire.socket, selectors.EVENT_READ, (wire, requests := cycle(frames)))
            wire.socket.send(next(requests))
        while selector.get_map():
            if not (ready := selector.select(PATIENCE_S)):
                raise Disagreement(f"a move went unanswered for {PATIENCE_S} s")
            goes_on = time.monotonic() < until_s
            for key, _ in ready:
                wire, requests = key.data
                for answer in wire.read():
                    if not is_success(answer):
                        raise Disagreement(f"a move was answered with {answer[:300]!r}")
                    answered += 1
                    if goes_on:
                        wire.socket.send(next(requests))
                    else:
                        selector.unregister(wire.socket)
    return answered


class _Settler:
    def __init__(self, port: int, number: int) -> None:
        self.wire = Wire(port, stranger(number))
        self.wire.hello(LoginName=f"mover-{number}")
        self._body = self.wire.do("take_body")["Entity"]["Id"]
        for self._home, destinations in _places(number):
            self.moves = [action("move_entity", Entity=self._body, Destination=each) for each in destinations]
            if all(map(self.goes_all_the_way, self.moves)):
                return
        raise Disagreement(f"there is nowhere from which a body walks {WALK_M} m")

    def goes_all_the_way(self, move: Json) -> bool:
        is_home = self.wire.attempt("teleport_entity", Entity=self._body, Destination=self._home)["Success"]
        return is_home and self._walked_m(move) >= _SHORTEST_M

    def _walked_m(self, move: Json) -> float:
        self.wire.ask(move, "action_result")
        journey = self.wire.do("inspect_entity", Entity=self._body)["Entity"]["Components"].get("journey")
        course = [(each["X"], each["Z"]) for each in journey["Waypoints"]] if journey else []
        return sum(math.dist(*leg) for leg in pairwise(course))


class OurMovers(Side):
    def __init__(self, count: int, port: int) -> None:
        self._settlers = [_Settler(port, number) for number in range(count)]
        self._clients = [(each.wire, [framed(move) for move in each.moves]) for each in self._settlers]

    def check(self) -> None:
        if not all(each.goes_all_the_way(each.moves[0]) for each in self._settlers):
            raise Disagreement(f"a walk fell short of {WALK_M} m")

    def work(self, for_s: float) -> int:
        return _keep_asking(self._clients, lambda answer: b'"Success":true' in answer, for_s)


class EchoMovers(Side):
    def __init__(self, count: int, port: int) -> None:
        texts = [[orjson.dumps(move) for move in _moves(number)] for number in range(count)]
        self._sent = {text for each in texts for text in each}
        self._clients = [(Wire(port, stranger(n)), [frame(text) for text in texts[n]]) for n in range(count)]

    def check(self) -> None:
        self.work(0)

    def work(self, for_s: float) -> int:
        return _keep_asking(self._clients, self._sent.__contains__, for_s)


class ColyseusMovers(Side):
    def __init__(self, count: int, port: int) -> None:
        self._moves = [(colyseus.Seat(port, "move", number).wire, _moves(number)) for number in range(count)]
        for wire, _ in self._moves:
            # The room's state.
            wire.read()
        self._clients = [
            (wire, [colyseus.framed("move", each) for each in moves]) for wire, moves in self._moves
        ]

    def check(self) -> None:
        for wire, (move, *_) in self._moves:
            wire.socket.sendall(colyseus.framed("move", move))
            while not (answers := [each for each in wire.read() if each.startswith(_COLYSEUS_RESULT)]):
                pass
            found, asked = (
                msgpack.unpackb(answers[0].removeprefix(_COLYSEUS_RESULT)),
                move["Action"]["Destination"],
            )
            if found != {"RequestId": move["RequestId"], "Success": True, "X": asked["X"], "Z": asked["Z"]}:
                raise Disagreement(f"Colyseus answered a move with {found}")

    def work(self, for_s: float) -> int:
        return _keep_asking(self._clients, lambda answer: answer.startswith(_COLYSEUS_RESULT), for_s)
