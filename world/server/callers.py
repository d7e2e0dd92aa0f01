"""Who is calling, for the socket and for HTTP alike."""

import re
from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from attrs import frozen
from starlette.types import ASGIApp, Receive, Scope, Send

from world.server.operators import is_operator
from world.server.settings import Settings

ADDRESS = "stillworld.address"
IS_LOCAL = "stillworld.is_local"
"""Keys in the ASGI scope of every request."""

UNCLEAR = "unclear"
"""The one address of all whose forwarding headers cannot be read, or contradict each other."""

Headers = Sequence[tuple[bytes, bytes]]
_Ip = IPv4Address | IPv6Address

_THIS_MACHINE = (IPv4Address("127.0.0.1"), IPv6Address("::1"))
_FOR = re.compile(r'(?:^|;)\s*for="?([^";]*)', re.IGNORECASE)
_WITH_PORT = re.compile(r"\[(.*)\](?::[\w.-]+)?|([\d.]+):[\w.-]+")


@frozen
class Caller:
    address: str | None
    """What the limits on each address count. None, which is exempt, is this machine or an unknown proxy on it."""
    is_local: bool
    """An operator by place."""


def identify(settings: Settings, peer: str, own_port: int, headers: Headers) -> Caller:
    is_public = bool(settings.public_url or settings.trusted_proxies)
    address = _forwarded(settings, peer, headers) if is_proxy(settings, peer) else address_of(peer)
    return Caller(address, not is_public and is_operator(peer, own_port, headers))


def is_proxy(settings: Settings, peer: str) -> bool:
    ip = _parsed(peer) if settings.trusted_proxies else None
    return ip is not None and any(ip in network for network in settings.trusted_proxies)


def address_of(peer: str) -> str | None:
    ip = _parsed(peer)
    if ip is None:
        return UNCLEAR
    if ip in _THIS_MACHINE:
        return None
    # One subscriber has a whole /64 to choose from.
    return str(ip if ip.version == 4 else IPv6Network((int(ip), 64), strict=False))


class NoteCallers:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A peer that has already gone has no address.
        peer, own_port = (scope.get("client") or [""])[0], (scope.get("server") or ["", 0])[1]
        caller = identify(self._settings, peer, own_port, scope["headers"])
        scope = {**scope, ADDRESS: caller.address, IS_LOCAL: caller.is_local}
        if (self._settings.public_url or "").startswith("https:") and is_proxy(self._settings, peer):
            # Redirects are made from it.
            scope["scheme"] = "https"
        await self._app(scope, receive, send)


def _forwarded(settings: Settings, proxy: str, headers: Headers) -> str | None:
    """A proxy writes one kind of header and passes on a client's forgery of another, so all must agree."""
    chains = [
        _hops(headers, b"x-forwarded-for"),
        [found[1] if (found := _FOR.search(hop)) else "" for hop in _hops(headers, b"forwarded")],
        _hops(headers, b"x-real-ip"),
    ]
    strangers = (_nearest_stranger(settings, reversed(chain)) for chain in chains)
    named = {address_of(stranger) for stranger in strangers if stranger is not None}
    if not named:
        return address_of(next((chain[0] for chain in chains if chain), proxy))
    return named.pop() if len(named) == 1 else UNCLEAR


def _nearest_stranger(settings: Settings, hops: Iterable[str]) -> str | None:
    """Whatever lies beyond that hop is only its word."""
    return next((hop for hop in hops if not is_proxy(settings, hop)), None)


def _hops(headers: Headers, wanted: bytes) -> list[str]:
    values = [value.decode("latin-1") for name, value in headers if name.lower() == wanted]
    return [hop.strip() for value in values for hop in value.split(",") if hop.strip()]


def _parsed(text: str) -> _Ip | None:
    if found := _WITH_PORT.fullmatch(text):
        text = found[1] or found[2] or ""
    try:
        ip = ip_address(text)
    except ValueError:
        return None
    return getattr(ip, "ipv4_mapped", None) or ip
