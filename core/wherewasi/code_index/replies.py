"""The JSON of the code commands, which is also what their tools reply."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict

from wherewasi.code_index.results import Feature, LikelyFile, Owner, Triage
from wherewasi.model.json_output import Extended, iso_time
from wherewasi.model.text import shorten

if TYPE_CHECKING:
    from wherewasi.code_index.investigate_issue import Investigation
    from wherewasi.code_index.learn_lessons import Learnt, Seeded
    from wherewasi.code_index.merged_changes import MergedChange
    from wherewasi.code_index.update import Indexed

_FILES_OF_A_LESSON = 10
_OWNERS = 5
_BODY_CHARS = 2_000


class Owners(TypedDict):
    owners: Sequence[Owner]


OwnedFeature = Extended[Feature, Owners]


class Diagnostics(TypedDict):
    definitions: int
    removed: int
    waiting: int
    left_out: dict[str, int]
    features: Sequence[Feature]


class IndexReply(TypedDict):
    success: bool
    indexed: int
    matched: int
    total: int
    diagnostics: Diagnostics


class Lesson(TypedDict):
    pr_number: int | None
    commit: str | None
    url: str | None
    title: str
    reason: str
    author: str | None
    at: str
    files: list[str]
    file_count: int
    closes: list[int]
    review_remarks: list[str]


class SimilarFix(Lesson):
    similarity: float


class Context(TypedDict):
    body: str
    labels: list[str]
    features: list[str]
    owners: list[Owner]
    closed_by: list[Lesson]


class IssueReply(TypedDict):
    success: bool
    issue_number: int | None
    issue_title: str
    issue_url: str | None
    issue_state: str | None
    triage: Triage
    likely_files: list[LikelyFile]
    similar_fixes: list[SimilarFix]
    similar_fixes_count: int
    recommendation: str
    should_attempt_fix: bool
    already_investigated: bool
    context: Context
    notices: list[str]


class LearntReply(TypedDict):
    success: bool
    pr_number: int
    learning_created: bool
    message: str
    lesson: Lesson


class SeededReply(TypedDict):
    success: bool
    dry_run: bool
    total_issues_found: int
    issues_with_prs: int
    pr_learnings_created: int
    pr_learnings_skipped: int
    errors_count: int
    errors: list[str]
    time_elapsed_seconds: float


class FeatureList(TypedDict):
    features: Sequence[Feature]


class RemovedFeature(TypedDict):
    removed: str


class OwnersReply(TypedDict):
    files_analyzed: int
    engineers_found: int
    features: list[OwnedFeature]


class LessonList(TypedDict):
    lessons: list[Lesson]


class ClearedReply(TypedDict):
    cleared: bool


def owned_feature(found: Feature, owners: Sequence[Owner]) -> OwnedFeature:
    return Extended(found, {"owners": owners[:_OWNERS]})


def index_reply(indexed: "Indexed", features: Sequence[Feature]) -> IndexReply:
    from wherewasi.code_index.features import TOP_LEVEL

    return IndexReply(
        success=True,
        indexed=indexed.read,
        matched=len({path for each in features if each.name != TOP_LEVEL for path in each.files}),
        total=indexed.files,
        diagnostics=Diagnostics(
            definitions=indexed.definitions,
            removed=indexed.removed,
            waiting=indexed.waiting,
            left_out=indexed.left_out,
            features=features,
        ),
    )


def lesson(change: "MergedChange") -> Lesson:
    from wherewasi.code_index import lessons

    return Lesson(
        pr_number=change.number,
        commit=change.commit,
        url=change.url,
        title=shorten(change.title, 200),
        reason=lessons.reason(change),
        author=change.author,
        at=iso_time(change.at),
        files=lessons.main_paths(change)[:_FILES_OF_A_LESSON],
        file_count=len(change.paths),
        closes=lessons.closed_issues(change),
        review_remarks=list(change.remarks),
    )


def issue_reply(found: "Investigation") -> IssueReply:
    report = found.report
    return IssueReply(
        success=True,
        issue_number=report.number,
        issue_title=report.title,
        issue_url=report.url,
        issue_state=report.state,
        triage=found.triage,
        likely_files=found.files,
        similar_fixes=[{**lesson(it.change), "similarity": round(it.share, 3)} for it in found.similar],
        similar_fixes_count=len(found.similar),
        recommendation=found.recommendation,
        should_attempt_fix=found.should_fix,
        already_investigated=found.is_repeat,
        context=Context(
            body=shorten(report.body.strip(), _BODY_CHARS),
            labels=list(report.labels),
            features=found.features,
            owners=found.owners,
            closed_by=list(map(lesson, found.fixed_by)),
        ),
        notices=list(found.notices),
    )


def learnt_reply(number: int, learnt: "Learnt") -> LearntReply:
    source = "the forge" if learnt.lesson.url else "the history here"
    message = f"Learnt #{number} from {source}." if learnt.is_new else f"#{number} was learnt before."
    return LearntReply(
        success=True,
        pr_number=number,
        learning_created=learnt.is_new,
        message=f"{message} {learnt.notice or ''}".strip(),
        lesson=lesson(learnt.lesson),
    )


def seeded_reply(seeded: "Seeded", dry_run: bool) -> SeededReply:
    from wherewasi.code_index import lessons

    every = (*seeded.created, *seeded.skipped)
    return SeededReply(
        success=bool(every) or not seeded.errors,
        dry_run=dry_run,
        total_issues_found=len({number for each in every for number in lessons.named_issues(each)}),
        issues_with_prs=len({number for each in every for number in lessons.closed_issues(each)}),
        pr_learnings_created=len(seeded.created),
        pr_learnings_skipped=len(seeded.skipped),
        errors_count=len(seeded.errors),
        errors=seeded.errors,
        time_elapsed_seconds=round(seeded.seconds, 2),
    )
