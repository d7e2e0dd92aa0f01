import pytest

from protocol.actions import SpawnBlueprint
from protocol.blueprints import BlueprintPart
from protocol.values import ChunkId
from tests.support.agents import Hired
from tests.support.sharing import at, chest, claim, fresh_world, players
from tests.support.worlds import Player, box, generated
from world.core.outcome import Refusal
from world.operating.orders import begin, carry_out

SLAB = box("slab", (0, 0.5, 0), (1, 1, 1))


def remove(world, subject, force=False):
    report = carry_out(world, "remove", subject=subject, force=force)
    return report["things"], report["designs"]


def test_a_thing_goes_whoever_owns_it_but_its_goods_only_by_force():
    ada = Player(world := fresh_world(), "ada")
    claim(ada, (0, 0))
    crate, full = ada.build(SLAB), chest(ada, 5, 5, ("coin", 3))
    assert remove(world, f" {crate.upper()}\n") == (1, 0)
    with pytest.raises(Refusal, match="goods"):
        remove(world, full)
    assert remove(world, full, force=True) == (1, 0)
    assert world.store.count_entities() == 0


def test_a_body_an_agents_home_and_a_tree_can_go_too():
    ada = Player(world := fresh_world(generated(7)), "ada")
    spawn = world.terrain.spawn
    body, wren = ada.body((spawn.x, spawn.y, spawn.z)), Hired(ada, at=(spawn.x + 9, spawn.y, spawn.z))
    assert remove(world, wren.summary.home) == (2, 0)
    assert world.store.agents() == []
    remove(world, body, force=True)
    assert ada.body((spawn.x, spawn.y, spawn.z)) != body
    tree = next(
        each
        for each in world.entities.touching([ChunkId.containing(spawn.x, spawn.z)])
        if each.owner == "world"
    )
    assert remove(world, tree.id) == (1, 0)
    assert world.entities.get(tree.id) is None


def test_a_design_takes_its_versions_and_what_depends_on_it_only_by_force():
    ada, bo = players(world := fresh_world(), "ada", "bo")
    first = ada.design(SLAB, name="Rude")
    ada.spawn(first, (0, 10, 0))
    second = ada.design(box("slab", (0, 1, 0), (1, 2, 1)), name="Rude", revises=first)
    bo.spawn(bo.design(SLAB, name="Yard", includes=(BlueprintPart(second, at(3, 0, y=0)),)), (20, 10, 0))
    unrelated = bo.build(SLAB, at=(40, 10, 0), name="Shed")
    with pytest.raises(Refusal, match=r"3 built things and 1 other design \(by 'bo'\) would go"):
        remove(world, "rude")
    assert remove(world, first, force=True) == (3, 3)
    assert world.store.owned_by(bo.actor.owner) == [unrelated]
    assert {"Rude", "Yard"}.isdisjoint(each.name for each in world.store.design_summaries())


def test_what_is_built_while_a_design_is_being_removed_goes_too():
    ada = Player(world := fresh_world(), "ada")
    design = ada.design(SLAB)
    ada.spawn(design, (0, 10, 0))
    work = begin(world, "remove", {"subject": design, "force": True})
    next(work)
    ada.spawn(design, (9, 10, 0))
    list(work)
    assert world.store.count_entities() == 0
    assert "no design" in ada.refused(SpawnBlueprint(design, at(0, 0)))


@pytest.mark.parametrize(
    ("subject", "words"),
    [("Settler", "shipped"), ("Twin", "2 designs .* by 'ada'"), ("nothing", "no thing's id")],
)
def test_what_cannot_be_removed_is_refused(subject, words):
    for player in players(world := fresh_world(), "ada", "bo"):
        player.design(SLAB, name="Twin")
    with pytest.raises(Refusal, match=words):
        remove(world, subject, force=True)


def test_land_is_released_by_holder_or_by_place():
    ada, bo = players(world := fresh_world(), "ada", "bo")
    claim(ada, (0, 0), (-1, 0))
    claim(ada, (5, 5))
    claim(Hired(ada), (6, 6))
    claim(bo, (2, 2))
    assert carry_out(world, "unclaim", at=(-1, 1))["chunks"] == [[-1, 0], [0, 0]]
    assert carry_out(world, "unclaim", name="ada")["chunks"] == [[5, 5], [6, 6]]
    assert world.store.count_claimed() == (1, 1)
    with pytest.raises(Refusal, match="nobody holds"):
        carry_out(world, "unclaim", at=(0, 0))
