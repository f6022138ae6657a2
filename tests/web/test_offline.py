"""The home screen, and what the phone shows when the machine does not answer."""

import re

from playwright.sync_api import expect

from tests.support.http_api import serving
from tests.web.phones import TAILNET_NAME
from wherewasi.net.server import certificates
from wherewasi_resources import web_folder


def test_with_the_server_gone_the_page_opens_on_a_card_never_visited(new_phone, engine, noted):
    with serving(engine) as server:
        phone = new_phone(server.url, service_workers="allow").pair()
        phone.keeps_page()
        phone.keeps_cards(1)
    phone.page.close()
    phone.page = phone.context.new_page()

    phone.page.goto(phone.url)

    phone.open_card("stale cache")
    phone.sees("Offline: cannot reach", "This copy was saved", "log the key")
    phone.jot("with no server")
    phone.sees("Not sent.")
    phone.press("Back")
    phone.tab("This phone")
    phone.sees("Opens without a connection", "1 card, 1 unsent note")


def test_the_worker_keeps_every_script_and_style_sheet():
    kept = set(re.findall(r'"([\w-]+\.(?:js|css))"', (web_folder() / "worker.js").read_text("utf-8")))
    assert kept == {it.name for it in web_folder().iterdir() if it.suffix in (".js", ".css")} - {"worker.js"}


def test_chromium_would_install_it_and_its_icons_have_their_sizes(new_phone):
    phone = new_phone(service_workers="allow").pair()
    tools = phone.context.new_cdp_session(phone.page)
    assert tools.send("Page.getAppManifest")["errors"] == []
    objections = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {each["errorId"] for each in objections} <= {"in-incognito"}

    sizes = phone.page.evaluate(
        """async () => {
            const { icons } = await (await fetch(document.querySelector("[rel=manifest]").href)).json();
            icons.push({ src: document.querySelector("[rel=apple-touch-icon]").href, sizes: "180x180" });
            return Promise.all(icons.map(async ({ src, sizes }) => {
                const { width, height } = await createImageBitmap(await (await fetch(src)).blob());
                return [sizes, `${width}x${height}`];
            }));
        }"""
    )
    assert sizes == [[f"{side}x{side}"] * 2 for side in (192, 512, 512, 180)]


def test_a_silent_machine_gets_the_kept_card_until_it_answers(phone, me, repo, noted):
    phone.pair().keeps_cards(1)
    me.capture(repo, "a newer thought")
    next_held = phone.hold("**/v1/card?*")

    phone.open_card("stale cache")
    phone.sees("Waiting for", "log the key")
    next_held().continue_()

    phone.sees_heading("a newer thought")
    phone.sees_no("Waiting for")


def test_what_is_not_kept_names_the_cause_and_can_be_tried_again(phone, noted):
    phone.pair().tab("Search")
    phone.context.set_offline(True)
    phone.page.get_by_role("searchbox").fill("cache")
    phone.press("Search")
    phone.sees("Cannot reach", "It must be awake")
    phone.context.set_offline(False)
    phone.press("Try again")
    phone.sees("stale cache")


def test_a_forgotten_snapshot_leaves_the_kept_cards(phone, served, noted):
    phone.pair().keeps_cards(1)
    assert served.client.delete(f"/v1/entries/{noted.id}").is_success
    phone.press("Refresh")
    phone.sees("Nothing saved yet")
    assert "stale cache" not in phone.stored()


def test_over_plain_http_it_works_without_a_worker(new_phone, engine, noted):
    with serving(engine, allow_hosts=(TAILNET_NAME,)) as server:
        phone = new_phone(server.url.replace("127.0.0.1", TAILNET_NAME), service_workers="allow")
        phone.pair().open_card("stale cache")
        phone.jot("over the tailnet")
        phone.sees_heading("over the tailnet")
        phone.context.set_offline(True)
        phone.press("Refresh")
        phone.sees("Offline: cannot reach", "over the tailnet")
        phone.press("Back")
        phone.tab("This phone")
        phone.sees("Needs a connection to open")
        phone.context.close()


def test_under_an_accepted_self_signed_certificate_it_pairs_and_jots(new_phone, engine, tmp_path, noted):
    own = certificates._self_signed(tmp_path / "tls", "127.0.0.1").certificate
    with serving(engine, verify=False, tls_cert=str(own)) as server:
        phone = new_phone(server.url, ignore_https_errors=True)
        phone.pair().open_card("stale cache")
        phone.jot("over TLS")
        expect(phone.page.get_by_role("heading", name="over TLS")).to_be_visible()
        assert phone.page.url.startswith("https://")
        phone.context.close()
