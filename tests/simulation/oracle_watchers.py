"""What a client has pieced together from its frames is what the rows say of the chunks that it watches."""

from functools import lru_cache

import numpy as np
import orjson

from protocol.values import ChunkId
from tests.simulation.picture import Violation
from tests.support import reference

SENT = {
    *("transform", "visual", "movement", "journey", "physics", "sensor", "computer"),
    *("script", "inventory", "energy", "interactable", "readouts", "group", "growth"),
    *("rideable", "seats", "riding", "drive"),
    *("motions", "proximity"),
    *("route", "roam", "lap"),
}


class Mirror:
    """As docs/protocol.md tells a client to keep one."""

    def __init__(self):
        self.heights, self.entities, self.homes = {}, {}, {}
        self.props, self._land_matched = {}, {}

    def hear(self, message):
        if message["type"] == "prop_delta":
            self.props = {i: each for i, each in self.props.items() if i not in message["Removed"]}
            self.props |= {each["Id"]: each for each in message["Added"]}
        if message["type"] not in ("chunk_snapshot", "entity_delta"):
            return
        chunk = ChunkId(message["Chunk"]["X"], message["Chunk"]["Z"])
        if message["type"] == "chunk_snapshot":
            self.forget(chunk)
            self.heights[chunk] = np.array(message["Heightmap"]["Heights"])
        for entity in (*message.get("Entities", ()), *message.get("Updated", ())):
            self.entities[entity["Id"]], self.homes[entity["Id"]] = entity, chunk
            if entity["PersistenceClass"] == "Natural":
                self._land_matched.pop(chunk, None)
        for removed in message.get("Removed", ()):
            if self.homes.get(removed) == chunk:
                del self.homes[removed]
                if self.entities.pop(removed)["PersistenceClass"] == "Natural":
                    self._land_matched.pop(chunk, None)

    def forget(self, chunk):
        self.heights.pop(chunk, None)
        self._land_matched.pop(chunk, None)
        for identity in [identity for identity, home in self.homes.items() if home == chunk]:
            del self.entities[identity], self.homes[identity]

    def check(self, picture, watched):
        if self.heights.keys() != watched:
            raise Violation(
                "watchers", f"{sorted(watched)} are watched, and {sorted(self.heights)} were sent"
            )
        props = map(orjson.loads, picture.props)
        if self.props != {each["Id"]: each for each in props if any(_sees(chunk, each) for chunk in watched)}:
            raise Violation("watchers", f"the props {sorted(self.props)} are seen from {sorted(watched)}")
        seen = {i: each for i, each in self.entities.items() if each["PersistenceClass"] != "Natural"}
        there = [t for t in picture.things.values() if t.entity.chunk in watched and not t.get("parked")]
        for thing in there:
            if seen.pop(thing.id, None) != _as_sent(thing) or self.homes[thing.id] != thing.entity.chunk:
                raise Violation("watchers", f"{_as_sent(thing)} is seen as {self.entities.get(thing.id)}")
        if seen:
            raise Violation("watchers", f"{sorted(seen)} are seen, and are not there")
        for chunk in watched:
            if self._land_matched.get(chunk) != (picture.pads, picture.felled):
                self._check_land(picture, chunk)
                self._land_matched[chunk] = picture.pads, picture.felled

    def _check_land(self, picture, chunk):
        if not np.array_equal(self.heights[chunk], picture.heights_of(chunk).ravel() / 1000):
            raise Violation("watchers", f"the ground of {chunk} is seen wrongly")
        seen = {
            identity: entity["Components"]
            for identity, entity in self.entities.items()
            if self.homes[identity] == chunk and entity["PersistenceClass"] == "Natural"
        }
        there = picture.naturals_in(chunk)
        if {i: "growth" in each for i, each in seen.items()} != {i: is_sapling for i, _, is_sapling in there}:
            raise Violation("watchers", f"the woods of {chunk} are seen wrongly")
        if there:
            x, z, y = np.array([(n.x, n.z, seen[i]["transform"]["Position"]["Y"]) for i, n, _ in there]).T
            if (off := np.abs(reference.ground(picture, x, z) - y)).max() > 1e-6:
                raise Violation("watchers", f"{there[off.argmax()]} is seen {off.max()} m off the ground")


def _sees(chunk, prop):
    along = ((prop["Position"]["X"], chunk.x), (prop["Position"]["Z"], chunk.z))
    return np.hypot(*(max(abs(m - 128 * index - 64) - 64, 0) for m, index in along)) <= prop["VisibleM"]


@lru_cache(maxsize=1024)
def _as_sent(thing):
    identity, kind, owner, persistence, version, components = thing.row
    return {
        "Id": identity,
        "Type": kind,
        "Owner": owner,
        "PersistenceClass": persistence,
        "Version": version,
        "Components": {key: part for key, part in orjson.loads(components).items() if key in SENT},
    }
