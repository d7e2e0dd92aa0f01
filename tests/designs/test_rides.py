"""`rideable` and `seats` in a design."""

import pytest
from attrs import evolve

from protocol.components import Movement, Physics
from protocol.rides import Rideable, Seat, Seats
from protocol.values import ORIGIN
from tests.support.seating import bench, vehicle
from world.designs.from_friendly import read_design
from world.designs.rides import EXAMPLES
from world.designs.shipped import shipped_id
from world.designs.to_friendly import describe_design
from world.designs.validation import check_design
from world.workshop.abilities import abilities_of

CAR = {"profile": "car", "y": 0.5}


def friendly(capability, **body):
    part = {"id": "body", "shape": "cube", "y": 0.5, "width": 2, "depth": 4} | body
    return {"name": "Kart", "parts": [part], "capability": capability}


@pytest.mark.parametrize("ride", [CAR, {}])
def test_the_friendly_words_go_both_ways(ride):
    capability = {"rideable": ride, "seats": [{"name": "back", "y": 0.5, "z": -1, "yaw": 180}]}
    read = read_design(friendly(capability))
    assert read.problems == ()
    assert describe_design(read.draft)["capability"] == capability
    assert check_design(read.draft).draft == read.draft
    assert abilities_of(read.draft.components) == [
        "It is driven as a car." if ride else "It carries a passenger.",
        "It seats 1: back.",
    ]


@pytest.mark.parametrize(
    ("design", "words"),
    [
        (friendly({"rideable": {"profile": "tank"}}), "tank"),
        (friendly({"rideable": CAR | {"x": 1.2}}), "its seat is at x 1.2, outside the design"),
        (friendly({"seats": [{"name": "roof", "y": 2.2}]}), "'roof' is at y 2.2, outside the design"),
        (friendly({"seats": [{"name": "a"}, {"name": "a"}]}), "2 places have the name 'a'"),
        (friendly({"seats": [{"name": "Front Left"}]}), "must be lower-case"),
        (friendly({"seats": [{"name": f"s{n}"} for n in range(33)]}), "32"),
        (friendly({"rideable": CAR | {"x": 1, "z": 2}}), "its seat is in a corner"),
        (friendly({"rideable": CAR | {"x": 1, "z": 2}}, x=1, z=2), "has its origin in a corner"),
        (friendly({"rideable": CAR}, depth=40), "may reach 16 m from its origin, and this reaches 20 m"),
        (friendly({"rideable": CAR | {"x": 5}}, x=5), "origin, which must be under its parts"),
        (friendly({"rideable": CAR}) | {"includes": [{"design": "Crate"}]}, "cannot include other designs"),
    ],
)
def test_what_is_wrong_is_named(design, words):
    [problem] = read_design(design).problems
    assert words in problem


@pytest.mark.parametrize(
    ("design", "words"),
    [
        (vehicle("tank"), "Profile 'tank' is unknown"),
        (bench(Seats(())), "has 0 places"),
        (
            bench(Seats((Seat("a", ORIGIN, sitter=shipped_id("Settler")),))),
            "server's to set",
        ),
        (bench(Movement(), Rideable(boost_end_ticks=1)), "BoostEndTicks is the server's to set"),
        (evolve(bench(), components={"seats": '[{"Name": "a"}]'}), 'write it like {"Places": [{"Name"'),
        (evolve(bench(), components={"riding": "{}"}), "riding is the server's to set"),
    ],
)
def test_the_wire_is_held_to_the_same(design, words):
    [problem] = check_design(design).problems
    assert words in problem


def test_a_profile_replaces_movement_and_physics():
    read = read_design(friendly({"rideable": CAR | {"y": 1.5}, "walkSpeed": 2, "falls": True}))
    assert read.problems == () and list(read.draft.components) == ["rideable"]
    assert list(check_design(vehicle("boat", Movement(), Physics())).draft.components) == ["rideable"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_what_an_error_says_to_write_is_accepted(name):
    assert check_design(evolve(vehicle(), components={name: EXAMPLES[name]})).problems == ()
