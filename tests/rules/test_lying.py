"""Items that lie in rooms: who can reach them, and that nothing loses or copies one."""

import pytest
from attrs import evolve

from protocol import actions as a
from protocol.components import Inventory
from protocol.lying import Lying
from protocol.values import Permission, WorldPosition
from tests.support.griefing import require_sound, roll_back, things, timed_world, trust, undone
from tests.support.lying import KEY, a_lodge, lodge, lying_by_name
from tests.support.machines import machine, noted, noting, refusal_of, result_of
from tests.support.sharing import (
    at,
    chest,
    claim,
    fresh_world,
    goods_in,
    players,
    questions,
    refused_unchanged,
    restarted,
    stacks_in,
)
from tests.support.tools import Caller
from tests.support.worlds import Player, box, run_for, run_until_still
from world.core.entity import Parcel, Parked
from world.designs.from_friendly import read_design
from world.designs.to_friendly import describe_design
from world.operating.removing import remove
from world.storage.invariants import things as invariants

BY_THE_TABLE = (77, 10, 80)


def scene(world=None, script=None):
    owner, guest = players(world or fresh_world(), "owner", "guest")
    return owner.world, owner, guest, a_lodge(owner, script), guest.body(BY_THE_TABLE)


def every_stack(world):
    held = [stack for it in things(world) for stack in (it.get(Inventory) or Inventory()).items]
    lying = [each.item for it in things(world) for each in (it.get(Lying) or Lying()).items]
    return sorted(held + lying, key=lambda stack: stack.id)


def parcels(world):
    found = (it for it in things(world) if it.has(Parcel))
    return {it.owner: sorted(stack.name for stack in it[Inventory].items) for it in found}


def buttons(player, building):
    return {it.id for it in player.do(a.InspectEntity(building)).affordances} & {"pick_up", "put_down"}


def test_the_words_read_back_and_mistakes_are_named():
    draft = read_design(lodge(stock=[KEY])).draft
    assert read_design(describe_design(draft)).draft.components == draft.components
    for entry, fault in (
        ({"room": "hal", "placement": "table"}, "no room 'hal'"),
        ({"room": "hall", "placement": "desk"}, "no placement 'desk'"),
        ({"room": "hall"}, "both room and placement"),
        ({"recallable": True, "quantity": 2}, "does not stack"),
        ({"properties": {"a": [1]}}, "must be a string, a number"),
        ({"properties": {"a": "\x1b[2J"}}, "control character"),
        ({"look": {"shape": "prism"}}, "need a path"),
        ({"quantity": 1000}, "the limit is 1,000"),
    ):
        [problem] = read_design(lodge(lying=[{"name": "x", **entry}], stock=[KEY])).problems
        assert fault in problem
    assert "needs rooms" in read_design(lodge(rooms=[])).problems[0]


def test_a_visitor_picks_up_the_key_and_puts_it_down_the_same_across_a_restart(tmp_path):
    path = tmp_path / "world.sqlite"
    world, owner, guest, house, body = scene(timed_world(path=str(path)))
    key = lying_by_name(world, house)["key"].item
    assert (key.issuer, key.properties, key.look.colour) == (owner.actor.owner, KEY["properties"], "#ffcc00")
    assert buttons(guest, house) == {"pick_up", "put_down"}
    world.take_news()
    assert guest.do(a.PickUpItem("KEY")).item == key.id
    assert key in stacks_in(world, body) and "key" not in lying_by_name(world, house)
    assert set(world.take_news().entities) == {house, body}
    assert buttons(guest, house) == {"put_down"}

    world = restarted(world, str(path), owner, guest)
    guest.do(a.PutDownItem(key.id))
    laid = lying_by_name(world, house)["key"]
    assert (laid.item, laid.placement, laid.position) == (key, "table", WorldPosition(-1, 0.8, 0))
    assert goods_in(world, body) == {"coin": 20}
    part = guest.do(a.PutDownItem("coin", quantity=5)).item
    assert guest.do(a.PickUpItem("coin", quantity=2)).item != part
    assert (lying_by_name(world, house)["coin"].item.quantity, goods_in(world, body)) == (3, {"coin": 17})
    assert "at most the 3" in refused_unchanged(guest, a.PickUpItem("coin", quantity=4))
    require_sound(world)
    world.store.close()


def test_nothing_is_reached_through_a_wall_or_a_floor_or_from_afar():
    _world, owner, guest, house, _body = scene()
    for name in ("will", "doll", "gem"):
        assert "lies in the room" in refused_unchanged(guest, a.PickUpItem(name, house))
    assert "not in that room" in refused_unchanged(guest, a.PutDownItem("coin", house, "study"))
    assert "10.0 m away" in refused_unchanged(guest, a.PutDownItem("coin", placement="end"))
    assert "something solid" in refused_unchanged(guest, a.PutDownItem("coin", placement="nook"))
    owner.do(a.PlaceItem(house, "key", "hall", "gallery"))
    guest.body((74, 10, 78))
    assert "something solid" in refused_unchanged(guest, a.PickUpItem("key"))
    guest.body((79, 10, 83.5))
    assert "not in a room" in refused_unchanged(guest, a.PutDownItem("coin"))
    guest.body((77, 13, 80))
    guest.do(a.PickUpItem("doll"))

    turned = a_lodge(owner, at=(30, 10, 30), yaw=90)
    guest.body((30, 10, 33))
    assert guest.do(a.PickUpItem("key")).entity.id == turned


def test_an_owner_protects_what_lies_in_the_house_and_reaches_it_from_anywhere():
    world, owner, guest, house, _body = scene()
    assert "needs Handle" in refused_unchanged(guest, a.PickUpItem("ring"))
    assert "needs Handle" in refused_unchanged(guest, a.PutDownItem("coin", guarded=True))
    for _ in range(8):
        guest.do(a.PutDownItem("coin", quantity=1))
    assert "may leave 8" in refused_unchanged(guest, a.PutDownItem("coin"))

    own, trunk = owner.body((10, 10, 10)), chest(owner, 5, 5, ("gem", 1), slots=2)
    assert "needs Handle" in refused_unchanged(guest, a.PickUpItem("key", holder=trunk))
    owner.do(a.PickUpItem("gem", house, holder=trunk))
    assert "is full" in refused_unchanged(owner, a.PickUpItem("ring", house, holder=trunk))
    plain, cut = stacks_in(world, trunk)
    assert "can be merged" in owner.refused(a.MergeItems(trunk, plain.id, cut.id))
    owner.do(a.TransferItems(trunk, own, "gem", 3))
    assert [(it.quantity, it.properties) for it in stacks_in(world, own)[1:]] == [
        (1, None),
        (2, cut.properties),
    ]
    owner.do(a.PutDownItem("coin", house, "hall", quantity=1, guarded=True))
    assert "needs Handle" in guest.refused(
        a.PickUpItem(world.entities.require(house)[Lying].items[-1].item.id)
    )
    owner.do(a.SetPublicAccess(Permission.NONE, entity=house))
    assert "needs Use" in guest.refused(a.PickUpItem("key")) and not buttons(guest, house)


def test_a_script_places_an_item_and_recalls_the_key_from_wherever_it_is():
    world, owner, guest, house, body = scene(script=noting("taken", "dropped"))
    home = lying_by_name(world, house)["key"]
    assert result_of(owner, house, "world.placeItem('gem', 'hall')") == [True]
    guest.do(a.PickUpItem("gem"))
    guest.do(a.PutDownItem("gem"))
    told = [(event, who["name"], it["properties"], it["room"]) for _, event, who, it in noted(owner, house)]
    assert told == [(event, "guest", {"cut": "rose"}, "hall") for event in ("taken", "dropped")]
    assert result_of(owner, house, "world.lying()[1].properties.teeth") == [5]
    assert "no recallable" in owner.refused(a.RecallItem(house, "gem"))
    trunk, other = chest(guest, 76, 80), a_lodge(guest, at=(30, 10, 30))

    def in_a_box():
        guest.do(a.TransferItems(body, trunk, "key", 1))

    def in_a_parcel():
        guest.do(a.PutDownItem("key", other, "study"))
        guest.do(a.DemolishEntity(other))

    def on_offer():
        guest.do(a.OfferItems(body, owner.body((77, 10, 79)), "key", 1))
        assert "who can recall it" in questions(owner)[0].question

    def parked():
        with world.step():
            world.entities.put(world.entities.require(body).having(Parked()))

    for hide in (
        in_a_box,
        lambda: guest.do(a.PutDownItem("key", other, "loft")),
        in_a_parcel,
        on_offer,
        parked,
    ):
        guest.do(a.PickUpItem("key"))
        hide()
        before = every_stack(world)
        assert result_of(owner, house, "world.recall('key')") == [True]
        assert lying_by_name(world, house)["key"] == home and every_stack(world) == before

    doomed = chest(owner, 5, 5)
    owner.do(a.PickUpItem("key", house, holder=doomed))
    owner.do(a.DemolishEntity(doomed, with_contents=True))
    fresh = owner.do(a.RecallItem(house, "key")).item
    assert fresh != home.item.id and lying_by_name(world, house)["key"].item == evolve(home.item, id=fresh)
    assert owner.do(a.RecallItem(house, "key")).item == fresh
    require_sound(world)


@pytest.mark.parametrize("how", ["demolished", "removed"])
def test_when_a_building_goes_each_gets_their_own_back(how):
    world, owner, guest, house, body = scene()
    guest.do(a.PutDownItem("coin"))
    before = every_stack(world)
    if how == "demolished":
        owner.do(a.DemolishEntity(house, with_contents=True))
    else:
        list(remove(world, house, force=True))
    run_until_still(world)
    assert every_stack(world) == before
    assert parcels(world) == {
        owner.actor.owner: ["doll", "gem", "key", "ring", "will"],
        guest.actor.owner: ["coin"],
    }
    [mine] = (it for it in things(world) if it.has(Parcel) and it.owner == guest.actor.owner)
    guest.body((10, 10, 10))
    guest.do(a.TransferItems(mine.id, body, "coin", 20))
    run_until_still(world)
    assert list(parcels(world)) == [owner.actor.owner] and every_stack(world) == before
    require_sound(world)


def test_evicting_and_rolling_back_neither_lose_nor_copy_an_item():
    world = timed_world()
    holder, griefer = players(world, "holder", "griefer")
    world, owner, guest, house, body = scene(world)
    guest.do(a.PutDownItem("coin"))
    before, lain = every_stack(world), lying_by_name(world, house)
    trust(owner, griefer, house)
    griefer.do(a.DemolishEntity(house))
    [theirs] = (it.id for it in things(world) if it.has(Parcel) and it.owner == guest.actor.owner)
    guest.do(a.TransferItems(theirs, body, lain.pop("coin").item.id, 20))
    assert undone(roll_back(world)) == {"brought_back": 1}
    assert every_stack(world) == before and lying_by_name(world, house) == lain
    assert parcels(world) == {guest.actor.owner: []}

    world.wait(600)
    run_until_still(world)
    owner.do(a.DemolishEntity(house))
    assert undone(roll_back(world, "owner", since_s=60)) == {"brought_back": 1}
    assert every_stack(world) == before and not parcels(world)

    owner.do(a.DemolishEntity(house))
    [own], pocket = (it.id for it in things(world) if it.has(Parcel)), owner.body((5, 10, 5))
    owner.do(a.TransferItems(own, pocket, "key", 1))
    before = every_stack(world)
    roll_back(world, "owner", since_s=60)
    assert owner.do(a.RecallItem(house, "key")).item == lain["key"].item.id and every_stack(world) == before

    claim(holder, (1, 0))
    holder.do(a.SetPublicAccess(Permission.BUILD | Permission.TELEPORT, at=at(180, 80)))
    squat = a_lodge(griefer, at=(180, 10, 80))
    guest.body((177, 10, 80))
    guest.do(a.PutDownItem("coin"))
    lain = lying_by_name(world, squat)
    holder.do(a.EvictEntity(squat))
    assert lying_by_name(world, squat) == lain
    assert undone(roll_back(world)) == {"taken_down": 1}
    assert every_stack(world) == before and parcels(world) == {guest.actor.owner: ["coin"]}


def test_check_finds_an_item_in_two_places_or_at_no_placement():
    world, _owner, _guest, house, body = scene()
    key = lying_by_name(world, house)["key"]
    with world.step():
        world.entities.put(world.entities.require(body).having(Inventory(16, (key.item,))))
        world.entities.put(world.entities.require(house).having(Lying((evolve(key, room="study"),))))
    world.commit(even_the_time=True)
    found = "\n".join(invariants.problems(world.store._db._db))
    assert "is not its own" in found and "placement that its design does not have" in found


def test_a_model_and_a_machine_pick_up_and_put_down():
    world = fresh_world()
    owner, model = Player(world, "owner"), Caller(world)
    house, body = a_lodge(owner, noting("taken")), model.body(BY_THE_TABLE)
    seen = model.call("world_describe_place")["lying"]
    assert [(it["item"]["name"], it["guarded"]) for it in seen] == [("key", False), ("ring", True)]
    assert (seen[0]["item"]["properties"], seen[0]["position"]) == (
        KEY["properties"],
        {"x": 79, "y": 10.8, "z": 80},
    )
    model.call("world_act", action="pick_up_item", fields={"item": "key"})
    assert goods_in(world, body) == {"coin": 20, "key": 1}
    model.call("world_act", action="put_down_item", fields={"item": "key"})
    key = lying_by_name(world, house)["key"].item.id
    robot = machine(
        model, "", Inventory(), at=(77, 10, 81), parts=[box("mast", (0, 0.75, 0), (0.2, 1.5, 0.2))]
    )
    assert result_of(model, robot, "world.pickUp('key')") == [key]
    assert result_of(model, robot, "world.inventory()[1].home") == [house]
    assert result_of(model, robot, "world.putDown('key', 'table')") == [key]
    assert "needs Handle" in refusal_of(model, robot, f"world.recall('key', '{house}')")
    run_for(world, 1)
    assert noted(owner, house)[-1][2]["id"] == robot


@pytest.mark.parametrize(
    "story", ["reissued", "reissued, and its home comes back last", "moved on meanwhile"]
)
def test_a_chest_that_is_brought_back_makes_no_second_key(story):
    world, owner, guest, house, body = scene(timed_world())
    vandal, wrecker = players(world, "vandal", "wrecker")
    trunk = chest(guest, 76, 78)
    trust(guest, vandal, trunk)
    trust(owner, wrecker, house)
    guest.do(a.PickUpItem("key"))
    if story == "moved on meanwhile":
        wrecker.do(a.DemolishEntity(house))
    for name in ("key", "coin"):
        guest.do(a.TransferItems(body, trunk, name, 1))
    vandal.do(a.DemolishEntity(trunk, with_contents=True))
    if story == "moved on meanwhile":
        roll_back(world, "wrecker")
    else:
        owner.do(a.RecallItem(house, "key"))
    if story.endswith("last"):
        wrecker.do(a.DemolishEntity(house))
    assert undone(roll_back(world, "vandal")) == {"brought_back": 1}
    if story.endswith("last"):
        roll_back(world, "wrecker")
    assert ("key" in goods_in(world, trunk)) == (story == "moved on meanwhile")
    owner.do(a.RecallItem(house, "key"))
    assert goods_in(world, trunk) == {"coin": 1} and "key" in lying_by_name(world, house)
    require_sound(world)


@pytest.mark.parametrize("is_reissued", [True, False])
def test_a_chest_makes_no_second_key_though_the_keys_home_has_gone_for_good(is_reissued):
    owner, guest, vandal = players(timed_world(), "owner", "guest", "vandal")
    world, design = owner.world, lodge()
    # A namesake, which is no replacement.
    design["capability"]["lying"].append({**KEY, "room": "study", "placement": "desk", "recallable": True})
    house = owner.spawn(owner.do(read_design(design).draft).design.id, (80, 10, 80))
    body, trunk = guest.body(BY_THE_TABLE), chest(guest, 76, 78)
    trust(guest, vandal, trunk)
    key = guest.do(a.PickUpItem("key")).item
    guest.do(a.TransferItems(body, trunk, "key", 1))
    vandal.do(a.DemolishEntity(trunk, with_contents=True))
    if is_reissued:
        assert owner.do(a.RecallItem(house, key)).item != key
    owner.do(a.DemolishEntity(house))
    assert undone(roll_back(world, "vandal")) == {"brought_back": 1}
    assert ("key" in goods_in(world, trunk)) != is_reissued
    assert sum(stack.name == "key" for stack in every_stack(world)) == 2
    require_sound(world)
