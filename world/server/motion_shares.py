"""Holds the events of each account's moving things to a share of one processor.

Events happen in order, so one that is dear makes every later one late. Past the share, a thing that travels is
stopped, and one that only reacts has its event put off.
"""

import logging

from protocol.limits import TICKS_PER_SECOND
from protocol.values import EntityId, OwnerId
from world.core.rate_limit import RateLimits
from world.core.records import Event
from world.core.store import StoreError
from world.core.world import World
from world.rules.accounts import account_of, answerable_for
from world.rules.breaking import MENDING_EVENT
from world.rules.chat import tell_privately
from world.rules.crossing import DRIVE_EVENT, FLIGHT_EVENT, FRIGHT_EVENT, JOURNEY_EVENT
from world.rules.meetings import MEETING_EVENT
from world.rules.nearness import NEARNESS_EVENT
from world.rules.parts import PARTS_EVENT
from world.rules.resting import bring_to_rest, whose_motion
from world.rules.rooms.thresholds import THRESHOLD_EVENT
from world.rules.routes.changes import LAP_EVENT
from world.server.shares import Shares

log = logging.getLogger(__name__)

MOTION_BURST_S = 2
"""Shorter than for requests, since the world's clock can fall behind for as long."""
LONGEST_PUT_OFF_S = 10
# So that one pause of the whole process, which is nobody's doing, stops nobody's things.
_MOST_CHARGED_S = MOTION_BURST_S / 2

_TRAVELS = frozenset({JOURNEY_EVENT, DRIVE_EVENT, FLIGHT_EVENT, MEETING_EVENT, THRESHOLD_EVENT, LAP_EVENT})
# Each looks afresh at how things stand, so it loses nothing by being late.
_REACTIONS = frozenset({FRIGHT_EVENT, NEARNESS_EVENT, PARTS_EVENT, MENDING_EVENT})
_TOLD_EVERY_S = 60


class MotionShares:
    def __init__(self, world: World, share: float | None) -> None:
        self._world, self._share = world, share
        self._travels = Shares(share, MOTION_BURST_S)
        # Apart, since any passer-by causes them, and could otherwise have the owner's other things stopped.
        self._reactions = Shares(share, MOTION_BURST_S)
        self._telling = RateLimits(1 / _TOLD_EVERY_S, 1)

    def puts_off(self, event: Event, now_s: float) -> bool:
        """For an event that is due."""
        payer = self._payer_for(event) if event.kind in _REACTIONS else None
        if payer is None or self._reactions.may_go_s(payer) <= now_s:
            return False
        # By different amounts, or they would all be due together again.
        later_ticks = event.ticks + (1 + event.sequence % LONGEST_PUT_OFF_S) * TICKS_PER_SECOND
        with self._world.step():
            self._world.schedule.set(event.kind, event.entity, later_ticks)
        return True

    def charge(self, event: Event, used_s: float, now_s: float) -> None:
        """For one that has just happened. An operator who speeds the clock up stops nobody's things by it."""
        travels = event.kind in _TRAVELS
        if (travels or event.kind in _REACTIONS) and (payer := self._payer_for(event)):
            shares = self._travels if travels else self._reactions
            shares.charge(payer, min(used_s, _MOST_CHARGED_S) / (self._world.speed or 1), now_s)
            if travels and shares.may_go_s(payer) > now_s:
                self._stop(event.entity, payer, now_s)

    def _payer_for(self, event: Event) -> OwnerId | None:
        world = self._world
        mover = world.entities.in_memory(event.entity) if self._share else None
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
