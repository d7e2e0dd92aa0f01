"""Who counts as connected from the machine that the world runs on."""

import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

_PROXY_HEADERS = frozenset({b"forwarded", b"x-forwarded-for", b"x-real-ip"})


def is_operator(peer_address: str, own_port: int, headers: Iterable[tuple[bytes, bytes]]) -> bool:
    """A loopback address is not enough: a proxy has one, and so has a browser running somebody else's page."""
    for name, value in headers:
        if name.lower() in _PROXY_HEADERS:
            return False
        if name.lower() == b"origin" and not _is_own_origin(value.decode("latin-1"), own_port):
            return False
    return _is_loopback(peer_address)


def _is_own_origin(origin: str, own_port: int) -> bool:
    # Matching Host would not do: a stranger can point a name of their own at the loopback address.
    try:
        parts = urlsplit(origin)
        host, port = parts.hostname or "", parts.port or 80
    except ValueError:
        return False
    return parts.scheme == "http" and port == own_port and (host == "localhost" or _is_loopback(host))


def _is_loopback(text: str) -> bool:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
