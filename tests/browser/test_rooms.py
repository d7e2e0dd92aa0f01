"""Going about in somebody else's building."""

from playwright.sync_api import expect

from tests.browser.test_panels import COARSE, LINE, click_at, panel, press
from tests.support.browsers import Window
from tests.support.lodges import lodge, slab
from tests.support.servers import point

_BUILD_AS_BOB = """async ([design, Position, LoginName = "bob"]) => {
    const bob = new stillworld.game.connection.constructor(location.origin.replace("http", "ws") + "/ws");
    await new Promise(opened => { bob.opened.on(opened); bob.open() });
    await bob.ask({type: "hello", ProtocolVersion: 1, LoginName}, "world_bootstrap");
    const read = await fetch("designs/preview?pictures=false", {method: "POST", body: JSON.stringify(design)});
    const {Design} = await bob.act((await read.json()).action);
    return (await bob.act({action: "spawn_blueprint", Blueprint: Design.Id, Position})).Entity.Id;
}"""

KETTLE = {
    "name": "Kettle",
    "parts": [slab("pot", 0, 0, 0.2, 0.2, 0, 0.2, solid=False)],
    "scripts": [
        {"path": "/main.lua", "source": "events.on('use', function(who) world.ask(who, 'Tea?') end)"}
    ],
    "capability": {"computer": True, "runScript": "/main.lua", "autoStart": True},
}


def locked_lodge():
    """Its doorways are open. The kitchen wants the key that lies in the hall, where there is also a bell."""
    bell = {"name": "bell", "description": LINE, "room": "hall", "parts": ["bell"], "verb": "Ring"}
    design = lodge(
        features=[{**bell, "range": 1, "whenUsed": [{"part": "bell", "colour": "#ff0000"}]}],
        lying=[{"name": "key", "room": "hall", "placement": "mat"}],
    )
    design["parts"].append(slab("bell", 1.7, -3.9, 2.3, -3.7, 1, 1.6))
    design["includes"] = []
    hall, kitchen, _ = design["capability"]["rooms"]
    hall |= {"description": LINE, "placements": [{"name": "mat", "x": 1, "y": 0.2, "z": -2}]}
    kitchen |= {
        "condition": {"holding": {"name": "key"}, "refusal": f"Locked: {LINE}"},
        "onEnter": {"say": "It is warm."},
        "map": {"label": "<b>Galley"},
    }
    for way in design["capability"]["exits"]:
        way.pop("door", None)
    return design


def test_a_visitor_is_refused_by_a_room_picks_up_its_key_and_goes_in_by_the_plan(browser, flat):
    with Window(browser, flat, size=(900, 520), has_touch=True, **COARSE) as ada:
        page, body, room = ada.page, ada.sign_up("ada"), panel(ada, "Room")
        notices, galley = page.get_by_role("log", name="Notices"), room.get_by_label("Go to <b>Galley")
        building = ada.js(_BUILD_AS_BOB, [locked_lodge(), point(80, 10, 80)])
        ada.js("stillworld.game.connection.tell({type: 'simulation_control', Speed: 10})")
        ada.act("teleport_entity", Entity=body, Destination=point(82, 10.2, 81))
        expect(room).to_contain_text(f"hall LodgeLess{LINE}")
        expect(room.get_by_role("group", name="Floor plan").get_by_role("button")).to_have_count(2)
        ada.js("stillworld.controls.frame(Math.PI, 0.2, 0.5)")

        click_at(ada, 81, 10.28, 78)
        expect(room.get_by_label("What to put down")).to_contain_text("key")
        page.mouse.move(*ada.pixel_of(82, 11.3, 76.3))
        expect(page.get_by_role("tooltip")).to_have_text("Ring: bell F")
        page.keyboard.press("f")
        ada.until(f"stillworld.game.mirror.entities.get('{building}').Components.visual.Parts.bell")
        assert ada.position()[2] < 77.3

        room.get_by_label("What to put down").select_option(label="key")
        press(room, "Put down")
        galley.tap()
        expect(notices).to_have_text(f"Locked: {LINE}")
        press(room, "Pick up: key")
        expect(room.get_by_role("list", name="Lying here")).to_have_count(0)
        galley.press("Enter")
        expect(notices).to_contain_text("It is warm.")
        expect(room).to_contain_text("Copper pans hang here.")

        page.set_viewport_size({"width": 390, "height": 760})
        assert room.bounding_box()["height"] < 0.4 * 760
        ada.act("use_entity", Entity=ada.js(_BUILD_AS_BOB, [KETTLE, point(78, 10.2, 82), "cy"]))
        expect(page.locator(".prompt")).to_be_visible()
        card = room.bounding_box()
        assert card["y"] + card["height"] < page.locator(".prompt").bounding_box()["y"]
        expect(galley).to_be_hidden()
        press(page.locator(".prompt"), "Later")
        expect(galley).to_be_visible()
        page.set_viewport_size({"width": 900, "height": 520})

        fence = ada.spawn("Fence", 72.5, 10, 80)
        ada.act("teleport_entity", Entity=body, Destination=point(72.5, 10, 82))
        expect(room).to_have_count(0)
        ada.act("break_entity", Entity=fence)
        page.get_by_role("button", name="Broken Fence").tap()
        panel(ada, "Fence").get_by_role("button", name="Repair").tap()
        ada.until(f"!stillworld.game.mirror.entities.get('{fence}').Components.damage")
