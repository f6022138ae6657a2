import threading
import time

from wherewasi.editors.timed_calls import TimedCalls


def test_a_stuck_source_keeps_one_thread_and_its_last_answer_stands_in():
    errands, released, asked = TimedCalls(stand_in_seconds=600), threading.Event(), []

    def stuck():
        asked.append(threading.current_thread())
        return released.wait()

    assert errands.start("editor", "shop", lambda: "line 3")(time.monotonic() + 60) == "line 3"
    assert {errands.start("editor", "shop", stuck)(0) for _ in range(20)} == {"line 3"}
    late = errands.start("editor", "docs", stuck)
    released.set()
    assert late(time.monotonic() + 60) is None
    assert len(asked) == 1


def test_an_old_answer_does_not_stand_in_for_a_failure():
    errands = TimedCalls()
    assert errands.start("editor", "shop", lambda: 3)(time.monotonic() + 60) == 3
    assert errands.start("editor", "shop", lambda: 1 / 0)(time.monotonic() + 60) is None
