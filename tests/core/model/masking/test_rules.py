"""Each module of rules, on the files that it is for."""

import pytest

from tests.support.secrets import IN_ANY_TEXT, IN_FILES, ORDINARY, TOKENS, as_diff, hidden, plain
from wherewasi.model.ids import derived_id
from wherewasi.model.masking.mask import MASK, mask_secrets

CASES = [
    pytest.param(path, marked, id=f"{module}-{number}")
    for module, cases in IN_FILES.items()
    for number, (path, marked) in enumerate(cases)
]


@pytest.mark.parametrize(("path", "marked"), CASES)
def test_a_file_loses_its_secrets_and_nothing_else(path, marked):
    """The file is tried as added, as removed and as context, with either line ending."""
    for marker in "+- ":
        for newline in ("\n", "\r\n"):
            expected = as_diff(path, hidden(marked), marker, newline)
            assert mask_secrets(as_diff(path, plain(marked), marker, newline)) == expected
            assert mask_secrets(expected) == expected


@pytest.mark.parametrize("around", ["{}", "-{}", "use {}, then retry", 'x = "a\\n{}"', "keys/{} é"])
def test_known_tokens_are_masked(around):
    for token in TOKENS:
        assert mask_secrets(around.format(token)) == around.format(MASK)


@pytest.mark.parametrize("marked", IN_ANY_TEXT, ids=ascii)
def test_only_the_value_is_masked(marked):
    expected = marked.partition("«")[0] + MASK + marked.partition("»")[2]
    for around in ("{}", "+{}\r\n", " a\n-{}\n b"):
        assert mask_secrets(around.format(plain(marked))) == around.format(expected)


@pytest.mark.parametrize("text", ORDINARY, ids=lambda text: text[:40])
def test_ordinary_text_is_left_alone(text):
    for around in ("{}", "+{}\r\n", " a\n-{}\n b"):
        assert mask_secrets(around.format(text)) == around.format(text)


@pytest.mark.parametrize("around", ["session:{}", "token={}", "key: {}"])
def test_our_own_ids_are_left_alone(around):
    for number in range(200):
        text = around.format(derived_id(str(number)))
        assert mask_secrets(text) == text


@pytest.mark.parametrize(
    ("path", "marked"),
    [
        ("api.rs", 'client.get(url).basic_auth("deploy", Some("«c0balt-Heron9»"))'),
        ("app.json", '"kind":"Secret",\n"stringData":{\n  "licence":"«walnutpiano»"\n}'),
        ("app.yaml", "kind: Secret\nstringData:\n  db: «CopperFalcon4821x»"),
    ],
)
def test_a_wrapper_or_tight_spacing_hides_no_secret(path, marked):
    assert mask_secrets(as_diff(path, plain(marked), "+", "\n")) == as_diff(path, hidden(marked), "+", "\n")
