"""An event that fails is undone whole, and tried again."""

from types import SimpleNamespace

import pytest
from pytest import approx

from protocol import actions as a
from protocol.components import Inventory, Item, Movement, Sensor
from protocol.values import ChunkId, Permission
from tests.support.machines import log_of, machine, noted, noting, processes_of, states_of, store_of
from tests.support.sharing import at, fresh_world, players, state_of
from tests.support.worlds import box, generated, run_for, run_until_still
from world.core.world import Quotas
from world.machines import execution, host
from world.machines.api import knowing

BUSY = """
world.after(50, "kept")
events.on("use", function(who)
  if fs.exists("/idle") then return end
  local chest, ball, tree, peer = fs.read("/things"):match("(%S+) (%S+) (%S+) (%S+)")
  local at = world.position()
  store.n = 1
  events.on("chat", print)
  assert(fs.write("/new", "x") and fs.delete("/things") and fs.append("/main.lua", " "))
  assert(world.after(5, "new") and world.cancel("kept") and world.after(5, print))
  assert(world.transfer{ to = chest, item = "ore", quantity = 2 })
  assert(world.ask(who, "Well?") and world.offer(who, { give = "ore" }) and world.say("Hello"))
  assert(world.send(peer, 1) and world.fell(tree) and world.throw(3, 9, 0, ball))
  assert(world.setPart("deck", { turnTo = 40, turnRate = 5 }) and world.setReadout("n", 1))
  assert(world.carry(who) and world.move(at.x, at.y + 9, at.z))
  assert(world.teleport(at.x + 5, at.y + 9, at.z) and world.scan())
  ENDING
end)
"""


def busy_scene(ending, is_idle):
    world = fresh_world(generated(1))
    [owner], spawn = players(world, "owner"), world.terrain.spawn
    x, y, z = spawn.x, spawn.y, spawn.z
    deck = box("deck", (0, 0.25, 0), (4, 0.5, 4))
    abilities = Movement(), Sensor(), Inventory(4, (Item("ore", 5),))
    robot = machine(owner, BUSY.replace("ENDING", ending), *abilities, at=(x, y, z), parts=[deck])
    peer = machine(
        owner, noting("message", "enter", "leave", "items"), Sensor(4), Inventory(), at=(x, y + 3, z)
    )
    body, ball = owner.body((x + 1, y + 0.5, z)), owner.spawn("Ball", (x - 1, y + 0.5, z))
    chunks = [ChunkId.containing(x + east, z + north) for east in (-9, 9) for north in (-9, 9)]
    tree = next(each for each in world.entities.touching(chunks) if each.entity_type == "tree")
    for thing in (peer, ball):
        owner.do(a.SetAccess(f"entity:{robot}", Permission.HANDLE | Permission.CONTROL, entity=thing))
    owner.do(a.WriteFile(robot, "/things", f"{peer} {ball} {tree.id} {peer}"))
    owner.do(a.WriteFile(robot, "/idle" if is_idle else "/busy", ""))
    run_for(world, 9)
    world.take_news()
    owner.do(a.UseEntity(robot))
    return SimpleNamespace(**locals())


def all_but_the_failure(s):
    """All that a world holds, less what records that a process failed and is to be retried."""
    tables, _, entities, _ = state_of(s.world, s.chunks)
    tables["notes"] = [row for row in tables["notes"] if row[2] not in ("/idle", "/busy")]
    tables["journal"] = [row for row in tables["journal"] if row[9] not in ("/idle", "/busy")]
    tables["errands"] = [row for row in tables["errands"] if row[5] not in ("start", "use")]
    tables["events"] = [row for row in tables["events"] if row[:2] != (s.robot, "errand")]
    tables["entities"] = [row for row in tables["entities"] if row[0] != s.robot]
    tables["programs"] = [row[:4] for row in tables["programs"]]
    del tables["logs"]
    space = s.world.space
    return (
        tables,
        [{**each.components, "computer": each.id == s.robot or each.version} for each in entities],
        [
            space.surface(s.x + east, s.y + 50, s.z + north)
            for east in range(-8, 9)
            for north in (-1.9, 0, 1.9)
        ],
        [s.world.entities._crowd.near(s.x + east, s.z, s.x + east, s.z) for east in range(-8, 9)],
        len(s.world.schedule),
    )


@pytest.mark.parametrize(
    ("ending", "error"),
    [
        ("error('no')", "/main.lua:17: no"),
        ("while true do end", "instructions"),
        ("store.f = print", "store.f is a function"),
    ],
)
def test_a_failed_event_leaves_the_world_as_if_it_had_never_run(ending, error):
    failed, idle = busy_scene(ending, False), busy_scene(ending, True)
    assert error in processes_of(failed.world, failed.robot)[0].last_error
    assert all_but_the_failure(failed) == all_but_the_failure(idle)
    news = failed.world.take_news()
    assert (list(news.entities), news.prompts) == ([failed.robot], {})
    [told] = news.speech
    assert error in told.line.text and told.line.to == failed.owner.actor.owner


def test_the_same_event_stands_when_it_does_not_fail():
    done, idle = busy_scene("", False), busy_scene("", True)
    assert states_of(done.world, done.robot) == ["Running"]
    for one, other in zip(all_but_the_failure(done), all_but_the_failure(idle), strict=True):
        assert one != other


def test_an_event_is_tried_three_times_in_new_runtimes_while_other_processes_go_on(player, guest, world):
    source = "local n = 0 events.on('use', function() n = n + 1 print(world.time(), n) error('no') end)"
    computer = machine(player, source, files={"/other.lua": noting("use")})
    player.do(a.StartScript(computer, "/other.lua"))
    player.do(a.UseEntity(computer))
    assert states_of(world, computer) == ["Failed", "Running"]
    run_until_still(world)
    assert log_of(player, computer)[::2] == ["0.0\t1", "1.0\t1", "3.0\t1"]
    assert (states_of(world, computer), world.now) == (["Running", "Running"], 7 * 10**7)
    assert len(noted(player, computer)) == 1
    [told] = world.take_news().speech
    assert "/main.lua:1: no" in told.line.text
    assert told.reaches(player.actor) and not told.reaches(guest.actor)


def test_events_wait_in_order_behind_one_that_is_retried(player, guest, world):
    computer = machine(player, "events.on('use', function() assert(world.time() >= 1) end) " + noting("use"))
    guest.body((2, 10, 0))
    player.do(a.UseEntity(computer))
    guest.do(a.UseEntity(computer))
    run_until_still(world)
    assert [(when, who["name"]) for when, _, who in noted(player, computer)] == [(1, "builder"), (1, "guest")]


def test_a_crossing_that_always_fails_is_dropped_too(player, guest, world):
    eye = machine(player, "events.on('enter', function() error('no') end) " + noting("leave"), Sensor(10))
    run_for(world, 1)
    body = guest.body((2, 10, 0))
    run_until_still(world, most_events=200)
    assert (world.counters.lua_errors, states_of(world, eye)) == (3, ["Running"])
    guest.do(a.TeleportEntity(body, at(50, 0)))
    assert len(noted(player, eye)) == 1


def test_a_program_that_cannot_start_backs_off_and_is_stopped_in_the_end(player, world):
    computer = machine(player, "\nthis is not Lua")
    run_until_still(world)
    times = [line.ticks / 10**7 for line in player.do(a.InspectMachine(computer)).machine.log]
    assert times == [2**n - 1 for n in range(10)]
    [process] = processes_of(world, computer)
    assert process.state == "Stopped" and process.last_error.startswith("/main.lua:2:")


def test_a_retry_runs_the_file_as_it_now_is(player, world):
    computer = machine(player, "error('no')")
    player.do(a.DeleteFile(computer, "/main.lua"))
    run_for(world, 1)
    assert "no file" in processes_of(world, computer)[0].last_error
    player.do(a.WriteFile(computer, "/main.lua", "store.at = world.time()"))
    run_until_still(world)
    assert (store_of(player, computer), states_of(world, computer)) == ({"at": 3}, ["Running"])


def test_one_visitor_cannot_fill_the_queue_of_a_machine_that_is_behind():
    player, guest = players(fresh_world(quotas=Quotas()), "builder", "guest")
    computer = machine(player, "error('no')")
    guest.body((2, 10, 0))
    for _ in range(32):
        guest.do(a.UseEntity(computer))
    assert "busy" in guest.refused(a.UseEntity(computer))
    player.do(a.UseEntity(computer))


def fault(*_):
    raise RuntimeError("a fault")


def test_a_fault_in_a_host_call_fails_the_event_and_cannot_be_caught(player, world, monkeypatch):
    monkeypatch.setattr(knowing, "thing", fault)
    computer = machine(player, "fs.write('/a', '') pcall(world.self)")
    assert "fault in the server" in processes_of(world, computer)[0].last_error
    assert "no file" in player.refused(a.ReadFile(computer, "/a"))


@pytest.mark.parametrize("place", [(execution, "note_failure"), (host.Call, "__init__")])
def test_a_fault_around_an_event_stops_nothing_and_loses_nothing(player, world, monkeypatch, place):
    source = "events.on('timer', function() assert(world.time() > 9) end) " + noting("timer", "use")
    computer = machine(player, source + "if not world.timer('t') then world.after(1, 't') end")
    with monkeypatch.context() as patch:
        patch.setattr(*place, fault)
        world.advance(2 * 10**7)
        player.do(a.UseEntity(computer))
    assert world.counters.events_failed == 2
    world.advance(300 * 10**7)
    assert [each[:2] for each in noted(player, computer)] == [[approx(258), "timer"], [approx(258), "use"]]
