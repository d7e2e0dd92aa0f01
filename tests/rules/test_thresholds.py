"""Entering and leaving rooms, and being refused, by every way in."""

import math
import random

import pytest

from protocol.actions import (
    BoardEntity,
    ClaimLand,
    DemolishEntity,
    EvictEntity,
    GoToRoom,
    JumpEntity,
    LeaveEntity,
    MoveEntity,
    NavigateEntity,
    PickUpItem,
    PutDownItem,
    SetAccess,
    SetPublicAccess,
    SetRoute,
    SteerEntity,
    TakeBody,
    TeleportEntity,
    ThrowEntity,
    TransferItems,
    UseEntity,
)
from protocol.components import Inventory, Item, Movement
from protocol.limits import TICKS_PER_SECOND
from protocol.messages import Threshold
from protocol.rides import Riding
from protocol.routes import Route, RoutePoint
from protocol.values import ChunkId, Permission, WorldPosition
from tests.support.agents import Hired, lines_said
from tests.support.lodges import go, lodge, saved, slab, square
from tests.support.machines import attempt, log_of, machine, noted, noting
from tests.support.worlds import Player, box, make_world, position_of, run_for, run_until_still
from world.rules import presence
from world.rules.accounts import body_of
from world.rules.navigating import why_stopped

WORDS = "Members only."
KEYED = {"holding": {"name": "key"}, "refusal": WORDS}
MIDDLE = 40


def at(x, z, y=10):
    return WorldPosition(MIDDLE + x, y, MIDDLE + z)


def yard(condition=KEYED, more_rooms=(), exits=(), script=None, **programs):
    """A room 10 m square that has no walls or roof, so that only its condition keeps anybody out."""
    room = {"name": "yard", "outline": square(-5, -5, 5, 5), "condition": condition, **programs}
    capability = {"rooms": [room, *more_rooms], "exits": list(exits), "inventorySlots": 2}
    capability["stock"] = [{"name": "key"}]
    design = {"name": "Yard", "parts": [slab("lawn", -12, -12, 12, 12, 0, 0.01, solid=False)]}
    if script:
        capability |= {"computer": True, "runScript": "/main.lua", "autoStart": True}
        design["scripts"] = [{"path": "/main.lua", "source": script}]
    return design | {"capability": capability}


class Scene:
    def __init__(self, design, path=":memory:"):
        self.world = make_world(path=path)
        self.builder, self.ada = Player(self.world), Player(self.world, "ada")
        self.building = self.builder.spawn(saved(self.builder, design), (MIDDLE, 10, MIDDLE))
        self.body = self.ada.body((MIDDLE - 10, 10, MIDDLE))

    def told(self):
        lines = [speech.line for speech in self.world.take_news().speech]
        return [(it.kind, it.room, it.text) for it in lines if isinstance(it, Threshold)]

    def where(self, entity=None):
        x, _, z = position_of(self.world, entity or self.body)
        return x - MIDDLE, z - MIDDLE

    def walk(self, x, z):
        self.ada.walk(self.body, MIDDLE + x, MIDDLE + z)
        return self.where()

    def hand_key(self, source=None):
        self.set_goods(self.body, *self.world.entities.existing(source or self.building)[Inventory].items)

    def set_goods(self, body, *items):
        with self.world.step():
            self.world.entities.put(self.world.entities.existing(body).having(Inventory(4, items)))


def test_a_walk_is_refused_at_the_threshold_without_the_builders_key_and_told_of_both_crossings_with_it():
    programs = {"onEnter": {"say": "Welcome."}, "onExit": {"say": "Goodbye."}, "onReject": {"say": "Shoo."}}
    scene = Scene(yard(**programs))
    world, ada, body = scene.world, scene.ada, scene.body
    assert scene.walk(10, 0) == pytest.approx((-5.1, 0), abs=0.06)
    assert scene.told() == [("refused", "yard", f"{WORDS} Shoo.")]
    assert WORDS in why_stopped(world.entities.existing(body))
    assert f"{WORDS} Shoo." in ada.refused(TeleportEntity(body, at(0, 0)))
    assert WORDS in Player(world, "bob").refused(TakeBody(at=at(0, 0)))
    assert WORDS in scene.builder.refused(TakeBody(at=at(0, 0)))

    scene.hand_key(ada.spawn(saved(ada, yard()), (300, 10, 300)))
    assert scene.walk(10, 0)[0] < -5, "a key that she minted herself"

    scene.hand_key()
    ada.do(TeleportEntity(body, at(-12, 0)))
    scene.told()
    ada.do(MoveEntity(body, at(10, 0)))
    run_for(world, 7 / 1.4 - 0.001)
    assert scene.told() == []
    run_for(world, 0.002)
    assert scene.told() == [("entered", "yard", "Welcome.")]
    scene.set_goods(body)
    run_until_still(world)
    assert (scene.where(), scene.told()) == (pytest.approx((10, 0)), [("left", "yard", "Goodbye.")])
    assert scene.walk(0, 0)[0] > 5


def test_finding_a_way_goes_round_even_from_the_threshold_and_a_named_room_refuses_at_its_door():
    scene = Scene(yard())
    scene.walk(0, 0)
    scene.told()
    scene.ada.do(NavigateEntity(scene.body, at(10, 0)))
    run_until_still(scene.world)
    assert (scene.where(), scene.told()) == (pytest.approx((10, 0)), [])

    design = lodge()
    design["capability"]["rooms"][1]["condition"] = {"permission": "Modify"}
    scene = Scene(design)
    assert go(scene.ada, scene.body, "kitchen").room == "hall"
    assert [kind for kind, _, _ in scene.told()] == ["entered", "refused"]
    assert str(Permission.MODIFY) in why_stopped(scene.world.entities.existing(scene.body))
    scene.ada.do(TeleportEntity(scene.body, at(-10, 0)))
    assert go(scene.builder, scene.builder.body((MIDDLE, 10, MIDDLE + 9)), "kitchen").room == "kitchen"


def test_a_script_is_asked_ahead_hears_its_programs_and_relocates_only_its_guests():
    script = (
        noting("entered", "left", "refused")
        + """
      events.on("admit", function(who, room)
        if store.open then world.admit(who, room) else world.refuse(who, room, "Not yet, " .. who.name) end
        store.open = true
      end)"""
    )
    told = {"script": True}
    porch = {"name": "porch", "outline": square(5, -5, 10, 5)}
    gate = {"name": "gate", "from": "porch", "x": 10}
    scene = Scene(yard(told, [porch], [gate], script, onEnter=told, onExit=told, onReject=told))
    builder, building, body = scene.builder, scene.building, scene.body

    def relocate(room):
        return attempt(builder, building, f'assert(world.relocate("{body}", "{room}"))')

    assert "only somebody who is in one of its rooms" in relocate("yard")
    assert "does not let you in" in scene.ada.refused(TeleportEntity(body, at(0, 0)))
    assert scene.walk(7, 0)[0] < -5
    assert scene.told() == [("refused", "yard", "Not yet, ada")]
    run_for(scene.world, 6)
    assert scene.walk(7, 0) == pytest.approx((7, 0))
    assert relocate("yard") is None
    assert abs(scene.where()[0]) < 5
    assert relocate("outside") is None
    assert scene.where()[0] > 10
    run_until_still(scene.world)
    heard = [(event, who["name"], relocated) for _, event, who, _, relocated in noted(builder, building)]
    assert heard == [
        (event, "ada", index > 2)
        for index, event in enumerate(["refused", "entered", "left", "entered", "left"])
    ], log_of(builder, building)

    scene.walk(7, 0)
    assert relocate("porch") is None
    assert "at most 3 times a minute" in relocate("porch")

    scene.ada.do(TeleportEntity(body, at(-20, 0)))
    assert attempt(builder, building, f'assert(world.admit("{body}", "yard"))') is None
    assert scene.walk(0, 0) == pytest.approx((0, 0)), "that yes lapsed on the way, so it was asked again"

    scene = Scene(yard(told, script="local asleep = true"))
    assert scene.walk(0, 0)[0] < -5, "silence is a no"


def test_a_body_that_is_taken_in_a_room_has_its_persons_permissions_and_is_told():
    scene = Scene(yard({"permission": "Modify"}))
    bob = Player(scene.world, "bob")
    scene.builder.do(SetAccess(bob.actor.owner, Permission.MODIFY, entity=scene.building))
    bob.do(TakeBody(at=at(0, 0)))
    assert scene.told() == [("entered", "yard", None)]


def test_a_brain_hears_of_its_bodys_refusal():
    scene = Scene(yard())
    brain = 'events.on("threshold", function(crossing) world.say(crossing.kind .. ": " .. crossing.text) end)'
    wren = Hired(scene.ada, brain, at=(MIDDLE + 10, 10, MIDDLE))
    wren.set_off(body_of(scene.world, wren.actor.owner).id, MIDDLE, MIDDLE)
    run_for(scene.world, 10)
    assert [line.text for line in lines_said(scene.world)] == [WORDS, f"refused: {WORDS}"]


def test_nobody_is_trapped_behind_a_room_that_let_them_through():
    den = {"name": "den", "outline": square(5, -5, 10, 5)}
    exits = [
        {"name": "gate", "from": "yard", "x": -5},
        {"name": "hatch", "from": "yard", "to": "den", "x": 5},
    ]
    scene = Scene(yard(KEYED, [den], exits))
    scene.hand_key()
    scene.walk(7, 0)
    scene.set_goods(scene.body)
    assert scene.walk(-10, 0) == pytest.approx((-10, 0))
    scene.ada.do(TeleportEntity(scene.body, at(7, 0)))
    assert scene.walk(0, 0)[0] > 5, "she did not come through it this time"


def test_a_condition_holds_only_on_ground_that_its_builder_may_use_or_had_first():
    scene = Scene(yard())
    scene.ada.do(ClaimLand((ChunkId(0, 0),)))
    assert scene.walk(0, 0)[0] < -5, "claiming the land under it unlocks nothing"

    # Its parts keep off the claim to the north-east, and its room does not.
    scene, corner = Scene(yard()), 128
    posts = [slab("north", -5, 10, -4, 11, 0, 1), slab("east", 10, -5, 11, -4, 0, 1)]
    wide = yard() | {"name": "Wide", "parts": posts}
    wide["capability"]["rooms"][0]["outline"] = square(-5, -5, 11, 11)
    scene.ada.do(ClaimLand((ChunkId(1, 1),)))
    scene.builder.spawn(saved(scene.builder, wide), (corner - 1, 10, corner - 1))
    scene.ada.do(TeleportEntity(scene.body, WorldPosition(corner + 5, 10, corner + 5)))
    assert scene.told() == [("entered", "yard", None)]


def test_a_new_room_keeps_whoever_stands_there_but_not_the_parked_and_a_restart_forgets_nothing(tmp_path):
    scene = Scene(yard(), tmp_path / "world.sqlite")
    world, bob = scene.world, Player(scene.world, "bob")
    away = bob.body((MIDDLE, 10, MIDDLE + 30))
    scene.walk(0, 30.5)
    presence.leave(world, bob.actor.owner)
    run_until_still(world)
    second = scene.builder.spawn(saved(scene.builder, yard()), (MIDDLE, 10, MIDDLE + 30))
    presence.arrive(world, bob.actor.owner)
    x, z = scene.where(away)
    assert 5 < max(abs(x), abs(z - 30)) < 8
    assert scene.walk(0, 31) == pytest.approx((0, 31))

    scene.ada.set_off(scene.body, MIDDLE, MIDDLE)
    world.commit()
    world.store.close()
    scene.world = world = make_world(path=tmp_path / "world.sqlite")
    run_for(world, 30)
    assert [kind for kind, _, _ in scene.told()] == ["left", "refused"]
    Player(world).do(DemolishEntity(second, with_contents=True))
    world.store.close()


def test_what_is_inside_cannot_be_reached_from_outside():
    scene = Scene(yard())
    ada, builder = scene.ada, scene.builder
    chest = {"name": "Chest", "parts": [slab("box", -0.2, -0.2, 0.2, 0.2, 0, 0.4)]}
    chest["capability"] = {
        "inventorySlots": 1,
        "stock": [{"name": "gem"}],
        "seats": [{"name": "lid", "y": 0.4}],
    }
    inside = builder.spawn(saved(builder, chest), (MIDDLE - 4.6, 10, MIDDLE))
    builder.do(SetPublicAccess(Permission.USE | Permission.HANDLE, entity=inside))
    scene.walk(-5.3, 0)
    reaching = UseEntity(inside), TransferItems(inside, scene.body, "gem", 1), BoardEntity(inside)
    for action in reaching:
        assert WORDS in ada.refused(action)
    scene.hand_key()
    for action in reaching:
        ada.do(action)


def vault(**capability):
    design = yard(placements=[{"name": "plinth"}])
    lying = [{"name": "gem", "room": "yard", "placement": "plinth"}]
    features = [{"name": "lever", "room": "yard", "verb": "Pull"}]
    design["capability"] |= {"lying": lying, "features": features, **capability}
    return design


def test_a_box_that_is_built_inside_fetches_nothing_without_the_key():
    scene = Scene(vault())
    ada = scene.ada
    tray = {"name": "Tray", "parts": [slab("tray", -0.2, -0.2, 0.2, 0.2, 0, 0.2)]}
    tray["capability"] = {"inventorySlots": 4, "stock": [{"name": "litter"}]}
    tray = ada.spawn(saved(ada, tray), (MIDDLE + 2, 10, MIDDLE))
    assert WORDS in ada.refused(PickUpItem("gem", holder=tray))
    assert WORDS in ada.refused(PutDownItem("litter", holder=tray))
    scene.hand_key()
    ada.do(TransferItems(scene.body, tray, "key", 1))
    ada.do(PickUpItem("gem", holder=tray))


def test_a_room_that_travels_or_stops_round_somebody_keeps_what_is_its_own():
    scene = Scene(vault(walkSpeed=1))
    ada, taking = scene.ada, (PickUpItem("gem"), UseEntity(scene.building, "lever"))
    scene.builder.set_off(scene.building, MIDDLE - 8, MIDDLE)
    assert WORDS in ada.refused(TeleportEntity(scene.body, at(0, 1)))
    for seconds in (7, 2):
        run_for(scene.world, seconds)
        assert all(WORDS in ada.refused(action) for action in taking)
    assert scene.walk(-9, 0) == pytest.approx((-9, 0))
    scene.hand_key()
    for action in taking:
        ada.do(action)


def test_a_room_beside_a_claim_does_not_undo_an_eviction():
    scene = Scene(yard())
    ada, bob = scene.ada, Player(scene.world, "bob")
    wide = yard() | {"name": "Wide", "parts": [slab("lawn", -30, -60, 30, 60, 0, 0.01, solid=False)]}
    wide["capability"]["rooms"][0]["outline"] = square(-30, -60, 30, 60)
    bob.do(ClaimLand((ChunkId(1, 1),)))
    scene.builder.spawn(saved(scene.builder, wide), (97.9, 10, 192))
    ada.do(TeleportEntity(scene.body, WorldPosition(130, 10, 192)))
    bob.do(EvictEntity(scene.body))
    assert ChunkId.containing(*position_of(scene.world, scene.body)[::2]) != ChunkId(1, 1)
    assert scene.told() == []


def test_a_lap_through_open_rooms_costs_no_events_and_is_stopped_by_a_guarded_one():
    scene = Scene(yard(KEYED, [{"name": "porch", "outline": square(-12, -5, -5, 5)}]))

    def lap(*points):
        corners = tuple(RoutePoint(MIDDLE + x, MIDDLE + z) for x, z in points)
        scene.ada.do(SetRoute(scene.body, Route(corners, 1.4)))
        run_for(scene.world, 30)
        return scene.world.entities.existing(scene.body).is_travelling

    assert lap((-10, 0), (-10, 9), (-7, 9))
    assert scene.world.schedule.first() is None
    assert not lap((-10, 0), (-10, 9), (3, 0))
    assert ("refused", "yard", WORDS) in scene.told()


def test_a_walker_that_jumps_on_its_way_to_a_room_still_opens_doors():
    scene = Scene(lodge())
    scene.ada.do(GoToRoom(scene.body, "kitchen"))
    run_for(scene.world, 1)
    scene.ada.do(JumpEntity(scene.body))
    run_until_still(scene.world)
    assert [room for kind, room, _ in scene.told() if kind == "entered"] == ["hall", "kitchen"]


def test_a_driver_is_stopped_in_the_vehicle():
    scene = Scene(yard())
    scene.ada.do(TeleportEntity(scene.body, at(2, -30)))
    car = scene.ada.spawn("Car", (MIDDLE, 10, MIDDLE - 30))
    scene.ada.do(BoardEntity(car))
    scene.ada.do(SteerEntity(car, 1, 0))
    run_for(scene.world, 10)
    driver = scene.world.entities.existing(scene.body)
    assert driver.has(Riding)
    assert not driver.is_travelling
    assert -5.5 < scene.where()[1] < -5
    assert scene.told() == [("refused", "yard", WORDS)]
    scene.ada.do(LeaveEntity())
    assert (scene.where()[1] < -5, scene.told()) == (True, [])


def test_a_pilot_is_put_off_and_comes_down_outside_and_so_does_the_plane():
    mast = [slab("mast", -5, -5, 5, 5, 0, 100, solid=False)]
    scene = Scene(yard(ceiling=100) | {"parts": mast})
    scene.ada.do(TeleportEntity(scene.body, at(2, -200)))
    plane = scene.ada.spawn("Plane", (MIDDLE, 10, MIDDLE - 200))
    scene.ada.do(BoardEntity(plane))
    scene.ada.do(SteerEntity(plane, 1, 0, 0.3))
    while scene.world.entities.existing(scene.body).has(Riding):
        scene.world.advance(scene.world.schedule.first().ticks)
    assert position_of(scene.world, scene.body)[1] > 13
    run_until_still(scene.world)
    assert scene.told() == [("refused", "yard", WORDS)]
    assert -5.5 < scene.where()[1] < -5
    assert [position_of(scene.world, it)[1] for it in (scene.body, plane)] == pytest.approx([10, 10])


def test_a_machine_does_not_trade_with_one_that_is_locked_in():
    scene = Scene(yard())
    shop = machine(scene.builder, noting("offer"), Inventory(), at=(MIDDLE - 4, 10, MIDDLE))
    stock = Inventory(items=(Item("ore", 1),))
    hawker = machine(scene.ada, "", stock, at=(MIDDLE - 7, 10, MIDDLE))
    to = f'{{ id = "{shop}", owner = "{scene.builder.actor.owner}" }}'
    assert WORDS in attempt(scene.ada, hawker, f'assert(world.offer({to}, {{ give = "ore" }}))')


def test_a_lift_puts_off_its_rider_and_a_room_that_travels_guards_again_when_it_stops():
    scene = Scene(yard(floor=4, ceiling=7) | {"parts": [slab("mast", -5, -5, 5, 5, 0, 7, solid=False)]})
    rising = "events.on('use', function(who) world.move(40, 16, 40) assert(world.carry(who)) end)"
    deck = box("deck", (0, 0.1, 0), (2, 0.2, 2))
    lift = machine(scene.builder, rising, Movement(2), at=(MIDDLE, 10, MIDDLE), parts=[deck])
    scene.walk(0, 0)
    scene.ada.do(UseEntity(lift))
    run_until_still(scene.world)
    assert scene.told() == [("refused", "yard", WORDS)]
    assert [position_of(scene.world, each)[1] for each in (lift, scene.body)] == pytest.approx([16, 10])

    caravan = yard()
    caravan["capability"]["walkSpeed"] = 2
    scene = Scene(caravan)
    scene.builder.set_off(scene.building, MIDDLE + 10, MIDDLE)
    assert scene.walk(10, 0) == pytest.approx((4.9, 0), abs=0.06)
    assert scene.told() == [("refused", "yard", WORDS)]


@pytest.mark.parametrize("seed", range(3))
def test_however_they_move_nobody_without_the_key_is_ever_found_inside(seed):
    chance, scene = random.Random(seed), Scene(yard())
    world, ada, body = scene.world, scene.ada, scene.body
    car = ada.spawn("Car", (MIDDLE, 10, MIDDLE - 10))
    barrow = {"name": "Barrow", "parts": [slab("tray", -0.4, -0.4, 1.5, 0.4, 0, 0.3)]}
    barrow["capability"] = {"walkSpeed": 3, "seats": [{"name": "perch", "x": 1.5, "y": 0.3}]}
    barrow = ada.spawn(saved(ada, barrow), (MIDDLE, 10, MIDDLE + 10))

    def anywhere(y=10):
        return at(chance.uniform(-9, 9), chance.uniform(-9, 9), y)

    def inward(speed):
        x, z = scene.where()
        return WorldPosition(-x * speed, chance.uniform(0, 12), -z * speed)

    def route():
        return Route(tuple(RoutePoint(it.x, it.z) for it in (anywhere(), anywhere(), anywhere())), 4.0)

    def board(thing):
        x, z = scene.where(thing)
        return [TeleportEntity(body, at(x + 2, z)), BoardEntity(thing)]

    moves = [
        lambda: [MoveEntity(body, anywhere(), True)],
        lambda: [NavigateEntity(body, anywhere(), True)],
        lambda: [TeleportEntity(body, anywhere(chance.choice([10, 15])))],
        lambda: [MoveEntity(body, anywhere(), True), JumpEntity(body)],
        lambda: [ThrowEntity(body, inward(chance.uniform(0.3, 2)))],
        lambda: [SetRoute(body, route())],
        lambda: [*board(car), SteerEntity(car, chance.choice([-1, 1]), chance.uniform(-1, 1))],
        lambda: [*board(barrow), MoveEntity(barrow, anywhere())],
        lambda: [*board(barrow), SetRoute(barrow, route())],
        lambda: [LeaveEntity()],
    ]
    refusals = 0
    for step in range(50):
        actions = chance.choice(moves)()
        for action in actions:
            world.perform(ada.actor, action)
        for _ in range(chance.randrange(10, 80)):
            world.advance(world.now + TICKS_PER_SECOND // 25)
            (x, z), y = scene.where(), position_of(world, body)[1] - 10
            assert max(abs(x), abs(z)) > 4.99 or y > 2.74, f"step {step}: {actions}"
        kinds = [kind for kind, _, _ in scene.told()]
        assert set(kinds) <= {"refused"}
        refusals += len(kinds)
        if math.hypot(*scene.where(car)) > 20:
            ada.do(DemolishEntity(car))
            car = ada.spawn("Car", (MIDDLE, 10, MIDDLE - 10))
    assert refusals >= 5
    assert world.counters.events_failed == world.counters.actions_failed == 0


@pytest.mark.parametrize("has_a_step_inside", [False, True])
def test_somebody_refused_on_a_high_sill_drops_off_its_outer_side_on_the_way_to_a_room(has_a_step_inside):
    design = yard(more_rooms=[{"name": "arbour", "outline": square(8, -2, 12, 2)}])
    design["parts"].append(slab("sill", -6.5, -0.5, -4.9, 0.5, 0, 0.9))
    if has_a_step_inside:
        design["parts"].append(slab("step", -4.9, -0.5, -3.5, 0.5, 0, 0.45))
    scene = Scene(design)
    scene.ada.do(TeleportEntity(scene.body, at(-6, 0, 10.9)))
    scene.walk(0, 0)
    assert scene.told() == [("refused", "yard", WORDS)]
    assert position_of(scene.world, scene.body)[1] == pytest.approx(10.9)
    arrived = go(scene.ada, scene.body, "arbour")
    assert (arrived.room, arrived.stopped_by) == ("arbour", None)
    assert scene.told() == [("entered", "arbour", None)]


@pytest.mark.parametrize(
    ("roofed", "keyed", "has_key", "gets_in"),
    [
        (False, False, False, True),
        (True, False, False, False),
        (False, True, False, False),
        (False, True, True, True),
    ],
)
def test_a_wall_keeps_out_a_thrown_body_only_with_a_roof_or_a_condition(roofed, keyed, has_key, gets_in):
    design = yard(KEYED if keyed else None)
    design["parts"] += [slab("wall", -5.2, -5, -5, 5, 0, 2.7)] + [
        slab("roof", -5.2, -5, 5, 5, 2.7, 2.8)
    ] * roofed
    scene = Scene(design)
    if has_key:
        scene.hand_key()
    scene.ada.do(ThrowEntity(scene.body, WorldPosition(4, 12, 0)))
    run_until_still(scene.world)
    is_on_the_ground = position_of(scene.world, scene.body)[1] < 11
    assert (max(map(abs, scene.where())) < 5 and is_on_the_ground) == gets_in
    assert [kind for kind, _, _ in scene.told()] == ["entered"] * gets_in + ["refused"] * (
        keyed and not has_key
    )
