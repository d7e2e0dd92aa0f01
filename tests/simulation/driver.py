"""One seed's run: draws each input, gives it to the world and to any twin, and asks the oracles."""

import logging
import random
from collections import Counter
from contextlib import ExitStack, suppress
from functools import cache
from unittest.mock import patch

from protocol import actions as a
from protocol.codec import encode
from protocol.limits import CHUNK_SIZE_M
from protocol.values import ChunkId
from tests.simulation.audit import Audit
from tests.simulation.choices import CHOICES, Dice, Nothing, approach_to_a_ride
from tests.simulation.oracle_future import check_same_answer, check_same_rows
from tests.simulation.oracle_permissions import check_result
from tests.simulation.orders import ORDERS, any_order
from tests.simulation.picture import Land, Violation
from tests.simulation.stage import SPECTATOR, Stage
from tests.support.worlds import FLAT, Player, generated, grid
from world.core.world import Quotas
from world.storage.steady_clock import Clocks

ACCOUNTS = ("ann", "bob", "cy")
TWIN_LASTS_STEPS = 40
REAL_S_A_STEP = 10
# Until there are this many things, building is likelier.
CROWD = 24
# An action that has yet to succeed is tried this many times as often.
EAGERNESS = 6
LEADS_TO = {
    a.AnswerPrompt: [a.RequestAccess],
    a.DismissAgent: [a.CreateAgent],
    a.EvictEntity: [a.ClaimLand],
    a.LeaveEntity: [a.BoardEntity],
    a.ReleaseLand: [a.ClaimLand],
    a.RepairEntity: [a.BreakEntity],
    a.ResumeRoute: [a.SetRoute],
    "remove_disk": ["add_disk"],
    "agent": [a.CreateAgent, a.CreateAgent, a.DismissAgent],
    "entity": [a.ProgramEntity, a.UseEntity],
}
"""What a chase tries when a kind cannot be tried, or there is nothing yet to do it to."""


@cache
def hills(style):
    """Rough ground about (128, 128), with cliffs, and a shore in one style out of three."""
    rng, mean, spread = random.Random(style), *[(10, 0.6), (10, 2.0), (0.9, 1.3)][style % 3]
    return grid(lambda x, z: round(mean + rng.uniform(-spread, spread), 3), size_m=192, cell_m=4)


def setting(seed):
    """The terrain, and two sites that are regions apart."""
    if seed % 3 == 0:
        return FLAT, [(0, 0), (-1024, 640)]
    if seed % 3 == 1:
        return hills(seed // 3 % 30), [(128, 128), (1152, 128)]
    land = Land(generated(seed))
    middle = ChunkId.containing(land.terrain.spawn.x, land.terrain.spawn.z)
    around = [ChunkId(middle.x + east, middle.z + north) for east in (0, 1) for north in (0, 1)]
    chunk = max(around, key=lambda each: sum(max(n.x % 128, n.z % 128) < 16 for n in land.naturals(each)))
    x, z = chunk.x * CHUNK_SIZE_M, chunk.z * CHUNK_SIZE_M
    return generated(seed), [(x, z), (x + 640, z)]


class Faults(logging.Handler):
    """A fault in a rule is undone and logged, and the world goes on. Here it ends the run."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self.records = []

    def emit(self, record):
        self.records.append(record)


class Simulation:
    def __init__(self, seed, folder, chased=frozenset()):
        """With kinds of doing to chase, it also tries one of them at every step, and ends once all have succeeded."""
        self._chased = chased
        self.seed, self.rng, self._folder = seed, random.Random(seed), folder
        terrain, sites = setting(seed)
        self._real_s = 0.0
        clocks = Clocks(lambda: self._real_s, lambda: self._real_s)
        self.stage = Stage(folder / "world.sqlite", terrain, Quotas() if seed % 2 else None, clocks)
        names = {Player(self.stage.world, name).actor.owner: name for name in ACCOUNTS}
        self.audit = self.stage.audit = Audit(self.stage.world, Land(terrain))
        self.audit.follow(self.stage.world)
        self.stage.commit()
        self.dice = Dice(self.rng, sites, names, self.audit.picture)
        self.tried, self.done, self.inputs = Counter(), Counter(), []
        self._twin, self._twin_steps_left, self._while_twinned = None, 0, ExitStack()
        self._faults = Faults()

    def __enter__(self):
        logging.getLogger("world").addHandler(self._faults)
        return self

    def __exit__(self, *_):
        logging.getLogger("world").removeHandler(self._faults)
        self._part_from_twin()
        self.stage.close()

    def run(self, steps):
        moves = {self._act: 62, self._wait: 22, self._look: 7, self._leave: 2, self._chat: 1}
        moves |= {self._restart: 2, self._make_twin: 1.5, self._order: 3}
        for step in range(steps):
            try:
                self._real_s += REAL_S_A_STEP
                self.dice.picture, self.dice.ticks = self.audit.picture, self.stage.world.now
                self.rng.choices(list(moves), list(moves.values()))[0]()
                if self._chased:
                    self._chase()
                is_last = step == steps - 1 or bool(self._chased and not self.missing)
                if self.rng.random() < 0.6 or is_last:
                    self.give("commit")
                self._follow_twin(is_last)
                if is_last:
                    self.stage.check_file()
                    return
            except Exception as failure:
                latest = "".join(f"\n  {str(each)[:300]}" for each in self.inputs[-4:])
                failure.add_note(
                    f"Seed {self.seed}, step {step}, after:{latest}\nTo replay it:\n  {self._replay(steps)}"
                )
                raise

    @property
    def missing(self):
        return self._chased - (self.done + self.audit.steps).keys()

    def give(self, method, *arguments):
        """One input, to the world and to its twin. A twin has no watchers, so other land stays in its memory."""
        if method != "commit":
            self.inputs.append((method, *arguments))
        answer = getattr(self.stage, method)(*arguments)
        self.audit.raise_any_failure()
        if self._twin and method not in ("watch", "unwatch"):
            check_same_answer(encode(answer), encode(getattr(self._twin, method)(*arguments)))
        for record in self._faults.records:
            raise Violation("faults", logging.Formatter().format(record))
        return answer

    def act(self, name, action):
        if not self._connect(name):
            return None
        before, party = self.audit.picture, self.stage.clients[name].session.actor.owner
        result = self.give("act", name, action)
        check_result(before, party, action, result)
        changed = [] if result.success else before.differences(self.audit.picture)
        if changed and not (changed == ["things"] and self._has_searched_at_length(before, action)):
            raise Violation("undoing", f"a refused action changed {changed}")
        self.tried[type(action)] += 1
        self.done[type(action)] += result.success
        return result

    def _has_searched_at_length(self, before, action):
        """Such a search stops its traveller first, which then knows why it failed, unless that made it fall."""
        if action.tag not in ("navigate_entity", "go_to_room"):
            return False
        old, new = (each.things.get(action.entity) for each in (before, self.audit.picture))
        return old is not new and bool(new.get("thwarted") or new.entity.is_flying)

    def make_twin(self):
        self._part_from_twin()
        self.inputs.append(("twin",))
        self._twin, self._twin_steps_left = self.stage.twin(self._folder / "twin.sqlite"), TWIN_LASTS_STEPS
        # How long a search takes is allowed to depend on what is in memory. The way that it finds is not.
        self._while_twinned.enter_context(patch("world.rules.slicing.WORK_IN_A_SLICE", 10**9))

    def restart(self, is_a_crash):
        self._part_from_twin()
        self.give("restart", is_a_crash)
        self.done["crash" if is_a_crash else "restart"] += 1

    def compare_with_twin(self):
        self.give("commit")
        for stage in (self.stage, self._twin):
            stage.world.commit(even_the_time=True)
        check_same_rows(self.stage.world, self._twin.world)
        self.done["twin"] += 1

    def _act(self):
        weights = [weight * (1 if self.done[kind] else EAGERNESS) for kind, (weight, _) in CHOICES.items()]
        while True:
            kind = self.rng.choices(list(CHOICES), weights)[0]
            if self.rng.random() < 0.5 * (1 - len(self.audit.picture.things) / CROWD):
                kind = self.rng.choice([a.SaveBlueprint, *[a.SpawnBlueprint] * 3])
            with suppress(Nothing):
                self._try(kind)
                return

    def _try(self, kind):
        if kind is a.BoardEntity:
            self.act(*approach_to_a_ride(self.dice))
            self.dice.picture = self.audit.picture
        self.act(*self.dice.choose(kind))

    def _chase(self):
        self.dice.picture, self.dice.ticks = self.audit.picture, self.stage.world.now
        with suppress(Nothing):
            kind = self.dice.one(sorted(self.missing, key=str))
            try:
                self._try_any(kind)
            except Nothing:
                self._try_any(self.dice.one(LEADS_TO.get(kind, ())))

    def _try_any(self, kind):
        if kind in ORDERS:
            self._give_order(kind, ORDERS[kind](self.dice, self.dice.account()))
        elif kind in ("crash", "restart"):
            self.restart(is_a_crash=kind == "crash")
        elif kind == "twin":
            self._make_twin()
        elif kind in CHOICES:
            self._try(kind)
        else:
            raise Nothing

    def _order(self):
        if self._banned and self.rng.random() < 0.7:
            order, arguments = "set_banned", {"name": min(self._banned), "to": False}
        else:
            order, arguments = any_order(self.dice)
        self._give_order(order, arguments)

    def _give_order(self, order, arguments):
        self.done[order] += self.give("order", order, arguments) is None
        # Whoever is banned is cut off at the end of the turn.
        self.give("commit")

    @property
    def _banned(self):
        return [account.name for account in self.stage.world.store.accounts() if account.is_banned]

    def _wait(self):
        seconds = self.rng.choice([0.002, 0.1, 0.3, 0.3, 1, 1, 2, 5, 70, 700, 1500]) * self.rng.uniform(
            0.9, 1.1
        )
        self.give("wait", seconds, 40)

    def _look(self):
        name, chunk = self.rng.choice([*ACCOUNTS, SPECTATOR]), self.dice.chunk()
        if self._connect(name):
            self.give("unwatch" if chunk in self.stage.clients[name].watched else "watch", name, chunk)

    def _leave(self):
        if self.stage.clients:
            self.give("leave", self.rng.choice(list(self.stage.clients)))

    def _chat(self):
        if self._connect(name := self.rng.choice(ACCOUNTS)):
            self.give("chat", name, "hello there")

    def _restart(self):
        if not self._twin:
            self.restart(is_a_crash=self.rng.random() < 0.6)

    def _make_twin(self):
        if not self._twin:
            self.make_twin()

    def _connect(self, name):
        if name not in self.stage.clients:
            self.give("join", name)
            if (name in self.stage.clients) == (name in self._banned):
                raise Violation("permissions", f"{name} was let in or kept out wrongly")
            if name in self.stage.clients and self.rng.random() < 0.4:
                self.give("watch", name, self.dice.chunk())
        return name in self.stage.clients

    def _follow_twin(self, is_last):
        if self._twin:
            self._twin_steps_left -= 1
            if self._twin_steps_left % 10 == 0 or is_last:
                self.compare_with_twin()
            if not self._twin_steps_left:
                self._part_from_twin()

    def _part_from_twin(self):
        self._while_twinned.close()
        if self._twin:
            self._twin.close()
            self._twin = None

    def _replay(self, steps):
        if self._chased:
            return ".venv/bin/pytest tests/simulation -k every_kind_of_doing"
        chosen = f"STILLWORLD_SEED={self.seed} STILLWORLD_TRIALS=0.1 STILLWORLD_STEPS={steps}"
        return f"{chosen} .venv/bin/pytest tests/simulation -k no_promise"
