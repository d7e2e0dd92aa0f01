"""The invariants that SQL can judge alone: each is some words, and a query for the rows that break it."""

from collections.abc import Iterable, Iterator

import apsw

from protocol.limits import SIMULATION_SPEEDS
from protocol.values import WORLD_OWNER
from world.assembly import RULEBOOK
from world.core.computing import SCRIPT_EVENTS, Shelf
from world.rules.prompts import EXPIRY_ALARM
from world.rules.woods import GROWN_EVENT


def _one_of(values: Iterable[str]) -> str:
    return f"({', '.join(map(apsw.format_sql_value, values))})"


def _is_nobody(owner: str) -> str:
    return f"""{owner} != '{WORLD_OWNER}' AND {owner} NOT IN (SELECT owner FROM agents)
               AND {owner} NOT IN (SELECT 'player:' || id FROM accounts)"""


_NO_THING = "NOT IN (SELECT id FROM entities)"
_NO_DESIGN = "NOT IN (SELECT id FROM designs)"
_NOT_HANDED_OUT = "> (SELECT serial FROM progress)"
_EVENTS_OF_THINGS = _one_of(set(RULEBOOK.events) - {GROWN_EVENT})
_ALL_EVENTS = _one_of([*RULEBOOK.events, *RULEBOOK.alarms, *SCRIPT_EVENTS])

_BREACHES = {
    "the table {} has {} rows, not 1": """
        SELECT 'world', count(*) FROM world HAVING count(*) != 1
        UNION ALL SELECT 'progress', count(*) FROM progress HAVING count(*) != 1""",
    "the clock is impossible: {} ticks at speed {}, and {} real seconds": f"""
        SELECT ticks, speed, real_s FROM progress
        WHERE ticks < 0 OR speed NOT IN {SIMULATION_SPEEDS} OR max(abs(real_s), abs(ifnull(wall_s, 0))) > 1e15""",
    "the world counts {} things, and holds {}": """
        SELECT entity_count, (SELECT count(*) FROM entities) AS held FROM progress WHERE entity_count != held""",
    "thing {} is built from design {}, which is missing": f"""
        SELECT id, blueprint FROM entities WHERE blueprint {_NO_DESIGN}""",
    "thing {} belongs to {}, who is missing": f"""
        SELECT id, owner FROM entities WHERE {_is_nobody("owner")}""",
    "thing {} is a piece of {}, which is not the root of a composite": """
        SELECT id, root FROM entities AS piece WHERE root IS NOT NULL
        AND NOT EXISTS (SELECT 1 FROM entities WHERE id = piece.root AND root = id)""",
    "chunk ({}, {}) lists thing {}, which is missing": f"SELECT * FROM presence WHERE entity {_NO_THING}",
    "the event of {} is of the unknown kind {}": f"""
        SELECT entity, kind FROM events WHERE kind NOT IN {_ALL_EVENTS}""",
    "the {} event is for thing {}, which is missing": f"""
        SELECT kind, entity FROM events WHERE kind IN {_EVENTS_OF_THINGS} AND entity {_NO_THING}""",
    "prompt {} will never expire": f"""
        SELECT id FROM prompts WHERE id NOT IN (SELECT entity FROM events WHERE kind = '{EXPIRY_ALARM}')""",
    "the {} has the serial {}, which has not been handed out": f"""
        SELECT kind || ' event of ' || entity, sequence FROM events WHERE sequence {_NOT_HANDED_OUT}
        UNION ALL SELECT 'errand of ' || machine, serial FROM errands WHERE serial {_NOT_HANDED_OUT}
        UNION ALL SELECT 'pad of ' || holder, serial FROM pads WHERE serial {_NOT_HANDED_OUT}
        UNION ALL SELECT 'claim of ' || holder, serial FROM claims WHERE serial {_NOT_HANDED_OUT}""",
    "design {} was made by {}, who is missing": f"""
        SELECT id, creator FROM designs WHERE {_is_nobody("creator")}""",
    "design {1} includes design {0}, and one of them is missing": f"""
        SELECT * FROM includes WHERE included {_NO_DESIGN} OR design {_NO_DESIGN}""",
    "design {1} wears material {0}, and one of them is missing": f"""
        SELECT * FROM material_uses WHERE material NOT IN (SELECT id FROM materials) OR design {_NO_DESIGN}""",
    "material {} is worn by no design": """
        SELECT id FROM materials WHERE id NOT IN (SELECT material FROM material_uses)""",
    "claim {} is held by {}, who is missing": f"""
        SELECT serial, holder FROM claims WHERE {_is_nobody("holder")}""",
    "chunk ({}, {}) is under claim {}, which is missing": """
        SELECT * FROM claimed WHERE claim NOT IN (SELECT serial FROM claims)""",
    "the body of {} is thing {}, which belongs to {}": """
        SELECT login_name, body, owner FROM accounts JOIN entities ON entities.id = body
        WHERE owner != 'player:' || accounts.id""",
    "{} is employed by {}, who is missing": f"""
        SELECT owner, employer FROM agents WHERE {_is_nobody("employer")}""",
    "there are {} of machine {}, which is missing": f"""
        SELECT 'programs', machine FROM programs WHERE machine {_NO_THING}
        UNION SELECT 'notes', machine FROM notes WHERE machine {_NO_THING}
        UNION SELECT 'logs', machine FROM logs WHERE machine {_NO_THING}""",
    "machine {} has errands for process {}, which is not running": """
        SELECT DISTINCT machine, pid FROM errands AS errand
        WHERE NOT EXISTS (SELECT 1 FROM programs WHERE machine = errand.machine AND pid = errand.pid)""",
    "machine {} has notes of the unknown kind {}": f"""
        SELECT DISTINCT machine, shelf FROM notes WHERE shelf NOT IN {_one_of(each.value for each in Shelf)}""",
    "the files of {} are counted as {} bytes more than they are": f"""
        SELECT owner, sum(bytes) AS excess FROM (
            SELECT owner, bytes FROM file_bytes
            UNION ALL SELECT owner, -octet_length(text) FROM notes JOIN entities ON id = machine
            WHERE shelf IN {_one_of([Shelf.FILES.value, Shelf.STORE.value])}
        ) GROUP BY owner HAVING excess""",
    "the journal of {} is counted as {} bytes more than it is": """
        SELECT account, sum(bytes) AS excess FROM (
            SELECT account, concerns, bytes FROM journal_shares
            UNION ALL SELECT account, concerns, -bytes FROM journal
        ) GROUP BY account, concerns HAVING excess""",
    "the tally of {} {} is {} more than it should be": """
        SELECT kind, subject, sum(count) AS excess FROM (
            SELECT kind, subject, count FROM tallies
            UNION ALL SELECT 'owned', owner, -count(*) FROM entities GROUP BY owner
            UNION ALL SELECT 'built', blueprint, -count(*) FROM entities GROUP BY blueprint
            UNION ALL SELECT 'designed', creator, -count(*) FROM designs GROUP BY creator
            UNION ALL SELECT 'lines', '', -count(DISTINCT line) FROM designs
        ) GROUP BY kind, subject HAVING excess""",
    "journal entry {} needs design {}, and is missing": """
        SELECT * FROM journal_designs WHERE entry NOT IN (SELECT number FROM journal)""",
    "there are {} of disk {}, which is missing": """
        SELECT * FROM (
            SELECT 'files', disk FROM disk_files UNION SELECT 'props', disk FROM props
            UNION SELECT 'traces', disk FROM disk_traces
        ) WHERE disk NOT IN (SELECT id FROM disks)""",
    "an invitation has {} uses left": "SELECT uses_left FROM invites WHERE uses_left < 1",
}


def problems(db: apsw.Connection) -> Iterator[str]:
    for words, sql in _BREACHES.items():
        yield from (words.format(*row) for row in db.execute(sql))
