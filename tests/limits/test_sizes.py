"""Each limit on a size takes what is just inside it, and refuses by name what is just outside.

The figures are the manual's, written out. Those of a design's parts and components are held in `tests/designs`,
and a few others beside the feature that they bound.
"""

import json
from typing import Any, NamedTuple

import pytest

from protocol import actions
from protocol.codec import decode
from protocol.components import Computer, Movement
from protocol.problems import WireError
from protocol.values import ChunkId, Permission, WorldPosition
from tests.designs import drafts
from tests.importers.towns import ORIGIN, circle, collection, line, polygon, rectangle, saved
from tests.support.halls import Peer, Venue
from tests.support.machines import attempt, machine, noting
from tests.support.servers import action
from tests.support.trials import on_request
from tests.support.worlds import Player, box, draft, make_world
from world.cli.design_syntax import parse
from world.core.world import Quotas
from world.designs.shipped import shipped_id
from world.designs.svg_tidy import CannotTidy, tidy_drawing
from world.importers.limits import UnusableFile
from world.importers.survey import survey_file
from world.terrain.esri import GridError, read_grid
from world.text.decoding import Mistake

MIB = 1 << 20


class Limit(NamedTuple):
    inside: float
    outside: float
    words: str
    make: Any
    """From a figure to an input of that size."""

    def hold(self, refusal_of):
        assert not refusal_of(self.make(self.inside))
        assert self.words in (refusal_of(self.make(self.outside)) or "it was accepted")


def most(count, words, make):
    return Limit(count, count + 1, words, make)


def each_of(table, slow=()):
    cases = [pytest.param(row, id=name, marks=[on_request] * (name in slow)) for name, row in table.items()]
    return pytest.mark.parametrize("limit", cases)


def raised(kind, read):
    def refusal_of(given):
        try:
            read(given)
        except kind as error:
            return str(error)

    return refusal_of


def listed(count, entry="0"):
    return f"[{','.join([entry] * count)}]"


@pytest.fixture(scope="module")
def venue():
    return Venue(limits_rates=False)


JSON = {
    "objects and arrays": most(100_000, "limit is 100,000", lambda n: listed(n - 1, "{}")),
    "values": most(300_000, "limit is 300,000", lambda n: listed(n - 1)[:-1] + ',",,"]'),
}


@each_of(JSON)
def test_json(limit):
    limit.hold(raised(WireError, lambda text: decode(text, Any)))


def spawning(x=0, y=10, z=0):
    return action("spawn_blueprint", Blueprint=shipped_id("Ball"), Position={"X": x, "Y": y, "Z": z})


def claiming(count):
    return action("claim_land", Chunks=[{"X": count - 300, "Z": z} for z in range(count)])


def watching(x):
    return {"type": "chunk_subscribe", "Chunks": [{"X": x, "Z": 0}]}


MESSAGES = {
    "entries": most(
        1_024, "limit is 1024", lambda n: {"type": "chunk_unsubscribe", "Chunks": [{"X": 0, "Z": 0}] * n}
    ),
    "nonce": most(256, "at most 256", lambda n: {"type": "clock_request", "Nonce": "é" * n}),
    "chunks claimed at once": most(256, "256", claiming),
    "easternmost chunk": most(782, "100 km", watching),
    "westernmost chunk": Limit(-783, -784, "100 km", watching),
    "east": Limit(100_000, 100_000.001, "100 km", lambda x: spawning(x=x)),
    "south": Limit(-100_000, -100_000.001, "100 km", lambda z: spawning(z=z)),
    "up": Limit(20_000, 20_000.001, "20 km", lambda y: spawning(y=y)),
    "down": Limit(-1_000, -1_000.001, "-1 km", lambda y: spawning(y=y)),
}


def refusal_in(told):
    return next(
        (
            each.get("Error") or each["Message"]
            for each in told
            if each.keys() & {"Error", "Message"} and not each.get("Success")
        ),
        None,
    )


@each_of(MESSAGES)
def test_a_message(venue, limit):
    peer = venue.join("ada")
    limit.hold(lambda message: refusal_in(peer.heard(message)))
    peer.hang_up()


NAMES = {
    "login name": most(64, "64", lambda n: {"LoginName": "é" * n}),
    "display name": most(64, "64", lambda n: {"LoginName": f"named{n}", "DisplayName": "é" * n}),
}


@each_of(NAMES)
def test_a_name(venue, limit):
    limit.hold(lambda fields: refusal_in(Peer(venue.turns, hello=None).hello(**fields)))


BODIES = {
    "height": Limit(3, 3.001, "3 m", lambda tall: box("a", (0, tall / 2, 0), (0.5, tall, 0.5))),
    "reach": Limit(1, 1.001, "1 m", lambda reach: box("a", (0, 0.5, 0), (2 * reach, 1, 0.0001))),
}


@each_of(BODIES)
def test_a_body(venue, limit):
    def refusal_of(part):
        player = Player(venue.world, f"body {part.scale.x} {part.scale.y}")
        blueprint = player.design(part, components=[Movement()])
        return venue.world.perform(player.actor, actions.TakeBody(blueprint)).error

    limit.hold(refusal_of)


def having(**components):
    return {"components": components}


DESIGNS = {
    "type": most(32, "limit is 32", lambda n: {"entity_type": "a" * n}),
    "a component's JSON": most(65_536, "limit is 65,536", lambda n: having(sensor="{}".ljust(n))),
    "named inventories": most(
        8, "limit is 8", lambda n: having(inventory={"Named": {f"n{i}": {} for i in range(n)}})
    ),
    "stack limit": most(
        1_000_000,
        "1,000,000",
        lambda n: having(inventory={"Items": [{"Name": "ore", "Quantity": 1, "StackLimit": n}]}),
    ),
    "a reading's key": most(32, "32", lambda n: having(readouts={"k" * n: {"Value": 1}})),
    "a reading's label": most(64, "64", lambda n: having(readouts={"k": {"Value": 1, "Label": "é" * n}})),
    "a reading's text": most(128, "128", lambda n: having(readouts={"k": {"Text": "é" * n}})),
    "a reading's value": most(10**15, "1e+15", lambda n: having(readouts={"k": {"Value": n}})),
    "a reading's order": most(10**6, "1,000,000", lambda n: having(readouts={"k": {"Value": 1, "Order": n}})),
}


@each_of(DESIGNS)
def test_a_design(limit):
    limit.hold(lambda fields: "\n".join(drafts.problems(**fields)))


def asking(question="'Well?'", options=1, fields=0):
    def names(count):
        return "{" + ",".join(f"{{name = 'n{number}'}}" for number in range(count)) + "}"

    return f"assert(world.ask(USER, {question}, {names(options)}, {names(fields)}))"


def holding(kib):
    return f"local t = {{}} for i = 1, {kib // 16} do t[i] = ('x'):rep(16 * 1024) end"


def nested(depth):
    return "{" * depth + "}" * depth


SCRIPTS = {
    "memory": Limit(1_900, 2_048, "2 MiB", holding),
    "the store's bytes": most(65_536, "65,536", lambda n: f"store = {{ s = ('x'):rep({n} - 8) }}"),
    "the store's values": most(
        4_096, "4,096", lambda n: f"store = {{ s = {{ ('x'):rep({n} - 1):byte(1, -1) }} }}"
    ),
    "the store's depth": most(16, "16", lambda n: f"store = {{ s = {nested(n - 1)} }}"),
    "handlers": most(16, "at most 16", lambda n: f"for _ = 1, {n} do events.on('use', print) end"),
    "a pattern": most(1_024, "1024 bytes", lambda n: f"string.match('', ('.'):rep({n}))"),
    "named timers": most(
        64, "at most 64", lambda n: f"for i = 1, {n} do assert(world.after(1, 't' .. i)) end"
    ),
    "unnamed timers": most(64, "at most 64", lambda n: f"for _ = 1, {n} do world.after(1, print) end"),
    "a timer's name": most(64, "64", lambda n: f"assert(world.after(1, ('t'):rep({n})))"),
    "a timer's wait": Limit(3_650, 3_654, "ten years", lambda n: f"assert(world.after({n} * 86400, 't'))"),
    "a message": most(4_096, "4,096", lambda n: f"assert(world.send(world.self(), ('x'):rep({n} - 2)))"),
    "a question": most(500, "500", lambda n: asking(f"('?'):rep({n})")),
    "a question's options": most(16, "1 to 16", lambda n: asking(options=n)),
    "a question's fields": most(8, "0 to 8", lambda n: asking(fields=n)),
}


@each_of(SCRIPTS)
def test_a_script(venue, limit):
    player = Player(venue.world, "programmer")
    computer = machine(player, "events.on('message', print) events.on('use', print)", at=(50, 10, 50))
    player.do(actions.UseEntity(computer))
    limit.hold(lambda source: attempt(player, computer, source.replace("USER", repr(player.actor.owner))))
    player.do(actions.DemolishEntity(computer))


def test_a_source_file_is_at_most_32_kib(venue):
    player = Player(venue.world, "programmer")
    computer = machine(player, "")
    most(32_768, "32,768", lambda n: actions.WriteFile(computer, "/a.lua", "-" * n)).hold(
        lambda writing: venue.world.perform(player.actor, writing).error
    )


def test_a_message_to_a_stranger_s_machine_carries_128_metres(venue):
    sender, stranger = Player(venue.world, "programmer"), Player(venue.world, "stranger")
    computer = machine(sender, "", at=(0, 10, 900))
    Limit(128, 129, "128 m", lambda x: machine(stranger, noting("message"), at=(x, 10, 900))).hold(
        lambda receiver: attempt(sender, computer, f"assert(world.send('{receiver}'))")
    )


def things(player):
    blueprint = player.design(box("a", (0, 1, 0), (1, 1, 1), solid=False))
    return lambda n: actions.SpawnBlueprint(blueprint, WorldPosition(n % 100 * 9.0, 50.0, n // 100 * 9.0))


def designs(_):
    return lambda n: draft(box("a", (0, 1, 0), (1, 1, 1)), name=f"Box {n}")


def agents(_):
    return lambda n: actions.CreateAgent(f"agent {n}", "lua", ("wait",), script="")


def processes(player):
    computer = player.build(box("a", (0, 1, 0), (1, 1, 1)), components=[Computer()], scripts={"/a.lua": ""})
    return lambda _: actions.StartScript(computer, "/a.lua")


def grants(player):
    crate = player.spawn("Crate", (0, 10, 0))
    return lambda n: actions.SetAccess(
        Player(player.world, f"guest {n}").actor.owner, Permission.HANDLE, entity=crate
    )


COUNTS = {
    "things": most(10_000, "10,000 things", things),
    "designs": most(1_000, "1,000 designs", designs),
    "claimed chunks": most(64, "64 chunks", lambda _: lambda n: actions.ClaimLand((ChunkId(9, n),))),
    "agents": most(8, "8 agents", agents),
    "processes on a machine": most(16, "16", processes),
    "grants": most(256, "256 grants", grants),
}


@each_of(COUNTS, slow=["things"])
def test_what_an_account_may_have_by_default(limit):
    player = Player(make_world(quotas=Quotas()))
    one_more = limit.make(player)
    for number in range(limit.inside):
        player.do(one_more(number))
    assert limit.words in player.refused(one_more(limit.inside))


def scribble(crossings):
    """A zigzag, and a straight side that cuts each of its strokes."""
    zigzag = [(number / 2, 3 if number % 2 else -3) for number in range(crossings + 1)]
    return polygon([*zigzag, (crossings / 2 + 1, 0), (-1, 0)])


def padded(size):
    return json.dumps(polygon(PLOT)).encode().ljust(size)


PLOT = rectangle(0, 0, 9, 9)
GEOJSON = {
    "bytes": most(32 * MIB, "32 MiB", padded),
    "arrays and objects": most(
        3_000_000, "3,000,000", lambda n: json.dumps(line((0, 0), (9, 9), note="[" * (n - 6))).encode()
    ),
    "features": most(50_000, "50,000", lambda n: collection(*[None] * n)),
    "features, one to a line": most(50_000, "50,000", lambda n: b'{"type": "Feature"}\n' * n),
    "points": most(10_000, "10,000", lambda n: polygon(circle(300, n - 1))),
    "crossings": most(1_000, "1,000", scribble),
    "span": Limit(1_999.9, 2_000.1, "2,000 m", lambda span: polygon(rectangle(0, 0, span, 9))),
    "height": Limit(1_000, 1_000.01, "1,000 m", lambda height: polygon(PLOT, height=height)),
    "a road's length": Limit(49_999.9, 50_000.1, "50,000 m", lambda far: line((0, 0), (far, 0))),
    "a road's width": Limit(25, 25.01, "25 m", lambda width: line((0, 0), (9, 0), width=width)),
}


@each_of(GEOJSON, slow=["bytes", "features, one to a line"])
def test_geojson(limit, tmp_path):
    def refusal_of(document):
        try:
            survey = survey_file(saved(tmp_path, document), ORIGIN)
        except UnusableFile as error:
            return str(error)
        reasons = {each.reason for each in survey.skipped + survey.warnings}
        return "\n".join(reasons - {"it is null, not a feature", "it has no geometry"})

    limit.hold(refusal_of)


def grid(columns=1, rows=1, cell=2, height=1):
    return f"ncols {columns} nrows {rows} cellsize {cell}\n".encode() + f"{height} ".encode() * (
        columns * rows
    )


GRIDS = {
    "samples": most(4_096, "16,777,216", lambda n: grid(4_096, n)),
    "bytes": most(256 * MIB, "256 MiB", lambda n: grid().ljust(n)),
    "highest": Limit(20_000, 20_000.001, "20,000 m", lambda y: grid(height=y)),
    "lowest": Limit(-1_000, -1_000.001, "-1,000", lambda y: grid(height=y)),
    "finest cell": Limit(0.01, 0.0099, "degrees", lambda cell: grid(cell=cell)),
}


@each_of(GRIDS, slow=["samples", "bytes"])
def test_a_grid(limit):
    limit.hold(raised(GridError, read_grid))


def aliases(values):
    """Lists of a thousand values, and then a shorter one."""
    whole, rest = divmod(values - 2, 1_000)
    return f"[&a {listed(999)}, {'*a, ' * (whole - 1)}{listed(rest)}]"


DESIGN_FILES = {
    "entries": most(1_024, "limit is 1,024", listed),
    "parts that are read": most(1_024, "limit is 512", lambda n: f"parts: {listed(n)}"),
    "depth": most(64, "64 deep", lambda n: "[" * n + "]" * n),
    "values": most(300_000, "300,000 values", aliases),
    "lines": most(300_000, "300,000 lines", lambda n: "a: 1" + "\n" * n),
}


@each_of(DESIGN_FILES)
def test_a_design_file(limit):
    limit.hold(raised(Mistake, lambda text: parse(text, ".yaml")))


def export(body="", attributes=""):
    return f'<svg viewBox="0 0 9 9" {attributes}>{body}</svg>'


def styled(count):
    return export(f"<style>g{{{'font:a;'.ljust(16_384)}}}</style>" + "<g/>" * count)


EXPORTS = {
    "bytes": most(4 * MIB, "4 MiB", lambda n: export().ljust(n)),
    "tags": most(10_000, "10,000 tags", lambda n: export("<g/>" * (n - 2))),
    "attributes": most(100_000, "100,000 attributes", lambda n: export(f"<desc>{'=' * (n - 1)}</desc>")),
    "depth": most(100, "100 deep", lambda n: export("<g>" * (n - 1) + "</g>" * (n - 1))),
    "a namespace": most(256, "256 characters", lambda n: export(attributes=f"xmlns:a = '{'a' * n}'")),
    "styles applied": most(256, "4 MiB once its styles", styled),
}


@each_of(EXPORTS)
def test_an_exported_drawing(limit):
    limit.hold(raised(CannotTidy, tidy_drawing))
