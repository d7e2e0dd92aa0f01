"""Grounds for ball games. Each includes a Ball. Their measures are also in their scripts."""

from collections.abc import Iterator, Sequence
from importlib.resources import files

from attrs import evolve

from protocol.actions import SaveBlueprint
from protocol.blueprints import BlueprintPart
from protocol.components import Interactable, ReadoutChange, Sensor
from protocol.values import AssetMaterial, WorldPosition
from world.designs.ribbons import Point
from world.designs.shipped.identity import shipped_id
from world.designs.shipped.kit import (
    CUBE,
    CYLINDER,
    RIBBON,
    Paint,
    Piece,
    machine,
    on_bearing,
    piece,
    showing,
)

FLOOR_M = 0.04
GOAL_LINE_M = 9.0
TOUCHLINE_M = 5.5
RING = WorldPosition(0.0, 3.05, 3.2)

_TURF = Paint(AssetMaterial.GRASS, "#4f9445")
_MOWN = Paint(AssetMaterial.GRASS, "#5ba34f")
_CHALK = Paint(AssetMaterial.WHITE, "#f4f4ee")
_BOARDS = Paint(AssetMaterial.WOOD, "#b98c5a")
_ASPHALT = Paint(AssetMaterial.STONE, "#4d6a7a")
_CLAY = Paint(AssetMaterial.RED, "#b8603f")
_IRON = Paint(AssetMaterial.METAL, "#2f3a3c")
_ORANGE = Paint(AssetMaterial.ORANGE, "#f0702a")
_NET = Paint(AssetMaterial.WHITE, "#ffffff70")
_RED, _BLUE = "#e0523f", "#3f7fe0"


def football_pitch() -> SaveBlueprint:
    """11.4 m by 20.6 m, with Red's goal at −Z. Its boards are low enough to step over."""
    width, length = 2 * TOUCHLINE_M, 2 * GOAL_LINE_M
    board, across = (0.1, 0.3, length + 0.2), (2, (width + 0.1, 0, 0))
    pieces = [
        _floor(width + 0.4, length + 2.6, _TURF),
        piece("stripe", CUBE, (0, FLOOR_M, -7.5), (width - 0.1, 0.006, 2.9), _MOWN, repeat=(3, (0, 0, 6))),
        piece("board", CUBE, (-TOUCHLINE_M - 0.05, 0.17, 0), board, _BOARDS, solid=True, repeat=across),
        _line("halfway", [(-TOUCHLINE_M, 0), (TOUCHLINE_M, 0)], 0.016),
        _line("circle", [on_bearing(15 * step, 1.8) for step in range(25)]),
        *_end("red", -1, _RED),
        *_end("blue", 1, _BLUE),
    ]
    pitch = _ground("Football Pitch", "pitch", pieces, "/football.lua", "Kick", 13, (0.0, 0.0))
    return showing(
        pitch,
        red=ReadoutChange(label="Red", value=0, colour=_RED),
        blue=ReadoutChange(label="Blue", value=0, colour=_BLUE, order=1),
    )


def _end(team: str, side: int, colour: str) -> Iterator[Piece]:
    frame, net = Paint(AssetMaterial.METAL, colour), Paint(AssetMaterial.WHITE, f"{colour}48")
    line, inside, box = side * GOAL_LINE_M, side * (GOAL_LINE_M + 0.6), side * (GOAL_LINE_M - 2.5)
    for name, shape, at, size, paint, step in (
        ("post", CYLINDER, (-1.66, 1.045, line), (0.12, 2.08, 0.12), frame, 3.32),
        ("bar", CUBE, (0, 2.1, line), (3.46, 0.12, 0.12), frame, 0),
        ("side_net", CUBE, (-1.66, 1.05, inside), (0.03, 2.06, 1.2), net, 3.32),
        ("back_net", CUBE, (0, 1.06, side * (GOAL_LINE_M + 1.2)), (3.4, 2.1, 0.03), net, 0),
        ("top_net", CUBE, (0, 2.085, inside), (3.38, 0.03, 1.18), net, 0),
        ("board", CUBE, (-3.6, 0.16, side * (GOAL_LINE_M + 0.04)), (3.86, 0.3, 0.1), _BOARDS, 7.2),
    ):
        pair = (2, (step, 0, 0)) if step else None
        yield piece(f"{team}_{name}", shape, at, size, paint, solid=True, repeat=pair)
    yield _line(f"{team}_area", [(-3, line), (-3, box), (3, box), (3, line)])
    yield _line(f"{team}_line", [(-1.6, line), (1.6, line)], 0.016)


def basketball_hoop() -> SaveBlueprint:
    """On half a court, 13 m by 10 m, whose ring is toward +Z."""
    board_z, arc = RING.z + 0.42, [on_bearing(90 + 10 * step, 6) for step in range(19)]
    ring = [on_bearing(20 * step, 0.3) for step in range(19)]
    pieces = [
        _floor(13, 10, _ASPHALT),
        piece("key", CUBE, (0, FLOOR_M, 2.15), (3.6, 0.006, 5.1), _CLAY),
        _line("arc", [(6, 4.8), *((x, RING.z + z) for x, z in arc), (-6, 4.8)]),
        _line("key_line", [(-1.8, 4.75), (-1.8, -0.4), (1.8, -0.4), (1.8, 4.75)], 0.016),
        piece("pole", CYLINDER, (0, 1.76, 4.6), (0.16, 3.5, 0.16), _IRON, solid=True, tag="mast"),
        piece("arm", CUBE, (0, 3.4, 4.13), (0.1, 0.1, 1.0), _IRON),
        piece("backboard", CUBE, (0, 3.45, board_z), (1.8, 1.05, 0.05), _CHALK, solid=True),
        piece("target", CUBE, (0, 3.33, board_z - 0.01), (0.6, 0.45, 0.05), _CLAY),
        piece("bracket", CUBE, (0, RING.y - 0.03, RING.z + 0.35), (0.12, 0.05, 0.14), _ORANGE),
        piece("ring", RIBBON, (0, RING.y, RING.z), (0.04, 0.03, 1), _ORANGE, path=ring),
        piece("net", CYLINDER, (0, RING.y - 0.2, RING.z), (0.52, 0.4, 0.52), _NET),
    ]
    court = _ground("Basketball Hoop", "court", pieces, "/basketball.lua", "Shoot", 10, (0.0, -1.5))
    return showing(court, points=ReadoutChange(label="Points", value=0))


def _floor(width_m: float, length_m: float, paint: Paint) -> Piece:
    size = width_m, FLOOR_M, length_m
    return piece("floor", CUBE, (0, FLOOR_M / 2, 0), size, paint, solid=True, tag="floor")


def _line(name: str, path: Sequence[Point], thickness_m: float = 0.012) -> Piece:
    return piece(name, RIBBON, (0, FLOOR_M, 0), (0.08, thickness_m, 1), _CHALK, path=path)


def _ground(
    name: str, entity_type: str, pieces: Sequence[Piece], path: str, verb: str, range_m: float, spot: Point
) -> SaveBlueprint:
    ground = machine(name, entity_type, pieces, path, Sensor(range_m), Interactable(verb, 2))
    shared = (files("lua.scripts") / "ball_game.lua").read_text(encoding="utf-8")
    ball = BlueprintPart(shipped_id("Ball"), WorldPosition(spot[0], FLOOR_M, spot[1]), tag="ball")
    return evolve(ground, scripts={**ground.scripts, "/ball_game.lua": shared}, includes=(ball,))
