"""The panels, used as a person uses them."""

import math
import re

import pytest
from playwright.sync_api import expect

from tests.support.browsers import Window
from tests.support.servers import point, serving

ADA = "<b>ada</b>"
LINE = "<img src=x onerror=alert(1)> &amp; hello"
# Few pixels, since they are drawn in software.
COARSE = {"device_scale_factor": 0.4, "reduced_motion": "reduce"}
_OFFER_A_COIN = """async body => {
    const bob = new stillworld.game.connection.constructor(location.origin.replace("http", "ws") + "/ws");
    await new Promise(opened => { bob.opened.on(opened); bob.open() });
    await bob.ask({type: "hello", ProtocolVersion: 1, LoginName: "bob"}, "world_bootstrap");
    const {Entity} = await bob.act({action: "take_body"});
    await bob.act({action: "offer_items", A: Entity.Id, B: body, Give: "coin", GiveQuantity: 1});
    await bob.act({action: "create_agent", Name: "Wren", Brain: "dummy", Goals: ["Rest"],
        Script: "events.on('think', function() agent.reason('<i>Resting</i>') end)"});
}"""


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def panel(window, name):
    return window.page.get_by_role("region", name=name, exact=True)


def enter(window, label, text):
    window.page.get_by_label(label).fill(text)
    window.page.keyboard.press("Enter")


def click_at(window, *place):
    window.settle()
    window.until("stillworld.view.stage.isAtRest")
    window.page.mouse.click(*window.pixel_of(*place))


def rests(window, entity, where):
    """Where it is, once it has stopped somewhere that `where` holds of its position `at`."""
    parts = f"stillworld.game.mirror.entities.get('{entity}')?.Components"
    window.until(
        f"(c => c && !c.journey && !c.physics?.Origin && (at => {where})(c.transform.Position))({parts})"
    )
    return window.position(entity)


def set_speed(window, label):
    press(window.page, "Speed")
    press(panel(window, "Speed"), label)
    window.page.keyboard.press("Escape")


def enter_and_come_back(ada):
    """Returns the body and the token."""
    enter(ada, "Choose a name", ADA)
    body = ada.until("stillworld.game.body?.Id")
    ada.page.reload()
    assert ada.until("stillworld.game.body?.Id") == body
    ada.page.keyboard.press("c")
    expect(panel(ada, "Account")).to_contain_text(f"You are {ADA}.")
    press(panel(ada, "Account"), "Show")
    token = ada.page.get_by_label("Token")
    expect(token).not_to_have_value(re.compile("•"))
    secret = token.input_value()
    ada.page.keyboard.press("Escape")
    expect(panel(ada, "Account")).to_have_count(0)
    return body, secret


def read_the_guide(window):
    window.page.keyboard.press("Escape")
    guide = window.page.get_by_role("dialog", name="Controls")
    expect(guide.get_by_role("tab", name="Walking")).to_be_focused()
    window.page.keyboard.press("End")
    expect(guide.get_by_role("tab", name="Panels")).to_be_focused()
    window.page.keyboard.press("Tab")
    expect(guide.get_by_role("tabpanel")).to_be_focused()
    expect(guide.get_by_role("tabpanel")).to_contain_text("Land and access")
    window.page.keyboard.press("Escape")
    expect(guide).to_have_count(0)


def throw_the_ball(ada, other):
    x, y, z = ada.position()
    ball = ada.spawn("Ball", x - 1, y, z + 1)
    click_at(ada, x - 1, y + 0.15, z + 1)
    press(panel(ada, "Ball"), "Throw")
    other.js(
        "() => { window.legs = []; stillworld.game.mirror.entityChanged.on(now => legs.push(now?.Components.physics)) }"
    )
    click_at(ada, x - 2, y, z + 7)
    arc = other.until("legs.find(leg => leg?.Origin)")
    landing = [arc["Origin"][axis] + arc["Velocity"][axis] * arc["DurationSeconds"] for axis in "XZ"]
    assert math.dist(landing, (x - 2, z + 7)) < 0.5
    expect(ada.page.get_by_role("form", name="Throw it")).to_have_count(0)
    ada.page.keyboard.press("Escape")
    expect(panel(ada, "Ball")).to_have_count(0)
    return ball


def ride_the_lift(ada, other, body):
    x, y, z = ada.position()
    ada.spawn("Lift", x + 5, y, z)
    ada.act("teleport_entity", Entity=body, Destination=point(x + 5, y + 0.2, z))
    ada.settle()
    ada.page.keyboard.press("n")
    press(panel(ada, "Lift"), "Call the lift")
    question = ada.page.get_by_role("form", name="Question from Lift")
    expect(question).to_contain_text("Which floor?")
    press(question, "First floor")
    expect(question).to_have_count(0)
    # Not sooner, since the question expires by the world's clock.
    set_speed(ada, "50×")
    expect(other.page.get_by_text("running at 50× speed")).to_be_visible()
    assert rests(other, body, f"at.Y > {y + 3}")[1] == pytest.approx(y + 3.2, abs=0.02)
    expect(panel(ada, "Lift")).to_contain_text("First floor")
    ada.page.keyboard.press("Escape")
    ada.act("teleport_entity", Entity=body, Destination=point(x, y, z))
    rests(ada, body, f"at.Y < {y + 1}")


def turn_down_a_gift(ada, body):
    """It arrives unasked, from another account, and no stray key may accept it."""
    ada.js(_OFFER_A_COIN, body)
    question = ada.page.get_by_role("form", name="Question from bob")
    expect(question.get_by_role("button", name="Yes")).to_be_enabled()
    for key in ("Space", "Enter", "Escape", "g"):
        ada.page.keyboard.press(key)
    press(question, "No")
    expect(question).to_have_count(0)
    expect(panel(ada, "Goods").get_by_role("listitem")).to_have_text(["20 × coin issued by the world"])
    ada.page.keyboard.press("Escape")


def look_in_on_anothers_agent(ada):
    ada.page.keyboard.press("p")
    agents = ada.page.get_by_role("list", name="Agents")
    expect(agents).to_contain_text("<i>Resting</i>")
    expect(agents.get_by_role("button")).to_have_text(["Go to"])
    ada.page.keyboard.press("Escape")


def say(window, text):
    window.page.keyboard.press("Enter")
    enter(window, "Message", text)


def test_a_visit_from_choosing_a_name_to_a_restart(browser, tmp_path):
    with (
        serving(tmp_path, "--terrain", "flat") as server,
        Window(browser, server, size=(800, 420), **COARSE) as ada,
    ):
        body, token = enter_and_come_back(ada)
        read_the_guide(ada)
        turn_down_a_gift(ada, body)
        look_in_on_anothers_agent(ada)
        with Window(browser, server, size=(400, 300), **COARSE) as other:
            enter(other, "Choose a name", ADA.upper())
            expect(other.page.get_by_role("alert")).to_contain_text(re.compile("ada", re.IGNORECASE))
            other.settle()
            ride_the_lift(ada, other, body)
            ball = throw_the_ball(ada, other)
            assert rests(other, ball, "true") == rests(ada, ball, "true")

            say(ada, LINE)
            heard = other.page.get_by_role("log", name="What has been said")
            expect(heard).to_have_text(f"{ADA}: {LINE}")
            expect(heard.locator("b, img")).to_have_count(0)

            press(other.page, "I have a token")
            enter(other, "Your token", token)
            assert other.until("stillworld.game.body?.Id") == body

        ada.page.keyboard.press("l")
        expect(panel(ada, "Land")).to_contain_text("This ground is free")
        server.kill()
        banner = ada.page.get_by_text("Reconnecting")
        expect(banner).to_be_visible()
        with serving(tmp_path, "--port", server.port):
            expect(banner).to_have_count(0)
            press(panel(ada, "Land"), "Claim")
            expect(panel(ada, "Land")).to_contain_text("held by you")
            assert ada.until("stillworld.game.body?.Id") == body
            ada.page.close()
        ada.errors[:] = [
            each for each in ada.errors if not re.match(r"WebSocket connection to .* failed", each)
        ]
