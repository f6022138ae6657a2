"""The process that searches the journal for the switcher, so that the tray never loads a model."""

import os
import pickle
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

from wherewasi.model.errors import NotFoundError, WherewasiError
from wherewasi.system.children import take_standard_input
from wherewasi.system.home import Home
from wherewasi_desktop.search.queries import SearchQueries
from wherewasi_desktop.search.remote_queries import FAILED, PROGRESSED, RETURNED, Failure

_HAND_OVER_SECONDS = 1


class _Server:
    def __init__(self, home: Home) -> None:
        self._queries = SearchQueries(home, time.time)
        self._replies, self._lock = os.fdopen(os.dup(1), "wb"), threading.Lock()
        os.dup2(2, 1)  # or what a library prints would be taken for a reply

    def serve(self) -> None:
        """Answer each call on a thread of its own, until the input closes, however the switcher ends."""
        calls = take_standard_input()
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                threading.Thread(target=self._answer, args=pickle.load(calls), daemon=True).start()
        # No search is waited for: one may be downloading, and the store is safe from a kill.
        last_job = threading.Thread(target=self._queries.hand_over)
        last_job.start()
        last_job.join(_HAND_OVER_SECONDS)
        os._exit(0)

    def _answer(self, number: int, method: str, arguments: list[Any], has_progress: bool) -> None:
        if has_progress:
            arguments.append(lambda *progress: self._send(number, PROGRESSED, progress))
        try:
            self._send(number, RETURNED, getattr(self._queries, method)(*arguments))
        except WherewasiError as error:
            self._send(number, FAILED, Failure(error.message, error.hint, isinstance(error, NotFoundError)))
        except Exception as error:
            cause = f"Something unexpected went wrong ({type(error).__name__})."
            hint = "tray.log in the data folder has the details."
            self._send(number, FAILED, Failure(cause, hint, details=traceback.format_exc()))

    def _send(self, number: int, kind: str, value: object) -> None:
        with self._lock, suppress(OSError):
            self._replies.write(pickle.dumps((number, kind, value)))
            self._replies.flush()


signal.signal(signal.SIGINT, signal.SIG_DFL)
_Server(Home(*map(Path, sys.argv[1:]))).serve()
