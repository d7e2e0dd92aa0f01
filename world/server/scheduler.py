"""The one task that touches the world. Every other task leaves it something to do."""

import math
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

import trio

from world.core.store import StoreError
from world.server.hall import Hall
from world.server.lookout import Lookout
from world.server.session import Detour, Link, NoSocket, Session
from world.server.shares import Payer
from world.server.studio import Studio
from world.server.turns import Turns

T = TypeVar("T")

_MOST_ROUNDS_OF_GATHERING = 32
# From a socket that is readable to a request in a session, by way of a library, with a pass or two to spare.
_PASSES_TO_READ_A_MESSAGE = 7
_SHORT_TURN_S, _LONG_SLEEP_S = 0.002, 0.001


class Scheduler:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self.settings = hall.settings
        self.shares = hall.shares
        self.lookout = Lookout()
        self.now_s = trio.lowlevel.current_clock().current_time
        """`trio.current_time`, at a third of the cost."""
        self._turns = Turns(hall, self.now_s)
        self._turns.hears_a_light_user = self._hears_a_light_user
        self._questions: list[Callable[[], None]] = []
        self._arrivals = self._arrivals_before_turn = 0
        self._sleep: trio.CancelScope | None = None
        self._is_stopping = False

    def admit(self, link: Link, is_operator: bool) -> Session:
        return self._hall.admit(link, is_operator)

    def receive(self, session: Session, data: str | bytes) -> None:
        # Nobody's turn is put off in order to gather more of a flood.
        self._arrivals += self._turns.receive(session, data)
        if self._sleep:
            self._sleep.cancel()

    def hang_up(self, session: Session) -> None:
        self._turns.hang_up(session)
        self._wake()

    async def ask(self, question: Callable[[Hall], T]) -> T:
        """Reads the world in the scheduler's task, straight after a commit. A question changes nothing.

        It goes ahead of everything and is charged to nobody, so it is for what costs next to nothing.
        """
        reply: Future[T] = Future()
        is_answered = trio.Event()
        self._questions += [partial(self._fulfil, reply, question), is_answered.set]
        self._wake()
        await is_answered.wait()
        return reply.result()

    async def ask_as(self, payer: Payer, question: Callable[[Hall], T]) -> T:
        """Reads the world in a payer's turn, and at their cost. Raises `OverShare` in place of waiting."""

        def within_share(hall: Hall) -> T:
            hall.shares.require_within(payer, trio.current_time())
            return question(hall)

        self.shares.require_within(payer, trio.current_time())
        session = Session(NoSocket(), False, None, lambda _: None)
        session.charged_to = payer
        return await self.do(session, within_share)

    async def do(self, session: Session, request: Callable[[Hall], T]) -> T:
        """Changes the world in a session's turn, like one of its messages. Returns once that is on disk."""
        reply: Future[T] = Future()
        is_committed = trio.Event()

        def job() -> None:
            self._fulfil(reply, request)
            self._questions.append(is_committed.set)

        self._turns.receive(session, job)
        self._wake()
        await is_committed.wait()
        return reply.result()

    async def send_detours_to(self, studio: Studio) -> None:
        """Runs for ever."""

        async def make(session: Session, detour: Detour) -> None:
            await studio.make(detour, session.payer)
            self._turns.welcome_back(session)
            self._wake()

        try:
            async with trio.open_nursery() as nursery:
                self._turns.send_away = lambda session, detour: nursery.start_soon(make, session, detour)
                await trio.sleep_forever()
        finally:
            self._turns.send_away = None

    def stop(self) -> None:
        self._is_stopping = True
        self._wake()

    async def run(self) -> None:
        """Returns, with the clock on disk, after `stop`. Raises `StoreError` with nothing more said."""
        began_s = -math.inf
        while not self._is_stopping:
            due_s = -math.inf if self._questions else self._turns.next_due_s()
            now_s, arrivals = self.now_s(), self._arrivals
            if due_s <= now_s:
                await trio.lowlevel.checkpoint()
            elif self._turns.gathers_until_s > now_s:
                await trio.sleep_until(self._turns.gathers_until_s)
            else:
                await self._sleep_until(due_s)
            # Other tasks may be in the middle of something, unless they have just had time to spare.
            is_pressed = now_s - began_s > _SHORT_TURN_S and self.now_s() - now_s < _LONG_SLEEP_S
            is_busy = is_pressed or due_s <= now_s or self._arrivals != arrivals
            await self._gather(with_other_tasks=is_busy)
            began_s, self._arrivals_before_turn = self.now_s(), self._arrivals
            self._turns.take()
            questions, self._questions = self._questions, []
            for put in questions:
                put()
        self._turns.take_last()

    def _fulfil(self, reply: Future[T], work: Callable[[Hall], T]) -> None:
        try:
            reply.set_result(work(self._hall))
        except StoreError:
            raise
        except Exception as fault:
            reply.set_exception(fault)

    def _wake(self) -> None:
        self._arrivals += 1
        if self._sleep:
            self._sleep.cancel()

    async def _sleep_until(self, due_s: float) -> None:
        with trio.CancelScope(deadline=due_s) as self._sleep:
            await self.lookout.wait_for_input()
        self._sleep = None

    def _hears_a_light_user(self) -> bool:
        arrivals = self._arrivals
        self.lookout.read()
        return self._arrivals != arrivals

    async def _gather(self, *, with_other_tasks: bool) -> None:
        """Lets connections hand over what has already reached them, so that it all shares one commit."""
        self.lookout.read()
        for _ in range(_PASSES_TO_READ_A_MESSAGE if self._turns.makes_way() else 0):
            if self._arrivals != self._arrivals_before_turn:
                break
            await trio.lowlevel.checkpoint()
            self.lookout.read()
        for _ in range(_MOST_ROUNDS_OF_GATHERING):
            arrivals = self._arrivals
            if with_other_tasks:
                # Trio runs tasks in any order, so one pass may go by without a busy one having had its go.
                await trio.lowlevel.checkpoint()
                await trio.lowlevel.checkpoint()
            self.lookout.read()
            if self._arrivals == arrivals:
                return
