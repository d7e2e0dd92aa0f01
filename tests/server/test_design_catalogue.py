"""The catalogue and a design's description, in a world with no server around it."""

import pytest

from protocol.blueprints import BlueprintPart
from protocol.values import WORLD_OWNER
from tests.support.worlds import Player, box, draft, make_world
from world.designs.shipped import shipped_designs, shipped_id
from world.rules.authoring import create_design
from world.server.design_catalogue import DESIGNS_A_PAGE, list_designs
from world.workshop.abilities import abilities_of
from world.workshop.descriptions import describe
from world.workshop.dossiers import look_up

BOX = box("box", (0, 1, 0), (2, 2, 2))
IMPORTED = 3 * DESIGNS_A_PAGE


@pytest.fixture(scope="module")
def town():
    world = make_world()
    for number in range(IMPORTED):
        create_design(world, WORLD_OWNER, draft(BOX, name=f"{number} Abbey Road"))
    Player(world, "ada").design(BOX, name="Abbey Gate")
    return world


def described(world, blueprint):
    return describe(*look_up(world, world.catalogue.require(blueprint)))


def test_the_pages_list_each_design_once_and_a_town_last(town):
    pages = [list_designs(town, {"page": str(page + 1)}) for page in range(list_designs(town, {}).pages)]
    entries = [entry for page in pages for entry in page.entries]
    origins = ["shipped"] * len(shipped_designs()) + ["people"] + ["imported"] * IMPORTED
    assert [entry.origin for entry in entries] == origins
    assert len({entry.design.id for entry in entries}) == len(origins)
    assert max(len(page.entries) for page in pages) == DESIGNS_A_PAGE


def test_a_search_needs_every_word_and_is_kept_by_its_links(town):
    [entry] = list_designs(town, {"q": " gate ABBEY "}).entries
    assert (entry.design.name, entry.author) == ("Abbey Gate", "ada")
    listing = list_designs(town, {"q": "abbey", "origin": "imported"})
    assert (listing.counts, listing.pages) == ({"shipped": 0, "people": 1, "imported": IMPORTED}, 3)
    assert listing.link("imported", 2) == "designs?q=abbey&origin=imported&page=2"


@pytest.mark.parametrize(
    ("asked", "given"), [("0", 1), ("-2", 1), ("²", 1), ("", 1), ("9" * 5000, 3)], ids=range(5)
)
def test_a_page_that_is_not_there_gives_the_nearest(town, asked, given):
    assert list_designs(town, {"origin": "imported", "page": asked}).page == given


def test_an_include_is_described_as_it_would_be_built_now():
    player = Player(make_world())
    old = player.design(BOX, name="Old")
    whole = player.design(BOX, includes=(BlueprintPart(old),))
    player.spawn(old, (50, 10, 0))
    new = player.design(BOX, name="New", revises=old)
    [include] = described(player.world, whole)["includes"]
    assert (include["named"], include["id"], include["name"], include["version"]) == (old, new, "New", 2)


def test_a_design_whose_includes_have_outgrown_the_limit_is_still_described():
    player = Player(make_world())
    inner = player.design(BOX)
    whole = player.design(BOX, includes=(BlueprintPart(inner),) * 16)
    player.design(BOX, includes=(BlueprintPart(shipped_id("Crate")),) * 16, revises=inner)
    description = described(player.world, whole)
    assert "256 entities" in description["unbuildable"]
    assert len(description["includes"]) == 16


def test_abilities_give_the_authors_figures():
    declared = {
        "physics": '{"Restitution": 0.5, "Floats": true}',
        "energy": '{"CapacityWh": 1200, "DrawW": 2.5}',
        "inventory": '{"Slots": 1, "Items": [{"Name": "pear", "Quantity": 7}]}',
    }
    assert abilities_of(declared) == [
        "It has weight, so it falls and can be thrown.",
        "It bounces and floats.",
        "It has a battery of 1,200 Wh, and draws 2.5 W.",
        "It holds 1 stack of goods, and comes with 7 × pear.",
    ]
