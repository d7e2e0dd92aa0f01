import pytest

from protocol import actions as a
from protocol.components import Computer, Script
from protocol.values import Permission
from tests.support.machines import attempt, log_of, machine, processes_of, refusal_of, result_of, states_of
from tests.support.sharing import at, chest, fresh_world, refused_unchanged
from tests.support.worlds import Player, box, run_for
from world.core.world import Quotas

CASE = box("case", (0, 0.5, 0), (1, 1, 1), solid=False)
MAIN = "/main.lua"


def files_of(player, entity):
    return {each.path: each.bytes for each in player.do(a.InspectMachine(entity)).machine.files}


def test_files_come_from_the_design_and_each_machine_changes_only_its_own(player):
    design = player.design(CASE, components=[Computer()], scripts={MAIN: "-- é", "/old.lua": "--"})
    one, other = player.spawn(design, (0, 10, 0)), player.spawn(design, (5, 10, 0))
    player.do(a.WriteFile(one, MAIN, "-- new"))
    player.do(a.WriteFile(one, "/data/notes", "a\0'; DROP TABLE notes"))
    player.do(a.DeleteFile(one, "/old.lua"))
    assert files_of(player, one) == {MAIN: 6, "/data/notes": 21}
    assert player.do(a.ReadFile(one, "/data/notes")).text == "a\0'; DROP TABLE notes"
    assert "no file '/old.lua'" in player.refused(a.ReadFile(one, "/old.lua"))
    assert files_of(player, other) == {MAIN: 5, "/old.lua": 2}
    player.do(a.DeleteFile(one, MAIN))
    assert "no file" in player.refused(a.ReadFile(one, MAIN))
    player.do(a.WriteFile(one, "/old.lua", "-- back"))
    assert player.do(a.ReadFile(one, "/old.lua")).text == "-- back"


@pytest.mark.parametrize(
    "path", ["", "main.lua", "/", "/a/../main.lua", "//a", "/a/", "/a\0", "C:\\a", "/a" * 999]
)
def test_a_path_must_be_plain_and_absolute(player, path):
    computer = machine(player, "")
    for action in (
        a.WriteFile(computer, path, ""),
        a.ReadFile(computer, path),
        a.StartScript(computer, path),
    ):
        assert "the path" in refused_unchanged(player, action)


def test_paths_never_reach_the_hosts_disk(player, tmp_path):
    computer, real = machine(player, ""), tmp_path / "real"
    real.write_text("secret")
    assert "no file" in refusal_of(player, computer, f"fs.read('{real}')")
    assert result_of(player, computer, f"fs.write('{real}', 'mine')") == [True]
    assert real.read_text() == "secret"


def test_storage_bytes_counts_utf8_and_a_replaced_file_gives_its_room_back(player):
    computer = player.build(CASE, components=[Computer(1024)], scripts={MAIN: "-" * 24})
    player.do(a.WriteFile(computer, "/a", "é" * 500))
    assert "0 of its 1,024 StorageBytes" in refused_unchanged(player, a.WriteFile(computer, "/b", "x"))
    player.do(a.WriteFile(computer, "/a", "x" * 1000))
    assert "1,001 bytes" in refused_unchanged(player, a.WriteFile(computer, "/a", "x" * 1001))


def test_files_are_limited_in_number_and_scripts_in_size(player):
    computer = machine(player, "")
    assert "32,768" in player.refused(a.WriteFile(computer, "/big.lua", "-" * (32 * 1024 + 1)))
    player.do(a.WriteFile(computer, "/big.txt", "-" * (32 * 1024 + 1)))
    assert "32,768" in player.refused(a.StartScript(computer, "/big.txt"))
    assert "file and a folder" in player.refused(a.WriteFile(computer, "/big.txt/a", ""))
    for number in range(254):
        player.do(a.WriteFile(computer, f"/{number}", ""))
    assert "256 files" in player.refused(a.WriteFile(computer, "/more", ""))


def test_a_thing_with_no_computer_has_no_files(player):
    assert "no computer" in player.refused(a.WriteFile(chest(player, 0, 0), "/a", ""))


def test_fs_reads_and_writes_the_same_files_as_the_actions(player):
    computer = machine(
        player, "fs.append('/d/a', 'one') fs.append('/d/a', 2) fs.write('/d/b', '') fs.write('/do', '')"
    )
    assert player.do(a.ReadFile(computer, "/d/a")).text == "one2"
    assert result_of(player, computer, "fs.list('/d'), fs.read('/d/a')") == [["/d/a", "/d/b"], "one2"]
    assert result_of(player, computer, "fs.delete('/d/a'), fs.exists('/d/a')") == [True, False]
    assert result_of(player, computer, "fs.exists('/do'), #fs.list()") == [True, 4]
    assert "no file" in refusal_of(player, computer, "fs.delete('/d/a')")
    assert "StorageBytes" in refusal_of(player, computer, "fs.write('/big', ('x'):rep(70000))")


def test_require_loads_a_machines_own_files_once_and_errors_name_them(player):
    files = {"/lib/a.lua": "print('loaded') return 1", "/b/init.lua": "return 2", "/bad.lua": "\nerror('no')"}
    computer = machine(player, "print(require('lib.a') + require('lib.a') + require('b'))", files=files)
    assert log_of(player, computer) == ["loaded", "4"]
    assert attempt(player, computer, "require('bad')") == "/bad.lua:2: no"
    error = attempt(player, machine(player, ""), "\n\nrequire('lib.a')")
    assert error.startswith("/try.lua:3:") and "/lib/a.lua" in error


def test_a_script_saved_with_a_bom_and_crlf_runs_as_a_clean_one_does(player):
    clean = "print(#[[a\nb]])\n\nerror('here')\n"
    logs = [log_of(player, machine(player, text)) for text in (clean, "\ufeff" + clean.replace("\n", "\r\n"))]
    assert logs == [["3", "/main.lua:4: here"]] * 2


def test_only_auto_start_starts_a_script_by_itself(player, world):
    computer = player.build(CASE, components=[Computer(), Script(MAIN, False)], scripts={MAIN: "print('up')"})
    run_for(world, 5)
    assert (processes_of(world, computer), log_of(player, computer)) == ((), [])
    player.do(a.StartScript(computer, MAIN))
    assert (states_of(world, computer), log_of(player, computer)) == (["Running"], ["up"])


def test_programming_replaces_the_program_and_leaves_other_processes(player, world):
    files = {f"/{name}.lua": f"events.on('use', function() print('{name}') end)" for name in ("side", "new")}
    computer = machine(player, "events.on('use', function() print('main') end)", files=files)
    player.do(a.StartScript(computer, "/side.lua"))
    assert player.do(a.ProgramEntity(computer, "/new.lua")).entity[Script].path == "/new.lua"
    player.do(a.UseEntity(computer))
    lines = player.do(a.InspectMachine(computer)).machine.log
    assert [(line.pid, line.text) for line in lines] == [(2, "side"), (3, "new")]
    assert states_of(world, computer) == ["Stopped", "Running", "Running"]
    assert "no file" in refused_unchanged(player, a.ProgramEntity(computer, "/missing.lua"))


def test_a_stopped_process_hears_nothing_and_its_pid_is_never_used_again(player, world):
    computer = machine(player, "world.after(1, 't') events.on('timer', print) events.on('use', print)")
    for pid in range(1, 21):
        player.do(a.StopScript(computer, pid))
        assert f"no process {pid}" in player.refused(a.StopScript(computer, pid))
        player.do(a.UseEntity(computer))
        player.do(a.StartScript(computer, MAIN))
    assert [each.pid for each in processes_of(world, computer)] == list(range(6, 22))
    run_for(world, 2)
    assert log_of(player, computer) == ["t"]
    for _ in range(15):
        player.do(a.StartScript(computer, MAIN))
    assert "16 processes" in player.refused(a.StartScript(computer, MAIN))


def test_an_account_runs_256_processes():
    player = Player(fresh_world(quotas=Quotas()))
    design = player.design(CASE, components=[Computer(), Script(MAIN, True)], scripts={MAIN: ""})
    built = [player.spawn(design, (number, 10, 0)) for number in range(256)]
    assert "256 Lua processes" in player.refused(a.SpawnBlueprint(design, at(0, 5)))
    assert "256 Lua processes" in player.refused(a.StartScript(built[0], MAIN))
    player.do(a.ProgramEntity(built[0], MAIN))
    Player(player.world, "other").spawn(design, (0, 10, 5))
    player.do(a.StopScript(built[1], 1))
    player.do(a.DemolishEntity(built[2]))
    for _ in range(2):
        player.do(a.StartScript(built[0], MAIN))
    assert "256 Lua processes" in player.refused(a.StartScript(built[0], MAIN))


def test_the_store_and_the_log_are_only_for_those_with_program(player, guest):
    computer = machine(player, "store.code = 'sec' .. 'ret' print(store.code)")
    assert "needs Program" in guest.refused(a.InspectMachine(computer))
    assert "secret" not in repr(guest.do(a.InspectEntity(computer)))
    player.do(a.SetAccess("guest", Permission.PROGRAM, entity=computer))
    assert guest.do(a.InspectMachine(computer)).machine.store == '{"code":"secret"}'
    assert log_of(guest, computer) == ["secret"]


def test_the_log_keeps_its_latest_lines_as_plain_text(player):
    computer = machine(
        player, "events.on('use', function() for n = 1, 150 do print(n, '\\27[2J\\n') end end)"
    )
    for _ in range(2):
        player.do(a.UseEntity(computer))
    assert log_of(player, computer) == [f"{n}\t[2J" for n in [*range(101, 151), *range(1, 151)]]


def test_a_machines_processes_share_a_store_that_keeps_keys_and_types(player):
    computer = machine(player, "store.t = { [5] = 1.0, ['5'] = 1, [''] = { true } }")
    types = "math.type(store.t[5]) .. math.type(store.t['5']), store.t[''][1]"
    assert result_of(player, computer, types) == ["floatinteger", True]
    assert "store.f is a function" in attempt(player, computer, "store.f = print")
    assert "65,536" in attempt(player, computer, "store.s = ('x'):rep(65536)")


def test_demolition_leaves_nothing_of_a_machine(player, world):
    computer = machine(player, "store.a = 1 fs.write('/a', '') print(1) world.after(9, 't') world.sleep(9)")
    player.do(a.UseEntity(computer))
    player.do(a.DemolishEntity(computer))
    tables = ("programs", "errands", "notes", "logs", "events")
    assert [world.store._db.rows(f"SELECT * FROM {table}") for table in tables] == [[]] * 5
    assert world.scripts._runtimes.get(computer, 1) is None
