"""The page of the HTTP server. With no tray, what it switches on is only written down."""

import pytest
from PySide6.QtCore import Qt

from tests.support.http_api import bearing
from wherewasi.api.guard import ACCESS_PATH
from wherewasi.config.settings import ServeSettings
from wherewasi.setup import tokens

PAGE = "Phone & HTTP"


def test_the_switch_the_reach_and_the_port_are_saved(setter):
    setter.open()
    page = setter.visit(PAGE)
    setter.sees("Not serving")
    setter.click("Serve the journal")
    setter.click("Reachable from: The network")
    setter.fill("serve.port", "8123")
    assert setter.saved.serve == ServeSettings(enabled=True, host="0.0.0.0", port=8123)
    assert page.address.input.text() == "0.0.0.0"
    setter.sees("Start wherewasi tray")
    setter.click("Reachable from: This machine only")
    assert setter.saved.serve.host == "127.0.0.1"


def test_the_trays_failure_is_shown_and_can_be_tried_again(setter, failing_tray):
    setter.open("[serve]\nenabled = true")
    page = setter.visit(PAGE)
    setter.sees(failing_tray)
    setter.click("Try again")
    setter.sees("Starting…")
    assert (page.retry.isVisible(), page.state.message.isVisible()) == (False, False)


def test_a_typed_address_counts_as_the_network_and_is_not_widened(setter):
    setter.open()
    page = setter.visit(PAGE)
    setter.type(page.address.input, "desk.test")
    assert page.reach.choice.options["0.0.0.0"].isChecked()
    setter.click("Reachable from: The network")
    assert setter.saved.serve.host == "desk.test"


@pytest.mark.parametrize("typed", ["65536", "-1", "80.5", "http", ""])
def test_a_port_that_is_none_is_refused(setter, typed):
    setter.open()
    assert "a whole number up to 65535" in setter.fill("serve.port", typed).message.text()
    assert not setter.file.exists()


def test_it_shows_a_server_from_a_terminal_and_revokes_one_of_two_namesakes(setter, served, engine):
    (_, first), (_, second) = tokens.add(engine, "<i>phone"), tokens.add(engine, "<i>phone", read_only=True)
    tokens.add_pairing_code(engine, False)
    setter.open()
    page = setter.visit(PAGE)
    setter.sees(f"Serving at {served.url}")
    assert [(it.title, it.detail.partition(" · ")[0]) for it in page.items.items] == [
        ("<i>phone", "full access"),
        ("<i>phone", "read-only"),
    ]
    setter.click("Revoke <i>phone")
    setter.sees("1 has access")
    answers = [served.client.get(ACCESS_PATH, headers=bearing(each)).status_code for each in (first, second)]
    assert answers == [200, 401]


def test_damaged_tokens_are_named_until_they_are_put_right(setter, home):
    setter.open()
    (file := home.data_dir / "tokens.json").write_text("oops")
    setter.visit(PAGE)
    setter.sees("tokens.json is damaged")
    file.unlink()
    setter.until(lambda: "is damaged" not in setter.shown)


def test_its_pairing_window_takes_the_code_with_it_whichever_closes(setter, engine, qtbot):
    def pair():
        setter.click("Pair a phone…")
        setter.until(lambda: len(tokens.listed(engine)) == 2)
        return setter.controller.serving.pairing.window

    setter.open()
    setter.visit(PAGE)
    with tokens.while_serving(engine, "https://desk.test:8002"):
        qtbot.keyClick(pair(), Qt.Key.Key_Escape)
        setter.until(lambda: len(tokens.listed(engine)) == 1)
        pair()
        setter.reopen()
        assert len(tokens.listed(engine)) == 1
