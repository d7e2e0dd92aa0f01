import re
from pathlib import Path

from protocol.actions import SaveBlueprint
from protocol.codec import decode
from world.designs.shipped import shipped_designs
from world.designs.svg import ATTRIBUTES, ELEMENTS
from world.designs.validation import check_design

MANUAL = (Path(__file__).parents[2] / "docs" / "designs.md").read_text(encoding="utf-8")


def test_the_manuals_example_can_be_saved():
    checked = check_design(decode(re.search(r"```json(.*?)```", MANUAL, re.DOTALL)[1], SaveBlueprint))
    assert checked.problems == ()
    assert [each.id for each in checked.draft.visual.parts] == ["post", "arm_1", "arm_2"]


def test_the_manual_lists_the_whole_allowlist_and_every_shipped_design():
    assert [name for name in ELEMENTS | ATTRIBUTES if f"`{name}`" not in MANUAL] == []
    for shipped in shipped_designs():
        assert f"| {shipped.draft.name} | `{shipped.id}` | `{shipped.draft.entity_type}` |" in MANUAL
