import shutil
from contextlib import closing

import apsw
import pytest

from protocol import actions as a
from protocol.components import Computer, Movement, Script, Sensor
from protocol.values import ChunkId, Permission
from tests.support.machines import log_of, machine, noted, noting, processes_of, states_of, store_of
from tests.support.servers import action, dial, serving
from tests.support.sharing import answer, held_on, players, restarted, state_of
from tests.support.worlds import box, make_world, position_of, run_for, run_until_still
from world.machines.runner import HELD
from world.storage.schema import MIGRATIONS, migrate

COUNTING = "store.starts = (store.starts or 0) + 1 "
ONE_TIMER = COUNTING + "if store.starts == 1 then world.after(10, 'bell') end " + noting("timer", "use")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "world.sqlite"


@pytest.fixture
def world(path):
    return make_world(path=path)


def test_store_files_timers_and_pids_survive_and_locals_and_sleeps_do_not(player, world, path):
    source = """uses = 0 events.on('use', function()
        uses = uses + 1 fs.append('/uses', uses)
        world.after(9, function() print('after') end) world.sleep(9) print('slept')
    end) """
    computer = machine(player, source + ONE_TIMER, at=(9000, 10, 0))
    player.do(
        a.StopScript(
            computer, player.do(a.StartScript(computer, "/main.lua")).entity[Computer].processes[-1].pid
        )
    )
    for _ in range(2):
        player.do(a.UseEntity(computer))
    run_for(world, 4)
    world = restarted(world, path, player)
    assert (world.counters.lua_executions, len(world.ground)) == (0, 0)
    run_until_still(world)
    assert (store_of(player, computer)["starts"], log_of(player, computer)) == (3, [])
    assert noted(player, computer)[2:] == [[10, "timer", "bell"]]
    player.do(a.UseEntity(computer))
    assert player.do(a.ReadFile(computer, "/uses")).text == "121"
    assert [(each.pid, each.state) for each in processes_of(world, computer)] == [
        (1, "Running"),
        (2, "Stopped"),
    ]


def test_programs_restart_one_to_an_event_and_a_machine_that_is_used_goes_first(player, world, path):
    computers = sorted(machine(player, ONE_TIMER) for _ in range(3))
    player.do(a.StartScript(computers[0], "/main.lua"))
    world = restarted(world, path, player)
    world.advance(world.now, most_events=1)
    assert world.counters.lua_executions == 1
    player.do(a.UseEntity(computers[2]))
    assert len(noted(player, computers[2])) == 1
    player.do(a.DemolishEntity(computers[1]))
    run_for(world, 1)
    assert [store_of(player, each)["starts"] for each in computers[::2]] == [4, 2]


def test_a_signal_that_was_waiting_and_a_question_outlast_a_restart(player, world, path):
    receiver = machine(player, noting("message", "answer"))
    asking = f"events.on('use', function(who) world.send('{receiver}', 'hi') world.ask(who, 'Well?') end) "
    sender = machine(player, asking + noting("answer"))
    player.do(a.UseEntity(sender))
    world = restarted(world, path, player)
    answer(player, "OK")
    run_until_still(world)
    assert [each[3] for each in noted(player, receiver) + noted(player, sender)] == ["hi", "OK"]


def test_a_ride_and_what_a_sensor_knows_outlast_a_restart(player, world, path):
    source = (
        noting("enter", "leave", "arrived")
        + "events.on('use', function(who) world.carry(who) world.move(0, 20, 0) end)"
    )
    deck = machine(player, source, Movement(2), Sensor(5), parts=[box("deck", (0, 0.1, 0), (4, 0.2, 4))])
    body = player.body((1, 10.2, 0))
    run_for(world, 1)
    player.do(a.UseEntity(deck))
    run_for(world, 2)
    world = restarted(world, path, player)
    run_for(world, 9)
    assert position_of(world, body) == pytest.approx((1, 20.2, 0))
    assert [each[1] for each in noted(player, deck)] == ["enter", "arrived"]


def test_a_restored_world_has_the_same_future(player, world, path, tmp_path):
    roaming = """local function roam() world.move(math.random(-20, 20), 10, math.random(-20, 20)) end
        events.on('arrived', roam) roam() """
    rovers = [machine(player, roaming + noting("enter", "leave"), Movement(5), Sensor(9)) for _ in range(3)]
    run_for(world, 9)
    world.commit(even_the_time=True)
    world.store.close()
    futures = []
    for copy in ("one", "other"):
        player.world = make_world(path=shutil.copy(path, tmp_path / copy))
        run_for(player.world, 30)
        assert noted(player, rovers[0])[-1][0] > 9
        futures.append(state_of(player.world, [ChunkId(0, 0)]))
    assert futures[0] == futures[1]


def test_held_scripts_do_nothing_until_a_normal_start(player, world, path):
    old, failing = machine(player, ONE_TIMER), machine(player, "error('no')")
    world = restarted(world, path, player, scripting=HELD)
    new = machine(player, ONE_TIMER)
    player.do(a.UseEntity(old))
    run_for(world, 20)
    assert [states_of(world, each) for each in (old, failing, new)] == [["Held"]] * 3
    assert (world.counters.lua_executions, len(world.schedule)) == (0, 0)
    world = restarted(world, path, player)
    run_for(world, 0.5)
    assert [states_of(world, each) for each in (old, failing, new)] == [["Running"], ["Failed"], ["Running"]]
    assert [each[1:] for each in noted(player, old)] == [["timer", "bell"]]
    assert store_of(player, new) == {"starts": 1}


async def test_serve_no_scripts_holds_them_and_the_next_start_resumes_them(player, world, path):
    computer = machine(player, COUNTING)
    world.commit()
    world.store.close()
    for flags, state, store in ((["--no-scripts"], "Held", '{"starts":1}'), ([], "Running", '{"starts":2}')):
        with serving(path.parent, *flags) as server:
            async with dial(server.url) as wire:
                await wire.hello(LoginName="builder", Token="builder-token")
                [result] = await wire.heard(action("inspect_machine", Entity=computer))
        assert result["Entity"]["Components"]["computer"]["Processes"][0]["State"] == state
        assert result["Machine"]["Store"] == store


def test_a_world_of_format_1_opens_whole(world, path, tmp_path):
    owner, guest = players(world, "owner", "guest")
    case = box("case", (0, 0.5, 0), (1, 1, 1))
    computer = owner.build(
        case, components=[Computer(), Script("/main.lua", False)], scripts={"/main.lua": COUNTING}
    )
    guest.do(a.RequestAccess(Permission.PROGRAM, entity=computer))
    world.commit()
    world.store.close()
    with closing(apsw.Connection(str(tmp_path / "old.sqlite"))) as old:
        migrate(old, MIGRATIONS[:1])
        tables = old.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        assert ("programs",) not in tables
        old.execute("ATTACH ? AS new", (str(path),))
        for (table,) in tables:
            columns = ", ".join(row[1] for row in old.execute(f"PRAGMA main.table_info({table})"))
            old.execute(f"INSERT INTO {table} SELECT {columns} FROM new.{table}")
        # Format 1 knew of no machine that asks.
        assert old.execute("SELECT json_type(record, '$.Machine') FROM main.prompts").get == "null"
        old.execute("UPDATE main.prompts SET record = json_remove(record, '$.Machine')")
    owner.world = guest.world = make_world(path=tmp_path / "old.sqlite")
    answer(owner)
    assert Permission.PROGRAM in held_on(guest, computer)
    guest.do(a.StartScript(computer, "/main.lua"))
    assert store_of(guest, computer) == {"starts": 1}
