"""The server's tasks, from start to stop."""

import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from pathlib import Path

import trio

from world.core.store import StoreError
from world.core.world import World
from world.server.backing_up import back_up_on_schedule
from world.server.collecting import collecting_sparingly
from world.server.connections import Connections
from world.server.framing import CloseCode
from world.server.hall import Hall
from world.server.listening import listen
from world.server.operator_channel import OperatorChannel, listening_for_orders
from world.server.routes import make_app
from world.server.scheduler import Scheduler
from world.server.settings import Settings
from world.server.studio import Studio
from world.server.supervising import keep_going
from world.server.visitors import Visitors
from world.storage.import_folders import clear_abandoned_imports

OutsideBrains = Callable[[Scheduler, Visitors], Awaitable[None]]
"""Thinks for agents, for as long as the server runs."""

_FAREWELL_S = 1.0


async def serve(
    world: World,
    data: Path,
    settings: Settings,
    announce: Callable[[str], None],
    brains: Sequence[OutsideBrains] = (),
) -> None:
    """Runs until SIGINT or SIGTERM. Raises `ListeningError`, or `StoreError` if the disk fails."""
    clear_abandoned_imports(data)
    listeners, url = await listen(settings.host, settings.port)
    scheduler = Scheduler(Hall(world, trio.current_time(), settings))
    with (
        collecting_sparingly(),
        trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals,
        listening_for_orders(data) as orders,
    ):
        announce(url)
        async with trio.open_nursery() as nursery:
            nursery.start_soon(_stop_on_signal, signals, scheduler)
            nursery.start_soon(keep_going, OperatorChannel(orders, scheduler).run)
            nursery.start_soon(keep_going, back_up_on_schedule, scheduler, data, settings.backups)
            failure = await serve_until_stopped(scheduler, listeners, brains)
            nursery.cancel_scope.cancel()
    if failure:
        raise failure


async def serve_until_stopped(
    scheduler: Scheduler, listeners: list[trio.SocketListener], brains: Sequence[OutsideBrains] = ()
) -> StoreError | None:
    """Returns what stopped the scheduler, if it was not asked to stop, once clients have been told."""
    studio = Studio(scheduler.shares)
    visitors = Visitors(scheduler, studio)
    connections = Connections(scheduler, make_app(scheduler, studio, visitors))
    failure = None
    async with trio.open_nursery() as conversations:
        async with trio.open_nursery() as accepting:
            accepting.start_soon(connections.accept, listeners, conversations)
            accepting.start_soon(keep_going, visitors.dismiss_the_idle)
            accepting.start_soon(keep_going, scheduler.send_detours_to, studio)
            for think in brains:
                accepting.start_soon(keep_going, think, scheduler, visitors)
            try:
                await scheduler.run()
            except StoreError as error:
                failure = error
            accepting.cancel_scope.cancel()
        if failure:
            connections.close_all(CloseCode.INTERNAL_ERROR, "the server's storage failed, so it is stopping")
        else:
            connections.close_all(CloseCode.GOING_AWAY, "the server is stopping")
        conversations.cancel_scope.deadline = trio.current_time() + _FAREWELL_S
    return failure


async def _stop_on_signal(signals: AsyncIterator[int], scheduler: Scheduler) -> None:
    async for _ in signals:
        scheduler.stop()
