"""The system's Chromium, and phones in it that open the real server's page."""

import shutil

import pytest

from tests.support.journals import NO_MODEL
from tests.support.users import User


@pytest.fixture(scope="module")
def browser():
    """For one file only: Playwright keeps an event loop running, which would break other tests' own."""
    if not (program := shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    from playwright.sync_api import sync_playwright

    from tests.web.phones import TAILNET_NAME

    only_loopback = f"--host-resolver-rules=MAP {TAILNET_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=program, args=[only_loopback, "--no-proxy-server"]
        )
        yield chromium
        chromium.close()


@pytest.fixture(autouse=True)
def _no_model(_isolated, home):
    home.data_dir.mkdir(exist_ok=True)
    home.config_file.write_text(f'credentials = "file"\n{NO_MODEL}')


@pytest.fixture
def me(engine):
    return User(engine)


@pytest.fixture
def new_phone(browser, engine, served):
    """Each test fails on a console error, a policy violation, a dialog or a request to another origin."""
    from tests.web.phones import Phone

    phones = []

    def new(url=served.url, width=390, **options):
        # Without a worker, a test can drop the page's requests.
        usual = {"is_mobile": True, "has_touch": True, "service_workers": "block"}
        context = browser.new_context(viewport={"width": width, "height": 760}, **usual | options)
        phones.append(Phone(context, engine, url))
        return phones[-1]

    yield new
    for each in phones:
        each.context.close()
    assert [fault for each in phones for fault in each.faults] == []


@pytest.fixture
def phone(new_phone):
    return new_phone()


@pytest.fixture
def noted(me, repo):
    """The least journal that has a card."""
    repo.write({"cart.py": "total = 0\n"})
    return me.capture(repo, "stale cache -> log the key")


@pytest.fixture
def jotted(me, repo):
    return lambda: [each.hypothesis for each in me.card(repo).snapshots if each.trigger == "remote"]
