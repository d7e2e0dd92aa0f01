"""Holds the size of each account's things to its quota. Their number alone would let one account fill the memory."""

from collections import Counter

from protocol.actions import Action, DemolishEntity, EvictEntity
from protocol.values import WORLD_OWNER, OwnerId
from world.core.changes import Changes
from world.core.entity import Entity
from world.core.outcome import Refusal
from world.core.store import Store

FREE_BYTES_A_THING = 2048
_MOST_ACCOUNTS_KNOWN = 4096
# Or an account at its quota could keep its things from being cleared away.
_ALWAYS_ALLOWED = (DemolishEntity, EvictEntity)


class Bulk:
    """Counting reads all of an account's things, so it is done again only when they may have reached the quota."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._at_most: dict[OwnerId, int] = {}

    def require_room(self, action: Action, changes: Changes, most_bytes: int) -> None:
        """For a step that has yet to be written. One that makes things smaller is always allowed."""
        if not any(_bulk_of(new) for _, new in changes.entities.values()) or isinstance(
            action, _ALWAYS_ALLOWED
        ):
            return
        growth: Counter[OwnerId] = Counter()
        for old, new in changes.entities.values():
            if (thing := new or old) and (more := _bulk_of(new) - _bulk_of(old)):
                growth[self._store.employer_of(thing.owner) or thing.owner] += more
        for account, more in growth.items():
            if more > 0 and account != WORLD_OWNER:
                self._add(account, more, most_bytes)

    def _add(self, account: OwnerId, more: int, most_bytes: int) -> None:
        total = self._at_most.get(account, most_bytes) + more
        if total > most_bytes:
            total = self._store.bytes_of_things(account, FREE_BYTES_A_THING) + more
        if total > most_bytes:
            raise Refusal(
                f"an account's things may take up {most_bytes:,} bytes, beyond {FREE_BYTES_A_THING:,} each; "
                "demolish some of those with many items or long routes first"
            )
        if len(self._at_most) >= _MOST_ACCOUNTS_KNOWN:
            self._at_most.clear()
        self._at_most[account] = total


def _bulk_of(thing: Entity | None) -> int:
    return max(0, len(thing.components_json().encode()) - FREE_BYTES_A_THING) if thing else 0
