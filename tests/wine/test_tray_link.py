"""The real tray with Windows Python, drawn off screen, and its named pipe."""

import pytest

from tests.support.desktop import Screen, eventually
from tests.support.wine import windows_path


@pytest.fixture
def tray(wine, home):
    with Screen() as screen, wine.on(screen).start("-m", "wherewasi", "tray") as process:
        try:
            address = home.data_dir / "tray.sock"
            eventually(lambda: process.poll() is not None or address.exists(), "the tray listens")
            assert process.poll() is None, process.stderr.read()
            yield process
        finally:
            wine.stop()


def test_the_tray_answers_and_keeps_its_home_until_it_ends(wine, home, tray):
    ask = """
        import json
        from wherewasi.system import tray_client
        from wherewasi.system.home import Home
        from wherewasi_desktop.runtime.single_instance import claim

        home = Home.from_environment()
        tray_client._REPLY_SECONDS = 60
        status = tray_client.ask_tray(home, tray_client.STATUS, padding="x" * 200_000)
        print(json.dumps([bool(status and status["checks"]), tray_client.is_tray_running(home), claim(home)]))
    """
    assert wine.json(ask) == [True, True, False]
    assert "Traceback" not in home.log_file.read_text()
    wine.stop()
    assert wine.json(ask) == [False, False, True]


def test_a_tray_that_is_killed_leaves_no_pipe_name_for_another_to_take(wine, home):
    was_there = wine.json(
        """
        import _winapi, json
        from PySide6.QtCore import QCoreApplication
        from wherewasi.system.home import Home, make_private_folder
        from wherewasi_desktop.runtime.single_instance import Listener

        home, application = Home.from_environment(), QCoreApplication()
        make_private_folder(home.data_dir)
        listener = Listener(home.socket_file())
        print(json.dumps(home.socket_file().exists()), flush=True)
        _winapi.TerminateProcess(_winapi.GetCurrentProcess(), 0)
        """
    )
    assert was_there
    eventually(lambda: not (home.data_dir / "tray.sock").exists(), "the name is gone")


def test_a_caller_is_known_by_its_pid_and_is_heard_even_if_it_does_not_wait(wine):
    found = wine.json(
        """
        import json, os, threading
        from PySide6.QtCore import QCoreApplication
        from wherewasi.system import tray_client
        from wherewasi.model.errors import UnavailableError
        from wherewasi.system.home import Home, make_private_folder
        from wherewasi_desktop.runtime.single_instance import Listener

        home, application, found = Home.from_environment(), QCoreApplication(), {}
        make_private_folder(home.data_dir)

        def hear(request, reply):
            found[request["request"]] = True
            if request["request"] == "long":
                reply({"is_us": reply.sender_pid == os.getpid(), "text": "x" * 300_000})
            elif request["request"] == "unanswered":
                reply.hung_up.connect(application.quit)

        def call():
            tray_client._NEWS_SECONDS = tray_client._REPLY_SECONDS = 60
            tray_client.tell_tray(home, "news")
            answer = tray_client.ask_tray(home, "long")
            found["answer"] = [answer["is_us"], len(answer["text"])]
            tray_client._REPLY_SECONDS = 2
            try:
                tray_client.ask_tray(home, "unanswered")
            except UnavailableError:
                found["gave up"] = True

        listener = Listener(home.socket_file())
        listener.requested.connect(hear)
        (caller := threading.Thread(target=call)).start()
        application.exec()
        caller.join()
        listener.close()
        print(json.dumps(found))
        """
    )
    assert found == {
        "news": True,
        "long": True,
        "answer": [True, 300_000],
        "unanswered": True,
        "gave up": True,
    }


def test_a_large_window_takes_requests_from_its_pipe_and_ends_with_it(wine, home):
    folder = windows_path(home.data_dir)
    done = wine.run("-m", "wherewasi_desktop.history", folder, folder, typed=b"{}\n")
    assert (done.returncode, done.stdout) == (0, b"shown\n"), done.stderr
