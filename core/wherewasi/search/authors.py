"""Noticing that a question names an author, as in "what did Priya decide about retries?"."""

import re

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.search import words
from wherewasi.search.catalog import Catalog
from wherewasi.search.query import Query

# "release" is no name, even with an author called "release bot": most entries that have it are by others.
_LEAST_SHARE_AS_NAME = 1 / 3


def with_authors(connection: Connection, catalog: Catalog, query: Query) -> Query:
    """The name leaves the text to embed, where it would pull towards any short entry that has it."""
    authors, text = set[str](), query.text
    for term in query.terms:
        if namesakes := catalog.authors_by_term.get(term.text):
            having = catalog.with_term(connection, term.text)[0]
            if len(having) and catalog.authors.among(namesakes)[having].mean() >= _LEAST_SHARE_AS_NAME:
                authors |= namesakes
                text = re.sub(rf"(?:\b(?:by|from) )?\b{re.escape(term.word)}\b(?:['’]s)?", "", text)
    meant = " ".join(text.split()) if words.terms(text) else query.text
    return replace(query, text=meant, authors=frozenset(authors)) if authors else query
