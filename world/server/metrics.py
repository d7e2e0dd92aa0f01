"""The server's counters."""

from collections.abc import Iterator

import attrs
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from protocol.snapshots import ServerMetricsSnapshot
from world.rules.census import take_census
from world.server.hall import Hall

_ONLY_EVER_RISING = frozenset(
    {
        "events_processed",
        "events_failed",
        "database_writes",
        "lua_executions",
        "lua_errors",
        "agent_think_count",
        "batteries_emptied",
        "grown_to_maturity",
    }
)


def measure(hall: Hall) -> ServerMetricsSnapshot:
    world = hall.world
    census = take_census(world)
    claims, claimed_chunks = world.store.count_claimed()
    return ServerMetricsSnapshot(
        entities_total=census.entities_total,
        entities_active=census.entities_active,
        loaded_chunks=len(world.ground),
        scheduled_events=len(world.schedule),
        events_processed=world.counters.events_processed,
        events_failed=world.counters.events_failed,
        connected_clients=len(hall.sessions),
        subscribed_chunks=sum(len(session.watching) for session in hall.sessions.values()),
        database_writes=world.store.writes,
        blueprints=world.store.count_designs(),
        regions_active=census.regions_active,
        regions_dormant=census.regions_dormant,
        chunks_aggregated=census.chunks_summarised,
        claims=claims,
        claimed_chunks=claimed_chunks,
        batteries_emptied=world.counters.batteries_emptied,
        grown_to_maturity=world.counters.grown_to_maturity,
        simulation_time_ticks=world.now,
        planet_name=world.info.name,
        lua_processes=0 if world.scripts.are_held else world.store.machines.count_programs(),
        lua_executions=world.counters.lua_executions,
        lua_errors=world.counters.lua_errors,
        agent_count=world.store.count_agents(),
        agent_think_count=world.counters.thoughts,
    )


def prometheus_text(metrics: ServerMetricsSnapshot) -> bytes:
    return generate_latest(_Collector(metrics))


@attrs.frozen
class _Collector:
    metrics: ServerMetricsSnapshot

    def collect(self) -> Iterator[Metric]:
        for name, value in attrs.asdict(self.metrics).items():
            if isinstance(value, int):
                family = CounterMetricFamily if name in _ONLY_EVER_RISING else GaugeMetricFamily
                # Prometheus keeps the suffix for counters.
                plain_name = name.removesuffix("_total")
                yield family(f"stillworld_{plain_name}", name.replace("_", " ").capitalize(), value=value)
