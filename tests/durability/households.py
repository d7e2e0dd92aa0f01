"""The load: pairs of accounts that each keep changing a chunk of their own, one request at a time."""

import json
from contextlib import AsyncExitStack, asynccontextmanager

import trio

from tests.support.servers import PATIENCE_S, action, chunks, dial, fresh_name, point
from world.designs.shipped import shipped_id

BELL = 'events.on("use", function() store.rung = (store.rung or 0) + 1 end)'
MOST_THINGS = 20
MOST_DESIGNS = 5


async def reply(wire, message, kind):
    await wire.send(message)
    while (answer := await wire.receive())["type"] != kind:
        assert answer["type"] != "error", answer
    return answer


def box(name, **others):
    part = {"Id": "box", "Primitive": "Cube", "Solid": True, "Position": point(0, 0.5, 0)}
    return {"Name": name, "EntityType": "box", "Visual": {"Name": name, "Parts": [part]}, **others}


class Household:
    def __init__(self, number, ledger, random):
        self.chunk, self._x = (number + 2, 0), (number + 2) * 128 + 30
        self._ledger, self._random = ledger, random
        self._tokens, self._bodies, self._wires = {}, [], []
        self._names = fresh_name(), fresh_name()
        self._things, self._designs, self._bell = [], [], None
        self._url = None
        self.may_be_gone = set()
        self.deeds = [
            *(self._register, self._design, self._build, self._build, self._demolish),
            *(self._throw, self._claim, self._trade, self._write, self._ring),
        ]

    @asynccontextmanager
    async def signed_in(self, url):
        async with AsyncExitStack() as stack:
            self._url, self._wires = url, [await stack.enter_async_context(dial(url)) for _ in self._names]
            for name, wire in zip(self._names, self._wires, strict=True):
                player = (await wire.hello(LoginName=name, Token=self._tokens.get(name)))["Player"]
                assert player["WasRegistered"] == (name not in self._tokens)
                self._tokens.setdefault(name, player.get("Token"))
            yield

    async def move_in(self):
        for who in (0, 1):
            body = await self._do("take_body", who, At=point(self._x + who, 10, 30))
            self._bodies.append(body["Entity"]["Id"])
        parts = {"computer": {}, "script": {"Path": "/bell.lua", "AutoStart": True}, "interactable": {}}
        design = await self._do(
            "save_blueprint", **box("Bell", Components=parts, Scripts={"/bell.lua": BELL})
        )
        bell = await self._do(
            "spawn_blueprint", Blueprint=design["Design"]["Id"], Position=point(self._x, 10, 28)
        )
        self._bell = bell["Entity"]["Id"]
        self._ledger.facts |= await self._look()

    async def keep_busy(self):
        while True:
            for deed in self._random.sample(self.deeds, len(self.deeds)):
                await deed()

    async def verify(self):
        # A use that was acknowledged may still be waiting for its script.
        with trio.move_on_after(PATIENCE_S / 4):
            while await self._times_rung() < self._fact("rung"):  # noqa: ASYNC110
                await trio.sleep(0.01)
        self._ledger.settle(self, await self._look())
        self._designs = [each for each in self._designs if self._fact(each)]
        self._things = [each for each in self._things if each not in self._ledger.removed]
        self.may_be_gone.clear()

    async def _look(self):
        listed = await reply(self._wires[0], {"type": "blueprint_list_request"}, "blueprint_list")
        names = {each["Id"]: each["Name"] for each in listed["Blueprints"]}
        seen = {design: names.get(design) for design in self._designs}
        for who, body in enumerate(self._bodies):
            stacks = (await self._do("inspect_entity", who, Entity=body))["Entity"]["Components"]["inventory"]
            seen["coins", who] = sum(stack["Quantity"] for stack in stacks["Items"])
            prompts = await reply(self._wires[who], {"type": "prompt_list_request"}, "prompt_list")
            seen["offers", who] = len(prompts["Prompts"])
        land = await self._do("inspect_land", At=point(self._x, 10, 30))
        seen["claimed"] = land["Land"]["HolderName"] == self._names[0]
        file = await reply(
            self._wires[0], action("read_file", Entity=self._bell, Path="/diary"), "action_result"
        )
        seen["diary"], seen["rung"] = file.get("Text"), await self._times_rung()
        return {(self, key): value for key, value in seen.items()}

    async def _times_rung(self):
        return json.loads((await self._do("inspect_machine", Entity=self._bell))["Machine"]["Store"]).get(
            "rung", 0
        )

    async def _register(self):
        async with dial(self._url) as wire:
            with self._changing("registration"):
                player = (await wire.hello(LoginName=fresh_name()))["Player"]
                self._ledger.new_tokens[player["Token"]] = player["Id"]

    async def _design(self):
        if len(self._designs) >= MOST_DESIGNS:
            with self._changing("design deleted", {self._designs[0]: None}):
                await self._do("delete_blueprint", Blueprint=self._designs[0])
            del self._designs[0]
        name = fresh_name()
        with self._changing("design"):
            design = (await self._do("save_blueprint", **box(name)))["Design"]["Id"]
            self._designs.append(design)
            self._ledger.facts[self, design] = name

    async def _build(self, design="Cottage"):
        if len(self._things) >= MOST_THINGS:
            await self._demolish()
        at = point(self._x + self._random.uniform(0, 60), 10, self._random.uniform(50, 100))
        with self._changing("building"):
            built = await self._do("spawn_blueprint", Blueprint=shipped_id(design), Position=at)
            self._things.append(built["Entity"]["Id"])

    async def _demolish(self):
        if self._things:
            thing = self._things.pop(0)
            pieces = [each for each, told in self._ledger.snapshots.items() if _root_of(told) == thing]
            self.may_be_gone |= {thing, *pieces}
            with self._changing("demolition"):
                await self._do("demolish_entity", Entity=thing)
                self._ledger.note_removal(thing)

    async def _throw(self):
        await self._build("Ball")
        with self._changing("throw"):
            await self._do("throw_entity", Entity=self._things[-1], Velocity=point(0, 4, 0))

    async def _claim(self):
        claims = not self._fact("claimed")
        with self._changing("claim or release", {"claimed": claims}):
            await self._do("claim_land" if claims else "release_land", Chunks=chunks(self.chunk))

    async def _trade(self):
        giver = int(self._fact(("coins", 1)) > self._fact(("coins", 0)))
        taker = 1 - giver
        with self._changing("offer", {("offers", taker): 1}):
            terms = {"A": self._bodies[giver], "B": self._bodies[taker], "Give": "coin", "GiveQuantity": 3}
            await self._do("offer_items", giver, **terms)
        [prompt] = (await reply(self._wires[taker], {"type": "prompt_list_request"}, "prompt_list"))[
            "Prompts"
        ]
        paid = {("coins", who): self._fact(("coins", who)) + gain for who, gain in ((giver, -3), (taker, 3))}
        with self._changing("trade", {("offers", taker): 0, **paid}):
            await self._do("answer_prompt", taker, Prompt=prompt["Id"], Option="yes")

    async def _write(self):
        text = self._random.randbytes(self._random.randrange(1, 8000)).hex()
        with self._changing("file", {"diary": text}):
            await self._do("write_file", Entity=self._bell, Path="/diary", Text=text)

    async def _ring(self):
        with self._changing("use of a script", {"rung": self._fact("rung") + 1}):
            await self._do("use_entity", Entity=self._bell)

    def _fact(self, key):
        return self._ledger.facts.get((self, key))

    def _changing(self, kind, changes=None):
        return self._ledger.changing(
            self, kind, {(self, key): value for key, value in (changes or {}).items()}
        )

    async def _do(self, name, who=0, **fields):
        result = await reply(self._wires[who], action(name, **fields), "action_result")
        assert result["Success"], result["Error"]
        if result.get("Entity"):
            self._ledger.note(result["Entity"])
        return result


def _root_of(snapshot):
    return snapshot["Components"].get("group", {}).get("Root")
