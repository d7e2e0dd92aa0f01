"""What a client has pieced together from its frames is what the rows say of the chunks that it watches."""

from functools import lru_cache

import numpy as np
import orjson

from protocol.values import ChunkId
from tests.simulation.picture import Violation
from tests.support import reference
from world.core.laps import chunks_streaming

SENT = {
    *("transform", "visual", "movement", "journey", "physics", "sensor", "computer"),
    *("script", "inventory", "energy", "interactable", "readouts", "group", "growth"),
    *("rideable", "seats", "riding", "drive"),
    *("motions", "proximity"),
    *("breakable", "knockable", "damage"),
    "feature_overrides",
    "lying",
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
            self.entities[entity["Id"]] = entity
            self.homes.setdefault(entity["Id"], set()).add(chunk)
            if entity["PersistenceClass"] == "Natural":
                self._land_matched.pop(chunk, None)
        for removed in message.get("Removed", ()):
            if chunk in self.homes.get(removed, ()):
                if self.entities[removed]["PersistenceClass"] == "Natural":
                    self._land_matched.pop(chunk, None)
                self._leave(removed, chunk)

    def _leave(self, identity, chunk):
        self.homes[identity].remove(chunk)
        if not self.homes[identity]:
            del self.entities[identity], self.homes[identity]

    def forget(self, chunk):
        self.heights.pop(chunk, None)
        self._land_matched.pop(chunk, None)
        for identity in [identity for identity, home in self.homes.items() if chunk in home]:
            self._leave(identity, chunk)

    def check(self, picture, watched):
        if self.heights.keys() != watched:
            raise Violation(
                "watchers", f"{sorted(watched)} are watched, and {sorted(self.heights)} were sent"
            )
        props = map(orjson.loads, picture.props)
        if self.props != {each["Id"]: each for each in props if any(_sees(chunk, each) for chunk in watched)}:
            raise Violation("watchers", f"the props {sorted(self.props)} are seen from {sorted(watched)}")
        seen = {i: each for i, each in self.entities.items() if each["PersistenceClass"] != "Natural"}
        there = [t for t in picture.things.values() if chunks_streaming(t.entity) & watched]
        for thing in there:
            homes = chunks_streaming(thing.entity) & watched if thing.get("lap") else {thing.entity.chunk}
            if seen.pop(thing.id, None) != _as_sent(thing) or self.homes[thing.id] != homes:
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
            if chunk in self.homes[identity] and entity["PersistenceClass"] == "Natural"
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
