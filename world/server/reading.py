"""Reading a message without holding the world up. A long one is read, and its design checked, in the studio."""

from collections.abc import Generator, Mapping

from attrs import evolve, frozen

from protocol.actions import SaveBlueprint
from protocol.blueprints import AssetPart
from protocol.codec import decode_client_message
from protocol.messages import ActionRequest, ClientMessage
from protocol.problems import WireError
from world._requests import plain_request
from world.designs.limits import MAX_CHAIN_DEPTH
from world.designs.validation import CheckedDesign, check_design
from world.server.session import Detour

# Each is about 5 ms of work.
MOST_CHARS_READ_HERE, MOST_COMMAS_READ_HERE = 1024 * 1024, 3_000
MOST_WEIGHT_CHECKED_HERE = 500
_WEIGHT_OF_A_PART, _DRAWING_CHARS_TO_A_POINT = 4, 32


@frozen
class Read:
    message: ClientMessage
    checked: CheckedDesign | None = None
    """If the message saves a design that has been checked, whose `draft` is then the message's own action."""


def read_here(text: str) -> ClientMessage | None:
    """None if it is for `read_away`. Raises `WireError`."""
    if request := plain_request(text):
        return request
    if len(text) > MOST_COMMAS_READ_HERE and (
        len(text) > MOST_CHARS_READ_HERE or text.count(",") > MOST_COMMAS_READ_HERE
    ):
        return None
    message = decode_client_message(text)
    draft = _draft_in(message)
    return message if draft is None or _weight(draft) <= MOST_WEIGHT_CHECKED_HERE else None


def read_away(text: str) -> Generator[Detour, None, Read]:
    """Raises `WireError`."""
    detour = Detour(read_and_check, (text,))
    yield detour
    result: Read | WireError = detour.result()
    if isinstance(result, WireError):
        raise result
    return result


def read_and_check(text: str) -> Read | WireError:
    try:
        message = decode_client_message(text)
    except WireError as error:
        return error
    if isinstance(message, ActionRequest) and (draft := _draft_in(message)):
        checked = check_design(draft)
        return Read(evolve(message, action=checked.draft), checked)
    return Read(message)


def _draft_in(message: ClientMessage) -> SaveBlueprint | None:
    action = message.action if isinstance(message, ActionRequest) else None
    return action if isinstance(action, SaveBlueprint) else None


def _weight(draft: SaveBlueprint) -> int:
    """In path points, with its repeats made."""
    weight = sum(len(material.svg) for material in draft.visual.materials) // _DRAWING_CHARS_TO_A_POINT
    by_id = {part.id: part for part in draft.visual.parts}
    for part in draft.visual.parts:
        weight += _copies_of(part, by_id) * (_WEIGHT_OF_A_PART + len(part.path or ()))
    return weight


def _copies_of(part: AssetPart, by_id: Mapping[str, AssetPart]) -> int:
    """A repeat copies whatever hangs from it too."""
    copies = 1
    for _ in range(MAX_CHAIN_DEPTH):
        copies *= max(part.repeat.count, 1) if part.repeat else 1
        if part.parent not in by_id:
            break
        part = by_id[part.parent]
    return copies
