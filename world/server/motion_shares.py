"""Holds the events of each account's moving things to a share of one processor.

Events happen in order, so none can be kept waiting as a request is. Past the share, the motion is ended instead.
"""

import logging

from protocol.values import EntityId, OwnerId
from world.core.rate_limit import RateLimits
from world.core.records import Event
from world.core.store import StoreError
from world.core.world import World
from world.rules.accounts import account_of, answerable_for
from world.rules.chat import tell_privately
from world.rules.crossing import DRIVE_EVENT, FLIGHT_EVENT, FRIGHT_EVENT
from world.rules.meetings import MEETING_EVENT
from world.rules.resting import bring_to_rest, whose_motion
from world.rules.rooms.thresholds import THRESHOLD_EVENT
from world.server.shares import Shares

log = logging.getLogger(__name__)

MOTION_BURST_S = 2
"""Shorter than for requests, since the world's clock can fall behind for as long."""

_CHARGED = frozenset({DRIVE_EVENT, FLIGHT_EVENT, MEETING_EVENT, THRESHOLD_EVENT, FRIGHT_EVENT})
_TOLD_EVERY_S = 60


class MotionShares:
    def __init__(self, world: World, share: float | None) -> None:
        self._world, self._share = world, share
        self._motions = Shares(share, MOTION_BURST_S)
        # Apart, since any passer-by causes them, and could otherwise have the owner's other things stopped.
        self._frights = Shares(share, MOTION_BURST_S)
        self._telling = RateLimits(1 / _TOLD_EVERY_S, 1)

    def calls_off(self, event: Event, now_s: float) -> bool:
        """For an event that is due. An animal may as well stay on its lap."""
        payer = self._payer_for(event) if event.kind == FRIGHT_EVENT else None
        if payer is None or self._frights.may_go_s(payer) <= now_s:
            return False
        with self._world.step():
            self._world.schedule.cancel(event.kind, event.entity)
        return True

    def charge(self, event: Event, used_s: float, now_s: float) -> None:
        """For one that has just happened. An operator who speeds the clock up stops nobody's things by it."""
        if payer := self._payer_for(event):
            shares = self._frights if event.kind == FRIGHT_EVENT else self._motions
            shares.charge(payer, used_s / max(self._world.speed, 1), now_s)
            if shares is self._motions and shares.may_go_s(payer) > now_s:
                self._stop(event.entity, payer, now_s)

    def _payer_for(self, event: Event) -> OwnerId | None:
        world = self._world
        mover = world.entities.in_memory(event.entity) if self._share and event.kind in _CHARGED else None
        return answerable_for(world, whose_motion(world, mover)) if mover else None

    def _stop(self, identity: EntityId, payer: OwnerId, now_s: float) -> None:
        world = self._world
        try:
            with world.step():
                bring_to_rest(world, world.entities.existing(identity))
                if self._telling.admits(payer, now_s):
                    self._tell(payer)
        except StoreError:
            raise
        except Exception:
            log.exception("the motion of %s could not be ended", identity)
            world.counters.events_failed += 1

    def _tell(self, payer: OwnerId) -> None:
        account = account_of(self._world, payer)
        log.warning("stopped a costly motion", extra={"account": account.login_name if account else payer})
        words = (
            "Your moving things are being stopped. The limit for their motions is "
            f"{100 * (self._share or 0):g}% of a processor, in bursts of {MOTION_BURST_S} s."
        )
        tell_privately(self._world, payer, words)
