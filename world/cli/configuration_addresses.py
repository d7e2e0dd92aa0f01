"""Readers of addresses. A web address is spelt as browsers spell it, so that it can be compared with an Origin."""

import re
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_network
from typing import NoReturn
from urllib.parse import quote, urlsplit

import idna

from world.cli.configuration_values import refuse
from world.server.language_settings import address_complaint

_USUAL_PORTS = {"http": 80, "https": 443}


def read_network(value: object) -> IPv4Network | IPv6Network:
    if isinstance(value, str):
        with suppress(ValueError):
            return ip_network(value.strip())
    return refuse('IP addresses or networks, such as "127.0.0.1" or "10.0.0.0/8"', value)


def read_public_url(value: object) -> str:
    parts = _origin_and_path(value)
    return (
        "".join(parts) if parts else _refuse_address('an address such as "https://world.example.org"', value)
    )


def read_origin(value: object) -> str:
    if value == "*":
        return "*"
    parts = _origin_and_path(value)
    if not parts or parts[1]:
        _refuse_address('origins with no path, such as "https://maps.example.org", or "*"', value)
    return parts[0]


def read_model_url(value: object) -> str:
    url = value.strip() if isinstance(value, str) else ""
    if complaint := address_complaint(url):
        raise ValueError(complaint)
    return url


def _refuse_address(allowed: str, value: object) -> NoReturn:
    if isinstance(value, str) and re.search("[@?#]", value):
        # It is not repeated, since those are where secrets go.
        raise ValueError(f"must be {allowed}, with no password, query or fragment")
    refuse(allowed, value)


def _origin_and_path(value: object) -> tuple[str, str] | None:
    if not isinstance(value, str) or re.search(r"[@?#\\\s]", value.strip()):
        return None
    try:
        parts = urlsplit(value.strip())
        host, port = _browsers_host(parts.hostname or ""), parts.port
        path = quote(parts.path.rstrip("/"), safe="/%:+,=")
    except ValueError:
        return None
    if parts.scheme not in _USUAL_PORTS or port == 0:
        return None
    return f"{parts.scheme}://{host}{'' if port in (None, _USUAL_PORTS[parts.scheme]) else f':{port}'}", path


def _browsers_host(host: str) -> str:
    """Raises `ValueError`."""
    if ":" in host:
        return f"[{IPv6Address(host)}]"
    if not host.isascii():
        host = idna.encode(host, uts46=True).decode()
    if host.rpartition(".")[2].isdigit():
        return str(IPv4Address(host))
    if not re.fullmatch(r"[\w-]+(\.[\w-]+)*\.?", host):
        raise ValueError("not a host's name")
    return host
