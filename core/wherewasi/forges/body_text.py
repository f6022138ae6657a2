"""What a person wrote in an issue, a pull request or a comment, without its template and quotations."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from wherewasi.forges.markdown import strip_markdown
from wherewasi.model.encodings import decode_text

_READ_CHARS = 20_000
_TEMPLATE_FOLDERS = (".", "docs", ".github", ".gitlab")
_TEMPLATE = re.compile(r"(?:pull_request|merge_request|issue)_templates?(?:\.md)?", re.I)

# One pass, so that a comment may hold a fence and a fence a comment.
_CODE_OR_HIDDEN = re.compile(
    r"^[ \t]{0,8}(?P<fence>```++|~~~++)(?P<info>[^\n`]*)\n(?P<block>.*?)(?:^[ \t]*(?P=fence)[`~]*[ \t]*$|\Z)"
    r"|(?P<span>``[^`\n]+``|`[^`\n]+`)"
    r"|<!--.*?(?:-->|\Z)"
    r"|<(?P<tag>details|script|style|picture|video)\b.*?(?:</(?P=tag)>|\Z)",
    re.S | re.M | re.I,
)
_FOLD = re.compile(r"</?details\b[^<>]{0,200}>", re.I)
_HELD = re.compile("\0(\\d+)\0")
_HEADING = re.compile(r"#{1,6} +(.*)|\*\*([^*]{1,80})\*\*:?")
_TASK = re.compile(r"[-*+] +\[[ xX]\] +")
_FORM_HEADING = re.compile(r"check ?list|types? of change|code of conduct|before submitting", re.I)
_NOISE = re.compile(
    r"[-*_=|: ]+|_No response_|N/?A\.?|\[[^\]]+\]: .*|>? ?\[![A-Z]+\]|(?:Signed-off|Co-authored)-by: .*"
    r"|[-*+] +\[[ xX]\] +(?:I|My)\b.*|https://github\.com/user-attachments/\S+",
    re.I,
)
_REPLIED_TO = re.compile(r"^On .{10,200} wrote:$|^-- $", re.M)


def plain(body: str, template: Collection[str] = ()) -> str:
    """Return the body as plain text. Code stays as it was written, and `template` lines go."""
    code: list[str] = []
    text = _CODE_OR_HIDDEN.sub(lambda found: _hold(found, code), _cut(body))

    def restored(line: str) -> str:
        return _HELD.sub(lambda found: code[int(found[1])], line)

    lines = [each.strip() for each in _REPLIED_TO.split(text)[0].split("\n")]
    # A quotation is what is being answered, unless it is all there is.
    lines = [it for it in lines if not it.startswith(">")] if _has_answer(lines) else lines
    kept = (it for it in lines if _HEADING.fullmatch(it) or _comparable(restored(it)) not in template)
    return restored("\n".join(_written(kept))).strip()


def without_hidden(body: str, template: Collection[str] = ()) -> str:
    """Return the body as Markdown still, but without what a template or a fold holds."""
    text = _CODE_OR_HIDDEN.sub(lambda found: found[0] if found["fence"] or found["span"] else "", _cut(body))
    return "\n".join(line for line in text.split("\n") if _comparable(line) not in template)


def unfolded(body: str, template: Collection[str] = ()) -> str:
    """Return plain text that includes the folds, which in a bug report often hold the traceback."""
    return plain(_FOLD.sub("", body), template)


def template_lines(root: Path) -> frozenset[str]:
    """Return the lines of the repository's own templates for issues and proposals."""
    lines = set[str]()
    for file in _templates(root):
        with suppress(OSError), file.open("rb") as opened:
            text = decode_text(opened.read(_READ_CHARS), "replace")
            lines.update(map(_comparable, text.splitlines()))
    return frozenset(each for each in lines if each and not each.startswith(("```", "~~~")))


def _templates(root: Path) -> Iterator[Path]:
    for folder in _TEMPLATE_FOLDERS:
        with suppress(OSError):
            for path in (each for each in (root / folder).iterdir() if _TEMPLATE.fullmatch(each.name)):
                yield from (each for each in (path, *path.glob("*.md")) if each.is_file())


def _cut(body: str) -> str:
    return body[:_READ_CHARS].replace("\r\n", "\n").replace("\0", "")


def _comparable(line: str) -> str:
    return _TASK.sub("", line.strip(), count=1)


def _hold(found: re.Match[str], code: list[str]) -> str:
    """Set code aside, and return the numbered mark that takes its place."""
    text = found["span"] or (found["block"] or "").strip("\n")
    if (found["info"] or "").startswith("suggestion"):
        text = f"Suggests:\n{text}" if text.strip() else "Suggests removing this."
    if not text.strip():
        return ""
    code.append(text)
    return f"\0{len(code) - 1}\0"


def _has_answer(lines: list[str]) -> bool:
    return any(line and not line.startswith(">") for line in lines)


def _written(lines: Iterator[str]) -> Iterator[str]:
    """Headings go: most are a template's, and a short passage reads well without them."""
    is_form = False
    for line in lines:
        if heading := _HEADING.fullmatch(line):
            is_form = bool(_FORM_HEADING.search(line))
            if heading[1] is not None or is_form:
                continue
        if not _NOISE.fullmatch(line) and not (is_form and _TASK.match(line)) and (text := _inline(line)):
            yield text


def _inline(line: str) -> str:
    text = strip_markdown(line.lstrip("> "))
    return "" if _NOISE.fullmatch(text) else " ".join(text.strip("| ").split())
