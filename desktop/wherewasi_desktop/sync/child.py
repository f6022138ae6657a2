"""This process does one job at a hub. Its request is a line on standard input, and its answer a line out."""

import json
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

from wherewasi.engine import Engine
from wherewasi.model.errors import ForbiddenError, WherewasiError
from wherewasi.search import worker_schedule
from wherewasi.sync import all_hubs, known_hubs
from wherewasi.system.children import take_standard_input
from wherewasi.system.home import Home


def serve_tray(home: Home) -> NoReturn:
    from_tray = take_standard_input()
    if line := from_tray.readline():
        threading.Thread(target=_end_with_tray, args=(from_tray,), daemon=True).start()
        print(json.dumps(_answer(home, json.loads(line))), flush=True)
    sys.stderr.flush()
    os._exit(0)


def _end_with_tray(from_tray: BinaryIO) -> None:
    """Exit when the tray does. Each step of a job is one transaction, so it may end anywhere."""
    while os.read(from_tray.fileno(), 1):
        pass
    os._exit(0)


def _answer(home: Home, request: dict[str, Any]) -> dict[str, Any]:
    try:
        with Engine(home) as engine:
            return _JOBS[request.pop("job")](engine, **request)
    except WherewasiError as error:
        return {"error": {"message": error.message, "hint": error.hint}}


def _sync(engine: Engine) -> dict[str, Any]:
    done, faults = all_hubs.sync_each(engine)
    has_news = bool(done.added or done.revised or done.erased or done.team_news)
    if has_news and worker_schedule.is_due(engine):
        worker_schedule.start(engine)
    return {
        "has_news": has_news,
        "is_reached": any(each.url and each.url not in faults for each in known_hubs.every(engine.home)),
        "faults": [
            {"hub": url, "message": it.message, "hint": it.hint, "is_refusal": isinstance(it, ForbiddenError)}
            for url, it in faults.items()
        ],
    }


def _share(engine: Engine, team_id: str, draft: dict[str, Any]) -> dict[str, Any]:
    from wherewasi.card.share import Preview, send
    from wherewasi.model.checkpoint import Draft
    from wherewasi.teams.choose import find_team

    shown = Preview(find_team(engine, team_id, None), Draft.of(draft))
    return {"id": send(engine, shown).id}


_JOBS: dict[str, Callable[..., dict[str, Any]]] = {"sync": _sync, "share": _share}


if __name__ == "__main__":
    serve_tray(Home(*map(Path, sys.argv[1:])))
