"""Who watches which chunk, and telling them what changed there."""

from collections import defaultdict
from typing import Any

from protocol.messages import ChunkSnapshot, EntityDelta, ServerMessage
from protocol.values import ChunkId, EntityId
from world._sending import tell_each
from world.core.changes import News
from world.core.world import World
from world.server.framing import message_frame
from world.server.prop_sight import PropSight
from world.server.session import Session


class Streaming:
    def __init__(self, world: World) -> None:
        self._world = world
        self._watchers: dict[ChunkId, set[Session]] = {}
        self.props = PropSight(world)

    def watch(self, session: Session, chunk: ChunkId) -> None:
        """Only for when all news has been published.

        Otherwise a thing built before the snapshot and removed after it would add up to no news at all,
        and stay with this watcher for ever.
        """
        session.tell(self._snapshot(chunk))
        session.watching.add(chunk)
        self._watchers.setdefault(chunk, set()).add(session)
        self._world.regions.watch(chunk)

    def unwatch(self, session: Session, chunk: ChunkId) -> None:
        session.watching.remove(chunk)
        self._watchers[chunk].remove(session)
        if not self._watchers[chunk]:
            del self._watchers[chunk]
        self._world.regions.unwatch(chunk)

    def publish(self, news: News) -> None:
        self.props.catch_up()
        if not (self._watchers and (news.entities or news.regraded)):
            return
        updated: defaultdict[ChunkId, list[Any]] = defaultdict(list)
        destroyed: defaultdict[ChunkId, list[EntityId]] = defaultdict(list)
        departed: defaultdict[ChunkId, list[EntityId]] = defaultdict(list)
        for entity, (old, new) in news.entities.items():
            was_in, is_in = old and old.streamed_with, new and new.streamed_with
            if new and is_in in self._watchers:
                updated[is_in].append(new.json)
            if was_in != is_in and was_in in self._watchers:
                (departed if is_in else destroyed)[was_in].append(entity)

        for chunk in updated | destroyed:
            self._tell_watchers(chunk, EntityDelta(chunk, tuple(updated[chunk]), tuple(destroyed[chunk])))
        # After every arrival, so that whoever watches both sides of a border keeps sight of a thing.
        for chunk, entities in departed.items():
            self._tell_watchers(chunk, EntityDelta(chunk, (), tuple(entities)))
        for chunk in sorted(news.regraded):
            if chunk in self._watchers:
                self._tell_watchers(chunk, self._snapshot(chunk))

    def _snapshot(self, chunk: ChunkId) -> ChunkSnapshot:
        # Fragments of JSON stand in for the wire's types.
        entities: Any = tuple(entity.json for entity in self._world.entities.streamed_with(chunk))
        ground = self._world.ground.of(chunk)
        heightmap: Any = ground.json
        return ChunkSnapshot(chunk, ground.dominant_biome, heightmap, entities)

    def _tell_watchers(self, chunk: ChunkId, message: ServerMessage) -> None:
        tell_each(self._watchers[chunk], message_frame(message))
