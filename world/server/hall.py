"""A world together with the clients that are in it."""

import logging
from operator import attrgetter

from protocol.messages import Prompt, ServerMessage, SimulationState, SolarState
from protocol.snapshots import SimulationStateSnapshot
from protocol.values import OwnerId
from world._sending import release_each
from world.core.outcome import Actor
from world.core.rate_limit import RateLimit, RateLimits
from world.core.records import Account, Speech
from world.core.store import StoreError
from world.core.world import World
from world.rules import presence
from world.rules.accounts import why_signed_out
from world.server.framing import CloseCode, message_frame
from world.server.pace import Pace
from world.server.registrar import Registrar
from world.server.session import Link, Session
from world.server.settings import Settings
from world.server.shares import Shares
from world.server.solar import solar_of
from world.server.streaming import Streaming

log = logging.getLogger(__name__)


class Hall:
    def __init__(self, world: World, now_s: float, settings: Settings) -> None:
        self.world = world
        self.settings = settings
        world.retention = settings.journal
        self.opened_s = now_s
        self.streaming = Streaming(
            world, settings.limits.chunks_per_address if settings.rate_limits else None
        )
        self.registrar = Registrar(world, settings)
        self.sessions: dict[str, Session] = {}
        self.by_owner: dict[OwnerId, list[Session]] = {}
        """The connections of each account that has any."""
        self.pace = Pace(world.now, now_s, world.speed)
        self.now_s = now_s
        """When this turn began, on the monotonic clock."""
        self.shares = Shares(settings.limits.work_share if settings.rate_limits else None)
        self._chat_limits = RateLimits(settings.limits.chat_lines_per_second, settings.limits.chat_burst)
        self._spectators: dict[bytes, Session] = {}
        """Those that have a resume key, by that."""
        self._owed: list[Session] = []
        self._leaving: dict[Session, str] = {}
        """Those who have lost their account this turn, and why."""
        self._told_astronomy = world.props.astronomy

    @property
    def simulation(self) -> SimulationStateSnapshot:
        return SimulationStateSnapshot(self.world.now, self.world.speed, len(self.world.schedule))

    @property
    def owes_anybody(self) -> bool:
        return bool(self._owed)

    def admit(self, link: Link, is_operator: bool) -> Session:
        limits = self.settings.limits
        rate_limit = (
            RateLimit(self.now_s, limits.messages_per_second, limits.message_burst)
            if self.settings.rate_limits
            else None
        )
        session = Session(link, is_operator, rate_limit, self._owed.append)
        session.has_a_share = True
        self.sessions[session.id] = session
        return session

    def sign_in(self, session: Session, account: Account) -> None:
        owner = account.owner
        if owner not in self.by_owner:
            presence.arrive(self.world, owner)
        self._forget_spectator(session)
        session.actor, session.account = Actor(owner), account
        self.by_owner.setdefault(owner, []).append(session)

    def take_over(self, session: Session, resume_key: bytes) -> None:
        """Closes the connection that this one resumes. A key proves nothing, so it displaces no other account."""
        self._forget_spectator(session)
        session.resume_key, owner = resume_key, session.actor.owner
        own = self.by_owner[owner] if owner else ()
        for other in (self._spectators.get(resume_key), *own):
            if other and other is not session and other.resume_key == resume_key:
                other.cut_off(CloseCode.NORMAL, "a newer connection has the same ResumeKey")
                self.dismiss(other)
        if owner is None:
            self._spectators[resume_key] = session

    def dismiss(self, session: Session) -> None:
        # One that was taken over comes here again when its socket has closed.
        if self.sessions.pop(session.id, None) is None:
            return
        self._forget_spectator(session)
        for chunk in sorted(session.watching, key=attrgetter("x", "z")):
            self.streaming.unwatch(session, chunk)
        self.streaming.props.forget(session)
        owner = session.actor.owner
        # An agent's session acts for it without having signed in.
        if owner is not None and session in self.by_owner.get(owner, ()):
            self.by_owner[owner].remove(session)
            if not self.by_owner[owner]:
                del self.by_owner[owner]
                self._note_absence(owner)

    def admits_chat(self, speaker: OwnerId) -> bool:
        """By account, so that opening more connections buys no more lines."""
        return not self.settings.rate_limits or self._chat_limits.admits(speaker, self.now_s)

    def present(self) -> list[Session]:
        """Those who have said hello."""
        return [session for session in self.sessions.values() if session.has_said_hello]

    def tell_everybody(self, message: ServerMessage) -> None:
        frame = message_frame(message)
        for session in self.present():
            session.tell_framed(frame)

    def set_speed(self, speed: int) -> None:
        self.world.speed = speed
        self.pace = Pace(self.world.now, self.now_s, speed)
        self.tell_everybody(SimulationState(self.simulation))

    def publish(self) -> None:
        """Tells watchers what has changed, and people what they are asked or hear. Only a `StoreError` escapes."""
        try:
            news = self.world.take_news()
            self.streaming.publish(news)
            for account in news.accounts.values():
                self._follow(account)
            for prompt in news.prompts.values():
                for session in self.by_owner.get(prompt.to, ()):
                    session.tell(Prompt(prompt.snapshot(self.world.now)))
            for speech in news.speech:
                self._deliver(speech)
            if self.world.props.astronomy != self._told_astronomy:
                self._told_astronomy = self.world.props.astronomy
                self.tell_everybody(SolarState(solar_of(self.world)))
        except StoreError:
            raise
        except Exception:
            log.exception("changes could not be published")
            # Watchers may have missed something, and must not go on believing otherwise.
            for session in self.sessions.values():
                if session.watching:
                    session.link.close(CloseCode.INTERNAL_ERROR, "a fault in the server; connect again")

    def commit_then_speak(self, holding_s: float = 0) -> None:
        """The one place from which anything that sessions were told leaves the server.

        Whoever is owed nothing but deltas is left for a later call, until they have waited `holding_s`.
        """
        self.publish()
        self.world.commit()
        self._owed[:] = release_each(self._owed, self.now_s, 0 if self._leaving else holding_s)
        if self._leaving:
            leaving, self._leaving = self._leaving, {}
            for session, reason in leaving.items():
                session.cut_off(CloseCode.POLICY_VIOLATION, reason)
                self.dismiss(session)
            self.commit_then_speak()

    def _forget_spectator(self, session: Session) -> None:
        if session.resume_key and self._spectators.get(session.resume_key) is session:
            del self._spectators[session.resume_key]

    def _note_absence(self, owner: OwnerId) -> None:
        try:
            presence.leave(self.world, owner)
        except StoreError:
            raise
        except Exception:
            log.exception("somebody's leaving could not be recorded")

    def _follow(self, account: Account) -> None:
        for session in list(self.by_owner.get(account.owner, ())):
            assert session.account is not None
            if reason := why_signed_out(account, session.account.token_hash):
                session.stop_listening()
                self._leaving[session] = reason
            session.account = account

    def _deliver(self, speech: Speech) -> None:
        frame = message_frame(speech.line)
        for hearer in self._audience_of(speech):
            if speech.reaches(hearer.actor):
                hearer.tell_framed(frame)

    def _audience_of(self, speech: Speech) -> list[Session]:
        if speech.audience is None:
            return self.present()
        # Finding it may read chunks, which is not worth doing in an empty hall.
        owners = speech.audience() if self.by_owner else ()
        return [session for owner in owners for session in self.by_owner.get(owner, ())]
