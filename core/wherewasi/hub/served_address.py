"""Where the hub was last served, for the codes that its operator makes."""

import json

from sqlalchemy import select, update

from wherewasi.hub.database import HubDatabase
from wherewasi.hub.schema import meta
from wherewasi.model.errors import UnavailableError
from wherewasi.model.hub_protocol import ACCOUNT, Code

_KEY = "address"


def save(hub_database: HubDatabase, url: str, fingerprint: str) -> None:
    address = json.dumps([url, fingerprint])
    if hub_database.kept(_KEY, lambda: address) != address:
        with hub_database.writing() as connection:
            connection.execute(update(meta).filter_by(key=_KEY).values(value=address))


def account_code(hub_database: HubDatabase, secret: str) -> str:
    with hub_database.reading() as connection:
        address = connection.scalar(select(meta.c.value).filter_by(key=_KEY))
    if address is None:
        raise UnavailableError("This hub has never been served.", "Run `wherewasi hub serve` first.")
    url, fingerprint = json.loads(address)
    return Code(ACCOUNT, url, hub_database.id, secret, fingerprint).text()
