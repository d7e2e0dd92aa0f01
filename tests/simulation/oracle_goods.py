"""Goods come only as a design's stock or an account's one purse, and end only with what holds them."""

from collections import Counter

import attrs

from protocol.actions import DemolishEntity
from tests.simulation.picture import Violation

PURSE = Counter({("coin", "world"): 20})


def compartments(inventory):
    return [inventory, *inventory.named.values()] if inventory else []


def stacks(inventory):
    return [stack for place in compartments(inventory) for stack in place.items]


def kinds(inventory):
    return {stack.id: (stack.name, stack.issuer) for stack in stacks(inventory)}


def tally(inventory, issuer=None):
    counted = Counter()
    for stack in stacks(inventory):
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
    for old, new in step.changed:
        before, after = old and old.get("inventory"), new and new.get("inventory")
        if not old and step.is_an_order:
            before = books.buried.get(new.id)
            books = attrs.evolve(books, ended=books.ended - kinds(before).keys())
        was, now = was | kinds(before), now | kinds(after)
        counted += tally(after)
        if new is None:
            if stacks(before) and not _may_destroy_goods(step):
                raise Violation("goods", f"{old} went, with goods in it")
            books = attrs.evolve(books, buried=books.buried | {old.id: before})
        elif old or step.is_an_order:
            owed += tally(before)
        else:
            stock = tally(new.drawing.components.get("inventory"), new.owner)
            owed += stock
            if (
                step.after.bodies.get(new.owner) == new.id
                and new.owner not in books.paid
                and tally(after) != stock
            ):
                owed, books = owed + PURSE, attrs.evolve(books, paid=books.paid | {new.owner})
        for place in compartments(after):
            if len(place.items) > place.slots or not all(
                1 <= s.quantity <= s.stack_limit for s in place.items
            ):
                raise Violation("goods", f"{new} holds {place}")
    if counted != owed:
        raise Violation("goods", f"{dict(counted - owed)} were made, and {dict(owed - counted)} were lost")
    if was != now:
        living = [
            stack.id for thing in step.after.things.values() for stack in stacks(thing.get("inventory"))
        ]
        if len(set(living)) < len(living) or books.ended & now.keys() or was | now != now | was:
            raise Violation("goods", "a stack's identity was used again")
    return attrs.evolve(books, ended=books.ended | (was.keys() - now.keys()))


def _may_destroy_goods(step):
    if isinstance(step.action, DemolishEntity):
        return step.action.with_contents
    # A brain's calls are not seen one by one.
    return step.is_an_order or (step.party is not None and step.party.startswith("agent:"))
