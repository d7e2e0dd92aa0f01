"""The order that undoes what one account or agent has lately done, newest first."""

from collections.abc import Iterator
from itertools import chain

from protocol.problems import quoted
from protocol.values import ChunkId, EntityId, OwnerId
from world.core.area import Area
from world.core.entity import Entity
from world.core.journal import Deed, Demolition, Entry, Felling, Kind
from world.core.naturals import natural_address
from world.core.outcome import Refusal
from world.core.records import Account, Agent, Claim
from world.core.world import World
from world.operating.accounts import named
from world.operating.orders import Work
from world.operating.undoing import land
from world.operating.undoing.bringing_back import bring_back
from world.operating.undoing.mending import mend_again
from world.operating.undoing.programming import undo_programming
from world.operating.undoing.scene import Scene
from world.operating.undoing.taking_down import take_down
from world.rules.accounts import account_of, agent_of, answerable_for, checked_name, is_banned
from world.rules.authority import owner_name

COUNTS = (
    "taken_down",
    "brought_back",
    "standing_again",
    "chunks_released",
    "chunks_claimed_again",
    "files",
    "machines_reprogrammed",
    "agents_dismissed",
    "repaired",
)
_PIECE_S = 0.004
_MOST_STRIDES_IN_A_PIECE = 64
_AROUND_M = 32
"""As far from a thing's origin as the ground and the neighbours that it affects mostly lie."""
_MOST_NAMED = 5


def roll_back(world: World, name: str, since_s: float, dry_run: bool = False, force: bool = False) -> Work:
    """`force` overrides other people's later work, where that can be done."""
    somebody, now_s = _somebody(world, name), world.store.real_s()
    account = answerable_for(world, somebody.owner)
    scene = Scene(world, somebody.owner, now_s - since_s, dry_run, force)
    yield from _in_pieces(world, _undo_all(scene, account))
    dropped_s = world.store.journal.dropped_until_s(account)
    is_short = dropped_s is not None and dropped_s >= scene.since_s
    return {
        "name": somebody.name,
        "owner": somebody.owner,
        "since_s": since_s,
        "dry_run": dry_run,
        "undone": {count: scene.undone[count] for count in COUNTS},
        "forced": scene.undone["forced"],
        "left_alone": list(scene.left.values()),
        "whole_for_s": max(now_s - (dropped_s or 0), 0) if is_short else None,
        "is_banned": is_banned(world, account),
    }


def _somebody(world: World, name: str) -> Account | Agent:
    """An identity wins over a name, and an account's name over an agent's."""
    name = checked_name("NAME", name)
    owner = OwnerId(name.lower())
    if found := agent_of(world, owner) or account_of(world, owner) or world.store.account_named(name):
        return found
    agents = world.store.agents_ever_named(name)
    if len(agents) > 1:
        some = "; ".join(
            f"{each.owner}, {'once ' * each.is_dismissed}employed by {owner_name(world, each.employer)}"
            for each in agents[-_MOST_NAMED:]
        )
        raise Refusal(f"{len(agents):,} agents are called {quoted(name)}; give an id: {some}")
    return agents[0] if agents else named(world, name)


def _in_pieces(world: World, strides: Iterator[None]) -> Iterator[None]:
    """Each piece costs a server a commit, so a piece is as much as it can do without keeping others waiting."""
    began_s, count = world.store.real_s(), 0
    for _ in strides:
        count += 1
        if count == _MOST_STRIDES_IN_A_PIECE or world.store.real_s() - began_s > _PIECE_S:
            # With no server, nothing commits meanwhile, and scattered things would fill memory with their land.
            world.release_idle_regions()
            yield
            began_s, count = world.store.real_s(), 0


def _undo_all(scene: Scene, account: OwnerId) -> Iterator[None]:
    journal = scene.world.store.journal
    for entry in journal.newest_first(account):
        if entry.real_s < scene.since_s:
            return
        if scene.covers(entry) and entry.kind is not Kind.REDESIGNED and journal.entry(entry.number) == entry:
            deed = journal.deed(entry)
            yield from _load(scene.world, _whereabouts(scene.world, entry, deed))
            if journal.entry(entry.number) == entry:
                yield from _undo(scene, entry, deed)
        yield


def _undo(scene: Scene, entry: Entry, deed: Deed) -> Iterator[None]:
    if isinstance(deed, Demolition):
        for remains in deed.remains if bring_back(scene, entry, deed) else ():
            yield from undo_programming(scene, remains.entity.id)
    elif isinstance(deed, Felling):
        land.stand_again(scene, entry, deed)
    elif isinstance(deed, Claim):
        land.claim_again(scene, entry, deed)
    elif entry.kind is Kind.CLAIMED:
        land.release(scene, entry)
    elif entry.kind is Kind.DAMAGED:
        mend_again(scene, entry)
    elif entry.kind is Kind.BUILT:
        take_down(scene, entry)
    else:
        yield from undo_programming(scene, EntityId(entry.subject))


def _whereabouts(world: World, entry: Entry, deed: Deed) -> list[ChunkId]:
    things: list[Entity | None] = []
    if address := natural_address(EntityId(entry.subject)):
        return [address[0]]
    if isinstance(deed, Claim):
        return list(deed.chunks)
    if isinstance(deed, Demolition):
        things += [each.entity for each in deed.remains]
    elif entry.kind is Kind.BUILT:
        root = EntityId(entry.subject)
        things += map(world.entities.get, world.store.pieces_of(root) or [root])
    spots = (Area.around([(thing.position.x, thing.position.z)]) for thing in things if thing)
    return sorted(set(chain.from_iterable(spot.grown(_AROUND_M).chunks() for spot in spots)))


def _load(world: World, chunks: list[ChunkId]) -> Iterator[None]:
    """A crowded chunk takes long to read, and a step would read it all at once."""
    for chunk in chunks:
        if not world.entities.is_populated(chunk):
            yield from world.entities.warm(chunk)
            world.entities.populate(chunk)
            yield
