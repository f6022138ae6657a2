import os

import psutil
import pytest
from msgspec.structs import replace

from wherewasi.config.settings import AppSettings
from wherewasi.editors.app_kinds import Window
from wherewasi.editors.window_to_checkout import Locator
from wherewasi.projects.from_folder import locate

CODE = "com.microsoft.VSCode"


def test_the_front_app_is_reported_at_the_start_and_at_each_switch(mac, connect):
    mac.launch(CODE, "cart.py — shop")
    connect()
    mac.launch("us.zoom.xos")
    mac.launch(None, "tools", program="Emacs")
    assert connect.seen == [
        Window(50100, ("com.microsoft.vscode",), "cart.py — shop", 501),
        Window(-502, ("us.zoom.xos",), "", 502),
        Window(50300, ("emacs",), "tools", 503),
    ]
    assert [observer.pid for observer in mac.run_loop] == [503]
    assert mac.timeout < 1


def test_a_burst_of_titles_is_one_report(mac, connect, qtbot):
    code = mac.launch(CODE, "a")
    connect()
    for title in "bcd":
        code.windows[0]["AXTitle"] = title
        code.notify("AXTitleChanged")
    qtbot.waitUntil(lambda: [each.title for each in connect.seen] == ["a", "d"])


def test_a_dialog_keeps_its_editors_title(mac, connect):
    mac.launch(CODE, "shop").add_window("Find", dialog=True)
    connect()
    assert connect.seen[-1].title == "shop"


def test_a_windows_document_leads_to_the_file(mac, connect, engine, repo):
    repo.commit("Add", {"web/my cart.py": "", "api/my cart.py": ""})
    mac.launch("com.sublimetext.4").add_window(
        "my cart.py", AXDocument=(repo.path / "api/my cart.py").as_uri()
    )
    connect()
    (locator := Locator()).set_checkouts([locate(engine, repo.path).place.checkout])
    focus = locator.locate(connect.seen[-1], AppSettings())
    assert (focus.file, focus.editor) == ("api/my cart.py", "sublime")


@pytest.mark.parametrize(
    ("bundle", "traits", "is_elsewhere"),
    [
        ("org.python.python", {"program": "Python", "policy": 1}, False),
        ("com.apple.loginwindow", {}, False),
        ("org.python.python", {"program": "Python"}, True),
    ],
)
def test_our_large_windows_and_the_lock_screen_are_not_elsewhere(mac, connect, bundle, traits, is_elsewhere):
    mac.launch(CODE, "shop")
    connect()
    mac.launch(bundle, "A window", **traits)
    assert (connect.seen[-1] is not None) == is_elsewhere


def test_full_screen_is_a_space_of_its_own_or_a_covered_screen(mac, connect, qapp):
    connect()
    slides = mac.launch("com.apple.iWork.Keynote", "Talk")
    slides.add_window("Talk", qapp.primaryScreen().geometry().getRect())
    slides.add_window("A status bubble", (0, 0, 300, 20), dialog=True)
    mac.workspace.post("NSWorkspaceActiveSpaceDidChangeNotification")
    mac.own.presentation = 1024
    mac.launch(CODE, "shop")
    assert [each.fullscreen for each in connect.seen] == [False, True, True]


def test_a_busy_editor_is_no_absence_and_is_asked_again(mac, connect, qtbot):
    connect()
    code = mac.launch(CODE, "shop", is_busy=True)
    assert connect.seen[-1].classes == ()
    code.is_busy = False
    qtbot.waitUntil(lambda: connect.seen[-1].title == "shop")
    code.is_busy = True
    code.activateWithOptions_(0)
    assert connect.seen[-1].title == "shop"


def test_an_app_that_never_answers_is_still_known_by_its_name(mac, connect):
    connect()
    mac.launch("us.zoom.xos", "Meeting", is_busy=True)
    assert connect.seen[-1].classes == ("us.zoom.xos",)


def test_without_the_permission_it_asks_once_and_works_without_titles(mac, connect):
    mac.is_trusted = False
    mac.launch(CODE, "shop")
    connect().close()
    desktop = connect()
    assert mac.dialogs == 1
    assert connect.seen == [Window(50100, ("com.microsoft.vscode",), "", 501)]
    (check,) = desktop.checks()
    assert (desktop.focus.status.ok, check.ok) == (True, False)
    assert "Privacy & Security > Accessibility" in check.detail


def test_it_asks_again_at_login_and_after_an_upgrade_and_names_the_holder(
    mac, connect, tmp_path, monkeypatch
):
    terminal = tmp_path / "Code.app/Contents/Frameworks/Helper.app/Contents/MacOS/Helper"
    (python := tmp_path / "python3").write_text("3.13")
    monkeypatch.setattr(psutil.Process, "exe", lambda it: python if it.pid == os.getpid() else terminal)

    def start(responsible):
        mac.responsible = responsible
        return connect().checks()[0].detail

    mac.is_trusted = False
    assert f"Allow {tmp_path / 'Code.app'} in" in start(os.getppid())
    assert mac.dialogs == 1
    assert f"Allow {python} in" in start(os.getpid())
    assert mac.dialogs == 2
    for asked_before in (os.getppid(), os.getpid(), -1):
        start(asked_before)
    assert mac.dialogs == 2
    os.utime(python, (1, 1))
    start(os.getpid())
    assert mac.dialogs == 3


def test_a_permission_that_is_withdrawn_and_granted_is_noticed(mac, connect, qtbot):
    mac.launch(CODE, "shop")
    desktop, changes = connect(), []
    desktop.changes.listeners.append(lambda: changes.append(desktop.checks()[0].ok))
    mac.is_trusted = False
    mac.system.post("com.apple.accessibility.api")
    assert (changes, connect.seen[-1].title, mac.run_loop) == ([False], "", [])
    mac.system.post("com.apple.accessibility.api")
    mac.is_trusted = True  # macOS tells of it before it takes effect
    qtbot.waitUntil(lambda: changes == [False, True])
    assert connect.seen[-1] == replace(connect.seen[-2], title="shop")
    assert (len(mac.run_loop), mac.dialogs) == (1, 0)


def test_a_permission_that_is_listed_but_refused_has_its_own_remedy(mac, connect):
    mac.is_stale = True
    mac.launch(CODE, "shop")
    (check,) = connect().checks()
    assert (check.ok, connect.seen[-1].title) == (False, "")
    assert "add it again" in check.detail


def test_an_editors_own_window_is_raised(mac, connect):
    code = mac.launch(CODE, "shop")
    desktop = connect()
    code.windows[0]["AXMinimized"] = True
    code.add_window("blog")
    mac.launch("com.apple.Safari", "News")
    desktop.windowing.raise_foreign(404)
    assert mac.front is not code
    desktop.windowing.raise_foreign(connect.seen[0].id)
    assert (mac.front, code.windows[0]["AXTitle"], code.windows[0]["AXMinimized"]) == (code, "shop", False)


def test_a_listener_that_raises_is_logged_without_the_title(mac, system, qapp, caplog):
    desktop = system.connect_desktop()
    desktop.focus.start(lambda window: {}[window])
    mac.launch("com.apple.Safari", "My diagnosis")
    desktop.close()
    assert "KeyError" in caplog.text
    assert "diagnosis" not in caplog.text
