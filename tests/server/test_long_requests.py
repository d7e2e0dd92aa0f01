"""What would hold everybody up is done elsewhere, or in slices, with the same results in the same order."""

import itertools
import math

import pytest
import trio

from protocol.values import ChunkId
from tests.support.halls import Peer
from tests.support.servers import action, chunks, point
from tests.support.worlds import box, grid, make_world
from world.core import catalogue
from world.server import reading
from world.server import studio as studios
from world.server.hall import Hall
from world.server.parcels import in_one_go, pack, unpack
from world.server.session import Detour
from world.server.settings import Settings
from world.server.studio import Busy, Studio
from world.server.turns import Turns

CLOCK = {"type": "clock_request"}


def cube(number, **fields):
    return {
        "Id": f"p{number}",
        "Primitive": "Cube",
        "Position": point(number % 20, 1, number // 20),
        **fields,
    }


def save(parts, **fields):
    return action("save_blueprint", Name="A", EntityType="a", Visual={"Name": "A", "Parts": parts}, **fields)


ROWS = save(
    [
        cube(0, Repeat={"Count": 12, "Step": point(1, 0, 0)}),
        cube(1, Parent="p0", Repeat={"Count": 12, "Step": point(0, 0, 1)}),
    ]
)
LONG = {
    "many parts": save([cube(number) for number in range(130)]),
    "repeats of repeats": ROWS,
    "with problems": save([cube(number % 129) for number in range(130)]),
    "unreadable": save([cube(0)], Includes=[0] * 4_000),
    "no action": {"type": "chunk_subscribe", "Chunks": chunks(*[(0, 0)] * 2_000)},
}


class Elsewhere:
    """Holds each detour until it is told to make it, by way of a parcel."""

    def __init__(self):
        self.turns, self.detours = Turns(Hall(make_world(), 0.0, Settings()), lambda: 0.0), []
        self.turns.send_away = lambda *detour: self.detours.append(detour)

    def make_detour(self):
        session, detour = self.detours.pop()
        detour.brought_back = in_one_go(unpack(in_one_go(pack(detour.work(*detour.arguments)))))
        self.turns.welcome_back(session)


def answers(peer):
    """With the definition of any design that was saved."""
    heard = peer.heard()
    if design := heard[0].get("Design"):
        heard += peer.heard({"type": "blueprint_request", "Blueprint": design["Id"]})
    return heard


@pytest.mark.parametrize("message", LONG.values(), ids=LONG)
def test_a_long_message_is_read_elsewhere_with_the_same_answers_in_order(monkeypatch, message):
    server = Elsewhere()
    sender, other = Peer(server.turns, {"LoginName": "ada"}), Peer(server.turns, {"LoginName": None})
    assert sender.heard(message, CLOCK) == []
    assert (len(other.heard(CLOCK)), server.turns.next_due_s()) == (1, math.inf)
    server.make_detour()
    with monkeypatch.context() as patch:
        patch.delattr(catalogue, "check_design")
        server.turns.take()

    monkeypatch.setattr(reading, "MOST_COMMAS_READ_HERE", math.inf)
    monkeypatch.setattr(reading, "MOST_WEIGHT_CHECKED_HERE", math.inf)
    at_home = Peer(Elsewhere().turns, {"LoginName": "ada"})
    at_home.say(message, CLOCK)
    at_home.turns.take()
    assert answers(sender) == answers(at_home)


def test_what_was_sent_before_hanging_up_is_done_when_it_comes_back():
    server = Elsewhere()
    sender, store = Peer(server.turns), server.turns.hall.world.store
    sender.say(ROWS)
    sender.hang_up()
    server.make_detour()
    server.turns.take()
    assert (store.count_designs(sender.owner), server.turns.hall.sessions) == (1, {})


def test_nothing_is_done_for_somebody_who_was_cut_off_meanwhile():
    server = Elsewhere()
    sender, store = Peer(server.turns), server.turns.hall.world.store
    sender.heard(ROWS)
    sender.session.cut_off(1008, "banned")
    server.make_detour()
    server.turns.take()
    assert (store.count_designs(sender.owner), server.turns.hall.sessions) == (0, {})


async def test_a_detour_that_the_studio_fails_to_make_is_made_at_home(monkeypatch):
    async def die(_):
        await trio.lowlevel.checkpoint()
        raise Busy("it died")

    monkeypatch.setattr(studios, "_run_away", die)
    await Studio().make(detour := Detour(abs, (-1,)), "player:ada")
    assert detour.result() == 1


def test_parts_are_packed_a_few_at_a_time_and_once_however_often_they_are_used():
    parts = tuple(box(f"p{number}", (number, 0, 0), (1, 1, 1)) for number in range(100))
    assert len(list(pack([parts] * 256))) == 25
    others = [("not", "parts"), "é" * 100_000, bytes(100_000), tuple(range(2_000))]
    first, second, *rest = in_one_go(unpack(in_one_go(pack([parts, parts, *others]))))
    assert (first, second is first, rest) == (parts, True, others)


def slow_server(world):
    """Every look at the clock takes a millisecond."""
    milliseconds = itertools.count()
    return Turns(Hall(world, 0.0, Settings()), lambda: next(milliseconds) / 1000)


def finish(peer, message):
    """The answer, and how many turns it took."""
    peer.say(message)
    turns = 0
    while not peer.frames:
        peer.turns.take()
        turns += 1
    return peer.heard()[0], turns


def test_a_composites_land_is_read_before_its_step(monkeypatch):
    world = make_world()
    builder = Peer(slow_server(world))
    hut = finish(builder, save([cube(0)]))[0]["Design"]["Id"]
    offsets = [point(x, 0, z) for x in range(-180, 181, 120) for z in range(-180, 181, 120)]
    includes = [{"Blueprint": hut, "Offset": offset} for offset in offsets]
    village = finish(builder, save([cube(0)], Includes=includes))[0]["Design"]["Id"]
    land = [ChunkId.containing(5_000 + each["X"], 5_000 + each["Z"]) for each in offsets]
    perform, was_read = world.perform, []

    def watched(*arguments):
        was_read.extend(map(world.entities.is_populated, land))
        return perform(*arguments)

    monkeypatch.setattr(world, "perform", watched)
    built, turns = finish(
        builder, action("spawn_blueprint", Blueprint=village, Position=point(5_000, 10, 5_000))
    )
    assert (built["Success"], was_read, turns > 1) == (True, [True] * 16, True)


def test_the_sea_round_an_eviction_is_read_before_its_step(monkeypatch):
    monkeypatch.setattr("world.rules.eviction.FURTHEST_M", 500)
    world = make_world(grid(lambda x, z: 10 if max(abs(x - 64), abs(z - 64)) < 30 else -10))
    turns = slow_server(world)
    holder, guest = Peer(turns), Peer(turns)
    for message in (
        action("claim_land", Chunks=chunks((0, 0))),
        action("set_public_access", At=point(64, 10, 64), Permissions="Build"),
    ):
        assert finish(holder, message)[0]["Success"]
    hut = finish(guest, save([cube(0)]))[0]["Design"]["Id"]
    built = finish(guest, action("spawn_blueprint", Blueprint=hut, Position=point(64, 10, 64)))[0]["Entity"]
    perform, read_in_step = world.perform, []

    def watched(*arguments):
        before, outcome = len(world.ground), perform(*arguments)
        read_in_step.append(len(world.ground) - before)
        return outcome

    monkeypatch.setattr(world, "perform", watched)
    refused, turns_taken = finish(holder, action("evict_entity", Entity=built["Id"]))
    assert ("no free dry ground" in refused["Error"], read_in_step, turns_taken > 1) == (True, [0], True)
