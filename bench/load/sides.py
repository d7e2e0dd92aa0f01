"""Several servers, which take turns at the same work."""

import gc
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping

from attrs import evolve, frozen

from bench.load.server import Server
from bench.load.usage import processor_s


class Side(ABC):
    """The clients of one server. `check` and `work` raise `Disagreement`."""

    @abstractmethod
    def check(self) -> None:
        """Does a little of the work, looking closely at the answers, and gets ready to do more."""

    @abstractmethod
    def work(self, for_s: float) -> int:
        """Says how many operations were done."""

    def remark(self) -> str:
        """On all the work so far."""
        return ""


Entrant = tuple[Server, Callable[[int], Side]]
"""A server, and what connects to its port."""


@frozen
class Plan:
    rounds: int
    round_s: float
    warm_up_s: float
    """For Node's compiler, above all."""


@frozen
class Costs:
    """Processor time for one operation, in each round."""

    server_us: list[float]
    load_us: list[float]
    remark: str = ""


def costs_by_turns(entrants: Mapping[str, Entrant], plan: Plan) -> dict[str, Costs]:
    """To be run in a process of its own."""
    sides = [(name, server.pid, connect(server.port)) for name, (server, connect) in entrants.items()]
    costs = {name: Costs([], []) for name in entrants}
    gc.disable()
    for _, _, side in sides:
        side.check()
        side.work(plan.warm_up_s)
    for _ in range(plan.rounds):
        for name, pid, side in sides:
            side.check()
            server_s, load_s = processor_s(pid), time.process_time()
            done = side.work(plan.round_s)
            costs[name].load_us.append((time.process_time() - load_s) * 1e6 / done)
            costs[name].server_us.append((processor_s(pid) - server_s) * 1e6 / done)
        sides.reverse()
    return {name: evolve(costs[name], remark=side.remark()) for name, _, side in sides}
