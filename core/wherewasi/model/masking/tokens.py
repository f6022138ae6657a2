"""Finds tokens that tell on themselves, wherever they stand."""

import re
from collections.abc import Iterator

from wherewasi.model.masking.patterns import Span, has, regex
from wherewasi.model.masking.source import Source
from wherewasi.model.masking.values import looks_like_key

# The commonest formats, which are masked even in a path or when they look like words: the prefix, and a
# pattern for the rest. `prefixed_tokens` needs no such list.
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
_PREFIXED = r"""(?x)
    (?P<prefix>
        [A-Za-z][A-Za-z0-9]{0,11}[_.-] (?:(?:[a-z]{1,12}[0-9]{0,2}|[0-9]{1,2})[_.-]){0,3}  # a few short words
      | [A-Za-z]{0,5}[g-zG-Z] (?=[0-9a-f]{32})               # letters straight before hexadecimal digits
      | [A-Za-z0-9]{14,18}\. (?=[0-9a-f]{32}|[a-z]{2,10}\d\.)  # the key's own id
    )
    (?P<body>[\w-][\w.-]{19}[\w.+/-]*+)
"""
_SECRET_PREFIX = r"(?i)key|tok|secret|api|live|pat|^sk|^sq0"
_PUBLIC_PREFIX = r"""(?xi)
    ^(?:[gvxui]|pl-)$  # as in `git describe`, a Change-Id, or a playlist
  | ^(?:sha\d*|md5|blake\w*|h1|hash|digest|checksum|commit|rev|git|diff|build|cache|pk|pub|public|xn
      |id|uuid|guid|req|request|trace|span|task|job|run|msg|chatcmpl|call|user|test|tmp|temp|nonce|boundary
     )[_.-]
"""
_PUBLIC_NAME = r"(?i)(?:id|hash|sha\d*|digest|checksum|integrity|etag|nonce|version|class|pub\w*key)\W{1,6}$"


def known_tokens(source: Source) -> Iterator[Span]:
    text = source.text
    if not source.runs:
        return
    long_words = " ".join(text[start:end] for start, end in source.runs)
    for prefix in _TOKENS:
        if prefix in long_words:
            literal = re.escape(prefix)
            # A token starts a word, or follows an escape such as \n, %3D or a terminal's colour code.
            escapes = (r"\\[nrt]", "%[23][0-9A-F]", r"[0-9\[]m", r"\[K")
            follows = "|".join(f"(?<={escape}{literal})" for escape in escapes)
            start = f"(?:(?<![A-Za-z0-9]{literal})|{follows})"
            for match in regex(f"{literal}{start}(?:{_TOKENS[prefix]})").finditer(text):
                yield match.span(match.lastgroup or 0)


def prefixed_tokens(source: Source) -> Iterator[Span]:
    """Find a vendor's prefix followed by a generated key, whoever the vendor is."""
    for start, end in source.runs:
        run = source.text[start:end]
        if not has("[0-9]|[A-Z]{2}[a-z][A-Z]", run):
            continue
        # The run may open with a marker or with the letter of an escape, and close with a full stop.
        if source.text[start - 1 : start] == "\\":
            run = run[1:]
        token = run.lstrip("+-")
        start = end - len(token)
        token = token.rstrip(".")
        if _is_prefixed_token(token) and not has(_PUBLIC_NAME, source.before(start)[-30:]):
            yield start, start + len(token)


def _is_prefixed_token(word: str) -> bool:
    match = regex(_PREFIXED).fullmatch(word)
    if not match or has(_PUBLIC_PREFIX, match["prefix"]):
        return False
    body = match["body"][:300]
    if has(r"\.[a-z][a-z0-9]{0,7}$", body):  # a file that is named after its content, or a host
        return False
    if has(
        r"^(?:[A-Z][a-z]{2,20}){2,5}[_.-]|^[A-Za-z][a-z]{3,20}[_.-][A-Za-z][a-z]{3,20}[_.-]", body
    ):  # a long name
        return False
    if has(r"/[a-z]{4}", body) and not has(r"^[\w+/]{40}", body):  # a folder
        return False
    says_secret = has(_SECRET_PREFIX, match["prefix"])
    if has(r"^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-", body):  # a UUID
        return says_secret
    # The ids that services give to their objects have prefixes too, and are shorter than their keys.
    shortest = 20 if says_secret else 28
    if has(r"^[0-9a-f_.-]+(?:/|$)", body):
        return has("[0-9a-f]{32}", body) and "/" not in body and looks_like_key(body)
    return has("[A-Za-z0-9]{14}", body) and looks_like_key(body, shortest)
