"""How the studio's process behaves: it gives way to the server, and ends when the server does."""

import os
import select
import signal
import threading
import time
import traceback
from functools import cache

from world.server.parcels import Parcel, in_one_go, pack, unpack

_NICENESS = 5
_PIPE_FROM_SERVER = 0


def do_job(job: Parcel) -> tuple[Parcel, float]:
    """A function and its arguments give a result, and the processor time that it took."""
    _settle_in()
    try:
        work, arguments = in_one_go(unpack(job))
        began_s = time.process_time()
        return in_one_go(pack(work(*arguments))), time.process_time() - began_s
    except Exception as error:
        # A traceback is not pickled with its exception, and the server's log would not say where.
        error.add_note("".join(traceback.format_tb(error.__traceback__)))
        raise


@cache
def _settle_in() -> None:
    # Ctrl-C reaches the whole process group, and it is for the server to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(_NICENESS)
    threading.Thread(target=_end_with_the_server, daemon=True).start()


def _end_with_the_server() -> None:
    """A server that is killed cannot stop the job under way, but its end of the pipe closes."""
    pipe = select.poll()
    pipe.register(_PIPE_FROM_SERVER, select.POLLHUP)
    pipe.poll()
    os._exit(0)
