"""Reading a message without holding the world up. A long one is read, and its design checked, in the studio."""

import io
import pickle
from collections.abc import Generator, Mapping
from typing import Any

from attrs import evolve, frozen

from protocol.actions import SaveBlueprint
from protocol.blueprints import AssetPart
from protocol.codec import decode_client_message
from protocol.messages import ActionRequest, ClientMessage
from protocol.problems import WireError
from world.designs.limits import MAX_CHAIN_DEPTH
from world.designs.validation import CheckedDesign, check_design
from world.server.session import Detour

# Each is about 5 ms of work.
MOST_CHARS_READ_HERE, MOST_COMMAS_READ_HERE = 1024 * 1024, 3_000
MOST_WEIGHT_CHECKED_HERE = 500
_WEIGHT_OF_A_PART, _DRAWING_CHARS_TO_A_POINT = 4, 32

_LONG_TUPLE, _ITEMS_IN_A_PIECE = 16, 4


@frozen
class Read:
    message: ClientMessage
    checked: CheckedDesign | None = None
    """If the message saves a design that has been checked, whose `draft` is then the message's own action."""


@frozen
class _InPieces:
    """Even unpickling the largest design would take too long in one go."""

    outline: bytes
    tuples: list[list[bytes]]


def read(text: str) -> Generator[Detour | None, None, Read]:
    """Raises `WireError`."""
    if len(text) <= MOST_CHARS_READ_HERE and text.count(",") <= MOST_COMMAS_READ_HERE:
        message = decode_client_message(text)
        draft = _draft_in(message)
        if draft is None or _weight(draft) <= MOST_WEIGHT_CHECKED_HERE:
            return Read(message)
    detour = Detour(read_and_check, (text,))
    yield detour
    result = detour.result()
    if isinstance(result, WireError):
        raise result
    found: Read = yield from _put_together(result)
    return found


def read_and_check(text: str) -> _InPieces | WireError:
    try:
        message = decode_client_message(text)
    except WireError as error:
        return error
    if isinstance(message, ActionRequest) and (draft := _draft_in(message)):
        checked = check_design(draft)
        return _take_apart(Read(evolve(message, action=checked.draft), checked))
    return _take_apart(Read(message))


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


def _take_apart(value: object) -> _InPieces:
    outline, tuples = io.BytesIO(), list[list[bytes]]()

    class Pickler(pickle.Pickler):
        def persistent_id(self, item: object) -> int | None:
            if type(item) is not tuple or len(item) < _LONG_TUPLE:
                return None
            starts = range(0, len(item), _ITEMS_IN_A_PIECE)
            tuples.append([pickle.dumps(item[start : start + _ITEMS_IN_A_PIECE]) for start in starts])
            return len(tuples) - 1

    Pickler(outline).dump(value)
    return _InPieces(outline.getvalue(), tuples)


def _put_together(pieces: _InPieces) -> Generator[None, None, Any]:
    tuples = []
    for pickles in pieces.tuples:
        items: list[object] = []
        for pickled in pickles:
            items += pickle.loads(pickled)
            yield
        tuples.append(tuple(items))

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, number: int) -> object:
            return tuples[number]

    return Unpickler(io.BytesIO(pieces.outline)).load()
