import pytest

from protocol.actions import (
    ClaimLand,
    InspectEntity,
    InspectLand,
    ReleaseLand,
    SetAccess,
    SetPublicAccess,
    TakeBody,
    TeleportEntity,
)
from protocol.components import Energy, Movement
from protocol.values import EMPTY_ID, ChunkId, Permission
from tests.support.sharing import (
    at,
    chest,
    claim,
    fresh_world,
    held_on,
    players,
    refused_unchanged,
    restarted,
)
from tests.support.worlds import box, make_world, part, position_of, run_for
from world.core.world import Quotas

P = Permission


@pytest.fixture
def world():
    return fresh_world()


def test_a_claim_takes_all_its_chunks_or_none_and_keeps_to_the_quota():
    ann, bob = players(make_world(quotas=Quotas(claimed_chunks=2)), "ann", "bob")
    claim(ann, (0, 0), (0, 0), (1, 0))
    assert "held by 'ann'" in refused_unchanged(bob, ClaimLand((ChunkId(2, 0), ChunkId(1, 0))))
    assert "may claim 2 chunks" in refused_unchanged(ann, ClaimLand((ChunkId(2, 0),)))
    assert "1 to 256" in refused_unchanged(bob, ClaimLand(()))
    assert "100 km" in refused_unchanged(bob, ClaimLand((ChunkId(10**6, 0),)))
    refused_unchanged(ann, ReleaseLand((ChunkId(0, 0), ChunkId(2, 0))))
    ann.do(ReleaseLand((ChunkId(1, 0),)))
    claim(ann, (2, 0))
    claim(bob, (1, 0))


def test_grants_belong_to_one_claim_and_go_with_it(world):
    ann, bob = players(world, "ann", "bob")
    claim(ann, (0, 0), (1, 0))
    claim(ann, (2, 0))
    ann.do(SetAccess("BOB", P.BUILD, at=at(5, 5)))
    assert [P.BUILD in held_on(bob, at(x, 5)) for x in (5, 133, 261)] == [True, True, False]
    ann.do(ReleaseLand((ChunkId(0, 0),)))
    claim(ann, (0, 0))
    assert [P.BUILD in held_on(bob, at(x, 5)) for x in (5, 133)] == [False, True]


def test_claims_and_grants_survive_a_restart_and_only_the_owner_sees_the_grants(tmp_path):
    world = make_world(path=tmp_path / "w")
    ann, bob = players(world, "ann", "bob")
    claim(ann, (0, 0))
    thing = chest(ann, 5, 5)
    ann.do(SetAccess(bob.actor.owner, P.BUILD, at=at(5, 5)))
    ann.do(SetAccess("bob", P.HANDLE, entity=thing))
    restarted(world, tmp_path / "w", ann, bob)
    for action, granted in ((InspectLand(at(5, 5)), P.BUILD), (InspectEntity(thing), P.HANDLE)):
        assert [(grant.to_name, grant.permissions) for grant in ann.do(action).grants] == [("bob", granted)]
        assert bob.do(action).grants is None
    assert bob.do(InspectLand(at(5, 5))).land.holder_name == "ann"


def test_grants_add_up_and_public_access_replaces_all_but_inspect(world):
    ann, bob = players(world, "ann", "bob")
    thing = chest(ann, 5, 5)
    assert held_on(bob, thing) == P.INSPECT | P.USE
    ann.do(SetPublicAccess(P.HANDLE, entity=thing))
    assert held_on(bob, thing) == P.INSPECT | P.HANDLE
    ann.do(SetPublicAccess(P.NONE, entity=thing))
    ann.do(SetAccess("bob", P.CONTROL | P.MODIFY, entity=thing))
    ann.do(SetAccess("bob", P.USE, entity=thing))
    ann.do(SetAccess("bob", P.MODIFY | P.INSPECT, granting=False, entity=thing))
    assert held_on(bob, thing) == P.INSPECT | P.CONTROL | P.USE


def test_access_needs_one_subject_and_a_party_that_exists(player):
    thing = chest(player, 5, 5)
    for about in ({}, {"entity": thing, "at": at(5, 5)}):
        assert "either Entity" in refused_unchanged(player, SetAccess("builder", P.USE, **about))
    for party in ("nobody", "", f"player:{EMPTY_ID}", f"entity:{EMPTY_ID}", "entity:x"):
        assert refused_unchanged(player, SetAccess(party, P.USE, entity=thing)).startswith("To ")
    player.do(SetAccess(f"Entity:{thing.upper()}", P.USE, entity=thing))
    assert player.do(InspectEntity(thing)).grants[0].to == f"entity:{thing}"


def test_a_name_too_long_to_be_anybody_s_is_refused_unread(player):
    lamp = player.spawn("Street Lamp", (9, 10, 9))
    assert "64 characters" in player.refused(SetAccess("a" + "\u0301" * 100, Permission.USE, entity=lamp))


def test_a_piece_shares_its_roots_access_until_it_is_given_its_own(world):
    ann, bob = players(world, "ann", "bob")
    house = ann.spawn("House", (20, 10, 20))
    [door] = set(world.store.pieces_of(house)) - {house}
    ann.do(SetPublicAccess(P.NONE, entity=house))
    assert held_on(bob, door) == P.INSPECT
    ann.do(SetAccess("bob", P.USE, entity=door))
    assert (held_on(bob, house), held_on(bob, door)) == (P.INSPECT, P.INSPECT | P.USE)


def test_a_holder_can_forbid_appearing_but_not_walking_in(world):
    ann, bob = players(world, "ann", "bob")
    claim(ann, (1, 0))
    body = bob.body((130, 10, 5))
    ann.do(SetPublicAccess(P.USE, at=at(130, 5)))
    bob.do(TeleportEntity(body, at(127.9, 5)))
    assert "needs Teleport" in refused_unchanged(bob, TeleportEntity(body, at(130, 5)))
    assert bob.walk(body, 130, 5) == (130, 10, 5)


def test_solids_cannot_be_teleported_to_overhang_closed_ground(world):
    ann, bob = players(world, "ann", "bob")
    claim(ann, (1, 0))
    ann.do(SetPublicAccess(P.USE, at=at(130, 5)))
    wall = bob.build(box("wall", (0, 1, 0), (40, 2, 1)), at=(50, 10, 5), components=[Movement()])
    assert "needs Teleport" in refused_unchanged(bob, TeleportEntity(wall, at(109, 5)))
    bob.do(TeleportEntity(wall, at(108, 5)))


@pytest.mark.parametrize("hindrance", ["claimed", "built on", "flat battery"])
def test_a_body_can_always_teleport_to_the_spawn(world, hindrance):
    ann, bob = players(world, "ann", "bob")
    abilities = [Movement(), Energy(1, 3600 if hindrance == "flat battery" else 0)]
    design = bob.design(box("a", (0, 0.5, 0), (0.5, 1, 0.5)), components=abilities)
    body = bob.do(TakeBody(design, at(300, 300))).entity.id
    run_for(world, 2)
    if hindrance == "claimed":
        claim(ann, (0, 0), (-1, 0), (0, -1), (-1, -1))
        ann.do(SetPublicAccess(P.NONE, at=at(0, 0)))
    elif hindrance == "built on":
        ann.build(box("block", (0, 5, 0), (6, 10, 6)))
    bob.refused(TeleportEntity(body, at(2, 2)))
    assert "needs Control" in ann.refused(TeleportEntity(body, at(0, 0)))
    bob.do(TeleportEntity(body, at(0, 0)))
    x, y, z = position_of(world, body)
    assert max(abs(x), abs(z)) < 5
    assert not world.sweeper.stand(x, y, z, 1, False, body).obstacle


def dig(player):
    post = player.design(box("post", (0, 1, 0), (126, 2, 126), solid=False))
    for _ in range(10):
        if (ground := player.world.space.ground(0, 0)) > 0:
            player.spawn(post, (0, ground - 1.9, 0))
    assert player.world.space.ground(0, 0) == 0


def cover_with(shape, height_m):
    def cover(player):
        design = player.design(part("a", shape, (0, height_m / 2, 0), (126, height_m, 126)))
        for x, z in ((0, 0), (60, 60), (-60, 60), (60, -60), (-60, -60)):
            player.spawn(design, (x, 10, z))

    return cover


@pytest.mark.parametrize(
    "spoil", [dig, cover_with("Cylinder", 100), cover_with("Cone", 120)], ids=["pit", "cylinders", "cones"]
)
def test_spoiling_the_spawn_keeps_no_newcomer_from_a_body(world, spoil):
    ann, bob = players(world, "ann", "bob")
    spoil(ann)
    stance = world.sweeper.stand(*position_of(world, bob.do(TakeBody()).entity.id), 1.75)
    assert not stance.obstacle
    assert not stance.in_water
