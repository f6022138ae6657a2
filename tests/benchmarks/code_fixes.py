"""Fixes replayed from a repository's history: is a fixed file among the first five that are named?"""

import itertools
import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath
from statistics import mean

from tests.benchmarks.figures import Share
from tests.support.repos import Repo
from wherewasi.code_index import paths
from wherewasi.code_index.investigate_issue import Inquiry, investigate
from wherewasi.code_index.progress import WorkProgress
from wherewasi.engine import Engine
from wherewasi.projects.from_name import resolve_folder
from wherewasi.search import words
from wherewasi.system.home import Home

FIXES = 50
NAMED = 5
_MOST_FIXED_FILES = 3
_LEAST_WORDS = 4
_FIX = re.compile(r"\b(?:bug)?fix(?:e[sd])?\b", re.I)
_CHORE = re.compile(
    r"\b(?:typos?|docs?|documentation|docstrings?|comments?|spelling|lint\w*|mypy|typing|types?|ci|chore|style"
    r"|pre-commit|release|bump|revert|merge)\b",
    re.I,
)
_BOOKKEEPING = re.compile(
    r"^(?:Merge pull request .*|[\w-]+-by: .*|\(cherry picked .*)$|https?://\S+|#\d+", re.M | re.I
)
_AREA = re.compile(r"^(?:\* )?[\w/.,()! -]{1,40}: ", re.M)


@dataclass(frozen=True)
class Fix:
    parent: str
    text: str
    files: frozenset[str]


def measure(folder, repository):
    if repository is None:
        print("--   Replaying fixes needs --history REPOSITORY")
        return
    ranks = {"ours": [], "BM25": [], "BM25 on source only": []}
    with Engine(Home.at(folder / "home")) as engine:
        for fix, repo in replays(folder, repository):
            found = investigate(
                engine, resolve_folder(engine, repo.path), Inquiry(text=fix.text), WorkProgress()
            )
            every = repo.git("ls-files", "-z").split("\0")[:-1]
            source = [each for each in every if paths.role(each) == paths.SOURCE]
            named = [each.path for each in found.files], *(bm25(repo, it, fix.text) for it in (every, source))
            for own, order in zip(ranks.values(), named, strict=True):
                own.append(next((rank for rank, it in enumerate(order, 1) if it in fix.files), math.inf))
    if not (count := len(ranks["ours"])):
        print("--   That history has no fixes to replay")
        return
    print(f"     {count} fixes, among {len(every):,} files of which {len(source):,} are source")
    for most, title in (NAMED, "A fixed file in the first five"), (1, "A fixed file first"):
        shares = {name: mean(rank <= most for rank in own) for name, own in ranks.items()}
        ours = shares.pop("ours")
        yield Share(title, ours, shares, least=round(max(shares.values()) + 0.001, 3) * (most == NAMED))


def replays(folder, repository, count=FIXES):
    """The oldest first, each checked out at its parent, so that no index has ever seen a later commit."""
    Repo(folder).git("clone", "--quiet", "--shared", "--no-checkout", str(repository.resolve()), "clone")
    repo = Repo(folder / "clone")
    for fix in reversed(list(itertools.islice(_fixes(repo), count))):
        repo.git("checkout", "--quiet", "--force", "--detach", fix.parent)
        yield fix, repo


def bm25(repo, files, text):
    """Over each file's path and text, with the same splitting of identifiers and the same stems as ours."""
    readable = [each for each in files if (repo.path / each).is_file()]
    documents = {each: _terms(each, (repo.path / each).read_bytes()) for each in readable}
    lengths = {path: terms.total() for path, terms in documents.items()}
    usual, scores = mean(lengths.values()), Counter()
    for term, repeats in Counter(words.terms(text)).items():
        having = {path: terms[term] for path, terms in documents.items() if term in terms}
        weight = (1 + math.log(repeats)) * math.log(
            1 + (len(documents) - len(having) + 0.5) / (len(having) + 0.5)
        )
        for path, count in having.items():
            scores[path] += weight * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * lengths[path] / usual))
    return [path for path, _ in scores.most_common(NAMED)]


@cache
def _terms(path, content):
    return Counter(words.terms(f"{path}\n{'' if 0 in content else content.decode(errors='replace')}"))


def _fixes(repo):
    """What landed on the default branch, says that it fixes something, and changed a few source files."""
    for commit, *parents in map(
        str.split, repo.git("rev-list", "--first-parent", "--parents", "HEAD").split("\n")
    ):
        if not parents:
            return
        messages = repo.git("log", "--format=%B", f"{parents[0]}..{commit}")
        message = _BOOKKEEPING.sub("", messages).strip()
        if not _FIX.search(message) or _CHORE.search(message.partition("\n")[0]):
            continue
        changed = repo.git("diff", "--name-only", "-z", "--no-renames", "--diff-filter=M", parents[0], commit)
        fixed = frozenset(each for each in changed.split("\0") if paths.role(each) == paths.SOURCE)
        text = _without_names(message, fixed)
        if 0 < len(fixed) <= _MOST_FIXED_FILES and len(text.split()) >= _LEAST_WORDS:
            yield Fix(parents[0], text, fixed)


def _without_names(message, files):
    """`area:` prefixes go, and so does whatever stands between spaces and holds a fixed file's name."""
    names = {
        path.parent.name if path.stem in ("__init__", "index", "mod") else path.stem
        for path in map(PurePosixPath, files)
    }
    hidden = {it for name in names for word in words.find_words(name) for it in _whole(word[0])}

    def names_one(token):
        return not hidden.isdisjoint(words.terms(token)) or any(
            it.lower() in token.lower() for it in names if it
        )

    lines = (
        " ".join(it for it in line.split() if not names_one(it))
        for line in _AREA.sub("", message).split("\n")
    )
    return "\n".join(dict.fromkeys(filter(None, lines)))


def _whole(written):
    word = words.read_word(written)
    return word.extras or word.parts
