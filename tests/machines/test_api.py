"""`world`'s functions: what each does, its refusals, and its complaints about arguments."""

import random

import pytest
from pytest import approx

from protocol import actions as a
from protocol.components import Energy, Inventory, Item, Movement, Physics, Readouts, Sensor, Visual
from protocol.values import EMPTY_ID, ChunkId, Permission
from tests.support.machines import attempt, machine, refusal_of, result_of
from tests.support.sharing import at, chest, claim, fresh_world, goods_in
from tests.support.worlds import Player, generated, position_of, run_for, run_until_still
from world.machines.api import FUNCTIONS


def test_a_machine_knows_itself_its_place_and_the_time(player, world):
    rover = machine(player, "", Movement(2), at=(1, 10, 2), yaw=90)
    run_for(world, 3)
    itself = {
        "id": rover,
        "name": "Thing",
        "type": "thing",
        "owner": player.actor.owner,
        "x": 1,
        "y": 10,
        "z": 2,
    }
    assert result_of(player, rover, "world.self(), world.time()") == [itself, 3]
    assert result_of(player, rover, "world.position()") == [
        approx({"x": 1, "y": 10, "z": 2, "yaw": 90, "moving": False})
    ]


def test_moving_stopping_and_teleporting(player, world):
    rover = machine(
        player, "world.move(0, 0, 20) world.sleep(3) store.at = world.position() world.stop()", Movement(2)
    )
    run_until_still(world)
    assert position_of(world, rover) == approx((0, 10, 6))
    assert result_of(player, rover, "store.at") == [
        approx({"x": 0, "y": 10, "z": 6, "yaw": 0, "moving": True})
    ]
    assert result_of(player, rover, "world.teleport(500, 10, 7)") == [True]
    assert position_of(world, rover) == (500, 10, 7)


def test_only_a_thing_without_weight_goes_straight_up(player, world):
    light, heavy = (
        machine(player, f"world.move({x}, 16, 0)", Movement(2), *weight, at=(x, 10, 0))
        for x, weight in ((0, []), (5, [Physics()]))
    )
    run_for(world, 1)
    assert (position_of(world, light), position_of(world, heavy)) == (approx((0, 12, 0)), (5, 10, 0))
    run_until_still(world)
    assert (position_of(world, light), world.now) == ((0, 16, 0), 3 * 10**7)
    assert "under the ground" in refusal_of(player, light, "world.move(0, 5, 0)")
    assert "2 km" in refusal_of(player, light, "world.move(0, 2100, 0)")


def test_parts_and_readouts_are_changed_in_the_words_of_a_design(player, world):
    sign = machine(
        player,
        "world.setPart('case', { colour = '#f00', turnTo = 90, turnRate = 45 }) world.setReadout('n', 12)",
    )
    state = world.entities.get(sign)[Visual].parts["case"]
    assert (state.colour, state.turn.to, state.turn.rate) == ("#f00", 90, 45)
    assert world.entities.get(sign)[Readouts].by_key["n"].text == "12"
    run_until_still(world)
    assert world.now == 2 * 10**7
    result_of(player, sign, "world.setReadout('n'), world.setReadout('m', { value = 3 })")
    assert {key: each.value for key, each in world.entities.get(sign)[Readouts].by_key.items()} == {"m": 3}


def test_a_scan_is_nearest_first_within_the_sensors_range_and_count(player):
    eye = machine(player, "", Sensor(10, 3))
    chests = {x: chest(player, x, 0) for x in (9, 11, -3, 5)}
    ball = player.spawn("Ball", (0, 10, 7))
    [found] = result_of(player, eye, "world.scan()")
    assert [(each["id"], each["distance"]) for each in found] == [(chests[-3], 3), (chests[5], 5), (ball, 7)]
    assert result_of(player, eye, "#world.scan('thing', 99), #world.scan(nil, 4)") == [3, 1]


def test_goods_move_between_a_machine_and_what_it_has_been_granted(player, world):
    robot, store = machine(player, "", Inventory(4, (Item("ore", 5),))), chest(player, 2, 0, ("gem", 2))
    player.do(a.SetAccess(f"entity:{robot}", Permission.HANDLE, entity=store))
    swap = f"world.exchange{{ b = '{store}', give = 'ore', giveQuantity = 2, take = 'gem' }}"
    assert result_of(player, robot, f"world.transfer{{ to = '{store}', item = 'ore' }}, {swap}") == [
        True,
        True,
    ]
    assert goods_in(world, store) == {"ore": 3, "gem": 1}
    [held] = result_of(player, robot, "world.inventory()")
    assert [(each["name"], each["quantity"], each["issuer"]) for each in held] == [
        ("ore", 2, player.actor.owner),
        ("gem", 1, player.actor.owner),
    ]


def test_may_answers_for_the_machine_and_for_the_ground_under_it(player, guest):
    lock = machine(player, "", at=(5, 10, 5))

    def may(who, *names):
        return [result_of(player, lock, f"world.may({who}, '{name}')")[0] for name in names]

    visitor = repr(guest.actor.owner)
    assert may(visitor, "Use", "Control", "Build") == [True, False, True]
    claim(player, (0, 0))
    player.do(a.SetAccess("guest", Permission.CONTROL, entity=lock))
    assert may(visitor, "control", "Build") == [True, False]
    assert may(repr(player.actor.owner), "Program, Build") == [True]
    assert may(f"{{ id = '{chest(player, 9, 9)}', owner = '{player.actor.owner}' }}", "Program") == [False]


def test_a_machine_fells_on_free_ground_and_on_a_claim_only_by_grant():
    world = fresh_world(generated(1))
    player, spawn = Player(world), world.terrain.spawn
    robot, chunk = machine(player, "", at=(spawn.x, spawn.y, spawn.z)), ChunkId.containing(spawn.x, spawn.z)
    first, second, *_ = (each.id for each in world.entities.touching([chunk]) if each.id != robot)
    assert result_of(player, robot, f"world.fell('{first}')") == [True]
    claim(player, (chunk.x, chunk.z))
    assert "needs Destroy" in refusal_of(player, robot, f"world.fell('{second}')")
    player.do(a.SetAccess(f"entity:{robot}", Permission.DESTROY, at=at(spawn.x, spawn.z)))
    assert result_of(player, robot, f"world.fell({{ id = '{second}' }})") == [True]
    assert world.entities.get(first) is world.entities.get(second) is None


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("world.move(5, 10, 0)", "no movement"),
        ("world.teleport(5, 10, 0)", "no movement"),
        ("world.throw(0, 1, 0)", "no weight"),
        ("world.carry(world.self())", "stood on it"),
        ("world.scan()", "no sensor"),
        ("world.battery()", "no energy"),
        ("world.inventory()", "no inventory"),
        ("world.setPart('lid', { solid = true })", "no part 'lid'"),
        ("world.setPart('case', { axis = 'x', slide = 64 })", "sideways"),
        ("world.setReadout('n', { source = 'energy' })", "no energy"),
        ("world.fell(world.self())", "was built"),
        ("world.say(' ')", "empty"),
        ("world.say(('x'):rep(501))", "500"),
        ("world.ask('world', 'Well?', { 'a', 'a' })", "name of its own"),
        ("world.offer('world', { give = 'air' })", "no body"),
        (f"world.position('{EMPTY_ID}')", "no entity"),
    ],
)
def test_a_refusal_is_nil_and_a_reason(player, call, reason):
    assert reason in refusal_of(player, machine(player, ""), call)


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        ("world.move(1, 2)", "argument 3 (z) is missing"),
        ("world.move(1, 'high', 3)", "argument 2 (y)"),
        ("world.throw(0/0, 0, 0)", "NaN"),
        ("world.position('me')", "argument 1 (entity)"),
        ("world.setPart('case', 5)", "must be a table"),
        ("world.setPart('case', { trun = 5 })", "trun"),
        ("world.transfer('ore')", "must be a table"),
        ("world.transfer{}", "Item"),
        ("world.may('world', 'Fly')", "Fly"),
        ("world.ask('world', 'Well?', 'yes')", "must be a list"),
        ("world.send(world.self(), print)", "function"),
        ("world.after(1e12, 'late')", "ten years"),
        ("world.after(1, '')", "timer's name"),
        ("world.sleep(1e300)", "ten years"),
        ("fs.write('/a')", "argument 2 (text) is missing"),
        ("events.on('click', print)", "no event 'click'"),
    ],
)
def test_a_bad_argument_is_an_error_with_its_file_and_line(player, call, complaint):
    error = attempt(player, machine(player, ""), f"\n{call}\nprint()")
    assert error.startswith("/try.lua:2: ") and complaint in error


def test_no_arguments_cause_a_fault_in_the_server(player, world):
    robot = machine(player, "", Movement(), Sensor(), Energy(9), Inventory(4, (Item("ore", 500),)))
    ball = machine(player, "", Movement(), Physics(), Inventory(), at=(3, 10, 0))
    player.body((0, 10, 3))
    owner, rng = repr(player.actor.owner), random.Random(5)
    numbers = [
        "0",
        "3",
        "-1",
        "10.5",
        "1e308",
        "-1e308",
        "1e-320",
        "99999",
        "math.maxinteger",
        "math.mininteger",
    ]
    words = [
        "''",
        "'case'",
        "'ore'",
        "'/a'",
        "'\\0'",
        "'Use'",
        "'x'",
        owner,
        repr(robot),
        repr(ball),
        "true",
        "nil",
    ]
    keys = "id owner body name label kind value text to from item quantity give take b turn turnTo turnRate"
    keys += " slide slideTo slideRate axis colour part ratePerSecond [1] [2] [-1] ['']"

    def value(depth=0):
        if depth < 2 and rng.random() < 0.3:
            fields = rng.sample(keys.split(), rng.randrange(4))
            return "{" + ", ".join(f"{key} = {value(depth + 1)}" for key in fields) + "}"
        return rng.choice(rng.choice([numbers, words]))

    # Sound leading arguments, so that the later ones are reached.
    openings = {
        "move": ["0", "12", "0"],
        "teleport": ["0", "10", "0"],
        "throw": ["0", "1", "0"],
        "setPart": ["'case'"],
        "setReadout": ["'x'"],
        "ask": [owner, "'Well?'", "{ 'a' }"],
        "offer": [owner],
        "may": [owner],
        "send": [repr(robot)],
    }
    for name in FUNCTIONS:
        sound = openings.get(name.partition(".")[2], [])
        for entity in (robot, ball) * (3 if sound else 1):
            player.do(a.UseEntity(entity))
            lists = (
                [*(each if rng.random() < 0.7 else value() for each in sound), value()] for _ in range(20)
            )
            calls = (
                f"pcall({name}, {', '.join(each[: rng.choice([len(sound) or 1, 9])])})" for each in lists
            )
            assert attempt(player, entity, "\n".join(calls)) is None
            run_for(world, 1)


def test_a_script_reads_the_ground_and_tells_a_sapling_from_a_tree():
    world = fresh_world(generated(1))
    player, spawn = Player(world), world.terrain.spawn
    tree = next(
        each
        for each in world.entities.touching([ChunkId.containing(spawn.x, spawn.z)])
        if each.entity_type == "tree"
    )
    x, y, z = tree.position.x, tree.position.y, tree.position.z
    player.do(a.RemoveNatural(tree.id))
    robot = machine(player, "", Movement(1), Sensor(1), at=(x + 0.9, y, z))
    run_for(world, 11 * 60)
    assert result_of(player, robot, f"world.ground({x}, {z}), world.scan('tree')[1].growing") == [
        approx(y),
        True,
    ]
    assert "beyond the world's limit" in refusal_of(player, robot, "world.ground(1e9, 0)")
