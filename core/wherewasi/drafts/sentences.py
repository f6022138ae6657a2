"""The sentences that an edit adds: in TODOs, comments, error messages, changelogs and documents."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile, zip_longest

from wherewasi.drafts.new_lines import FileLines
from wherewasi.model.masking.mask import MASK

Found = Iterator[tuple[int, str]]
"""Each sentence with the line that it starts on."""

_TODO = re.compile(r"(?:#|//|/\*|--|<!--|;|^\*)\s?(TODO|FIXME|XXX|HACK)\b(?:\([^)]{0,40}\))?[:\s-]+(\S.*)")
_COMMENT = re.compile(
    r"(?:^(?:#+:?|//[/!]?|/\*+|\*(?= |/|$)|-- |r?\"\"\")|\s(?:#|//)(?= [^'\"`]*$))\s*(.*?)\s*(?:\*/|\"\"\")?$"
)
_NOT_ABOUT_THE_WORK = re.compile(
    r"[@:.>{\[(<#!|=-]|\w+[:=](?:\w| ignore| disable| no)|\W*$|.*[;{}]$|\w[\w.]*(?:\(.*\)$| = )"
    r"|(?i:noqa|nolint|eslint|prettier|pylint|biome-|copyright|licensed|spdx|see |https?:|e\.g)"
    r"|(?:include|define|ifdef|pragma|region) |(?:for|if|elif|while|with|def|class) .*[.(_].*:$"
)
_INDENTED_COMMENT = re.compile(r"(?:#|//) {4}")  # code that was commented out
_SQL = re.compile(r"(?:SELECT|INSERT|UPDATE|DELETE|CREATE|ALTER|FROM|WHERE|JOIN|LEFT|GROUP|ORDER|AND|SET) ")
_LICENCE = re.compile(r"copyright|licen[sc]e", re.IGNORECASE)
_RAISES = re.compile(
    r"\b(?:raise|throw|bail|panic)\b|(?:Error|Errorf|Exception|errors\.New|[wW]arn\w*|\.error)!?\("
)
_STRING = re.compile(r"""(['"`])((?:\\.|(?!\1)[^\\])*)\1""")
_CAUSE = re.compile(r": (?:\$?\{[^{}]*\}|%[+#]?[svw])$")
_BULLET = re.compile(r"(?:[-*+]|\d+\.)\s+")
_MARKUP = re.compile(
    r":[a-z:]+:`[~.]*(?:[\w.]+\.(?=\w+`))?|`+|\*\*|\]\([^)]*\)|\[(?=[^\]]*\]\()|</?(?:p|code|b|i)>"
)
_INLINE_TAG = re.compile(r"\{@\w+ #?([^{}]*)\}")
_REFERENCE = re.compile(
    r"\s*(?::(?:issue|pr|ghsa):`[^`]*`|\((?:[^()]*#\d+[^()]*|https?:[^()]*)\)|https?://\S+)"
)
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!etc)(?<! vs)[.!?](?: |$)")
_MESSAGE_LINES = 3
_FEWEST_WORDS = 3
_FEWEST_WORDS_AFTER_CODE = 4
_STARTS_A_SENTENCE = re.compile(r"[A-Z][a-z]*[, ]")


def todos(file: FileLines) -> Found:
    added = file.marked("+")
    for line, following in zip_longest(added, added[1:]):
        if found := _TODO.search(line.text):
            text = found[2].removesuffix("*/").removesuffix("-->").strip()
            goes_on = following and following.number == line.number + 1 and not text.endswith(".")
            if goes_on and (rest := _COMMENT.match(following.text)) and rest[1][:1].islower():
                text += f" {rest[1]}"
            yield line.number, f"{found[1]}: {text}"


def comments(file: FileLines) -> Found:
    def words_of(text: str) -> str | None:
        if (found := _COMMENT.search(text)) is None:
            # The inside of a docstring has no mark.
            return text if file.path.endswith(".py") and _is_plain_prose(text) else None
        if _INDENTED_COMMENT.match(text):
            return None
        is_brief_remark = found.start() > 0 and len(found[1].split()) < _FEWEST_WORDS_AFTER_CODE
        return None if is_brief_remark or _NOT_ABOUT_THE_WORK.match(found[1]) else found[1]

    licence_end = _end_of_licence(file)
    return ((line, text) for line, text in _paragraphs(file, words_of) if line > licence_end)


def _end_of_licence(file: FileLines) -> int:
    """Return the last line of the licence that heads a file, or 0."""
    header = list(takewhile(lambda line: line.text.startswith(("#", "//", "/*", "*", "--")), file.lines))
    is_licence = header and header[0].number == 1 and any(_LICENCE.search(line.text) for line in header)
    return header[-1].number if is_licence else 0


def prose(file: FileLines) -> Found:
    def words_of(text: str) -> str | None:
        words = _BULLET.sub("", text, count=1) if _BULLET.match(text) else text
        is_markup = words.startswith(("#", "|", "<", "..", "```", "---", "===", "::", ">", "$ ", "[!"))
        return None if is_markup or words.endswith((";", "{", "}")) or " = " in words else words

    return _paragraphs(file, words_of)


def error_messages(file: FileLines) -> Found:
    lines = [line for line in file.lines if line.mark != "-"]
    for index, line in enumerate(lines):
        if not _RAISES.search(line.text) or line.text.startswith(("#", "//", "*")):
            continue
        pieces: list[str] = []
        for part in lines[index : index + 1 + _MESSAGE_LINES]:
            found = _STRING.search(part.text)
            if found and part.mark == "+" and (not pieces or found.start() <= len("+ f")):
                pieces.append(found[2])
            elif pieces or found:
                break
        text = "".join(pieces).replace("\\n", " ").replace("\\", "")
        if sentence := _first_sentence(_CAUSE.sub("", text)):
            yield line.number, sentence


def _paragraphs(file: FileLines, words_of: Callable[[str], str | None]) -> Found:
    """Yield the first sentence of each run of new lines, unless it began on an old one."""
    start: int | None = None
    parts: list[str] = []
    is_mid_sentence = False
    for line in (each for each in file.lines if each.mark != "-"):
        words = words_of(line.text) if line.text else None
        is_bullet = _BULLET.match(line.text) is not None and file.is_prose
        # Comments often end a sentence with the line alone.
        starts_anew = is_bullet or (not file.is_prose and _STARTS_A_SENTENCE.match(words or "") is not None)
        if start is not None and (not words or starts_anew):
            if sentence := _first_sentence(" ".join(parts)):
                yield start, sentence
            start = None
        if start is not None and words:
            parts.append(words)
        elif words and line.mark == "+" and (starts_anew or not is_mid_sentence):
            start, parts = line.number, [words]
        is_mid_sentence = bool(words) and not line.text.endswith((".", ":", "!", "?", '"""', "*/"))
    if start is not None and (sentence := _first_sentence(" ".join(parts))):
        yield start, sentence


def _is_plain_prose(text: str) -> bool:
    words = text.split()
    is_code = text.endswith((":", "(", "[", "{")) or text.startswith(("'", '"', 'f"', ":", "..", ">>>"))
    is_statement = words[0] in (
        "return",
        "if",
        "for",
        "from",
        "import",
        "assert",
        "raise",
        "and",
        "or",
        "not",
    )
    has_words = len(words) > _FEWEST_WORDS or text.endswith(".")
    return (
        has_words
        and not _SQL.match(text)
        and not (is_code or is_statement or "=" in text or re.search(r"\w[(\[]", text))
    )


def _first_sentence(text: str) -> str | None:
    plain = _MARKUP.sub("", _INLINE_TAG.sub(r"\1", _REFERENCE.sub("", text)))
    sentence = " ".join(_SENTENCE_END.split(plain, maxsplit=1)[0].split()).strip(" ,:;-")
    sentence = re.sub(r"^(?:NOTE|Note|note|NB): ", "", sentence)
    words = sentence.split()
    # A script that has no spaces still has sentences.
    is_long_enough = len(words) >= _FEWEST_WORDS or (len(sentence) > 5 and not sentence.isascii())
    is_worded = (
        2 * sum(word.strip(",'\"()").isalpha() for word in words) >= len(words) or not sentence.isascii()
    )
    return sentence if is_long_enough and is_worded and MASK not in sentence else None
