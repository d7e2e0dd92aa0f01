"""How many connections the system's limit on open files has room for."""

import contextlib
import logging
import resource

from world.server.settings import Settings

log = logging.getLogger(__name__)

SPARE_FILES = 128
"""For storage, backups, the operator's socket, the studio, and callers who are being turned away."""

_WITHOUT_LIMITS = 1 << 16
# Some systems refuse a soft limit that their hard limit allows.
_MODEST = 10_240


def make_room(settings: Settings) -> int:
    """Raises the soft limit as far as is needed and allowed."""
    wanted = (settings.limits.connections if settings.rate_limits else _WITHOUT_LIMITS) + SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        soft = wanted
    highest = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    for attempt in (highest, min(highest, _MODEST)):
        if attempt > soft:
            with contextlib.suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (attempt, hard))
                soft = attempt
    room = max(soft - SPARE_FILES, soft // 4)
    if settings.rate_limits and room < settings.limits.connections:
        log.warning(
            "the limit on open files allows fewer connections than limits.connections",
            extra={"open_files": soft, "connections": room},
        )
    return room
