"""Opening the port."""

import errno

import trio


class ListeningError(Exception):
    """One line that says why the server cannot listen where it was asked to."""


async def listen(host: str, port: int) -> tuple[list[trio.SocketListener], str]:
    """Listeners on every address of `host`, all on one port, and the URL that reaches them."""
    try:
        listeners = await trio.open_tcp_listeners(port, host=host)
        bound_port = listeners[0].socket.getsockname()[1]
        if not port and len(listeners) > 1:
            # Each address was given a free port of its own.
            for listener in listeners:
                await listener.aclose()
            listeners = await trio.open_tcp_listeners(bound_port, host=host)
    except OSError as error:
        advice = "; choose another --port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else ""
        raise ListeningError(f"cannot listen on {host} port {port}: {error.strerror}{advice}") from error
    except UnicodeError as error:
        raise ListeningError(f"--host {host} is not a name or an address") from error
    return listeners, f"http://{f'[{host}]' if ':' in host else host}:{bound_port}"
