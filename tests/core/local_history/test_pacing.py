from wherewasi.local_history.pacing import Pacer
from wherewasi.model import limits


def readings(pacer, path_at, seconds):
    """Write once a second, and return the times at which something is read."""
    times = []
    for now in range(seconds):
        pacer.add(path_at(now))
        if pacer.take(now):
            times.append(now)
    return times


def test_a_file_that_never_rests_is_read_every_twenty_seconds_after_a_burst():
    pacer = Pacer()
    pacer.in_play = {"progress.md", "cart.py"}
    times = readings(pacer, lambda _: "progress.md", 3_600)
    assert times[:20] == list(range(20))
    assert (len(times), times[-1] - times[-2]) == (199, 20)
    pacer.add("cart.py")
    assert pacer.take(3_599) == {"cart.py"}
    assert pacer.take(3_599 + pacer.seconds_to_wait(3_599)) == {"progress.md"}


def test_the_file_in_the_editor_is_always_read_at_once():
    pacer = Pacer()
    pacer.focused_file = "cart.py"
    assert readings(pacer, lambda _: "cart.py", 100) == list(range(100))


def test_ever_new_names_share_one_turn_within_ten_seconds():
    times = readings(Pacer(), lambda now: f"cache/{now}", 600)
    assert times[-1] - times[-2] == 8


def test_a_flood_is_not_remembered_and_does_not_crowd_out_a_file_in_play():
    pacer = Pacer()
    pacer.in_play = {"cart.py"}
    for path in (*map(str, range(10_000)), "cart.py"):
        pacer.add(path)
    taken = pacer.take(0)
    assert (len(taken), "cart.py" in taken) == (limits.FLOOD_FILES + 2, True)
    assert pacer.seconds_to_wait(0) is None


def test_waiting_for_gits_lock_uses_up_no_turn():
    pacer = Pacer()
    pacer.add("cart.py")
    for _ in range(50):
        pacer.put_back(pacer.take(0))
    assert pacer.take(0) == {"cart.py"}
