"""A card as br8n's clients take it: an XML preamble for a model, and a page for a web view."""

import re
from collections.abc import Iterable
from html import escape

from msgspec import Struct

from wherewasi.model.cards import Card, file_location
from wherewasi.model.text import ago, printable, shorten

_PREAMBLE_CHARS, _CONTENT_CHARS, _TITLE_CHARS = 5_000, 1_200, 120
_LINES = 8
_NOT_XML = re.compile("[\ufffe\uffff]")
_PAGE_START = """<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="color-scheme" content="light dark"><title>Where was I?</title>
<style>body{font:14px/1.5 system-ui;margin:1.5em;max-width:40em;overflow-wrap:anywhere}
h1{font-size:1.3em;white-space:pre-wrap}h2{font-size:.8em;opacity:.7;margin:1.5em 0 0}</style>
"""


class Cited(Struct, frozen=True):
    id: str
    category: str
    content: str


def title_of(text: str) -> str:
    return shorten(text, _TITLE_CHARS)


def cited_on(card: Card) -> list[Cited]:
    lines = [
        card.hypothesis or "",
        f"Next: {card.next}" if card.next else "",
        *(f"Now: {alert.for_agents}" for alert in card.alerts[:_LINES]),
        *(f"File: {file_location(file)}" for file in card.files[:_LINES]),
        *(f"Changed meanwhile: {change.text}" for change in card.moved.news[:_LINES]),
    ]
    state = [Cited(each.id, "snapshot", "\n".join(filter(None, lines))) for each in card.snapshots[:1]]
    return [*state, *(Cited(it.id, it.source, f"{it.title}\n{it.text}") for it in card.findings)]


def preamble(cited: Iterable[Cited]) -> str:
    body = ""
    for each in cited:
        title, content = title_of(each.content.partition("\n")[0]), shorten(each.content, _CONTENT_CHARS)
        element = (
            f'    <finding id="{_text(each.id)}" category="{_text(each.category)}">\n'
            f"      <title>{_text(title)}</title>\n"
            f"      <content>{_text(content)}</content>\n    </finding>\n"
        )
        if body and len(body + element) > _PREAMBLE_CHARS:
            break
        body += element
    return (
        f"<preamble>\n  <findings>\n{body}  </findings>\n</preamble>"
        if body
        else "<preamble>\n  <empty/>\n</preamble>"
    )


def card_page(card: Card) -> str:
    lists = {
        "Needs you": [f"{alert.text}. {alert.action}: {alert.command}" for alert in card.alerts],
        "Where you were": [file_location(file) for file in card.files],
        "While you were away": [*(change.text for change in card.moved.news), *card.moved.unchecked],
        "Findings": [finding.title for finding in card.findings],
        "Recent": [f"{ago(card.made_at - each.at)}: {each.label}" for each in card.recent(_LINES)],
    }
    headline = f"Draft: {card.hypothesis}" if card.drafted else card.hypothesis or "No snapshot yet"
    parts = [
        _element(
            "p",
            " · ".join(filter(None, (card.place.label, card.base_label, card.state_label, card.away_label))),
        ),
        _element("h1", headline),
        _element("p", f"Next: {card.next}") if card.next else "",
        *(
            f"{_element('h2', name)}<ul>{''.join(_element('li', line) for line in lines[:_LINES])}</ul>"
            for name, lines in lists.items()
            if lines
        ),
        _element("p", f"{card.coverage.band.capitalize()}: {'; '.join(card.coverage.reasons)}"),
    ]
    return _PAGE_START + "\n".join(filter(None, parts)) + "\n</html>"


def _element(name: str, text: str) -> str:
    return f'<{name} dir="auto">{_text(text)}</{name}>'


def _text(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", printable(text)))
