"""What the controls make of a vehicle's next leg, if nothing is in its way."""

import math

from attrs import define

from protocol.limits import SEA_LEVEL_M, TICKS_PER_SECOND
from world.rules.driving.motion import STOPPED, Motion
from world.rules.driving.profiles import Profile

GRAVITY = 9.81
BOOST_SPEED = 52.0
TAKE_OFF_SPEED = 20.0
CEILING_M = 400.0
"""Above the ground or the sea."""

_BOOST_ACCELERATION = 26.0
_WADING_SPEED = 2.5
_DEEP_M = 0.5
_GLIDE_SPEED = 15.0
_FALLING_SPEED = 10.0
_CLIMB_SPEED = 9.0
_SINK_SPEED = 4.0
_CLIMB_ACCELERATION = 7.0
_MOST_DRIFT = 0.4
_DRIFT_RATE = 0.6
_LINING_UP_RATE = 2.5
_SLIDE_S = 0.25
# A leg is replaced before it ends, so that a watcher has the next one in time.
_SPARE_S = 0.3
_REVIEW_S = 1.0
_CLOSE_REVIEW_S = 0.35
_NEARLY = 1e-4


@define
class Intent:
    curvature: float = 0.0
    acceleration: float = 0.0
    acceleration_seconds: float = 0.0
    slip_rate: float = 0.0
    climb_acceleration: float = 0.0
    seconds: float = _REVIEW_S + _SPARE_S
    review_s: float = _REVIEW_S
    """When its figures are next worked out, if it lasts so long."""

    def make_for(self, speed: float, wanted: float, rate: float) -> None:
        if abs(wanted - speed) > _NEARLY:
            self.acceleration = math.copysign(rate, wanted - speed)
            self.acceleration_seconds = abs(wanted - speed) / rate

    def end_by(self, seconds: float) -> None:
        if seconds < self.seconds:
            self.seconds = seconds

    def review_after(self, seconds: float) -> None:
        self.review_s = seconds
        self.end_by(seconds + _SPARE_S)


def intend(profile: Profile, motion: Motion, floor_m: float) -> Intent | None:
    """None if it rests. `motion` is brought up to date: a boost may be cancelled, or a plane leave the ground."""
    if abs(motion.speed) <= _NEARLY:
        motion.speed = 0.0
    if motion.throttle < 0 or motion.is_braking or motion.y < SEA_LEVEL_M:
        motion.boost_end_ticks = min(motion.boost_end_ticks, motion.now)
    if profile.flies and _takes_off(motion):
        motion.climb_speed = max(0.0, motion.slope * motion.speed)
    if motion.climb_speed is None:
        return _on_the_surface(profile, motion)
    if profile.flies and motion.walls_met < STOPPED and motion.speed >= 0:
        return _flying(profile, motion, motion.climb_speed, floor_m)
    return Intent(climb_acceleration=-GRAVITY)


def _takes_off(motion: Motion) -> bool:
    is_taxiing = motion.climb_speed is None and not (motion.is_afloat or motion.has_landed)
    return is_taxiing and motion.climb > 0 and motion.speed >= TAKE_OFF_SPEED - _NEARLY


def _on_the_surface(profile: Profile, motion: Motion) -> Intent | None:
    speed, sense, slope = motion.speed, motion.sense, motion.slope
    push, boost_s = motion.throttle * sense, (motion.boost_end_ticks - motion.now) / TICKS_PER_SECOND
    if motion.walls_met >= STOPPED or not (speed or push or boost_s > 0):
        return None
    intent = Intent()
    is_swamped = not profile.floats and (motion.is_afloat or motion.y < SEA_LEVEL_M - _DEEP_M)
    # Downhill it still slows, so that it comes to rest on any slope.
    drag = profile.braking if is_swamped else max(profile.coasting / 2, profile.coasting + GRAVITY * slope)
    if boost_s > 0 and speed >= 0:
        intent.make_for(speed, BOOST_SPEED, _BOOST_ACCELERATION)
        intent.end_by(boost_s)
        intent.review_after(_CLOSE_REVIEW_S)
    elif push > 0:
        top = _WADING_SPEED if is_swamped else profile.top_speed if sense > 0 else profile.reverse_speed
        ease = min(1.0, max(0.25, 1 - 1.2 * slope))
        top *= push * ease
        rate = profile.acceleration * ease if top > abs(speed) else drag + profile.coasting
        intent.make_for(speed, sense * top, rate)
        if profile.flies and motion.climb > 0 and top >= TAKE_OFF_SPEED:
            intent.end_by((TAKE_OFF_SPEED - speed) / rate if speed < TAKE_OFF_SPEED - _NEARLY else _SLIDE_S)
    else:
        intent.make_for(speed, 0.0, max(drag, profile.braking * (1.0 if motion.is_braking else -push)))
        intent.end_by(intent.acceleration_seconds)
    _turn(profile, motion, intent)
    return intent


def _flying(profile: Profile, motion: Motion, climb_speed: float, floor_m: float) -> Intent:
    intent, speed, throttle = Intent(), motion.speed, motion.throttle
    wanted = _GLIDE_SPEED + (profile.top_speed - _GLIDE_SPEED) * throttle
    if throttle > 0:
        intent.make_for(speed, wanted, profile.acceleration if wanted > speed else profile.coasting)
    elif speed > _GLIDE_SPEED:
        braking = profile.braking / 2 * (1.0 if motion.is_braking else -throttle)
        intent.make_for(speed, _GLIDE_SPEED, max(profile.coasting, braking))
    if speed < _FALLING_SPEED:
        intent.climb_acceleration = -GRAVITY
        intent.review_after(_CLOSE_REVIEW_S)
    else:
        if speed < TAKE_OFF_SPEED - _NEARLY:
            rise = min(-_SINK_SPEED, motion.climb * _CLIMB_SPEED)
        else:
            # It eases off as it nears its ceiling, and has levelled out by then.
            headroom_m = floor_m + CEILING_M - motion.y
            rise = min(motion.climb * _CLIMB_SPEED, headroom_m / 4 if headroom_m > 1 else 0.0)
        if abs(rise - climb_speed) > _NEARLY:
            seconds = max(_SLIDE_S, abs(rise - climb_speed) / _CLIMB_ACCELERATION)
            intent.climb_acceleration = (rise - climb_speed) / seconds
            intent.end_by(seconds)
        else:
            motion.climb_speed = rise
    _turn(profile, motion, intent)
    return intent


def _turn(profile: Profile, motion: Motion, intent: Intent) -> None:
    steer, drift = 0.0 if motion.walls_met else motion.steer, 0.0
    if steer:
        if intent.acceleration:
            intent.review_after(_CLOSE_REVIEW_S)
        speed = motion.speed + intent.acceleration * min(intent.acceleration_seconds, _CLOSE_REVIEW_S) / 2
        intent.curvature = steer * profile.grip / max(profile.grip * profile.turning_radius, speed * speed)
        if profile.floats:
            drift = _MOST_DRIFT * steer * min(1.0, max(0.0, 2 * speed / profile.top_speed))
    if motion.walls_met:
        intent.review_after(_SLIDE_S)
    if abs(drift - motion.slip) > _NEARLY and motion.walls_met < 2:
        rate = _DRIFT_RATE if profile.floats else _LINING_UP_RATE
        seconds = max(_SLIDE_S, abs(drift - motion.slip) / rate)
        intent.slip_rate = (drift - motion.slip) / seconds
        intent.end_by(seconds)
