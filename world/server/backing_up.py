"""Backups on a schedule. Another process makes each, so that no client waits for it."""

import contextlib
import logging
import sys
from pathlib import Path

import trio

from world.server.scheduler import Scheduler
from world.server.settings import Backups
from world.storage import scheduled_backups
from world.storage.scheduled_backups import Series

log = logging.getLogger(__name__)

LONGEST_RETRY_S = 600.0


async def back_up_on_schedule(scheduler: Scheduler, data: Path, backups: Backups) -> None:
    if backups.every is None:
        return
    period_s = backups.every.total_seconds()
    planet_id, real_s = await scheduler.ask(
        lambda hall: (hall.world.info.planet_id, hall.world.store.real_s())
    )
    series = Series.of(planet_id, data, backups.directory)
    due_s = trio.current_time() + await trio.to_thread.run_sync(_first_wait_s, series, real_s, period_s)
    writes_copied = None
    while True:
        await trio.sleep_until(due_s)
        writes, real_s = await scheduler.ask(
            lambda hall: (hall.world.store.writes, hall.world.store.real_s())
        )
        if writes == writes_copied or await _take_next(data, series, backups.keep, real_s):
            writes_copied, due_s = writes, trio.current_time() + period_s
        else:
            due_s = trio.current_time() + min(period_s, LONGEST_RETRY_S)


def _first_wait_s(series: Series, real_s: float, period_s: float) -> float:
    """The period runs from the last backup and not from the start, or frequent restarts would get none."""
    with contextlib.suppress(OSError):
        if (newest := series.newest(real_s)) and newest.age_s >= 0:
            return period_s - newest.age_s
    return 0.0


async def _take_next(data: Path, series: Series, keep: int, real_s: float) -> bool:
    command = [sys.executable, "-P", "-m", scheduled_backups.__name__]
    command += map(str, (data, series.directory, keep, real_s))
    try:
        # In a session of its own, so that Ctrl-C reaches only the server, which then ends it.
        ended = await trio.run_process(
            command, capture_stdout=True, capture_stderr=True, check=False, start_new_session=True
        )
    except OSError as error:
        cause = str(error)
    else:
        if ended.returncode == 0:
            if name := ended.stdout.decode():
                log.info("made a scheduled backup", extra={"backup": str(series.directory / name)})
            return True
        cause = ended.stderr.decode(errors="replace").strip() or f"it ended with status {ended.returncode}"
    finally:
        with contextlib.suppress(OSError):
            series.clear_partial_files()
    log.error("a scheduled backup failed, and will be tried again", extra={"cause": cause})
    return False
