"""Undoing one actor's work, and leaving other people's alone."""

import pytest
from attrs import evolve

from protocol import actions as do
from protocol.blueprints import BlueprintPart
from protocol.components import Computer, Energy, Growth, Inventory, Item, Movement
from protocol.routes import Lap, Route, RoutePoint
from protocol.values import ChunkId, Permission, WorldPosition
from tests.support.agents import Hired
from tests.support.griefing import (
    HOUR_S,
    all_goods,
    entries,
    likeness,
    reasons,
    roll_back,
    timed_world,
    trust,
    undone,
)
from tests.support.machines import log_of, machine, states_of, store_of
from tests.support.worlds import Player, box, draft, generated, grid, position_of, run_for, run_until_still
from world.core.entity import Arrival
from world.core.outcome import Refusal
from world.core.world import Quotas
from world.operating.orders import begin, carry_out

HOME, EAST = ChunkId(0, 0), ChunkId(1, 0)
HUT = box("hut", (0, 1.5, 0), (4, 3, 4))
HILL = grid(lambda x, z: 10 + x / 5, size_m=128)
COUNTING = """print('up') store.starts = (store.starts or 0) + 1
    if not store.armed then store.armed = true world.after(100, 'bell') end
    events.on('timer', function() store.rang = true end)"""


def people(world):
    return world, Player(world, "griefer"), Player(world, "victim")


@pytest.fixture
def flat():
    return people(timed_world())


@pytest.fixture
def woods():
    world = timed_world(generated(7))
    tree = next(each for each in world.entities.touching([EAST]) if each.entity_type == "tree")
    return *people(world), tree


def spot(thing):
    return thing.position.x, thing.position.y, thing.position.z


def chest(player, name="gem", at=(20, 10, 20)):
    return player.build(HUT, at=at, components=[Inventory(items=(Item(name, 5),))])


@pytest.mark.parametrize("demolishes", [False, True])
def test_a_building_goes_and_the_ground_returns_even_under_a_later_claim(demolishes):
    world, griefer, victim = people(timed_world(HILL))
    before = likeness(world, [HOME])["ground"]
    hut = griefer.build(HUT, at=(20, 14, 20))
    assert likeness(world, [HOME])["ground"] != before
    victim.do(do.ClaimLand((HOME,)))
    if demolishes:
        griefer.do(do.DemolishEntity(hut))
    assert undone(roll_back(world)) == ({} if demolishes else {"taken_down": 1})
    assert world.entities.get(hut) is None and likeness(world, [HOME])["ground"] == before


def test_only_the_period_asked_for_is_undone_and_only_once(flat):
    world, griefer, _ = flat
    old = griefer.build(HUT)
    world.wait(HOUR_S + 1)
    new = griefer.build(HUT, at=(20, 10, 20))
    assert undone(roll_back(world)) == {"taken_down": 1}
    assert undone(roll_back(world)) == {}
    assert world.entities.get(old) and not world.entities.get(new)


def test_a_demolished_machine_comes_back_whole():
    world, griefer, victim = people(timed_world(HILL))
    parts = Inventory(items=(Item("gem", 5),)), Energy(capacity_wh=1, draw_w=10)
    shop = machine(victim, COUNTING, *parts, at=(20, 14, 20), parts=[HUT])
    victim.do(do.WriteFile(shop, "/prices.txt", "gem 3"))
    trust(victim, griefer, shop)
    was, before = world.entities.get(shop), likeness(world, [HOME])
    griefer.do(do.WriteFile(shop, "/prices.txt", "gem 0"))
    griefer.do(do.DemolishEntity(shop, with_contents=True))
    victim.do(do.DeleteBlueprint(was.blueprint))
    world.quotas = Quotas(things=0, designs=0, processes=0, file_bytes=0)

    assert undone(roll_back(world)) == {"brought_back": 1, "files": 1}
    world.quotas, back = None, world.entities.get(shop)
    assert back.components == was.components and back.version > was.version
    assert likeness(world, [HOME]) == before
    run_for(world, 400)
    assert store_of(victim, shop) == {"starts": 2, "armed": True, "rang": True}
    assert log_of(victim, shop) == ["up", "up"] and world.counters.batteries_emptied == 1
    assert undone(roll_back(world)) == {} and all_goods(world) == {("gem", victim.actor.owner): 5}


def test_a_design_that_was_overwritten_comes_back_beside_itself(flat):
    world, griefer, victim = flat
    design = victim.design(HUT)
    huts = [victim.spawn(design, (x, 10, 20)) for x in (10, 20)]
    for hut in huts:
        trust(victim, griefer, hut)
        griefer.do(do.DemolishEntity(hut))
    victim.do(draft(box("pole", (0, 4, 0), (1, 8, 1)), revises=design))
    roll_back(world)
    [as_it_was] = {world.entities.design(world.entities.get(hut)) for hut in huts}
    assert (as_it_was.height_m, world.catalogue.get(design).height_m) == (3, 8)


def test_a_composite_comes_back_piece_by_piece_with_its_deleted_designs(flat):
    world, griefer, victim = flat
    wing = victim.design(HUT, name="Wing")
    hall = victim.design(
        HUT, includes=tuple(BlueprintPart(wing, WorldPosition(x, 0.0, 0.0)) for x in (6.0, 12.0))
    )
    root = victim.spawn(hall, (20, 10, 20))
    trust(victim, griefer, root)
    before, pieces = likeness(world, [HOME]), world.store.pieces_of(root)
    griefer.do(do.DemolishEntity(next(piece for piece in pieces if piece != root)))
    griefer.do(do.DemolishEntity(root))
    for design in (hall, wing):
        victim.do(do.DeleteBlueprint(design))
    assert undone(roll_back(world)) == {"brought_back": 3}
    assert likeness(world, [HOME]) == before and world.store.pieces_of(root) == pieces
    assert len(world.store.pieces_of(victim.spawn(hall, (20, 10, 40)))) == 3


def test_a_body_comes_back_where_it_had_walked_to_and_is_worn_again(flat):
    world, griefer, victim = flat
    body = victim.body((10, 10, 10))
    trust(victim, griefer, body)
    victim.set_off(body, 50, 10)
    run_for(world, 3)
    at = position_of(world, body)
    griefer.do(do.DemolishEntity(body, with_contents=True))
    run_for(world, 60)
    roll_back(world)
    assert position_of(world, body) == at and victim.do(do.TakeBody()).entity.id == body


def test_a_walker_is_stopped_by_what_comes_back_and_freed_by_what_goes(flat):
    world, griefer, victim = flat
    wall = box("wall", (0, 1.5, 0), (1, 3, 60))
    own = victim.build(wall, at=(40, 10, 30))
    trust(victim, griefer, own)
    griefer.do(do.DemolishEntity(own))
    griefer.build(wall, at=(20, 10, 30))
    victim.set_off(body := victim.body((5, 10, 30)), 60, 30)
    roll_back(world)
    run_until_still(world)
    assert 38 < position_of(world, body)[0] < 40


def test_nothing_comes_back_into_a_newer_building_or_claim_unless_forced(flat):
    world, griefer, victim = flat
    neighbour = Player(world, "neighbour")
    built_over, claimed, beside = (victim.build(HUT, at=(x, 10, 20)) for x in (20, 150, 24))
    arrival = world.entities.get(claimed)[Arrival]
    for hut in (built_over, claimed, beside):
        trust(victim, griefer, hut)
        griefer.do(do.DemolishEntity(hut))
    newer = neighbour.build(HUT, at=(20, 10, 20))
    neighbour.do(do.ClaimLand((EAST,)))
    left = reasons(report := roll_back(world))
    assert undone(report) == {"brought_back": 1} and world.entities.get(beside)
    assert newer in left[built_over] and "neighbour" in left[claimed] and "claimed" in left[claimed]
    report = roll_back(world, force=True)
    assert (undone(report), report["forced"], report["left_alone"]) == ({"brought_back": 2}, 2, [])
    assert world.entities.get(claimed)[Arrival] == arrival


def test_a_restored_pad_does_not_move_the_ground_under_a_newer_neighbour(flat):
    world, griefer, victim = flat
    hut = victim.build(HUT, at=(20, 11.5, 20))
    assert world.space.ground(24, 20) > 10
    trust(victim, griefer, hut)
    griefer.do(do.DemolishEntity(hut))
    victim.build(HUT, at=(26, 10, 20))
    roll_back(world)
    assert (world.space.ground(20, 20), world.space.ground(24, 20)) == (11.5, 10)


def test_what_holds_other_peoples_goods_or_programs_stands_unless_forced(flat):
    world, griefer, victim = flat
    own, bank, shared = chest(griefer), chest(griefer, at=(30, 10, 20)), machine(griefer, "")
    for thing in (bank, shared):
        trust(griefer, victim, thing)
    victim.do(do.TransferItems(victim.body((30, 10, 23)), bank, "coin", 4))
    victim.do(do.WriteFile(shared, "/poem.txt", "mine"))
    left = reasons(roll_back(world))
    assert left.keys() == {bank, shared} and "4 of" in left[bank] and "victim" in left[shared]
    assert not world.entities.get(own) and all_goods(world)["coin", "world"] == 20
    assert undone(roll_back(world, force=True)) == {"taken_down": 2}


def test_goods_taken_out_before_a_demolition_are_not_made_again(flat):
    world, griefer, victim = flat
    trust(victim, griefer, store := chest(victim))
    griefer.do(do.TransferItems(store, body := griefer.body((20, 10, 23)), "gem", 3))
    before = all_goods(world)
    griefer.do(do.DemolishEntity(store, with_contents=True))
    assert undone(roll_back(world)) == {"brought_back": 1}
    assert all_goods(world) == before and world.entities.get(body)


def test_what_they_built_and_demolished_stays_gone_and_their_older_things_return(flat):
    world, griefer, _ = flat
    old = chest(griefer)
    world.wait(2 * HOUR_S)
    new = chest(griefer, at=(40, 10, 20))
    world.wait(1000)
    for thing in (old, new):
        griefer.do(do.DemolishEntity(thing, with_contents=True))
    assert undone(roll_back(world)) == {"brought_back": 1}
    assert world.entities.get(old) and not world.entities.get(new)


def test_trees_stand_again_however_they_fell(woods):
    world, griefer, _, tree = woods
    before = likeness(world, [tree.chunk])
    griefer.do(do.DemolishEntity(griefer.build(HUT, at=spot(tree))))
    second, third = [each for each in world.entities.touching([tree.chunk]) if each.entity_type == "tree"][:2]
    griefer.do(do.RemoveNatural(second.id))
    run_for(world, 601)
    assert world.entities.get(second.id).has(Growth)
    griefer.do(do.RemoveNatural(second.id))
    machine(griefer, f"assert(world.fell('{third.id}'))", at=(tree.position.x, 500, tree.position.z))
    assert not world.entities.get(third.id)
    assert undone(roll_back(world))["standing_again"] >= 3
    assert likeness(world, [tree.chunk]) == before and not world.store.felled(tree.chunk)
    assert len(world.schedule) == 0


def test_a_tree_stays_felled_where_somebody_has_built_or_felled_since(woods):
    world, griefer, victim, tree = woods
    other = max(
        (each for each in world.entities.touching([tree.chunk]) if each.entity_type == "tree"),
        key=lambda each: abs(each.position.x - tree.position.x),
    )
    for each in (tree, other):
        griefer.do(do.RemoveNatural(each.id))
    hut = victim.build(HUT, at=spot(tree))
    run_for(world, 601)
    victim.do(do.RemoveNatural(other.id))
    left = reasons(roll_back(world, force=True))
    assert hut in left[tree.id] and "victim" in left[other.id]
    assert not world.entities.get(tree.id) and not world.entities.get(other.id)


def test_claims_are_released_and_come_back_around_other_peoples(flat):
    world, griefer, victim = flat
    free, taken, built_on, grabbed = (ChunkId(x, 0) for x in range(4))
    griefer.do(do.ClaimLand((free, taken, built_on)))
    griefer.do(do.SetAccess("victim", Permission.DESTROY, at=WorldPosition(1, 0, 1)))
    was = world.store.claim_over(free)
    world.wait(2 * HOUR_S)
    griefer.do(do.ReleaseLand((free, taken, built_on)))
    griefer.do(do.ClaimLand((free, grabbed)))
    victim.do(do.ClaimLand((taken,)))
    hut = victim.build(HUT, at=(280, 10, 20))
    report = roll_back(world)
    assert undone(report) == {"chunks_released": 2, "chunks_claimed_again": 1}
    assert "claimed" in reasons(report)["1,0"] and hut in reasons(report)["2,0"]
    assert world.store.claim_over(free) == evolve(was, chunks=(free,)) and not world.store.claim_over(grabbed)
    assert undone(roll_back(world, force=True)) == {"chunks_claimed_again": 1}
    assert world.store.claim_over(taken).holder == victim.actor.owner


def test_a_claim_that_comes_back_closed_stops_what_has_begun_to_fly_over_it(flat):
    world, griefer, victim = flat
    victim.do(do.ClaimLand((HOME,)))
    victim.do(do.SetPublicAccess(Permission.INSPECT, at=WorldPosition(9, 10, 9)))
    world.wait(2 * HOUR_S)
    victim.do(do.ReleaseLand((HOME,)))
    over = Route((RoutePoint(0, 0), RoutePoint(40, 0)), altitude_meters=5)
    kite = griefer.build(HUT, at=(-20, 10, 20), components=[over])
    assert world.entities.existing(kite).has(Lap)
    assert undone(roll_back(world, "victim")) == {"chunks_claimed_again": 1}
    run_for(world, 1)
    assert not world.entities.existing(kite).has(Lap)


def test_files_and_scripts_are_as_they_were_and_their_code_runs_no_more(flat):
    world, griefer, victim = flat
    shop = machine(victim, COUNTING, files={"/spare.lua": "", "/designed.txt": "as designed"})
    victim.do(do.StartScript(shop, "/spare.lua"))
    trust(victim, griefer, shop)
    before = likeness(world, [HOME])
    spam = "events.on('timer', function() print('spam') world.after(1, 'spam') end) world.after(1, 'spam')"
    for deed in (
        do.WriteFile(shop, "/main.lua", spam),
        do.ProgramEntity(shop, "/main.lua"),
        do.WriteFile(shop, "/new.lua", spam),
        do.ProgramEntity(shop, "/new.lua"),
        do.StopScript(shop, 2),
        do.DeleteFile(shop, "/designed.txt"),
    ):
        griefer.do(deed)
    assert undone(roll_back(world)) == {"files": 3, "machines_reprogrammed": 1}
    run_for(world, 101)
    assert likeness(world, [HOME]) == before and states_of(world, shop) == ["Running"] * 2
    assert "spam" not in log_of(victim, shop) and store_of(victim, shop)["rang"]
    assert set(entries(world)) == {"built", "programmed"}


def test_a_process_that_the_owner_started_on_their_code_starts_again(flat):
    world, griefer, victim = flat
    trust(victim, griefer, shop := machine(victim, "store.by = 'victim'"))
    griefer.do(do.WriteFile(shop, "/main.lua", "store.by = 'griefer'"))
    victim.do(do.ProgramEntity(shop, "/main.lua"))
    assert store_of(victim, shop) == {"by": "griefer"}
    roll_back(world)
    run_for(world, 1)
    assert store_of(victim, shop) == {"by": "victim"}


@pytest.mark.parametrize("is_on_record", [True, False])
def test_a_file_that_somebody_has_since_written_is_kept(flat, is_on_record):
    world, griefer, victim = flat
    trust(victim, griefer, shop := machine(victim, ""))
    world.wait(2 * HOUR_S)
    for writer, text in ((griefer, "first"), (victim, "mended"), (griefer, "again")):
        writer.do(do.WriteFile(shop, "/a.txt", text))
    for writer, text in ((griefer, "spoilt"), (victim, "mended")):
        writer.do(do.WriteFile(shop, "/b.txt", text))
    if not is_on_record:
        with world.step():
            world.forget(world.store.journal.latest(shop, "/b.txt"))
    assert {each["name"] for each in roll_back(world)["left_alone"]} == {"/a.txt", "/b.txt"}
    assert [victim.do(do.ReadFile(shop, path)).text for path in ("/a.txt", "/b.txt")] == ["mended"] * 2
    assert undone(roll_back(world, force=True)) == {"files": 2}
    assert "no file" in victim.refused(do.ReadFile(shop, "/b.txt"))


def test_scripts_that_somebody_has_since_changed_are_kept(flat):
    world, griefer, victim = flat
    trust(victim, griefer, shop := machine(victim, ""))
    griefer.do(do.StopScript(shop, 1))
    victim.do(do.StartScript(shop, "/main.lua"))
    assert "victim" in reasons(roll_back(world))[shop]
    assert states_of(world, shop) == ["Stopped", "Running"]


def test_an_agents_work_is_its_employers_and_can_be_undone_alone(flat):
    world, griefer, _ = flat
    design = griefer.design(HUT, name="Hut")
    wren, finch = Hired(griefer), Hired(griefer, name="Finch", at=(40, 10, 40))
    world.wait(2 * HOUR_S)
    own = griefer.spawn(design, (5, 10, 50))
    by_wren, by_finch = (
        each.result_of(f"agent.build('{design}', {x}, 5).id")[0] for each, x in ((wren, 5), (finch, 20))
    )
    griefer.do(do.DismissAgent(finch.id))
    assert undone(roll_back(world, "wren")) == {"taken_down": 1}
    assert not world.entities.get(by_wren) and world.entities.get(by_finch) and world.entities.get(own)
    Hired(griefer, name="Lark", at=(50, 10, 20))
    assert undone(roll_back(world)).items() >= {"taken_down": 2, "agents_dismissed": 1}.items()
    assert [agent.name for agent in world.store.agents()] == ["Wren"] and world.catalogue.get(design)
    assert world.store.count_entities() == 2


def test_the_thing_of_a_forgotten_agent_comes_back_as_its_employers(flat):
    world, griefer, victim = flat
    wren = Hired(victim)
    cart = wren.spawn(victim.design(HUT, components=[Movement(), Computer()]), (40, 10, 40))
    trust(victim, griefer, cart)
    griefer.do(do.DemolishEntity(cart))
    victim.do(do.DismissAgent(wren.id))
    roll_back(world)
    assert world.entities.get(cart).owner == victim.actor.owner


def test_a_name_must_mean_one_actor(flat):
    world, griefer, victim = flat
    wren, _ = Hired(griefer), Hired(victim, at=(40, 10, 40))
    with pytest.raises(Refusal, match=f"2 agents.*{wren.actor.owner}"):
        roll_back(world, "Wren")
    with pytest.raises(Refusal, match=r"no account.*griefer"):
        roll_back(world, "greifer")
    assert roll_back(world, wren.actor.owner)["name"] == "Wren"


def test_an_interrupted_rollback_is_finished_by_giving_it_again(tmp_path):
    world, griefer, victim = people(timed_world(path=tmp_path / "world.sqlite"))
    trust(victim, griefer, shop := machine(victim, ""))
    before, design = likeness(world, [HOME]), griefer.design(box("post", (0, 0.25, 0), (0.5, 0.5, 0.5)))
    for number in range(70):
        griefer.spawn(design, (5 + number / 2, 10, 30))
    for number in range(130):
        griefer.do(do.WriteFile(shop, "/main.lua", f"-- {number}"))
    work = begin(world, "rollback", {"name": "griefer", "since_s": HOUR_S})
    while world.store.count_entities() > 70:
        next(work)
        world.commit()
    assert world.store.count_entities() > 1
    next(work, None)
    world.store.close()
    world = timed_world(path=tmp_path / "world.sqlite")
    assert carry_out(world, "rollback", name="griefer", since_s=HOUR_S)["undone"]["taken_down"] > 0
    assert likeness(world, [HOME]) == before and entries(world) == ["built"]
