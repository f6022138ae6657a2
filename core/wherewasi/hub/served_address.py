"""Where the hub was last served, for the codes that its operator makes."""

import json

from sqlalchemy import select, update

from wherewasi.hub.database import Ledger
from wherewasi.hub.schema import meta
from wherewasi.model.errors import UnavailableError
from wherewasi.model.hub_protocol import ACCOUNT, Code

_KEY = "address"


def save(ledger: Ledger, url: str, fingerprint: str) -> None:
    address = json.dumps([url, fingerprint])
    if ledger.kept(_KEY, lambda: address) != address:
        with ledger.writing() as connection:
            connection.execute(update(meta).filter_by(key=_KEY).values(value=address))


def account_code(ledger: Ledger, secret: str) -> str:
    with ledger.reading() as connection:
        address = connection.scalar(select(meta.c.value).filter_by(key=_KEY))
    if address is None:
        raise UnavailableError("This hub has never been served.", "Run `wherewasi hub serve` first.")
    url, fingerprint = json.loads(address)
    return Code(ACCOUNT, url, ledger.id, secret, fingerprint).text()
