"""Ridden vehicles, each steered five times a second: on the server, in the core alone, and to a bare echo."""

import time
from collections.abc import Iterator
from functools import partial
from statistics import median

from bench.contest import Disagreement, Gauge, Reading, Size, once
from bench.load.motorists import Plan, Stint, echo, ride
from bench.load.peers import echo_server
from bench.load.processes import run_apart
from bench.load.roaming import percentile_ms
from bench.load.server import require_proc, serving
from bench.scenes import country
from bench.scenes.country import Square
from bench.scenes.traffic import STEERS_PER_S, Motorist, Seen, require_driven, require_mostly_moving
from bench.scenes.workshop import workshop
from protocol.actions import Action, SteerEntity
from protocol.limits import TICKS_PER_SECOND
from protocol.messages import Hello
from protocol.rides import Drive, Riding
from protocol.values import EntityId, WorldPosition
from world.core.outcome import Actor
from world.core.world import World
from world.rules.accounts import sign_in

PLANS = {
    Size.FULL: Plan(200, Square(), warm_up_s=5, rounds=5, round_s=4),
    Size.TINY: Plan(4, Square(100), warm_up_s=0.2, rounds=1, round_s=0.2),
}
MOST_PERCENT = 50
_COMMIT_MS = 10


class Core:
    """The same steers with no server, on a clock that waits for nothing."""

    def __init__(self, world: World, plan: Plan) -> None:
        self._world = world
        self._actors = [self._signed_in(f"rider-{number}") for number in range(plan.vehicles)]
        self._motorists = [
            Motorist(number, plan.square, partial(self._attempt, actor))
            for number, actor in enumerate(self._actors)
        ]
        self._gap_ticks = TICKS_PER_SECOND // STEERS_PER_S // plan.vehicles
        self._committed_ticks = world.now
        self.steers = self.moving = 0

    def percent(self, for_s: float) -> float:
        """Of a core, over so much of the world's time."""
        world, began_s = self._world, time.process_time()
        for _ in range(round(for_s * TICKS_PER_SECOND / self._gap_ticks)):
            world.advance(world.now + self._gap_ticks)
            self._steer(self.steers % len(self._actors))
            if world.now - self._committed_ticks >= _COMMIT_MS * TICKS_PER_SECOND // 1000:
                self._committed_ticks = world.now
                world.commit()
                world.take_news()
        percent = 100 * (time.process_time() - began_s) / for_s
        require_driven(self._motorists, [self._seen(each) for each in self._motorists])
        if world.counters.events_failed:
            raise Disagreement(f"{world.counters.events_failed} events failed")
        return percent

    def _steer(self, number: int) -> None:
        motorist = self._motorists[number]
        is_moving = self._world.entities.existing(motorist.vehicle).has(Drive)
        self.steers, self.moving = self.steers + 1, self.moving + is_moving
        steer = SteerEntity(motorist.vehicle, *motorist.steer(is_moving))
        if refusal := self._world.perform(self._actors[number], steer).error:
            raise Disagreement(f"a steer was refused: {refusal}")

    def _seen(self, motorist: Motorist) -> Seen:
        body, vehicle = map(self._world.entities.existing, (motorist.body, motorist.vehicle))
        drive = vehicle.get(Drive)
        is_ridden = body.has(Riding) and body[Riding].entity == vehicle.id and body.get(Drive) == drive
        return Seen(is_ridden, (drive.throttle, drive.steer) if drive else None)

    def _signed_in(self, name: str) -> Actor:
        signed_in = sign_in(self._world, Hello(1, login_name=name, token=name), name)
        assert signed_in is not None
        return Actor(signed_in.account.owner)

    def _attempt(self, actor: Actor, action: Action) -> tuple[EntityId, WorldPosition] | str | None:
        outcome = self._world.perform(actor, action)
        return (outcome.entity.id, outcome.entity.position) if outcome.entity else outcome.error


def served(plan: Plan) -> list[Stint]:
    with serving(*country.FLAGS, "--no-rate-limits") as server:
        stints = run_apart(ride, server, plan)
        server.require_no_faults()
        return stints


def in_the_core(plan: Plan) -> Reading:
    with workshop("generated") as shop:
        core = Core(shop.world, plan)
        core.percent(plan.warm_up_s)
        core.steers = core.moving = 0
        percents = [core.percent(plan.round_s) for _ in range(plan.rounds)]
        require_mostly_moving(core.moving, core.steers)
    return Reading.of(percents, note=f"{core.moving / core.steers:.0%} of steers found the vehicle moving")


def echoed(plan: Plan) -> Reading:
    with echo_server() as server:
        stints = run_apart(echo, server, plan)
    return Reading.of(
        _percents(stints), note=f"its 99th percentile is {percentile_ms(_answers_s(stints)):.1f} ms"
    )


def _percents(stints: list[Stint]) -> list[float]:
    """Of the time that the steers were meant to take, so a server that falls behind is not flattered."""
    return [100 * each.server_s / each.planned_s for each in stints]


def _answers_s(stints: list[Stint]) -> list[float]:
    return [answer_s for each in stints for answer_s in each.answers_s]


def _share(stints: list[Stint]) -> Reading:
    length_s, steers = sum(each.length_s for each in stints), len(_answers_s(stints))
    note = (
        f"{steers / length_s:,.0f} steers, {sum(each.deltas for each in stints) / length_s:,.0f} deltas and "
        f"{sum(each.snapshots for each in stints) / length_s:.1f} chunks a second; "
        f"{sum(each.moving for each in stints) / steers:.0%} of steers found the vehicle moving, "
        f"and clients took {median(each.load_s / each.length_s for each in stints):.0%} of a core"
    )
    return Reading.of(_percents(stints), note=note)


def _slowest(stints: list[Stint]) -> Reading:
    times_s = _answers_s(stints)
    median_ms, longest_ms = percentile_ms(times_s, 50), percentile_ms(times_s, 100)
    note = f"of {len(times_s):,} steers; the median is {median_ms:.1f} ms and the longest {longest_ms:.0f} ms"
    if skipped := sum(each.skipped for each in stints):
        note += f". The server fell behind, and {skipped:,} more were not sent"
    return Reading(percentile_ms(times_s), note=note)


def contests(size: Size) -> Iterator[Gauge]:
    require_proc()
    plan = PLANS[size]
    stints, work = once(partial(served, plan)), f"{plan.vehicles} vehicles steered at {STEERS_PER_S} Hz"
    yield Gauge(work=f"{work}: share of a core", unit="%", target=MOST_PERCENT, read=lambda: _share(stints()))
    yield Gauge(work=f"{work}: 99th percentile of answers", unit="ms", read=lambda: _slowest(stints()))
    yield Gauge(
        work=f"the same with no server, and a commit each {_COMMIT_MS} ms",
        unit="%",
        read=partial(in_the_core, plan),
    )
    yield Gauge(work="the same messages, echoed by trio-websocket", unit="%", read=partial(echoed, plan))
