"""From what a client sent to its handler, or to the words that refuse it."""

import logging
from collections.abc import Iterator

from protocol.codec import decode_client_message
from protocol.limits import MAX_MESSAGE_BYTES
from protocol.messages import ActionRequest, ActionResult, ChunkUnsubscribe, ClientMessage, Error, Hello
from protocol.problems import WireError
from protocol.values import RequestId
from world.core.outcome import Refusal
from world.core.rate_limit import BURST, MESSAGES_PER_SECOND
from world.core.store import StoreError
from world.server.framing import MOST_FRAGMENTS, OVERSIZED
from world.server.hall import Hall
from world.server.handlers import HANDLERS
from world.server.session import Job, Session

log = logging.getLogger(__name__)

TOO_MANY_MESSAGES = (
    f"too many messages: the rate limit is {MESSAGES_PER_SECOND} a second, in bursts of {BURST:,}"
)


def answer(hall: Hall, session: Session, data: str | bytes | Job) -> Iterator[None]:
    """Deals with one message, yielding between the pieces of a long one. Only a `StoreError` escapes."""
    if callable(data):
        data()
        return
    request_id: RequestId | None = None
    try:
        is_too_soon = session.rate_limit is not None and not session.rate_limit.admits(hall.now_s)
        message = _read(data)
        request_id = message.request_id if isinstance(message, ActionRequest) else None
        _check_admissible(session, message, is_too_soon)
        if request_id is None:
            # Actions in a row share their deltas. Any other answer comes after them.
            hall.publish()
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


def _read(data: str | bytes) -> ClientMessage:
    if isinstance(data, str):
        return decode_client_message(data)
    if data == OVERSIZED:
        raise Refusal(
            f"the message is too large: the limit is {MAX_MESSAGE_BYTES >> 20} MiB, "
            f"in at most {MOST_FRAGMENTS:,} frames"
        )
    raise Refusal("the message came in a binary frame; send JSON in text frames")


def _check_admissible(session: Session, message: ClientMessage, is_too_soon: bool) -> None:
    # Asking for less is never refused.
    if is_too_soon and not isinstance(message, ChunkUnsubscribe):
        raise Refusal(TOO_MANY_MESSAGES)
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
