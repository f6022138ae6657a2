from subprocess import PIPE, Popen

from wherewasi.system.pipes import collect


def test_it_does_not_wait_for_a_process_that_was_left_behind_and_keeps_writing():
    script = "while echo indexing >&2; do sleep 0.1; done & head -c 300000 /dev/zero"
    with Popen(["sh", "-c", script], stdout=PIPE, stderr=PIPE) as process:
        output, _ = collect(process, None, 60)
    assert (output, process.returncode) == (bytes(300_000), 0)
