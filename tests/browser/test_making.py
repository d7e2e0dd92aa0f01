"""Building, designing and programming, by the clicks and keys of somebody who has only a browser."""

import json
import math
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browsers import Window
from world.designs.shipped import shipped_designs

SMALL = (660, 440)
GROUND = 10
HOUSES = "[...stillworld.game.mirror.entities.values()].filter(each => each.Type === 'house')"


@pytest.fixture(scope="module")
def ada(browser, flat):
    with Window(browser, flat, size=SMALL) as window:
        window.sign_up("ada")
        window.settle()
        yield window


def button(window, name):
    return window.page.get_by_role("button", name=name, exact=True)


def field(window, label):
    return window.page.get_by_label(label, exact=True)


def look_down_along(window, bearing):
    window.js("bearing => stillworld.controls.frame(bearing, 0.9, 30)", math.radians(bearing))
    window.until("stillworld.view.stage.isAtRest")


def test_the_chooser_knows_every_shipped_design():
    listed = json.loads((Path(__file__).parents[2] / "world/web/src/ui/making/shipped.json").read_text())
    assert sorted(listed) == sorted(each.draft.name for each in shipped_designs())


def test_a_house_is_placed_claimed_and_demolished_while_another_watches(browser, flat, ada):
    page = ada.page
    with Window(browser, flat, size=(360, 500), has_touch=True) as bob:
        bob.sign_up("bob")
        look_down_along(ada, 0)
        page.keyboard.press("b")
        field(ada, "Search designs").fill("cott")
        expect(field(ada, "Designs").get_by_role("listitem")).to_have_count(1)
        button(ada, "Place Cottage").click()
        expect(field(ada, "Bearing")).to_have_text("180°")
        for key in ("r", "r", "Shift+R"):
            page.keyboard.press(key)
        button(ada, "Turn right").click()
        # Its origin is 1 m east of a border between chunks.
        page.mouse.click(*ada.pixel_of(1, GROUND, 10))

        (house,) = bob.until(f"{HOUSES}.length > 0 && {HOUSES}")
        placed = house["Components"]["transform"]
        assert placed["Position"] == {"X": 1, "Y": GROUND, "Z": 10}
        assert math.degrees(
            2 * math.atan2(placed["Rotation"]["Y"], placed["Rotation"]["W"])
        ) % 360 == pytest.approx(210)
        button(ada, "Claim it").click()
        expect(button(ada, "Claim it")).to_be_hidden()
        land = bob.act("inspect_land", At=placed["Position"])["Land"]
        assert land["HolderName"] == "ada"
        assert sorted((each["X"], each["Z"]) for each in land["Chunks"]) == [(-1, 0), (0, 0)]

        page.mouse.click(*ada.pixel_of(1, GROUND + 2, 10), button="right")
        button(ada, "Demolish").click()
        button(ada, "Yes, demolish").click()
        bob.until(f"{HOUSES}.length === 0")

        look_down_along(bob, 90)
        button(bob, "Build").tap()
        field(bob, "Search designs").fill("cott")
        button(bob, "Place Cottage").tap()
        expect(field(bob, "Placing")).to_be_visible()
        bob.page.touchscreen.tap(*bob.pixel_of(5, GROUND, 6))
        expect(field(bob, "Placing")).to_contain_text("You may not build on ada’s land")
        bob.page.touchscreen.tap(*bob.pixel_of(5, GROUND, -6))
        expect(field(bob, "Placing")).to_contain_text("Tap where it should go")
        assert bob.js(f"{HOUSES}.length") == 0
        button(bob, "Build here").tap()
        button(bob, "No, thanks").tap()
        assert ada.until(f"{HOUSES}[0]")["Components"]["transform"]["Position"] == {
            "X": 5,
            "Y": GROUND,
            "Z": -6,
        }


def test_a_design_is_spoiled_mended_kept_through_a_reload_and_saved(ada):
    page, review = ada.page, field(ada, "Review")
    button(ada, "Build").click()
    button(ada, "New design").click()
    expect(review).to_contain_text("No faults found")
    field(ada, "Name").fill("<b>Hut</b>")
    field(ada, "Parts").select_option("roof")
    field(ada, "Y").fill("3.3")
    field(ada, "Parts").select_option("floor")
    review.get_by_role("button", name="Fault").first.click()
    expect(field(ada, "Id")).to_have_value("wall")
    field(ada, "Parts").select_option("roof")
    field(ada, "Width").fill("500")
    expect(review).to_contain_text("1 problem")
    expect(button(ada, "Save")).to_be_disabled()
    # Chromium logs the status of a design that is refused.
    ada.errors[:] = [error for error in ada.errors if "status of 422" not in error]

    field(ada, "Width").fill("5")
    page.reload()
    ada.until("stillworld.game.body")
    button(ada, "Build").click()
    button(ada, "Carry on").click()
    field(ada, "Parts").select_option("roof")
    field(ada, "Y").fill("3.1")
    field(ada, "Id").fill("")
    field(ada, "Id").press_sequentially("top")
    expect(review).to_contain_text("No faults found")
    button(ada, "Save").click()
    expect(page.get_by_text("Saved <b>Hut</b> as a new design")).to_be_visible()

    expect(button(ada, "Place it")).to_be_focused()
    page.keyboard.press("Enter")
    expect(button(ada, "Build here")).to_be_focused()
    page.keyboard.press("Enter")
    shelter = "[...stillworld.game.mirror.entities.values()].find(each => each.Type === 'shelter')"
    roof = ada.until(f"{shelter} && stillworld.game.designs.of({shelter})")["Visual"]["Parts"][-2]
    assert (roof["Id"], roof["Position"]["Y"], roof["Scale"]["X"]) == ("top", 3.1, 5)


def test_a_machines_lua_is_changed_and_run_and_its_print_and_error_are_read(ada):
    page, text = ada.page, field(ada, "Text of /call_button.lua")
    machine = ada.spawn("Call Button", 20, GROUND, 20)
    ada.js("id => { stillworld.game.selected.value = id }", machine)
    button(ada, "Edit scripts").click()
    text.click()
    page.keyboard.press("Control+a")
    page.keyboard.type("do\nprint(6 * 7)\nstore.n = 5 end")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(button(ada, "Save and run")).to_be_focused()
    page.keyboard.press("Escape")
    button(ada, "Edit scripts").click()
    expect(text).to_have_value("do\n  print(6 * 7)\n  store.n = 5 end")
    text.press("Control+Enter")
    expect(page.get_by_role("log", name="Log", exact=True)).to_contain_text("42")
    expect(field(ada, "Store")).to_contain_text('"n": 5')

    text.fill('local a = 1\nerror("jammed")\nlocal b = 2')
    button(ada, "Save and run").click()
    button(ada, "/call_button.lua:2: jammed").click()
    expect(text).to_be_focused()
    assert text.evaluate("it => it.value.slice(it.selectionStart, it.selectionEnd)") == 'error("jammed")'
    page.get_by_role("button", name="Stop process").click()
    expect(page.get_by_role("region", name="Program Call Button")).to_contain_text("Stopped")
