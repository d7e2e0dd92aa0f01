"""Worlds whose real time a test moves by hand, and what a rollback must leave the same."""

from collections import Counter

from protocol.actions import SetAccess
from protocol.components import Computer, Group, Inventory, Script, Transform
from protocol.values import EMPTY_ID, Permission
from tests.support.worlds import FLAT, NOON, UNTIMED
from world.assembly import assemble
from world.core.entity import Access
from world.core.records import WorldInfo
from world.operating.orders import carry_out
from world.rules.files import file_sizes, text_of
from world.rules.programs import unstopped
from world.rules.stacks import compartments
from world.storage.invariants import relations
from world.storage.invariants import things as thing_invariants
from world.storage.sqlite_store import SqliteStore
from world.storage.steady_clock import Clocks

HOUR_S = 3600


def timed_world(terrain=FLAT, path=":memory:", quotas=None):
    """`world.wait(seconds)` lets real time pass."""
    now_s = [0.0]
    store = SqliteStore(path, Clocks(lambda: 0.0, lambda: now_s[0]))
    if not store.holds_a_world:
        store.found(WorldInfo(EMPTY_ID, "Test", terrain, b"test", NOON))
    world = assemble(store, lambda: NOON, quotas, UNTIMED)
    world.wait = lambda seconds: now_s.__setitem__(0, now_s[0] + seconds)
    return world


def trust(owner, other, thing, permissions=~Permission.NONE):
    owner.do(SetAccess(other.actor.owner, permissions, entity=thing))


def rows(world, sql, *values):
    return world.store._db.rows(sql, *values)


def entries(world):
    return [kind for (kind,) in rows(world, "SELECT kind FROM journal ORDER BY number")]


def roll_back(world, name="griefer", since_s=HOUR_S, **others):
    """After a dry run, which must write nothing and foretell the report. The world must then be sound."""
    writes = world.store.writes
    foretold = carry_out(world, "rollback", name=name, since_s=since_s, dry_run=True, **others)
    assert world.store.writes == writes
    report = carry_out(world, "rollback", name=name, since_s=since_s, **others)
    assert foretold == report | {"dry_run": True}
    require_sound(world)
    return report


def require_sound(world):
    world.commit(even_the_time=True)
    db = world.store._db._db
    assert [*relations.problems(db), *thing_invariants.problems(db)] == []


def undone(report):
    return {key: count for key, count in report["undone"].items() if count}


def reasons(report):
    return {each["id"]: each["reason"] for each in report["left_alone"]}


def things(world):
    return [world.entities.existing(identity) for (identity,) in rows(world, "SELECT id FROM entities")]


def goods_in(thing):
    held = compartments(thing.get(Inventory) or Inventory()).values()
    return [(item.name, item.issuer, item.quantity) for each in held for item in each.items]


def all_goods(world):
    total = Counter()
    for thing in things(world):
        for name, issuer, quantity in goods_in(thing):
            total[name, issuer] += quantity
    return total


def likeness(world, chunks):
    """All that people can tell of a place, apart from identities, which depend on how much has been done."""

    def of(thing):
        programs = None
        if thing.has(Computer):
            files = {path: text_of(world, thing, path) for path in sorted(file_sizes(world, thing))}
            programs = files, [(each.pid, each.script_path) for each in unstopped(thing)], thing.get(Script)
        what = world.entities.design(thing).name, thing.owner, thing[Transform], thing.has(Group)
        return repr((*what, thing.get(Access), goods_in(thing), programs))

    claims = [world.store.claim_over(chunk) for chunk in chunks]
    return {
        "things": sorted(map(of, world.entities.touching(chunks))),
        "ground": [world.ground.of(chunk).heights_mm.tobytes() for chunk in chunks],
        "claims": [claim and (claim.holder, claim.chunks, claim.access) for claim in claims],
    }
