import pytest

from wherewasi_desktop.runtime.child_process import ChildProcess


@pytest.fixture
def child(qapp):
    child = ChildProcess("module", "the child")
    yield child
    child.shut_down()


def has_succeeded(qtbot, child):
    with qtbot.waitSignal(child.ended, timeout=60_000) as ended:
        pass
    return ended.args[0]


def test_it_can_be_launched_again_after_each_kind_of_end(qtbot, child, script):
    with qtbot.waitSignal(child.not_started, timeout=60_000) as refused:
        child.launch()
        child.send("lost")
    assert refused.args[0].message.startswith("Cannot start the child with")
    script('read -r status; echo "got $status"; exit "$status"')
    for status in (3, 0):
        child.launch()
        child.send(str(status))
        assert has_succeeded(qtbot, child) == (status == 0)
        assert child.read_output() == f"got {status}\n".encode()


def test_one_that_is_overdue_is_killed(qtbot, child, script):
    script("exec sleep 600")
    child.launch()
    child.kill_after(50)
    assert not has_succeeded(qtbot, child)


def test_a_deadline_does_not_outlast_its_launch(qtbot, child, script):
    script("read -r line")
    child.launch()
    child.kill_after(300)
    child.send("")
    has_succeeded(qtbot, child)
    child.launch()
    qtbot.wait(500)
    assert child.is_running


@pytest.mark.parametrize(("close_input", "grace_ms"), [(True, 60_000), (False, 200)])
def test_shutting_down_asks_first_and_reports_nothing(qtbot, child, script, tmp_path, close_input, grace_ms):
    script(f"read -r line; touch {tmp_path}/asked")
    child.launch()
    with qtbot.assertNotEmitted(child.ended, wait=50):
        child.shut_down(grace_ms, close_input=close_input)
    assert (child.is_running, (tmp_path / "asked").exists()) == (False, close_input)
