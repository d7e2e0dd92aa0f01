"""Players spread through a town, who look about, walk up and down its streets, and then stand silent."""

import selectors
import time

from bench.contest import Disagreement
from bench.load.processes import Load
from bench.load.wire import Wire, about_chunks, point, square, stranger
from bench.scenes.town import STREETS_APART_M, THINGS_IN_A_CHUNK
from protocol.limits import CHUNK_SIZE_M
from world.terrain.flat import FLAT_Y_M

_WALK_M = 30


class _Townsperson:
    def __init__(self, port: int, number: int, chunk: tuple[int, int]) -> None:
        self.wire = Wire(port, stranger(number))
        self.wire.hello(LoginName=f"townsperson-{number}")
        for each in square(*chunk, 1):
            seen = len(self.wire.ask(about_chunks("subscribe", [each]), "chunk_snapshot")["Entities"])
            if seen != THINGS_IN_A_CHUNK:
                raise Disagreement(f"chunk {each} showed {seen} things, and holds {THINGS_IN_A_CHUNK}")
        # Just inside the chunk's edge, so that half of the walks cross it.
        self._x, self._z = chunk[0] * CHUNK_SIZE_M + 4, chunk[1] * CHUNK_SIZE_M + STREETS_APART_M
        self._body = self.wire.do("take_body", At=point(self._x, FLAT_Y_M, self._z))["Entity"]["Id"]

    def walk(self, east_m: float) -> None:
        self.wire.do("move_entity", Entity=self._body, Destination=point(self._x + east_m, FLAT_Y_M, self._z))

    def stop(self) -> None:
        self.wire.do("stop_entity", Entity=self._body)


def townsfolk(port: int, chunks: list[tuple[int, int]], walks: int, each_s: float) -> Load[None]:
    """One in each chunk. They are ready once they have walked, and then only answer pings until the spell ends."""
    people = [_Townsperson(port, number, chunk) for number, chunk in enumerate(chunks)]
    for walk in range(walks):
        for person in people:
            person.walk(_WALK_M if walk % 2 else -_WALK_M)
        time.sleep(each_s)
    selector = selectors.DefaultSelector()
    for person in people:
        person.stop()
        selector.register(person.wire.socket, selectors.EVENT_READ, person.wire)
    [(_, until_s)] = yield
    while (left_s := until_s - time.monotonic()) > 0:
        for key, _ in selector.select(left_s):
            key.data.read()
