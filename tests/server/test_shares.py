"""Work is charged to an account or an address, on a clock that only work and waiting move."""

import json
import math

import pytest
import trio

from protocol.messages import MetricsRequest
from tests.support.gates import PROXY, gate
from tests.support.halls import Peer
from tests.support.previews import HUT
from tests.support.servers import point
from tests.support.ways import order
from tests.support.worlds import Player, box, make_world
from world.core.outcome import Refusal
from world.designs.shipped import shipped_id
from world.rules import navigating, slicing
from world.server import studio as studios
from world.server.hall import Hall
from world.server.handlers import HANDLERS
from world.server.http_payers import admit_call
from world.server.parcels import in_one_go, pack, unpack
from world.server.scheduler import Scheduler
from world.server.session import NoSocket, Session
from world.server.settings import Limits, Settings
from world.server.shares import BURST_S, BYTE_S, OverShare, Shares
from world.server.studio import Studio
from world.server.turns import Turns
from world.server.visitors import Visitor, Visitors
from world.tools.kit import Away, Reply

COSTLY, CHEAP = {"type": "metrics_request"}, {"type": "clock_request"}
HERE, THERE = "192.0.2.1", "192.0.2.2"


class Server:
    """A `metrics_request` takes `cost_s`, and nothing else takes any time."""

    def __init__(self, monkeypatch, cost_s, world=None, **settings):
        self.now_s, self.cost_s, self.served = 0.0, cost_s, []
        self.hall = Hall(world or make_world(), 0.0, Settings(**settings))
        self.turns = Turns(self.hall, lambda: self.now_s)
        monkeypatch.setitem(HANDLERS, MetricsRequest, self.spend)

    def spend(self, _, session, __):
        self.now_s += self.cost_s
        self.served.append(session)

    def join(self, address=None, **hello):
        peer = Peer(self.turns, None)
        peer.session.address = address
        peer.say({"type": "hello", "ProtocolVersion": 1, **hello})
        self.run()
        peer.bootstrap = peer.heard()[0]
        return peer

    def again(self, peer):
        return self.join(Token=peer.bootstrap["Player"]["Token"])

    def run(self):
        while (due_s := self.turns.next_due_s()) < math.inf:
            self.now_s = max(self.now_s, due_s)
            self.turns.take()

    def go_over(self, peer):
        self.hall.shares.charge(peer.session.payer, BURST_S + 2, self.now_s)


def test_the_burst_is_free_and_whatever_is_past_it_is_repaid_at_the_share():
    shares = Shares(0.25)
    shares.charge("address:a", BURST_S, 100)
    shares.require_within("address:a", 100)
    shares.charge("address:a", 0.5, 100)
    with pytest.raises(OverShare, match="one address is 25% of a processor, in bursts of 10 s") as refused:
        shares.require_within("address:a", 100)
    assert refused.value.headers == {"Retry-After": "2"}
    shares.require_within("address:b", 100)
    shares.require_within("address:a", 102)


def test_whoever_has_repaid_is_forgotten():
    shares = Shares(0.2)
    for second in range(100):
        shares.charge(f"address:{second}", 0.001, second)
    assert len(shares) == 2


@pytest.mark.parametrize("by", ["account", "address"])
def test_more_connections_and_short_requests_buy_no_more_work(monkeypatch, by):
    server = Server(monkeypatch, 0.009, limits=Limits(work_share=0.5))
    first = server.join(HERE, LoginName="ada" if by == "account" else None)
    peers = [first, *(server.again(first) if by == "account" else server.join(HERE) for _ in range(3))]
    for peer in peers:
        peer.say(*[COSTLY] * 750)
    server.run()
    assert server.now_s == pytest.approx((3000 * 0.009 - BURST_S) / 0.5, rel=0.01)


def test_a_new_connection_waits_too_and_nobody_else_does(monkeypatch):
    server = Server(monkeypatch, 0)
    ada, neighbour = server.join(HERE, LoginName="ada"), server.join(HERE, LoginName="bo")
    server.go_over(ada)
    ada.hang_up()
    ada = server.again(ada)
    assert (ada.heard(CHEAP), len(neighbour.heard(CHEAP))) == ([], 1)
    server.run()
    assert (len(ada.heard()), server.now_s) == (1, pytest.approx(10, abs=0.01))


def test_what_was_left_by_somebody_over_their_share_is_not_kept(monkeypatch):
    server = Server(monkeypatch, 0)
    ada = server.join(LoginName="ada")
    server.go_over(ada)
    ada.say(COSTLY)
    ada.hang_up()
    assert (server.hall.sessions, server.served, server.turns.next_due_s()) == ({}, [], math.inf)


def test_payers_take_turns_however_many_connections_each_has(monkeypatch):
    server = Server(monkeypatch, 0.004, rate_limits=False)
    many, one = [server.join(HERE) for _ in range(8)], server.join(THERE)
    for peer in (*many, one):
        peer.say(*[COSTLY] * 50)
    server.run()
    assert server.served[:100].count(one.session) in (49, 50)


@pytest.mark.parametrize("rate_limits", [True, False])
def test_a_light_user_goes_first_and_is_answered_before_more_heavy_work(monkeypatch, rate_limits):
    server = Server(monkeypatch, 0.004, rate_limits=rate_limits)
    heavy, light = [server.join(f"192.0.2.{n}") for n in range(5)], server.join(LoginName="light")
    for peer in heavy:
        peer.say(*[COSTLY] * 100)
    while len(server.served) < 100:
        server.turns.take()
    for _ in range(20):
        before_s = server.now_s
        assert (len(light.heard(CHEAP)), server.now_s) == (1, before_s)
        server.turns.take()
        assert server.now_s == pytest.approx(before_s + 0.004)


def test_heavy_work_stops_at_the_first_piece_after_which_a_light_user_is_heard(monkeypatch):
    server = Server(monkeypatch, 0.0001)
    heavy, _ = server.join(HERE), server.join(THERE)
    server.hall.shares.charge(heavy.session.payer, 1, 0)
    heavy.say(*[COSTLY] * 50)
    server.turns.hears_a_light_user = lambda: len(server.served) == 3
    server.turns.take()
    assert len(server.served) == 3
    server.turns.take()
    assert len(server.served) in (13, 14)


def test_a_crowd_of_light_users_does_not_starve_a_heavy_one(monkeypatch):
    server = Server(monkeypatch, 0.001)
    heavy, crowd = server.join(HERE), [server.join() for _ in range(50)]
    server.hall.shares.charge(heavy.session.payer, 1, 0)
    heavy.say(*[COSTLY] * 500)
    for peer in crowd:
        peer.say(*[COSTLY] * 10)
    while any(peer.session.has_work for peer in crowd):
        server.turns.take()
    assert 0.1 < server.served.count(heavy.session) / len(server.served) < 0.3


@pytest.mark.parametrize("who", ["lifted", "operator"])
def test_neither_lifted_limits_nor_an_operators_orders_wait(monkeypatch, who):
    server = Server(monkeypatch, 0, rate_limits=who != "lifted")
    session = server.join().session if who == "lifted" else Session(NoSocket(), True, None, lambda _: None)
    server.hall.shares.charge(session.payer, 100 * BURST_S, 0)
    server.turns.receive(session, lambda: server.served.append(session))
    server.turns.take()
    assert server.served == [session]


def test_the_bytes_of_an_answer_are_charged(monkeypatch):
    server = Server(monkeypatch, 0)
    peer, shares = server.join(), server.hall.shares
    before_s = shares.may_go_s(peer.session.payer)
    peer.say({"type": "blueprint_list_request"})
    server.run()
    assert shares.may_go_s(peer.session.payer) - before_s == pytest.approx(len(peer.frames[0]) * BYTE_S / 0.2)


def test_a_search_carried_on_by_events_is_charged_and_keeps_to_the_share(monkeypatch):
    monkeypatch.setattr(slicing, "WORK_IN_A_SLICE", 200)
    player = Player(make_world())
    player.build(box("wall", (5, 1.5, 0), (30, 3, 0.2)))
    body = player.body((0, 10, -10))
    player.do(order(body, 0, 10, 10))
    server, slices_s = Server(monkeypatch, 0, player.world), []

    def dear_slice(slices):
        slices_s.append(server.now_s)
        server.now_s += 1
        return slicing.next_slice(slices)

    monkeypatch.setattr(navigating, "next_slice", dear_slice)
    server.hall.shares.charge(player.actor.owner, BURST_S, 0)
    server.run()
    assert len(slices_s) > 2
    assert slices_s[-1] == pytest.approx((len(slices_s) - 1) / 0.2, abs=0.1)
    assert player.world.entities.existing(body).position.z == pytest.approx(10)


def test_an_agents_work_is_its_employers(venue):
    ada = venue.join("ada")
    made = ada.do(
        "create_agent", Name="Bo", Brain="", Goals=["rest"], At=point(9, 10, 9), Script="agent.finish()"
    )
    agent = venue.world.store.agent(f"agent:{made['Agent']}")
    assert Visitor(venue.turns.hall, agent).session.payer == ada.owner


def test_refusals_state_the_figures_that_were_set(monkeypatch):
    limits = Limits(messages_per_second=2.5, message_burst=4, chat_lines_per_second=0.5, chat_burst=2)
    ada = Server(monkeypatch, 0, limits=limits).join(LoginName="ada")
    *_, chat, message = ada.heard(*[{"type": "chat_send", "Text": "hi"}] * 4)
    assert "0.5 lines a second, in bursts of 2" in chat["Message"]
    assert "2.5 a second, in bursts of 4" in message["Message"]


@pytest.fixture
def dear_studio(monkeypatch):
    """Each job is done here, and is said to have taken 4 s."""

    async def run_away(job):
        await trio.lowlevel.checkpoint()
        work, arguments = in_one_go(unpack(job))
        return in_one_go(pack(work(*arguments))), 4.0

    monkeypatch.setattr(studios, "_run_away", run_away)


async def test_previews_past_the_share_get_429_until_it_is_repaid(mock_clock, dear_studio):
    async with gate(mock_clock, trusted_proxies=PROXY) as server:

        async def preview(address):
            start, body = "POST /designs/preview?pictures=false", json.dumps(HUT).encode()
            return await server.http(start, body, X_Forwarded_For=address)

        assert (await preview(HERE)).status == 200
        refused = await preview(HERE)
        assert (refused.status, "retry-after: 11" in refused.text.lower()) == (429, True)
        assert "20% of a processor" in refused.text
        for path in ("/metrics", "/designs", f"/designs/{shipped_id('Crate')}/north.png"):
            assert (await server.http(f"GET {path}", X_Forwarded_For=HERE)).status == 429
        assert (await server.http("GET /healthz", X_Forwarded_For=HERE)).status == 200
        assert (await preview(THERE)).status == 200
        await server.wait(11)
        assert (await server.http("GET /metrics", X_Forwarded_For=HERE)).status == 200


async def test_jobs_sent_all_at_once_do_not_get_round_the_share(mock_clock, dear_studio):
    studio, outcomes = Studio(Shares(0.2)), []

    async def ask():
        try:
            outcomes.append(await studio.run(abs, -1, asker="address:a", may_refuse=True))
        except Refusal as refusal:
            outcomes.append(type(refusal))

    async with trio.open_nursery() as nursery:
        for _ in range(6):
            nursery.start_soon(ask)
    assert outcomes == [1] * 3 + [OverShare] * 3


async def test_a_tools_caller_waits_for_their_share_and_another_address_does_not(
    autojump_clock, dear_studio, nursery
):
    def tool(_):
        yield Away(abs, (-1,))
        return Reply()

    scheduler = Scheduler(Hall(make_world(), trio.current_time(), Settings()))
    callers, ended_s = Visitors(scheduler, Studio(scheduler.shares)), []
    nursery.start_soon(scheduler.run)
    for address in (HERE, HERE, THERE, HERE, HERE):
        await callers.call(None, False, tool, address=address)
        ended_s.append(round(trio.current_time()))
    assert ended_s == [0, 0, 0, 10, 30]


async def test_the_bodies_of_calls_are_charged_before_any_tool_runs(autojump_clock):
    async def receive():
        await trio.lowlevel.checkpoint()
        return {"type": "http.request", "body": body}

    shares, body = Shares(0.2), bytes(4 << 20)
    for _ in range(30):
        assert (await (await admit_call(shares, "address:a", receive))())["body"] is body
    assert 5 < trio.current_time() < 15


def test_a_server_that_was_held_up_does_not_blame_whoever_it_was_serving(monkeypatch):
    server = Server(monkeypatch, 600)
    ada, other = server.join(HERE, LoginName="ada"), server.join(THERE)
    other.say(CHEAP)
    ada.say(COSTLY, CHEAP)
    server.run()
    assert ada.heard()[-1]["type"] == "clock"
    assert 600 <= server.now_s <= 605
