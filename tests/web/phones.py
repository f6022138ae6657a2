"""A phone: one browser profile at a phone's size, which records whatever the page should never do."""

import time
from urllib.parse import urlsplit

from playwright.sync_api import expect

from wherewasi.setup.pair_phone import start_pairing

PATIENCE_MS = 30_000
# The browser is told that this name is loopback. Unlike 127.0.0.1, it is no secure context over plain HTTP.
TAILNET_NAME = "laptop.test"
PROMPT = "What were you thinking?"
_REPORT_VIOLATIONS = (
    "addEventListener('securitypolicyviolation', (it) => console.error(`CSP: ${it.violatedDirective}`))"
)
# Chromium logs each refused or dropped request as an error, however well the page takes it.
_FAILED_CALL, _NO_NETWORK = "Failed to load resource", "ERR_INTERNET_DISCONNECTED"

expect.set_options(timeout=PATIENCE_MS)


class Phone:
    def __init__(self, context, engine, url):
        self.context, self.engine, self.url = context, engine, url
        self.faults = []
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(_REPORT_VIOLATIONS)
        context.on("console", self._logged)
        context.on("request", self._requested)
        context.on("weberror", lambda it: self.faults.append(str(it.error)))
        context.on("dialog", self._interrupted)
        self.page = context.new_page()

    def _logged(self, message):
        if message.type == "error":
            is_call = message.text.startswith(_FAILED_CALL) and "/v1/" in message.location["url"]
            if not is_call and _NO_NETWORK not in message.text:
                self.faults.append(f"{message.text} at {message.location['url']}")

    def _requested(self, request):
        if urlsplit(request.url)[:2] != urlsplit(self.url)[:2]:
            self.faults.append(f"A request to {request.url}")

    def _interrupted(self, dialog):
        self.faults.append(f"A dialog: {dialog.message}")
        dialog.dismiss()

    def new_link(self, read_only=False):
        return start_pairing(self.engine, read_only, self.url).link

    def pair(self, read_only=False):
        self.page.goto(self.new_link(read_only))
        self.press("Pair")
        self.sees_heading("Projects")
        return self.settle()

    def settle(self):
        expect(self.page.locator("[aria-busy]")).to_have_count(0)
        return self

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def follow(self, name):
        self.page.locator("main").get_by_role("link", name=name).first.click()

    def tab(self, name):
        self.page.get_by_role("navigation").get_by_role("link", name=name).click()
        self.sees_heading(name)

    def open_card(self, name):
        self.follow(name)
        expect(self.page.get_by_role("article")).to_be_visible()

    def search(self, words):
        self.page.get_by_role("searchbox").fill(words)
        self.press("Search")
        expect(self.page.get_by_role("group", name="Coverage")).to_be_visible()

    @property
    def box(self):
        return self.page.get_by_role("textbox", name=PROMPT)

    def jot(self, text):
        self.box.fill(text)
        self.press("Save")

    def sees(self, *texts):
        for text in texts:
            expect(self.page.locator("body")).to_contain_text(text, use_inner_text=True)

    def sees_heading(self, name):
        expect(self.page.get_by_role("heading", name=name, exact=True)).to_be_visible()

    def sees_no(self, text):
        expect(self.page.locator("body")).not_to_contain_text(text, use_inner_text=True)

    def hold(self, pattern):
        """The machine falls silent for those requests. Gives a wait for the next one's route."""
        held = []
        self.page.route(pattern, lambda route: held.append(route))

        def next_held():
            end = time.monotonic() + PATIENCE_MS / 1000
            while not held and time.monotonic() < end:
                self.page.evaluate("new Promise(requestAnimationFrame)")
            return held.pop(0)

        return next_held

    def stored(self):
        return self.page.evaluate("JSON.stringify(localStorage)")

    def keeps_cards(self, count):
        """Waits for those that are fetched ahead."""
        self._until(f"Object.keys(localStorage).filter((it) => it.includes('v1/card')).length === {count}")

    def has_sent_all(self):
        self._until("!localStorage.getItem('wherewasi outbox')")

    def keeps_page(self):
        self._until("navigator.serviceWorker.controller")

    def _until(self, condition):
        """Playwright's own wait evaluates a string, which the page's policy forbids."""
        assert self.page.evaluate(
            f"""async () => {{
                const end = performance.now() + {PATIENCE_MS};
                while (!({condition}) && performance.now() < end) await new Promise(requestAnimationFrame);
                return Boolean({condition});
            }}"""
        ), condition
