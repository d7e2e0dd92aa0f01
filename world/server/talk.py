"""`chat_send`: the rules say who hears a line, and this delivers it."""

from protocol.messages import ChatSend
from world.core.outcome import Refusal
from world.rules.authority import require_account
from world.rules.chat import say_aloud, speak
from world.server.hall import Hall
from world.server.session import Session


def chat_send(hall: Hall, session: Session, message: ChatSend) -> None:
    speech = speak(hall.world, session.actor, message, hall.by_owner.keys())
    if not hall.admits_chat(require_account(session.actor)):
        limits = hall.settings.limits
        lines = f"{limits.chat_lines_per_second:,.10g} line{'s' * (limits.chat_lines_per_second != 1)}"
        raise Refusal(
            f"too much chat: the rate limit is {lines} a second, in bursts of {limits.chat_burst:,}"
        )
    with hall.world.step():
        say_aloud(hall.world, speech)
    hall.publish()
