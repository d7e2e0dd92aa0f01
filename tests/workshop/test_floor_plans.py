"""Floor plans: storeys, what is hidden, and an author's words."""

import io

from PIL import Image

from tests.support.buildings import piece, two_storeys
from tests.support.floor_plans import room, way
from tests.support.worlds import Player, make_world
from world.designs.from_friendly import read_design
from world.designs.storeys import storeys_in
from world.server import design_jobs
from world.workshop.dossiers import look_up
from world.workshop.floor_plans import SIZE, draw_plan, printable
from world.workshop.models import Model
from world.workshop.pictures import VIEWS, draw_views

HIDDEN = {"visible": False}
ROOMS = [
    room("hall", zs=(0, 3.9), ceiling=3.2, title="The great hall", map={"label": "Hall"}),
    room("dais", xs=(0, 3.9), zs=(-3.9, 0), floor=1.6, ceiling=3.2),
    room("loft", floor=3.2, ceiling=5.8),
]
EXITS = [way("front", "hall", None, 0, 0.2, 3.9), way("stairs", "hall", "loft", -3.3, 1.7, 0)]
VAULT = room("vault", xs=(-4.5, 0), zs=(-4.5, 0), floor=-0.4, map=HIDDEN, title="Hoard")
SECRETS = [way("panel", "hall", "vault", -2, 0.2, 0), way("bolt_hole", "hall", None, 3.9, 0.2, 2, map=HIDDEN)]


def model(rooms, exits=()):
    return Model((piece(two_storeys(), capability={"rooms": rooms, "exits": list(exits)}),))


def storeys(rooms, exits=()):
    return storeys_in(model(rooms, exits).root.components)


def test_rooms_less_than_150_cm_above_a_storeys_lowest_share_it_and_stairs_are_on_both():
    ground, upper = storeys(ROOMS, EXITS)
    assert [each.name for each in ground.rooms] == ["hall", "dais"]
    assert [(each.exit.name, each.climb) for each in ground.ways] == [("front", 0), ("stairs", 1)]
    assert [(each.room.name, each.beyond.name, each.climb) for each in upper.ways] == [("loft", "hall", -1)]
    assert [each.floor for each in storeys([ROOMS[0], {**ROOMS[1], "floor": 1.7}])] == [0.2, 1.7]


def test_what_is_hidden_changes_no_pixel():
    plain = draw_plan(storeys(ROOMS, EXITS))
    assert draw_plan(storeys([VAULT, *ROOMS], [*SECRETS, *EXITS])) == plain
    assert draw_plan(storeys(ROOMS, [{**SECRETS[1], "map": {}}, *EXITS])) != plain
    assert Image.open(io.BytesIO(plain)).size == (2 * SIZE[0], SIZE[1])
    assert tuple(draw_views(model([VAULT]), size=(160, 160))) == VIEWS
    assert tuple(draw_views(model(ROOMS), size=(160, 160))) == (*VIEWS, "plan")


def test_north_is_up_east_is_right_and_a_doorway_is_a_gap():
    # 7.8 m fills the 352 pixels between the margins, so the walls are 176 from the middle.
    picture = Image.open(io.BytesIO(draw_plan(storeys(ROOMS[:2], EXITS[:1]))))
    north_west, south_east, south_west = map(picture.getpixel, ((170, 90), (470, 390), (170, 390)))
    assert north_west == south_east != south_west == picture.getpixel((5, 240))
    assert picture.getpixel((320, 64)) == north_west and max(picture.getpixel((360, 64))) < 80


def test_the_picture_letters_what_its_font_has():
    labels = ["Salle à manger", "Cook\u2019s", "台所", "\u202eabc", None]
    assert [printable(each, "a_b") for each in labels] == ["Salle a manger", "Cook's", "a b", "a b", "a b"]


def test_the_page_lists_what_is_shown_and_an_authors_words_stay_text():
    marked = {**ROOMS[2], "title": "<b>台所</b>", "description": "<script>{{ 7 * 7 }}</script>"}
    exits = [{**EXITS[0], "map": {"label": '"><i>'}}, EXITS[1], *SECRETS]
    capability = {"rooms": [*ROOMS[:2], marked, VAULT], "exits": exits}
    world = make_world()
    draft = read_design({"name": "Keep", "parts": two_storeys(), "capability": capability}).draft
    saved = Player(world).do(draft).design
    page = design_jobs.page(*look_up(world, world.catalogue.require(saved.id))).decode()
    plan = page[page.index('id="plan"') : page.index('id="findings"')]
    assert plan.count("<img") == 2 and "<bdi>Hall</bdi>" in plan
    assert "up to <bdi>&lt;b&gt;台所&lt;/b&gt;</bdi>" in plan and "&lt;script&gt;{{ 7 * 7 }}" in plan
    assert not any(each in plan for each in ("<b>", "<i>", "<script", "vault", "Hoard", "panel", "bolt_hole"))
