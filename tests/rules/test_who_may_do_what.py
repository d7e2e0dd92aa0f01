"""Every action, by every kind of actor, on every kind of ground.

The things are the owner's. The ground is the owner's claim ("owned"), a third party's ("claimed") or free.
The grantee has been given only the row's permission, on the things and on whichever claim there is.
"""

from types import SimpleNamespace

import pytest
from attrs import frozen

from protocol import actions as a
from protocol.components import Computer, Interactable, Inventory, Item, Movement, Physics, ReadoutChange
from protocol.features import Feature, FeatureChange, Features
from protocol.rides import Rideable
from protocol.routes import Route, RoutePoint
from protocol.values import ChunkId, Permission
from tests.support.agents import employ
from tests.support.lying import a_lodge
from tests.support.machines import machine
from tests.support.seating import bench, put, vehicle
from tests.support.sharing import at, chest, claim, fresh_world, players, questions, stacks_in, state_of
from tests.support.worlds import FLAT, box, draft, generated
from world.core.outcome import SPECTATOR
from world.designs.shipped import shipped_id

ROLES = ("owner", "grantee", "stranger", "spectator")
GROUNDS = ("owned", "claimed", "free")
EVERYBODY, ACCOUNTS, TRUSTED, OWNER, NOBODY = (set(ROLES[:count]) for count in (4, 3, 2, 1, 0))
HERE, CHUNK = at(60, 60), ChunkId(0, 0)
MAIN = "/main.lua"
BEAT = Route((RoutePoint(70, 60), RoutePoint(70, 70)))


@frozen
class Row:
    action: object
    """Makes the action from the scene."""
    allowed: object
    """The roles that succeed, or three such sets, one for each ground."""
    grant: Permission = Permission.NONE
    refusal: str = "needs"
    """Is in the refusal of an account."""


def asked_of_the_owner(s):
    s.third.do(a.RequestAccess(Permission.CONTROL, entity=s.thing))
    return a.AnswerPrompt(questions(s.owner)[0].id, "yes")


def a_squatter(s):
    body = s.third.body((70, 10, 70))
    return a.EvictEntity(body)


def closed_to_teleport(s):
    if s.holder:
        s.holder.do(a.SetPublicAccess(Permission.NONE, at=HERE))


def taking_a_body(s):
    closed_to_teleport(s)
    return a.TakeBody(at=at(64, 64))


def teleporting(s):
    closed_to_teleport(s)
    return a.TeleportEntity(s.thing, at(70, 70))


def using(s):
    s.owner.do(a.SetPublicAccess(Permission.NONE, entity=s.thing))
    for number, player in enumerate((s.grantee, s.stranger)):
        player.body((62 + number, 10, 62))
    return a.UseEntity(s.thing)


def stopping_a_script(s):
    s.owner.do(a.StartScript(s.thing, MAIN))
    return a.StopScript(s.thing, 1)


def boarding(s):
    s.owner.do(a.SetPublicAccess(Permission.NONE, entity=s.thing))
    for number, player in enumerate((s.owner, s.grantee, s.stranger, s.third)):
        player.body((62 + number, 10, 62))
    return a.BoardEntity(s.thing)


def a_seated_robot(owner):
    pew = put(owner, bench(), 60, 63)
    return machine(owner, f"world.board('{pew}')", Movement(), at=(60, 10, 65))


def an_empty_car(owner):
    return put(owner, vehicle(), 80, 80)


def off_its_route(s):
    s.owner.do(a.SetRoute(s.thing, BEAT))
    s.owner.do(a.StopEntity(s.thing))
    return a.ResumeRoute(s.thing)


def a_fence(owner):
    return owner.spawn("Fence", (80, 10, 80))


def a_lidded_box(owner):
    return owner.build(
        box("a", (0, 1, 0), (1, 2, 1)), at=(80, 10, 80), components=[Features((Feature("lid"),))]
    )


def repairing(s):
    s.owner.do(a.BreakEntity(s.thing))
    return a.RepairEntity(s.thing)


def in_the_lodge(action):
    def made(s):
        s.owner.do(a.SetPublicAccess(Permission.NONE, entity=s.thing))
        for number, player in enumerate((s.owner, s.grantee, s.stranger, s.third)):
            player.body((77 + number / 2, 10, 79))
        return action

    return made


def stack(s, index):
    return stacks_in(s.world, s.thing)[index].id


P = Permission
ON_THE_GROUND = (TRUSTED, {"grantee"}, ACCOUNTS)
TABLE = {
    a.InspectEntity: Row(lambda s: a.InspectEntity(s.thing), EVERYBODY),
    a.InspectLand: Row(lambda s: a.InspectLand(HERE), EVERYBODY),
    a.SaveBlueprint: Row(lambda s: draft(box("a", (0, 1, 0), (1, 2, 1))), ACCOUNTS),
    a.DeleteBlueprint: Row(
        lambda s: a.DeleteBlueprint(s.owner.design(box("a", (0, 1, 0), (1, 2, 1)))), OWNER, ~P.NONE, "'Thing'"
    ),
    a.TakeBody: Row(taking_a_body, ON_THE_GROUND, P.TELEPORT),
    a.SpawnBlueprint: Row(
        lambda s: a.SpawnBlueprint(shipped_id("Crate"), at(70, 70)), ON_THE_GROUND, P.BUILD
    ),
    a.RemoveNatural: Row(lambda s: a.RemoveNatural(s.thing), ON_THE_GROUND, P.DESTROY),
    a.DemolishEntity: Row(lambda s: a.DemolishEntity(s.thing, with_contents=True), TRUSTED, P.DESTROY),
    a.MoveEntity: Row(lambda s: a.MoveEntity(s.thing, at(70, 70)), TRUSTED, P.CONTROL),
    a.NavigateEntity: Row(lambda s: a.NavigateEntity(s.thing, at(70, 70)), TRUSTED, P.CONTROL),
    a.GoToRoom: Row(lambda s: a.GoToRoom(s.thing, "outside"), TRUSTED, P.CONTROL),
    a.DescribePlace: Row(lambda s: a.DescribePlace(s.thing), EVERYBODY),
    a.StopEntity: Row(lambda s: a.StopEntity(s.thing), TRUSTED, P.CONTROL),
    a.ThrowEntity: Row(lambda s: a.ThrowEntity(s.thing, at(1, 1, 1)), TRUSTED, P.CONTROL),
    a.TeleportEntity: Row(teleporting, (TRUSTED, {"grantee"}, TRUSTED), P.CONTROL | P.TELEPORT),
    a.JumpEntity: Row(lambda s: a.JumpEntity(s.thing), TRUSTED, P.CONTROL),
    a.SetRoute: Row(lambda s: a.SetRoute(s.thing, BEAT), TRUSTED, P.CONTROL),
    a.ResumeRoute: Row(off_its_route, TRUSTED, P.CONTROL),
    a.BoardEntity: Row(boarding, TRUSTED, P.USE),
    a.LeaveEntity: Row(lambda s: a.LeaveEntity(s.thing), TRUSTED, P.CONTROL),
    a.SteerEntity: Row(lambda s: a.SteerEntity(s.thing), OWNER, ~P.NONE, "not driving"),
    a.BoostEntity: Row(lambda s: a.BoostEntity(s.thing), OWNER, ~P.NONE, "not driving"),
    a.BreakEntity: Row(lambda s: a.BreakEntity(s.thing), TRUSTED, P.DESTROY),
    a.RepairEntity: Row(repairing, TRUSTED, P.HANDLE),
    a.UseEntity: Row(using, TRUSTED, P.USE),
    a.SetReadout: Row(lambda s: a.SetReadout(s.thing, "note", ReadoutChange(text="hi")), TRUSTED, P.MODIFY),
    a.SetFeature: Row(
        lambda s: a.SetFeature(s.thing, "lid", FeatureChange(enabled=False)), TRUSTED, P.MODIFY
    ),
    a.ClaimLand: Row(lambda s: a.ClaimLand((CHUNK,)), (NOBODY, NOBODY, ACCOUNTS), ~P.NONE, "already held"),
    a.ReleaseLand: Row(lambda s: a.ReleaseLand((CHUNK,)), (OWNER, NOBODY, NOBODY), ~P.NONE, "not yours"),
    a.EvictEntity: Row(a_squatter, (OWNER, NOBODY, NOBODY), ~P.NONE, "not on land that you hold"),
    a.SetAccess: Row(lambda s: a.SetAccess("third", P.USE, entity=s.thing), OWNER, ~P.NONE, "not yours"),
    a.SetPublicAccess: Row(
        lambda s: a.SetPublicAccess(P.BUILD, at=HERE), (OWNER, NOBODY, NOBODY), ~P.NONE, "not yours"
    ),
    a.RequestAccess: Row(
        lambda s: a.RequestAccess(P.BUILD, at=HERE),
        ({"stranger"}, {"owner", "stranger"}, NOBODY),
        P.BUILD,
        "already have",
    ),
    a.AnswerPrompt: Row(asked_of_the_owner, OWNER, ~P.NONE, "waiting for your answer"),
    a.TransferItems: Row(lambda s: a.TransferItems(s.thing, s.chest, "ore", 1), TRUSTED, P.HANDLE),
    a.ExchangeItems: Row(lambda s: a.ExchangeItems(s.thing, s.chest, "ore", 1, "gem", 1), TRUSTED, P.HANDLE),
    a.OfferItems: Row(
        lambda s: a.OfferItems(s.thing, s.third.body((62, 10, 62)), "ore", 1), TRUSTED, P.HANDLE
    ),
    a.SplitItems: Row(lambda s: a.SplitItems(s.thing, stack(s, 0), 1), TRUSTED, P.HANDLE),
    a.MergeItems: Row(lambda s: a.MergeItems(s.thing, stack(s, 0), stack(s, 1)), TRUSTED, P.HANDLE),
    a.PutDownItem: Row(in_the_lodge(a.PutDownItem("coin")), TRUSTED, P.USE),
    a.PickUpItem: Row(in_the_lodge(a.PickUpItem("key")), TRUSTED, P.USE),
    a.PlaceItem: Row(lambda s: a.PlaceItem(s.thing, "key"), TRUSTED, P.HANDLE),
    a.RecallItem: Row(lambda s: a.RecallItem(s.thing, "key"), TRUSTED, P.HANDLE),
    a.ProgramEntity: Row(lambda s: a.ProgramEntity(s.thing, MAIN), TRUSTED, P.PROGRAM),
    a.StartScript: Row(lambda s: a.StartScript(s.thing, MAIN), TRUSTED, P.PROGRAM),
    a.StopScript: Row(stopping_a_script, TRUSTED, P.PROGRAM),
    a.WriteFile: Row(lambda s: a.WriteFile(s.thing, "/note", "hi"), TRUSTED, P.PROGRAM),
    a.ReadFile: Row(lambda s: a.ReadFile(s.thing, MAIN), TRUSTED, P.PROGRAM),
    a.DeleteFile: Row(lambda s: a.DeleteFile(s.thing, MAIN), TRUSTED, P.PROGRAM),
    a.InspectMachine: Row(lambda s: a.InspectMachine(s.thing), TRUSTED, P.PROGRAM),
    a.CreateAgent: Row(
        lambda s: a.CreateAgent("Ada", "dummy", ("work",), at(70, 70)), ON_THE_GROUND, P.BUILD
    ),
    a.DismissAgent: Row(lambda s: a.DismissAgent(employ(s.owner)), OWNER, ~P.NONE, "not yours"),
}
STAND_INS = {
    **dict.fromkeys((a.PutDownItem, a.PickUpItem, a.PlaceItem, a.RecallItem), a_lodge),
    a.SetFeature: a_lidded_box,
    a.BreakEntity: a_fence,
    a.RepairEntity: a_fence,
    a.LeaveEntity: a_seated_robot,
    a.SteerEntity: an_empty_car,
    a.BoostEntity: an_empty_car,
}
"""For the actions that the cart will not do for."""
ALSO_ENOUGH = {a.RepairEntity: P.MODIFY | P.DESTROY}


def scene(kind, ground):
    world = fresh_world(generated(1) if kind is a.RemoveNatural else FLAT)
    owner, grantee, stranger, third = players(world, *ROLES[:3], "third")
    s = SimpleNamespace(world=world, owner=owner, grantee=grantee, stranger=stranger, third=third)
    s.holder, s.chunk, grant = {"owned": owner, "claimed": third}.get(ground), CHUNK, TABLE[kind].grant
    if kind is a.RemoveNatural:
        s.chunk = ChunkId.containing(world.terrain.spawn.x, world.terrain.spawn.z)
        s.thing = world.entities.touching([s.chunk])[0].id
    else:
        abilities = [Movement(), Physics(), Interactable(), Inventory(8, (Item("ore", 5), Item("ore", 5)))]
        s.thing = owner.build(
            box("cart", (0, 0.5, 0), (1, 1, 1)),
            at=(60, 10, 60),
            components=[*abilities, Computer(), Rideable(seat=at(0, 0, 1))],
            scripts={MAIN: "print(1)"},
        )
        if stand_in := STAND_INS.get(kind):
            s.thing = stand_in(owner)
        s.chest = chest(owner, 58, 60, ("gem", 5))
        for thing in (s.thing, s.chest):
            owner.do(a.SetAccess("grantee", grant, entity=thing))
    if s.holder:
        claim(s.holder, (s.chunk.x, s.chunk.z))
        s.holder.do(a.SetAccess("grantee", grant, at=at(s.chunk.x * 128, s.chunk.z * 128)))
    return s


def test_every_action_has_a_row():
    kinds = [kind for kind in vars(a).values() if isinstance(kind, type) and issubclass(kind, a.Action)]
    assert {kind.tag for kind in kinds if kind is not a.Action} == {kind.tag for kind in TABLE}


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize("kind", TABLE, ids=lambda kind: kind.tag)
def test_only_those_entitled_succeed_and_a_refusal_changes_nothing(kind, ground):
    row, s = TABLE[kind], None
    allowed = row.allowed[GROUNDS.index(ground)] if isinstance(row.allowed, tuple) else row.allowed
    for role in reversed(ROLES):
        if s is None:
            s = scene(kind, ground)
            action = row.action(s)
            assert type(action) is kind
            before = state_of(s.world, [s.chunk])
        error = s.world.perform(SPECTATOR if role == "spectator" else getattr(s, role).actor, action).error
        assert (error is None) == (role in allowed), f"{role}: {error}"
        assert s.world.counters.actions_failed == 0
        if error is not None:
            assert ("spectator" if role == "spectator" else row.refusal) in error
        if error is not None or allowed == EVERYBODY:
            assert state_of(s.world, [s.chunk]) == before
        else:
            s = None


@pytest.mark.parametrize(
    "kind",
    [kind for kind, row in TABLE.items() if row.allowed == TRUSTED],
    ids=lambda kind: kind.tag,
)
def test_neither_the_land_under_a_thing_nor_every_other_permission_stands_in_for_the_one_needed(kind):
    s = scene(kind, "claimed")
    action = TABLE[kind].action(s)
    for thing in (s.thing, s.chest):
        s.owner.do(a.SetAccess("third", ~(TABLE[kind].grant | ALSO_ENOUGH.get(kind, P.NONE)), entity=thing))
    assert f"needs {TABLE[kind].grant}" in s.third.refused(action)
