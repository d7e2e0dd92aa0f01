"""Gives an operator's order to a world: through its server if it has one, and otherwise directly."""

import json
import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from world.core.outcome import Refusal
from world.operating.orders import Report, carry_out
from world.storage.opening import WORLD_FILE, WorldInUse, WorldOptions, open_world
from world.storage.operator_socket import SOCKET_FILE, socket_address

# A server that is starting or stopping, or another command, holds the world and takes no orders.
_PATIENCE_S = 10
_RETRY_S = 0.1


def require_world(data: Path) -> None:
    if not (data / WORLD_FILE).exists():
        raise click.ClickException(f"there is no world in {data.absolute()}; give its directory as --data")


def require_same_name(options: WorldOptions, status: Report) -> None:
    if options.name not in (None, status["name"]):
        raise click.ClickException(
            f"--name cannot rename the world in {options.data} while its server runs; "
            "leave the flag out, or give it to `stillworld serve`"
        ) from None


def give_order(data: Path, order: str, **arguments: Any) -> Report:
    """Returns once what it changed is on disk. A refusal is raised as a `ClickException`."""
    require_world(data)
    deadline_s = time.monotonic() + _PATIENCE_S
    while (report := tell_server(data, order, **arguments)) is None:
        try:
            with open_world(WorldOptions(data), None) as world:
                report = carry_out(world, order, **arguments)
                world.commit()
                return report
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None
        except WorldInUse:
            if time.monotonic() > deadline_s:
                raise
            time.sleep(_RETRY_S)
    return report


def tell_server(data: Path, order: str, **arguments: Any) -> Report | None:
    """None if no server is taking orders there."""
    with socket.socket(socket.AF_UNIX) as line:
        try:
            with socket_address(data) as address:
                line.connect(address)
        except (FileNotFoundError, NotADirectoryError, ConnectionRefusedError):
            return None
        except PermissionError:
            raise click.ClickException(
                f"{data / SOCKET_FILE} is only for the user who runs the server; run this as that user"
            ) from None
        heard = _exchange(line, json.dumps({"order": order, "arguments": arguments}, ensure_ascii=False))
    # A server says something before it begins, so a silent one was stopping and has done nothing.
    if not heard:
        return None
    try:
        reply = json.loads(heard)
    except ValueError:
        raise click.ClickException(
            "the server stopped before it answered, and may have done some or all of that; give it again"
        ) from None
    if "refusal" in reply:
        raise click.ClickException(reply["refusal"])
    report: Report = reply["report"]
    return report


def _exchange(line: socket.socket, order: str) -> bytearray:
    heard = bytearray()
    try:
        with suppress(ConnectionError):
            line.sendall(f"{order}\n".encode())
            while more := line.recv(1 << 16):
                heard += more
    except KeyboardInterrupt:
        raise click.Abort("the server goes no further, and keeps what it has done so far") from None
    return heard
