"""What a server spends on 1,000 animals that are going round, with nobody there and with people watching."""

import math
import random
import selectors
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson
from attrs import evolve, frozen

from bench.contest import Disagreement, Gauge, Reading, Size, once
from bench.disk import directory_on_disk
from bench.load.server import Server, require_proc, serving
from bench.load.usage import processor_s
from bench.load.wire import Json, Wire, about_chunks, fetch, stranger
from bench.scenes.workshop import CASE, Workshop
from protocol.actions import SaveBlueprint
from protocol.blueprints import ProceduralAssetDefinition
from protocol.codec import encode, from_plain
from protocol.components import Component
from protocol.limits import SEA_LEVEL_M, TICKS_PER_SECOND
from protocol.routes import Lap, Roam, Route, RoutePoint, lap_transform
from protocol.values import UNTURNED, BlueprintId, JsonText
from world.storage.opening import WorldOptions, open_world

_LOOP = Route((RoutePoint(0, 0, 3), RoutePoint(0, 25), RoutePoint(30, 30), RoutePoint(30, 0)), 2.0)
_HABITS = evolve(_LOOP, speed_meters_per_second=4.5, altitude_meters=12.0), _LOOP, Roam()
_SPREAD_M = 120
_GOING_FOR_S = 60


@frozen
class Herd:
    count: int
    chunks: list[tuple[int, int]]
    building_s: float


@frozen
class Spent:
    unwatched_percent: float
    watched_percent: float
    building_ms: float
    """For each animal."""


def contests(size: Size) -> Iterator[Gauge]:
    require_proc()
    count, watchers, seconds = (1_000, 10, 15.0) if size is Size.FULL else (6, 1, 0.05)

    @once
    def spent() -> Spent:
        with directory_on_disk() as folder:
            herd = _build(folder, count, "generated" if size is Size.FULL else "flat")
            with serving(data=folder) as server:
                return _measure(server, herd, watchers, seconds)

    yield Gauge(
        work=f"{count:,} routed animals, unwatched",
        unit="% of a core",
        target=1,
        read=lambda: Reading(spent().unwatched_percent),
    )
    yield Gauge(
        work=f"the same, with {watchers} watching them all",
        unit="% of a core",
        target=1,
        read=lambda: Reading(spent().watched_percent),
    )
    yield Gauge(
        work="building one, and solving its lap", unit="ms", read=lambda: Reading(spent().building_ms)
    )


def _build(folder: Path, count: int, terrain: str) -> Herd:
    with open_world(WorldOptions(folder, 7, terrain, empty=True), None) as world:
        shop, chance, spawn = Workshop(world), random.Random(7), world.terrain.spawn
        designs = [_design(shop, number, habit) for number, habit in enumerate(_HABITS)]
        chunks: list[tuple[int, int]] = []
        began_s = time.process_time()
        while len(chunks) < count:
            x, z = (middle + chance.uniform(-_SPREAD_M, _SPREAD_M) for middle in (spawn.x, spawn.z))
            if world.space.ground(x, z) > SEA_LEVEL_M + 1:
                chunk = world.entities.existing(shop.build(designs[len(chunks) % len(designs)], x, z)).chunk
                chunks.append((chunk.x, chunk.z))
        # Building fells trees, and the laps that went round those are solved again over the next moments.
        world.advance(world.now + _GOING_FOR_S * TICKS_PER_SECOND)
        building_s = time.process_time() - began_s
        world.commit()
        return Herd(count, sorted(set(chunks)), building_s)


def _design(shop: Workshop, number: int, habit: Component) -> BlueprintId:
    name, authored = f"Animal {number}", {habit.key: JsonText(encode(habit).decode())}
    saved = shop.do(SaveBlueprint(name, "animal", ProceduralAssetDefinition(name, (CASE,)), authored)).design
    assert saved is not None
    return saved.id


def _measure(server: Server, herd: Herd, watchers: int, seconds: float) -> Spent:
    # Whatever starting has left to do is not the animals' cost.
    time.sleep(seconds / 5)
    unwatched = _share_over(server, [], seconds)
    wires = [Wire(server.port, stranger(number)) for number in range(watchers)]
    try:
        for wire in wires:
            _require_all_going(_watch(wire, herd), herd.count)
        watched = _share_over(server, wires, seconds)
    finally:
        for wire in wires:
            wire.socket.close()
    if events := orjson.loads(fetch(server.port, stranger(0), "/metrics")[1])["EventsProcessed"]:
        raise Disagreement(f"the animals cost {events:,} events")
    server.require_no_faults()
    return Spent(100 * unwatched, 100 * watched, 1000 * herd.building_s / herd.count)


def _watch(wire: Wire, herd: Herd) -> dict[str, Json]:
    """The laps that it is sent, by entity."""
    wire.hello()
    wire.send(about_chunks("subscribe", herd.chunks))
    seen = [entity for _ in herd.chunks for entity in wire.expect("chunk_snapshot")["Entities"]]
    return {each["Id"]: each["Components"]["lap"] for each in seen if "lap" in each["Components"]}


def _require_all_going(laps: dict[str, Json], count: int) -> None:
    going = sum(_goes_anywhere(from_plain(lap, Lap)) for lap in laps.values())
    if going != count:
        raise Disagreement(f"a watcher sees {going:,} of {count:,} animals going round")


def _goes_anywhere(lap: Lap) -> bool:
    places = (lap_transform(lap, s * TICKS_PER_SECOND, UNTURNED).position for s in range(_GOING_FOR_S))
    first = next(places)
    return any(math.hypot(at.x - first.x, at.z - first.z) > 0.1 for at in places)


def _share_over(server: Server, wires: Sequence[Wire], seconds: float) -> float:
    """The watchers go on reading, and answering pings."""
    began_s, used_s = time.monotonic(), processor_s(server.pid)
    with selectors.DefaultSelector() as selector:
        for wire in wires:
            selector.register(wire.socket, selectors.EVENT_READ, wire)
        while (left_s := began_s + seconds - time.monotonic()) > 0:
            for key, _ in selector.select(left_s):
                key.data.read()
    return (processor_s(server.pid) - used_s) / (time.monotonic() - began_s)
