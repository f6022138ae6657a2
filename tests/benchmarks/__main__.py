"""`make bench`: each figure beside its baseline from the same run."""

import argparse
import compileall
import os
import platform
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from tests.benchmarks import (
    absences,
    agents,
    code_fixes,
    code_index,
    drafts,
    editors,
    explore,
    history_window,
    hook,
    http_api,
    hub,
    journal,
    local_history,
    retrieval,
    same_work,
    search,
    shells,
    small_journals,
    snapshots,
    stress,
    threads,
    tray,
    truth,
    waiting,
    windows,
    years,
)
from tests.benchmarks.figures import run_group

# These count right answers, not time, so they share the machine. The longest come first.
UNTIMED = ("truth", "retrieval", "fixes", "same-work", "history", "absences", "small")


def groups(options):
    return {
        "windows": windows.measure,
        "snapshots": snapshots.measure,
        "hook": partial(hook.measure, br8n=options.br8n),
        "drafts": partial(drafts.measure, repository=options.history),
        "threads": partial(threads.measure, repository=options.history),
        "editors": editors.measure,
        "shells": shells.measure,
        "journal": journal.measure,
        "timeline": history_window.measure,
        "years": partial(years.measure, repository=options.history),
        "tray": tray.measure,
        "versions": partial(local_history.measure, repository=options.history),
        "search": partial(search.measure, entries=100_000, most_milliseconds=100),
        "waiting": waiting.measure,
        "million": partial(search.measure, entries=1_000_000, most_milliseconds=None),
        "retrieval": partial(retrieval.measure_sets, data=options.data),
        "small": small_journals.measure,
        "history": partial(retrieval.measure_history, repository=options.history),
        "explore": explore.measure,
        "agents": partial(agents.measure, br8n=options.br8n),
        "http": partial(http_api.measure, br8n=options.br8n),
        "hub": hub.measure,
        "stress": stress.measure,
        "truth": truth.measure,
        "code": code_index.measure,
        "fixes": partial(code_fixes.measure, repository=options.history),
        "same-work": partial(same_work.measure, repository=options.history),
        "absences": partial(absences.measure, repository=options.history),
    }


def main():
    parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help="those to run; all if none")
    parser.add_argument("--data", type=Path, metavar="FOLDER", help="the retrieval sets, as NAME.json.gz")
    parser.add_argument(
        "--history", type=Path, metavar="REPOSITORY", help="a real one, that merges pull requests"
    )
    parser.add_argument("--br8n", type=Path, metavar="VENV", help="one with br8n==1.1.2 and mcp<2")
    options = parser.parse_args()
    # The data folder may also stand alone, as in ARGS=path/to/data.
    for folder in [each for each in options.groups if "/" in each]:
        options.data = Path(folder)
        options.groups.remove(folder)
    known = groups(options)
    names = options.groups or list(known)
    if unknown := set(names) - set(known):
        parser.error(f"no such group: {', '.join(unknown)}; there are {', '.join(known)}")
    prepare_environment()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    timed = [run_group(name, known[name]) for name in names if name not in UNTIMED]
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
        untimed = [pool.submit(run_group, name, known[name]) for name in UNTIMED if name in names]
    return not all([*timed, *(each.result() for each in untimed)])


def prepare_environment():
    # An installed copy has bytecode. Without it, each start would compile every import.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for package in ("core", "desktop", "resources"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    for role in ("AUTHOR", "COMMITTER"):
        os.environ.update({f"GIT_{role}_NAME": "bench", f"GIT_{role}_EMAIL": "bench@example.invalid"})


if __name__ == "__main__":
    sys.exit(main())
