"""What is said, and who hears it. Chat is not stored."""

import contextlib
import math
import re
from collections.abc import Collection

from protocol.limits import LOCAL_CHAT_M, MAX_CHAT_CHARS
from protocol.messages import Chat, ChatSend
from protocol.problems import quoted
from protocol.values import WORLD_OWNER, ChatScope, OwnerId
from world.core.area import Area
from world.core.entity import Embodies, Entity, Mind
from world.core.outcome import Actor, Refusal
from world.core.records import Account, Agent, Speech
from world.core.tracks import triple
from world.core.world import World
from world.rules.accounts import (
    account_named,
    account_of,
    agent_of,
    answerable_for,
    body_of,
    is_muted,
    somebody_of,
)
from world.rules.authority import owner_name, require_account
from world.rules.signals import address, person, signal

_BREAKS = re.compile(r"[\t\n\v\f\r\x85\u2028\u2029]+")
# Control codes, and the marks that reorder or hide a reader's text. Joiners stay: scripts and emoji need them.
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_BLANK = re.compile(r"[\s\u200c\u200d]*")
MOST_MACHINES_HEARING = 64


def cleaned(text: str) -> str:
    return _UNSEEN.sub("", _BREAKS.sub(" ", text)).strip()


def one_line(field: str, text: str, most_chars: int = MAX_CHAT_CHARS) -> str:
    if len(text) > most_chars:
        raise Refusal(f"{field} has {len(text):,} characters, and a line is at most {most_chars}")
    if _BLANK.fullmatch(text := cleaned(text)):
        raise Refusal(f"{field} is empty")
    return text


def require_unmuted(world: World, speaker: OwnerId) -> None:
    if is_muted(world, speaker):
        raise Refusal("this account has been muted by the world's operator")


def speak(
    world: World, actor: Actor, message: ChatSend, present: Collection[OwnerId] | None = None
) -> Speech:
    """The speaker always hears their own line. Raises `Refusal`, also for a hearer who is not among `present`."""
    speaker = require_account(actor)
    require_unmuted(world, speaker)
    text, somebody = one_line("Text", message.text), somebody_of(world, speaker)
    said = message.scope, speaker, _shown_name(somebody) if somebody else speaker, text, world.wall_time()
    if message.scope == ChatScope.PUBLIC:
        return Speech(Chat(*said), lambda _: True)
    if message.scope == ChatScope.LOCAL:
        if (body := body_of(world, speaker)) is None:
            raise Refusal("a Local line is heard around your body; take_body first")
        return _heard_around(world, body, Chat(*said))
    if not message.to:
        raise Refusal("a Direct line needs To, a login name or an agent's name")
    hearer = _hearer(world, speaker, message.to, present)
    return _heard_by({speaker, hearer.owner}, Chat(*said, hearer.owner, _shown_name(hearer)))


def say_aloud(world: World, speech: Speech) -> None:
    """The nearest machines and agents that listen overhear a line, unless it is Direct."""
    world.say(speech)
    assert isinstance(speech.line, Chat)
    line, body = speech.line, body_of(world, speech.line.from_)
    heard = "chat", person(world, line.from_), line.text
    if line.to and (agent := agent_of(world, line.to)):
        words = f"{owner_name(world, line.from_)} says to you: {line.text}"
        address(world, agent, line.from_, words, *heard, True)
    if body is None or line.scope == ChatScope.DIRECT:
        return
    origin = _place_of(world, body)
    earshot = _earshot(origin)
    machines = map(world.entities.existing, world.store.machines.listening("chat", earshot.chunks()))
    ears = [(machine, machine) for machine in machines if not machine.has(Mind)]
    ears += [
        (other, world.entities.existing(other[Embodies].home))
        for other in world.entities.movers_near(earshot)
        if other.has(Embodies) and other.id != body.id
    ]
    distances = {machine.id: math.dist(origin, _place_of(world, ear)) for ear, machine in ears}
    for _, machine in sorted(ears, key=lambda each: distances[each[1].id])[:MOST_MACHINES_HEARING]:
        if distances[machine.id] <= LOCAL_CHAT_M:
            with contextlib.suppress(Refusal):
                signal(world, machine, line.from_, *heard)


def _hearer(
    world: World, speaker: OwnerId, name: str, present: Collection[OwnerId] | None
) -> Account | Agent:
    """The speaker's own agent comes first, or registering its name would catch its orders. A login name is next."""
    account, agents = account_named(world, "To", name), world.store.agents(name=name.strip())
    own = [agent for agent in agents if agent.employer == answerable_for(world, speaker)]
    if account and not own and (present is None or account.owner in present):
        return account
    agents = own or ([] if account else agents)
    if len(agents) > 1:
        raise Refusal(f"{len(agents)} agents are called {quoted(name)}, and none is yours")
    if not agents:
        raise Refusal(f"nobody called {quoted(name)} is here")
    return agents[0]


def _shown_name(somebody: Account | Agent) -> str:
    return somebody.display_name if isinstance(somebody, Account) else somebody.name


def machine_says(world: World, machine: Entity, text: str) -> None:
    """Other machines do not hear it. Nobody hears a muted owner's, and its script goes on."""
    name, text = world.entities.design(machine).name, one_line("the text", text)
    line = Chat(ChatScope.LOCAL, machine.owner, name, text, world.wall_time(), entity=machine.id)
    if not is_muted(world, machine.owner):
        world.say(_heard_around(world, machine, line))


def tell_privately(world: World, owner: OwnerId, text: str) -> None:
    """A Direct line from the world, for somebody who may be connected. An agent's goes to its employer."""
    owner = answerable_for(world, owner)
    if account := account_of(world, owner):
        said = world.info.name, cleaned(text)[:MAX_CHAT_CHARS], world.wall_time(), owner, account.display_name
        world.say(_heard_by({owner}, Chat(ChatScope.DIRECT, WORLD_OWNER, *said)))


def _heard_by(owners: set[OwnerId], line: Chat) -> Speech:
    return Speech(line, lambda hearer: hearer.owner in owners, lambda: owners)


def _heard_around(world: World, speaker: Entity, line: Chat) -> Speech:
    origin = _place_of(world, speaker)

    def reaches(hearer: Actor) -> bool:
        body = body_of(world, hearer.owner) if hearer.owner else None
        return body is not None and math.dist(origin, _place_of(world, body)) <= LOCAL_CHAT_M

    return Speech(
        line, reaches, lambda: {each.owner for each in world.entities.movers_near(_earshot(origin))}
    )


def _earshot(origin: tuple[float, float, float]) -> Area:
    x, _, z = origin
    return Area(x, z, x, z).grown(LOCAL_CHAT_M)


def _place_of(world: World, entity: Entity) -> tuple[float, float, float]:
    return triple(entity.transform_at(world.now).position)
