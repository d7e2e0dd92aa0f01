"""What might be opened when there is no way, and how a refusal names it."""

from protocol.components import Group, Interactable
from protocol.features import Features
from protocol.problems import quoted
from protocol.rooms import RoomExit
from world._sweep import STEP_M
from world.core.entity import Entity, IncludedBy
from world.core.rooms import door_of, layout_of
from world.core.world import World
from world.designs.features import holders_of
from world.designs.motions import changes_made_by
from world.rules.authority import name_of
from world.rules.doors import parts_moved
from world.rules.features import as_it_is, feature_moving


def has_uses(world: World, thing: Entity) -> bool:
    return thing.has(Interactable) or Features.key in world.entities.design(thing).components


def might_open(world: World, thing: Entity, part: str, height_m: float) -> bool:
    if not has_uses(world, thing):
        return False
    moved = parts_moved(world, thing, changes_made_by(world.entities.design(thing).components))
    # What a script will move cannot be known. Its floors are kept, since the way may need them.
    return part in moved or (thing.has(Interactable) and thing.has_processes and height_m > STEP_M)


def why_shut(world: World, thing: Entity, part: str, *, was_tried: bool) -> str:
    """It goes by a feature's title or an exit's name, and by the part's id only where there is neither."""
    whole = f"{name_of(world, thing)} ({thing.id})"
    which = "did not open" if was_tried else "can be used"
    feature = feature_moving(world.entities.design(thing), part)
    if feature and (now := as_it_is(thing, feature)).visible:
        how = "" if was_tried else f" as its feature {quoted(now.name)}"
        return f"the way is shut by {quoted(now.title)} of {whole}, which {which}{how}"
    if way := _exit_shut_by(world, thing, part):
        return f"the way is shut at {quoted(way.name.replace('_', ' '))} by {whole}, which {which}"
    return f"the way is shut by part '{part}' of {whole}, which {which}"


def _exit_shut_by(world: World, thing: Entity, part: str) -> RoomExit | None:
    """One of the thing's own, or one of the building that includes it as a door."""
    doors = ((way, [way.door]) for way in _exits(world, thing) if way.door)
    if own := holders_of(doors, world.entities.design(thing).placement).get(part):
        return own
    group, within = thing.get(Group), thing.get(IncludedBy)
    building = world.entities.get(within.piece if within else group.root) if group else None
    if group is None or building is None:
        return None
    tagged = (way for way in _exits(world, building) if way.door == group.tag)
    return next((way for way in tagged if door_of(world, building, way) == (thing, None)), None)


def _exits(world: World, building: Entity) -> list[RoomExit]:
    layout = layout_of(world, building)
    return list(layout.exits.values()) if layout else []
