"""The orders, by name."""

import inspect
import pkgutil
from collections.abc import Generator, Mapping
from typing import Any

from protocol.problems import quoted
from world.core.outcome import Refusal
from world.core.world import World

Report = dict[str, Any]
"""Plain JSON."""
Work = Generator[None, None, Report]
"""It yields between steps, wherever a server may commit and let others have a turn."""

# Each takes the world and plain keyword arguments, and gives a `Report` or `Work`. They are named rather than
# imported, so that a server loads none until it is given.
_ORDERS = {
    "status": "status:stored_status",
    "add_account": "accounts:add",
    "list_accounts": "accounts:listing",
    "reset_token": "accounts:reset_token",
    "set_operator": "accounts:set_operator",
    "set_banned": "accounts:set_banned",
    "set_muted": "accounts:set_muted",
    "invite": "accounts:invite",
    "revoke_invites": "accounts:revoke_invites",
    "remove": "removing:remove",
    "unclaim": "removing:unclaim",
    "rollback": "rollback:roll_back",
    "publish_import": "publishing:publish",
    "add_disk": "disks.adding:add",
    "remove_disk": "disks.removing:remove",
    "list_disks": "disks.removing:listing",
}


def begin(world: World, order: str, arguments: Mapping[str, Any]) -> Work:
    """Does nothing until it is iterated. Raises `Refusal`."""
    if order not in _ORDERS:
        raise Refusal(f"the running server knows no order {quoted(order)}; restart it after an upgrade")
    result = pkgutil.resolve_name(f"{__package__}.{_ORDERS[order]}")(world, **arguments)
    report: Report = (yield from result) if inspect.isgenerator(result) else result
    return report


def carry_out(world: World, order: str, **arguments: Any) -> Report:
    """All at once. Nothing is committed."""
    work = begin(world, order, arguments)
    try:
        while True:
            next(work)
    except StopIteration as finished:
        report: Report = finished.value
        return report
