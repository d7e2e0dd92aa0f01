"""Where a design meets the catalogue: finding the designs that it names, and gathering them into a model."""

import hashlib

from attrs import evolve

from protocol.actions import SaveBlueprint
from protocol.problems import choices, quoted
from protocol.values import EMPTY_ID, WORLD_OWNER, BlueprintId
from world.core.catalogue import Design
from world.core.outcome import Actor, Refusal
from world.core.records import StoredDesign
from world.core.world import World
from world.designs.from_friendly import Submission
from world.rules.authoring import definition_of
from world.rules.composites import pieces_of
from world.workshop.models import Model, ModelPiece

_MOST_NAMES_COMPARED = 500


def find_design(world: World, actor: Actor, name_or_id: str) -> Design:
    """A name means the asker's own design, or else the world's. A stranger's is taken only if it has no namesake."""
    if by_identity := world.catalogue.get(BlueprintId(name_or_id.lower())):
        return by_identity
    named = world.store.designs_named(name_or_id)
    for creator in (actor.owner, WORLD_OWNER):
        if made := [each for each in named if each.creator == creator]:
            named = made[:1] if creator == WORLD_OWNER else made
            break
    if len(named) > 1:
        some = ", ".join(each.id for each in named[:5])
        raise Refusal(f"{len(named)} designs are called {quoted(name_or_id)}; give an id, such as {some}")
    if not named:
        compared = world.store.design_summaries()[:_MOST_NAMES_COMPARED]
        hint = choices(name_or_id, [each.name for each in compared])
        raise Refusal(
            f"there is no design {quoted(name_or_id)}" + (f"; {hint}" if hint.endswith("?") else "")
        )
    return world.catalogue.require(named[0].id)


def settled_draft(world: World, actor: Actor, submission: Submission) -> SaveBlueprint:
    """The action that would save a submission. A `Refusal` has every problem, one to a line."""
    problems, draft = list(submission.problems), submission.draft

    def identity(subject: str, name: str) -> BlueprintId:
        try:
            return find_design(world, actor, name).id
        except Refusal as refusal:
            problems.append(f"{subject}: {refusal}")
            return BlueprintId(EMPTY_ID)

    found = [identity(f"includes[{index}]", name) for index, name in enumerate(submission.included)]
    revises = identity("revises", submission.revises) if submission.revises else None
    if problems or draft is None:
        raise Refusal("\n".join(problems))
    includes = tuple(
        evolve(each, blueprint=design) for each, design in zip(draft.includes, found, strict=True)
    )
    return evolve(draft, includes=includes, revises=revises)


def model_of(world: World, design: Design) -> Model:
    """As it would be built now."""
    pieces, versions = [], hashlib.blake2b(digest_size=12)
    for piece in pieces_of(world, design):
        it = piece.design.definition
        pieces.append(
            ModelPiece(it.name, it.visual, it.components, piece.offset, piece.rotation, piece.tag, it.id)
        )
        versions.update(f"{it.id} {it.created_at} ".encode())
    pieces[0] = evolve(pieces[0], scripts=design.definition.scripts)
    return Model(tuple(pieces), "" if design.id == EMPTY_ID else versions.hexdigest())


def model_of_draft(world: World, actor: Actor, draft: SaveBlueprint) -> Model:
    """For what `settled_draft` returns. It stores nothing, and raises `Refusal` for a composite that is too large."""
    nothing = BlueprintId(EMPTY_ID)
    definition = definition_of(world, nothing, actor.owner or WORLD_OWNER, draft)
    return model_of(world, Design(StoredDesign(definition, nothing)))
