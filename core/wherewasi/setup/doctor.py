"""Checking each part, so that one that is not working says why."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from wherewasi.engine import Engine
from wherewasi.git.repository import Repository, enclosing_root
from wherewasi.git.runner import Git
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError
from wherewasi.model.health_checks import Check
from wherewasi.model.text import counted, size
from wherewasi.projects.watch import watched_checkouts
from wherewasi.search.embeddings import model_files
from wherewasi.setup import commit_hook_file
from wherewasi.setup.out_of_sight import out_of_sight
from wherewasi.store import blobs, explorations, sqlite_errors, versions
from wherewasi.system import guarded_folders
from wherewasi.system.home import home_outside_app_data, is_kept_by_store_python
from wherewasi.system.paths import real_path
from wherewasi.system.tray_client import STATUS, ask_tray, is_tray_running

_LEAST_FREE_BYTES = 20 * limits.MIB
_OLDEST_GIT = (2, 31)
_GIT_WITH_TRIAL_MERGES = (2, 38)


def run_checks(engine: Engine, folder: Path) -> list[Check]:
    from wherewasi.setup import keys

    parts: dict[str, Callable[[], Iterator[Check]]] = {
        "git": _git,
        "settings": partial(_settings, engine),
        "journal": partial(_journal, engine),
        "local history": partial(_local_history, engine),
        "search": partial(_search, engine),
        "explore": partial(_explore, engine),
        "keys": lambda: (Check(*each) for each in keys.checks(engine)),
        "watching": partial(_watching, engine),
        "out of sight": lambda: iter(out_of_sight(each.path for each in watched_checkouts(engine))),
        "calendars": partial(_calendars, engine),
        "hook": partial(_hook, folder),
        "server": partial(_server, engine),
        "hub": partial(_hubs, engine),
        "tray": partial(_tray, engine),
    }
    checks: list[Check] = []
    for name, part in parts.items():
        try:
            checks.extend(part())
        except WherewasiError as error:
            detail = f"{error.message} {error.hint}"
            if all(check.detail != detail for check in checks):
                checks.append(Check(name, False, detail))
    return checks


def _git() -> Iterator[Check]:
    version = Git(Path(sys.prefix)).read("version").split()[2]
    number = tuple(int(part) for part in version.split(".")[:2])
    if number < _OLDEST_GIT:
        yield Check("git", False, f"{version} is too old. Install git 2.31 or newer.")
    elif number < _GIT_WITH_TRIAL_MERGES:
        yield Check("git", False, f"{version} cannot foresee conflicts. Install git 2.38 or newer for that.")
    else:
        yield Check("git", True, version)


def _settings(engine: Engine) -> Iterator[Check]:
    for problem in engine.settings.problems:
        yield Check("settings", False, f"{problem.message} {problem.hint}")
    if not engine.settings.problems:
        file = engine.home.config_file
        yield Check(
            "settings", True, str(file) if file.exists() else f"The defaults; {file} would change them."
        )


def _journal(engine: Engine) -> Iterator[Check]:
    path = engine.store.path
    if fault := engine.store.check():
        yield Check("journal", False, f"{path} is damaged ({fault}). {sqlite_errors.REPAIR}")
    elif (free := shutil.disk_usage(path.parent).free) < _LEAST_FREE_BYTES:
        yield Check("journal", False, f"The disk that holds {path} has {size(free)} left. Free some space.")
    else:
        with engine.store.reading() as connection:
            whole = blobs.count_whole(connection)
        waiting = (
            f". `wherewasi reindex` converts the {counted(whole, 'diff')} still stored whole."
            if whole
            else ""
        )
        yield Check("journal", True, f"{path}, {size(engine.store.size())}{waiting}")
    if is_kept_by_store_python(engine.home):
        yield Check(
            "journal",
            False,
            f"The Microsoft Store's Python keeps {real_path(path.parent)} to itself, and it is deleted with "
            f"that Python. Quit the tray, and move that folder to {home_outside_app_data()}.",
        )
    for backup in engine.store.backups():
        detail = f"{backup}, {size(backup.stat().st_size)}, is from before an upgrade. It can be deleted."
        yield Check("old journal", True, detail)


def _local_history(engine: Engine) -> Iterator[Check]:
    settings = engine.settings
    if not settings.version_days:
        yield Check("local history", True, "Off, since `retention.version_days` is 0.")
        return
    with engine.store.reading() as connection:
        used = versions.usage(connection)
    limit = f"{settings.version_days:g} days and {size(int(settings.version_megabytes * limits.MIB))}"
    yield Check(
        "local history", True, f"{counted(used.count, 'version')} in {size(used.bytes)}, kept up to {limit}."
    )


def _search(engine: Engine) -> Iterator[Check]:
    from wherewasi.search import switch_model
    from wherewasi.store import erasure

    if erasure.is_due(engine.store):
        yield Check(
            "forget", False, "One was cut short, and its text is still on disk. Run `wherewasi reindex`."
        )
    status = switch_model.status(engine)
    offer = f" {status.offer.reason} To switch: `{status.offer.command}`" if status.offer else ""
    if status.provider == "off":
        yield Check("search", True, "By keyword only, since embeddings are off.")
    elif status.problem:
        yield Check("search", False, f"Search by meaning is held up. {status.problem}{offer}")
    else:
        if status.downloaded:
            state = f"{status.model}, with {status.backlog:,} waiting to be embedded."
        else:
            state = f"The first search fetches {status.model}."
        runtime = _runtime_of(status.model) if status.provider == "local" else ""
        yield Check("search", True, f"{state}{runtime}{offer}")


def _runtime_of(model: str) -> str:
    if not model_files.has_onnxruntime():
        return " It runs in numpy, which is slower, since onnxruntime is not installed here."
    if not (files := model_files.find(model)):
        return ""
    return " It runs in numpy." if files.weights == model_files.NUMPY_WEIGHTS else " It runs in onnxruntime."


def _explore(engine: Engine) -> Iterator[Check]:
    """From what the last one met, since asking the services now would be sending something."""
    with engine.store.reading() as connection:
        last = explorations.newest(connection)
    settings = engine.settings.explore
    if last and (unreached := [each for each in last.unreached if each in settings.sources]):
        detail = (
            f"The last one could not reach {', '.join(unreached)}. `wherewasi explore` tries and says why."
        )
        yield Check("explore", False, detail)
    else:
        needs_consent = "web" in settings.sources and not settings.web_consent
        waits = " Web search waits for your yes." if needs_consent else ""
        yield Check("explore", True, f"Sources: {', '.join(settings.sources) or 'none'}.{waits}")


def _watching(engine: Engine) -> Iterator[Check]:
    checkouts = watched_checkouts(engine)
    present = [each for each in checkouts if os.path.lexists(each.path / ".git")]
    # A linked worktree that was removed is no fault while its clone is there.
    missing = [each for each in checkouts if all(each.repository_id != it.repository_id for it in present)]
    for checkout in missing:
        if _is_refused(checkout.path):
            yield Check(
                "watching",
                False,
                f"macOS does not let wherewasi read {checkout.path}. {guarded_folders.REMEDY}",
            )
            continue
        yield Check(
            "watching",
            False,
            f"{checkout.path} is gone. If it moved, run `wherewasi watch` in its new place and the history "
            f"follows; otherwise `wherewasi unwatch {checkout.path}`.",
        )
    if present or not missing:
        nothing = "Nothing yet. `wherewasi watch` starts, in a repository or a folder of them."
        yield Check("watching", True, counted(len(present), "checkout") if present else nothing)


def _is_refused(root: Path) -> bool:
    try:
        (root / ".git").lstat()
    except OSError as error:
        return isinstance(error, PermissionError) and guarded_folders.guarded_folder_around(root) is not None
    return False


def _calendars(engine: Engine) -> Iterator[Check]:
    """As they were last read. A running tray reports on them itself."""
    from wherewasi.calendars import saved_times, upcoming
    from wherewasi.calendars.sources import sources_in

    if not is_tray_running(home := engine.home):
        sources = sources_in(engine.settings.calendar, home.config_dir)
        yield from upcoming.checks(saved_times.load(home), sources, engine.now())


def _hook(folder: Path) -> Iterator[Check]:
    if not folder.is_dir() or not enclosing_root(real_path(folder)):
        return
    repository = Repository.at(folder)
    if commit_hook_file.launcher_file(repository.common_dir).exists():
        hook = commit_hook_file.hook_file(repository)
        lost = f"{hook} was replaced. Run `wherewasi hooks install` again."
        yield Check(
            "hook", commit_hook_file.has_block(hook), str(hook) if commit_hook_file.has_block(hook) else lost
        )


def _server(engine: Engine) -> Iterator[Check]:
    from wherewasi.setup.pair_phone import running_servers

    if urls := running_servers(engine):
        yield Check("server", True, f"Serving at {', '.join(urls)}.")
    elif engine.settings.serve.enabled:
        yield Check(
            "server", False, "It is on, but not running. Start the tray; `wherewasi serve` names any fault."
        )


def _hubs(engine: Engine) -> Iterator[Check]:
    from wherewasi.sync import known_hubs
    from wherewasi.sync.all_hubs import fault_of
    from wherewasi.sync.status import hub_statuses

    for each in hub_statuses(engine):
        fault = fault_of(engine, known_hubs.choose(engine.home, each.url))
        problem = f" {fault.message} {fault.hint}" if fault else ""
        yield Check("hub", not fault, each.sentence(engine.now()) + problem)


def _tray(engine: Engine) -> Iterator[Check]:
    """Only the tray knows about its hotkeys, its icon and the focus signal."""
    if (status := ask_tray(engine.home, STATUS)) is not None:
        yield Check("tray", True, f"Running as process {status['pid']}.")
        yield from (Check(part["name"], part["ok"], part["detail"]) for part in status["checks"])
    elif sys.platform == "linux" and not (os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")):
        yield Check("tray", False, "There is no display for it. The commands and the commit hook still work.")
    else:
        yield Check("tray", False, "Not running, so nothing is captured by itself. Start `wherewasi tray`.")
