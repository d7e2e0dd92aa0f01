"""The five views of a design at the limit of its parts, and of the designs that are hardest to draw."""

import io
import random
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from PIL import Image

from bench.contest import Disagreement, Gauge, Reading, Size
from protocol.limits import MAX_PARTS
from protocol.values import AssetMaterial, PrimitiveShape, WorldPosition
from world.designs.shipped.drawings import BRICK
from world.designs.shipped.kit import CUBE, PRISM, RIBBON, SPHERE, Paint, Piece, design, piece
from world.designs.validation import check_design
from world.workshop.models import Model, ModelPiece
from world.workshop.pictures import VIEWS, draw_views

_COPIES_IN_THE_LARGEST_COMPOSITE = 24
_BRICK = Paint(AssetMaterial.WHITE, "#ffffff", BRICK)
_GLASS = Paint(AssetMaterial.RED, "#d8503066")
_OUTLINE = ((-1, -1), (1, -1), (1, 0), (0, 0.2), (0, 1), (-1, 1))


def contests(size: Size) -> Iterator[Gauge]:
    count, copies, runs = (MAX_PARTS, _COPIES_IN_THE_LARGEST_COMPOSITE, 7) if size is Size.FULL else (8, 2, 1)

    def gauge(
        what: str, make: Callable[[int], Piece], copies: int, apart_m: float, target: float | None
    ) -> Gauge:
        read = partial(_read, _model([make(n) for n in range(count)], copies, apart_m), runs if target else 1)
        return Gauge(work=f"five views of {count * copies:,} {what}", unit="ms", target=target, read=read)

    yield gauge("parts of every shape", _assorted, 1, 0, 500)
    if size is Size.FULL:
        yield gauge("such parts, as a composite", _assorted, copies, 20, None)
        yield gauge("glass boxes that each fill the frame", partial(_nested, CUBE, _GLASS), 1, 0, None)
        yield gauge("spheres that each fill the frame", partial(_nested, SPHERE, _BRICK), copies, 0.01, None)


def _assorted(number: int) -> Piece:
    """One of a block of 8 × 8 × 8, which fills every view. One in seven is glass."""
    chance, shape = random.Random(number), list(PrimitiveShape)[(number + number // 8 + number // 64) % 8]
    return piece(
        f"part_{number}",
        shape,
        (number % 8 * 2 - 7, number // 64 * 1.5 + 1, number // 8 % 8 * 2 - 7),
        (chance.uniform(0.8, 2), chance.uniform(0.8, 2), chance.uniform(0.8, 2)),
        _BRICK if number % 7 else _GLASS,
        yaw=chance.uniform(0, 360),
        path=_OUTLINE if shape in (PRISM, RIBBON) else (),
    )


def _nested(shape: PrimitiveShape, paint: Paint, number: int) -> Piece:
    """Each is just outside the last, so that none is hidden when it is drawn."""
    side = 20 + number / 500
    return piece(f"part_{number}", shape, (0, 11, 0), (1.4 * side, side, 1.4 * side), paint)


def _model(pieces: list[Piece], copies: int, apart_m: float) -> Model:
    checked = check_design(design("Sample", "sample", pieces))
    if checked.problems:
        raise Disagreement(checked.problems[0])
    offsets = (WorldPosition(n % 5 * apart_m, 0, n // 5 * apart_m) for n in range(copies))
    return Model(tuple(ModelPiece("Sample", checked.draft.visual, {}, offset) for offset in offsets))


def _read(model: Model, runs: int) -> Reading:
    """From the model to five PNG files, meshing included."""
    times_ms = []
    for _ in range(runs):
        began_s = time.process_time()
        pictures = draw_views(model)
        times_ms.append(1000 * (time.process_time() - began_s))
    for view in VIEWS:
        pixels = np.asarray(Image.open(io.BytesIO(pictures[view])), int)
        if (pixels[:, :, 0] - pixels[:, :, 2] > 30).mean() < 0.005:
            raise Disagreement(f"the {view} view shows none of the design's red")
    return Reading.of(times_ms, note=f"the first took {times_ms[0]:.0f} ms" if runs > 1 else None)
