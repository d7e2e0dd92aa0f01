import numpy as np
import pytest
from attrs import evolve

from protocol.blueprints import PartColour, SvgMaterial, material_id
from protocol.geometry import from_degrees
from protocol.values import WorldPosition
from tests.support.pictures import BLUE, GREEN, RED, at, middle, model, pixels, visual, where
from tests.support.worlds import box, part
from world.workshop import rendering
from world.workshop.models import Model, ModelPiece
from world.workshop.pictures import VIEWS, contact_sheet, draw, draw_views, frame_of

SMALL = (320, 240)
MARKERS = {RED: (4, 1, 0), BLUE: (0, 3, 4), GREEN: (0, 5, 0)}
SIGNPOST = model(*(box(f"a{n}", spot, (1, 1, 1), colour=it) for n, (it, spot) in enumerate(MARKERS.items())))


@pytest.fixture(scope="module")
def signpost():
    return {view: pixels(png) for view, png in draw_views(SIGNPOST).items()}


def seen(it, view, *points):
    picture, frame = pixels(draw(it, view, SMALL)), frame_of(it, view, SMALL)
    return [at(picture, frame.pixel_of(point)) for point in points]


@pytest.mark.parametrize(
    ("view", "marker", "rightward"),
    [
        ("north", RED, -1),
        ("south", RED, 1),
        ("east", BLUE, 1),
        ("west", BLUE, -1),
        ("isometric", RED, -1),
        ("isometric", BLUE, 1),
    ],
)
def test_nothing_is_mirrored(signpost, view, marker, rightward):
    """Somebody who stands to the north, and looks south, has the east (red) on their left."""
    (column, row), (hub_column, hub_row) = (middle(where(signpost[view], it)) for it in (marker, GREEN))
    assert (column - hub_column) * rightward > 50
    assert row > hub_row


@pytest.mark.parametrize("view", VIEWS)
def test_the_frames_numbers_say_where_things_are_drawn(signpost, view):
    frame = frame_of(SIGNPOST, view)
    assert signpost[view].shape == (480, 640, 3)
    for colour, spot in MARKERS.items():
        offset = np.subtract(spot, frame.centre) / frame.metres_per_pixel
        expected = 320 + offset @ np.cross(frame.up, frame.direction), 240 - offset @ frame.up
        assert middle(where(signpost[view], colour)) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("height_m", [0.05, 2, 128])
def test_an_elevation_is_to_scale_and_uses_its_room(height_m):
    it = model(box("slab", (0, height_m / 2, 0), (height_m / 2, height_m, height_m / 4), colour=RED))
    rows, columns = np.nonzero(where(pixels(draw(it, "north")), RED))
    tall = height_m / frame_of(it, "north").metres_per_pixel
    assert (np.ptp(rows) + 1, np.ptp(columns) + 1) == pytest.approx((tall, tall / 2), abs=2.5)
    assert 120 < tall < 440


def test_the_person_is_as_tall_as_they_say():
    it = model(box("post", (0, 1, 0), (0.2, 2, 0.2), colour=RED))
    picture, frame = pixels(draw(it, "south")), frame_of(it, "south")
    column, ground = map(round, frame.pixel_of((0.15, 0, 0)))
    beside = picture[:ground, column:]
    is_person = (beside == at(picture, frame.pixel_of((0.46, 1.2, 0)))).all(axis=2).sum(axis=1) > 8
    assert is_person.sum() * frame.metres_per_pixel == pytest.approx(1.75, abs=0.02)


@pytest.mark.parametrize(("gap_m", "is_open"), [(0.025, True), (0, False)])
def test_a_gap_of_an_inch_under_a_head_shows(gap_m, is_open):
    body = box("body", (0, 0.45, 0), (0.6, 0.9, 0.8), colour=RED)
    it = model(body, box("head", (0, 1 + gap_m, 0), (0.3, 0.2, 0.3), colour=RED))
    picture, frame = pixels(draw(it, "north")), frame_of(it, "north")
    (column, top), (_, bottom) = (map(int, frame.pixel_of((0.07, y, 0))) for y in (1, 0.8))
    assert ((picture[top:bottom, column, 2] > 200).sum() >= 4) == is_open


def test_the_nearer_face_wins_where_parts_pass_through_each_other():
    it = model(
        *(box(f"a{n}", (0, 1, 0), (4, 2, 0.1), yaw=n - 30, colour=c) for n, c in ((0, RED), (60, BLUE)))
    )
    east, west = seen(it, "north", (1, 1, 0), (-1, 1, 0))
    assert where(east, RED) and where(west, BLUE)


def test_of_two_faces_in_one_plane_the_later_shows_without_speckle():
    wall = box("wall", (0, 1, 0), (4, 2, 1), yaw=17, colour=RED)
    it = model(wall, box("sign", (0, 0, 0.4), (1, 1, 0.2), parent="wall", colour=BLUE))
    area = np.cos(np.radians(17)) / frame_of(it, "north").metres_per_pixel ** 2
    assert where(pixels(draw(it, "north")), BLUE).sum() == pytest.approx(area, rel=0.04)


def test_parts_of_one_colour_have_a_line_between_them():
    it = model(*(box(f"a{x + 1}", (x, 1, 0), (2, 2, 1), colour=RED) for x in (-1, 1)))
    column, row = map(round, frame_of(it, "north").pixel_of((0, 1, 0)))
    reds = pixels(draw(it, "north"))[row, column - 20 : column + 20, 0]
    assert abs(reds.argmin() - 19.5) < 2 and reds.min() < 0.85 * reds[0] and reds[0] == reds[-1]


def test_glass_tints_what_is_behind_it_and_nothing_in_front():
    pane = box("pane", (0, 1, 1), (2, 2, 0.1), colour=PartColour(0, 0, 1, 0.5))
    second = evolve(pane, id="second", position=WorldPosition(1, 1, 0.5))
    it = model(pane, second, box("wall", (0, 1, 0), (6, 2, 0.1), colour=RED))
    bare, once, twice = seen(it, "north", (-2, 1, 0), (-0.5, 1, 0), (0.5, 1, 0))
    assert (once[0], twice[0]) == pytest.approx((bare[0] / 2, bare[0] / 4), abs=2)
    assert bare[2] == 0 and 100 < once[2] < twice[2]
    assert where(seen(it, "south", (0.5, 1, 0))[0], RED)


def test_a_slanting_edge_is_smooth():
    it = model(part("ramp", "Wedge", (0, 1, 0), (1, 2, 5), colour=RED))
    picture, frame = pixels(draw(it, "east")), frame_of(it, "east")
    (left, bottom), (right, top) = (map(int, frame.pixel_of((0, y, z))) for y, z in ((0.5, -1), (1.5, 1)))
    blues = picture[top:bottom, left:right, 2]
    assert ((blues > 40) & (blues < 200)).any(axis=0).mean() > 0.5


def test_a_drawing_is_multiplied_over_its_part():
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><rect width="1" height="1" fill="cyan"/></svg>'
    wall = box("wall", (0, 1, 0), (2, 2, 1), colour=PartColour(1, 1, 0), surface=material_id(svg))
    painted = evolve(SIGNPOST.root.visual, parts=(wall,), materials=(SvgMaterial(wall.surface, "cyan", svg),))
    assert where(seen(Model((ModelPiece("Wall", painted, {}),)), "north", (0, 1, 0))[0], GREEN)


def test_an_include_is_turned_and_then_moved():
    flag = visual(box("flag", (0, 1, 3), (1, 1, 1), colour=BLUE))
    includes = [ModelPiece("Flag", flag, {}, WorldPosition(2, 1, 0), from_degrees(90))]
    assert where(
        seen(model(box("hub", (0, 0, 0), (1, 1, 1)), includes=includes), "north", (5, 2, 0))[0], BLUE
    )


def test_the_isometric_casts_a_shadow_and_leaves_footings_in_the_ground():
    it = model(box("post", (0, 1, 0), (1, 4, 1), colour=RED))
    lit, shaded, above, below = seen(
        it, "isometric", (-1.5, 0, 1), (0.4, 0, -1.3), (0, 0.4, 0.5), (0, -0.8, 0.5)
    )
    assert (shaded < lit - 25).all()
    assert where(above, RED) and not where(below, RED)


def test_too_much_work_lowers_the_resolution_and_moves_nothing(monkeypatch, signpost):
    sizes, canvas = [], rendering.Canvas
    monkeypatch.setattr(rendering, "Canvas", lambda *size: sizes.append(size) or canvas(*size))
    monkeypatch.setattr(rendering, "_MOST_WORK", 20_000)
    picture = pixels(draw(SIGNPOST, "north"))
    assert sizes[-1][0] < sizes[0][0] / 2
    for colour in MARKERS:
        assert middle(where(picture, colour)) == pytest.approx(
            middle(where(signpost["north"], colour)), abs=3
        )


def test_the_contact_sheet_has_five_pictures():
    sheet = where(pixels(contact_sheet(SIGNPOST)), RED)
    cells = [cell.any() for row in np.split(sheet, 3) for cell in np.split(row, 2, axis=1)]
    assert (sheet.shape[1], sum(cells)) == (1280, 5)


@pytest.mark.parametrize(
    "odd",
    [
        box("speck", (60, 1000, -60), (1e-4, 1e-4, 1e-4)),
        box("unseen", (0, -30, 0), (128, 1e-4, 1e-4), colour=PartColour(alpha=0)),
        part("hairpin", "Ribbon", (0, 0, 0), (2, 0.1, 1), path=[(0, 0), (0, 5), (0, 0)], draped=True),
    ],
)
def test_an_odd_design_is_still_drawn_at_the_size_asked_for(odd):
    assert {pixels(png).shape for png in draw_views(model(odd), size=(160, 200)).values()} == {(200, 160, 3)}


def test_an_unknown_view_or_an_outsize_picture_is_refused():
    with pytest.raises(ValueError, match=r"no view .nort.*north"):
        draw(SIGNPOST, "nort")
    with pytest.raises(ValueError, match="160 to 1,600 pixels"):
        draw(SIGNPOST, "north", (50_000, 480))
