"""The town and the graveyard, built by the ordinary rules and walked."""

import math
from collections import Counter
from itertools import combinations

import pytest

from protocol.actions import DemolishEntity, SaveBlueprint, TeleportEntity
from protocol.components import Transform
from protocol.geometry import add, rotate
from protocol.values import WorldPosition
from tests.support.buildings import faults
from tests.support.ways import travel
from tests.support.worlds import Player, box, grid, make_world
from world.designs.shipped import shipped_designs, shipped_id
from world.designs.shipped.kit import on_bearing
from world.disks.manifest import Scenery
from world.disks.scenery import lay_out
from world.workshop.review import review
from world.workshop.submissions import model_of

NAMES = {shipped.id: shipped.draft.name for shipped in shipped_designs()}
MIDDLE_M = 128


def name_of(lot):
    return lot.design.name if isinstance(lot.design, SaveBlueprint) else NAMES[lot.design]


def drafts_of(lots):
    return {lot.design.name: lot.design for lot in lots if isinstance(lot.design, SaveBlueprint)}


def built_on_a_hillside(kind):
    player = Player(make_world(grid(lambda x, z: 10 + 0.1 * x + 1.5 * math.sin(z / 20), cell_m=8)))
    lots = lay_out(kind, 1)
    saved = {name: player.do(draft).design.id for name, draft in drafts_of(lots).items()}
    things = []
    for lot in lots:
        x, z, name = MIDDLE_M + lot.x, MIDDLE_M + lot.z, name_of(lot)
        at = (x, player.world.space.ground(x, z), z)
        things.append((name, player.spawn(saved.get(name) or shipped_id(name), at, lot.yaw_deg)))
    return player, things


def ahead_of(world, thing, metres):
    placed = world.entities.require(thing)[Transform]
    return add(placed.position, rotate(placed.rotation, WorldPosition(0.0, 0.0, metres)))


def go(player, body, at):
    x, _, z = travel(player, body, at.x, player.world.space.ground(at.x, at.z), at.z)
    assert (x, z) == pytest.approx((at.x, at.z))


@pytest.mark.parametrize("kind", Scenery)
def test_a_seed_decides_the_lay_out(kind):
    assert lay_out(kind, "disk/place") == lay_out(kind, "disk/place") != lay_out(kind, "disk/other")


def test_no_design_has_a_fault_or_the_name_of_a_shipped_one():
    player = Player(make_world())
    drafts = drafts_of([lot for kind in Scenery for lot in lay_out(kind, 1)])
    assert len(drafts) >= 13
    assert not drafts.keys() & NAMES.values()
    for name, draft in drafts.items():
        design = player.world.catalogue.require(player.do(draft).design.id)
        assert faults(review(model_of(player.world, design))) == [], name


@pytest.mark.parametrize("seed", range(10))
def test_a_towns_houses_stand_clear_of_each_other_and_of_the_streets(seed):
    lots = lay_out("town", seed)
    homes = [(lot.x, lot.z) for lot in lots if name_of(lot) in ("House", "Cottage", "Town House")]
    assert len(homes) >= 30
    assert min(math.dist(*pair) for pair in combinations(homes, 2)) > math.hypot(7.9, 7)
    paved = [
        (
            lot.x + along * math.sin(math.radians(lot.yaw_deg)),
            lot.z + along * math.cos(math.radians(lot.yaw_deg)),
        )
        for lot in lots
        if name_of(lot) == "Town Street"
        for along in (-6, -3, 0, 3, 6)
    ]
    assert min(math.dist(home, spot) for home in homes for spot in paved) > (7.9 + 4.4) / 2


def test_every_door_of_a_town_on_a_hillside_is_walked_through():
    player, things = built_on_a_hillside("town")
    world = player.world
    body = player.body((MIDDLE_M, world.space.ground(MIDDLE_M, MIDDLE_M), MIDDLE_M))
    doors = [piece for _, thing in things for piece in world.store.pieces_of(thing) if piece != thing]
    counts = Counter(name for name, _ in things)
    assert len(doors) == counts["Front Garden"] > 30
    for door in doors:
        outside, inside = ahead_of(world, door, 1.5), ahead_of(world, door, -1.5)
        go(player, body, outside)
        player.do(DemolishEntity(door))
        assert player.walk(body, inside.x, inside.z) == pytest.approx(
            (inside.x, inside.y, inside.z), abs=0.01
        )


def test_a_graveyard_on_a_hillside_is_entered_by_its_gate_alone_and_every_grave_can_be_visited():
    player, things = built_on_a_hillside("graveyard")
    world = player.world
    graves = [thing for _, thing in things if world.entities.require(thing).entity_type == "grave"]
    assert len(graves) > 40
    (gate,), (chapel,) = ([thing for name, thing in things if name == one] for one in ("Lychgate", "Chapel"))
    outside = ahead_of(world, gate, 6)
    body = player.body((outside.x, world.space.ground(outside.x, outside.z), outside.z))
    for at in (ahead_of(world, chapel, 6.5), *(ahead_of(world, grave, 2.2) for grave in graves)):
        go(player, body, at)
    at = ahead_of(world, gate, 0)
    player.build(box("bar", (0, 1, 0), (3, 2, 0.2)), at=(at.x, at.y, at.z))
    for bearing in range(0, 360, 15):
        player.do(TeleportEntity(body, ahead_of(world, gate, -20)))
        east, north = on_bearing(bearing, 40)
        x, _, z = player.walk(body, MIDDLE_M + east, MIDDLE_M + north)
        assert abs(x - MIDDLE_M) < 14
        assert abs(z - MIDDLE_M) < 20
