"""Every later version must pass these with the kept files as they are. Never make a released one again."""

import json
from contextlib import contextmanager

import pytest

from tests.installing.samples import is_blocked
from tests.storage.kept_worlds import KEPT_FORMATS, unpack
from tests.support.halls import Peer, Venue
from tests.support.servers import chunks
from world.operating.orders import carry_out
from world.storage.checking import check_world
from world.storage.opening import WorldOptions, open_world
from world.storage.schema import MIGRATIONS


def restamped(kept, path):
    """A tree's version starts again when it is loaded, and a script that restarts may set its readouts again."""
    if kept.get("PersistenceClass") == "Natural" or "computer" in kept.get("Components", ()):
        return {"Version"}
    return {"AsOfTicks"} if ".readouts." in path and kept.get("RatePerSecond") is None else set()


def require_within(kept, now, path=""):
    """A later version may say more, and no less."""
    if isinstance(kept, dict):
        for key in kept.keys() - restamped(kept, path):
            assert key in now, f"{path}.{key}"
            require_within(kept[key], now[key], f"{path}.{key}")
    elif isinstance(kept, list):
        assert len(now) == len(kept), path
        for index, pair in enumerate(zip(kept, now, strict=True)):
            require_within(*pair, f"{path}[{index}]")
    else:
        assert now == kept or (isinstance(kept, float) and now == pytest.approx(kept, abs=1e-9)), path


@contextmanager
def revisited(data):
    with open_world(WorldOptions(data), None) as world:
        yield Venue(world, limits_rates=False)


def signed_in(venue, player):
    peer = Peer(venue.turns, {"LoginName": player["LoginName"], "Token": player["Token"]})
    require_within({key: player[key] for key in ("Id", "LoginName", "DisplayName")}, peer.bootstrap["Player"])
    return peer


def things_in(peer, chunk):
    peer.unwatch(chunk)
    return peer.watch(chunk)


def test_the_latest_format_has_a_kept_world():
    assert len(MIGRATIONS) in KEPT_FORMATS, "run `python -m tests.storage.keep_world`"


@pytest.mark.parametrize("stored_format", KEPT_FORMATS)
def test_a_kept_world_opens_whole_and_goes_on(tmp_path, stored_format):
    kept = unpack(stored_format, tmp_path)
    assert check_world(tmp_path / "world.sqlite") == []
    with revisited(tmp_path) as venue:
        people = {
            name: signed_in(venue, kept["players"][name])
            for name in ("Ada", "Bø", "Di")
            if name in kept["players"]
        }
        require_within(kept["world"], people["Ada"].bootstrap)
        assert venue.world.now == kept["ticks"]
        for sight in kept["seen"]:
            answers = people[sight["who"]].heard(sight["asks"])
            [answer] = [each for each in answers if each["type"] == sight["is told"]["type"]]
            require_within(sight["is told"], answer, answer["type"])
        see_the_future(venue, kept, *people.values())
    assert check_world(tmp_path / "world.sqlite") == []


def see_the_future(venue, kept, ada, bo, di=None):
    named, chunk = kept["named"], tuple(kept["chunk"])

    def parts_of(name):
        return things[named[name]]["Components"]

    things = things_in(ada, chunk)
    assert "journey" in parts_of("Bø's body") and parts_of("ball")["physics"]["Velocity"]["Y"] > 0
    assert parts_of("door")["visual"]["Parts"] and "growth" in parts_of("sapling")
    assert not {named["felled tree"], named["Cy's body"]} & things.keys()

    ada.heard({"type": "simulation_control", "Speed": 1})
    [prompt] = ada.ask("prompt_list", "Prompts")
    ada.do("answer_prompt", Prompt=prompt["Id"], Option="yes")
    assert "Destroy" in bo.do("inspect_entity", Entity=named["crate"])["Permissions"]
    signed_in(venue, kept["players"]["Cy"])
    if di:
        see_the_ride(named, di)
        see_the_estate(named, di)
    if "bell" in named:
        see_scripts_go_on(venue, named, ada)
    if "banned token" in named:
        [refusal] = Peer(venue.turns, None).hello(Token=named["banned token"])
        assert "banned" in refusal["Message"]
        assert bo.heard({"type": "chat_send", "Text": "Hello"})[-1]["type"] == "error"

    venue.wait(21 * 60)
    things = things_in(ada, chunk)
    assert parts_of("Bø's body")["transform"]["Position"] == pytest.approx(named["Bø's goal"], abs=1e-6)
    assert parts_of("ball")["physics"]["Velocity"] is None and not parts_of("door")["visual"]["Parts"]
    assert "growth" not in parts_of("sapling") and "growth" in parts_of("felled tree")
    assert named["Cy's body"] in things
    ada.do("demolish_entity", Entity=named["house"])
    [land] = [each["is told"] for each in kept["seen"] if each["asks"].get("Chunks") == chunks(chunk)]
    ada.unwatch(chunk)
    now = ada.heard({"type": "chunk_subscribe", "Chunks": chunks(chunk)})[-1]
    assert now["Heightmap"]["Heights"] != land["Heightmap"]["Heights"], "the house's pad was not lifted"
    if "props" in named:
        see_the_disk(venue, named["props"])


def see_the_ride(named, driver):
    def parts_of(name):
        return driver.do("inspect_entity", Entity=named[name])["Entity"]["Components"]

    assert parts_of("car")["drive"]["Speed"] > 0 and parts_of("car")["rideable"]["Rider"] == named["driver"]
    assert parts_of("driver")["riding"]["Entity"] == named["car"]
    driver.do("steer_entity", Entity=named["car"], Throttle=0)


def see_the_estate(named, owner):
    def parts_of(name):
        return owner.do("inspect_entity", Entity=named[name])["Entity"]["Components"]

    assert parts_of("pickets")["damage"]["Broken"] and parts_of("bird")["lap"]["Waypoints"]
    owner.do("repair_entity", Entity=named["pickets"])
    assert "damage" not in parts_of("pickets")
    [lantern] = [each for each in parts_of("manor")["lying"]["Items"] if each["Item"]["Name"] == "lantern"]
    assert lantern["Room"] is None


def see_the_disk(venue, props):
    world, [(x, z, _), _] = venue.world, props

    def blocked():
        return [is_blocked(world, x, z) for x, z, _ in props]

    told = venue.join().heard({"type": "chunk_subscribe", "Chunks": chunks((int(x // 128), int(z // 128)))})
    shown = [(each["Position"]["X"], each["Position"]["Z"], each["HeightM"]) for each in told[0]["Added"]]
    assert shown == list(map(tuple, props)) and world.props.astronomy.year == -2699
    assert all(blocked()) and world.space.surface(x, 999, z) == pytest.approx(
        world.space.ground(x, z) + 9, abs=1e-3
    )
    things = world.store.count_entities()
    assert carry_out(world, "remove_disk", subject="sample")["scenery"] > 0
    assert not any(blocked()) and world.store.count_entities() < things
    world.commit()


def see_scripts_go_on(venue, named, ada):
    def store():
        return json.loads(ada.do("inspect_machine", Entity=named["bell"])["Machine"]["Store"])

    [before] = ada.ask("agent_list", "Agents")
    venue.wait(85)
    assert store() == {"rung": 1, "callers": {"7": "Ada"}}
    venue.wait(5)
    assert store()["chimed"] == "chime"
    ada.do("use_entity", Entity=named["bell"])
    assert store()["rung"] == 2
    [after] = ada.ask("agent_list", "Agents")
    assert after["ThoughtCount"] > before["ThoughtCount"]
    ada.do("dismiss_agent", Agent=named["agent"])
