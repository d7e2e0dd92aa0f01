"""Goods come only as a design's stock or an account's one purse, and end only with the inventory that holds them."""

from collections import Counter

import attrs

from protocol.actions import DemolishEntity, RecallItem
from tests.simulation.picture import Violation

PURSE = Counter({("coin", "world"): 20})


def compartments(inventory):
    return [inventory, *inventory.named.values()] if inventory else []


def stacks(inventory):
    return [stack for place in compartments(inventory) for stack in place.items]


def lying(thing):
    """`thing` may be a design's components."""
    return thing.get("lying").items if thing and thing.get("lying") else ()


def all_in(thing):
    return [*stacks(thing and thing.get("inventory")), *(each.item for each in lying(thing))]


def kinds(held):
    return {stack.id: (stack.name, stack.issuer, stack.properties, stack.home) for stack in held}


def tally(held, issuer=None):
    counted = Counter()
    for stack in held:
        counted[stack.name, issuer or stack.issuer] += stack.quantity
    return counted


@attrs.frozen
class Books:
    ended: frozenset = frozenset()
    """The identities of stacks."""
    paid: frozenset = frozenset()
    """The accounts that have had their purse."""
    buried: dict = attrs.Factory(dict)
    """What each thing that has gone went with. A rollback brings back exactly that."""


def check_goods(step, books):
    """Returns the books, up to date."""
    owed, counted, was, now = Counter(), Counter(), {}, {}
    lain = {each.item.id for _, new in step.changed for each in lying(new)}
    for old, new in step.changed:
        before, after = all_in(old), all_in(new)
        if not old and step.is_an_order:
            before = books.buried.get(new.id, [])
            books = attrs.evolve(books, ended=books.ended - kinds(before).keys())
        was, now = was | kinds(before), now | kinds(after)
        counted += tally(after)
        if new is None:
            # A rollback that empties a parcel into its building takes the parcel away.
            unpacked = [it for it in before if step.is_an_order and old.get("parcel") and it.id in lain]
            lost = [stack for stack in stacks(old.get("inventory")) if stack not in unpacked]
            if lost and not _may_destroy_goods(step):
                raise Violation("goods", f"{old} went, with goods in it")
            owed += tally([*unpacked, *(it.item for it in lying(old) if not _is_unmade(step, old, it))])
            books = attrs.evolve(books, buried=books.buried | {old.id: lost})
        elif old or step.is_an_order:
            owed += tally(before) + _made_again(step, old, new)
        else:
            stock = tally(all_in(new.drawing.components), new.owner)
            owed += stock
            if (
                step.after.bodies.get(new.owner) == new.id
                and new.owner not in books.paid
                and tally(after) != stock
            ):
                owed, books = owed + PURSE, attrs.evolve(books, paid=books.paid | {new.owner})
        for place in compartments(new and new.get("inventory")):
            if len(place.items) > place.slots or not all(
                1 <= s.quantity <= s.stack_limit for s in place.items
            ):
                raise Violation("goods", f"{new} holds {place}")
    if counted != owed:
        raise Violation("goods", f"{dict(counted - owed)} were made, and {dict(owed - counted)} were lost")
    if was != now or lain:
        living = [stack.id for thing in step.after.things.values() for stack in all_in(thing)]
        if len(set(living)) < len(living) or books.ended & now.keys() or was | now != now | was:
            raise Violation("goods", "a stack's identity was used again")
    return attrs.evolve(books, ended=books.ended | (was.keys() - now.keys()))


def _is_unmade(step, building, each):
    """By a rollback of somebody who both issued it and would get it back."""
    if not (step.is_an_order and step.action[0] == "rollback"):
        return False
    who, employers = step.action[1]["name"], step.before.employers
    heir = each.left_by or employers.get(building.owner, building.owner)
    return heir == who and who in (each.item.issuer, employers.get(each.item.issuer))


def _made_again(step, old, new):
    """A recallable item, in place of one that is nowhere."""
    if not (isinstance(step.action, RecallItem) and old.get("loans")):
        return Counter()
    was, now = old.get("loans").by_item.keys(), new.get("loans").by_item.keys()
    if any(stack.id in was - now for thing in step.before.things.values() for stack in all_in(thing)):
        raise Violation("goods", f"{new} made again an item that still exists")
    return tally(stack for stack in all_in(new) if stack.id in now - was)


def _may_destroy_goods(step):
    if isinstance(step.action, DemolishEntity):
        return step.action.with_contents
    # A brain's calls are not seen one by one.
    return step.is_an_order or (step.party is not None and step.party.startswith("agent:"))
