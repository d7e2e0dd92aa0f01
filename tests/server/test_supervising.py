import trio

from tests.support.worlds import make_world
from world.server.hall import Hall
from world.server.running import serve_until_stopped
from world.server.scheduler import Scheduler
from world.server.settings import Settings


async def test_a_standing_task_that_fails_is_started_again_and_stops_nothing(autojump_clock, caplog):
    scheduler, starts_s = Scheduler(Hall(make_world(), trio.current_time(), Settings())), []

    async def brain(scheduler, _):
        starts_s.append(await scheduler.ask(lambda _: trio.current_time()))
        if len(starts_s) < 3:
            raise ZeroDivisionError
        scheduler.stop()

    assert await serve_until_stopped(scheduler, [], [brain]) is None
    assert starts_s == [0, 1, 3]
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError] * 2
