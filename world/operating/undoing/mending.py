"""Undoing a breaking, or a knocking over."""

from world.core.journal import Entry
from world.operating.undoing.scene import Scene
from world.rules.breaking.damage import injuries, mend


def mend_again(scene: Scene, entry: Entry) -> None:
    """A repair forgets the entry, so one that is on record is of the damage that stands."""
    thing = scene.entity(entry.subject)
    # The entry of one that has gone is kept, since a rollback of whoever demolished it would bring it back broken.
    if thing is None or entry.key not in injuries(thing):
        return
    if thing.id not in scene.mended and not scene.began_it(thing.id):
        scene.mended.add(thing.id)
        scene.undone["repaired"] += 1
    if not scene.is_dry:
        with scene.undoing(entry):
            mend(scene.world, thing, [entry.key])
