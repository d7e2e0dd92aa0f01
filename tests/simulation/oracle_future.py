"""Two worlds with one past, and the same inputs since, have the same rows."""

from tests.simulation.picture import Violation, rows_of


def tables_of(world):
    names = rows_of(world, "SELECT name FROM sqlite_schema WHERE type = 'table'")
    return {table: set(rows_of(world, f"SELECT * FROM {table}")) for (table,) in names}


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
