"""Where a vehicle stands when it is built."""

from attrs import evolve

from protocol.components import Transform
from protocol.limits import SEA_LEVEL_M
from protocol.problems import quoted
from protocol.values import EntityId
from world._drive import Stop
from world.core.catalogue import Design
from world.core.outcome import Refusal
from world.core.world import World
from world.designs.rides import Profile, profile_of
from world.rules.authority import name_of
from world.rules.boarding.exits import upright
from world.rules.driving import berth


def is_boat(design: Design) -> bool:
    return profile_of(design.components) == Profile.BOAT


def berthed(world: World, design: Design, wanted: Transform) -> Transform:
    """Upright, and never overlapping a wall, since it could then be driven through."""
    at = wanted.position
    is_afloat = is_boat(design) and world.space.surface(at.x, at.y, at.z) < SEA_LEVEL_M
    y = SEA_LEVEL_M if is_afloat else max(at.y, world.space.ground(at.x, at.z))
    place = Transform(evolve(at, y=y), upright(wanted.rotation))
    resting, name = berth(world, design, place), quoted(design.name)
    if resting.stop == Stop.FACE:
        raise Refusal(f"{name} does not fit there: {_obstacle(world, resting.thing)} is in the way")
    if is_afloat and resting.stop == Stop.BANK:
        raise Refusal(f"{name} would be aground there; a boat needs water under all of its hull")
    return evolve(place, position=evolve(at, y=resting.y))


def _obstacle(world: World, solid: str | None) -> str:
    if solid is None:
        return "the ground"
    prop = world.props.get(solid)
    return quoted(prop.snapshot.name) if prop else name_of(world, world.entities.existing(EntityId(solid)))
