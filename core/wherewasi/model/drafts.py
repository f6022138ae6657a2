"""A drafted headline with its source, and the one that a failing test gives."""

import re

from msgspec import Struct

from wherewasi.model import limits
from wherewasi.model.failures import Failure, short_test_name
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import one_line

# Each completes "Draft, from …".
CONFLICT = "the conflict"
BISECT = "the bisect"
AGENTS_TASK = "your agent's task"
FAILING_TEST = "your failing test"
TODO = "your TODO"
NEW_TEST = "your new test"
CHANGELOG = "your changelog line"
COMMENT = "your comment"
MESSAGE = "your error message"
DOCUMENT = "your documentation"
REVIEW = "a teammate's commits"
TICKET = "the ticket"
COMMIT = "your commit"
BRANCH = "the branch's name"
EDITS = "your edits"
READING = "what you read"
HEAD = "what is checked out"

REWORDED = (NEW_TEST, CHANGELOG, COMMENT, MESSAGE, DOCUMENT, EDITS)
FROM_THE_DIFF = (TODO, *REWORDED)
WEAKER_THAN_A_TICKET = (COMMIT, BRANCH, EDITS, READING, HEAD)

_UPPER, _LOWER = "A-Z\u00c0-\u00de", "a-z\u00df-\u024f"
_NAME_PARTS = re.compile(
    rf"[{_UPPER}]{{2,}}(?![{_LOWER}])\d*|[{_UPPER}]?[{_LOWER}]+\d*|[{_UPPER}]\d*|\d+|[^\x00-\u024f]+"
)
_SENTENCE_BREAK = re.compile(r"\n|(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) +|(?<=[。！？])")
_COURTESY = re.compile(
    r"^(?:(?:ok|okay|now|please|thanks|great|(?:can|could|would) you)[, ]+)+", re.IGNORECASE
)


class Draft(Struct, frozen=True):
    text: str
    source: str


def make_draft(words: str, source: str, form: str = "{}", ending: str = "") -> Draft:
    """Put words in a form such as `Testing “{}”`, and cut them to fit. The ending is added if it fits."""
    # Mask first: a cut through a secret would leave a part that no rule knows.
    words, ending = (one_line(mask_secrets(each)) for each in (words, ending))
    room = limits.DRAFT_CHARS - len(form.format(""))
    if len(words) > room:
        whole_words = words[:room].rpartition(" ")[0]
        words = (whole_words if len(whole_words) > room // 2 else words[: room - 1]).rstrip(" ,;:") + "…"
    return Draft(form.format(words) + (ending if len(words) + len(ending) <= room else ""), source)


def draft_of_task(task: str) -> Draft:
    """Take the first sentence of a prompt that says more than "Thanks", without its "Can you"."""
    sentences = [each for each in _SENTENCE_BREAK.split(task) if each.strip()]
    sentence = next((each for each in sentences if len(each.split()) > 2), sentences[0])
    words = _COURTESY.sub("", sentence.strip(" #>*-")).rstrip(".:") or sentence
    return make_draft(words[0].upper() + words[1:] if words.split()[0].isalpha() else words, AGENTS_TASK)


def name_parts(name: str) -> list[str]:
    """Split `parseHTTPHeader` or `parse_http_header` into its words."""
    return _NAME_PARTS.findall(name)


def spoken_test_name(name: str) -> str:
    """Return `rounds half even` for `test_rounds_half_even`. A name that has spaces stays as it is."""
    name = re.sub(r"\[.*|\(\)$", "", name).rpartition(" > ")[2]
    if " " in name:
        return name
    words = [word if word.isupper() and len(word) > 1 else word.lower() for word in name_parts(name)]
    return " ".join(word for word in words if word not in ("test", "tests")) or name


def draft_of_failure(failure: Failure, new_test: str | None = None) -> Draft:
    """Name the failing test. If the runner named only a file, `new_test` was just written there."""
    first = failure.tests[0] if failure.tests else ""
    if "::" in first:
        form = "Get “{}” to pass"
        if failure.test_count > 1:
            form = f"Get “{{}}” and {failure.test_count - 1:,} more to pass"
        return make_draft(spoken_test_name(short_test_name(first)), FAILING_TEST, form)
    if first and not new_test:
        return make_draft(short_test_name(first), FAILING_TEST, "Get the tests in {} to pass")
    return make_draft(new_test or failure.command or "", FAILING_TEST, "Get “{}” to pass")
