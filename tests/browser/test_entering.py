"""Coming in by invitation, and being put out."""

from playwright.sync_api import expect

from tests.support.browsers import Window
from tests.support.servers import serving
from world.cli.ordering import give_order


def test_an_invited_person_registers_loses_the_token_and_is_banned(browser, tmp_path):
    with (
        serving(tmp_path, "--terrain", "flat", "--registration", "invite") as server,
        Window(browser, server, "/?invite=stale&quality=low", (400, 400), device_scale_factor=0.4) as ada,
    ):
        page, card = ada.page, ada.page.get_by_role("form", name="Enter the world")

        def enter(label, text):
            card.get_by_label(label).fill(text)
            page.keyboard.press("Enter")

        enter("Choose a name", "ada")
        expect(card).to_contain_text("never made here")
        give_order(tmp_path, "invite", code="fresh", uses=1, lasts_s=3600)
        ada.js("location.hash = 'invite=fresh'")
        expect(page).to_have_url(f"{server.url}/?quality=low")
        enter("Choose a name", "ada")
        ada.until("stillworld.game.session.bodyId.value")

        give_order(tmp_path, "reset_token", name="ada", token="second")
        expect(card).to_contain_text("token has been replaced")
        expect(card).to_contain_text("by invitation")
        enter("Your token", "second")
        expect(card).to_have_count(0)

        sockets = []
        page.on("websocket", lambda socket: sockets.append(socket))
        give_order(tmp_path, "set_banned", name="ada", to=True)
        expect(card).to_contain_text("banned")
        ada.until("stillworld.game.session.status.value === 'online'")
        assert [socket.is_closed() for socket in sockets] == [False]
