"""From what a client sent to its handler, or to the words that refuse it."""

import logging
from typing import NoReturn

from protocol.limits import MAX_MESSAGE_BYTES
from protocol.messages import ActionRequest, ActionResult, ChunkUnsubscribe, ClientMessage, Error, Hello
from protocol.problems import WireError
from protocol.values import RequestId
from world.core.outcome import Refusal
from world.core.store import StoreError
from world.server.framing import MOST_FRAGMENTS, OVERSIZED
from world.server.hall import Hall
from world.server.handlers import HANDLERS, action_request
from world.server.reading import read_away, read_here
from world.server.session import Job, Pieces, Session
from world.server.settings import Limits

log = logging.getLogger(__name__)


def too_many_messages(limits: Limits) -> str:
    return (
        f"too many messages: the rate limit is {limits.messages_per_second:,.10g} a second, "
        f"in bursts of {limits.message_burst:,}"
    )


def answer(hall: Hall, session: Session, data: str | bytes | Job) -> Pieces:
    """Deals with one message, yielding between the pieces of a long one. Only a `StoreError` escapes."""
    if callable(data):
        data()
        return
    request_id: RequestId | None = None
    try:
        is_too_soon = session.rate_limit is not None and not session.rate_limit.admits(hall.now_s)
        text, checked = data if isinstance(data, str) else _refuse_binary(data), None
        if (message := read_here(text)) is None:
            found = yield from read_away(text)
            message, checked = found.message, found.checked
        request_id = message.request_id if isinstance(message, ActionRequest) else None
        _check_admissible(hall, session, message, is_too_soon)
        if request_id is None:
            # Actions in a row share their deltas. Any other answer comes after them.
            hall.publish()
        if checked and isinstance(message, ActionRequest):
            yield from action_request(hall, session, message, checked)
        else:
            yield from HANDLERS[type(message)](hall, session, message) or ()
    except WireError as error:
        _refuse(hall, session, error.request_id or request_id, str(error))
    except Refusal as refusal:
        _refuse(hall, session, request_id, str(refusal))
    except StoreError:
        raise
    except Exception:
        log.exception("a message could not be answered")
        _refuse(hall, session, request_id, "this message met a fault in the server, which has been logged")


def _refuse_binary(data: bytes) -> NoReturn:
    if data == OVERSIZED:
        raise Refusal(
            f"the message is too large: the limit is {MAX_MESSAGE_BYTES >> 20} MiB, "
            f"in at most {MOST_FRAGMENTS:,} frames"
        )
    raise Refusal("the message came in a binary frame; send JSON in text frames")


def _check_admissible(hall: Hall, session: Session, message: ClientMessage, is_too_soon: bool) -> None:
    # Asking for less is never refused.
    if is_too_soon and not isinstance(message, ChunkUnsubscribe):
        raise Refusal(too_many_messages(hall.settings.limits))
    if not session.has_said_hello and not isinstance(message, Hello):
        raise Refusal(f"send hello before {message.tag}")
    if type(message) not in HANDLERS:
        raise Refusal(f"this server does not offer {message.tag}")


def _refuse(hall: Hall, session: Session, request_id: RequestId | None, words: str) -> None:
    if request_id is None:
        hall.publish()
        session.tell(Error(words))
    else:
        session.tell(ActionResult(request_id, success=False, error=words))
