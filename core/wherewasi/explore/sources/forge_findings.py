"""A forge's items as findings: what each is called, why it matters, and how much."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.explore.sources.forge_matches import Match
from wherewasi.forges import items
from wherewasi.forges.body_text import plain
from wherewasi.forges.items import FailedCheck, Issue, Proposal, Remark
from wherewasi.forges.mentions import Mention
from wherewasi.model.findings import Finding, Kind
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import counted, one_line, shorten

NAME = "forge"
_CHECKS_ALONE = 2
_QUOTED_COMMENTS = 4
_QUOTED_CHARS = 280


class Wording(Struct, frozen=True):
    noun: str
    sign: str
    home: str
    since: float
    template: frozenset[str]

    def label(self, proposal: Proposal) -> str:
        return f"{self.noun.lower()} {self.sign}{proposal.number}"

    def proposal(self, proposal: Proposal) -> Finding:
        if proposal.state == items.OPEN:
            conflicts = f" and has conflicts with {proposal.target}" if proposal.has_conflicts else ""
            state = ("is a draft" if proposal.is_draft else "is open") + conflicts
            urgency = 0.9 if conflicts else 0.5
        else:
            is_merged = proposal.state == items.MERGED
            state = f"was merged into {proposal.target}" if is_merged else "was closed without merging"
            urgency = 0.95
        return Finding(
            NAME,
            proposal.url,
            f"{self.noun} {self.sign}{proposal.number} {state}: {proposal.title}",
            plain(proposal.body, self.template),
            f"This branch's {self.noun.lower()}, in {proposal.project}.",
            proposal.url,
            proposal.closed_at or proposal.updated_at,
            urgency,
            kind=Kind.FORGE,
        )

    def remarks(
        self, proposal: Proposal, remarks: Sequence[Remark], mine: Collection[str]
    ) -> Iterator[Finding]:
        """The most urgent first. `mine` are the user's files."""
        oldest_first = sorted(remarks, key=lambda each: each.at)
        last_decisions = {each.author: each for each in oldest_first if each.decision}
        current = [
            replace(it, is_settled=True) if it.decision and last_decisions[it.author] is not it else it
            for it in reversed(oldest_first)
        ]
        worded = [(each, self._remark(proposal, each, each.path in mine)) for each in current]
        findings = [
            finding for each, finding in worded if finding.text or (each.decision and not each.is_settled)
        ]
        yield from sorted(findings, key=lambda each: -each.urgency)

    def failures(self, failures: Sequence[FailedCheck], branch: str, where: str) -> Iterator[Finding]:
        """Keyed by name, since each new attempt at a check has another address."""
        latest = {each.name: each for each in sorted(failures, key=lambda it: it.at or 0)}
        for number, each in enumerate(latest.values()):
            yield Finding(
                NAME,
                f"check {self.home} {branch} {each.name}",
                f"Check {each.outcome}: {each.name}",
                plain(each.body),
                f"On the last commit of {where}.",
                each.url,
                each.at,
                urgency=0.85,
                kind=Kind.FORGE,
                # One fault often fails a whole matrix of checks.
                is_minor=number >= _CHECKS_ALONE,
            )

    def named_issue(self, issue: Issue, mention: Mention, remarks: Sequence[Remark]) -> Finding:
        """Its new comments are the passage, if it has any."""
        comments = [(it, plain(it.body)) for it in sorted(remarks, key=lambda it: it.at) if not it.is_bot]
        quoted = [f"{_who(each)}: {_brief(text)}" for each, text in comments if text]
        activity = f", with {counted(len(quoted), 'new comment')}" if quoted else ""
        is_newly_closed = issue.state != items.OPEN and (issue.closed_at or 0) >= self.since
        return self._issue(
            issue,
            activity,
            "\n".join(quoted[-_QUOTED_COMMENTS:]) or plain(issue.body, self.template),
            f"{mention.by} names it.",
            urgency=0.8 if is_newly_closed else 0.7 if quoted else 0.35,
        )

    def matching_issue(self, match: Match, subject: str) -> Finding:
        why = f"It shares words with your {subject}: {', '.join(match.words)}."
        is_news = match.issue.updated_at >= self.since
        return self._issue(match.issue, "", match.passage, why, 0.25 + 0.15 * match.score + 0.1 * is_news)

    def _issue(self, issue: Issue, activity: str, text: str, why: str, urgency: float) -> Finding:
        if issue.state != items.OPEN:
            state = f"was {issue.state}" + (" as not planned" if issue.is_declined else "")
        else:
            state = "is new" if issue.created_at >= self.since else "is open"
        name = f"{issue.project * (issue.project != self.home)}#{issue.number}"
        title = f"{self.noun if issue.is_proposal else 'Issue'} {name} {state}{activity}: {issue.title}"
        return Finding(
            NAME, issue.url, title, text, why, issue.url, issue.updated_at, urgency, kind=Kind.FORGE
        )

    def _remark(self, proposal: Proposal, remark: Remark, is_on_my_file: bool) -> Finding:
        label = self.label(proposal)
        if remark.path:
            deed = f"commented on {remark.path}{f':{remark.line}' if remark.line else ''}"
        elif remark.decision == items.APPROVED:
            deed = f"approved {label}"
        else:
            deed = f"{remark.decision or 'commented'} on {label}"
        where = ", in a file that you were working in" if is_on_my_file else ""
        why = f"New on this branch's {label}{where}."
        return Finding(
            NAME,
            remark.url,
            f"{_who(remark)} {deed}",
            plain(remark.body),
            why + (" It may have been dealt with since." if remark.is_settled else ""),
            remark.url,
            remark.at,
            _urgency(remark, is_on_my_file),
            kind=Kind.FORGE,
            is_minor=remark.is_settled or (remark.is_bot and not remark.decision),
        )


def _urgency(remark: Remark, is_on_my_file: bool) -> float:
    if remark.is_settled:
        return 0.25
    if remark.decision == items.CHANGES_REQUESTED:
        return 1
    urgency = 0.75 if is_on_my_file else 0.68 if remark.path else 0.65
    return urgency - 0.45 * remark.is_bot


def _who(remark: Remark) -> str:
    return remark.author or "A deleted user"


def _brief(text: str) -> str:
    """Masking comes first, since a cut could split a secret."""
    return shorten(one_line(mask_secrets(text)), _QUOTED_CHARS)
