"""The main text of an HTML page as prose, with its title and date. Nothing here fetches anything."""

import threading
import warnings
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from wherewasi.explore.text.prose import HEADING
from wherewasi.model.times import moment_or_none

# With trafilatura's own names for them.
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6 head".split())
_BLOCKS = _HEADINGS | frozenset(
    "article blockquote br dd div dl dt item lb li list main ol p pre quote row section table tr ul".split()
)
_CELLS = frozenset(("td", "th", "cell"))
_NOT_TEXT = (
    "//script | //style | //svg | //template | //noscript | //nav | //button | //a[@class='headerlink']"
)
_AROUND_TEXT = "//head | //aside | //body/header | //footer | //*[@role='navigation' or @class='sidebar']"
# trafilatura splits the sentences of a shorter text at each tag, and takes seconds over a larger page.
_SHORTEST_CHARS = 300
_MOST_ELEMENTS = 15_000
_one_at_a_time = threading.Lock()


class Article(Struct, frozen=True):
    text: str
    title: str = ""
    at: float | None = None


def from_page(html: str) -> Article:
    """Without the navigation and whatever else surrounds the article."""
    with _one_at_a_time:
        trafilatura = _import_trafilatura()
        if (tree := _parse(html)) is None:
            return Article("")
        found, title = None, " ".join((tree.findtext(".//title") or "").split())
        if tree.xpath("count(//*)") <= _MOST_ELEMENTS:
            _mark_code(tree)
            found = trafilatura.bare_extraction(
                tree,
                fast=True,
                include_comments=False,
                with_metadata=True,
                # An extensive search takes any year in the text for the page's date.
                date_extraction_params={"extensive_search": False, "original_date": False},
            )
        text = _prose(found.body) if found else ""
        if len(text) < _SHORTEST_CHARS:
            text = _all_text(_parse(html))
        return Article(text, (found and found.title) or title, moment_or_none(found and found.date))


def from_fragment(html: str) -> str:
    """All the text of a post or a snippet."""
    with _one_at_a_time:
        tree = _parse(html)
        return "" if tree is None else _prose(tree)


def _import_trafilatura() -> Any:
    """Late, since it takes a second; and quietly, since its downloader, which we never use, wants SOCKS."""
    warnings.filterwarnings("ignore", "SOCKS support in urllib3")
    import trafilatura

    return trafilatura


def _parse(html: str) -> Any:
    # trafilatura takes what does not start as a whole page for something other than HTML.
    whole = html if "<html" in html[:50].lower() else f"<html>{html}"
    tree = _import_trafilatura().load_html(whole)
    if tree is not None:
        _empty(tree, _NOT_TEXT)
    return tree


def _empty(tree: Any, path: str) -> None:
    for each in path.split(" | "):  # libxml2 takes quadratic time over a union
        for element in tree.xpath(each):
            element.clear(keep_tail=True)  # removing it would copy the text around it each time


def _mark_code(tree: Any) -> None:
    """trafilatura takes a `pre` with no `code` in it for a quotation, and joins its lines."""
    for block in tree.xpath("//pre[not(code or .//br)]"):
        code = block.makeelement("code")
        code.text, block.text = block.text, None
        code.extend(list(block))
        block.append(code)


def _all_text(tree: Any) -> str:
    _empty(tree, _AROUND_TEXT)
    return _prose(next(iter(tree.xpath("//main")), tree))


def _prose(root: Any) -> str:
    lines = (" ".join(each.split()).removesuffix(" |") for each in "".join(_pieces(root)).split("\n"))
    return "\n".join(each for each in lines if each.strip(HEADING))


def _pieces(element: Any, is_code: bool = False, is_inline: bool = False) -> Iterator[str]:
    """A line break in the source counts only in a block of code. The parser limits the depth."""
    tag = element.tag
    starts_code = tag == "pre" or (tag == "code" and not is_inline and not (element.tail or "").strip())
    is_code, edge = is_code or starts_code, "\n" if starts_code or tag in _BLOCKS else ""
    is_inline = is_inline or bool((element.text or "").strip()) or tag in {"p", "item", "li", *_HEADINGS}

    def flowed(text: str | None) -> str:
        return (text or "") if is_code else (text or "").replace("\n", " ")

    yield edge + HEADING * (tag in _HEADINGS) + flowed(element.text)
    for child in element:
        yield from _pieces(child, is_code, is_inline or tag in _CELLS)
        yield flowed(child.tail)
    yield " | " if tag in _CELLS else edge
