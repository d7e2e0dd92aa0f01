"""Ordinary people, who walk about and watch each other. Each step is timed from its sending to its answer."""

import gc
import heapq
import math
import random
import selectors
import time
from collections import deque

from attrs import Factory, define

from bench.contest import Disagreement
from bench.load.processes import Load
from bench.load.wire import PATIENCE_S, RESULT, Wire, action, point, square, stranger
from protocol.limits import CHUNK_SIZE_M

_ROOM_EACH_M2 = 2_500
_STROLL_M = 20


@define
class Walks:
    steps: list[tuple[float, float]] = Factory(list)
    """When each was due, and how long it took from sending to answer, in seconds."""
    deltas: int = 0


class _Walker:
    def __init__(self, port: int, number: int, x: float, z: float) -> None:
        self.wire, self.x, self.z = Wire(port, stranger(number)), x, z
        self.wire.hello(LoginName=f"walker-{number}")
        self.body = self.wire.do("take_body", At=point(x, 10, z))["Entity"]["Id"]
        self.wire.watch(square(int(x // CHUNK_SIZE_M), int(z // CHUNK_SIZE_M), 1))
        self.unanswered: deque[tuple[float, float]] = deque()

    def step(self, chance: random.Random, due_s: float) -> None:
        x, z = (at + chance.uniform(-_STROLL_M, _STROLL_M) for at in (self.x, self.z))
        message = action("move_entity", Entity=self.body, Destination=point(x, 10, z))
        self.unanswered.append((due_s, time.monotonic()))
        self.wire.send(message)

    def listen(self, walks: Walks) -> None:
        messages, now_s = self.wire.read(), time.monotonic()
        for message in messages:
            if not message.startswith(RESULT):
                walks.deltas += 1
            elif b'"Success":true' in message:
                due_s, sent_s = self.unanswered.popleft()
                walks.steps.append((due_s, now_s - sent_s))
            else:
                raise Disagreement(f"a step was refused: {message.decode()}")


def crowd(port: int, count: int, steps_per_second: float) -> Load[Walks]:
    """On flat ground north-east of the origin. Steps come at random, whether or not the last has been answered."""
    chance, walks = random.Random(1), Walks()
    side_m = math.sqrt(count * _ROOM_EACH_M2)
    walkers = [
        _Walker(port, number, chance.uniform(0, side_m), chance.uniform(0, side_m)) for number in range(count)
    ]
    selector = selectors.DefaultSelector()
    for walker in walkers:
        selector.register(walker.wire.socket, selectors.EVENT_READ, walker)
    gc.disable()
    for from_s, until_s in (yield):
        due = sorted((from_s + chance.expovariate(steps_per_second), number) for number in range(count))
        while due[0][0] < until_s or any(walker.unanswered for walker in walkers):
            if (now_s := time.monotonic()) > until_s + PATIENCE_S:
                raise Disagreement(f"a step went unanswered for {PATIENCE_S} s")
            while due[0][0] < min(now_s, until_s):
                due_s, number = due[0]
                heapq.heapreplace(due, (due_s + chance.expovariate(steps_per_second), number))
                walkers[number].step(chance, due_s)
            for key, _ in selector.select(due[0][0] - now_s if due[0][0] < until_s else 1):
                key.data.listen(walks)
    return walks
