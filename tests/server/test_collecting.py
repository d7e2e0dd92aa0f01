"""Full garbage collections follow the heap's growth, and not its turnover."""

import subprocess
import sys

COUNTING = """
import contextlib, gc
from world.server.collecting import collecting_sparingly

def full_collections(policy, holds_itself):
    with policy():
        kept = [[] for _ in range(100_000)]
        gc.collect()
        before = gc.get_stats()[2]["collections"]
        for _ in range(60):
            batch = [[] for _ in range(10_000)]
            for each in batch if holds_itself else ():
                each.append(each)
        return gc.get_stats()[2]["collections"] - before

print(*(full_collections(collecting_sparingly, cycles) for cycles in (False, True)))
print(full_collections(contextlib.nullcontext, False))
"""


def test_turnover_sets_off_none_and_cycles_are_still_collected():
    printed = subprocess.run([sys.executable, "-c", COUNTING], capture_output=True, check=True).stdout
    turnover, cycles, turnover_left_to_python = map(int, printed.split())
    assert turnover == 0
    assert cycles > 0
    assert turnover_left_to_python > 0
