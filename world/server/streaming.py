"""Who watches which chunk, and telling them what changed there."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from protocol.messages import ChunkSnapshot
from protocol.routes import Lap
from protocol.values import ChunkId, EntityId
from world._chunks import shared
from world._sending import tell_each
from world.core.changes import News
from world.core.entity import Entity
from world.core.laps import chunks_streaming
from world.core.world import World
from world.server.address_watches import AddressWatches
from world.server.framing import delta_frame, message_frame
from world.server.prop_sight import PropSight
from world.server.session import Session


class Streaming:
    def __init__(self, world: World, most_for_an_address: int | None = None) -> None:
        self._world = world
        self.by_address = AddressWatches(most_for_an_address)
        self._watchers: dict[ChunkId, set[Session]] = {}
        self.props = PropSight(world)

    def watch(self, session: Session, chunk: ChunkId) -> None:
        """Only for when all news has been published.

        Otherwise a thing built before the snapshot and removed after it would add up to no news at all,
        and stay with this watcher for ever.
        """
        session.tell(self._snapshot(chunk))
        session.watching.add(chunk)
        self._watchers.setdefault(shared(chunk), set()).add(session)
        self._world.regions.watch(chunk)
        self.by_address.add(session.address, chunk)

    def unwatch(self, session: Session, chunk: ChunkId) -> None:
        session.watching.remove(chunk)
        self._watchers[chunk].remove(session)
        if not self._watchers[chunk]:
            del self._watchers[chunk]
        self._world.regions.unwatch(chunk)
        self.by_address.remove(session.address, chunk)

    def restate_laps(self, session: Session, left: Iterable[ChunkId]) -> None:
        """For a client that keeps a thing under the chunk where it last heard of it, and so has just dropped it.

        As with `watch`, all news must have been published.
        """
        lapping = {
            it.id: it for chunk in left for it in self._world.entities.streamed_with(chunk) if it.has(Lap)
        }
        updated: defaultdict[ChunkId, list[Entity]] = defaultdict(list)
        for entity in lapping.values():
            if still_in := chunks_streaming(entity) & session.watching:
                updated[min(still_in)].append(entity)
        for chunk, entities in updated.items():
            tell_each({session}, delta_frame(chunk, [entity.json for entity in entities], ()))

    def publish(self, news: News) -> None:
        self.props.catch_up()
        if not (self._watchers and (news.entities or news.regraded)):
            return
        updated: defaultdict[ChunkId, list[Entity]] = defaultdict(list)
        destroyed: defaultdict[ChunkId, list[EntityId]] = defaultdict(list)
        departed: defaultdict[ChunkId, list[EntityId]] = defaultdict(list)
        for entity, (old, new) in news.entities.items():
            if (old and old.has(Lap)) or (new and new.has(Lap)):
                were_in, are_in = chunks_streaming(old), chunks_streaming(new)
                for chunk in sorted(filter(self._watchers.__contains__, were_in | are_in)):
                    if new and chunk in are_in:
                        updated[chunk].append(new)
                    else:
                        (departed if are_in else destroyed)[chunk].append(entity)
                continue
            was_in, is_in = old and old.streamed_with, new and new.streamed_with
            if new and is_in:
                updated[is_in].append(new)
            if was_in and was_in is not is_in and was_in != is_in:
                (departed if is_in else destroyed)[was_in].append(entity)

        for chunk, entities in updated.items():
            self._tell_delta(chunk, entities, destroyed.pop(chunk, ()) if destroyed else ())
        # After every arrival, so that whoever watches both sides of a border keeps sight of a thing.
        for chunk, removed in (*destroyed.items(), *departed.items()):
            self._tell_delta(chunk, (), removed)
        for chunk in sorted(news.regraded):
            if chunk in self._watchers:
                tell_each(self._watchers[chunk], message_frame(self._snapshot(chunk)))

    def _snapshot(self, chunk: ChunkId) -> ChunkSnapshot:
        # Fragments of JSON stand in for the wire's types.
        entities: Any = tuple(entity.json for entity in self._world.entities.streamed_with(chunk))
        ground = self._world.ground.of(chunk)
        heightmap: Any = ground.json
        return ChunkSnapshot(chunk, ground.dominant_biome, heightmap, entities)

    def _tell_delta(self, chunk: ChunkId, updated: Sequence[Entity], removed: Sequence[EntityId]) -> None:
        if watchers := self._watchers.get(chunk):
            tell_each(watchers, delta_frame(chunk, [entity.json for entity in updated], removed))
