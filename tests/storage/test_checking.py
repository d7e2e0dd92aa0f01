import json
import shutil
from contextlib import closing

import apsw
import pytest

from tests.storage.disks import failing_disk
from tests.storage.kept_worlds import KEPT_FORMATS, unpack
from tests.support.terminal import terminal
from world.storage.checking import MOST_PROBLEMS, check_world
from world.storage.schema import migrate

CRATE = "WHERE components -> 'readouts' -> 'sign' IS NOT NULL"
WALKER = "WHERE components -> 'journey' IS NOT NULL"
POST = "WHERE name = 'Post'"


def setting(path, value, where=CRATE):
    return f"UPDATE entities SET components = json_set(components, '$.{path}', {value}) {where}"


BREAKAGES = {
    "DROP INDEX presence_by_entity": "index presence_by_entity is missing",
    "DELETE FROM world": "holds no world",
    "INSERT INTO progress SELECT * FROM progress": "progress has 2 rows",
    "UPDATE progress SET speed = 3": "clock is impossible",
    "UPDATE progress SET real_s = 9e999": "clock is impossible",
    "UPDATE progress SET entity_count = entity_count + 1": "the world counts",
    "UPDATE world SET terrain = 'grid'": "world Kept cannot be read",
    "UPDATE accounts SET login_key = 'x' WHERE login_name = 'Ada'": "Ada cannot be found by its name",
    f"UPDATE accounts SET body = (SELECT id FROM entities {CRATE}) WHERE login_name = 'Cy'": "body of Cy",
    "UPDATE invites SET uses_left = 0": "invitation has 0 uses",
    # Things
    f"UPDATE entities SET components = '{{' {CRATE}": "cannot be read: JSONDecodeError",
    setting("transform.Position.Y", "null"): "cannot be read: WireError",
    setting("transform.Position.Y", "9e999"): "cannot be read",
    setting("journey.Waypoints[1].X", "1e15", WALKER): "far outside the world",
    f"UPDATE entities SET owner = 'player:x' {CRATE}": "belongs to player:x, who is missing",
    f"DELETE FROM designs {POST}": "is built from design",
    f"UPDATE entities SET blueprint = (SELECT id FROM designs {POST}) {CRATE}": "disagrees with its own row",
    "DELETE FROM entities WHERE id = root": "not the root of a composite",
    f"DELETE FROM presence WHERE entity = (SELECT id FROM entities {CRATE})": "not listed under the chunks",
    f"INSERT INTO presence SELECT 99, 99, id FROM entities {CRATE}": "not listed under the chunks",
    "INSERT INTO presence VALUES (0, 0, 'x')": "lists thing x, which is missing",
    setting("arrival.Serial", "1 << 40"): "has not been handed out",
    setting("inventory.Items[0].Quantity", "0"): "holds a stack of 0",
    setting("inventory.Slots", "0"): "more stacks than it has slots",
    setting("inventory.Items[#]", "components -> '$.inventory.Items[0]'"): "is not its own",
    # Events
    "DELETE FROM events WHERE kind = 'journey'": "journey that will never end",
    "DELETE FROM events WHERE kind = 'flight'": "flight that will never end",
    setting("seeking", """json('{"Destination": {"X": 0, "Y": 0, "Z": 0}, "Serial": 1}')"""): "search that",
    "DELETE FROM events WHERE kind = 'prompt'": "will never expire",
    "DELETE FROM events WHERE kind = 'grown'": "will never be grown",
    "UPDATE events SET kind = 'x' WHERE kind = 'parts'": "unknown kind x",
    "UPDATE events SET entity = 'x' WHERE kind = 'parts'": "parts event is for thing x",
    "UPDATE events SET sequence = 1 << 40": "event of",
    # Designs
    f"UPDATE designs SET definition = '[]' {POST}": "cannot be read",
    f"UPDATE designs SET part_count = 9 {POST}": "disagrees with its own row",
    f"UPDATE designs SET creator = 'player:x' {POST}": "made by player:x",
    "DELETE FROM includes": "lacks a row in includes",
    "INSERT INTO includes VALUES ('x', 'y')": "design y includes design x",
    "DELETE FROM material_uses": "lacks a row in material_uses",
    "DELETE FROM materials": "wears material",
    "INSERT INTO materials VALUES ('x', '')": "material x is worn by no design",
    "UPDATE materials SET svg = svg || ' '": "not the drawing that it was",
    # Land and prompts
    "UPDATE claims SET record = ''": "cannot be read",
    "UPDATE claims SET chunk_count = 9": "disagrees with its own row",
    "UPDATE claims SET holder = 'player:x'": "held by player:x",
    "UPDATE claims SET serial = 1 << 40": "claim of",
    "DELETE FROM claimed": "not listed under the chunks that it covers",
    "INSERT INTO claimed VALUES (9, 9, 0)": "under claim 0, which is missing",
    "UPDATE pads SET heights_mm = x'00000000'": "does not fit",
    "UPDATE pads SET points = x'ffff', heights_mm = x'00000000'": "does not fit",
    "UPDATE pads SET serial = serial + (1 << 40)": "pad of",
    "UPDATE prompts SET asked = 'x'": "disagrees with its own row",
    # Machines and agents
    "DELETE FROM programs": "lists other processes",
    "INSERT INTO programs VALUES ('x', 1, 'world', NULL, 0, 0)": "programs of machine x",
    "INSERT INTO notes VALUES ('x', 'users', '', '')": "notes of machine x",
    "INSERT INTO logs VALUES ('x', 1, 1, 1, '')": "logs of machine x",
    "UPDATE errands SET pid = 9": "errands for process 9",
    "UPDATE errands SET arguments = '1'": "not a list",
    "UPDATE errands SET serial = 1 << 40": "errand of",
    "UPDATE notes SET shelf = 'x' WHERE shelf = 'users'": "notes of the unknown kind x",
    "UPDATE notes SET text = '1' WHERE shelf = 'store'": "store that is not a table",
    "UPDATE logs SET text = CAST(x'ff' AS TEXT)": "can't decode",
    "UPDATE file_bytes SET bytes = bytes + 5": "counted as 5 bytes more",
    "UPDATE agents SET employer = 'player:x'": "employed by player:x",
    "UPDATE agents SET name_key = 'x'": "disagrees with its own row",
    "DELETE FROM entities WHERE components -> 'mind' IS NOT NULL": "home that is not there",
    # Tallies
    "UPDATE tallies SET count = count + 5 WHERE kind = 'owned'": "is 5 more than it should be",
    "DELETE FROM tallies WHERE kind = 'built'": "the tally of built",
    "DELETE FROM tallies WHERE kind = 'designed'": "the tally of designed",
    "DELETE FROM tallies WHERE kind = 'lines'": "the tally of lines",
    # The journal
    "UPDATE journal SET deed = '[]' WHERE number IN (SELECT entry FROM journal_designs)": "journal entry",
    "UPDATE journal_shares SET bytes = bytes + 5": "counted as 5 bytes more",
    "INSERT INTO journal_designs VALUES (0, 'x')": "entry 0 needs design x",
}


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    data = tmp_path_factory.mktemp("sound")
    unpack(KEPT_FORMATS[-1], data)
    with closing(apsw.Connection(str(data / "world.sqlite"))) as db:
        migrate(db)
        # Reading the village's designs would take most of each check.
        db.execute("""
            CREATE TEMP TABLE village AS SELECT id FROM entities WHERE owner = 'world';
            DELETE FROM entities WHERE id IN village; DELETE FROM presence WHERE entity IN village;
            DELETE FROM programs WHERE machine IN village; DELETE FROM errands WHERE machine IN village;
            DELETE FROM notes WHERE machine IN village; DELETE FROM logs WHERE machine IN village;
            DELETE FROM events WHERE entity IN village; DELETE FROM file_bytes WHERE owner = 'world';
            UPDATE progress SET entity_count = (SELECT count(*) FROM entities);
            DELETE FROM designs WHERE creator = 'world' AND id NOT IN (SELECT blueprint FROM entities);
            DELETE FROM includes WHERE design NOT IN (SELECT id FROM designs);
            DELETE FROM material_uses WHERE design NOT IN (SELECT id FROM designs);
            DELETE FROM materials WHERE id NOT IN (SELECT material FROM material_uses);
            VACUUM""")
    assert check_world(data / "world.sqlite") == []
    return data / "world.sqlite"


def broken(sound, tmp_path, sql):
    path = shutil.copyfile(sound, tmp_path / "world.sqlite")
    with closing(apsw.Connection(str(path))) as db:
        db.execute(f"PRAGMA synchronous = off; {sql}")
    return path


@pytest.mark.parametrize("sql", BREAKAGES)
def test_each_broken_invariant_is_found(sound, tmp_path, sql):
    problems = check_world(broken(sound, tmp_path, sql))
    assert any(BREAKAGES[sql] in problem for problem in problems), problems


def test_an_operators_own_table_is_no_problem(sound, tmp_path):
    assert check_world(broken(sound, tmp_path, "CREATE TABLE mine (a); ANALYZE")) == []


def test_an_older_format_is_judged_as_it_would_be_migrated_and_left_as_it_is(tmp_path):
    unpack(1, tmp_path)
    path = tmp_path / "world.sqlite"
    with closing(apsw.Connection(str(path))) as db:
        db.execute("DELETE FROM events WHERE kind = 'flight'")
    before = path.read_bytes()
    [problem] = check_world(path)
    assert "flight that will never end" in problem
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_a_full_disk_is_not_blamed_on_the_world(tmp_path):
    unpack(1, tmp_path)
    with failing_disk(9):
        checked = terminal("check", "--data", tmp_path)
    assert (checked.status, checked.out) == (1, "")
    assert checked.err.endswith("no copy to check could be made: the disk is full\n")


def test_the_command_passes_a_sound_world(sound):
    checked = terminal("check", "--data", sound.parent)
    assert (checked.status, checked.out, checked.err) == (0, f"{sound} is sound.\n", "")


def test_the_command_lists_a_files_problems_as_text_and_fails(sound, tmp_path):
    many = f"INSERT INTO presence SELECT 0, 0, char(27) || key FROM json_each('{list(range(200))}')"
    path = broken(sound, tmp_path, many)
    checked = terminal("check", path)
    assert (checked.status, len(checked.out.splitlines())) == (1, MOST_PROBLEMS)
    assert "\x1b" not in checked.out
    assert checked.err == f"stillworld: {path} has at least {MOST_PROBLEMS} problems\n"
    report = json.loads(terminal("check", path, "--json").out)
    assert (report["ok"], report["problems"]) == (False, check_world(path))


def test_the_command_makes_no_world_where_there_is_none(tmp_path):
    checked = terminal("check", "--data", tmp_path / "typo")
    assert checked.status == 1 and "there is no world" in checked.err
    assert not list(tmp_path.iterdir())
