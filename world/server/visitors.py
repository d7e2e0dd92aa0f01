"""Those who act through tools and hold no socket. Each account has one session, until it has been idle a while."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache

import trio
from wsproto.frame_protocol import FrameProtocol

from protocol import messages
from protocol.codec import decode_server_message
from protocol.snapshots import AgentSummary, ConnectedPlayer, ServerMetricsSnapshot
from world.agents.employing import brains_of
from world.agents.thoughts import summaries
from world.core.outcome import Actor, Refusal
from world.core.records import Account, Agent
from world.rules.accounts import answerable_for, why_signed_out
from world.server.dispatch import too_many_messages
from world.server.greeting import players_seen_by
from world.server.hall import Hall
from world.server.handlers import HANDLERS
from world.server.metrics import measure
from world.server.scheduler import Scheduler
from world.server.session import Session
from world.server.studio import Studio
from world.tools.kit import Away, Pause, Reply, Run, Visit

IDLE_S = 600
MOST_CALLS_AT_ONCE = 16
LINES_KEPT = 50
CLIENT_NAME = "mcp"


class Visitor:
    """A session's link, and the company that its tools keep."""

    def __init__(self, hall: Hall, account: Account | Agent | None, address: str | None = None) -> None:
        self.hall = hall
        self.session: Session = hall.admit(self, is_operator=False)
        self.session.address = address
        if account:
            self.session.charged_to = answerable_for(hall.world, account.owner)
        self.heard: deque[messages.Chat] = deque(maxlen=LINES_KEPT)
        self.crossed: deque[messages.Threshold] = deque(maxlen=LINES_KEPT)
        self.has_news = trio.Event()
        self.calls = 0
        self.closed_because: str | None = None
        self.leaves_s = hall.now_s + IDLE_S
        self._account = account

    def sign_in(self) -> None:
        """Coming back changes the world, so it waits for the session's first turn."""
        if isinstance(self._account, Agent):
            # It is not a player, and it is always there.
            self.session.actor, self.session.rate_limit = Actor(self._account.owner), None
        elif self._account:
            # A caller's token was checked at the door, which may have been some turns ago.
            account = self.hall.world.store.account(self._account.id) or self._account
            if reason := why_signed_out(account, self._account.token_hash) or self.closed_because:
                raise Refusal(reason)
            if not self.session.has_said_hello:
                self.hall.sign_in(self.session, account)
                self.session.client_name, self.session.has_said_hello = CLIENT_NAME, True

    def serves(self, account: Account | Agent | None) -> bool:
        """Not once it has been signed out, and not a caller with another token."""
        if isinstance(account, Account) and isinstance(self._account, Account):
            return not self.closed_because and account.token_hash == self._account.token_hash
        return True

    def send(self, frames: Sequence[bytes]) -> None:
        for message in map(_message_in, frames):
            if isinstance(message, messages.Chat) and (
                message.entity or message.from_ != self.session.actor.owner
            ):
                self.heard.append(message)
            elif isinstance(message, messages.Threshold) and (message.text or message.relocated):
                self.crossed.append(message)
        self.has_news.set()
        self.has_news = trio.Event()

    def close(self, code: int, reason: str) -> None:
        self.closed_because = reason
        self.has_news.set()

    def resume_reading(self) -> None:
        """Its calls are limited in number, so it never fills its session."""

    def real_s(self) -> float:
        return self.hall.now_s

    def players(self) -> Sequence[ConnectedPlayer]:
        return players_seen_by(self.hall, self.session)

    def agents(self) -> Sequence[AgentSummary]:
        return summaries(self.hall.world)

    def brains(self) -> Sequence[str]:
        return brains_of(self.hall.world)

    def metrics(self) -> ServerMetricsSnapshot:
        return measure(self.hall)

    def submit(self, message: messages.ChatSend | messages.SimulationControl) -> None:
        HANDLERS[type(message)](self.hall, self.session, message)


class Visitors:
    def __init__(self, scheduler: Scheduler, studio: Studio) -> None:
        self._scheduler = scheduler
        self._studio = studio
        self._present: dict[str | None, Visitor] = {}
        """By owner, or by address for those who have no token."""
        self._sleep = trio.CancelScope()

    async def call(
        self,
        account: Account | Agent | None,
        is_operator: bool,
        begin: Callable[[Visit], Run],
        has_left: trio.Event | None = None,
        address: str | None = None,
    ) -> Reply:
        """Raises `Refusal`. Callers with no account share one session for each address, which can only look.

        Once `has_left` is set, the tool takes no further step.
        """
        has_left = trio.Event() if has_left is None else has_left
        visitor = await self._scheduler.ask(lambda hall: self._admit(hall, account, address))
        if visitor.calls >= MOST_CALLS_AT_ONCE:
            who = "an account" if account else "an address with no token"
            raise Refusal(f"{who} may have {MOST_CALLS_AT_ONCE} calls under way; wait for one to end")
        visitor.calls += 1
        try:
            run = begin(Visit(visitor.hall.world, Actor(account.owner if account else None), visitor))
            return await self._drive(visitor, run, is_operator and account is not None, has_left)
        finally:
            visitor.calls, visitor.leaves_s = visitor.calls - 1, trio.current_time() + IDLE_S

    async def dismiss_the_idle(self) -> None:
        """Runs for ever, and wakes only when somebody's time is up."""
        while True:
            soonest_s = min((each.leaves_s for each in self._present.values()), default=math.inf)
            with trio.CancelScope(deadline=soonest_s) as self._sleep:
                await trio.sleep_forever()
            for owner, visitor in list(self._present.items()):
                if visitor.calls:
                    visitor.leaves_s = trio.current_time() + IDLE_S
                elif visitor.leaves_s <= trio.current_time():
                    self._scheduler.hang_up(self._present.pop(owner).session)

    def _admit(self, hall: Hall, account: Account | Agent | None, address: str | None) -> Visitor:
        owner = account.owner if account else address
        if owner in self._present and not self._present[owner].serves(account):
            outdated = self._present.pop(owner)
            outdated.closed_because = outdated.closed_because or "this account's token has been replaced"
            self._scheduler.hang_up(outdated.session)
        if owner not in self._present:
            self._present[owner] = Visitor(hall, account, address)
            self._sleep.cancel()
        self._present[owner].leaves_s = hall.now_s + IDLE_S
        return self._present[owner]

    async def _drive(self, visitor: Visitor, run: Run, is_operator: bool, has_left: trio.Event) -> Reply:
        """The tool's own code runs in the session's turns, and whatever it yields is done in between."""
        session, result = visitor.session, None
        if session.rate_limit and not session.rate_limit.admits(trio.current_time()):
            raise Refusal(too_many_messages(self._scheduler.settings.limits))

        def resume(_: Hall) -> tuple[Away | Pause | Reply, trio.Event]:
            visitor.sign_in()
            session.is_local = is_operator
            try:
                return run.send(result), visitor.has_news
            except StopIteration as finished:
                return finished.value, visitor.has_news

        while not has_left.is_set():
            step, has_news = await self._scheduler.do(session, resume)
            if isinstance(step, Reply):
                return step
            result = None
            if isinstance(step, Away):
                result = await self._studio.run(step.work, *step.arguments, asker=session.payer)
            elif step.real_s:
                with trio.move_on_after(step.real_s):
                    await _either(has_news, has_left)
        raise Refusal("the caller has gone")


@lru_cache(maxsize=LINES_KEPT)
def _message_in(frame: bytes) -> messages.ServerMessage | None:
    """Every visitor hears a public line, and keeps it. They share one reading of it."""
    reader = FrameProtocol(client=True, extensions=[])
    reader.receive_bytes(frame)
    return decode_server_message(str(next(reader.received_frames()).payload))


async def _either(*events: trio.Event) -> None:
    async def end_with(event: trio.Event) -> None:
        await event.wait()
        nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        for event in events:
            nursery.start_soon(end_with, event)
