"""What an operator may choose about a server. Each field is a key of `stillworld.toml`."""

import enum
from datetime import timedelta
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path

from attrs import Factory, frozen

from world.core.journal import Retention
from world.core.rate_limit import BURST, CHAT_BURST, CHAT_LINES_PER_SECOND, MESSAGES_PER_SECOND
from world.core.world import Quotas


class Registration(enum.StrEnum):
    OPEN = "open"
    INVITE = "invite"
    CLOSED = "closed"

    @classmethod
    def _missing_(cls, value: object) -> "Registration | None":
        return cls.INVITE if value in ("invite-only", "invite_only") else None


@frozen
class Limits:
    messages_per_second: float = MESSAGES_PER_SECOND
    message_burst: int = BURST
    chat_lines_per_second: float = CHAT_LINES_PER_SECOND
    chat_burst: int = CHAT_BURST
    connections: int = 4_000
    connections_per_address: int = 64
    chunks_per_address: int = 2_048
    registrations_per_hour: int = 20
    """From one address."""
    requests_per_second: float = 50
    """New connections and HTTP requests, from one address."""
    request_burst: int = 500
    buffer_bytes: int = 256 * 1024 * 1024
    """The unsent output and unread input of all connections together."""
    work_share: float = 0.2
    """Of one processor, for the costly requests of one account or address, and again for its motions."""


@frozen
class Backups:
    every: timedelta | None = None
    keep: int = 7
    directory: Path | None = None
    """By default, `backups` in the data directory."""


@frozen
class Settings:
    host: str = "127.0.0.1"
    port: int = 8080
    public_url: str | None = None
    """With no slash at its end."""
    trusted_proxies: tuple[IPv4Network | IPv6Network, ...] = ()
    allowed_origins: tuple[str, ...] = ()
    """Each in lower case, as a browser sends it, or `*`."""
    registration: Registration = Registration.OPEN
    rate_limits: bool = True
    """False lifts `limits` and `quotas`."""
    scripts: bool = True
    limits: Limits = Factory(Limits)
    quotas: Quotas = Factory(Quotas)
    backups: Backups = Factory(Backups)
    journal: Retention = Factory(Retention)
