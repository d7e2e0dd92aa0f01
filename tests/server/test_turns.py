"""The synchronous half of the server, with no sockets and a clock that the test moves."""

import itertools
import math

import pytest

from protocol.messages import ActionResult, EntityDelta, MetricsRequest
from protocol.values import EMPTY_ID, ChunkId
from tests.support.halls import Peer
from tests.support.servers import action, chunks, point
from tests.support.worlds import Player, make_world, run_for
from world.core.store import StoreError
from world.designs.shipped import shipped_id
from world.server.framing import delta_frame, message_frame
from world.server.hall import Hall
from world.server.handlers import HANDLERS
from world.server.settings import Settings
from world.server.turns import Turns

WATCH = {"type": "chunk_subscribe", "Chunks": chunks((0, 0))}


def start(monotonic_s=lambda: 0.0):
    return Turns(Hall(make_world(), 0.0, Settings()), monotonic_s)


def crate():
    return action("spawn_blueprint", Blueprint=shipped_id("Crate"), Position=point(9, 10, 9))


def test_a_turn_commits_once_and_speaks_only_afterwards(monkeypatch):
    turns = start()
    peer, store, spoken_at_commit = Peer(turns), turns.hall.world.store, []
    commit = store.commit
    monkeypatch.setattr(store, "commit", lambda at: (spoken_at_commit.append(len(peer.frames)), commit(at)))
    peer.say(WATCH, crate(), crate(), crate())
    turns.take()
    assert spoken_at_commit == [0]
    assert [each["type"] for each in peer.heard()] == [
        "chunk_snapshot",
        *["action_result"] * 3,
        "entity_delta",
    ]


def test_nothing_is_said_about_a_turn_whose_commit_fails(monkeypatch):
    def fail(_):
        raise StoreError("disk full")

    turns = start()
    peer = Peer(turns)
    monkeypatch.setattr(turns.hall.world.store, "commit", fail)
    peer.say(crate(), WATCH)
    with pytest.raises(StoreError):
        turns.take()
    assert peer.frames == []


def test_a_delta_is_framed_once_for_all_its_watchers():
    turns = start()
    first, second = Peer(turns), Peer(turns)
    first.say(WATCH, crate())
    second.say(WATCH)
    turns.take()
    assert first.frames[-1] is second.frames[-1]


def test_a_thing_that_comes_and_goes_around_a_snapshot_leaves_no_ghost():
    turns = start()
    peer = Peer(turns)
    peer.say(action("take_body", At=point(-9, 10, 9)))
    turns.take()
    body = peer.heard()[0]["Entity"]["Id"]
    there, back = (action("teleport_entity", Entity=body, Destination=point(x, 10, 9)) for x in (9, -9))
    peer.say(there, WATCH, back)
    turns.take()
    _, snapshot, _, delta = peer.heard()
    assert [entity["Id"] for entity in snapshot["Entities"]] == delta["Removed"] == [body]


def test_a_big_subscription_is_cut_up_and_others_are_served_meanwhile():
    milliseconds = itertools.count()
    turns = start(lambda: next(milliseconds) / 1000)
    greedy, modest = Peer(turns), Peer(turns)
    greedy.say({"type": "chunk_subscribe", "Chunks": chunks(*((x, 0) for x in range(50)))}, crate())
    modest.say(crate())
    turns.take()
    assert len(modest.frames) == 1
    assert 0 < len(greedy.frames) < 10
    while turns.next_due_s() < math.inf:
        turns.take()
    kinds = [each["type"] for each in greedy.heard() if each["type"] != "entity_delta"]
    assert kinds == ["chunk_snapshot"] * 50 + ["action_result"]


def test_a_crowded_chunk_is_read_from_disk_over_several_turns():
    world = make_world()
    builder = Player(world)
    built = {builder.spawn("Ball", (x, 10, 9)) for x in range(5, 55)}
    run_for(world, 61)
    world.commit()
    world.take_news()
    milliseconds = itertools.count()
    turns = Turns(Hall(world, 0.0, Settings()), lambda: next(milliseconds) / 1000)
    watcher = Peer(turns)
    assert watcher.heard(WATCH) == []
    assert 0 < world.entities.count_streamed_with(ChunkId(0, 0)) < 10
    while turns.next_due_s() < math.inf:
        turns.take()
    [snapshot] = watcher.heard()
    assert {entity["Id"] for entity in snapshot["Entities"]} == built


def test_a_session_with_a_backlog_is_not_read_until_it_has_room():
    turns = start()
    peer = Peer(turns)
    peer.say(*[{"type": "clock_request"}] * 64)
    assert peer.session.is_full
    turns.take()
    assert (peer.session.is_full, peer.resumed) == (False, 1)


def test_what_was_sent_before_hanging_up_is_still_done():
    turns = start()
    peer = Peer(turns)
    peer.say(crate(), crate())
    turns.hang_up(peer.session)
    turns.take()
    assert (turns.hall.world.store.count_entities(), turns.hall.sessions) == (2, {})


@pytest.mark.parametrize("speed", [0, 1, 50])
def test_the_next_wake_is_the_next_event_at_the_clocks_speed(speed):
    now_s = 0.0
    turns = start(lambda: now_s)
    peer = Peer(turns)
    peer.say({"type": "simulation_control", "Speed": speed}, action("take_body", At=point(9, 10, 9)))
    turns.take()
    assert turns.next_due_s() == math.inf
    body = peer.heard()[-1]["Entity"]
    peer.say(action("move_entity", Entity=body["Id"], Destination=point(9, 0, 39)))
    turns.take()
    walk_s = 30 / body["Components"]["movement"]["MaxSpeedMetersPerSecond"]
    assert turns.next_due_s() == pytest.approx(walk_s / speed if speed else math.inf)
    if speed:
        now_s = turns.next_due_s()
        turns.take()
        assert (turns.hall.world.counters.events_processed, turns.next_due_s()) == (1, math.inf)


def test_a_fault_in_one_request_spoils_no_other(monkeypatch, caplog):
    monkeypatch.setitem(HANDLERS, MetricsRequest, lambda *_: 1 / 0)
    turns = start()
    peer = Peer(turns)
    peer.say({"type": "metrics_request"}, crate())
    turns.take()
    error, result = peer.heard()
    assert "fault" in error["Message"]
    assert result["Success"]
    assert "ZeroDivisionError" in caplog.text


def test_a_fault_as_somebody_leaves_spoils_nothing_else(monkeypatch, caplog):
    monkeypatch.setattr("world.rules.presence.leave", lambda *_: 1 / 0)
    turns = start()
    leaver, other = Peer(turns), Peer(turns)
    leaver.hang_up()
    assert (other.heard(crate())[0]["Success"], list(turns.hall.by_owner)) == (True, [other.owner])
    assert "ZeroDivisionError" in caplog.text


def test_watchers_who_may_have_missed_a_delta_are_closed(monkeypatch):
    turns = start()
    watcher, builder = Peer(turns), Peer(turns)
    watcher.say(WATCH)
    turns.take()
    monkeypatch.setattr("world.server.streaming.delta_frame", lambda _: 1 / 0)
    builder.say(crate())
    turns.take()
    assert (watcher.closed_with, builder.closed_with) == (1011, None)
    assert builder.heard()[0]["Success"]


class Costly:
    """A server on which a `metrics_request` takes `cost_s`, and nothing else takes any time."""

    def __init__(self, monkeypatch, cost_s):
        self.now_s, self.cost_s = 0.0, cost_s
        self.turns = start(lambda: self.now_s)
        monkeypatch.setitem(HANDLERS, MetricsRequest, self.spend)

    def spend(self, *_):
        self.now_s += self.cost_s

    def run_dry(self):
        while (due_s := self.turns.next_due_s()) < math.inf:
            self.now_s = max(self.now_s, due_s)
            self.turns.take()


COSTLY, CHEAP = {"type": "metrics_request"}, {"type": "clock_request"}


@pytest.mark.parametrize("hogs", [1, 3])
def test_somebody_who_waits_for_each_answer_is_served_between_long_requests(monkeypatch, hogs):
    server = Costly(monkeypatch, 0.5)
    modest, greedy = Peer(server.turns), [Peer(server.turns) for _ in range(hogs)]
    for peer in greedy:
        peer.say(*[COSTLY] * 10)
    round_trips = 0
    while any(peer.session.has_work for peer in greedy):
        modest.say(CHEAP)
        while not modest.heard():
            server.turns.take()
        round_trips += 1
        server.now_s += 0.01
    assert round_trips * 0.01 / server.now_s == pytest.approx(1 / (hogs + 1), rel=0.25)


def test_a_debtor_is_woken_when_its_debt_is_repaid(monkeypatch):
    server = Costly(monkeypatch, 0.5)
    greedy, _ = Peer(server.turns), Peer(server.turns)
    greedy.say(COSTLY, CHEAP)
    server.turns.hang_up(greedy.session)
    server.run_dry()
    assert server.now_s == pytest.approx(1, abs=0.02)
    assert len(greedy.heard()) == len(server.turns.hall.sessions) == 1


@pytest.mark.parametrize(("cost_s", "others_silent_s"), [(0.5, 5), (0.004, 0)], ids=["alone", "ordinary"])
def test_neither_a_lone_client_nor_a_stream_of_ordinary_requests_waits(monkeypatch, cost_s, others_silent_s):
    server = Costly(monkeypatch, cost_s)
    busy, _ = Peer(server.turns), Peer(server.turns)
    server.now_s = others_silent_s
    busy.say(*[COSTLY] * 20)
    server.run_dry()
    assert server.now_s == pytest.approx(others_silent_s + 20 * cost_s)


def test_in_a_crowd_an_arrival_waits_a_moment_to_share_a_turn_and_a_request_does_not(venue):
    walker, turns = venue.join("ada"), venue.turns
    walker.watch((0, 0))
    move = {"Entity": walker.body(9, 9), "Destination": point(12, 10, 9)}
    walker.do("move_entity", **move)
    arrives_s = turns.next_due_s()
    for _ in range(49):
        venue.join()
    assert turns.next_due_s() == pytest.approx(arrives_s + 0.01)
    walker.say({"type": "clock_request"})
    assert turns.next_due_s() <= 0
    venue.wait(arrives_s + 0.011)
    assert "journey" not in walker.heard()[-1]["Updated"][0]["Components"]


@pytest.mark.parametrize("request_id", ["ABCDEF01-2345-6789-abcd-ef0123456789", EMPTY_ID])
def test_a_plain_success_is_spelled_as_the_codec_would_spell_it(venue, request_id):
    peer = venue.join("ada")
    move = action("move_entity", Entity=peer.body(9, 9), Destination=point(12, 10, 9))
    peer.say(move | {"RequestId": request_id})
    venue.turns.take()
    assert peer.frames == [message_frame(ActionResult(request_id.lower(), success=True))]


def test_a_delta_is_spelled_as_the_codec_would_spell_it(venue):
    body = venue.world.entities.existing(venue.join("ada").body(9, 9))
    for updated, removed in (((body.json, body.json), ()), ((), (body.id, EMPTY_ID))):
        delta = ChunkId(-3, 7), updated, removed
        assert delta_frame(*delta) == message_frame(EntityDelta(*delta))
