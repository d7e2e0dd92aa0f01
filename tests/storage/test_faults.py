import shutil
import stat
from contextlib import closing, suppress
from itertools import count

import apsw
import pytest

from tests.storage.disks import accounts_in, contents_of, crash_after_registering, failing_disk, opened
from tests.storage.kept_worlds import KEPT_FORMATS, unpack
from tests.support.halls import Peer, Venue
from tests.support.servers import action, chunks
from world.core.store import StoreError
from world.storage.checking import check_world
from world.storage.schema import MIGRATIONS, format_of

ADVICE = r"is damaged .*`stillworld check`.*`stillworld restore FILE`"


def change(path, sql):
    with closing(apsw.Connection(str(path))) as db:
        return db.execute(sql).get


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def start_of(path, table):
    return (change(path, f"SELECT rootpage FROM sqlite_schema WHERE name = '{table}'") - 1) * 4096


def test_a_new_world_is_private(data):
    with opened(data):
        modes = {stat.S_IMODE(path.stat().st_mode) for path in data.glob("world.sqlite*")}
    assert (stat.S_IMODE(data.stat().st_mode), modes) == (0o700, {0o600})


def test_whichever_write_or_sync_fails_nothing_acknowledged_is_lost(data, tmp_path):
    def stored(sql):
        return change(copy / "world.sqlite", f"SELECT count(*) FROM {sql}")

    outcomes = set()
    for at in count(1):
        copy, bo, has_stopped = shutil.copytree(data, tmp_path / str(at)), None, False
        with failing_disk(at) as disk:
            try:
                with opened(copy) as world:
                    bo = Peer(Venue(world).turns, None)
                    for message in (
                        {"type": "hello", "ProtocolVersion": 1, "LoginName": "Bo"},
                        action("claim_land", Chunks=chunks((3, 3))),
                    ):
                        bo.say(message)
                        bo.turns.take()
            except StoreError as error:
                assert "world.sqlite: d" in str(error) and "damaged" not in str(error)
                has_stopped = True
        told = [message["type"] for message in bo.heard()] if bo else []
        assert has_stopped or "action_result" in told
        assert check_world(copy / "world.sqlite") == []
        assert stored("accounts WHERE login_name = 'Bo'") >= ("world_bootstrap" in told)
        assert stored("claims") >= ("action_result" in told)
        if not disk.has_failed:
            break
        outcomes.add(len(told))
    assert outcomes == {0, 1, 2}


def test_a_store_that_has_failed_commits_nothing_more_even_if_that_was_overlooked(data):
    with failing_disk(1), opened(data) as world:
        world.store.rename("Renamed")
        with suppress(StoreError):
            world.commit(even_the_time=True)
        with pytest.raises(StoreError, match="full"):
            world.commit(even_the_time=True)


SPOILINGS = {
    "empty": lambda path: path.write_bytes(b""),
    "header zeroed": lambda path: overwrite(path, 0, bytes(100)),
    "cut at a page": lambda path: path.write_bytes(path.read_bytes()[:-4096]),
    "a page zeroed": lambda path: overwrite(path, start_of(path, "presence"), bytes(4096)),
    "a letter of an index": lambda path: overwrite(path, start_of(path, "entities_by_owner") + 4090, b"!"),
}


@pytest.mark.parametrize("spoiling", SPOILINGS)
def test_a_damaged_file_is_refused_untouched_with_advice(data, spoiling):
    SPOILINGS[spoiling](data / "world.sqlite")
    before = contents_of(data)
    with pytest.raises(StoreError, match=ADVICE):
        accounts_in(data)
    assert check_world(data / "world.sqlite")
    assert contents_of(data) == before


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path, _: path.write_bytes(b""),
        lambda path, _: path.unlink(),
        lambda path, _: overwrite(path.with_name("world.sqlite-wal"), 17, b"\x00\xff\x00"),
        lambda path, unlogged: overwrite(path, unlogged, bytes(4096)),
    ],
    ids=["empty", "missing", "the log's header", "a page zeroed"],
)
def test_the_log_of_a_damaged_world_is_left_as_the_crash_left_it(data, spoil):
    unlogged = start_of(data / "world.sqlite", "presence")
    crash_after_registering(data, "Bo")
    spoil(data / "world.sqlite", unlogged)
    before = contents_of(data)
    with pytest.raises(StoreError, match=ADVICE):
        accounts_in(data)
    assert contents_of(data) == before


def test_a_newer_world_is_refused_with_its_log_untouched(data):
    with closing(apsw.Connection(str(data / "world.sqlite"))) as db:
        db.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
        db.pragma("user_version", len(MIGRATIONS) + 1)
    before = contents_of(data)
    with pytest.raises(StoreError, match="upgrade Stillworld"):
        accounts_in(data)
    assert contents_of(data) == before


def test_damage_in_a_large_world_stops_it_when_met(data, monkeypatch):
    monkeypatch.setattr("world.storage.readying.MOST_BYTES_READ_WHOLE", 0)
    SPOILINGS["a page zeroed"](data / "world.sqlite")
    with opened(data) as world:
        watcher = Venue(world).join()
        with pytest.raises(StoreError, match=ADVICE):
            watcher.watch((0, 0))


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE entities SET components = substr(components, 2)",
        "UPDATE entities SET components = CAST(x'ff' AS TEXT)",
        "UPDATE entities SET components = json_remove(components, '$.transform')",
        "UPDATE entities SET components = json_set(components, '$.visual.Blueprint', id)",
        "UPDATE designs SET definition = '{}' WHERE creator != 'world'",
        "UPDATE pads SET points = x'ffff'",
        "UPDATE claims SET record = '{}'",
        "UPDATE prompts SET record = '{}'",
        "UPDATE agents SET record = '{}'",
        "UPDATE errands SET arguments = '['",
        "UPDATE notes SET text = '{' WHERE shelf = 'store'",
    ],
)
def test_a_row_that_makes_no_sense_stops_the_world(tmp_path, no_shipped_designs, sql):
    kept = unpack(KEPT_FORMATS[-1], tmp_path)
    change(tmp_path / "world.sqlite", sql)
    with pytest.raises(StoreError, match=ADVICE), opened(tmp_path) as world:
        venue = Venue(world)
        ada = Peer(venue.turns, {"LoginName": "Ada", "Token": kept["players"]["Ada"]["Token"]})
        for sight in reversed(kept["seen"]):
            ada.heard(sight["asks"])
        ada.heard({"type": "simulation_control", "Speed": 1})
        venue.wait(1)


def test_a_question_that_sqlite_cannot_take_is_not_damage(data):
    with opened(data) as world:
        with pytest.raises(UnicodeEncodeError):
            world.store.entity("\ud800")
        assert world.store.count_accounts() == 1


def format_at(path):
    with closing(apsw.Connection(str(path))) as db:
        return format_of(db)


def test_a_migration_takes_a_backup_first(tmp_path, no_shipped_designs):
    unpack(1, tmp_path)
    assert accounts_in(tmp_path) == accounts_in(tmp_path) == ["Ada", "Bø", "Cy"]
    backup, world = sorted(tmp_path.iterdir())
    assert (backup.name, format_at(backup), format_at(world)) == (
        "format-1-backup-1.sqlite",
        1,
        len(MIGRATIONS),
    )
    assert change(backup, "SELECT count(*) FROM accounts") == 3


def test_there_is_no_migration_without_a_backup(tmp_path):
    unpack(1, tmp_path)
    before = contents_of(tmp_path)
    with failing_disk(9), pytest.raises(StoreError, match=r"not migrated from format 1.*disk is full"):
        accounts_in(tmp_path)
    assert contents_of(tmp_path) == before


def test_a_migration_that_keeps_failing_keeps_one_backup_and_never_replaces_another(tmp_path):
    unpack(1, tmp_path)
    change(tmp_path / "world.sqlite", "CREATE TABLE agents (mine)")
    (tmp_path / "format-1-backup-1.sqlite").write_text("of another day")
    for _ in range(3):
        with pytest.raises(StoreError, match="agents already exists"):
            accounts_in(tmp_path)
    assert sorted(contents_of(tmp_path)) == [
        "format-1-backup-1.sqlite",
        "format-1-backup-2.sqlite",
        "world.sqlite",
    ]
    assert format_at(tmp_path / "world.sqlite") == 1
