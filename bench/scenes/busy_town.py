"""A town with players and designs in it, behind the server's own turns and dispatcher, but with no sockets."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, product
from pathlib import Path
from typing import Any
from unittest.mock import patch

import orjson
from attrs import evolve, frozen

from bench.contest import Disagreement
from bench.load.wire import Json, about_chunks, action, point, square
from bench.scenes.town import BENCH, STREETS_APART_M, Town, found_town, outward, perform, token_of
from protocol.limits import CHUNK_SIZE_M
from protocol.values import ChunkId
from world.core.outcome import Actor
from world.core.world import Quotas, World
from world.server.hall import Hall
from world.server.settings import Limits, Settings
from world.server.turns import Turns
from world.storage.opening import WorldOptions, open_world
from world.terrain.flat import FLAT_Y_M
from world.terrain.kinds import GENERATOR_VERSION, make_terrain
from world.terrain.source import TerrainKind, TerrainSpec

OWNERS = 11
"""The first of them makes the requests. An eleventh of the largest town is just within one account's quotas."""
ORCHARD = ChunkId(-1, -1)
IDLE_BRAIN = "local resting = true"

_TREES = 300
_ONE_EMPLOYER_IN = 10
_FIRST_CLAIM = ChunkId(-500, 500)
_CLAIMS_IN_A_ROW = 100
_WALK_M = 30
_TURN_S = 0.0005
# The clock all but stands still, so that the crowd is in mid-walk throughout. The rates are raised to match.
_SETTINGS = Settings(
    limits=Limits(messages_per_second=1e6, chat_lines_per_second=1e6, work_share=1e6),
)


@frozen
class Load:
    things: int
    players: int
    designs: int


def at(x: float, z: float) -> Json:
    return point(x, FLAT_Y_M, z)


def hello(**fields: object) -> Json:
    return {"type": "hello", "ProtocolVersion": 1, **fields}


class Client:
    """Stands in for a socket."""

    def __init__(self, town: "BusyTown") -> None:
        self._town = town
        self.frames: list[bytes] = []
        self.session = town.turns.hall.admit(self, is_operator=True)

    def send(self, frames: Sequence[bytes]) -> None:
        self.frames += frames
        self._town.told.append(self)

    def close(self, code: int, reason: str) -> None: ...
    def resume_reading(self) -> None: ...

    def heard(self) -> list[Json]:
        data, messages, start = b"".join(self.frames), [], 0
        while start < len(data):
            length, start = data[start + 1], start + 2
            if length >= 126:
                width = 2 if length == 126 else 8
                length, start = int.from_bytes(data[start : start + width]), start + width
            messages.append(orjson.loads(data[start : start + length]))
            start += length
        return messages


class BusyTown:
    def __init__(self, town: Town, world: World) -> None:
        self.town, self.world = town, world
        self._now_s = 0.0
        self.turns = Turns(Hall(world, self._now_s, _SETTINGS), lambda: self._now_s)
        self.told: list[Client] = []
        """Those who were sent anything in the last turn."""

    def turn(self, client: Client, *messages: Json) -> float:
        """The processor time from their arrival to the commit and the answers. With none, the client hangs up."""
        texts = [orjson.dumps(message).decode() for message in messages]
        self._now_s += _TURN_S
        # Whatever has fallen due is not this client's doing.
        self._take_turn()
        for each in self.told:
            each.frames.clear()
        self.told.clear()
        began_s = time.process_time()
        for text in texts:
            self.turns.receive(client.session, text)
        if not texts:
            self.turns.hang_up(client.session)
        self._take_turn()
        return time.process_time() - began_s

    def _take_turn(self) -> None:
        """With this clock any crowd is a rush, whose deltas would be held back, and so go untimed."""
        self.turns.take()
        if self.turns.hall.owes_anybody:
            self.turns.hall.commit_then_speak()

    def ask(self, client: Client, *messages: Json) -> list[Json]:
        self.turn(client, *messages)
        return require_success(client.heard())

    def settle(self, client: Client, greeting: Json, x: float, z: float) -> Any:
        """Signs in, takes a body there, and watches the chunks around. Returns the body."""
        *_, taken = self.ask(client, greeting, action("take_body", At=at(x, z)))
        self.turn(
            client, about_chunks("subscribe", square(int(x // CHUNK_SIZE_M), int(z // CHUNK_SIZE_M), 1))
        )
        return taken["Entity"]


def require_success(heard: list[Json]) -> list[Json]:
    for message in heard:
        if message["type"] == "error" or message.get("Success") is False:
            raise Disagreement(f"a request was refused: {message}")
    return heard


def first_owner() -> Json:
    return hello(Token=token_of(0))


@contextmanager
def busy_town(data: Path, load: Load) -> Iterator[BusyTown]:
    town = found_town(data, load.things, OWNERS)
    with open_world(WorldOptions(data), Quotas()) as world, _with_an_orchard(world):
        for number in range(load.designs):
            perform(world, Actor(town.owners[number % OWNERS]), evolve(BENCH, name=f"Bench {number}"))
        busy = BusyTown(town, world)
        for number, (east, north) in enumerate(islice(outward(), load.players)):
            _bring_player(busy, number, (east + 0.25) * 2 * STREETS_APART_M, north * 2 * STREETS_APART_M)
        yield busy


def _bring_player(busy: BusyTown, number: int, x: float, z: float) -> None:
    """Each has a claim out of town and is walking along a street. Some employ an agent."""
    client = Client(busy)
    body = busy.settle(client, hello(LoginName=f"player-{number}", ResumeKey=f"window-{number}"), x, z)
    north, east = divmod(number, _CLAIMS_IN_A_ROW)
    doings = [
        action("claim_land", Chunks=[{"X": _FIRST_CLAIM.x + east, "Z": _FIRST_CLAIM.z + north}]),
        action("move_entity", Entity=body["Id"], Destination=at(x + _WALK_M, z)),
    ]
    if number % _ONE_EMPLOYER_IN == 0:
        agent = {"Name": f"agent-{number}", "Brain": "dummy", "Goals": ["rest"], "Script": IDLE_BRAIN}
        doings.append(action("create_agent", At=at(x, z + 4), **agent))
    busy.ask(client, *doings)


@contextmanager
def _with_an_orchard(world: World) -> Iterator[None]:
    """Flat ground has nothing to fell, so one chunk is given trees."""
    wild = make_terrain(TerrainSpec(TerrainKind.GENERATED, 7, GENERATOR_VERSION, None))
    chunks = (ChunkId(*each) for each in outward())
    tree = next(each for chunk in chunks for each in wild.naturals(chunk, wild.ground(chunk)))
    rows = product((-100.0, -96.0, -92.0), range(-CHUNK_SIZE_M + 1, 0))
    trees = [evolve(tree, x=x, z=float(z)) for x, z in islice(rows, _TREES)]
    with patch.object(world.terrain, "naturals", lambda chunk, _: trees if chunk == ORCHARD else ()):
        yield
