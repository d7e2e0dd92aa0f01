"""A thing's features as they now are, overriding them, and what using one asks."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve

from protocol.actions import SetFeature
from protocol.breaking import Breakable, Damage, parts_gone
from protocol.codec import encode
from protocol.components import Interactable
from protocol.features import Feature, FeatureChange, FeatureOverride, FeatureOverrides, FeatureSnapshot
from protocol.problems import choices, quoted
from protocol.rooms import title_of
from protocol.values import OwnerId, Permission, WorldPosition
from world.core.catalogue import Design
from world.core.entity import Entity, FeaturesInUse
from world.core.outcome import Actor, Outcome, Refusal
from world.core.rooms import to_local
from world.core.world import World
from world.designs.envelope import Box
from world.designs.features import MAX_OVERRIDE_BYTES, check_change, check_standing, features_in, holders_of
from world.designs.layout import Volume
from world.rules.accounts import body_of
from world.rules.authority import name_of, require_permission
from world.rules.parts import is_in_use, set_in_use
from world.rules.reach import distance_to_box

_AS_DESIGNED = FeatureOverride()
_IN_ITS_WALL_M = 0.5


def set_feature(world: World, actor: Actor, action: SetFeature) -> Outcome:
    entity, change = world.entities.require(action.entity), action.change
    require_permission(world, actor, entity, Permission.MODIFY)
    feature = require_feature(world, entity, action.feature, with_hidden=True)
    if problems := list(check_change(change)):
        raise Refusal("\n".join(problems))
    if change.in_use is not None and not feature.when_used:
        raise Refusal(f"the feature {quoted(feature.name)} has no WhenUsed for InUse to make or undo")
    changed = _with_override(entity, feature.name, _overridden(feature, _override(entity, feature), change))
    if problems := list(check_standing(as_it_is(changed, feature))):
        raise Refusal("\n".join(problems))
    if changed.has(FeatureOverrides) and len(encode(changed[FeatureOverrides])) > MAX_OVERRIDE_BYTES:
        raise Refusal(f"the overrides of one thing's features take at most {MAX_OVERRIDE_BYTES:,} bytes")
    world.entities.put(changed)
    if change.in_use is not None:
        set_in_use(world, world.entities.existing(entity.id), feature, change.in_use)
    return Outcome(feature=as_it_is(world.entities.existing(entity.id), feature))


def features_of(world: World, entity: Entity, *, with_hidden: bool = False) -> list[FeatureSnapshot]:
    """In the design's order. One whose parts have all broken away counts as hidden."""
    declared = features_in(world.entities.design(entity).components).features
    return [it for it in (as_it_is(entity, each) for each in declared) if with_hidden or it.visible]


def features_seen_from(world: World, building: Entity, volume: Volume) -> list[FeatureSnapshot]:
    """A room's own, and those of no room that have a part in it or in its walls, or no parts at all."""
    visible = features_of(world, building)
    boxes = _boxes(world.entities.design(building)) if any(it.room is None for it in visible) else {}

    def is_here(low: WorldPosition, high: WorldPosition) -> bool:
        is_level = low.y < volume.high.y and high.y >= volume.low.y
        return is_level and volume.depth_m((low.x + high.x) / 2, (low.z + high.z) / 2) > -_IN_ITS_WALL_M

    return [
        it
        for it in visible
        if it.room == volume.room.name
        or (it.room is None and (it.name not in boxes or any(is_here(*box) for box in boxes[it.name])))
    ]


def require_feature(world: World, entity: Entity, name: str, *, with_hidden: bool = False) -> Feature:
    declared = features_in(world.entities.design(entity).components).features
    for feature in declared:
        if feature.name == name and (with_hidden or as_it_is(entity, feature).visible):
            return feature
    known = [it.name for it in features_of(world, entity, with_hidden=with_hidden)]
    hint = f"; {choices(name, known)}" if known else ""
    raise Refusal(f"{name_of(world, entity)} has no feature {quoted(name)}{hint}")


def require_usable(world: World, entity: Entity, name: str) -> Feature:
    feature = require_feature(world, entity, name)
    now = as_it_is(entity, feature)
    if now.verb is None:
        raise Refusal(f"{quoted(now.title)} can only be looked at")
    if not now.enabled:
        raise Refusal(f"{quoted(now.title)} cannot be used now")
    return feature


def require_within_reach(world: World, user: OwnerId, entity: Entity, feature: Feature) -> None:
    require_reach_of(world, body_of(world, user), entity, feature)


def require_reach_of(world: World, body: Entity | None, entity: Entity, feature: Feature) -> None:
    """Of its nearest part, as designed. One with no parts is all of its room, or else all of the thing."""
    title, design = quoted(as_it_is(entity, feature).title), world.entities.design(entity)
    range_m = feature.range_meters or (entity.get(Interactable) or Interactable()).range_meters
    if body is None:
        raise Refusal(f"{title} is used from within {range_m:g} m; take_body first, and walk up to it")
    foot = to_local(entity, body.transform_at(world.now).position, world.now)
    if feature.room and design.layout:
        room = design.layout.rooms[feature.room]
        if design.layout.room_at(foot) != room:
            raise Refusal(f"{title} is in {quoted(title_of(room))}, out of reach; go there to use it")
        if not feature.parts:
            return
    boxes = _boxes(design).get(feature.name)
    height_m, whole = world.entities.design(body).height_m, (design.placement.low, design.placement.high)
    distance_m = min(distance_to_box(foot, height_m, *box) for box in boxes or [whole])
    if distance_m > range_m:
        raise Refusal(
            f"{title} is {distance_m:.1f} m away, out of reach; come within {range_m:g} m to use it"
        )


def as_it_is(entity: Entity, feature: Feature) -> FeatureSnapshot:
    over = _override(entity, feature)
    traits = {**dict.fromkeys(feature.traits, True), **over.traits}
    return FeatureSnapshot(
        name=feature.name,
        title=over.title or feature.title or feature.name.replace("_", " "),
        description=over.description or feature.description,
        room=feature.room,
        traits=tuple(trait for trait, is_held in traits.items() if is_held),
        properties={**feature.properties, **over.properties},
        verb=feature.verb,
        enabled=feature.enabled if over.enabled is None else over.enabled,
        visible=(feature.visible if over.visible is None else over.visible) and not _is_gone(entity, feature),
        in_use=is_in_use(entity, feature),
    )


def feature_moving(design: Design, part: str) -> Feature | None:
    """The one whose `WhenUsed` changes this part, or one that it hangs from: how a door in a wall is opened."""
    declared = features_in(design.components).features
    groups = ((it, [change.part for change in it.when_used]) for it in declared)
    return holders_of(groups, design.placement).get(part)


def stray_states(entity: Entity, design: Design) -> set[str]:
    """The names under which an entity keeps something, and its design has no feature."""
    kept = [it.by_name for it in (entity.get(FeatureOverrides), entity.get(FeaturesInUse)) if it]
    return {name for each in kept for name in each} - {
        it.name for it in features_in(design.components).features
    }


def _boxes(design: Design) -> dict[str, list[Box]]:
    """By feature: around each of its parts, as designed."""
    groups = ((it.name, it.parts) for it in features_in(design.components).features)
    holders, boxes = holders_of(groups, design.placement), dict[str, list[Box]]()
    for placed in design.placement.parts:
        if name := holders.get(placed.part.id):
            boxes.setdefault(name, []).append((placed.low, placed.high))
    return boxes


def _is_gone(entity: Entity, feature: Feature) -> bool:
    damage, breakable = entity.get(Damage), entity.get(Breakable)
    if damage is None or breakable is None or not feature.parts:
        return False
    return parts_gone(breakable, damage).issuperset(feature.parts)


def _override(entity: Entity, feature: Feature) -> FeatureOverride:
    overrides = entity.get(FeatureOverrides)
    return overrides.by_name.get(feature.name, _AS_DESIGNED) if overrides else _AS_DESIGNED


def _overridden(feature: Feature, old: FeatureOverride, change: FeatureChange) -> FeatureOverride:
    """Only what differs from the design is kept, so a thing that is put back costs what it did."""
    old = _AS_DESIGNED if change.reset else old
    singles = {
        field: _if_different(getattr(change, field), getattr(feature, field))
        for field in ("title", "description", "enabled", "visible")
        if getattr(change, field) is not None
    }
    traits = {**old.traits, **change.traits}
    properties: Mapping[str, Any] = {**old.properties, **change.properties}
    return evolve(
        old,
        **singles,
        traits={name: is_held for name, is_held in traits.items() if is_held != (name in feature.traits)},
        properties={
            name: value
            for name, value in properties.items()
            if _if_different(value, feature.properties.get(name)) is not None
        },
    )


def _if_different(value: Any, designed: Any) -> Any:
    # To Python, true is 1.
    return None if value == designed and isinstance(value, bool) == isinstance(designed, bool) else value


def _with_override(entity: Entity, name: str, override: FeatureOverride) -> Entity:
    old = entity.get(FeatureOverrides) or FeatureOverrides({})
    kept = {key: it for key, it in {**old.by_name, name: override}.items() if it != _AS_DESIGNED}
    return entity.having(FeatureOverrides(kept)) if kept else entity.having(without=(FeatureOverrides,))
