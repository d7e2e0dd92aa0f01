"""The format of `world.sqlite`, and the way from each released format to the next."""

from collections.abc import Callable, Sequence

import apsw

from world.core.store import StoreError

APPLICATION_ID = int.from_bytes(b"StWd")

Migration = Callable[[apsw.Connection], object]

_FIRST_FORMAT = """
CREATE TABLE world (
    planet_id TEXT NOT NULL, name TEXT NOT NULL, id_key BLOB NOT NULL, created_at TEXT NOT NULL,
    terrain TEXT NOT NULL, seed INTEGER NOT NULL, generator_version INTEGER NOT NULL, grid BLOB
) STRICT;
-- Apart from `world`, so that a commit never rewrites the grid.
CREATE TABLE progress (
    ticks INTEGER NOT NULL, speed INTEGER NOT NULL, serial INTEGER NOT NULL, entity_count INTEGER NOT NULL
) STRICT;
CREATE TABLE accounts (
    id TEXT PRIMARY KEY, login_key TEXT NOT NULL UNIQUE, login_name TEXT NOT NULL, display_name TEXT NOT NULL,
    token_hash BLOB NOT NULL UNIQUE, body TEXT, has_had_purse INTEGER NOT NULL, is_present INTEGER NOT NULL
) STRICT;
CREATE INDEX accounts_present ON accounts (id) WHERE is_present;

CREATE TABLE designs (
    id TEXT PRIMARY KEY, line TEXT NOT NULL, version INTEGER NOT NULL, creator TEXT NOT NULL,
    name TEXT NOT NULL, entity_type TEXT NOT NULL, part_count INTEGER NOT NULL, definition TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX designs_by_line ON designs (line, version);
CREATE INDEX designs_by_creator ON designs (creator);
CREATE TABLE includes (included TEXT, design TEXT, PRIMARY KEY (included, design)) STRICT, WITHOUT ROWID;
CREATE TABLE materials (id TEXT PRIMARY KEY, svg TEXT NOT NULL) STRICT;
CREATE TABLE material_uses (material TEXT, design TEXT, PRIMARY KEY (material, design)) STRICT, WITHOUT ROWID;

CREATE TABLE entities (
    id TEXT PRIMARY KEY, type TEXT NOT NULL, owner TEXT NOT NULL, persistence TEXT NOT NULL,
    blueprint TEXT NOT NULL, root TEXT, version INTEGER NOT NULL, components TEXT NOT NULL
) STRICT;
CREATE INDEX entities_by_owner ON entities (owner);
CREATE INDEX entities_by_blueprint ON entities (blueprint);
CREATE INDEX entities_by_root ON entities (root) WHERE root IS NOT NULL;
-- A row for every chunk that an entity or its motion touches.
CREATE TABLE presence (
    chunk_x INTEGER, chunk_z INTEGER, entity TEXT, PRIMARY KEY (chunk_x, chunk_z, entity)
) STRICT, WITHOUT ROWID;
CREATE INDEX presence_by_entity ON presence (entity);
CREATE TABLE events (
    entity TEXT, kind TEXT, ticks INTEGER NOT NULL, sequence INTEGER NOT NULL, other TEXT,
    PRIMARY KEY (entity, kind)
) STRICT, WITHOUT ROWID;

-- The ticks are null until a tree sprouts, and the row goes when it is mature.
CREATE TABLE felled (
    chunk_x INTEGER, chunk_z INTEGER, natural_index INTEGER, sprouted_ticks INTEGER, mature_ticks INTEGER,
    PRIMARY KEY (chunk_x, chunk_z, natural_index)
) STRICT, WITHOUT ROWID;
-- `points` are little-endian uint16 and `heights_mm` little-endian int32.
CREATE TABLE pads (
    serial INTEGER PRIMARY KEY, chunk_x INTEGER NOT NULL, chunk_z INTEGER NOT NULL, holder TEXT NOT NULL,
    points BLOB NOT NULL, heights_mm BLOB NOT NULL
) STRICT;
CREATE INDEX pads_by_chunk ON pads (chunk_x, chunk_z);
CREATE INDEX pads_by_holder ON pads (holder);

CREATE TABLE claims (
    serial INTEGER PRIMARY KEY, holder TEXT NOT NULL, chunk_count INTEGER NOT NULL, record TEXT NOT NULL
) STRICT;
CREATE INDEX claims_by_holder ON claims (holder);
CREATE TABLE claimed (
    chunk_x INTEGER, chunk_z INTEGER, claim INTEGER NOT NULL, PRIMARY KEY (chunk_x, chunk_z)
) STRICT, WITHOUT ROWID;
CREATE INDEX claimed_by_claim ON claimed (claim);
CREATE TABLE prompts (id TEXT PRIMARY KEY, asker TEXT NOT NULL, asked TEXT NOT NULL, record TEXT NOT NULL) STRICT;
CREATE INDEX prompts_by_asker ON prompts (asker);
CREATE INDEX prompts_by_asked ON prompts (asked);
"""

_MACHINES = """
-- `listens` is the names of events with a space before and after each, or null until the program has run.
CREATE TABLE programs (
    machine TEXT, pid INTEGER, owner TEXT NOT NULL, listens TEXT, failures INTEGER NOT NULL,
    resumes_ticks INTEGER NOT NULL, PRIMARY KEY (machine, pid)
) STRICT, WITHOUT ROWID;
CREATE INDEX programs_by_owner ON programs (owner);
CREATE TABLE errands (
    machine TEXT, pid INTEGER, key TEXT, ticks INTEGER NOT NULL, serial INTEGER NOT NULL, event TEXT NOT NULL,
    arguments TEXT NOT NULL, sender TEXT NOT NULL, attempts INTEGER NOT NULL, PRIMARY KEY (machine, pid, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX errands_in_order ON errands (machine, ticks, serial);
CREATE TABLE notes (machine TEXT, shelf TEXT, key TEXT, text TEXT NOT NULL, PRIMARY KEY (machine, shelf, key)) STRICT;
CREATE TABLE logs (
    machine TEXT, number INTEGER, ticks INTEGER NOT NULL, pid INTEGER NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (machine, number)
) STRICT, WITHOUT ROWID;
"""

_AGENTS = """
CREATE TABLE agents (
    owner TEXT PRIMARY KEY, employer TEXT NOT NULL, name_key TEXT NOT NULL, is_dismissed INTEGER NOT NULL,
    record TEXT NOT NULL
) STRICT;
CREATE INDEX agents_by_employer ON agents (employer);
CREATE INDEX agents_by_name ON agents (name_key);
"""

_OPERATING = """
ALTER TABLE progress ADD COLUMN real_s REAL NOT NULL DEFAULT 0;
-- What the wall clock read when `real_s` was stored.
ALTER TABLE progress ADD COLUMN wall_s REAL;
ALTER TABLE accounts ADD COLUMN is_operator INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN is_banned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN is_muted INTEGER NOT NULL DEFAULT 0;
CREATE TABLE invites (code_hash BLOB PRIMARY KEY, uses_left INTEGER NOT NULL, expires_s REAL NOT NULL) STRICT;

-- The bytes of written files and of `store`s, on all of an owner's machines.
CREATE TABLE file_bytes (owner TEXT PRIMARY KEY, bytes INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO file_bytes SELECT owner, sum(octet_length(text)) FROM notes JOIN entities ON id = machine
    WHERE shelf IN ('files', 'store') GROUP BY owner;

CREATE TABLE journal (
    number INTEGER PRIMARY KEY, real_s REAL NOT NULL, serial INTEGER NOT NULL, actor TEXT NOT NULL,
    account TEXT NOT NULL, concerns TEXT NOT NULL, is_scripted INTEGER NOT NULL, kind TEXT NOT NULL,
    subject TEXT NOT NULL, key TEXT NOT NULL, bytes INTEGER NOT NULL, deed TEXT NOT NULL
) STRICT;
CREATE INDEX journal_by_account ON journal (account, concerns);
CREATE INDEX journal_by_subject ON journal (subject, key);
-- The designs that an entry's demolished things were built from.
CREATE TABLE journal_designs (entry INTEGER, blueprint TEXT, PRIMARY KEY (entry, blueprint)) STRICT, WITHOUT ROWID;
CREATE INDEX journal_designs_by_blueprint ON journal_designs (blueprint);
-- `dropped_s` is the time of the latest entry that retention has dropped. Older worlds kept none before time 0.
CREATE TABLE journal_shares (
    account TEXT, concerns TEXT, bytes INTEGER NOT NULL, dropped_s REAL, PRIMARY KEY (account, concerns)
) STRICT, WITHOUT ROWID;
INSERT INTO journal_shares SELECT 'player:' || id, 'player:' || id, 0, 0 FROM accounts;
CREATE TRIGGER journal_grows AFTER INSERT ON journal BEGIN
    INSERT INTO journal_shares VALUES (new.account, new.concerns, new.bytes, NULL)
        ON CONFLICT DO UPDATE SET bytes = bytes + new.bytes;
END;
CREATE TRIGGER journal_shrinks AFTER DELETE ON journal BEGIN
    UPDATE journal_shares SET bytes = bytes - old.bytes WHERE account = old.account AND concerns = old.concerns;
    DELETE FROM journal_designs WHERE entry = old.number;
END;

-- Counts that would take longer as a world grew: the things that an owner has `owned`, those `built` from a design,
-- the versions that a creator has `designed`, and the world's `lines` of designs. None of the columns behind them
-- is ever updated.
CREATE TABLE tallies (
    kind TEXT, subject TEXT, count INTEGER NOT NULL, PRIMARY KEY (kind, subject)
) STRICT, WITHOUT ROWID;
INSERT INTO tallies SELECT 'owned', owner, count(*) FROM entities GROUP BY owner
    UNION ALL SELECT 'built', blueprint, count(*) FROM entities GROUP BY blueprint
    UNION ALL SELECT 'designed', creator, count(*) FROM designs GROUP BY creator
    UNION ALL SELECT 'lines', '', count(DISTINCT line) FROM designs HAVING count(*);
CREATE TRIGGER thing_comes AFTER INSERT ON entities BEGIN
    INSERT INTO tallies VALUES ('owned', new.owner, 1), ('built', new.blueprint, 1)
        ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER thing_goes AFTER DELETE ON entities BEGIN
    UPDATE tallies SET count = count - 1 WHERE kind = 'owned' AND subject = old.owner;
    UPDATE tallies SET count = count - 1 WHERE kind = 'built' AND subject = old.blueprint;
END;
CREATE TRIGGER design_comes AFTER INSERT ON designs BEGIN
    INSERT INTO tallies VALUES ('designed', new.creator, 1) ON CONFLICT DO UPDATE SET count = count + 1;
    INSERT INTO tallies SELECT 'lines', '', 1
        WHERE NOT EXISTS (SELECT 1 FROM designs WHERE line = new.line AND version != new.version)
        ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER design_goes AFTER DELETE ON designs BEGIN
    UPDATE tallies SET count = count - 1 WHERE kind = 'designed' AND subject = old.creator;
    UPDATE tallies SET count = count - 1 WHERE kind = 'lines' AND subject = ''
        AND NOT EXISTS (SELECT 1 FROM designs WHERE line = old.line);
END;
CREATE TRIGGER tally_ends AFTER UPDATE ON tallies WHEN new.count = 0 BEGIN
    DELETE FROM tallies WHERE kind = new.kind AND subject = new.subject;
END;
"""

_DISKS = """
CREATE TABLE disks (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;
CREATE TABLE disk_traces (disk TEXT PRIMARY KEY, traces TEXT NOT NULL) STRICT;
CREATE TABLE disk_files (
    disk TEXT, path TEXT, digest TEXT NOT NULL, PRIMARY KEY (disk, path)
) STRICT, WITHOUT ROWID;
CREATE INDEX disk_files_by_digest ON disk_files (digest, disk);
-- By SHA-256. Files are put here one at a time before their disk is added, so an interruption can leave some unused.
CREATE TABLE disk_data (digest TEXT PRIMARY KEY, data BLOB NOT NULL) STRICT;
CREATE TABLE props (
    disk TEXT NOT NULL, number INTEGER NOT NULL, x REAL NOT NULL, z REAL NOT NULL, sight_m REAL NOT NULL,
    west REAL NOT NULL, south REAL NOT NULL, east REAL NOT NULL, north REAL NOT NULL,
    snapshot TEXT NOT NULL, shape TEXT NOT NULL, PRIMARY KEY (disk, number)
) STRICT;
"""

MIGRATIONS: Sequence[Migration] = (
    lambda db: db.execute(_FIRST_FORMAT),
    lambda db: db.execute(_MACHINES),
    lambda db: db.execute(_AGENTS),
    lambda db: db.execute(_OPERATING),
    lambda db: db.execute(_DISKS),
)
"""Entry n takes format n to format n + 1, and format 0 is an empty file. A released entry never changes."""


def format_of(db: apsw.Connection, migrations: Sequence[Migration] = MIGRATIONS) -> int:
    """The file's format. One that is not ours, or is newer than this program, is refused untouched."""
    version: int = db.pragma("user_version")
    is_empty = db.execute("SELECT count(*) FROM sqlite_schema").get == 0
    if not is_empty and db.pragma("application_id") != APPLICATION_ID:
        raise StoreError(f"{db.filename} is a database, but not a Stillworld world")
    if version > len(migrations):
        raise StoreError(
            f"{db.filename} is in format {version}, and this Stillworld reads up to format {len(migrations)}; "
            "upgrade Stillworld"
        )
    return version


def migrate(db: apsw.Connection, migrations: Sequence[Migration] = MIGRATIONS) -> None:
    """Brings a file up to the latest format in one transaction, so that a failure leaves it as it was."""
    pending = migrations[format_of(db, migrations) :]
    if not pending:
        return
    with db:
        for migration in pending:
            migration(db)
        db.pragma("application_id", APPLICATION_ID)
        db.pragma("user_version", len(migrations))
