"""What the store keeps count of, or keeps in order, agrees with counting and sorting the rows afresh."""

import contextlib
import random

from attrs import evolve

from bench.scenes.town import BENCH
from protocol.actions import DeleteBlueprint, DemolishEntity, SpawnBlueprint
from protocol.values import WorldPosition
from tests.support.worlds import Player, make_world
from world.storage.design_list import DesignList

NAMES = ["Crate", "crate", "Stool", "STOOL", "Zither"]


def test_counts_and_lists_follow_saves_builds_and_undoing():
    world, chance = make_world(), random.Random(1)
    store, db = world.store, world.store._db
    owners = [Player(world, name).actor for name in ("ada", "bob")]

    def act():
        actor, draft = chance.choice(owners), evolve(BENCH, name=chance.choice(NAMES))
        actions = [draft]
        if designs := db.column("SELECT id FROM designs WHERE creator = ? ORDER BY rowid", actor.owner):
            design, at = chance.choice(designs), WorldPosition(chance.uniform(0, 99), 10.0, 0.0)
            actions += [
                evolve(draft, revises=design),
                DeleteBlueprint(design),
                SpawnBlueprint(design, at),
            ] * 2
        actions += map(DemolishEntity, store.owned_by(actor.owner)[:1])
        world.perform(actor, chance.choice(actions))

    def compare():
        listed = DesignList(db).every()
        assert store.design_summaries() == listed
        assert store.count_designs() == len(listed)
        for name in NAMES:
            assert store.designs_named(name) == [each for each in listed if each.name.lower() == name.lower()]
        for actor in owners:
            assert store.count_entities(actor.owner) == len(store.owned_by(actor.owner))
            sql = "SELECT count(*) FROM designs WHERE creator = ?"
            assert store.count_designs(actor.owner) == db.value(sql, actor.owner)
        for design in db.column("SELECT id FROM designs"):
            assert store.count_built_from(design) == len(store.built_from(design))

    for _ in range(100):
        act()
        act()
        compare()
        if chance.random() < 0.3:
            with contextlib.suppress(KeyError), world.script_event():
                act()
                compare()
                raise KeyError
    assert any(each.version > 1 for each in store.design_summaries())
    assert db.value("SELECT min(count) FROM tallies") > 0
