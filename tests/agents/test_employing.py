"""Employing and dismissing, and whose an agent's things are."""

import math
from contextlib import closing

import apsw
import pytest
from attrs import evolve

from protocol import actions as a
from protocol.values import EMPTY_ID, ChunkId, Permission
from tests.support.agents import Hired, employ, summary
from tests.support.machines import machine
from tests.support.sharing import at, chest, claim, fresh_world, goods_in, held_on, refused_unchanged
from tests.support.worlds import Player, box, draft, grid, make_world, position_of, run_for
from world.agents.thoughts import summaries
from world.core.world import Quotas
from world.designs.shipped import shipped_id
from world.storage.schema import MIGRATIONS, migrate

WREN = a.CreateAgent("Wren", "dummy", ("wander",), at(20, 20))
BLOCK = box("block", (0, 0.5, 0), (1, 1, 1))


def test_an_agent_has_a_body_and_a_home_of_its_own_where_it_was_put(world, ada):
    made = ada.do(evolve(WREN, brain="anything", script="", goals=("g" * 120,) * 16, name="n" * 64))
    it = summary(world, made.agent)
    assert (it.name, it.brain, it.employer, it.body) == ("n" * 64, "lua", ada.actor.owner, made.entity.id)
    assert [(goal.name, goal.completed) for goal in it.goals] == [("g" * 120, False)] * 16
    assert it.position == at(20, 20)
    assert math.dist(position_of(world, it.home), (20, 10, 20)) < 3
    assert {world.entities.require(each).owner for each in (it.body, it.home)} == {f"agent:{it.id}"}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"goals": ()}, "1 to 16"),
        ({"goals": ("g",) * 17}, "1 to 16 entries, not 17"),
        ({"goals": ("g", "g" * 121)}, "Goals[1] has 121 characters, and a line is at most 120"),
        ({"goals": (" \u200b",)}, "Goals[0] is empty"),
        ({"name": " "}, "64"),
        ({"name": "n" * 65}, "64"),
        ({"name": "a\x1bb"}, "Name"),
        ({"name": "ADA"}, "login name"),
        ({"brain": "cty"}, "city"),
        ({"brain": "llm"}, "Brain cannot be 'llm'"),
        ({"script": "-" * (32 * 1024 + 1)}, "Script"),
        ({"at": at(100_001, 0)}, "100 km"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_refusal_names_the_bound_and_changes_nothing(ada, change, words):
    assert words in refused_unchanged(ada, evolve(WREN, **change))


def test_a_name_is_unique_among_one_employers_agents(ada, bob):
    first = ada.do(WREN).agent
    assert "already have" in ada.refused(evolve(WREN, name="wREN"))
    bob.do(WREN)
    ada.do(a.DismissAgent(first))
    ada.do(WREN)


def test_a_ninth_agent_must_wait_for_a_dismissal():
    ada = Player(fresh_world(quotas=Quotas()))
    eight = [employ(ada, script="", name=f"agent {number}") for number in range(8)]
    assert "8 agents" in ada.refused(WREN)
    ada.do(a.DismissAgent(eight[0]))
    ada.do(WREN)


def test_an_agent_is_not_put_on_a_strangers_land(world, ada, bob):
    claim(bob, (0, 0), (0, -1), (-1, 0), (-1, -1))
    assert "needs Build" in refused_unchanged(ada, WREN)
    home = world.entities.require(summary(world, employ(ada, script="")).home)
    assert max(abs(home.position.x), abs(home.position.z)) >= 128


def test_a_place_in_the_water_gives_the_shore_if_that_is_near_and_is_otherwise_refused():
    ada = Player(make_world(grid(lambda x, z: (x - 100) / 10, cell_m=4)))
    assert summary(ada.world, employ(ada, script="", at=(85, 0, 128))).position.x > 85
    assert "water" in ada.refused(evolve(WREN, name="Tern", at=at(30, 128)))


def test_an_agent_cannot_employ_or_dismiss_and_has_no_purse(world, ada):
    wren = Hired(ada)
    assert "only an account" in wren.refused(evolve(WREN, name="Tern"))
    assert "not yours" in wren.refused(a.DismissAgent(wren.id))
    assert goods_in(world, wren.summary.body) == {}
    ada.do(a.DemolishEntity(wren.summary.body))
    assert goods_in(world, wren.do(a.TakeBody()).entity.id) == {}


def test_dismissal_leaves_nothing_of_an_agent_that_made_nothing(world, ada):
    agent = ada.do(WREN).agent
    run_for(world, 1)
    assert summary(world, agent).destination
    ada.do(a.DismissAgent(agent))
    assert (summaries(world), world.store.count_entities(), len(world.schedule)) == ((), 0, 0)
    assert world.store.machines.count_programs() == 0
    for gone in (agent, EMPTY_ID):
        assert "there is no agent" in ada.refused(a.DismissAgent(gone))


def test_dismissal_loses_no_goods(world, ada):
    wren, crate = Hired(ada), chest(ada, 22, 20, ("ore", 5))
    body = wren.summary.body
    ada.do(a.TransferItems(crate, body, "ore", 5))
    ada.do(a.DismissAgent(wren.id))
    ada.walk(body, 25, 25)
    ada.do(a.TransferItems(body, crate, "ore", 5))
    ada.do(a.DemolishEntity(body))
    assert goods_in(world, crate) == {"ore": 5}


def test_a_home_cannot_be_demolished(ada):
    assert "dismiss_agent" in ada.refused(a.DemolishEntity(Hired(ada).summary.home))


@pytest.mark.parametrize("is_dismissed", [False, True])
def test_an_employer_is_in_charge_of_an_agents_things_land_and_designs(ada, bob, is_dismissed):
    wren = Hired(ada)
    claim(wren, (0, 0))
    design = wren.design(BLOCK)
    thing = wren.spawn(design, (40, 10, 40))
    if is_dismissed:
        ada.do(a.DismissAgent(wren.id))
    assert held_on(ada, thing) == held_on(ada, at(1, 1)) == ~Permission.NONE
    for action in (
        a.EvictEntity(Player(ada.world, "squatter").body((60, 10, 60))),
        a.SetAccess("squatter", Permission.CONTROL, entity=thing),
        a.DemolishEntity(thing),
        draft(box("block", (0, 1, 0), (1, 2, 1)), revises=design),
        a.DeleteBlueprint(design),
        a.ReleaseLand((ChunkId(0, 0),)),
    ):
        bob.refused(action)
        ada.do(action)


def test_an_agent_is_a_stranger_to_its_employer_and_its_fellows_until_it_is_let_in(ada, bob):
    wren, tern = Hired(ada), Hired(ada, name="Tern")
    claim(ada, (0, 0))
    design = ada.design(BLOCK)
    for subject in (ada.spawn(design, (40, 10, 40)), at(1, 1), tern.summary.home):
        assert held_on(wren, subject) == held_on(bob, subject) != ~Permission.NONE
    assert "not yours" in wren.refused(a.DeleteBlueprint(design))
    ada.do(a.SetAccess(wren.actor.owner, Permission.BUILD, at=at(1, 1)))
    wren.spawn(design, (50, 10, 50))


def test_an_employer_and_its_agents_share_each_quota_even_after_a_dismissal():
    ada = Player(fresh_world(quotas=Quotas(things=6, designs=2, claimed_chunks=2, processes=3)))
    wren, tern = Hired(ada), Hired(ada, name="Tern")
    design = ada.world.entities.design(ada.world.entities.require(machine(wren, ""))).id
    assert "3 Lua processes" in tern.refused(a.SpawnBlueprint(design, at(5, 5)))
    ada.spawn(ada.design(BLOCK), (9, 10, 9))
    claim(wren, (1, 1))
    claim(ada, (2, 2))
    for each in (ada, wren, tern):
        assert "6 things" in each.refused(a.SpawnBlueprint(shipped_id("Crate"), at(5, 5)))
    ada.do(a.DismissAgent(wren.id))
    for each in (ada, tern):
        assert "2 designs" in each.refused(draft(BLOCK))
        assert "2 chunks" in each.refused(a.ClaimLand((ChunkId(3, 3),)))


def test_a_world_from_before_there_were_agents_opens_and_can_have_them(tmp_path):
    world = make_world(path=(path := tmp_path / "world.sqlite"))
    crate = Player(world).spawn("Crate", (0, 10, 0))
    world.commit()
    world.store.close()
    with closing(apsw.Connection(str(tmp_path / "old.sqlite"))) as old:
        migrate(old, MIGRATIONS[:2])
        tables = old.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        old.execute("ATTACH ? AS new", (str(path),))
        for (table,) in tables:
            columns = ", ".join(row[1] for row in old.execute(f"PRAGMA main.table_info({table})"))
            old.execute(f"INSERT INTO {table} SELECT {columns} FROM new.{table}")
    world = make_world(path=tmp_path / "old.sqlite")
    employ(Player(world))
    assert world.entities.require(crate)
    assert [each.name for each in summaries(world)] == ["Wren"]
