"""The one code that the window shows, from its making to its use. It runs on one worker thread."""

from contextlib import suppress
from urllib.parse import urlsplit

import segno
from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.model.errors import NotFoundError
from wherewasi.model.hosts import is_loopback
from wherewasi.setup import tokens
from wherewasi.setup.pair_phone import Pairing, running_servers, start_pairing
from wherewasi.setup.tokens import Token


class Code(Struct, frozen=True):
    pairing: Pairing
    server: str
    read_only: bool
    squares: tuple[bytes, ...]
    """The rows of its QR code, with 1 for dark."""
    fingerprint: str


class Ended(Struct, frozen=True):
    phone: Token | None
    """None if the code was revoked from elsewhere."""


class Codes:
    def __init__(self) -> None:
        self._code: Code | None = None
        self._ended: Ended | None = None
        self._known: set[str] = set()

    def current(self, engine: Engine, read_only: bool) -> Code | Ended | None:
        """None while no server can be reached from a phone."""
        server = next(filter(_is_reachable, running_servers(engine)), None)
        if self._code and (self._code.server, self._code.read_only) != (server, read_only):
            self.withdraw(engine)
        self._follow(engine)
        if server and not (self._code or self._ended):
            pairing = start_pairing(engine, read_only, server)
            squares = tuple(map(bytes, segno.make_qr(pairing.link, error="m").matrix))
            self._code = Code(pairing, server, read_only, squares, _fingerprint(engine, server))
        return self._ended or self._code

    def begin_again(self, _: Engine) -> None:
        self._ended = None

    def withdraw(self, engine: Engine) -> None:
        with suppress(NotFoundError):  # it was used just now, or has expired
            if self._code:
                tokens.revoke(engine, self._code.pairing.code_id)
                self._code = None

    def _follow(self, engine: Engine) -> None:
        """A code becomes a token in one write, so one read sees both the loss and the newcomer."""
        listed = tokens.listed(engine)
        new = [it for it in listed if it.id not in self._known and not (it.server or it.expires_at)]
        self._known = {it.id for it in listed}
        if (code := self._code) and code.pairing.code_id not in self._known:
            self._code, expiry = None, code.pairing.expires_at
            fitting = (it for it in new if it.read_only == code.read_only and it.created_at <= expiry)
            if (phone := next(fitting, None)) or engine.now() < expiry:
                self._ended = Ended(phone)


def _is_reachable(url: str) -> bool:
    return not is_loopback(urlsplit(url).hostname or "")


def _fingerprint(engine: Engine, server: str) -> str:
    """Of the self-signed certificate, if that is what the server shows."""
    address = urlsplit(server)
    if address.scheme != "https" or engine.settings.serve.tls_cert:
        return ""
    from wherewasi.net.server import certificates

    file = engine.home.data_dir / "certificate.pem"
    return certificates.fingerprint(file) if address.hostname in certificates.names_in(file) else ""
