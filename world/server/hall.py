"""A world together with the clients that are in it."""

import logging

from protocol.messages import ServerMessage, SimulationState
from protocol.snapshots import SimulationStateSnapshot
from world.core.store import StoreError
from world.core.world import World
from world.server.framing import CloseCode, message_frame
from world.server.pace import Pace
from world.server.rate_limit import RateLimit
from world.server.session import Link, Session
from world.server.streaming import Streaming

log = logging.getLogger(__name__)


class Hall:
    def __init__(self, world: World, now_s: float, limits_rates: bool) -> None:
        self.world = world
        self.streaming = Streaming(world)
        self.sessions: dict[str, Session] = {}
        self.pace = Pace(world.now, now_s, world.speed)
        self.now_s = now_s
        """When this turn began, on the monotonic clock."""
        self._limits_rates = limits_rates
        self._owed: list[Session] = []

    @property
    def simulation(self) -> SimulationStateSnapshot:
        return SimulationStateSnapshot(self.world.now, self.world.speed, len(self.world.schedule))

    def admit(self, link: Link, is_operator: bool) -> Session:
        rate_limit = RateLimit(self.now_s) if self._limits_rates else None
        session = Session(link, is_operator, rate_limit, self._owed.append)
        self.sessions[session.id] = session
        return session

    def dismiss(self, session: Session) -> None:
        del self.sessions[session.id]
        for chunk in sorted(session.watching):
            self.streaming.unwatch(session, chunk)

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
        """Tells watchers what has changed. Only a `StoreError` escapes."""
        try:
            self.streaming.publish()
        except StoreError:
            raise
        except Exception:
            log.exception("changes could not be published")
            # Watchers may have missed something, and must not go on believing otherwise.
            for session in self.sessions.values():
                if session.watching:
                    session.link.close(CloseCode.INTERNAL_ERROR, "a fault in the server; connect again")

    def commit_then_speak(self) -> None:
        """The one place from which anything that sessions were told leaves the server."""
        self.publish()
        self.world.commit()
        for session in self._owed:
            session.release()
        self._owed.clear()
