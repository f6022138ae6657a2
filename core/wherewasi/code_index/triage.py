"""What kind of thing an issue or a change is, from its labels and its wording."""

import re
from collections.abc import Sequence

from wherewasi.code_index.results import Triage

BUG = "bug"
FEATURE = "feature"
QUESTION = "question"
CONFIG = "config"
UNCLEAR = "unclear"

_LABELS = {
    BUG: r"(?<!not a )(?<!not-a-)\bbug|regression|crash|defect",
    FEATURE: r"feature|enhancement|proposal",
    QUESTION: r"question|support",
    CONFIG: r"config|setup|install",
}
_WORDING = {
    BUG: r"\b(?:(?:bug|hot)?fix(?:e[sd])?|bug|crash\w*|fail\w*|broke\w*|breaks|regress\w*|wrong\w*"
    r"|incorrect\w*|traceback|panic\w*|hangs?|leaks?|deadlock|unexpected\w*|no longer|to reproduce"
    r"|\w*(?:error|exception)|(?:does ?n[o']t|is ?n[o']t|not) work\w*)\b",
    FEATURE: r"\b(?:feat(?:ure)?|add(?:s|ed)?|support for|would be (?:nice|great|useful)|propos\w+"
    r"|implement\w*|allow)\b",
    QUESTION: r"\b(?:how (?:do|can|to|should)|is (?:it possible|there a way)|question|what is the)\b|\?\s*\Z",
    CONFIG: r"\b(?:configur\w+|install\w*|set ?up|environment variables?)\b",
}
_LABEL_WEIGHT = 6
_TITLE_WEIGHT = 2
_CLUES_IN_A_BODY = 3
_READ_CHARS = 5_000


def triage(title: str, body: str, labels: Sequence[str] = ()) -> Triage:
    weights, reasons = {}, {}
    for kind, pattern in _WORDING.items():
        labelled = [each for each in labels if re.search(_LABELS[kind], each, re.I)][:1]
        in_title, in_body = (_clues(pattern, each)[:_CLUES_IN_A_BODY] for each in (title, body))
        weights[kind] = _LABEL_WEIGHT * len(labelled) + _TITLE_WEIGHT * len(in_title) + len(in_body)
        found = (("It is labelled", labelled), ("The title says", in_title), ("The text says", in_body))
        reasons[kind] = " ".join(f"{lead} “{'”, “'.join(clues)}”." for lead, clues in found if clues)
    if not weights[best := max(weights, key=weights.__getitem__)]:
        return Triage(UNCLEAR, 0, "No label or wording says what kind of issue it is.")
    return Triage(best, round(weights[best] / (sum(weights.values()) + 1), 2), reasons[best])


def _clues(pattern: str, text: str) -> list[str]:
    found = re.findall(pattern, text[:_READ_CHARS], re.I)
    return list({each.strip().lower(): each.strip()[:60] for each in found}.values())
