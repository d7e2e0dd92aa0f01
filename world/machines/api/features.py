"""Reading and overriding features."""

from typing import Any

from lua.sandbox import BadCall
from protocol import actions
from protocol.features import FeatureChange, FeatureSnapshot
from protocol.values import Permission
from world.core.entity import Entity
from world.machines.api.knowing import subject_of
from world.machines.api.offering import CHANGING, READING, SEARCHING, Offer, Thing, read
from world.machines.host import Call
from world.rules.authority import permissions
from world.rules.features import as_it_is, features_of, require_feature

offer = Offer("world")


@offer("features", SEARCHING)
def features(call: Call, entity: Thing | None = None) -> list[Any]:
    subject = subject_of(call, entity)
    found = features_of(call.world, subject, with_hidden=_may_modify(call, subject))
    return [_told(each) for each in found]


@offer("feature", READING)
def feature(call: Call, name: str, entity: Thing | None = None) -> dict[str, Any]:
    subject = subject_of(call, entity)
    return _told(
        as_it_is(subject, require_feature(call.world, subject, name, with_hidden=_may_modify(call, subject)))
    )


@offer("setFeature", CHANGING)
def set_feature(call: Call, name: str, change: Any, entity: Thing | None = None) -> None:
    if not isinstance(change, dict):
        raise BadCall("argument 2 (change) must be a table, such as { traits = { locked = false } }")
    # Lua cannot tell an empty table from an empty list.
    wanted = read({key: value for key, value in change.items() if value != []}, FeatureChange, "the change")
    call.note_who_stands_on_it()
    call.perform(actions.SetFeature(subject_of(call, entity).id, name, wanted))


def _may_modify(call: Call, subject: Entity) -> bool:
    return Permission.MODIFY in permissions(call.world, call.actor, subject)


def _told(feature: FeatureSnapshot) -> dict[str, Any]:
    """Traits are a set, so that a script can ask `traits.locked`."""
    return {
        "name": feature.name,
        "title": feature.title,
        "description": feature.description,
        "room": feature.room,
        "traits": dict.fromkeys(feature.traits, True),
        "properties": dict(feature.properties),
        "verb": feature.verb,
        "enabled": feature.enabled,
        "visible": feature.visible,
        "inUse": feature.in_use,
    }
