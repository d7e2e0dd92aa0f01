"""Shows the oracles every step that a world writes, with who took it."""

import math
from collections import Counter
from contextlib import contextmanager

import attrs

from tests.simulation.oracle_goods import Books, check_goods
from tests.simulation.oracle_motion import STRAY_M, check_motion
from tests.simulation.oracle_permissions import check_permissions
from tests.simulation.oracle_rooms import check_rooms
from tests.simulation.picture import Picture, Violation
from world.rules.boarding import riders_of

OPERATOR = "operator"


@attrs.frozen
class Step:
    before: Picture
    after: Picture
    changed: list
    ticks: int
    party: str | None
    """An owner, `entity:<id>`, `OPERATOR`, or None for a spectator or the passing of time."""
    action: object
    """A client's action, or an order's name and arguments."""

    @property
    def is_an_order(self):
        return self.party == OPERATOR


@attrs.frozen
class Past:
    """All that the oracles remember. A crash or a failed script takes them back to an earlier one."""

    picture: Picture
    books: Books = attrs.Factory(Books)
    marks: dict = attrs.Factory(dict)


class Audit:
    def __init__(self, world, land):
        self.past = self.acknowledged = Past(Picture.of(world, land))
        self.steps = Counter()
        """Those that changed a thing, by the kind of party that took them."""
        self._party = self._action = self._failure = None

    @property
    def picture(self):
        return self.past.picture

    def follow(self, world):
        """For a world that has just been opened, before it has done anything."""
        self.past = self.acknowledged
        self.past = self.acknowledged = attrs.evolve(self.past, picture=self._with_brakes_on(world))
        self._require_unchanged(world, "restarts", "a restart did not bring back what was last acknowledged")
        store, write, all_or_none = world.store, world.store.write, world.store.all_or_none

        def written(*arguments):
            write(*arguments)
            self._note(lambda: self._check(world))

        @contextmanager
        def together():
            past = self.past
            try:
                with all_or_none():
                    yield
            except BaseException:
                self.past = past
                self._note(lambda: self._require_unchanged(world, "undoing", "a failed script left a trace"))
                raise

        store.write, store.all_or_none = written, together
        self.follow_scripts(world)

    def _with_brakes_on(self, world):
        """A restart brakes what was being driven, which leaves it and all aboard where they were."""
        things = dict(self.picture.things)
        changed = self.picture.changed_things(Picture.of(world, self.picture.land, self.picture))
        for old, new in changed:
            ridden = old and self.picture.things.get(
                old.get("riding").entity if old.get("riding") else old.id
            )
            if (
                new
                and ridden
                and ridden.entity.is_vehicle
                and (ridden.get("rideable").rider or ridden.get("drive"))
                and (old.get("riding"), riders_of(old.entity)) == (new.get("riding"), riders_of(new.entity))
                and math.dist(old.at(world.now), new.at(world.now)) < STRAY_M
            ):
                things[old.id] = new
        if things != self.picture.things:
            # A vehicle at rest is solid, so a lap or a fall across it is solved again from where it had got to.
            for old, new in changed:
                is_solved_again = old and new and (old.get("lap") or old.get("course"))
                if is_solved_again and math.dist(old.at(world.now), new.at(world.now)) < STRAY_M:
                    things[old.id] = new
        return attrs.evolve(self.picture, things=things)

    def follow_scripts(self, world):
        executor = world.scripts._executor
        run = executor.run

        def attributed(program, errand):
            is_brain = self.picture.things[program.machine].get("mind")
            with self.doing(program.owner if is_brain else f"entity:{program.machine}"):
                run(program, errand)

        executor.run = attributed

    @contextmanager
    def doing(self, party, action=None):
        outer, self._party, self._action = (self._party, self._action), party, action
        try:
            yield
        finally:
            self._party, self._action = outer

    def raise_any_failure(self):
        if self._failure:
            raise self._failure

    def _note(self, check):
        # Raised within a step, it would be taken for a fault in a rule, and swallowed.
        try:
            check()
        except Exception as failure:
            self._failure = self._failure or failure

    def _check(self, world):
        past, before = self.past, self.picture
        after = Picture.of(world, before.land, before)
        step = Step(before, after, before.changed_things(after), world.now, self._party, self._action)
        self.past = Past(after, check_goods(step, past.books), check_motion(step, past.marks))
        check_permissions(step)
        check_rooms(step)
        self.steps[(step.party or "time").partition(":")[0]] += bool(step.changed)

    def _require_unchanged(self, world, oracle, words):
        if differences := self.picture.differences(Picture.of(world, self.picture.land, self.picture)):
            raise Violation(oracle, f"{words}, in {differences}")
