"""The camera, and walking by pointer, keys and touch."""

import math
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.support.browsers import Window
from tests.support.servers import fresh_name, point
from world.designs.shipped.houses import DEPTH_M, FLOOR_M, WIDTH_M

GROUND, FLOOR = 10, 10 + FLOOR_M
WALL_M, CLEARANCE_M, CEILING = 0.24, 0.1524, FLOOR + 2.8
STANDING = "!stillworld.game.body.Components.journey"
PARTS = "stillworld.game.body.Components"
MARKER = "stillworld.view.stage.scene.getObjectByName('destination')"
EAVESDROP = """() => {
    const send = WebSocket.prototype.send;
    [window.asked, window.told] = [[], []];
    WebSocket.prototype.send = function (text) {
        const action = JSON.parse(text).Action?.action;
        if (["move_entity", "navigate_entity", "stop_entity", "jump_entity"].includes(action)) asked.push(action);
        send.call(this, text);
    };
    stillworld.game.noticed.on((words) => told.push(words));
}"""


def at_rest(window):
    window.until("stillworld.view.stage.isAtRest")


def eye(window):
    at_rest(window)
    x, y, z = window.js("stillworld.view.stage.camera.position.toArray()")
    return x, y, -z


def look(window, bearing_deg, pitch_deg, distance_m):
    view = [math.radians(bearing_deg), math.radians(pitch_deg), distance_m]
    window.js("view => stillworld.controls.frame(...view)", view)
    at_rest(window)


def put(window, x, y, z):
    window.act("teleport_entity", Entity=window.js("stillworld.game.body.Id"), Destination=point(x, y, z))
    window.until(f"stillworld.game.focus.X === {x} && stillworld.game.focus.Z === {z}")


def where(axis):
    return f"stillworld.game.transformOf(stillworld.game.body).Position.{axis}"


def selected(window):
    return window.js("stillworld.game.selected.value")


def set_speed(window, speed):
    window.js("Speed => stillworld.game.connection.tell({type: 'simulation_control', Speed})", speed)
    window.until(f"stillworld.game.session.speed.value === {speed}")


@contextmanager
def holding(window, key):
    window.page.keyboard.down(key)
    yield
    window.page.keyboard.up(key)


@pytest.fixture(scope="module")
def window(browser, flat):
    with Window(browser, flat, size=(720, 480), reduced_motion="reduce", device_scale_factor=0.4) as opened:
        opened.settle()
        opened.js(EAVESDROP)
        yield opened


@pytest.fixture(scope="module")
def house(window):
    """At (40, 0), with its door to the north. Whoever built it has a body."""
    window.sign_up(fresh_name())
    built = window.spawn("House", 40, GROUND, 0)
    door = window.until("[...stillworld.game.mirror.entities.values()].find((e) => e.Type === 'door')?.Id")
    window.settle()
    window.page.locator("#world").focus()
    return built, door


def test_a_spectator_moves_turns_and_zooms_the_view(window):
    page = window.page
    look(window, 0, 30, 10)
    start = window.js("stillworld.game.focus")
    page.mouse.click(*window.pixel_of(start["X"] - 6, GROUND, start["Z"] + 6))
    window.until(f"Math.abs(stillworld.game.focus.X - {start['X'] - 6}) < 0.2")
    with holding(window, "d"):
        window.until(f"stillworld.game.focus.X > {start['X'] - 5}")

    before, focus = eye(window), window.js("stillworld.game.focus")
    head = (focus["X"], before[1] - 10 * math.sin(math.radians(30)), focus["Z"])
    page.mouse.wheel(0, 200)
    window.until(f"stillworld.view.stage.camera.position.y > {before[1] + 0.5}")
    zoomed = eye(window)
    assert (zoomed[1] - head[1]) / math.dist(zoomed, head) == pytest.approx(0.5)

    page.mouse.down()
    page.mouse.move(page.viewport_size["width"] / 2, 150, steps=2)
    page.mouse.up()
    assert window.js("stillworld.controls.bearingRad") > 0.3
    assert window.js("stillworld.game.focus") == focus
    assert window.js("asked") == []


def test_a_click_finds_a_way_round_the_house_and_names_the_door_that_shuts_it(window, house):
    set_speed(window, 50)
    put(window, 40, GROUND, 9)
    window.js("to => stillworld.controls.goTo(to)", point(40, GROUND, -9))
    window.until(f"{STANDING} && {where('Z')} === -9")
    assert window.js("[asked.splice(0), told]") == [["navigate_entity"], []]

    window.js("to => stillworld.controls.goTo(to)", point(40, FLOOR, 0))
    window.until(f"{STANDING} && {where('Z')} > -8")
    [words] = window.js("told.splice(0)")
    assert words == "the way is shut at 'front door' by 'Door', which can be used"


def test_a_door_is_approached_from_behind_its_house_and_a_click_by_a_wall_goes_round(window, house):
    set_speed(window, 50)
    put(window, 40, GROUND, -9)
    assert window.js("door => stillworld.controls.approach(door)", house[1])
    assert window.position()[2] > DEPTH_M / 2

    too_close = -DEPTH_M / 2 - CLEARANCE_M / 2
    window.js("to => stillworld.controls.goTo(to)", point(40, GROUND, too_close))
    window.until(f"{STANDING} && {where('Z')} < 0")
    assert window.position()[2] == pytest.approx(too_close, abs=0.3)
    assert window.js("told") == []


def test_walking_into_the_house_through_its_door_brings_the_camera_inside(window, house):
    page, door, doorway = window.page, house[1], DEPTH_M / 2 - WALL_M / 2
    set_speed(window, 0)
    put(window, 41, GROUND, 9)
    look(window, 180, 20, 7)
    page.mouse.click(*window.pixel_of(40, GROUND, 5))
    window.until(f"{MARKER}.visible")
    assert window.js(f"{MARKER}.position.toArray()") == pytest.approx([40, GROUND, -5], abs=0.15)
    set_speed(window, 5)
    window.until(f"{STANDING} && !{MARKER}.visible")

    with holding(window, "w"):
        window.until(f"{STANDING} && {where('Z')} < 4")
        assert window.position()[2] == pytest.approx(doorway + 0.03 + CLEARANCE_M)
        window.js("asked.length = 0")
        # Only time passing can show that nothing is sent: this is long enough for two renewals.
        page.wait_for_timeout(600)
        assert window.js("[asked, told]") == [[], []]
        page.keyboard.press("f")
        window.until(f"{STANDING} && {where('Z')} < 0")
    assert selected(window) == door
    x, y, z = window.position()
    assert (y, z) == pytest.approx((FLOOR, WALL_M + CLEARANCE_M - DEPTH_M / 2))
    # A stride that is asked for while the door is still swinging may be refused.
    assert all("'Door' is in the way" in words for words in window.js("told.splice(0)"))

    for bearing in (180, 90, 315, 0):
        x, y, z = eye(window)
        assert abs(x - 40) < WIDTH_M / 2 - WALL_M and abs(z) < DEPTH_M / 2 - WALL_M and FLOOR < y < CEILING
        look(window, bearing, 40, 7)
    assert math.dist(eye(window)[::2], window.position()[::2]) < CLEARANCE_M


def test_a_floor_is_walked_on_and_a_wall_is_selected_only_from_outside(window, house):
    page = window.page
    set_speed(window, 10)
    put(window, 40, FLOOR, 0)
    look(window, 270, 25, 3)
    expect(page.get_by_role("region", name="Room")).to_be_visible()
    floor = window.pixel_of(38, FLOOR, -1)
    page.mouse.click(*floor, button="right")
    assert selected(window) == house[0]
    page.mouse.click(*floor)
    assert selected(window) is None
    window.until(f"{STANDING} && Math.abs({where('X')} - 38) < 0.1")
    at_rest(window)
    wall = window.pixel_of(40 - WIDTH_M / 2 + WALL_M, FLOOR + 0.5, -1.5)
    page.mouse.click(*wall)
    expect(page.locator("#world")).to_have_css("cursor", "default")
    assert selected(window) is None

    put(window, 46, 10, 0)
    expect(page.get_by_role("region", name="Room")).to_have_count(0)
    look(window, 270, 25, 3)
    page.mouse.click(*window.pixel_of(40 + WIDTH_M / 2, FLOOR + 0.5, -1.5))
    expect(page.locator("#world")).to_have_css("cursor", "pointer")
    assert selected(window) == house[0]
    put(window, 38, FLOOR, -1)
    page.keyboard.press("n")
    assert selected(window) == house[1]


def test_a_tool_has_the_pointer_to_itself(window, house):
    look(window, 270, 25, 3)
    window.js("""() => {
        [asked.length, window.heard] = [0, []];
        const note = (what) => (pick) => heard.push([what, pick?.part]);
        stillworld.game.tool.value = {hover: note("hover"), click: note("click"), cancel() {}};
    }""")
    x, _, z = window.position()
    window.page.mouse.click(*window.pixel_of(x - 0.5, FLOOR, z - 1))
    assert window.js("heard.slice(0, heard.findIndex(([what]) => what === 'click') + 1).slice(-2)") == [
        ["hover", "floor"],
        ["click", "floor"],
    ]
    window.js("stillworld.game.tool.value = null")
    assert window.js("asked") == []


def test_the_camera_trails_a_step_and_then_comes_to_rest(window, house):
    window.page.emulate_media(reduced_motion="no-preference")
    put(window, 46, GROUND, 0)
    look(window, 270, 0, 1)
    low = eye(window)[1]
    window.js("""() => {
        const { stage } = stillworld.view;
        window.heights = [];
        stage.posing.on(() => heights.push(stage.camera.position.y));
    }""")
    put(window, 40, FLOOR, 0)
    assert eye(window)[1] == pytest.approx(low + FLOOR_M)
    assert any(low + 0.001 < height < low + FLOOR_M - 0.001 for height in window.js("heights"))
    window.page.emulate_media(reduced_motion="reduce")


def test_keys_slide_along_a_wall_stop_on_release_and_leave_a_field_alone(window, house):
    page = window.page
    set_speed(window, 0)
    put(window, 37, GROUND, -DEPTH_M / 2 - 0.16)
    look(window, 60, 20, 7)
    with holding(window, "ArrowUp"):
        end = window.until("stillworld.game.body.Components.journey?.Waypoints.at(-1)")
    assert end["X"] > 40 and end["Z"] == pytest.approx(-DEPTH_M / 2 - CLEARANCE_M)
    window.until(STANDING)

    window.js("asked.length = 0")
    page.keyboard.press("Alt+s")
    page.keyboard.press("Enter")
    expect(page.locator("input:focus")).to_be_visible()
    page.keyboard.type("sad")
    expect(page.locator("input:focus")).to_have_value("sad")
    page.keyboard.press("Escape")
    page.locator("#world").focus()
    assert window.js("asked") == []

    with holding(window, "s"):
        window.until(f"!({STANDING})")
        window.js("dispatchEvent(new Event('blur'))")
        window.until(f"{STANDING} && asked.at(-1) === 'stop_entity'")


def test_shift_runs_and_space_jumps_once_however_long_it_is_held(window, house):
    set_speed(window, 0)
    put(window, 20, GROUND, -20)
    look(window, 0, 20, 7)
    with holding(window, "w"):
        window.until(f"{PARTS}.journey?.SpeedMetersPerSecond === 1.4")
        with holding(window, "Shift"):
            window.until(f"{PARTS}.journey?.SpeedMetersPerSecond > 4")
            window.js("asked.length = 0")
            window.page.keyboard.down("Space")
            with holding(window, "Space"):
                assert window.until(f"{PARTS}.physics.Velocity")["Z"] == pytest.approx(4.2)
    window.until("asked.length > 1")
    assert window.js("asked") == ["jump_entity", "stop_entity"]
    set_speed(window, 50)
    window.until(f"!{PARTS}.physics.Origin && {STANDING}")
    assert window.position() == pytest.approx((20, GROUND, -20 + 3.6), abs=0.01)


def test_a_thing_is_approached_until_it_is_in_range(window, house):
    set_speed(window, 50)
    put(window, 40, GROUND, 25)
    assert window.js("id => stillworld.controls.approach(id)", house[1]) is True
    assert 2 < window.position()[2] - DEPTH_M / 2 < 4


def test_fingers_tap_hold_pinch_and_push_the_stick(window, house):
    stick, screen = window.page.locator(".walking-stick"), window.context.new_cdp_session(window.page)

    def touch(kind, *spots):
        fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(spots)]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})

    expect(stick).to_be_hidden()
    window.js("stillworld.game.selected.value = null")
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 2})
    window.page.set_viewport_size({"width": 390, "height": 800})
    window.until("stillworld.view.stage.camera.aspect < 1")
    set_speed(window, 10)
    put(window, 40, FLOOR, 0)
    look(window, 270, 10, 3)
    touch("Start", window.pixel_of(38, FLOOR, -0.8))
    window.until(f"stillworld.game.selected.value === '{house[0]}'")
    touch("End")
    assert window.position() == (40, FLOOR, 0)
    window.page.keyboard.press("Escape")

    put(window, 20, GROUND, 0)
    look(window, 0, 30, 10)
    height = eye(window)[1]
    touch("Start", (160, 400), (220, 400))
    touch("Move", (130, 400), (250, 400))
    touch("End")
    window.until(f"Math.abs(stillworld.view.stage.camera.position.y - {height - 2.5}) < 0.01")
    spot = window.pixel_of(19, GROUND, 2)
    screen.send(
        "Input.synthesizeTapGesture",
        {"x": spot[0], "y": spot[1], "duration": 0, "gestureSourceType": "touch"},
    )
    window.until(f"{STANDING} && Math.abs({where('Z')} - 2) < 0.2")

    set_speed(window, 0)
    box = stick.bounding_box()
    assert box["x"] + box["width"] <= 150 and box["y"] >= 800 - 150
    touch("Start", (box["x"] + box["width"] - 10, box["y"] + box["height"] / 2))
    end = window.until("stillworld.game.body.Components.journey?.Waypoints.at(-1)")
    thumb, button = (
        (box["x"] + box["width"] + 20, box["y"] + box["height"] / 2),
        window.page.locator(".jump-button"),
    )
    touch("Move", thumb)
    window.until(f"{PARTS}.journey?.SpeedMetersPerSecond > 4")
    touch("Start", thumb, (button.bounding_box()["x"] + 30, button.bounding_box()["y"] + 30))
    assert window.until(f"{PARTS}.physics.Velocity")["X"] == pytest.approx(4.2, abs=0.1)
    touch("End")
    assert end["X"] > 22 and end["Z"] == pytest.approx(2, abs=0.5)
    window.until("asked.at(-1) === 'stop_entity'")
