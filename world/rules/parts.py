"""Turning, sliding, hiding and recolouring a thing's parts, and putting them back."""

import math
from collections.abc import Mapping, Sequence

from attrs import evolve

from protocol.components import Interactable, PartChange, PartMotion, PartState, Visual
from protocol.features import Feature
from protocol.limits import TICKS_PER_SECOND
from protocol.motion import part_value
from protocol.motions import Proximity
from protocol.problems import quoted
from protocol.values import EntityId, Permission
from world.core.entity import Entity, FeaturesInUse, InUse
from world.core.outcome import Actor, Refusal
from world.core.records import Event
from world.core.world import EventRule, World
from world.designs.features import features_in
from world.designs.limits import MAX_PART_CHANGES
from world.designs.motions import changes_made_by
from world.designs.part_changes import check_part_change
from world.designs.poses import is_under_way
from world.rules.authority import name_of, require_permission
from world.rules.crossing import SOONEST_TICKS
from world.rules.land import require_room_for_poses, require_room_to_move

PARTS_EVENT = "parts"
_AS_DESIGNED = PartState()


def set_part(world: World, actor: Actor, identity: EntityId, change: PartChange) -> None:
    entity = world.entities.require(identity)
    require_permission(world, actor, entity, Permission.MODIFY)
    if all(part.id != change.part for part in world.entities.design(entity).definition.visual.parts):
        raise Refusal(f"{name_of(world, entity)} has no part {quoted(change.part)}")
    if problems := list(check_part_change(change)):
        raise Refusal("; ".join(problems))
    states = dict(entity[Visual].parts)
    if change.part not in states and len(states) >= MAX_PART_CHANGES:
        raise Refusal(f"at most {MAX_PART_CHANGES} of a thing's parts can differ from its design")
    before = states.get(change.part, _AS_DESIGNED)
    after = states[change.part] = _applied(before, change, world.now)
    if (before.turn, before.slide) != (after.turn, after.slide):
        require_room_for_poses(world, entity, states)
    _keep(world, _with_states(entity, states))


def toggle(world: World, entity: Entity, use: Interactable) -> None:
    """Applies a design's `WhenUsed`, or takes it back if it still stands."""
    if entity.has(InUse):
        _keep(world, _put_back(entity, world.now))
    elif use.when_used:
        require_room_to_move(world, entity)
        _keep(world, _changed(entity, use.when_used, use.and_back_after_seconds, world.now))


def is_in_use(entity: Entity, feature: Feature) -> bool:
    return feature.name in _features_in_use(entity)


def set_in_use(world: World, entity: Entity, feature: Feature, wanted: bool) -> None:
    """Applies a feature's `WhenUsed`, or takes it back. Asking for what is so already changes nothing."""
    if wanted == is_in_use(entity, feature):
        return
    if wanted:
        require_room_to_move(world, entity)
        entity, use = _with_changes(entity, feature.when_used, feature.and_back_after_seconds, world.now)
        _keep(world, entity.having(FeaturesInUse({**_features_in_use(entity), feature.name: use})))
    else:
        _keep(world, _feature_put_back(entity, feature, world.now))


def hold_changes(world: World, entity: Entity) -> None:
    """Makes the changes of its `proximity`, and keeps them until they are released."""
    if not entity.has(InUse):
        require_room_to_move(world, entity)
        _keep(world, _changed(entity, entity[Proximity].changes, None, world.now))
    elif entity[InUse].back_at_ticks is not None:
        _keep(world, entity.having(InUse(entity[InUse].before)))


def release_changes(world: World, entity: Entity, after_s: float) -> None:
    if (held := entity.get(InUse)) and held.back_at_ticks is None:
        _keep(world, entity.having(InUse(held.before, world.now + round(after_s * TICKS_PER_SECOND))))


def still_by_ticks(entity: Entity) -> int:
    """When the last of its parts that is going somewhere gets there, or 0."""
    motions = (motion for state in entity[Visual].parts.values() for motion in (state.turn, state.slide))
    return max(filter(None, map(_ends_at, motions)), default=0)


def _changed(entity: Entity, changes: Sequence[PartChange], seconds: float | None, now: int) -> Entity:
    entity, use = _with_changes(entity, changes, seconds, now)
    return entity.having(use)


def _with_changes(
    entity: Entity, changes: Sequence[PartChange], seconds: float | None, now: int
) -> tuple[Entity, InUse]:
    states = dict(entity[Visual].parts)
    before = {change.part: _finished(states.get(change.part, _AS_DESIGNED)) for change in changes}
    for change in changes:
        states[change.part] = _applied(states.get(change.part, _AS_DESIGNED), change, now)
    back_at = None if seconds is None else now + round(seconds * TICKS_PER_SECOND)
    return _with_states(entity, states), InUse(before, back_at)


def _put_back(entity: Entity, now: int) -> Entity:
    return _undone(entity, entity[InUse], changes_made_by(entity.components), now).having(without=(InUse,))


def _feature_put_back(entity: Entity, feature: Feature, now: int) -> Entity:
    left = dict(_features_in_use(entity))
    entity = _undone(entity, left.pop(feature.name), feature.when_used, now)
    return entity.having(FeaturesInUse(left)) if left else entity.having(without=(FeaturesInUse,))


def _features_in_use(entity: Entity) -> Mapping[str, InUse]:
    return entity[FeaturesInUse].by_name if entity.has(FeaturesInUse) else {}


def _undone(entity: Entity, use: InUse, changes: Sequence[PartChange], now: int) -> Entity:
    states = dict(entity[Visual].parts)
    for part, before in use.before.items():
        state = states.get(part, _AS_DESIGNED)
        turn = _returning(state.turn, before.turn, [c.turn_rate for c in changes if c.part == part], now)
        slide = _returning(state.slide, before.slide, [c.slide_rate for c in changes if c.part == part], now)
        states[part] = evolve(before, turn=turn, slide=slide)
    return _with_states(entity, states)


def _applied(state: PartState, change: PartChange, now: int) -> PartState:
    return PartState(
        state.solid if change.solid is None else change.solid,
        state.visible if change.visible is None else change.visible,
        state.colour if change.colour is None else change.colour,
        _set_going(state.turn, change.axis, change.turn, change.turn_to, change.turn_rate, now),
        _set_going(state.slide, change.axis, change.slide, change.slide_to, change.slide_rate, now),
    )


def _set_going(
    motion: PartMotion | None, axis: str, jump: float | None, to: float | None, rate: float | None, now: int
) -> PartMotion | None:
    if jump is None and to is None and rate is None:
        return motion
    if jump is None:
        jump = part_value(motion, now) if motion and motion.axis == axis else 0.0
    if rate is None:
        there = jump if to is None else to
        return PartMotion(axis, there, there, 0.0, now)
    return PartMotion(axis, jump, to, rate, now)


def _returning(
    motion: PartMotion | None, before: PartMotion | None, rates: Sequence[float | None], now: int
) -> PartMotion | None:
    if motion is None:
        return before
    home, here = before.from_ if before else 0.0, part_value(motion, now)
    if motion.to is None:
        # A part that spins need not unwind.
        here = home + math.remainder(here - home, 360)
    rate = next((abs(rate) for rate in reversed(rates) if rate), None)
    return _set_going(None, motion.axis, here, home, rate, now)


def _ends_at(motion: PartMotion | None) -> int | None:
    if motion is None or motion.to is None or not is_under_way(motion):
        return None
    return motion.start_time_ticks + math.ceil(abs(motion.to - motion.from_) / motion.rate * TICKS_PER_SECOND)


def _finished(state: PartState, now: float = math.inf) -> PartState:
    """With the motions that have ended by `now` standing still, and those that have come home forgotten."""

    def still(motion: PartMotion | None) -> PartMotion | None:
        end = _ends_at(motion)
        if motion is not None and motion.to is not None and end is not None and end <= now:
            motion = evolve(motion, from_=motion.to)
        return None if motion is None or motion.from_ == motion.to == 0 else motion

    return evolve(state, turn=still(state.turn), slide=still(state.slide))


def _with_states(entity: Entity, states: Mapping[str, PartState]) -> Entity:
    return entity.having(evolve(entity[Visual], parts=states))


def _keep(world: World, entity: Entity) -> None:
    """Stores the entity, with one event for whichever comes first: a part stopping, or the return."""
    finished = {part: _finished(state, world.now) for part, state in entity[Visual].parts.items()}
    states = {part: state for part, state in finished.items() if state != _AS_DESIGNED}
    world.entities.put(_with_states(entity, states))
    returns = [use.back_at_ticks for use in (entity.get(InUse), *_features_in_use(entity).values()) if use]
    moments = [_ends_at(motion) for state in states.values() for motion in (state.turn, state.slide)]
    due = [ticks for ticks in (*moments, *returns) if ticks is not None]
    if due:
        world.schedule.set(PARTS_EVENT, entity.id, max(min(due), world.now + SOONEST_TICKS))
    else:
        world.schedule.cancel(PARTS_EVENT, entity.id)


def _stop_or_return(world: World, entity: Entity, _: Event) -> None:
    def is_due(use: InUse | None) -> bool:
        return use is not None and use.back_at_ticks is not None and use.back_at_ticks <= world.now

    if uses := _features_in_use(entity):
        for feature in features_in(world.entities.design(entity).components).features:
            if is_due(uses.get(feature.name)):
                entity = _feature_put_back(entity, feature, world.now)
    _keep(world, _put_back(entity, world.now) if is_due(entity.get(InUse)) else entity)


PARTS_RULE = EventRule(_stop_or_return)
