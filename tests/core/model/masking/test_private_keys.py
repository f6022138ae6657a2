import json

import pytest

from tests.support.secrets import BEGIN, BODY, END
from wherewasi.model.masking.mask import MASK, mask_secrets


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("marker", ["+", "-", " ", "+    "])
@pytest.mark.parametrize("head", [[BEGIN], [BEGIN, "Proc-Type: 4,ENCRYPTED", ""], []])
@pytest.mark.parametrize("foot", [[END], []])
def test_key_bodies_are_masked_in_any_hunk(head, foot, marker, newline):
    def hunk(body):
        lines = [marker + line for line in (*head, *body, *foot, "print(1 + 2)")]
        return newline.join(["@@ -1,9 +1,9 @@", *lines])

    assert mask_secrets(hunk(BODY)) == hunk([MASK] * len(BODY))


def test_the_key_line_git_quotes_in_a_hunk_header_is_masked():
    hunk = "+++ b/notes\n@@ -5,3 +5,3 @@ {}\n {}\n-{}\n+{}\n"
    assert mask_secrets(hunk.format(*BODY[:4])) == hunk.format(*[MASK] * 4)


@pytest.mark.parametrize("join", [" ".join, lambda lines: json.dumps({"pem": "\n".join(lines)})])
def test_a_key_on_one_line_is_masked(join):
    assert mask_secrets(join([BEGIN, *BODY, END])) == join([BEGIN, *[MASK] * len(BODY), END])
