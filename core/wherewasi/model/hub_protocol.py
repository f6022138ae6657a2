"""The words that a hub and its clients share, and the codes that people pass between them."""

import base64
import hashlib
import json
import zlib
from contextlib import suppress

from msgspec.structs import asdict

from wherewasi.model.errors import InvalidError
from wherewasi.model.values import Unprintable

PROTOCOL = 1
PROTOCOL_HEADER = "Wherewasi-Protocol"
ACTIONS_PATH = "/hub/v1"

ACCOUNT, TEAM_INVITE, LINK, RECOVERY = "account", "team", "link", "recovery"

OK = "ok"
REWOUND = "rewound"
"""The hub lacks something that it once acknowledged, as after a restore from a backup."""
REKEYED = "rekeyed"
REMOVED = "removed"

UNKNOWN_TOKEN, REVOKED, BAD_CODE, TOO_MANY, CHANGED = (
    "UNKNOWN_TOKEN",
    "REVOKED",
    "BAD_CODE",
    "TOO_MANY_GUESSES",
    "CHANGED_MEANWHILE",
)

_PREFIX = "wwi1."
_LONGEST_CODE = 2_000
_KEY_BYTES = 32
LINKING = (
    "This code links one person's machines: whoever made it will be able to read your whole journal. "
    "Go on only if you made it yourself."
)


def hashed(secret: str) -> str:
    """Secrets are random and long, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def to_text(raw: bytes) -> str:
    return base64.b64encode(raw).decode()


def to_bytes(text: str) -> bytes:
    return base64.b64decode(text)


class Code(Unprintable, frozen=True):
    kind: str
    url: str
    hub_id: str
    secret: str
    fingerprint: str = ""
    """Of the hub's certificate, if it signed that itself."""
    key: str = ""
    """In a link or a recovery code. It is never sent to the hub."""

    @property
    def is_personal(self) -> bool:
        """Joining with it gives this machine's whole journal to whoever made it."""
        return self.kind in (LINK, RECOVERY)

    def text(self) -> str:
        """In base 32, which survives a chat app's formatting, and being read aloud."""
        packed = zlib.compress(json.dumps(list(asdict(self).values()), separators=(",", ":")).encode(), 9)
        return _PREFIX + base64.b32encode(packed).decode().rstrip("=").lower()

    @classmethod
    def read(cls, given: str) -> "Code":
        text = "".join(given[:_LONGEST_CODE].split()).strip("\"'`<>.“”\u200b\ufeff").lower()
        if text.startswith("wwi") and text[3:4].isdigit() and not text.startswith(_PREFIX):
            raise InvalidError("That code is from a newer release of wherewasi.", "Upgrade wherewasi here.")
        with suppress(ValueError, zlib.error, TypeError, RecursionError):
            digits = text.removeprefix(_PREFIX).upper()
            # zlib's checksum catches a slip in copying.
            values = json.loads(zlib.decompress(base64.b32decode(digits + "=" * (-len(digits) % 8))))
            if isinstance(values, list) and all(isinstance(it, str) and it.isprintable() for it in values):
                code = cls(*values[: len(cls.__struct_fields__)])
                if not code.is_personal or len(to_bytes(code.key)) == _KEY_BYTES:
                    return code
        raise InvalidError("That is not a whole code.", f"Copy all of it again. It starts with {_PREFIX}")
