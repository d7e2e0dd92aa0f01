import importlib.metadata
import socket
import subprocess
import sys

import pytest

from tests.support.servers import run_command, serving


def one_line(result):
    assert result.returncode != 0
    assert result.stdout == ""
    [line] = result.stderr.splitlines()
    assert line.startswith("stillworld: ")
    return line


def test_the_version_is_the_packages():
    assert run_command("--version").stdout == f"stillworld {importlib.metadata.version('stillworld')}\n"


def test_help_lists_the_commands():
    result = run_command("--help", afresh=True)
    assert result.returncode == 0
    assert {"serve", "import"} <= set(result.stdout.split())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["sevre"], "sevre"),
        (["serve", "--bogus"], "--bogus"),
        (["serve", "--port", "70000"], "--port"),
        (["serve", "--terrain", "no\n\x1bsuch.asc"], "no\\n\\x1bsuch.asc"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_nothing_behind(tmp_path, arguments, words):
    assert words in one_line(run_command(*arguments, cwd=tmp_path))
    assert list(tmp_path.iterdir()) == []


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = one_line(run_command("serve", "--terrain", "flat", "--port", port, cwd=tmp_path))
    assert f"port {port}: Address already in use" in line
    assert (tmp_path / "stillworld-data/world.sqlite").exists()


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "world.sqlite").write_text("Shopping list\n" * 100)
    assert "world.sqlite" in one_line(run_command("serve", "--port", 0, "--data", tmp_path))


def test_a_second_writer_is_told_who_holds_the_world_until_that_one_is_killed(tmp_path):
    with serving(tmp_path, "--terrain", "flat") as first:
        line = one_line(run_command("serve", "--port", 0, "--data", tmp_path))
        assert f"process {first.process.pid} (stillworld serve --port 0" in line
        assert first.json("/healthz")
        first.kill()
    with serving(tmp_path, "--host", "localhost", afresh=True) as second:
        assert second.url.startswith("http://localhost:")
        assert second.json("/world")["spawn"]["Y"] == 10


@pytest.mark.parametrize(("command", "unwanted"), [("serve", {"shapely", "pyproj"}), ("import", {"trio"})])
def test_a_command_does_not_load_the_others_libraries(command, unwanted):
    script = (
        "import sys; from world.cli.main import stillworld; "
        f"stillworld.main([{command!r}, '--help'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert f"world.cli.{command}_command" in loaded.stdout.split()
    assert unwanted.isdisjoint(loaded.stdout.split())
