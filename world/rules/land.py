"""Claiming ground, giving it back, and keeping other people's designs off it."""

import math
from collections.abc import Iterable, Mapping

from attrs import evolve

from protocol.actions import ClaimLand, ReleaseLand
from protocol.components import PartChange, PartState, Transform
from protocol.geometry import add, level_distance, rotate
from protocol.limits import CHUNK_SIZE_M, MAX_CLAIMED_CHUNKS_AT_ONCE, WORLD_REACH_M
from protocol.values import ChunkId, OwnerId, Permission
from world.core.area import box_area
from world.core.catalogue import Design
from world.core.entities import is_in_world
from world.core.entity import Access, Arrival, Entity
from world.core.outcome import Actor, Outcome, Refusal
from world.core.records import Claim
from world.core.world import World
from world.designs.envelope import Box, envelope
from world.designs.limits import MAX_SIDEWAYS_M, ROUNDING_M
from world.rules.accounts import answerable_for
from world.rules.authority import (
    ON_CLAIMED_GROUND,
    is_in_charge,
    name_of,
    owner_name,
    permissions,
    require_account,
    require_owner,
    require_permission,
)


def claim_land(world: World, actor: Actor, action: ClaimLand) -> Outcome:
    holder, chunks = require_account(actor), _distinct(action.chunks)
    _, claimed = world.store.count_claimed(answerable_for(world, holder))
    if world.quotas and claimed + len(chunks) > world.quotas.claimed_chunks:
        raise Refusal(f"an account may claim {world.quotas.claimed_chunks} chunks; release some first")
    for chunk in chunks:
        if held := world.store.claim_over(chunk):
            raise Refusal(f"{name_of(world, chunk)} is already held by {owner_name(world, held.holder)}")
    world.put_claim(Claim(world.next_serial(), holder, chunks, Access(ON_CLAIMED_GROUND)))
    return Outcome()


def release_land(world: World, actor: Actor, action: ReleaseLand) -> Outcome:
    require_account(actor)
    chunks = _distinct(action.chunks)
    for chunk in chunks:
        require_owner(world, actor, chunk)
    claims = {claim.serial: claim for claim in map(world.store.claim_over, chunks) if claim}
    for claim in claims.values():
        world.put_claim(evolve(claim, chunks=tuple(sorted(set(claim.chunks) - set(chunks)))))
    return Outcome()


def may_build_on(world: World, actor: Actor, chunk: ChunkId) -> bool:
    return Permission.BUILD in permissions(world, actor, chunk)


def require_build(world: World, actor: Actor, chunks: Iterable[ChunkId]) -> None:
    for chunk in sorted(chunks):
        require_permission(world, actor, chunk, Permission.BUILD)


def chunks_reached(design: Design, transform: Transform, *, at_rest: bool = False) -> set[ChunkId]:
    """The chunk of a design's origin, and each that a part reaches into, or can swing or slide into."""
    home = {ChunkId.containing(transform.position.x, transform.position.z)}
    if _under(design.envelope_box, transform) <= home:
        return home
    boxes = design.envelope[: len(design.placement.parts) if at_rest else None]
    reached = set(home)
    for box in boxes:
        if not _is_well_within(reached, box, transform):
            reached |= _under(box, transform)
    return reached


def _is_well_within(chunks: set[ChunkId], box: Box, transform: Transform) -> bool:
    """Far cheaper than `_under`, and true of most parts of a large design."""
    low, high = box
    corner = add(transform.position, rotate(transform.rotation, low))
    diagonal_m = math.hypot(high.x - low.x, high.y - low.y, high.z - low.z) + ROUNDING_M
    is_clear = all(
        diagonal_m < along % CHUNK_SIZE_M < CHUNK_SIZE_M - diagonal_m for along in (corner.x, corner.z)
    )
    return is_clear and ChunkId.containing(corner.x, corner.z) in chunks


def _under(box: Box, transform: Transform) -> set[ChunkId]:
    # A wall built flush with a border does not reach over it.
    return set(box_area(*box, transform).grown(-ROUNDING_M).chunks())


def claims_under(world: World, entity: Entity, holder: OwnerId) -> list[Claim]:
    chunks = chunks_reached(world.entities.design(entity), entity.transform_at(world.now))
    claims = map(world.store.claim_over, chunks)
    return [claim for claim in claims if claim and is_in_charge(world, Actor(holder), claim.holder)]


def came_after(world: World, entity: Entity, claim: Claim) -> bool:
    """Going straight up or down is not arriving. A thing with no `Arrival` is older than every claim."""
    if level_distance(entity.transform_at(world.now).position, entity.position) > 0:
        return True
    return entity.has(Arrival) and entity[Arrival].serial > claim.serial


def require_room_to_move(world: World, entity: Entity) -> None:
    """Ground that a thing's parts can swing or slide into may have been claimed since it was built."""
    design, transform = world.entities.design(entity), entity.transform_at(world.now)
    _require_owners_build(world, entity, chunks_reached(design, transform))


def require_room_for_poses(world: World, entity: Entity, states: Mapping[str, PartState]) -> None:
    """A script can move parts where the design never said that they would go."""
    changes = []
    for part, state in states.items():
        if state.turn:
            changes.append(PartChange(part, axis=state.turn.axis, turn=0))
        if state.slide:
            changes.append(
                PartChange(part, axis=state.slide.axis, slide=state.slide.from_, slide_to=state.slide.to)
            )
    placement, transform = world.entities.design(entity).placement, entity.transform_at(world.now)
    sweeps = envelope(placement, changes)[len(placement.parts) :]
    for low, high in sweeps:
        if max(-low.x, -low.z, high.x, high.z) > MAX_SIDEWAYS_M + ROUNDING_M:
            raise Refusal(
                f"a part may not move more than {MAX_SIDEWAYS_M} m sideways from its thing's origin"
            )
    _require_owners_build(world, entity, {chunk for box in sweeps for chunk in _under(box, transform)})


def _require_owners_build(world: World, entity: Entity, chunks: set[ChunkId]) -> None:
    at_rest = chunks_reached(world.entities.design(entity), entity.transform_at(world.now), at_rest=True)
    for chunk in sorted(chunks - at_rest):
        if not may_build_on(world, Actor(entity.owner), chunk):
            raise Refusal(
                f"{name_of(world, entity)} would move into {name_of(world, chunk)}, where its owner lacks Build"
            )


def _distinct(chunks: tuple[ChunkId, ...]) -> tuple[ChunkId, ...]:
    if not 1 <= len(chunks) <= MAX_CLAIMED_CHUNKS_AT_ONCE:
        raise Refusal(f"Chunks must name 1 to {MAX_CLAIMED_CHUNKS_AT_ONCE} chunks, not {len(chunks)}")
    for chunk in chunks:
        if not is_in_world(chunk):
            raise Refusal(
                f"chunk ({chunk.x}, {chunk.z}) is beyond the world's limit of {WORLD_REACH_M / 1000:g} km"
            )
    return tuple(sorted(set(chunks)))
