"""A developer's journal made from a repository's history, with questions that its own people wrote.

Each commit is a snapshot with its diff, author and time. The title of a pull request with several commits
is a question, and those commits are its evidence. A title that repeats a commit's subject is too easy. So is
a name that only one commit changed, or the start of a commit's id: those must simply be found.
"""

import random
import re
import subprocess
from collections import defaultdict
from datetime import UTC, datetime

from wherewasi.model.ids import new_id
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.patches import main_edit, snippet
from wherewasi.model.snapshots import COMMIT, DIFF_BLOB, SNAPSHOT, ChangedFile, Snapshot
from wherewasi.store import journal

PULL_REQUESTS = 1_500
MOST_COMMITS = 10
DIFF_CHARS = 100_000
NAMES = 200
CHANGE = re.compile(r"^[+-](?![+-]).*", re.MULTILINE)
IDENTIFIER = re.compile(r"\b[a-z]+_[a-z_]+\b|\b[A-Z][a-z]+[A-Z]\w+")


def fill(engine, project_id, repository):
    """Returns the questions by their kind."""
    questions, changed_in = {"titles": [], "author named": [], "month named": []}, defaultdict(set)
    merges = _git(repository, "log", "--first-parent", "--grep=^Merge pull request", "--format=%H %b%x00")
    with engine.store.writing() as connection:
        for merge in merges.split("\0")[:-1][:PULL_REQUESTS]:
            tip, _, title = merge.strip().split("\n")[0].partition(" ")
            listed = _git(
                repository, "log", "--no-merges", "--format=%H%x00%at%x00%an%x00%s", f"{tip}^..{tip}"
            )
            commits = [line.split("\0") for line in listed.split("\n")[:-1]]
            if not 0 < len(commits) <= MOST_COMMITS:
                continue
            for commit in commits:
                diff = _save(connection, project_id, repository, *commit)
                for name in (commit[0][:7], *IDENTIFIER.findall("\n".join(CHANGE.findall(diff)))):
                    changed_in[name].add(commit[0])
            if title and len(commits) > 1 and all(title.lower() != each[3].lower() for each in commits):
                _, at, author, _ = commits[-1]
                month = datetime.fromtimestamp(int(at), UTC).strftime("%B %Y")
                texts = (title, f"{title} by {author.split()[0]}", f"{title} in {month}")
                for asked, text in zip(questions.values(), texts, strict=True):
                    asked.append({"text": text, "evidence": [each[0] for each in commits]})
    names = random.Random(0).sample(sorted(name for name in changed_in if len(changed_in[name]) == 1), NAMES)
    return questions | {"names": [{"text": name, "evidence": changed_in[name]} for name in names]}


def _save(connection, project_id, repository, commit, at, author, subject):
    # A repository may have been copied without its largest files.
    diff = mask_secrets(_git(repository, "show", "--format=", commit, check=False)[:DIFF_CHARS])
    paths = _git(repository, "show", "--format=", "--name-only", "--no-renames", commit).splitlines()
    snapshot = Snapshot(
        new_id(int(at)),
        int(at),
        project_id,
        COMMIT,
        commit=commit,
        subject=subject,
        files=tuple(ChangedFile(path, "modified") for path in paths[:200]),
        snippet=snippet(main_edit(diff)),
    )
    body = snapshot.body() | {"author": author, "ref": commit}
    details = {"kind": SNAPSHOT, "project_id": project_id, "at": snapshot.at, "now": snapshot.at}
    journal.put(connection, snapshot.id, body=body, texts={DIFF_BLOB: diff}, **details)
    return diff


def _git(repository, *arguments, check=True):
    done = subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=check)
    return done.stdout.decode(errors="replace")
