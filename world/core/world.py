"""A world: its state, and the one way in which that state changes.

Everything here is synchronous. Time comes in through `advance`, and requests through `perform`.
"""

import hashlib
import logging
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from typing import Any

import numpy as np
from attrs import define, evolve, frozen
from numpy.typing import NDArray

from protocol.actions import Action
from protocol.values import WORLD_OWNER, AgentId, ChunkId, EntityId, OwnerId, PromptId
from world._drive import Hulls
from world._entity import maker
from world._flight import Flights
from world._schedule import Schedule
from world._spatial import Space
from world._sweep import Sweeper
from world.core.area import Area
from world.core.bulk import ALWAYS_ALLOWED, Bulk
from world.core.catalogue import Catalogue
from world.core.changes import Changes, Disturbance, News
from world.core.computing import ERRAND_EVENT, SCRIPT_EVENTS, MachineChanges, Scripts
from world.core.entities import Entities
from world.core.entity import Entity
from world.core.ground import Ground
from world.core.journal import Entry, Kind, Retention
from world.core.journalling import Witness, keep_needed_designs, may_hold_deeds
from world.core.outcome import Actor, Outcome, Refusal
from world.core.props import Props
from world.core.records import Account, Agent, Claim, Event, Invite, Progress, Prompt, Speech
from world.core.regions import Regions, chunks_of
from world.core.searches import Searches
from world.core.store import Store, StoreError
from world.terrain.kinds import make_terrain

log = logging.getLogger(__name__)

# One motion ending can disturb another, and so on. Whatever is left after this many rounds stands as it is.
_MOST_ROUNDS_OF_LISTENING = 64


EventHandler = Callable[["World", Entity, Event], None]


@frozen
class EventRule:
    happen: EventHandler
    abandon: EventHandler | None = None
    """Leaves the entity at rest when `happen` has failed."""


@frozen
class Rulebook:
    actions: Mapping[type[Action], Callable[["World", Actor, Any], Outcome]]
    events: Mapping[str, EventRule]
    alarms: Mapping[str, Callable[["World", Event], None]]
    """Events about something that is not in the world: a prompt, or a tree that has gone."""
    listeners: Sequence[Callable[["World", Disturbance], None]]
    """Told within the same step, in order."""
    farewells: Sequence[Callable[["World", Entity], None]] = ()
    """Told of each thing as it is removed, whichever rule or order removes it."""


@frozen
class Quotas:
    """For an account and its agents together."""

    things: int = 10_000
    designs: int = 1_000
    claimed_chunks: int = 64
    agents: int = 8
    processes: int = 256
    file_bytes: int = 64 << 20
    """Of files written on their machines, and of those machines' `store`s."""
    lua_bytes: int = 64 << 20
    lua_share: float = 0.2
    """Of one processor."""
    thing_bytes: int = 20 << 20
    """Of its things' components, beyond 2 KiB each."""
    part_bytes: int = 128 << 20
    """Of memory for its things' parts, by estimate, beyond 24 KiB each."""
    design_bytes: int = 64 << 20


@define
class Counters:
    events_processed: int = 0
    events_failed: int = 0
    actions_failed: int = 0
    batteries_emptied: int = 0
    grown_to_maturity: int = 0
    lua_executions: int = 0
    lua_errors: int = 0
    thoughts: int = 0


class _Step:
    """A generator would cost three times as much, on every action and event."""

    __slots__ = ("_doer", "_end", "_serial")

    def __init__(
        self,
        end: Callable[[OwnerId | None, int, BaseException | None], None],
        doer: OwnerId | None,
        serial: int,
    ) -> None:
        self._end, self._doer, self._serial = end, doer, serial

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, raised: BaseException | None, _traceback: object) -> None:
        self._end(self._doer, self._serial, raised)


class World:
    def __init__(
        self,
        store: Store,
        rulebook: Rulebook,
        wall_time: Callable[[], datetime],
        quotas: Quotas | None,
        scripts: Callable[["World"], Scripts],
    ) -> None:
        self.store = store
        self.info = store.info()
        self.wall_time = wall_time
        self.quotas = quotas
        self.retention: Retention | None = None
        """Only a server knows it, so nothing else prunes the journal."""
        self.counters = Counters()
        self.outside_brains: dict[str, Callable[[AgentId], None]] = {}
        """By name. Each is told when an agent's thought is due, and only takes note of it."""
        self._rulebook = rulebook
        self._committed = store.progress()
        self.now, self.speed, self._serial = (
            self._committed.ticks,
            self._committed.speed,
            self._committed.serial,
        )
        self._has_uncommitted = False
        self._changes = changes = Changes()
        self._news = News()
        self._group: Changes | None = None
        self._woken: dict[EntityId, None] = {}
        self._bulk = Bulk(store)

        self.before_loading: Callable[[], None] | None = None
        """Called before a kernel has another chunk filled. It may raise, to call off work that has run too long."""

        self.terrain = make_terrain(self.info.terrain)
        self.regions = Regions(lambda: self.now)
        self.space = Space(self._load_ground, self._load_solids)
        self.sweeper = Sweeper(self.space)
        self.searches = Searches()
        self.flights = Flights(self.space)
        self.hulls = Hulls(self.space)
        self.catalogue = Catalogue(store, changes)
        self.schedule = Schedule(store.events(), changes.events, self.next_serial, maker(Event))
        self.ground = Ground(self.terrain, store, self.space, changes, self.regions.used)
        self.props = Props(store.disks, self.space, changes)
        self.entities: Entities = Entities(
            self.terrain,
            store,
            self.catalogue,
            self.ground,
            self.space,
            changes,
            self.regions.used,
            self.next_serial,
        )
        self.scripts = scripts(self)

    @property
    def machines(self) -> MachineChanges:
        """Where a step records what it does to programs, errands, files and logs."""
        return self._changes.machines

    @property
    def is_within_script(self) -> bool:
        return self._group is not None

    def perform(self, actor: Actor, action: Action) -> Outcome:
        """Carries out an action whole, or changes nothing and says why. Only a `StoreError` escapes.

        Scripts that it wakes run before it returns, so that the outcome can carry what they ask.
        """
        rule = self._rulebook.actions.get(type(action))
        if rule is None:
            return Outcome(error=f"this server does not offer {action.tag}")
        self._woken.clear()
        try:
            with self.step(actor.owner):
                outcome = rule(self, actor, action)
                if self.quotas and not isinstance(action, ALWAYS_ALLOWED):
                    self._bulk.require_room(self._changes, self.quotas.thing_bytes)
            return self._after_scripts(actor, outcome) if self._woken else outcome
        except Refusal as refusal:
            return Outcome(error=str(refusal))
        except StoreError:
            raise
        except Exception:
            log.exception("%s failed, and was undone", action.tag)
            self.counters.actions_failed += 1
            return Outcome(error=f"{action.tag} failed through a fault in the server; nothing was changed")

    def advance(self, ticks: int, most_events: int | None = None) -> bool:
        """Moves the clock to `ticks` through the events on the way. False if it paused at `most_events`."""
        happened = 0
        while (event := self.schedule.first()) and event.ticks <= ticks:
            if happened == most_events:
                return False
            self.now = max(self.now, event.ticks)
            self._happen(event)
            happened += 1
        self.now = max(self.now, ticks)
        return True

    def step(self, doer: OwnerId | None = None) -> AbstractContextManager[None, None]:
        """Changes made within are written together, or undone together if anything is raised.

        Whatever of them a rollback could undo goes into the journal as `doer`'s.
        """
        return _Step(self._end_step, doer, self._serial)

    @contextmanager
    def growing_step(self) -> Iterator[None]:
        """For what is no action, but can make a thing larger. Raises `Refusal` if that passes its owner's quota."""
        with self.step():
            yield
            if self.quotas:
                self._bulk.require_room(self._changes, self.quotas.thing_bytes)

    def overgrown(self) -> list[Entity]:
        """The things that have grown so far in this step, past their owners' quota."""
        return self._bulk.overgrown(self._changes, self.quotas.thing_bytes) if self.quotas else []

    @contextmanager
    def script_event(self) -> Iterator[None]:
        """Steps within see each other as any steps do, but are all undone if anything is raised."""
        serial, group = self._serial, Changes()
        self._group = group
        try:
            with self.store.all_or_none():
                yield
        except StoreError:
            raise
        except BaseException:
            self._changes.absorb(group)
            self._undo(serial)
            self._changes.clear()
            raise
        finally:
            self._group = None
        self._make_known(group)

    def commit(self, *, even_the_time: bool = False) -> None:
        """Returns once every step so far is on disk. Time in which nothing happened is not worth a write."""
        progress = Progress(self.now, self.speed, self._serial)
        if self._has_uncommitted or self.speed != self._committed.speed or even_the_time:
            if self.retention:
                self.store.journal.prune(self.retention, self.store.real_s())
            self.store.commit(progress)
            self._committed, self._has_uncommitted = progress, False
        self.release_idle_regions()

    def release_idle_regions(self) -> None:
        """Only for between steps, when the store has been told of every change."""
        for region in self.regions.take_expired():
            for chunk in chunks_of(region):
                self._release(chunk)
        for chunk in self.regions.surplus(self.ground.loaded):
            self._release(chunk)

    def take_news(self) -> News:
        """What has changed since this was last called. None of it may be sent until after `commit`."""
        news, self._news = self._news, News()
        return news

    def announce(
        self, delivered: Sequence[Entity], solid: Sequence[Area], is_felt: Callable[[Area], bool]
    ) -> None:
        """Ends a step within a `script_event`, counting things that went straight to the store as built in it.

        Listeners would load all that is under an area, so they hear only of those that something may feel.
        """
        assert self._group is not None
        for thing in delivered:
            self._group.entities.note(thing.id, None, thing)
            # Undoing needs to know only which designs to forget.
            self._group.designs.note(thing.blueprint, None, None)
        self._has_uncommitted = True
        disturbance = self._changes.disturbance
        disturbance.areas = list(filter(is_felt, [*disturbance.areas, *solid]))

    def disturb(self, areas: Sequence[Area]) -> None:
        """Has the listeners told of these areas, in place of those that the step has noted so far."""
        self._changes.disturbance.areas = list(areas)

    def note_written(self) -> None:
        """For what went straight to the store, outside any step."""
        self._has_uncommitted = True

    def remove(self, entity: EntityId) -> None:
        self.schedule.cancel_each((*self._rulebook.events, ERRAND_EVENT), entity)
        gone = self.entities.existing(entity)
        self._changes.designs_held[gone.blueprint] = self.entities.design(gone)
        self.entities.remove(entity)
        for farewell in self._rulebook.farewells:
            farewell(self, gone)

    def put_account(self, account: Account) -> None:
        self._changes.accounts[account.id] = account

    def put_invite(self, invite: Invite) -> None:
        self._changes.invites[invite.code_hash] = invite

    def put_agent(self, identity: AgentId, agent: Agent | None) -> None:
        self._changes.agents[identity] = agent

    def is_new_body(self, entity: EntityId) -> bool:
        """Whether this step has made it somebody's body, which the store has yet to hear."""
        changes = self._changes
        return any(it.body == entity for it in changes.accounts.values()) or any(
            it and it.body == entity for it in changes.agents.values()
        )

    def put_claim(self, claim: Claim) -> None:
        self._changes.claims[claim.serial] = claim

    def put_prompt(self, identity: PromptId, prompt: Prompt | None) -> None:
        self._changes.prompts[identity] = prompt

    def note_deed(self, actor: Actor, kind: Kind, thing: Entity, key: str) -> None:
        """For what somebody answers for, though it may come about in an event or in another's action."""
        if actor.owner and actor.owner != WORLD_OWNER:
            is_scripted = actor.machine is not None
            Witness(self.store, self._changes, actor.owner, is_scripted, self._serial, self.now).note(
                kind, thing, key
            )

    def forget(self, entry: Entry) -> None:
        self._changes.journal[entry.number] = None

    def say(self, speech: Speech) -> None:
        self._changes.speech[self.next_serial()] = speech

    def next_serial(self) -> int:
        self._serial += 1
        return self._serial

    def new_id(self) -> str:
        digest = hashlib.blake2b(
            self.next_serial().to_bytes(8), key=self.info.id_key, digest_size=16
        ).digest()
        return str(uuid.UUID(bytes=digest, version=4))

    def _release(self, chunk: ChunkId) -> None:
        self.entities.depopulate(chunk)
        self.props.depopulate(chunk)
        self.ground.forget(chunk)
        self.space.forget(chunk.x, chunk.z)

    def _load_ground(self, chunk_x: int, chunk_z: int) -> NDArray[np.int32]:
        return self.ground.of(ChunkId(chunk_x, chunk_z)).heights_mm

    def _load_solids(self, chunk_x: int, chunk_z: int) -> None:
        if self.before_loading:
            self.before_loading()
        chunk = ChunkId(chunk_x, chunk_z)
        self.entities.populate(chunk)
        self.props.populate(chunk)

    def _end_step(self, doer: OwnerId | None, serial: int, raised: BaseException | None) -> None:
        try:
            if raised is None:
                self._finish_step(doer, serial)
            elif not isinstance(raised, StoreError):
                self._undo(serial)
        finally:
            self._changes.clear()

    def _finish_step(self, doer: OwnerId | None, serial: int) -> None:
        try:
            self._tell_listeners()
            if self._changes:
                self._note_in_journal(doer, serial)
                self._publish()
        except StoreError:
            raise
        except BaseException:
            self._undo(serial)
            raise

    def _tell_listeners(self) -> None:
        for _ in range(_MOST_ROUNDS_OF_LISTENING):
            disturbance = self._changes.disturbance
            if not disturbance:
                return
            self._changes.disturbance = Disturbance()
            for listener in self._rulebook.listeners:
                listener(self, disturbance)

    def _note_in_journal(self, doer: OwnerId | None, serial: int) -> None:
        changes = self._changes
        if doer and doer != WORLD_OWNER and may_hold_deeds(changes):
            Witness(self.store, changes, doer, self.is_within_script, serial, self.now).note_deeds()
        if changes.designs:
            keep_needed_designs(self.store, changes)

    def _publish(self) -> None:
        if self._changes.need_storing:
            self.store.write(self._changes)
            self._has_uncommitted = True
        if self._group is None:
            self._make_known(self._changes)
        else:
            self._group.absorb(self._changes)

    def _undo(self, serial: int) -> None:
        for part in (self.catalogue, self.schedule, self.props, self.ground, self.entities):
            part.undo()
        self._serial = serial

    def _make_known(self, changes: Changes) -> None:
        self._news.add(changes)
        for entity, (old, new) in changes.entities.items():
            if new is None and old is not None and old.has_processes:
                self.scripts.release(entity)
        for (machine, pid), program in changes.machines.programs.items():
            if program is None:
                self.scripts.release(machine, pid)
        for errand in changes.machines.errands.values():
            if errand and errand.ticks <= self.now:
                self._woken[errand.machine] = None

    def _after_scripts(self, actor: Actor, outcome: Outcome) -> Outcome:
        asked_before = set(self._news.prompts)
        self.scripts.run_soon(list(self._woken))
        for prompt in self._news.prompts.values():
            if prompt.to == actor.owner and prompt.id not in asked_before:
                outcome = evolve(outcome, prompt=prompt.snapshot(self.now))
        return evolve(outcome, entity=outcome.entity and self.entities.get(outcome.entity.id))

    def _happen(self, event: Event) -> None:
        if event.kind in SCRIPT_EVENTS:
            self.scripts.happen(event.kind, event.entity)
            self.counters.events_processed += 1
            return
        rule = self._rulebook.events.get(event.kind)

        def about_entity(handle: EventHandler) -> Callable[[], None]:
            return lambda: handle(self, self.entities.existing(event.entity), event)

        happen = about_entity(rule.happen) if rule else lambda: self._rulebook.alarms[event.kind](self, event)
        if self._try_event(event, happen):
            self.counters.events_processed += 1
            return
        self.counters.events_failed += 1
        if not (rule and rule.abandon and self._try_event(event, about_entity(rule.abandon))):
            self._try_event(event, lambda: None)

    def _try_event(self, event: Event, handle: Callable[[], None]) -> bool:
        try:
            with self.step():
                self.schedule.cancel(event.kind, event.entity)
                handle()
        except StoreError:
            raise
        except Exception:
            log.exception("the %s event of %s failed, and was undone", event.kind, event.entity)
            return False
        return True
