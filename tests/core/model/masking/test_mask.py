"""What holds for every text, whichever rules it meets."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.secrets import BEGIN, BODY, END, IN_ANY_TEXT, IN_FILES, ORDINARY, TOKENS, as_diff, plain
from wherewasi.model.masking import mask
from wherewasi.model.masking.mask import MASK, mask_secrets


@pytest.mark.parametrize("line_break", "\n\r\v\f\x1c\x85\u2028")
def test_no_value_reaches_over_a_line_break(line_break):
    for marked in IN_ANY_TEXT:
        text = plain(marked.replace("»", line_break + "more"))
        assert mask_secrets(text).count(line_break) == 1


FILES = [plain(marked) for cases in IN_FILES.values() for _, marked in cases]
PIECES = [
    *TOKENS,
    *FILES,
    *map(plain, IN_ANY_TEXT),
    *ORDINARY,
    *BODY,
    BEGIN,
    END,
    MASK,
    "password",
    "token",
    "://",
]
GLUE = st.sampled_from([*"\n\r\f\u2028\udc80 +-=:\"'\\@&", "\r\n", "\n+", "\n-", "\n ", "\\n"])
TEXTS = st.lists(st.sampled_from(PIECES) | GLUE | st.text(max_size=4), max_size=12).map("".join)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=400)


@seeded
@given(TEXTS)
def test_masking_twice_changes_nothing(text):
    masked = mask_secrets(text)
    assert mask_secrets(masked) == masked


@seeded
@given(st.lists(st.tuples(st.sampled_from("+- "), TEXTS), max_size=4))
def test_a_diff_keeps_its_lines_and_markers(lines):
    diff = "\n".join(marker + text for marker, text in lines)
    masked = mask_secrets(diff)
    assert len(masked.splitlines()) == len(diff.splitlines())
    for old, new in zip(diff.split("\n"), masked.split("\n"), strict=True):
        assert new[:1] == old[:1] or old[0] not in "+- "


@seeded
@given(TEXTS, st.sampled_from(TOKENS), TEXTS)
def test_no_context_lets_a_token_through(before, token, after):
    assert token not in mask_secrets(f"{before} {token} {after}").split()


@seeded
@given(
    st.sampled_from(["a.py", "a.yaml", "a.sh", "a"]),
    st.lists(st.tuples(st.sampled_from("+- "), TEXTS), max_size=4),
)
def test_a_files_diff_changes_only_where_a_mask_is_put(path, hunk):
    header = as_diff(path, "first")
    diff = header + "\n".join(marker + text.replace("\n", f"\n{marker}") for marker, text in hunk)
    masked = mask_secrets(diff)
    assert masked.startswith(header)
    assert mask_secrets(masked) == masked
    for old, new in zip(diff.split("\n"), masked.split("\n"), strict=True):
        assert new[:1] == old[:1]
        assert re.fullmatch(".+".join(map(re.escape, new.split(MASK))), old)


def test_no_pattern_repeats_a_group_possessively():
    """Debian 12's Python mismatches those, and the tests may be running on another."""
    for module in Path(mask.__file__).parent.glob("*.py"):
        assert not re.findall(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+", module.read_text("utf-8")), module.name
