"""How a design's parts fit together: their names, their hierarchy and the room that they take."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from protocol.blueprints import AssetPart
from protocol.limits import MAX_PARTS
from protocol.problems import choices, quoted
from protocol.values import AssetMaterial
from world.designs import limits
from world.designs.fields import about, check_identifier, check_number, check_text, part_label
from world.designs.placement import PlacedPart, place
from world.designs.repeats import PartNames, expand_repeats
from world.designs.shapes import check_shape, settle_shape

_MATERIALS = frozenset(AssetMaterial)
# Marks a part, and so its copies, that still holds its place in the hierarchy but cannot be measured.
_MISSHAPEN = "misshapen"


def assemble(declared: Sequence[AssetPart], problems: list[str]) -> tuple[AssetPart, ...]:
    """The parts as they are stored, with whatever is wrong with them added to `problems`."""
    if not declared:
        problems.append("the design has no parts, and needs at least one")
    if len(declared) > MAX_PARTS:
        problems.append(f"the design has {len(declared):,} parts, and the limit is {MAX_PARTS}")
    if len(declared) > MAX_PARTS or not _has_room_for_points(declared, problems):
        return tuple(declared)

    by_id: dict[str, AssetPart] = {}
    for part in declared:
        shape_complaints = list(check_shape(part))
        complaints = [*_check_description(part), *shape_complaints]
        if part.id in by_id:
            complaints.append("has the same Id as an earlier part; ids must be unique")
        elif part.id:
            by_id[part.id] = evolve(part, primitive=_MISSHAPEN) if shape_complaints else settle_shape(part)
        if complaints:
            problems += about(part_label(part), complaints)

    parts = expand_repeats(list(by_id.values()), problems)
    problems += _check_hierarchy(parts)
    if _has_room_for_points(parts, problems):
        problems += _check_extents([part for part in parts if part.primitive != _MISSHAPEN])
    return tuple(parts)


def _has_room_for_points(parts: Sequence[AssetPart], problems: list[str]) -> bool:
    count = sum(len(part.path or ()) for part in parts)
    if count > limits.MAX_POINTS_IN_ALL:
        problems.append(
            f"the design has {count:,} path points, and the limit is {limits.MAX_POINTS_IN_ALL:,}"
        )
    return count <= limits.MAX_POINTS_IN_ALL


def _check_description(part: AssetPart) -> Iterator[str]:
    yield from about("has an Id that", check_identifier(part.id))
    if part.material not in _MATERIALS:
        yield f"has the unknown material {quoted(part.material)}; {choices(part.material, AssetMaterial)}"
    if part.colour is not None and not part.colour.is_valid:
        yield "has a Colour with a channel outside 0 to 1"
    yield from about("has a SurfaceTiling that", check_number(part.surface_tiling, limits.TILING_PER_M))
    yield from about("has a SemanticTag that", check_text(part.semantic_tag or None, limits.MAX_TAG_CHARS))


def _check_hierarchy(parts: Sequence[AssetPart]) -> Iterator[str]:
    names = PartNames(parts)
    parents = {part.id: part.parent for part in parts}
    for part in parts:
        if part.parent and part.parent not in names:
            yield f"{part_label(part)} hangs from {names.missing(part.parent)}"
        chain = {part.id}
        ancestor = part.parent
        while ancestor in parents and ancestor not in chain:
            chain.add(ancestor)
            ancestor = parents[ancestor]
        if ancestor == part.id:
            yield f"{part_label(part)} is its own ancestor, in a cycle through {quoted(part.parent)}"
        elif ancestor not in chain and len(chain) == limits.MAX_CHAIN_DEPTH + 1:
            yield (
                f"{part_label(part)} is {len(chain)} deep in a parent chain, "
                f"and the limit is {limits.MAX_CHAIN_DEPTH}"
            )


def _check_extents(parts: Sequence[AssetPart]) -> Iterator[str]:
    if any(part.is_root for part in parts):
        for placed in place(parts).parts:
            yield from _check_extent(placed)


def _check_extent(placed: PlacedPart) -> Iterator[str]:
    low, high = placed.low, placed.high
    for extent_m, direction, most_m in (
        (max(-low.x, high.x, -low.z, high.z), "sideways", limits.MAX_SIDEWAYS_M),
        (high.y, "up", limits.MAX_UP_M),
        (-low.y, "down", limits.MAX_DOWN_M),
    ):
        if extent_m > most_m + limits.ROUNDING_M:
            yield (
                f"{part_label(placed.part)} reaches {extent_m:,.10g} m {direction} from the design's origin, "
                f"and the limit is {most_m:,} m"
            )
