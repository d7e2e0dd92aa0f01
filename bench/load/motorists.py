"""Clients that each send a steer at a steady rate, unless the server is a second behind."""

import gc
import selectors
import time
from collections import deque
from collections.abc import Callable, Sequence

import orjson
from attrs import Factory, define, frozen

from bench.contest import Disagreement
from bench.load.server import Server
from bench.load.usage import processor_s
from bench.load.wire import PATIENCE_S, RESULT, Json, Wire, about_chunks, action, square, stranger
from bench.scenes.country import Square
from bench.scenes.traffic import STEERS_PER_S, Motorist, Seen, require_driven, require_mostly_moving
from protocol.actions import Action
from protocol.codec import to_plain
from protocol.limits import CHUNK_SIZE_M
from protocol.values import EMPTY_ID, EntityId, WorldPosition

_DELTA, _SNAPSHOT = b'{"type":"entity_delta"', b'{"type":"chunk_snapshot"'
_CLOCK = b'{"type":"clock"'


@frozen
class Plan:
    vehicles: int
    square: Square
    warm_up_s: float
    rounds: int
    round_s: float


@define
class Stint:
    planned_s: float = 0
    """How long the steers that were sent would take at the full rate."""
    length_s: float = 0
    server_s: float = 0
    load_s: float = 0
    """This process's processor time."""
    answers_s: list[float] = Factory(list)
    skipped: int = 0
    moving: int = 0
    """How many steers found their vehicle under way."""
    deltas: int = 0
    snapshots: int = 0


class Echoed:
    """Sends a steer's bytes, and expects them back."""

    def __init__(self, port: int, number: int) -> None:
        self.wire = Wire(port, stranger(number))
        self.unanswered: deque[tuple[float, Json]] = deque()

    def steer(self, stint: Stint) -> None:
        self._ask(action("steer_entity", Entity=EMPTY_ID, Throttle=1 / 3, Steer=-2 / 3))

    def hear(self, message: bytes, stint: Stint) -> None:
        if message != orjson.dumps(self._answered(stint)):
            raise Disagreement(f"the echo said {message[:300].decode()}")

    def _ask(self, request: Json) -> None:
        self.unanswered.append((time.monotonic(), request))
        self.wire.send(request)

    def _answered(self, stint: Stint) -> Json:
        sent_s, request = self.unanswered.popleft()
        stint.answers_s.append(time.monotonic() - sent_s)
        return request


class Rider(Echoed):
    """Watches the 3 × 3 chunks about its vehicle."""

    def __init__(self, port: int, number: int, within: Square) -> None:
        super().__init__(port, number)
        self.wire.hello(LoginName=f"rider-{number}")
        self.motorist = Motorist(number, within, self._attempt)
        self._mark = self.motorist.vehicle.encode()
        self._known: dict[str, Json] = {}
        self._watched: set[tuple[int, int]] = set()
        for thing in (self.motorist.body, self.motorist.vehicle):
            self._note([self.wire.do("inspect_entity", Entity=thing)["Entity"]])
        self.catch_up()

    def steer(self, stint: Stint) -> None:
        is_moving = "drive" in self._known[self.motorist.vehicle]
        stint.moving += is_moving
        throttle, steer = self.motorist.steer(is_moving)
        self._ask(action("steer_entity", Entity=self.motorist.vehicle, Throttle=throttle, Steer=steer))

    def hear(self, message: bytes, stint: Stint) -> None:
        if message.startswith(_DELTA):
            stint.deltas += 1
            if self._mark in message:
                self._note(orjson.loads(message)["Updated"])
        elif message.startswith(_SNAPSHOT):
            stint.snapshots += 1
        elif message.startswith(RESULT) and b'"Success":true' in message:
            self._answered(stint)
        else:
            raise Disagreement(f"a rider was told {message[:300].decode()}")

    def catch_up(self) -> None:
        """The clock's answer comes after all the news so far."""
        self.wire.send({"type": "clock_request"})
        is_done = False
        while not is_done:
            for message in self.wire.read():
                if message.startswith(_CLOCK):
                    is_done = True
                else:
                    self.hear(message, Stint())

    def seen(self) -> Seen:
        body, drive = self._known[self.motorist.body], self._known[self.motorist.vehicle].get("drive")
        is_ridden = (
            body.get("riding", {}).get("Entity") == self.motorist.vehicle and body.get("drive") == drive
        )
        return Seen(is_ridden, (drive["Throttle"], drive["Steer"]) if drive else None)

    def _attempt(self, asked: Action) -> tuple[EntityId, WorldPosition] | str | None:
        result = self.wire.ask(action(asked.tag) | {"Action": to_plain(asked)}, "action_result")
        if not result["Success"] or not result.get("Entity"):
            refusal: str | None = result.get("Error")
            return refusal
        at = result["Entity"]["Components"]["transform"]["Position"]
        return result["Entity"]["Id"], WorldPosition(at["X"], at["Y"], at["Z"])

    def _note(self, entities: list[Json]) -> None:
        for entity in entities:
            if entity["Id"] in (self.motorist.vehicle, self.motorist.body):
                self._known[entity["Id"]] = entity["Components"]
            if entity["Id"] == self.motorist.vehicle:
                self._look_around(entity["Components"]["transform"]["Position"])

    def _look_around(self, at: Json) -> None:
        """As a browser does, it keeps a chunk until that is well behind."""
        x, z = int(at["X"] // CHUNK_SIZE_M), int(at["Z"] // CHUNK_SIZE_M)
        if fresh := set(square(x, z, 1)) - self._watched:
            if behind := self._watched - set(square(x, z, 2)):
                self.wire.send(about_chunks("unsubscribe", sorted(behind)))
            self.wire.send(about_chunks("subscribe", sorted(fresh)))
            self._watched = self._watched - behind | fresh


def ride(server: Server, plan: Plan) -> list[Stint]:
    riders = [Rider(server.port, number, plan.square) for number in range(plan.vehicles)]

    def check() -> None:
        for rider in riders:
            rider.catch_up()
        require_driven([each.motorist for each in riders], [each.seen() for each in riders])

    stints = _stints(server, riders, plan, check)
    require_mostly_moving(sum(each.moving for each in stints), sum(len(each.answers_s) for each in stints))
    return stints


def echo(server: Server, plan: Plan) -> list[Stint]:
    return _stints(
        server, [Echoed(server.port, number) for number in range(plan.vehicles)], plan, lambda: None
    )


def _stints(server: Server, clients: Sequence[Echoed], plan: Plan, check: Callable[[], None]) -> list[Stint]:
    gc.disable()
    with selectors.DefaultSelector() as selector:
        for client in clients:
            selector.register(client.wire.socket, selectors.EVENT_READ, client)
        _stint(server, clients, selector, plan.warm_up_s)
        check()
        stints = [_stint(server, clients, selector, plan.round_s) for _ in range(plan.rounds)]
        check()
    return stints


def _stint(
    server: Server, clients: Sequence[Echoed], selector: selectors.BaseSelector, for_s: float
) -> Stint:
    """The steers are spread evenly, so that as few as can be share a commit. It ends at the last answer."""
    stint, gap_s = Stint(), 1 / STEERS_PER_S / len(clients)
    server_s, load_s, began_s = processor_s(server.pid), time.process_time(), time.monotonic()

    def listen(within_s: float) -> bool:
        ready = selector.select(within_s)
        for key, _ in ready:
            for message in key.data.wire.read():
                key.data.hear(message, stint)
        return bool(ready)

    steers = round(for_s / gap_s)
    for number in range(steers):
        if len((client := clients[number % len(clients)]).unanswered) < STEERS_PER_S:
            client.steer(stint)
        else:
            stint.skipped += 1
        listen(0)
        while (wait_s := began_s + (number + 1) * gap_s - time.monotonic()) > 0:
            listen(wait_s)
    stint.planned_s = (steers - stint.skipped) * gap_s
    while len(stint.answers_s) < steers - stint.skipped:
        if not listen(PATIENCE_S):
            raise Disagreement(f"a steer went unanswered for {PATIENCE_S} s")
    stint.length_s, stint.load_s = time.monotonic() - began_s, time.process_time() - load_s
    stint.server_s = processor_s(server.pid) - server_s
    return stint
