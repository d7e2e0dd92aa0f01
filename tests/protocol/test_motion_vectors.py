"""The file's figures come from exact fractions, rotation matrices and circles, which share no code with `protocol`."""

import json
from pathlib import Path

import pytest
from pytest import approx

from protocol.blueprints import AssetPart
from protocol.codec import from_plain, to_plain
from protocol.components import Journey, Physics, Transform, Visual
from protocol.driving import drive_distance, drive_seconds, drive_speed, drive_transform, rider_transform
from protocol.motion import flight_velocity, posed_part, transform_at
from protocol.rides import Drive, Riding
from protocol.routes import Lap, lap_transform
from world._legs import transform_on
from world.designs.placement import place

VECTORS = json.loads((Path(__file__).parents[2] / "docs/motion-vectors.json").read_text())


def cases(section):
    return pytest.mark.parametrize("case", VECTORS[section], ids=lambda case: case["Name"])


def component_of(case, kind):
    plain = case["Components"].get(kind.key)
    if plain is None:
        return None
    read = from_plain(plain, kind)
    assert to_plain(read) == plain, "the file must spell it as the server sends it"
    return read


def close_to(expected):
    return approx(expected, abs=VECTORS["Tolerance"], rel=0)


def either_sign(quaternion):
    return close_to(quaternion), close_to({axis: -value for axis, value in quaternion.items()})


@cases("Entities")
def test_an_entity_is_where_the_vectors_say(case):
    transform, journey, physics = (component_of(case, kind) for kind in (Transform, Journey, Physics))
    assert case["Samples"]
    for sample in case["Samples"]:
        found = transform_at(transform, journey, physics, sample["Ticks"])
        assert to_plain(found.position) == close_to(sample["Position"])
        assert to_plain(found.rotation) in either_sign(sample["Rotation"])
        if physics.origin is not None:
            assert to_plain(flight_velocity(physics, sample["Ticks"])) == close_to(sample["Velocity"])


@cases("Parts")
def test_a_part_and_its_child_are_where_the_vectors_say(case):
    parts, states = [from_plain(each, AssetPart) for each in case["Design"]], component_of(case, Visual).parts
    assert case["Samples"]
    for sample in case["Samples"]:
        posed = [
            posed_part(each, states[each.id], sample["Ticks"]) if each.id in states else each
            for each in parts
        ]
        for placed in place(posed).parts:
            expected = sample["Parts"][placed.part.id]
            assert to_plain(placed.pivot) == close_to(expected["Pivot"])
            assert to_plain(placed.rotation) in either_sign(expected["Rotation"])


@cases("Legs")
def test_a_vehicle_or_its_rider_is_where_the_vectors_say_for_a_client_and_for_the_server(case):
    drive, riding = component_of(case, Drive), component_of(case, Riding)
    assert case["Samples"]
    for sample in case["Samples"]:
        ridden, seconds = drive_transform(drive, sample["Ticks"]), drive_seconds(drive, sample["Ticks"])
        for found in (
            rider_transform(ridden, riding) if riding else ridden,
            transform_on(drive, riding, sample["Ticks"]),
        ):
            assert to_plain(found.position) == close_to(sample["Position"])
            assert to_plain(found.rotation) in either_sign(sample["Rotation"])
        assert drive_speed(drive, seconds) == close_to(sample["Speed"])
        assert drive_distance(drive, seconds) == close_to(sample["Distance"])


@cases("Laps")
def test_a_thing_on_a_lap_or_its_passenger_is_where_the_vectors_say(case):
    transform, lap, riding = (component_of(case, kind) for kind in (Transform, Lap, Riding))
    assert case["Samples"]
    for sample in case["Samples"]:
        found = lap_transform(lap, sample["Ticks"], transform.rotation)
        found = rider_transform(found, riding) if riding else found
        assert to_plain(found.position) == close_to(sample["Position"])
        assert to_plain(found.rotation) in either_sign(sample["Rotation"])
