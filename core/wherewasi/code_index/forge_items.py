"""What the code commands read from GitHub or GitLab, masked and cut to size."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from wherewasi.code_index import lessons
from wherewasi.code_index.merged_changes import MergedChange
from wherewasi.code_index.progress import WorkProgress
from wherewasi.code_index.scores import kept_terms
from wherewasi.engine import Engine
from wherewasi.forges import body_text, items
from wherewasi.forges.context import forge_context
from wherewasi.forges.items import Proposal
from wherewasi.forges.reader import ForgeReader, reader_for
from wherewasi.git.repository import Repository
from wherewasi.model import limits
from wherewasi.model.errors import ForbiddenError, InvalidError, NotFoundError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import one_line, printable, shorten
from wherewasi.projects.from_name import ResolvedProject

_BODY_CHARS = 4_000
_CLOSED_ISSUES = 3
_REMARKS = 5
_REMARK_CHARS = 300
_LEAST_REMARK_WORDS = 5
_LARGEST_NUMBER = 999_999_999


@contextmanager
def forge_of(
    engine: Engine, resolved: ResolvedProject, repo: str | None, progress: WorkProgress
) -> Iterator[ForgeReader | None]:
    """None if no remote is on one. Nothing is sent until it is asked, and nothing for an offline project."""
    with forge_context(
        engine, Repository.at(resolved.root), resolved.project.id, progress.cancelled
    ) as context:
        yield reader_for(context, repo)


def check_number(number: int) -> None:
    if not 1 <= number <= _LARGEST_NUMBER:
        raise InvalidError("That is not the number of an issue or a pull request.", "Give one such as 128.")


def cleaned(text: str, most: int) -> str:
    """Masked before the cut, which could split a secret."""
    return printable(mask_secrets(text[: 2 * most]))[:most].strip()


def outline(reader: ForgeReader, proposal: Proposal, local: MergedChange | None) -> MergedChange:
    """What is known with no further request. `local` is the same pull request in the history here."""
    with reader.asking():
        body = body_text.plain(cleaned(proposal.body, limits.ISSUE_CHARS), reader.template)
        return MergedChange(
            one_line(cleaned(proposal.title, limits.LABEL_CHARS)),
            cleaned(body, _BODY_CHARS) or (local.body if local else ""),
            proposal.closed_at or proposal.updated_at,
            local.paths if local else (),
            "",
            proposal.author and cleaned(proposal.author, limits.LABEL_CHARS),
            local.commit if local else None,
            proposal.number,
            cleaned(proposal.url, limits.LABEL_CHARS),
            labels=tuple(cleaned(each, limits.LABEL_CHARS) for each in proposal.labels[: limits.LABELS]),
        )


def read_merged(reader: ForgeReader, proposal: Proposal, local: MergedChange | None) -> MergedChange:
    change = outline(reader, proposal, local)
    if proposal.state != items.MERGED:
        raise InvalidError(f"{change.url} is {proposal.state}, not merged.", "Ask again once it is merged.")
    with reader.asking() as api:
        if not change.paths:
            change = replace(change, paths=tuple(map(mask_secrets, api.changed_paths(proposal))))
        issues, problems, remarks = [], [], []
        for number in lessons.closed_issues(change)[:_CLOSED_ISSUES]:
            with suppress(ForbiddenError, NotFoundError):
                issue = api.issue(reader.project, number)
                issues.append((number, one_line(cleaned(issue.title, limits.LABEL_CHARS))))
                problems.append(body_text.plain(cleaned(issue.body, _BODY_CHARS), reader.template))
        with suppress(ForbiddenError, NotFoundError):  # a public project's may need a token
            remarks = [it for it in api.remarks(proposal) if not it.is_bot and it.author != proposal.author]
    remarks.sort(key=lambda each: (each.decision != items.CHANGES_REQUESTED, not each.path))
    comments = [
        shorten(one_line(cleaned(f"{each.path}: {text}" if each.path else text, _BODY_CHARS)), _REMARK_CHARS)
        for each in remarks
        if len((text := body_text.plain(cleaned(each.body, _BODY_CHARS))).split()) >= _LEAST_REMARK_WORDS
    ]
    text = "\n".join((change.title, *(title for _, title in issues), change.body, *problems))
    return replace(
        change, terms=kept_terms(mask_secrets(text)), issues=(*issues,), remarks=(*comments[:_REMARKS],)
    )
