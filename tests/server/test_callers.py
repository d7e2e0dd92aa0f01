"""Whose address counts, and who is an operator by place."""

from ipaddress import ip_network

import pytest
from attrs import evolve
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from world.server.callers import UNCLEAR, Caller, NoteCallers, identify
from world.server.settings import Settings

PROXIED = Settings(trusted_proxies=(ip_network("127.0.0.1"), ip_network("10.0.0.0/8")))


def who(settings, peer, *lines):
    headers = [tuple(line.encode().split(b": ", 1)) for line in lines]
    return identify(settings, peer, 8080, headers)


@pytest.mark.parametrize(
    ("peer", "lines", "expected"),
    [
        ("127.0.0.1", [], Caller(None, True)),
        ("::1", [], Caller(None, True)),
        ("::ffff:127.0.0.1", [], Caller(None, True)),
        ("127.0.0.2", [], Caller("127.0.0.2", True)),
        ("127.0.0.1", ["X-Forwarded-For: 192.0.2.1"], Caller(None, False)),
        ("192.0.2.7", ["X-Forwarded-For: 127.0.0.1"], Caller("192.0.2.7", False)),
        ("::ffff:192.0.2.7", [], Caller("192.0.2.7", False)),
        ("2001:db8:0:1:2:3:4:5", [], Caller("2001:db8:0:1::/64", False)),
        ("fe80::1%eth0", [], Caller("fe80::/64", False)),
    ],
)
def test_with_no_trusted_proxy_only_the_peer_counts(peer, lines, expected):
    assert who(Settings(), peer, *lines) == expected


@pytest.mark.parametrize(
    ("lines", "address"),
    [
        ([], None),
        (["X-Forwarded-For: 127.0.0.1"], None),
        (["X-Forwarded-For: 192.0.2.1"], "192.0.2.1"),
        (["X-Forwarded-For: 192.0.2.1:4711"], "192.0.2.1"),
        (["X-Forwarded-For: 10.0.0.9"], "10.0.0.9"),
        (["X-Forwarded-For: 127.0.0.1, 198.51.100.1, 192.0.2.1, 10.0.0.9"], "192.0.2.1"),
        (["X-Forwarded-For: 198.51.100.1", "x-forwarded-for: 192.0.2.1"], "192.0.2.1"),
        (["X-Real-IP: 192.0.2.1"], "192.0.2.1"),
        (['Forwarded: for=198.51.100.1, proto=https;For="[2001:db8::1]:4711"'], "2001:db8::/64"),
        (['Forwarded: for="unclosed, for=192.0.2.1'], "192.0.2.1"),
        (["X-Forwarded-For: 192.0.2.1, 10.0.0.9", "X-Real-IP: 10.0.0.9"], "192.0.2.1"),
        (["X-Forwarded-For: 192.0.2.1", "X-Real-IP: 192.0.2.1"], "192.0.2.1"),
        (["X-Forwarded-For: 127.0.0.1", "X-Real-IP: 192.0.2.1"], "192.0.2.1"),
        (["X-Forwarded-For: ::1", "X-Real-IP: 192.0.2.1"], UNCLEAR),
        (["X-Forwarded-For: 192.0.2.1", "Forwarded: for=198.51.100.1"], UNCLEAR),
        (["X-Forwarded-For: 192.0.2.1, unknown"], UNCLEAR),
    ],
)
def test_a_trusted_proxy_is_believed_and_its_client_is_not(lines, address):
    assert who(PROXIED, "127.0.0.1", *lines) == Caller(address, False)


def test_a_peer_that_is_not_the_proxy_is_not_believed():
    assert who(PROXIED, "192.0.2.7", "X-Forwarded-For: 192.0.2.1").address == "192.0.2.7"


def test_a_public_url_leaves_nobody_local():
    assert who(Settings(public_url="https://world.example"), "127.0.0.1") == Caller(None, False)


@pytest.mark.parametrize(("peer", "scheme"), [("127.0.0.1", "https"), ("192.0.2.1", "http")])
async def test_a_redirect_keeps_the_https_that_the_proxy_took_off(peer, scheme):
    sent, app = [], Starlette(routes=[Route("/docs", PlainTextResponse(""))])

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "method": "GET", "scheme": "http", "path": "/docs/", "client": (peer, 1)}
    scope["headers"] = [(b"host", b"world.example")]
    await NoteCallers(app, evolve(PROXIED, public_url="https://world.example"))(scope, None, send)
    assert dict(sent[0]["headers"])[b"location"] == f"{scheme}://world.example/docs".encode()
