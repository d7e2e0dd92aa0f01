"""Declared rooms and exits, held to what can be walked."""

import pytest

from tests.support.buildings import block, hut, reviewed, shipped_piece, two_storeys
from tests.support.floor_plans import room, way
from world.designs.shipped import houses
from world.designs.validation import check_design
from world.disks.scenery.town_house import town_house
from world.workshop.models import Model, ModelPiece
from world.workshop.review import review

HALL, FRONT = room("hall"), way("front", "hall", None, 0, 0.2, 3.9)
HALVES = [room("hall", zs=(0, 3.9)), room("study", zs=(-3.9, 0))]
DOORWAYS = {"west": -2.84, "middle": 0, "east": 3}
LEAF = block("slab_of_oak", (-0.5, 0.5), (0.2, 2.3), (3.7, 4.1))


def found(parts, rooms, exits, scripts=(), **capability):
    result = reviewed(parts, capability={"rooms": rooms, "exits": exits, **capability}, scripts=list(scripts))
    return [each for each in result.findings if each.check.startswith(("room_", "exit_", "cut_"))]


def told(findings):
    return [(each.check, str(each.severity), each.words.split("'")[1]) for each in findings]


def partition(*gaps):
    ends = [-3.8, *(x for gap in gaps for x in gap), 3.8]
    spans = zip(ends[::2], ends[1::2], strict=True)
    return [block(f"part_{'abc'[n]}", xs, (0.2, 2.8), (-0.1, 0.1)) for n, xs in enumerate(spans)]


def test_each_exit_is_walked_where_it_is_and_another_doorway_does_not_excuse_it():
    exits = [FRONT, *(way(name, "hall", "study", x, 0.2, 0) for name, x in DOORWAYS.items())]
    findings = found([*hut(), *partition((-3, -2.68))], HALVES, exits)
    assert told(findings) == [("exit_blocked", "fault", "middle"), ("exit_blocked", "fault", "east")]
    assert findings[0].parts == ("part_b",)
    assert found(hut(), HALVES, exits) == []
    # There is room to sidle along the wall, between these two.
    apart = [room("hall", zs=(0.4, 3.9)), room("study", zs=(-3.9, -0.4))]
    assert told(found([*hut(), *partition((-3, -2.68))], apart, exits)) == told(findings)


def test_a_doorway_into_the_back_of_a_cupboard_is_blocked():
    sides = [block(f"side_{n}", (x, x + 0.1), (0.2, 2.2), (-0.8, -0.1)) for n, x in enumerate((-0.7, 0.6))]
    cupboard = [*sides, block("cupboard", (-0.7, 0.7), (0.2, 2.2), (-1.2, -0.8))]
    parts, exits = [*hut(), *partition((-0.5, 0.5))], [FRONT, way("inner", "hall", "study", 0, 0.2, 0)]
    apart = [room("hall", zs=(0.1, 3.8)), room("study", zs=(-3.8, -0.1))]
    assert found(parts, apart, exits) == []
    assert told(found([*parts, *cupboard], HALVES, exits)) == [("exit_blocked", "fault", "inner")]


def test_a_door_is_opened_if_anything_could_open_it():
    parts, exits = [*hut(), LEAF], [{**FRONT, "door": LEAF["id"]}]
    (stuck,) = found(parts, [HALL], exits)
    assert (stuck.check, stuck.parts) == ("exit_blocked", (LEAF["id"],))
    opens = [{"part": LEAF["id"], "solid": False}]
    assert found(parts, [HALL], exits, useVerb="Open", whenUsed=opens) == []
    script = [{"path": "/main.lua", "source": "return {}"}]
    scripted = found(parts, [HALL], exits, script, runScript="/main.lua")
    assert told(scripted) == [("exit_needs_script", "note", "front")]


def test_stairs_are_walked_up_as_well_as_down():
    rooms = [room("hall", ceiling=3.2), room("loft", floor=3.2, ceiling=5.8)]
    exits = [FRONT, way("stairs", "hall", "loft", -3.3, 1.7, 0)]
    assert found(two_storeys(), rooms, exits) == []
    (steep,) = found(two_storeys(count=5), rooms, exits)
    assert steep.check == "exit_one_way" and "from 'loft' to 'hall'" in steep.words


def test_a_room_needs_a_floor_and_a_chain_of_exits():
    rooms = [*HALVES, room("attic", floor=5, ceiling=7)]
    assert told(found([*hut(), *partition()], rooms, [FRONT])) == [
        ("room_no_floor", "fault", "attic"),
        ("room_no_exit", "fault", "study"),
    ]
    assert told(found(hut(), HALVES, [FRONT])) == [("room_no_exit", "note", "study")]


@pytest.mark.parametrize("make", [houses.house, houses.cottage, town_house])
def test_the_worlds_own_houses_have_rooms_and_no_findings(make):
    checked = check_design(make())
    draft, at = checked.draft, checked.draft.includes[0].offset
    assert checked.problems == () and "rooms" in draft.components
    door = shipped_piece("Door", (at.x, at.y, at.z), tag="front_door")
    assert review(Model((ModelPiece(draft.name, draft.visual, draft.components), door))).findings == ()
