"""`world_look` and `world_list`."""

import enum
import math
from collections import Counter
from typing import Any

import numpy as np
from attrs import astuple, frozen

from protocol.breaking import Breakable, Damage, parts_gone
from protocol.codec import to_plain
from protocol.components import PartState, Visual
from protocol.limits import (
    CHUNK_SIZE_M,
    HEIGHTMAP_SPACING_M,
    HIGHEST_Y_M,
    LOWEST_Y_M,
    TICKS_PER_SECOND,
    WORLD_REACH_M,
)
from protocol.rooms import title_of
from protocol.values import ChunkId, PersistenceClass, WorldPosition
from world.core.area import Area
from world.core.entity import Entity, Parked
from world.core.outcome import Refusal
from world.core.rooms import place_of
from world.core.world import World
from world.designs.limits import COORDINATE_M, Bounds
from world.designs.words import word
from world.rules.authority import login_name, owner_of, permissions
from world.rules.standing import compass_point
from world.terrain.source import BIOMES
from world.tools.buildings import Near, buildings_listed, buildings_mapped, buildings_near
from world.tools.describing import bearing_deg, news, point, summary, underfoot, whereabouts
from world.tools.kit import Away, Reply, Run, Visit
from world.tools.surroundings import things_near
from world.workshop.maps import MapScene, MapThing, draw_map

HEIGHT_M = Bounds(LOWEST_Y_M, HIGHEST_Y_M)
OFFSET = Bounds(0, 1_000_000)
MOST_LISTED = 30
_MOST_IN_WORDS = 8
_MOST_MAPPED = 600
_MAP_POINTS = 129
_PAGE = 50
_MOST_TRIES = 3
_STILL_HERE_M = 1.0


@frozen
class Look:
    range: float = word("Metres.", 32.0, Bounds(4, 128))
    x: float | None = word("With z, looks at another place instead of round you.", None, COORDINATE_M)
    z: float | None = word("Metres north.", None, COORDINATE_M)
    type: str | None = word("Lists only this type, such as house. Trees and rocks are listed only so.", None)
    map: bool = word("Whether to draw the map.", True)


class Listable(enum.StrEnum):
    DESIGNS = "designs"
    MY_THINGS = "myThings"
    PLAYERS = "players"
    AGENTS = "agents"
    METRICS = "metrics"


@frozen
class List:
    what: Listable = word("What to list.")
    search: str = word("For designs: part of a name or a type.", "", most=64)
    offset: int = word(f"How many to skip. A reply has {_PAGE}.", 0, OFFSET)


def look(visit: Visit, asked: Look) -> Run:
    """Start here. Says where you are and what you are standing on, lists the things nearby with their ids, and
    draws a map with north at the top. Also gives waiting prompts and chat. x is east, y up and z north, in metres.
    You are given a body at the spawn if you have none."""
    world = visit.world
    if (asked.x is None) != (asked.z is None):
        raise Refusal("give both x and z to look at another place, or neither to look round you")
    # The body can be sent elsewhere, or demolished, while its surroundings are measured.
    body, here = _viewpoint(visit, asked)
    for _ in range(_MOST_TRIES):
        buildings = yield from buildings_near(world, here, asked.range)
        measured_from, measured = here, (yield from things_near(world, here, asked.range))
        body, here = _viewpoint(visit, asked)
        if math.dist(astuple(here), astuple(measured_from)) <= _STILL_HERE_M:
            break
    near = [
        (metres, entity)
        for metres, identity in measured
        if (entity := world.entities.get(identity))
        and not entity.has(Parked)
        and identity != (body and body.id)
    ]
    in_range = [(metres, entity) for metres, entity in near if metres <= asked.range]
    wanted = [
        (metres, entity)
        for metres, entity in in_range
        if (
            entity.entity_type == asked.type.lower()
            if asked.type
            else entity.persistence is not PersistenceClass.NATURAL
        )
    ]
    things = [
        {"number": number, "distance": round(metres, 1), "direction": _direction(world, here, entity)}
        | summary(world, entity)
        for number, (metres, entity) in enumerate(wanted[:MOST_LISTED], 1)
    ]
    data: dict[str, Any] = {
        "world": world.info.name,
        **(
            whereabouts(world, body) | {"holding": summary(world, body).get("holds", [])}
            if body
            else {"position": point(here), "standingOn": underfoot(world, here)}
        ),
        "ground": _ground(visit, here),
        "things": things,
        "counts": dict(Counter(entity.entity_type for _, entity in in_range).most_common(MOST_LISTED)),
    }
    if inside := place_of(world, body) if body else None:
        data["room"] = {
            "name": inside.room.name,
            "title": title_of(inside.room),
            "building": inside.building.id,
        }
    if listed := buildings_listed(buildings, here, asked.range):
        data["buildings"] = listed
    reply = {"words": _in_words(data, asked.range, body is not None), **data}
    if not asked.map:
        return Reply(reply | news(visit))
    labels = {str(thing["entity"]): str(thing["number"]) for thing in things}
    mapped = sorted((entity for _, entity in near), key=lambda entity: entity.id not in labels)[:_MOST_MAPPED]
    png = yield Away(draw_map, (_scene(world, here, asked.range, mapped, buildings, labels, body),))
    # Chat is told only once, so it is taken when nothing more can fail.
    return Reply(reply | news(visit), {"The map. North is up, and its numbers are those of `things`.": png})


def list_of(visit: Visit, asked: List) -> Reply:
    """Lists the designs that anybody can build, the things that you own, who is here, or the server's counts
    and clock."""
    world, page = visit.world, slice(asked.offset, asked.offset + _PAGE)
    if asked.what == Listable.METRICS:
        return Reply(
            {
                "metrics": to_plain(visit.company.metrics()),
                "speed": world.speed,
                "clockSeconds": world.now / TICKS_PER_SECOND,
            }
        )
    if asked.what == Listable.MY_THINGS:
        owned = world.store.owned_by(visit.require_token())
        total, entries = len(owned), [summary(world, world.entities.existing(each)) for each in owned[page]]
    elif asked.what == Listable.DESIGNS:
        sought = asked.search.casefold()
        found = [
            each
            for each in world.store.design_summaries()
            if sought in f"{each.name} {each.entity_type}".casefold()
        ]
        total, entries = (
            len(found),
            [
                {
                    "id": each.id,
                    "name": each.name,
                    "type": each.entity_type,
                    "version": each.version,
                    "parts": each.part_count,
                    "by": login_name(world, each.creator) or each.creator,
                }
                for each in found[page]
            ],
        )
    else:
        listed = visit.company.players() if asked.what == Listable.PLAYERS else visit.company.agents()
        total, entries = len(listed), [to_plain(each) for each in listed[page]]
    on_offer = {"brains": list(visit.company.brains())} if asked.what == Listable.AGENTS else {}
    return Reply({asked.what.value: entries, "total": total, **on_offer})


def _viewpoint(visit: Visit, asked: Look) -> tuple[Entity | None, WorldPosition]:
    world = visit.world
    if asked.x is None and visit.actor.owner:
        body = visit.body()
        return body, body.transform_at(world.now).position
    spawn = world.terrain.spawn
    x, z = (spawn.x, spawn.z) if asked.x is None or asked.z is None else (asked.x, asked.z)
    return None, WorldPosition(x, world.space.ground(x, z), z)


def _direction(world: World, here: WorldPosition, entity: Entity) -> str:
    at = entity.transform_at(world.now).position
    return compass_point(at.x - here.x, at.z - here.z)


def _biome_at(world: World, x: float, z: float) -> int:
    row, column = (round(metres % CHUNK_SIZE_M / HEIGHTMAP_SPACING_M) for metres in (z, x))
    return int(world.ground.of(ChunkId.containing(x, z)).natural.biomes[row, column])


def _ground(visit: Visit, at: WorldPosition) -> dict[str, Any]:
    world, chunk = visit.world, ChunkId.containing(at.x, at.z)
    holder = owner_of(world, chunk)
    return {
        "height": round(world.space.ground(at.x, at.z), 3),
        "biome": BIOMES[_biome_at(world, at.x, at.z)].lower(),
        "chunk": {"x": chunk.x, "z": chunk.z},
        "heldBy": holder and (login_name(world, holder) or holder),
        "youMay": str(permissions(world, visit.actor, chunk)),
    }


def _in_words(data: dict[str, Any], range_m: float, is_there: bool) -> str:
    at, on, ground = data["position"], data["standingOn"], data["ground"]
    footing = f"part {on['part']!r} of {on['name']!r}" if on["what"] == "part" else on["what"]
    footing = repr(on["name"]) if on["what"] in ("carrier", "building") else footing
    land = f"land held by {ground['heldBy']!r}" if ground["heldBy"] else "free land"
    where = (
        f"x {at['x']:.1f}, y {at['y']:.1f}, z {at['z']:.1f}, on {footing}, in {ground['biome']}, on {land}"
    )
    nearest = [
        f"{each['owner' if each.get('person') else 'name']!r} "
        + (f"{each['distance']:g} m {each['direction']}" if each["distance"] else "here")
        for each in data["things"][:_MOST_IN_WORDS]
    ]
    counts = ", ".join(f"{count} {kind}" for kind, count in data["counts"].items()) or (
        "only buildings" if "buildings" in data else "nothing"
    )
    sentences = [f"You are {'at' if is_there else 'looking at'} {where}.", f"Within {range_m:g} m: {counts}."]
    if room := data.get("room"):
        sentences.insert(1, f"You are in the room {room['title']!r}; world_describe_place gives its exits.")
    if aboard := data.get("aboard"):
        sentences.insert(1, f"You are aboard it as a {aboard['as']}; world_leave gets off.")
    free = [f"{each['name']!r} ({how})" for each in data["things"] if (how := _how_boarded(each))]
    buildings = [
        f"{each['label']} {each['name']!r} "
        + (f"{each['distance']:g} m {each['direction']}" if each["distance"] else "here")
        for each in data.get("buildings", ())[:_MOST_IN_WORDS]
    ]
    for heading, listed in (
        ("Nearest", nearest),
        ("Free to board", free[:_MOST_IN_WORDS]),
        ("Fixed buildings, which have no ids", buildings),
    ):
        if listed:
            sentences.append(f"{heading}: {'; '.join(listed)}.")
    return " ".join(sentences)


def _how_boarded(thing: dict[str, Any]) -> str | None:
    if "ride" in thing and not thing["ride"]["taken"]:
        return str(thing["ride"]["as"])
    return "seat" if any(not seat["taken"] for seat in thing.get("seats", ())) else None


def _scene(
    world: World,
    here: WorldPosition,
    range_m: float,
    things: list[Entity],
    buildings: Near,
    labels: dict[str, str],
    body: Entity | None,
) -> MapScene:
    offsets = np.linspace(-range_m, range_m, _MAP_POINTS)
    xs, zs = np.clip(np.meshgrid(here.x + offsets, here.z + offsets), -WORLD_REACH_M, WORLD_REACH_M)
    heights = world.space.drape(np.column_stack((xs.ravel(), zs.ravel()))).reshape(xs.shape)
    biomes = np.zeros(xs.shape, np.uint8)
    rows, columns = (np.rint(metres % CHUNK_SIZE_M / HEIGHTMAP_SPACING_M).astype(int) for metres in (zs, xs))
    for chunk in Area(xs.min(), zs.min(), xs.max(), zs.max()).chunks():
        inside = (xs // CHUNK_SIZE_M == chunk.x) & (zs // CHUNK_SIZE_M == chunk.z)
        biomes[inside] = world.ground.of(chunk).natural.biomes[rows[inside], columns[inside]]
    drawn = tuple(
        MapThing(
            world.entities.design(entity).definition.visual,
            entity.transform_at(world.now),
            entity[Visual].scale,
            _part_states(entity),
            labels.get(entity.id),
        )
        for entity in things
    ) + tuple(buildings_mapped(buildings, range_m))
    return MapScene(
        here, range_m, heights, biomes, drawn, bearing_deg(world, body) if body else None, world.now
    )


def _part_states(entity: Entity) -> dict[str, PartState]:
    """A map leaves out what has broken away."""
    damage = entity.get(Damage)
    gone = parts_gone(entity[Breakable], damage) if damage and damage.broken else ()
    return {**entity[Visual].parts, **dict.fromkeys(gone, PartState(visible=False))}
