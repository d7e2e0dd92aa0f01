"""Undoing a felling, a claim, and the release of a claim."""

from attrs import evolve

from protocol.components import Growth, Transform
from protocol.limits import CHUNK_SIZE_M
from protocol.values import ChunkId, EntityId, OwnerId, WorldPosition
from world.core.area import Area
from world.core.entity import Entity, root_of
from world.core.journal import Entry, Felling, Kind
from world.core.naturals import natural_address
from world.core.records import Claim
from world.operating.undoing.scene import Scene
from world.rules.accounts import answerable_for
from world.rules.authority import owner_name
from world.rules.land import chunks_reached
from world.rules.routes.trespassing import review_laps_over
from world.rules.siting import CLEARING_M, is_in_the_way
from world.rules.woods import GROWN_EVENT, SPROUT_ALARM, is_under_a_prop


def stand_again(scene: Scene, entry: Entry, felling: Felling) -> None:
    """Whoever holds the land now, since a tree grows back on anybody's."""
    world, identity = scene.world, EntityId(entry.subject)
    address, tree = natural_address(identity), world.entities.get(identity)
    assert address is not None
    if tree and not tree.has(Growth):
        scene.forget(entry)
        return
    tree = tree or next(each for each in world.entities.felled_in(address[0]) if each.id == identity)
    if _stays_felled(scene, entry, tree):
        return
    scene.undone["standing_again"] += identity not in scene.seen
    scene.seen.add(identity)
    if scene.is_dry:
        return
    with scene.undoing(entry):
        world.schedule.cancel(SPROUT_ALARM, identity)
        if felling.growth and felling.growth.mature_time_ticks > world.now:
            world.entities.put(tree.having(felling.growth))
            world.schedule.set(GROWN_EVENT, identity, felling.growth.mature_time_ticks)
        else:
            world.entities.put(tree.having(without=(Growth,)))
            world.schedule.cancel(GROWN_EVENT, identity)


def _stays_felled(scene: Scene, entry: Entry, tree: Entity) -> bool:
    """Even if forced, since either would be somebody else's doing."""
    world, at, reason = scene.world, tree.position, None
    other = world.store.journal.latest_by_others(scene.who, tree.id, Kind.FELLED, "")
    if other and other.number > entry.number:
        reason = f"it grew back, and {scene.doer(other)} has since felled it"
    for thing in scene.fixed_in(Area(at.x, at.z, at.x, at.z).grown(CLEARING_M).chunks()):
        if is_in_the_way(world, tree, scene.design(thing), thing[Transform]):
            if (root_of(thing), "standing") in scene.left:
                return True
            reason = f"{scene.called(thing)} stands there"
    if is_under_a_prop(world, tree):
        reason = "a disk's building stands there"
    if reason:
        scene.leave("felled", tree.id, scene.design(tree).name, at, reason, can_force=False)
    return reason is not None


def release(scene: Scene, entry: Entry) -> None:
    # As with a thing, the entry of a claim that has gone is kept.
    if claim := scene.world.store.claim(int(entry.subject)):
        scene.undone["chunks_released"] += len(claim.chunks)
        if scene.is_dry:
            scene.pretence.claims.update(dict.fromkeys(claim.chunks))
            return
        with scene.undoing(entry):
            scene.world.put_claim(evolve(claim, chunks=()))


def claim_again(scene: Scene, entry: Entry, released: Claim) -> None:
    if scene.began_it(entry.subject):
        scene.forget(entry)
        return
    world, released = scene.world, evolve(released, holder=scene.heir(released.holder, entry))
    lost = [chunk for chunk in released.chunks if not _is_in_claim(scene, chunk, released)]
    free = [chunk for chunk in lost if not _stays_released(scene, entry, released.holder, chunk)]
    scene.undone["chunks_claimed_again"] += len(free)
    if scene.is_dry:
        scene.pretence.claims.update(dict.fromkeys(free, released))
        return
    claim = world.store.claim(released.serial) or evolve(released, chunks=())
    with scene.undoing(*([entry] if free == lost else [])):
        if free:
            world.put_claim(evolve(claim, chunks=tuple(sorted((*claim.chunks, *free)))))
            review_laps_over(world, free)


def _is_in_claim(scene: Scene, chunk: ChunkId, claim: Claim) -> bool:
    held = scene.claim_over(chunk)
    return held is not None and held.serial == claim.serial


def _stays_released(scene: Scene, entry: Entry, holder: OwnerId, chunk: ChunkId) -> bool:
    world = scene.world
    if held := scene.claim_over(chunk):
        reason = f"{owner_name(world, held.holder)} has since claimed it"
    else:
        strangers = (
            thing
            for thing in scene.fixed_in([chunk], entry.serial)
            if answerable_for(world, thing.owner) != answerable_for(world, holder)
            and chunk in chunks_reached(scene.design(thing), thing[Transform])
        )
        if (thing := next(strangers, None)) is None:
            return False
        if scene.is_forced:
            scene.undone["forced"] += 1
            return False
        reason = f"{scene.called(thing)} has since been built there"
    middle = WorldPosition((chunk.x + 0.5) * CHUNK_SIZE_M, 0.0, (chunk.z + 0.5) * CHUNK_SIZE_M)
    scene.leave("released", f"{chunk.x},{chunk.z}", "land", middle, reason, can_force=held is None)
    return True
