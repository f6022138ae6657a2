import pytest

from tests.support.secrets import BASE64, KEY, LETTERS, MIXED, TOKENS, as_diff, hidden, plain
from wherewasi.model.masking.mask import mask_secrets

HEADER = "diff --git a/{0} b/{0}\nindex 3f2a1bc..9e8d7c6 100644\n--- a/{0}\n+++ b/{0}\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("path", "hunks"),
    [
        ("pod.yaml", f"@@ -1,2 +1,2 @@\n - name: DB_PASSWORD\n-  value: {LETTERS}\n+  value: {MIXED}\n"),
        ("pod.yaml", f"@@ -1,2 +1,2 @@\n-- name: DB_WORD\n+- name: DB_PASSWORD\n   value: {LETTERS}\n"),
        ("pod.yaml", "@@ -1,2 +1 @@\n-- name: DB_PASSWORD\n+- name: HOST\n+  value: mailhost\n"),
        ("app.yaml", f"@@ -20,2 +20,2 @@ data:\n   a: {BASE64}\n-  b: {BASE64}\n+  b: {BASE64}\n"),
        ("app.yaml", f"@@ -20 +20 @@ stringData:\n-  mail: {LETTERS}\n+  mail: {MIXED}\n"),
        (
            "main.tf",
            f'@@ -9 +9 @@ variable "password" {{\n-  default = "{LETTERS}"\n+  default = "{MIXED}"\n',
        ),
        ("app.py", f'@@ -1 +1 @@\n-a\n+b\n@@ -9 +9 @@ API_KEY = "{KEY}"\n-c\n+password = "{MIXED}"\n'),
        (
            "app.xml",
            f"@@ -1,2 +1,2 @@\n <key>password</key>\n-<string>{LETTERS}</string>\n"
            f"\\ No newline at end of file\n+<string>{MIXED}</string>\n",
        ),
    ],
)
def test_a_name_and_its_value_are_paired_on_each_side(path, hunks, newline):
    marked = HEADER.format(path) + hunks.replace("\n", newline)
    assert mask_secrets(plain(marked)) == hidden(marked)


def test_each_file_of_a_diff_has_its_own_syntax():
    marked = as_diff("a.py", "password: swordfish") + as_diff("b.yml", "password: «swordfish»")
    assert mask_secrets(plain(marked)) == hidden(marked)


def test_a_header_is_never_changed():
    diff = as_diff(f"keys/{TOKENS[0]}", "text")
    assert mask_secrets(diff) == diff


def test_words_after_a_pasted_diff_are_read():
    marked = as_diff("a.py", "text") + f"Then use «{TOKENS[0]}»"
    assert mask_secrets(plain(marked)) == hidden(marked)
