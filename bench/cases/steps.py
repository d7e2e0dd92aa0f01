"""The longest that one request from any account holds up the world."""

import gc
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import product

from bench.contest import Disagreement, Gauge, Reading, Size, once
from bench.disk import directory_on_disk
from bench.scenes import estates
from bench.scenes.estates import Estate
from bench.scenes.workshop import workshop
from protocol import actions
from protocol.codec import encode
from protocol.geometry import add
from protocol.limits import CHUNK_SIZE_M, MAX_PARTS
from protocol.messages import Hello
from protocol.values import BlueprintId, ChunkId, Permission, WorldPosition
from world.core.catalogue import Design
from world.core.entity import Entity
from world.core.outcome import Actor, Outcome
from world.core.regions import LINGER_TICKS
from world.core.world import Quotas, World
from world.designs.limits import PRISM_POINTS
from world.designs.validation import check_design
from world.rules.accounts import sign_in
from world.rules.preparing import prepare
from world.rules.slicing import next_slice

BUILT, EVICTED, DEMOLISHED = "built", "evicted", "demolished"
SAVED, SENT, READ = "saved", "first sent", "read from disk"

_IN_THE_WOODS = -1_900.0, -500.0
_ON_THE_ISLAND = 40.0, 40.0
_CLAIM_SIDE = 5
"""In chunks, north-east from the root's."""
_ISLAND_CELL_M = 16
_ROUNDS = 3
_ALL_THREE = BUILT, EVICTED, DEMOLISHED
_EXTREMES = {"all in one place": estates.HEAPED, "over 2 km of woods": estates.WIDEST}

Stalls = Mapping[str, float]


class Stopwatch:
    """Takes requests as the server does, and notes the longest turn of each, with its commit."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.longest_ms: dict[str, float] = {}

    @contextmanager
    def turn(self, name: str) -> Iterator[None]:
        gc.disable()
        began_s = time.thread_time()
        try:
            yield
            self._world.commit()
            self._world.take_news()
            taken_ms = 1000 * (time.thread_time() - began_s)
        finally:
            gc.enable()
        self.longest_ms[name] = max(taken_ms, self.longest_ms.get(name, 0.0))

    def request(self, name: str, actor: Actor, action: actions.Action) -> Outcome:
        slices = prepare(self._world, actor, action)
        while True:
            with self.turn(name):
                if (_held := next_slice(slices)) is not None:
                    return self._world.perform(actor, action)


class Trespass:
    """A composite on a claim whose holder lets anybody build. Each request finds its land out of memory."""

    def __init__(self, world: World, estate: Estate, side: int, x: float, z: float) -> None:
        self._world, self._count, self.watch = world, side * side, Stopwatch(world)
        self._roof = add(estate.parts[-1].position, WorldPosition(0.0, estate.parts[-1].scale.y, 0.0))
        self._builder, self._holder = _account(world, "builder"), _account(world, "holder")
        self._at = WorldPosition(x, world.space.ground(x, z), z)
        first = ChunkId.containing(x, z)
        self._claimed = tuple(
            ChunkId(first.x + east, first.z + north) for east, north in product(range(_CLAIM_SIDE), repeat=2)
        )
        _done(world.perform(self._holder, actions.ClaimLand(self._claimed)))
        _done(world.perform(self._holder, actions.SetPublicAccess(Permission.BUILD, at=self._at)))
        design = estate.save(side, lambda east, north: world.space.ground(x + east, z + north), self._save)
        root = _done(self._request(BUILT, self._builder, actions.SpawnBlueprint(design, self._at))).entity
        assert root is not None
        self._root = root.id
        if self._count_roofs(self._pieces()) != self._count:
            raise Disagreement("a piece is not solid")

    def evict(self) -> None:
        _done(self._request(EVICTED, self._holder, actions.EvictEntity(self._root)))
        if any(piece.chunk in self._claimed for piece in self._pieces()):
            raise Disagreement("a piece is still on the claim")

    def fail_to_evict(self) -> None:
        error = self._request(EVICTED, self._holder, actions.EvictEntity(self._root)).error
        if "no free dry ground" not in (error or ""):
            raise Disagreement(f"an eviction with nowhere to go ended with {error or 'no error'}")

    def demolish(self) -> None:
        pieces = self._pieces()
        _done(self._request(DEMOLISHED, self._builder, actions.DemolishEntity(self._root)))
        if self._world.store.count_entities() or self._count_roofs(pieces):
            raise Disagreement("a piece is still there")

    def _request(self, name: str, actor: Actor, action: actions.Action) -> Outcome:
        self._world.advance(self._world.now + LINGER_TICKS)
        self._world.commit()
        return self.watch.request(name, actor, action)

    def _save(self, draft: actions.SaveBlueprint) -> BlueprintId:
        saved = _done(self._world.perform(self._builder, draft)).design
        assert saved is not None
        return saved.id

    def _pieces(self) -> list[Entity]:
        pieces = self._world.store.pieces_of(self._root)
        if len(pieces) != self._count:
            raise Disagreement(f"there are {len(pieces)} pieces, and not {self._count}")
        return list(map(self._world.entities.existing, pieces))

    def _count_roofs(self, pieces: Sequence[Entity]) -> int:
        """Those that would hold somebody."""
        identities = {piece.id for piece in pieces}
        roofs = (add(piece.position, self._roof) for piece in pieces)
        supports = (self._world.space.support(at.x, at.y, at.z) for at in roofs)
        return sum(each is not None and each[0] in identities for each in supports)


def in_the_woods(estate: Estate, side: int) -> Stalls:
    with workshop("generated", Quotas()) as shop:
        trespass = Trespass(shop.world, estate, side, *_IN_THE_WOODS)
        trespass.evict()
        trespass.demolish()
        return trespass.watch.longest_ms


def on_an_island(estate: Estate, side: int) -> Stalls:
    """All of it is claimed, so the search for somewhere else goes as far as it may."""
    count = _CLAIM_SIDE * CHUNK_SIZE_M // _ISLAND_CELL_M + 1
    sea, land = "-5 " * count, f"-5 {'5 ' * (count - 2)}-5"
    header = f"ncols {count}\nnrows {count}\nxllcenter 0\nyllcenter 0\ncellsize {_ISLAND_CELL_M}"
    with directory_on_disk() as folder:
        (grid := folder / "island.asc").write_text("\n".join([header, sea, *[land] * (count - 2), sea]))
        with workshop(str(grid), Quotas()) as shop:
            trespass = Trespass(shop.world, estate, side, *_ON_THE_ISLAND)
            trespass.fail_to_evict()
            return trespass.watch.longest_ms


def one_design(prisms: int) -> Stalls:
    """It is checked beforehand, as the second process would."""
    checked = check_design(estates.draft(estates.tower(prisms, int(PRISM_POINTS.most), 24.0)))
    with workshop("flat", Quotas()) as shop:
        world, watch = shop.world, Stopwatch(shop.world)
        with world.catalogue.trusting(checked):
            saved = _done(watch.request(SAVED, _account(world, "author"), checked.draft)).design
        assert saved is not None
        with watch.turn(SENT):
            sent = encode(world.catalogue.require(saved.id).json)
        with watch.turn(READ):
            stored = world.store.design(saved.id)
        if stored is None or stored.definition.visual != checked.draft.visual:
            raise Disagreement("the design that was read is not the one that was saved")
        if sent != encode(Design(stored).definition):
            raise Disagreement("the design that was sent is not the one that was saved")
        return watch.longest_ms


def contests(size: Size) -> Iterator[Gauge]:
    side, prisms, rounds = (estates.LONGEST_SIDE, MAX_PARTS, _ROUNDS) if size is Size.FULL else (2, 4, 1)
    yield from _rows(f"a design of {prisms} prisms", (SAVED, SENT, READ), partial(one_design, prisms), rounds)
    for what, estate in ("an ordinary composite", estates.ORDINARY), ("the largest", estates.LARGEST):
        yield from _rows(what, _ALL_THREE, partial(in_the_woods, estate, side), rounds)
    marooned = partial(on_an_island, estates.LARGEST, side)
    yield from _rows("the largest, with no dry ground near", [EVICTED], marooned, rounds)
    # These take seconds, and their checks are the same.
    for how, estate in _EXTREMES.items() if size is Size.FULL else ():
        yield from _rows(f"the largest, {how}", _ALL_THREE, partial(in_the_woods, estate, side), 1)


def _rows(what: str, names: Sequence[str], scene: Callable[[], Stalls], rounds: int) -> Iterator[Gauge]:
    runs = once(lambda: [scene() for _ in range(rounds)])
    for name in names:
        yield Gauge(work=f"longest step: {what}, {name}", unit="ms", read=partial(_reading, runs, name))


def _reading(runs: Callable[[], list[Stalls]], name: str) -> Reading:
    return Reading.of([run[name] for run in runs()])


def _account(world: World, name: str) -> Actor:
    signed_in = sign_in(world, Hello(1, login_name=name, token=name), name)
    assert signed_in is not None
    return Actor(signed_in.account.owner)


def _done(outcome: Outcome) -> Outcome:
    if outcome.error is not None:
        raise Disagreement(outcome.error)
    return outcome
