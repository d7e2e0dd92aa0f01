import os
import time
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest
import trio

from tests.storage.disks import failing_disk, opened, register
from tests.support.servers import PATIENCE_S
from tests.support.worlds import Player
from world.core.store import StoreError
from world.server import backing_up
from world.server.hall import Hall
from world.server.scheduler import Scheduler
from world.server.settings import Backups, Settings
from world.storage.checking import check_world
from world.storage.opening import WorldOptions, open_world
from world.storage.scheduled_backups import newest_backup, take_next
from world.storage.steady_clock import Clocks

HOUR_S = 3600


def numbers_in(directory):
    return sorted(int(path.stem[-6:]) for path in directory.glob("scheduled-*-[0-9]*[0-9].sqlite"))


def test_retention_goes_by_number_and_spares_what_the_schedule_did_not_make(data):
    first = take_next(data, data / "backups", 2)
    others = [
        first.with_name(name) for name in ("world.sqlite", f"{first.stem}.old.sqlite", f"{first.name}.gz")
    ]
    others.append(first.with_name("scheduled-another-000009x.sqlite"))
    for path in others:
        path.touch()
    os.utime(first, (4e9, 4e9))
    taken = []
    for name in ("Bo", "Cy"):
        register(data, name)
        taken.append(take_next(data, data / "backups", 2))
    assert set(first.parent.iterdir()) == {*others, *taken}
    assert numbers_in(first.parent) == [2, 3]
    assert newest_backup(data).path == taken[-1]


def test_worlds_that_share_a_directory_keep_their_own(data, tmp_path):
    with open_world(WorldOptions(tmp_path / "other", terrain="flat"), None):
        pass
    assert newest_backup(data, tmp_path / "shared") is None
    taken = {take_next(world, tmp_path / "shared", 1) for world in (data, tmp_path / "other")}
    assert set((tmp_path / "shared").iterdir()) == taken and len(taken) == 2


def test_a_world_in_which_only_time_has_passed_is_copied_only_if_its_backup_is_damaged(data):
    first = take_next(data, data / "backups", 9)
    with opened(data) as world:
        world.advance(world.now + 10**9)
        world.commit(even_the_time=True)
    assert take_next(data, data / "backups", 9) is None
    first.write_bytes(first.read_bytes()[:9000])
    assert newest_backup(data) is None
    assert check_world(take_next(data, data / "backups", 9)) == []


def test_a_failed_backup_deletes_none_and_leaves_nothing(data):
    first = take_next(data, data / "backups", 1)
    register(data, "Bo")
    with failing_disk(5), pytest.raises(StoreError, match="full"):
        take_next(data, data / "backups", 1)
    assert list(first.parent.iterdir()) == [first]


@asynccontextmanager
async def scheduled(data, backups):
    with opened(data) as world:
        scheduler = Scheduler(Hall(world, trio.current_time(), Settings()))
        async with trio.open_nursery() as nursery:
            nursery.start_soon(scheduler.run)
            nursery.start_soon(backing_up.back_up_on_schedule, scheduler, data, backups)
            yield world
            nursery.cancel_scope.cancel()


@pytest.fixture
def tries(monkeypatch, mock_clock):
    """When each backup was tried. They are taken in this process, and stored time follows the mock clock."""

    async def take_here(data, series, keep, real_s):
        tries.append(trio.current_time())
        try:
            take_next(data, series.directory, keep, real_s)
        except OSError:
            return False
        return True

    async def at_once(work, *arguments):
        return work(*arguments)

    tries, began_s = [], time.time()
    monkeypatch.setattr(backing_up, "_take_next", take_here)
    monkeypatch.setattr("trio.to_thread.run_sync", at_once)
    monkeypatch.setattr(
        "world.storage.sqlite_store.Clocks",
        lambda: Clocks(lambda: began_s + mock_clock.current_time(), mock_clock.current_time),
    )
    mock_clock.autojump_threshold = 0
    return tries


async def test_a_backup_is_taken_each_period_in_which_something_changed(data, tries, mock_clock):
    async with scheduled(data, Backups(timedelta(hours=1))) as world:
        await trio.sleep(3.5 * HOUR_S)
        Player(world, "Bo")
        await trio.sleep(3 * HOUR_S)
    assert tries == [0, 4 * HOUR_S]
    assert numbers_in(data / "backups") == [1, 2]


async def test_restarts_more_frequent_than_the_period_get_a_backup_each_period(data, tries, mock_clock):
    for number in range(7):
        async with scheduled(data, Backups(timedelta(hours=1))) as world:
            await trio.sleep(0.39 * HOUR_S)
            Player(world, f"visitor {number}")
            world.commit()
    assert tries == pytest.approx([0, HOUR_S, 2 * HOUR_S], abs=60)
    assert numbers_in(data / "backups") == [1, 2, 3]


async def test_a_failure_is_tried_again_before_the_period_is_out(data, tries, mock_clock):
    (data / "backups").touch()
    async with scheduled(data, Backups(timedelta(days=1))):
        await trio.sleep(1)
        (data / "backups").unlink()
        await trio.sleep(HOUR_S)
    assert tries == [0, backing_up.LONGEST_RETRY_S]
    assert numbers_in(data / "backups") == [1]


async def test_another_process_takes_it_and_its_failure_is_only_logged(data, caplog):
    async def next_record():
        with trio.fail_after(PATIENCE_S):
            while not caplog.records:  # noqa: ASYNC110
                await trio.sleep(0.02)
        return caplog.records.pop()

    caplog.set_level("INFO", backing_up.__name__)
    (data / "backups").touch()
    async with scheduled(data, Backups(timedelta(seconds=0.2))):
        assert "File exists" in (await next_record()).cause
        (data / "backups").unlink()
        while (record := await next_record()).levelname != "INFO":
            pass
    assert [str(path) for path in (data / "backups").iterdir()] == [record.backup]
