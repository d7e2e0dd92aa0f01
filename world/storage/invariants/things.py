"""Each thing can be read, is listed where it is, and has the events, programs and goods that it should."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import lru_cache
from itertools import pairwise
from typing import Any

import apsw
from attrs import evolve

from protocol.breaking import Breakable, Damage, Knockable
from protocol.components import Computer, Group, Inventory, Item, Journey, Physics, Sensor
from protocol.limits import WORLD_REACH_M
from protocol.lying import Lying
from protocol.motion import flight_end_ticks, flight_position
from protocol.problems import quoted
from protocol.rides import Drive, Riding
from protocol.routes import Lap, Roam, Route
from protocol.values import BlueprintId, EntityId
from world.core.catalogue import Design
from world.core.computing import State
from world.core.entity import Arrival, Course, Entity, FeaturesInUse, Loans, Parked, Seeking
from world.core.records import StoredDesign
from world.core.residents import Resident
from world.core.tracks import motion_end_ticks
from world.designs.limits import SENSOR_RANGE_M
from world.rules.boarding.places import places_on
from world.rules.breaking.damage import MENDING_EVENT, mending_ticks
from world.rules.crossing import DRIVE_EVENT, FLIGHT_EVENT, JOURNEY_EVENT, SEARCH_EVENT
from world.rules.features import stray_states
from world.rules.lying.keeping import lying_in
from world.rules.parts import PARTS_EVENT
from world.rules.stacks import compartments
from world.storage.invariants.lying import lying_faults
from world.storage.invariants.reading import column, each_row
from world.storage.rows import ENTITY_COLUMNS, definition_from_text, entity_from_row

_MOTIONS = {Journey: JOURNEY_EVENT, Course: FLIGHT_EVENT, Seeking: SEARCH_EVENT}
_DESIGNS_KEPT = 32


def problems(db: apsw.Connection) -> Iterator[str]:
    # A database with no name is a temporary file.
    with closing(apsw.Connection("")) as scratch:
        sql = f"""SELECT {ENTITY_COLUMNS}, blueprint, root, id IN (SELECT machine FROM programs)
                  FROM entities ORDER BY blueprint"""
        yield from each_row(db, "thing", sql, _Judge(db, scratch).thing)


_LONGEST_LEG_S = 60


class _Judge:
    def __init__(self, db: apsw.Connection, scratch: apsw.Connection) -> None:
        self._db = db
        self._serial: int = db.execute("SELECT ifnull(max(serial), 0) FROM progress").get
        self._design = lru_cache(_DESIGNS_KEPT)(self._read_design)
        self._scratch = scratch
        scratch.execute("BEGIN; CREATE TABLE stacks (id PRIMARY KEY) WITHOUT ROWID")

    def thing(self, *row: Any) -> Iterator[str]:
        *stored, blueprint, root, has_programs = row
        entity = entity_from_row(tuple(stored))
        group, arrival = entity.get(Group), entity.get(Arrival)
        if (entity.blueprint, group and group.root) != (blueprint, root):
            yield "disagrees with its own row"
        if arrival and arrival.serial > self._serial:
            yield f"has the serial {arrival.serial}, which has not been handed out"
        if faults := list(_lap_faults(entity)):
            yield from faults
            return
        yield from self._presence(entity)
        yield from self._motion(entity)
        yield from self._riders(entity)
        if damage := entity.get(Damage):
            yield from self._damage(entity, damage)
        yield from self._features(entity)
        if has_programs or entity.has(Computer):
            yield from self._programs(entity)
        if inventory := entity.get(Inventory):
            yield from self._goods(inventory)
        if (entity.has(Lying) or entity.has(Loans)) and (design := self._design(entity.blueprint)):
            yield from lying_faults(entity, design)
            yield from self._stacks(each.item for each in lying_in(entity))

    def _presence(self, entity: Entity) -> Iterator[str]:
        if not _is_within_reason(entity):
            yield "reaches far outside the world"
        elif design := self._design(entity.blueprint):
            listed = self._db.execute("SELECT chunk_x, chunk_z FROM presence WHERE entity = ?", (entity.id,))
            if set(listed) != {(chunk.x, chunk.z) for chunk in Resident.of(entity, design).chunks}:
                yield "is not listed under the chunks that it touches"

    def _motion(self, entity: Entity) -> Iterator[str]:
        sql = "SELECT ticks FROM events WHERE entity = ? AND kind = ?"
        for motion, event in _MOTIONS.items():
            if entity.has(motion) and not column(self._db, sql, entity.id, event):
                yield f"has a {event} that will never end"
        if entity.has(Drive) and not entity.has(Riding) and not column(self._db, sql, entity.id, DRIVE_EVENT):
            yield "has a drive that will never end"

    def _riders(self, entity: Entity) -> Iterator[str]:
        for place, identity in places_on(entity):
            rider = self._thing(identity) if identity else None
            if identity and (rider is None or rider.get(Riding) != place):
                yield f"keeps a seat for {identity}, which is not in it"
        if riding := entity.get(Riding):
            ridden = self._thing(riding.entity)
            if ridden is None or (riding, entity.id) not in places_on(ridden):
                yield f"is aboard {riding.entity}, which has no such seat for it"
            elif _shared_motion(entity) != _shared_motion(ridden):
                yield f"does not move with {riding.entity}, which it is aboard"
            if entity.has(Parked):
                yield "is parked, and still aboard"

    def _damage(self, entity: Entity, damage: Damage) -> Iterator[str]:
        sql = "SELECT ticks FROM events WHERE entity = ? AND kind = ?"
        if mending_ticks(entity) and not column(self._db, sql, entity.id, MENDING_EVENT):
            yield "is damaged, and will never mend as its design says"
        breakable = entity.get(Breakable)
        zones: list[str | None] = [zone.name for zone in breakable.zones] if breakable else []
        may_break = zones or ([None] if breakable else [])
        if Counter(blow.zone for blow in damage.broken) - Counter(may_break):
            yield "is broken twice over, or where it cannot break"
        if damage.knocked and not entity.has(Knockable):
            yield "is knocked over, and is not knockable"

    def _features(self, entity: Entity) -> Iterator[str]:
        if design := self._design(entity.blueprint):
            for name in sorted(stray_states(entity, design)):
                yield f"keeps a state for the feature {quoted(name)}, which its design does not have"
        uses = entity[FeaturesInUse].by_name.values() if entity.has(FeaturesInUse) else ()
        sql = "SELECT ticks FROM events WHERE entity = ? AND kind = ?"
        if any(use.back_at_ticks for use in uses) and not column(self._db, sql, entity.id, PARTS_EVENT):
            yield "has a feature in use, which will never go back as its design says"

    def _thing(self, identity: EntityId) -> Entity | None:
        row = self._db.execute(f"SELECT {ENTITY_COLUMNS} FROM entities WHERE id = ?", (identity,)).fetchone()
        return entity_from_row(row) if row else None

    def _programs(self, entity: Entity) -> Iterator[str]:
        processes = (entity.get(Computer) or Computer()).processes
        running = {(each.pid, entity.owner) for each in processes if each.state != State.STOPPED}
        if running != set(
            self._db.execute("SELECT pid, owner FROM programs WHERE machine = ?", (entity.id,))
        ):
            yield "lists other processes than those that it runs"

    def _goods(self, inventory: Inventory) -> Iterator[str]:
        for compartment in compartments(inventory).values():
            if len(compartment.items) > compartment.slots:
                yield "holds more stacks than it has slots"
            yield from self._stacks(compartment.items)

    def _stacks(self, stacks: Iterable[Item]) -> Iterator[str]:
        for stack in stacks:
            if not 1 <= stack.quantity <= stack.stack_limit:
                yield f"holds a stack of {stack.quantity}, where the limit is {stack.stack_limit}"
            self._scratch.execute("INSERT OR IGNORE INTO stacks VALUES (?)", (stack.id,))
            if not self._scratch.changes():
                yield f"holds a stack whose identity, {stack.id}, is not its own"

    def _read_design(self, blueprint: BlueprintId) -> Design | None:
        """None for one that is missing or unreadable, which is reported once and not for all built from it."""
        try:
            [text] = column(self._db, "SELECT definition FROM designs WHERE id = ?", blueprint)
            return Design(StoredDesign(definition_from_text(text, lambda _: ""), blueprint))
        except (ValueError, LookupError, TypeError):
            return None


def _shared_motion(entity: Entity) -> object:
    return entity.get(Drive), entity.get(Lap), entity.is_travelling


def _lap_faults(entity: Entity) -> Iterator[str]:
    if entity.has(Roam) and entity[Roam].centre is None:
        yield "roams, and has no habitat"
    if (lap := entity.get(Lap)) is None:
        return
    if not (entity.has(Route) or entity.has(Riding)):
        yield "is on a lap, and has no route"
    if entity.has(Journey) or entity.has(Course) or entity.has(Drive) or entity.has(Parked):
        yield "is on a lap, and is parked or moving in another way too"
    points = lap.waypoints
    if len(points) < 2 or evolve(points[0], ticks=lap.period_ticks) != points[-1] or points[0].ticks:
        yield "has a lap that does not end where it begins"
    if len(lap.approach) == 1 or any(
        a.ticks >= b.ticks for way in (points, lap.approach) for a, b in pairwise(way)
    ):
        yield "has a lap whose times are out of order"
    if any(max(abs(it.x), abs(it.z)) > 2 * WORLD_REACH_M for it in (*points, *lap.approach)):
        yield "reaches far outside the world"


def _is_within_reason(entity: Entity) -> bool:
    """Otherwise one wrong digit could make its chunks too many to list."""
    journey, sensor = entity.get(Journey), entity.get(Sensor)
    points = [entity.position, entity.transform_at(0).position]
    if entity.is_flying:
        points.append(flight_position(entity[Physics], flight_end_ticks(entity[Physics])))
    if drive := entity.get(Drive):
        if not (0 < drive.duration_seconds <= _LONGEST_LEG_S):
            return False
        points.append(entity.transform_at(motion_end_ticks(entity)).position)
    places = [(each.x, each.z) for each in points]
    places += [(each.x, each.z) for each in (journey.waypoints if journey else ())]
    is_in_reach = all(abs(metres) <= 2 * WORLD_REACH_M for place in places for metres in place)
    return is_in_reach and not (sensor and sensor.range_meters > SENSOR_RANGE_M.most)
