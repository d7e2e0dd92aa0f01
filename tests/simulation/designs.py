"""Small designs, drawn at random: things to walk into, climb, throw, stock and program."""

from attrs import evolve

from protocol.blueprints import BlueprintPart
from protocol.breaking import Breakable, Knockable, Zone
from protocol.components import (
    Compartment,
    Computer,
    Energy,
    Interactable,
    Inventory,
    Item,
    Movement,
    PartChange,
    Physics,
    Script,
    Sensor,
)
from protocol.features import Feature, Features
from protocol.lying import Lying, LyingItem
from protocol.rides import Rideable, Seat, Seats
from protocol.rooms import Holding, Room, RoomCondition, RoomCorner, RoomExit, RoomPlacement, Rooms
from protocol.routes import Roam, Route, RoutePoint
from protocol.values import WorldPosition
from tests.simulation.scripts import FERRY, machine_script
from tests.support.seating import bench
from tests.support.worlds import box, draft, part
from world.designs.shipped import shipped_id

SHIPPED = [
    *("Ball", "Ball", "Crate", "Crate", "Door", "Cottage", "Lift", "Lift Tower"),
    *(
        "ScoutBot",
        "Market Stall",
        "Keypad Door",
        "Call Button",
        "Sliding Door",
        "Sliding Door",
        "Football Pitch",
    ),
    *("Car", "Car", "Bicycle", "Bench"),
]
SETTLER_HEIGHT_M = 1.75
_ROOF = Zone("roof", ("roof",)), Zone("back", ("back",))


def stock(rng):
    kinds = [("ore", 10), ("ore", 10), ("coin", 1000), ("sword", 1)]
    items = [Item(name, rng.randint(1, min(4, most)), stack_limit=most) for name, most in kinds]
    return Inventory(rng.randint(5, 7), tuple(items), {"till": Compartment(2, tuple(items[:1]))})


def wall(rng):
    height = rng.choice([0.4, 0.9, 2.5])
    return draft(box("wall", (0, height / 2, 0), (rng.uniform(2, 12), height, rng.choice([0.02, 0.3]))))


def shelter(rng):
    headroom, side = SETTLER_HEIGHT_M + rng.choice([-0.5, 0.01, 0.03, 0.6]), rng.uniform(3, 7)
    return draft(
        box("roof", (0, headroom + 0.05, 0), (side, 0.1, side)),
        box("back", (0, headroom / 2, side / 2), (side, headroom, 0.2)),
        box("side", (side / 2, headroom / 2, 0), (0.2, headroom, side)),
    )


def climb(rng):
    rise = rng.choice([0.2, 0.45])
    steps = [box(f"step{n}", (0, rise * n / 2, 0.4 * n), (2, rise * n, 0.4)) for n in range(1, 5)]
    height = rng.uniform(0.5, 4)
    return draft(*steps, part("ramp", "Wedge", (2, height / 2, 0), (2, height, 3)))


def boulder(rng):
    size = [rng.uniform(0.5, 4) for _ in range(3)]
    return draft(part("round", rng.choice(["Sphere", "Cylinder", "Cone"]), (0, size[1] / 2, 0), size))


def gate(rng):
    change = rng.choice(
        [
            PartChange("gate", axis="x", slide_to=3, slide_rate=4),
            PartChange("gate", turn_to=90, turn_rate=200),
        ]
    )
    use = Interactable(when_used=(change,), and_back_after_seconds=rng.choice([None, 1.5]))
    return draft(box("gate", (0, 1, 0), (4, 2, 0.2)), components=[use])


def cabinet(rng):
    """Two leaves that open each by itself."""
    swing, slide = PartChange("left", turn_to=90, turn_rate=200), PartChange("right", axis="x", slide_to=2)
    features = (
        Feature("left", parts=("left",), verb="Open", when_used=(swing,), and_back_after_seconds=1.5),
        Feature("right", parts=("right",), verb="Slide", when_used=(slide,), enabled=rng.random() < 0.8),
    )
    leaves = box("left", (-1, 1, 0), (2, 2, 0.2)), box("right", (1, 1, 0), (2, 2, 0.2))
    return draft(*leaves, components=[Features(features)])


def hut(rng):
    """Two rooms, with a door between them that may swing shut again."""

    def room(name, south, north):
        corners = (-2, south), (2, south), (2, north), (-2, north)
        return Room(name, tuple(RoomCorner(x, z) for x, z in corners), 0.0, 2.5)

    exits = (
        RoomExit("way_in", "front", WorldPosition(0.0, 0.0, 3.0)),
        RoomExit("between", "front", WorldPosition(0.0, 0.0, 0.0), "back", "leaf"),
    )
    lift = PartChange("leaf", axis="y", slide_to=2.4, slide_rate=4)
    use = Interactable(when_used=(lift,), and_back_after_seconds=rng.choice([None, 0.7, 5.0]))
    return draft(
        *(box(name, (x, 1.25, 0), (0.2, 2.5, 6)) for name, x in (("west", -2), ("east", 2))),
        box("south", (0, 1.25, -3), (4, 2.5, 0.2)),
        box("leaf", (0, 1.25, 0), (3.8, 2.5, 0.1)),
        components=[use, Rooms((room("front", 0, 3), room("back", -3, 0)), exits)],
    )


def flimsy(rng):
    after_s = rng.choice([None, 3.0, 60.0])
    whole, zoned = Breakable("scatter", 1.0, (), (), after_s), Breakable("crumble", 1.0, (), _ROOF, after_s)
    kinds = [[whole], [zoned], [Knockable(0.5, after_s)], [Breakable(), Knockable()]]
    return evolve(shelter(rng), components=draft(components=rng.choice(kinds)).components)


def chest(rng):
    return draft(box("chest", (0, 0.3, 0), (1, 0.6, 0.6)), components=[stock(rng)])


def missile(rng):
    size = rng.choice([0.1, 0.4, 1])
    weight = Physics(
        restitution=rng.choice([0, 0.4, 0.7]),
        friction=rng.choice([0, 0.5]),
        rolling_resistance=rng.choice([None, 0.3]),
        floats=rng.random() < 0.5,
    )
    return draft(box("lump", (0, size / 2, 0), [size] * 3, solid=rng.random() < 0.4), components=[weight])


def machine(rng):
    optional = [Physics(), Movement(rng.choice([1.4, 8])), Movement(3), Energy(1, 100)]
    components = {each.key: each for each in rng.sample(optional, rng.randint(0, 3))}
    return draft(
        box("deck", (0, 0.1, 0), (rng.choice([1, 3]), 0.2, rng.choice([1, 3]))),
        box("gate", (0.3, 0.7, 0), (0.1, 1, 1), solid=rng.random() < 0.5),
        components=[
            *(Computer(), Script("/main.lua", auto_start=True), Sensor(10), Interactable()),
            *(stock(rng), *components.values()),
        ],
        scripts={"/main.lua": machine_script(rng), "/spare.lua": machine_script(rng)},
    )


def ferry(rng):
    """Takes along whoever stands on it."""
    return draft(
        box("deck", (0, 0.1, 0), (4, 0.2, 4)),
        components=[Computer(), Script("/main.lua", auto_start=True), Interactable(), Movement(2)],
        scripts={"/main.lua": FERRY},
    )


def pew(rng):
    return bench(*rng.choice([[], [Physics()], [Movement(3)], [Movement(3), Physics(), Rideable()]]))


def ride(rng):
    profile = rng.choice(["car", "car", "car", "bicycle", "skateboard", "scooter", "boat", "plane"])
    seats = Seats((Seat("pillion", WorldPosition(0.0, 0.6, -0.5)),))
    return draft(
        box("frame", (0, 0.3, 0), (0.8, 0.6, 1.6), solid=rng.random() < 0.7),
        components=[Rideable(profile, WorldPosition(0.0, 0.6, 0.2)), seats],
    )


def creature(rng):
    """Its route may stray far enough to be streamed with several chunks."""
    points = RoutePoint(0, 0, 1), RoutePoint(rng.choice([6, 70]), 2), RoutePoint(3, -7)
    habit = rng.choice([Roam(8), Roam(8), Route(points, 3), Route(points, 3, rng.choice([0, 5]))])
    others = rng.choice([[], [Rideable(None, WorldPosition(0.0, 0.6, 0.0))]])
    return draft(
        box("back", (0, 0.3, 0), (0.5, 0.6, 1), solid=rng.random() < 0.3), components=[habit, *others]
    )


def yard(rng):
    """One wide room with no walls, so that whoever passes can reach what lies in it."""
    outline = tuple(RoomCorner(x, z) for x, z in ((-6, -6), (6, -6), (6, 6), (-6, 6)))
    room = Room("yard", outline, -0.5, 4, placements=(RoomPlacement("middle", WorldPosition(0.0, 1.0, 0.0)),))
    key = LyingItem(Item("key", 1, properties={"cut": rng.randrange(3)}), "yard", "middle", recallable=True)
    return draft(
        box("mat", (0, 0.05, 0), (12, 0.1, 12), solid=False),
        components=[
            Rooms((room,)),
            Lying((key, LyingItem(Item("ore", 3)))),
            Inventory(4, (Item("ore", 2),)),
            Features((Feature("left", parts=("mat",)),)),
        ],
    )


def vault(rng):
    """No walls, so that only its condition keeps anybody out."""
    side = rng.choice([3, 6])
    outline = tuple(RoomCorner(x * side, z * side) for x, z in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
    room = Room("back", outline, -0.5, 3, condition=RoomCondition(Holding("key")))
    mat = box("mat", (0, 0.05, 0), (2 * side, 0.1, 2 * side), solid=False)
    return draft(mat, components=[Rooms((room,)), Inventory(4, (Item("key", 3),))])


KINDS = [
    yard,
    vault,
    vault,
    creature,
    wall,
    shelter,
    climb,
    boulder,
    gate,
    cabinet,
    cabinet,
    hut,
    hut,
    flimsy,
    flimsy,
    chest,
    missile,
    ferry,
    machine,
    machine,
    machine,
    pew,
    ride,
    ride,
]


# Nearly everything has a feature, or overriding one would seldom come up.
_MARKED = draft(components=[Features((Feature("mark", verb="Rub", traits=("locked",)),))]).components


def any_draft(rng, saved):
    if rng.random() < 0.9:
        drawn = rng.choice(KINDS)(rng)
        return evolve(drawn, components={**_MARKED, **drawn.components})
    pieces = rng.choices([shipped_id("Crate"), *saved], k=2)
    offsets = [WorldPosition(rng.uniform(-5, 5), rng.choice([0.0, 1.0]), rng.uniform(-5, 5)) for _ in pieces]
    return draft(box("post", (0, 1, 0), (0.3, 2, 0.3)), includes=tuple(map(BlueprintPart, pieces, offsets)))
