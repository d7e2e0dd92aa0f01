"""Who may register, and how much guessing one connection may do."""

import logging
import math
from weakref import WeakKeyDictionary

from protocol.limits import MAX_NAME_CHARS
from protocol.messages import Hello
from world.core.outcome import Refusal
from world.core.world import World
from world.rules.accounts import SignIn, account_with_token, sign_in
from world.rules.invites import use_invite
from world.server.address_rates import AddressQuotas
from world.server.framing import CloseCode
from world.server.session import Session
from world.server.settings import Registration, Settings
from world.server.sparing_log import SparingLog

log = logging.getLogger(__name__)

MOST_WRONG_GUESSES = 10

_HOUR_S = 3600
_CLOSED = "registration is closed; ask this world's operator for an account, and sign in with its Token"
_BY_INVITE = "registration is by invitation; ask this world's operator for an Invite, or sign in with a Token"


class _WrongInvite(Refusal):
    pass


class Registrar:
    def __init__(self, world: World, settings: Settings) -> None:
        self._world = world
        self._settings = settings
        self._registrations = AddressQuotas(settings.limits.registrations_per_hour, _HOUR_S)
        self._wrong_guesses: WeakKeyDictionary[Session, int] = WeakKeyDictionary()
        self._arrivals = SparingLog(log, per_second=1, burst=200)
        self._refusals = SparingLog(log)

    def sign_in(self, session: Session, hello: Hello, fresh_token: str, now_s: float) -> SignIn | None:
        """None for a spectator. Raises `Refusal`."""
        try:
            signed_in = sign_in(self._world, hello, fresh_token, lambda: self._admit(session, hello, now_s))
        except Refusal as refusal:
            # Another account's token is no guess: a client with several accounts tries each of its own.
            if isinstance(refusal, _WrongInvite) or (
                hello.token and not account_with_token(self._world, hello.token)
            ):
                self._note_wrong_guess(session, now_s)
            raise
        if signed_in:
            if signed_in.was_registered and session.address is not None:
                self._registrations.use(session.address, now_s)
            self._arrivals.write(
                now_s,
                logging.INFO,
                "registered" if signed_in.was_registered else "signed in",
                account=signed_in.account.name,
                address=session.address,
                client=hello.client_name[:MAX_NAME_CHARS],
            )
        return signed_in

    def _admit(self, session: Session, hello: Hello, now_s: float) -> None:
        settings = self._settings
        if settings.registration is Registration.CLOSED:
            raise Refusal(_CLOSED)
        if settings.registration is Registration.INVITE:
            if not hello.invite:
                raise Refusal(_BY_INVITE)
            try:
                use_invite(self._world, hello.invite)
            except Refusal as refusal:
                raise _WrongInvite(str(refusal)) from None
        if session.address is None or not settings.rate_limits:
            return
        if wait_s := self._registrations.wait_s(session.address, now_s):
            limit = "limits.registrations_per_hour"
            self._refusals.write(
                now_s, logging.WARNING, "refused a registration", limit=limit, address=session.address
            )
            raise Refusal(
                f"too many registrations from your address: the limit is {settings.limits.registrations_per_hour:,} "
                f"an hour ({limit}); try again in {math.ceil(wait_s / 60)} min"
            )

    def _note_wrong_guess(self, session: Session, now_s: float) -> None:
        self._wrong_guesses[session] = guesses = self._wrong_guesses.get(session, 0) + 1
        if guesses > MOST_WRONG_GUESSES and self._settings.rate_limits:
            self._refusals.write(
                now_s,
                logging.WARNING,
                "closed a connection",
                limit="wrong guesses",
                address=session.address,
            )
            reason = f"too many wrong tokens or invites: the limit is {MOST_WRONG_GUESSES} on one connection"
            session.cut_off(CloseCode.POLICY_VIOLATION, reason)
