"""Reading what a child process writes, within a size and a time."""

import os
import selectors
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import IO, cast

from wherewasi.system.children import kill

_CHUNK_BYTES = 65536
# Thousands of warnings would fill the pipe and stall the child. The cause of a failure comes last.
_KEPT_ERROR_BYTES = 8192
# A pipe holds 1 MiB at most, so what comes after this many reads is from another process.
_READS_AFTER_THE_END = 16


def collect(
    process: "subprocess.Popen[bytes]", most_bytes: int | None, seconds: float | None
) -> tuple[bytes, bytes]:
    """Its output and the last of its errors, once it has ended. Output past `most_bytes` ends it.

    Raises `subprocess.TimeoutExpired`, having ended it.
    """
    output, errors = bytearray(), bytearray()
    # Windows cannot wait on pipes, and elsewhere two threads would cost a third of a short command.
    read = _read_with_threads if sys.platform == "win32" else _read_in_turn
    try:
        if not read(process, output, errors, sys.maxsize if most_bytes is None else most_bytes, seconds):
            raise subprocess.TimeoutExpired(process.args, seconds or 0)
    finally:
        kill(process)
    return bytes(output), bytes(errors)


def _read_in_turn(
    process: "subprocess.Popen[bytes]", output: bytearray, errors: bytearray, most: int, seconds: float | None
) -> bool:
    deadline = time.monotonic() + (seconds or threading.TIMEOUT_MAX)
    (out, err), late_reads = _descriptors(process), 0
    with selectors.DefaultSelector() as pipes:
        pipes.register(out, selectors.EVENT_READ, output)
        pipes.register(err, selectors.EVENT_READ, errors)
        while pipes.get_map() and len(output) <= most:
            if (left := deadline - time.monotonic()) <= 0:
                return False
            had_ended = process.poll() is not None
            ready = pipes.select(0 if had_ended else min(left, 0.5))
            for key, _ in ready:
                if chunk := os.read(key.fd, _CHUNK_BYTES):
                    key.data.extend(chunk)
                else:
                    pipes.unregister(key.fd)
            del errors[:-_KEPT_ERROR_BYTES]
            # It may leave a process behind that holds a pipe open, and goes on writing to it.
            late_reads += had_ended
            if had_ended and (not ready or late_reads > _READS_AFTER_THE_END):
                break
    if len(output) > most:
        kill(process)
    return _ends_by(process, deadline)


def _ends_by(process: "subprocess.Popen[bytes]", deadline: float) -> bool:
    """Like `wait` with a time-out, whose first nap is a millisecond."""
    nap = 0.00005
    while process.poll() is None and time.monotonic() < deadline:
        time.sleep(nap := min(nap * 1.5, 0.05))
    return process.returncode is not None


def _read_with_threads(
    process: "subprocess.Popen[bytes]", output: bytearray, errors: bytearray, most: int, seconds: float | None
) -> bool:
    (out, err), timed_out = _descriptors(process), threading.Event()

    def give_up() -> None:
        timed_out.set()
        kill(process)

    def drain() -> None:
        with suppress(OSError):
            while chunk := os.read(err, _CHUNK_BYTES):
                errors.extend(chunk)
                del errors[:-_KEPT_ERROR_BYTES]

    draining = threading.Thread(target=drain, daemon=True)
    deadline = threading.Timer(seconds or threading.TIMEOUT_MAX, give_up)
    deadline.daemon = True
    draining.start()
    deadline.start()
    try:
        while len(output) <= most and (chunk := os.read(out, _CHUNK_BYTES)):
            output.extend(chunk)
        if len(output) > most:
            kill(process)
        process.wait()
    finally:
        deadline.cancel()
    draining.join(1)
    return not timed_out.is_set()


def _descriptors(process: "subprocess.Popen[bytes]") -> tuple[int, int]:
    return cast(IO[bytes], process.stdout).fileno(), cast(IO[bytes], process.stderr).fileno()
