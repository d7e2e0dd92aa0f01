"""Random deeds by a griefer among bystanders. `STILLWORLD_ROLLBACK_SEEDS=500` tries more of them."""

import os
import random

import pytest

from protocol import actions as do
from protocol.blueprints import BlueprintPart
from protocol.components import Computer, Inventory, Item, Script
from protocol.geometry import from_degrees
from protocol.values import ChunkId, Permission, PersistenceClass, WorldPosition
from tests.support.agents import Hired
from tests.support.griefing import HOUR_S, all_goods, likeness, roll_back, things, timed_world, undone
from tests.support.worlds import Player, box, generated, run_for
from world.rules.programs import unstopped

SEEDS = range(int(os.environ.get("STILLWORLD_ROLLBACK_SEEDS", "2")))
HUT = box("hut", (0, 1.5, 0), (5, 3, 4))
WORKINGS = Computer(), Script("/main.lua", auto_start=True), Inventory(items=(Item("gem", 9),))
PATHS = "/main.lua", "/spare.lua", "/notes.txt"


class Town:
    """Wooded hills in which two bystanders have built, and let anybody do anything to what they built."""

    def __init__(self):
        self.world = world = timed_world(generated(7))
        self.west, self.east = ChunkId(-2, -1), ChunkId(-1, -1)
        self.chunks = [self.west, ChunkId(-1, 0), self.east]
        self.griefer, *self.bystanders = (Player(world, name) for name in ("griefer", "ann", "bob"))
        self.agent = Hired(self.griefer, at=(-20, 20, -20))
        shop = self.bystanders[0].design(HUT, name="Shop", components=WORKINGS, scripts={"/main.lua": ""})
        wing = BlueprintPart(shop, WorldPosition(7.0, 0.0, 0.0))
        self.designs = shop, self.griefer.design(HUT, name="Hall", includes=(wing,))
        chance = random.Random(0)
        for player in (*self.bystanders, self.griefer) * 2:
            self.build(chance, player, self.west)
        self.griefer.do(do.ClaimLand((self.chunks[1],)))
        world.wait(2 * HOUR_S)

    def build(self, chance, player, chunk):
        x, z = chunk.x * 128 + chance.uniform(45, 80), chunk.z * 128 + chance.uniform(45, 80)
        at, yaw = (
            WorldPosition(x, round(self.world.space.ground(x, z), 3), z),
            from_degrees(chance.uniform(0, 360)),
        )
        built = self.world.perform(
            player.actor, do.SpawnBlueprint(chance.choice(self.designs), at, yaw)
        ).entity
        if built:
            player.do(do.SetPublicAccess(~Permission.NONE, entity=built.id))

    def act(self, chance, player, chunk):
        """Whatever is refused is simply not done."""
        near = sorted(self.world.entities.streamed_with(chunk), key=lambda each: each.position.x)
        natural = [each for each in near if each.persistence is PersistenceClass.NATURAL]
        built = [each for each in near if each.persistence is PersistenceClass.BUILT]
        machines = [each for each in built if each.has(Computer)]
        if not machines or chance.random() < 0.25:
            self.build(chance, player, chunk)
            return
        machine, path = chance.choice(machines), chance.choice(PATHS)
        land = (chance.choice([chunk, self.chunks[1]]) if player not in self.bystanders else chunk,)
        deeds = [
            *(do.DemolishEntity(chance.choice(built).id, with_contents=True),) * 2,
            *(do.RemoveNatural(each.id) for each in chance.sample(natural, min(2, len(natural)))),
            *(do.WriteFile(machine.id, path, f"-- {chance.random()}"),) * 3,
            do.DeleteFile(machine.id, path),
            do.StartScript(machine.id, path),
            do.ProgramEntity(machine.id, path),
            *(do.StopScript(machine.id, each.pid) for each in unstopped(machine)[:1]),
            do.ClaimLand(land),
            do.ReleaseLand(land),
        ]
        self.world.perform(player.actor, chance.choice(deeds))
        assert self.world.counters.actions_failed == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_the_world_ends_as_if_the_griefer_had_done_nothing(seed):
    griefed, twin, mischief = Town(), Town(), random.Random(seed)
    for turn in range(60):
        griefed.act(mischief, mischief.choice([griefed.griefer, griefed.agent]), griefed.west)
        for town in (griefed, twin):
            if turn % 3 == 0:
                town.act(random.Random(f"{seed} {turn}"), town.bystanders[turn % 2], town.east)
            town.world.wait(30)
    assert likeness(griefed.world, griefed.chunks) != likeness(twin.world, twin.chunks)
    assert roll_back(griefed.world)["left_alone"] == []
    assert likeness(griefed.world, griefed.chunks) == likeness(twin.world, twin.chunks)
    assert undone(roll_back(griefed.world)) == {}


@pytest.mark.parametrize("seed", SEEDS)
def test_where_all_work_on_one_spot_nothing_of_the_others_is_lost_or_doubled(seed):
    town, chance = Town(), random.Random(seed)
    world, everybody = town.world, [town.griefer, town.griefer, town.agent, *town.bystanders]
    for _ in range(80):
        town.act(chance, chance.choice(everybody), town.west)
        world.wait(30)
        run_for(world, 15)
    theirs = {player.actor.owner for player in town.bystanders}
    standing = {thing.id for thing in things(world) if thing.owner in theirs}
    claim = world.store.claim_over(town.west)
    for force in (False, True):
        roll_back(world, force=force)
        assert undone(roll_back(world, force=force)) == {}
        assert standing <= {thing.id for thing in things(world)}
        assert not claim or claim.holder not in theirs or world.store.claim_over(town.west) == claim
        assert all_goods(world).total() == 9 * sum(
            world.entities.design(each).name == "Shop" for each in things(world)
        )
        run_for(world, 1)
