"""Masks secrets in notes, commit subjects, paths and diffs.

Each finder yields the spans to hide. Patterns start with a literal, which `re` scans for quickly, and
are compiled only once a text contains that literal. Repeats are bounded or consume what they scan.
A repeated group is made atomic, never possessive: Python before 3.11.5, as in Debian 12, gets that wrong.
"""

import re
from collections.abc import Iterator
from functools import cache

MASK = "[masked]"

_Span = tuple[int, int]
_MAX_PASSES = 8
_BREAKS = r"\n\r\v\f\x1c-\x1e\x85\u2028\u2029"  # Everything str.splitlines() splits at.


def mask_secrets(text: str) -> str:
    """Return `text` with secrets replaced by MASK. Line breaks and diff markers stay where they are."""
    # A mask can uncover a word boundary that makes its neighbour recognisable, so look again.
    for _ in range(_MAX_PASSES):
        # Unlike str.lower(), this keeps every offset.
        lower = text.lower() if text.isascii() else text.encode("ascii", "replace").decode().lower()
        spans = [*_tokens(text), *_private_keys(text), *_http(text, lower), *_assignments(text, lower)]
        if not spans or (masked := _hide(text, spans)) == text:
            break
        text = masked
    return text


@cache
def _regex(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def _has(pattern: str, text: str) -> bool:
    return _regex(pattern).search(text) is not None


def _hide(text: str, spans: list[_Span]) -> str:
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if text[start] in "+- " and (start == 0 or text[start - 1] in "\r\n"):
            start += 1
        if start > done or not parts:
            parts += text[done:start], MASK
        done = max(done, end)
    return "".join(parts) + text[done:]


def _looks_random(value: str) -> bool:
    """Words and identifiers seldom switch between letters, digits and cases as often as keys do."""
    value = value[:200]
    return len(_regex(r"[0-9][A-Za-z]|[a-z][A-Z](?![a-z]{2})").findall(value)) >= 2


# Tokens that their issuers made recognisable: the prefix, and a pattern for the rest.
_TOKENS = {
    "gh": r"[pousr]_[A-Za-z0-9]{30}\w*",
    "github_pat_": r"\w{40,}",
    "gl": r"(?:pat|dt|rt|ptt|cbt|soat|oas|agent|imt|ft|sa|c)[-_](?=[\w-]{0,40}[A-Z0-9])[\w-]{20,}(?:\.\w+)*",
    "AKIA": r"[A-Z0-9]{16}(?![A-Za-z0-9])",
    "ASIA": r"[A-Z0-9]{16}(?![A-Za-z0-9])",
    "AIza": r"[\w-]{35,}",
    "GOCSPX-": r"[\w-]{20,}",
    "ya29.": r"[\w.-]{20,}",
    "xox": r"[abeprs][-.][\w.-]{15,}",
    "xapp-": r"\d-[\w-]{15,}",
    "sk_": r"(?:live|test)_[A-Za-z0-9]{16,}",
    "rk_": r"(?:live|test)_[A-Za-z0-9]{16,}",
    "whsec_": r"[A-Za-z0-9+/=]{24,}",
    "sk-": r"(?:(?:proj|ant|svcacct|admin|or-v1)-[\w-]{20}|[A-Za-z0-9]{20})[\w-]*",
    "gsk_": r"[A-Za-z0-9]{40,}",
    "xai-": r"[A-Za-z0-9]{40,}",
    "pplx-": r"[A-Za-z0-9]{40,}",
    "hf_": r"[A-Za-z0-9]{30,}",
    "npm_": r"[A-Za-z0-9]{36,}",
    "pypi-": r"Ag[\w-]{30,}",
    "SG.": r"[\w-]{16,32}\.[\w-]{16,}",
    "tvly-": r"[\w-]{20,}",
    "shp": r"(?:at|ca|pa|ss)_[0-9a-fA-F]{32,}",
    "dop_v1_": r"[0-9a-f]{64,}",
    "dckr_pat_": r"[\w-]{20,}",
    "lin_api_": r"[A-Za-z0-9]{32,}",
    "ntn_": r"[A-Za-z0-9]{40,}",
    "hvs.": r"(?=[\w-]{0,40}[A-Z])[\w-]{24,}",
    "ATATT3": r"[\w=-]{40,}",
    "AGE-SECRET-KEY-1": r"[A-Z0-9]{50,}",
    "eyJ": r"(?<![_-]eyJ)[\w-]{8,}+\.[\w-]{2,}+\.[\w.-]*(?<!\.)|[\w-]{8,120}+\.eyJ[\w.-]{8,}(?<!\.)",
    "hooks.slack.com/": r"(?:services|workflows|triggers)/(?P<secret>[\w/]{20,})",
    "discord.com/api/webhooks/": r"\d{5,25}/(?P<secret>[\w-]{20,})",
}


def _tokens(text: str) -> Iterator[_Span]:
    for prefix in _TOKENS:
        if prefix in text:
            literal = re.escape(prefix)
            # A token starts a word, or follows an escape such as \n, %3D or a terminal's colour code.
            escapes = (r"\\[nrt]", "%[23][0-9A-F]", r"[0-9\[]m", r"\[K")
            follows = "|".join(f"(?<={escape}{literal})" for escape in escapes)
            start = f"(?:(?<![A-Za-z0-9]{literal})|{follows})"
            for match in _regex(f"{literal}{start}(?:{_TOKENS[prefix]})").finditer(text):
                yield match.span(match.lastgroup or 0)


_ARMOUR = r"----[- ](BEGIN|END) ([A-Z0-9 ]{1,40}?) ?----"
_BASE64 = r"(?:[A-Za-z0-9+/]|\\/)"
_KEY_LINE = rf"\\[nr]|(?P<body>{_BASE64}{{16,}}+=*)"
# What separates a key's lines: real or escaped breaks, diff markers, indentation, quotes, comment signs.
_GLUE = r"(?>(?:[ \t\r\"'`,#*>]|\+(?=\s)|\n[+-]?|\\{1,2}[nr]|\\(?=\r?\n)){1,100})"
_LAST_LINE = rf"{_GLUE}({_BASE64}{{1,76}}+={{0,2}})(?=[\\\"'`\r\n]|\Z| ?----)"
_FULL_LINE = r"\n(?:@@ [-+0-9, ]{5,50}@@)?[-+ ]?[ \t]{0,40}+[\"']?([A-Za-z0-9+/]{64,76}+)(?=[\\\"'\r\n]|\Z)"
_MAX_GAP = 200  # Leaves room for the headers of an encrypted key, or a hunk header.


def _private_keys(text: str) -> Iterator[_Span]:
    """Look at each stretch between armour lines; a hunk may show one end of a key, both or neither."""
    if len(text) < 25:
        return
    start, opened = 0, ""
    for armour in (*_regex(_ARMOUR).finditer(text), None):
        end = armour.start() if armour else len(text)
        closed = armour[2] if armour and armour[1] == "END" else ""
        after_begin, before_end = _is_private(opened), _is_private(closed)
        if after_begin or before_end:
            yield from _key_body(text, start, end, after_begin, before_end)
        if not (opened and closed) and end - start > 190:
            yield from _bare_key_body(text, start, end, bool(opened), bool(closed))
        if armour:
            start, opened = armour.end(), armour[2] if armour[1] == "BEGIN" else ""


def _is_private(label: str) -> bool:
    return "PRIVATE KEY" in label or "SECRET KEY" in label


def _key_body(text: str, start: int, end: int, after_begin: bool, before_end: bool) -> Iterator[_Span]:
    lines = [
        match.span()
        for match in _regex(_KEY_LINE).finditer(text, start, end)
        if (body := match["body"]) and body != body.lower() and (len(body) >= 40 or _looks_random(body))
    ]
    for run in _runs(lines, _MAX_GAP):
        if (after_begin and run[0][0] - start <= _MAX_GAP) or (before_end and end - run[-1][1] <= _MAX_GAP):
            yield from _with_last_lines(text, run)
    if before_end:
        alone = _regex(rf"(?:^[+-]?|\n[+-]?|\\n)[ \t]*+({_BASE64}{{2,}}+=*){_GLUE}\Z")
        if last := alone.search(text, max(start, end - _MAX_GAP), end):
            yield last.span(1)


def _bare_key_body(text: str, start: int, end: int, opened: bool, closed: bool) -> Iterator[_Span]:
    """Wrapped base64 that no armour line explains may be the middle of a key."""
    lines = [match.span(1) for match in _regex(_FULL_LINE).finditer(text, start, end)]
    for run in _runs([(a, b) for a, b in lines if not _has(r"^[0-9a-fA-F]+$", text[a:b])], 50):
        explained = (opened and run[0][0] - start <= _MAX_GAP) or (closed and end - run[-1][1] <= _MAX_GAP)
        if len(run) >= 3 and not explained and any(_looks_random(text[a:b]) for a, b in run):
            yield from _with_last_lines(text, run)


def _runs(spans: list[_Span], gap: int) -> list[list[_Span]]:
    runs: list[list[_Span]] = []
    for span in spans:
        if not runs or span[0] - runs[-1][-1][1] > gap:
            runs.append([])
        runs[-1].append(span)
    return runs


def _with_last_lines(text: str, run: list[_Span]) -> Iterator[_Span]:
    for span in run:
        yield span
        if last := _regex(_LAST_LINE).match(text, span[1]):
            yield last.span(1)


_URL_PASSWORD = rf"://[^\s:/?#\"'<>]{{0,100}}+:([^\s/\"'<>{_BREAKS}]{{1,300}})@(?=[\w\[${{])"
_AUTHORIZATION = (
    r"authorization[\"'\]]{0,2}[ \t]{0,4}[:=,][ \t]{0,4}[bf]?[\"'`]?(?:bearer|basic|token|bot|apikey)"
    r" {1,4}([\w.~+/=-]{4,}+)(?![(\[])"
)


def _http(text: str, lower: str) -> Iterator[_Span]:
    if "://" in text:
        for match in _regex(_URL_PASSWORD).finditer(text):
            if not _has(_PLACEHOLDER, match[1]):
                yield match.span(1)
    for word, pattern in (("authorization", _AUTHORIZATION), ("bearer", r"bearer +([\w.~+/=-]{16,})")):
        if word in lower:
            for match in _regex(pattern).finditer(lower):
                value = text[match.start(1) : match.end(1)]
                if _has(r"[0-9=]", value) or _looks_random(value):
                    yield match.span(1)


# How a secret's name ends. `token_type` and `password_file` are about a secret, and hold none.
_KEYWORDS = {
    "pass": "(?:word|wd|phrase|code)?",
    "pw": "d?",
    "secret": "",
    "token": "",
    "key": "",
    "auth": "",
    "credential": "s?",
}
_SEPARATOR = r"""(?x:
    (?:[_-]?(?:\d{1,2}|value|base|hex|b64|prod|production|dev|staging|test|live|old|new))?\b
    (?: (?P<xml>>|["'][ ]value=)
      | (?:\\?["'])?\]?[ \t]{0,40}+
        (?: (?::[ ]?&?[a-z][\w.\[\]| ]{1,30}?|(?<=[ ])string)[ ]?=(?=[ ]?[bru]?["'`])
          | :=|=>|[?]?=(?!=)|===?(?=[ ]?["'])|:(?!:) )
      | (?P<call>["'],)(?=[ ]?["'])
      | (?P<space>[ ](?:is[ ])?) )
    [ \t]{0,40}+
)"""
_QUOTED = (
    rf"[bru]?(?P<quote>\"\"\"|'''|\\?[\"'`])"
    rf"(?P<value>(?>(?:(?!(?P=quote))(?:[^\\{_BREAKS}]|\\[^{_BREAKS}])){{0,4096}}))"
)
_BARE = rf"(?P<value>(?>(?:[^\s\"'`<\\&;{_BREAKS}]|[&;](?![\w ]{{1,40}}=|[\s&]|$)){{1,4096}}))"
_STRONG_NAME = r"""(?x)
    (?:password|passwd|passphrase|passcode|secret|[a-z0-9]_(?:pass|pwd|pw)|(?:db|pg|ssh)pass
    | (?:api|access|secret|private|signing|encryption|master|license|account|auth|app|client)_?key
    | (?:api|access|auth|refresh|bearer|bot|session|private|secret|github|gitlab|slack|npm)_?token)$"""
_WEAK_NAME = r"token$|(?:^|_)(?:pass|pwd|pw|auth|credentials?)$"
_NOT_A_NAME = r"^(?:is|has|use|no|ask|show|hide|needs?|requires?)_|(?:first|second|next|last|render)_pass$"
_PLACEHOLDER = r"""(?x)
    \$[{(] | \{\{ | \#\{ | %\( | \{[\w.\[\]()!:'"]{0,80}\} | \[masked\] | ^\W*$ | ^[xX*.]+$ | \.\.\.$
  | ^\$(?:[A-Z_][A-Z0-9_]*|[a-z_][A-Za-z_:.]*|\d)$ | ^%\w+%?$ | ^<.*>$ | ^\[[A-Za-z ]*\]$ | ^@\w+@$
  | ^(?:~|\.{1,2})/ | ^/[a-z]+/ | ^\w+:// | ^(?i:your[ _-]|(?:none|null|nil|true|false|undefined|yes|no)$)
  | ^[A-Z][A-Z0-9]*(?:_[A-Z]+)+$ | ^(?:%s\W?)+$
"""
_CODE = r"^[*&!@:(\[{]|^[A-Za-z_][\w.?!:>-]*[(\[{]"
_ATTRIBUTE = r"^[A-Za-z_]\w*(?:(?:\??\.|->|::)[A-Za-z_]\w*)+$"
# Types, and what a variable holding a password tends to be called.
_CODE_WORD = r"""(?x)
    pass|pwd|secret|token|key|cred|auth|(?:ed|ing|ion|ble|ent)$
  | ^(?:u?int|bytes|float|base|sha|utf|arg|value|str|string|text|data)[\d-]*$
  | ^(?:boolean|number|object|unknown|optional|default|result|config|options|params|prompt|answer
      |inherit|invalid|buffer|bytearray|python)$"""
_LAZY_PASSWORDS = {"supersecret", "topsecret", "mysecret", "mypassword", "mysecretpassword"}


def _assignments(text: str, lower: str) -> Iterator[_Span]:
    for keyword, ending in _KEYWORDS.items():
        if keyword not in lower:
            continue
        done = 0
        for match in _regex(f"{keyword}(?P<ending>{ending}){_SEPARATOR}").finditer(lower):
            if match.start() >= done and (found := _assigned_value(text, match)):
                span, secret = found
                if secret:
                    yield span
                # Names inside a long value are not tried, or hostile text would be read again for each.
                if secret or span[1] - span[0] > 200:
                    done = span[1]


def _assigned_value(text: str, match: re.Match[str]) -> tuple[_Span, bool] | None:
    """The value after a secret-looking name, and whether it is a secret rather than code or prose."""
    before = text[max(0, match.start() - 80) : match.end("ending")].rpartition("\n")[2]
    lead = before.rstrip("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-")
    written = before[len(lead) :]
    flag = written.startswith("--")
    if match["space"] == " " and not flag and not _has(r"(?:ENV|login \S+) $", lead):
        return None
    name = _regex(r"(?<=[a-z])(?=[A-Z])|[.-]").sub("_", written).lower().strip("_")
    strong = _has(_STRONG_NAME, name)
    if not (strong or _has(_WEAK_NAME, name)) or _has(_NOT_A_NAME, name):
        return None
    quoted = _regex(_QUOTED).match(text, match.end())
    found = quoted or _regex(_BARE).match(text, match.end())
    if not found:
        return None
    value = found["value"] if quoted else found["value"].rstrip(",.)}")
    span = found.start("value"), found.start("value") + len(value)
    if len(value) < 3 or _has(_PLACEHOLDER, value):
        return span, False
    separator = text[match.end("ending") : match.end()]
    after = text[span[1] : span[1] + 40]
    keylike = len(value) >= 8 and " " not in value and _looks_random(value)
    digits = _has(r"^(?=.*[0-9])\S{6,}$", value)

    if match["call"]:  # define('DB_PASSWORD', 'value'), but not a tuple of field names
        called = _has(r"(?i)(?:define|set|put|get)\w*\([\"']$", lead)
        return span, called and (keylike or (strong and digits))
    if quoted or (match["xml"] == ">" and after.startswith("</")):
        # In `input("Password: ") + "x"` the quote after the name closes a string, and opens none.
        quote = quoted["quote"][-1] if quoted else "\n"
        closes = lead.count(quote) % 2 == 1 and quote not in separator and not value[0].isalnum()
        if closes or value[0] in " ,)" or match["space"] == " is ":
            return span, keylike and not closes
        if not strong:
            return span, keylike or (digits and _has(r"^[\w-]*[A-Za-z]{2}[\w-]*$", value))
        return span, keylike or not _is_label(value, name)
    if match["xml"] or _has(_CODE, value) or (value[0] == "-" and not keylike):
        return span, False
    attribute = _has(_ATTRIBUTE, value)
    if keylike and (not attribute or _has(r"(?:[0-9][A-Za-z]+){2}|[0-9][a-z][A-Z]", value[:200])):
        return span, True
    shell = separator == "=" and (written.isupper() or lead.endswith(("?", "&", ";")))
    if (flag and "=" in separator) or (shell and not after.startswith((",", ")"))):
        return span, (strong or name == "pwd" or (digits and name != "auth")) and not _is_label(value, name)
    if attribute or _has(r"\b(?:self|this|cls)\.", written):
        return span, False
    if digits and not _has(r"^[a-z_]*(?:_[a-z0-9]+)+$|^(?:pass\w*|u?int|bytes|base|sha|utf-?)\d\d?$", value):
        return span, strong or _has(r"^[A-Za-z]{3,}\d{3,}$", value)
    # `password: swordfish` on a line of its own is configuration, unless the word is a programmer's.
    alone = flag or (_has(r"^[-+ \t]*$", lead) and _has(r"^[ \t]*(?:[\r\n#]|$)", after))
    word = _has(r"^[a-z][a-z-]{5,}$|^[A-Za-z]+[!@#$%^&*][A-Za-z!@#$%^&*]*$", value)
    return span, strong and alone and word and (value in _LAZY_PASSWORDS or not _has(_CODE_WORD, value))


def _is_label(value: str, name: str) -> bool:
    """Whether the value names the secret, as in `API_KEY = "api-key"` or `"password": "Your password"`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[ .:-]+", "_", value).lower().strip("_")
    if f"_{name}".replace("_", "").endswith(words.replace("_", "")) and words != "secret":
        return True
    return (" " in value and name.rpartition("_")[2] in words) or words.endswith(f"_{name}")
