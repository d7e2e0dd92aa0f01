"""Goods come only as a design's stock or an account's one purse, and end only with what holds them."""

from collections import Counter

from protocol.actions import DemolishEntity
from tests.simulation.picture import Violation

PURSE = Counter({("coin", "world"): 20})


def compartments(inventory):
    return [inventory, *inventory.named.values()] if inventory else []


def stacks(inventory):
    return [stack for place in compartments(inventory) for stack in place.items]


def tally(inventory, issuer=None):
    counted = Counter()
    for stack in stacks(inventory):
        counted[stack.name, issuer or stack.issuer] += stack.quantity
    return counted


def check_goods(step, spent):
    """`spent` is the stacks that have ended and the accounts that have had a purse. Returns it, up to date."""
    owed, counted, was, now = Counter(), Counter(), {}, {}
    for old, new in step.changed:
        before, after = old and old.get("inventory"), new and new.get("inventory")
        was |= {stack.id: (stack.name, stack.issuer) for stack in stacks(before)}
        now |= {stack.id: (stack.name, stack.issuer) for stack in stacks(after)}
        counted += tally(after)
        if old and new:
            owed += tally(before)
        elif new:
            stock = tally(new.drawing.components.get("inventory"), new.owner)
            owed += stock
            if (
                step.after.bodies.get(new.owner) == new.id
                and new.owner not in spent
                and tally(after) != stock
            ):
                owed, spent = owed + PURSE, spent | {new.owner}
        elif stacks(before) and not _may_destroy_goods(step):
            raise Violation("goods", f"{old} went, with goods in it")
        for place in compartments(after):
            if len(place.items) > place.slots or not all(
                1 <= s.quantity <= s.stack_limit for s in place.items
            ):
                raise Violation("goods", f"{new} holds {place}")
    if counted != owed:
        raise Violation("goods", f"{dict(counted - owed)} were made, and {dict(owed - counted)} were lost")
    if not now and not was:
        return spent
    living = [stack.id for thing in step.after.things.values() for stack in stacks(thing.get("inventory"))]
    if (
        len(set(living)) < len(living)
        or not spent.isdisjoint(now)
        or any(was.get(i, now[i]) != now[i] for i in now)
    ):
        raise Violation("goods", "a stack's identity was used again")
    return spent | (was.keys() - now.keys())


def _may_destroy_goods(step):
    if isinstance(step.action, DemolishEntity):
        return step.action.with_contents
    # A brain's calls are not seen one by one.
    return step.is_an_order or (step.party is not None and step.party.startswith("agent:"))
