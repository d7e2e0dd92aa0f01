from protocol.actions import SpawnBlueprint, TeleportEntity, TransferItems, UseEntity
from protocol.components import Inventory, Item, Visual
from protocol.rides import Riding
from protocol.routes import Lap
from protocol.values import WORLD_OWNER, ChunkId, Permission, WorldPosition
from tests.shipped.handling import reading
from tests.support.sharing import at, goods_in, held_on, restarted
from tests.support.worlds import Player, generated, make_world, run_for
from world.core.outcome import THE_WORLD
from world.designs.shipped import shipped_id

LIVING = ("townsperson", "bird", "deer")
FOLK = ("Baker", "Gardener", "Warden")


def things_by_name(world):
    return {world.entities.design(each).name: each.id for each in world.entities.streamed_with(ChunkId(0, 0))}


def where(world, thing):
    return world.entities.require(thing).transform_at(world.now).position


def doings(world, person, seconds):
    """Each thing that it does in turn, and whether it is seated then."""
    seen = []
    for _ in range(seconds):
        run_for(world, 1)
        now = reading(world, person, "doing").text, world.entities.require(person).has(Riding)
        seen += [now] * (now not in seen[-1:])
    return seen


def assert_an_hour_passes_with_no_events(world):
    going = [each.id for each in world.entities.streamed_with(ChunkId(0, 0)) if each.entity_type in LIVING]
    events, before = world.counters.events_processed, [where(world, each) for each in going]
    run_for(world, 3_600)
    assert (world.counters.events_processed, world.counters.lua_errors, len(going)) == (events, 0, 7)
    assert [world.entities.require(each)[Lap].blocked for each in going] == [None] * 7
    assert before != [where(world, each) for each in going]


def beside(world, thing):
    at = where(world, thing)
    return at.x + 1.5, world.space.ground(at.x + 1.5, at.z), at.z


def test_the_village_is_free_until_a_visitor_comes_and_again_when_they_have_gone(tmp_path, monkeypatch):
    path, said = tmp_path / "world.sqlite", []
    world = make_world(generated(1), path, village=True)
    monkeypatch.setattr(world, "say", lambda speech: said.append(speech.line.text))
    named, visitor = things_by_name(world), Player(world, "visitor")
    baker, stall = named["Baker"], named["Market Stall"]
    run_for(world, 1)
    assert_an_hour_passes_with_no_events(world)

    body = visitor.body(beside(world, baker))
    assert doings(world, baker, 90) == [
        ("Saying hello", False),
        ("Off to the stall", False),
        ("Buying an apple", False),
        ("Looking for a seat", False),
        ("Eating an apple", True),
        ("Resting", True),
        ("On the rounds", False),
    ]
    assert 1 <= len(said) == len(set(said)) <= len(FOLK) and all("visitor" in line for line in said)
    assert goods_in(world, baker) == {"coin": 4}
    assert "Handle" in visitor.refused(TransferItems(baker, body, "coin", 1))

    # The server stops while the gardener is under way.
    visitor.do(TeleportEntity(body, WorldPosition(*beside(world, named["Gardener"]))))
    run_for(world, 6)
    assert reading(world, named["Gardener"], "doing").text == "Off to the stall"
    visitor.do(TeleportEntity(body, WorldPosition(64, world.space.ground(64, 200), 200)))
    world = restarted(world, path, visitor)
    run_for(world, 300)
    spent = sum(5 - goods_in(world, named[name])["coin"] for name in FOLK)
    assert spent >= 2 and goods_in(world, stall) == {"apple": 500 - spent, "coin": spent}
    assert_an_hour_passes_with_no_events(world)

    world = restarted(world, path, visitor)
    run_for(world, 1)
    assert_an_hour_passes_with_no_events(world)
    assert Permission.HANDLE in held_on(visitor, named["Fence"])


def test_the_worlds_stall_and_purses_never_run_dry_and_its_till_never_fills(world, visitor):
    stall, warden = (
        world.perform(THE_WORLD, SpawnBlueprint(shipped_id(name), at(20, z))).entity.id
        for name, z in (("Market Stall", 20), ("Warden", 36))
    )
    with world.step():
        stock = (
            Item(name, count, world.new_id(), WORLD_OWNER) for name, count in (("apple", 100), ("coin", 500))
        )
        world.entities.put(world.entities.require(stall).having(Inventory(items=tuple(stock))))
        world.entities.put(world.entities.require(warden).having(Inventory()))
    # In its way, and too far from the stall for it to buy from there.
    body = visitor.body((20, 10, 34))
    assert ("Eating an apple", False) in doings(world, warden, 40)
    assert goods_in(world, stall) == {"apple": 500, "coin": 500}
    assert (goods_in(world, warden), goods_in(world, body)) == ({"coin": 4}, {"coin": 20})


def test_a_townsperson_deals_only_with_its_owner_and_only_in_real_coins(world, player, visitor, said):
    own, others = player.spawn("Market Stall", (20, 10, 10)), visitor.spawn("Market Stall", (24, 10, 24))
    visitor.spawn("Bench", (17, 10, 22))
    gardener, body = player.spawn("Gardener", (20, 10, 20)), player.body((20, 10, 17))
    assert not any(is_seated for _, is_seated in doings(world, gardener, 40))
    assert goods_in(world, own) == {"apple": 500} and len(said) == 1

    player.do(TransferItems(body, gardener, "coin", 1))
    run_for(world, 600)
    assert len(said) == 1
    player.do(UseEntity(gardener))
    run_for(world, 60)
    assert (goods_in(world, own), goods_in(world, others)) == ({"apple": 499, "coin": 1}, {"apple": 500})
    assert goods_in(world, gardener) == {"coin": 5}
    assert world.entities.require(gardener)[Visual].parts["meal"].visible is False
