import threading

from wherewasi.model.errors import NotFoundError
from wherewasi_desktop.runtime.workers import WorkerThread


def fail(error):
    raise error


def test_every_task_ends_in_order_on_the_gui_thread(qtbot):
    ends = []

    def record(outcome):
        ends.append(
            (getattr(outcome, "code", outcome), threading.current_thread() is threading.main_thread())
        )

    worker = WorkerThread("test", record)
    worker.run(lambda: threading.current_thread().name, record)
    worker.run(lambda: fail(NotFoundError("Gone.", "Look.")))
    worker.run(lambda: fail(KeyError()))
    qtbot.waitUntil(lambda: len(ends) == 3)
    worker.close()
    assert ends == [("test_0", True), ("not_found", True), ("failed", True)]


def test_closing_finishes_what_is_queued(qapp):
    done = []
    worker = WorkerThread("test", done.append)
    for number in range(100):
        worker.run(lambda number=number: done.append(number))
    worker.close()
    assert done == list(range(100))


def test_a_waiting_task_gives_way_to_a_later_one_with_its_key(qtbot):
    started, go, ends = threading.Event(), threading.Event(), []
    worker = WorkerThread("test", ends.append)
    worker.run(lambda: started.set() or (go.wait() and "under way"), ends.append, key="poll")
    started.wait()
    for number in range(1000):
        worker.run(lambda number=number: f"poll {number}", ends.append, key="poll")
        if number % 500 == 0:
            worker.run(lambda: "note", ends.append)
    go.set()
    qtbot.waitUntil(lambda: "poll 999" in ends)
    worker.close()
    assert ends == ["under way", "note", "note", "poll 999"]
