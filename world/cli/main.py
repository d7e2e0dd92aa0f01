"""The entry point, where a user's mistake becomes one line and a status."""

import pkgutil
import sys
from typing import NoReturn

import click

from world.cli.logs_output import fill_closed_streams
from world.cli.printing import printable

# Named rather than imported, so that no command waits for another's libraries to load.
_COMMANDS = {
    "serve": "world.cli.serve_command:serve_command",
    "play": "world.cli.play.command:play_command",
    "import": "world.cli.import_command:import_command",
    "design": "world.cli.design_command:design_command",
    "disk": "world.cli.disk_orders:disk_command",
    "account": "world.cli.account_command:account_command",
    "mcp": "world.cli.mcp_command:mcp_command",
    "status": "world.cli.status_command:status_command",
    "backup": "world.cli.backup_commands:backup_command",
    "restore": "world.cli.backup_commands:restore_command",
    "check": "world.cli.check_command:check_command",
    "invite": "world.cli.invite_command:invite_command",
    "ban": "world.cli.moderating_commands:ban_command",
    "unban": "world.cli.moderating_commands:unban_command",
    "mute": "world.cli.moderating_commands:mute_command",
    "unmute": "world.cli.moderating_commands:unmute_command",
    "remove": "world.cli.moderating_commands:remove_command",
    "unclaim": "world.cli.moderating_commands:unclaim_command",
    "rollback": "world.cli.rollback_command:rollback_command",
}
_INTERRUPTED = 130


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return pkgutil.resolve_name(_COMMANDS[cmd_name]) if cmd_name in _COMMANDS else None


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="stillworld", message="stillworld %(version)s")
def stillworld() -> None:
    """A persistent, shared 3D world that one person hosts on one box."""


def main() -> NoReturn:
    fill_closed_streams()
    try:
        cause, status = _run()
    except KeyboardInterrupt:
        cause, status = "interrupted", _INTERRUPTED
    click.echo(f"stillworld: {printable(cause)}", err=True)
    sys.exit(status)


def _run() -> tuple[str, int]:
    """Returns only if the command fails, with the cause and the status."""
    # These bring in most of the server, which takes long enough for somebody to press Ctrl-C.
    from world.cli.logs import LogSettings, flush_log, start_logging
    from world.core.store import StoreError
    from world.storage.opening import OpeningError

    start_logging(LogSettings())
    try:
        sys.exit(stillworld.main(prog_name="stillworld", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        return error.format_message(), error.exit_code
    except click.Abort as error:
        return "; ".join(("interrupted", *error.args)), _INTERRUPTED
    except UnicodeEncodeError as error:
        unwritable = error.object[error.start : error.end]
        return f"{unwritable!a}, in a name or a path, cannot be written as {error.encoding}", 1
    except (OpeningError, StoreError) as error:
        return str(error), 1
    except OSError as error:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error), 1
    finally:
        flush_log()
