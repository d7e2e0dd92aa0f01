"""Saving, revising and deleting designs, and building composites."""

import pytest
from attrs import evolve
from pytest import approx

from protocol.actions import DeleteBlueprint, DemolishEntity, InspectEntity, SpawnBlueprint
from protocol.blueprints import BlueprintPart, PathPoint
from protocol.components import Energy, Group, Inventory, Item
from protocol.geometry import from_degrees
from protocol.values import (
    EMPTY_ID,
    ORIGIN,
    WORLD_OWNER,
    Permission,
    PrimitiveShape,
    WorldPosition,
    WorldRotation,
)
from tests.support.worlds import Player, box, draft, make_world, position_of
from world.core.outcome import SPECTATOR, THE_WORLD
from world.core.world import Quotas
from world.designs import shipped
from world.designs.shipped import shipped_id
from world.rules import founding
from world.rules.authoring import create_design


def post(height=2, **others):
    return draft(box("post", (0, height / 2, 0), (0.2, height, 0.2)), **others)


def including(*blueprints, **others):
    includes = tuple(BlueprintPart(each, WorldPosition(0, 0, 5), tag="piece") for each in blueprints)
    return post(includes=includes, **others)


def pieces(world, root):
    return [world.entities.require(piece) for piece in world.store.pieces_of(root) if piece != root]


def test_a_design_goes_through_all_five_outcomes(world, player):
    first = player.do(post()).design
    assert (first.outcome, first.version) == ("created", 1)
    assert player.do(post(revises=first.id)).design == evolve(first, outcome="unchanged")
    assert player.do(post(3, revises=first.id)).design == evolve(first, outcome="updated")

    built = [player.spawn(first.id, (x, 10, 0)) for x in (0, 5)]
    second = player.do(post(4, revises=first.id)).design
    assert (second.outcome, second.version) == ("superseded", 2)
    assert (second.supersedes, second.built_from_previous) == (first.id, 2)
    assert world.catalogue.require(second.id).definition.supersedes == first.id
    assert world.space.surface(0, 100, 0) == 13
    [listed] = [each for each in world.store.design_summaries() if each.name == "Thing"]
    assert (listed.id, listed.version, listed.versions) == (second.id, 2, 2)

    assert second.id in player.refused(post(5, revises=first.id))
    assert "2 things" in player.refused(DeleteBlueprint(first.id))
    for entity in built:
        player.do(DemolishEntity(entity))
    assert player.do(DeleteBlueprint(first.id)).design.outcome == "deleted"
    assert "no design" in player.refused(SpawnBlueprint(first.id, ORIGIN))


def test_only_its_author_revises_or_deletes_a_design(world, player):
    theirs = Player(world, "stranger").do(post()).design.id
    for blueprint in (theirs, shipped_id("House")):
        assert "not yours" in player.refused(post(3, revises=blueprint))
        assert "not yours" in player.refused(DeleteBlueprint(blueprint))
    assert "spectator" in world.perform(SPECTATOR, post()).error


def test_a_refused_design_lists_every_problem_one_to_a_line(player):
    bad = draft(
        box("orphan", (0, 0, 0), (1, 1, 1), parent="nobody"),
        box("vast", (0, 0, 0), (1, 200, 1)),
        includes=(BlueprintPart(EMPTY_ID),),
    )
    lines = player.refused(bad).splitlines()
    for cause in ("orphan", "vast", EMPTY_ID):
        assert any(cause in line for line in lines)


def test_an_include_is_its_own_entity_placed_in_the_frame_of_the_whole(world, player):
    leaf = player.do(post(name="Leaf")).design.id
    wing = player.do(post(includes=(BlueprintPart(leaf, WorldPosition(0, 0, 2), tag="leaf"),))).design.id
    whole = player.do(
        post(includes=(BlueprintPart(wing, WorldPosition(0, 0, 200), from_degrees(90), "wing"),))
    )
    root = player.spawn(whole.design.id, (10, 10, 10), yaw=90)
    by_tag = {piece[Group].tag: piece.id for piece in pieces(world, root)}
    assert position_of(world, by_tag["wing"]) == approx((210, 10, 10))
    assert position_of(world, by_tag["leaf"]) == approx((210, 10, 8))

    player.do(DemolishEntity(by_tag["leaf"]))
    assert world.store.count_entities() == 2
    player.do(DemolishEntity(root))
    assert world.store.count_entities() == 0


def test_improving_your_own_include_improves_what_is_built_next(world, player):
    door = player.do(post(name="Door")).design.id
    house = player.do(including(door)).design.id
    player.spawn(house, (0, 10, 0))
    better = player.do(post(3, name="Door", revises=door)).design.id
    assert [piece.blueprint for piece in pieces(world, player.spawn(house, (20, 10, 0)))] == [better]


def test_a_stranger_cannot_change_or_delete_what_your_design_includes(world, player):
    stranger = Player(world, "stranger")
    door = stranger.do(post(name="Door")).design.id
    house = player.do(including(door, name="My House")).design.id
    assert stranger.do(post(9, name="Door", revises=door)).design.outcome == "superseded"
    assert "My House" in stranger.refused(DeleteBlueprint(door))
    assert [piece.blueprint for piece in pieces(world, player.spawn(house, (0, 10, 0)))] == [door]


@pytest.mark.parametrize("depth", [1, 3])
@pytest.mark.parametrize("is_built", [False, True])
def test_a_stranger_cannot_change_your_design_through_a_nested_include(world, player, depth, is_built):
    stranger = Player(world, "stranger")
    door = knob = stranger.do(post()).design.id
    for _ in range(depth):
        door = stranger.do(including(door)).design.id
    house = player.do(including(door)).design.id
    if is_built:
        stranger.spawn(knob, (50, 10, 0))
    vast = stranger.do(post(100, revises=knob)).design
    assert vast.outcome == "superseded"

    def knobs_in(root):
        return {piece.blueprint for piece in pieces(world, root)} & {knob, vast.id}

    assert knobs_in(player.spawn(house, (0, 10, 0))) == {knob}
    assert knobs_in(stranger.spawn(door, (20, 10, 0))) == {vast.id}


def test_a_design_that_only_its_author_includes_is_still_updated_in_place(player):
    knob = player.do(post()).design.id
    player.do(including(player.do(including(knob)).design.id))
    assert player.do(post(3, revises=knob)).design.outcome == "updated"


@pytest.mark.parametrize("is_built", [False, True])
def test_a_design_cannot_come_to_include_itself(player, is_built):
    inner = player.do(post()).design.id
    outer = player.do(including(inner)).design.id
    if is_built:
        player.spawn(inner, (0, 10, 0))
    assert "itself" in player.refused(including(outer, revises=inner))


def test_a_composite_is_at_most_256_entities(world, player):
    leaf = player.do(post()).design.id
    seventeen = player.do(including(*[leaf] * 16)).design.id
    player.spawn(player.do(including(*[seventeen] * 15)).design.id, (0, 10, 0))
    assert world.store.count_entities() == 256
    assert "256" in player.refused(including(*[seventeen] * 15, leaf))


def test_a_composite_is_at_most_12288_parts_however_it_came_to_grow(player):
    heap = draft(*(box(f"b{n}", (0, n, 0), (1, 1, 1)) for n in range(512)))
    twelve = player.do(including(*[player.do(heap).design.id] * 12)).design.id
    assert "12,288 parts" in player.refused(including(twelve, twelve))

    leaf = player.do(post()).design.id
    whole = player.do(including(twelve, *[leaf] * 12)).design.id
    player.do(evolve(heap, revises=leaf))
    assert "12,288 parts" in player.refused(SpawnBlueprint(whole, WorldPosition(0, 10, 0)))


def test_a_composite_is_at_most_49152_path_points(player):
    path = tuple(PathPoint(n / 10, 0) for n in range(256))
    ribbons = (
        evolve(box(f"r{n}", (0, n, 0), (1, 1, 1)), primitive=PrimitiveShape.RIBBON, path=path)
        for n in range(16)
    )
    points_4096 = player.do(draft(*ribbons)).design.id
    player.do(including(*[points_4096] * 12))
    assert "49,152 path points" in player.refused(including(*[points_4096] * 13))


def test_a_street_of_100_houses_is_one_composite(player):
    ten = player.do(including(*[shipped_id("House")] * 10)).design.id
    assert player.do(including(*[ten] * 10)).design.outcome == "created"


def test_a_shipped_design_is_listed_before_the_worlds_namesakes_in_every_version(world, player):
    lamp = shipped_id("Street Lamp")
    player.spawn(lamp, (0, 10, 0))
    with world.step():
        create_design(world, WORLD_OWNER, post(name="Street Lamp"), "00000000-0000-4000-8000-000000000000")

    def first_listed():
        return next(each.id for each in world.store.design_summaries() if each.name == "Street Lamp")

    assert first_listed() == lamp
    improved = world.perform(THE_WORLD, post(name="Street Lamp", revises=lamp)).design.id
    assert first_listed() == improved != lamp


def test_summaries_are_made_again_only_when_a_design_changes(world, player):
    def names():
        return {each.name for each in world.store.design_summaries()} & {"Old", "New"}

    first = world.store.design_summaries()[0]
    player.spawn("Crate", (0, 10, 0))
    assert world.store.design_summaries()[0] is first
    design = player.do(post(name="Old")).design.id
    assert names() == {"Old"}
    player.do(post(name="New", revises=design))
    assert names() == {"New"}
    player.do(DeleteBlueprint(design))
    assert names() == set()


def test_a_built_thing_gets_the_server_s_own_fields(world, player):
    stall = player.build(
        box("stall", (0, 1, 0), (1, 2, 1)), components=[Inventory(4, (Item("apple", 3),)), Energy(50)]
    )
    entity = world.entities.require(stall)
    [apples] = entity[Inventory].items
    assert (apples.quantity, apples.issuer, entity[Energy].charge_wh) == (3, player.actor.owner, 50)
    assert "WithContents" in player.refused(DemolishEntity(stall))
    assert player.do(DemolishEntity(stall, with_contents=True)).removed


def test_anybody_inspects_a_thing_and_only_its_owner_demolishes_it(world, player):
    lamp, stranger = player.spawn("Street Lamp", (0, 10, 0)), Player(world, "stranger")
    assert Permission.DESTROY in player.do(InspectEntity(lamp)).permissions
    assert "demolish_entity" in [each.action for each in player.do(InspectEntity(lamp)).affordances]
    assert stranger.do(InspectEntity(lamp)).permissions == Permission.INSPECT | Permission.USE
    assert world.perform(SPECTATOR, InspectEntity(lamp)).entity.id == lamp
    assert "Destroy" in stranger.refused(DemolishEntity(lamp))


def test_a_place_or_a_turn_that_cannot_be_is_refused(player):
    lamp = shipped_id("Street Lamp")
    assert "100 km" in player.refused(SpawnBlueprint(lamp, WorldPosition(1e9, 10, 0)))
    assert "Rotation" in player.refused(SpawnBlueprint(lamp, ORIGIN, WorldRotation(0, 0, 0, 0)))


def test_an_account_is_held_to_its_quotas():
    player = Player(make_world(quotas=Quotas(things=2, designs=1)))
    design = player.do(post()).design.id
    assert "1 designs" in player.refused(post())
    player.spawn(design, (0, 10, 0))
    player.spawn(design, (5, 10, 0))
    assert "2 things" in player.refused(SpawnBlueprint(design, WorldPosition(9, 10, 0)))


def test_an_improved_shipped_design_becomes_a_new_version(world, player, monkeypatch):
    lamp = shipped_id("Street Lamp")
    built = player.spawn(lamp, (0, 10, 0))
    monkeypatch.setattr(
        founding, "shipped_designs", lambda: [shipped.ShippedDesign(lamp, post(name="Street Lamp"))]
    )
    for _ in range(2):
        founding.stock_catalogue(world)
        assert world.catalogue.newest(world.catalogue.require(lamp)).definition.version == 2
    assert world.entities.require(built).blueprint == lamp
