"""The switcher's end of the process that searches the journal. Call it on worker threads."""

import logging
import pickle
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from typing import Any, NamedTuple

from wherewasi.model.errors import NotFoundError, UnavailableError
from wherewasi.model.places import Project
from wherewasi.model.search_results import Hit, Results
from wherewasi.system.children import UNSEEN
from wherewasi.system.home import Home
from wherewasi.system.own_processes import module_command
from wherewasi_desktop.search.open_request import OpenRequest
from wherewasi_desktop.search.reader_lines import ReaderLine

RETURNED, PROGRESSED, FAILED = "returned", "progressed", "failed"

Progress = Callable[[str, int, int], None]
_Replies = dict[int, SimpleQueue[tuple[str, Any]]]
"""Those of one process, by the number of the call that waits for them."""

_log = logging.getLogger(__name__)


class Failure(NamedTuple):
    message: str
    hint: str
    is_not_found: bool = False
    details: str = ""


_STOPPED = Failure("The search stopped unexpectedly.", "Type to try again. `wherewasi search` may say why.")


class RemoteQueries:
    """It has the methods of `SearchQueries`. The process starts at the first call, and after a crash."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: _Replies = {}
        self._numbers, self._lock = count(), threading.Lock()
        self._is_closed = False

    def project_for(self, open_request: OpenRequest) -> Project | None:
        project: Project | None = self._call("project_for", [open_request])
        return project

    def find(self, text: str, project_id: str | None, by_meaning: bool, progress: Progress) -> Results:
        results: Results = self._call("find", [text, project_id, by_meaning], progress)
        return results

    def warm_up(self, progress: Progress) -> bool:
        return bool(self._call("warm_up", [], progress))

    def read(self, hit: Hit) -> tuple[list[ReaderLine], int | None]:
        lines, target = self._call("read", [hit])
        return lines, target

    def close(self) -> None:
        """Fail the calls that wait, and have the process end. This does not wait for it."""
        with self._lock:
            self._is_closed = True
            if self._process:
                self._let_go(self._process, self._replies)

    def _call(self, method: str, arguments: list[object], progress: Progress | None = None) -> Any:
        replies, number = SimpleQueue[tuple[str, Any]](), next(self._numbers)
        with self._lock:
            process = self._process or self._start()
            self._replies[number] = replies
            assert process.stdin
            with suppress(OSError):  # its end is noticed as it is read
                process.stdin.write(pickle.dumps((number, method, arguments, progress is not None)))
                process.stdin.flush()
        while (reply := replies.get())[0] == PROGRESSED and progress:
            progress(*reply[1])
        kind, value = reply
        if kind == RETURNED:
            return value
        if value.details:
            _log.warning("A search failed: %s", value.details)
        raise (NotFoundError if value.is_not_found else UnavailableError)(value.message, value.hint)

    def _start(self) -> "subprocess.Popen[bytes]":
        if self._is_closed:
            raise UnavailableError(_STOPPED.message, _STOPPED.hint)
        folders = (str(self._home.config_dir), str(self._home.data_dir))
        command, pipe = [*module_command("wherewasi_desktop.search"), *folders], subprocess.PIPE
        try:
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, **UNSEEN)
        except OSError as error:
            hint = "If wherewasi was moved or reinstalled, restart the tray."
            raise UnavailableError(f"Cannot start the search: {error.strerror}.", hint) from error
        self._process, self._replies = process, {}
        threading.Thread(target=self._read, args=(process, self._replies), name="search", daemon=True).start()
        return process

    def _read(self, process: "subprocess.Popen[bytes]", waiting: _Replies) -> None:
        assert process.stdout
        with process.stdout, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                number, kind, value = pickle.load(process.stdout)
                with self._lock:
                    replies = waiting.get(number) if kind == PROGRESSED else waiting.pop(number, None)
                if replies:
                    replies.put((kind, value))
        with self._lock:
            self._let_go(process, waiting)
        process.wait()

    def _let_go(self, process: "subprocess.Popen[bytes]", waiting: _Replies) -> None:
        assert process.stdin
        with suppress(OSError):
            process.stdin.close()
        while waiting:
            waiting.popitem()[1].put((FAILED, _STOPPED))
        if self._process is process:
            self._process = None
