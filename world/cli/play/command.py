"""The command: finding the server, and signing in."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs

import click
import trio

from protocol.client import Disconnected, Refused, connect
from world.cli.configuration_files import configured_data
from world.cli.play.game import Game
from world.cli.play.screen import Screen, open_screen
from world.cli.remote import DEFAULT_URL, base_url, token_option, url_serving

_SIGNING_IN_S = 40


@click.command("play")
@click.option(
    "--url",
    metavar="URL",
    envvar="STILLWORLD_URL",
    show_envvar=True,
    help=f"The server, or an invitation's link.  [default: {DEFAULT_URL}]",
)
@click.option("--name", metavar="NAME", help="Who to be. A new name registers.  [default: the newest]")
@click.option("--invite", metavar="CODE", help="An invitation's code, or its link.")
@token_option
@click.option(
    "--token-file",
    type=click.Path(path_type=Path, dir_okay=False),
    default=lambda: Path(click.get_app_dir("stillworld")) / "tokens",
    metavar="FILE",
    help="Where your accounts' tokens are kept.  [default: stillworld/tokens, in your settings folder]",
)
def play_command(
    url: str | None, name: str | None, invite: str | None, token: str | None, token_file: Path
) -> None:
    """Explore a running world in words."""
    invite = _code_in(invite or "") or invite or _code_in(url or "")
    data = None if url else configured_data()
    address = base_url(url or (data and url_serving(data)) or DEFAULT_URL)
    token_file.parent.mkdir(parents=True, exist_ok=True)
    with open_screen() as screen:
        try:
            trio.run(_play, screen, address, name, invite, token, token_file)
        except BaseExceptionGroup as group:
            raise _first_of(group) from None


def _code_in(link: str) -> str | None:
    return next(iter(parse_qs(link.strip().partition("#")[2]).get("invite", ())), None)


def _first_of(group: BaseException) -> BaseException:
    return _first_of(group.exceptions[0]) if isinstance(group, BaseExceptionGroup) else group


async def _play(
    screen: Screen, url: str, name: str | None, invite: str | None, token: str | None, token_file: Path
) -> None:
    while True:
        game = None
        try:
            with trio.fail_after(_SIGNING_IN_S) as patience:
                async with connect(
                    url,
                    name=name,
                    token=token,
                    token_file=token_file,
                    client_name="stillworld play",
                    invite=invite,
                ) as client:
                    patience.deadline = float("inf")
                    if client.bootstrap.player:
                        game = Game(client, screen)
                        return await game.play()
        except* Refused as refused:
            raise click.ClickException("; ".join(str(_first_of(refused)).splitlines())) from None
        except* Disconnected as lost:
            cause = _first_of(lost)
            hint = f"{cause}; is `stillworld serve` running there?"
            raise click.ClickException(f"lost the server at {url}: {cause}" if game else hint) from None
        except* trio.TooSlowError:
            raise click.ClickException(f"{url} did not answer within {_SIGNING_IN_S} s") from None
        except* UnicodeDecodeError:
            raise click.ClickException(f"{token_file} is not a file of tokens") from None
        name = await _ask_name(screen)


async def _ask_name(screen: Screen) -> str:
    with suppress(EOFError):
        while screen.is_terminal:
            if name := (await screen.read("What is your name? ")).strip():
                return name
    raise click.UsageError("you have no account in this world yet; give --name NAME")
