import json
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and RLIMIT_AS")
def test_input_far_past_a_limit_is_refused_under_a_cap_on_memory(tmp_path):
    command = [sys.executable, "-m", "tests.limits.excesses", tmp_path]
    child = subprocess.run(command, cwd=Path(__file__).resolve().parents[2], capture_output=True, text=True)
    assert (child.returncode, child.stderr) == (0, ""), child.stdout
    results = [json.loads(line) for line in child.stdout.splitlines()]
    assert len(results) == 30
    assert [(name, said) for name, _, expected, said in results if expected not in said] == []
