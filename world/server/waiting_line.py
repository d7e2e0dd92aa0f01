"""Who is served next. Payers take turns, and so do each one's sessions, so more connections buy nothing."""

import math
from collections import OrderedDict
from collections.abc import Callable

from world.server.session import Session
from world.server.shares import Payer


class WaitingLine:
    def __init__(self, may_go_s: Callable[[Session], float]) -> None:
        self._may_go_s = may_go_s
        self._by_payer: OrderedDict[Payer, OrderedDict[Session, None]] = OrderedDict()
        self._places: dict[Session, Payer] = {}

    def join(self, session: Session) -> None:
        """One that is already waiting keeps its place."""
        if session not in self._places:
            self._places[session] = payer = session.payer
            self._by_payer.setdefault(payer, OrderedDict())[session] = None

    def leave(self, session: Session) -> None:
        if (payer := self._places.pop(session, None)) is not None:
            del self._by_payer[payer][session]
            if not self._by_payer[payer]:
                del self._by_payer[payer]

    def next_due_s(self) -> float:
        return min((self._may_go_s(next(iter(each))) for each in self._by_payer.values()), default=math.inf)

    def take(self, now_s: float, is_wanted: Callable[[Payer], bool]) -> Session | None:
        for payer, sessions in self._by_payer.items():
            if is_wanted(payer) and self._may_go_s(session := next(iter(sessions))) <= now_s:
                self._by_payer.move_to_end(payer)
                self.leave(session)
                return session
        return None
