"""The scheduler's work, one turn at a time: events, requests, one commit, and only then any answer."""

import math
from collections.abc import Callable
from typing import Final

from protocol.values import OwnerId
from world.core.records import Event
from world.rules.accounts import answerable_for
from world.rules.crossing import SEARCH_EVENT
from world.server.debts import Debts
from world.server.dispatch import answer
from world.server.hall import Hall
from world.server.motion_shares import MotionShares
from world.server.rush import GATHERING_S, HOLDING_S, Rush
from world.server.session import Detour, Job, Session
from world.server.shares import BYTE_S, Payer
from world.server.waiting_line import WaitingLine

# Events get this long in a turn, and then so do requests. It bounds how much is uncommitted,
# and how long sockets go unattended.
_SHARE_S = 0.005
# Long enough for the light users' requests that were gathered for one turn.
_RUSHED_SHARE_S = 0.015
# While light users are about, heavy ones get this long in a turn, or until a light one's request arrives.
_HEAVY_SHARE_S = 0.001
_ABOUT_S = 1.0
# A light user's answer does not wait for a heavy user's work, unless that has itself waited this long.
# It then has a whole share, so that a crowd cannot starve somebody who is loading a town.
_LONGEST_PASSED_OVER_S = 0.02
# In a crowd, an event may wait this long for a request or another event, to share its commit and its writes.
# It still happens at its own tick.
_CROWD, _LONGEST_EVENT_WAIT_S = 50, 0.01
# No piece of work takes this long. The rest was a stopped process or a stalled disk, which is nobody's doing.
_MOST_CHARGED_S = 5
_FINISHED: Final = False


class Turns:
    def __init__(self, hall: Hall, monotonic_s: Callable[[], float]) -> None:
        self.hall = hall
        self.send_away: Callable[[Session, Detour], None] | None = None
        """Has a detour made in another process, and then calls `welcome_back`. Without it, they are made here."""
        self.hears_a_light_user: Callable[[], bool] = lambda: False
        """Reads the sockets, between two pieces of heavy work."""
        self.gathers_until_s = -math.inf
        """Whatever arrives or falls due before then may wait until then."""
        self._monotonic_s = monotonic_s
        self._rush = Rush()
        self._line = WaitingLine(self._may_go_s)
        self._debts = Debts()
        self._motions = MotionShares(hall.world, hall.shares.share)
        self._leaving: dict[Session, None] = {}
        self._last_light: tuple[Payer | None, float] = (None, -math.inf)
        self._passed_over_since_s = math.inf
        hall.world.searches.rest_s = self._rest_s

    def receive(self, session: Session, data: str | bytes | Job) -> bool:
        """Whether it comes from a light user."""
        payer, now_s = session.payer, self._monotonic_s()
        session.receive(data)
        self._debts.note_active(payer, now_s)
        self._rush.note_request(payer, now_s)
        if session.has_hung_up or session.is_away:
            self._place(session)
        else:
            self._line.join(session, payer)
        return not self.hall.shares.is_heavy(payer, now_s)

    def hang_up(self, session: Session) -> None:
        """What it has already sent is still carried out, unless that would have to wait for its share."""
        session.has_hung_up = True
        self._place(session)

    def welcome_back(self, session: Session) -> None:
        session.is_away = False
        self._place(session)

    def makes_way(self) -> bool:
        """Whether heavy users have been passed over or cut short for the sake of light ones."""
        return self._passed_over_since_s < math.inf

    def next_due_s(self) -> float:
        """When there is next something to do, on the monotonic clock. Infinite for a world at rest."""
        request_s = -math.inf if self._leaving else self._line.next_due_s(self.hall.now_s)
        if self.hall.owes_anybody and self.gathers_until_s > -math.inf:
            request_s = min(request_s, self.gathers_until_s)
        event = self.hall.world.schedule.first()
        if event is None:
            return request_s
        wait_s = _LONGEST_EVENT_WAIT_S if len(self.hall.sessions) >= _CROWD else 0
        return min(request_s, self.hall.pace.when_s(event.ticks) + wait_s)

    def take(self) -> None:
        self._run_events()
        is_rushed = self.hall.now_s < self._rush.until_s
        self.gathers_until_s = self.hall.now_s + GATHERING_S if is_rushed else -math.inf
        self._run_requests(_RUSHED_SHARE_S if is_rushed else _SHARE_S)
        self.hall.commit_then_speak(HOLDING_S if is_rushed else 0)

    def take_last(self) -> None:
        self._run_events()
        self.hall.world.commit(even_the_time=True)
        self.hall.commit_then_speak()

    def _run_events(self) -> None:
        hall, world = self.hall, self.hall.world
        hall.now_s = now_s = self._monotonic_s()
        ticks = hall.pace.ticks_at(now_s)
        while (event := world.schedule.first()) and event.ticks <= ticks:
            if now_s - hall.now_s > _SHARE_S:
                return
            if not self._motions.puts_off(event, now_s):
                self._run_event(event, now_s)
            now_s = self._monotonic_s()
        world.advance(ticks)

    def _run_event(self, event: Event, began_s: float) -> None:
        world = self.hall.world
        search = world.searches.get(event.entity) if event.kind == SEARCH_EVENT else None
        world.advance(event.ticks, most_events=1)
        now_s = self._monotonic_s()
        began_s = max(began_s, now_s - _MOST_CHARGED_S)
        if search:
            self.hall.shares.charge(self._payer_for(search.owner), now_s - began_s, now_s)
        else:
            self._motions.charge(event, now_s - began_s, now_s)

    def _run_requests(self, share_s: float) -> None:
        shares = self.hall.shares
        began_s = self._monotonic_s()
        self._debts.settle(began_s)
        light, now_s = self._serve(
            lambda payer: not shares.is_heavy(payer, began_s), began_s, began_s + share_s
        )
        if light is not None:
            self._last_light = light, now_s
        last_light, last_light_s = self._last_light
        if last_light and now_s - last_light_s < _ABOUT_S and not shares.is_heavy(last_light, now_s):
            is_overdue = now_s - self._passed_over_since_s >= _LONGEST_PASSED_OVER_S
            if light is None or is_overdue:
                _, now_s = self._serve(
                    lambda payer: shares.is_heavy(payer, began_s),
                    now_s,
                    now_s + (_SHARE_S if is_overdue else _HEAVY_SHARE_S),
                    gives_way=not is_overdue,
                )
                self._passed_over_since_s = math.inf
            is_anybody_waiting = self._line.next_due_s(now_s) <= now_s
            self._passed_over_since_s = (
                min(self._passed_over_since_s, now_s) if is_anybody_waiting else math.inf
            )
        else:
            self._passed_over_since_s = math.inf
            self._serve(lambda _: True, now_s, began_s + _SHARE_S)

    def _serve(
        self, is_wanted: Callable[[Payer], bool], now_s: float, until_s: float, *, gives_way: bool = False
    ) -> tuple[Payer | None, float]:
        """Who was served last, and the time."""
        last = None
        while now_s <= until_s:
            if self._leaving:
                session, _ = self._leaving.popitem()
                if not session.has_work:
                    self.hall.dismiss(session)
                    self._debts.forget(session.payer)
                now_s = self._monotonic_s()
            elif next_up := self._line.take(now_s, is_wanted):
                now_s, last = self._do_one_piece(next_up, now_s), next_up
                if gives_way and self.hears_a_light_user():
                    break
            else:
                break
        return last.payer if last else None, now_s

    def _do_one_piece(self, session: Session, began_s: float) -> float:
        payer, told_bytes = session.payer, session.told_bytes
        # It may have been signed out while it waited.
        if session.has_work:
            work = session.unfinished or answer(self.hall, session, session.take_message())
            detour = next(work, _FINISHED)
            session.unfinished = None if detour is _FINISHED else work
            if isinstance(detour, Detour) and self.send_away:
                session.is_away = True
                self.send_away(session, detour)
        now_s = self._monotonic_s()
        began_s = max(began_s, now_s - _MOST_CHARGED_S)
        self._debts.charge(payer, began_s, now_s)
        if session.payer != payer:
            self._debts.forget(payer)
            self._debts.note_active(session.payer, now_s)
        self.hall.shares.charge(payer, now_s - began_s + (session.told_bytes - told_bytes) * BYTE_S, now_s)
        self._place(session)
        return now_s

    def _place(self, session: Session) -> None:
        if session.has_hung_up and self._within_share_s(session) > self._monotonic_s():
            # Or connecting, sending and leaving would heap up messages without end.
            session.stop_listening()
        if session.is_away:
            return
        if session.has_work:
            self._line.join(session, session.payer)
        elif session.has_hung_up:
            self._line.leave(session)
            self._leaving[session] = None

    def _may_go_s(self, session: Session, payer: Payer) -> float:
        free_of_debt_s = self._debts.may_go_s(payer)
        within_share_s = self.hall.shares.may_go_s(payer) if session.has_a_share else free_of_debt_s
        return within_share_s if within_share_s > free_of_debt_s else free_of_debt_s

    def _within_share_s(self, session: Session) -> float:
        return self.hall.shares.may_go_s(session.payer) if session.has_a_share else -math.inf

    def _rest_s(self, owner: OwnerId) -> float:
        return max(0.0, self.hall.shares.may_go_s(self._payer_for(owner)) - self.hall.now_s)

    def _payer_for(self, owner: OwnerId) -> Payer:
        return answerable_for(self.hall.world, owner)
