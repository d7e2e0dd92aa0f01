"""What watching thresholds costs, beside the same world with no rooms and a rulebook that never looks for any."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

from attrs import evolve

from bench.contest import Disagreement, Race, Rounds, Size, take_turns
from bench.scenes.workshop import Workshop, workshop
from protocol.actions import DemolishEntity, MoveEntity, NavigateEntity, SaveBlueprint, TakeBody
from protocol.blueprints import AssetPart, ProceduralAssetDefinition
from protocol.codec import encode
from protocol.rooms import Room, RoomCorner, Rooms
from protocol.values import BlueprintId, JsonText, PrimitiveShape, WorldPosition
from world import assembly
from world.rules.rooms import thresholds

_PEER = "ourselves, with no rooms or thresholds"
_UNWATCHED = evolve(
    assembly.RULEBOOK,
    listeners=[each for each in assembly.RULEBOOK.listeners if each is not thresholds.follow_changes],
)
_FLOOR = AssetPart("floor", PrimitiveShape.CUBE, scale=WorldPosition(8.0, 0.2, 8.0), solid=True)
_ROOMS = Rooms((Room("hall", tuple(RoomCorner(x, z) for x, z in ((-4, -4), (4, -4), (4, 4), (-4, 4)))),))
_HOUSES_IN_A_ROW, _PLOT_M, _ROWS_APART_M = 8, 12.0, 24.0
_STREET_Z, _THROUGH_Z, _FAR_Z = 32.0, 20.0, 1_050.0
_ENDS_X = 10.0, 22.0


class Town:
    """32 houses in one chunk, and somebody to walk to and fro."""

    def __init__(self, shop: Workshop, has_rooms: bool, z: float) -> None:
        self._shop, self._z = shop, z
        self._bare = self._design("Bare", {})
        house = self._design("House", {Rooms.key: JsonText(encode(_ROOMS).decode())} if has_rooms else {})
        for number in range(4 * _HOUSES_IN_A_ROW):
            row, plot = divmod(number, _HOUSES_IN_A_ROW)
            shop.build(house, 16 + plot * _PLOT_M, _THROUGH_Z + row * _ROWS_APART_M)
        body = shop.do(TakeBody(at=self._at(_ENDS_X[0]))).entity
        assert body is not None
        self._body = body.id

    def walk(self, action: type[MoveEntity | NavigateEntity] = MoveEntity) -> None:
        world = self._shop.world
        for to in map(self._at, (_ENDS_X[1], _ENDS_X[0])):
            self._shop.do(action(self._body, to))
            while event := world.schedule.first():
                world.advance(event.ticks)
            if abs(world.entities.existing(self._body).position.x - to.x) > 0.01:
                raise Disagreement("a walker did not arrive")

    def navigate(self) -> None:
        self.walk(NavigateEntity)

    def build(self) -> None:
        self._shop.do(DemolishEntity(self._shop.build(self._bare, 60.0, _STREET_Z)))

    def spend_us(self, work: Callable[["Town"], None], count: int) -> float:
        began_s = time.process_time()
        for _ in range(count):
            work(self)
        spent_s = time.process_time() - began_s
        self._shop.end_turn()
        return 1e6 * spent_s / count

    def _at(self, x: float) -> WorldPosition:
        return WorldPosition(x, self._shop.world.space.ground(x, self._z), self._z)

    def _design(self, name: str, authored: dict[str, JsonText]) -> BlueprintId:
        visual = ProceduralAssetDefinition(name, (_FLOOR,))
        saved = self._shop.do(SaveBlueprint(name, "house", visual, authored)).design
        assert saved is not None
        return saved.id


def contests(size: Size) -> Iterator[Race]:
    for work, has_rooms, z, do, target in (
        ("building and demolishing a house without rooms", True, _FAR_Z, Town.build, 0.95),
        ("a walk and back, among houses without rooms", False, _STREET_Z, Town.walk, 0.95),
        ("the same, 1 km from houses with rooms", True, _FAR_Z, Town.walk, 0.95),
        ("the same, finding its way", True, _FAR_Z, Town.navigate, 0.95),
        ("the same, straight past houses with rooms", True, _STREET_Z, Town.walk, None),
        ("the same, in and out of a room each way", True, _THROUGH_Z, Town.walk, None),
    ):
        yield Race(
            work=work, peer=_PEER, unit="µs", target=target, run=partial(_race, has_rooms, z, do, size)
        )


def _race(has_rooms: bool, z: float, work: Callable[[Town], None], size: Size) -> Rounds:
    count, rounds = (20, 25) if size is Size.FULL else (1, 1)
    with workshop("flat") as shop, _unwatched_workshop() as plain:
        ours, theirs = Town(shop, has_rooms, z), Town(plain, False, z)
        return take_turns(partial(ours.spend_us, work, count), partial(theirs.spend_us, work, count), rounds)


@contextmanager
def _unwatched_workshop() -> Iterator[Workshop]:
    with patch.object(assembly, "RULEBOOK", _UNWATCHED), workshop("flat") as shop:
        yield shop
