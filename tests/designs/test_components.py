import json

import pytest

from protocol.components import (
    Computer,
    Interactable,
    Movement,
    PartChange,
    Physics,
    Readout,
    Readouts,
    Script,
    Sensor,
)
from tests.designs.drafts import accepted, part, problems, refusal
from world.designs.components import authored_components

SWING = {"part": "leaf", "turnTo": 82, "turnRate": 140, "solid": False}
LEAF = part("leaf")
NEEDED = {
    "movement": {},
    "physics": {"Swims": True},
    "energy": {"CapacityWh": 10},
    "interactable": {"Verb": "Open", "WhenUsed": [SWING]},
}


def built(*parts, **fields):
    return authored_components(accepted(*parts, **fields).components)


def using(*changes, **fields):
    return {"interactable": {"Verb": "Open", "WhenUsed": changes, **fields}}


def test_a_robot_is_its_components_and_a_script():
    components = {
        "movement": '{ "MaxSpeedMetersPerSecond": 1.2 }',
        "sensor": '{ "RangeMeters": 32, "MaxResults": 16 }',
        "computer": '{ "StorageBytes": 65536 }',
        "script": {"path": "/home/agent/work.lua", "autoStart": True},
    }
    assert built(components=components, scripts={"/home/agent/work.lua": "print(1)"}) == {
        "movement": Movement(1.2),
        "sensor": Sensor(32, 16),
        "computer": Computer(65536),
        "script": Script("/home/agent/work.lua", auto_start=True),
    }


def test_components_are_stored_in_one_spelling_with_only_their_authored_fields():
    loose = accepted(components={"Energy": '{"draww": 2,\n "CAPACITYWH": 100, "ChargeWh": null}'})
    assert loose.components == {"energy": '{"CapacityWh":100.0,"DrawW":2.0}'}


@pytest.mark.parametrize(
    ("name", "field", "least", "most", "step"),
    [
        ("movement", "MaxSpeedMetersPerSecond", 0.05, 50, 0.001),
        ("movement", "SwimSpeedMetersPerSecond", 0.05, 50, 0.001),
        ("physics", "GravityMetersPerSecondSquared", 0.1, 100, 0.001),
        ("physics", "Restitution", 0, 1, 0.001),
        ("physics", "Friction", 0, 1, 0.001),
        ("physics", "RollingResistance", 0, 1, 0.001),
        ("sensor", "RangeMeters", 1, 128, 0.001),
        ("sensor", "MaxResults", 1, 64, 1),
        ("computer", "StorageBytes", 1024, 1048576, 1),
        ("inventory", "Slots", 1, 64, 1),
        ("energy", "CapacityWh", 1, 100000, 0.001),
        ("energy", "DrawW", 0.01, 10000, 0.001),
        ("interactable", "RangeMeters", 0.01, 8, 0.001),
        ("interactable", "AndBackAfterSeconds", 0.1, 604800, 0.001),
    ],
)
def test_a_figure_on_its_bound_is_kept_and_one_past_it_is_refused(name, field, least, most, step):
    def declaring(value):
        return NEEDED | {name: NEEDED.get(name, {}) | {field: value}}

    for value in (least, most):
        assert json.loads(accepted(LEAF, components=declaring(value)).components[name])[field] == value
    for value in (least - step, most + step):
        assert refusal(LEAF, components=declaring(value)).startswith(f"component {name}: {field} is ")


def test_a_battery_may_draw_nothing():
    assert built(components={"energy": {"CapacityWh": 5, "DrawW": 0}})["energy"].draw_w == 0


def test_gravity_is_the_earths_unless_said():
    assert built(components={"physics": {}})["physics"].gravity_meters_per_second_squared == 9.81
    assert built(components={"physics": {"gravityMetersPerSecondSquared": 1.62}})["physics"] == Physics(1.62)


def test_what_swims_floats():
    assert built(components={"physics": {"Swims": True}})["physics"].floats


@pytest.mark.parametrize("physics", [{}, {"physics": {"Floats": True}}])
def test_a_swim_speed_needs_swimming(physics):
    assert "with Swims" in refusal(components={"movement": {"SwimSpeedMetersPerSecond": 1}, **physics})


@pytest.mark.parametrize("name", ["transform", "visual", "journey", "group", "growth", "health"])
def test_components_that_are_not_an_authors_are_refused_by_name(name):
    assert refusal(components={name: {}}).startswith(f"component {name} is ")


@pytest.mark.parametrize(
    ("name", "fields", "named"),
    [
        ("physics", {"velocity": {"X": 0, "Y": 9, "Z": 0}}, "Velocity"),
        ("physics", {"StartTimeTicks": 0}, "StartTimeTicks"),
        ("energy", {"CapacityWh": 1, "ChargeWh": 99}, "ChargeWh"),
        ("computer", {"Processes": [{"Pid": 1, "ScriptPath": "/a", "State": "Running"}]}, "Processes"),
        ("inventory", {"Items": [{"Name": "coin", "Quantity": 1, "Issuer": "world"}]}, "Issuer"),
        ("readouts", {"a": {"Text": "x", "AsOfTicks": 4}}, "AsOfTicks"),
        ("movement", {"MaxSpeed": 1}, "'MaxSpeed'"),
        ("movement", '{"MaxSpeedMetersPerSecond": NaN}', "MaxSpeedMetersPerSecond"),
        ("sensor", {"MaxResults": "4"}, "MaxResults"),
        ("sensor", "{", "not valid JSON"),
        ("sensor", "[]", "an object"),
        ("sensor", "{}" + " " * 65535, "65,536"),
        ("energy", {}, "CapacityWh is required"),
        ("movment", {}, "did you mean movement?"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_field_that_is_the_servers_or_unreadable_is_refused_by_name(name, fields, named):
    assert named in refusal(components={name: fields})


def test_a_component_cannot_be_given_in_two_letter_cases():
    assert "twice" in refusal(components={"sensor": {}, "Sensor": {}})


def test_a_design_arrives_with_at_most_a_thousand_goods_in_its_slots():
    def stocked(*quantities):
        items = [
            {"Name": f"fruit {index}", "Quantity": quantity} for index, quantity in enumerate(quantities)
        ]
        return {"inventory": {"Slots": 2, "Items": items}}

    assert [item.quantity for item in built(components=stocked(1, 999))["inventory"].items] == [1, 999]
    assert "1,001" in refusal(components=stocked(2, 999))
    assert "Items[1].Quantity" in refusal(components=stocked(5, 0))
    assert "3 stacks" in refusal(components=stocked(1, 1, 1))


def test_a_door_says_what_using_it_does():
    door = built(LEAF, components=using(SWING, AndBackAfterSeconds=25))["interactable"]
    assert door == Interactable("Open", 8, (PartChange("leaf", solid=False, turn_to=82, turn_rate=140),), 25)


def test_when_used_needs_a_verb_and_a_return_needs_when_used():
    assert "needs a Verb" in refusal(LEAF, components={"interactable": {"WhenUsed": [SWING]}})
    assert "needs WhenUsed" in refusal(components=using(AndBackAfterSeconds=1))


def test_when_used_names_parts_as_they_are_after_repeats():
    leaves = part("leaf", repeat=(2, (1, 0, 0)))
    accepted(leaves, components=using(SWING | {"part": "leaf_2"}))
    assert "name a copy such as 'leaf_1'" in refusal(leaves, components=using(SWING))
    assert "'leaf', which is not a part" in refusal(components=using(SWING))


def test_when_used_has_at_most_64_entries():
    accepted(LEAF, components=using(*[SWING] * 64))
    assert "limit is 64" in refusal(LEAF, components=using(*[SWING] * 65))


@pytest.mark.parametrize(
    ("sound", "faulty", "named"),
    [
        ({"visible": False}, {}, "nothing is changed"),
        ({"turn": 3600, "axis": "X"}, {"turn": 1, "axis": "w"}, "Axis"),
        ({"turnTo": -3600}, {"turnTo": -3601}, "TurnTo"),
        ({"turnRate": 0.1}, {"turnRate": 0.09}, "TurnRate"),
        ({"turnRate": -3600}, {"turnRate": -3601}, "TurnRate"),
        ({"turnTo": -9, "turnRate": 5}, {"turnTo": -9, "turnRate": -5}, "TurnRate"),
        ({"slide": 64}, {"slide": 64.1}, "Slide"),
        ({"slideTo": 1}, {"slideRate": 1}, "needs SlideTo"),
        ({"slideTo": 1, "slideRate": 0.01}, {"slideTo": 1, "slideRate": 0.009}, "SlideRate"),
        ({"slideTo": 1, "slideRate": 50}, {"slideTo": 1, "slideRate": 50.1}, "SlideRate"),
        ({"colour": "#f80"}, {"colour": "orange"}, "Colour"),
    ],
)
def test_a_part_change_is_held_to_its_bounds(sound, faulty, named):
    accepted(LEAF, components=using({"part": "leaf", **sound}))
    found = refusal(LEAF, components=using({"part": "leaf", **faulty}))
    assert "'leaf'" in found and named in found


def test_a_design_shows_its_battery_and_a_line_of_text():
    shows = {
        "battery": {"kind": "Bar", "source": "energy", "label": "charge"},
        "what": {"text": "beacon", "order": 1},
    }
    assert built(components={"readouts": shows, "energy": {"CapacityWh": 9}})["readouts"] == Readouts(
        {"battery": Readout("bar", "energy", "charge"), "what": Readout(text="beacon", order=1)}
    )


@pytest.mark.parametrize(
    ("reading", "named"),
    [
        ({"Source": "energy"}, "no battery"),
        ({"Source": "health"}, "health"),
        ({"Source": "growth"}, "growth"),
        ({"Source": "luck"}, "given or energy"),
        ({"Value": 60, "RatePerSecond": -1}, "stand still"),
        ({"Label": "empty"}, "nothing to show"),
        ({"Value": 0, "Kind": "dial"}, "bar or text"),
        ({"Value": 0, "Kind": "bar", "Maximum": 0}, "Maximum"),
        ({"Value": 0, "Colour": "#12345"}, "Colour"),
        ({"Text": "x" * 129}, "limit is 128"),
        ({"Text": "a\nb"}, "control character"),
    ],
)
def test_a_reading_that_could_not_be_true_is_refused(reading, named):
    found = refusal(components={"readouts": {"level": reading}})
    assert "'level'" in found and named in found


def test_a_design_shows_at_most_eight_readings_under_plain_keys():
    accepted(components={"readouts": {str(key): {"Value": 0} for key in range(8)}})
    assert "limit is 8" in refusal(components={"readouts": {str(key): {"Value": 0} for key in range(9)}})
    assert "'Big Key'" in refusal(components={"readouts": {"Big Key": {"Value": 0}}})


def test_every_component_is_checked_even_when_another_cannot_be_read():
    assert len(problems(components={"physics": "?", "sensor": {"RangeMeters": 0, "MaxResults": 0}})) == 3
