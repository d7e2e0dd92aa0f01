"""What pointing at a part comes to. A hotspot does nothing itself: it names one ordinary action."""

from collections.abc import Iterator, Mapping
from typing import Any

from protocol import actions
from protocol.components import Group, Interactable
from protocol.features import FeatureSnapshot, HotspotSnapshot, HotspotTarget
from protocol.problems import quoted
from protocol.snapshots import EntityAffordance
from protocol.values import Permission
from world.core.entity import Entity, IncludedBy
from world.core.outcome import Actor, Refusal
from world.core.world import World
from world.designs.features import features_in, holders_of
from world.rules.accounts import body_of
from world.rules.authority import name_of, permissions
from world.rules.features import features_of


def hotspots_of(world: World, actor: Actor, entity: Entity) -> Iterator[HotspotSnapshot]:
    """A feature's parts are a hotspot for it, unless the design puts them in another."""
    design = world.entities.design(entity)
    declared = features_in(design.components)
    groups = [(HotspotTarget(feature=it.name), it.parts) for it in declared.features]
    groups += [(it.target, it.parts) for it in declared.hotspots]
    parts: dict[HotspotTarget, list[str]] = {}
    for part, target in holders_of(groups, design.placement).items():
        parts.setdefault(target, []).append(part)
    visible = {it.name: it for it in features_of(world, entity)}
    for target, pointed in parts.items():
        if affordance := _affordance(world, actor, entity, target, visible):
            yield HotspotSnapshot(tuple(pointed), affordance)


def pointing_at(world: World, actor: Actor, entity: Entity, part: str) -> EntityAffordance:
    for hotspot in hotspots_of(world, actor, entity):
        if part in hotspot.parts:
            return hotspot.affordance
    raise Refusal(f"{name_of(world, entity)} has nothing to point at in a part {quoted(part)}")


def use_of(entity: Entity, feature: FeatureSnapshot, held: Permission) -> EntityAffordance | None:
    """The button that uses a feature, for somebody who may."""
    if not (Permission.USE in held and feature.verb and feature.enabled and feature.visible):
        return None
    label, settled = f"{feature.verb}: {feature.title}", {"Entity": entity.id, "Feature": feature.name}
    return EntityAffordance(
        f"use_{feature.name}", actions.UseEntity.tag, label, "From close by.", settled=settled
    )


def _affordance(
    world: World, actor: Actor, entity: Entity, target: HotspotTarget, visible: Mapping[str, FeatureSnapshot]
) -> EntityAffordance | None:
    """None while the target is hidden or gone. What the asker cannot use, they look at."""
    if target.exit is not None:
        body = body_of(world, actor.owner) if actor.owner else None
        return _go(body, entity, target.exit) if body else None
    if target.feature is not None:
        if (feature := visible.get(target.feature)) is None:
            return None
        return use_of(entity, feature, permissions(world, actor, entity)) or _look(
            f"look_{feature.name}", feature.title, {"Entity": entity.id, "Feature": feature.name}
        )
    thing = entity if target.thing is None else _included(world, entity, target.thing)
    if thing is None:
        return None
    if (use := thing.get(Interactable)) and Permission.USE in permissions(world, actor, thing):
        hint = f"From within {use.range_meters:g} m."
        return EntityAffordance("use", actions.UseEntity.tag, use.verb, hint, settled={"Entity": thing.id})
    return _look("look", world.entities.design(thing).name, {"Entity": thing.id})


def _go(body: Entity, building: Entity, way: str) -> EntityAffordance:
    label, settled = f"Go: {way.replace('_', ' ')}", {"Entity": body.id, "Building": building.id, "Exit": way}
    return EntityAffordance(f"go_{way}", actions.GoToRoom.tag, label, "Walk through.", settled=settled)


def _look(name: str, title: str, settled: Mapping[str, Any]) -> EntityAffordance:
    return EntityAffordance(
        name, actions.InspectEntity.tag, f"Look: {title}", "Describe it.", settled=settled
    )


def _included(world: World, entity: Entity, tag: str) -> Entity | None:
    """A piece that the entity's own design includes, and not one of the same tag deeper in."""
    if not entity.has(Group):
        return None
    root = entity[Group].root
    within = None if root == entity.id else IncludedBy(entity.id)
    pieces = filter(None, map(world.entities.get, world.store.pieces_of(root)))
    return next((it for it in pieces if it[Group].tag == tag and it.get(IncludedBy) == within), None)
