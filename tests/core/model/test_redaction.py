"""Fake tokens are put together at run time, so that scanners find no secret in this file."""

import base64
import hashlib
import inspect
import json
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wherewasi.model.masking.mask import MASK, mask_secrets


def noise(length, seed="noise"):
    encoded = base64.b64encode(hashlib.shake_128(seed.encode()).digest(length * 2)).decode()
    return encoded.replace("+", "").replace("/", "")[:length]


TOKENS = [
    *(f"gh{kind}_" + noise(36) for kind in "pousr"),
    "github_" + "pat_" + noise(22) + "_" + noise(59),
    "gl" + "pat-" + noise(20),
    "AK" + "IA" + noise(16).upper(),
    "AI" + "za" + noise(35),
    "ya" + "29." + noise(60),
    "xo" + "xb-" + "1234567890-" + noise(24),
    "sk" + "_live_" + noise(24),
    "wh" + "sec_" + noise(32),
    "sk" + "-" + noise(48),
    "sk" + "-proj-" + noise(40) + "_" + noise(40),
    "sk" + "-ant-api03-" + noise(90),
    "hf" + "_" + noise(34),
    "npm" + "_" + noise(36),
    "pypi" + "-Ag" + noise(80),
    "SG" + "." + noise(22) + "." + noise(43),
    "tvly" + "-dev-" + noise(32),
    "ey" + "J" + noise(30) + ".ey" + "J" + noise(60) + "." + noise(43),
]
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))
BODY = textwrap.wrap(base64.b64encode(hashlib.shake_128(b"key").digest(370)).decode(), 64)

# «» marks what is masked.
SECRETS = [
    'password = "«swordfish»"',
    "password = '«correct horse battery staple»'",
    'password = "«with \\" quote»"',
    'password = "«never closed»',
    'db_password: str = "«swordfish»"',
    'connect(user="ann", passwd="«swordfish»", port=5)',
    'config["api_key"] = b"«swordfish»"',
    'if password == "«swordfish»":',
    "const clientSecret = `«swordfish»`;",
    'apiKey := "«swordfish»"',
    'var password string = "«swordfish»"',
    "'password' => '«swordfish»',",
    "define('DB_PASSWORD', '«hunter22»');",
    '{"password":"«swordfish»","user":"ann"}',
    '"{\\"password\\": \\"«swordfish»\\"}"',
    'token = "«abc123»"',
    f"token: «{noise(20)}»",
    "  password: «swordfish»",
    "  password: «hunter2» # staging",
    "password = «hunter2»",
    "spring.datasource.password=«p@ssw0rd!»",
    "export DB_PASS=«swordfish»",
    "DB_PASS=«sword.fish»",
    f"bot_token: «{noise(24)}.{noise(6)}.{noise(27)}»",
    "PGPASSWORD=«swordfish» psql",
    "ENV DB_PASSWORD «hunter2»",
    f"AWS_SECRET_ACCESS_KEY=«{noise(20)}/{noise(19)}»",
    "API_KEY=«" + "0a1b2c3d" * 4 + "»",
    "<password>«swordfish»</password>",
    '<add key="ApiKey" value="«swordfish»"/>',
    "Server=db;Password=«swordfish»;Database=shop",
    "deploy --password=«swordfish» --fast",
    "deploy --password «hunter2» --fast",
    "https://example.test/?api_key=«swordfish»&page=2",
    "postgres://ann:«p@ss:word»@example.test/shop",
    "redis://:«swordfish»@example.test",
    "https://hooks.slack" + f".com/services/«T0123/B0123/{noise(24)}»",
    'curl -H "Authorization: Bearer «abc123»"',
    "Authorization: Basic «YW5uOnB3»",
    f"try Bearer «{noise(30)}» next",
    "staging password is «hunter2», ask Ann",
    'İ \udcff password = "«pä\udc80ss»"',
]
ORDINARY = [
    "",
    "token = cache.get(token)",
    "password: str",
    "password: string",
    "password: SecretStr | None = None",
    "max_tokens = 4096",
    "token: expires too early",
    "password: expired",
    "the password is wrong after a reset",
    "Fix password reset: token was reused",
    'password = os.environ["DB_PASSWORD"]',
    "password = process.env.DB_PASSWORD",
    "self.password = password",
    'user_pass = "%s:%s" % pair',
    "AUTH=CRAM-MD5",
    "token = oauth2client.v1beta.token",
    "password = new_password",
    "password = password2",
    "login(user=user, password=password)",
    'password = input("Password: ") or "x"',
    'password = ""',
    'PASSWORD_FIELD = "user_password"',
    'API_KEY = "api-key"',
    '"password": "Enter your password"',
    'fields = ("password", "address1")',
    'token_type = "bearer"',
    'eos_token = "</s>"',
    'token = "identifier"',
    "DB_PASS=${DB_PASS}",
    "DB_PASS=$OTHER",
    "token: ${{ secrets.TOKEN }}",
    'api_key = "<your key>"',
    'url = f"postgres://{user}:{password}@{host}"',
    "http://example.test:8080/@ann",
    "git@example.test:ann/shop.git",
    'headers["Authorization"] = f"Bearer {token}"',
    "Authorization: Bearer token is missing",
    "--password-file ./pw --token --verbose",
    "revert " + hashlib.sha1(b"").hexdigest(),
    'key = "' + hashlib.md5(b"").hexdigest() + '"',
    "id: 123e4567-e89b-12d3-a456-426614174000",
    '"integrity": "sha512-' + noise(86) + '=="',
    "\n".join(hashlib.sha256(bytes(n)).hexdigest() for n in range(6)),
    "index 3f2a1bc..9e8d7c6 100644",
    "src/auth/token.py",
    "task-" + noise(30),
    f'if line == "{BEGIN}":\n    return parse_private_key(line)',
    "\n".join(["-----BEGIN CERTIFICATE-----", *BODY, "-----END CERTIFICATE-----"]),
]


def plain(marked):
    return marked.replace("«", "").replace("»", "")


@pytest.mark.parametrize("around", ["{}", "-{}", "use {}, then retry", 'x = "a\\n{}"', "keys/{} é"])
def test_known_tokens_are_masked(around):
    for token in TOKENS:
        assert mask_secrets(around.format(token)) == around.format(MASK)


@pytest.mark.parametrize("marked", SECRETS, ids=ascii)
def test_only_the_value_is_masked(marked):
    expected = marked.partition("«")[0] + MASK + marked.partition("»")[2]
    for around in ("{}", "+{}\r\n", " a\n-{}\n b"):
        assert mask_secrets(around.format(plain(marked))) == around.format(expected)


@pytest.mark.parametrize("text", ORDINARY, ids=lambda text: text[:40])
def test_ordinary_text_is_left_alone(text):
    for around in ("{}", "+{}\r\n", " a\n-{}\n b"):
        assert mask_secrets(around.format(text)) == around.format(text)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("marker", ["+", "-", " ", "+    "])
@pytest.mark.parametrize("head", [[BEGIN], [BEGIN, "Proc-Type: 4,ENCRYPTED", ""], []])
@pytest.mark.parametrize("foot", [[END], []])
def test_key_bodies_are_masked_in_any_hunk(head, foot, marker, newline):
    def hunk(body):
        lines = [marker + line for line in (*head, *body, *foot, "print(1 + 2)")]
        return newline.join(["@@ -1,9 +1,9 @@", *lines])

    assert mask_secrets(hunk(BODY)) == hunk([MASK] * len(BODY))


@pytest.mark.parametrize("line_break", "\n\r\v\f\x1c\x85\u2028")
def test_no_value_reaches_over_a_line_break(line_break):
    for marked in SECRETS:
        text = plain(marked.replace("»", line_break + "more"))
        assert mask_secrets(text).count(line_break) == 1


def test_the_key_line_git_quotes_in_a_hunk_header_is_masked():
    hunk = "+++ b/notes\n@@ -5,3 +5,3 @@ {}\n {}\n-{}\n+{}\n"
    assert mask_secrets(hunk.format(*BODY[:4])) == hunk.format(*[MASK] * 4)


@pytest.mark.parametrize("join", [" ".join, lambda lines: json.dumps({"pem": "\n".join(lines)})])
def test_a_key_on_one_line_is_masked(join):
    assert mask_secrets(join([BEGIN, *BODY, END])) == join([BEGIN, *[MASK] * len(BODY), END])


PIECES = [*TOKENS, *map(plain, SECRETS), *ORDINARY, *BODY, BEGIN, END, MASK, "password", "token", "://"]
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


def test_no_pattern_repeats_a_group_possessively():
    """Debian 12's Python mismatches those, and the tests may be running on another."""
    assert not re.findall(r"\)(?:[*+?]|\{+[\d,]+\}+)\+", inspect.getsource(inspect.getmodule(mask_secrets)))
