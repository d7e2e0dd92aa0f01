"""The rules on a design's includes that need no catalogue."""

import math
from collections.abc import Iterator, Sequence

from attrs import evolve

from protocol.blueprints import BlueprintPart
from protocol.geometry import normalised
from protocol.problems import quoted
from protocol.values import EMPTY_ID
from world.designs.fields import about, check_text
from world.designs.limits import MAX_INCLUDE_OFFSET_M, MAX_INCLUDES, MAX_TAG_CHARS, ROUNDING_M
from world.designs.shapes import NOT_A_ROTATION


def settle_includes(includes: Sequence[BlueprintPart], problems: list[str]) -> tuple[BlueprintPart, ...]:
    if len(includes) > MAX_INCLUDES:
        problems.append(f"the design has {len(includes):,} includes, and the limit is {MAX_INCLUDES}")
    for index, include in enumerate(includes[:MAX_INCLUDES]):
        problems += about(f"include {index} ({quoted(include.tag or include.blueprint)})", _check(include))
    return tuple(
        evolve(include, rotation=normalised(include.rotation) or include.rotation) for include in includes
    )


def _check(include: BlueprintPart) -> Iterator[str]:
    if include.blueprint == EMPTY_ID:
        yield "names no design"
    distance_m = math.hypot(include.offset.x, include.offset.y, include.offset.z)
    if not distance_m <= MAX_INCLUDE_OFFSET_M + ROUNDING_M:
        yield f"sits {distance_m:,.10g} m from the design's origin, and the limit is {MAX_INCLUDE_OFFSET_M} m"
    if normalised(include.rotation) is None:
        yield NOT_A_ROTATION
    yield from about("has a Tag that", check_text(include.tag or None, MAX_TAG_CHARS))
