"""Pings silent sockets, and closes those that are dead or that trickle. One sweep serves them all."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager

import trio

from world.server.framing import PING_FRAME, CloseCode
from world.server.outbox import Outbox
from world.server.sparing_log import SparingLog
from world.server.streams import WebSocketStream

SWEEP_S = 15
PING_AFTER_S = 30
"""With the sweep, less than the minute after which proxies commonly drop a quiet connection."""
MOST_UNANSWERED_S = 300
"""Long, since some libraries answer a ping only once their program has read all that came before it."""
MOST_MESSAGE_S = 120


class _Pulse:
    """Time is counted in sweeps, and only while we are listening, so that no delay of ours is held against a peer."""

    def __init__(self, stream: WebSocketStream, outbox: Outbox) -> None:
        self._stream = stream
        self.outbox = outbox
        self._signs_of_life = -1
        self._silent_s = 0
        self._message = -1
        self._message_s = 0

    def take(self) -> None:
        stream = self._stream
        if self.outbox.is_finished or not stream.is_listening:
            return
        # A ping waits behind a backlog, so to be working through one is as good as an answer.
        signs_of_life = stream.received_bytes + self.outbox.writes_of_backlog
        self._silent_s = self._silent_s + SWEEP_S if signs_of_life == self._signs_of_life else 0
        self._signs_of_life = signs_of_life
        message = stream.gate.messages_passed if stream.gate.is_mid_message else -1
        self._message_s = self._message_s + SWEEP_S if message == self._message != -1 else 0
        self._message = message
        if self._message_s >= MOST_MESSAGE_S:
            self.outbox.close(CloseCode.POLICY_VIOLATION, f"a message took over {MOST_MESSAGE_S} s to arrive")
        elif self._silent_s >= PING_AFTER_S + MOST_UNANSWERED_S:
            self.outbox.close(CloseCode.POLICY_VIOLATION, f"no ping was answered for {MOST_UNANSWERED_S} s")
        elif self._silent_s and self._silent_s % PING_AFTER_S == 0:
            self.outbox.send([PING_FRAME])


class Vigil:
    def __init__(self, log: SparingLog) -> None:
        self._log = log
        self._pulses: set[_Pulse] = set()
        self._sleep = trio.CancelScope()

    @contextmanager
    def over(self, stream: WebSocketStream, outbox: Outbox) -> Iterator[None]:
        if not self._pulses:
            self._sleep.deadline = trio.current_time() + SWEEP_S
        self._pulses.add(pulse := _Pulse(stream, outbox))
        try:
            yield
        finally:
            self._pulses.remove(pulse)
            if not self._pulses:
                self._sleep.deadline = math.inf

    async def keep(self) -> None:
        """Runs for ever, and never wakes while there is no socket."""
        while True:
            due_s = trio.current_time() + SWEEP_S if self._pulses else math.inf
            with trio.CancelScope(deadline=due_s) as self._sleep:
                await trio.sleep_forever()
            for pulse in self._pulses:
                try:
                    pulse.take()
                except Exception:
                    self._log.write(trio.current_time(), logging.ERROR, "a connection met a fault")
                    pulse.outbox.close_over_fault()
