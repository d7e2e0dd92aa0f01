"""Things that break or are knocked over: what does it, who may, and what mends them."""

import pytest

from protocol import actions as a
from protocol.blueprints import BlueprintPart
from protocol.breaking import Breakable, Damage, Knockable, Zone
from protocol.components import Physics
from protocol.rides import Rideable, Riding, Seat, Seats
from protocol.values import ChunkId, Permission, WorldPosition
from tests.shipped.handling import pieces_by_tag
from tests.support.griefing import entries, require_sound, roll_back, timed_world, trust, undone
from tests.support.machines import machine, noted, noting, processes_of, refusal_of, result_of
from tests.support.tools import Caller
from tests.support.vehicles import Vehicle, vehicle_draft
from tests.support.worlds import Player, box, make_world, part, position_of, run_for, run_until_still
from world.rules.breaking import MENDING_EVENT
from world.storage.invariants import things

PANE = box("pane", (0, 1, 0), (4, 2, 0.1))
POST = part("post", "Cylinder", (0, 0.6, 0), (0.3, 1.2, 0.3))
SHED = (
    box("west", (-2, 1.5, 0), (3, 3, 0.2)),
    box("east", (2, 1.5, 0), (3, 3, 0.2)),
    box("pier", (6, 1.5, 0), (3, 3, 0.2)),
)
ZONED = Breakable(
    "crumble",
    zones=(Zone("west", ("west",)), Zone("east", ("east",), None, 50.0)),
    repair_after_seconds=100.0,
)


@pytest.fixture
def owner():
    return Player(timed_world(), "owner")


def damage(player, thing):
    return player.world.entities.require(thing).get(Damage)


def board(driver, car):
    x, y, z = car.at
    body = driver.body((x + 2, y, z))
    driver.do(a.BoardEntity(car.id))
    car.player = driver
    return body


def ball(player, at, **physics):
    return player.build(
        box("ball", (0, 0.1, 0), [0.2] * 3, solid=False), at=at, components=[Physics(**physics)]
    )


def throw(player, thing, *velocity, seconds=3):
    player.do(a.ThrowEntity(thing, WorldPosition(*map(float, velocity))))
    run_for(player.world, seconds)


def test_a_car_splinters_a_fence_and_it_is_still_broken_after_a_restart(tmp_path):
    world = make_world(path=str(tmp_path / "world.sqlite"))
    owner = Player(world)
    fence, neighbour = owner.spawn("Fence", (20, 10, 40)), owner.spawn("Fence", (23, 10, 40))
    car, free = Vehicle(owner, "car", (20, 10, 20)), Vehicle(owner, "car", (60, 10, 20))
    board(owner, car)
    version = world.entities.require(fence).version
    free.steer(1)
    car.steer(1, seconds=3)

    [blow] = damage(owner, fence).broken
    assert world.entities.require(fence)[Breakable].pattern == "splinter"
    assert world.entities.require(fence).version == version + 1, "it breaks once, however many parts are met"
    assert damage(owner, neighbour) is None
    assert blow.zone is None and blow.velocity.z > 4 and blow.velocity.x == pytest.approx(0)
    assert abs(blow.point.x - 20) < 1 and blow.point.z == pytest.approx(40, abs=0.1)
    assert 45 < car.at[2] < free.at[2] - 1, "it goes on through, slower"

    world.commit()
    world.store.close()
    world = make_world(path=str(tmp_path / "world.sqlite"))
    owner = Player(world)
    assert damage(owner, fence) == Damage((blow,))
    walker = Player(world, "walker")
    body = walker.body((20, 10, 38))
    walker.set_off(body, 20, 42)
    run_for(world, 10)
    assert position_of(world, body) == (20, 10, 42)
    run_for(world, 3_600)
    assert damage(owner, fence) is None
    assert walker.walk(body, 20, 38)[2] > 40


@pytest.mark.parametrize(
    ("granted", "breaks"),
    [
        (~(Permission.HANDLE | Permission.DESTROY), False),
        (Permission.HANDLE, True),
        (Permission.DESTROY, True),
    ],
)
def test_a_strangers_car_cannot_break_a_protected_fence(owner, granted, breaks):
    stranger = Player(owner.world, "stranger")
    fence = owner.spawn("Fence", (20, 10, 40))
    trust(owner, stranger, fence, granted)
    car = Vehicle(stranger, "car", (20, 10, 20))
    board(stranger, car)
    car.steer(1, seconds=4)
    assert (damage(owner, fence) is not None, car.at[2] > 40) == (breaks, breaks)
    if not breaks:
        assert car.at[2] == pytest.approx(40 - 2.1, abs=0.1)
        assert owner.world.schedule.first() is None


@pytest.mark.parametrize("jumps_out", [False, True])
def test_a_stranger_borrows_no_leave_with_the_owners_car(owner, jumps_out):
    stranger = Player(owner.world, "stranger")
    pane = owner.build(PANE, at=(20, 10, 40), components=[Breakable(min_speed_meters_per_second=0.5)])
    car = Vehicle(owner, "car", (20, 10, 20))
    trust(owner, stranger, car.id, Permission.CONTROL)
    body = board(stranger, car)
    car.steer(1)
    while car.at[2] < 36.5:
        run_for(owner.world, 0.02)
    if jumps_out:
        stranger.do(a.TeleportEntity(body, WorldPosition(0.0, 10.0, 0.0)))
    run_for(owner.world, 3)
    assert damage(owner, pane) is None
    assert car.at[2] == pytest.approx(40 - 2.15, abs=0.1)


@pytest.mark.parametrize("is_included", [False, True])
def test_a_script_borrows_no_leave_with_a_car_that_it_includes_or_has_left_running(owner, is_included):
    fence, car = owner.spawn("Fence", (20, 10, 40)), vehicle_draft("car")
    if is_included:
        piece = BlueprintPart(owner.do(car).design.id, WorldPosition(5.0, 0.0, 0.0), tag="car")
        script = "for _, it in ipairs(world.pieces()) do world.steer(1, 0, 0, it.id) end"
        root = machine(owner, script, at=(15, 10, 20), includes=(piece,))
        driven = pieces_by_tag(owner.world, root)["car"]
    else:
        script = 'events.on("use", print) world.steer(1)'
        ride = Rideable("car", WorldPosition(0.0, 0.5, 0.0))
        driven = machine(owner, script, ride, at=(20, 10, 20), parts=car.visual.parts)
        run_for(owner.world, 0.1)
        owner.do(a.StopScript(driven, processes_of(owner.world, driven)[0].pid))
    run_for(owner.world, 5)
    assert damage(owner, fence) is None
    assert position_of(owner.world, driven)[2] == pytest.approx(40 - 2.1, abs=0.1)


def test_gentle_and_glancing_hits_do_nothing(owner):
    fence = owner.spawn("Fence", (20, 10, 40))
    creeping = Vehicle(owner, "car", (20, 10, 37.6)).steer(1, seconds=2)
    assert creeping.at[2] == pytest.approx(40 - 2.1, abs=0.1) and damage(owner, fence) is None

    wall = owner.build(box("wall", (0, 1, 0), (0.2, 2, 100)), at=(60, 10, 60), components=[Breakable()])
    grazing = Vehicle(owner, "car", (56, 10, 20), yaw=6).steer(1)
    speeds = []
    while grazing.at[2] < 80:
        run_for(owner.world, 0.1)
        speeds.append((grazing.at[0], grazing.speed))
    assert damage(owner, wall) is None
    assert any(x > 58.7 and speed > 12 for x, speed in speeds), "it ran along the wall, and fast"
    assert max(x for x, _ in speeds) < 59.9


def test_a_thrown_thing_breaks_by_its_speed_square_to_the_face_and_its_throwers_leave(owner):
    stranger, world = Player(owner.world, "stranger"), owner.world
    pane = owner.build(PANE, at=(20, 10, 40), components=[Breakable()])
    for thrower, at, velocity in (
        (owner, (20, 10, 39), (0, 3, 3.9)),
        (owner, (18.5, 10, 39.8), (30, 3, 3.9)),
        (stranger, (21, 10, 39), (0, 3, 20)),
    ):
        thing = ball(owner, at)
        trust(owner, stranger, thing, Permission.CONTROL)
        throw(thrower, thing, *velocity)
        assert damage(owner, pane) is None and position_of(world, thing)[2] < 40
    thing = ball(stranger, (19, 10, 39))
    trust(stranger, owner, thing, Permission.CONTROL)
    throw(owner, thing, 0, 3, 4.1)
    assert damage(owner, pane) and position_of(world, thing)[2] > 40.5

    owner.do(a.RepairEntity(pane))
    rolling = ball(owner, (21.5, 10, 30), rolling_resistance=0.05)
    throw(owner, rolling, 0, 0, 8, seconds=20)
    assert damage(owner, pane) and position_of(world, rolling)[2] > 45


def test_a_ball_bounces_off_a_fence_and_a_crate_goes_through(owner):
    fence = owner.spawn("Fence", (20, 10, 40))
    kicked = owner.spawn("Ball", (20, 10, 38))
    throw(owner, kicked, 0, 2.5, 12)
    assert damage(owner, fence) is None and position_of(owner.world, kicked)[2] < 39
    throw(owner, owner.spawn("Crate", (21, 10, 38)), 0, 2.5, 12)
    assert damage(owner, fence)


def test_what_stood_on_it_falls_when_a_falling_thing_breaks_it(owner):
    world = owner.world
    deck = owner.build(box("deck", (0, 2, 0), (10, 0.2, 10)), at=(20, 10, 20), components=[Breakable()])
    body, crate = owner.body((17, 12.1, 17)), owner.spawn("Crate", (17, 12.1, 23))
    car = Vehicle(owner, "car", (23, 12.1, 20))
    owner.do(a.JumpEntity(body))
    ball(owner, (20, 12.8, 20))
    run_until_still(world)
    assert damage(owner, deck) is None, "a jumper lands on its feet, and 0.7 m gives only 3.7 m/s"
    assert [position_of(world, it)[1] for it in (body, crate, car.id)] == pytest.approx([12.1] * 3)
    dropped = ball(owner, (20, 13.1, 19))
    run_until_still(world)
    assert [position_of(world, it)[1] for it in (body, crate, car.id, dropped)] == pytest.approx([10] * 4)


def test_a_zone_breaks_away_while_the_rest_stands_and_mends_once_the_gap_is_clear(owner):
    world, shed = owner.world, owner.build(*SHED, at=(20, 10, 40), components=[ZONED])
    cars = [Vehicle(owner, "car", (x, 10, 20)).steer(1) for x in (18, 22, 26)]
    run_for(world, 3)
    assert [car.steer(0).at[2] > 40 for car in cars] == [True, False, False]
    assert [blow.zone for blow in damage(owner, shed).broken] == ["west"]
    assert "already broken there" in owner.refused(a.BreakEntity(shed, "west"))
    assert "no zone 'wets'" in owner.refused(a.BreakEntity(shed, "wets"))
    assert "not damaged there" in owner.refused(a.RepairEntity(shed, "east"))
    assert "at most 100 m/s" in owner.refused(a.BreakEntity(shed, None, WorldPosition(101.0, 0.0, 0.0)))
    assert "neither breakable" in owner.refused(a.BreakEntity(cars[0].id))
    owner.do(a.BreakEntity(shed))
    assert [blow.zone for blow in damage(owner, shed).broken] == ["west", "east"]
    owner.do(a.RepairEntity(shed, "east"))
    for car in cars:
        owner.do(a.DemolishEntity(car.id))
    body = owner.body((18, 10, 40))
    run_for(world, 130)
    assert [blow.zone for blow in damage(owner, shed).broken] == ["west"]
    require_sound(world)
    owner.set_off(body, 18, 45)
    run_for(world, 5)
    assert damage(owner, shed) is None and world.schedule.first() is None


def test_a_seat_goes_with_its_zone(owner):
    seats = Seats(
        tuple(Seat(name, WorldPosition(x, 3.0, 0.0)) for name, x in (("west", -2.0), ("east", 2.0)))
    )
    shed, guest = owner.build(*SHED, at=(20, 10, 40), components=[ZONED, seats]), Player(owner.world, "guest")
    bodies = owner.body((18, 13, 40)), guest.body((22, 13, 40))
    for sitter in (owner, guest):
        sitter.do(a.BoardEntity(shed))
    owner.do(a.BreakEntity(shed, "west"))
    assert [owner.world.entities.require(body).has(Riding) for body in bodies] == [False, True]
    assert "broken away" in owner.refused(a.BoardEntity(shed))
    owner.do(a.RepairEntity(shed))
    owner.do(a.BoardEntity(shed))
    require_sound(owner.world)


def test_a_walker_with_leave_pushes_a_knockable_over_and_walks_on(owner):
    world, stranger = owner.world, Player(owner.world, "stranger")
    design = owner.design(POST, components=[Knockable(), Breakable(min_speed_meters_per_second=10.0)])
    post, second = owner.spawn(design, (20, 10, 25)), owner.spawn(design, (20.1, 10, 27))
    intruder = stranger.body((20, 10, 22))
    assert stranger.walk(intruder, 20, 30)[2] < 25 and damage(owner, post) is None
    stranger.walk(intruder, 10, 22)

    body = owner.body((20.29, 10, 20))
    owner.walk(body, 20.29, 26)
    assert damage(owner, post) is None, "it only brushed past"
    owner.body((20, 10, 20))
    assert owner.walk(body, 20, 30) == (20, 10, 30)
    assert damage(owner, second).knocked.time_ticks > damage(owner, post).knocked.time_ticks
    assert damage(owner, post).knocked.velocity.z > 1 and not damage(owner, post).broken

    offered = {it.id: it.label for it in owner.do(a.InspectEntity(post)).affordances}
    assert offered["repair"] == "Stand up"
    assert "repair" not in {it.id for it in stranger.do(a.InspectEntity(post)).affordances}
    assert "needs Handle" in stranger.refused(a.RepairEntity(post))
    owner.do(a.RepairEntity(post))
    assert stranger.walk(stranger.body((20, 10, 22)), 20, 26)[2] < 25
    trust(owner, stranger, post, Permission.HANDLE)
    assert stranger.walk(intruder, 20, 26) == (20, 10, 26), "from where it stood against it"

    slow, fast = owner.spawn(design, (40, 10, 23)), owner.spawn(design, (40, 10, 60))
    assert Vehicle(owner, "car", (40, 10, 20)).steer(1, seconds=4).at[2] > 60
    assert damage(owner, slow).knocked and damage(owner, fast).broken and not damage(owner, fast).knocked
    require_sound(world)


def test_scripts_and_models_break_repair_and_hear_of_it():
    world = timed_world()
    owner = Caller(world, "owner")
    shed = machine(owner, noting("broken", "repaired"), ZONED, parts=SHED, at=(20, 10, 40))
    cone = machine(owner, noting("knocked"), Knockable(stand_after_seconds=5.0), at=(30, 10, 40))
    assert result_of(owner, shed, "world.smash(nil, 'east')") == [True]
    assert result_of(owner, shed, "world.damage()") == [
        {"broken": False, "knocked": False, "zones": ["east"]}
    ]
    assert "needs Destroy" in refusal_of(owner, shed, f"world.smash('{cone}')")
    owner.call("world_act", action="break_entity", fields={"entity": cone})
    owner.body((25, 10, 35))
    seen = {it["entity"]: it.get("damage") for it in owner.call("world_look")["things"]}
    assert (seen[shed], seen[cone]) == (["east broken"], ["knocked over"])
    assert result_of(owner, shed, "world.repair()") == [True]
    run_for(world, 6)
    [(_, event, who, zone), (_, then, again)] = noted(owner, shed)
    assert (event, who["name"], zone, then, again) == ("broken", "owner", "east", "repaired", "east")
    assert [each[1] for each in noted(owner, cone)] == ["knocked"] and damage(owner, cone) is None


def test_a_rollback_mends_what_one_actor_broke_and_nothing_else(owner):
    world = owner.world
    griefer, other = Player(world, "griefer"), Player(world, "other")
    fences = [owner.spawn("Fence", (20, 10, z)) for z in (40, 50, 60)]
    for fence in fences:
        owner.do(a.SetPublicAccess(Permission.HANDLE | Permission.DESTROY, entity=fence))
    car = Vehicle(griefer, "car", (20, 10, 20)).steer(1, seconds=4)
    assert all(damage(owner, fence) for fence in fences) and entries(world).count("damaged") == 3
    other.do(a.RepairEntity(fences[1]))
    other.do(a.BreakEntity(fences[1]))
    other.do(a.DemolishEntity(fences[2]))
    griefer.do(a.DemolishEntity(car.id))

    assert undone(roll_back(world)) == {"repaired": 1}
    assert damage(owner, fences[0]) is None and damage(owner, fences[1])
    assert undone(roll_back(world, "other")) == {"repaired": 1, "brought_back": 1}
    assert damage(owner, fences[2]) and world.schedule.pending(MENDING_EVENT, fences[2])
    assert undone(roll_back(world)) == {"repaired": 1}
    assert not any(it.has(Damage) for it in world.entities.touching([ChunkId(0, 0)]))
    assert "damaged" not in entries(world)


def test_check_finds_damage_that_could_not_have_been_done(owner):
    world, fence = owner.world, owner.spawn("Fence", (20, 10, 40))
    owner.do(a.BreakEntity(fence))
    [blow] = damage(owner, fence).broken
    with world.step():
        world.entities.put(world.entities.require(fence).having(Damage((blow, blow), blow)))
        world.schedule.cancel(MENDING_EVENT, fence)
    world.commit()
    found = " ".join(things.problems(world.store._db._db))
    assert "never mend" in found and "twice over" in found and "not knockable" in found
