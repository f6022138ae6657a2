"""Turning a note into a search query that gives nothing of the project away.

A word is sent only if it has the shape of a public one. So code, paths, addresses, hosts and ids need no
pattern each: none of them has such a shape.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from wherewasi.explore.web_search.private_names import Names, squashed
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.search import words
from wherewasi.search.telling_terms import telling_terms

# Within every engine's limits, of which GitHub's 256 characters and Brave's 50 words are the lowest.
_MOST_CHARS = 200
_MOST_WORDS = 30
_KEYWORDS = 6
_LONGEST_WORD = 24
_LONGEST_NAME_PARTS = 6

_CODE_SPAN = re.compile(r"(`+)(.*?)(?:\1|\Z)", re.DOTALL)
_CODE = re.compile(
    r"(?:diff --git|@@ -\d).*"
    r"|\n[-+][^\n]*|\A[-+][^\n]*+(?=\n)"
    r"|\{.*\}|\{.*"
    r"|\S*\w[(\[][^()\[\]]*+(?:[(\[][^()\[\]]*+[)\]][^()\[\]]*+)*+[)\]]?\S*"
    r"|(?-i:\b(?:SELECT\b.*\bFROM|INSERT INTO|DELETE FROM|UPDATE \S+ SET)\b).*"
    r"|\b(?:def|class|func|fn|const|let|var) \w+(?= ?[:=({])|\bfrom \S+ import \S+(?:, \S+)*",
    re.DOTALL,
)
_QUOTED = re.compile(r"""(?<!\w)(?:"([^"]*+)"|'([^']*+)'|“([^“”]*+)”|‘([^‘’]*+)’)(?!\w)""")
_OPERATOR = re.compile(r"[-+*/%|&:<>!=]{0,2}=|&&|\|\||[+*%|]|=>|<<|>>")
_SEPARATORS = re.compile(r"[\s，。、；：！？（）—…]+")
_PLAIN = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+){0,2}")
_NUMBER = re.compile(r"\d{1,4}(?:ms|s|[kmg]i?b)?|v?\d{1,4}\.\d{1,3}(?:\.(?:\d{1,3}|x))?", re.IGNORECASE)
_HEXADECIMAL = re.compile(r"[a-f]{7,}", re.IGNORECASE)
_EXCEPTION = re.compile(r"(?:[a-z_]\w*\.)*([A-Z][A-Za-z]{0,40}(?:Error|Exception|Warning|Timeout))")
_ERROR_CODE = re.compile(r"(?:CVE-\d{4}-\d{4,7}|(?:E|TS|CS|C|LNK)\d{4}|ORA-\d{5}|ERR_[A-Z_]{3,40})")
_NUMBERED = re.compile(
    r"(?:aes|arm|base|ec|es|float|h|hs|http/?|i?int|uint|ipv|iso|java|md|oauth|pep|python|qt|rfc|rs|s|sha"
    r"|sqlite|ssl|tlsv?|utf|vue|win|x)-?\d{1,4}(?:\.\d{1,2})?",
    re.IGNORECASE,
)
# Public names that are spelled like identifiers, files or hosts.
_WELL_KNOWN = frozenset(
    """.net a11y asp.net bigquery c# c++ ci/cd circleci clickhouse cloudflare cloudfront cmake cpython
    devtools dynamodb elasticsearch eslint f# fastapi freebsd github gitlab graphql grpc i/o i18n
    intellij ios javascript jquery k8s log4j macos mariadb mongodb mysql nan nestjs next.js node.js
    nodejs nosql numpy oauth openai openapi opengl openid openssh openssl opentelemetry postgresql
    powershell pyqt pyside pytorch rabbitmq scipy sqlalchemy sqlite swiftui tcp/ip tensorflow
    typescript vscode vue.js webassembly webgl webkit webrtc websocket websockets x86_64
    xmlhttprequest""".split()
)
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")


def exception_names(text: str) -> set[str]:
    """To ask the project whether they are its own."""
    return {name for each in re.findall(r"\w+", text) if (name := _exception_in(each))}


def clean(text: str, names: Names) -> str:
    """Empty if nothing of it may be sent."""
    bare = _CODE.sub(" ", _CODE_SPAN.sub(lambda span: _span(span[2], names), mask_secrets(text)))
    tokens = _without_operands(_SEPARATORS.split(_QUOTED.sub(_quotation, bare)))
    kept = _without_private([word for token in tokens for word in _public_words(token, names)], names)
    kept = kept[:_MOST_WORDS]
    while len(" ".join(kept)) > _MOST_CHARS:
        kept.pop()
    return " ".join(kept)


def keywords(query: str) -> str:
    """For a search that wants every word to match: the most particular few, in their order."""
    telling = [each for each in dict.fromkeys(query.split()) if telling_terms(each)]
    best = sorted(telling, key=lambda each: (each.isalpha() and each.islower(), -len(each)))[:_KEYWORDS]
    return " ".join(each for each in telling if each in best)


def _span(code: str, names: Names) -> str:
    """A code span is dropped, unless it is just a public name."""
    code = code.strip()
    is_name = _exception_in(code) or _ERROR_CODE.fullmatch(code) or _is_public_name(code, names)
    return f" {code} " if is_name else " "


def _quotation(found: re.Match[str]) -> str:
    """A quoted message is worth searching for, while a single word is a value and a path may have spaces."""
    text = found[found.lastindex or 0]
    return f" {_QUOTED.sub(_quotation, text)} " if " " in text and not re.search(r"[/\\]", text) else " "


def _without_operands(tokens: list[str]) -> list[str]:
    operators = {index for index, each in enumerate(tokens) if _OPERATOR.fullmatch(each)}
    return [it for index, it in enumerate(tokens) if not operators & {index - 1, index, index + 1}]


def _public_words(token: str, names: Names) -> Iterator[str]:
    word = token.lstrip("(\"'“‘*").rstrip(".,:!?)\"'”’*")
    if word.isalnum() and any(map(words.is_unspaced, word)):
        # These scripts put no space before an identifier.
        for is_unspaced, letters in groupby(word, words.is_unspaced):
            run = "".join(letters)
            yield from [run] if is_unspaced else _public_words(run, names)
    elif exception := _exception_in(word):
        modules = [squashed(each) for each in word.split(".")[:-1]]
        if names.private.isdisjoint(modules):
            yield from (each for each in word.split(".")[:1] if modules and modules[0] in names.public)
            yield exception
    elif _is_plain(word) or _is_public_name(word, names) or _is_public_number(word):
        yield word


def _exception_in(word: str) -> str | None:
    """Without its module."""
    found = _EXCEPTION.fullmatch(word)
    return found[1] if found else None


def _is_plain(word: str) -> bool:
    # Vowel signs, as in Hindi, are not letters to `re`.
    is_word = _PLAIN.fullmatch(word) or (
        not any(map(str.isascii, word)) and [each[0] for each in words.find_words(word)] == [word]
    )
    if not is_word or len(word) > _LONGEST_WORD or _HEXADECIMAL.fullmatch(word):
        return False
    parts = re.split(r"[-'’]", word)
    return all(it[1:] == it[1:].lower() or it.removesuffix("s").isupper() for it in parts)


def _is_public_name(word: str, names: Names) -> bool:
    is_package = re.fullmatch(r"@[\w-]+/[\w-]+|[\w-]+", word) and squashed(word) in names.public
    return bool(is_package) or word.lower() in _WELL_KNOWN


def _is_public_number(word: str) -> bool:
    return len(word) < 60 and any(each.fullmatch(word) for each in (_NUMBER, _NUMBERED, _ERROR_CODE))


def _without_private(found: list[str], names: Names) -> list[str]:
    """Wherever a private name is spelled: as a word, within one, or over several."""
    parts = [(index, part.casefold()) for index, word in enumerate(found) for part in _PART.findall(word)]
    dropped = set[int]()
    for start in range(len(parts)):
        for end in range(start + 1, min(start + _LONGEST_NAME_PARTS, len(parts)) + 1):
            if "".join(part for _, part in parts[start:end]) in names.private:
                dropped |= {index for index, _ in parts[start:end]}
    return [
        it for index, it in enumerate(found) if index not in dropped and squashed(it) not in names.private
    ]
