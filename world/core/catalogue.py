"""The designs of a world, and what is worked out once for each."""

from collections import OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from weakref import WeakValueDictionary

import orjson

from protocol.actions import SaveBlueprint
from protocol.blueprints import BlueprintDefinition
from protocol.codec import encode
from protocol.components import Component, Physics
from protocol.motions import Proximity
from protocol.rooms import Rooms
from protocol.values import BlueprintId
from world._spatial import SolidSet
from world.core.changes import Changes
from world.core.outcome import Refusal
from world.core.records import StoredDesign
from world.core.store import Store
from world.designs.components import authored_components
from world.designs.envelope import Box, around, envelope
from world.designs.heft import heft_bytes
from world.designs.layout import Layout
from world.designs.motions import Doorway, changes_made_by, doorway_of
from world.designs.placement import Placement, place
from world.designs.solids import solids_of
from world.designs.validation import CheckedDesign, check_design

_RECENT_DESIGNS_KEPT = 128
# About 64 MB, and more than the largest composite.
_RECENT_PARTS_KEPT = 32_768
_POINTS_LIKE_A_PART = 5
_LOWEST_BODY_M = 0.001


class Design:
    def __init__(self, stored: StoredDesign) -> None:
        self.stored = stored
        self.definition: BlueprintDefinition = stored.definition
        self.id = stored.definition.id
        self.name = stored.definition.name
        self.is_worked_out = False

    def work_out(self) -> Iterator[object]:
        """What building it needs, a part of the work at a time."""
        if not self.is_worked_out:
            yield self.placement
            yield self.envelope_box
            yield self.solids
            yield self.heft_bytes
            self.is_worked_out = True

    @cached_property
    def json(self) -> orjson.Fragment:
        # A copy, since orjson's own result keeps all of its buffer.
        return orjson.Fragment(bytes(memoryview(encode(self.definition))))

    @cached_property
    def point_count(self) -> int:
        return sum(len(part.path or ()) for part in self.definition.visual.parts)

    @cached_property
    def placement(self) -> Placement:
        return place(self.definition.visual.parts)

    @cached_property
    def height_m(self) -> float:
        """Its body's. A design that lies wholly under its origin still has some."""
        return max(self.placement.high.y, _LOWEST_BODY_M)

    @cached_property
    def solids(self) -> SolidSet:
        return solids_of(self.placement)

    @cached_property
    def heft_bytes(self) -> int:
        return heft_bytes(placed.part for placed in self.placement.parts)

    @cached_property
    def components(self) -> Mapping[str, Component]:
        return authored_components(self.definition.components)

    @cached_property
    def swims(self) -> bool:
        physics = self.components.get(Physics.key)
        return isinstance(physics, Physics) and physics.swims

    @cached_property
    def envelope(self) -> list[Box]:
        return envelope(self.placement, changes_made_by(self.components))

    @cached_property
    def doorway(self) -> Doorway | None:
        near = self.components.get(Proximity.key)
        return doorway_of(self.placement, near) if isinstance(near, Proximity) else None

    @cached_property
    def layout(self) -> Layout | None:
        rooms = self.components.get(Rooms.key)
        return Layout(rooms) if isinstance(rooms, Rooms) else None

    @cached_property
    def envelope_box(self) -> Box:
        return around(self.envelope)

    @cached_property
    def script_sizes(self) -> Mapping[str, int]:
        return {path: len(source.encode()) for path, source in self.definition.scripts.items()}

    @cached_property
    def is_draped(self) -> bool:
        return self.definition.visual.follows_ground

    @cached_property
    def has_solid_parts(self) -> bool:
        return any(part.solid and not part.draped for part in self.definition.visual.parts)


class Catalogue:
    """A design stays in memory while something built from it does, or while it is among the latest used."""

    def __init__(self, store: Store, changes: Changes) -> None:
        self._store = store
        self._changes = changes
        self._in_memory: WeakValueDictionary[BlueprintId, Design] = WeakValueDictionary()
        self._recent: OrderedDict[BlueprintId, Design] = OrderedDict()
        self._recent_parts = 0
        self._checked: CheckedDesign | None = None

    def get(self, blueprint: BlueprintId) -> Design | None:
        design = self._in_memory.get(blueprint)
        if design is None:
            changed = self._changes.designs.get(blueprint)
            stored = changed[1] if changed else self._store.design(blueprint)
            if stored is None:
                return None
            design = self._in_memory[blueprint] = Design(stored)
        if self._recent.get(blueprint) is design:
            self._recent.move_to_end(blueprint)
        else:
            self._keep(design)
        return design

    def require(self, blueprint: BlueprintId) -> Design:
        design = self.get(blueprint)
        if design is None:
            raise Refusal(f"there is no design {blueprint}; blueprint_list_request lists those there are")
        return design

    def newest(self, design: Design) -> Design:
        """The latest version in a design's line."""
        return self.require(self._store.newest_in_line(design.stored.line) or design.id)

    def remember(self, design: Design) -> None:
        """Saves reading and placing a design that is in the store, for as long as something holds it."""
        self._in_memory[design.id] = design

    def check(self, draft: SaveBlueprint) -> CheckedDesign:
        return self._checked if self._checked and self._checked.draft is draft else check_design(draft)

    @contextmanager
    def trusting(self, checked: CheckedDesign | None) -> Iterator[None]:
        """Within, that very draft is not checked again. For one that was checked in another process."""
        self._checked = checked
        try:
            yield
        finally:
            self._checked = None

    def put(self, stored: StoredDesign) -> None:
        self._change(stored.definition.id, stored)

    def delete(self, blueprint: BlueprintId) -> None:
        self._change(blueprint, None)

    def undo(self) -> None:
        for blueprint in self._changes.designs:
            self._forget(blueprint)
        self._changes.designs.clear()

    def _change(self, blueprint: BlueprintId, stored: StoredDesign | None) -> None:
        old = self.get(blueprint)
        self._changes.designs.note(blueprint, old.stored if old else None, stored)
        self._forget(blueprint)

    def _forget(self, blueprint: BlueprintId) -> None:
        self._in_memory.pop(blueprint, None)
        self._let_go(blueprint)

    def _keep(self, design: Design) -> None:
        self._let_go(design.id)
        self._recent[design.id] = design
        self._recent_parts += _size_in_parts(design)
        while len(self._recent) > _RECENT_DESIGNS_KEPT or self._recent_parts > _RECENT_PARTS_KEPT:
            self._let_go(next(iter(self._recent)))

    def _let_go(self, blueprint: BlueprintId) -> None:
        if design := self._recent.pop(blueprint, None):
            self._recent_parts -= _size_in_parts(design)


def _size_in_parts(design: Design) -> int:
    return len(design.definition.visual.parts) + design.point_count // _POINTS_LIKE_A_PART
