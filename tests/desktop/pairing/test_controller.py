"""The pairing window. Nothing listens beyond loopback: a server on the network is only announced."""

from types import SimpleNamespace

import pytest
import segno
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage

from tests.desktop.cards import controls, said
from tests.support.http_api import bearing
from wherewasi.api.guard import ACCESS_PATH
from wherewasi.config import load_settings
from wherewasi.config.settings import ServeSettings
from wherewasi.model import limits
from wherewasi.net.server import certificates
from wherewasi.setup import tokens
from wherewasi_desktop.pairing.controller import PairingController

ANNOUNCED = "https://desk.test:8002"
TURN_ON = "Turn on for the network"


class Pairer:
    def __init__(self, qtbot, home, theme, clock):
        self._qtbot, self._parts, self.controller = qtbot, (home, theme, clock), None

    def open(self):
        self.controller = PairingController(*self._parts)
        self.window, self.code_panel = self.controller.window, self.controller.window.code_panel
        self._qtbot.addWidget(self.window)
        with self._qtbot.waitActive(self.window):
            self.window.present()

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=60_000)

    def sees(self, text):
        self.until(lambda: text in "\n".join(said(self.window)))

    def click(self, name):
        self._qtbot.mouseClick(controls(self.window)[name], Qt.MouseButton.LeftButton)

    def await_link(self, after=""):
        self.until(lambda: self.code_panel.isVisible() and self.code_panel.link.text() not in ("", after))
        return self.code_panel.link.text()


@pytest.fixture
def pairer(qtbot, home, theme, clock):
    home.config_dir.mkdir(exist_ok=True)
    pairer = Pairer(qtbot, home, theme, clock)
    yield pairer
    pairer.controller.close()


@pytest.fixture
def _announced(engine):
    with tokens.while_serving(engine, ANNOUNCED):
        yield


def secret_in(link):
    return link.partition("#pair=")[2]


def scan(served, link, name="Ada's phone"):
    return served.client.post(ACCESS_PATH, json={"name": name}, headers=bearing(secret_in(link)))


def codes(engine):
    return [each for each in tokens.listed(engine) if each.expires_at]


@pytest.mark.usefixtures("_announced")
def test_a_phone_pairs_by_the_link_and_then_another(pairer, served, engine):
    pairer.open()
    link = pairer.await_link()
    assert link.startswith(f"{ANNOUNCED}/#pair=")
    pairer.click("Copy the link")
    assert QGuiApplication.clipboard().text() == link
    token = scan(served, link, "<b>Ada's</b> phone").json()["token"]
    pairer.sees("<b>Ada's</b> phone is paired")
    assert (pairer.code_panel.isVisible(), codes(engine)) == (False, [])
    pairer.click("Pair another")
    pairer.await_link(after=link)
    pairer.controller.close()
    assert codes(engine) == []
    assert not tokens.find(engine, token).read_only


@pytest.mark.usefixtures("_announced")
def test_read_only_ends_the_code_that_could_write(pairer, served, engine):
    pairer.open()
    full = pairer.await_link()
    pairer.click("Read-only")
    assert pairer.code_panel.link.text() != full
    link = pairer.await_link(after=full)
    assert scan(served, full).status_code == 401
    assert tokens.find(engine, scan(served, link).json()["token"]).read_only
    pairer.sees("read the journal, and change nothing")


@pytest.mark.usefixtures("_announced")
def test_a_code_counts_down_and_is_replaced_as_it_expires(pairer, engine, clock):
    pairer.open()
    first = pairer.await_link()
    clock.advance(limits.PAIRING_SECONDS - 299)
    pairer.sees("A new code in 4:")
    clock.advance(299)
    second = pairer.await_link(after=first)
    assert tokens.find(engine, secret_in(first)) is None
    assert codes(engine) == [tokens.find(engine, secret_in(second))]


@pytest.mark.usefixtures("_announced")
def test_a_code_revoked_from_elsewhere_is_replaced_only_on_request(pairer, engine):
    pairer.open()
    first = pairer.await_link()
    tokens.revoke(engine, "pairing code")
    pairer.sees("The code was revoked")
    assert codes(engine) == []
    pairer.click("Make a new code")
    assert tokens.find(engine, secret_in(pairer.await_link(after=first)))


@pytest.mark.usefixtures("_announced")
def test_closing_at_once_leaves_no_code(pairer, engine):
    pairer.open()
    pairer.controller.close()
    assert codes(engine) == []


def test_the_code_follows_the_server(pairer, engine):
    pairer.open()
    pairer.sees("The server is off")
    with tokens.while_serving(engine, "http://desk.test:8002"):
        pairer.sees("TLS is off")
    pairer.sees("The server is off")
    assert codes(engine) == []


@pytest.mark.usefixtures("_announced")
@pytest.mark.parametrize("settings", ["", '[serve]\ntls_cert = "mine.pem"'])
def test_only_a_self_signed_certificate_has_its_fingerprint_shown(pairer, home, settings):
    unbound = SimpleNamespace(address="0.0.0.0", host="desk.test")
    whole = certificates.fingerprint(certificates.chosen(home, ServeSettings(), unbound).certificate)
    home.config_file.write_text(settings)
    pairer.open()
    pairer.await_link()
    shown = pairer.code_panel.fingerprint
    assert "".join(shown.fitted_lines(shown.width())) == ("" if settings else whole)


def test_only_a_click_opens_the_server_to_the_network(pairer, served, engine, home):
    pairer.open()
    pairer.sees("Only this machine can reach the server")
    assert pairer.window.focusWidget() is pairer.window.leave
    assert (home.config_file.exists(), codes(engine)) == (False, [])
    pairer.click(TURN_ON)
    pairer.sees("The tray is not running")
    assert load_settings(home.config_file).serve == ServeSettings(enabled=True, host="0.0.0.0")


def test_the_trays_failure_is_shown_and_can_be_tried_again(pairer, home, failing_tray):
    home.config_file.write_text('[serve]\nenabled = true\nhost = "0.0.0.0"')
    pairer.open()
    pairer.sees(failing_tray)
    pairer.click("Try again")
    pairer.sees("Starting the server…")


def test_a_chosen_address_is_not_widened_and_plain_http_is_admitted(pairer, home):
    home.config_file.write_text(before := '[serve]\nhost = "desk.test"  # the tailnet\ntls = false\n')
    pairer.open()
    pairer.sees("listens on desk.test")
    pairer.sees("traffic is not encrypted")
    pairer.click(TURN_ON)
    pairer.until(lambda: home.config_file.read_text() == before + "enabled = true\n")


def test_broken_files_are_named_and_left_alone(pairer, home):
    home.config_file.write_text("oops")
    pairer.open()
    pairer.sees("The server is off")
    pairer.click(TURN_ON)
    pairer.sees("has a mistake")
    assert home.config_file.read_text() == "oops"
    (home.data_dir / "tokens.json").write_text("oops")
    pairer.sees("tokens.json is damaged")


@pytest.mark.usefixtures("_announced")
@pytest.mark.parametrize(("mode", "scale"), [("light", 1), ("dark", 1.25), ("dark", 1.75), ("light", 3)])
def test_the_picture_is_the_links_code_in_whole_pixels_with_a_quiet_zone(pairer, theme, mode, scale):
    theme.set_mode(mode)
    pairer.open()
    wanted = [list(row) for row in segno.make_qr(pairer.await_link(), error="m").matrix_iter(border=4)]
    picture = QImage(pairer.code_panel.code.size() * scale, QImage.Format.Format_RGB32)
    picture.setDevicePixelRatio(scale)
    pairer.code_panel.code.render(picture)
    side, shades = range(picture.width()), {0xFF000000: 1, 0xFFFFFFFF: 0}
    pixels = [[shades.get(picture.pixel(x, y)) for x in side] for y in side]
    top = next(y for y in side if 1 in pixels[y])
    left = pixels[top].index(1)
    step = pixels[top][left:].index(0) // 7  # the corner's mark is seven squares wide
    whole = [[each for each in row for _ in range(step)] for row in wanted for _ in range(step)]
    seen = [row[left - 4 * step :][: len(whole)] for row in pixels[top - 4 * step :][: len(whole)]]
    assert step >= 4 * scale
    assert seen == whole
