"""What is said, and who hears it. Chat is not stored."""

import math
import re
from collections.abc import Callable, Collection

from attrs import frozen

from protocol.limits import LOCAL_CHAT_M, MAX_CHAT_CHARS
from protocol.messages import Chat, ChatSend
from protocol.problems import quoted
from protocol.values import ChatScope, OwnerId
from world.core.outcome import Actor, Refusal
from world.core.tracks import triple
from world.core.world import World
from world.rules.accounts import account_named, account_of, body_of
from world.rules.authority import require_account

_BREAKS = re.compile(r"[\t\n\v\f\r\x85\u2028\u2029]+")
# Control codes, and the marks that reorder or hide a reader's text. Joiners stay: scripts and emoji need them.
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_BLANK = re.compile(r"[\s\u200c\u200d]*")


@frozen
class Speech:
    line: Chat
    reaches: Callable[[Actor], bool]


def cleaned(text: str) -> str:
    return _UNSEEN.sub("", _BREAKS.sub(" ", text)).strip()


def speak(world: World, actor: Actor, message: ChatSend, present: Collection[OwnerId]) -> Speech:
    """The speaker always hears their own line. Raises `Refusal`."""
    speaker = require_account(actor)
    if len(message.text) > MAX_CHAT_CHARS:
        raise Refusal(
            f"Text has {len(message.text):,} characters, and a chat line is at most {MAX_CHAT_CHARS}"
        )
    text, account = cleaned(message.text), account_of(world, speaker)
    if _BLANK.fullmatch(text):
        raise Refusal("Text is empty")
    said = message.scope, speaker, account.display_name if account else speaker, text, world.wall_time()
    if message.scope == ChatScope.PUBLIC:
        return Speech(Chat(*said), lambda _: True)
    if message.scope == ChatScope.LOCAL:
        return Speech(Chat(*said), _within_earshot(world, speaker))
    if not message.to:
        raise Refusal("a Direct line needs To, a login name")
    hearer = account_named(world, "To", message.to)
    if hearer is None or hearer.owner not in present:
        raise Refusal(f"nobody called {quoted(message.to)} is here")
    return Speech(
        Chat(*said, hearer.owner, hearer.display_name), lambda each: each.owner in (speaker, hearer.owner)
    )


def _within_earshot(world: World, speaker: OwnerId) -> Callable[[Actor], bool]:
    def place_of(owner: OwnerId | None) -> tuple[float, float, float] | None:
        body = body_of(world, owner) if owner else None
        return triple(body.transform_at(world.now).position) if body else None

    origin = place_of(speaker)
    if origin is None:
        raise Refusal("a Local line is heard around your body; take_body first")
    return lambda each: (
        (place := place_of(each.owner)) is not None and math.dist(origin, place) <= LOCAL_CHAT_M
    )
