"""Features, their overrides, and the hotspots that point at them."""

import pytest
from attrs import evolve

from protocol import actions as a
from protocol.breaking import Breakable, Zone
from protocol.codec import from_plain
from protocol.components import Interactable, PartChange, Visual
from protocol.features import Feature, FeatureChange, FeatureOverride, FeatureOverrides, Features
from protocol.values import Permission
from tests.support.griefing import require_sound, roll_back, trust, undone
from tests.support.machines import attempt, noted, noting, refusal_of, result_of
from tests.support.sharing import at, fresh_world, players, refused_unchanged, restarted
from tests.support.studies import build_study
from tests.support.tools import Caller
from tests.support.worlds import Player, box, make_world, run_for, run_until_still
from world.rules.parts import PARTS_EVENT
from world.storage.invariants import things


@pytest.fixture
def ada():
    return Player(fresh_world(), "ada")


def feature(player, thing, name):
    return player.do(a.InspectEntity(thing, name)).feature


def moved(player, thing):
    return {
        part: state.slide.to for part, state in player.world.entities.require(thing)[Visual].parts.items()
    }


def override(player, thing, name, **change):
    return player.do(a.SetFeature(thing, name, FeatureChange(**change))).feature


def pointed(player, thing):
    """By part: the action that a click on it sends."""
    return {
        part: from_plain({"action": it.affordance.action, **it.affordance.settled}, a.Action)
        for it in player.do(a.InspectEntity(thing)).hotspots
        for part in it.parts
    }


def test_a_feature_is_used_from_near_its_own_parts_and_from_inside_its_room(ada):
    # Turned about, so that the study lies south of its door and the desk is to the east.
    study, bob = build_study(ada, noting("use"), yaw=180), Player(ada.world, "bob")
    assert "take_body" in bob.refused(a.UseEntity(study, "drawer"))
    bob.body((22, 10, 21))
    assert "7.8 m away" in refused_unchanged(bob, a.UseEntity(study, "drawer"))
    assert "is in 'study'" in bob.refused(a.UseEntity(study, "globe")), "it is 1.5 m off, through the wall"
    assert "only be looked at" in bob.refused(a.UseEntity(study, "old_portrait"))
    assert "no feature 'safe'" in bob.refused(a.UseEntity(study, "safe"))
    assert "no feature 'safe'" in bob.refused(a.InspectEntity(study, "safe"))
    assert "mean drawer" in bob.refused(a.UseEntity(study, "drawr"))

    bob.body((30, 10, 21.5))
    bob.do(a.UseEntity(study, "drawer"))
    assert moved(bob, study) == {"drawer": -0.4} and feature(bob, study, "drawer").in_use
    bob.do(a.UseEntity(study, "drawer"))
    run_until_still(ada.world)
    bob.body((21, 10, 19))
    for name in ("globe", "door", None):
        bob.do(a.UseEntity(study, name))
    assert moved(bob, study) == {}, "the door is the script's to open"
    assert [each[3:] for each in noted(ada, study)] == [["drawer"], ["drawer"], ["globe"], ["door"], []]

    override(ada, study, "globe", enabled=False)
    assert "cannot be used now" in bob.refused(a.UseEntity(study, "globe"))
    ada.do(a.SetPublicAccess(Permission.NONE, entity=study))
    assert "needs Use" in bob.refused(a.UseEntity(study, "door"))


def test_each_feature_opens_and_goes_back_by_itself_until_its_parts_break_away(ada):
    def slide(part):
        return (PartChange(part, axis="x", slide_to=1),)

    features = [
        Feature(name, parts=(name,), verb="Open", when_used=slide(name), and_back_after_seconds=seconds)
        for name, seconds in (("top", 2), ("low", 5))
    ]
    components = [
        Features(tuple(features)),
        Interactable("Tip", when_used=slide("case"), and_back_after_seconds=3),
        Breakable(zones=(Zone("top", ("top",)),)),
    ]
    parts = [box(name, (0, y + 0.5, 0), (1, 1, 1)) for y, name in enumerate(("case", "low", "top"))]
    chest = ada.build(*parts, components=components)
    for name in ("top", None, "low"):
        ada.do(a.UseEntity(chest, name))
    for seconds, still_out in (
        (1.9, {"top", "case", "low"}),
        (0.2, {"case", "low"}),
        (1, {"low"}),
        (2, set()),
    ):
        run_for(ada.world, seconds)
        assert moved(ada, chest).keys() == still_out
    assert not len(ada.world.schedule)
    assert not ada.world.entities.require(chest).components.keys() & {"features", "features_in_use"}

    bob = Player(ada.world, "bob")
    ada.do(a.BreakEntity(chest, "top"))
    assert [it.name for it in bob.do(a.InspectEntity(chest)).features] == ["low"]
    assert "no feature 'top'" in ada.refused(a.UseEntity(chest, "top"))


def test_overrides_are_one_things_own_and_last_through_a_restart_and_a_rollback(tmp_path):
    world = make_world(path=tmp_path / "world.sqlite")
    ada, griefer = players(world, "ada", "griefer")
    study = build_study(ada, "")
    twin = ada.spawn(world.entities.require(study).blueprint, (60, 10, 60))
    designed = feature(ada, twin, "drawer")
    changes = {"traits": {"unsearched": False, "stuck": True}, "properties": {"wood": "ash", "tries": 2}}
    now = override(ada, study, "drawer", title="Bottom drawer", **changes)
    assert now == evolve(designed, title="Bottom drawer", traits=("stuck",), properties=changes["properties"])
    assert feature(ada, twin, "drawer") == designed
    override(ada, study, "door", in_use=True)

    world = restarted(world, tmp_path / "world.sqlite", ada, griefer)
    trust(ada, griefer, study)
    griefer.do(a.DemolishEntity(study, with_contents=True))
    assert undone(roll_back(world))["brought_back"]
    assert feature(ada, study, "drawer") == now and feature(ada, study, "door").in_use
    run_for(world, 11)
    assert moved(ada, study) == {}

    assert override(ada, study, "drawer", properties={"wood": None}).properties == {"wood": "oak", "tries": 2}
    assert override(ada, study, "drawer", reset=True, properties={"wood": "oak"}, enabled=True) == designed
    assert not world.entities.require(study).has(FeatureOverrides)
    require_sound(world)

    override(ada, study, "door", in_use=True)
    with world.step():
        world.entities.put(
            world.entities.require(study).having(FeatureOverrides({"x": FeatureOverride("X")}))
        )
        world.schedule.cancel(PARTS_EVENT, study)
    world.commit()
    found = " ".join(things.problems(world.store._db._db))
    assert "feature 'x', which its design does not have" in found and "never go back" in found


def test_an_override_past_a_limit_changes_nothing(ada):
    study, many = build_study(ada, ""), "abcdefghijklmnop"
    for name in ("globe", "door"):
        override(ada, study, name, properties=dict.fromkeys(many[:15], "x" * 256))
    for change, complaint in (
        (FeatureChange(title=" "), "is empty"),
        (FeatureChange(traits=dict.fromkeys(many, True)), "17 entries, and the limit is 16"),
        (FeatureChange(properties={"a": {"b": 1}}), "must be a string"),
        (FeatureChange(properties={"a": 1e300}), "and must be"),
        (FeatureChange(description="x" * 1000, in_use=True), "8,192 bytes"),
    ):
        assert complaint in refused_unchanged(ada, a.SetFeature(study, "drawer", change))
    assert "no WhenUsed" in ada.refused(a.SetFeature(study, "globe", FeatureChange(in_use=True)))


def test_a_hotspot_comes_to_the_action_that_a_button_or_a_tool_would_send(ada):
    study, bob = build_study(ada, noting("use")), Caller(ada.world, "bob")
    body = bob.body((22, 10, 17))
    [gate] = set(ada.world.store.pieces_of(study)) - {study}
    clicks = pointed(bob, study)
    assert clicks == {
        **dict.fromkeys(("drawer", "knob"), a.UseEntity(study, "drawer")),
        **dict.fromkeys(("leaf", "bell_pull"), a.UseEntity(study, "door")),
        "globe": a.UseEntity(study, "globe"),
        "portrait": a.InspectEntity(study, "old_portrait"),
        "sign": a.UseEntity(gate),
        "desk": a.InspectEntity(study),
        "mat": a.GoToRoom(body, exit="way_in", building=study),
    }
    buttons = [it.settled.get("Feature") for it in bob.do(a.InspectEntity(study)).affordances]
    assert [*filter(None, buttons)] == ["drawer", "door", "globe"]

    assert bob.call("world_use", entity=study, part="bell_pull") == bob.call(
        "world_use", entity=study, feature="door"
    )
    assert [each[3] for each in noted(ada, study)] == ["door", "door"]
    assert bob.call("world_use", entity=study, part="portrait")["feature"]["Description"] == "A stern aunt."
    assert bob.call("world_use", entity=study, part="sign")["used"]["inUse"]
    assert "out of reach" in bob.refusal("world_use", entity=study, part="knob")
    assert "nothing to point at" in bob.refusal("world_use", entity=study, part="north")
    assert "as its feature 'door'" in bob.refused(a.NavigateEntity(body, at(20, 23)))

    override(ada, study, "door", in_use=True)
    run_for(ada.world, 1)
    assert bob.call("world_use", entity=study, part="mat")["arrived"]
    assert [it.name for it in bob.do(a.DescribePlace()).place.features] == ["door", "globe", "old_portrait"]

    override(ada, study, "safe", visible=True)
    override(ada, study, "globe", enabled=False)
    changed = {"safe": a.UseEntity(study, "safe"), "globe": a.InspectEntity(study, "globe")}
    assert pointed(bob, study) == clicks | changed


def test_opening_a_drawer_can_lay_out_an_item_that_was_nowhere(ada):
    script = """events.on("use", function(_, name)
      local letter = world.lying()[1]
      if name == "drawer" and letter then assert(world.placeItem(letter.id, "study", "shelf")) end
    end)"""
    study, bob = build_study(ada, script), Player(ada.world, "bob")
    bob.body((20, 10, 23))
    assert not bob.do(a.DescribePlace()).place.lying
    ada.do(a.UseEntity(study, "drawer"))
    assert [it.item.name for it in bob.do(a.DescribePlace()).place.lying] == ["letter"]


def test_a_script_overrides_its_own_features_and_only_reads_those_of_others(ada):
    study, other = build_study(ada, ""), build_study(Player(ada.world, "bob"), "", at=(60, 10, 60))
    change = "{ visible = true, traits = {}, properties = { code = 7, shut = true } }"
    assert result_of(ada, study, f"world.setFeature('safe', {change})") == [True]
    [safe] = result_of(ada, study, "world.feature('safe')")
    assert (safe["visible"], safe["properties"]) == (True, {"code": 7, "shut": True})
    assert result_of(ada, study, f"#world.features(), #world.features('{other}')") == [5, 4]
    assert "needs Modify" in refusal_of(
        ada, study, f"world.setFeature('door', {{ inUse = true }}, '{other}')"
    )
    assert "unknown field 'colour'" in attempt(ada, study, "world.setFeature('door', { colour = 'red' })")
    holds = f"world.holds('{other}', 'key'), world.holds('{other}', 'key', 'anybody')"
    assert result_of(ada, study, holds) == [False, True]
