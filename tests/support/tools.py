"""Tools with no server: their slow work is done on the spot, and a pause moves the world's clock."""

from collections import deque

from tests.support.worlds import Player, run_for
from world.core.outcome import Refusal
from world.tools.kit import Away, Visit
from world.tools.toolbox import begin


class Caller(Player):
    def __init__(self, world, name="caller"):
        super().__init__(world, name)
        self.heard, self.crossed, self.waited_s = deque(), deque(), 0.0

    def real_s(self):
        return self.waited_s

    def call(self, tool, **arguments):
        run, result = begin(Visit(self.world, self.actor, self), tool, arguments), None
        while True:
            try:
                step = run.send(result)
            except StopIteration as finished:
                self.pictures = finished.value.pictures
                return finished.value.text or finished.value.data
            if isinstance(step, Away):
                result = step.work(*step.arguments)
            else:
                result, self.waited_s = None, self.waited_s + step.real_s
                run_for(self.world, step.real_s)

    def refusal(self, tool, **arguments):
        try:
            reply = self.call(tool, **arguments)
        except Refusal as refusal:
            return str(refusal)
        raise AssertionError(f"{tool} was not refused: {reply}")
