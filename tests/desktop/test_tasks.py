import threading

from wherewasi.errors import NotFoundError
from wherewasi_desktop.tasks import Lane


def fail(error):
    raise error


def test_every_task_ends_in_order_on_the_gui_thread(qtbot):
    ends = []

    def record(outcome):
        ends.append(
            (getattr(outcome, "code", outcome), threading.current_thread() is threading.main_thread())
        )

    lane = Lane("test", record)
    lane.run(lambda: threading.current_thread().name, record)
    lane.run(lambda: fail(NotFoundError("Gone.", "Look.")))
    lane.run(lambda: fail(KeyError()))
    qtbot.waitUntil(lambda: len(ends) == 3)
    lane.close()
    assert ends == [("test_0", True), ("not_found", True), ("failed", True)]


def test_closing_finishes_what_is_queued(qapp):
    done = []
    lane = Lane("test", done.append)
    for number in range(100):
        lane.run(lambda number=number: done.append(number))
    lane.close()
    assert done == list(range(100))
