"""Finding a running server, and asking its `/mcp` one thing."""

import http.client
import json
import socket
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import click
from click.core import ParameterSource

from protocol.limits import MAX_MESSAGE_BYTES
from protocol.problems import quoted
from world.cli.configuration_files import configured_data
from world.core.outcome import Refusal
from world.storage.lock import serving_url

Command = TypeVar("Command", bound=Callable[..., Any])

DEFAULT_URL = "http://127.0.0.1:8080"
_MCP_VERSION = "2025-06-18"
_CONNECTING_S = 10
# A tool may wait for a journey to end.
_ANSWERING_S = 600
_LOOPBACKS = {"//0.0.0.0:": "//127.0.0.1:", "//:": "//127.0.0.1:", "//[::]:": "//[::1]:"}


class ServerError(click.ClickException):
    """The server was not reached, or turned the request away."""

    def __init__(self, words: str, code: int | None = None) -> None:
        super().__init__(words)
        self.code = code
        """JSON-RPC's, if it gave one."""


def server_options(command: Command) -> Command:
    """Adds `url`, `data` and `token`. The `url` is None where `data` is to be used."""
    url = click.option(
        "--url",
        metavar="URL",
        envvar="STILLWORLD_URL",
        show_envvar=True,
        callback=_chosen_url,
        help=f"The server.  [default: {DEFAULT_URL}]",
    )
    data = click.option(
        "--data",
        type=click.Path(path_type=Path),
        metavar="DIR",
        is_eager=True,
        help="The world's directory, in place of --url.",
    )
    return url(data(token_option(command)))


def token_option(command: Command) -> Command:
    return click.option(
        "--token",
        metavar="TOKEN",
        envvar="STILLWORLD_TOKEN",
        show_envvar=True,
        callback=_checked_token,
        help="An account's token, from `stillworld account add`.",
    )(command)


def base_url(text: str) -> str:
    """From any address of the server's that a user is likely to paste."""
    try:
        parts = urlsplit(text.strip() if "://" in text else f"http://{text.strip()}")
        scheme = parts.scheme.replace("ws", "http")
        if scheme in ("http", "https") and parts.hostname and parts.port != 0 and parts.username is None:
            return (
                f"{scheme}://{parts.netloc}{parts.path.rstrip('/').removesuffix('/mcp').removesuffix('/ws')}"
            )
    except ValueError:
        pass
    raise click.UsageError(f"--url must be an address such as {DEFAULT_URL}, not {quoted(text)}")


def url_serving(data: Path) -> str | None:
    """The address, from this machine, of the server that is running that world."""
    url = serving_url(data)
    return url and from_this_machine(url)


def from_this_machine(url: str) -> str:
    for everywhere, here in _LOOPBACKS.items():
        url = url.replace(everywhere, here)
    return url


class Line:
    """Lets another thread hang up on a request, which is how the server learns that it is not wanted."""

    def __init__(self) -> None:
        self._socket: socket.socket | None = None
        self._is_hung_up = False

    def carry(self, connected: socket.socket) -> None:
        self._socket = connected
        if self._is_hung_up:
            self.hang_up()

    def hang_up(self) -> None:
        self._is_hung_up = True
        if self._socket is not None:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)


def ask(
    url: str, token: str | None, method: str, params: Mapping[str, Any], line: Line | None = None
) -> dict[str, Any]:
    """One JSON-RPC request's result. It follows no redirect and uses no proxy, so the token goes nowhere else."""
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    body = json.dumps(request, separators=(",", ":")).encode()
    if len(body) > MAX_MESSAGE_BYTES:
        raise ServerError(
            f"the request is {len(body):,} bytes, and the limit is {MAX_MESSAGE_BYTES >> 20} MiB"
        )
    status, reply = _post(url, token, body, line or Line())
    try:
        answer = json.loads(reply)
    except ValueError:
        answer = None
    match answer:
        case {"result": dict(result)}:
            return result
        case {"error": {"message": str(words), "code": int(code)}}:
            raise ServerError(words, code)
    raise ServerError(f"{url}/mcp answered with status {status}, and not as a Stillworld server does")


def call_tool(url: str, token: str | None, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Raises `Refusal` as the tool did."""
    match ask(url, token, "tools/call", {"name": name, "arguments": arguments}):
        case {"isError": True, "content": [{"text": str(words)}, *_]}:
            raise Refusal(words)
        case {"structuredContent": dict(data)}:
            return data
    raise ServerError(f"{url}/mcp did not answer as a Stillworld server does")


def _post(url: str, token: str | None, body: bytes, line: Line) -> tuple[int, bytes]:
    parts = urlsplit(url)
    headers = {
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": _MCP_VERSION,
        **({"Authorization": f"Bearer {token}"} if token else {}),
    }
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    failure = f"no server answers at {url} ({{}}); is `stillworld serve` running there?"
    try:
        with closing(kind(parts.netloc, timeout=_CONNECTING_S)) as connection:
            connection.connect()
            line.carry(connection.sock)
            failure = f"the server at {url} went away ({{}}), and may or may not have done what was asked"
            connection.sock.settimeout(_ANSWERING_S)
            connection.request("POST", f"{parts.path}/mcp", body, headers)
            response = connection.getresponse()
            return response.status, response.read()
    except (OSError, UnicodeError, http.client.HTTPException) as error:
        raise ServerError(failure.replace("{}", getattr(error, "strerror", None) or str(error))) from None


def _chosen_url(context: click.Context, _: click.Parameter, url: str | None) -> str | None:
    if not isinstance(context.params.get("data"), Path):
        if url or not (data := configured_data()):
            return base_url(url or DEFAULT_URL)
        context.params["data"] = data
    if context.get_parameter_source("url") is ParameterSource.COMMANDLINE:
        return base_url(url or "")
    return None


def _checked_token(_: click.Context, __: click.Parameter, token: str | None) -> str | None:
    token = (token or "").strip().removeprefix("Bearer ")
    if not (token.isascii() and token.isprintable()):
        raise click.UsageError("the token has characters that no token has; copy it again")
    return token or None
