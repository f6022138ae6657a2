"""This process explores. Its request and answers come on standard input, and its events go out."""

import json
import os
import signal
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO, NoReturn

from msgspec import to_builtins

from wherewasi.config.save import save_settings
from wherewasi.engine import Engine
from wherewasi.explore import pipeline
from wherewasi.explore.prepare import allow_web
from wherewasi.model.errors import WherewasiError
from wherewasi.model.findings import Finding
from wherewasi.system.children import ENDING_SIGNALS, take_standard_input
from wherewasi.system.home import Home
from wherewasi_desktop.card.explore.state import CANCELLED, Answer, Claim, PlanStep

# Time to record what was found. A chat model's reply is not waited for.
_GRACE_SECONDS = 3


def serve_tray(home: Home) -> NoReturn:
    """Run one explore, and exit without waiting for reads that hang: the store is safe from that."""
    from_tray = take_standard_input()
    if line := from_tray.readline():
        request = json.loads(line)
        _ExploreJob(Engine(home), Path(request["folder"]), request["branch"]).run(from_tray)
    sys.stderr.flush()
    os._exit(0)


class _ExploreJob:
    def __init__(self, engine: Engine, folder: Path, branch: str | None) -> None:
        self._engine, self._folder, self._branch = engine, folder, branch
        self._cancelled = threading.Event()
        self._answers: SimpleQueue[str] = SimpleQueue()
        # Unlike an event, this may be used in a signal handler.
        self._stops: SimpleQueue[None] = SimpleQueue()

    def run(self, from_tray: BinaryIO) -> None:
        for number in ENDING_SIGNALS:
            signal.signal(number, lambda *_: self._stops.put(None))
        worker = threading.Thread(target=self._work)
        threading.Thread(target=self._listen, args=(from_tray,)).start()
        worker.start()
        self._stops.get()
        self._cancelled.set()
        self._answers.put(Answer.CANCEL)
        worker.join(_GRACE_SECONDS)
        for thread in threading.enumerate():
            if thread.name == "git":  # it has a fetch to end, in a session that would outlive us
                thread.join(1)

    def _listen(self, from_tray: BinaryIO) -> None:
        """Pass on the tray's answers, and stop at a cancel or when the input closes with the tray."""
        while (answer := from_tray.readline().decode().strip()) and answer != Answer.CANCEL:
            self._answers.put(answer)
        self._stops.put(None)

    def _work(self) -> None:
        try:
            self._settle_consent()
            if not self._cancelled.is_set():
                self._explore()
        except WherewasiError as error:
            _tell(error=error.message, hint=error.hint)
        except Exception:
            traceback.print_exc()
        finally:
            self._stops.put(None)

    def _settle_consent(self) -> None:
        settings = self._engine.settings.explore
        if settings.web_consent or "web" not in settings.sources:
            return
        planned = pipeline.plan(self._engine, self._folder, branch=self._branch)
        if not any(each.needs_consent for each in planned):
            return
        steps = [
            PlanStep(it.source, step.to, step.sends, it.needs_consent) for it in planned for step in it.steps
        ]
        _tell(plan=list(map(to_builtins, steps)))
        answer = self._answers.get()
        if answer == Answer.ALLOW:
            allow_web(self._engine)
        elif answer == Answer.NEVER:
            _switch_off_web(self._engine)

    def _explore(self) -> None:
        _tell(sources=self._engine.reload_settings().explore.sources)
        done = pipeline.explore(
            self._engine, self._folder, branch=self._branch, report=self._report, cancelled=self._cancelled
        )
        _tell(stored=list(map(to_builtins, done.findings)))
        _tell(summary=[to_builtins(Claim(text, [it.title for it in cited])) for text, cited in done.summary])

    def _report(self, event: pipeline.Event) -> None:
        if isinstance(event, Finding):
            _tell(finding=to_builtins(event))
        else:
            was_cut = self._cancelled.is_set() and not event.complete
            _tell(ended=event.name, status=CANCELLED if was_cut else event.status, detail=event.detail)


def _switch_off_web(engine: Engine) -> None:
    others = [name for name in engine.reload_settings().explore.sources if name != "web"]
    save_settings(engine.home.config_file, "explore", {"sources": others})


def _tell(**event: object) -> None:
    with suppress(OSError):
        print(json.dumps(event), flush=True)


if __name__ == "__main__":
    serve_tray(Home(*map(Path, sys.argv[1:])))
