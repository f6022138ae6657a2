"""The tokens that open the HTTP server. Only their hashes are kept, so each is shown once."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from msgspec import Struct, to_builtins
from msgspec.structs import fields

from wherewasi.config.credentials.private_table import PrivateTable
from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import ForbiddenError, InvalidError, NotFoundError, WherewasiError
from wherewasi.model.hub_protocol import hashed
from wherewasi.model.ids import new_id, short_id
from wherewasi.model.remote_snapshots import reported_name
from wherewasi.model.text import one_line, shorten
from wherewasi.model.times import is_moment
from wherewasi.system.home import make_private_folder

_PREFIX = "wwi_"
_Table = dict[str, dict[str, Any]]
# The servers whose locks this process holds, and so need not try at each request.
_served_here: set[str] = set()


class Token(Struct, frozen=True):
    id: str
    name: str
    created_at: float
    read_only: bool = False
    expires_at: float | None = None
    """Set on a pairing code, which is good only for getting a token."""
    server: str | None = None
    """The address of the server that printed it, with which it ends."""


def add(engine: Engine, name: str, read_only: bool = False) -> tuple[Token, str]:
    return _issue(engine, Token(_new_id(engine), reported_name(name, "token"), engine.now(), read_only))


def add_pairing_code(engine: Engine, read_only: bool) -> tuple[Token, str]:
    now = engine.now()
    return _issue(
        engine, Token(_new_id(engine), "pairing code", now, read_only, now + limits.PAIRING_SECONDS)
    )


def redeem(engine: Engine, code: Token, name: str) -> str:
    token = Token(_new_id(engine), reported_name(name, "device"), engine.now(), code.read_only)
    with _file(engine).changing() as table:
        if not _drop(table, code.id):
            raise ForbiddenError("That pairing code has been used.", "Run `wherewasi pair` for another.")
        return _put(table, token)


@contextmanager
def while_serving(engine: Engine, url: str) -> Iterator[str]:
    """A lock shows that the server lives, so its token ends however it does."""
    token = Token(_new_id(engine), f"the server at {url}", engine.now(), server=url)
    make_private_folder(engine.home.data_dir)
    with FileLock(_lock_file(engine, token), mode=0o600):
        _served_here.add(token.id)
        try:
            yield _issue(engine, token)[1]
        finally:
            _served_here.remove(token.id)
    with suppress(WherewasiError), _file(engine).changing() as table:
        _prune(engine, table)


def find(engine: Engine, secret: str) -> Token | None:
    stored = _file(engine).read().get(hashed(secret))
    token = _read(engine, stored) if stored else None
    return token if token and _is_alive(engine, token) else None


def listed(engine: Engine) -> list[Token]:
    """The oldest first."""
    every = (_read(engine, each) for each in _file(engine).read().values())
    return sorted((each for each in every if _is_alive(engine, each)), key=lambda each: each.created_at)


def revoke(engine: Engine, wanted: str) -> Token:
    """By its id, or a name that only one has. It takes effect with the next request."""
    found, shown = [it for it in listed(engine) if wanted in (it.id, it.name)], shorten(one_line(wanted), 100)
    if not found:
        raise NotFoundError(f"There is no token “{shown}”.", "`wherewasi tokens` lists them.")
    if len(found) > 1:
        ids = ", ".join(each.id for each in found)
        raise InvalidError(f"More than one token is named “{shown}”.", f"Give one's id: {ids}.")
    with _file(engine).changing() as table:
        _drop(table, found[0].id)
    return found[0]


def _issue(engine: Engine, token: Token) -> tuple[Token, str]:
    with _file(engine).changing() as table:
        _prune(engine, table)
        if len(table) >= limits.TOKENS and not token.server:
            raise InvalidError(f"There are {limits.TOKENS} tokens.", "Revoke one: `wherewasi tokens revoke`.")
        return token, _put(table, token)


def _put(table: _Table, token: Token) -> str:
    secret = _PREFIX + secrets.token_hex(20)
    table[hashed(secret)] = to_builtins(token)
    return secret


def _drop(table: _Table, token_id: str) -> bool:
    digest = next((digest for digest, each in table.items() if each.get("id") == token_id), "")
    return table.pop(digest, None) is not None


def _prune(engine: Engine, table: _Table) -> None:
    for token in [_read(engine, each) for each in table.values()]:
        if not _is_alive(engine, token):
            _drop(table, token.id)
            with suppress(OSError):
                _lock_file(engine, token).unlink()


def _is_alive(engine: Engine, token: Token) -> bool:
    if token.server and token.id not in _served_here:
        with suppress(Timeout), FileLock(_lock_file(engine, token), timeout=0, mode=0o600):
            return False
    return token.expires_at is None or engine.now() < token.expires_at


def _read(engine: Engine, stored: dict[str, Any]) -> Token:
    with suppress(TypeError):
        token = Token(**{each.name: stored[each.name] for each in fields(Token) if each.name in stored})
        texts = (token.id, token.name, token.server or "")
        times = (token.created_at, token.created_at if token.expires_at is None else token.expires_at)
        if all(isinstance(it, str) for it in texts) and all(map(is_moment, times)):
            return token
    raise _file(engine).damaged()


def _new_id(engine: Engine) -> str:
    return short_id(new_id(engine.now()))


def _lock_file(engine: Engine, token: Token) -> Path:
    return engine.home.data_dir / f"server-{token.id}.lock"


def _file(engine: Engine) -> PrivateTable[dict[str, Any]]:
    return PrivateTable(engine.home.data_dir / "tokens.json", dict, "Delete it, and make the tokens again.")
