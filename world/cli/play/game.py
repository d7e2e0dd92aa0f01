"""One person's session: each command becomes ordinary actions, and news is shown as it comes."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import cast

import trio
from attrs import evolve

from protocol import messages
from protocol.actions import (
    Action,
    GoToRoom,
    InspectEntity,
    PickUpItem,
    PutDownItem,
    StopEntity,
    UseEntity,
)
from protocol.client import Client, Refused
from protocol.codec import component
from protocol.components import Inventory, Item
from protocol.geometry import level_distance
from protocol.places import PlaceSnapshot
from protocol.snapshots import EntitySnapshot, PlayerSnapshot
from protocol.values import ChatScope, EntityId, WorldPosition
from world.cli.play import prose
from world.cli.play.going import Walk, walk_for, walk_up_to
from world.cli.play.questions import Questions
from world.cli.play.screen import MOST_LINE_BYTES, LineTooLong, Screen
from world.cli.play.things import Thing, things_in
from world.cli.play.words import Mistake, choose, cut, parse, words_of

_ASKING_AGAIN_S = 0.1
_FOR_NEWS_S = 0.02
_LONGEST_WALK_S = 120
_MOST_TRIES = 5
_REACH_M = 2.0
_NEEDS_AN_OBJECT = ("go", "run", "examine", "take", "drop", "use", "open", "close", "say", "shout", "tell")


class Game:
    def __init__(self, client: Client, screen: Screen) -> None:
        self._client, self._screen, self._show = client, screen, screen.show
        self._body = EntityId("")
        self._questions = Questions(client, screen)
        self._is_walking = self._was_turned_away = False
        self._verbs: dict[str, Callable[[str], Awaitable[None]]] = {
            "look": self._look,
            "examine": self._examine,
            "go": self._go,
            "run": partial(self._go, run=True),
            "stop": self._stop,
            "take": self._take,
            "drop": self._drop,
            "use": self._use,
            "open": partial(self._use, opening=True),
            "close": partial(self._use, opening=False),
            "say": partial(self._speak, ChatScope.LOCAL),
            "shout": partial(self._speak, ChatScope.PUBLIC),
            "tell": self._tell,
            "answer": self._questions.answer,
            "inventory": self._inventory,
            "exits": self._exits,
            "map": self._map,
            "help": self._help,
        }

    async def play(self) -> None:
        """Until `quit`, or the end of the input."""
        greeting = self._client.bootstrap
        self._body = (await self._client.take_body()).id
        me = cast("PlayerSnapshot", greeting.player).login_name
        self._show(f'Welcome to {greeting.planet_name}, {me}. Type "help" for the commands.')
        await self._look("")
        await self._questions.ask_those_left_open()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._listen)
            while await self._take_a_turn():
                await trio.lowlevel.checkpoint()
            nursery.cancel_scope.cancel()

    async def _take_a_turn(self) -> bool:
        try:
            if not (line := (await self._screen.read()).strip()):
                return True
            verb, rest = parse(line)
            if verb == "quit":
                return False
            if verb in _NEEDS_AN_OBJECT and not rest:
                raise Mistake(f"{verb.title()} {'where' if verb in ('go', 'run') else 'what'}?")
            await self._verbs[verb](rest)
            await self._catch_up()
        except EOFError:
            return False
        except LineTooLong:
            self._show(f"That line is over {MOST_LINE_BYTES:,} bytes long.")
        except Mistake as mistake:
            self._show(str(mistake))
        except Refused as refusal:
            self._show(prose.sentence(str(refusal)))
        return True

    async def _catch_up(self) -> None:
        """A round trip and a moment, so that what a command set off is shown before the next is read."""
        await self._client.ask(messages.ClockRequest(), messages.Clock)
        await trio.sleep(_FOR_NEWS_S)

    async def _listen(self) -> None:
        while True:
            match await self._client.receive():
                case messages.Chat() as chat:
                    self._show(prose.spoken(chat))
                case messages.Prompt(prompt):
                    self._questions.ask(prompt)
                case messages.Error(words):
                    self._show(prose.sentence(words))
                case messages.Threshold() as news:
                    self._was_turned_away |= news.kind == "refused"
                    if news.text:
                        self._show(f"[{news.title}] {news.text}")
                    if news.kind == "entered" and (news.relocated or not self._is_walking):
                        self._show(f"You are now in {news.title}.")

    async def _act(self, action: Action) -> messages.ActionResult:
        result = await self._client.act(action)
        if result.prompt:
            self._questions.ask(result.prompt)
        return result

    async def _act_from_near(self, action: Action, at: WorldPosition | None) -> messages.ActionResult:
        """If it is refused from afar, walks up and tries once more."""
        try:
            return await self._act(action)
        except Refused:
            place = await self._client.describe_place()
            if at is None or level_distance(place.position, at) <= _REACH_M:
                raise
        await self._walk(walk_up_to(at, place, self._body), place)
        return await self._act(action)

    def _describe(self, place: PlaceSnapshot) -> None:
        self._show(prose.heading(place), bold=True)
        self._show(*prose.description(place))

    async def _look(self, typed: str) -> None:
        if typed:
            await self._examine(typed)
        else:
            self._describe(await self._client.describe_place())

    async def _exits(self, _: str) -> None:
        self._show(*prose.ways(await self._client.describe_place()))

    async def _map(self, _: str) -> None:
        place = await self._client.describe_place()
        self._show(*(prose.rooms(place) if place.room else prose.ways(place)))

    async def _help(self, _: str) -> None:
        self._show(*prose.HELP)

    async def _go(self, typed: str, run: bool = False) -> None:
        before = await self._client.describe_place()
        walk = evolve(walk_for(typed, before, self._body), run=run)
        asked_before = self._questions.latest
        place = await self._walk(walk, before)
        # A room or a lock that has said why needs no second telling.
        was_told = self._was_turned_away or self._questions.latest != asked_before
        has_left = (place.building, place.room) != (before.building, before.room)
        if place.on_its_way:
            self._show('You are still on your way. Type "stop" to give up.')
        elif place.stopped_by and not was_told:
            self._show(prose.sentence(f"you stop: {place.stopped_by}"))
        elif isinstance(walk, GoToRoom) and place.position == before.position and not was_told:
            self._show("You are there already.")
        if has_left or not (place.stopped_by or self._was_turned_away or isinstance(walk, GoToRoom)):
            self._describe(place)

    async def _walk(self, walk: Walk, start: PlaceSnapshot) -> PlaceSnapshot:
        """Whoever is in the way stops a walk once, so one that ends with no reason is sent again."""
        self._is_walking, self._was_turned_away = True, False
        is_through_an_exit, stood_at = isinstance(walk, GoToRoom) and walk.exit, None
        try:
            for _ in range(_MOST_TRIES):
                await self._act(walk)
                place = await self._when_still()
                is_past = is_through_an_exit and (place.building, place.room) != (start.building, start.room)
                if is_past or place.stopped_by or place.on_its_way or place.position == stood_at:
                    break
                stood_at = place.position
            await self._catch_up()
            return place
        finally:
            self._is_walking = False

    async def _when_still(self) -> PlaceSnapshot:
        for _ in range(round(_LONGEST_WALK_S / _ASKING_AGAIN_S)):
            if not (place := await self._client.describe_place()).on_its_way:
                break
            await trio.sleep(_ASKING_AGAIN_S)
        return place

    async def _stop(self, _: str) -> None:
        await self._act(StopEntity(self._body))
        self._show("You stand still.")

    async def _carried(self) -> tuple[Item, ...]:
        body = cast("EntitySnapshot", (await self._act(InspectEntity(self._body))).entity)
        return (component(body, Inventory) or Inventory()).items

    async def _inventory(self, _: str) -> None:
        self._show(f"You carry: {', '.join(map(prose.stack, await self._carried())) or 'nothing'}.")

    async def _take(self, typed: str) -> None:
        place = await self._client.describe_place()
        if words_of(typed) in (["all"], ["everything"]):
            wanted = list(place.lying)
        else:
            named = [(it.item.name, it) for it in place.lying]
            wanted = list(filter(None, [choose(typed, named) or choose(cut(typed, "from", "off")[0], named)]))
        if not wanted:
            fixed = choose(typed, ((it.name, it) for it in things_in(place)))
            raise Mistake("That cannot be carried." if fixed else "Nothing like that lies here.")
        for lying in wanted:
            await self._act_from_near(PickUpItem(lying.item.id or lying.item.name), lying.position)
            self._show(f"Taken: {prose.stack(lying.item)}.")

    async def _drop(self, typed: str) -> None:
        place, named = await self._client.describe_place(), [(it.name, it) for it in await self._carried()]
        what, where = (typed, "") if choose(typed, named) else cut(typed, "on", "onto", "in", "into", "at")
        if not (item := choose(what, named)):
            raise Mistake("You carry nothing like that.")
        if not place.placements:
            raise Mistake("There is nowhere here to put it down.")
        nearest = min(place.placements, key=lambda it: level_distance(it.position, place.position))
        if not (spot := choose(where, ((it.title, it) for it in place.placements)) if where else nearest):
            raise Mistake(f"You can put it at: {', '.join(it.title for it in place.placements)}.")
        await self._act_from_near(PutDownItem(item.id or item.name, placement=spot.name), spot.position)
        self._show(f"Left at {spot.title}: {prose.stack(item)}.")

    async def _examine(self, typed: str) -> None:
        place = await self._client.describe_place()
        items = (*await self._carried(), *(it.item for it in place.lying))
        seen: list[Thing | Item] = [*items, *things_in(place)]
        match choose(typed, ((it.name, it) for it in seen)):
            case Item() as item:
                self._show(f"{prose.stack(item)}: {item.description or 'You see nothing special.'}")
            case Thing() as thing:
                self._show(f"{thing.name}: {thing.description or 'You see nothing special.'}")
            case None:
                raise Mistake("You see nothing like that here.")

    async def _use(self, typed: str, opening: bool | None = None) -> None:
        """`use key on door` and `open door with key` are `use door`: a thing sees for itself what is carried."""
        place = await self._client.describe_place()
        named = [(it.name, it) for it in things_in(place)]
        target = cut(cut(typed, "with", "using")[0], "on", "in")
        if not (thing := choose(typed, named) or choose(target[1] or target[0], named)):
            if item := choose(typed, ((it.name, it) for it in await self._carried())):
                raise Mistake(f'Carrying it is enough. Or try "use {item.name} on" something.')
            raise Mistake("You see nothing like that here.")
        if any(thing.name == prose.spaced(way.name) and not way.door for way in place.exits):
            await self._go(thing.name)
            return
        if opening is not None and thing.is_open == opening:
            raise Mistake(f"It is {'open' if opening else 'shut'} already.")
        asked_before = self._questions.latest
        await self._act_from_near(UseEntity(thing.entity, thing.feature), thing.position)
        await self._catch_up()
        if self._questions.latest == asked_before:
            after = [it for it in things_in(await self._client.describe_place()) if it.name == thing.name]
            is_open = next((it.is_open for it in after), thing.is_open)
            self._show("Done." if is_open == thing.is_open else "It opens." if is_open else "It shuts.")

    async def _speak(self, scope: ChatScope, text: str, to: str | None = None) -> None:
        # If another's line comes first, it is shown here, and one's own as news.
        self._show(prose.spoken(await self._client.ask(messages.ChatSend(text, scope, to), messages.Chat)))

    async def _tell(self, typed: str) -> None:
        name, _, text = typed.partition(" ")
        await self._speak(ChatScope.DIRECT, text, name.rstrip(",:"))
