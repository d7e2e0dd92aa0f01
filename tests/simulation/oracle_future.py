"""Two worlds with one past, and the same inputs since, have the same rows."""

from tests.simulation.picture import Violation, rows_of

REAL_TIME = {"real_s", "wall_s", "dropped_s"}


def tables_of(world):
    tables = {}
    for (table,) in rows_of(world, "SELECT name FROM sqlite_schema WHERE type = 'table'"):
        columns = [row[1] for row in rows_of(world, f"PRAGMA table_info({table})") if row[1] not in REAL_TIME]
        tables[table] = set(rows_of(world, f"SELECT {', '.join(columns)} FROM {table}"))
    return tables


def check_same_rows(world, twin):
    ours, theirs = tables_of(world), tables_of(twin)
    for table in ours:
        if ours[table] != theirs[table]:
            only = [
                min(one[table] - other[table], key=repr, default=None)
                for one, other in ((ours, theirs), (theirs, ours))
            ]
            raise Violation("future", f"{table} has {only[0]}, and the twin's has {only[1]}")


def check_same_answer(answer, twins):
    if answer != twins:
        raise Violation("future", f"the answer was {answer}, and the twin's was {twins}")
