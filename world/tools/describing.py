"""Things, places and questions, in the few words that a tool's reply has room for."""

import math
from typing import Any

from protocol.breaking import Breakable, Damage, Knockable
from protocol.components import Energy, Interactable, Inventory, Readout, Readouts, Visual
from protocol.driving import drive_seconds, drive_speed
from protocol.features import FeatureSnapshot
from protocol.gauges import charge_wh, given_value
from protocol.geometry import AXES, rotate
from protocol.limits import SEA_LEVEL_M
from protocol.rides import Drive, Rideable, Riding, Seats
from protocol.routes import Lap, Roam, Route
from protocol.snapshots import PromptSnapshot
from protocol.values import WorldPosition
from world.core.entity import Carried, Entity, InUse
from world.core.world import World
from world.disks.props import Prop
from world.rules.accounts import is_body
from world.rules.authority import login_name
from world.rules.boarding import driven_by
from world.rules.features import features_of
from world.rules.lying.keeping import lying_in
from world.rules.prompts import waiting_for
from world.rules.standing import ON_IT_M, support_under
from world.rules.walking import is_on_its_own_lap
from world.tools.kit import Visit


def point(at: WorldPosition) -> dict[str, float]:
    return {"x": round(at.x, 3) + 0.0, "y": round(at.y, 3) + 0.0, "z": round(at.z, 3) + 0.0}


def bearing_deg(world: World, entity: Entity) -> float:
    ahead = rotate(entity.transform_at(world.now).rotation, AXES["z"])
    return round(math.degrees(math.atan2(ahead.x, ahead.z)), 1) % 360


def underfoot(world: World, at: WorldPosition) -> dict[str, Any]:
    """`what` is `part`, `building` (a datadisk's), `ground`, `water` or `nothing`."""
    if support := support_under(world, at):
        entity, part = support
        if isinstance(entity, Prop):
            return {"what": "building", "name": entity.snapshot.name}
        return {"what": "part", "part": part, "entity": entity.id, "name": world.entities.design(entity).name}
    ground_m = world.space.ground(at.x, at.z)
    if ground_m < SEA_LEVEL_M and at.y <= SEA_LEVEL_M + ON_IT_M:
        return {"what": "water"}
    return {"what": "ground" if at.y <= ground_m + ON_IT_M else "nothing"}


def whereabouts(world: World, entity: Entity) -> dict[str, Any]:
    at, drive = entity.transform_at(world.now).position, entity.get(Drive)
    speed = {"speed": round(drive_speed(drive, drive_seconds(drive, world.now)), 1)} if drive else {}
    aboard = {"aboard": _aboard(world, entity)} if entity.has(Riding) else {}
    return {
        "entity": entity.id,
        "position": point(at),
        "facing": bearing_deg(world, entity),
        "standingOn": _carrier(world, entity) or underfoot(world, at),
        "moving": entity.is_travelling,
        **speed,
        **aboard,
    }


def summary(world: World, entity: Entity) -> dict[str, Any]:
    design, owner = world.entities.design(entity), login_name(world, entity.owner) or entity.owner
    use, inventory, readouts = entity.get(Interactable), entity.get(Inventory), entity.get(Readouts)
    ride, seats = entity.get(Rideable), entity.get(Seats)
    optional = {
        "person": is_body(world, entity),
        "moving": entity.is_travelling,
        "route": entity.has(Route) and _on_route(entity),
        "use": use and use.verb,
        "inUse": entity.has(InUse),
        "features": [_feature(it) for it in features_of(world, entity)],
        "breakable": entity.has(Breakable),
        "knockable": entity.has(Knockable),
        "damage": entity.has(Damage) and _damage(entity[Damage]),
        "ride": ride and {"as": ride.profile or "passenger", "taken": ride.rider is not None},
        "seats": seats and [{"name": it.name, "taken": it.sitter is not None} for it in seats.places],
        "aboard": entity.has(Riding) and _aboard(world, entity),
        "holds": inventory and [f"{item.quantity} {item.name}" for item in inventory.items],
        "lying": [f"{it.item.quantity} {it.item.name} ({it.room})" for it in lying_in(entity) if it.room],
        "shows": readouts and [_reading(world, entity, each) for each in readouts.by_key.values()],
    }
    return {
        "entity": entity.id,
        "name": design.name,
        "type": entity.entity_type,
        "owner": owner,
        "position": point(entity.transform_at(world.now).position),
        "facing": bearing_deg(world, entity),
        "size": size_of(design.placement.low, design.placement.high, entity[Visual].scale),
    } | {key: value for key, value in optional.items() if value}


def _feature(feature: FeatureSnapshot) -> dict[str, Any]:
    optional = {"room": feature.room, "use": feature.enabled and feature.verb, "inUse": feature.in_use}
    return {"name": feature.name, "title": feature.title} | {key: it for key, it in optional.items() if it}


def _on_route(entity: Entity) -> str:
    if not is_on_its_own_lap(entity):
        return "left"
    if blocked := entity[Lap].blocked:
        return f"blocked: {blocked}"
    return "roaming" if entity.has(Roam) else "following"


def size_of(low: WorldPosition, high: WorldPosition, scale: float = 1.0) -> dict[str, float]:
    spans = {"width": high.x - low.x, "height": high.y - low.y, "depth": high.z - low.z}
    return {name: round(span * scale, 2) for name, span in spans.items()}


def question(prompt: PromptSnapshot) -> dict[str, Any]:
    described = {
        "prompt": prompt.id,
        "from": prompt.from_name,
        "question": prompt.question,
        "options": [{"name": option.name, "label": option.label} for option in prompt.options],
        "secondsLeft": round(prompt.seconds_left),
    }
    needs = [
        {"name": each.name, "label": each.label, "kind": each.kind, "value": each.value}
        for each in prompt.needs
    ]
    return described | ({"needs": needs} if needs else {})


def news(visit: Visit) -> dict[str, Any]:
    """The questions that wait, and what people and rooms have said since last time. Each is left out if empty."""
    heard = [{"from": line.from_name, "scope": line.scope, "text": line.text} for line in visit.company.heard]
    visit.company.heard.clear()
    crossed = [
        {"kind": each.kind, "room": each.room, "text": each.text, "relocated": each.relocated}
        for each in visit.company.crossed
    ]
    visit.company.crossed.clear()
    prompts = [question(prompt) for prompt in waiting_for(visit.world, visit.actor)]
    return {
        key: value
        for key, value in (("prompts", prompts), ("heard", heard), ("thresholds", crossed))
        if value
    }


def _damage(damage: Damage) -> list[str]:
    broken = [f"{blow.zone} broken" if blow.zone else "broken" for blow in damage.broken]
    return broken or ["knocked over"]


def _aboard(world: World, rider: Entity) -> dict[str, Any]:
    riding = rider[Riding]
    name = world.entities.design(world.entities.existing(riding.entity)).name
    role = "sitter" if riding.seat else "driver" if driven_by(world, rider) else "passenger"
    return {"entity": riding.entity, "name": name, "as": role} | (
        {"seat": riding.seat} if riding.seat else {}
    )


def _carrier(world: World, entity: Entity) -> dict[str, Any] | None:
    """A thing that is under way has no solid parts to be found on."""
    ride, riding = entity.get(Carried), entity.get(Riding)
    identity = riding.entity if riding else ride and ride.by
    carrier = world.entities.get(identity) if identity else None
    if carrier is None:
        return None
    return {"what": "carrier", "entity": carrier.id, "name": world.entities.design(carrier).name}


def _reading(world: World, entity: Entity, readout: Readout) -> str:
    value = given_value(readout, world.now)
    if readout.source == "energy":
        value = charge_wh(entity[Energy], world.now)
    shown = readout.text or ("" if value is None else f"{round(value, 3):.15g}")
    return f"{readout.label}: {shown}" if readout.label else shown
