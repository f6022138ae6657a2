import threading

import pytest

from wherewasi.system.deadlines import within


def test_a_call_is_given_up_once_it_is_told_to_stop():
    stop, release = threading.Event(), threading.Event()
    with pytest.raises(TimeoutError):
        within(threading.TIMEOUT_MAX / 2, lambda: (stop.set(), release.wait()), stop)
    release.set()
