"""What is already where a disk's props are to stand."""

from collections.abc import Collection, Iterator

from attrs import Factory, define, evolve

from protocol.components import Transform
from protocol.geometry import add, is_upright, rotate
from protocol.snapshots import PropSnapshot
from protocol.values import WORLD_OWNER, EntityId, WorldPosition
from world.core.area import Area, design_area
from world.core.entity import Entity
from world.core.props import area_of
from world.core.tracks import can_move
from world.core.world import World
from world.designs.placement import Placement
from world.disks.props import Prop
from world.operating.disks.site import Site, corners_of
from world.rules.authority import name_of, owner_name

_MOST_NAMED = 5


@define
class Neighbours:
    movers: list[EntityId] = Factory(list)
    """Inside a prop."""
    buried: list[str] = Factory(list)
    """A phrase for each of players' things and claims that a prop would stand on."""
    worlds_own: int = 0
    """How many of the world's things a prop would stand on."""

    @property
    def in_words(self) -> str:
        more = len(self.buried) - _MOST_NAMED
        return "; ".join(self.buried[:_MOST_NAMED]) + (f"; and {more:,} more" if more > 0 else "")


def outline_of(placement: Placement, stands: Transform) -> list[tuple[float, float]]:
    """The corners of the box round a design, seen from above."""
    if not is_upright(stands.rotation):
        return corners_of(design_area(placement, stands))
    box = corners_of(Area(placement.low.x, placement.low.z, placement.high.x, placement.high.z))
    corners = (add(stands.position, rotate(stands.rotation, WorldPosition(x, 0.0, z))) for x, z in box)
    return [(corner.x, corner.z) for corner in corners]


def neighbours_of(world: World, site: Site, disk: str, going: Collection[EntityId]) -> Neighbours:
    """A prop that the disk's last version had too disturbs nobody. Nor do the things that are `going` count."""
    found, claims = Neighbours(), set()
    present = {thing for chunk in site.by_chunk for thing in world.store.touching(chunk)}
    for thing in map(world.entities.existing, sorted(present.difference(going))):
        prop = next((each for each in _over(world, site, thing) if _is_new(world, disk, each)), None)
        if prop is None:
            continue
        if can_move(thing):
            found.movers.append(thing.id)
        elif thing.owner == WORLD_OWNER:
            found.worlds_own += 1
        else:
            whose, at = owner_name(world, thing.owner), thing.position
            found.buried.append(f"{name_of(world, thing)} of {whose}, at ({at.x:.0f}, {at.z:.0f})")
    for chunk, numbers in site.by_chunk.items():
        claim = world.store.claim_over(chunk)
        props = (site.props[number] for number in numbers)
        if (
            claim
            and claim.serial not in claims
            and any(
                each.overlaps(corners_of(area_of(chunk))) and _is_new(world, disk, each) for each in props
            )
        ):
            claims.add(claim.serial)
            found.buried.append(f"the claim of {owner_name(world, claim.holder)} on {name_of(world, chunk)}")
    return found


def _over(world: World, site: Site, thing: Entity) -> Iterator[Prop]:
    placement, stands = world.entities.design(thing).placement, thing.transform_at(world.now)
    for number in site.near(design_area(placement, stands)):
        prop = site.props[number]
        is_level = stands.position.y + placement.low.y < prop.top_m
        if (
            is_level
            and (prop.is_solid or not can_move(thing))
            and prop.overlaps(outline_of(placement, stands))
        ):
            yield prop


def _is_new(world: World, disk: str, prop: Prop) -> bool:
    west, south, east, north = prop.bounds
    middle = Area.around([((west + east) / 2, (south + north) / 2)])
    there = world.props.within(middle) if disk in world.props.disks else ()
    return not any(
        old.collision == prop.collision and _unnamed(old.snapshot) == _unnamed(prop.snapshot) for old in there
    )


def _unnamed(snapshot: PropSnapshot) -> PropSnapshot:
    return evolve(snapshot, id="", name="", model="", visible_m=0.0)
