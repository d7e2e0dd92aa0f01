"""The readings that hang above a thing. One that changes steadily is written once, with its rate."""

from attrs import asdict, evolve

from protocol.actions import SetReadout
from protocol.components import Energy, Growth, Readout, ReadoutChange, Readouts
from protocol.gauges import given_value
from protocol.values import Permission
from world.core.entity import Entity
from world.core.outcome import Actor, Outcome, Refusal
from world.core.world import World
from world.designs.fields import about, check_number
from world.designs.limits import MAX_READOUTS, READOUT_VALUE
from world.designs.readouts import check_key, check_look, readout_from
from world.rules.authority import name_of, require_permission

_SOURCES = {"energy": Energy, "growth": Growth}


def set_readout(world: World, actor: Actor, action: SetReadout) -> Outcome:
    entity = world.entities.require(action.entity)
    require_permission(world, actor, entity, Permission.MODIFY)
    by_key = dict(entity[Readouts].by_key) if entity.has(Readouts) else {}
    readout = _changed(by_key.pop(action.key, None), action.readout, world.now)
    problems = [
        *check_key(action.key),
        *check_look(readout),
        *about("RatePerSecond", check_number(readout.rate_per_second, READOUT_VALUE)),
        *_check_source(world, entity, readout.source),
    ]
    if readout.text is not None or readout.value is not None or readout.source != "given":
        by_key[action.key] = readout
    if len(by_key) > MAX_READOUTS:
        problems.append(f"a thing shows at most {MAX_READOUTS} readings; take one down first")
    if problems:
        raise Refusal("\n".join(problems))
    shown = Readouts(dict(sorted(by_key.items())))
    world.entities.put(entity.having(shown) if by_key else entity.having(without=(Readouts,)))
    return Outcome()


def _changed(old: Readout | None, change: ReadoutChange, now: int) -> Readout:
    if old is not None and not change.clear:
        value = given_value(old, now)
        if value is not None:
            value = min(max(value, READOUT_VALUE.least), READOUT_VALUE.most)
        kept = asdict(evolve(old, value=value), filter=lambda field, _: field.name != "as_of_ticks")
        change = ReadoutChange(**kept | asdict(change, filter=lambda _, given: given is not None))
    return evolve(readout_from(change), as_of_ticks=now)


def _check_source(world: World, entity: Entity, source: str) -> list[str]:
    if source == "given" or (source in _SOURCES and entity.has(_SOURCES[source])):
        return []
    if source in (*_SOURCES, "health"):
        return [f"Source is {source}, and {name_of(world, entity)} has no {source} component"]
    return ["Source must be given, energy, growth or health"]
