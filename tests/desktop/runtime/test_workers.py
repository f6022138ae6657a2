import threading

from wherewasi.model.errors import NotFoundError
from wherewasi_desktop.runtime.workers import Lane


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


def test_a_waiting_task_gives_way_to_a_later_one_with_its_key(qtbot):
    started, go, ends = threading.Event(), threading.Event(), []
    lane = Lane("test", ends.append)
    lane.run(lambda: started.set() or (go.wait() and "under way"), ends.append, key="look")
    started.wait()
    for number in range(1000):
        lane.run(lambda number=number: f"look {number}", ends.append, key="look")
        if number % 500 == 0:
            lane.run(lambda: "note", ends.append)
    go.set()
    qtbot.waitUntil(lambda: "look 999" in ends)
    lane.close()
    assert ends == ["under way", "note", "note", "look 999"]
