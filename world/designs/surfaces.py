"""Gives each of a design's drawings its true identity, and binds the parts that wear it."""

from collections.abc import Sequence

from attrs import evolve

from protocol.blueprints import AssetPart, ProceduralAssetDefinition, SvgMaterial, material_id
from protocol.problems import quoted
from protocol.values import EMPTY_ID, MaterialId
from world.designs.fields import about, check_text, part_label
from world.designs.limits import MAX_DRAWINGS
from world.designs.svg import check_drawing


def bind_surfaces(visual: ProceduralAssetDefinition, problems: list[str]) -> ProceduralAssetDefinition:
    """`visual` with placeholder ids settled. Of identical drawings, the first is kept."""
    distinct: dict[MaterialId, SvgMaterial] = {}
    meanings: dict[MaterialId, set[MaterialId]] = {}
    for drawing in visual.materials:
        # Text that cannot be encoded has no identity; `check_drawing` refuses it.
        identity = material_id(drawing.svg.encode(errors="replace").decode())
        distinct.setdefault(identity, evolve(drawing, id=identity))
        meanings.setdefault(drawing.id, set()).add(identity)
    drawings = tuple(distinct.values())
    _check_drawings(drawings, problems)
    parts = tuple(_bind(part, meanings, problems) for part in visual.parts)
    return evolve(visual, parts=parts, materials=drawings)


def _check_drawings(drawings: Sequence[SvgMaterial], problems: list[str]) -> None:
    if len(drawings) > MAX_DRAWINGS:
        problems.append(
            f"the design has {len(drawings):,} surface materials, and the limit is {MAX_DRAWINGS}"
        )
    for drawing in drawings[:MAX_DRAWINGS]:
        complaints = about("has a Name that", check_text(drawing.name)) + check_drawing(drawing.svg)
        problems += about(f"surface material {quoted(drawing.name)}", complaints)


def _bind(part: AssetPart, meanings: dict[MaterialId, set[MaterialId]], problems: list[str]) -> AssetPart:
    if part.surface is None:
        return part
    identities = meanings.get(part.surface, set())
    if not identities and part.surface == EMPTY_ID:
        return evolve(part, surface=None)
    if len(identities) == 1:
        return evolve(part, surface=next(iter(identities)))
    reason = "two of the design's drawings share" if identities else "the design does not carry"
    problems.append(f"{part_label(part)} names the Surface {quoted(part.surface)}, which {reason}")
    return part
