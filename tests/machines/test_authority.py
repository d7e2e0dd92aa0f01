"""A script acts as its machine, and never as whoever built it."""

import pytest

from protocol import actions as a
from protocol.blueprints import BlueprintPart
from protocol.components import Computer, Inventory, Item, Movement, Physics, Script, Sensor
from protocol.features import Feature, Features
from protocol.routes import Route, RoutePoint
from protocol.values import ChunkId, Permission
from tests.support.lodges import lodge, saved
from tests.support.lying import a_lodge
from tests.support.machines import machine, refusal_of, result_of, store_of
from tests.support.seating import bench, put, vehicle
from tests.support.sharing import at, chest, claim, fresh_world, goods_in, players, questions
from tests.support.worlds import FLAT, box, generated, run_for
from world.machines.api import FUNCTIONS
from world.machines.api.offering import CHANGING

CASE = box("case", (0, 0.25, 0), (0.5, 0.5, 0.5), solid=False)
MAIN = "/main.lua"
COMPUTER = [Computer(), Script(MAIN, True)]
THEFTS = {
    "move": "at.x + 3, at.y, at.z, it",
    "navigate": "at.x + 3, at.y, at.z, it",
    "stop": "it",
    "teleport": "at.x + 3, at.y, at.z, it",
    "throw": "0, 5, 0, it",
    "carry": "it",
    "board": "it",
    "leave": "it",
    "steer": "1, 0, 0, it",
    "boost": "it",
    "jump": "it",
    "fell": "it",
    "setPart": "'case', { solid = true }, it",
    "setReadout": "'note', 'mine', it",
    "transfer": "{ from = it, to = accomplice, item = 'coin' }",
    "exchange": "{ a = accomplice, b = it, give = 'ash', take = 'coin' }",
    "offer": "thief, { a = it, b = accomplice, give = 'coin' }",
    "place": "at.x, at.y + 2, at.z, it",
    "follow": "{ points = { { x = at.x, z = at.z }, { x = at.x + 3, z = at.z } } }, it",
    "resume": "it",
    "goToRoom": "'hall', nil, it",
    "takeExit": "'front_door', nil, it",
    "relocate": "it, 'outside'",
    "smash": "it",
    "repair": "it",
    "setFeature": "'lid', { enabled = false }, it",
    "pickUp": "'key', 1, it",
    "placeItem": "'key', nil, nil, it",
    "recall": "'key', it",
}
OWN_BUSINESS = (
    *("say", "ask", "send", "senseWithin"),
    *("accept", "consume", "restock", "putDown"),
    *("admit", "refuse"),
)
"""A machine's own words and senses, its own goods, and its answers at its own doors."""


def test_every_function_that_changes_another_thing_is_tried_below():
    changing = {
        name for name, each in FUNCTIONS.items() if each.cost == CHANGING and name.startswith("world.")
    }
    assert changing - {f"world.{name}" for name in THEFTS} == {f"world.{name}" for name in OWN_BUSINESS}


@pytest.mark.parametrize("how", ["built", "included", "taken as a body"])
def test_a_strangers_design_takes_neither_goods_nor_land(how):
    world = fresh_world(generated(1))
    builder, thief = players(world, "builder", "thief")
    spawn = world.terrain.spawn
    here, chunk = (spawn.x, spawn.y, spawn.z), ChunkId.containing(spawn.x, spawn.z)
    accomplice = thief.build(CASE, at=here, components=[Inventory(8, (Item("ash", 9),))])
    thief.do(a.SetPublicAccess(Permission.HANDLE, entity=accomplice))
    thief.body(here)
    claim(builder, (chunk.x, chunk.z))
    wealth = [Movement(), Physics(), Inventory(8, (Item("coin", 9),))]
    cart = builder.build(CASE, at=here, components=wealth)
    tree = next(each.id for each in world.entities.touching([chunk]) if each.owner == "world")
    tries = "".join(
        f"world.sleep(0) try('{name}', world.{name}({arguments}))\n" for name, arguments in THEFTS.items()
    )
    source = f"""local accomplice, thief, at = '{accomplice}', '{thief.actor.owner}', world.position()
        store.refused = 0
        local function try(name, done) if done then store[name] = true else store.refused = store.refused + 1 end end
        events.on('use', function()
          for it in fs.read('/targets'):gmatch('%S+') do {tries} end
          if fs.exists('/purse') then
            try('purse', world.transfer{{ to = accomplice, item = 'coin' }})
            try('swap', world.exchange{{ b = accomplice, give = 'coin', take = 'ash' }})
            try('gift', world.offer(thief, {{ give = 'coin' }}))
          end
        end)"""
    design = thief.design(
        CASE, components=[*COMPUTER, Movement(), Sensor(), Inventory()], scripts={MAIN: source}
    )
    if how == "taken as a body":
        trojan, targets = builder.do(a.TakeBody(design, spawn)).entity.id, [cart, tree]
        builder.do(a.WriteFile(trojan, "/purse", ""))
    elif how == "built":
        trojan, targets = builder.spawn(design, here), [cart, tree, builder.body(here)]
    else:
        root = builder.build(CASE, at=here, components=wealth, includes=(BlueprintPart(design),))
        [trojan], targets = set(world.store.pieces_of(root)) - {root}, [cart, tree, root]
    builder.do(a.WriteFile(trojan, "/targets", " ".join(targets)))
    run_for(world, 5)
    before = (
        [world.entities.get(each) for each in (*targets, accomplice, trojan)],
        world.store.claim_over(chunk),
    )
    thief.do(a.UseEntity(trojan))
    run_for(world, 5)
    assert store_of(builder, trojan) == {
        "refused": len(THEFTS) * len(targets) + 3 * (how == "taken as a body")
    }
    assert (
        [world.entities.get(each) for each in (*targets, accomplice, trojan)],
        world.store.claim_over(chunk),
    ) == before
    assert questions(thief) == questions(builder) == ()


class Heist:
    """A machine, and a thing of its owner's that one call would work on, but for the owner's leave."""

    def __init__(self, name):
        self.name, self.world = name, fresh_world(generated(1) if name == "fell" else FLAT)
        self.owner, self.thief = players(self.world, "owner", "thief")
        self.accomplice = chest(self.thief, 74, 83, ("ash", 9))
        self.thief.do(a.SetPublicAccess(Permission.HANDLE, entity=self.accomplice))
        self.machine = self._machine()
        self.it = self._target()

    def _machine(self):
        if self.name == "relocate":
            design = lodge(computer=True)
            return self.owner.spawn(saved(self.owner, design), (60, 10, 60))
        deck = [box("deck", (0, 0.1, 0), (2, 0.2, 2))] if self.name == "carry" else None
        return machine(self.owner, "", Movement(), Sensor(), Inventory(), at=(77, 10, 80), parts=deck)

    def _thing(self, *components):
        return self.owner.build(CASE, at=(75, 10, 78), components=components)

    def _target(self):
        owner, spawn = self.owner, self.world.terrain.spawn
        match self.name:
            case "carry" | "relocate":
                return owner.body((74, 10, 78))
            case "board" | "steer" | "boost":
                return put(owner, vehicle(), 74, 79)
            case "leave":
                pew = put(owner, bench(), 74, 79)
                return machine(owner, f"assert(world.board('{pew}'))", Movement(), at=(74, 10, 81))
            case "fell":
                chunk = ChunkId.containing(spawn.x, spawn.z)
                claim(owner, (chunk.x, chunk.z))
                return next(it.id for it in self.world.entities.touching([chunk]) if it.owner == "world")
            case "place":
                return self._thing(Physics())
            case "setFeature":
                return self._thing(Features((Feature("lid"),)))
            case "smash" | "repair":
                fence = owner.spawn("Fence", (74, 10, 78))
                if self.name == "repair":
                    owner.do(a.BreakEntity(fence))
                return fence
            case "pickUp" | "placeItem" | "recall":
                house = a_lodge(owner)
                if self.name == "pickUp":
                    owner.do(a.SetPublicAccess(Permission.NONE, entity=house))
                return house
        cart = self._thing(Movement(), Physics(), Inventory(8, (Item("coin", 9),)))
        if self.name in ("goToRoom", "takeExit"):
            owner.spawn(saved(owner, lodge()), (60, 10, 70))
        elif self.name == "resume":
            owner.do(a.SetRoute(cart, Route((RoutePoint(70, 60), RoutePoint(70, 70)))))
            owner.do(a.StopEntity(cart))
        elif self.name == "offer":
            self.thief.body((76, 10, 82))
            self.thief.do(a.UseEntity(self.machine))
        return cart

    def give_leave(self):
        party = f"entity:{self.machine}"
        match self.name:
            case "carry":
                self.owner.do(a.TeleportEntity(self.it, at(77, 80, 10.2)))
            case "relocate":
                self.owner.do(a.TeleportEntity(self.it, at(62, 60, 10.2)))
            case "fell":
                self.owner.do(a.SetAccess(party, Permission.DESTROY, at=self.world.terrain.spawn))
            case _:
                self.owner.do(a.SetAccess(party, NEEDED.get(self.name, Permission.CONTROL), entity=self.it))
        if self.name in ("steer", "boost"):
            assert result_of(self.owner, self.machine, f"world.board('{self.it}')") == [True]

    def attempt(self):
        given = f"'{self.it}', '{self.accomplice}', '{self.thief.actor.owner}', world.position()"
        call = f"world.{self.name}({THEFTS[self.name]})"
        return result_of(
            self.owner, self.machine, f"(function(it, accomplice, thief, at) return {call} end)({given})"
        )


NEEDED = {
    **dict.fromkeys(("setPart", "setReadout", "setFeature"), Permission.MODIFY),
    **dict.fromkeys(("transfer", "exchange", "offer", "repair", "placeItem", "recall"), Permission.HANDLE),
    "smash": Permission.DESTROY,
    "pickUp": Permission.USE,
}
"""On the thing, where it is not Control."""


@pytest.mark.parametrize("name", THEFTS)
def test_each_theft_fails_only_for_want_of_leave(name):
    heist = Heist(name)
    before = heist.world.entities.get(heist.it)
    refused = heist.attempt()
    assert refused[0] is None and heist.world.entities.get(heist.it) == before
    heist.give_leave()
    allowed = heist.attempt()
    assert allowed[0], allowed


def test_a_grant_to_a_machine_is_its_alone_and_can_be_taken_back(player, guest, world):
    robot, other = (machine(guest, "", Inventory()) for _ in range(2))
    safe = chest(player, 2, 0, ("gem", 3))
    take = f"world.transfer{{ from = '{safe}', item = 'gem' }}"
    player.do(a.SetAccess("guest", Permission.HANDLE, entity=safe))
    assert f"entity:{robot}" in refusal_of(guest, robot, take)
    player.do(a.SetAccess(f"entity:{robot}", Permission.HANDLE, entity=safe))
    assert result_of(guest, robot, take) == [True]
    assert "needs Handle" in refusal_of(guest, other, take)
    player.do(a.SetAccess(f"entity:{robot}", Permission.HANDLE, entity=safe, granting=False))
    assert "needs Handle" in refusal_of(guest, robot, take)
    assert goods_in(world, safe) == {"gem": 2}


def test_a_machine_commands_what_it_includes_and_no_other_piece(player):
    def design(*includes):
        parts = tuple(BlueprintPart(blueprint, tag=tag) for tag, blueprint in includes)
        return player.design(CASE, components=COMPUTER, scripts={MAIN: ""}, includes=parts)

    leaf = design()
    whole = design(("arm", design(("hand", design(("finger", leaf))))), ("leg", leaf))
    root, twin = player.spawn(whole, (0, 10, 0)), player.spawn(whole, (9, 10, 0))
    pieces = {each["tag"]: each["id"] for each in result_of(player, root, "world.pieces()")[0]}
    pieces |= {"root": root, "twin": twin}

    def commanded(name):
        def obeys(piece):
            return result_of(player, pieces[name], f"world.setReadout('n', 1, '{piece}')") == [True]

        return {tag for tag, piece in pieces.items() if obeys(piece)}

    assert commanded("root") == {"root", "arm", "hand", "finger", "leg"}
    assert commanded("arm") == {"arm", "hand", "finger"}
    assert commanded("leg") == {"leg"}
    [seen] = result_of(player, pieces["arm"], "world.pieces()")
    assert {each["tag"] for each in seen if each["included"]} == {"hand", "finger"}


def test_a_machine_has_no_more_right_to_its_owners_land_than_anybody(player):
    rover = machine(player, "", Movement(), at=(-5, 10, 5))
    claim(player, (0, 0))
    player.do(a.SetPublicAccess(Permission.NONE, at=at(5, 5)))
    assert "needs Teleport" in refusal_of(player, rover, "world.teleport(5, 10, 5)")


def test_a_part_cannot_be_slid_into_a_neighbours_claim(player, guest):
    arm = machine(player, "", at=(-5, 10, 5))
    claim(guest, (0, 0))
    assert "lacks Build" in refusal_of(player, arm, "world.setPart('case', { axis = 'x', slide = 9 })")
    assert result_of(player, arm, "world.setPart('case', { axis = 'x', slide = -9 })") == [True]
