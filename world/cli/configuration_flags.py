"""The flags of `stillworld serve` that set keys."""

import functools
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import click
from attrs import frozen

from world.cli.configuration import Choice, configure
from world.cli.configuration_files import ConfigurationError
from world.cli.configuration_keys import KEYS


@frozen
class _Flag:
    spelling: str
    key: str
    metavar: str | None
    """None for a switch, which turns its key off."""
    help: str

    @property
    def parameter(self) -> str:
        return self.key.replace(".", "_")

    @property
    def is_list(self) -> bool:
        return isinstance(KEYS[self.key].default, tuple)

    def option(self) -> click.Option:
        if self.metavar is None:
            return click.Option([self.spelling, self.parameter], is_flag=True, help=self.help)
        default = KEYS[self.key].default
        words = f"{self.help}  [default: {default}]" if default else self.help
        return click.Option([self.spelling, self.parameter], metavar=self.metavar, multiple=True, help=words)

    def choice(self, given: Any) -> Choice:
        if self.metavar is None:
            return Choice(self.key, False, self.spelling)
        return Choice(self.key, ",".join(given) if self.is_list else given[-1], self.spelling)


FLAGS = (
    _Flag("--host", "host", "ADDRESS", "The address to listen on."),
    _Flag("--port", "port", "N", "0 picks a free port."),
    _Flag("--public-url", "public_url", "URL", "Where people reach the world, through a proxy."),
    _Flag("--trusted-proxies", "trusted_proxies", "IP,...", "Whose X-Forwarded-For is believed."),
    _Flag("--allowed-origins", "allowed_origins", "URL,...", "Other sites whose pages may connect."),
    _Flag("--registration", "registration", "open|invite|closed", "Who may make an account."),
    _Flag("--backup-every", "backups.every", "DURATION", "Take a backup this often, such as 6h."),
    _Flag("--backup-keep", "backups.keep", "N", "How many of those to keep."),
    _Flag("--log-format", "log.format", "text|json", "The form of the log on standard error."),
    _Flag("--log-level", "log.level", "LEVEL", "debug, info, warning or error."),
    _Flag("--no-rate-limits", "rate_limits", None, "Lift per-second limits and quotas, for load tests."),
    _Flag(
        "--no-scripts",
        "scripts",
        None,
        "Hold every Lua process. They run again at the next start without this.",
    ),
    _Flag(
        "--llm-url",
        "llm.url",
        "URL",
        "An OpenAI-compatible endpoint, for the llm brain. Its key, if any, goes in STILLWORLD_LLM_KEY.",
    ),
    _Flag("--llm-model", "llm.model", "NAME", "The model to ask there."),
    _Flag("--llm-tokens-per-hour", "llm.tokens_per_hour", "N", "The budget of all agents together."),
    _Flag("--llm-timeout", "llm.timeout", "SECONDS", "The longest to wait for one reply."),
)


def configured(command: click.Command) -> click.Command:
    """Adds the flags to a command with `world_flags`. They, `data` and `name` reach it as `configuration`."""
    run: Callable[..., None] | None = command.callback
    assert run is not None

    @functools.wraps(run)
    def gathering(*, config: Path | None, data: Path | None, **given: Any) -> None:
        configuration = configure(_choices(given), config, data)
        taken = {"name", "assignments", *(flag.parameter for flag in FLAGS)}
        run(configuration, **{name: value for name, value in given.items() if name not in taken})

    command.callback = gathering
    command.params += [
        click.Option(
            ["--config"],
            type=click.Path(path_type=Path),
            metavar="FILE",
            help="Settings.  [default: stillworld.toml in the world's directory, or else in this one]",
        ),
        *(flag.option() for flag in FLAGS),
        click.Option(
            ["--set", "assignments"],
            metavar="KEY=VALUE",
            multiple=True,
            help="Any key of stillworld.toml, such as quotas.things=500.",
        ),
    ]
    return command


def _choices(given: Mapping[str, Any]) -> Iterator[Choice]:
    for assignment in given["assignments"]:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise ConfigurationError("--set takes KEY=VALUE, such as quotas.things=500")
        yield Choice(key.strip(), value, "--set")
    if given["name"] is not None:
        yield Choice("name", given["name"], "--name")
    yield from (flag.choice(given[flag.parameter]) for flag in FLAGS if given[flag.parameter])
