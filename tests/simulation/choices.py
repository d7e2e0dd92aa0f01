"""What the actors try. Most tries make sense, and a good share are somebody meddling with another's things."""

import math
from itertools import permutations, product

from attrs import evolve

from protocol import actions as a
from protocol.components import ReadoutChange
from protocol.features import FeatureChange
from protocol.geometry import from_degrees
from protocol.limits import TICKS_PER_SECOND
from protocol.routes import Route, RoutePoint
from protocol.values import EMPTY_ID, ChunkId, Permission, WorldPosition
from tests.simulation import designs
from tests.simulation.oracle_goods import lying, stacks
from tests.simulation.scripts import brain_script, machine_script
from tests.simulation.stage import SPECTATOR
from tests.support import reference
from world.core.tracks import has_places
from world.designs.shipped import shipped_id

MEDDLING = 0.25
SPREAD_M = 9
CHOICES = {}
"""By action: its weight, and what draws one. That gives the owner who should be able to do it, and the action."""


def draws(kind, weight=1):
    def enter(draw):
        CHOICES[kind] = weight, draw
        return draw

    return enter


class Nothing(Exception):
    """There is nothing to do that to, yet."""


class Dice:
    """`sites` are corners where four chunks meet, and most happens at the first. `names` is by owner."""

    def __init__(self, rng, sites, names, picture):
        self.rng, self.sites, self.names, self.picture, self.ticks = rng, sites, names, picture, 0

    def choose(self, kind):
        owner, action = CHOICES[kind][1](self)
        name = self.names.get(self.picture.employers.get(owner, owner))
        if name is None or self.rng.random() < MEDDLING:
            name = self.rng.choice([*self.names.values(), *self.names.values(), SPECTATOR])
        return name, action

    def one(self, options):
        if not (options := list(options)):
            raise Nothing
        return self.rng.choice(options)

    def account(self):
        return self.one(self.names)

    def thing(self, *having):
        return self.one(thing for thing in self.picture.things.values() if all(map(thing.get, having)))

    def site(self):
        return self.sites[self.rng.random() < 0.12]

    def on_the_ground(self, x, z, above=0.0):
        return WorldPosition(x, float(reference.ground(self.picture, x, z)) + above, z)

    def place(self):
        """Now and then on a border, in the air, or just where something is."""
        rng, above = self.rng, self.rng.choice([0.0, 0.0, 0.0, 0.0, 0.3, 3.0])
        if self.picture.things and rng.random() < 0.3:
            x, _, z = self.thing().at(self.ticks)
            return self.on_the_ground(x + rng.uniform(-1, 1), z + rng.uniform(-1, 1), above)
        offsets = (rng.uniform(-SPREAD_M, SPREAD_M) * (rng.random() < 0.95) for _ in range(2))
        return self.on_the_ground(*(middle + next(offsets) for middle in self.site()), above)

    def place_near(self, thing):
        (x, _, z), there = thing.at(self.ticks), self.place()
        if self.rng.random() < 0.4:
            # On top of something that can move, or in its way.
            other = self.thing(self.one(["movement", "physics"]))
            there = WorldPosition(*other.at(self.ticks + self.one([0, TICKS_PER_SECOND])))
            there = evolve(there, x=there.x + self.rng.uniform(-0.2, 0.2))
        if math.hypot(there.x - x, there.z - z) < 60 or self.rng.random() < 0.1:
            return there
        return self.on_the_ground(x + self.rng.uniform(-20, 20), z + self.rng.uniform(-20, 20))

    def chunk(self):
        at = self.place()
        return ChunkId.containing(at.x, at.z)

    def permissions(self):
        return Permission(self.rng.randrange(1, (~Permission.NONE).value + 1))

    def subject(self):
        """Its owner, and the fields that name a thing or a claim."""
        if self.picture.claims and self.rng.random() < 0.4:
            chunk = self.one(self.picture.claims)
            at = WorldPosition(chunk.x * 128 + 64.0, 0.0, chunk.z * 128 + 64.0)
            return self.picture.claims[chunk]["Holder"], {"at": at}
        thing = self.thing()
        return thing.owner, {"entity": thing.id}

    def holder(self):
        return self.one(thing for thing in self.picture.things.values() if stacks(thing.get("inventory")))

    def partner(self, thing):
        """Something else that can hold goods, and likelier one that is near."""
        others = [t for t in self.picture.things.values() if t.get("inventory") and t is not thing]
        others = [other for other in others if not other.get("parked")]
        others.sort(key=lambda other: math.dist(other.at(self.ticks), thing.at(self.ticks)))
        own = [other for other in others if other.owner == thing.owner]
        return self.one(others[:1] + own * 2)

    def goods(self, thing):
        stack = self.one(thing.get("inventory").items)
        return self.one([stack.name, stack.id]), self.one(
            [1, 1, 1, 1, 2, stack.quantity, stack.quantity, stack.quantity + 1]
        )

    def script_path(self, thing):
        written = [
            path for machine, shelf, path in self.picture.files if (machine, shelf) == (thing.id, "files")
        ]
        return self.one([*thing.drawing.definition.scripts, *written])


@draws(a.SaveBlueprint, 4)
def _(dice):
    saved = dice.picture.creators
    draft = designs.any_draft(dice.rng, list(saved))
    if not dice.picture.furnished and dice.rng.random() < 0.5:
        draft = designs.yard(dice.rng)
    if saved and dice.rng.random() < 0.2:
        revised = dice.one(saved)
        return saved[revised], evolve(draft, revises=revised)
    return dice.account(), draft


@draws(a.DeleteBlueprint)
def _(dice):
    design = dice.one(dice.picture.creators)
    return dice.picture.creators[design], a.DeleteBlueprint(design)


@draws(a.SpawnBlueprint, 12)
def _(dice):
    design = dice.one(
        [shipped_id(name) for name in dice.rng.sample(designs.SHIPPED, 3)] + [*dice.picture.creators]
    )
    # Repairing needs a thing that has been built and then broken, which would otherwise seldom come up.
    if dice.rng.random() < 0.2 and not any(it.get("breakable") for it in dice.picture.things.values()):
        design = shipped_id("Fence")
    elif dice.rng.random() < 0.4 and not any(it.get("loans") for it in dice.picture.things.values()):
        design = dice.one(dice.picture.furnished or [design])
    turn = from_degrees(dice.one([0, 90, dice.rng.uniform(0, 360)]))
    return dice.account(), a.SpawnBlueprint(design, dice.place(), turn)


@draws(a.DemolishEntity, 4)
def _(dice):
    thing = dice.thing()
    return thing.owner, a.DemolishEntity(thing.id, dice.rng.random() < 0.6)


@draws(a.RemoveNatural, 3)
def _(dice):
    at = dice.place()
    naturals = dice.picture.naturals_in(ChunkId.containing(at.x, at.z))
    naturals.sort(key=lambda each: math.hypot(each[1].x - at.x, each[1].z - at.z))
    return dice.account(), a.RemoveNatural(dice.one(naturals[:3])[0])


@draws(a.TakeBody, 3)
def _(dice):
    design = dice.one([None, None, dice.one([None, *dice.picture.creators])])
    return dice.account(), a.TakeBody(design, dice.one([None, *[dice.place()] * 5]))


def _to_a_place(kind):
    def draw(dice):
        thing = dice.thing("movement")
        action = kind(thing.id, dice.place_near(thing))
        return thing.owner, evolve(action, run=dice.rng.random() < 0.3) if hasattr(action, "run") else action

    return draw


def _to_a_thing(kind, *having):
    def draw(dice):
        thing = dice.thing(*having)
        return thing.owner, kind(thing.id)

    return draw


def _to_a_script(kind):
    def draw(dice):
        thing = dice.thing("computer")
        return thing.owner, kind(thing.id, dice.script_path(thing))

    return draw


draws(a.MoveEntity, 10)(_to_a_place(a.MoveEntity))
draws(a.NavigateEntity, 5)(_to_a_place(a.NavigateEntity))
draws(a.DescribePlace, 2)(_to_a_thing(a.DescribePlace))
draws(a.TeleportEntity, 4)(_to_a_place(a.TeleportEntity))
draws(a.StopEntity, 2)(_to_a_thing(a.StopEntity, "movement"))
draws(a.InspectEntity, 2)(_to_a_thing(a.InspectEntity))
draws(a.InspectMachine)(_to_a_thing(a.InspectMachine, "computer"))
for _kind in (a.ProgramEntity, a.StartScript, a.ReadFile, a.DeleteFile):
    draws(_kind)(_to_a_script(_kind))


def approach_to_a_ride(dice):
    """Chance alone seldom leaves a body beside one. Gives an action that brings one there, and its doer."""
    thing = dice.one(each for each in dice.picture.things.values() if has_places(each.entity))
    owner, (x, _, z) = thing.owner if thing.owner in dice.names else dice.account(), thing.at(dice.ticks)
    there, body = dice.on_the_ground(x + dice.one([-1.6, 1.6]), z + 1), dice.picture.bodies[owner]
    return dice.names[owner], a.TeleportEntity(body, there) if body in dice.picture.things else a.TakeBody(
        at=there
    )


@draws(a.BoardEntity, 3)
def _(dice):
    """Likeliest the ride and the body that are nearest each other."""
    things = dice.picture.things.values()
    bodies = [each for each in things if each.id in dice.picture.bodies.values() and not each.get("riding")]
    pairs = list(product(bodies, [each for each in things if has_places(each.entity)]))
    pairs.sort(key=lambda pair: math.dist(*(each.at(dice.ticks) for each in pair)))
    body, thing = dice.one(pairs[:1] * 6 + pairs[:4])
    names = [seat.name for seat in thing.get("seats").places] if thing.get("seats") else []
    return body.owner, a.BoardEntity(thing.id, dice.one([None, None, None, *names]))


@draws(a.LeaveEntity, 2)
def _(dice):
    rider = dice.thing("riding")
    return rider.owner, a.LeaveEntity(dice.one([None, rider.id, rider.get("riding").entity]))


def _vehicle(dice, profile=None):
    """Likelier one of that profile, with whoever should be able to drive it."""
    things = dice.picture.things
    vehicles = [thing for thing in things.values() if thing.entity.is_vehicle]
    vehicle = dice.one(vehicles + [each for each in vehicles if each.get("rideable").profile == profile] * 5)
    return things.get(vehicle.get("rideable").rider, vehicle).owner, vehicle.id


@draws(a.SteerEntity, 5)
def _(dice):
    """Always round and round, so that it stays among the other things."""
    driver, vehicle = _vehicle(dice)
    controls = dice.one([0.0, 0.0, 0.3, 0.5, -1.0]), dice.one([-1.0, 0.7, 1.0]), dice.one([0.0, 1.0])
    return driver, a.SteerEntity(vehicle, *controls)


@draws(a.BoostEntity, 2)
def _(dice):
    driver, vehicle = _vehicle(dice, "car")
    return driver, a.BoostEntity(vehicle)


@draws(a.JumpEntity, 3)
def _(dice):
    if dice.rng.random() < 0.3:
        driver, vehicle = _vehicle(dice)
        return driver, a.JumpEntity(vehicle)
    thing = dice.thing("movement")
    return thing.owner, a.JumpEntity(thing.id)


@draws(a.SetRoute, 3)
def _(dice):
    thing = dice.thing(dice.one(["movement", "movement", "route"]))
    places = [dice.place_near(thing) for _ in range(dice.rng.randint(2, 4))]
    points = tuple(RoutePoint(at.x, at.z, dice.one([0, 0, 1.5])) for at in places)
    route = Route(points, None, dice.one([None, None, None, 4.0]), dice.one(["loop", "shuttle"]))
    return thing.owner, a.SetRoute(thing.id, dice.one([route] * 6 + [None]))


draws(a.ResumeRoute, 2)(_to_a_thing(a.ResumeRoute, "route"))


def _zone(dice, thing):
    zones = thing.get("breakable").zones if thing.get("breakable") else ()
    return dice.one([None, *(zone.name for zone in zones)])


@draws(a.BreakEntity, 2)
def _(dice):
    thing = dice.one(it for it in dice.picture.things.values() if it.get("breakable") or it.get("knockable"))
    return thing.owner, a.BreakEntity(thing.id, _zone(dice, thing))


@draws(a.RepairEntity, 2)
def _(dice):
    thing = dice.thing("damage")
    return thing.owner, a.RepairEntity(thing.id, _zone(dice, thing))


@draws(a.UseEntity, 10)
def _(dice):
    """Likelier something that a body is beside."""
    if dice.rng.random() < 0.3 and _things_with_features(dice):
        thing, feature = _a_feature(dice)
        return thing.owner, a.UseEntity(thing.id, feature.name)
    usable = [thing for thing in dice.picture.things.values() if thing.get("interactable")]
    bodies = [thing for thing in dice.picture.things.values() if thing.id in dice.picture.bodies.values()]
    beside = [
        (body.owner, thing)
        for thing in usable
        for body in bodies
        if math.dist(body.at(dice.ticks), thing.at(dice.ticks)) < 2.5
    ]
    owner, thing = dice.one([(thing.owner, thing) for thing in usable] + beside * 4)
    return owner, a.UseEntity(thing.id)


@draws(a.ThrowEntity, 8)
def _(dice):
    thing, speed = dice.thing("physics"), dice.one([2, 5, 5, 12, 30])
    at, to = thing.at(dice.ticks), dice.place_near(thing)
    bearing = math.atan2(to.x - at[0], to.z - at[2])
    velocity = WorldPosition(speed * math.sin(bearing), dice.rng.uniform(-2, 8), speed * math.cos(bearing))
    return thing.owner, a.ThrowEntity(thing.id, velocity)


@draws(a.ClaimLand)
def _(dice):
    return dice.account(), a.ClaimLand(tuple(dice.chunk() for _ in range(dice.rng.randint(1, 2))))


@draws(a.ReleaseLand)
def _(dice):
    chunk = dice.one(dice.picture.claims)
    return dice.picture.claims[chunk]["Holder"], a.ReleaseLand((chunk,))


@draws(a.GoToRoom, 5)
def _going_to_a_room(dice):
    walker, named = dice.thing("movement"), dice.one(["front", "back", "outside", "way_in", "between"])
    which = {"exit": named} if named in ("way_in", "between") else {"room": named}
    return walker.owner, a.GoToRoom(
        walker.id, building=dice.one([None, None, None, dice.thing().id]), **which
    )


@draws(a.InspectLand)
def _(dice):
    return dice.account(), a.InspectLand(dice.place())


@draws(a.EvictEntity, 2)
def _(dice):
    claims = dice.picture.claims
    there = [thing for thing in dice.picture.things.values() if thing.entity.chunk in claims]
    latecomers = [t for t in there if t.get("arrival").serial > claims[t.entity.chunk]["Serial"]]
    thing = dice.one(latecomers * 8 + there[:1])
    return claims[thing.entity.chunk]["Holder"], a.EvictEntity(thing.id)


@draws(a.SetAccess, 3)
def _(dice):
    owner, subject = dice.subject()
    machines = [f"entity:{thing.id}" for thing in dice.picture.things.values() if thing.get("computer")]
    to = dice.one([*dice.names, *dice.picture.employers, *machines])
    return owner, a.SetAccess(to, dice.permissions(), dice.rng.random() < 0.75, **subject)


@draws(a.SetPublicAccess, 3)
def _(dice):
    owner, subject = dice.subject()
    return owner, a.SetPublicAccess(dice.permissions(), **subject)


@draws(a.RequestAccess)
def _(dice):
    return dice.account(), a.RequestAccess(dice.permissions(), **dice.subject()[1])


@draws(a.AnswerPrompt, 3)
def _(dice):
    prompt = dice.one(dice.picture.prompts.values())
    option = dice.one([prompt["Options"][0]] * 3 + prompt["Options"])["Name"]
    values = {field["Name"]: "1234" for field in prompt["Needs"] if field["Value"] is None}
    return prompt["To"], a.AnswerPrompt(prompt["Id"], option, values)


@draws(a.TransferItems, 3)
def _(dice):
    giver = dice.holder()
    till = dice.one([None, None, None, "till"])
    return giver.owner, a.TransferItems(
        giver.id, dice.partner(giver).id, *dice.goods(giver), to_inventory=till
    )


def _trade(kind):
    def draw(dice):
        one = dice.holder()
        other = dice.partner(one)
        return one.owner, kind(one.id, other.id, *dice.goods(one), *dice.goods(other))

    return draw


draws(a.ExchangeItems, 2)(_trade(a.ExchangeItems))
draws(a.OfferItems, 3)(_trade(a.OfferItems))


@draws(a.SplitItems)
def _(dice):
    thing = dice.holder()
    return thing.owner, a.SplitItems(
        thing.id, dice.one(stacks(thing.get("inventory"))).id, dice.rng.randint(1, 2)
    )


@draws(a.MergeItems)
def _(dice):
    thing = dice.holder()
    pairs = list(permutations(stacks(thing.get("inventory")), 2))
    ending, into = dice.one([pair for pair in pairs if pair[0].name == pair[1].name] * 4 + pairs[:1])
    return thing.owner, a.MergeItems(thing.id, ending.id, into.id)


def _lodging(dice):
    """A building with a placement, what may be in or near it, and whose that is."""
    building = dice.one(it for it in dice.picture.things.values() if "lying" in it.drawing.components)
    holders = [it for it in dice.picture.things.values() if it.get("inventory") and not it.get("parked")]
    near = min(
        holders, key=lambda it: math.dist(it.at(dice.ticks), building.at(dice.ticks)), default=building
    )
    return building, dice.one([near, *(it for it in holders if it.owner == building.owner)])


def _lying(dice, building):
    item = dice.one(lying(building)).item
    return dice.one([item.name, item.id])


@draws(a.PutDownItem, 2)
def _(dice):
    building, holder = _lodging(dice)
    item, quantity = dice.goods(holder) if holder.get("inventory") else ("key", 1)
    room, guarded = dice.one([None, "yard", "yard"]), dice.rng.random() < 0.2
    return holder.owner, a.PutDownItem(item, building.id, room, None, quantity, guarded, holder.id)


@draws(a.PickUpItem, 2)
def _(dice):
    building, holder = _lodging(dice)
    return holder.owner, a.PickUpItem(_lying(dice, building), building.id, dice.one([None, 1]), holder.id)


@draws(a.PlaceItem)
def _(dice):
    building = dice.thing("lying")
    return building.owner, a.PlaceItem(building.id, _lying(dice, building), dice.one([None, "yard", "yard"]))


@draws(a.RecallItem)
def _(dice):
    building = dice.thing("loans")
    return building.owner, a.RecallItem(building.id, "key")


@draws(a.SetReadout)
def _(dice):
    thing = dice.thing()
    return thing.owner, a.SetReadout(
        thing.id, "sign", ReadoutChange(value=dice.rng.random(), rate_per_second=1)
    )


def _things_with_features(dice):
    return [it for it in dice.picture.things.values() if "features" in it.drawing.components]


def _a_feature(dice):
    thing = dice.one(_things_with_features(dice))
    return thing, dice.one(thing.drawing.components["features"].features)


@draws(a.SetFeature, 2)
def _(dice):
    thing, feature = _a_feature(dice)
    change = FeatureChange(
        traits={"locked": dice.one([True, False])},
        properties={"count": dice.one([None, 1, 2.5, "many"])},
        enabled=dice.one([None, True, True, False]),
        in_use=dice.one([None, True, False]) if feature.when_used else None,
        reset=dice.rng.random() < 0.2,
    )
    return thing.owner, a.SetFeature(thing.id, feature.name, change)


@draws(a.StopScript)
def _(dice):
    thing = dice.thing("computer")
    return thing.owner, a.StopScript(thing.id, dice.one(thing.get("computer").processes).pid)


@draws(a.WriteFile)
def _(dice):
    thing = dice.thing("computer")
    source = (brain_script if thing.get("mind") else machine_script)(dice.rng)
    return thing.owner, a.WriteFile(thing.id, dice.one(["/main.lua", "/spare.lua"]), source)


@draws(a.CreateAgent)
def _(dice):
    brain, name = dice.one(["dummy", "surveyor", None, None, None]), f"Wren {dice.rng.randrange(99)}"
    script = None if brain else brain_script(dice.rng)
    return dice.account(), a.CreateAgent(name, brain or "dummy", ("Keep busy",), dice.place(), script)


@draws(a.DismissAgent)
def _(dice):
    agent = dice.one([*dice.picture.employers] or [f"agent:{EMPTY_ID}"])
    return agent, a.DismissAgent(agent.removeprefix("agent:"))
