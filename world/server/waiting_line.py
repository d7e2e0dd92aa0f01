"""Who is served next. Payers take turns, and so do each one's sessions, so more connections buy nothing."""

import math
from collections import OrderedDict
from collections.abc import Callable

from world.server.session import Session
from world.server.shares import Payer


class WaitingLine:
    def __init__(self, may_go_s: Callable[[Session, Payer], float]) -> None:
        self._may_go_s = may_go_s
        self._by_payer: OrderedDict[Payer, list[Session]] = OrderedDict()
        self._places: dict[Session, Payer] = {}

    def join(self, session: Session, payer: Payer) -> None:
        """One that is already waiting keeps its place."""
        if session not in self._places:
            self._places[session] = payer
            self._by_payer.setdefault(payer, []).append(session)

    def leave(self, session: Session) -> None:
        if (payer := self._places.pop(session, None)) is not None:
            self._by_payer[payer].remove(session)
            if not self._by_payer[payer]:
                del self._by_payer[payer]

    def next_due_s(self, now_s: float) -> float:
        """Any time up to `now_s` is as good as the soonest."""
        due_s = math.inf
        for payer, sessions in self._by_payer.items():
            if (due_s := min(due_s, self._may_go_s(sessions[0], payer))) <= now_s:
                break
        return due_s

    def take(self, now_s: float, is_wanted: Callable[[Payer], bool]) -> Session | None:
        for payer, sessions in self._by_payer.items():
            if is_wanted(payer) and self._may_go_s(sessions[0], payer) <= now_s:
                session = sessions.pop(0)
                del self._places[session]
                if sessions:
                    self._by_payer.move_to_end(payer)
                else:
                    del self._by_payer[payer]
                return session
        return None
