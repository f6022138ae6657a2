"""How much of a real commit's subject the draft says, and how long drafting takes."""

import re
import statistics
import subprocess
import time
from itertools import islice
from unittest.mock import patch

from tests.benchmarks.figures import Figure
from tests.support.repos import Repo
from wherewasi.capture import save
from wherewasi.capture.take_snapshot import capture
from wherewasi.drafts.new_lines import stems
from wherewasi.engine import Engine
from wherewasi.model.file_kinds import is_changelog
from wherewasi.model.symbols import CODE_SUFFIXES
from wherewasi.system.home import Home

COMMITS = 100
HOUSEKEEPING = re.compile(r"(?i)(?:release|bump|chore|docs?|ci|build|revert|update|version)\b")
EMPTY_STEMS = stems("the and for with when from that fix feat add use not refactor perf test")


def measure(folder, repository):
    if repository is None:
        return
    subprocess.run(["git", "clone", "--quiet", repository, folder / "work"], check=True)
    repo, shares, of_paths, drafting, whole = Repo(folder / "work"), [], [], [], []
    with (
        Engine(Home.at(folder / "home")) as engine,
        patch.object(save, "with_draft", _timed(save.with_draft, drafting)),
        patch.object(save, "with_failures", _timed(save.with_failures, drafting)),
    ):
        for commit, wanted, paths in list(islice(telling_commits(repo), COMMITS)):
            repo.git("switch", "--quiet", "--force", "--no-track", "-c", f"w{len(shares)}", f"{commit}~")
            repo.git("clean", "-fdq")
            repo.git("restore", "--source", commit, "--", *paths)
            snapshot = _timed(capture, whole)(engine, repo.path, None).snapshot
            shares.append(len(wanted & stems(snapshot.draft)) / len(wanted))
            of_paths.append(len(wanted & stems(snapshot.files[0].path)) / len(wanted))
    both = sorted(map(sum, zip(drafting[::2], drafting[1::2], strict=True)))
    share, of_path = 100 * statistics.mean(shares), 100 * statistics.mean(of_paths)
    yield Figure("Subject's words in the draft", share, "%", of_path, "the first file's path")
    for name, value in (
        ("median", statistics.median(both)),
        ("95th percentile", both[len(both) * 95 // 100]),
    ):
        yield Figure(
            f"Drafting, {name}", value, "ms", statistics.median(whole), "the whole snapshot", None, 10
        )


def telling_commits(repo, tip="HEAD"):
    """The latest that change a few files, with code among them. Their changelogs would give it all away."""
    for line in repo.git("log", "--no-merges", "--min-parents=1", "--format=%H %s", tip).split("\n"):
        commit, _, subject = line.partition(" ")
        listed = repo.git("show", "--name-only", "--no-renames", "--format=", commit).split("\n")
        paths, wanted = [path for path in listed if not is_changelog(path)], stems(subject) - EMPTY_STEMS
        has_code = any(path.endswith(tuple(CODE_SUFFIXES)) for path in paths)
        if has_code and len(paths) <= 8 and len(wanted) >= 3 and not HOUSEKEEPING.match(subject):
            yield commit, wanted, paths


def _timed(function, milliseconds):
    def timed(*arguments):
        started = time.perf_counter()
        result = function(*arguments)
        milliseconds.append(1000 * (time.perf_counter() - started))
        return result

    return timed
