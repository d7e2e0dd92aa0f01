"""Agents as rows."""

import orjson

from protocol.codec import encode, from_plain
from protocol.values import AgentId, agent_owner
from world.core.records import Agent
from world.storage.database import Database
from world.storage.rows import name_key


def agents_where(db: Database, condition: str, *values: str) -> list[Agent]:
    records = db.column(f"SELECT record FROM agents WHERE {condition} ORDER BY rowid", *values)
    return [from_plain(orjson.loads(record), Agent, strict=False) for record in records]


def write_agent(db: Database, identity: AgentId, agent: Agent | None) -> None:
    if agent is None:
        db.change("DELETE FROM agents WHERE owner = ?", agent_owner(identity))
        return
    db.change(
        """INSERT INTO agents VALUES (?, ?, ?, ?, ?)
           ON CONFLICT (owner) DO UPDATE SET is_dismissed = excluded.is_dismissed, record = excluded.record""",
        *(agent.owner, agent.employer, name_key(agent.name), agent.is_dismissed, encode(agent).decode()),
    )
