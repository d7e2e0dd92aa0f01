"""The doors that a walker opens for itself, on its way to a room."""

from collections.abc import Iterable

from attrs import frozen

from protocol.actions import UseEntity
from protocol.components import Interactable, PartChange
from protocol.features import Feature
from protocol.values import Permission
from world.core.entity import Entity, InUse, Visiting
from world.core.outcome import Actor, Refusal
from world.core.world import World
from world.rules.accounts import is_body
from world.rules.authority import permissions
from world.rules.features import as_it_is, feature_moving, require_reach_of
from world.rules.parts import is_in_use, set_in_use, toggle
from world.rules.reach import distance_to
from world.rules.using import use_entity

# A door may swing shut before it has been passed. One that a script keeps shut is not asked twice.
_MOST_TRIES = 3
_MOST_TRIES_IN_ALL = 64


@frozen
class Door:
    """A thing that opens when it is used, or one of its features that does."""

    thing: Entity
    feature: Feature | None

    @property
    def name(self) -> str:
        return f"{self.thing.id} {self.feature.name}" if self.feature else self.thing.id

    @property
    def range_m(self) -> float:
        own = self.feature and self.feature.range_meters
        return own or (self.thing.get(Interactable) or Interactable()).range_meters

    @property
    def is_scripted(self) -> bool:
        return self.feature is not None and self.feature.by_script


def door_for(world: World, walker: Entity, thing: Entity, part: str) -> Door | None:
    """What a visitor could use to move a part out of its way. What a script alone would do cannot be known."""
    use = thing.get(Interactable)
    if feature := feature_moving(world.entities.design(thing), part):
        now = as_it_is(thing, feature)
        is_shut = now.verb and now.enabled and now.visible and not is_in_use(thing, feature)
        changes = feature.when_used if is_shut else ()
    else:
        changes = use.when_used if use and not thing.has(InUse) else ()
    if part not in parts_moved(world, thing, changes):
        return None
    door, tried = Door(thing, feature), (walker.get(Visiting) or Visiting()).tried
    if tried.count(door.name) >= (1 if door.is_scripted else _MOST_TRIES) or len(tried) >= _MOST_TRIES_IN_ALL:
        return None
    if is_body(world, walker):
        return door if Permission.USE in permissions(world, Actor(walker.owner), thing) else None
    # A script can be told only of a person's use.
    may_use = Permission.USE in permissions(world, Actor(walker.owner, walker.id), thing)
    return door if may_use and not (thing.has_processes or door.is_scripted) else None


def open_door(world: World, walker: Entity, door: Door) -> None:
    """From within its range, even for its owner. Raises `Refusal` before it has changed anything."""
    thing, feature = door.thing, door.feature
    if feature:
        require_reach_of(world, walker, thing, feature)
    elif distance_to(world, walker, thing) > door.range_m:
        raise Refusal("the door is out of reach")
    if is_body(world, walker):
        use_entity(world, Actor(walker.owner), UseEntity(thing.id, feature.name if feature else None))
    elif feature:
        set_in_use(world, thing, feature, True)
    else:
        toggle(world, thing, thing[Interactable])


def parts_moved(world: World, thing: Entity, changes: Iterable[PartChange]) -> set[str]:
    """Those that the changes take out of the way, with all that hangs from them."""
    moved = {it.part for it in changes if it.solid is False or _moves(it)}
    for placed in world.entities.design(thing).placement.parts if moved else ():
        if placed.part.parent in moved:
            moved.add(placed.part.id)
    return moved


def _moves(change: PartChange) -> bool:
    return any(each is not None for each in (change.turn, change.turn_to, change.slide, change.slide_to))
