"""A file that keeps tokens between runs: `HOST PLANET_ID TOKEN` on each line, or a token alone."""

import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from attrs import evolve

from protocol._exchange import Refused
from protocol.messages import Hello, WorldBootstrap

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1", "0.0.0.0", "::")


class TokenFile:
    """A token goes only to the world that issued it, on the same host: any server can claim a `PlanetId`."""

    def __init__(self, path: str | os.PathLike[str], url: str) -> None:
        self._path = Path(path)
        # Made now, so that a new token is sure of somewhere to go.
        self._path.touch(mode=0o600)
        host = urlsplit(url if "://" in url else f"//{url}").hostname
        self._host = "localhost" if host in _THIS_MACHINE else str(host)

    async def sign_in(
        self, hello: Hello, greet: Callable[[Hello], Awaitable[WorldBootstrap]]
    ) -> WorldBootstrap:
        """Says `hello` with each token that may suit, until one does, and keeps what it learns."""
        tokens, bare = [hello.token], None
        if not hello.token:
            as_spectator = await greet(evolve(hello, login_name=None))
            tokens, bare = self._worth_trying(as_spectator.planet_id, hello.login_name)
        for token in tokens[:-1]:
            with suppress(Refused):
                bootstrap = await greet(evolve(hello, token=token))
                break
        else:
            token = tokens[-1]
            bootstrap = await greet(evolve(hello, token=token))
        if bootstrap.player and bootstrap.player.token:
            self._keep(bootstrap.planet_id, bootstrap.player.token)
        elif bare and token == bare:
            self._keep(bootstrap.planet_id, bare)
        return bootstrap

    def _worth_trying(self, planet: str, login_name: str | None) -> tuple[list[str | None], str | None]:
        """The tokens in order, where None is to send none; and the one, if any, whose world is not known."""
        lines = [line.split() for line in self._path.read_text(encoding="utf-8-sig").splitlines()]
        labelled = {words[2] for words in lines if len(words) == 3}
        alone = [words[0] for words in lines if len(words) == 1 and words[0] not in labelled]
        tokens: list[str | None] = [
            words[-1] for words in reversed(lines) if words[:-1] == [self._host, planet]
        ]
        # A new name needs no token, so a token that may be another world's comes last.
        if not tokens and (login_name is not None or not alone):
            tokens.append(None)
        return [*tokens, *alone[-1:]], alone[-1] if alone else None

    def _keep(self, planet: str, token: str) -> None:
        """Appends, because an earlier line may be the only key to an account in another world."""
        line = f"{self._host} {planet} {token}\n"
        with self._path.open("a", encoding="utf-8") as file:
            file.write(f"\n{line}" if file.tell() else line)
            file.flush()
            os.fsync(file.fileno())
