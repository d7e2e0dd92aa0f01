"""Who is let in: each limit on connections and requests, just inside and just outside, and the Origin check."""

import errno
import json
import resource
import sys
import tracemalloc

import pytest
import trio

from protocol import Disconnected, connect
from tests.support.gates import PROXY, gate, until
from world.operating.orders import carry_out
from world.server import address_rates
from world.server.open_files import SPARE_FILES, make_room
from world.server.settings import Settings

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs all of 127.0.0.0/8, and prlimit")

ADA, BOB = "127.0.0.2", "127.0.0.3"
PUBLIC = "https://world.example"


async def test_connections_in_all(mock_clock):
    async with gate(mock_clock, {"connections": 3}) as server:
        first, _, _ = await server.join(), await server.join(ADA), await server.line(BOB)
        for refused in (await server.dial(), await server.http()):
            assert refused.status == 503
            assert "the limit is 3 connections" in refused.text
            assert "Retry-After: 5" in refused.text
        assert await first.is_served()
        await first.hang_up()
        await until(lambda: len(server.hall.sessions) == 1)
        await server.wait(1)
        assert (await server.dial()).status == 101


async def test_connections_from_one_address_count_before_they_speak(mock_clock):
    async with gate(mock_clock, {"connections_per_address": 2}) as server:
        _, joined = await server.line(ADA), await server.join(ADA)
        refused = await server.dial(ADA, X_Forwarded_For="192.0.2.1")
        assert refused.status == 429
        assert "connections_per_address" in refused.text
        assert [(await server.dial(each)).status for each in (BOB, *["127.0.0.1"] * 3)] == [101] * 4
        await server.wait(11)
        await server.wait(1)
        assert (await server.dial(ADA)).status == 101
        assert await joined.is_served()


async def test_people_behind_a_proxy_are_neither_one_address_nor_operators(mock_clock):
    async with gate(mock_clock, {"connections_per_address": 1}, trusted_proxies=PROXY) as server:
        for address in ("192.0.2.1", "192.0.2.2", "2001:db8::1"):
            joined = await server.join(X_Forwarded_For=address)
            assert joined.bootstrap["MayControlSimulation"] is False
        addresses = [session.address for session in server.hall.sessions.values()]
        assert addresses == ["192.0.2.1", "192.0.2.2", "2001:db8::/64"]
        for again in ("198.51.100.9, 192.0.2.1", "2001:db8::2"):
            assert (await server.dial(X_Forwarded_For=again)).status == 429
        assert (await server.http(X_Forwarded_For="192.0.2.2")).status == 429


async def test_requests_from_one_address(mock_clock):
    async with gate(mock_clock, {"requests_per_second": 0.25, "request_burst": 3}) as server:
        assert [(await server.http(source=ADA)).status for _ in range(3)] == [200] * 3
        refused = await server.dial(ADA)
        assert refused.status == 429
        assert "0.25 a second, in bursts of 3" in refused.text
        assert "Retry-After: 4" in refused.text
        assert (await server.http(source=BOB)).status == 200
        await server.wait(3.9)
        assert (await server.http(source=ADA)).status == 429
        await server.wait(0.1)
        assert [(await server.http(source=ADA)).status for _ in range(2)] == [200, 429]


async def test_a_connection_carries_one_request_whatever_it_asks_for(mock_clock):
    async with gate(mock_clock) as server:
        upgrade = {"Upgrade": "h2c", "Connection": "Upgrade, HTTP2-Settings", "HTTP2_Settings": ""}
        assert (await (await (await server.line()).request("GET /healthz", **upgrade)).answer()).status == 200
        direct, pipelined = await server.line(), await server.line()
        await direct.write(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n")
        assert (await direct.answer()).status == 505
        await pipelined.write(b"GET /healthz HTTP/1.1\r\nHost: here\r\n\r\n" * 3)
        assert (await pipelined.answer()).text.count("HTTP/1.1 200") == 1


async def test_the_limits_can_be_lifted(mock_clock):
    limits = {"connections": 1, "connections_per_address": 1, "request_burst": 1, "registrations_per_hour": 1}
    async with gate(mock_clock, limits, rate_limits=False) as server:
        for name in "abc":
            assert (await server.join(ADA, {"LoginName": name})).bootstrap["Player"]["WasRegistered"]


async def test_a_flood_of_refusals_does_not_fill_the_log(mock_clock, caplog):
    async with gate(mock_clock, {"connections_per_address": 1}) as server:
        await server.join(ADA)
        for _ in range(25):
            await server.http(source=ADA)
        await server.wait(10)
        await server.http(source=ADA)
    records = [record for record in caplog.records if record.msg == "refused a connection"]
    assert len(records) == 11
    last = records[-1]
    assert (last.address, last.limit, last.left_out) == (ADA, "limits.connections_per_address", 15)


def test_a_crowd_of_addresses_takes_bounded_memory(monkeypatch):
    monkeypatch.setattr(address_rates, "MOST_ADDRESSES", 100)
    rates, quotas = address_rates.AddressRates(1, 1), address_rates.AddressQuotas(1, 3600)
    tracemalloc.start()
    try:
        for address in map(str, range(5_000)):
            rates.take(address, 0)
            quotas.use(address, 0)
        held_bytes = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert held_bytes < 200_000
    assert (rates.take("4999", 0), quotas.wait_s("4999", 0)) == (1, 3600)


@pytest.mark.parametrize(("hard", "room"), [(1024, 1024 - SPARE_FILES), (1 << 20, 4_000)])
def test_the_limit_on_open_files_is_raised_and_some_are_kept_back(monkeypatch, hard, room):
    asked = []
    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, hard))
    monkeypatch.setattr(resource, "setrlimit", lambda _, limits: asked.append(limits))
    assert make_room(Settings()) == room
    assert asked == [(room + SPARE_FILES, hard)]


async def test_running_out_of_files_is_waited_out(mock_clock, monkeypatch, caplog):
    tries, accept = [], trio.SocketListener.accept

    async def accept_after_three_tries(listener):
        tries.append(trio.current_time())
        if len(tries) <= 3:
            raise OSError(errno.EMFILE, "Too many open files")
        return await accept(listener)

    monkeypatch.setattr(trio.SocketListener, "accept", accept_after_three_tries)
    async with gate(mock_clock) as server:
        waiting = await (await server.line()).request("GET /healthz")
        assert len(tries) == 1
        await server.wait(3, step_s=1)
        assert (await waiting.answer()).status == 200
    assert "could not be accepted" in caplog.text


async def test_the_python_client_says_why_it_was_turned_away(mock_clock):
    async with gate(mock_clock, {"connections": 1}) as server:
        await server.join()
        with pytest.raises(Disconnected, match=r"503.*the server is full.*try again soon"):
            async with connect(f"http://127.0.0.1:{server.port}"):
                pass


@pytest.mark.parametrize(
    ("settings", "origin", "is_allowed"),
    [
        ({}, "https://elsewhere.example", True),
        ({"public_url": f"{PUBLIC}:443/town"}, PUBLIC, True),
        ({"public_url": PUBLIC}, None, True),
        ({"public_url": PUBLIC}, "http://world.example", False),
        ({"public_url": PUBLIC}, f"{PUBLIC}.elsewhere.example", False),
        ({"public_url": PUBLIC}, "null", False),
        ({"public_url": PUBLIC}, "https://[", False),
        ({"public_url": PUBLIC, "allowed_origins": ("*",)}, "null", True),
        ({"allowed_origins": ("http://a.example:81",)}, "http://a.example:81", True),
        ({"allowed_origins": ("http://a.example:81",)}, "http://a.example", False),
    ],
)
async def test_which_pages_may_open_the_socket_or_post(mock_clock, settings, origin, is_allowed):
    headers = {"Origin": origin} if origin else {}
    async with gate(mock_clock, **settings) as server:
        answers = [await server.dial(**headers), await server.http("POST /world", **headers)]
        assert [answer.status for answer in answers] == ([101, 405] if is_allowed else [403, 403])
        assert all(("allowed_origins" in answer.text) != is_allowed for answer in answers)
        assert (await server.http("GET /world", **headers)).status == 200


async def test_a_banned_accounts_token_is_refused_on_every_route(mock_clock):
    async with gate(mock_clock) as server:
        carry_out(server.hall.world, "add_account", name="ada", token="secret")
        carry_out(server.hall.world, "set_banned", name="ada", to=True)
        for route in ("POST /mcp", "POST /designs/preview"):
            refused = await server.http(route, b"{}", Authorization="Bearer secret")
            assert (refused.status, "banned" in refused.text) == (403, True)


async def test_a_public_servers_operators_are_accounts_on_both_doors(mock_clock):
    async def set_speed(token, **headers):
        arguments = {"action": "simulation_control", "fields": {"speed": 2}}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
        body = json.dumps(call | {"params": {"name": "world_act", "arguments": arguments}}).encode()
        json_only = {"Accept": "application/json", "Content_Type": "application/json"}
        return await server.http("POST /mcp", body, Authorization=f"Bearer {token}", **json_only, **headers)

    async with gate(mock_clock, public_url=PUBLIC, allowed_origins=("*",)) as server:
        for name in ("ada", "bob"):
            carry_out(server.hall.world, "add_account", name=name, token=name)
        carry_out(server.hall.world, "set_operator", name="ada", to=True)
        for token, may in (("bob", False), ("ada", True)):
            assert (await server.join(hello={"Token": token})).bootstrap["MayControlSimulation"] is may
            assert (await set_speed(token, Origin=PUBLIC)).status == 200
            assert server.hall.world.speed == (2 if may else 1)
        assert (await set_speed("ada", Origin="https://elsewhere.example")).status == 403
        assert "wss://world.example/ws" in (await server.http("GET /about")).text
