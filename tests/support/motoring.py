"""Drives in a browser by its keys. The world runs only between looks, which makes up for a slow machine."""

import math

_TURN_S = 0.25
_MOST_TURNS = 400
_CRUISING_SPEED = 4.5
_AIM_AHEAD_RAD = 0.55
_STRAIGHT_ENOUGH_RAD = 0.1
_BACKING_TURNS = 3
# The clock's answer comes after the deltas of all that has happened.
_RUN = """async (seconds) => {
    const {game} = stillworld, {connection} = game;
    connection.tell({type: "simulation_control", Speed: 2});
    await new Promise((resolve) => setTimeout(resolve, seconds * 500));
    connection.tell({type: "simulation_control", Speed: 0});
    await connection.ask({type: "clock_request"}, "clock");
    const {Position: {X, Z}, Rotation: {Y, W}} = game.transformOf(game.body), {drive} = game.body.Components;
    const speed = drive ? drive.Speed + drive.Acceleration * Math.min(
        (game.session.clock.now() - drive.StartTimeTicks) / 1e7, drive.AccelerationSeconds) : 0;
    return [X, Z, 2 * Math.atan2(Y, W), speed];
}"""


def drive_round(window, middle, radius_m):
    """Once clockwise round `middle`, an X and a Z, backing away from whatever stops it. It leaves the world paused."""
    held, turned, backing, last = set(), 0.0, 0, None
    for _ in range(_MOST_TURNS):
        x, z, yaw, speed = window.js(_RUN, _TURN_S)
        x, z = x - middle[0], z - middle[1]
        bearing = math.atan2(x, z)
        turned += math.remainder(bearing - (bearing if last is None else last), math.tau)
        if turned > math.tau:
            _hold(window, held, set())
            return
        last, ahead = bearing, bearing + _AIM_AHEAD_RAD
        aim = math.atan2(radius_m * math.sin(ahead) - x, radius_m * math.cos(ahead) - z)
        off = math.remainder(aim - yaw, math.tau)
        backing = _BACKING_TURNS if "w" in held and speed == 0 else max(backing - 1, 0)
        wanted = {"s"} if backing else {"w"} if speed < _CRUISING_SPEED else set()
        if abs(off) > _STRAIGHT_ENOUGH_RAD:
            wanted.add("ArrowRight" if (off > 0) == (speed >= 0 and not backing) else "a")
        held = _hold(window, held, wanted)
    raise AssertionError(f"it got only {math.degrees(turned):.0f}° round, to ({x:.1f}, {z:.1f})")


def _hold(window, held, wanted):
    for key in held - wanted:
        window.page.keyboard.up(key)
    for key in wanted - held:
        window.page.keyboard.down(key)
    return wanted
