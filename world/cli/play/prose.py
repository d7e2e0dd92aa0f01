"""Places, items and news, in words."""

import re
from collections import Counter
from collections.abc import Iterator

from protocol.components import Item
from protocol.messages import Chat
from protocol.places import ExitSnapshot, PlaceSnapshot
from protocol.snapshots import PromptSnapshot
from protocol.values import ChatScope
from world.cli.play.words import listed

_AN_ID = re.compile(r" \([0-9a-f-]{36}\)")
HELP = (
    "look                     describe where you are",
    "go PLACE                 a room, exit, building, person or direction; or run PLACE",
    "examine THING            look closely, or read",
    "take ITEM, take all      pick up what lies here",
    "drop ITEM [on PLACE]     put it down",
    "use THING                also open THING and close THING",
    "inventory                what you carry",
    "exits, map               the ways out; the building's rooms",
    "say WORDS                to those nearby; also shout WORDS and tell NAME WORDS",
    "answer CHOICE [VALUE]    reply to a question",
    "stop, help, quit",
)


def spaced(name: str) -> str:
    return name.replace("_", " ")


def sentence(text: str) -> str:
    """For the server's refusals, which start small, give ids and may run to several lines."""
    text = _AN_ID.sub("", "; ".join(text.splitlines()))
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


def heading(place: PlaceSnapshot) -> str:
    return f"{place.title} ({place.building_name})" if place.room else "Outside"


def description(place: PlaceSnapshot) -> Iterator[str]:
    if place.description:
        yield place.description
    doors = {way.door_feature for way in place.exits}
    things = Counter(it.title for it in place.features if it.name not in doors)
    things.update(it.name for it in place.occupants if not it.is_person)
    if things:
        yield f"You see: {', '.join(name + f' ({n})' * (n > 1) for name, n in things.items())}."
    for spot in place.placements:
        if items := [stack(it.item) for it in place.lying if it.placement == spot.name]:
            yield f"At {spot.title}: {', '.join(items)}."
    if people := [it.name for it in place.occupants if it.is_person]:
        yield f"{listed(people)} {'is' if len(people) == 1 else 'are'} here."
    yield from ways(place)


def ways(place: PlaceSnapshot) -> Iterator[str]:
    if place.room:
        yield f"Exits: {', '.join(map(_way, place.exits)) or 'none'}."
    if place.nearby:
        buildings = (f"{it.name} ({it.distance_meters:.0f} m {it.bearing})" for it in place.nearby)
        yield f"Buildings: {', '.join(buildings)}."
    elif not place.room:
        yield f"No building with rooms is in sight. You are at {place.position.x:.0f}, {place.position.z:.0f}."


def _way(way: ExitSnapshot) -> str:
    door = f", {way.door}" if way.door else ""
    return f"{way.bearing} to {way.to_title} ({spaced(way.name)}{door})"


def rooms(place: PlaceSnapshot) -> Iterator[str]:
    yield f"{place.building_name}:"
    for room in place.rooms:
        beside = [way.bearing for way in place.exits if way.to == room.name]
        notes = ["you are here"] if (room.building, room.name) == (place.building, place.room) else beside
        yield f"  {room.title}" + "".join(f" ({note})" for note in notes[:1])


def stack(item: Item) -> str:
    return item.name if item.quantity == 1 else f"{item.name} ({item.quantity:,})"


def spoken(chat: Chat) -> str:
    # Marked, since anybody can give a machine a person's name.
    speaker = f"[{chat.from_name}]" if chat.entity else chat.from_name
    verb = {ChatScope.LOCAL: "says", ChatScope.PUBLIC: "shouts"}.get(chat.scope, f"tells {chat.to_name}")
    return f'{speaker} {verb}, "{chat.text}"'


def question(prompt: PromptSnapshot) -> Iterator[str]:
    yield f"[{prompt.from_name}] {' '.join(prompt.question.splitlines())}"
    if prompt.needs or [option.label for option in prompt.options] != ["OK"]:
        yield "  " + "   ".join(f"{number}. {it.label}" for number, it in enumerate(prompt.options, 1))
        yield f"  Type: answer NUMBER {', '.join(need.label.upper() for need in prompt.needs)}".rstrip()
