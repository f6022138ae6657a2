"""Removing Markdown's inline markup, for a forge's bodies and for the documents that explore reads."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MAY_BE_MARKUP = re.compile(r"[\\`*_~\[<&]")
# An image whose address is defined elsewhere in the text, and the size that GitLab puts after one.
_IMAGE_PARTS = re.compile(r"!\[[^\[\]]*+\]\[[^\[\]]*+\]|(?<=\))\{(?:width|height)=[^{}]*+\}")
# Any other name in angle brackets is more likely a type or a placeholder, as in List<T>.
_TAG = re.compile(
    r"</?(?:a|b|i|u|em|strong|code|kbd|su[bp]|img|span|picture|source"
    r"|(?P<parts_words>br|p|pre|hr|h[1-6]|div|[uo]l|li|table|t[rdh]|thead|tbody|blockquote|details|summary))[\s/>]"
)
# The time for a run of brackets grows with this. A badge, an image in a link, needs three.
_MOST_NESTING = 4


def strip_markdown(paragraph: str) -> str:
    """Return the words of one line or paragraph, without its links, images, emphasis and tags."""
    if not _MAY_BE_MARKUP.search(paragraph):
        return paragraph
    parts, closing_marks = [""], []
    for token in _parser().parseInline(_IMAGE_PARTS.sub("", paragraph))[0].children or ():
        if token.type in ("em_open", "strong_open"):
            # These are names and sums more often than emphasis: __init__, 2*3*4.
            is_literal = token.markup == "__" or parts[-1][-1:].isalnum()
            closing_marks.append(token.markup if is_literal else "")
            parts.append(closing_marks[-1])
        elif token.type in ("em_close", "strong_close"):
            parts.append(closing_marks.pop())
        elif token.type == "html_inline" and (tag := _TAG.match(token.content)):
            parts.append(" " if tag["parts_words"] else "")
        elif token.type != "image":
            parts.append(token.content)
    return "".join(parts)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        """Takes every address as it is written, since none is rendered."""

        def validateLink(self, url: str) -> bool:
            return True

        def normalizeLinkText(self, link: str) -> str:
            return link

    # `normalize` would replace the NULs that mark the place of code in `body_text`.
    return Parser("commonmark", {"maxNesting": _MOST_NESTING}).enable("strikethrough").disable("normalize")
