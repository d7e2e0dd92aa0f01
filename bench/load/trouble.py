"""Bad neighbours: a reader that has stalled, a script that runs away, and floods of several kinds."""

import contextlib
import itertools
import selectors
import socket
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

import orjson
from attrs import frozen

from bench.contest import Disagreement
from bench.load.processes import Load
from bench.load.wire import (
    PATIENCE_S,
    PING,
    Wire,
    about_chunks,
    frame,
    framed,
    point,
    square,
    stranger,
)
from protocol.limits import MAX_MESSAGE_BYTES

_FIRST_ADDRESS = 100_000
_MAIN = "/main.lua"
_CUBE = {"Id": "case", "Primitive": "Cube"}
_SMALL_BUFFER_BYTES = 4096
_TURNED_AWAY = b"rate limit"


def _tiny_messages(_: int) -> Iterator[bytes]:
    return itertools.repeat(framed({"type": "clock_request"}) * 500)


def _pings(_: int) -> Iterator[bytes]:
    return itertools.repeat(frame(b"", PING) * 2_000)


def _huge_messages(_: int) -> Iterator[bytes]:
    text = orjson.dumps(about_chunks("subscribe", ((10**9 + n, 10**9 + n) for n in range(99_000))))
    return itertools.repeat(frame(text.ljust(MAX_MESSAGE_BYTES)))


def _costly_requests(spell: int) -> Iterator[bytes]:
    """For snapshots of land that nobody has seen."""
    for number in itertools.count():
        chunks = square(-750 + 15 * (number % 100), 100 + 15 * (spell % 40), 7)
        yield framed(about_chunks("subscribe", chunks)) + framed(about_chunks("unsubscribe", chunks))


@frozen
class Flood:
    pieces: Callable[[int], Iterator[bytes]]
    sign: str
    """What the server's answers must include, if it really happened."""


FLOODS: Mapping[str, Flood] = {
    "tiny messages": Flood(_tiny_messages, "refused for its rate"),
    "pings": Flood(_pings, "pong"),
    "4 MiB messages": Flood(_huge_messages, "error"),
    "snapshots of new land": Flood(_costly_requests, "chunk_snapshot"),
}


class _Runaway:
    """An endless loop, started afresh in each spell, since the server tries a failed script less and less often."""

    def __init__(self, port: int) -> None:
        self._wire = wire = Wire(port, stranger(_FIRST_ADDRESS - 1))
        wire.hello(LoginName="runaway")
        design = wire.do(
            "save_blueprint",
            Name="Runaway",
            EntityType="machine",
            Visual={"Name": "Runaway", "Parts": [_CUBE]},
            Components={"computer": {}},
            Scripts={_MAIN: "while true do end"},
        )["Design"]["Id"]
        self._machine = wire.do("spawn_blueprint", Blueprint=design, Position=point(-50, 10, -50))["Entity"][
            "Id"
        ]

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        self._wire.do("start_script", Entity=self._machine, ScriptPath=_MAIN)
        yield
        components = self._wire.do("inspect_entity", Entity=self._machine)["Entity"]["Components"]
        process = components["computer"]["Processes"][-1]
        if "limit" not in (process.get("LastError") or ""):
            raise Disagreement(f"the script did not run away: {process}")
        self._wire.do("stop_script", Entity=self._machine, Pid=process["Pid"])


@contextlib.contextmanager
def _stalled_reader(port: int, number: int, reach: int) -> Iterator[None]:
    """Watches the crowd and the land round it, which is more than the kernel will hold for it, and reads nothing."""
    wire = Wire(port, stranger(number))
    with wire.socket:
        wire.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _SMALL_BUFFER_BYTES)
        wire.hello(ClientName="stalled")
        wire.send(about_chunks("subscribe", square(2, 2, reach)))
        yield
        if not wire.socket.recv(1, socket.MSG_PEEK):
            raise Disagreement("the stalled reader was sent nothing")
        wire.vanish()


def _flood(port: int, number: int, flood: Flood, until_s: float) -> Counter[str]:
    """Sends all that the server will take, and reads all that it says."""
    wire, heard = Wire(port, stranger(number)), Counter[str]()
    wire.hello(LoginName=f"flooder-{number}")
    wire.socket.setblocking(False)
    pieces, unsent = flood.pieces(number), memoryview(b"")
    with wire.socket, selectors.DefaultSelector() as selector:
        selector.register(wire.socket, selectors.EVENT_READ | selectors.EVENT_WRITE)
        while (left_s := until_s - time.monotonic()) > 0 or not heard[flood.sign]:
            if left_s < -PATIENCE_S:
                raise Disagreement(f"the flood was never answered with: {flood.sign}; only {dict(+heard)}")
            for _, events in selector.select(left_s if left_s > 0 else 1):
                if events & selectors.EVENT_READ:
                    heard.update(map(_kind_of, wire.read(answers_pings=False)))
                    heard["pong"] = wire.pongs
                if events & selectors.EVENT_WRITE:
                    unsent = unsent or memoryview(next(pieces))
                    unsent = unsent[wire.socket.send(unsent) :]
        wire.vanish()
    return +heard


def _kind_of(message: bytes) -> str:
    return "refused for its rate" if _TURNED_AWAY in message[:200] else message[:50].split(b'"')[3].decode()


def trouble(port: int, floods: Sequence[str], stalled_reach: int) -> Load[dict[str, Counter[str]]]:
    """One of `floods` in each spell, from a new account with all its allowances. Returns what each kind was told."""
    runaway, heard = _Runaway(port), {name: Counter[str]() for name in floods}
    spells = yield
    for spell, (name, (from_s, until_s)) in enumerate(zip(floods, spells, strict=True)):
        time.sleep(max(0, from_s - time.monotonic()))
        number = _FIRST_ADDRESS + 2 * spell
        with _stalled_reader(port, number + 1, stalled_reach), runaway.running():
            heard[name] += _flood(port, number, FLOODS[name], until_s)
    return heard
