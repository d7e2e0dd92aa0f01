"""What a long step needs is read beforehand, in slices that change nothing."""

from unittest.mock import patch

import pytest

from bench.scenes.estates import largest
from protocol.actions import ClaimLand, DemolishEntity, EvictEntity, SetPublicAccess, SpawnBlueprint
from protocol.values import ChunkId, Permission, WorldPosition
from tests.support.worlds import Player, generated, make_world, run_for
from world.rules.preparing import prepare
from world.rules.slicing import all_at_once, next_slice

X, Z = -1_900.0, -500.0


@pytest.fixture(autouse=True)
def no_recent_designs(monkeypatch):
    """As if the composite had more designs than the catalogue keeps."""
    monkeypatch.setattr("world.core.catalogue._RECENT_DESIGNS_KEPT", 0)


class Trespass:
    """Four towers in the woods, on a claim."""

    def __init__(self):
        self.world = world = make_world(generated(7))
        self.builder, self.holder = Player(world, "builder"), Player(world, "holder")
        at = WorldPosition(X, world.space.ground(X, Z), Z)
        self.holder.do(ClaimLand((ChunkId.containing(X, Z),)))
        self.holder.do(SetPublicAccess(Permission.BUILD, at=at))
        design = largest(24.0, 64.0).save(
            2,
            lambda east, north: world.space.ground(X + east, Z + north),
            lambda it: self.builder.do(it).design.id,
        )
        self.root = self.builder.do(SpawnBlueprint(design, at)).entity.id

    def leave_memory(self):
        run_for(self.world, 61)
        self.world.commit()
        assert self.world.entities.in_memory(self.root) is None

    def pieces(self):
        return [self.world.entities.require(each) for each in self.world.store.pieces_of(self.root)]


def test_a_prepared_eviction_or_demolition_reads_no_land_and_ends_as_any_other():
    prepared, plain = Trespass(), Trespass()
    world = prepared.world
    for who, action in ("holder", EvictEntity(plain.root)), ("builder", DemolishEntity(plain.root)):
        prepared.leave_memory()
        run_for(plain.world, 61)
        writes = world.store.writes
        _held = all_at_once(prepare(world, getattr(prepared, who).actor, action))
        assert world.store.writes == writes
        with (
            patch.object(world.store, "design", wraps=world.store.design) as design,
            patch.object(world.store, "touching", wraps=world.store.touching) as touching,
            patch.object(world.store, "pads", wraps=world.store.pads) as pads,
        ):
            getattr(prepared, who).do(action)
        assert (design.call_count, touching.call_count, pads.call_count) == (0, 0, 0)
        getattr(plain, who).do(action)
        assert prepared.pieces() == plain.pieces()
        assert world.store.events() == plain.world.store.events()


def test_a_demolition_reads_no_design_again_and_may_come_between_an_evictions_slices():
    scene = Trespass()
    world = scene.world
    scene.leave_memory()
    slices = prepare(world, scene.holder.actor, EvictEntity(scene.root))
    assert next_slice(slices) is None
    built_from = {piece.blueprint for piece in scene.pieces()}
    with patch.object(world.store, "design", wraps=world.store.design) as design:
        scene.builder.do(DemolishEntity(scene.root))
    assert built_from.isdisjoint(call.args[0] for call in design.call_args_list)
    all_at_once(slices)
    assert "there is no entity" in scene.holder.refused(EvictEntity(scene.root))
