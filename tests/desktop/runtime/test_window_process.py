"""The tray's side of a large window, with a script in the window's place."""

from wherewasi_desktop.runtime.window_process import WindowProcess


def test_an_interpreter_that_has_gone_is_reported(qtbot, home, script):
    errors = []
    search = WindowProcess(home, "search", errors.append)
    search.open()
    qtbot.waitUntil(lambda: bool(errors), timeout=60_000)
    assert "restart the tray" in errors[0].hint


def test_a_failure_is_reported_and_its_words_are_logged(qtbot, home, script, caplog):
    errors = []
    script("read -r request; echo no Qt here >&2; exit 1")
    search = WindowProcess(home, "search", errors.append)
    search.open()
    qtbot.waitUntil(lambda: bool(errors), timeout=60_000)
    assert "no Qt here" in caplog.text


def test_a_request_made_as_the_window_closes_opens_another(qtbot, home, script, tmp_path):
    errors, met = [], tmp_path / "met"
    script(f'read -r request; echo shown; echo "$request" >>{met}')
    search = WindowProcess(home, "search", errors.append)
    search.open(query="first")
    search.open(query="second")
    qtbot.waitUntil(lambda: met.exists() and "second" in met.read_text(), timeout=60_000)
    search.close()
    assert not errors
