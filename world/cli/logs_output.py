"""Writing the log, without ever waiting for whoever reads it."""

import logging
import os
import queue
import select
import stat
import threading
from contextlib import suppress

MOST_WAITING_BYTES = 1 << 20
_FLUSH_S = 1.0


class NeverWaitingHandler(logging.Handler):
    """A file is written at once. A pipe, socket or terminal may stall, so a thread writes to it.

    What does not fit in the meantime is dropped, and counted in the log when there is room again.
    """

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self._descriptor = descriptor
        self._may_stall = not stat.S_ISREG(os.fstat(descriptor).st_mode)
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._writer: threading.Thread | None = None
        self._progress = threading.Condition()
        self._waiting_bytes = 0
        self._dropped = 0

    def emit(self, record: logging.LogRecord) -> None:
        line = self._line(record)
        if not self._may_stall:
            self._write(line)
            return
        with self._progress:
            if self._dropped or self._waiting_bytes + len(line) > MOST_WAITING_BYTES:
                self._dropped += 1
            else:
                self._queue(line)
        if self._writer is None:
            self._writer = threading.Thread(target=self._keep_writing, name="log", daemon=True)
            self._writer.start()

    def flush(self) -> None:
        with self._progress:
            self._progress.wait_for(lambda: not self._waiting_bytes, _FLUSH_S)

    def _line(self, record: logging.LogRecord) -> bytes:
        return f"{self.format(record)}\n".encode()

    def _queue(self, line: bytes) -> None:
        self._waiting_bytes += len(line)
        self._lines.put(line)

    def _keep_writing(self) -> None:
        while True:
            line = self._lines.get()
            self._write(line)
            with self._progress:
                self._waiting_bytes -= len(line)
                if self._dropped and not self._waiting_bytes:
                    words = "the log was not being read, so records were dropped"
                    notice = logging.LogRecord(__name__, logging.WARNING, __file__, 0, words, None, None)
                    notice.dropped, self._dropped = self._dropped, 0
                    self._queue(self._line(notice))
                self._progress.notify_all()

    def _write(self, line: bytes) -> None:
        with suppress(OSError):
            while line:
                try:
                    line = line[os.write(self._descriptor, line) :]
                except BlockingIOError:
                    select.select([], [self._descriptor], [])


def fill_closed_streams() -> None:
    """Or the next file or socket to be opened would become standard error, and be sent the log."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
