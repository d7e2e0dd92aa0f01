import shutil
import subprocess
from pathlib import Path

import pytest

WEB = Path(__file__).parents[2] / "world/web"


@pytest.mark.skipif(shutil.which("node") is None, reason="there is no Node.js")
def test_the_clients_own_unit_tests_pass():
    ran = subprocess.run(
        ["node", "tools/unit-tests.js"], cwd=WEB, capture_output=True, text=True, timeout=150
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
