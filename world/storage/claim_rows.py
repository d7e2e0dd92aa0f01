"""Claims on land, as rows."""

from functools import lru_cache

import orjson

from protocol.codec import encode, from_plain
from protocol.values import ChunkId, OwnerId
from world.core.records import Claim
from world.storage.database import Database
from world.storage.rows import WITH_THEIR_AGENTS


def claim(db: Database, serial: int) -> Claim | None:
    record = db.value("SELECT record FROM claims WHERE serial = ?", serial)
    return None if record is None else _read(record)


def claim_over(db: Database, chunk: ChunkId) -> Claim | None:
    sql = "SELECT record FROM claimed JOIN claims ON serial = claim WHERE chunk_x = ? AND chunk_z = ?"
    record = db.value(sql, chunk.x, chunk.z)
    return None if record is None else _read(record)


def claims_of(db: Database, holder: OwnerId) -> list[Claim]:
    sql = f"SELECT record FROM claims WHERE holder {WITH_THEIR_AGENTS} ORDER BY serial"
    return list(map(_read, db.column(sql, holder)))


def count_claimed(db: Database, holder: OwnerId | None) -> tuple[int, int]:
    sql = "SELECT count(*), total(chunk_count) FROM claims"
    [(claims, chunks)] = (
        db.rows(sql) if holder is None else db.rows(f"{sql} WHERE holder {WITH_THEIR_AGENTS}", holder)
    )
    return claims, int(chunks)


def write_claim(db: Database, claim: Claim) -> None:
    db.change("DELETE FROM claimed WHERE claim = ?", claim.serial)
    if not claim.chunks:
        db.change("DELETE FROM claims WHERE serial = ?", claim.serial)
        return
    record = encode(claim).decode()
    db.change(
        "REPLACE INTO claims VALUES (?, ?, ?, ?)", claim.serial, claim.holder, len(claim.chunks), record
    )
    for chunk in claim.chunks:
        db.change("INSERT INTO claimed VALUES (?, ?, ?)", chunk.x, chunk.z, claim.serial)


@lru_cache(maxsize=256)
def _read(record: str) -> Claim:
    return from_plain(orjson.loads(record), Claim, strict=False)
