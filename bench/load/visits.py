"""People who come, do a little of everything, and go."""

import itertools
import random
import time
from collections import Counter, deque

import orjson

from bench.contest import Disagreement
from bench.load.wire import Json, Wire, about_chunks, action, fetch, point, square, stranger
from protocol.limits import CHUNK_SIZE_M
from world.designs.shipped import shipped_id

DEEDS = ("registered", "signed in", "walked", "built", "demolished", "chatted", "called MCP", "fetched")
PARTINGS = ("said goodbye", "vanished")

_WANDERS_M = 40_000
_ACCOUNTS_REMEMBERED = 50
_PAGES = ("/metrics", "/world", "/healthz", "/designs", "/designs?q=house")
_MCP_HEADERS = {"Accept": "application/json, text/event-stream"}
_numbers = itertools.count()


class Visitor:
    """One person after another, each from a new address. Every other one has been before."""

    def __init__(self, port: int, seed: int, pause_s: float, *, calls_mcp: bool = True) -> None:
        self.done: Counter[str] = Counter()
        self._port, self._pause_s, self._calls_mcp = port, pause_s, calls_mcp
        self._chance = random.Random(seed)
        self._tokens: deque[str] = deque(maxlen=_ACCOUNTS_REMEMBERED)

    def visit(self) -> None:
        number = next(_numbers)
        address = stranger(number)
        wire = Wire(self._port, address)
        with wire.socket:
            token, spawn = self._enter(wire, number)
            body = wire.do("take_body")["Entity"]["Id"]
            home = square(int(spawn["X"] // CHUNK_SIZE_M), int(spawn["Z"] // CHUNK_SIZE_M), 1)
            wire.watch(home)
            wire.ask({"type": "chat_send", "Text": f"Hello from visit {number}"}, "chat")
            self._note("chatted")
            wire.send(about_chunks("unsubscribe", home))
            self._explore(wire, body)
            if self._calls_mcp:
                self._call_mcp(address, token)
            self._fetch(address, self._chance.choice(_PAGES))
            self._leave(wire)

    def _enter(self, wire: Wire, number: int) -> tuple[str, Json]:
        if self.done["registered"] > self.done["signed in"]:
            token = self._chance.choice(self._tokens)
            bootstrap = wire.hello(Token=token, ResumeKey=str(number))
            self._note("signed in")
        else:
            bootstrap = wire.hello(LoginName=f"visitor-{number}")
            token = bootstrap["Player"]["Token"]
            self._tokens.append(token)
            self._note("registered")
        return token, bootstrap["SpawnPosition"]

    def _explore(self, wire: Wire, body: str) -> None:
        """Far from anywhere that has been seen. It may be sea or cliff, so refusals are expected."""
        x, z = (self._chance.uniform(-_WANDERS_M, _WANDERS_M) for _ in "xz")
        wire.attempt("teleport_entity", Entity=body, Destination=point(x, 2_000, z))
        wire.watch(square(int(x // CHUNK_SIZE_M), int(z // CHUNK_SIZE_M), 1))
        here = wire.do("inspect_entity", Entity=body)["Entity"]["Components"]["transform"]["Position"]
        x, y, z = here["X"], here["Y"], here["Z"]
        for verb in ("move_entity", "navigate_entity"):
            to = point(x + self._chance.uniform(-150, 150), y, z + self._chance.uniform(-150, 150))
            if wire.attempt(verb, Entity=body, Destination=to)["Success"]:
                self._note("walked")
        part = {"Id": "box", "Primitive": "Cube", "Solid": True, "Position": point(0, 0.5, 0)}
        visual = {"Name": "Box", "Parts": [part]}
        box = wire.do("save_blueprint", Name="Box", EntityType="box", Visual=visual)["Design"]["Id"]
        for offset_m, design in ((10, box), (30, shipped_id("House"))):
            built = wire.attempt("spawn_blueprint", Blueprint=design, Position=point(x + offset_m, y, z))
            if built["Success"]:
                self._note("built")
                wire.do("demolish_entity", Entity=built["Entity"]["Id"], WithContents=True)
                self._note("demolished")
        wire.do("delete_blueprint", Blueprint=box)

    def _call_mcp(self, address: str, token: str) -> None:
        call = {"name": "world_look", "arguments": {"map": self._chance.random() < 0.1}}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        headers = _MCP_HEADERS | {"Authorization": f"Bearer {token}"}
        status, answer = fetch(self._port, address, "/mcp", request, headers)
        if status != 200 or orjson.loads(answer)["result"].get("isError"):
            raise Disagreement(f"world_look was answered with {status}: {answer[:200]!r}")
        self._note("called MCP")

    def _fetch(self, address: str, path: str) -> None:
        status, _ = fetch(self._port, address, path)
        if status != 200:
            raise Disagreement(f"{path} was answered with {status}")
        self._note("fetched")

    def _leave(self, wire: Wire) -> None:
        if self.done["said goodbye"] < self.done["vanished"]:
            wire.say_goodbye()
            self.done["said goodbye"] += 1
        else:
            # With requests unanswered.
            wire.send(about_chunks("subscribe", square(0, 0, 2)), action("take_body"))
            wire.vanish()
            self.done["vanished"] += 1

    def _note(self, deed: str) -> None:
        self.done[deed] += 1
        time.sleep(self._chance.uniform(0, 2 * self._pause_s))
