"""The ground, the labels and the minimap, in one window on a flat world."""

import math

import pytest
from playwright.sync_api import expect

from tests.support.browsers import Window
from tests.support.servers import point

_FRAMES = "stillworld.view.stage.renderer.info.render.frame"
_COLOUR_AT = """([x, y]) => new Promise(resolve => {
    const {stage} = stillworld.view;
    stage.requestFrame();
    requestAnimationFrame(() => {
        const pen = new OffscreenCanvas(1, 1).getContext("2d");
        pen.drawImage(stage.canvas, -x, -y);
        resolve([...pen.getImageData(0, 0, 1, 1).data]);
    });
})"""


@pytest.fixture(scope="module")
def window(browser, flat):
    with Window(browser, flat, "/", size=(700, 420), reduced_motion="reduce") as opened:
        opened.sign_up("ada")
        opened.settle()
        opened.js("stillworld.controls.frame(0, 0.2, 12)")
        opened.until("stillworld.view.stage.isAtRest")
        yield opened


def build_block(window, x, z, size, colour=(1, 0, 0)):
    part = {
        "Id": "block",
        "Primitive": "Cube",
        "Position": point(0, size[1] / 2, 0),
        "Scale": point(*size),
        "Colour": dict(zip(("Red", "Green", "Blue"), colour, strict=True)),
    }
    name = f"Block at {x} {z}"
    window.act("save_blueprint", Name=name, EntityType="block", Visual={"Name": name, "Parts": [part]})
    built = window.spawn(name, x, 10, z)
    window.until(f"stillworld.game.mirror.entities.has('{built}')")
    window.settle()
    window.until("stillworld.view.stage.isAtRest")
    return built


def brightest_channel(window, x, y):
    channels = window.look(_COLOUR_AT, [round(x), round(y)])[:3]
    return ("red", "green", "blue")[channels.index(max(channels))]


def test_a_software_renderer_is_spared_shadows(window):
    assert window.js("stillworld.view.stage.renderer.shadowMap.enabled") is False


def test_east_is_on_the_right_when_facing_north_and_on_the_map(window):
    x, _, z = window.position()
    block = build_block(window, x + 6, z + 6, (4, 2, 4))
    across, down = window.pixel_of(x + 6, 11, z + 4)
    assert across > 350
    assert brightest_channel(window, across, down) == "red"
    assert brightest_channel(window, 700 - across, down) == "green"

    # The map is 160 m across.
    window.until(
        """(map => {
            const [x, y] = [0.5 + 6.5 / 160, 0.5 - 5 / 160].map(share => share * map.width);
            const [red, green] = map.getContext("2d").getImageData(x, y, 1, 1).data;
            return red > green + 80;
        })(document.querySelector(".minimap canvas"))"""
    )
    window.act("demolish_entity", Entity=block)


def test_a_lost_context_is_drawn_again_unasked(window):
    window.js("stillworld.view.stage.renderer.forceContextLoss()")
    window.page.evaluate("() => new Promise(resolve => setTimeout(resolve))")
    window.until(
        "stillworld.view.stage.renderer.getContext().isContextLost() && stillworld.view.stage.isAtRest"
    )
    window.js("""() => new Promise(resolve => {
        const {canvas, renderer} = stillworld.view.stage;
        canvas.addEventListener("webglcontextrestored", resolve);
        renderer.forceContextRestore();
    })""")
    window.until("stillworld.view.stage.renderer.info.render.calls > 0")
    assert [brightest_channel(window, 100, down) for down in (5, 400)] == ["blue", "green"]


def test_a_readout_counts_without_frames_and_is_hidden_by_a_wall(window):
    x, _, z = window.position()
    oven = build_block(window, x - 3, z + 8, (1, 1, 1))
    readout = {"Kind": "bar", "Label": "<b>Loaf</b>", "Value": 900, "Maximum": 900, "RatePerSecond": -1}
    window.act("set_readout", Entity=oven, Key="timer", Readout=readout)
    label = window.page.locator(".label", has_text="<b>Loaf</b>")
    expect(label).to_be_visible()
    box, (across, down) = label.bounding_box(), window.pixel_of(x - 3, 11, z + 8)
    assert box["x"] + box["width"] / 2 == pytest.approx(across, abs=1)
    assert down - 10 < box["y"] + box["height"] < down
    assert window.js("([x, y]) => document.elementFromPoint(x, y).id", [across, down - 15]) == "world"

    window.until("stillworld.view.stage.isAtRest")
    frames = window.js(_FRAMES)
    expect(label).not_to_have_text(label.text_content())
    assert window.js(_FRAMES) == frames

    build_block(window, x - 3, z + 5, (4, 6, 0.2))
    expect(label).to_be_hidden()


def test_a_newcomer_is_named_and_their_words_hang_over_them(window, flat):
    x, _, z = window.position()
    window.js(
        """([url, At]) => {
            const socket = window.visitor = new WebSocket(url);
            socket.onopen = () => [
                {type: "hello", ProtocolVersion: 1, LoginName: "<i>bo"},
                {type: "action_request", RequestId: crypto.randomUUID(), Action: {action: "take_body", At}},
            ].forEach(message => socket.send(JSON.stringify(message)));
        }""",
        [flat.url.replace("http", "ws", 1) + "/ws", point(x + 3, 10, z + 2)],
    )
    label = window.page.locator(".label", has_text="<i>bo")
    expect(label).to_be_visible()
    window.js("visitor.send(JSON.stringify({type: 'chat_send', Text: 'Fine day'}))")
    expect(label).to_contain_text("Fine day")


def test_a_click_on_the_map_walks_there(window):
    x, _, z = window.position()
    for _ in range(2):
        window.page.get_by_role("button", name="Zoom the map in").click()
    chart = window.page.get_by_role("img", name="40 m across")
    side = chart.bounding_box()["width"]
    chart.click(position={"x": side * (0.5 - 2 / 40), "y": side * (0.5 + 1 / 40)})
    expect(window.page.locator(".minimap")).to_contain_text(f"X {round(x - 2)}, Z {round(z - 1)}")
    window.until("!stillworld.game.body.Components.journey")
    assert math.dist(window.position(), (x - 2, 10, z - 1)) < 0.5


def test_the_browser_has_the_servers_sun(window, flat):
    told = flat.json("/world")
    sun = window.js(
        "ticks => stillworld.game.session.almanac.value.at(ticks).sun", told["clock"]["SimulationTimeTicks"]
    )
    assert sun == pytest.approx(told["solar"]["sun_direction"], abs=1e-4)


def test_by_night_a_lamp_lights_the_ground_and_the_rest_can_still_be_seen(window):
    window.act("teleport_entity", Entity=window.js("stillworld.game.body.Id"), Destination=point(60, 10, 40))
    window.until("stillworld.game.focus.X === 60")
    lamp = window.spawn("Street Lamp", 67, 10, 44)
    window.until(f"stillworld.game.mirror.entities.has('{lamp}')")
    window.settle()
    # A midnight with a new moon.
    window.js("""() => {
        const {connection, session} = stillworld.game;
        const Solar = {...session.almanac.value.solar, FirstHourAngleDegrees: 180, Date: "2026-08-12T18:00:00Z"};
        connection.received.emit({type: "solar_state", Solar});
    }""")
    window.until("stillworld.view.stage.isAtRest")
    places = [
        (100, 5),
        window.pixel_of(53, 10, 43),
        window.pixel_of(66, 10, 43),
        window.pixel_of(67, 13.28, 44),
    ]
    sky, unlit, lit, light = (max(window.look(_COLOUR_AT, [int(x), int(y)])[:3]) for x, y in places)
    assert sky < 128
    assert 45 < unlit < lit - 30
    assert light > 230
