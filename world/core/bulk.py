"""Holds the size of each account's things to its quota. Their number alone would let one account fill the memory."""

from collections import Counter

from protocol.actions import DemolishEntity, EvictEntity
from protocol.values import WORLD_OWNER, OwnerId
from world.core.changes import Changes
from world.core.entity import Entity
from world.core.outcome import Refusal
from world.core.store import Store, account_behind

FREE_BYTES_A_THING = 2048
_MOST_ACCOUNTS_KNOWN = 4096
# Or an account at its quota could keep its things from being cleared away.
ALWAYS_ALLOWED = (DemolishEntity, EvictEntity)


class Bulk:
    """Counting reads all of an account's things, so it is done again only when they may have reached the quota."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._at_most: dict[OwnerId, int] = {}

    def require_room(self, changes: Changes, most_bytes: int) -> None:
        """For a step that has yet to be written. One that makes things smaller is always allowed."""
        if self.overgrown(changes, most_bytes):
            raise Refusal(why_too_bulky(most_bytes))

    def overgrown(self, changes: Changes, most_bytes: int) -> list[Entity]:
        """The things that have grown in this step, of the accounts that it would take further than their quota."""
        if not any(_bulk_of(new) for _, new in changes.entities.values()):
            return []
        growth: Counter[OwnerId] = Counter()
        grown: list[tuple[OwnerId, Entity]] = []
        for old, new in changes.entities.values():
            if (thing := new or old) and (more := _bulk_of(new) - _bulk_of(old)):
                account = account_behind(self._store, thing.owner)
                growth[account] += more
                if more > 0:
                    grown.append((account, thing))
        full = {
            account
            for account, more in growth.items()
            if more > 0 and account != WORLD_OWNER and not self._admits(account, more, most_bytes)
        }
        return [thing for account, thing in grown if account in full]

    def _admits(self, account: OwnerId, more: int, most_bytes: int) -> bool:
        total = self._at_most.get(account, most_bytes) + more
        if total > most_bytes:
            total = self._store.bytes_of_things(account, FREE_BYTES_A_THING) + more
        if total > most_bytes:
            return False
        if len(self._at_most) >= _MOST_ACCOUNTS_KNOWN:
            self._at_most.clear()
        self._at_most[account] = total
        return True


def why_too_bulky(most_bytes: int) -> str:
    return (
        f"an account's things may take up {most_bytes:,} bytes, beyond {FREE_BYTES_A_THING:,} each; "
        "demolish some of those with many items or long routes first"
    )


def _bulk_of(thing: Entity | None) -> int:
    return max(0, len(thing.components_json().encode()) - FREE_BYTES_A_THING) if thing else 0
