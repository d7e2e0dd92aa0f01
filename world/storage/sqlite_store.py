"""The core's `Store`, in SQLite. Steps join one open transaction, so that a group of them costs one sync."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import numpy as np

from protocol.blueprints import BlueprintSummary
from protocol.components import Computer, Growth
from protocol.values import BlueprintId, ChunkId, EntityId, OwnerId, PlayerId, PromptId
from world.core.changes import Changes
from world.core.entity import Entity, Heft
from world.core.naturals import natural_address
from world.core.records import (
    Account,
    Agent,
    Claim,
    Event,
    Invite,
    Pad,
    Progress,
    Prompt,
    StoredDesign,
    WorldInfo,
)
from world.core.store import StoreError
from world.storage import claim_rows
from world.storage.account_rows import (
    account_where,
    accounts_where,
    invites_where,
    write_account,
    write_invite,
)
from world.storage.agent_rows import agents_where, write_agent
from world.storage.census_rows import CensusRows
from world.storage.database import Database
from world.storage.deliveries import FiledDelivery
from world.storage.design_list import DesignList
from world.storage.design_sizes import DesignSizes
from world.storage.disk_rows import DiskRows
from world.storage.journal_rows import JournalRows
from world.storage.machine_rows import MachineRows
from world.storage.prompt_rows import prompts_where, write_prompt
from world.storage.rows import (
    ENTITY_COLUMNS,
    WITH_THEIR_AGENTS,
    definition_from_text,
    definition_text,
    entity_from_row,
    entity_row,
    name_key,
)
from world.storage.steady_clock import Clocks, SteadyClock
from world.terrain.source import TerrainKind, TerrainSpec

_MOST_KNOWN_UNCLAIMED = 4_096
_ENTER = "INSERT OR IGNORE INTO presence VALUES (?, ?, ?)"
_LEAVE = "DELETE FROM presence WHERE chunk_x = ? AND chunk_z = ? AND entity = ?"


class SqliteStore:
    def __init__(self, path: Path | str, clocks: Clocks | None = None) -> None:
        self._db = Database(path)
        [stored_time] = self._db.rows("SELECT real_s, wall_s FROM progress") or [(0.0, None)]
        self._clock = SteadyClock(clocks or Clocks(), stored_time)
        self._entity_count: int = self._db.value("SELECT entity_count FROM progress") or 0
        self._design_list = DesignList(self._db)
        self._design_sizes = DesignSizes(self._db)
        self._unclaimed: set[ChunkId] = set()
        self.writes = 0
        self.machines = MachineRows(self._db)
        self.journal = JournalRows(self._db)
        self.disks = DiskRows(self._db)
        self.census = CensusRows(self._db)

    def close(self) -> None:
        """Whatever has not been committed is dropped."""
        self._db.close()

    @property
    def holds_a_world(self) -> bool:
        return bool(self._db.value("SELECT count(*) FROM world"))

    def found(self, info: WorldInfo) -> None:
        """Begins a world in an empty store. Like any write, it stands only once it is committed."""
        terrain = info.terrain
        self._db.change(
            "INSERT INTO world VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(info.planet_id, info.name, info.id_key, info.created_at.isoformat()),
            *(terrain.kind.value, terrain.seed, terrain.generator_version, terrain.grid),
        )
        self._db.change("INSERT INTO progress (ticks, speed, serial, entity_count) VALUES (0, 1, 0, 0)")

    def rename(self, name: str) -> None:
        self._db.change("UPDATE world SET name = ?", name)

    def info(self) -> WorldInfo:
        [(planet, name, id_key, created_at, kind, *terrain)] = self._db.rows("SELECT * FROM world")
        spec = TerrainSpec(TerrainKind(kind), *terrain)
        return WorldInfo(planet, name, spec, id_key, datetime.fromisoformat(created_at))

    def progress(self) -> Progress:
        return Progress(*self._db.rows("SELECT ticks, speed, serial FROM progress")[0])

    def real_s(self) -> float:
        return self._clock.real_s()

    def events(self) -> list[Event]:
        return [
            Event(*row) for row in self._db.rows("SELECT ticks, sequence, kind, entity, other FROM events")
        ]

    def entity(self, entity: EntityId) -> Entity | None:
        rows = self._db.rows(f"SELECT {ENTITY_COLUMNS} FROM entities WHERE id = ?", entity)
        return entity_from_row(rows[0]) if rows else None

    def owner_of(self, entity: EntityId) -> OwnerId | None:
        owner: OwnerId | None = self._db.value("SELECT owner FROM entities WHERE id = ?", entity)
        return owner

    def touching(self, chunk: ChunkId) -> list[EntityId]:
        return self._db.column(
            "SELECT entity FROM presence WHERE chunk_x = ? AND chunk_z = ?", chunk.x, chunk.z
        )

    def owned_by(self, owner: OwnerId) -> list[EntityId]:
        return self._db.column("SELECT id FROM entities WHERE owner = ?", owner)

    def owned_with(self, account: OwnerId, keys: Sequence[str]) -> list[EntityId]:
        has_any = " OR ".join(f"instr(components, ?{place})" for place in range(2, len(keys) + 2))
        sql = f"SELECT id FROM entities WHERE owner {WITH_THEIR_AGENTS} AND ({has_any}) ORDER BY id"
        return self._db.column(sql, account, *(f'"{key}":' for key in keys))

    def pieces_of(self, root: EntityId) -> list[EntityId]:
        return self._db.column("SELECT id FROM entities WHERE root = ? ORDER BY id", root)

    def count_entities(self, owner: OwnerId | None = None) -> int:
        if owner is None:
            return self._entity_count
        return self._tally_with_agents("owned", owner)

    def bytes_of_things(self, owner: OwnerId, free_bytes: int) -> int:
        sql = f"SELECT total(max(0, octet_length(components) - ?2)) FROM entities WHERE owner {WITH_THEIR_AGENTS}"
        return int(self._db.value(sql, owner, free_bytes))

    def heft_of_things(self, owner: OwnerId) -> int:
        sql = f"""SELECT total(components ->> '$.{Heft.key}.Bytes') FROM entities
                  WHERE owner {WITH_THEIR_AGENTS} AND instr(components, '"{Heft.key}":')"""
        return int(self._db.value(sql, owner))

    def built_from(self, blueprint: BlueprintId) -> list[EntityId]:
        return self._db.column("SELECT id FROM entities WHERE blueprint = ? ORDER BY id", blueprint)

    def holding_items_of(self, home: EntityId) -> list[EntityId]:
        sql = "SELECT id FROM entities WHERE instr(components, ?) ORDER BY id"
        return self._db.column(sql, f'"Home":"{home}"')

    def count_built_from(self, blueprint: BlueprintId) -> int:
        return self._tally("built", blueprint)

    def felled(self, chunk: ChunkId) -> dict[int, Growth | None]:
        sql = (
            "SELECT natural_index, sprouted_ticks, mature_ticks FROM felled WHERE chunk_x = ? AND chunk_z = ?"
        )
        rows = self._db.rows(sql, chunk.x, chunk.z)
        return {
            index: None if sprouted is None else Growth(sprouted, mature) for index, sprouted, mature in rows
        }

    def chunks_padded_by(self, holder: EntityId) -> list[ChunkId]:
        sql = "SELECT DISTINCT chunk_x, chunk_z FROM pads WHERE holder = ? ORDER BY 1, 2"
        return [ChunkId(*row) for row in self._db.rows(sql, holder)]

    def pads(self, chunk: ChunkId) -> tuple[Pad, ...]:
        sql = "SELECT serial, holder, points, heights_mm FROM pads WHERE chunk_x = ? AND chunk_z = ? ORDER BY serial"
        return tuple(
            Pad(serial, holder, np.frombuffer(points, "<u2"), np.frombuffer(heights, "<i4"))
            for serial, holder, points, heights in self._db.rows(sql, chunk.x, chunk.z)
        )

    def design(self, blueprint: BlueprintId) -> StoredDesign | None:
        rows = self._db.rows("SELECT definition, line FROM designs WHERE id = ?", blueprint)
        if not rows:
            return None
        [(text, line)] = rows
        return StoredDesign(definition_from_text(text, self._drawing), line)

    def newest_in_line(self, line: BlueprintId) -> BlueprintId | None:
        newest: BlueprintId | None = self._db.value(
            "SELECT id FROM designs WHERE line = ? ORDER BY version DESC LIMIT 1", line
        )
        return newest

    def versions_in_line(self, line: BlueprintId) -> list[tuple[BlueprintId, int, str]]:
        return self._db.rows("SELECT id, version, name FROM designs WHERE line = ? ORDER BY version", line)

    def includers(self, blueprint: BlueprintId) -> list[tuple[BlueprintId, OwnerId]]:
        sql = "SELECT id, creator FROM includes JOIN designs ON id = design WHERE included = ? ORDER BY id"
        return self._db.rows(sql, blueprint)

    def design_summaries(self) -> list[BlueprintSummary]:
        """By name, and a shipped design before any namesake, since clients take the first."""
        return self._design_list.every()

    def designs_named(self, name: str) -> list[BlueprintSummary]:
        return self._design_list.named(name)

    def count_designs(self, creator: OwnerId | None = None) -> int:
        return self._tally("lines", "") if creator is None else self._tally_with_agents("designed", creator)

    def designs_reach(self, account: OwnerId, most_bytes: int, but: BlueprintId | None = None) -> bool:
        return self._design_sizes.reach(account, most_bytes, but)

    def account(self, player: PlayerId) -> Account | None:
        return account_where(self._db, "id = ?", player)

    def account_named(self, login_name: str) -> Account | None:
        return account_where(self._db, "login_key = ?", name_key(login_name))

    def account_with_token(self, token_hash: bytes) -> Account | None:
        return account_where(self._db, "token_hash = ?", token_hash)

    def accounts_present(self) -> list[Account]:
        return accounts_where(self._db, "is_present ORDER BY id")

    def accounts(self) -> list[Account]:
        return accounts_where(self._db, "true ORDER BY login_key")

    def count_accounts(self) -> int:
        return int(self._db.value("SELECT count(*) FROM accounts"))

    def invite(self, code_hash: bytes) -> Invite | None:
        return next(iter(invites_where(self._db, "code_hash = ?", code_hash)), None)

    def invites(self) -> list[Invite]:
        return invites_where(self._db, "true")

    def agent(self, owner: OwnerId) -> Agent | None:
        return next(iter(agents_where(self._db, "owner = ?", owner)), None)

    def employer_of(self, owner: OwnerId) -> OwnerId | None:
        if not owner.startswith("agent:"):
            return None
        employer: OwnerId | None = self._db.value("SELECT employer FROM agents WHERE owner = ?", owner)
        return employer

    def agents(self, employer: OwnerId | None = None, name: str | None = None) -> list[Agent]:
        wanted = {"employer": employer, "name_key": name and name_key(name)}
        given = {column: value for column, value in wanted.items() if value is not None}
        condition = " AND ".join(["NOT is_dismissed", *(f"{column} = ?" for column in given)])
        return agents_where(self._db, condition, *given.values())

    def agents_ever_named(self, name: str) -> list[Agent]:
        return agents_where(self._db, "name_key = ?", name_key(name))

    def count_agents(self) -> int:
        return int(self._db.value("SELECT count(*) FROM agents WHERE NOT is_dismissed"))

    def claim(self, serial: int) -> Claim | None:
        return claim_rows.claim(self._db, serial)

    def claim_over(self, chunk: ChunkId) -> Claim | None:
        if chunk in self._unclaimed:
            return None
        claim = claim_rows.claim_over(self._db, chunk)
        if claim is None:
            if len(self._unclaimed) >= _MOST_KNOWN_UNCLAIMED:
                self._unclaimed.clear()
            self._unclaimed.add(chunk)
        return claim

    def claims_of(self, holder: OwnerId) -> list[Claim]:
        return claim_rows.claims_of(self._db, holder)

    def count_claimed(self, holder: OwnerId | None = None) -> tuple[int, int]:
        return claim_rows.count_claimed(self._db, holder)

    def prompt(self, prompt: PromptId) -> Prompt | None:
        return next(iter(prompts_where(self._db, "id", prompt)), None)

    def prompts_by(self, party: str) -> list[Prompt]:
        return prompts_where(self._db, "asker", party)

    def prompts_to(self, asked: OwnerId) -> list[Prompt]:
        return prompts_where(self._db, "asked", asked)

    def delivery(self, name: str) -> FiledDelivery:
        def count_in(things: int) -> None:
            self._entity_count += things
            self._design_list.note_all_changed()
            self.writes += 1

        return FiledDelivery(self._db, name, count_in)

    def write(self, changes: Changes) -> None:
        try:
            self._write(changes)
        except StoreError:
            raise
        except Exception as error:
            # Half a step may be in the transaction, so it must never be committed.
            raise StoreError(f"a change could not be written: {error!r}") from error
        self.writes += 1

    @contextmanager
    def all_or_none(self) -> Iterator[None]:
        entity_count, design_changes = self._entity_count, self._design_list.changes_noted
        try:
            with self._db.savepoint():
                yield
        except BaseException:
            self._entity_count = entity_count
            self._unclaimed.clear()
            self._design_sizes.forget()
            if self._design_list.changes_noted != design_changes:
                self._design_list.note_all_changed()
            raise

    def commit(self, progress: Progress) -> None:
        self._db.change(
            "UPDATE progress SET ticks = ?, speed = ?, serial = ?, entity_count = ?, real_s = ?, wall_s = ?",
            *(progress.ticks, progress.speed, progress.serial, self._entity_count, *self._clock.to_store()),
        )
        self._db.commit()

    def _write(self, changes: Changes) -> None:
        if is_unusual := changes.go_beyond_entities:
            self._write_before_entities(changes)
        for entity, (old, new) in changes.entities.items():
            self._write_entity(entity, old, new, changes)
        for (kind, entity), (_, event) in changes.events.items():
            row = "events", entity, kind
            if event is None:
                self._db.change_soon(row, "DELETE FROM events WHERE entity = ? AND kind = ?", entity, kind)
            else:
                sql = "REPLACE INTO events VALUES (?, ?, ?, ?, ?)"
                self._db.change_soon(row, sql, entity, kind, event.ticks, event.sequence, event.other)
        if is_unusual:
            self._write_after_entities(changes)

    def _write_before_entities(self, changes: Changes) -> None:
        for blueprint, (old_design, new_design) in changes.designs.items():
            if old_design is not None:
                self._delete_design(blueprint, old_design)
            if new_design is not None:
                self._insert_design(new_design)
        if changes.journal:
            self.journal.write(changes.journal)
        self.machines.write(changes.machines, lambda machine: self._owner_during(changes, machine))

    def _write_after_entities(self, changes: Changes) -> None:
        for chunk, (old_pads, new_pads) in changes.pads.items():
            self._write_pads(chunk, set(old_pads), set(new_pads))
        for claim in changes.claims.values():
            claim_rows.write_claim(self._db, claim)
            self._unclaimed.clear()
        for identity, prompt in changes.prompts.items():
            write_prompt(self._db, identity, prompt)
        for agent_id, agent in changes.agents.items():
            write_agent(self._db, agent_id, agent)
        for account in changes.accounts.values():
            write_account(self._db, account)
        for invite in changes.invites.values():
            write_invite(self._db, invite)
        for disk_id, (_, disk) in changes.disks.items():
            self.disks.write(disk_id, disk)

    def _owner_during(self, changes: Changes, entity: EntityId) -> OwnerId | None:
        old, new = changes.entities.get(entity, (None, None))
        return changed.owner if (changed := new or old) else self.owner_of(entity)

    def _write_natural(self, chunk: ChunkId, index: int, new: Entity | None) -> None:
        growth = new and new.get(Growth)
        if new is None or growth:
            ticks = (growth.start_time_ticks, growth.mature_time_ticks) if growth else (None, None)
            self._db.change("REPLACE INTO felled VALUES (?, ?, ?, ?, ?)", chunk.x, chunk.z, index, *ticks)
        else:
            sql = "DELETE FROM felled WHERE chunk_x = ? AND chunk_z = ? AND natural_index = ?"
            self._db.change(sql, chunk.x, chunk.z, index)

    def _write_entity(
        self, entity: EntityId, old: Entity | None, new: Entity | None, changes: Changes
    ) -> None:
        if address := natural_address(entity):
            self._write_natural(*address, new)
            return
        self._entity_count += (new is not None) - (old is not None)
        if new is None:
            if old and old.has(Computer):
                self.machines.delete(entity)
            self._db.change("DELETE FROM entities WHERE id = ?", entity)
        elif old is not None:
            sql = "UPDATE entities SET version = ?, components = ? WHERE id = ?"
            self._db.change_soon(("entities", entity), sql, new.version, new.components_json(), entity)
        else:
            self._db.change(
                f"""INSERT INTO entities ({ENTITY_COLUMNS}, blueprint, root) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                    ON CONFLICT (id) DO UPDATE SET version = excluded.version, components = excluded.components""",
                *entity_row(new),
            )
        old_chunks, new_chunks = changes.presence[entity]
        if old_chunks is new_chunks or old_chunks == new_chunks:
            return
        if not (old_chunks < new_chunks or (new and new.is_travelling)):
            self._db.change("DELETE FROM presence WHERE entity = ?", entity)
            old_chunks = frozenset()
        for sql, chunks in ((_LEAVE, old_chunks - new_chunks), (_ENTER, new_chunks - old_chunks)):
            for chunk in chunks:
                self._db.change_soon(("presence", chunk.x, chunk.z, entity), sql, chunk.x, chunk.z, entity)

    def _write_pads(self, chunk: ChunkId, old: set[Pad], new: set[Pad]) -> None:
        for pad in old - new:
            self._db.change("DELETE FROM pads WHERE serial = ?", pad.serial)
        for pad in new - old:
            self._db.change(
                "INSERT INTO pads VALUES (?, ?, ?, ?, ?, ?)",
                *(pad.serial, chunk.x, chunk.z, pad.holder),
                *(pad.points.astype("<u2").tobytes(), pad.heights_mm.astype("<i4").tobytes()),
            )

    def _insert_design(self, stored: StoredDesign) -> None:
        design, text = stored.definition, definition_text(stored.definition)
        self._design_list.note_changed(stored.line)
        self._design_sizes.note_written(text, *(material.svg for material in design.visual.materials))
        self._db.change(
            "INSERT INTO designs VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(design.id, stored.line, design.version, design.creator, design.name, design.entity_type),
            *(design.visual.part_count, text),
        )
        for include in design.includes:
            self._db.change("INSERT OR IGNORE INTO includes VALUES (?, ?)", include.blueprint, design.id)
        for material in design.visual.materials:
            self._db.change("INSERT OR IGNORE INTO materials VALUES (?, ?)", material.id, material.svg)
            self._db.change("INSERT OR IGNORE INTO material_uses VALUES (?, ?)", material.id, design.id)

    def _delete_design(self, blueprint: BlueprintId, stored: StoredDesign) -> None:
        self._design_list.note_changed(stored.line)
        self._db.change("DELETE FROM designs WHERE id = ?", blueprint)
        for include in stored.definition.includes:
            self._db.change(
                "DELETE FROM includes WHERE included = ? AND design = ?", include.blueprint, blueprint
            )
        for material in stored.definition.visual.materials:
            self._db.change(
                "DELETE FROM material_uses WHERE material = ? AND design = ?", material.id, blueprint
            )
            self._db.change(
                "DELETE FROM materials WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM material_uses WHERE material = ?1)",
                material.id,
            )

    def _tally(self, kind: str, subject: str) -> int:
        return self._db.value("SELECT count FROM tallies WHERE kind = ? AND subject = ?", kind, subject) or 0

    def _tally_with_agents(self, kind: str, owner: OwnerId) -> int:
        sql = f"SELECT sum(count) FROM tallies WHERE subject {WITH_THEIR_AGENTS} AND kind = ?2"
        return self._db.value(sql, owner, kind) or 0

    def _drawing(self, material: str) -> str:
        return str(self._db.value("SELECT svg FROM materials WHERE id = ?", material))
