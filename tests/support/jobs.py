"""Work for the studio, which finds a job by the name of its module."""

import os
import uuid


def unrepeatable(*_):
    return uuid.uuid4()


def never_finish(fifo):
    """Writes its process's id to a named pipe, which stays open for as long as the process lives."""
    os.write(os.open(fifo, os.O_WRONLY), b"%d" % os.getpid())
    while True:
        pass
