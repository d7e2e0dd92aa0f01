"""Each test breaks the product in one way, and the oracle for that must object."""

import random
from contextlib import contextmanager

import pytest

from protocol import actions as a
from protocol.components import Computer, Inventory, Item, Script
from protocol.values import ChunkId, Permission, WorldPosition
from tests.simulation.designs import vault, yard
from tests.simulation.driver import Simulation
from tests.simulation.picture import Violation, rows_of
from tests.support.worlds import box, draft
from world.core.entities import Entities
from world.core.residents import Resident
from world.core.world import World
from world.rules import authority, stacks
from world.rules.lying import parcels
from world.rules.rooms import conditions, thresholds
from world.server.streaming import Streaming
from world.storage.sqlite_store import SqliteStore

CHEST = draft(box("chest", (0, 1, 0), (1, 2, 4)), components=[Inventory(items=(Item("ore", 5),))])


@pytest.fixture
def play(tmp_path):
    """Flat ground."""
    with Simulation(0, tmp_path) as simulation:
        yield simulation


@contextmanager
def objection_from(oracle, words=""):
    with pytest.raises(Violation, match=f"^{oracle}: .*{words}"):
        yield


def at(x, y=10):
    return WorldPosition(float(x), float(y), 5.0)


def newest(play, action):
    before = play.audit.picture
    assert play.act("ann", action).success
    return next(new.id for old, new in before.changed_things(play.audit.picture) if old is None)


def build(play, design, x):
    return newest(play, a.SpawnBlueprint(play.act("ann", design).design.id, at(x)))


def machine(source):
    components = [Computer(), Script("/main.lua", auto_start=True)]
    return draft(box("case", (0, 1, 0), (1, 1, 1)), components=components, scripts={"/main.lua": source})


def test_goods_that_are_lost(play, monkeypatch):
    one, other = build(play, CHEST, 5), build(play, CHEST, 8)
    monkeypatch.setattr(stacks, "put", lambda compartment, *_, **__: compartment)
    with objection_from("goods", "were lost"):
        play.act("ann", a.TransferItems(one, other, "ore", 2))


@pytest.mark.parametrize(
    ("module", "name", "words"),
    [(conditions, "lack_of", "without its key"), (thresholds, "crossings_ahead", "unnoticed")],
)
def test_a_walk_into_a_locked_room(play, monkeypatch, module, name, words):
    build(play, vault(random.Random(0)), 20)
    body = newest(play, a.TakeBody(at=at(10)))
    monkeypatch.setattr(module, name, lambda *_: None)
    play.act("ann", a.MoveEntity(body, at(20)))
    with objection_from("rooms", words):
        play.give("wait", 6, 40)
        play.act("ann", CHEST)


@pytest.mark.parametrize("go", [a.MoveEntity, a.ThrowEntity])
def test_a_motion_through_a_wall(play, monkeypatch, go):
    monkeypatch.setattr(Resident, "stand_solids", lambda *_: None)
    build(play, CHEST, 5)
    body = newest(play, a.TakeBody(at=at(2)))
    play.act("ann", go(body, at(8) if go is a.MoveEntity else WorldPosition(9.0, 3.0, 0.0)))
    with objection_from("motion", "into"):
        play.give("wait", 9, 40)


def test_a_thing_left_in_the_air(play, monkeypatch):
    chest = build(play, CHEST, 5)
    newest(play, a.TakeBody(at=at(5, 12)))
    monkeypatch.setattr(Entities, "_disturb", lambda *_: None)
    with objection_from("motion", "rests"):
        play.act("ann", a.DemolishEntity(chest, with_contents=True))


def test_a_watcher_who_is_not_told(play, monkeypatch):
    play.give("join", "bob")
    play.give("watch", "bob", ChunkId(0, 0))
    monkeypatch.setattr(Streaming, "publish", lambda *_: None)
    build(play, CHEST, 5)
    with objection_from("watchers"):
        play.give("commit")


def test_a_stranger_who_is_allowed_too_much(play, monkeypatch):
    chest = build(play, CHEST, 5)
    monkeypatch.setattr(authority, "ON_ANY_THING", ~Permission.NONE)
    with objection_from("permissions", "destroyed"):
        play.act("bob", a.DemolishEntity(chest, with_contents=True))


def test_a_script_that_is_allowed_too_much(play, monkeypatch):
    chest = build(play, CHEST, 5)
    monkeypatch.setattr(authority, "commands", lambda *_: True)
    with objection_from("permissions", "entity:.* changed a reading"):
        build(play, machine(f"world.setReadout('sign', 1, '{chest}')"), 8)


def test_a_failed_script_that_is_not_undone(play, monkeypatch):
    monkeypatch.setattr("world.storage.database.Database.savepoint", contextmanager(lambda _: (yield)))
    with objection_from("undoing"):
        build(play, machine("fs.write('/trace', 'x') error('jammed')"), 8)


def test_items_that_go_with_the_room_that_they_lay_in(play, monkeypatch):
    one, other = (build(play, yard(random.Random(0)), x) for x in (10, 30))
    assert play.act("ann", a.DemolishEntity(one, with_contents=True)).success
    monkeypatch.setattr(parcels, "lying_in", lambda _: ())
    with objection_from("goods", "were lost"):
        play.act("ann", a.DemolishEntity(other, with_contents=True))


def test_an_answer_with_no_commit(play, monkeypatch):
    monkeypatch.setattr(World, "commit", lambda *_, **__: None)
    build(play, CHEST, 5)
    play.give("commit")
    with objection_from("restarts"):
        play.restart(is_a_crash=True)


def test_a_restored_world_that_forgets_its_schedule(play, monkeypatch):
    play.act("ann", a.MoveEntity(newest(play, a.TakeBody(at=at(2))), at(8)))
    monkeypatch.setattr(SqliteStore, "events", lambda _: [])
    play.make_twin()
    play.give("wait", 9, 40)
    with objection_from("future"):
        play.compare_with_twin()


def test_a_file_that_breaks_an_invariant(play):
    build(play, CHEST, 5)
    rows_of(play.stage.world, "DELETE FROM presence")
    with objection_from("check"):
        play.restart(is_a_crash=False)


def test_a_fault_that_the_world_survives(play, monkeypatch):
    monkeypatch.setattr(Entities, "put", lambda *_: 1 / 0)
    with objection_from("faults"):
        play.act("ann", a.TakeBody())


def test_a_failure_says_how_to_replay_it(play, monkeypatch):
    monkeypatch.setattr(Entities, "put", lambda *_: 1 / 0)
    with pytest.raises(Violation) as failure:
        play.run(200)
    assert "Seed 0, step " in failure.value.__notes__[0]
    assert "STILLWORLD_SEED=0 " in failure.value.__notes__[0]
