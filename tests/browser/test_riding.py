"""The starter village's rides, by keys and by touch."""

import math

import pytest
from playwright.sync_api import expect

from tests.support.browsers import Window
from tests.support.motoring import drive_round
from tests.support.servers import point, serving

GREEN, RING_M = (64, 64), 11
BODY = "stillworld.game.body.Components"
EAVESDROP = "() => { window.told = []; stillworld.game.noticed.on((words) => told.push(words)); }"


@pytest.fixture(scope="module")
def window(browser, tmp_path_factory):
    with (
        serving(tmp_path_factory.mktemp("village"), "--seed", "2") as server,
        Window(browser, server, size=(480, 400), reduced_motion="reduce", device_scale_factor=0.4) as opened,
    ):
        # Nothing here looks at pixels, and compiling the shaders is dearer than the whole drive.
        opened.until("stillworld.view.stage.renderer.render = () => {}, true")
        opened.sign_up("ada")
        opened.js(EAVESDROP)
        opened.page.locator("#world").focus()
        opened.page.keyboard.press("m")
        yield opened


def set_speed(window, speed):
    window.js("Speed => stillworld.game.connection.tell({type: 'simulation_control', Speed})", speed)
    window.until(f"stillworld.game.session.speed.value === {speed}")


def walk_up_to(window, kind):
    """From the green's side. It leaves the world paused, and returns the ride's id."""
    ride = window.until(f"[...stillworld.game.mirror.entities.values()].find((e) => e.Type === '{kind}')?.Id")
    x, y, z = window.position(ride)
    share = 1.5 / math.dist((x, z), GREEN)
    x, z = x + (GREEN[0] - x) * share, z + (GREEN[1] - z) * share
    set_speed(window, 50)
    window.js("to => stillworld.controls.goTo(to)", point(x, y, z))
    window.until(f"!{BODY}.journey && Math.abs({BODY}.transform.Position.X - {x}) < 0.01")
    set_speed(window, 0)
    expect(window.page.locator(".dashboard .offer")).to_contain_text(kind.title())
    return ride


def test_the_car_is_driven_round_the_village_and_left_for_a_bicycle(window):
    keys, dashboard = window.page.keyboard, window.page.locator(".dashboard")
    car = walk_up_to(window, "car")
    keys.press("f")
    expect(dashboard).to_contain_text("Get out")
    drive_round(window, GREEN, RING_M)
    window.until("stillworld.view.stage.isAtRest")
    x, _, z = window.position(car)
    clockwise = math.atan2(x - GREEN[0], z - GREEN[1]) + math.pi / 2
    assert math.cos(window.js("stillworld.controls.bearingRad") - clockwise) > 0
    expect(dashboard.locator("b")).not_to_have_text("0")
    window.js("to => stillworld.controls.goTo(to)", point(x, 0, z + 9))
    assert window.js("told.splice(0)") == ["Get off first, to walk there."]

    # The second is the key's repeat.
    keys.down("Shift")
    keys.down("Shift")
    keys.up("Shift")
    expect(dashboard).to_contain_text("Boosting")
    window.js("stillworld.game.connection.ask({type: 'clock_request'}, 'clock')")
    assert window.js("told") == []
    keys.press("Shift")
    assert "recharging" in window.until("told.pop()")

    keys.down("s")
    window.until(f"{BODY}.drive.Throttle === -1")
    keys.press("Enter")
    window.until(f"{BODY}.drive.Throttle === 0")
    keys.up("s")
    keys.press("Escape")
    window.page.locator("#world").focus()
    keys.press("f")
    window.until(f"!{BODY}.riding")

    walk_up_to(window, "bicycle")
    keys.press("f")
    window.until(f"stillworld.game.mirror.entities.get({BODY}.riding?.Entity)?.Type === 'bicycle'")
    keys.down("ArrowUp")
    window.until(f"{BODY}.drive?.Throttle === 1")
    window.js("dispatchEvent(new Event('blur'))")
    window.until(f"!{BODY}.drive")
    keys.up("ArrowUp")
    expect(dashboard).not_to_contain_text("Boost")
    keys.press("f")
    window.until(f"!{BODY}.riding")
    assert window.js("told") == []


def test_a_thumb_boards_steers_by_degrees_and_gets_off(window):
    page, screen = window.page, window.context.new_cdp_session(window.page)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 2})
    walk_up_to(window, "scooter")
    page.get_by_role("button", name="Ride Scooter").click()
    expect(page.locator(".dashboard")).to_contain_text("km/h")
    box = page.locator(".walking-stick").bounding_box()
    thumb = {"x": box["x"] + box["width"] / 2 - 25, "y": box["y"] + box["height"] / 2 - 45}
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [thumb]})
    drive = window.until(f"{BODY}.drive")
    assert (drive["Throttle"], drive["Steer"]) == (1, -0.5)
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    window.until(f"!{BODY}.drive")
    page.get_by_role("button", name="Get off").click()
    window.until(f"!{BODY}.riding")
