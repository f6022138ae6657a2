"""Markdown, reStructuredText, AsciiDoc and plain text as prose: a paragraph a line, without markup.

However a text was marked up or wrapped, its prose is the same. `html_prose` gives the same form.
"""

import re
from collections.abc import Iterator

from wherewasi.forges.markdown import strip_markdown

HEADING = "§ "
"""Starts the line of a heading."""

_FENCE = re.compile(r"`{3,}[^`]*|~{3,}[^~]*")
_RULE = re.compile(r"([-=~^*_#+.\"'])\1{2,}|[-=:|+ ]{3,}")
_HEADING = re.compile(r"(?:#{1,6}|={1,6}) +(.+)")
_ITEM = re.compile(r"(?:[-*+•]{1,3}|\d{1,3}[.)]|#\.) +(?:\[[ xX]\] +)?")
# Link targets, directives, options and attributes, of which a reader sees nothing.
_UNSEEN = re.compile(
    r"\[[^\]^]{1,200}\]: \S+(?: \".*\")?|\.\. _.*|\.\. (?:\|[^|]{1,80}\| )?(?:image|figure|toctree|code"
    r"|code-block|sourcecode|highlight|include|contents)::.*|:[\w-]{1,30}:(?: \S*)?|\[(?:source|#|\[).*\]"
)
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]{1,40}:.*\n)(?:.*\n){0,50}?---\n")
# Links that the parser leaves: one whose address is defined in another paragraph, and AsciiDoc's.
_OTHER_LINK = re.compile(
    r"(?<![\w\]])\[([^\[\]]*+)\]\[[^\[\]]*+\]|\b(?:https?|link|xref):[^\s\[:]{1,300}+\[([^\[\]]++)\]"
)
# The inline markup of reStructuredText and AsciiDoc.
# Each repeat stops at the character that starts its pattern, so that no text is read twice.
_OTHER_MARKUP = tuple(
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"(?::[a-z]{1,12}){1,2}:(?=`)|^\.\. (?=[\w-]{1,30}::)|\{ ?#[\w-]{1,80} ?\}", ""),
        (r"`([^`<>]++)(?<=\s)<[^`<>]*+>`_{0,2}", r"\1"),
        (r"(?<=\w`)_{1,2}(?!\w)", ""),
    )
)


def from_markup(text: str) -> str:
    text = _FRONT_MATTER.sub("", _without_comments(text.replace("\r\n", "\n")))
    return "\n".join(line for each in _paragraphs(text) if (line := " ".join(each.split())))


def _without_comments(text: str) -> str:
    first, *rest = text.split("<!--")
    return first + "".join(each.split("-->", 1)[-1] for each in rest)


def _paragraphs(text: str) -> Iterator[str]:
    held, fence = list[str](), ""
    for line in (each.strip() for each in (*text.splitlines(), "")):
        if fence:
            if line.startswith(fence):
                fence = ""
            else:
                yield line
            continue
        line = line.lstrip("> ")
        is_rule = _RULE.fullmatch(line[:200])
        underlines = is_rule and len(held) == 1 and len(set(line)) == 1
        opens, heading, item = _FENCE.fullmatch(line), _HEADING.fullmatch(line), _ITEM.match(line)
        is_text = line and not (is_rule or opens or heading or _UNSEEN.fullmatch(line[:500]))
        if held and (not is_text or item or line.startswith("|")):
            yield (HEADING if underlines else "") + _plain(" ".join(held))
            held = []
        if opens and not underlines:
            fence = line[:3]
        elif heading:
            yield HEADING + _plain(heading[1].rstrip("#= "))
        elif is_text:
            held.append(line[item.end() :] if item else line.strip("|"))


def _plain(paragraph: str) -> str:
    for pattern, plain in _OTHER_MARKUP:
        paragraph = pattern.sub(plain, paragraph)
    return _OTHER_LINK.sub(r"\1\2", strip_markdown(paragraph)).replace("`", "")
