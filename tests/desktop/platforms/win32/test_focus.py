import pytest

from wherewasi.editors.app_kinds import Window
from wherewasi_desktop.platforms import NO_WINDOW, win32

_MOVED, _RENAMED, _CARET = 0x800B, 0x800C, -8


def test_a_switch_and_a_burst_of_titles_are_each_one_report(pc, desktop, seen):
    code = pc.switch_to(pc.add("Code.exe", "a"))
    pc.ring_timers()
    for code.title in "bcd":
        pc.tell(_RENAMED, code)
    pc.ring_timers()
    assert seen == [Window(code.handle, ("code.exe", "code"), title, code.pid) for title in "ad"]


def test_other_windows_and_the_caret_start_nothing(pc, desktop):
    browser, code = pc.switch_to(pc.add("msedge.exe")), pc.switch_to(pc.add("Code.exe"))
    pc.ring_timers()
    pc.tell(_RENAMED, browser)
    pc.tell(_MOVED, code, _CARET)
    assert pc.timers == {}
    assert sorted(pid for _, _, pid, _ in pc.hooks.values()) == [0, 0, code.pid]


@pytest.mark.parametrize(("is_owner_visible", "title"), [(True, "shop"), (False, "Find")])
def test_a_dialog_is_its_editor(pc, desktop, seen, is_owner_visible, title):
    editor = pc.add("idea64.exe", "shop", is_visible=is_owner_visible)
    pc.switch_to(pc.add("idea64.exe", "Find", owner=editor.handle))
    assert seen[-1].title == title


def test_a_store_app_is_found_inside_its_frame_even_late(pc, desktop, seen):
    frame = pc.switch_to(pc.add("ApplicationFrameHost.exe", "Skype", kind="ApplicationFrameWindow"))
    frame.inner = (app := pc.add("Skype.exe")).handle
    pc.ring_timers()
    assert seen[-1] == Window(frame.handle, ("skype.exe", "skype"), "Skype", app.pid)


@pytest.mark.parametrize(
    ("program", "kind", "classes"),
    [(None, "Secret", ()), ("python.exe", "ConsoleWindowClass", ("consolewindowclass",))],
)
def test_a_protected_process_has_no_class_and_a_console_has_its_own(
    pc, desktop, seen, program, kind, classes
):
    pc.switch_to(pc.add(program, kind=kind))
    assert seen[-1].classes == classes


@pytest.mark.parametrize(
    ("traits", "reported"),
    [
        ({"kind": "Shell_TrayWnd"}, None),
        ({"kind": "XamlExplorerHostIslandWindow"}, None),
        ({"kind": "#32769", "style": 0, "box": (0, 0, 1920, 1080)}, None),
        ({"properties": {"wherewasi": 1}}, None),
        ({"kind": "Progman", "style": 0, "box": (0, 0, 1920, 1080)}, NO_WINDOW),
    ],
)
def test_the_shell_and_our_large_windows_are_not_other_apps(pc, desktop, seen, traits, reported):
    pc.switch_to(pc.add("Code.exe"))
    pc.switch_to(pc.add("explorer.exe", **traits))
    assert seen[1:] == [reported]


def test_full_screen_is_noticed_and_maximised_is_not_it(pc, desktop, seen):
    slides = pc.add("powerpnt.exe", box=(-1928, -8, 8, 1088), monitor=(-1920, 0, 0, 1080))
    pc.switch_to(slides)
    pc.ring_timers()
    for slides.style, slides.box in (0, (-1920, 0, 0, 1080)), (0, (-1920, 0, 0, 1040)):
        pc.tell(_MOVED, slides)
        pc.ring_timers()
    assert [each.fullscreen for each in seen] == [False, True, False]


def test_with_no_hook_it_asks_once_a_second(pc, seen):
    pc.gives_hooks = False
    win32.connect_desktop().focus.start(seen.append)
    for title in ("one", "two"):
        pc.switch_to(pc.add("Code.exe", title))
        pc.ring_timers()
    assert ([each.title for each in seen], [*pc.timers.values()]) == (["one", "two"], [1000])


def test_a_listener_that_raises_is_logged_without_the_title(pc, caplog):
    (desktop := win32.connect_desktop()).focus.start(lambda window: {}[window])
    pc.switch_to(pc.add("msedge.exe", "My diagnosis"))
    desktop.close()
    assert "KeyError" in caplog.text
    assert "diagnosis" not in caplog.text
