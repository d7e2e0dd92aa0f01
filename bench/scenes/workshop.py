"""A world on disk, opened as the server opens it, with one account that builds machines."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bench.disk import directory_on_disk
from protocol.actions import Action, InspectMachine, SaveBlueprint, SpawnBlueprint
from protocol.blueprints import AssetPart, ProceduralAssetDefinition
from protocol.codec import encode
from protocol.components import Component, Computer, Script
from protocol.messages import Hello
from protocol.snapshots import MachineSnapshot
from protocol.values import BlueprintId, EntityId, JsonText, PrimitiveShape, WorldPosition
from world.core.outcome import Actor, Outcome
from world.core.world import Quotas, World
from world.rules.accounts import sign_in
from world.storage.opening import WorldOptions, open_world

MAIN = "/main.lua"
CASE = AssetPart("case", PrimitiveShape.CUBE, position=WorldPosition(0.0, 0.5, 0.0), solid=False)


class Workshop:
    def __init__(self, world: World) -> None:
        self.world = world
        signed_in = sign_in(world, Hello(1, login_name="engineer", token="token"), "token")
        assert signed_in is not None
        self._actor = Actor(signed_in.account.owner)

    def do(self, action: Action) -> Outcome:
        outcome = self.world.perform(self._actor, action)
        if outcome.error is not None:
            raise RuntimeError(outcome.error)
        return outcome

    def design(
        self,
        source: str,
        components: Sequence[Component] = (Computer(), Script(MAIN, auto_start=True)),
        parts: Sequence[AssetPart] = (CASE,),
    ) -> BlueprintId:
        authored = {component.key: JsonText(encode(component).decode()) for component in components}
        visual = ProceduralAssetDefinition("Machine", tuple(parts))
        saved = self.do(SaveBlueprint("Machine", "machine", visual, authored, {MAIN: source})).design
        assert saved is not None
        return saved.id

    def build(self, design: BlueprintId, x: float, z: float) -> EntityId:
        built = self.do(SpawnBlueprint(design, WorldPosition(x, self.world.space.ground(x, z), z))).entity
        assert built is not None
        return built.id

    def inspect(self, machine: EntityId) -> MachineSnapshot:
        snapshot = self.do(InspectMachine(machine)).machine
        assert snapshot is not None
        return snapshot

    def end_turn(self) -> None:
        self.world.commit()
        self.world.take_news()


@contextmanager
def workshop(terrain: str, quotas: Quotas | None = None) -> Iterator[Workshop]:
    with (
        directory_on_disk() as folder,
        open_world(WorldOptions(folder, 7, terrain, empty=True), quotas) as world,
    ):
        yield Workshop(world)
