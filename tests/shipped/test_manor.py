"""The Manor's own rules. tests/server/test_manor_solved.py solves it as a person and a model would."""

import pytest

from protocol.actions import GoToRoom, JumpEntity, PickUpItem, PutDownItem, TeleportEntity, UseEntity
from protocol.components import Inventory
from protocol.limits import TICKS_PER_SECOND
from protocol.values import WorldPosition
from tests.support.lodges import place
from tests.support.worlds import Player, position_of, run_for, run_until_still
from world.rules.navigating import is_busy

LOCKED = "The study admits nobody without its brass key."
IN_THE_STUDY = WorldPosition(24.5, 10.2, 20.5)
BY_THE_WINDOW = WorldPosition(27.3, 10.34, 21.6)


@pytest.fixture
def manor(player):
    return player.spawn("Manor", (20, 10, 20))


class Guest(Player):
    def __init__(self, world, manor, name):
        super().__init__(world, name)
        self.manor, self.me = manor, self.body((20, 10, 28))

    def go(self, room):
        """Stops the clock on arrival, before the house's timers."""
        self.do(GoToRoom(self.me, room))
        while is_busy(self.world.entities.require(self.me)):
            run_for(self.world, 0.5)
        return place(self)

    def use(self, feature):
        self.do(UseEntity(self.manor, feature))
        run_for(self.world, 1)

    def find_the_key(self):
        self.go("kitchen")
        self.do(PickUpItem("lantern"))
        self.go("loft")
        self.use("trunk")
        self.do(PickUpItem("brass key"))

    def jump_through_the_window(self):
        self.do(TeleportEntity(self.me, BY_THE_WINDOW))
        self.do(JumpEntity(self.me, WorldPosition(24.0, 0.0, BY_THE_WINDOW.z)))
        run_for(self.world, 4)
        return place(self)

    @property
    def borrowed(self):
        return {it.name for it in self.world.entities.require(self.me)[Inventory].items} - {"coin"}


def test_no_teleport_window_or_map_gets_into_the_study_without_the_key_and_each_does_with_it(world, manor):
    ann, bob = Guest(world, manor, "ann"), Guest(world, manor, "bob")
    assert LOCKED in bob.refused(TeleportEntity(bob.me, IN_THE_STUDY))
    assert bob.jump_through_the_window().room is None
    assert position_of(world, bob.me)[0] > 26.5
    assert bob.go("study").room == "hall"

    ann.find_the_key()
    assert ann.go("study").room == "study"
    followed = bob.go("study")
    assert [way.door for way in followed.exits if way.to == "study"] == ["open"]
    assert followed.room == "hall" and LOCKED in followed.stopped_by
    assert "study" in bob.refused(UseEntity(manor, "book")).lower()

    assert ann.jump_through_the_window().room == "study"
    assert ann.go("hall").room == "hall"
    ann.do(TeleportEntity(ann.me, IN_THE_STUDY))
    assert place(ann).room == "study"


def test_it_is_ready_for_the_next_visitor_however_the_last_one_ends_and_then_costs_nothing(world, manor):
    run_for(world, 1)
    assert world.schedule.first() is None

    leaver = Guest(world, manor, "leaver")
    leaver.go("loft")
    leaver.use("trunk")
    assert place(leaver).lying == ()
    leaver.find_the_key()
    leaver.go("study")
    run_for(world, 30)
    assert leaver.borrowed == {"lantern", "brass key"}
    leaver.go("outside")
    run_for(world, 16)
    assert leaver.borrowed == set()

    dropper = Guest(world, manor, "dropper")
    dropper.find_the_key()
    dropper.go("study")
    for item in ("lantern", "brass key"):
        dropper.do(PutDownItem(item))
    run_for(world, 30)
    assert [way.door for way in place(dropper).exits] == ["shut"]
    assert dropper.go("outside").room is None

    idler = Guest(world, manor, "idler")
    idler.find_the_key()
    run_for(world, 301)
    assert idler.borrowed == set()

    last = Guest(world, manor, "last")
    last.find_the_key()
    assert last.go("study").room == "study"
    last.go("outside")
    left_at = world.now
    run_until_still(world)
    # The last event is the end of a prompt's two minutes.
    assert world.now - left_at < 120 * TICKS_PER_SECOND and last.borrowed == set()
