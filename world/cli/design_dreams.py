"""A `.dream` file, which may describe several designs, for `stillworld design`."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from protocol.actions import SaveBlueprint
from protocol.values import WORLD_OWNER, WorldPosition
from world.cli.design_files import STANDARD_INPUT, UnusableDesign, located
from world.core.outcome import Actor, Refusal
from world.designs.from_friendly import read_design
from world.designs.placement import place
from world.dream.designs import DreamDesign, Words
from world.dream.reading import MOST_MISTAKES, UnreadableDream, read_dream
from world.rules.authoring import create_design
from world.storage.opening import scratch_world
from world.workshop.models import Model, ModelPiece
from world.workshop.submissions import model_of, settled_draft

Store = Callable[[Words], Mapping[str, Any]]

_GAP_M = 0.5
_has_none_to_revise = re.compile("there is no design|is not yours|a shipped design stays").search


class DreamFile:
    """Raises `UnusableDesign`. All its designs are validated first, so none is saved if one is invalid."""

    def __init__(self, path: Path, text: str) -> None:
        self._path, self.inputs = path, [] if path == STANDARD_INPUT else [path]
        title = "" if path == STANDARD_INPUT else " ".join(re.findall(r"[^\W_]+", path.stem))
        try:
            self._dream = read_dream(text, title[:1].upper() + title[1:] or "Dream")
        except UnreadableDream as unreadable:
            raise UnusableDesign(*(located(path, str(each), each.line) for each in unreadable.args)) from None
        self.notes = [located(path, f"note: {words}", line) for line, words in self._dream.notes]
        self._validate(self._dream.designs)

    def saved_by(self, save: Store, *, revising: bool = False) -> Iterator[Mapping[str, Any]]:
        """What `save`, which is `world_create_design`, says of each."""
        ids: dict[DreamDesign, str] = {}
        for design in self._dream.designs:
            with self._refusing(design):
                described = design.described(ids)
                saved = _revised(save, described) if revising else save(described)
            ids[design] = saved["id"]
            yield saved

    def models(self) -> list[Model]:
        """Of each design, as it would be built."""
        models = []
        with scratch_world() as world:

            def save(described: Words) -> Words:
                draft = settled_draft(world, Actor(WORLD_OWNER), read_design(described))
                models.append(model_of(world, design := create_design(world, WORLD_OWNER, draft)))
                return {"id": design.id}

            list(self.saved_by(save))
        return models

    def line_up(self) -> Model:
        """Its objects side by side, since a picture of a whole route would show a bird as a dot."""
        pieces: list[ModelPiece] = []
        edge_m = 0.0
        for draft in self._validate(self._dream.objects):
            room = place(draft.visual.parts)
            east_m = edge_m + _GAP_M - room.low.x if pieces else 0.0
            pieces.append(
                ModelPiece(draft.name, draft.visual, draft.components, WorldPosition(east_m, 0.0, 0.0))
            )
            edge_m = east_m + room.high.x
        return Model(tuple(pieces))

    def _validate(self, designs: Sequence[DreamDesign]) -> list[SaveBlueprint]:
        stand_ins = dict.fromkeys(designs, "unsaved")
        problems: dict[str, None] = {}
        drafts = []
        for design in designs:
            submission = read_design(design.described(stand_ins))
            problems |= dict.fromkeys(self._located(design, each) for each in submission.problems)
            if len(problems) >= MOST_MISTAKES:
                break
            if submission.draft:
                drafts.append(submission.draft)
        if problems:
            raise UnusableDesign(*list(problems)[:MOST_MISTAKES])
        return drafts

    def _located(self, design: DreamDesign, problem: str) -> str:
        return located(self._path, problem, design.line_of(problem))

    @contextmanager
    def _refusing(self, design: DreamDesign) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            raise UnusableDesign(
                *(self._located(design, each) for each in str(refusal).split("\n"))
            ) from None


def _revised(save: Store, described: Words) -> Mapping[str, Any]:
    try:
        return save(described | {"revises": described["name"]})
    except Refusal as refusal:
        if not _has_none_to_revise(str(refusal)):
            raise
    return save(described)
