"""Full garbage collections follow the heap's growth and the clock, and not its turnover."""

import subprocess
import sys

COUNTING = """
import contextlib, gc
from functools import partial
from world.server.collecting import collecting_sparingly

clock_s = 0

def full_collections(policy, holds_itself=False, seconds_a_batch=0):
    global clock_s
    with policy():
        kept = [[] for _ in range(100_000)]
        gc.collect()
        before = gc.get_stats()[2]["collections"]
        for _ in range(60):
            clock_s += seconds_a_batch
            batch = [[] for _ in range(10_000)]
            for each in batch if holds_itself else ():
                each.append(each)
        return gc.get_stats()[2]["collections"] - before

sparing = partial(collecting_sparingly, lambda: clock_s)
print(full_collections(sparing), full_collections(sparing, holds_itself=True))
print(full_collections(sparing, seconds_a_batch=1.5), full_collections(contextlib.nullcontext))
"""


def test_turnover_sets_off_none_and_cycles_are_still_collected():
    printed = subprocess.run([sys.executable, "-c", COUNTING], capture_output=True, check=True).stdout
    turnover, cycles, turnover_for_90_s, turnover_left_to_python = map(int, printed.split())
    assert turnover == 0
    assert cycles > 0
    assert turnover_for_90_s == 1
    assert turnover_left_to_python > 1
