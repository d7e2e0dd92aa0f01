import re
import sys
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from bench import profiler
from bench.__main__ import main
from bench.flame import flame_graph

RUNNER = 'process 1:"python -m bench.profiled";_main (/x/profiled.py:9)'
WALK = f"walk ({profiler._ROOT}/world/_sweep.pyx:86)"
SCENE = f"{RUNNER};suburb (/x/suburb.py:3);{WALK} 50"


def profile(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return CliRunner().invoke(main, ["walk", "--tiny", "--profile"], catch_exceptions=False)


def test_peers_load_and_scenes_are_left_out():
    lines = [
        SCENE,
        f"{RUNNER};our_side_of_row_1 (/x/profiled.py:2);0x7f (/lib/libc.so.6);{WALK} 3",
        f'{RUNNER};process 2:"python /v/bin/stillworld serve --port 0";run (/v/site-packages/trio/a.py:1) 4',
        f'{RUNNER};process 3:"python -m bench.peers.echo";run (/v/site-packages/trio/a.py:1) 5',
        'process 2:"stillworld serve";_find_and_load (<frozen importlib._bootstrap>:1) 6',
    ]
    assert profiler.our_stacks(lines, ["first", "second"]) == {
        ("second", "walk (world/_sweep.pyx:86)"): 3,
        ("stillworld serve", "run (trio/a.py:1)"): 4,
    }
    assert profiler.our_stacks([SCENE, lines[3]], []) == {
        ("suburb (suburb.py:3)", "walk (world/_sweep.pyx:86)"): 50
    }


def test_a_frame_is_as_wide_as_its_share():
    graph = ElementTree.fromstring(flame_graph("a", {("<module>", "f"): 1, ("<module>", "g"): 3}))
    widths = {group[0].text: float(group[1].get("width")) for group in graph if len(group)}
    whole = widths["<module>: 4 samples, 100.0%"]
    assert (widths["f: 1 samples, 25.0%"], widths["g: 3 samples, 75.0%"]) == (whole / 4, 3 * whole / 4)


@pytest.mark.skipif(sys.platform != "linux", reason="native frames are read on Linux")
def test_a_real_profile_names_lines_of_cython(monkeypatch, tmp_path):
    result = profile(monkeypatch, tmp_path)
    if "does not permit ptrace" in result.stderr or "will show no lines" in result.stderr:
        pytest.skip(result.stderr)
    graph = (tmp_path / "build/profiles/walk.svg").read_text()
    assert re.search(r"\(world/_sweep\.pyx:\d+\)", graph)
    assert "rapier3d" not in graph
    assert "profiled.py" not in graph


def test_a_system_that_refuses_ptrace_is_named(monkeypatch, tmp_path):
    (spy := tmp_path / "py-spy").write_text("#!/bin/sh\necho 'Error: Operation not permitted' >&2; exit 1\n")
    spy.chmod(0o755)
    monkeypatch.setattr("shutil.which", lambda *_, **__: str(spy))
    result = profile(monkeypatch, tmp_path)
    assert (result.exit_code, "does not permit ptrace" in result.stderr) == (1, True)
