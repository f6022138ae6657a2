"""Making findings safe to store, and putting the most relevant first."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from wherewasi.model import limits
from wherewasi.model.findings import Finding
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import one_line, printable, shorten, well_formed
from wherewasi.model.times import is_moment
from wherewasi.search import words
from wherewasi.search.query import read_query

Closeness = Callable[[str, Sequence[str]], Sequence[float] | None]
"""Each text's relatedness to a question, from a model; None if there is none to hand."""

_TITLE_CHARS = 200
_WHY_CHARS = 400
_URL_CHARS = 2_000
_CLOSENESS_WEIGHT = 0.4
_COMPARED_CHARS = 500


def tidied(finding: Finding) -> Finding:
    """Plain, masked and short. Masking comes first, since a cut could split a secret."""
    title, why = (
        shorten(mask_secrets(one_line(it[:5000])).strip(), most)
        for it, most in ((finding.title, _TITLE_CHARS), (finding.why, _WHY_CHARS))
    )
    text = shorten(
        mask_secrets(printable(finding.text[: 10 * limits.FINDING_CHARS])).strip(), limits.FINDING_CHARS
    )
    url = one_line(finding.url or "")
    is_link = url.startswith(("https://", "http://")) and len(url) <= _URL_CHARS and " " not in url
    return replace(
        finding,
        key=mask_secrets(well_formed(finding.key)),
        event=mask_secrets(well_formed(finding.event)),
        reference=shorten(mask_secrets(one_line(finding.reference)), _TITLE_CHARS),
        title=title or "(untitled)",
        text=text,
        why=why,
        url=mask_secrets(url) if is_link else None,
        at=finding.at if finding.at and is_moment(finding.at) else None,
    )


def ranked(findings: Sequence[Finding], subject: str, closeness: Closeness) -> list[Finding]:
    """Order findings by urgency and by closeness to the subject. Minor ones keep to their urgency."""
    minor = sorted((each for each in findings if each.is_minor), key=lambda each: -each.urgency)
    findings = [each for each in findings if not each.is_minor]
    texts = [f"{each.title}\n{each.text}"[:_COMPARED_CHARS] for each in findings]
    near = (closeness(subject, texts) if subject and texts else None) or _shared_words(subject, texts)
    scores = [
        it.urgency + _CLOSENESS_WEIGHT * min(max(close, 0), 1)
        for it, close in zip(findings, near, strict=True)
    ]
    best_first = sorted(range(len(findings)), key=lambda index: -scores[index])
    return [*(findings[index] for index in best_first), *minor]


def _shared_words(subject: str, texts: Sequence[str]) -> list[float]:
    wanted = {term.text for term in read_query(subject, 0).terms}
    return [len(wanted.intersection(words.terms(text))) / (len(wanted) or 1) for text in texts]
