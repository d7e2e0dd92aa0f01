"""What a disk of 6,000 houses costs a world: a walk far from them, a walk among them, and opening it."""

import math
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from bench.contest import Contest, Disagreement, Entry, Race, Rounds, Size, once, require_close, take_turns
from bench.disk import directory_on_disk
from protocol.actions import Action, MoveEntity, TakeBody, TeleportEntity
from protocol.messages import Hello
from protocol.values import EMPTY_ID, PlanetId, WorldPosition
from world.assembly import assemble
from world.core.outcome import Actor, Outcome
from world.core.records import WorldInfo
from world.core.world import World
from world.disks.reading import disk_from_files
from world.operating.orders import carry_out
from world.rules.accounts import sign_in
from world.storage.opening import WorldOptions, open_world
from world.storage.prepared_disks import prepare_disk
from world.storage.sqlite_store import SqliteStore
from world.terrain.kinds import GENERATOR_VERSION
from world.terrain.source import TerrainKind, TerrainSpec

Point = tuple[float, float]

HOUSES = {Size.FULL: 6000, Size.TINY: 12}
PITCH_M = 12.0
HOUSE_M = 6.0
WALK_M = 30.0
CITY_X = 3000.0
_WALKS_A_PASS = 20
_GROUND_M = 10.0
_WALKER_RADIUS_M = 0.1524
_MODEL = Path(__file__).resolve().parents[2] / "examples/ring-city/media/models/low-house.glb"
_PEER = "ourselves, with the disk"


class Walker:
    """A Settler on a flat world, where a walk costs least and so any cost of the disk's shows most."""

    def __init__(self, disk: Path | None) -> None:
        store, founded = SqliteStore(":memory:"), datetime.now(UTC)
        flat = TerrainSpec(TerrainKind.FLAT, 0, GENERATOR_VERSION)
        store.found(WorldInfo(PlanetId(EMPTY_ID), "Disk", flat, b"bench", founded))
        self.world = assemble(store, lambda: founded, None)
        if disk:
            carry_out(self.world, "add_disk", prepared=str(disk), force=False)
        signed_in = sign_in(self.world, Hello(1, login_name="walker"), "token")
        assert signed_in is not None
        self._actor = Actor(signed_in.account.owner)
        body = self._do(TakeBody()).entity
        assert body is not None
        self._body = body.id

    def walk(self, stops: list[Point]) -> list[Point]:
        """From the first to each of the others in turn, and where each walk ended."""
        self._do(TeleportEntity(self._body, WorldPosition(stops[0][0], _GROUND_M, stops[0][1])))
        ends = []
        for x, z in stops[1:]:
            self._do(MoveEntity(self._body, WorldPosition(x, _GROUND_M, z)))
            while event := self.world.schedule.first():
                self.world.advance(event.ticks)
            self.world.commit()
            self.world.take_news()
            at = self.world.entities.require(self._body).position
            ends.append((at.x, at.z))
        return ends

    def _do(self, action: Action) -> Outcome:
        outcome = self.world.perform(self._actor, action)
        if outcome.error is not None:
            raise Disagreement(outcome.error)
        return outcome


def prepare_city(folder: Path, houses: int) -> None:
    """A square grid, with one house on the anchor in its middle."""
    side = math.ceil(math.sqrt(houses))
    plots = (divmod(number, side) for number in range(houses))
    items = "".join(
        f"- {{model: models/house.glb, x: {(x - side // 2) * PITCH_M}, z: {(z - side // 2) * PITCH_M}, "
        f"footprint: [{HOUSE_M}, {HOUSE_M}]}}\n"
        for x, z in plots
    )
    files = {
        "disk.yaml": f"id: city\nname: City\nplaces: [{{id: middle, anchor: {{x: {CITY_X}, z: 0}}}}]".encode(),
        "buildings/houses.yaml": f"place: middle\nitems:\n{items}".encode(),
        "media/models/house.glb": _MODEL.read_bytes(),
    }
    prepare_disk(folder, disk_from_files(files))


def contests(size: Size) -> Iterator[Entry]:
    houses = HOUSES[size]

    @once
    def walkers() -> tuple[Walker, Walker]:
        with tempfile.TemporaryDirectory() as folder:
            prepare_city(Path(folder), houses)
            return Walker(None), Walker(Path(folder))

    def walks(work: str, x: float, target: float | None) -> Contest[Point, Point]:
        # North and south, across a chunk's border. In the city, that is along a street.
        stops = [(x, WALK_M * (number % 2 - 0.5)) for number in range(_WALKS_A_PASS + 1)]

        def check(without: list[Point], beside: list[Point]) -> None:
            require_close(
                "where the walks ended and where they were sent", [without, beside], [stops[1:]] * 2, 1e-9
            )
            _require_only_one_has_houses(*walkers())

        return Contest(
            work=work,
            peer=_PEER,
            target=target,
            is_ceiling=True,
            operations=_WALKS_A_PASS,
            ours=lambda: walkers()[0].walk(stops),
            theirs=lambda: walkers()[1].walk(stops),
            check=check,
        )

    yield walks(f"a 30 m walk, far from {houses:,} houses", PITCH_M / 2, 1.05)
    yield walks(f"a 30 m walk, among {houses:,} houses", CITY_X + PITCH_M / 2, None)
    yield Race(
        work=f"opening a world with {houses:,} houses",
        peer=_PEER,
        unit="ms",
        target=None,
        is_ceiling=True,
        run=partial(_openings, houses, 15 if size is Size.FULL else 1),
    )


def _require_only_one_has_houses(without: Walker, beside: Walker) -> None:
    into_a_house = [(CITY_X + PITCH_M / 2, 0.0), (CITY_X, 0.0)]
    ends = [walker.walk(into_a_house)[0][0] - CITY_X for walker in (without, beside)]
    require_close(
        "where walks into a house ended and should end", ends, [0, HOUSE_M / 2 + _WALKER_RADIUS_M], 0.005
    )


def _openings(houses: int, rounds: int) -> Rounds:
    with directory_on_disk() as folder:
        prepare_city(folder, houses)
        without, beside = (
            WorldOptions(folder / name, terrain="flat", empty=True) for name in ("without", "with")
        )
        for options in (without, beside):
            with open_world(options, None) as world:
                if options is beside:
                    carry_out(world, "add_disk", prepared=str(folder), force=False)
                world.commit()
        return take_turns(partial(_opening_ms, without, 0), partial(_opening_ms, beside, houses), rounds)


def _opening_ms(options: WorldOptions, houses: int) -> float:
    start = time.process_time()
    with open_world(options, None) as world:
        taken_s = time.process_time() - start
        if (found := _houses_in(world)) != houses:
            raise Disagreement(f"the world opened with {found:,} houses, not {houses:,}")
    return 1000 * taken_s


def _houses_in(world: World) -> int:
    return sum(disk.buildings for disk in world.props.disks.values())
