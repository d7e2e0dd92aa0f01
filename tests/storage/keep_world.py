"""Makes a small, rich world as its users would, and keeps it in `kept/` with what they saw of it.

    python -m tests.storage.keep_world [TREE]

Run it once for each storage format, when that is released. TREE is a built checkout of another release.
"""

import json
import lzma
import signal
import subprocess
import sys
import tempfile
from contextlib import AsyncExitStack, closing
from pathlib import Path

import apsw
import trio

from tests.storage.kept_worlds import KEPT
from tests.support.disks import box_glb, disk_files, place, write_folder
from tests.support.servers import Server, action, chunks, dial, point

_MAIN = "from world.cli.main import main; main()"
_PLACEHOLDER = "00000000-0000-0000-0000-000000000001"
_SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><circle r="1" fill="#123456"/></svg>'
_BELL = """events.on("use", function(who)
  store.rung = (store.rung or 0) + 1
  store.callers = { [7] = who.name }
  print("rung")
  world.after(90, "chime")
end)
events.on("timer", function(name) store.chimed = name end)
"""
_ANSWERS = {
    "action_request": "action_result",
    "blueprint_request": "blueprint",
    "chunk_subscribe": "chunk_snapshot",
    "prompt_list_request": "prompt_list",
    "agent_list_request": "agent_list",
    "simulation_control": "simulation_state",
    "blueprint_list_request": "blueprint_list",
    "clock_request": "clock",
}
# Later releases may word these otherwise.
_WORDING = {"RequestId", "Affordances"}


def on_the_ground(land, east, north):
    x, z = land["Chunk"]["X"] * 128 + east, land["Chunk"]["Z"] * 128 + north
    return point(x, land["Heightmap"]["Heights"][north // 2 * 65 + east // 2], z)


class Person:
    def __init__(self, name, wire, bootstrap):
        self.name, self.wire, self.bootstrap = name, wire, bootstrap
        self.owner = f"player:{bootstrap['Player']['Id']}"

    async def ask(self, message):
        await self.wire.send(message)
        while (answer := await self.wire.receive())["type"] != _ANSWERS[message["type"]]:
            assert answer["type"] != "error", answer
        assert answer.get("Success", True), answer["Error"]
        return answer

    async def do(self, name, /, **fields):
        return await self.ask(action(name, **fields))

    async def design(self, name, surface=None, **others):
        part = {"Id": "box", "Primitive": "Cube", "Solid": True, "Position": point(0, 0.5, 0)}
        visual = {"Name": name, "Parts": [part]}
        if surface:
            visual["Materials"] = [{"Id": _PLACEHOLDER, "Name": "Spot", "Svg": surface}]
            part["Surface"] = _PLACEHOLDER
        saved = await self.do("save_blueprint", Name=name, EntityType="box", Visual=visual, **others)
        return saved["Design"]["Id"]

    async def spawn(self, design, at):
        if design.count("-") != 4:
            listed = (await self.ask({"type": "blueprint_list_request"}))["Blueprints"]
            design = next(each["Id"] for each in listed if each["Name"] == design)
        return (await self.do("spawn_blueprint", Blueprint=design, Position=at))["Entity"]["Id"]

    async def set_speed(self, speed):
        await self.ask({"type": "simulation_control", "Speed": speed})


class Keeper:
    def __init__(self, tree, data):
        self._tree, self._data = tree, data
        self.people, self.named, self.questions = {}, {}, []

    def command(self, *arguments):
        return [sys.executable, "-c", _MAIN, *arguments, "--data", str(self._data)]

    def run(self, *arguments):
        ran = subprocess.run(self.command(*arguments), cwd=self._tree, check=True, stdout=subprocess.PIPE)
        return ran.stdout.decode()

    async def live(self, url, stored_format):
        async with AsyncExitStack() as stack:
            for name in ("Ada", "Bø", "Cy", "Di"):
                wire = await stack.enter_async_context(dial(url))
                self.people[name] = Person(
                    name, wire, await wire.hello(LoginName=name, DisplayName=f"{name}!")
                )
            ada, bo, cy, di = self.people.values()
            await self._settle(ada, bo, cy)
            await ada.set_speed(50)
            await cy.wire.socket.aclose()
            # Long enough for a felled tree to sprout, and for Cy's body to be parked.
            await trio.sleep(13)
            await ada.set_speed(0)
            await self._build(ada, bo)
            if stored_format >= 3:
                await self._automate(ada)
            if stored_format >= 4:
                self._operate()
            if stored_format >= 5:
                self._add_disk()
                await self._furnish(di)
                await self._drive(di)
            await self._set_going(ada, bo)
            return await self._look(ada, bo)

    def _at(self, east, north):
        return on_the_ground(self._land, east, north)

    async def _settle(self, ada, bo, cy):
        spawn = ada.bootstrap["SpawnPosition"]
        self._home = int(spawn["X"] // 128), int(spawn["Z"] // 128)
        self._chunk = self._home[0] + 1, self._home[1]
        self._corner = self._chunk[0] * 128, self._chunk[1] * 128
        self._land = await cy.ask({"type": "chunk_subscribe", "Chunks": chunks(self._chunk)})
        self._trees = [each["Id"] for each in self._land["Entities"] if each["Type"] == "tree"]
        for person, east in ((ada, 60), (bo, 62), (cy, 66)):
            body = await person.do("take_body", At=self._at(east, 60))
            self.named[f"{person.name}'s body"] = body["Entity"]["Id"]
        self.named["sapling"] = self._trees[0]
        await ada.do("remove_natural", Entity=self._trees[0])

    async def _build(self, ada, bo):
        named, here = self.named, self._at(60, 60)
        named["felled tree"] = self._trees[1]
        await ada.do("remove_natural", Entity=self._trees[1])
        await ada.do("claim_land", Chunks=chunks(self._chunk, (self._chunk[0] + 1, self._chunk[1])))
        await ada.do("set_access", At=here, To="Bø", Permissions="Build, Teleport")
        post = await ada.design("Post", _SVG)
        await ada.spawn(post, self._at(70, 70))
        taller = await ada.design("Tall post", _SVG, Revises=post)
        fence = await ada.design(
            "Fence", Includes=[{"Blueprint": taller, "Offset": point(3, 0, 0), "Tag": "end"}]
        )
        self._designs = [post, taller, fence]
        named["fence"] = await bo.spawn(fence, self._at(74, 50))
        named["house"] = await ada.spawn("House", self._at(36, 90))
        await ada.do("demolish_entity", Entity=await ada.spawn("Cottage", self._at(100, 20)))
        lamp = await ada.spawn("Street Lamp", self._at(64, 56))
        await ada.do("set_access", Entity=lamp, To="Bø", Permissions="Destroy")
        await bo.do("demolish_entity", Entity=lamp)
        named["crate"] = await ada.spawn("Crate", self._at(60, 58))
        await ada.do("transfer_items", From=named["Ada's body"], To=named["crate"], Item="coin", Quantity=7)
        await ada.do("set_public_access", Entity=named["crate"], Permissions="Inspect")
        await ada.do("set_readout", Entity=named["crate"], Key="sign", Readout={"Text": "Ada\u2019s — 箱"})
        await bo.do("request_access", Entity=named["crate"], Permissions="Destroy", Note="Please")

    async def _automate(self, ada):
        parts = {"computer": {}, "script": {"Path": "/bell.lua", "AutoStart": True}, "interactable": {}}
        parts["energy"] = {"CapacityWh": 100, "DrawW": 1}
        self._designs.append(await ada.design("Bell", Components=parts, Scripts={"/bell.lua": _BELL}))
        bell = self.named["bell"] = await ada.spawn(self._designs[-1], self._at(58, 60))
        await ada.do("write_file", Entity=bell, Path="/diary.txt", Text="Dear diary,\nÅ")
        await ada.do("use_entity", Entity=bell)
        employed = await ada.do(
            "create_agent", Name="Wren", Brain="dummy", Goals=["Wander"], At=self._at(90, 90)
        )
        self.named["agent"] = employed["Agent"]
        self.questions += [
            (ada, action("inspect_machine", Entity=bell)),
            (ada, action("read_file", Entity=bell, Path="/diary.txt")),
            (ada, {"type": "agent_list_request"}),
        ]

    def _operate(self):
        self.named["banned token"] = json.loads(self.run("account", "add", "Mal", "--json"))["token"]
        self.run("ban", "Mal")
        self.run("mute", "Bø")
        self.run("account", "operator", "Ada")
        self.run("invite")

    def _add_disk(self):
        x, z = self._corner[0] + 64, self._corner[1] + 292
        places = [
            place("temple", x, z, model="models/block.glb", scale_m=3, yaw_deg=30),
            place("graves", x - 128, z, scenery="graveyard"),
        ]
        houses = {"place": "temple", "items": [{"model": "models/block.glb", "x": 30, "z": 0, "yaw_deg": 45}]}
        files = disk_files(places, {"block.glb": box_glb()}, {"houses": houses}, astronomy={"year": -2699})
        with tempfile.TemporaryDirectory() as folder:
            self.run("disk", "add", str(write_folder(Path(folder), files)))
        self.named["props"] = [[x, z, 9], [x + 30, z, 3]]

    async def _furnish(self, di):
        named, chunk = self.named, (self._chunk[0], self._chunk[1] - 1)
        land = await di.ask({"type": "chunk_subscribe", "Chunks": chunks(chunk)})
        named["pickets"] = await di.spawn("Fence", on_the_ground(land, 20, 100))
        await di.do("break_entity", Entity=named["pickets"])
        manor = named["manor"] = await di.spawn("Manor", on_the_ground(land, 60, 90))
        await di.do("set_feature", Entity=manor, Feature="portrait", Change={"Properties": {"seen": 2}})
        await di.do("place_item", Entity=manor, Item="lantern")
        named["bird"] = await di.spawn("Bird", on_the_ground(land, 30, 110))
        for name in ("pickets", "manor", "bird"):
            self.questions.append((di, action("inspect_entity", Entity=named[name])))

    async def _drive(self, di):
        """In a chunk that nobody looks at, since a restart puts the brakes on."""
        x, z = self._corner[0] + 64, self._corner[1] + 180
        body = (await di.do("take_body", At=point(x, 999, z)))["Entity"]
        at = body["Components"]["transform"]["Position"]
        car = await di.spawn("Car", point(x + 3, at["Y"], z))
        await di.do("board_entity", Entity=car)
        await di.do("steer_entity", Entity=car, Throttle=1, Steer=0.5)
        self.named |= {"car": car, "driver": body["Id"]}

    async def _set_going(self, ada, bo):
        named = self.named
        named["door"] = await ada.spawn("Door", self._at(60, 62))
        await ada.do("use_entity", Entity=named["door"])
        named["ball"] = await ada.spawn("Ball", self._at(58, 58))
        await ada.do("throw_entity", Entity=named["ball"], Velocity=point(-1, 19, -1))
        await bo.do("move_entity", Entity=named["Bø's body"], Destination=self._at(80, 30))
        named["Bø's goal"] = self._at(80, 30)
        await ada.set_speed(1)
        await trio.sleep(0.3)
        await ada.set_speed(0)

    async def _look(self, ada, bo):
        questions = [
            *(
                (ada, {"type": "chunk_subscribe", "Chunks": chunks(each)})
                for each in (self._home, self._chunk)
            ),
            *((bo, {"type": "blueprint_request", "Blueprint": each}) for each in self._designs),
            *((each, action("inspect_land", At=self._at(60, 60))) for each in (ada, bo)),
            *((each, action("inspect_entity", Entity=self.named["crate"])) for each in (ada, bo)),
            (ada, {"type": "prompt_list_request"}),
            *self.questions,
        ]
        seen = []
        for person, question in questions:
            answer = {
                key: value for key, value in (await person.ask(question)).items() if key not in _WORDING
            }
            seen.append({"who": person.name, "asks": question, "is told": answer})
        same_for_all = ("PlanetId", "PlanetName", "Seed", "GeneratorVersion", "SpawnPosition")
        return {
            "world": {key: ada.bootstrap[key] for key in same_for_all},
            "ticks": (await ada.ask({"type": "clock_request"}))["Simulation"]["SimulationTimeTicks"],
            "players": {name: person.bootstrap["Player"] for name, person in self.people.items()},
            "chunk": self._chunk,
            "named": self.named,
            "seen": seen,
        }


def keep_world(tree):
    with tempfile.TemporaryDirectory() as data, tempfile.NamedTemporaryFile() as log:
        keeper, path = Keeper(tree, data), Path(data, "world.sqlite")
        command = keeper.command("serve", "--port", "0", "--seed", "1", "--name", "Kept", "--no-rate-limits")
        with subprocess.Popen(command, cwd=tree, stdout=subprocess.PIPE, stderr=log, text=True) as process:
            try:
                url = Server(process, log).url
                with closing(apsw.Connection(str(path), apsw.SQLITE_OPEN_READONLY)) as db:
                    stored_format = db.pragma("user_version")
                record = trio.run(keeper.live, url, stored_format)
            finally:
                process.send_signal(signal.SIGTERM)
        assert process.returncode == 0
        with closing(apsw.Connection(str(path))) as db:
            tables = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").get
            empty = [table for table in tables if not db.execute(f"SELECT count(*) FROM {table}").get]
        assert not empty, f"nothing here has put a row in {empty}"
        (KEPT / f"format-{stored_format}.sqlite.xz").write_bytes(lzma.compress(path.read_bytes()))
        (KEPT / f"format-{stored_format}.json.xz").write_bytes(lzma.compress(json.dumps(record).encode()))


if __name__ == "__main__":
    keep_world(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2])
