"""The scheduler's work, one turn at a time: events, requests, one commit, and only then any answer."""

import math
from collections import OrderedDict
from collections.abc import Callable

from world.server.debts import Debts
from world.server.dispatch import answer
from world.server.hall import Hall
from world.server.session import Job, Session

# Events get this long in a turn, and then so do requests. It bounds how much is uncommitted,
# and how long sockets go unattended.
_SHARE_S = 0.005


class Turns:
    def __init__(self, hall: Hall, monotonic_s: Callable[[], float]) -> None:
        self.hall = hall
        self._monotonic_s = monotonic_s
        self._queue: OrderedDict[Session, None] = OrderedDict()
        self._debts = Debts()

    def receive(self, session: Session, data: str | bytes | Job) -> None:
        session.receive(data)
        self._debts.note_active(session, self._monotonic_s())
        self._queue[session] = None

    def hang_up(self, session: Session) -> None:
        """What it has already sent is still carried out."""
        session.has_hung_up = True
        self._queue[session] = None

    def next_due_s(self) -> float:
        """When there is next something to do, on the monotonic clock. Infinite for a world at rest."""
        request_s = min(map(self._debts.may_go_s, self._queue), default=math.inf)
        event = self.hall.world.schedule.first()
        return min(request_s, self.hall.pace.when_s(event.ticks) if event else math.inf)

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
        while not hall.world.advance(ticks, most_events=1):
            if self._monotonic_s() - hall.now_s > _SHARE_S:
                return

    def _run_requests(self) -> None:
        now_s = self._monotonic_s()
        until_s = now_s + _SHARE_S
        self._debts.settle(now_s)
        while now_s <= until_s and (session := self._take_next(now_s)):
            if session.has_work:
                self._do_one_piece(session)
                began_s, now_s = now_s, self._monotonic_s()
                self._debts.charge(session, began_s, now_s)
            if session.has_work:
                self._queue[session] = None
            elif session.has_hung_up:
                self.hall.dismiss(session)
                self._debts.forget(session)
                now_s = self._monotonic_s()

    def _take_next(self, now_s: float) -> Session | None:
        for session in self._queue:
            if self._debts.may_go_s(session) <= now_s:
                del self._queue[session]
                return session
        return None

    def _do_one_piece(self, session: Session) -> None:
        work = session.unfinished or answer(self.hall, session, session.take_message())
        try:
            next(work)
        except StopIteration:
            session.unfinished = None
        else:
            session.unfinished = work
