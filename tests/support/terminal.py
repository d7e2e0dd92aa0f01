"""The `stillworld` command run within the test's own process, which spares a second of imports each time."""

from types import SimpleNamespace
from unittest.mock import patch

import pytest
from click.testing import CliRunner

from world.cli.main import main


def terminal(*arguments, stdin=b"", **environment):
    """Its `status`, `out` and `err`."""
    environment = {"STILLWORLD_URL": None, "STILLWORLD_TOKEN": None, **environment}
    with (
        CliRunner().isolation(stdin, environment, color=True) as (out, err, _),
        patch("sys.argv", ["stillworld", *map(str, arguments)]),
        patch("logging.basicConfig"),
    ):
        with pytest.raises(SystemExit) as ended:
            main()
        return SimpleNamespace(
            status=ended.value.code or 0, out=out.getvalue().decode(), err=err.getvalue().decode()
        )
