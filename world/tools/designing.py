"""Reading, previewing, saving and building designs."""

from collections.abc import Generator, Mapping
from itertools import accumulate
from typing import Any

from attrs import frozen

from protocol.actions import SaveBlueprint, SpawnBlueprint
from protocol.geometry import from_degrees
from protocol.problems import choices, quoted
from protocol.values import WorldPosition
from world.core.outcome import Refusal
from world.designs.from_friendly import read_design
from world.designs.limits import ANGLE_DEG, COORDINATE_M
from world.designs.to_friendly import describe_design
from world.designs.validation import CheckedDesign
from world.designs.words import word
from world.rules.authority import login_name
from world.tools.describing import news, size_of, summary
from world.tools.fitting import bounded, size
from world.tools.kit import MOST_REPLY_CHARS, Away, Pause, Reply, Run, Visit
from world.tools.looking import HEIGHT_M, OFFSET
from world.tools.surroundings import overlapped_by
from world.workshop.models import Model
from world.workshop.pictures import draw_views
from world.workshop.reports import review_report
from world.workshop.submissions import find_design, model_of, model_of_draft, settled_draft

_PARTS_A_PAGE = 100
_MOST_REVIEW_CHARS = 12_000
_MOST_FILE_CHARS = 12_000
_MOST_OVERLAPS = 10
_DESIGN = "A design's id, or its name."


@frozen
class Read:
    design: str = word(_DESIGN)
    offset: int = word("How many parts to skip. A reply that has more to come gives `nextOffset`.", 0, OFFSET)
    file: str | None = word("A script's path or a material's name, to be given only its text, whole.", None)
    pictures: bool = word("Whether to draw it.", False)


@frozen
class Build:
    design: str = word(_DESIGN)
    x: float = word("Metres east, for the design's origin.", bounds=COORDINATE_M)
    z: float = word("Metres north.", bounds=COORDINATE_M)
    y: float | None = word("Its height. Leave this out to stand it on the ground.", None, HEIGHT_M)
    yaw: float = word("The compass bearing that its +z side faces.", 0.0, ANGLE_DEG)


def preview(visit: Visit, described: Mapping[str, Any]) -> Run:
    """Checks a design and stores nothing. Returns five pictures, a plan of any rooms, and a review: faults and
    notes with measurements, and which floors a person can walk to from outside. Mend every fault, preview again,
    then call world_create_design with the same arguments. Read world_help {topic: "design"} first."""
    draft = yield from _draft(visit, described)
    model = model_of_draft(visit.world, visit.actor, draft)
    report = yield from _reviewed(model)
    return Reply(
        {"name": draft.name, "parts": draft.visual.part_count, **report}, (yield from _pictures(model))
    )


def create(visit: Visit, described: Mapping[str, Any]) -> Run:
    """Saves a design to the catalogue, where anybody can read and build it, and returns its id and its review.
    With `revises`, it changes one of yours: in place if nothing is built from it, or else as a new version."""
    visit.require_token()
    draft = yield from _draft(visit, described)
    # Reviewed first, so that a design is never saved by a call that then fails.
    report = yield from _reviewed(model_of_draft(visit.world, visit.actor, draft))
    with visit.world.catalogue.trusting(CheckedDesign(draft, ())):
        saved = visit.perform(draft).design
    assert saved is not None
    about = {"id": saved.id, "name": saved.name, "version": saved.version, "outcome": saved.outcome}
    earlier = {"supersedes": saved.supersedes, "builtFromPrevious": saved.built_from_previous}
    if not draft.revises and (namesakes := _own_namesakes(visit, saved.name)) > 1:
        about["warning"] = (
            f"You now have {namesakes} designs of this name, so it must be called by its id. "
            "To change a design rather than add one, give `revises`."
        )
    return Reply({**about, **(earlier if saved.supersedes else {}), "page": f"/designs/{saved.id}", **report})


def read(visit: Visit, asked: Read) -> Run:
    """Gives a stored design in the words that world_create_design takes, with its review, to learn or start from.
    A large one comes in pieces: follow `nextOffset`, and ask for each of `filesLeftOut` as `file`."""
    design = find_design(visit.world, visit.actor, asked.design)
    it = design.definition
    if asked.file is not None:
        files = (
            {each.name: each.svg for each in it.visual.materials}
            | {each.id: each.svg for each in it.visual.materials}
            | dict(it.scripts)
        )
        if asked.file not in files:
            hint = choices(asked.file, files) if files else "it has no scripts or materials"
            raise Refusal(f"{quoted(it.name)} has no file {quoted(asked.file)}; {hint}")
        return Reply(text=files[asked.file])
    model = model_of(visit.world, design)
    about = {
        "id": it.id,
        "version": it.version,
        "by": login_name(visit.world, it.creator) or it.creator,
        "size": size_of(design.placement.low, design.placement.high),
        "totalParts": it.visual.part_count,
    }
    described = yield Away(describe_design, (it,))
    parts = described.pop("parts")[asked.offset :]
    if asked.offset:
        return Reply(_with_parts({**about, "design": {}}, parts, asked.offset))
    report = bounded((yield from _reviewed(model)), _MOST_REVIEW_CHARS)
    if left_out := _leave_out_long_files(described):
        about["filesLeftOut"] = left_out
    return Reply(
        _with_parts({**about, "design": described, **report}, parts, 0),
        (yield from _pictures(model)) if asked.pictures else {},
    )


def build(visit: Visit, asked: Build) -> Run:
    """Builds a stored design, on free land or land where you have Build. The ground under a building is levelled.
    A point (px, pz) of the design ends up at x + px·cos(yaw) + pz·sin(yaw), z − px·sin(yaw) + pz·cos(yaw).
    Nothing stops it being built through something else: `overlaps` lists the solid things whose bounding boxes it
    cuts into."""
    visit.require_token()
    world, design = visit.world, find_design(visit.world, visit.actor, asked.design)
    y = round(world.space.ground(asked.x, asked.z), 3) if asked.y is None else asked.y
    action = SpawnBlueprint(design.id, WorldPosition(asked.x, y, asked.z), from_degrees(asked.yaw))
    root = (yield from visit.perform_when_ready(action)).entity
    assert root is not None
    pieces = [
        summary(world, world.entities.existing(each))
        for each in world.store.pieces_of(root.id)
        if each != root.id
    ]
    overlaps = [
        {"entity": each.id, "name": world.entities.design(each).name}
        for each in overlapped_by(world, root)[:_MOST_OVERLAPS]
    ]
    optional = {key: value for key, value in (("overlaps", overlaps), ("pieces", pieces)) if value}
    return Reply(summary(world, root) | optional | news(visit))


def _own_namesakes(visit: Visit, name: str) -> int:
    return sum(each.creator == visit.actor.owner for each in visit.world.store.designs_named(name))


def _leave_out_long_files(described: dict[str, Any]) -> list[str]:
    """Returns their names. A text is whole or absent, so that half of one cannot be saved back by mistake."""
    left_out, room = [], _MOST_FILE_CHARS
    for kind, name, text in (("scripts", "path", "source"), ("materials", "name", "svg")):
        for file in described.get(kind, ()):
            if size(file[text]) <= room:
                room -= size(file[text])
            else:
                del file[text]
                left_out.append(file[name])
    return left_out


def _with_parts(reply: dict[str, Any], parts: list[Any], offset: int) -> dict[str, Any]:
    """As many as fit whole, and at least one."""
    room = MOST_REPLY_CHARS - size(reply) - size({"parts": [], "nextOffset": offset + len(parts)})
    sizes = accumulate(size(part) + 1 for part in parts[:_PARTS_A_PAGE])
    count = max(1, sum(total <= room for total in sizes))
    more = {"nextOffset": offset + count} if count < len(parts) else {}
    return more | reply | {"design": reply["design"] | {"parts": parts[:count]}}


def _draft(visit: Visit, described: Mapping[str, Any]) -> Generator[Away | Pause, Any, SaveBlueprint]:
    submission = yield Away(read_design, (described,))
    return settled_draft(visit.world, visit.actor, submission)


def _reviewed(model: Model) -> Generator[Away | Pause, Any, dict[str, Any]]:
    report = yield Away(review_report, (model,))
    return {"faults": sum(each["severity"] == "fault" for each in report["findings"]), **report}


def _pictures(model: Model) -> Generator[Away | Pause, Any, dict[str, bytes]]:
    views = yield Away(draw_views, (model,))
    return {f"The {view} view.": png for view, png in views.items()}
