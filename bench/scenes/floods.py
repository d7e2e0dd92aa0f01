"""Runaways that spend the world's time rather than Lua's, each on a machine built to make its calls dear."""

from attrs import frozen

from bench.scenes.workshop import CASE
from protocol.blueprints import AssetPart
from protocol.components import Component, Computer, Movement, Physics, Sensor
from protocol.limits import MAX_PARTS
from protocol.values import PrimitiveShape, WorldPosition


@frozen
class Rig:
    source: str
    components: tuple[Component, ...] = (Computer(),)
    parts: tuple[AssetPart, ...] = (CASE,)
    is_stopped: bool = True
    """False for one that stays within every limit, and so runs for ever."""


_ROVER = (Computer(), Movement(50.0), Physics(floats=True, swims=True), Sensor(128.0, 64))
_STACK = tuple(
    AssetPart(
        f"p{number}",
        PrimitiveShape.CUBE,
        position=WorldPosition(number % 8 * 2.0, number // 64 + 0.5, number // 8 % 8 * 2.0),
        solid=True,
    )
    for number in range(MAX_PARTS)
)
# Unchecked, since a place may be taken by a tree.
_FAR = "world.teleport(math.random(-90000, 90000), 0, math.random(-90000, 90000))"
_MOVE = """local at, bearing = world.position(), math.rad({bearing} + 137 * (n - 1))
    assert(world.move(at.x + 1990 * math.sin(bearing), 0, at.z + 1990 * math.cos(bearing)))"""


def _for_ever(calls: str) -> str:
    return f"for n = 1, math.huge do {calls} end"


FLOODS = {
    # One move can be the whole stall, and what it costs depends on how much forest lies that way.
    **{
        f"flood of 2 km moves, first at {bearing}°": Rig(_for_ever(_MOVE.format(bearing=bearing)), _ROVER)
        for bearing in range(0, 360, 45)
    },
    "flood of far teleports": Rig(_for_ever(_FAR), _ROVER),
    "flood of far teleports with 512 parts": Rig(_for_ever(_FAR), _ROVER, _STACK),
    "flood of scans": Rig(_for_ever("assert(world.scan())"), _ROVER),
    "flood of scans in new places": Rig(_for_ever(f"{_FAR} assert(world.scan())"), _ROVER),
    "flood of setPart on 512 parts": Rig(
        _for_ever('assert(world.setPart("p" .. n % 64, { turn = n % 90 + 1 }))'), parts=_STACK
    ),
    "flood of large writes": Rig(
        'local text = string.rep("x", 500000) ' + _for_ever('assert(fs.write("/big", text .. n))'),
        (Computer(1 << 20),),
    ),
    "flood of new files": Rig(_for_ever('assert(fs.write("/file" .. n % 200, "x"))')),
    "a full store, changed for ever": Rig(
        'for n = 1, 2000 do store["record number " .. n] = { n } end '
        + _for_ever("store.n = n world.sleep(0)"),
        is_stopped=False,
    ),
}
