"""Nobody gets into a room that asks for a key without holding one, and nobody is in it unnoticed."""

from protocol.geometry import seen_from
from protocol.values import WorldPosition
from tests.simulation.oracle_goods import stacks
from tests.simulation.picture import Violation

# A crossing's event comes just after it, and a walker is turned back just short of it.
MARGIN_M = 0.2


def check_rooms(step):
    for building, room in _guarded(step.after):
        label = f"{building.id} {room.name}"
        for walker in step.after.things.values():
            if not walker.get("movement") or walker.get("parked") or _is_exempt(step.after, walker, building):
                continue
            if label not in _rooms_of(walker):
                if _depth_m(building, room, walker.at(step.ticks)) > MARGIN_M:
                    raise Violation("rooms", f"{walker} is in {label} unnoticed")
            elif label not in _rooms_of(step.before.things.get(walker.id)):
                is_put_round = step.is_an_order or not _stood_there(step, building)
                if not (is_put_round or _has_key(walker, building) or _may_have_lapsed(step, building)):
                    raise Violation("rooms", f"{walker} got into {label} without its key")


def is_turned_back(step, old):
    """Whether a room may have put it off where it had got to."""
    at = old.at(step.ticks)
    return any(_depth_m(*each, at) > -MARGIN_M for each in _guarded(step.after))


def _guarded(picture):
    return [
        (thing, room)
        for thing in picture.things.values()
        if (declared := thing.drawing.components.get("rooms"))
        for room in declared.rooms
        if room.condition
    ]


def _depth_m(building, room, at):
    """For a room that is a box."""
    there = building.entity.transform_at(0)
    local = seen_from(there.position, there.rotation, WorldPosition(*at))
    xs, zs = [it.x for it in room.outline], [it.z for it in room.outline]
    across = local.x - min(xs), max(xs) - local.x, local.z - min(zs), max(zs) - local.z
    return min(*across, local.y - room.floor + 0.25, room.ceiling - 0.25 - local.y)


def _rooms_of(thing):
    return thing.get("within").rooms if thing and thing.get("within") else ()


def _stood_there(step, building):
    old = step.before.things.get(building.id)
    return old and old.at(step.ticks) == building.at(step.ticks)


def _is_exempt(picture, walker, building):
    return walker.owner == building.owner and not (
        walker.get("embodies") or walker.id in picture.bodies.values()
    )


def _has_key(walker, building):
    return any((it.name, it.issuer) == ("key", building.owner) for it in stacks(walker.get("inventory")))


def _may_have_lapsed(step, building):
    arrival = building.get("arrival")
    return arrival and any(
        claim["Holder"] != building.owner and claim["Serial"] < arrival.serial
        for claim in step.after.claims.values()
    )
