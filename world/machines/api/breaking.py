"""Breaking, repairing, and asking what is damaged."""

from typing import Any

from protocol import actions
from protocol.breaking import Damage
from world.machines.api.knowing import subject_of
from world.machines.api.offering import CHANGING, READING, Offer, Thing
from world.machines.host import Call

offer = Offer("world")


@offer("smash", CHANGING)
def smash(call: Call, entity: Thing | None = None, zone: str | None = None) -> None:
    call.perform(actions.BreakEntity(subject_of(call, entity).id, zone))


@offer("repair", CHANGING)
def repair(call: Call, entity: Thing | None = None, zone: str | None = None) -> None:
    call.perform(actions.RepairEntity(subject_of(call, entity).id, zone))


@offer("damage", READING)
def damage(call: Call, entity: Thing | None = None) -> dict[str, Any]:
    done = subject_of(call, entity).get(Damage) or Damage()
    zones = [blow.zone for blow in done.broken if blow.zone]
    return {"broken": len(zones) < len(done.broken), "knocked": done.knocked is not None, "zones": zones}
