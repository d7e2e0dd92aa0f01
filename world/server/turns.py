"""The scheduler's work, one turn at a time: events, requests, one commit, and only then any answer."""

import math
from collections import OrderedDict
from collections.abc import Callable

from world.server.dispatch import answer
from world.server.hall import Hall
from world.server.session import Session

# Events get this long in a turn, and then so do requests. It bounds how much is uncommitted,
# and how long sockets go unattended.
_SHARE_S = 0.005
_EVENTS_AT_ONCE = 16


class Turns:
    def __init__(self, hall: Hall, monotonic_s: Callable[[], float]) -> None:
        self.hall = hall
        self._monotonic_s = monotonic_s
        self._queue: OrderedDict[Session, None] = OrderedDict()

    def receive(self, session: Session, data: str | bytes) -> None:
        session.receive(data)
        self._queue[session] = None

    def hang_up(self, session: Session) -> None:
        """What it has already sent is still carried out."""
        session.has_hung_up = True
        self._queue[session] = None

    def next_due_s(self) -> float:
        """When there is next something to do, on the monotonic clock. Infinite for a world at rest."""
        if self._queue:
            return -math.inf
        event = self.hall.world.schedule.first()
        return self.hall.pace.when_s(event.ticks) if event else math.inf

    def take(self) -> None:
        self._run_events()
        self._run_requests()
        self.hall.commit_then_speak()

    def take_last(self) -> None:
        self._run_events()
        self.hall.world.commit(even_the_time=True)
        self.hall.commit_then_speak()

    def _run_events(self) -> None:
        hall = self.hall
        hall.now_s = self._monotonic_s()
        ticks = hall.pace.ticks_at(hall.now_s)
        while not hall.world.advance(ticks, _EVENTS_AT_ONCE):
            if self._monotonic_s() - hall.now_s > _SHARE_S:
                return

    def _run_requests(self) -> None:
        until_s = self._monotonic_s() + _SHARE_S
        while self._queue:
            session, _ = self._queue.popitem(last=False)
            if session.has_work:
                self._do_one_piece(session)
            if session.has_work:
                self._queue[session] = None
            elif session.has_hung_up:
                self.hall.dismiss(session)
            if self._monotonic_s() > until_s:
                return

    def _do_one_piece(self, session: Session) -> None:
        work = session.unfinished or answer(self.hall, session, session.take_message())
        try:
            next(work)
        except StopIteration:
            session.unfinished = None
        else:
            session.unfinished = work
