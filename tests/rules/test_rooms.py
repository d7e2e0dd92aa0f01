import math

import pytest

from protocol import actions as a
from protocol.components import Journey, Movement, Physics
from protocol.geometry import from_degrees
from protocol.values import Permission, WorldPosition
from tests.support.agents import Hired
from tests.support.lodges import FLOOR_M, LOFT_M, go, lodge, place, saved, slab, square
from tests.support.machines import log_of, machine
from tests.support.sharing import fresh_world, players
from tests.support.tools import Caller
from tests.support.worlds import Player, box, make_world, position_of, run_for, run_until_still
from world.core.entity import Seeking, Visiting
from world.core.outcome import SPECTATOR
from world.core.rooms import place_of, places_at
from world.rules.navigating import why_stopped
from world.rules.rooms import buildings


def ways(told):
    return {way.name: (way.to, way.bearing, way.door) for way in told.exits}


@pytest.mark.parametrize("yaw", [0, 90, 137, 251])
def test_a_stranger_walks_from_room_to_room_opening_doors_however_the_house_is_turned(yaw):
    world = fresh_world()
    owner, guest = players(world, "owner", "guest")
    # It stands across the corner of four chunks.
    house = owner.spawn(saved(owner, lodge()), (128, 10, 128), yaw)
    body = guest.body((140, 10, 118))
    [near] = place(guest).nearby
    assert (near.id, near.name, near.bearing) == (house, "Lodge", "north-west")
    assert [(way.name, way.to, way.door) for way in near.entrances] == [("front_door", "hall", "shut")]
    sine, cosine = math.sin(math.radians(yaw)), math.cos(math.radians(yaw))
    door = near.entrances[0].position
    assert (door.x, door.z) == pytest.approx((128 + 2 * cosine + 4 * sine, 128 - 2 * sine + 4 * cosine))

    guest.do(a.GoToRoom(body, "old KITCHEN"))
    for _ in range(400):
        before = position_of(world, body)
        run_for(world, 0.1)
        assert math.dist(before[::2], position_of(world, body)[::2]) < 0.15
    told = place(guest)
    assert (told.room, told.title, told.building) == ("kitchen", "The Old Kitchen", house)
    assert told.description == "Copper pans hang here."
    assert told.position.y == pytest.approx(10 + FLOOR_M)
    assert [room.name for room in told.rooms] == ["hall", "kitchen"]
    assert told.placements[0].position.x == pytest.approx(128 - 3 * cosine)
    assert not world.entities.require(body).has(Visiting)

    assert go(guest, body, "loft").position.y == pytest.approx(10 + LOFT_M)
    assert ways(place(guest)) == {"stairs": ("hall", "down", None)}
    assert go(guest, body, exit="stairs").room == "hall"
    assert go(guest, body, exit="kitchen_door").room == "kitchen"
    assert go(guest, body, "outside").room is None
    assert go(guest, body, exit="front_door").room == "hall"


def test_a_room_lists_its_exits_and_who_and_what_is_in_it_now():
    world = fresh_world()
    owner, guest = players(world, "owner", "guest")
    house = owner.spawn(saved(owner, lodge()), (60, 10, 60))
    mine, theirs = owner.body((62, 10.2, 58)), guest.body((58, 10.2, 63))
    crate = owner.spawn("Crate", (61, 10.2, 57))
    told = place(owner)
    assert ways(told) == {
        "front_door": (None, "north", "shut"),
        "kitchen_door": ("kitchen", "west", "shut"),
        "stairs": ("loft", "up", None),
    }
    assert [it.id for it in told.occupants] == [crate]
    guest.do(a.GoToRoom(theirs, "hall"))
    while place_of(world, world.entities.require(theirs)).room.name != "hall":
        run_for(world, 0.2)
    told = world.perform(SPECTATOR, a.DescribePlace(mine)).place
    assert (place(guest).on_its_way, told.on_its_way) == (True, False)
    assert [(it.name, it.is_person) for it in told.occupants] == [("guest", True), ("Crate", False)]
    assert ways(told)["kitchen_door"][2] == "open"
    assert "rooms" not in world.entities.require(house).components

    assert "did you mean kitchen" in owner.refused(a.GoToRoom(mine, "kitchn"))
    assert "either a Room or an Exit" in owner.refused(a.GoToRoom(mine, "hall", "stairs"))
    assert "has no rooms" in owner.refused(a.GoToRoom(mine, "hall", building=crate))
    assert "no body" in world.perform(SPECTATOR, a.DescribePlace()).error
    owner.do(a.DemolishEntity(house))
    assert (place(owner).title, place(owner).nearby) == ("outside", ())


def test_only_going_to_a_room_opens_doors_and_only_those_that_the_walker_may_use():
    world = fresh_world()
    owner, guest = players(world, "owner", "guest")
    house = owner.spawn(saved(owner, lodge()), (60, 10, 60))
    body = guest.body((62, 10, 75))
    guest.do(a.GoToRoom(body, "hall"))
    run_for(world, 1)
    guest.do(a.NavigateEntity(body, WorldPosition(62.0, 10.0, 66.0)))
    assert not world.entities.require(body).has(Visiting)
    owner.do(a.SetPublicAccess(Permission.NONE, entity=house))
    run_until_still(world)
    error = world.perform(guest.actor, a.GoToRoom(body, "hall")).error
    run_until_still(world)
    assert "'Door'" in (error or why_stopped(world.entities.require(body)))
    assert place(guest).nearby[0].entrances[0].door == "shut"


@pytest.mark.parametrize("opens", [True, False])
def test_a_door_in_a_wall_is_opened_as_its_feature_and_a_lock_is_tried_once(opens):
    world = fresh_world()
    owner, guest = players(world, "owner", "guest")
    lift = {"part": "panel", "axis": "y", "slideTo": 2.2, "slideRate": 4}
    feature = {"name": "panel", "title": "Oak panel", "verb": "Open", "whenUsed": [lift], "byScript": True}
    design = lodge(features=[{**feature, "parts": ["panel"]}], runScript="/main.lua")
    answer = "world.setFeature('panel', {inUse = true})" * opens
    design["scripts"] = [
        {"path": "/main.lua", "source": f"events.on('use', function() print(1) {answer} end)"}
    ]
    design["parts"].append(slab("panel", -0.05, -0.7, 0.05, 0.7, FLOOR_M, 2.4))
    del design["includes"][1]
    design["capability"]["exits"][1]["door"] = "panel"
    house = owner.spawn(saved(owner, design), (60, 10, 60))
    body = guest.body((63, 10.2, 57))
    told = go(guest, body, "kitchen")
    [way] = (it for it in told.exits if it.name == "kitchen_door")
    assert (way.door_entity, way.door_feature, told.features[0].name) == (house, "panel", "panel")
    assert (told.room, way.door) == (("kitchen", "open") if opens else ("hall", "shut"))
    assert len(log_of(owner, house)) == 1
    assert opens or f"shut by 'Oak panel' of 'Lodge' ({house}), which did not open" in told.stopped_by


@pytest.mark.parametrize("door", ["Door", "Lodge"])
def test_a_shut_door_that_is_no_feature_is_called_by_its_exit(door):
    owner = Player(fresh_world())
    design = lodge()
    if door == "Lodge":
        design = lodge(useVerb="Open", whenUsed=[{"part": "panel", "solid": False}])
        design["parts"].append(slab("panel", -0.05, -0.7, 0.05, 0.7, FLOOR_M, 2.4))
        del design["includes"][1]
        design["capability"]["exits"][1]["door"] = "panel"
    owner.spawn(saved(owner, design), (60, 10, 60))
    to_the_kitchen = a.NavigateEntity(owner.body((63, 10.2, 57)), WorldPosition(59, 10.2, 57))
    assert f"the way is shut at 'kitchen door' by '{door}'" in owner.refused(to_the_kitchen)


def test_a_restart_before_a_door_or_at_one_does_not_end_the_errand(tmp_path):
    world = make_world(path=tmp_path / "world.sqlite")
    owner = Player(world)
    owner.spawn(saved(owner, lodge()), (60, 10, 60))
    robot = owner.build(slab_of_a_robot(), at=(62, 10, 68), components=[Movement(3), Physics()])
    owner.do(a.GoToRoom(robot, "kitchen"))
    for state in (Journey, Seeking):
        while not (walker := world.entities.require(robot)).has(state) or not walker.has(Visiting):
            world.advance(world.schedule.first().ticks)
        world.commit(even_the_time=True)
        world.store.close()
        world = make_world(path=tmp_path / "world.sqlite")
    run_until_still(world)
    assert place_of(world, world.entities.require(robot)).room.name == "kitchen"
    world.store.close()


def slab_of_a_robot():
    return box("shell", (0, 0.5, 0), (0.3, 1, 0.3), solid=False)


def test_the_wings_of_a_composite_are_one_building():
    world = fresh_world()
    owner = Player(world)

    def wing(name, *exits):
        rooms = [{"name": name, "outline": square(-3, -3, 3, 3)}]
        ways_out = [{"name": f"{name}_{side}", "from": name, "x": x} for side, x in exits]
        parts = [slab("floor", -3, -3, 3, 3, -1, 0.1)]
        return saved(owner, {"name": name, "parts": parts, "capability": {"rooms": rooms, "exits": ways_out}})

    includes = [
        {"design": wing("lobby", ("gate", -3)), "x": -3},
        {"design": wing("ward", ("arch", 3)), "x": 3, "yaw": 180},
    ]
    post = slab("post", 0, 5, 0.2, 5.2, 0, 2)
    clinic = owner.spawn(
        saved(owner, {"name": "Clinic", "parts": [post], "includes": includes}), (60, 10, 60)
    )
    body = owner.body((40, 10, 60))
    [near] = place(owner).nearby
    assert (near.id, [way.name for way in near.entrances]) == (clinic, ["lobby_gate"])
    told = go(owner, body, "lobby", building=clinic)
    assert told.building_name == "Clinic"
    assert ways(told) == {"lobby_gate": (None, "west", None), "ward_arch": ("ward", "east", None)}
    assert ways(go(owner, body, exit="ward_arch")) == {"ward_arch": ("lobby", "west", None)}
    assert go(owner, body, "outside").position.x < 54


def test_rooms_tilt_and_travel_with_their_thing():
    world = fresh_world()
    owner = Player(world)
    cabin = {"rooms": [{"name": "cabin", "outline": square(-1, -20, 1, 20), "ceiling": 2}], "walkSpeed": 10}
    design = saved(
        owner, {"name": "Tube", "parts": [slab("deck", -1, -20, 1, 20, 0, 1.5)], "capability": cabin}
    )

    def room_at(*point):
        return [it.room.name for it in places_at(world, WorldPosition(*point))]

    owner.do(a.SpawnBlueprint(design, WorldPosition(30.0, 50.0, 30.0), from_degrees(pitch=-45)))
    assert (room_at(30, 61, 40), room_at(30, 51, 40)) == (["cabin"], [])

    tube = owner.spawn(design, (100, 10, 60))
    owner.set_off(tube, 100, 115)
    run_for(world, 5)
    assert world.entities.require(tube).is_travelling
    # Its nose is in a chunk that its origin never comes to.
    assert (room_at(100, 11, 129), room_at(100, 11, 60)) == (["cabin"], [])
    assert "is moving" in owner.refused(a.GoToRoom(owner.body((110, 10, 110)), "cabin", building=tube))


def test_a_machine_hears_once_that_it_has_arrived():
    world = fresh_world()
    owner, stranger = players(world, "owner", "stranger")
    owner.spawn(saved(owner, lodge()), (60, 10, 60))
    source = """
    print(world.describePlace().nearby[1].entrances[1].door)
    assert(world.goToRoom('kitchen'))
    events.on('arrived', function(_, reached)
      local here = world.describePlace()
      print(here.room, reached, here.exits[1].toTitle)
      if here.room == 'kitchen' then assert(world.takeExit(here.exits[1].name)) end
    end)"""
    robot = machine(stranger, source, Movement(3), Physics(), at=(62, 10, 70))
    run_until_still(world)
    assert [line.split() for line in log_of(stranger, robot)] == [
        ["shut"],
        ["kitchen", "true", "hall"],
        ["hall", "true", "outside"],
    ]


def test_a_brain_takes_its_body_to_a_room():
    world = fresh_world()
    owner = Player(world)
    owner.spawn(saved(owner, lodge()), (60, 10, 60))
    script = "events.on('think', function() world.goToRoom('loft') agent.finish() end)"
    wren = Hired(owner, script, at=(62, 10, 70))
    run_until_still(world)
    assert wren.result_of("world.describePlace().room") == ["loft"]


def test_a_model_goes_by_name_and_is_told_where_it_ends():
    world = fresh_world()
    model = Caller(world)
    house = model.spawn(saved(model, lodge()), (60, 10, 60))
    model.body((62, 10, 70))
    assert model.call("world_describe_place")["nearby"][0]["id"] == house
    reply = model.call("world_go_to_room", room="kitchen", run=True)
    assert (reply["arrived"], reply["place"]["title"]) == (True, "The Old Kitchen")
    assert reply["place"]["exits"][0]["door"] == "open"
    assert "in the room 'The Old Kitchen'" in model.call("world_look", map=False, range=4)["words"]
    assert "no room 'cellar'" in model.refusal("world_go_to_room", room="cellar")


@pytest.mark.parametrize(("crowd", "room"), [(1, "hall"), (9, None)])
def test_a_walker_goes_by_somebody_in_the_doorway_and_says_why_it_gives_up_in_a_crowd(crowd, room):
    world = fresh_world()
    guest, *others = players(world, "guest", *(f"idler{number}" for number in range(crowd)))
    guest.spawn(saved(guest, lodge()), (40, 10, 40))
    body = guest.body((42, 10, 47 + 2 * crowd))
    for number, other in enumerate(others):
        other.body((42, 10, 44.6 + 2 * number))
    told = go(guest, body, "hall")
    assert (told.room, "in the way" in (told.stopped_by or "")) == (room, room is None)


def test_a_warren_of_exits_is_not_searched_one_by_one(monkeypatch):
    [owner] = players(fresh_world(), "owner")
    floor = [slab("floor", 0, 0, 4, 4, 0, 0.01, solid=False)]
    exits = [{"name": f"gap{number}", "from": "cell", "x": 4, "z": 1 + number / 64} for number in range(128)]
    cell = {"rooms": [{"name": "cell", "outline": square(0, 0, 4, 4)}], "exits": exits}
    cell = saved(owner, {"name": "Cell", "parts": floor, "capability": cell})
    includes = [{"design": cell, "x": 4 * column} for column in range(8)]
    owner.spawn(saved(owner, {"name": "Warren", "parts": floor, "includes": includes}), (40, 10, 40))
    body, searches = owner.body((46, 10, 42)), []
    monkeypatch.setattr(buildings, "places_at", lambda *asked: searches.append(1) or places_at(*asked))
    assert len(place(owner).exits) == 128 + 64
    assert "no exit to the outside near here" in owner.refused(a.GoToRoom(body, "outside"))
    assert len(searches) == 2 * 128
