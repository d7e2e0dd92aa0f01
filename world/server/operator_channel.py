"""The operator's orders to a running server, over a Unix socket in the data directory: one JSON line each way."""

import contextlib
import logging
import os
import socket
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
import trio

from world.core.outcome import Refusal
from world.operating.orders import Report, Work, begin
from world.server.hall import Hall
from world.server.scheduler import Scheduler
from world.server.session import NoSocket, Session
from world.server.status import live_status
from world.storage.operator_socket import SOCKET_FILE, socket_address

log = logging.getLogger(__name__)

_MOST_ORDER_BYTES = 1 << 20
_ORDERING_S = 10
_BEGUN = b" "
_LOGGED_ARGUMENTS = ("subject", "at", "to", "force", "dry_run")


@contextlib.contextmanager
def listening_for_orders(directory: Path) -> Iterator[socket.socket]:
    """For the holder of the directory's lock. Only the same user, or root, can connect."""
    path = directory / SOCKET_FILE
    path.unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        with socket_address(directory) as address:
            listener.bind(address)
        try:
            path.chmod(0o600)
            listener.listen()
            yield listener
        finally:
            with contextlib.suppress(OSError):
                path.unlink()


class OperatorChannel:
    def __init__(self, listener: socket.socket, scheduler: Scheduler) -> None:
        self._listener = listener
        self._scheduler = scheduler

    async def run(self) -> None:
        duplicate = socket.socket(fileno=os.dup(self._listener.fileno()))
        await trio.serve_listeners(
            self._answer, [trio.SocketListener(trio.socket.from_stdlib_socket(duplicate))]
        )

    async def _answer(self, stream: trio.SocketStream) -> None:
        reply: dict[str, Any]
        try:
            reply = {"report": await self._carry_out(stream, **await _read_order(stream))}
        except Refusal as refusal:
            reply = {"refusal": str(refusal)}
        except (trio.BrokenResourceError, trio.TooSlowError):
            return
        except Exception:
            log.exception("an operator's order met a fault")
            reply = {"refusal": "that met a fault in the server, which has been logged"}
        with contextlib.suppress(trio.BrokenResourceError):
            await stream.send_all(orjson.dumps(reply))

    async def _carry_out(self, stream: trio.SocketStream, order: str, arguments: dict[str, Any]) -> Report:
        if order == "status":
            return await self._scheduler.ask(live_status)
        work = await self._scheduler.ask(lambda hall: begin(hall.world, order, arguments))
        # A command that never hears this knows that nothing was done, and can do it itself once we have stopped.
        await stream.send_all(_BEGUN)
        session = Session(NoSocket(), True, None, lambda _: None)
        try:
            # A long order lets a short one, such as a ban, go between its pieces.
            while (report := await self._scheduler.do(session, lambda hall: _one_piece(hall, work))) is None:
                # A command says nothing after its order, so this is its hanging up.
                if stream.socket.is_readable():
                    await self._scheduler.do(session, lambda _: work.close())
                    _log("an operator's order was interrupted", order, arguments)
                    raise Refusal("interrupted")
            # Each turn tells watchers a little more of a disk's props.
            while await self._scheduler.ask(lambda hall: hall.streaming.props.is_anybody_behind):
                pass
        finally:
            self._scheduler.hang_up(session)
        if not order.startswith("list_"):
            _log("carried out an operator's order", order, arguments)
        return report


def _log(message: str, order: str, arguments: dict[str, Any]) -> None:
    given = {"account": arguments.get("name")} | {key: arguments.get(key) for key in _LOGGED_ARGUMENTS}
    log.info(message, extra={"order": order} | {key: each for key, each in given.items() if each is not None})


def _one_piece(hall: Hall, work: Work) -> Report | None:
    try:
        next(work)
    except StopIteration as finished:
        report: Report = finished.value
        return report
    finally:
        # Before anybody else's request, since it may be that of somebody who has just been banned.
        hall.publish()
    return None


async def _read_order(stream: trio.SocketStream) -> dict[str, Any]:
    line = b""
    with trio.fail_after(_ORDERING_S):
        while (
            not line.endswith(b"\n")
            and len(line) <= _MOST_ORDER_BYTES
            and (more := await stream.receive_some())
        ):
            line += more
    with contextlib.suppress(ValueError):
        match orjson.loads(line):
            case {"order": str(order), "arguments": dict(arguments)}:
                return {"order": order, "arguments": arguments}
    raise Refusal("that is not an order")
