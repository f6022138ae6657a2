"""The words of a note that say what it is about, and which of them another text has."""

import re

from wherewasi.search import words
from wherewasi.search.query import read_query

# What any note may say, whatever it is about.
_VAGUE = """fix bug broken wrong issue problem maybe probably perhaps seems think look check try todo wip
still somehow something need work get make use see like call because since though although whether either
already always never sometimes really actually instead without within yet now today yesterday"""
_LINK = re.compile(r"https?://\S+")
_VAGUE_TERMS = frozenset(words.terms(_VAGUE))


def telling_terms(subject: str) -> frozenset[str]:
    """Return the terms that say what a note or a topic is about."""
    # A question of common words alone keeps them as its terms, unless it has one other word.
    terms = read_query(f"fix {_LINK.sub(' ', subject)}", 0).terms
    return frozenset(each.text for each in terms if each.counts) - _VAGUE_TERMS


def shared_terms(wanted: frozenset[str], text: str) -> frozenset[str]:
    return wanted.intersection(words.terms(text)) if wanted else wanted
