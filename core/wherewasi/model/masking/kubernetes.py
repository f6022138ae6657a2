"""Finds the values of a Kubernetes Secret, whatever their keys are called."""

import binascii
from collections.abc import Iterator

from wherewasi.model.masking import values
from wherewasi.model.masking.candidates import could_be_password
from wherewasi.model.masking.patterns import Span, has, regex
from wherewasi.model.masking.source import Source, Syntax

_KIND = r"kind\"?: *[\"']?(\w+)"
_BLOCK = r"(?m)^(?P<indent>[+-]?[ \t]{0,40}+)\"?(?P<field>data|stringData)\"?:(?: ?\{)?[ \t]*+(?=\r?\n)"
_LINE = r"\r?\n(?P<indent>[+-]?[ \t]*+)(?P<rest>[^\r\n]*+)"
_ENTRY = (
    r"(?:\"?(?P<key>[\w.-]++)(?:\": *+|: ++))?[\"']?(?P<value>[^\s\"'#|>][^\s\"']*+)[\"']?,?(?: ++#.*)? *+$"
)
_PLAIN_KEY = (
    r"(?i)(?:user|name|host|port|database|db|region|type|provider|driver|url|uri|env|mode|level|email|id)$"
)
_BASE64 = r"^[A-Za-z0-9+/]++={0,2}$"


def secret_data(source: Source) -> Iterator[Span]:
    """Find the values under `stringData`, and under a Secret's `data`."""
    if "data:" not in source.lower and ('data":' not in source.lower or '"Secret"' not in source.text):
        return
    for start, end in _documents(source.text):
        kinds = regex(_KIND).findall(source.text, start, end)
        done = start
        while block := regex(_BLOCK).search(source.text, done, end):
            entries, done = _entries(source.text, block.end(), len(block["indent"]))
            for key, span in entries:
                value = source.text[span[0] : span[1]]
                if block["field"] == "stringData":
                    is_plain = has(_PLAIN_KEY, key[-20:]) and not values.is_unmistakable(value)
                    is_secret = bool(key) and not is_plain and could_be_password(value)
                elif "Secret" in kinds:
                    is_secret = has(_BASE64, value) and len(value) > 4 and (not key or len(value) % 4 == 0)
                else:
                    # A hunk may not reach as far as the kind.
                    is_secret = (
                        not kinds
                        and _is_yaml(source)
                        and value.endswith("=")
                        and values.looks_like_key(value)
                    )
                if is_secret and not _is_certificate(value):
                    yield span


def encoded_text(source: Source) -> Iterator[Span]:
    """Find base64 that hides text under a YAML key. A hunk from the middle of a Secret shows no more."""
    if not _is_yaml(source):
        return
    for match in regex(r": [\"']?([A-Za-z0-9+/]{7,}+={0,2})[\"']?(?=[ \t]*+(?:[\r\n#]|$))").finditer(
        source.text
    ):
        value = match[1]
        is_no_word = value.endswith("=") or values.looks_random(value)
        text = _decoded(value) if is_no_word else ""
        if text and not values.is_stand_in(text) and not _is_certificate(value):
            yield match.span(1)


def _is_yaml(source: Source) -> bool:
    return source.syntax is Syntax.SETTINGS and has(r"\.ya?ml", source.path)


def _documents(text: str) -> Iterator[Span]:
    start = 0
    for divider in regex(r"\n[ +-]?---(?=\s)").finditer(text):
        yield start, divider.start()
        start = divider.end()
    yield start, len(text)


def _entries(text: str, offset: int, column: int) -> tuple[list[tuple[str, Span]], int]:
    """Return the keys and values that are indented beyond `column`, and where they end."""
    entries = []
    while (line := regex(_LINE).match(text, offset)) and (len(line["indent"]) > column or not line["rest"]):
        entry = regex(_ENTRY).match(text, *line.span("rest"))
        if entry and not entry["value"].endswith(":"):
            entries.append((entry["key"] or "", entry.span("value")))
        offset = line.end()
    return entries, offset


def _decoded(value: str) -> str:
    """Return the text that `value` encodes, or nothing if it encodes none."""
    try:
        text = binascii.a2b_base64(value).decode("ascii")
    except ValueError:
        return ""
    return text if has(r"^[ -~\t\r\n]++$", text) else ""


def _is_certificate(value: str) -> bool:
    text = _decoded(value)
    return text.startswith(("-----BEGIN CERTIFICATE", "-----BEGIN PUBLIC")) and "PRIVATE" not in text
