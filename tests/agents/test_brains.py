"""The shipped `city` and `surveyor` brains."""

from collections import Counter
from itertools import chain, product

import pytest

from protocol.actions import UseEntity
from protocol.messages import ChatSend
from protocol.values import ChatScope, ChunkId, agent_owner
from tests.support.agents import employ
from tests.support.sharing import answer, claim, fresh_world, goods_in, restarted
from tests.support.towns import (
    apart,
    beside,
    built_by,
    call_at_every_house,
    check_the_lie_of_the_land,
    doors_of,
    faults_in,
    part_of,
    reviews,
    work,
)
from tests.support.trials import usually
from tests.support.worlds import Player, box, generated, grid, make_world, run_for
from world.core.world import Quotas
from world.rules.authority import owner_of
from world.rules.chat import say_aloud, speak
from world.rules.woods import GROWN_EVENT, SPROUT_ALARM

MID_CHUNK = (64, 10, 64)


def is_done(summary):
    return summary.state == "Finished" and all(goal.completed for goal in summary.goals)


def has_given_up(summary):
    return summary.state == "Finished" and not any(goal.completed for goal in summary.goals)


def saying(words):
    return lambda summary: words in (summary.reasoning or "")


def reply_to(player, monkeypatch):
    world, lines = player.world, []
    with world.step():
        say_aloud(world, speak(world, player.actor, ChatSend("How goes it?", ChatScope.DIRECT, "Wren")))
    with monkeypatch.context() as patch:
        patch.setattr(world, "say", lambda speech: lines.append(speech.line))
        run_for(world, 0.01)
    [line] = lines
    assert line.to == player.actor.owner
    return line.text


@pytest.fixture(scope="module")
def founded():
    """Worlds with the village, each with a finished town, by seed."""
    made = {}

    def found(seed):
        if seed not in made:
            world = make_world(generated(seed), village=True, quotas=Quotas())
            agent = employ(Player(world), "city", goals=("build a town", "open a market"))
            made[seed] = world, work(world, agent), built_by(world, agent)
        return made[seed]

    return found


@pytest.mark.parametrize("seed", usually([3, 4], thorough=[3, 4, 9, 14, 19]))
def test_city_builds_a_town_that_sits_well_on_its_ground(founded, seed):
    world, summary, town = founded(seed)
    assert is_done(summary)
    assert len(town["house"]) == len(doors_of(town)) == len(town["garden"]) >= 8
    assert f"houses: {len(town['house'])}, lamps: {len(town['lamp'])}, stalls: 1" in summary.reasoning
    assert len(town["road"]) >= 4
    assert all(world.entities.design(road).is_draped for road in town["road"])
    check_the_lie_of_the_land(world, town)
    spawn = world.terrain.spawn
    assert min(apart(house.position, spawn) for house in town["house"]) > 40
    assert owner_of(world, ChunkId.containing(spawn.x, spawn.z)) is None
    assert world.store.count_claimed(agent_owner(summary.id))[1] >= 1
    assert {event.kind for event in world.store.events()} <= {SPROUT_ALARM, GROWN_EVENT}


def test_houses_differ_by_plot_and_towns_by_seed(founded):
    world, _, town = founded(3)
    visuals = [world.entities.design(house).definition.visual for house in town["house"]]
    assert len({visual.parts for visual in visuals}) == len(visuals)
    assert {"brick", "plaster", "timber"} <= {each.name for visual in visuals for each in visual.materials}
    assert {part_of(world, house, "upper_floor") is None for house in town["house"]} == {True, False}
    assert not {each.position for each in town["lamp"]} & {each.position for each in founded(4)[2]["lamp"]}


def test_the_designs_of_a_town_have_no_faults(founded):
    world, _, town = founded(3)
    reports = reviews(world, chain(*town.values()))
    assert faults_in(reports) == []
    floors = [floor["reachable"] for report in reports for floor in report["floors"]]
    assert len(floors) > len(town["house"])
    assert all(floors)
    plans = {tuple(world.entities.design(house).layout.exits) for house in town["house"]}
    assert plans == {("front_door",), ("front_door", "stairs")}


def test_a_newcomer_buys_at_the_stall_and_calls_at_every_house(founded):
    world, _, town = founded(3)
    [stall], visitor = town["stall"], Player(world, "visitor")
    at = beside(stall, 0, 1.5)
    body = visitor.body((at.x, at.y, at.z))
    visitor.do(UseEntity(stall.id))
    run_for(world, 1)
    answer(visitor)
    assert goods_in(world, body) == {"coin": 19, "apple": 1}
    call_at_every_house(visitor, body, town)


def test_city_carries_on_after_restarts_and_builds_nothing_twice(tmp_path, monkeypatch):
    path = tmp_path / "world.sqlite"
    ada = Player(make_world(path=path, quotas=Quotas()))
    agent = employ(ada, "city", at=MID_CHUNK)
    assert "looking for a site" in reply_to(ada, monkeypatch)
    for moment in ("Going to", "Designed 1 High", "Walking to the site of 1 Mill"):
        assert saying(moment)(work(ada.world, agent, saying(moment)))
        restarted(ada.world, path, ada, quotas=Quotas())
    houses = len(built_by(ada.world, agent)["house"])
    run_for(ada.world, 0.01)
    assert f"and {houses} of its" in reply_to(ada, monkeypatch)
    assert is_done(work(ada.world, agent))
    assert "is finished" in reply_to(ada, monkeypatch)
    assert ada.world.schedule.first() is None

    town = built_by(ada.world, agent)
    places = Counter((each.entity_type, each.position) for each in chain(*town.values()))
    assert set(places.values()) == {1}
    own = [each for each in ada.world.store.design_summaries() if each.creator == agent_owner(agent)]
    assert len({each.name for each in own}) == len(own)
    check_the_lie_of_the_land(ada.world, town)


def test_two_that_start_at_once_keep_apart_though_neither_can_claim():
    world = fresh_world(quotas=Quotas(claimed_chunks=0))
    agents = [employ(Player(world, name), "city", at=MID_CHUNK) for name in ("ada", "bob")]
    for agent in agents:
        summary = work(world, agent, saying("Built 1 High"))
        assert summary.memory["land"].startswith("Not claimed")
    [one], [other] = (built_by(world, agent)["fountain"] for agent in agents)
    assert apart(one.position, other.position) > 100


def test_city_skips_a_plot_that_is_taken_and_fails_honestly_when_its_quota_runs_out():
    ada = Player(world := fresh_world(quotas=Quotas(things=40)))
    agent = employ(ada, "city", at=MID_CHUNK)
    stand = work(world, agent, saying("Walking to the site of 1 High")).destination
    ada.build(box("wall", (0, 1, 0), (24, 2, 24)), at=(stand.x, 10, stand.z))
    assert "Thing is in the way" in work(world, agent, saying("Skipped 1 High")).memory["skipped"]
    summary = work(world, agent)
    assert has_given_up(summary)
    assert "could not finish" in summary.reasoning
    assert "may own 40 things" in summary.reasoning


@pytest.mark.parametrize("brain", ["city", "surveyor"])
def test_a_brain_with_no_ground_to_work_on_says_so(brain):
    islet = grid(lambda x, z: 3 if max(abs(x - 32), abs(z - 32)) < 8 else -5, 64)
    world = fresh_world(islet)
    agent = employ(Player(world), brain, at=(32, 3, 32))
    summary = work(world, agent)
    assert has_given_up(summary)
    assert summary.reasoning.startswith("I found no dry")
    assert set(built_by(world, agent)) == {"character", "agent_home"}


def test_the_surveyor_marks_out_free_land_with_a_post_of_its_own(monkeypatch):
    ada = Player(world := fresh_world(quotas=Quotas()))
    claim(Player(world, "bob"), (1, 0))
    agent = employ(ada, "surveyor", at=(124, 10, 64))
    assert is_done(work(world, agent))
    assert world.schedule.first() is None
    assert "8 of 8" in reply_to(ada, monkeypatch)

    posts = built_by(world, agent)["building"]
    design = world.entities.design(posts[0]).definition
    assert (design.name, design.creator) == ("SurveyPost", agent_owner(agent))
    assert [part.id for part in design.visual.parts] == ["base", "mast", "lamp"]
    assert faults_in(reviews(world, posts)) == []
    west, south = min(post.position.x for post in posts), min(post.position.z for post in posts)
    offsets = {(round(post.position.x - west), round(post.position.z - south)) for post in posts}
    assert offsets == set(product((0, 12, 24), repeat=2)) - {(12, 12)}
    assert west + 24 < 128


def test_the_surveyor_skips_what_it_cannot_reach():
    ada = Player(world := fresh_world())
    agent = employ(ada, "surveyor", at=MID_CHUNK)
    first = work(world, agent, saying("Walking")).destination
    ada.build(box("block", (0, 1, 0), (1, 2, 1)), at=(first.x, 10, first.z + 10.5))
    summary = work(world, agent)
    assert is_done(summary)
    assert len(built_by(world, agent)["building"]) == 7
    assert "7 of 8" in summary.reasoning
    assert summary.memory["skipped"].startswith("Skipped")
