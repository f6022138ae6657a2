"""Investigating an issue: its kind, where it is likely to be fixed, and what was done about its like."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.code_index import lessons, likely_files, merged_changes, ownership, triage, write_summaries
from wherewasi.code_index.cache import read_mark, write_mark
from wherewasi.code_index.commits import read
from wherewasi.code_index.forge_items import check_number, cleaned, forge_of
from wherewasi.code_index.index_checkout import Index, with_index
from wherewasi.code_index.learn_lessons import stored_lessons
from wherewasi.code_index.likely_files import Similar
from wherewasi.code_index.merged_changes import MergedChange
from wherewasi.code_index.progress import WorkProgress
from wherewasi.code_index.results import LikelyFile, Owner, Triage
from wherewasi.engine import Engine
from wherewasi.forges import body_text, items
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError, WherewasiError
from wherewasi.model.ids import derived_id
from wherewasi.model.text import one_line, shorten
from wherewasi.projects.from_name import ResolvedProject

_TITLE_CHARS = 200
_SHOWN_FILES = 10
_MAIN_FILES = 3
_LEAST_SHARE = 0.15
_LEAST_OF_THE_BEST = 0.4
_OFFLINE = "Or give the issue's text, which needs no network."


class Inquiry(Struct, frozen=True):
    number: int | None = None
    text: str | None = None
    """Its first line is the title. With it, no forge is asked."""
    repo: str | None = None
    most_fixes: int = 5


class Report(Struct, frozen=True):
    """The issue as it was reported."""

    title: str
    body: str
    number: int | None = None
    url: str | None = None
    state: str | None = None
    labels: tuple[str, ...] = ()
    is_home: bool = True


class Investigation(Struct, frozen=True):
    report: Report
    triage: Triage
    files: list[LikelyFile]
    similar: list[Similar]
    fixed_by: list[MergedChange]
    """Those that say that they close it."""
    features: list[str]
    owners: list[Owner]
    is_repeat: bool
    notices: tuple[str, ...] = ()

    @property
    def should_fix(self) -> bool:
        is_open = self.report.state in (None, items.OPEN) and not self.fixed_by
        return is_open and self.triage.result == triage.BUG and bool(self.files)

    @property
    def recommendation(self) -> str:
        if self.fixed_by:
            return (
                f"{_named(self.fixed_by[0])} says that it closes this. Check that before changing anything."
            )
        if self.report.state not in (None, items.OPEN):
            return f"It is {self.report.state}. Find out why before changing anything."
        if not self.files:
            return "Nothing in the code matches it. Ask for an error message, or steps to reproduce it."
        start = {
            triage.BUG: "Reproduce it with a test, then start in",
            triage.FEATURE: "It asks for something new, so agree on that first. It would go near",
            triage.QUESTION: "It needs an answer more than a change. Look in",
            triage.CONFIG: "Check the reporter's set-up first. The code concerned may be in",
            triage.UNCLEAR: "Find out what was expected and what happened. It may concern",
        }[self.triage.result]
        compare = f" Compare with {_named(self.similar[0].change)}." if self.similar else ""
        return f"{start} {self.files[0].path}.{compare}"


def investigate(
    engine: Engine, resolved: ResolvedProject, inquiry: Inquiry, progress: WorkProgress
) -> Investigation:
    report, learnt = _report(engine, resolved, inquiry, progress), stored_lessons(engine, resolved, progress)
    terms, text = likely_files.issue_terms(report.title, report.body), f"{report.title}\n{report.body}"

    def work(index: Index) -> Investigation:
        commits = read(index.db, index.repository, progress)
        past = _with_lessons(merged_changes.changes_in(commits), learnt)
        similar = likely_files.similar_changes(past, terms)
        files = likely_files.likely_files(index.db, index.files, text, terms, past, similar, _SHOWN_FILES)
        main = [each.path for each in files[:_MAIN_FILES]]
        theirs = [each for each in commits if any(path in each.paths for path in main)]
        mark = f"investigated {report.url or derived_id(text)}"
        is_repeat = bool(read_mark(index.db, mark))
        write_mark(index.db, mark, engine.now())
        write_summaries.note_topic(index.db, report.title, [it for each in files for it in each.definitions])
        number = report.number if report.is_home else None
        return Investigation(
            report,
            triage.triage(report.title, report.body, report.labels),
            files,
            _fixes(similar, inquiry.most_fixes),
            [each for each in past if number in lessons.closed_issues(each)][:_MAIN_FILES] if number else [],
            list(dict.fromkeys(it.name for path in main for it in index.features if path in it.files)),
            ownership.analyse(index.repository, theirs, main, None, engine.now()).owners(main)[:_MAIN_FILES],
            is_repeat,
        )

    found = with_index(engine, resolved, progress, work)
    if len(inquiry.text or "") > limits.ISSUE_CHARS:
        return replace(found, notices=(f"Only the first {limits.ISSUE_CHARS:,} characters were used.",))
    return found


def _report(engine: Engine, resolved: ResolvedProject, inquiry: Inquiry, progress: WorkProgress) -> Report:
    if inquiry.number is not None:
        check_number(inquiry.number)
    if text := cleaned(inquiry.text or "", limits.ISSUE_CHARS):
        title, _, body = text.partition("\n")
        return Report(
            shorten(one_line(title), _TITLE_CHARS),
            text if len(title) > _TITLE_CHARS else body,
            inquiry.number,
        )
    if inquiry.number is None:
        raise InvalidError("There is no issue to investigate.", "Give its number or its text.")
    with forge_of(engine, resolved, inquiry.repo, progress) as reader:
        if not reader:
            hint = f"Name a self-hosted forge under [explore.endpoints]. {_OFFLINE}"
            raise NotFoundError("No remote of this repository is on GitHub or GitLab.", hint)
        try:
            with reader.asking() as api:
                issue = api.issue(reader.project, inquiry.number)
                body = body_text.unfolded(cleaned(issue.body, limits.ISSUE_CHARS), reader.template)
                return Report(
                    one_line(cleaned(issue.title, limits.LABEL_CHARS)),
                    body,
                    inquiry.number,
                    cleaned(issue.url, limits.LABEL_CHARS),
                    issue.state,
                    tuple(cleaned(each, limits.LABEL_CHARS) for each in issue.labels[: limits.LABELS]),
                    reader.is_home,
                )
        except WherewasiError as error:
            error.message = f"Issue {inquiry.number} could not be read. {error.message}"
            error.hint = f"{error.hint} {_OFFLINE}"
            raise


def _with_lessons(past: Sequence[MergedChange], learnt: dict[str, MergedChange]) -> list[MergedChange]:
    """A lesson may know more than history does, but only history follows a rename."""
    merged = []
    for change in past:
        lesson = learnt.get(f"#{change.number}")
        merged.append(
            replace(lesson, paths=change.paths, commit=change.commit) if lesson and lesson.url else change
        )
    here = {f"#{each.number}" for each in past}
    return merged + [lesson for key, lesson in learnt.items() if key not in here]


def _fixes(similar: Sequence[Similar], most: int) -> list[Similar]:
    """Those that are close enough to be worth reading. A backport repeats its original's title."""
    found: dict[str, Similar] = {}
    for each in similar:
        best = next(iter(found.values()), each)
        if len(found) >= most or each.score < _LEAST_OF_THE_BEST * best.score:
            break
        change = each.change
        if each.share >= _LEAST_SHARE and change.paths and lessons.is_fix(change):
            found.setdefault(change.title.casefold(), each)
    return list(found.values())


def _named(change: MergedChange) -> str:
    label = f"#{change.number}" if change.number else (change.commit or "")[:8]
    return f"{label} (“{shorten(change.title, 80)}”)"
